//! Names for dlvm's buffers that the application will not pick for its own.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashSet;

use crate::Functions;

/// Old programs choose small names without `glGenBuffers`. dlvm does the same with large ones,
/// going down, since drivers generate names going up from the lowest or the highest in use.
const NAMES: Range<u32> = (1 << 20) - (1 << 16)..1 << 20;

/// dlvm's buffers and driver lists in one GL share group.
#[derive(Default)]
pub struct HiddenObjects {
    inner: Mutex<Inner>,
    changes: AtomicU64,
}

#[derive(Default)]
struct Inner {
    in_use: HashSet<u32>,
    free: Vec<u32>,
    /// How many of the names have been tried.
    tried: u32,
    /// Buffers of contexts that were destroyed while they were not current.
    orphans: Vec<u32>,
    /// Driver lists that nothing refers to any more.
    orphan_lists: Vec<u32>,
    surrenders: u64,
}

impl HiddenObjects {
    fn lock(&self) -> MutexGuard<'_, Inner> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether dlvm has a buffer of this name.
    #[inline]
    pub fn contains(&self, name: u32) -> bool {
        NAMES.contains(&name) && self.lock().in_use.contains(&name)
    }

    /// Leaves a name to the application from now on, and says whether dlvm was using it. If so,
    /// every context must release its buffers before it draws again.
    #[inline]
    pub fn surrender(&self, name: u32) -> bool {
        NAMES.contains(&name) && {
            let mut inner = self.lock();
            inner.free.retain(|&free| free != name);
            let was_in_use = inner.in_use.remove(&name);
            inner.surrenders += u64::from(was_in_use);
            self.changes.fetch_add(1, Ordering::Release);
            was_in_use
        }
    }

    /// A number that grows whenever a name is surrendered or an object is orphaned.
    #[inline]
    pub fn changes(&self) -> u64 {
        self.changes.load(Ordering::Acquire)
    }

    /// How often [`HiddenObjects::surrender`] has returned true.
    pub fn surrenders(&self) -> u64 {
        self.lock().surrenders
    }

    /// # Safety
    /// A context of the group is current.
    pub(crate) unsafe fn allocate(&self, gl: &Functions) -> Option<u32> {
        let mut inner = self.lock();
        let name = inner.free.pop().or_else(|| {
            // SAFETY: the caller's promise.
            let is_unused = |&name: &u32| unsafe { (gl.IsBuffer)(name) } == 0;
            let name = NAMES.rev().skip(inner.tried as usize).find(is_unused)?;
            inner.tried = NAMES.end - name;
            Some(name)
        })?;
        inner.in_use.insert(name);
        Some(name)
    }

    /// Marks a buffer for [`HiddenObjects::delete_orphans`].
    pub(crate) fn orphan(&self, name: u32) {
        self.lock().orphans.push(name);
        self.changes.fetch_add(1, Ordering::Release);
    }

    /// Marks one of the driver's lists for [`HiddenObjects::delete_orphans`]. Any thread may.
    pub fn orphan_list(&self, name: u32) {
        self.lock().orphan_lists.push(name);
        self.changes.fetch_add(1, Ordering::Release);
    }

    /// Deletes the objects that no context uses any more.
    ///
    /// # Safety
    /// A context of the group is current, outside `glBegin`/`glEnd`.
    pub unsafe fn delete_orphans(&self, gl: &Functions) {
        let inner = &mut *self.lock();
        // SAFETY: the caller's promise.
        inner.orphan_lists.drain(..).for_each(|name| unsafe { (gl.DeleteLists)(name, 1) });
        for name in inner.orphans.drain(..).filter(|name| inner.in_use.remove(name)) {
            // SAFETY: the caller's promise.
            unsafe { (gl.DeleteBuffers)(1, &name) };
            inner.free.push(name);
        }
    }
}
