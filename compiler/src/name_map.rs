//! A map from list names: an array for the low names that programs usually use, hashed above.

use std::ops::RangeInclusive;

use hashbrown::HashMap;

/// Names below this are in the array however few of them are used.
const ALWAYS_DENSE: usize = 1 << 14;
/// Beyond that, the array may have this many places for each entry.
const MAX_SPARSENESS: usize = 4;

/// A type whose default value stands for no entry.
pub trait Vacancy: Default {
    /// Whether this is the default value.
    fn is_vacant(&self) -> bool;
}

impl<T> Vacancy for Option<T> {
    #[inline(always)]
    fn is_vacant(&self) -> bool {
        self.is_none()
    }
}

/// A map whose memory is linear in its entries, whatever their names.
#[derive(Clone, Default)]
pub struct NameMap<T> {
    dense: Vec<T>,
    sparse: HashMap<u32, T>,
    len: usize,
}

impl<T: Vacancy> NameMap<T> {
    /// The entries for the names from 0 up, vacant or not.
    #[inline(always)]
    pub fn dense(&self) -> &[T] {
        &self.dense
    }

    /// Whether any entry is beyond the array.
    #[inline(always)]
    pub fn hashes_names(&self) -> bool {
        !self.sparse.is_empty()
    }

    /// The number of entries.
    pub fn count(&self) -> usize {
        self.len
    }

    /// The place for a name, which may be vacant.
    #[inline(always)]
    pub fn get(&self, name: u32) -> Option<&T> {
        self.get_if(name, || true)
    }

    /// The same, but a name beyond the array is looked for only if it `may_be_there`.
    #[inline(always)]
    pub fn get_if(&self, name: u32, may_be_there: impl FnOnce() -> bool) -> Option<&T> {
        let hashed = || (self.hashes_names() && may_be_there()).then(|| self.get_sparse(name))?;
        self.dense.get(name as usize).or_else(hashed)
    }

    #[inline(never)]
    fn get_sparse(&self, name: u32) -> Option<&T> {
        self.sparse.get(&name)
    }

    /// The place for a name. Whether it is vacant must not change.
    pub fn get_mut(&mut self, name: u32) -> Option<&mut T> {
        self.dense.get_mut(name as usize).or_else(|| self.sparse.get_mut(&name))
    }

    /// Replaces a name's entry, and returns the old one. Either may be vacant.
    pub fn replace(&mut self, name: u32, entry: T) -> T {
        let index = name as usize;
        if index >= self.dense.len()
            && !entry.is_vacant()
            && index < ALWAYS_DENSE + MAX_SPARSENESS * self.len
        {
            self.grow((index + 1).max(self.dense.len() + self.dense.len() / 4));
        }
        self.len += usize::from(!entry.is_vacant());
        let old = match self.dense.get_mut(index) {
            Some(place) => std::mem::replace(place, entry),
            None if entry.is_vacant() => self.sparse.remove(&name).unwrap_or_default(),
            None => self.sparse.insert(name, entry).unwrap_or_default(),
        };
        self.len -= usize::from(!old.is_vacant());
        if self.len == 0 && self.dense.len() + self.sparse.capacity() > 2 * ALWAYS_DENSE {
            *self = NameMap::default();
        }
        old
    }

    fn grow(&mut self, len: usize) {
        self.dense.reserve_exact(len - self.dense.len());
        self.dense.resize_with(len, T::default);
        for (name, entry) in self.sparse.extract_if(|&name, _| (name as usize) < len) {
            self.dense[name as usize] = entry;
        }
    }

    /// The entries, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        let dense = self.dense.iter().enumerate().map(|(name, entry)| (name as u32, entry));
        dense
            .filter(|(_, entry)| !entry.is_vacant())
            .chain(self.sparse.iter().map(|(&name, entry)| (name, entry)))
    }

    /// The names in a range that have entries. The time does not depend on how wide the range is.
    pub fn names_in(&self, range: RangeInclusive<u32>) -> Vec<u32> {
        if (range.end().saturating_sub(*range.start()) as usize)
            < self.dense.len() + self.sparse.len()
        {
            range.filter(|&name| self.get(name).is_some_and(|entry| !entry.is_vacant())).collect()
        } else {
            self.iter().map(|(name, _)| name).filter(|name| range.contains(name)).collect()
        }
    }
}

#[test]
fn entries_move_into_the_array_as_it_grows() {
    let mut map = NameMap::<Option<u32>>::default();
    let names = (20_000..30_000).chain([u32::MAX]);
    names.clone().for_each(|name| assert_eq!(map.replace(name, Some(name)), None));
    assert!(map.dense().len() >= 30_000 && map.dense().len() < 40_000);
    assert!(names.clone().all(|name| map.get(name) == Some(&Some(name))));
    assert_eq!(map.names_in(29_999..=u32::MAX), [29_999, u32::MAX]);
}
