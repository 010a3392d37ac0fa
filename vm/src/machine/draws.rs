//! Adding meshes and recorded primitives to the pending draw.

use std::ops::Range;

use dlvm_compiler::bytecode::Style;
use dlvm_compiler::{
    Attribute, Baked, Batch, Command, GlError, Layout, Mode, Primitive, Quads, Slot, Slots,
    float_bits,
};

use super::Machine;
use super::pending::{Overlay, Source};
use crate::Backend;
use crate::program::{MeshDetail, Pieces, Program};
use crate::store::page_of;

/// Copying a mesh with up to this many indices costs less than a draw of its own.
const STREAMED_INDICES: u32 = 96;
const BAKEABLE: Slots = Slots::of(&[Slot::NORMAL, Slot::COLOR]);

/// The slots that a draw with this layout uses.
#[inline(always)]
fn used_by(layout: Layout) -> Slots {
    Slots::ALL - layout.slots().with(Slot::POPPED_COLOR)
}

impl<B: Backend> Machine<B> {
    /// Draws a mesh that does not simply extend the pending draw.
    #[inline(never)]
    pub(crate) fn draw_mesh(
        &mut self,
        program: &Program,
        style: Style,
        format: u32,
        positions: Range<u32>,
        mesh: u32,
    ) {
        let used = Slots::ALL - Slots::from_bits(format.into());
        let (dirty, page) = (self.registers.dirty & used, page_of(positions.start));
        let is_small = positions.end - positions.start <= STREAMED_INDICES;
        if is_small
            && !dirty.contains(Slot::MODELVIEW)
            && self.pending.source != Source::Nothing
            && dirty.intersects(BAKEABLE)
            && self.try_streaming(program, style, dirty, page, mesh)
        {
            return;
        }
        self.send_state(used);
        if self.hazards().forbid_merging(style.mode) {
            return self.draw_pieces(program, mesh);
        }
        if !self.can_add_range(positions.start, style) {
            self.start_pending(Source::Page(page), style, self.store.layout(page));
        }
        self.add_range(positions, style);
    }

    /// Draws a mesh without waiting for others to join it. There is no pending draw.
    #[inline(always)]
    pub(super) fn draw_mesh_now(
        &mut self,
        program: &Program,
        style: Style,
        format: u32,
        positions: Range<u32>,
        mesh: u32,
    ) {
        self.send_state(Slots::ALL - Slots::from_bits(format.into()));
        if self.hazards().forbid_merging(style.mode) {
            self.draw_pieces(program, mesh);
            self.send_pending();
        } else {
            self.send_range(positions, style, format);
        }
    }

    /// Copies a mesh into the stream, if only its colour or normal keeps it from joining a draw.
    #[inline(never)]
    fn try_streaming(
        &mut self,
        program: &Program,
        style: Style,
        dirty: Slots,
        page: usize,
        mesh: u32,
    ) -> bool {
        if let Some(overlay) = &self.pending.overlay
            && (self.pending.source, overlay.page, overlay.style) == (Source::Stream, page, style)
            && (dirty - overlay.slots).is_empty()
            && let Some(template) = program.template(mesh)
            && template.layout() == self.pending.stream.layout()
            && self.pending.stream.has_room(template.count())
        {
            let values = [Slot::NORMAL, Slot::COLOR]
                .map(|slot| bytemuck::cast_ref(&self.registers.wanted[slot.index()]));
            self.pending.stream.extend(&template, overlay.fields.into_iter().zip(values));
            return true;
        }
        self.start_streaming(program, style, dirty, page, mesh)
    }

    #[inline(never)]
    fn start_streaming(
        &mut self,
        program: &Program,
        style: Style,
        dirty: Slots,
        page: usize,
        mesh: u32,
    ) -> bool {
        if !style.mode.is_independent() || !self.registers.changed(dirty - BAKEABLE).is_empty() {
            return false;
        }
        let (own, mode) = (self.store.layout(page), style.mode);
        let is_streaming =
            self.pending.source == Source::Stream && self.registers.pending_style.mode == mode;
        if !is_streaming
            && (self.pending.source != Source::Page(page)
                || self.registers.changed(dirty).is_empty())
        {
            return false;
        }
        let Some(baked) = self.bake(own) else { return false };
        if baked == Baked::default() || self.hazards().forbid_merging(mode) {
            return false;
        }
        // Room for any alpha lets later colours in without another look.
        let layout = Baked { color: baked.color.map(|_| [0.0; 4]), ..baked }.widen(own);
        let template = program.template_for(mesh, layout, mode);
        self.open_stream(
            mode,
            layout,
            style.has_flat_color || baked.color.is_some(),
            template.count(),
        );
        let slots = layout.slots() - own.slots();
        let fields = [Attribute::NORMAL, Attribute::COLOR]
            .map(|a| layout.field(a).filter(|_| slots.contains(a.slot())));
        let values = [baked.normal, baked.color].map(Option::unwrap_or_default);
        self.pending.stream.extend(&template, fields.into_iter().zip(&values));
        self.pending.overlay = Some(Overlay { page, style, slots, fields });
        true
    }

