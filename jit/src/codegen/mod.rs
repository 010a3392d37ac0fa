//! Cranelift IR for a shape: its control flow, and its calls out to the host.
//!
//! The inline code for each op is in `ops.rs`. It mirrors the op's fast path in the VM, and hands
//! the op to the VM whenever that path does not apply, before it has changed anything.

mod ops;

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, Function, InstBuilder, JumpTableData, MemFlagsData, SigRef, Signature, Type,
    Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use dlvm_compiler::bytecode::Form;
use dlvm_vm::{Flow, MAX_NESTING};

use crate::Shape;
use crate::abi::{Frame, NameSlot, op};
use crate::services::Service;

const DEPTH: usize = offset_of!(Frame, depth);

fn signature(config: TargetFrontendConfig, params: &[Type], returns: &[Type]) -> Signature {
    let abi = |types: &[Type]| types.iter().copied().map(AbiParam::new).collect();
    Signature { params: abi(params), returns: abi(returns), call_conv: config.default_call_conv }
}

struct Generator<'a> {
    b: FunctionBuilder<'a>,
    service_signature: SigRef,
    registers: Value,
    frame: Value,
    slot: Value,
    /// In a list that makes calls, the names below this can be called directly. It is 0 if the
    /// list is as deep as lists go.
    reach: Option<Value>,
    /// The current op is `offset` bytes after the one that `cursor` points to.
    cursor: Variable,
    offset: i32,
    exit: Block,
    /// The host finishes the list if an op needs it. Nothing then lives across a call, so the
    /// function saves no registers, which would be a good part of its time.
    is_leaf: bool,
}

/// Fills `function` with the replay function for a shape.
pub(crate) fn generate(
    function: &mut Function,
    context: &mut FunctionBuilderContext,
    config: TargetFrontendConfig,
    shape: &Shape,
) {
    function.signature = signature(config, &[I64; 3], &[]);
    let mut b = FunctionBuilder::new(function, context);
    let (entry, exit, cursor) = (b.create_block(), b.create_block(), b.declare_var(I64));
    b.append_block_params_for_function_params(entry);
    b.switch_to_block(entry);
    let service_signature = b.import_signature(signature(config, &[I64, I64, I64, I32], &[I32]));
    let [registers, frame, slot] = std::array::from_fn(|index| b.block_params(entry)[index]);
    let mut generator = Generator {
        b,
        service_signature,
        registers,
        frame,
        slot,
        reach: None,
        cursor,
        offset: 0,
        exit,
        is_leaf: shape.is_leaf(),
    };
    generator.reach = shape.has_calls().then(|| generator.go_deeper());
    let ops = generator.load(I64, slot, offset_of!(NameSlot, ops));
    generator.b.def_var(cursor, ops);
    match shape {
        Shape::Regular(forms) => {
            generator.sequence(forms);
            generator.b.ins().jump(exit, &[]);
        }
        Shape::Any => generator.dispatch_loop(ops),
    }
    generator.b.switch_to_block(exit);
    if generator.reach.is_some() {
        let depth = generator.own_depth();
        generator.store(depth, frame, DEPTH);
    }
    generator.b.ins().return_(&[]);
    generator.b.seal_all_blocks();
    generator.b.finalize(config);
}

