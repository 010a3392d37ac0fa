//! The pieces of GL state that dlvm tracks.
//!
//! | Slots | Hold | A change is |
//! | --- | --- | --- |
//! | 0..32 | current vertex attributes | deferred until something reads it |
//! | 32..64 | selectors and other state that commands depend on | sent at once, unless redundant |
//! | 64..128 | switches, materials and other independent settings | deferred |

use std::fmt;

use super::{Bits, Slots, float_bits};
use crate::gl::*;
use crate::{Attribute, Command, Opcode};

/// One piece of tracked state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Slot(u8);

/// How GL sets a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setter {
    /// A vertex attribute call.
    Attribute,
    /// `glEnable` and `glDisable` of this capability.
    Switch(u32),
    /// `glMaterial` of this face and parameter.
    Material(u32, u32),
    /// `glPolygonMode` of this face.
    PolygonMode(u32),
    /// A command whose arguments are the value.
    Arguments(Opcode),
    /// No single command that dlvm would send by itself.
    Other,
}

#[derive(Clone, Copy)]
struct Row {
    name: &'static str,
    setter: Setter,
    /// The `glPushAttrib` groups that save it.
    groups: u32,
    initial: Bits,
    /// The `glGet` name that returns the whole value, or 0.
    query: u32,
}

const fn one(value: u32) -> Bits {
    [value, 0, 0, 0]
}

const fn other(name: &'static str, groups: u32, initial: u32, query: u32) -> Row {
    Row { name, setter: Setter::Other, groups, initial: one(initial), query }
}

const fn marker(name: &'static str) -> Row {
    other(name, 0, 0, 0)
}

const fn switch(name: &'static str, cap: u32, group: u32) -> Row {
    Row {
        name,
        setter: Setter::Switch(cap),
        groups: group | GL_ENABLE_BIT,
        initial: one(0),
        query: cap,
    }
}

const fn material(name: &'static str, face: u32, pname: u32) -> Row {
    let initial = float_bits(match pname {
        GL_AMBIENT => [0.2, 0.2, 0.2, 1.0],
        GL_DIFFUSE => [0.8, 0.8, 0.8, 1.0],
        GL_SHININESS => [0.0; 4],
        _ => [0.0, 0.0, 0.0, 1.0],
    });
    Row { name, setter: Setter::Material(face, pname), groups: GL_LIGHTING_BIT, initial, query: 0 }
}

const fn polygon_mode(name: &'static str, face: u32) -> Row {
    Row {
        setter: Setter::PolygonMode(face),
        ..other(name, GL_POLYGON_BIT, GL_FILL, GL_POLYGON_MODE)
    }
}

const fn setting(
    name: &'static str,
    opcode: Opcode,
    groups: u32,
    initial: Bits,
    query: u32,
) -> Row {
    Row { name, setter: Setter::Arguments(opcode), groups, initial, query }
}

macro_rules! slots {
    ($($index:literal $constant:ident = $row:expr;)*) => {
        #[allow(missing_docs)]
        impl Slot {
            $(pub const $constant: Slot = Slot($index);)*
        }

        static ROWS: [Row; Slot::COUNT] = {
            let mut rows = [marker(""); Slot::COUNT];
            let mut index = 0;
            while index < Attribute::COUNT {
                let attribute = Attribute::at(index as u32);
                let query = match attribute {
                    Attribute::NORMAL => GL_CURRENT_NORMAL,
                    Attribute::COLOR => GL_CURRENT_COLOR,
                    _ => 0,
                };
                let (name, initial) = (attribute.name(), float_bits(attribute.initial()));
                rows[index] = Row { name, setter: Setter::Attribute, groups: GL_CURRENT_BIT, initial, query };
                index += 1;
            }
            $(rows[$index] = $row;)*
            rows
        };
    };
}

const ONE: u32 = 1f32.to_bits();

