//! Adding meshes and recorded primitives to the pending draw.

use std::ops::Range;

use dlvm_compiler::bytecode::{StoredMesh, Style};
use dlvm_compiler::gl::{GL_CCW, GL_CW};
use dlvm_compiler::{
    Baked, Batch, Command, GlError, Layout, Mode, Primitive, Quads, Slot, Slots, float_bits,
};

use super::Machine;
use super::copies::STREAMED_INDICES;
use super::pending::Source;
use crate::Backend;
use crate::program::{MeshDetail, Pieces, Program, Run};
use crate::store::page_of;

/// The slots that a draw with this layout uses.
#[inline(always)]
pub(super) fn used_by(layout: Layout) -> Slots {
    Slots::ALL - layout.slots().with(Slot::POPPED_COLOR)
}

impl<B: Backend> Machine<B> {
    #[inline(always)]
    pub(crate) fn draw_mesh(&mut self, program: &Program, mesh: &StoredMesh) {
        if self.pace.is_direct && self.pace.is_apart(mesh) {
            self.draw_mesh_now(program, mesh);
            return self.pace.note_mesh(mesh);
        }
        if self.registers.try_extend(mesh) {
            return;
        }
        let dirty = self.registers.dirty & mesh.used_slots();
        let is_streamed = mesh.indices() <= STREAMED_INDICES
            && if dirty.contains(Slot::MODELVIEW) {
                program.is_placeable() && self.try_placing(program, mesh, mesh.used_slots())
            } else {
                dirty.intersects(Slots::BAKEABLE)
                    && self.pending.source != Source::Nothing
                    && self.try_streaming(program, mesh, dirty)
            };
        let may_be_instance = self.capabilities.has_instancing && dirty.contains(Slot::MODELVIEW);
        if !(is_streamed || (may_be_instance && self.try_instancing(mesh, dirty))) {
            self.draw_stored(program, mesh);
        }
    }

    #[inline(never)]
    fn draw_stored(&mut self, program: &Program, mesh: &StoredMesh) {
        let (style, page) = (mesh.style, page_of(mesh.start));
        self.send_state(mesh.used_slots());
        if self.hazards().forbid_merging(style.mode) {
            return self.draw_pieces(program, mesh.number);
        }
        if self.pace.goes_alone(mesh) {
            self.send_pending();
            self.send_range(mesh);
            return self.choose_pace();
        }
        if !self.can_add_range(mesh.start, style) {
            self.start_pending(Source::Page(page), style, self.store.layout(page));
        }
        self.add_range(mesh.positions(), style.joins());
    }

    /// Draws a mesh without waiting for others to join it. There is no pending draw.
    #[inline(always)]
    pub(super) fn draw_mesh_now(&mut self, program: &Program, mesh: &StoredMesh) {
        self.send_state(mesh.used_slots());
        if self.hazards().forbid_merging(mesh.style.mode) {
            self.draw_pieces(program, mesh.number);
            self.send_pending();
        } else {
            self.send_range(mesh);
        }
    }

    /// Draws a mesh's primitives as they were given.
    #[inline(never)]
    pub(crate) fn draw_pieces(&mut self, program: &Program, mesh: u32) {
        let detail @ MeshDetail { mesh, .. } = program.detail(mesh);
        self.send_state(used_by(mesh.layout));
        let hazards = self.hazards();
        let stored = (!hazards.numbers_primitives)
            .then(|| detail.pieces.get_or_init(|| self.store_pieces(program.recording(), detail)));
        let Some(Some(Pieces { allocation, runs })) = stored else {
            for part in detail.parts.iter().filter(|part| part.elements.start == 0) {
                let primitive = program.recording().primitive(part.at);
                let Baked { normal, color } = part.baked;
                let baked = Baked::for_layout(primitive.layout, normal, color);
                self.wound_as_given(part.is_reversed, |vm| vm.draw_vertices(&primitive, baked));
            }
            return;
        };
        let base = allocation.positions.start;
        for &Run { mode, is_clockwise, ref ranges } in runs {
            self.wound_as_given(is_clockwise, |vm| {
                vm.send_state(Slot::FRONT_FACE.into());
                let style = Style { mode, has_flat_color: mesh.has_flat_color };
                if !vm.can_add_range(base, style) {
                    vm.start_pending(Source::Page(page_of(base)), style, mesh.layout);
                }
                vm.add_offsets(ranges, mode.is_independent());
            });
        }
    }