impl Generator<'_> {
    /// Raises the frame's depth, and returns the reach.
    fn go_deeper(&mut self) -> Value {
        let depth = self.load(I32, self.frame, DEPTH);
        let deeper = self.b.ins().iadd_imm_s(depth, 1);
        self.store(deeper, self.frame, DEPTH);
        let names = self.load(I64, self.frame, offset_of!(Frame, slot_count));
        let may_call =
            self.b.ins().icmp_imm_s(IntCC::UnsignedLessThan, depth, i64::from(MAX_NESTING));
        let none = self.b.ins().iconst(I64, 0);
        self.b.ins().select(may_call, names, none)
    }

    /// It is loaded each time, since a loop of calls has no register to spare.
    fn own_depth(&mut self) -> Value {
        let depth = self.load(I32, self.frame, DEPTH);
        self.b.ins().iadd_imm_s(depth, -i64::from(self.reach.is_some()))
    }

    fn sequence(&mut self, mut forms: &[Form]) {
        while let Some(&first) = forms.first() {
            let alike = |is_alike: fn(&Form) -> bool| {
                forms.iter().take_while(|form| is_alike(form)).count()
            };
            let taken = match first {
                Form::Repeat(len) => {
                    self.repeat(&forms[1..=usize::from(len)]);
                    forms = &forms[1 + usize::from(len)..];
                    continue;
                }
                Form::SetAttribute(_) => {
                    self.set_attributes(&forms[..alike(|f| matches!(f, Form::SetAttribute(_)))])
                }
                Form::Set(_) => self.set_states(&forms[..alike(|f| matches!(f, Form::Set(_)))]),
                Form::Cull => {
                    let (draw, after) = (self.b.create_block(), self.b.create_block());
                    self.cull(draw, after);
                    self.offset += op::SIZE as i32;
                    self.draw();
                    self.offset -= op::SIZE as i32;
                    self.join(after);
                    2
                }
                _ => {
                    self.single(first);
                    1
                }
            };
            self.offset += taken as i32 * op::SIZE as i32;
            forms = &forms[taken..];
        }
    }

    fn single(&mut self, form: Form) {
        match form {
            Form::Draw => self.draw(),
            Form::Call => self.call(),
            Form::Guard => self.guard(),
            Form::Save(slot) => self.save(slot),
            Form::Restore(slot) => self.restore(slot),
            Form::Push => self.on_host(Service::Push),
            Form::Pop => self.on_host(Service::Pop),
            Form::Translate => self.on_host(Service::Translate),
            Form::Rotate => self.on_host(Service::Rotate),
            _ => self.on_host(Service::Step),
        }
    }

    fn on_host(&mut self, service: Service) {
        let next = self.b.create_block();
        self.hand_over(service, next, next);
        self.b.switch_to_block(next);
    }

    fn repeat(&mut self, body: &[Form]) {
        let (times, left) = (self.field(I32, op::TIMES), self.b.declare_var(I32));
        self.b.def_var(left, times);
        // The cursor trails by one op. If it were itself the argument of a call to the host, it
        // would be kept in a register that calls overwrite.
        self.advance();
        let (head, after) = (self.b.create_block(), self.b.create_block());
        self.join(head);
        self.offset = op::SIZE as i32;
        self.sequence(body);
        self.offset -= op::SIZE as i32;
        self.advance();
        self.offset = op::SIZE as i32;
        let times = self.b.use_var(left);
        let times = self.b.ins().iadd_imm_s(times, -1);
        self.b.def_var(left, times);
        self.b.ins().brif(times, head, &[], after, &[]);
        self.b.switch_to_block(after);
    }

    /// Serves lists that are too long and irregular for code of their own.
    fn dispatch_loop(&mut self, ops: Value) {
        let count = self.load_wide(self.slot, offset_of!(NameSlot, op_count) as i32);
        let bytes = self.b.ins().imul_imm_s(count, op::SIZE);
        let end = self.b.ins().iadd(ops, bytes);
        let [host, attribute, set, draw, cull, call, skip, next] =
            [(); 8].map(|()| self.b.create_block());
        let mut handlers = [host; op::REPEAT as usize + 1];
        let inline =
            [(op::SET_ATTRIBUTE, attribute), (op::SET, set), (op::DRAW, draw), (op::CULL, cull)];
        for (tag, block) in inline.into_iter().chain([(op::CALL, call), (op::REPEAT, next)]) {
            handlers[usize::from(tag)] = block;
        }
        // Each handler has its own copy of the dispatch, so that each is predicted apart.
        let dispatch = |generator: &mut Self, ops_done: i64| {
            generator.offset = (ops_done * op::SIZE) as i32;
            let cursor = generator.advance();
            let is_done = generator.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, cursor, end);
            generator.leave_if(is_done, generator.exit);
            let tag = generator.field(I8, 0);
            let tag = generator.b.ins().uextend(I32, tag);
            let mut target = |block| generator.b.func.dfg.block_call(block, &[]);
            let table = JumpTableData::new(target(host), &handlers.map(&mut target));
            let table = generator.b.create_jump_table(table);
            generator.b.ins().br_table(tag, table);
        };
        dispatch(self, 0);
        let simple = [
            (attribute, Self::set_any_attribute as fn(&mut Self)),
            (set, Self::set_any_state),
            (draw, Self::draw),
            (call, Self::call),
            (next, |_| {}),
        ];
        for (block, generate) in simple {
            self.b.switch_to_block(block);
            generate(self);
            dispatch(self, 1);
        }
        self.b.switch_to_block(host);
        self.hand_over(Service::Step, next, skip);
        self.b.switch_to_block(cull);
        let visible = self.b.create_block();
        self.cull(visible, skip);
        dispatch(self, 1);
        self.b.switch_to_block(skip);
        dispatch(self, 2);
    }

    /// Moves the cursor to the current op.
    fn advance(&mut self) -> Value {
        let cursor = self.op_address();
        self.b.def_var(self.cursor, cursor);
        self.offset = 0;
        cursor
    }

    fn op_address(&mut self) -> Value {
        let cursor = self.b.use_var(self.cursor);
        self.b.ins().iadd_imm_s(cursor, i64::from(self.offset))
    }

    /// Loads a field of the current op.
    fn field(&mut self, ty: Type, offset: i32) -> Value {
        let cursor = self.b.use_var(self.cursor);
        self.b.ins().load(ty, MemFlagsData::new().with_notrap(), cursor, self.offset + offset)
    }

    /// Loads 32 bits as 64, which Cranelift would otherwise do in two instructions.
    fn load_wide(&mut self, base: Value, offset: i32) -> Value {
        self.b.ins().uload32(MemFlagsData::trusted(), base, offset)
    }

    fn wide_field(&mut self, offset: i32) -> Value {
        let cursor = self.b.use_var(self.cursor);
        self.load_wide(cursor, self.offset + offset)
    }

    fn load(&mut self, ty: Type, base: Value, offset: usize) -> Value {
        self.b.ins().load(ty, MemFlagsData::trusted(), base, offset as i32)
    }

    fn store(&mut self, value: Value, base: Value, offset: usize) {
        self.b.ins().store(MemFlagsData::trusted(), value, base, offset as i32);
    }

    fn join(&mut self, block: Block) {
        self.b.ins().jump(block, &[]);
        self.b.switch_to_block(block);
    }

    fn leave_if(&mut self, condition: Value, target: Block) {
        let otherwise = self.b.create_block();
        self.b.ins().brif(condition, target, &[], otherwise, &[]);
        self.b.switch_to_block(otherwise);
    }

    fn cold_block(&mut self) -> Block {
        let block = self.b.create_block();
        self.b.set_cold_block(block);
        block
    }

    /// Generates an op's fast path, which may leave for the block that it is given, and has the
    /// host run the op from there.
    fn with_fallback(&mut self, service: Service, fast: impl FnOnce(&mut Self, Block)) {
        let (slow, next) = (self.cold_block(), self.b.create_block());
        fast(self, slow);
        self.b.ins().jump(next, &[]);
        self.b.switch_to_block(slow);
        self.hand_over(service, next, next);
        self.b.switch_to_block(next);
    }

    /// Ends the block by giving the current op to the host, and going where that says.
    fn hand_over(&mut self, service: Service, next: Block, skip: Block) {
        let service = if self.is_leaf { Service::Finish } else { service };
        let args = [self.frame, self.slot, self.op_address(), self.own_depth()];
        let services = self.load(I64, self.frame, offset_of!(Frame, services));
        let function = self.load(I64, services, service as usize * size_of::<usize>());
        let call = self.b.ins().call_indirect(self.service_signature, function, &args);
        let flow = self.b.inst_results(call)[0];
        if matches!(service, Service::AfterCall | Service::Finish) {
            self.b.ins().jump(self.exit, &[]);
            return;
        }
        let is_done = self.b.ins().icmp_imm_s(IntCC::Equal, flow, Flow::Done as i64);
        if next == skip {
            self.b.ins().brif(is_done, self.exit, &[], next, &[]);
        } else {
            const _: () = assert!(Flow::Next as u32 == 0);
            self.leave_if(is_done, self.exit);
            self.b.ins().brif(flow, skip, &[], next, &[]);
        }
    }
}
