//! Telling when waiting does not pay.
//!
//! Deferring wins when draws merge or are culled. A program that moves between every two draws,
//! all of them in view, gets neither. Its draws then go out as they come, and so do its transforms
//! and vertex attributes, until two draws meet that could have merged. Between the samples that
//! culling takes, the transforms are not even logged.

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
    last: (usize, Option<Style>),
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

    #[inline(always)]
    pub fn note_mesh(&mut self, mesh: &StoredMesh) {
        (self.has_sent_state, self.has_sent_attribute) = (false, false);
        self.last = (page_of(mesh.start), Some(mesh.style));
    }

    /// Whether a mesh could not have joined the last one, by what has been sent so far.
    #[inline(always)]
    pub fn is_apart(&self, mesh: &StoredMesh) -> bool {
        self.has_sent_state
            || (self.has_sent_attribute && mesh.indices() > STREAMED_INDICES)
            || self.last != (page_of(mesh.start), Some(mesh.style))
    }

    /// Whether a mesh should be drawn at once, now that its state has been sent.
    #[inline(always)]
    pub fn goes_alone(&mut self, mesh: &StoredMesh) -> bool {
        let is_apart = self.is_apart(mesh);
        self.note_mesh(mesh);
        if !is_apart {
            self.lone_draws = 0;
        }
        self.lone_draws == LONE_DRAWS
    }
}

impl<B: Backend> Machine<B> {
    /// Whether draws and transforms go out as they come. Native code would hand them all over.
    #[inline(always)]
    pub fn is_direct(&self) -> bool {
        self.pace.is_direct
    }

    /// Whether the level that is about to be pushed can do without a log.
    #[inline(always)]
    pub(super) fn may_skip_log(&self) -> bool {
        self.pace.is_direct && self.culling.is_resting(&self.registers)
    }

    /// Starts or stops sending transforms directly. No draw is pending and no transform unsent.
    #[inline(always)]
    pub(super) fn choose_pace(&mut self) {
        let is_direct =
            self.pace.lone_draws == LONE_DRAWS && !self.culling.is_paying && !self.has_small_shapes;
        if is_direct && !self.pace.is_direct {
            self.send_matrix_mode();
        }
        self.pace.is_direct = is_direct;
    }
}
