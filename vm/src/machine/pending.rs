//! The pending draw: ranges of one page of the store, instances of one range, or a stream.

use std::ops::Range;

use dlvm_compiler::bytecode::{StoredMesh, Style};
use dlvm_compiler::gl::{GL_FLAT, GL_SMOOTH, GL_TRIANGLES};
use dlvm_compiler::{Attribute, Command, Layout, Quads, Slot, Slots};

use super::Machine;
use super::copies::Overlay;
use crate::registers::NO_PENDING;
use crate::store::{offsets, page_of};
use crate::stream::Stream;
use crate::{Backend, Draw, Instance};

/// Bounds the memory of a pending draw.
const MAX_RANGES: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Nothing,
    Page(usize),
    Stream,
    /// The one range in `Pending::last`, drawn for each of `Pending::instances`.
    Instances,
}

pub(super) struct Pending {
    pub source: Source,
    /// The draw needs flat shading although the program's shade model is smooth.
    pub needs_flat: bool,
    pub is_flat_in_backend: bool,
    /// Finished ranges, as offsets in the page.
    ranges: Vec<Range<u32>>,
    /// The positions of one more range, which may be empty. While `Registers::pending_end` is set,
    /// that is where it ends.
    last: Range<u32>,
    pub instances: Vec<Instance>,
    pub stream: Stream,
    pub overlay: Option<Overlay>,
    /// The relaxed mode's guards have been checked since the draw was started.
    pub places: bool,
    /// The count of culled draws when the backend last checked that it can draw.
    validated_culls: u64,
}

impl Pending {
    pub fn new(quads: Quads) -> Pending {
        Pending {
            source: Source::Nothing,
            needs_flat: false,
            is_flat_in_backend: false,
            ranges: Vec::new(),
            last: 0..0,
            instances: Vec::new(),
            stream: Stream::new(quads),
            overlay: None,
            places: false,
            validated_culls: 0,
        }
    }
}

impl<B: Backend> Machine<B> {
    #[inline(always)]
    fn take_last_range(&mut self) -> Option<Range<u32>> {
        let Range { start, end } = std::mem::replace(&mut self.pending.last, 0..0);
        let end = Some(std::mem::replace(&mut self.registers.pending_end, NO_PENDING))
            .filter(|&end| end != NO_PENDING)
            .unwrap_or(end);
        (start != end).then(|| offsets(start..end))
    }

    /// Whether a draw from this place in the store can be one more range of the pending draw.
    #[inline(always)]
    pub(super) fn can_add_range(&self, position: u32, style: Style) -> bool {
        self.pending.source == Source::Page(page_of(position))
            && self.registers.pending_style == style
            && self.pending.ranges.len() < MAX_RANGES
    }

    /// Whether the pending draw is this mesh and no other.
    pub(super) fn is_pending_alone(&self, mesh: &StoredMesh) -> bool {
        self.pending.last == mesh.positions()
            && self.pending.ranges.is_empty()
            && [NO_PENDING, mesh.end].contains(&self.registers.pending_end)
    }

    /// Adds a range of the pending page. If it `joins`, so does whatever follows it in the store.
    #[inline(always)]
    pub(super) fn add_range(&mut self, positions: Range<u32>, joins: bool) {
        if !joins || self.registers.pending_end != positions.start {
            if let Some(finished) = self.take_last_range() {
                self.pending.ranges.push(finished);
            }
            self.pending.last = positions.clone();
        }
        if joins {
            self.registers.pending_end = positions.end;
        }
    }

    /// Adds ranges of the pending page that no mesh may extend, since the state may forbid it.
    #[inline(always)]
    pub(super) fn add_offsets(&mut self, ranges: &[Range<u32>], joins: bool) {
        let open = self.take_last_range();
        self.pending.ranges.extend(open);
        match (self.pending.ranges.last_mut(), ranges) {
            (Some(last), [only]) if joins && last.end == only.start => last.end = only.end,
            _ => self.pending.ranges.extend_from_slice(ranges),
        }
    }

    /// Keeps the fast path from extending the last range.
    pub(super) fn close_range(&mut self) {
        if self.registers.pending_end != NO_PENDING {
            self.pending.last.end = std::mem::replace(&mut self.registers.pending_end, NO_PENDING);
        }
    }

    /// Sends the pending draw and starts an empty one.
    #[inline(always)]
    pub(super) fn start_pending(&mut self, source: Source, style: Style, layout: Layout) {
        self.send_pending();
        self.registers.clobber(layout.slots());
        (self.pending.places, self.pace.is_direct) = (false, false);
        self.pending.needs_flat = self.needs_flat(style.has_flat_color);
        (self.pending.source, self.registers.pending_style) = (source, style);
    }