slots! {
    // The last colour inside a removed push/pop pair, until the colour is next set. With
    // GL_COLOR_MATERIAL on, Mesa leaves it in the material.
    7 POPPED_COLOR = marker("popped_color");

    32 MATRIX_MODE = setting("matrix_mode", Opcode::MatrixMode, GL_TRANSFORM_BIT, one(GL_MODELVIEW), GL_MATRIX_MODE);
    33 ACTIVE_TEXTURE = setting("active_texture", Opcode::ActiveTexture, GL_TEXTURE_BIT, one(GL_TEXTURE0), GL_ACTIVE_TEXTURE);
    34 TEXTURE_BINDING = other("texture_binding", GL_TEXTURE_BIT, 0, GL_TEXTURE_BINDING_2D);
    35 COLOR_MATERIAL = switch("color_material", GL_COLOR_MATERIAL, GL_LIGHTING_BIT);
    36 COLOR_MATERIAL_MODE = setting("color_material_mode", Opcode::ColorMaterial, GL_LIGHTING_BIT, [GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE, 0, 0], 0);
    37 LIST_BASE = setting("list_base", Opcode::ListBase, GL_LIST_BIT, one(0), GL_LIST_BASE);
    38 PROGRAM = setting("program", Opcode::UseProgram, 0, one(0), GL_CURRENT_PROGRAM);
    39 RENDER_MODE = other("render_mode", 0, GL_RENDER, GL_RENDER_MODE);
    40 PROVOKING_VERTEX = other("provoking_vertex", GL_LIGHTING_BIT, GL_LAST_VERTEX_CONVENTION, GL_PROVOKING_VERTEX);
    // These have no value of their own; they name state in `Effects`.
    47 TEXTURE_MATRIX = marker("texture_matrix");
    48 MODELVIEW = marker("modelview");
    49 PROJECTION = marker("projection");
    50 ATTRIB_STACK = marker("attrib_stack");
    51 COUNTS_PRIMITIVES = marker("counts_primitives");
    52 MOVES_VERTICES = marker("moves_vertices");
    53 USES_PROGRAMS = marker("uses_programs");

    64 FRONT_AMBIENT = material("front_ambient", GL_FRONT, GL_AMBIENT);
    65 BACK_AMBIENT = material("back_ambient", GL_BACK, GL_AMBIENT);
    66 FRONT_DIFFUSE = material("front_diffuse", GL_FRONT, GL_DIFFUSE);
    67 BACK_DIFFUSE = material("back_diffuse", GL_BACK, GL_DIFFUSE);
    68 FRONT_SPECULAR = material("front_specular", GL_FRONT, GL_SPECULAR);
    69 BACK_SPECULAR = material("back_specular", GL_BACK, GL_SPECULAR);
    70 FRONT_EMISSION = material("front_emission", GL_FRONT, GL_EMISSION);
    71 BACK_EMISSION = material("back_emission", GL_BACK, GL_EMISSION);
    72 FRONT_SHININESS = material("front_shininess", GL_FRONT, GL_SHININESS);
    73 BACK_SHININESS = material("back_shininess", GL_BACK, GL_SHININESS);
    74 FRONT_POLYGON_MODE = polygon_mode("front_polygon_mode", GL_FRONT);
    75 BACK_POLYGON_MODE = polygon_mode("back_polygon_mode", GL_BACK);
    76 SHADE_MODEL = setting("shade_model", Opcode::ShadeModel, GL_LIGHTING_BIT, one(GL_SMOOTH), GL_SHADE_MODEL);
    77 FRONT_FACE = setting("front_face", Opcode::FrontFace, GL_POLYGON_BIT, one(GL_CCW), GL_FRONT_FACE);
    78 CULL_FACE_MODE = setting("cull_face_mode", Opcode::CullFace, GL_POLYGON_BIT, one(GL_BACK), GL_CULL_FACE_MODE);
    79 POLYGON_OFFSET = setting("polygon_offset", Opcode::PolygonOffset, GL_POLYGON_BIT, one(0), 0);
    80 LINE_WIDTH = setting("line_width", Opcode::LineWidth, GL_LINE_BIT, one(ONE), GL_LINE_WIDTH);
    81 LINE_PATTERN = setting("line_pattern", Opcode::LineStipple, GL_LINE_BIT, [1, 0xffff, 0, 0], 0);
    82 POINT_SIZE = setting("point_size", Opcode::PointSize, GL_POINT_BIT, one(ONE), GL_POINT_SIZE);
    83 BLEND_FUNC = setting("blend_func", Opcode::BlendFunc, GL_COLOR_BUFFER_BIT, [GL_ONE, GL_ZERO, 0, 0], 0);
    84 ALPHA_FUNC = setting("alpha_func", Opcode::AlphaFunc, GL_COLOR_BUFFER_BIT, one(GL_ALWAYS), 0);
    85 COLOR_MASK = setting("color_mask", Opcode::ColorMask, GL_COLOR_BUFFER_BIT, [1; 4], 0);
    86 DEPTH_FUNC = setting("depth_func", Opcode::DepthFunc, GL_DEPTH_BUFFER_BIT, one(GL_LESS), GL_DEPTH_FUNC);
    87 DEPTH_MASK = setting("depth_mask", Opcode::DepthMask, GL_DEPTH_BUFFER_BIT, one(1), GL_DEPTH_WRITEMASK);
    88 LIGHT0 = switch("light0", GL_LIGHT0, GL_LIGHTING_BIT);
    89 LIGHT1 = switch("light1", GL_LIGHT1, GL_LIGHTING_BIT);
    90 LIGHT2 = switch("light2", GL_LIGHT2, GL_LIGHTING_BIT);
    91 LIGHT3 = switch("light3", GL_LIGHT3, GL_LIGHTING_BIT);
    92 LIGHT4 = switch("light4", GL_LIGHT4, GL_LIGHTING_BIT);
    93 LIGHT5 = switch("light5", GL_LIGHT5, GL_LIGHTING_BIT);
    94 LIGHT6 = switch("light6", GL_LIGHT6, GL_LIGHTING_BIT);
    95 LIGHT7 = switch("light7", GL_LIGHT7, GL_LIGHTING_BIT);
    96 LIGHTING = switch("lighting", GL_LIGHTING, GL_LIGHTING_BIT);
    97 NORMALIZE = switch("normalize", GL_NORMALIZE, GL_TRANSFORM_BIT);
    98 RESCALE_NORMAL = switch("rescale_normal", GL_RESCALE_NORMAL, GL_TRANSFORM_BIT);
    99 CULL_FACE = switch("cull_face", GL_CULL_FACE, GL_POLYGON_BIT);
    100 POLYGON_SMOOTH = switch("polygon_smooth", GL_POLYGON_SMOOTH, GL_POLYGON_BIT);
    101 POLYGON_STIPPLE = switch("polygon_stipple", GL_POLYGON_STIPPLE, GL_POLYGON_BIT);
    102 POLYGON_OFFSET_FILL = switch("polygon_offset_fill", GL_POLYGON_OFFSET_FILL, GL_POLYGON_BIT);
    103 POLYGON_OFFSET_LINE = switch("polygon_offset_line", GL_POLYGON_OFFSET_LINE, GL_POLYGON_BIT);
    104 LINE_SMOOTH = switch("line_smooth", GL_LINE_SMOOTH, GL_LINE_BIT);
    105 LINE_STIPPLE = switch("line_stipple", GL_LINE_STIPPLE, GL_LINE_BIT);
    106 POINT_SMOOTH = switch("point_smooth", GL_POINT_SMOOTH, GL_POINT_BIT);
    107 FOG = switch("fog", GL_FOG, GL_FOG_BIT);
    108 DEPTH_TEST = switch("depth_test", GL_DEPTH_TEST, GL_DEPTH_BUFFER_BIT);
    109 STENCIL_TEST = switch("stencil_test", GL_STENCIL_TEST, GL_STENCIL_BUFFER_BIT);
    110 ALPHA_TEST = switch("alpha_test", GL_ALPHA_TEST, GL_COLOR_BUFFER_BIT);
    // One query cannot tell whether all draw buffers agree.
    111 BLEND = Row { query: 0, ..switch("blend", GL_BLEND, GL_COLOR_BUFFER_BIT) };
    // These belong to the active texture unit.
    112 TEXTURE_1D = switch("texture_1d", GL_TEXTURE_1D, GL_TEXTURE_BIT);
    113 TEXTURE_2D = switch("texture_2d", GL_TEXTURE_2D, GL_TEXTURE_BIT);
    114 TEXTURE_GEN_S = switch("texture_gen_s", GL_TEXTURE_GEN_S, GL_TEXTURE_BIT);
    115 TEXTURE_GEN_T = switch("texture_gen_t", GL_TEXTURE_GEN_T, GL_TEXTURE_BIT);
    116 TEXTURE_GEN_R = switch("texture_gen_r", GL_TEXTURE_GEN_R, GL_TEXTURE_BIT);
    117 TEXTURE_GEN_Q = switch("texture_gen_q", GL_TEXTURE_GEN_Q, GL_TEXTURE_BIT);
}

