//! Running a region: its transforms go straight to the backend, and its groups are culled whole.

use dlvm_compiler::bytecode::Op;
use dlvm_compiler::{Slot, Transform};

use super::Machine;
use crate::{Backend, Program};

impl<B: Backend> Machine<B> {
    /// Runs a region that pushes `room` deep and has this many culling tests. Returns false,
    /// having done nothing, unless the modelview stack is current and has the room.
    #[inline(never)]
    pub(crate) fn run_region(
        &mut self,
        program: &Program,
        mut ops: &[Op],
        room: u8,
        tests: u16,
    ) -> bool {
        // A group around one draw is better deferred if that draw can become an instance.
        let may_be_instance = self.capabilities.has_instancing && tests <= 1;
        if may_be_instance || !self.has_room(room, 0) || !self.is_on_modelview() {
            return false;
        }
        if self.has_small_shapes {
            self.fence_transforms();
        }
        // This cannot wait, since the backend's matrix is about to change behind the log's back.
        let is_anchored =
            tests > 0 && self.wants_view(tests.into()) && self.prepare_view(tests.into());
        let mut is_entered = false;
        while let Some(op) = ops.split_off_first() {
            match *op {
                Op::Translate { offset } => {
                    self.backend.command(Transform::Translate(offset).into())
                }
                Op::Rotate { rotation } => self.backend.command(Transform::Rotate(rotation).into()),
                Op::Scale { factors } => self.backend.command(Transform::Scale(factors).into()),
                Op::Pop => self.backend.command(Transform::Pop.into()),
                Op::Push => {
                    if !std::mem::replace(&mut is_entered, true) {
                        self.enter_region();
                    }
                    self.backend.command(Transform::Push.into());
                }
                Op::Draw(ref mesh) => self.draw_mesh_now(program, mesh),
                Op::Cull { sets_state, skip, sphere } => {
                    if self.is_outside(sphere, is_anchored) {
                        let skipped = ops.split_off(..usize::from(skip)).unwrap_or_default();
                        if sets_state {
                            skipped.iter().for_each(|op| self.registers.apply(op));
                        }
                    }
                }
                Op::Set { .. } | Op::SetAttribute { .. } | Op::Restore { .. } => {
                    self.registers.apply(op)
                }
                _ => self.uncommon_region_op(program, op),
            }
        }
        true
    }

    fn enter_region(&mut self) {
        self.send_pending();
        self.send_state(Slot::MODELVIEW.into());
        self.send_matrix_mode();
        self.pace.note_draw(true);
        self.pace.has_sent_state = true;
        self.choose_pace();
    }

    #[inline(never)]
    fn uncommon_region_op(&mut self, program: &Program, op: &Op) {
        if let Op::DrawPieces { mesh } = *op {
            self.draw_pieces(program, mesh);
            self.send_pending();
        } else if let Some(transform) = op.transform() {
            self.backend.command(transform.map(|at| program.recording().matrix(at)).into());
        }
    }
}
