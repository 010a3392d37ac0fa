//! dlvm's state for one of the program's contexts, and for its share group.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dlvm::gl::GL_COMPILE;
use dlvm::{Command, Context, Effects, GlError, ShareGroup, Slots};
use dlvm_gl::{ClientArrays, GlBackend, HiddenObjects};
use hashbrown::HashMap;

use crate::report::{self, ContextReport, GroupReport, Moment};
use crate::{real, settings};

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct Group {
    lists: ShareGroup,
    pub hidden: Arc<HiddenObjects>,
    /// The driver lists that carry the debug labels of the program's lists.
    pub labels: Mutex<HashMap<u32, DriverList>>,
    pub report: GroupReport,
}

/// One of the driver's own lists. The program never sees their names.
pub struct DriverList {
    pub name: u32,
    hidden: Arc<HiddenObjects>,
}

impl Drop for DriverList {
    fn drop(&mut self) {
        self.hidden.orphan_list(self.name);
    }
}

pub struct Layer {
    pub context: Context<GlBackend>,
    pub group: Arc<Group>,
    /// A driver list is open, to take the call that has just gone to the driver.
    is_fragment_open: bool,
    /// The program's arrays, as of its last call that might have changed them.
    pub arrays: Option<Option<ClientArrays>>,
    seen_changes: u64,
    seen_surrenders: u64,
    pub report: ContextReport,
}

// SAFETY: the pointers in `arrays` are the program's, and GL reads them on whichever thread has the
// context current, as this does.
unsafe impl Send for Layer {}

impl Layer {
    /// A layer for the current context, which is new. `None` if it is to be left alone.
    pub fn new(group: &Arc<Group>) -> Option<Box<Layer>> {
        let load = &mut |name: &_| real::find(name).map_or(std::ptr::null(), <*mut _>::cast_const);
        // SAFETY: a layer is used only while its context is current, and is abandoned before it is dropped.
        let mut backend = unsafe { GlBackend::new(load, Arc::clone(&group.hidden)) }
            .inspect_err(report::passed_through)
            .ok()?;
        backend.shaders_count_primitives = crate::hooks::shaders::may_count_primitives;
        Some(Box::new(Layer {
            context: Context::in_group(backend, &group.lists, settings::config()),
            group: Arc::clone(group),
            is_fragment_open: false,
            arrays: None,
            seen_changes: 0,
            seen_surrenders: group.hidden.surrenders(),
            report: ContextReport::new(&group.report),
        }))
    }

    #[inline(always)]
    pub fn needs_attention(&self) -> bool {
        self.context.is_deferring() || self.context.backend().bindings.are_borrowed()
    }

    #[inline(always)]
    pub fn is_recording(&self) -> bool {
        self.context.open_list().is_some()
    }

    /// The context, once the driver is out of any list that was opened for the previous call.
    #[inline(always)]
    pub fn context(&mut self) -> &mut Context<GlBackend> {
        if self.is_fragment_open {
            self.close_fragment();
        }
        &mut self.context
    }

    #[cold]
    fn close_fragment(&mut self) {
        self.is_fragment_open = false;
        // SAFETY: the context is current.
        unsafe { (self.context.backend().functions().EndList)() };
    }

    /// Makes the driver's state what the program expects, for a call that may change `writes`.
    pub fn make_way(&mut self, writes: Slots) {
        let context = self.context();
        context.flush();
        context.invalidate(writes);
        context.backend_mut().give_back_bindings();
        self.arrays = None;
    }

    /// Takes over `count` new driver lists, and returns the first name.
    pub fn new_driver_lists(&mut self, count: i32) -> Option<u32> {
        // SAFETY: the context is current.
        Some(unsafe { (self.context().backend().functions().GenLists)(count) })
            .filter(|&first| first != 0)
    }

    pub fn own_driver_list(&self, name: u32) -> DriverList {
        DriverList { name, hidden: Arc::clone(&self.group.hidden) }
    }

    /// Records a call of a driver list that holds a call of `function`.
    pub fn record_driver_list(&mut self, name: u32, function: &[u8], writes: Slots) {
        let attachment = Box::new(self.own_driver_list(name));
        self.context.attach(attachment);
        let effects = Effects { reads: Slots::ALL, writes };
        self.context.issue(Command::Host { id: name, effects, data: function });
    }

    /// Prepares for a call that dlvm does not record itself. While a list is open, the call goes
    /// into a driver list of its own, and the driver decides whether to compile it or run it.
    pub fn make_way_or_open_fragment(&mut self, function: &[u8], writes: Slots) {
        if self.context().is_recording_primitive() && !self.context.is_in_primitive() {
            // Running the recorded `glBegin` now would rule out the `glNewList` below.
            self.context.backend_mut().give_back_bindings();
        } else {
            self.make_way(writes);
        }
        if !self.is_recording() || self.context.is_in_primitive() {
            return;
        }
        let Some(name) = self.new_driver_lists(1) else {
            return self.context.raise(GlError::OutOfMemory);
        };
        self.record_driver_list(name, function, writes);
        self.is_fragment_open = true;
        // SAFETY: the context is current.
        unsafe { (self.context.backend().functions().NewList)(name, GL_COMPILE) };
    }

    /// Sends the pending draw, before a call that shows it or waits for it.
    pub fn end_frame(&mut self) {
        self.context().flush_for(Slots::NONE);
        self.tidy();
        self.report(Moment::Frame);
    }

    /// Deletes what the share group no longer needs, and gives up buffers whose names were taken.
    pub fn tidy(&mut self) {
        let changes = self.group.hidden.changes();
        if changes == self.seen_changes || self.context().is_in_primitive() {
            return;
        }
        self.seen_changes = changes;
        let surrenders = self.group.hidden.surrenders();
        if std::mem::replace(&mut self.seen_surrenders, surrenders) != surrenders {
            self.context.release_buffers();
            self.context.backend_mut().release_stream();
        }
        let gl = self.context.backend().functions();
        // SAFETY: the context is current, outside `glBegin`/`glEnd`.
        unsafe { self.group.hidden.delete_orphans(gl) };
    }
}

impl Drop for Layer {
    fn drop(&mut self) {
        self.report(Moment::End);
        self.context.backend_mut().abandon();
    }
}