/// A perfect hash of the capabilities, so that `glEnable` finds its slot with one comparison.
const fn switch_hash(cap: u32) -> usize {
    (cap % 509) as usize
}

static SWITCHES: [Slot; 509] = {
    let mut table = [Slot(0); 509];
    let mut index = 0;
    while index < Slot::COUNT {
        if let Setter::Switch(cap) = ROWS[index].setter {
            assert!(table[switch_hash(cap)].0 == 0, "choose another modulus");
            table[switch_hash(cap)] = Slot(index as u8);
        }
        index += 1;
    }
    table
};

impl Slot {
    /// One more than the highest index.
    pub const COUNT: usize = 128;
    /// The current normal.
    pub const NORMAL: Slot = Attribute::NORMAL.slot();
    /// The current colour.
    pub const COLOR: Slot = Attribute::COLOR.slot();

    /// The slot with this index, modulo [`Slot::COUNT`].
    #[inline(always)]
    pub const fn at(index: u32) -> Slot {
        Slot((index % Slot::COUNT as u32) as u8)
    }

    /// The slot's index.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % Slot::COUNT
    }

    /// The slot that IR dumps call `name`.
    pub fn named(name: &str) -> Option<Slot> {
        Slots::ALL.into_iter().find(|slot| !name.is_empty() && slot.name() == name)
    }

    /// The slot of a capability of `glEnable`.
    #[inline]
    pub fn of_switch(cap: u32) -> Option<Slot> {
        let slot = SWITCHES[switch_hash(cap)];
        (slot.setter() == Setter::Switch(cap)).then_some(slot)
    }

    /// Whether this is a current vertex attribute.
    #[inline(always)]
    pub const fn is_attribute(self) -> bool {
        self.index() < Attribute::COUNT
    }

    /// The name in IR dumps.
    pub fn name(self) -> &'static str {
        ROWS[self.index()].name
    }

    /// How GL sets the slot.
    #[inline]
    pub fn setter(self) -> Setter {
        ROWS[self.index()].setter
    }

    /// The value in a new context.
    pub fn initial(self) -> Bits {
        ROWS[self.index()].initial
    }

    /// The `glGet` name that returns the slot's value.
    pub fn query(self) -> Option<u32> {
        Some(ROWS[self.index()].query).filter(|&name| name != 0)
    }

    /// The command that gives the slot this value.
    pub fn command(self, value: &Bits) -> Option<Command<'_>> {
        self.setter().with_command(self, value, |command| command)
    }
}

