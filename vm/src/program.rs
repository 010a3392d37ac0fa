//! A list compiled for one machine.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};
use std::sync::{Arc, OnceLock};

use dlvm_compiler::bytecode::{self, Bytecode, Op};
use dlvm_compiler::ir::{Mesh, Part};
use dlvm_compiler::passes::{Options, optimize};
use dlvm_compiler::{Mode, Recording};
use once_cell::race::OnceBox;
use triomphe::ThinArc;

use crate::machine::{Block, MaterialBlock, STREAMED_INDICES, is_small_shape};
use crate::store::{Allocation, offsets};
use crate::{Backend, Machine};

const TOO_MANY_FAILED_GUARDS: u8 = 16;

/// Bytecode whose meshes are in a machine's store. Give it back with [`Machine::release`].
///
/// There can be millions, so it is one allocation: the ops that run in turn follow the header, and
/// those of its regions follow them. Clones share it.
#[derive(Clone)]
pub struct Program(ThinArc<Header, Op>);

struct Header {
    recording: Arc<Recording>,
    extras: OnceBox<Extras>,
    first_allocation: Option<Allocation>,
    op_count: u32,
    tag: u32,
    options: Options,
    is_placeable: bool,
    keeps_pace: bool,
    failed_guards: AtomicU8,
    /// It has been drawn baked or reversed, and would look different without its guards.
    keeps_guards: AtomicBool,
}

/// What the smallest lists never need.
#[derive(Default)]
struct Extras {
    other_allocations: Box<[Allocation]>,
    /// Each with its position, in order.
    blocks: Box<[(u32, Block)]>,
    /// These are found by optimising the list again.
    details: OnceLock<Box<[MeshDetail]>>,
}

/// What it takes to draw a mesh in another way than from its place in the store.
pub(crate) struct MeshDetail {
    pub pieces: OnceLock<Option<Pieces>>,
    pub mesh: Mesh,
    pub parts: Box<[Part]>,
}

/// A mesh's primitives as they were given.
pub(crate) struct Pieces {
    pub allocation: Allocation,
    pub runs: Vec<Run>,
}

/// Consecutive primitives of one kind.
pub(crate) struct Run {
    pub mode: Mode,
    /// They are to be drawn under `GL_CW`, as their mesh has them [reversed](Part::is_reversed).
    pub is_clockwise: bool,
    /// Offsets in the page.
    pub ranges: Vec<Range<u32>>,
}

impl Program {
    #[inline(always)]
    fn header(&self) -> &Header {
        &self.0.header.header
    }

    /// The bytecode.
    #[inline(always)]
    pub fn ops(&self) -> &[Op] {
        &self.0.slice[..self.header().op_count as usize]
    }

    #[inline]
    pub(crate) fn region(&self, first: u32, end: u32) -> &[Op] {
        &self.0.slice[self.header().op_count as usize..][first as usize..end as usize]
    }

    #[inline(always)]
    pub(crate) fn recording(&self) -> &Recording {
        &self.header().recording
    }

    pub(crate) fn tag(&self) -> u32 {
        self.header().tag
    }

    /// Whether the relaxed mode may bake its meshes. Beside one that cannot be, they would each
    /// make a stream of their own.
    #[inline(always)]
    pub(crate) fn is_placeable(&self) -> bool {
        self.header().is_placeable
    }

    /// Whether it is short or full of transforms, so that a [direct](Machine::is_direct) machine
    /// stays so.
    #[inline(always)]
    pub fn keeps_pace(&self) -> bool {
        self.header().keeps_pace
    }

    /// The draws in the bytecode.
    pub fn draws(&self) -> u32 {
        let is_draw =
            |op: &&Op| matches!(op, Op::Draw(_) | Op::DrawPieces { .. } | Op::Replay { .. });
        self.0.slice.iter().filter(is_draw).count() as u32
    }

