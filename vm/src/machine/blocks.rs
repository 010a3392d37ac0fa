//! `glBegin` blocks that were recorded as single commands, and quicker ways to run them.

use std::ops::Range;
use std::sync::Mutex;

use dlvm_compiler::{LatePrimitive, Recording, float_bits};

use super::Machine;
use super::materials::MaterialBlock;
use crate::{Backend, Program};

pub(crate) enum Block {
    Materials(MaterialBlock),
    Late(Mutex<LatePrimitive>),
}

impl<B: Backend> Machine<B> {
    /// Prepares these records, if there is a quicker way to run them than one by one.
    pub(crate) fn find_block(&self, recording: &Recording, range: Range<u32>) -> Option<Block> {
        match LatePrimitive::gather(recording.records_in(range.clone())) {
            Some(primitive) => Some(Block::Late(primitive.into())),
            None if recording.has_vertex_materials() && self.capabilities.has_quads => {
                MaterialBlock::find(recording, range).map(Block::Materials)
            }
            None => None,
        }
    }

    /// Has the backend compile a program's blocks now, instead of in the middle of a later call.
    pub fn compile_blocks(&mut self, program: &Program) {
        for block in program.material_blocks() {
            self.compile_materials(program.recording(), block);
        }
    }

    /// Runs a block, or returns false if the state needs its commands one by one.
    pub(crate) fn run_block(&mut self, recording: &Recording, block: &Block) -> bool {
        match block {
            Block::Materials(block) => self.run_materials(recording, block),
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
}
