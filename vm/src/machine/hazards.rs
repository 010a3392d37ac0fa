//! The states in which a rewrite of draws would show.

use dlvm_compiler::gl::*;
use dlvm_compiler::{Mode, Slot, Slots};

use super::{CULLING_INPUTS, Machine};
use crate::Backend;

/// The slots that [`Hazards`] are derived from.
pub(super) const HAZARD_INPUTS: Slots =
    CULLING_INPUTS.with(Slot::RENDER_MODE).with(Slot::LINE_STIPPLE).with(Slot::PROVOKING_VERTEX);

#[derive(Clone, Copy)]
pub(super) struct Hazards {
    /// Bit `n` is set if primitives that merge into mode `n` must be drawn as they were given.
    as_given: u16,
    /// A program is in use, or a pipeline or assembly program might be.
    pub may_use_shader: bool,
    /// A shader may also see where one draw ends and the next begins.
    pub numbers_primitives: bool,
    /// The backend interpolates a vertex colour where it would not interpolate a current one.
    rounds_baked_colors: bool,
}

impl Hazards {
    #[inline(always)]
    pub fn forbid_merging(&self, mode: Mode) -> bool {
        self.as_given >> mode as u8 & 1 != 0
    }
}

impl<B: Backend> Machine<B> {
    #[inline(always)]
    pub(super) fn is(&mut self, slot: Slot, value: u32) -> bool {
        self.learn(slot).is_some_and(|bits| bits[0] == value)
    }

    /// Whether polygons are filled in the ordinary way, so that their diagonals do not show.
    pub(super) fn fills_polygons(&mut self) -> bool {
        self.is(Slot::FRONT_POLYGON_MODE, GL_FILL)
            && self.is(Slot::BACK_POLYGON_MODE, GL_FILL)
            && self.is(Slot::POLYGON_SMOOTH, 0)
    }

    /// The hazards of the state that has been sent. No input may be dirty.
    #[inline(always)]
    pub(super) fn hazards(&mut self) -> Hazards {
        self.hazards.unwrap_or_else(|| self.find_hazards())
    }

    /// Whether a colour that was moved into the vertices needs flat shading to come out the same.
    #[inline(always)]
    pub(super) fn needs_flat(&mut self, has_flat_color: bool) -> bool {
        has_flat_color
            && self.hazards().rounds_baked_colors
            && self.is(Slot::LIGHTING, 0)
            && self.is(Slot::SHADE_MODEL, GL_SMOOTH)
    }

    #[inline(never)]
    fn find_hazards(&mut self) -> Hazards {
        const LINES: u16 = 0b111 << Mode::Lines as u8;
        const POLYGONS: u16 = u16::MAX << Mode::Triangles as u8;
        let has_program = !self.is(Slot::PROGRAM, 0);
        let is_counted = self.lasting_hazards.contains(Slot::COUNTS_PRIMITIVES);
        let has_pipeline = is_counted && self.lasting_hazards.contains(Slot::USES_PROGRAMS);
        let numbers_primitives =
            (has_program || has_pipeline) && self.backend.program_counts_primitives();
        let all_as_given = is_counted
            || numbers_primitives
            || !self.is(Slot::RENDER_MODE, GL_RENDER)
            || !self.is(Slot::PROVOKING_VERTEX, GL_LAST_VERTEX_CONVENTION);
        let as_given = if all_as_given { u16::MAX } else { 0 }
            | if self.is(Slot::LINE_STIPPLE, 0) { 0 } else { LINES }
            | if self.fills_polygons() { 0 } else { POLYGONS };
        let may_use_shader = has_program || self.lasting_hazards.contains(Slot::USES_PROGRAMS);
        let rounds_baked_colors = self.capabilities.rounds_interpolated_colors && !may_use_shader;
        *self.hazards.insert(Hazards {
            as_given,
            may_use_shader,
            numbers_primitives,
            rounds_baked_colors,
        })
    }
}
