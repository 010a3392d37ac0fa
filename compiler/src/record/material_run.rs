//! `glBegin` blocks that set materials between their vertices.
//!
//! GL has no array of materials, so no draw call can stand for these. A backend may still have a
//! way of its own to compile them, as a driver's display lists are.

use super::{Record, Records};
use crate::{Attribute, Command, Meaning, Mode, Slots};

/// Consecutive blocks that are simple enough for any driver's lists to get right: every primitive
/// is whole, and whatever changes is first set before the first vertex.
#[derive(Clone, Copy, Debug, Default)]
pub struct MaterialRun {
    /// The position after the last block.
    pub end: u32,
    /// What the blocks set.
    pub varying: Slots,
    /// The face and name of all their materials, if those are the same and name a colour.
    pub repeated_color: Option<(u32, u32)>,
    has_vertex: bool,
}

impl MaterialRun {
    /// The longest run at the start of `records`, if there is one.
    pub fn find(mut records: Records<'_>) -> Option<MaterialRun> {
        let mut run = MaterialRun::default();
        while let Some(longer) = run.with_block(&mut records) {
            run = longer;
            run.varying.intersects(Slots::MATERIALS).then_some(())?;
        }
        run.has_vertex.then_some(run)
    }

    fn with_block(mut self, records: &mut Records<'_>) -> Option<MaterialRun> {
        let mode = match records.next()?.1 {
            Record::Command(Command::Begin { mode }) => Mode::from_gl(mode)?,
            Record::Primitive(primitive) if self.has_vertex && !primitive.from_arrays => {
                self.set(primitive.layout.slots() - Attribute::POSITION.slot().into())?;
                return self.ending(primitive.mode, primitive.count, records);
            }
            _ => return None,
        };
        let mut count = 0;
        loop {
            while let Some((attribute, _)) = records.next_attribute() {
                if attribute == Attribute::POSITION {
                    (count, self.has_vertex) = (count + 1, true);
                } else {
                    self.set(attribute.slot().into())?;
                }
            }
            let Some((face, pname, params)) = records.next_material() else {
                matches!(records.next_command()?, Command::End {}).then_some(())?;
                return self.ending(mode, count, records);
            };
            if self.repeated_color == Some((face, pname)) {
                continue;
            }
            let Meaning::Set(slots, _) = (Command::Materialfv { face, pname, params }).meaning()
            else {
                return None;
            };
            let is_first = !self.varying.intersects(Slots::MATERIALS);
            let is_color = Slots::material_colors(face, pname).is_some();
            self.repeated_color = (is_first && is_color).then_some((face, pname));
            self.set(slots)?;
        }
    }

    #[inline(always)]
    fn set(&mut self, slots: Slots) -> Option<()> {
        let is_late = self.has_vertex && !(slots - self.varying).is_empty();
        self.varying |= slots;
        (!is_late && !slots.contains(Attribute::EDGE_FLAG.slot())).then_some(())
    }

    fn ending(self, mode: Mode, count: usize, records: &Records<'_>) -> Option<MaterialRun> {
        (count > 0 && mode.is_whole(count))
            .then(|| MaterialRun { end: records.next_position(), ..self })
    }
}
