//! A test program, and its text as a script.

use std::fmt::{self, Display, Formatter};

use dlvm::gl::*;
use dlvm::{Array, Attribute, Capabilities, Command, Elements, Slots, Tier};

use crate::HostAction;
use crate::reference::{array_value, element_numbers};

/// One thing that a program or its host does.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Step {
    Issue(Command<'static>),
    DrawArrays(u32, &'static [Array<'static>], Elements<'static>),
    NewList(u32, u32),
    EndList,
    DeleteLists(u32, i32),
    IsList(u32),
    /// Reads the error flag and the pixels, which needs no state to be sent.
    ReadBack,
    /// Reads all state.
    Inspect,
    Flush(Slots),
    /// Makes dlvm forget state that has not changed.
    Invalidate(Slots),
    /// Acts on the backend directly, after telling dlvm.
    Behind(HostAction, u8),
    ReleaseBuffers,
}

/// The backend and the settings that a program runs under.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// What the backend declares.
    pub capabilities: Capabilities,
    /// Bit `n % 8` says whether the backend refuses its `n`th buffer.
    pub refused_buffers: u8,
    /// Whether the backend answers queries.
    pub answers_queries: bool,
    /// Whether a draw leaves garbage in the current values of its attributes.
    pub scrambles: bool,
    /// The work that one top-level call may do.
    pub work_per_call: u64,
    /// [`Tier::Jit`] or [`Tier::Auto`]. A case runs on only one of them, as compiling is slow.
    pub native_tier: Tier,
    /// With no room for code, [`Tier::Jit`] runs every list on the function that fits them all.
    pub has_code_budget: bool,
    /// How often [`Tier::Auto`] replays a list before it optimises it.
    pub plain_calls: u32,
    /// Whether dlvm may bake transforms into vertices.
    pub relaxed: bool,
}

impl Default for Setup {
    fn default() -> Setup {
        Setup {
            capabilities: Capabilities::default(),
            refused_buffers: 0,
            answers_queries: true,
            scrambles: false,
            work_per_call: 1 << 17,
            native_tier: Tier::Jit,
            has_code_budget: true,
            plain_calls: 1,
            relaxed: false,
        }
    }
}

/// A program with its setup.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Case {
    pub setup: Setup,
    pub steps: Vec<Step>,
}

fn enum_name(value: u32) -> String {
    name_of(value).map_or(value.to_string(), str::to_owned)
}

/// Writes the draw with arrays of floats that hold just the elements that it uses.
fn write_draw(
    f: &mut Formatter<'_>,
    mode: u32,
    arrays: &[Array<'_>],
    elements: Elements<'_>,
) -> fmt::Result {
    let numbers = element_numbers(elements);
    let names = |array: &Array<'_>| match array.attribute {
        Attribute::POSITION => ("glVertexPointer(4, ", "GL_VERTEX_ARRAY", 4),
        Attribute::NORMAL => ("glNormalPointer(", "GL_NORMAL_ARRAY", 3),
        Attribute::COLOR => ("glColorPointer(4, ", "GL_COLOR_ARRAY", 4),
        _ => ("glTexCoordPointer(4, ", "GL_TEXTURE_COORD_ARRAY", 4),
    };
    for array in arrays {
        let (call, switch, size) = names(array);
        let values = numbers.iter().flat_map(|&n| array_value(array, n).into_iter().take(size));
        let values = values.map(|value| value.to_string()).collect::<Vec<_>>().join(", ");
        writeln!(f, "{call}GL_FLOAT, 0, {{{values}}}); glEnableClientState({switch});")?;
    }
    let mode = dlvm::entry_points::mode_name(mode).map_or(mode.to_string(), str::to_owned);
    write!(f, "glDrawArrays({mode}, 0, {});", numbers.len())?;
    arrays.iter().try_for_each(|array| write!(f, " glDisableClientState({});", names(array).1))
}

/// What only a host can do is a comment.
impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Step::Issue(command @ Command::Host { id, .. }) => {
                write!(f, "{command}; // {:?}", HostAction::ALL[id as usize])
            }
            Step::Issue(command) => write!(f, "{command};"),
            Step::DrawArrays(mode, arrays, elements) => write_draw(f, mode, arrays, elements),
            Step::NewList(name, mode) => write!(f, "glNewList({name}, {});", enum_name(mode)),
            Step::EndList => f.write_str("glEndList();"),
            Step::DeleteLists(first, range) => write!(f, "glDeleteLists({first}, {range});"),
            Step::IsList(name) => write!(f, "glIsList({name});"),
            Step::ReadBack => f.write_str("glGetError();"),
            Step::Inspect => f.write_str("glFinish(); // and read all state"),
            Step::Flush(slots) => write!(f, "// flush_for({:#x})", slots.bits()),
            Step::Invalidate(slots) => write!(f, "// invalidate({:#x})", slots.bits()),
            Step::Behind(action, value) => write!(f, "// behind dlvm's back: {action:?} {value}"),
            Step::ReleaseBuffers => f.write_str("// release_buffers()"),
        }
    }
}

impl Display for Case {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "// {:?}", self.setup)?;
        self.steps.iter().try_for_each(|step| writeln!(f, "{step}"))
    }
}