impl Setter {
    /// Passes on the command that gives `slot` this value. Each usual command has a call of its
    /// own, in which the dispatch of an inlined `receive` folds away.
    #[inline(always)]
    pub fn with_command<'a, T>(
        self,
        slot: Slot,
        value: &'a Bits,
        receive: impl FnOnce(Command<'a>) -> T,
    ) -> Option<T> {
        let (floats, &[first, second, ..]): (&[f32; 4], _) = (bytemuck::cast_ref(value), value);
        Some(match self {
            Setter::Attribute => receive(Command::Attribute {
                attribute: Attribute::at(slot.0.into()),
                value: *floats,
            }),
            Setter::Switch(cap) if first == 0 => receive(Command::Disable { cap }),
            Setter::Switch(cap) => receive(Command::Enable { cap }),
            Setter::Material(face, pname) => {
                let params = if pname == GL_SHININESS { &floats[..1] } else { floats };
                receive(Command::Materialfv { face, pname, params })
            }
            Setter::PolygonMode(face) => receive(Command::PolygonMode { face, mode: first }),
            Setter::Arguments(Opcode::ShadeModel) => receive(Command::ShadeModel { mode: first }),
            Setter::Arguments(Opcode::FrontFace) => receive(Command::FrontFace { mode: first }),
            Setter::Arguments(Opcode::BlendFunc) => {
                receive(Command::BlendFunc { sfactor: first, dfactor: second })
            }
            Setter::Arguments(opcode) => receive(Command::read_args(opcode, &mut &value[..])),
            Setter::Other if slot == Slot::TEXTURE_BINDING => {
                receive(Command::BindTexture { target: GL_TEXTURE_2D, texture: first })
            }
            Setter::Other => return None,
        })
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Slots {
    /// Those of the saved slots that a driver may fail to restore. Mesa's `GL_ENABLE_BIT` leaves
    /// out the lights.
    #[inline]
    pub fn unreliably_saved_by(mask: u32) -> Slots {
        let is_unreliable = mask & (GL_ENABLE_BIT | GL_LIGHTING_BIT) == GL_ENABLE_BIT;
        if is_unreliable { Slots::span(Slot::LIGHT0, Slot::LIGHT7) } else { Slots::NONE }
    }

    /// The slots that `glPushAttrib(mask)` saves.
    #[inline]
    pub fn saved_by(mask: u32) -> Slots {
        static GROUPS: [u128; 20] = {
            let mut groups = [0; 20];
            let mut at = 0;
            while at < 20 * Slot::COUNT {
                let (group, slot) = (at / Slot::COUNT, at % Slot::COUNT);
                groups[group] |= ((ROWS[slot].groups >> group & 1) as u128) << slot;
                at += 1;
            }
            groups
        };
        let chosen = GROUPS.iter().enumerate().filter(|(group, _)| mask >> group & 1 != 0);
        Slots::from_bits(chosen.fold(0, |all, (_, slots)| all | slots))
    }
}