    /// The current values to write into streamed vertices of `layout`: those that have not been
    /// sent, and those that the stream already has. `None` if one of the former cannot be baked.
    #[inline(always)]
    fn bake(&self, layout: Layout) -> Option<Baked> {
        let mut wanted = self.registers.dirty;
        if self.pending.source == Source::Stream {
            wanted |= self.pending.stream.layout().slots();
        }
        let value =
            |slot| self.registers.value(slot).filter(|_| wanted.contains(slot)).map(bytemuck::cast);
        let baked = Baked::for_layout(layout, value(Slot::NORMAL), value(Slot::COLOR));
        (self.registers.dirty & BAKEABLE & used_by(baked.widen(layout))).is_empty().then_some(baked)
    }

    /// Makes the pending draw a stream of this kind with room for `vertices`.
    #[inline(always)]
    fn open_stream(&mut self, mode: Mode, layout: Layout, has_flat_color: bool, vertices: usize) {
        let needs_flat = self.needs_flat(has_flat_color);
        let pending = &self.pending;
        let is_open = pending.source == Source::Stream
            && (self.registers.pending_style.mode, pending.needs_flat) == (mode, needs_flat);
        if !(is_open && pending.stream.layout() == layout && pending.stream.has_room(vertices)) {
            self.start_pending(Source::Stream, Style { mode, has_flat_color }, layout);
            self.pending.stream.reset(layout);
            self.pending.overlay = None;
        }
    }

    /// Draws a mesh's primitives as they were given.
    #[inline(never)]
    pub(crate) fn draw_pieces(&mut self, program: &Program, mesh: u32) {
        let detail @ MeshDetail { mesh, .. } = program.detail(mesh);
        self.send_state(used_by(mesh.layout));
        let hazards = self.hazards();
        let stored = (!hazards.numbers_primitives)
            .then(|| detail.pieces.get_or_init(|| self.store_pieces(&program.recording, detail)));
        let Some(Some(Pieces { allocation, pieces })) = stored else {
            for part in detail.parts.iter().filter(|part| part.elements.start == 0) {
                self.draw_vertices(&program.recording.primitive(part.at), part.baked);
            }
            return;
        };
        let base = allocation.positions.start;
        for (mode, indices) in pieces {
            let style = Style { mode: *mode, has_flat_color: mesh.has_flat_color };
            if !self.can_add_range(base, style) {
                self.start_pending(Source::Page(page_of(base)), style, mesh.layout);
            }
            self.add_closed_range(base + indices.start..base + indices.end);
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
            self.draw_nothing(primitive.mode as u32);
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
        let layout = baked.widen(primitive.layout);
        self.send_state(used_by(layout));
        let (hazards, capabilities) = (self.hazards(), self.capabilities);
        let merged = primitive.mode.merged(capabilities.quads);
        let as_given = hazards.forbid_merging(merged) || !merged.is_independent();
        let is_whole = Batch::runs_of(primitive).nth(1).is_none();

        // Drivers number the primitives of consecutive `glBegin` blocks in their own ways.
        let is_numbered = hazards.numbers_primitives && !primitive.from_arrays;
        let has_mode = capabilities.mode_as_given(primitive.mode) == primitive.mode;
        if (is_numbered || (as_given && !is_whole)) && capabilities.has_immediate_mode && has_mode {
            return self.send_immediately(primitive, baked);
        }
        let mode = match (as_given, is_whole) {
            (true, true) => capabilities.mode_as_given(primitive.mode),
            (true, false) => primitive.mode.merged(Quads::Split),
            (false, _) => merged,
        };
        for elements in Batch::runs_of(primitive) {
            if as_given {
                self.send_pending();
            }
            let vertices = Batch::vertices_for(primitive, &elements);
            self.open_stream(mode, layout, baked.color.is_some(), vertices);
            self.pending.stream.append(primitive, elements, baked, mode);
        }
        if as_given {
            self.send_pending();
        }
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
        let constants =
            baked.values().map(|(attribute, value)| Command::Attribute { attribute, value });
        constants.chain(primitive.commands()).for_each(|command| self.backend.command(command));
    }
}