    /// Draws under `GL_CW` what its mesh has reversed for `GL_CCW`.
    #[inline(always)]
    fn wound_as_given(&mut self, is_clockwise: bool, draw: impl FnOnce(&mut Self)) {
        if is_clockwise {
            self.registers.set(Slot::FRONT_FACE, [GL_CW, 0, 0, 0]);
        }
        draw(self);
        if is_clockwise {
            self.registers.set(Slot::FRONT_FACE, [GL_CCW, 0, 0, 0]);
        }
    }

    /// Runs a recorded primitive.
    pub(crate) fn run_primitive(&mut self, primitive: &Primitive<'_>) {
        if self.is_in_primitive() {
            if primitive.from_arrays {
                return self.raise(GlError::InvalidOperation);
            }
            return primitive.commands().for_each(|command| self.issue_any(&command));
        }
        self.is_deferring = true;
        if primitive.elements() > 0 {
            let may_bake = primitive.count <= STREAMED_INDICES as usize && !self.is_eager;
            let baked = self.bake(primitive.layout).filter(|_| may_bake);
            self.draw_vertices(primitive, baked.unwrap_or_default());
        } else if self.pending.source == Source::Nothing {
            self.draw_nothing(self.capabilities.mode_as_given(primitive.mode) as u32);
        }
        for (attribute, value) in primitive.final_attributes() {
            self.registers.set_attribute(attribute.slot(), float_bits(value));
        }
        if self.is_eager {
            self.flush(Slots::ALL);
        }
    }

    /// Streams a primitive, and leaves the current attributes as they are.
    fn draw_vertices(&mut self, primitive: &Primitive<'_>, baked: Baked) {
        self.send_state(used_by(baked.widen(primitive.layout)));
        let merged = primitive.mode.merged(self.capabilities.quads);
        if self.hazards().forbid_merging(merged) || !merged.is_independent() {
            return self.draw_as_given(primitive, baked);
        }
        for elements in Batch::runs_of(primitive) {
            self.stream_elements(primitive, elements, baked, merged);
        }
    }

    /// Draws a primitive alone, and in its own mode if that can be done.
    fn draw_as_given(&mut self, primitive: &Primitive<'_>, baked: Baked) {
        let is_whole = |primitive| Batch::runs_of(primitive).nth(1).is_none();
        let numbers_primitives = self.hazards().numbers_primitives;
        // Drivers number the primitives of consecutive `glBegin` blocks in their own ways.
        let needs_begin = (numbers_primitives && !primitive.from_arrays) || !is_whole(primitive);
        if needs_begin && self.capabilities.can_begin(primitive.mode as u32) {
            return self.send_immediately(primitive, baked);
        }
        let own = self.capabilities.mode_as_given(primitive.mode);
        let split = primitive.mode.merged(Quads::Split);
        // Splitting quads or restarting the numbering would show more than a rounded colour.
        let is_uncut = !is_whole(primitive) && (own != split || numbers_primitives);
        let primitive =
            if is_uncut { &Primitive { uncolored: 0, ..*primitive } } else { primitive };
        let mode = if is_whole(primitive) { own } else { split };
        self.send_pending();
        for elements in Batch::runs_of(primitive) {
            self.stream_elements(primitive, elements, baked, mode);
            self.send_pending();
        }
    }

    #[inline(always)]
    fn stream_elements(
        &mut self,
        primitive: &Primitive<'_>,
        elements: Range<usize>,
        baked: Baked,
        mode: Mode,
    ) {
        let vertices = Batch::vertices_for(primitive, &elements);
        let is_constant = baked.color.is_some() || primitive.constant_color(&elements).is_some();
        self.open_stream(mode, baked.widen(primitive.layout), is_constant, vertices);
        self.pending.stream.make(&self.store).append(primitive, elements, baked, mode);
    }

    fn send_immediately(&mut self, primitive: &Primitive<'_>, baked: Baked) {
        self.send_pending();
        self.use_flat_shading(false);
        let overwritten = baked.widen(primitive.layout).slots() & Slots::DEFERRED;
        if primitive.from_arrays {
            overwritten.into_iter().for_each(|slot| _ = self.learn(slot));
        }
        self.registers.clobber(overwritten);
        self.draws += 1;
        let color = baked.color.or(primitive.constant_color(&(0..1)));
        let constants = Baked { color, ..baked }
            .values()
            .map(|(attribute, value)| Command::Attribute { attribute, value });
        constants.chain(primitive.commands()).for_each(|command| self.backend.command(command));
    }
}
