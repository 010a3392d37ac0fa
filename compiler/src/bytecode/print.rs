//! Bytecode as text.

use std::fmt::{self, Display, Formatter};

use super::Op;
use crate::ir::write_slot_value;
use crate::{Command, Recording};

/// Ops ready for printing.
pub struct Disassembly<'a> {
    /// The ops.
    pub ops: &'a [Op],
    /// The recording that they refer to.
    pub recording: &'a Recording,
}

impl Display for Disassembly<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, op) in self.ops.iter().enumerate() {
            write!(f, "{index:5}  ")?;
            match *op {
                Op::SetAttribute { slot, value } | Op::Set { slot, value } => {
                    write!(f, "set {slot} ")?;
                    write_slot_value(f, slot, &value)?;
                }
                Op::Draw { start, end, mesh, .. } => {
                    write!(f, "draw mesh{mesh}, {} indices", end - start)?
                }
                Op::DrawPieces { mesh } => write!(f, "draw mesh{mesh} in pieces")?,
                Op::Cull { sphere: [x, y, z, radius] } => {
                    write!(f, "cull ({x}, {y}, {z}) radius {radius}")?
                }
                Op::Call { name, .. } => write!(f, "call {name}")?,
                Op::Guard { matrix_room, attrib_room, .. } => {
                    write!(f, "guard matrix_room {matrix_room}, attrib_room {attrib_room}")?;
                }
                Op::Save { slot, .. } => write!(f, "save {slot}")?,
                Op::Restore { slot } => write!(f, "restore {slot}")?,
                Op::Repeat { len, times } => write!(f, "repeat {len} ops, {times} times")?,
                Op::Command { at } | Op::CallLists { at, .. } => {
                    write!(f, "{:.16}", self.recording.command(at))?
                }
                Op::Replay { at, resume } => {
                    write!(f, "replay {} records", self.recording.records_in(at..resume).count())?;
                }
                _ => {
                    if let Some(transform) = op.transform() {
                        write!(
                            f,
                            "{}",
                            Command::from(transform.map(|at| self.recording.matrix(at)))
                        )?;
                    }
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
