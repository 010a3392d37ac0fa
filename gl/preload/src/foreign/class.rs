//! What a function that dlvm does not model may do, judged by its name.
//!
//! GL names its functions after the state that they set, and dlvm tracks little of that state.

use dlvm::{Slot, Slots};

use crate::hooks::shaders;
use crate::layer::Layer;

#[derive(Clone, Copy)]
pub struct Class {
    /// If not, there is no need to let the driver decide.
    may_be_listed: bool,
    writes: Slots,
    changes_client_state: bool,
    /// It supplies shaders whose text dlvm does not see.
    hides_shaders: bool,
}

const READ_ONLY: &[&str] =
    &["Get", "Is", "Are", "Gen", "Create", "ReadPixels", "ReadnPixels", "CheckFramebuffer"];

const NEVER_LISTED: &[&str] = &[
    "Delete",
    "Pointer",
    "ClientState",
    "ClientAttrib",
    "ClientActive",
    "PixelStore",
    "InterleavedArrays",
    "VertexAttribArray",
    "VertexArray",
    "BufferData",
    "BufferSubData",
    "MapBuffer",
    "mapBuffer",
    "ockArrays",
    "RenderMode",
    "SelectBuffer",
    "FeedbackBuffer",
    "BindFramebuffer",
];

const ATTRIBUTE_SETTERS: &[&str] = &[
    "Vertex",
    "Normal",
    "Color3",
    "Color4",
    "ColorP",
    "SecondaryColor",
    "TexCoord",
    "MultiTexCoord",
    "FogCoord",
    "ReplacementCode",
];

/// A name that holds one of these words may write these slots.
const WRITES: &[(&[&str], Slots)] = &[
    (&["Enablei", "Disablei", "ableIndexed"], Slots::TEXTURE_UNIT.with(Slot::BLEND)),
    (&["ColorMask"], Slots::of(&[Slot::COLOR_MASK])),
    (&["BlendFunc"], Slots::BLEND_FUNC),
    (&["PolygonOffset"], Slots::of(&[Slot::POLYGON_OFFSET])),
    (&["BindTexture", "BindMultiTexture", "DeleteTextures"], Slots::of(&[Slot::TEXTURE_BINDING])),
    (&["ProvokingVertex"], Slots::of(&[Slot::PROVOKING_VERTEX])),
    (&["RenderMode"], Slots::RENDER_MODE),
    (&["LinkProgram", "ProgramBinary"], Slots::of(&[Slot::PROGRAM])),
    (
        &["BindProgramPipeline", "UseShaderProgram", "ViewportSwizzle", "ViewportPositionWScale"],
        Slots::HAZARDS,
    ),
    (&["BeginTransformFeedback", "BeginQueryIndexed", "BeginPerf"], Slots::COUNTS_PRIMITIVES),
    // The fixed-point and single-precision spellings of OpenGL ES 1, and NVIDIA's command lists.
    (&["OES", "CommandList", "DrawCommands"], Slots::ALL),
];

const CLIENT_STATE: &[&str] =
    &["PixelStore", "ClientAttrib", "BindVertexArray", "DeleteVertexArrays"];
const HIDDEN_SHADERS: &[&str] =
    &["ShaderBinary", "ProgramBinary", "CreateShaderProgram", "NamedString"];

impl Class {
    /// The class of a function in the registry that dlvm was built with.
    pub fn of(name: &str) -> Class {
        let name = name.trim_prefix("gl");
        let starts = |words: &[&str]| words.iter().any(|word| name.starts_with(word));
        let holds = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let is_read_only = starts(READ_ONLY) && !name.starts_with("Generate");
        let may_be_listed = !is_read_only && !holds(NEVER_LISTED);
        let mut writes = Slots::NONE;
        for &(_, slots) in WRITES.iter().filter(|(words, _)| !is_read_only && holds(words)) {
            writes |= slots;
        }
        if may_be_listed && starts(ATTRIBUTE_SETTERS) {
            writes |= Slots::ATTRIBUTES;
        }
        if may_be_listed && name.starts_with("Matrix") {
            writes |= Slots::MATRICES;
        }
        Class {
            may_be_listed,
            writes,
            changes_client_state: !is_read_only && holds(CLIENT_STATE),
            hides_shaders: starts(HIDDEN_SHADERS),
        }
    }

    /// The class of any other function.
    pub fn unknown(name: &str) -> Class {
        let class = Class::of(name);
        Class {
            may_be_listed: true,
            writes: class.writes | Slots::ALL,
            changes_client_state: true,
            ..class
        }
    }

    /// Whether the call can skip the layer while nothing is deferred or being recorded.
    pub fn is_invisible_when_idle(&self) -> bool {
        self.writes.is_empty() && !self.changes_client_state
    }

    pub fn note_globally(&self) {
        if self.hides_shaders {
            shaders::assume_they_count_primitives();
        }
    }

    pub fn make_way(&self, layer: &mut Layer, function: &[u8]) {
        if self.may_be_listed {
            layer.make_way_or_open_fragment(function, self.writes);
        } else {
            layer.make_way(self.writes);
        }
        if self.changes_client_state {
            layer.context.backend_mut().bindings.forget();
        }
    }
}
