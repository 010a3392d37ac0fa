//! `glBegin` blocks that set materials between their vertices.
//!
//! GL has no array of materials, so no draw call can stand for these. A backend may still have a
//! way of its own to compile them, as a driver's display lists are.

use super::{Record, Records};
use crate::{Attribute, Bits, Command, Meaning, Mode, Slot, Slots, float_bits};

/// Consecutive blocks that are simple enough for any driver's lists to get right: every primitive
/// is whole, and whatever changes is first set before the first vertex.
#[derive(Clone, Debug, Default)]
pub struct MaterialRun {
    /// The position after the last block.
    pub end: u32,
    /// The values that the blocks leave.
    pub finals: Vec<(Slot, Bits)>,
    varying: Slots,
    has_vertex: bool,
}

impl MaterialRun {
    /// The longest run at the start of `records`, if there is one.
    pub fn find(mut records: Records<'_>) -> Option<MaterialRun> {
        let mut run = MaterialRun::default();
        while let Some(longer) = run.clone().with_block(&mut records) {
            run = longer;
            run.varying.intersects(Slots::MATERIALS).then_some(())?;
        }
        run.has_vertex.then_some(run)
    }

    fn with_block(mut self, records: &mut Records<'_>) -> Option<MaterialRun> {
        let mode = match records.next()?.1 {
            Record::Command(Command::Begin { mode }) => Mode::from_gl(mode)?,
            Record::Primitive(primitive) if self.has_vertex && !primitive.from_arrays => {
                for (attribute, value) in primitive.final_attributes() {
                    self.set(attribute.slot().into(), float_bits(value))?;
                }
                return self.ending(primitive.mode, primitive.count, records);
            }
            _ => return None,
        };
        let mut count = 0;
        loop {
            while let Some((attribute, value)) = records.next_attribute() {
                if attribute == Attribute::POSITION {
                    (count, self.has_vertex) = (count + 1, true);
                } else {
                    self.set(attribute.slot().into(), float_bits(attribute.canonical(value)))?;
                }
            }
            let command = &records.next_command();
            let command = command.as_ref()?;
            match (command, command.meaning()) {
                (Command::End {}, _) => return self.ending(mode, count, records),
                (Command::Materialfv { .. }, Meaning::Set(slots, bits)) => self.set(slots, bits)?,
                _ => return None,
            }
        }
    }

    fn set(&mut self, slots: Slots, bits: Bits) -> Option<()> {
        let is_late = self.has_vertex && !(slots - self.varying).is_empty();
        (!is_late && !slots.contains(Attribute::EDGE_FLAG.slot())).then_some(())?;
        self.finals.extend((slots - self.varying).into_iter().map(|slot| (slot, bits)));
        self.varying |= slots;
        self.finals
            .iter_mut()
            .filter(|(slot, _)| slots.contains(*slot))
            .for_each(|(_, value)| *value = bits);
        Some(())
    }

    fn ending(self, mode: Mode, count: usize, records: &Records<'_>) -> Option<MaterialRun> {
        (count > 0 && mode.is_whole(count))
            .then(|| MaterialRun { end: records.next_position(), ..self })
    }
}
