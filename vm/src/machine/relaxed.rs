//! The relaxed mode's guards, and its baking of transforms across calls.
//!
//! Whether a mesh is baked depends only on the sequence of commands, never on how hot a list is or
//! on what was culled, so the same frame always has the same pixels.

use dlvm_compiler::bytecode::StoredMesh;
use dlvm_compiler::gl::{GL_CW, GL_RENDER};
use dlvm_compiler::{Attribute, Baked, Command, Meaning, Record, Recording, Slot, Slots};

use super::Machine;
use crate::store::page_of;
use crate::{Backend, Program};

/// A list with more vertices than this is worth a draw of its own, and worth culling.
const MAX_PLACED_VERTICES: usize = 96;

/// Whether a list is a few vertices, and sets nothing that would keep them from the next call's.
pub(crate) fn is_small_shape(recording: &Recording) -> bool {
    let mut vertices = 0;
    let is_light = |(_, record)| match record {
        Record::Primitive(primitive) => {
            vertices += primitive.count;
            vertices <= MAX_PLACED_VERTICES
        }
        Record::Command(Command::Attribute { .. }) => true,
        Record::Command(command) => matches!(command.meaning(), Meaning::Transform(_)),
    };
    recording.draws() > 0 && recording.records().all(is_light)
}

/// Whether the optimiser may find a push to remove, and with it a reason to send transforms, or a
/// polygon to reverse.
fn may_be_rewritten(recording: &Recording) -> bool {
    recording.records().any(|(_, record)| match record {
        Record::Command(Command::PushAttrib { .. }) => true,
        Record::Command(Command::PushMatrix {} | Command::FrontFace { mode: GL_CW }) => {
            recording.draws() > 0
        }
        _ => false,
    })
}

impl<B: Backend> Machine<B> {
    /// Takes note of a new list, and says whether it looks the same before it is optimised as after.
    pub fn admit(&mut self, recording: &Recording) -> bool {
        if !self.is_relaxed {
            return true;
        }
        if !is_small_shape(recording) {
            return !may_be_rewritten(recording);
        }
        if !std::mem::replace(&mut self.has_small_shapes, true) {
            // Until now, pace and culling have decided which transforms are still waiting.
            self.fence_transforms();
            self.pace.is_direct = false;
        }
        false
    }

    /// Leaves later meshes to be baked as if a draw had come now, which culling may yet drop.
    #[inline(always)]
    pub(super) fn fence_transforms(&mut self) {
        if self.unsent_stacks == 1 {
            self.matrices[0].set_fence();
        } else {
            self.send_state(Slot::MODELVIEW.into());
        }
    }

    /// Whether baking a modelview transform changes no more than rounding, and, if `needs_unlit`,
    /// would not even if the normal were left as it is.
    pub(crate) fn may_bake_transforms(&mut self, needs_unlit: bool) -> bool {
        self.has_room(1, 0);
        self.is_on_modelview()
            && self.lasting_hazards.is_empty()
            && self.is(Slot::PROGRAM, 0)
            && self.is(Slot::RENDER_MODE, GL_RENDER)
            && (self.is(Slot::RESCALE_NORMAL, 0) || self.is(Slot::NORMALIZE, 1))
            && Slots::span(Slot::TEXTURE_GEN_S, Slot::TEXTURE_GEN_Q)
                .into_iter()
                .all(|slot| self.is(slot, 0))
            && !self.has_used_other_units
            && (!needs_unlit || self.is(Slot::LIGHTING, 0))
    }

    /// Streams a small mesh under the transforms of the pushes that have not been sent.
    #[inline(never)]
    pub(super) fn try_placing(
        &mut self,
        program: &Program,
        mesh: &StoredMesh,
        used: Slots,
    ) -> bool {
        if self.unsent_stacks != 1 || !self.is_on_modelview() {
            return false;
        }
        if self.matrices[0].has_unsent_base() {
            self.send_pending();
            self.send_matrix_mode();
            self.matrices[0].send_base(&mut self.backend);
        }
        if self.matrices[0].update_placement().is_none() {
            return false;
        }
        let turns_normals = self.matrices[0].placement().turns_normals();
        let dirty = (self.registers.dirty & used) - Slot::MODELVIEW.into();
        // The guards held when the stream was opened, and changing their state would have closed it.
        let is_guarded = self.pending.places
            && (self.pending.stream.layout().has(Attribute::NORMAL) || !turns_normals);
        (is_guarded && self.extend_stream(mesh, dirty, true))
            || self.start_placing(program, mesh, used, turns_normals)
    }

    #[inline(never)]
    fn start_placing(
        &mut self,
        program: &Program,
        mesh: &StoredMesh,
        used: Slots,
        turns_normals: bool,
    ) -> bool {
        self.send_state(used - Slots::BAKEABLE - Slots::MATRICES - Slots::MATRIX_MODE);
        let own = self.store.layout(page_of(mesh.start));
        let Some(mut baked) = self.bake(own) else { return false };
        let needs_normal =
            turns_normals && !own.has(Attribute::NORMAL) && !self.is(Slot::LIGHTING, 0);
        if needs_normal {
            baked = Baked { normal: self.learn(Slot::NORMAL).map(bytemuck::cast), ..baked };
        }
        let is_open = self.may_bake_transforms(needs_normal && baked.normal.is_none())
            && self.open_overlay(program, mesh, baked, true);
        self.pending.places |= is_open;
        is_open && self.extend_stream(mesh, Slots::NONE, true)
    }
}
