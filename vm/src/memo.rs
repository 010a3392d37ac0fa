//! Streams that keep coming back.
//!
//! A parent that colours or places its children makes the same stream in every frame. The calls
//! still run, and write its recipe. A recipe that is seen twice has its vertices put in the store,
//! and is drawn from there afterwards. The vertices are the same either way, so the pixels are too.

use std::hash::BuildHasher;
use std::ops::Range;

use dlvm_compiler::Layout;
use hashbrown::{DefaultHashBuilder, HashMap, HashSet};

use crate::Backend;
use crate::store::{Allocation, Store};
use crate::stream::Stream;

/// Time is counted in streamed vertices. What is not used for a whole period is dropped, which also
/// bounds what is kept.
const PERIOD: usize = 1 << 20;
/// A stream counts for at least this many, which bounds the number of entries.
const LEAST_VERTICES: usize = 64;
/// After a period in which under a quarter was found, no recipes are written for this many.
const RESTING_PERIODS: u8 = 15;

struct Entry {
    layout: Layout,
    recipe: Box<[u32]>,
    allocation: Allocation,
    is_used: bool,
}

#[derive(Default)]
pub(crate) struct Memo {
    hasher: DefaultHashBuilder,
    /// These two are keyed by the hash of a recipe.
    seen: HashSet<u64>,
    entries: HashMap<u64, Entry>,
    streamed: usize,
    found: usize,
    rest: u8,
}

impl Memo {
    #[inline(always)]
    pub fn wants_recipes(&self) -> bool {
        self.rest == 0
    }

    /// Where a finished stream is in the store, if it is or deserves to be.
    pub fn find(
        &mut self,
        stream: &mut Stream,
        store: &mut Store,
        backend: &mut impl Backend,
    ) -> Option<Range<u32>> {
        if self.streamed >= PERIOD {
            self.end_period(store, backend);
        }
        let (layout, weight) = (stream.layout(), stream.count().max(LEAST_VERTICES));
        self.streamed += weight;
        let recipe = stream.recipe().filter(|recipe| !recipe.is_empty())?;
        let hash = self.hasher.hash_one((layout, recipe));
        if let Some(entry) = self.entries.get_mut(&hash) {
            (entry.layout == layout && *entry.recipe == *recipe).then_some(())?;
            (entry.is_used, self.found) = (true, self.found + weight);
            return Some(entry.allocation.positions.clone());
        }
        if self.seen.insert(hash) {
            return None;
        }
        let recipe = recipe.into();
        let batch = stream.make(store);
        let allocation = store.insert(backend, batch)?;
        let positions = allocation.positions.clone();
        self.entries.insert(hash, Entry { layout, recipe, allocation, is_used: true });
        self.found += weight;
        Some(positions)
    }

    #[cold]
    fn end_period(&mut self, store: &mut Store, backend: &mut impl Backend) {
        self.rest = match self.rest {
            0 if self.found < self.streamed / 4 => RESTING_PERIODS,
            rest => rest.saturating_sub(1),
        };
        (self.streamed, self.found) = (0, 0);
        self.drop_where(store, backend, |entry| !std::mem::take(&mut entry.is_used));
    }

    /// Drops everything, as must be done before the place of a mesh that was copied is reused.
    pub fn clear(&mut self, store: &mut Store, backend: &mut impl Backend) {
        self.drop_where(store, backend, |_| true);
    }

    fn drop_where(
        &mut self,
        store: &mut Store,
        backend: &mut impl Backend,
        mut is_dropped: impl FnMut(&mut Entry) -> bool,
    ) {
        self.seen = HashSet::new();
        for (_, entry) in self.entries.extract_if(|_, entry| is_dropped(entry)) {
            store.remove(backend, &entry.allocation);
        }
        self.entries.shrink_to_fit();
    }
}
