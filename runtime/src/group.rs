//! Share groups: the names and recordings that several contexts see.
//!
//! Each context keeps its own table of lists and its own compiled code, so calls take no lock. It
//! picks up other contexts' changes before its next top-level call.

use std::mem::take;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dlvm_compiler::{NameMap, Recording};
use rangemap::RangeInclusiveSet;

use crate::{LimitExceeded, Limits};

/// A context that falls this far behind compares all its lists instead.
const MAX_BACKLOG: usize = 1 << 16;

/// Lists that contexts share, on any threads. Clones refer to the same group.
#[derive(Clone, Default)]
pub struct ShareGroup {
    shared: Arc<Mutex<Shared>>,
    limits: Limits,
}

/// Tells a context that it has something to do before its next call.
#[derive(Default)]
pub(crate) struct Signal(AtomicBool);

impl Signal {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Release);
    }

    #[inline(always)]
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn lower(&self) {
        self.0.swap(false, Ordering::Acquire);
    }
}

#[derive(Default)]
struct Shared {
    lists: NameMap<Option<Arc<Recording>>>,
    /// Every name that is a list, including the empty ones from `glGenLists`.
    used: RangeInclusiveSet<u32>,
    highest_ever: u32,
    bytes: u64,
    members: Vec<Member>,
}

struct Member {
    signal: Arc<Signal>,
    changed: Vec<u32>,
    is_far_behind: bool,
}

/// A name's new definition, if it has one.
pub(crate) type Change = (u32, Option<Arc<Recording>>);

fn size_of_list(recording: &Option<Arc<Recording>>) -> u64 {
    recording
        .as_ref()
        .map_or(0, |recording| recording.bytes() as u64 + u64::from(Limits::WORK_PER_CALL))
}

impl Shared {
    fn replace(&mut self, author: &Arc<Signal>, name: u32, recording: Option<Arc<Recording>>) {
        self.bytes += size_of_list(&recording);
        self.bytes -= size_of_list(&self.lists.replace(name, recording));
        for member in self.members.iter_mut().filter(|member| !Arc::ptr_eq(&member.signal, author))
        {
            member.is_far_behind |= member.changed.len() == MAX_BACKLOG;
            if !member.is_far_behind {
                member.changed.push(name);
            }
            member.signal.raise();
        }
    }

    fn mark_used(&mut self, names: RangeInclusive<u32>) {
        self.highest_ever = self.highest_ever.max(*names.end());
        self.used.insert(names);
    }
}

impl ShareGroup {
    /// An empty group.
    pub fn new(limits: Limits) -> ShareGroup {
        ShareGroup { shared: Arc::default(), limits }
    }

    /// The group's limits.
    #[inline]
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn join(&self) -> Arc<Signal> {
        let signal = Arc::new(Signal(AtomicBool::new(true)));
        self.lock().members.push(Member {
            signal: Arc::clone(&signal),
            changed: Vec::new(),
            is_far_behind: true,
        });
        signal
    }

    pub(crate) fn leave(&self, signal: &Arc<Signal>) {
        self.lock().members.retain(|member| !Arc::ptr_eq(&member.signal, signal));
    }

    /// The names that other members may have changed, given the names that the caller has.
    pub(crate) fn changes(
        &self,
        signal: &Arc<Signal>,
        own_names: impl Iterator<Item = u32>,
    ) -> Vec<Change> {
        let shared = &mut *self.lock();
        let Some(member) =
            shared.members.iter_mut().find(|member| Arc::ptr_eq(&member.signal, signal))
        else {
            return Vec::new();
        };
        let mut names = take(&mut member.changed);
        if take(&mut member.is_far_behind) {
            names.extend(own_names.chain(shared.lists.iter().map(|(name, _)| name)));
        }
        names.into_iter().map(|name| (name, shared.lists.get(name).cloned().flatten())).collect()
    }

    /// Returns the new definition, or `None` if it repeats the old one. That one then stays, with
    /// all that was compiled from it, since many programs record the same list in every frame.
    pub(crate) fn define(
        &self,
        author: &Arc<Signal>,
        list: u32,
        recording: Recording,
    ) -> Result<Option<Arc<Recording>>, LimitExceeded> {
        let mut shared = self.lock();
        if shared.lists.get(list).and_then(Option::as_ref).is_some_and(|old| recording.repeats(old))
        {
            return Ok(None);
        }
        let recording = Some(Arc::new(recording));
        let old_size = shared.lists.get(list).map_or(0, size_of_list);
        if shared.bytes - old_size + size_of_list(&recording) > self.limits.total_bytes {
            return Err(LimitExceeded::TotalBytes { list, limit: self.limits.total_bytes });
        }
        if old_size == 0 && !shared.used.contains(&list) {
            shared.mark_used(list..=list);
        }
        shared.replace(author, list, recording.clone());
        Ok(recording)
    }

    /// Deletes a range of names, and returns those that had a definition.
    pub(crate) fn delete(&self, author: &Arc<Signal>, names: RangeInclusive<u32>) -> Vec<u32> {
        let mut shared = self.lock();
        let defined = shared.lists.names_in(names.clone());
        defined.iter().for_each(|&name| shared.replace(author, name, None));
        shared.used.remove(names);
        defined
    }

    /// Reserves `count` consecutive names. Like Mesa it reuses none until it must, so a program
    /// that keeps a stale name behaves the same.
    pub(crate) fn reserve(&self, count: u32) -> Option<u32> {
        let mut shared = self.lock();
        let first = match shared.highest_ever.checked_add(count) {
            Some(_) => shared.highest_ever + 1,
            None => *shared
                .used
                .gaps(&(1..=u32::MAX))
                .find(|gap| gap.end() - gap.start() >= count - 1)?
                .start(),
        };
        shared.mark_used(first..=first + (count - 1));
        Some(first)
    }

    /// Whether a name is a list.
    pub fn contains(&self, name: u32) -> bool {
        self.lock().used.contains(&name)
    }

    /// A list as it was recorded. A name fresh from `glGenLists` has no recording.
    pub fn recording(&self, name: u32) -> Option<Arc<Recording>> {
        self.lock().lists.get(name).cloned().flatten()
    }

    /// The names that have a recording, in order.
    pub fn names(&self) -> Vec<u32> {
        let mut names = self.lock().lists.names_in(0..=u32::MAX);
        names.sort_unstable();
        names
    }
}
