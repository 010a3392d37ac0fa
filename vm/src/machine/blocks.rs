//! Runs of vertices with materials of their own, which the backend compiles.

use std::ops::Range;

use dlvm_compiler::gl::GL_COLOR_MATERIAL;
use dlvm_compiler::{Bits, Command, MaterialRun, Mode, Record, Recording, Slot, Slots};

use super::Machine;
use crate::{Backend, BlockId};

pub(crate) struct Block {
    pub at: u32,
    pub id: BlockId,
    finals: Box<[(Slot, Bits)]>,
}

impl<B: Backend> Machine<B> {
    /// Has the backend compile these records, if they are a run that it can.
    pub(crate) fn compile_block(
        &mut self,
        recording: &Recording,
        range: Range<u32>,
    ) -> Option<Block> {
        self.capabilities.has_quads.then_some(())?;
        let records = recording.records_in(range.clone());
        let run = MaterialRun::find(records.clone()).filter(|run| run.end == range.end)?;
        let mut commands = records.flat_map(|(_, record)| {
            let (single, primitive) = match record {
                Record::Command(command) => (Some(command), None),
                Record::Primitive(primitive) => (None, Some(primitive)),
            };
            single
                .into_iter()
                .chain(primitive.into_iter().flat_map(|primitive| primitive.commands()))
        });
        let id = self.backend.create_block(&mut commands)?;
        Some(Block { at: range.start, id, finals: run.finals.into() })
    }

    /// Runs a block, or returns false if the state needs its commands one by one.
    pub(crate) fn run_block(&mut self, block: &Block) -> bool {
        let own = block.finals.iter().fold(Slots::NONE, |own, &(slot, _)| own.with(slot));
        self.send_draws();
        self.send_state(Slots::ALL - own);
        self.use_flat_shading(false);
        let Some([tracks_color, ..]) = self.learn(Slot::COLOR_MATERIAL) else { return false };
        // A shader sees the materials from before `glBegin`, which have not been sent.
        let hazards = self.hazards();
        if hazards.may_use_shader || hazards.forbid_merging(Mode::Lines) {
            return false;
        }
        self.draws += 1;
        self.backend.run_block(block.id);
        // Setting these again covers a driver that loses what follows the last vertex.
        self.registers.unknown |= own;
        block.finals.iter().for_each(|&(slot, value)| self.registers.set(slot, value));
        if tracks_color != 0 {
            // The block may have overwritten materials that should follow the colour.
            self.send_state(Slots::COLOR);
            self.backend.command(Command::Disable { cap: GL_COLOR_MATERIAL });
            self.backend.command(Command::Enable { cap: GL_COLOR_MATERIAL });
        }
        true
    }
}
