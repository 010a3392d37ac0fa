use dlvm::entry_points::kinds::{Arg, Extent, Kind};
use dlvm::gl::*;
use dlvm::{
    Attribute, Command, DumpOptions, Effects, Opcode, Record, Recording, Slots, Stage, dump,
};
use dlvm_compiler::ir::{Listing, verify};
use dlvm_script::{parse_ir, write_header, write_list};

use crate::{calls, context_after, error_in};

const FULL: fn() -> DumpOptions = || DumpOptions { full: true, ..DumpOptions::default() };

/// 0x15ae43fd is the one float whose shortest text rounds differently by way of a double.
const FLOATS: [u32; 9] = [
    0x15ae_43fd,
    0x8000_0000,
    1,
    0x7f7f_ffff,
    0xff80_0000,
    0x7fc0_0000,
    0xffa0_0001,
    0x5a00_0001,
    0x3dcc_cccd,
];

fn capture(recording: &Recording) -> Vec<u8> {
    let mut text = Vec::new();
    write_header(&mut text).unwrap();
    write_list(&mut text, 1, recording).unwrap();
    text
}

/// Every bit of a recording, NaNs included.
fn contents(recording: &Recording) -> Vec<String> {
    let text = |(_, record)| match record {
        Record::Command(command) => format!("{command}"),
        Record::Primitive(p) => {
            let bits: &[u32] = bytemuck::cast_slice(p.vertices);
            format!("{:?} {} {} {} {bits:?}", p.mode, p.layout, p.from_arrays, p.uncolored)
        }
    };
    recording.records().map(text).collect()
}

