//! `dlvm.h`: cbindgen declares the crate's items, and the command table gives the rest.

use cbindgen::{Config, DocumentationStyle, ItemType, Language, SortKey, Style};
use dlvm::Opcode;
use dlvm::entry_points::Param;
use dlvm::entry_points::kinds::Kind;
use expect_test::expect_file;

macro_rules! define_entry_points {
    ($($name:ident($($param:ident: $kind:ident $([$len:expr])?),*) => $command:expr;)*) => {
        const ENTRY_POINTS: &[(&str, &[Param])] = &[$(
            (stringify!($name), &[$(Param { name: stringify!($param), kind: Kind::$kind }),*])
        ),*];
    };
}

dlvm::for_each_entry_point!(define_entry_points);

const GL_CONSTANTS: &str = "COMPILE COMPILE_AND_EXECUTE LIST_INDEX LIST_MODE LIST_BASE \
    MAX_LIST_NESTING POINTS LINES LINE_LOOP LINE_STRIP TRIANGLES TRIANGLE_STRIP TRIANGLE_FAN QUADS \
    QUAD_STRIP POLYGON BYTE UNSIGNED_BYTE SHORT UNSIGNED_SHORT INT UNSIGNED_INT FLOAT DOUBLE \
    INVALID_ENUM INVALID_VALUE INVALID_OPERATION STACK_OVERFLOW STACK_UNDERFLOW OUT_OF_MEMORY";

fn gl_constant(name: &str) -> String {
    let mut constants = dlvm::gl::CONSTANTS.iter();
    let (name, value) = constants.find(|(full, _)| full.strip_prefix("GL_") == Some(name)).unwrap();
    format!("#define DLVM_{name} {value:#06x}")
}

fn items() -> String {
    let mut config = Config {
        language: Language::C,
        style: Style::Type,
        no_includes: true,
        usize_is_size_t: true,
        tab_width: 4,
        sort_by: SortKey::None,
        documentation_style: DocumentationStyle::C99,
        ..Config::default()
    };
    config.export.item_types = vec![
        ItemType::Constants,
        ItemType::Typedefs,
        ItemType::OpaqueItems,
        ItemType::Structs,
        ItemType::Functions,
    ];
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src/lib.rs");
    let mut text = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(source)
        .generate()
        .unwrap()
        .write(&mut text);
    String::from_utf8(text).unwrap().trim().to_owned()
}

fn declaration(param: &Param) -> String {
    let gl_type = param.kind.c_type();
    let element = gl_type.trim_start_matches("const ").trim_end_matches(" *");
    let c_type = match element {
        "GLboolean" | "GLubyte" => "uint8_t",
        "GLbyte" => "int8_t",
        "GLshort" => "int16_t",
        "GLushort" => "uint16_t",
        "GLint" => "int32_t",
        "GLuint" | "GLbitfield" => "uint32_t",
        "GLenum" => "dlvm_enum",
        "GLfloat" => "float",
        "GLdouble" => "double",
        other => other,
    };
    let name = match param.name {
        // Windows defines these two as macros.
        "near" => "z_near",
        "far" => "z_far",
        name => name.trim_end_matches('_'),
    };
    format!("{} {name}", gl_type.replace(element, c_type)).replace("* ", "*")
}

/// The opcodes that a backend can get, with their names in C.
fn opcodes() -> impl Iterator<Item = (Opcode, String)> {
    let never_sent = [Opcode::Error, Opcode::CallList, Opcode::CallLists];
    let sent = Opcode::ALL.iter().filter(move |opcode| !never_sent.contains(opcode));
    sent.map(|&opcode| (opcode, format!("{opcode:?}")))
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

fn header() -> String {
    let numbers =
        opcodes().map(|(opcode, name)| format!("    DLVM_OP_{name} = {},", opcode as u32));
    let with_arguments = opcodes().filter(|(opcode, _)| !opcode.params().is_empty());
    let arguments = with_arguments.map(|(opcode, name)| {
        let fields: String = opcode.params().iter().map(|p| declaration(p) + "; ").collect();
        format!("        struct {{ {fields}}} {name};")
    });
    let mut entry_points = ENTRY_POINTS.to_vec();
    entry_points.sort_by_key(|(name, _)| *name);
    let entry_points = entry_points.iter().map(|(name, params)| {
        let params: String = params.iter().map(|p| format!(", {}", declaration(p))).collect();
        format!("dlvm_status dlvm_gl{name}(dlvm_context *context{params});")
    });
    include_str!("dlvm.h.in")
        .replace("@GL_CONSTANTS@", &lines(GL_CONSTANTS.split_whitespace().map(gl_constant)))
        .replace("@ITEMS@", &items())
        .replace("@OPCODES@", lines(numbers).trim_end_matches(','))
        .replace("@ARGUMENTS@", &lines(arguments))
        .replace("@ENTRY_POINTS@", &lines(entry_points))
}

fn opcode_numbers(header: &str) -> Vec<&str> {
    let lines = header.lines().map(|line| line.trim_matches([' ', ',']));
    lines.filter(|line| line.starts_with("DLVM_OP_")).collect()
}

#[test]
fn header_is_fresh_and_keeps_its_opcodes() {
    let (checked_in, fresh) = (expect_file!["../../include/dlvm.h"], header());
    assert!(
        opcode_numbers(&fresh).starts_with(&opcode_numbers(&checked_in.data())),
        "compiled hosts rely on the opcodes' numbers: add new commands at the end of the table"
    );
    checked_in.assert_eq(&fresh);
}
