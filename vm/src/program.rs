//! A list compiled for one machine.

use std::ops::Range;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use dlvm_compiler::bytecode::{self, Bytecode, Op};
use dlvm_compiler::ir::{Mesh, Part};
use dlvm_compiler::passes::{Options, optimize};
use dlvm_compiler::{Mode, Recording};
use smallvec::SmallVec;

use crate::machine::{Block, STREAMED_INDICES, is_small_shape};
use crate::store::Allocation;
use crate::{Backend, Machine};

const TOO_MANY_FAILED_GUARDS: u8 = 16;

/// Bytecode whose meshes are in a machine's store. Give it back with [`Machine::release`].
pub struct Program {
    /// The ops that run in turn, and after them those of its regions.
    all_ops: Box<[Op]>,
    op_count: u32,
    pub(crate) recording: Arc<Recording>,
    allocations: SmallVec<[Allocation; 1]>,
    extras: OnceLock<Box<Extras>>,
    options: Options,
    /// In the relaxed mode, its meshes may be baked. Beside one that cannot be, they would each
    /// make a stream of their own.
    pub(crate) is_placeable: bool,
    /// It is short or full of transforms, so a [direct](Machine::is_direct) machine stays so.
    pub keeps_pace: bool,
    failed_guards: AtomicU8,
    pub(crate) tag: u32,
}

/// What most lists never need. There can be millions of them.
#[derive(Default)]
struct Extras {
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
    /// Each one's mode and indices, counted from the start of the allocation.
    pub pieces: Vec<(Mode, Range<u32>)>,
}

impl Program {
    /// The bytecode.
    #[inline]
    pub fn ops(&self) -> &[Op] {
        &self.all_ops[..self.op_count as usize]
    }

    #[inline]
    pub(crate) fn region(&self, first: u32, end: u32) -> &[Op] {
        &self.all_ops[self.op_count as usize..][first as usize..end as usize]
    }

    /// The draws in the bytecode.
    pub fn draws(&self) -> u32 {
        let is_draw =
            |op: &&Op| matches!(op, Op::Draw(_) | Op::DrawPieces { .. } | Op::Replay { .. });
        self.all_ops.iter().filter(is_draw).count() as u32
    }

    /// Whether guards have sent the list to the plain path so often that it is better without them.
    pub fn guards_keep_failing(&self) -> bool {
        self.failed_guards.load(Relaxed) == TOO_MANY_FAILED_GUARDS
    }

    pub(crate) fn note_failed_guard(&self) {
        let failures = self.failed_guards.load(Relaxed);
        self.failed_guards.store(failures + u8::from(failures < TOO_MANY_FAILED_GUARDS), Relaxed);
    }

    /// Keeps the guards however often they fail, since the list would look different without them.
    pub(crate) fn keep_guards(&self) {
        self.failed_guards.store(u8::MAX, Relaxed);
    }

    #[inline]
    pub(crate) fn detail(&self, mesh: u32) -> &MeshDetail {
        &self.extras.get_or_init(Box::default).details.get_or_init(|| self.find_details())
            [mesh as usize]
    }

    pub(crate) fn block(&self, at: u32) -> Option<&Block> {
        let blocks = &self.extras.get()?.blocks;
        blocks.binary_search_by_key(&at, |&(at, _)| at).ok().map(|index| &blocks[index].1)
    }

    #[cold]
    fn find_details(&self) -> Box<[MeshDetail]> {
        let function = optimize(&self.recording, self.options, |_, _| {});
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
        let (mut allocations, mut is_complete) = (SmallVec::new(), true);
        let Bytecode { ops, regions } =
            bytecode::emit(&function, options, &mut self.scratch, &mut |batch| {
                let allocation = self.store.insert(&mut self.backend, batch);
                let positions = allocation.as_ref().map(|allocation| allocation.positions.clone());
                is_complete &= allocation.is_some();
                allocations.extend(allocation);
                positions.unwrap_or_default()
            });
        let block = |op: &Op| match *op {
            Op::Replay { at, resume } => Some((at, self.compile_block(recording, at..resume)?)),
            _ => None,
        };
        let blocks: Box<[_]> = ops.iter().filter_map(block).collect();
        let extras = (!blocks.is_empty()).then(|| Box::new(Extras { blocks, ..Extras::default() }));
        let program = Program {
            is_placeable: options.relaxed && is_small_shape(recording) && are_alike_and_small(&ops),
            keeps_pace: is_short_or_restless(&ops),
            op_count: ops.len() as u32,
            all_ops: if regions.is_empty() { ops } else { [ops, regions].concat().into() },
            recording: Arc::clone(recording),
            allocations,
            extras: extras.map_or_else(OnceLock::new, OnceLock::from),
            options,
            failed_guards: AtomicU8::new(0),
            tag,
        };
        if !is_complete {
            self.release(&program);
        }
        is_complete.then_some(program)
    }

    /// Frees a program's meshes. It must not be run again.
    pub fn release(&mut self, program: &Program) {
        let extras = program.extras.get();
        for (_, block) in extras.into_iter().flat_map(|extras| &extras.blocks) {
            if let Block::Materials(id, _) = *block {
                self.backend.delete_block(id);
            }
        }
        let details = extras.and_then(|extras| extras.details.get());
        if details.is_some() {
            // Its meshes may have been copied.
            self.send_pending();
            self.memo.clear(&mut self.store, &mut self.backend);
        }
        let details = details.into_iter().flatten();
        let pieces = details.filter_map(|detail| Some(&detail.pieces.get()?.as_ref()?.allocation));
        for allocation in program.allocations.iter().chain(pieces) {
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
        let mut pieces = Vec::with_capacity(detail.parts.len());
        for part in &detail.parts {
            let primitive = recording.primitive(part.at);
            (part.elements.len() == primitive.elements()).then_some(())?;
            let (mode, start) =
                (self.capabilities.mode_as_given(primitive.mode), batch.indices().len() as u32);
            batch.append_placed(&primitive, part, mode);
            pieces.push((mode, start..batch.indices().len() as u32));
        }
        batch.share_vertices();
        Some(Pieces { allocation: self.store.insert(&mut self.backend, batch)?, pieces })
    }
}
