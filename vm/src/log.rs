//! A vector that grows only when it is told to.
//!
//! Code that only pushes then makes no calls, and saves no registers for them.

use std::ops::Deref;

pub(crate) struct Log<T> {
    items: Vec<T>,
    len: usize,
}

impl<T> Default for Log<T> {
    fn default() -> Log<T> {
        Log { items: Vec::new(), len: 0 }
    }
}

impl<T: Copy> Log<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.len < self.items.len()
    }

    /// Makes room for one more, with places that hold `filler` until they are used.
    pub fn make_room(&mut self, filler: T) {
        if !self.has_room() {
            self.items.resize(2 * self.len + 8, filler);
        }
    }

    /// Adds an item, for which there is room.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        debug_assert!(self.has_room());
        if let Some(place) = self.items.get_mut(self.len) {
            *place = item;
            self.len += 1;
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        let item = *self.items.get(self.len.wrapping_sub(1))?;
        self.len -= 1;
        Some(item)
    }

    /// Goes back to an earlier length.
    #[inline(always)]
    pub fn rewind(&mut self, len: usize) {
        debug_assert!(len <= self.len);
        self.len = len;
    }
}

impl<T> Deref for Log<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}
