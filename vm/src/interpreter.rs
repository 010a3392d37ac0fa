//! Running bytecode, and replaying recordings as they are.

use std::ops::Range;

use dlvm_compiler::bytecode::Op;
use dlvm_compiler::gl::GL_TEXTURE_2D;
use dlvm_compiler::{Command, GlError, Recording, Transform};

use crate::{Backend, Machine, Program};

/// Resolves names and chooses tiers, which the VM knows nothing of.
pub trait Lists<B: Backend> {
    /// Runs the list with this name, if there is one, from a caller that is `depth` lists deep.
    fn call(&self, vm: &mut Machine<B>, name: u32, depth: u32);

    /// Says that the program with this tag should be compiled again without speculation.
    fn guards_keep_failing(&self, tag: u32);

    /// Runs `glCallLists`.
    #[inline]
    fn call_each(&self, vm: &mut Machine<B>, offsets: &[u32], depth: u32) {
        let base = vm.list_base();
        for offset in offsets {
            self.call(vm, base.wrapping_add(*offset), depth);
        }
    }
}

/// Where a list goes on after an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Flow {
    /// With the next op.
    Next,
    /// With the op after the next.
    Skip,
    /// Nowhere: the rest has been replayed or abandoned.
    Done,
}

/// Runs the records in a range one by one, as a list that is `depth` deep.
pub fn replay<B: Backend>(
    vm: &mut Machine<B>,
    lists: &impl Lists<B>,
    recording: &Recording,
    range: Range<u32>,
    depth: u32,
) {
    let mut records = recording.records_in(range);
    while !vm.is_aborted() {
        // The command before may have ended deferring, which a callee's bytecode relies on.
        vm.start_deferring();
        if let Some((attribute, value)) = records.next_attribute() {
            vm.issue(Command::Attribute { attribute, value });
            continue;
        }
        if let Some(primitive) = records.next_primitive() {
            vm.run_primitive(&primitive);
            continue;
        }
        let ran = records.with_next_command(|_, command| match *command {
            Command::CallList { list: 0 } => vm.raise(GlError::InvalidValue),
            Command::CallList { list } => lists.call(vm, list, depth),
            Command::CallLists { lists: names, .. } => {
                lists.call_each(vm, bytemuck::cast_slice(names), depth);
            }
            _ => vm.issue_any(command),
        });
        if ran.is_none() {
            break;
        }
    }
    vm.start_deferring();
}

/// Runs a program from op `first` on. No `glBegin` may be open, and the machine must be deferring.
#[inline(always)]
pub fn interpret<B: Backend>(
    vm: &mut Machine<B>,
    lists: &impl Lists<B>,
    program: &Program,
    first: usize,
    depth: u32,
) {
    let mut ops = program.ops()[first..].iter();
    while let Some(op) = ops.next() {
        match step(vm, lists, program, op, ops.as_slice(), depth) {
            Flow::Next => {}
            Flow::Skip => _ = ops.next(),
            Flow::Done => return,
        }
    }
}

/// Runs one op, which `rest` follows.
#[inline(always)]
pub fn step<B: Backend>(
    vm: &mut Machine<B>,
    lists: &impl Lists<B>,
    program: &Program,
    op: &Op,
    rest: &[Op],
    depth: u32,
) -> Flow {
    match *op {
        Op::SetAttribute { slot, value } => vm.registers.set_attribute(slot, value),
        Op::Set { slot, ref value } => vm.registers.set_state(slot, value),
        Op::Draw(ref mesh) => vm.draw_mesh(program, mesh),
        Op::Cull { sphere, .. } => {
            let indices = || if let [Op::Draw(mesh), ..] = rest { mesh.indices() } else { 0 };
            if vm.culls(program, sphere, indices) {
                return Flow::Skip;
            }
        }
        Op::Call { name, resume } => {
            lists.call(vm, name, depth);
            return after_call(vm, lists, program, resume, depth);
        }
        Op::Restore { .. } => vm.registers.apply(op),
        Op::Repeat { .. } => {}
        Op::Push => transform(vm, Transform::Push),
        Op::Pop => transform(vm, Transform::Pop),
        Op::Translate { offset } => transform(vm, Transform::Translate(offset)),
        Op::Rotate { rotation } => transform(vm, Transform::Rotate(rotation)),
        Op::Scale { factors } => transform(vm, Transform::Scale(factors)),
        Op::BindTexture { texture } => bind_texture(vm, texture),
        _ => return uncommon_step(vm, lists, program, op, depth),
    }
    Flow::Next
}

