//! GL state as a table that is cheap to copy and compare.

use std::fmt;
use std::hash::{BuildHasher, Hash};

use dlvm::gl::name_of;
use rustc_hash::FxBuildHasher;

/// Compared bit for bit. Larger state is stored as its [`digest`].
pub type Value = [u32; 4];

/// One piece of state.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    /// The enumerant that queries it, or one that is close.
    pub name: u32,
    /// The face, light, unit and so on that it belongs to.
    pub of: [u32; 3],
    /// The `glPushAttrib` groups that save it.
    pub groups: u32,
}

impl Key {
    pub const fn new(name: u32, groups: u32) -> Key {
        Key { name, of: [0; 3], groups }
    }

    pub const fn of(self, owner: u32) -> Key {
        Key { of: [owner, self.of[0], self.of[1]], ..self }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:x?}", name_of(self.name).unwrap_or("?"), self.of)
    }
}

pub const fn word(value: u32) -> Value {
    [value, 0, 0, 0]
}

pub fn bits(floats: [f32; 4]) -> Value {
    floats.map(f32::to_bits)
}

fn hash(value: impl Hash) -> u64 {
    // The hasher is nearly linear, so sums of its results would cancel without more mixing.
    fastrand::Rng::with_seed(FxBuildHasher.hash_one(value)).u64(..)
}

pub fn digest(value: impl Hash) -> Value {
    bytemuck::cast([hash(value), 0])
}

/// A set of values.
#[derive(Clone, Default, PartialEq)]
pub struct Values {
    sum: u64,
    entries: Vec<(Key, Value)>,
}

impl Values {
    fn find(&self, key: Key) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&key, |entry| entry.0)
    }

    /// The value, which is 0 if it was never set.
    pub fn get(&self, key: Key) -> Value {
        self.find(key).map_or([0; 4], |at| self.entries[at].1)
    }

    /// The value of the first piece with this name.
    pub fn named(&self, name: u32) -> Option<Value> {
        self.iter().find(|(key, _)| key.name == name).map(|(_, value)| value)
    }

    pub fn set(&mut self, key: Key, value: Value) {
        self.sum ^= hash((key, value));
        match self.find(key) {
            Ok(at) => self.sum ^= hash(std::mem::replace(&mut self.entries[at], (key, value))),
            Err(at) => self.entries.insert(at, (key, value)),
        }
    }

    pub fn remove_if(&mut self, condition: impl Fn(Key, Value) -> bool) {
        let removed = self.entries.extract_if(.., |&mut (key, value)| condition(key, value));
        self.sum = removed.fold(self.sum, |sum, entry| sum ^ hash(entry));
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, Value)> {
        self.entries.iter().copied()
    }

    /// Takes the values in the groups of `mask` from `saved`.
    pub fn restore(&mut self, saved: &Values, mask: u32) {
        self.remove_if(|key, _| key.groups & mask != 0);
        self.extend(saved.iter().filter(|(key, _)| key.groups & mask != 0));
    }

    /// A hash of the values as they would be after these changes to some that are present.
    pub fn hash_with(&self, changes: impl Iterator<Item = (Key, Value)>) -> u64 {
        changes
            .fold(self.sum, |sum, (key, new)| sum ^ hash((key, self.get(key))) ^ hash((key, new)))
    }

    /// Says how `other` differs from these.
    pub fn differences(&self, other: &Values) -> String {
        let mut keys: Vec<Key> = self.iter().chain(other.iter()).map(|(key, _)| key).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.retain(|&key| self.get(key) != other.get(key));
        let line = |&key| format!("\n  {key} is {:x?}, not {:x?}", other.get(key), self.get(key));
        keys.iter().map(line).collect()
    }
}

impl Extend<(Key, Value)> for Values {
    fn extend<I: IntoIterator<Item = (Key, Value)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(key, value)| self.set(key, value));
    }
}

impl FromIterator<(Key, Value)> for Values {
    fn from_iter<I: IntoIterator<Item = (Key, Value)>>(entries: I) -> Values {
        let mut values = Values::default();
        values.extend(entries);
        values
    }
}
