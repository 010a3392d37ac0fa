//! Drawing one mesh under many matrices at once, for backends that can.
//!
//! The backend still gets every transform, in order, and is asked for the result. Each matrix is
//! therefore the very one that a draw of its own would have used.

use dlvm_compiler::bytecode::StoredMesh;
use dlvm_compiler::gl::GL_MODELVIEW_MATRIX;
use dlvm_compiler::{Slot, Slots};

use super::Machine;
use super::pending::Source;
use crate::{Backend, Instance, Query};

/// Bounds the memory of a pending draw.
const MAX_INSTANCES: usize = 1 << 12;

impl<B: Backend> Machine<B> {
    /// Makes a mesh one more instance of the pending draw, if only its matrix and colour differ.
    #[inline(never)]
    pub(super) fn try_instancing(&mut self, mesh: &StoredMesh, dirty: Slots) -> bool {
        let others = dirty - Slots::of(&[Slot::MODELVIEW, Slot::COLOR]);
        let is_repeat = self.unsent_stacks == 1
            && self.is_pending_alone(mesh)
            && self.pending.instances.len() < MAX_INSTANCES
            && self.registers.changed(others).is_empty();
        is_repeat && self.add_instance(mesh).is_some()
    }

    fn add_instance(&mut self, mesh: &StoredMesh) -> Option<()> {
        let uses_color = mesh.used_slots().contains(Slot::COLOR);
        if self.pending.instances.is_empty() {
            let is_color_known = !(uses_color && self.registers.unknown.contains(Slot::COLOR));
            (is_color_known && !self.hazards().may_use_shader).then_some(())?;
            let first = self.instance(self.registers.sent[Slot::COLOR.index()])?;
            self.pending.instances.push(first);
            self.close_range();
            self.pending.source = Source::Instances;
            if uses_color {
                self.registers.clobber(Slot::COLOR.into());
            }
        }
        self.send_transforms_past_pending();
        let next = self.instance(self.registers.wanted[Slot::COLOR.index()])?;
        self.pending.instances.push(next);
        Some(())
    }

    fn instance(&mut self, color: dlvm_compiler::Bits) -> Option<Instance> {
        let modelview = self.ask(Query::State(GL_MODELVIEW_MATRIX))?.map(|element| element as f32);
        Some(Instance { modelview, color: bytemuck::cast(color) })
    }
}
