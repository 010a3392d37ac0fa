//! Writing lists as a script.

use std::fmt::{self, Display};
use std::io::{self, Write};

use base64::display::Base64Display;
use base64::prelude::BASE64_STANDARD;
use dlvm::entry_points::kinds::{Arg, Kind};
use dlvm::entry_points::write_arg;
use dlvm::{Attribute, Command, Primitive, Record, Recording};

/// The version in the first line of a capture. Readers refuse newer ones.
pub const FORMAT_VERSION: u32 = 1;

/// Larger images are written in Base64.
const LISTED_IMAGE_BYTES: usize = 64;

/// Writes the version line that starts a capture.
pub fn write_header(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "#dlvm capture {FORMAT_VERSION}")
}

/// Writes one definition of a list, in many small writes.
///
/// A [`Command::Host`] stands for commands that could not be captured. Its data is their names,
/// separated by spaces.
pub fn write_list(out: &mut impl Write, name: u32, recording: &Recording) -> io::Result<()> {
    writeln!(out, "\nglNewList({name}, GL_COMPILE);")?;
    for (_, record) in recording.records() {
        match record {
            Record::Command(command) => write_command(out, command)?,
            Record::Primitive(draw) if draw.from_arrays => write_array_draw(out, &draw)?,
            Record::Primitive(primitive) => write_primitive(out, &primitive)?,
        }
    }
    writeln!(out, "glEndList();")
}

fn text_of(kind: Kind, arg: Arg<'_>) -> impl Display {
    fmt::from_fn(move |f| match (kind, arg) {
        (Kind::Image, Arg::Ubytes(pixels)) if pixels.len() > LISTED_IMAGE_BYTES => {
            write!(f, "base64(\"{}\")", Base64Display::new(pixels, &BASE64_STANDARD))
        }
        _ => write_arg(f, kind, arg),
    })
}

fn write_command(out: &mut impl Write, command: Command<'_>) -> io::Result<()> {
    let params = command.opcode().params();
    match command {
        Command::Host { id, effects, data } => {
            let (reads, writes) = (effects.reads.bits(), effects.writes.bits());
            writeln!(out, "  dlvmHost({id}, {reads:#x}, {writes:#x}, \"{}\");", data.escape_ascii())
        }
        _ if params.iter().any(|param| param.kind == Kind::Image) => {
            write!(out, "  {}(", command.opcode().name())?;
            for (i, (param, arg)) in params.iter().zip(command.args()).enumerate() {
                write!(out, "{}{}", if i == 0 { "" } else { ", " }, text_of(param.kind, arg))?;
            }
            writeln!(out, ");")
        }
        _ => writeln!(out, "  {command};"),
    }
}

/// One line for each vertex, without the attributes that it shares with the one before.
fn write_primitive(out: &mut impl Write, primitive: &Primitive<'_>) -> io::Result<()> {
    let mut current = [None; Attribute::COUNT];
    let mut indent = "    ";
    for command in primitive.commands() {
        let Command::Attribute { attribute, value } = command else {
            writeln!(out, "  {command};")?;
            continue;
        };
        let bits = Some(value.map(f32::to_bits));
        if attribute == Attribute::POSITION {
            writeln!(out, "{}{command};", std::mem::replace(&mut indent, "    "))?;
        } else if std::mem::replace(&mut current[attribute.index()], bits) != bits {
            write!(out, "{}{command};", std::mem::replace(&mut indent, " "))?;
        }
    }
    Ok(())
}

fn write_array_draw(out: &mut impl Write, draw: &Primitive<'_>) -> io::Result<()> {
    let mode = text_of(Kind::Mode, Arg::Uint(draw.mode as u32));
    writeln!(out, "  dlvmDraw({mode}, \"{}\", {{", draw.layout)?;
    for vertex in draw.vertices.chunks_exact(draw.layout.stride()) {
        write!(out, "   ")?;
        for &component in vertex {
            write!(out, " {},", text_of(Kind::Float, Arg::Float(component)))?;
        }
        writeln!(out)?;
    }
    writeln!(out, "  }});")
}
