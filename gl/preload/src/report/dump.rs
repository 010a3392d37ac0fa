//! `--dump-ir`: each list as it is defined.

use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use dlvm::{DumpOptions, OptimizerOptions, Recording};
use hashbrown::HashMap;

use super::{fingerprint, say, write_to_standard_error};
use crate::settings::SETTINGS;

/// One share group's dumps.
#[derive(Default)]
pub struct Dumps {
    /// Counts the process's groups that have dumped a list, from 1.
    number: Option<u32>,
    /// The last dump of each name, which is not repeated.
    written: HashMap<u32, u64>,
    has_failed: bool,
}

impl Dumps {
    /// Dumps a list, if it is one that was asked for.
    pub fn add(&mut self, name: u32, recording: &Recording, optimizer: OptimizerOptions) {
        let is_selected = SETTINGS.dump_lists.is_empty() || SETTINGS.dump_lists.contains(&name);
        if is_selected
            && !SETTINGS.dump_stages.is_empty()
            && !self.has_failed
            && let Err(error) = self.write(name, recording, optimizer)
        {
            self.has_failed = true;
            say(format_args!("the dumps stop before list {name}: {error}"));
        }
    }

    fn write(
        &mut self,
        name: u32,
        recording: &Recording,
        optimizer: OptimizerOptions,
    ) -> io::Result<()> {
        static GROUPS: AtomicU32 = AtomicU32::new(1);
        let mut text = Vec::new();
        let number = *self.number.get_or_insert_with(|| GROUPS.fetch_add(1, Relaxed));
        if number > 1 {
            writeln!(text, "// share group {number}")?;
        }
        let options = DumpOptions { full: SETTINGS.dump_data, optimizer };
        dlvm_script::write_dump(&mut text, name, recording, &SETTINGS.dump_stages, options)?;
        let print = fingerprint(&text);
        if self.written.insert(name, print) == Some(print) {
            return Ok(());
        }
        match &SETTINGS.dump_file {
            Some(path) => File::options().append(true).open(path)?.write_all(&text),
            None => write_to_standard_error(&text),
        }
    }
}