#[inline(never)]
fn bind_texture<B: Backend>(vm: &mut Machine<B>, texture: u32) {
    vm.issue(Command::BindTexture { target: GL_TEXTURE_2D, texture });
}

#[inline(never)]
fn uncommon_step<B: Backend>(
    vm: &mut Machine<B>,
    lists: &impl Lists<B>,
    program: &Program,
    op: &Op,
    depth: u32,
) -> Flow {
    let recording = program.recording();
    let failed_at = match *op {
        Op::Guard { matrix_room, attrib_room, resume } => {
            (!vm.has_room(matrix_room, attrib_room)).then_some(resume)
        }
        Op::GuardRelaxed { needs_unlit, resume } => {
            if vm.may_bake_transforms(needs_unlit) {
                program.note_baked();
                None
            } else {
                Some(resume)
            }
        }
        Op::Save { slot, resume } => match vm.learn(slot) {
            Some(value) => {
                vm.registers.saved[slot.index()] = value;
                None
            }
            None => Some(resume),
        },
        Op::Replay { at, .. }
            if program.block(at).is_some_and(|block| vm.run_block(recording, block)) =>
        {
            None
        }
        Op::CallLists { at, resume } | Op::Replay { at, resume } => {
            replay(vm, lists, recording, at..resume, depth);
            return after_call(vm, lists, program, resume, depth);
        }
        Op::Command { at } => {
            vm.issue_any(&recording.command(at));
            vm.start_deferring();
            None
        }
        Op::Region { room, tests, first, end } => {
            let ops = program.region(first, end);
            if !vm.run_region(program, ops, room, tests) {
                // The tests are no use here, as their spheres are in another space.
                for op in ops.iter().filter(|op| !matches!(op, Op::Cull { .. })) {
                    step(vm, lists, program, op, &[], depth);
                }
            }
            None
        }
        Op::MatrixMode { mode } => {
            vm.issue(Command::MatrixMode { mode });
            None
        }
        Op::DrawPieces { mesh } => {
            vm.draw_pieces(program, mesh);
            None
        }
        _ => {
            if let Some(change) = op.transform() {
                transform(vm, change.map(|at| recording.matrix(at)));
            }
            None
        }
    };
    let Some(resume) = failed_at else { return Flow::Next };
    program.note_failed_guard();
    if program.guards_keep_failing() {
        lists.guards_keep_failing(program.tag());
    }
    finish_plainly(vm, lists, program, resume, depth)
}

#[inline(always)]
fn transform<B: Backend>(vm: &mut Machine<B>, transform: Transform<&[f32; 16]>) {
    if !vm.transform(transform) {
        vm.backend.command(transform.into());
    }
}

/// Goes on after a call, which may have left a `glBegin` open or run out of budget.
#[inline(always)]
pub fn after_call<B: Backend>(
    vm: &mut Machine<B>,
    lists: &impl Lists<B>,
    program: &Program,
    resume: u32,
    depth: u32,
) -> Flow {
    if vm.registers.interrupted == 0 {
        Flow::Next
    } else {
        finish_plainly(vm, lists, program, resume, depth)
    }
}

#[cold]
fn finish_plainly<B: Backend>(
    vm: &mut Machine<B>,
    lists: &impl Lists<B>,
    program: &Program,
    resume: u32,
    depth: u32,
) -> Flow {
    replay(vm, lists, program.recording(), resume..program.recording().end(), depth);
    Flow::Done
}
