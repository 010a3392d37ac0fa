//! `--capture`: a script for each share group, which grows by one whole list at a time.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;

use dlvm::{Command, Record, Recording, ShareGroup};
use hashbrown::{HashMap, HashSet};

use super::{fingerprint, say};

/// A capture stops growing here. Some programs make different lists in every frame, for ever.
const MAX_BYTES: u64 = 1 << 30;

/// One share group's capture.
#[derive(Default)]
pub struct Capture {
    /// The process that it belongs to. After a `fork`, the child's lists go their own way.
    process: u32,
    /// None before the first list, and after a failure.
    path: Option<PathBuf>,
    /// The body of each name's last definition in the file.
    bodies: HashMap<u32, u64>,
    /// The last name that was written with each body.
    names: HashMap<u64, u32>,
    /// The names that the file's lists call.
    callees: HashSet<u32>,
    /// One of them has a `glCallLists`, whose names depend on the list base.
    may_call_any: bool,
}

impl Capture {
    /// Adds a list that has just been defined.
    pub fn add(&mut self, first_path: &Path, group: &ShareGroup, name: u32) {
        let result = if self.process == process::id() {
            self.write_all(group, vec![name])
        } else {
            *self = Capture { process: process::id(), ..Capture::default() };
            claim(first_path).and_then(|path| {
                self.path = Some(path);
                self.write_all(group, group.names())
            })
        };
        if let Err(error) = result {
            let path = self.path.take().unwrap_or(first_path.to_owned());
            say(format_args!("{} stops before list {name}: {error}", path.display()));
        }
    }

    /// Writes those of the lists that add anything, and the callees that were left out before.
    fn write_all(&mut self, group: &ShareGroup, names: Vec<u32>) -> io::Result<()> {
        let Some(path) = self.path.clone() else { return Ok(()) };
        let mut queue = VecDeque::from(names);
        while let Some(name) = queue.pop_front() {
            let Some(recording) = group.recording(name) else { continue };
            let (text, body) = script_of(name, &recording)?;
            if self.is_repeated(group, name, body) {
                continue;
            }
            append(&path, &text)?;
            self.bodies.insert(name, body);
            self.names.insert(body, name);
            let callees = self.note_callees(group, &recording);
            queue.extend(callees.into_iter().filter(|callee| !self.bodies.contains_key(callee)));
        }
        Ok(())
    }

    /// Whether a list is as it was, or is a deleted one again under a name that no list calls.
    fn is_repeated(&self, group: &ShareGroup, name: u32, body: u64) -> bool {
        match self.bodies.get(&name) {
            Some(&last) => last == body,
            None if self.may_call_any || self.callees.contains(&name) => false,
            None => self.names.get(&body).is_some_and(|&original| !group.contains(original)),
        }
    }

    /// Returns the names that no list in the file could call until now.
    fn note_callees(&mut self, group: &ShareGroup, recording: &Recording) -> Vec<u32> {
        let mut new = Vec::new();
        for (_, record) in recording.records() {
            match record {
                Record::Command(Command::CallList { list }) if self.callees.insert(list) => {
                    new.push(list)
                }
                Record::Command(Command::CallLists { .. }) if !self.may_call_any => {
                    self.may_call_any = true;
                    new.extend(group.names());
                }
                _ => {}
            }
        }
        new
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!("it would pass the limit of {MAX_BYTES} bytes"))
}

/// A list's text, and a fingerprint of it without the name.
fn script_of(name: u32, recording: &Recording) -> io::Result<(Vec<u8>, u64)> {
    // The text is several times as large, and must not use up the program's memory.
    if recording.bytes() as u64 > MAX_BYTES / 4 {
        return Err(too_large());
    }
    let mut text = Vec::new();
    dlvm_script::write_list(&mut text, name, recording)?;
    let body = text.splitn(2, |&byte| byte == b';').last().map_or(0, fingerprint);
    Ok((text, body))
}

/// Adds all of `text` or none. The file is not kept open: programs close what they do not know.
fn append(path: &Path, text: &[u8]) -> io::Result<()> {
    let mut file = File::options().append(true).open(path)?;
    let length = file.metadata()?.len();
    if length + text.len() as u64 > MAX_BYTES {
        return Err(too_large());
    }
    file.write_all(text).or_else(|error| file.set_len(length).and(Err(error)))
}

/// A file for one share group alone: `first_path` if no other has it, or a new one beside it.
fn claim(first_path: &Path) -> io::Result<PathBuf> {
    let mut header = Vec::new();
    dlvm_script::write_header(&mut header)?;
    let mut first = File::options().append(true).open(first_path)?;
    first.lock()?;
    let is_free = first.metadata()?.len() == header.len() as u64;
    if is_free {
        writeln!(first)?;
    }
    // Closing would not release the lock if another thread has forked meanwhile.
    first.unlock()?;
    if is_free {
        return Ok(first_path.to_owned());
    }
    let mut number = 1;
    loop {
        number += 1;
        let mut extension = OsString::from(format!("{number}."));
        extension.push(first_path.extension().unwrap_or("dl".as_ref()));
        let path = first_path.with_extension(extension);
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            created => created?.write_all(&header)?,
        }
        say(format_args!("another share group's lists are captured in {}", path.display()));
        return Ok(path);
    }
}
