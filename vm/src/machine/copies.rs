//! Copying small meshes into the pending draw, with what would have kept them apart written into
//! their vertices: the current colour and normal and, in the relaxed mode, deferred transforms.

use dlvm_compiler::bytecode::{StoredMesh, Style};
use dlvm_compiler::{Baked, Batch, Layout, Mode, Slot, Slots};

use super::Machine;
use super::draws::used_by;
use super::pending::Source;
use crate::store::page_of;
use crate::stream::Stamp;
use crate::templates::Template;
use crate::{Backend, Program};

/// Copying a mesh with up to this many indices costs less than a draw of its own.
pub(crate) const STREAMED_INDICES: u32 = 96;
/// A stream is sent at this many vertices, while they are still in the cache.
const FULL_STREAM: usize = 4096;

/// How the meshes of one page and style go into the open stream.
pub(super) struct Overlay {
    page: usize,
    style: Style,
    /// The current values that are written in.
    slots: Slots,
}

impl<B: Backend> Machine<B> {
    /// Copies a small mesh into the stream, if only its colour or normal keeps it from joining a draw.
    #[inline(never)]
    pub(super) fn try_streaming(
        &mut self,
        program: &Program,
        mesh: &StoredMesh,
        dirty: Slots,
    ) -> bool {
        self.extend_stream(mesh, dirty, false) || self.start_streaming(program, mesh, dirty)
    }

    /// Streams a mesh under the overlay that is in use, if that covers what is dirty.
    #[inline(always)]
    pub(super) fn extend_stream(
        &mut self,
        mesh: &StoredMesh,
        dirty: Slots,
        is_placed: bool,
    ) -> bool {
        let placement = is_placed.then(|| self.matrices[0].placement());
        let (pending, position) = (&mut self.pending, mesh.start);
        let (Source::Stream, Some(overlay)) = (pending.source, &pending.overlay) else {
            return false;
        };
        if (overlay.page, overlay.style) != (page_of(position), mesh.style)
            || !(dirty - overlay.slots).is_empty()
        {
            return false;
        }
        let layout = pending.stream.layout();
        let Some(template) = self.store.template(position, layout) else { return false };
        if pending.stream.count() >= FULL_STREAM
            || placement.is_some_and(|p| !p.suits(template.radius()))
        {
            return false;
        }
        let wanted =
            |slot: Slot| overlay.slots.contains(slot).then(|| &self.registers.wanted[slot.index()]);
        let stamp = Stamp { normal: wanted(Slot::NORMAL), color: wanted(Slot::COLOR), placement };
        pending.stream.add_copy(position, &template, stamp);
        true
    }

    #[inline(never)]
    fn start_streaming(&mut self, program: &Program, mesh: &StoredMesh, dirty: Slots) -> bool {
        if !self.registers.changed(dirty - Slots::BAKEABLE).is_empty() {
            return false;
        }
        let page = page_of(mesh.start);
        let is_streaming = self.pending.source == Source::Stream
            && self.registers.pending_style.mode == mesh.style.mode;
        if !is_streaming
            && (self.pending.source != Source::Page(page)
                || self.registers.changed(dirty).is_empty())
        {
            return false;
        }
        let baked = self.bake(self.store.layout(page)).filter(|baked| *baked != Baked::default());
        baked.is_some_and(|baked| {
            self.open_overlay(program, mesh, baked, false)
                && self.extend_stream(mesh, Slots::NONE, false)
        })
    }

    /// Gets the stream ready for a mesh, with the current values of the attributes in `baked`.
    pub(super) fn open_overlay(
        &mut self,
        program: &Program,
        mesh: &StoredMesh,
        baked: Baked,
        is_placed: bool,
    ) -> bool {
        let (style, position) = (mesh.style, mesh.start);
        if !style.mode.is_independent() || self.hazards().forbid_merging(style.mode) {
            return false;
        }
        let (page, own) = (page_of(position), self.store.layout(page_of(position)));
        // Room for any alpha lets later colours in without another look.
        let layout = baked.widen(if baked.color.is_some() { own.with_alpha() } else { own });
        if self.store.template(position, layout).is_none() {
            self.make_template(program, mesh, layout);
        }
        let suits = |template: Template<'_>| self.matrices[0].placement().suits(template.radius());
        if is_placed && !self.store.template(position, layout).is_some_and(suits) {
            return false;
        }
        self.open_stream(
            style.mode,
            layout,
            style.has_flat_color || baked.color.is_some(),
            mesh.indices() as usize,
        );
        let slots = layout.slots() - own.slots();
        self.pending.overlay = Some(Overlay { page, style, slots });
        true
    }

    #[cold]
    fn make_template(&mut self, program: &Program, mesh: &StoredMesh, layout: Layout) {
        if self.pending.source == Source::Stream {
            // A new template may displace one that the recipe needs.
            self.pending.stream.make(&self.store);
        }
        self.scratch.reset(layout);
        for part in &program.detail(mesh.number).parts {
            let primitive = program.recording().primitive(part.at);
            self.scratch.append_wound(&primitive, part, mesh.style.mode);
        }
        self.scratch.share_vertices();
        self.store.insert_template(mesh.start, &self.scratch);
    }

    /// The current values to write into streamed vertices of `layout`: those that have not been
    /// sent, and those that the stream already has. `None` if one of the former cannot be baked.
    #[inline(always)]
    pub(super) fn bake(&self, layout: Layout) -> Option<Baked> {
        let mut wanted = self.registers.dirty;
        if self.pending.source == Source::Stream {
            wanted |= self.pending.stream.layout().slots();
        }
        let value =
            |slot| self.registers.value(slot).filter(|_| wanted.contains(slot)).map(bytemuck::cast);
        let baked = Baked::for_layout(layout, value(Slot::NORMAL), value(Slot::COLOR));
        (self.registers.dirty & Slots::BAKEABLE & used_by(baked.widen(layout)))
            .is_empty()
            .then_some(baked)
    }

    /// Makes the pending draw a stream of this kind with room for `vertices`.
    #[inline(always)]
    pub(super) fn open_stream(
        &mut self,
        mode: Mode,
        layout: Layout,
        has_flat_color: bool,
        vertices: usize,
    ) {
        let (needs_flat, pending) = (self.needs_flat(has_flat_color), &self.pending);
        let is_open = pending.source == Source::Stream
            && (self.registers.pending_style.mode, pending.needs_flat) == (mode, needs_flat);
        let count = pending.stream.count();
        let has_room = count < FULL_STREAM && count + vertices <= Batch::MAX_VERTICES;
        if !(is_open && pending.stream.layout() == layout && has_room) {
            self.start_pending(Source::Stream, Style { mode, has_flat_color }, layout);
            self.pending.stream.reset(layout, self.memo.wants_recipes());
            self.pending.overlay = None;
        }
    }
}
