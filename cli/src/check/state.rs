//! The GL state that errors depend on, and that dlvm may ask about.

use dlvm::GlError::{InvalidOperation, StackOverflow, StackUnderflow};
use dlvm::gl::*;
use dlvm::{Attribute, Capabilities, Command, Query, Slot, Slots};
use dlvm_compiler::{Bits, Meaning, Setter, Transform};

use super::{Fault, require, rules};

// The stack depths are Mesa's, so that errors agree with what `--png` finds.
const MATRIX_DEPTH: u32 = 32;
const TEXTURE_MATRIX_DEPTH: u32 = 10;
const ATTRIB_DEPTH: u32 = 16;

type Values = [Bits; Slot::COUNT];

pub(super) struct State {
    is_in_primitive: bool,
    values: Values,
    /// Slots that may differ from `values`, through state that is not followed here.
    uncertain: Slots,
    /// The pushes on the modelview stack, the projection stack and each texture stack.
    pushes: [u32; 2 + Attribute::TEXTURE_UNITS as usize],
    attrib_stack: Vec<(Slots, Values)>,
}

impl Default for State {
    fn default() -> State {
        State {
            is_in_primitive: false,
            values: std::array::from_fn(|index| Slot::at(index as u32).initial()),
            uncertain: Slots::NONE,
            pushes: Default::default(),
            attrib_stack: Vec::new(),
        }
    }
}

fn is_allowed_in_primitive(command: &Command<'_>) -> bool {
    use Command::*;
    matches!(
        command,
        Attribute { .. }
            | Materialfv { .. }
            | End {}
            | Host { .. }
            | EvalCoord1f { .. }
            | EvalCoord2f { .. }
            | EvalPoint1 { .. }
            | EvalPoint2 { .. }
    )
}

impl State {
    pub fn capabilities() -> Capabilities {
        Capabilities {
            modelview_depth: MATRIX_DEPTH,
            projection_depth: MATRIX_DEPTH,
            attrib_depth: ATTRIB_DEPTH,
            ..Capabilities::default()
        }
    }

    pub fn require_outside(&self) -> Result<(), Fault> {
        require(!self.is_in_primitive, InvalidOperation, "it comes between glBegin and glEnd")
    }

    /// Runs a command, which has no effect if it fails.
    pub fn apply(&mut self, command: &Command<'_>) -> Result<(), Fault> {
        if !is_allowed_in_primitive(command) {
            self.require_outside()?;
        }
        rules::check(command)?;
        match (*command, command.meaning()) {
            (_, Meaning::Set(slots, bits)) => {
                slots.into_iter().for_each(|slot| self.values[slot.index()] = bits);
            }
            (_, Meaning::Select(slot, bits)) => {
                self.values[slot.index()] = bits;
                self.uncertain |= command.effects().writes - slot.into();
            }
            (_, Meaning::Transform(Transform::Push)) => {
                let (pushes, depth) = self.current_stack();
                require(*pushes + 1 < depth, StackOverflow, "the matrix stack is full")?;
                *pushes += 1;
            }
            (_, Meaning::Transform(Transform::Pop)) => {
                let (pushes, _) = self.current_stack();
                require(*pushes > 0, StackUnderflow, "no matrix has been pushed")?;
                *pushes -= 1;
            }
            (Command::PushAttrib { mask }, _) => {
                let has_room = self.attrib_stack.len() < ATTRIB_DEPTH as usize;
                require(has_room, StackOverflow, "the attribute stack is full")?;
                self.attrib_stack.push((Slots::saved_by(mask), self.values));
            }
            (Command::PopAttrib {}, _) => {
                let frame = self.attrib_stack.pop();
                let (saved, values) =
                    frame.ok_or(Fault(StackUnderflow, "no attributes have been pushed"))?;
                saved.into_iter().for_each(|slot| self.values[slot.index()] = values[slot.index()]);
            }
            (Command::Begin { .. }, _) => self.is_in_primitive = true,
            (Command::End {}, _) => {
                require(self.is_in_primitive, InvalidOperation, "there is no glBegin before it")?;
                self.is_in_primitive = false;
            }
            _ => {}
        }
        Ok(())
    }

    /// The pushes on the current matrix stack, and its depth.
    fn current_stack(&mut self) -> (&mut u32, u32) {
        let unit = self.values[Slot::ACTIVE_TEXTURE.index()][0] % Attribute::TEXTURE_UNITS;
        match self.values[Slot::MATRIX_MODE.index()][0] {
            GL_MODELVIEW => (&mut self.pushes[0], MATRIX_DEPTH),
            GL_PROJECTION => (&mut self.pushes[1], MATRIX_DEPTH),
            _ => (&mut self.pushes[2 + unit as usize], TEXTURE_MATRIX_DEPTH),
        }
    }

    pub fn answer(&self, query: Query) -> Option<[f64; 4]> {
        let whole = |number: u32| Some([number.into(); 4]);
        let slot = match query {
            Query::State(GL_MODELVIEW_STACK_DEPTH) => return whole(self.pushes[0] + 1),
            Query::State(GL_PROJECTION_STACK_DEPTH) => return whole(self.pushes[1] + 1),
            Query::State(GL_ATTRIB_STACK_DEPTH) => return whole(self.attrib_stack.len() as u32),
            Query::State(GL_POLYGON_MODE) => {
                let faces = [Slot::FRONT_POLYGON_MODE, Slot::BACK_POLYGON_MODE];
                return Some(std::array::from_fn(|i| self.values[faces[i % 2].index()][0].into()));
            }
            Query::State(pname) => Slots::ALL.into_iter().find(|slot| slot.query() == Some(pname)),
            Query::Material(face, pname) => Slots::MATERIALS
                .into_iter()
                .find(|slot| slot.setter() == Setter::Material(face, pname)),
        };
        let slot = slot.filter(|&slot| !self.uncertain.contains(slot))?;
        let is_float = matches!(slot.setter(), Setter::Attribute | Setter::Material(..))
            || matches!(slot, Slot::LINE_WIDTH | Slot::POINT_SIZE);
        let number = |bits| if is_float { f32::from_bits(bits).into() } else { f64::from(bits) };
        Some(self.values[slot.index()].map(number))
    }
}