    /// Whether guards have sent the list to the plain path so often that it is better without them.
    pub fn guards_keep_failing(&self) -> bool {
        let Header { failed_guards, keeps_guards, .. } = self.header();
        failed_guards.load(Relaxed) >= TOO_MANY_FAILED_GUARDS && !keeps_guards.load(Relaxed)
    }

    pub(crate) fn note_failed_guard(&self) {
        let failures = &self.header().failed_guards;
        failures.store(failures.load(Relaxed).saturating_add(1), Relaxed);
    }

    pub(crate) fn note_baked(&self) {
        self.header().keeps_guards.store(true, Relaxed);
    }

    #[inline]
    pub(crate) fn detail(&self, mesh: u32) -> &MeshDetail {
        let details = &self.header().extras.get_or_init(Box::default).details;
        &details.get_or_init(|| self.find_details())[mesh as usize]
    }

    pub(crate) fn block(&self, at: u32) -> Option<&Block> {
        let blocks = &self.header().extras.get()?.blocks;
        blocks.binary_search_by_key(&at, |&(at, _)| at).ok().map(|index| &blocks[index].1)
    }

    pub(crate) fn material_blocks(&self) -> impl Iterator<Item = &MaterialBlock> {
        let blocks = self.header().extras.get().into_iter().flat_map(|extras| &extras.blocks);
        blocks.filter_map(|(_, block)| match block {
            Block::Materials(block) => Some(block),
            Block::Late(_) => None,
        })
    }

    #[cold]
    fn find_details(&self) -> Box<[MeshDetail]> {
        let function = optimize(self.recording(), self.header().options, |_, _| {});
        let detail = |mesh: &Mesh| MeshDetail {
            pieces: OnceLock::new(),
            mesh: mesh.clone(),
            parts: function.parts_of(mesh).into(),
        };
        function.drawn_meshes().map(detail).collect()
    }
}

fn are_alike_and_small(ops: &[Op]) -> bool {
    let mut mode = None;
    ops.iter().all(|op| match op {
        Op::Draw(mesh) => {
            mesh.indices() <= STREAMED_INDICES
                && *mode.get_or_insert(mesh.style.mode) == mesh.style.mode
        }
        _ => !matches!(op, Op::DrawPieces { .. } | Op::Replay { .. }),
    })
}

fn is_short_or_restless(ops: &[Op]) -> bool {
    const SHORT: usize = 8;
    let moves = |op: &&Op| op.transform().is_some() || matches!(op, Op::Region { .. });
    ops.len() <= SHORT * (1 + ops.iter().filter(moves).count())
}

impl<B: Backend> Machine<B> {
    /// The options that suit the backend.
    pub fn options(&self, speculate: bool) -> Options {
        Options {
            quads: self.capabilities.quads,
            speculate,
            keeps_strips: self.capabilities.prefers_strips,
            relaxed: self.is_relaxed,
        }
    }

