//! The program's contexts, from creation to destruction.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use dlvm::Slots;

use crate::layer::{Group, Layer, lock};
use crate::report::Moment;
use crate::thread;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Api {
    Glx,
    Egl,
}

/// A context handle; 0 is none.
pub type Handle = (Api, usize);

enum Status {
    NeverCurrent,
    /// No thread has it current. A context without lists has no layer.
    Idle(Option<Box<Layer>>),
    Current,
}

struct Entry {
    display: usize,
    group: Arc<Group>,
    status: Status,
    /// `glXCopyContext` has changed its state.
    was_overwritten: bool,
}

static CONTEXTS: Mutex<BTreeMap<Handle, Entry>> = Mutex::new(BTreeMap::new());

thread_local! {
    static CURRENT: Cell<Option<Handle>> = const { Cell::new(None) };
    static LAST_DRAW: LastDraw = const { LastDraw };
}

/// Sends the pending draw when its thread ends. `exit` does that before it runs any handler, and a
/// handler that releases the context would be too late: the driver's compiler is destroyed by then.
struct LastDraw;

impl Drop for LastDraw {
    fn drop(&mut self) {
        thread::with_layer(|layer| layer.context().flush_for(Slots::NONE));
    }
}

fn new_entry(display: usize, group: Option<Arc<Group>>) -> Entry {
    Entry {
        display,
        group: group.unwrap_or_default(),
        status: Status::NeverCurrent,
        was_overwritten: false,
    }
}

/// Notes a new context.
pub fn created(context: Handle, display: usize, shares_with: usize) {
    if context.1 != 0 {
        let mut contexts = lock(&CONTEXTS);
        let group = contexts.get(&(context.0, shares_with)).map(|entry| Arc::clone(&entry.group));
        contexts.insert(context, new_entry(display, group));
    }
}

/// Forgets the contexts that `is_gone` picks by handle and display. The layer of one that is still
/// current goes when its thread lets go of it.
pub fn destroyed(is_gone: impl Fn(Handle, usize) -> bool) {
    let gone: Vec<_> =
        lock(&CONTEXTS).extract_if(.., |&handle, entry| is_gone(handle, entry.display)).collect();
    _ = catch_unwind(AssertUnwindSafe(|| drop(gone)));
}

/// Notes that a context's state was changed from outside.
pub fn overwritten(context: Handle) {
    if let Some(entry) = lock(&CONTEXTS).get_mut(&context) {
        entry.was_overwritten = true;
    }
}

/// Runs a window-system call, during which the driver's own GL calls are not the program's.
pub fn unhooked<T>(call: impl FnOnce() -> T) -> T {
    let layer = thread::take();
    let result = call();
    layer.into_iter().for_each(thread::put);
    result
}

/// Runs `switch`, which makes `context` current and says whether it did.
pub fn make_current(context: Handle, display: usize, switch: impl FnOnce() -> bool) -> bool {
    thread::with_layer(|layer| layer.make_way(Slots::NONE));
    thread::with_layer(|layer| layer.report(Moment::Switch));
    let (new, old) = (Some(context).filter(|(_, handle)| *handle != 0), CURRENT.get());
    // Releasing one API's context leaves the other's current.
    if new == old || (new.is_none() && old.is_some_and(|(api, _)| api != context.0)) {
        return unhooked(switch);
    }
    // Another thread may take the old context the moment that the driver lets go of it.
    _ = catch_unwind(|| leave(old));
    let has_switched = switch();
    CURRENT.set(if has_switched { new } else { old });
    _ = catch_unwind(|| enter(CURRENT.get()?, display));
    has_switched
}

fn leave(context: Option<Handle>) {
    let layer = thread::take();
    if let Some(entry) = lock(&CONTEXTS).get_mut(&context.unwrap_or((Api::Glx, 0))) {
        entry.status = Status::Idle(layer);
    }
}

fn enter(context: Handle, display: usize) -> Option<()> {
    let mut contexts = lock(&CONTEXTS);
    let entry = contexts.entry(context).or_insert_with(|| new_entry(display, None));
    let (group, was_overwritten) =
        (Arc::clone(&entry.group), std::mem::take(&mut entry.was_overwritten));
    let status = std::mem::replace(&mut entry.status, Status::Current);
    drop(contexts);
    let mut layer = match status {
        Status::NeverCurrent => Layer::new(&group)?,
        Status::Idle(layer) => layer?,
        Status::Current => return None,
    };
    if was_overwritten {
        layer.make_way(Slots::ALL);
    }
    layer.tidy();
    thread::put(layer);
    _ = LAST_DRAW.try_with(|_| ());
    Some(())
}