    /// Draws from the store at once. There is no pending draw.
    #[inline(always)]
    pub(super) fn send_range(&mut self, mesh: &StoredMesh) {
        let needs_flat = self.needs_flat(mesh.style.has_flat_color);
        let attributes = Slots::from_bits(mesh.format.into()) - Slot::POPPED_COLOR.into();
        self.choose_shading(needs_flat, attributes);
        self.registers.clobber(attributes);
        self.pending.validated_culls = self.registers.culled;
        self.draws += self.store.draw(
            &mut self.backend,
            page_of(mesh.start),
            mesh.style.mode,
            &[offsets(mesh.positions())],
        ) as u64;
    }

    #[inline(always)]
    pub(crate) fn send_pending(&mut self) {
        if self.pending.source != Source::Nothing {
            self.send_pending_now();
        }
    }

    #[inline(never)]
    fn send_pending_now(&mut self) {
        self.use_flat_shading(self.pending.needs_flat);
        self.pending.validated_culls = self.registers.culled;
        // Taking these first keeps the machine consistent if the backend panics.
        let source = std::mem::replace(&mut self.pending.source, Source::Nothing);
        let first = self.pending.last.clone();
        match (source, self.take_last_range()) {
            (Source::Page(page), Some(only)) if self.pending.ranges.is_empty() => {
                self.pace.note_draw(only.len() == first.len());
                self.draws += self.store.draw(
                    &mut self.backend,
                    page,
                    self.registers.pending_style.mode,
                    &[only],
                ) as u64;
            }
            (Source::Instances, _) => self.send_instances(first),
            (source, last) => self.send_gathered(source, last),
        }
    }

    #[inline(never)]
    fn send_instances(&mut self, positions: Range<u32>) {
        let (mode, instances) =
            (self.registers.pending_style.mode, self.pending.instances.drain(..));
        self.draws += 1;
        self.store.draw_instances(&mut self.backend, positions, mode, instances.as_slice());
    }

    #[inline(never)]
    fn send_gathered(&mut self, source: Source, last: Option<Range<u32>>) {
        let mode = self.registers.pending_style.mode;
        self.pace.note_draw(false);
        if let Source::Page(page) = source {
            self.pending.ranges.extend(last);
            let ranges = self.pending.ranges.drain(..);
            self.draws += self.store.draw(&mut self.backend, page, mode, ranges.as_slice()) as u64;
        } else if let Some(positions) =
            self.memo.find(&mut self.pending.stream, &mut self.store, &mut self.backend)
        {
            let (page, ranges) = (page_of(positions.start), [offsets(positions)]);
            self.draws += self.store.draw(&mut self.backend, page, mode, &ranges) as u64;
        } else {
            let stream = self.pending.stream.make(&self.store);
            let (layout, vertices, indices) =
                (stream.layout(), stream.vertices(), stream.indices());
            self.draws += 1;
            self.backend.draw(&Draw { mode, layout, vertices, indices });
        }
    }

    /// Sends the pending draw, and raises any error that culled draws would have raised.
    #[inline]
    pub(super) fn send_draws(&mut self) {
        self.send_pending();
        if self.pending.validated_culls != self.registers.culled {
            self.pending.validated_culls = self.registers.culled;
            self.draw_nothing(GL_TRIANGLES);
        }
    }

    /// Lets the backend raise the error that a draw would.
    pub(super) fn draw_nothing(&mut self, mode: u32) {
        if self.capabilities.draws_can_fail && self.capabilities.has_immediate_mode {
            self.backend.command(Command::Begin { mode });
            self.backend.command(Command::End {});
        }
    }

    /// Swapping costs as much as a draw, so flat shading stays for vertices that cannot show it.
    #[inline(always)]
    fn choose_shading(&mut self, needs_flat: bool, attributes: Slots) {
        if self.pending.is_flat_in_backend != needs_flat {
            const COLORS: Slots = Slots::of(&[Slot::COLOR, Attribute::SECONDARY_COLOR.slot()]);
            let is_flat = needs_flat || (!attributes.intersects(COLORS) && self.needs_flat(true));
            self.use_flat_shading(is_flat);
        }
    }

    /// Swaps the backend's smooth shading for flat, or swaps it back.
    #[inline(always)]
    pub(super) fn use_flat_shading(&mut self, flat: bool) {
        if self.pending.is_flat_in_backend != flat {
            self.pending.is_flat_in_backend = flat;
            if self.may_have_smoothed {
                self.backend.end_smoothing();
            }
            self.backend
                .command(Command::ShadeModel { mode: if flat { GL_FLAT } else { GL_SMOOTH } });
        }
    }
}
