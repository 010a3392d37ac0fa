//! What `run` does and notes while the script goes by.

use std::collections::BTreeSet;
use std::io::{self, Write};

use dlvm::{Command, DumpOptions};
use dlvm_script::{Call, Location, write_dump};

use super::picture::Size;
use crate::options::DumpFlags;
use crate::session::{Definition, Watcher};

pub(super) struct RunWatcher<'a> {
    flags: &'a DumpFlags,
    dumps: &'a mut dyn Write,
    undefined: BTreeSet<u32>,
    /// Whether the script calls a list outside any list.
    pub calls_lists: bool,
    pub frames: u64,
    /// The smallest picture that holds every viewport.
    pub viewport: Option<Size>,
}

impl<'a> RunWatcher<'a> {
    pub fn new(flags: &'a DumpFlags, dumps: &'a mut dyn Write) -> Self {
        let undefined = flags.list.iter().copied().collect();
        RunWatcher { flags, dumps, undefined, calls_lists: false, frames: 0, viewport: None }
    }

    /// The lists that were asked for and never seen.
    pub fn undefined(&self) -> impl Iterator<Item = u32> {
        self.undefined.iter().copied()
    }
}

impl Watcher for RunWatcher<'_> {
    #[inline]
    fn called(&mut self, call: &Call<'_>, _: Location, position: Option<u32>) {
        match *call {
            Call::Command(Command::CallList { .. } | Command::CallLists { .. }) => {
                self.calls_lists |= position.is_none();
            }
            Call::Command(Command::Viewport { x, y, width, height }) => {
                let needed = Size::new(x.saturating_add(width), y.saturating_add(height));
                self.viewport = needed.into_iter().chain(self.viewport).reduce(Size::union);
            }
            Call::SwapBuffers => self.frames += 1,
            _ => {}
        }
    }

    fn defined(&mut self, definition: &Definition<'_>) -> io::Result<()> {
        let Definition { name, recording, optimizer, .. } = *definition;
        if !self.flags.selects(name) {
            return Ok(());
        }
        self.undefined.remove(&name);
        let options = DumpOptions { full: self.flags.dump_data, optimizer };
        write_dump(self.dumps, name, recording, &self.flags.dump_ir, options)
    }
}
