//! From positions in a recording to places in the script.

use dlvm::Command;
use dlvm_script::{Call, Location};

#[derive(Default)]
pub(super) struct SourceMap {
    /// Each statement that added records, after the position at which they end.
    ends: Vec<(u32, Location)>,
    /// The commands that went into the list.
    pub commands: u64,
}

impl SourceMap {
    /// Takes note of a call after which the open list is at `position`.
    #[inline]
    pub fn note(&mut self, call: &Call<'_>, at: Location, position: u32) {
        match call {
            Call::NewList { .. } if position == 0 => *self = SourceMap::default(),
            Call::Command(_) | Call::Draw { .. } => self.commands += 1,
            _ => {}
        }
        // The position stays at an open primitive until it ends, but the record is its glBegin's.
        let end = position + u32::from(matches!(call, Call::Command(Command::Begin { .. })));
        let last = self.ends.last().map_or(0, |&(last, _)| last);
        if end > last {
            self.ends.push((end, at));
        }
    }

    pub fn location(&self, position: u32) -> Location {
        let index = self.ends.partition_point(|&(end, _)| end <= position);
        self.ends.get(index).or(self.ends.last()).map(|&(_, at)| at).unwrap_or_default()
    }
}
