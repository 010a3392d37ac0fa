//! The functions that native code calls.

#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind};

use dlvm_compiler::bytecode::Op;
use dlvm_vm::{Backend, Flow, Lists, Machine};

use crate::abi::{Frame, NameSlot};

/// What native code asks of the host, for the op that it names.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Service {
    /// Go on after this call, which was interrupted.
    AfterCall,
    /// Run this op.
    Step,
    // The same, for the ops that real programs' lists spend their time in.
    Draw,
    Push,
    Pop,
    Translate,
    Rotate,
    /// Run this op and all that follow it.
    Finish,
}

type Shim = unsafe extern "C" fn(*mut Frame, *const NameSlot, *const Op, u32) -> Flow;

/// The function of each [`Service`], in order.
pub(crate) type Services = [Shim; 8];

pub(crate) fn services<B: Backend, L: Lists<B>>() -> &'static Services {
    &[
        serve::<B, L, 0>,
        serve::<B, L, 1>,
        serve::<B, L, 2>,
        serve::<B, L, 3>,
        serve::<B, L, 4>,
        serve::<B, L, 5>,
        serve::<B, L, 6>,
        serve::<B, L, 7>,
    ]
}

/// # Safety
/// The caller is a replay function, passing on its own frame and slot and one of the slot's ops.
/// The frame's machine and lists have these types.
unsafe extern "C" fn serve<B: Backend, L: Lists<B>, const SERVICE: u8>(
    frame: *mut Frame,
    slot: *const NameSlot,
    op: *const Op,
    depth: u32,
) -> Flow {
    // SAFETY: `NativeLists::call` keeps all of these alive and otherwise unused while native code
    // runs, and native code holds no reference across this call.
    let (frame, slot, op) = unsafe { (&mut *frame, &*slot, &*op) };
    // SAFETY: as above.
    let (vm, lists) =
        unsafe { (&mut *frame.machine.cast::<Machine<B>>(), &*frame.lists.cast::<L>()) };
    let Some(program) = &slot.program else { return Flow::Done };
    let index = || (std::ptr::from_ref(op).addr() - slot.ops.addr()) / size_of::<Op>();
    let is_last = || std::ptr::eq(op, slot.ops.wrapping_add(slot.op_count as usize - 1));
    let is = |service: Service| SERVICE == service as u8;
    let work = AssertUnwindSafe(|| match *op {
        _ if is(Service::Step) => {
            dlvm_vm::step(vm, lists, program, op, &program.ops()[index() + 1..], depth)
        }
        Op::Draw(_) if is(Service::Finish) && is_last() => {
            dlvm_vm::step(vm, lists, program, op, &[], depth)
        }
        _ if is(Service::Finish) => {
            dlvm_vm::interpret(vm, lists, program, index(), depth);
            Flow::Done
        }
        Op::Call { resume, .. } if is(Service::AfterCall) => {
            dlvm_vm::after_call(vm, lists, program, resume, depth)
        }
        // With the variant known, all that is left of `step` is that one arm.
        Op::Draw(_) if is(Service::Draw) => dlvm_vm::step(vm, lists, program, op, &[], depth),
        Op::Push if is(Service::Push) => dlvm_vm::step(vm, lists, program, &Op::Push, &[], depth),
        Op::Pop if is(Service::Pop) => dlvm_vm::step(vm, lists, program, &Op::Pop, &[], depth),
        Op::Translate { .. } if is(Service::Translate) => {
            dlvm_vm::step(vm, lists, program, op, &[], depth)
        }
        Op::Rotate { .. } if is(Service::Rotate) => {
            dlvm_vm::step(vm, lists, program, op, &[], depth)
        }
        _ => unreachable!("the code was compiled for another shape"),
    });
    catch_unwind(work).unwrap_or_else(|panic| {
        frame.panic.get_or_insert(panic);
        vm.abort();
        Flow::Done
    })
}
