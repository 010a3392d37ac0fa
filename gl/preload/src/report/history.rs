//! Figures for a name over all its definitions.
//!
//! A context has figures only for current definitions, but programs redefine their hottest lists in
//! every frame, and delete them before they exit.

use std::cmp::Reverse;
use std::mem::take;

use dlvm::ListStats;
use hashbrown::{HashMap, HashSet};

/// This many deleted lists are remembered.
const DELETED_LISTS: usize = 100;

#[derive(Default)]
pub struct History {
    /// The names that were defined since the last update.
    defined: HashSet<u32>,
    /// For each live name, the calls of its earlier definitions.
    earlier_calls: HashMap<u32, u64>,
}

impl History {
    pub fn note_definition(&mut self, name: u32) {
        self.defined.insert(name);
    }

    /// Brings `lists` up to date with the context's own figures.
    pub fn update(&mut self, lists: &mut Vec<ListStats>, live: Vec<ListStats>) {
        let (defined, earlier_calls) = (take(&mut self.defined), take(&mut self.earlier_calls));
        let called = lists.drain(..).filter(|list| list.calls > 0);
        let mut old: HashMap<_, _> = called.map(|list| (list.name, list)).collect();
        for mut list in live {
            if let Some(before) = old.remove(&list.name) {
                let earlier = earlier_calls.get(&list.name).copied().unwrap_or(0);
                // A count falls when another context has redefined the list.
                let is_new = defined.contains(&list.name) || earlier + list.calls < before.calls;
                let earlier = if is_new { before.calls } else { earlier };
                self.earlier_calls.insert(list.name, earlier);
                if list.calls == 0 {
                    list = before;
                } else {
                    list.calls += earlier;
                }
            }
            lists.push(list);
        }
        let mut deleted: Vec<_> = old.into_values().collect();
        deleted.sort_by_key(|list| (Reverse(list.calls), list.name));
        lists.extend(deleted.into_iter().take(DELETED_LISTS));
    }
}