/// Gives `visit` each command of the table with awkward arguments, in several versions.
fn for_each_command(mut visit: impl FnMut(Command<'_>)) {
    let floats: Vec<f32> = FLOATS.map(f32::from_bits).repeat(40);
    let doubles = [0.1, -0.0, 5e-324, f64::MAX, 1e15, f64::NAN, f64::from_bits(!0), 9e15, 1e21];
    let bytes: Vec<u8> = (0..4000u32).map(|i| (i * 37) as u8).collect();
    for (opcode, turn) in Opcode::ALL[3..].iter().flat_map(|&o| (0..9).map(move |turn| (o, turn))) {
        let build = |extents: &[Extent]| {
            let mut lengths = extents.iter().map(|extent| extent.elements());
            let mut length = || lengths.next().unwrap_or(0);
            let arg = |param: &dlvm::entry_points::Param| match (param.kind, param.name) {
                (Kind::Enum, "format") => Arg::Uint(GL_RGB),
                (Kind::Enum, "type_") => {
                    Arg::Uint([GL_UNSIGNED_BYTE, GL_SHORT, GL_FLOAT][turn % 3])
                }
                (Kind::Bool, _) => Arg::Bool(turn % 2 == 0),
                (Kind::Ushort, _) => Arg::Ushort(0xfff0),
                (Kind::Int, _) => Arg::Int(turn as i32 - 2),
                (Kind::Setting, _) => Arg::Int([GL_LINEAR as i32, -3, i32::MAX][turn % 3]),
                (Kind::Float, _) => Arg::Float(floats[turn]),
                (Kind::Double, _) => Arg::Double(doubles[turn]),
                (Kind::Plane, _) => Arg::Plane(std::array::from_fn(|i| doubles[(turn + i) % 9])),
                (Kind::Ubytes | Kind::Image, _) => Arg::Ubytes(&bytes[..length()]),
                (Kind::Floats | Kind::FloatTable, _) => Arg::Floats(&floats[..length()]),
                (Kind::Ints, _) => Arg::Ints(&[i32::MIN; 99][..length()]),
                (Kind::Uints | Kind::UintTable, _) => Arg::Uints(&[u32::MAX; 99][..length()]),
                (Kind::UshortTable, _) => Arg::Ushorts(&[u16::MAX; 99][..length()]),
                _ => Arg::Uint([0, 1, 7, GL_DIFFUSE, GL_MAP1_VERTEX_3, 0x4100, u32::MAX][turn % 7]),
            };
            Command::from_args(opcode, &opcode.params().iter().map(arg).collect::<Vec<_>>())
                .unwrap()
        };
        visit(build(&build(&[]).extents()));
    }
    for (attribute, value) in Attribute::all().zip(floats.array_windows()) {
        visit(Command::Attribute { attribute, value: attribute.canonical(*value) });
    }
    visit(Command::Error { error: GlError::StackOverflow });
    let effects = Effects { reads: Slots::ALL, writes: Slots::COLOR };
    visit(Command::Host { id: u32::MAX, effects, data: &bytes[..256] });
}

#[test]
fn every_printed_command_reads_back() {
    for_each_command(|command| assert_eq!(calls(command.to_string()), [command.to_string()]));
}

#[test]
fn every_command_survives_a_capture_and_the_ir() {
    for_each_command(|command| {
        let (gl, _) = context_after(format!("glNewList(1, GL_COMPILE); {command}; glEndList();"));
        assert_round_trips(&gl.group().recording(1).unwrap());
    });
}

fn assert_round_trips(recording: &Recording) {
    let (again, _) = context_after(capture(recording));
    assert_eq!(contents(&again.group().recording(1).unwrap()), contents(recording));
    for stage in [Stage::Ssa, Stage::Optimized] {
        let text = dump(recording, stage, FULL());
        let ir = parse_ir(text.as_bytes()).unwrap_or_else(|error| panic!("{error} in\n{text}"));
        let function = ir.function();
        assert_eq!(verify(&function), Ok(()), "{text}");
        assert_eq!(Listing { function: &function, full: true }.to_string(), text);
    }
}

const LIST: &str = "glNewList(1, GL_COMPILE);
    glPushAttrib(GL_CURRENT_BIT | GL_LINE_BIT); glColor4f(1, 0, 0, .5); glLineWidth(2);
    glRectf(0, 0, 1, 1); glColor3f(0, 1, 0); glRectf(1, 1, 2, 2); glPopAttrib();
    glBegin(GL_LINE_LOOP); glNormal3f(0, 0, 1); glTexCoord3f(1, 2, 3); glVertex2f(0, NAN(0x7fa00001));
    glVertex4f(1, 0, 0, 2); glNormal3f(0, -0.0, 1); glVertex2f(1, 1); glColor3f(0, 0, 1); glEnd();
    glBegin(GL_POINTS); glEnd();
    glInterleavedArrays(GL_C4UB_V2F, 0, {1, 2, 3, 4, 5, 6}); glDrawArrays(GL_POINTS, 0, 1);
    glDrawArrays(GL_POINTS, 0, 0); glCallList(2); glLoadIdentity();
    glBegin(GL_LINES); glVertex2f(0, 0); glMaterialf(GL_FRONT, GL_SHININESS, 2); glVertex2f(1, 0); glEnd();
    glBegin(GL_TRIANGLES); glVertex2f(0, 0);
    glEndList();";

#[test]
fn geometry_survives_a_capture_and_the_ir() {
    assert_round_trips(&context_after(LIST).0.group().recording(1).unwrap());
}

#[test]
fn a_primitive_that_is_cut_into_pieces_survives_too() {
    let vertices = "glVertex2i(1, 2);".repeat(70_000);
    let list = format!(
        "glNewList(1, GL_COMPILE); glBegin(GL_TRIANGLE_FAN); {vertices} glEnd(); glEndList();"
    );
    assert_round_trips(&context_after(list).0.group().recording(1).unwrap());
}

#[test]
fn a_capture_that_is_cut_anywhere_keeps_its_whole_lists() {
    let recording = context_after(LIST).0.group().recording(1).unwrap();
    let mut text = capture(&recording);
    let first_end = text.len();
    write_list(&mut text, 2, &recording).unwrap();
    for end in first_end + 2..text.len() - 2 {
        let (gl, warnings) = context_after(&text[..end]);
        assert_eq!((gl.group().names(), gl.open_list()), (vec![1], None), "{end}");
        assert!(warnings[0].message.contains("cut off"));
    }
    text.extend(b"glDeleteLists(1, 1);\n");
    let (gl, warnings) = context_after(&text);
    assert_eq!((gl.group().names(), warnings), (vec![2], vec![]));
}

#[test]
fn commands_that_were_not_captured_are_reported() {
    let host = Command::Host { id: 9, effects: Effects::ALL, data: b"glFoo glBar glFoo" };
    let (_, warnings) = context_after(capture(&[Record::Command(host)].into_iter().collect()));
    assert_eq!(
        warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "4:3: glBar could not be captured, and is not run",
            "4:3: glFoo could not be captured, and is not run (2 times)",
        ]
    );
}

#[test]
fn a_newer_format_is_refused() {
    let error = error_in("#dlvm capture 2\nglFuture();");
    assert_eq!(error.message, "this capture has format 2, and this dlvm reads only format 1");
}
