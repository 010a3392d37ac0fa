//! Every command of the table makes the round trip from its C function to the C union.

use std::fmt::Write;
use std::fs;

use dlvm::Opcode;
use dlvm::entry_points::kinds::Kind;

use crate::toolchain::{Link, build_and_run, repository, scratch};

/// An argument that differs from its neighbours, and leaves no pointer without data.
fn argument(opcode: Opcode, at: usize) -> String {
    let param = opcode.params()[at];
    match (param.kind, param.name, opcode) {
        (_, "format", _) => "GL_RGBA".into(),
        (_, "type_", _) => "GL_UNSIGNED_BYTE".into(),
        (_, "width", Opcode::Bitmap) => "8".into(),
        (_, "target", Opcode::Map1f) => "GL_MAP1_INDEX".into(),
        (_, "target", Opcode::Map2f) => "GL_MAP2_INDEX".into(),
        (Kind::Bool, ..) => (at % 2).to_string(),
        (kind, ..) if kind.c_type().ends_with('*') => format!("({})(data + {at})", kind.c_type()),
        _ => (at + 1).to_string(),
    }
}

#[test]
fn arguments_reach_the_backend_in_their_fields() {
    let (mut calls, mut cases) = (String::new(), String::new());
    let is_sent = |opcode: &&Opcode| !matches!(opcode, Opcode::CallList | Opcode::CallLists);
    let opcodes: Vec<_> = Opcode::ALL[3..].iter().filter(is_sent).collect();
    for &&opcode in &opcodes {
        let (mut arguments, mut checks) = (String::new(), String::new());
        for (at, param) in opcode.params().iter().enumerate() {
            let value = argument(opcode, at);
            let prefix = if matches!(param.name, "near" | "far") { "z_" } else { "" };
            let field =
                format!("command->args.{opcode:?}.{prefix}{}", param.name.trim_end_matches('_'));
            write!(arguments, ", {value}").unwrap();
            checks += &match param.kind.c_type().ends_with('*') {
                true => format!("CHECK(memcmp({field}, {value}, 1) == 0); "),
                false => format!("CHECK({field} == {value}); "),
            };
        }
        writeln!(calls, "TRY({opcode:?}, (context{arguments}));").unwrap();
        writeln!(cases, "case DLVM_OP_{opcode:?}: {checks}break;").unwrap();
    }
    let folder = repository().join("capi/tests/c");
    let source = include_str!("arguments.c.in").replace("@FOLDER@", folder.to_str().unwrap());
    let path = scratch("arguments.c");
    fs::write(&path, source.replace("@CALLS@", &calls).replace("@CASES@", &cases)).unwrap();
    let names: String = opcodes.iter().map(|opcode| format!("{}\n", opcode.name())).collect();
    assert_eq!(build_and_run(&path, Link::Shared), names);
}
