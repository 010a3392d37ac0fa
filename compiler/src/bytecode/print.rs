//! Bytecode as text.

use std::fmt::{self, Display, Formatter};

use super::{Bytecode, Op};
use crate::gl::GL_TEXTURE_2D;
use crate::ir::write_slot_value;
use crate::table::mode_name;
use crate::{Command, Recording};

/// Ops ready for printing.
pub struct Disassembly<'a> {
    /// The ops.
    pub bytecode: &'a Bytecode,
    /// The recording that they refer to.
    pub recording: &'a Recording,
}

impl Display for Disassembly<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write(f, &self.bytecode.ops, 5)
    }
}

impl Disassembly<'_> {
    fn write(&self, f: &mut Formatter<'_>, ops: &[Op], indent: usize) -> fmt::Result {
        for (index, op) in ops.iter().enumerate() {
            write!(f, "{index:indent$}  ")?;
            match *op {
                Op::SetAttribute { slot, value } | Op::Set { slot, value } => {
                    write!(f, "set {slot} ")?;
                    write_slot_value(f, slot, &value)?;
                }
                Op::Draw(super::StoredMesh { style, start, end, number: mesh, .. }) => {
                    let mode = mode_name(style.mode as u32).unwrap_or_default();
                    write!(f, "draw mesh{mesh}, {} indices as {mode}", end - start)?;
                }
                Op::Region { room, first, end, .. } => {
                    writeln!(f, "region, {room} deep")?;
                    self.write(
                        f,
                        &self.bytecode.regions[first as usize..end as usize],
                        indent + 7,
                    )?;
                    continue;
                }
                Op::MatrixMode { mode } => write!(f, "{}", Command::MatrixMode { mode })?,
                Op::BindTexture { texture } => {
                    write!(f, "{}", Command::BindTexture { target: GL_TEXTURE_2D, texture })?
                }
                Op::DrawPieces { mesh } => write!(f, "draw mesh{mesh} in pieces")?,
                Op::Cull { skip, sphere: [x, y, z, radius], .. } => {
                    write!(f, "cull {skip} unless ({x}, {y}, {z}) radius {radius} is in view")?;
                }
                Op::Call { name, .. } => write!(f, "call {name}")?,
                Op::Guard { matrix_room, attrib_room, .. } => {
                    write!(f, "guard matrix_room {matrix_room}, attrib_room {attrib_room}")?;
                }
                Op::GuardRelaxed { needs_unlit, .. } => {
                    write!(f, "guard relaxed{}", if needs_unlit { ", unlit" } else { "" })?
                }
                Op::Save { slot, .. } => write!(f, "save {slot}")?,
                Op::Restore { slot } => write!(f, "restore {slot}")?,
                Op::Repeat { len, times } => write!(f, "repeat {len} ops, {times} times")?,
                Op::Command { at } | Op::CallLists { at, .. } => {
                    write!(f, "{:.16}", self.recording.command(at))?
                }
                Op::Replay { at, resume } => {
                    write!(f, "replay {} records", self.recording.records_in(at..resume).count())?;
                }
                _ => {
                    if let Some(transform) = op.transform() {
                        write!(
                            f,
                            "{}",
                            Command::from(transform.map(|at| self.recording.matrix(at)))
                        )?;
                    }
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
