//! Telling when waiting does not pay.
//!
//! Deferring wins when draws merge or are culled. A program that moves between every two draws,
//! all of them in view, gets neither. Its draws then go out as they come, and so do its transforms
//! and vertex attributes, until two draws meet that could have merged.

use dlvm_compiler::bytecode::{StoredMesh, Style};

use super::Machine;
use super::copies::STREAMED_INDICES;
use crate::Backend;
use crate::store::page_of;

/// After this many draws in a row that nothing joined, the next is not kept waiting.
const LONE_DRAWS: u8 = 4;

#[derive(Default)]
pub(super) struct Pace {
    /// Transforms and attributes are not deferred. No draw is pending, and the backend has had all
    /// transforms and the matrix mode.
    pub is_direct: bool,
    /// An attribute has been sent since the last draw, which keeps large meshes apart.
    pub has_sent_attribute: bool,
    /// Something else has, which keeps all meshes apart.
    pub has_sent_state: bool,
    lone_draws: u8,
    /// Draws that transforms keep apart can still become instances.
    always_waits: bool,
    /// The page and style of the last mesh that did not simply extend the pending draw.
    last_kind: u32,
}

impl Pace {
    pub fn new(has_instancing: bool) -> Pace {
        Pace { always_waits: has_instancing, ..Pace::default() }
    }

    #[inline(always)]
    pub fn note_draw(&mut self, was_alone: bool) {
        let counts = was_alone && !self.always_waits;
        self.lone_draws = if counts { LONE_DRAWS.min(self.lone_draws + 1) } else { 0 };
    }

    /// Whether a mesh should be drawn at once, now that its state has been sent.
    #[inline(always)]
    pub fn goes_alone(&mut self, mesh: &StoredMesh) -> bool {
        let Style { mode, has_flat_color } = mesh.style;
        let kind = (page_of(mesh.start) as u32) << 16
            | u32::from_le_bytes([mode as u8, has_flat_color.into(), 0, 0]);
        let is_apart = self.has_sent_state
            || (self.has_sent_attribute && mesh.indices() > STREAMED_INDICES)
            || kind != self.last_kind;
        (self.has_sent_state, self.has_sent_attribute, self.last_kind) = (false, false, kind);
        if !is_apart {
            self.lone_draws = 0;
        }
        self.lone_draws == LONE_DRAWS
    }
}

impl<B: Backend> Machine<B> {
    /// Starts or stops sending transforms directly. No draw is pending and no transform unsent.
    #[inline(always)]
    pub(super) fn choose_pace(&mut self) {
        // What the relaxed mode bakes must not depend on what was drawn before.
        let is_direct =
            self.pace.lone_draws == LONE_DRAWS && !self.culling.is_paying && !self.is_relaxed;
        if is_direct && !self.pace.is_direct {
            self.send_matrix_mode();
        }
        self.pace.is_direct = is_direct;
    }
}
