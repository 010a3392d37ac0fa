//! Warnings, each given once however often it applies.

use hashbrown::HashMap;

use crate::{Diagnostic, Location};

#[derive(Default)]
pub(crate) struct Notes {
    /// For each subject, its first warning and how many more there were.
    by_subject: HashMap<String, (Box<Diagnostic>, u64)>,
}

impl Notes {
    pub fn add(&mut self, at: Location, subject: &str, message: impl FnOnce() -> String) {
        match self.by_subject.get_mut(subject) {
            Some((_, repeats)) => *repeats += 1,
            None => _ = self.by_subject.insert(subject.to_owned(), (at.warning(message()), 0)),
        }
    }

    /// Notes the functions that a `dlvmHost` names.
    pub fn uncaptured(&mut self, names: &[u8], at: Location) {
        let is_name = |name: &&str| !name.is_empty() && name.bytes().all(|b| b.is_ascii_graphic());
        let mut names: Vec<_> =
            str::from_utf8(names).unwrap_or("").split(' ').filter(is_name).collect();
        if names.is_empty() {
            names.push("a command");
        }
        for name in names {
            self.add(at, name, || format!("{name:.64} could not be captured, and is not run"));
        }
    }

    pub fn in_order(&self) -> Vec<Diagnostic> {
        let with_count = |(first, repeats): &(Box<Diagnostic>, u64)| Diagnostic {
            message: match repeats {
                0 => first.message.clone(),
                _ => format!("{} ({} times)", first.message, repeats + 1),
            },
            ..(**first).clone()
        };
        let mut all: Vec<_> = self.by_subject.values().map(with_count).collect();
        all.sort_by(|a, b| (a.location, &a.message).cmp(&(b.location, &b.message)));
        all
    }
}
