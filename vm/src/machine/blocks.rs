//! `glBegin` blocks that were recorded as single commands, and quicker ways to run them.

use std::ops::Range;
use std::sync::Mutex;

use dlvm_compiler::{
    Bits, Command, LatePrimitive, MaterialRun, Meaning, Mode, Recording, Slot, Slots, float_bits,
};

use super::Machine;
use crate::{Backend, BlockId};

pub(crate) enum Block {
    /// Vertices with materials of their own, which the backend has compiled, and what they leave.
    Materials(BlockId, Box<[(Slot, Bits)]>),
    Late(Mutex<LatePrimitive>),
}

impl<B: Backend> Machine<B> {
    /// Prepares these records, if there is a quicker way to run them than one by one.
    pub(crate) fn compile_block(
        &mut self,
        recording: &Recording,
        range: Range<u32>,
    ) -> Option<Block> {
        match LatePrimitive::gather(recording.records_in(range.clone())) {
            Some(primitive) => Some(Block::Late(primitive.into())),
            None if recording.has_vertex_materials() => self.compile_materials(recording, range),
            None => None,
        }
    }

    /// Runs a block, or returns false if the state needs its commands one by one.
    pub(crate) fn run_block(&mut self, block: &Block) -> bool {
        match block {
            Block::Materials(id, finals) => self.run_materials(*id, finals),
            Block::Late(primitive) => {
                primitive.lock().is_ok_and(|mut primitive| self.run_late(&mut primitive).is_some())
            }
        }
    }

    fn run_late(&mut self, late: &mut LatePrimitive) -> Option<()> {
        let primitive =
            late.complete(|attribute| self.learn(attribute.slot()).map(bytemuck::cast))?;
        self.run_primitive(&primitive);
        for &(attribute, value) in &late.trailing {
            self.registers.set_attribute(attribute.slot(), float_bits(value));
        }
        Some(())
    }

    fn compile_materials(&mut self, recording: &Recording, range: Range<u32>) -> Option<Block> {
        self.capabilities.has_quads.then_some(())?;
        let mut records = recording.records_in(range.clone());
        MaterialRun::find(records.clone()).filter(|run| run.end == range.end)?;
        let (mut vertices, mut finals) = (None, [None; Slot::COUNT]);
        let mut note = |command: &Command<'_>| {
            if let Meaning::Set(slots, value) = command.meaning() {
                slots.into_iter().for_each(|slot| finals[slot.index()] = Some((slot, value)));
            }
        };
        // Each command is made where it is returned, since moving a new one stalls the processor.
        let mut commands = std::iter::from_fn(|| {
            loop {
                if let Some(command) = vertices.as_mut().and_then(Iterator::next) {
                    note(&command);
                    return Some(command);
                }
                if let Some((attribute, value)) = records.next_attribute() {
                    note(&Command::Attribute { attribute, value });
                    return Some(Command::Attribute { attribute, value });
                }
                if let Some((face, pname, params)) = records.next_material() {
                    note(&Command::Materialfv { face, pname, params });
                    return Some(Command::Materialfv { face, pname, params });
                }
                match records.next_primitive() {
                    Some(primitive) => vertices = Some(primitive.commands()),
                    None => return records.next_command(),
                }
            }
        });
        let id = self.backend.create_block(&mut commands)?;
        Some(Block::Materials(id, finals.into_iter().flatten().collect()))
    }

    fn run_materials(&mut self, id: BlockId, finals: &[(Slot, Bits)]) -> bool {
        let own = finals.iter().fold(Slots::NONE, |own, &(slot, _)| own.with(slot));
        self.send_draws();
        self.send_state(Slots::ALL - own);
        self.use_flat_shading(false);
        // A material that follows the colour ignores `glMaterial`, but not in Mesa's lists.
        if own.intersects(self.tracked_materials()) {
            return false;
        }
        // A shader sees the materials from before `glBegin`, which have not been sent.
        let hazards = self.hazards();
        if hazards.may_use_shader || hazards.forbid_merging(Mode::Lines) {
            return false;
        }
        self.draws += 1;
        self.backend.run_block(id);
        // Setting these again covers a driver that loses what follows the last vertex.
        self.registers.unknown |= own;
        finals.iter().for_each(|&(slot, value)| self.registers.set(slot, value));
        true
    }

    /// The materials that may be following the current colour.
    fn tracked_materials(&mut self) -> Slots {
        if self.is(Slot::COLOR_MATERIAL, 0) {
            return Slots::NONE;
        }
        let mode = self.registers.value(Slot::COLOR_MATERIAL_MODE);
        mode.and_then(|[face, pname, ..]| Slots::material_colors(face, pname))
            .unwrap_or(Slots::MATERIALS)
    }
}
