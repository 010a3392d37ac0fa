//! `docs/commands.md`, from what the compiler says about sample commands.

use std::collections::BTreeSet;

use dlvm::entry_points::kinds::{self, Arg, Kind, Parameter};
use dlvm::entry_points::prelude::*;
use dlvm::gl::{CONSTANTS, GL_FRONT};
use dlvm::{Opcode, Slots};
use dlvm_compiler::{Meaning, RecentSettings, Setter};
use expect_test::expect_file;

/// From the strongest treatment to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Treatment {
    Geometry,
    Call,
    Folded,
    Saved,
    Transform,
    Skipped,
    Replayed,
}

const OPTIMISED: [(Treatment, &str); 6] = [
    (Treatment::Geometry, "Gathered into indexed batches, which are merged and culled"),
    (Treatment::Call, "Resolved each time they run; draws merge across them"),
    (
        Treatment::Folded,
        "Folded: dropped if redundant or dead, and deferred until something reads the state",
    ),
    (Treatment::Saved, "Pairs are removed where the state between them is tracked"),
    (
        Treatment::Transform,
        "Deferred, and dropped if nothing is drawn under them; never reassociated",
    ),
    (Treatment::Skipped, "Skipped when known to repeat what is in force"),
];

fn sample(kind: Kind, enumerant: u32) -> Arg<'static> {
    match kind {
        Kind::Bool => Arg::Bool(true),
        Kind::Byte => Arg::Byte(1),
        Kind::Ubyte => Arg::Ubyte(1),
        Kind::Short => Arg::Short(1),
        Kind::Ushort => Arg::Ushort(1),
        Kind::Int | Kind::Setting => Arg::Int(1),
        Kind::Uint | Kind::AttribMask | Kind::ClearMask => Arg::Uint(1),
        Kind::Enum | Kind::Mode => Arg::Uint(enumerant),
        Kind::Float => Arg::Float(1.0),
        Kind::Double => Arg::Double(1.0),
        Kind::Bytes => Arg::Bytes(&[1; 16]),
        Kind::Ubytes | Kind::Image => Arg::Ubytes(&[1; 16]),
        Kind::Shorts => Arg::Shorts(&[1; 16]),
        Kind::Ushorts | Kind::UshortTable => Arg::Ushorts(&[1; 16]),
        Kind::Ints => Arg::Ints(&[1; 16]),
        Kind::Uints | Kind::UintTable => Arg::Uints(&[1; 16]),
        Kind::Floats | Kind::FloatTable => Arg::Floats(&[1.0; 16]),
        Kind::Doubles => Arg::Doubles(&[1.0; 16]),
        Kind::Plane => Arg::Plane([1.0; 4]),
    }
}

/// The command with each of GL's constants in turn for its enumerants.
fn samples(opcode: Opcode) -> impl Iterator<Item = Command<'static>> {
    CONSTANTS.iter().map(move |&(_, constant)| {
        let enumerant = |name| if name == "face" { GL_FRONT } else { constant };
        let args = opcode.params().iter().map(|param| sample(param.kind, enumerant(param.name)));
        Command::from_args(opcode, &args.collect::<Vec<_>>()).unwrap()
    })
}

fn treatment(command: Command<'_>) -> Treatment {
    let mut settings = RecentSettings::default();
    settings.is_repeat(&command);
    match (command.opcode(), command.meaning()) {
        (Opcode::Begin | Opcode::End | Opcode::Rectf, _) => Treatment::Geometry,
        (Opcode::CallList | Opcode::CallLists, _) => Treatment::Call,
        (Opcode::PushAttrib | Opcode::PopAttrib, _) => Treatment::Saved,
        (_, Meaning::Set(..)) => Treatment::Folded,
        (_, Meaning::Transform(_)) => Treatment::Transform,
        (_, Meaning::Select(..)) => Treatment::Skipped,
        _ if settings.is_repeat(&command) => Treatment::Skipped,
        _ => Treatment::Replayed,
    }
}

macro_rules! define_spellings {
    ($($name:ident($($param:ident: $kind:ident $([$len:expr])?),*) => $command:expr;)*) => {
        /// Each entry point with the command that it becomes.
        const SPELLINGS: &[(&str, fn() -> Opcode)] = &[$((concat!("gl", stringify!($name)), || {
            $(let $param = kinds::$kind::from_arg(sample(Kind::$kind, 0)).unwrap();)*
            $command.opcode()
        })),*];
    };
}

dlvm::for_each_entry_point!(define_spellings);

/// The other entry points that become a command, by family where they are many.
fn spellings(opcode: Opcode) -> BTreeSet<String> {
    let others = SPELLINGS.iter().filter(|(name, of)| of() == opcode && *name != opcode.name());
    let are_many = others.clone().count() > 8;
    let family = |name: &str| match name.split_once(|c: char| c.is_ascii_digit()) {
        Some((family, _)) => family.to_owned(),
        None => ["glEdgeFlag", "glFogCoord", "glIndex"]
            .into_iter()
            .find(|family| name.starts_with(family))
            .unwrap_or(name)
            .to_owned(),
    };
    others.map(|&(name, _)| if are_many { family(name) + "*" } else { name.to_owned() }).collect()
}

fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn page() -> String {
    let table = Opcode::ALL.iter().copied().filter(|opcode| opcode.name().starts_with("gl"));
    let mut treated: Vec<_> = table
        .clone()
        .map(|opcode| (samples(opcode).map(treatment).min().unwrap(), opcode.name().to_owned()))
        .collect();
    treated.extend(spellings(Opcode::Attribute).into_iter().map(|name| match name.as_str() {
        "glVertex*" => (Treatment::Geometry, name),
        _ => (Treatment::Folded, name),
    }));
    treated.sort();
    let with = |wanted| listed(treated.iter().filter(|row| row.0 == wanted).map(|row| &row.1));
    let optimised = OPTIMISED.map(|(treatment, text)| format!("| {text} | {} |", with(treatment)));

    let switches = Slots::DEFERRED.into_iter().filter_map(|slot| match slot.setter() {
        Setter::Switch(cap) => dlvm::gl::name_of(cap),
        _ => None,
    });
    let respelled = table.clone().filter(|&opcode| !spellings(opcode).is_empty());
    let respelled = respelled.map(|op| format!("| `{}` | {} |", op.name(), listed(spellings(op))));
    let proxies = table.filter(|&opcode| samples(opcode).any(|command| command.is_proxy()));
    include_str!("commands.md.in")
        .replace("@OPTIMISED@", &optimised.join("\n"))
        .replace("@SWITCHES@", &listed(switches))
        .replace("@REPLAYED@", &with(Treatment::Replayed))
        .replace("@SPELLINGS@", &respelled.collect::<Vec<_>>().join("\n"))
        .replace("@PROXIES@", &listed(proxies.map(Opcode::name)))
}

#[test]
fn table_of_commands_is_fresh() {
    expect_file!["../../../docs/commands.md"].assert_eq(&page());
}
