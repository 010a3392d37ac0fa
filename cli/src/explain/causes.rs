//! Why two draws stay apart, and what a list's author can do about it.

use dlvm::gl::name_of;
use dlvm::{Command, Opcode, Slot, Slots};
use dlvm_compiler::Setter;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    Matrix,
    Material,
    Switch(u32),
    /// A current vertex attribute.
    Attribute(Slot),
    Command(Opcode),
    Uncaptured(String),
    NestedCall,
    /// This command, or an attribute that starts late, is between `glBegin` and `glEnd`.
    InsidePrimitive(Opcode),
    /// A `glBegin` or `glEnd` is missing, or a primitive has no element or an unusual mode.
    OddPrimitive,
    Mode,
    Layout,
    ColorStyle,
    BatchFull,
}

impl Cause {
    pub fn of_slot(slot: Slot) -> Cause {
        match slot.setter() {
            _ if Slots::COLOR.contains(slot) => Cause::Attribute(Slot::COLOR),
            Setter::Attribute | Setter::Other => Cause::Attribute(slot),
            Setter::Switch(cap) => Cause::Switch(cap),
            Setter::Material(..) => Cause::Material,
            Setter::PolygonMode(_) => Cause::Command(Opcode::PolygonMode),
            Setter::Arguments(opcode) => Cause::Command(opcode),
        }
    }

    pub fn of_command(command: &Command<'_>) -> Cause {
        match *command {
            Command::Enable { cap } | Command::Disable { cap } => Cause::Switch(cap),
            Command::Materialfv { .. } => Cause::Material,
            Command::MatrixMode { .. } | Command::Frustum { .. } | Command::Ortho { .. } => {
                Cause::Matrix
            }
            Command::PopAttrib {} => Cause::Command(Opcode::PushAttrib),
            Command::Host { data, .. } => {
                Cause::Uncaptured(format!("{:.80}", data.escape_ascii().to_string()))
            }
            _ => Cause::Command(command.opcode()),
        }
    }

    /// A stable name for programs.
    pub fn kind(&self) -> &'static str {
        match self {
            Cause::Matrix => "matrix",
            Cause::Material => "material",
            Cause::Switch(_) => "switch",
            Cause::Attribute(_) => "attribute",
            Cause::Command(_) => "command",
            Cause::Uncaptured(_) => "uncaptured",
            Cause::NestedCall => "nested_call",
            Cause::InsidePrimitive(_) => "inside_primitive",
            Cause::OddPrimitive => "odd_primitive",
            Cause::Mode => "mode",
            Cause::Layout => "layout",
            Cause::ColorStyle => "color_style",
            Cause::BatchFull => "batch_full",
        }
    }

    pub fn description(&self) -> String {
        match self {
            Cause::Matrix => "matrix commands".into(),
            Cause::Material => "glMaterial".into(),
            Cause::Switch(cap) => {
                format!(
                    "switching {}",
                    name_of(*cap).map_or_else(|| format!("{cap:#x}"), Into::into)
                )
            }
            Cause::Attribute(slot) => format!("a new current {slot}"),
            Cause::Command(Opcode::PushAttrib) => "glPushAttrib and glPopAttrib".into(),
            Cause::Command(Opcode::Error) => "a command that fails".into(),
            Cause::Command(opcode) => opcode.name().into(),
            Cause::Uncaptured(names) => format!("commands that dlvm does not model ({names})"),
            Cause::NestedCall => "a nested call".into(),
            Cause::InsidePrimitive(Opcode::Attribute) => {
                "an attribute that only later vertices have".into()
            }
            Cause::InsidePrimitive(Opcode::Host) => {
                "an unmodelled command inside glBegin/glEnd".into()
            }
            Cause::InsidePrimitive(opcode) => format!("{} inside glBegin/glEnd", opcode.name()),
            Cause::OddPrimitive => "an empty, unfinished or unusual primitive".into(),
            Cause::Mode => "a change between points, lines and polygons".into(),
            Cause::Layout => "vertices with different attributes".into(),
            Cause::ColorStyle => "a change between constant and per-vertex colour".into(),
            Cause::BatchFull => "a full batch".into(),
        }
    }

    pub fn advice(&self) -> &'static str {
        match self {
            Cause::Matrix => "Transform the vertices before recording them.",
            Cause::Material => {
                "Group primitives by material, or use glColor with GL_COLOR_MATERIAL."
            }
            Cause::Attribute(_) => "Set it inside glBegin/glEnd, so that the vertices carry it.",
            Cause::Command(Opcode::BindTexture) => {
                "Group primitives by texture, or put the textures in one atlas."
            }
            Cause::Command(Opcode::ShadeModel) => {
                "Use GL_SMOOTH throughout, with one normal and colour for all of a flat face."
            }
            Cause::Command(Opcode::PushAttrib) => {
                "Push and pop once around the list, or set the state back explicitly."
            }
            Cause::Command(Opcode::LoadName | Opcode::PushName | Opcode::PopName) => {
                "Keep a second list, with names, for picking."
            }
            Cause::Command(Opcode::Error) => "Correct its arguments; `dlvm run` shows the error.",
            Cause::Switch(_) | Cause::Command(_) | Cause::Uncaptured(_) => {
                "Group the primitives that need the same state, or move this out of their way."
            }
            Cause::NestedCall => {
                "Usually nothing: the callee's draws join these at run time if the state allows."
            }
            Cause::InsidePrimitive(Opcode::Attribute) => "Set it before the first vertex too.",
            Cause::InsidePrimitive(Opcode::Materialfv) => {
                "Use glColor with GL_COLOR_MATERIAL, or set it before glBegin."
            }
            Cause::InsidePrimitive(_) => {
                "Keep only vertices and their attributes inside glBegin/glEnd."
            }
            Cause::OddPrimitive => {
                "Keep each glBegin in one list with its glEnd and at least one whole element."
            }
            Cause::Mode => "Draw all the polygons, then all the lines, then all the points.",
            Cause::Layout => {
                "Give every vertex the same attributes, and set colour and normal in the list."
            }
            Cause::ColorStyle => {
                "Give every vertex a colour, or set lighting or GL_FLAT in the list."
            }
            Cause::BatchFull => "Nothing: a draw of 65,535 vertices is efficient already.",
        }
    }
}