    /// Optimises a list and stores its meshes. Not for use inside `glBegin`/`glEnd`.
    /// `tag` identifies the program to [`Lists::guards_keep_failing`](crate::Lists::guards_keep_failing).
    ///
    /// Returns `None` if the store is full or the compiler panics; the list can still be replayed.
    pub fn compile(
        &mut self,
        recording: &Arc<Recording>,
        speculate: bool,
        tag: u32,
    ) -> Option<Program> {
        use std::panic::{AssertUnwindSafe, catch_unwind};
        let options = self.options(speculate);
        let optimized = || optimize(recording, options, |_, _| (self.pass_hook)());
        let function = catch_unwind(AssertUnwindSafe(optimized)).ok()?;
        let (mut first_allocation, mut other_allocations, mut is_complete) = (None, vec![], true);
        let Bytecode { mut ops, regions } =
            bytecode::emit(&function, options, &mut self.scratch, &mut |batch| {
                let allocation = self.store.insert(&mut self.backend, batch);
                let positions = allocation.as_ref().map(|allocation| allocation.positions.clone());
                is_complete &= allocation.is_some();
                match first_allocation {
                    None => first_allocation = allocation,
                    Some(_) => other_allocations.extend(allocation),
                }
                positions.unwrap_or_default()
            });
        let block = |op: &Op| match *op {
            Op::Replay { at, resume } => Some((at, self.find_block(recording, at..resume)?)),
            _ => None,
        };
        let blocks: Box<[_]> = ops.iter().filter_map(block).collect();
        let extras = OnceBox::new();
        if !(blocks.is_empty() && other_allocations.is_empty()) {
            let other_allocations = other_allocations.into();
            _ = extras.set(Box::new(Extras { other_allocations, blocks, ..Extras::default() }));
        }
        let header = Header {
            recording: Arc::clone(recording),
            extras,
            first_allocation,
            op_count: ops.len() as u32,
            tag,
            options,
            is_placeable: options.relaxed && is_small_shape(recording) && are_alike_and_small(&ops),
            keeps_pace: is_short_or_restless(&ops),
            failed_guards: AtomicU8::new(0),
            keeps_guards: AtomicBool::new(function.parts.iter().any(|part| part.is_reversed)),
        };
        ops.extend(regions);
        let program = Program(ThinArc::from_header_and_slice(header, &ops));
        if !is_complete {
            self.release(&program);
        }
        is_complete.then_some(program)
    }

    /// Frees a program's meshes. It must not be run again.
    pub fn release(&mut self, program: &Program) {
        let (first, extras) = (&program.header().first_allocation, program.header().extras.get());
        for id in program.material_blocks().filter_map(MaterialBlock::id) {
            self.backend.delete_block(id);
        }
        let details = extras.and_then(|extras| extras.details.get());
        if details.is_some() {
            // Its meshes may have been copied.
            self.send_pending();
            self.memo.clear(&mut self.store, &mut self.backend);
        }
        let details = details.into_iter().flatten();
        let pieces = details.filter_map(|detail| Some(&detail.pieces.get()?.as_ref()?.allocation));
        let others = extras.into_iter().flat_map(|extras| &extras.other_allocations);
        for allocation in first.iter().chain(others).chain(pieces) {
            self.send_pending();
            self.store.remove(&mut self.backend, allocation);
        }
    }

    /// Frees the buffers that are left once every program has been released.
    pub fn release_all(&mut self) {
        self.send_pending();
        self.store.clear(&mut self.backend);
    }

    /// Stores a mesh's primitives as they were given, unless one is too large for a batch.
    pub(crate) fn store_pieces(
        &mut self,
        recording: &Recording,
        detail: &MeshDetail,
    ) -> Option<Pieces> {
        let batch = &mut self.scratch;
        batch.reset(detail.mesh.layout);
        let mut runs: Vec<Run> = Vec::new();
        for part in &detail.parts {
            let primitive = recording.primitive(part.at);
            (part.elements.len() == primitive.elements()).then_some(())?;
            let (mode, start) =
                (self.capabilities.mode_as_given(primitive.mode), batch.indices().len() as u32);
            batch.append_placed(&primitive, part, mode);
            let end = batch.indices().len() as u32;
            let is_clockwise = part.is_reversed;
            match runs.last_mut().filter(|run| (run.mode, run.is_clockwise) == (mode, is_clockwise))
            {
                Some(run) if mode.is_independent() => run.ranges[0].end = end,
                Some(run) => run.ranges.push(start..end),
                None => {
                    runs.push(Run { mode, is_clockwise, ranges: Vec::from_iter(Some(start..end)) })
                }
            }
        }
        batch.share_vertices();
        let allocation = self.store.insert(&mut self.backend, batch)?;
        let base = offsets(allocation.positions.clone()).start;
        for range in runs.iter_mut().flat_map(|run| &mut run.ranges) {
            *range = base + range.start..base + range.end;
        }
        Some(Pieces { allocation, runs })
    }
}
