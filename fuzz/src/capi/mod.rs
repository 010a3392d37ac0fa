//! Arbitrary calls through the C API, by a caller that keeps to the contract in `dlvm.h`.

#![allow(unsafe_code)]

mod backend;
mod input;

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use arbitrary::Unstructured;
use dlvm::Unpack;
use dlvm::entry_points::kinds::{self, Extent, Kind, Parameter};
use dlvm::entry_points::prelude::*;
use dlvm::gl::*;
use dlvm_capi::*;

use self::backend::Host;
use self::input::{Argument, Input};

type EntryPoint = unsafe fn(*mut dlvm_context, &mut Input<'_>) -> dlvm_status;

macro_rules! entry_points {
    ($($name:ident($($param:ident: $kind:ident $([$len:expr])?),*) => $command:expr;)*) => {
        #[allow(unused_variables)]
        const ENTRY_POINTS: &[EntryPoint] = &[$(|context, input| {
            $(
                let extent = [$(Extent::from($len),)? 0.into()][0];
                let $param = <kinds::$kind as Parameter>::Raw::make(input, Kind::$kind, extent);
            )*
            // SAFETY: each pointer is null or as long as the table says.
            unsafe { dlvm_capi::gl::$name(context, $($param),*) }
        }),*];
    };
}

dlvm::for_each_entry_point!(entry_points);

/// A context, which is null if it was destroyed or could not be made.
#[derive(Default)]
struct Member {
    context: *mut dlvm_context,
    host: Box<Host>,
    unpack: Unpack,
}

struct Session<'a> {
    input: Input<'a>,
    group: *mut dlvm_group,
    members: [Member; 2],
    current: usize,
    jobs: Vec<*mut dlvm_compile_job>,
}

unsafe extern "C" fn release(object: *mut c_void) {
    // SAFETY: the object was a box, and dlvm releases it once.
    drop(unsafe { Box::from_raw(object.cast::<u64>()) });
}

unsafe extern "C" fn visit(context: *mut c_void, list: *const dlvm_list_stats) {
    // SAFETY: the visitor may use the context.
    unsafe { dlvm_glDeleteLists(context.cast(), (*list).name, ((*list).calls % 2) as i32) };
}

/// # Safety
/// The text is null or a C string.
unsafe fn read_text(text: *const c_char) {
    // SAFETY: the caller's promise.
    assert!(text.is_null() || unsafe { CStr::from_ptr(text) }.to_str().is_ok());
}

impl Session<'_> {
    fn destroy(&mut self, index: usize) {
        let member = &mut self.members[index];
        // SAFETY: the context is null or alive, and is not used again.
        unsafe { dlvm_context_destroy(std::mem::take(&mut member.context)) };
        member.host.reentered.set(null_mut());
        assert_eq!(member.host.live_buffers.get(), 0);
    }

    fn recreate(&mut self) -> dlvm_status {
        self.destroy(self.current);
        let (input, member) = (&mut self.input, &mut self.members[self.current]);
        let backend = backend::describe(&member.host, input);
        let config = dlvm_config {
            size: if input.rarely() {
                input.below(size_of::<dlvm_config>())
            } else {
                size_of::<dlvm_config>()
            },
            tier: if input.rarely() { input.number() } else { input.below(4) as u32 },
            compilation: DLVM_COMPILE_MANUALLY,
            plain_calls: input.below(3) as u32,
            hot_ops: input.number(),
            compile_share: [1.0, 1e9, 0.0, f64::NAN][input.below(4)],
            ..dlvm_config::default()
        };
        member.unpack = Unpack::default();
        // SAFETY: the structures are valid, and the host outlives the context.
        let status =
            unsafe { dlvm_context_create(&backend, self.group, &config, &mut member.context) };
        member.host.reentered.set(if input.rarely() { member.context } else { null_mut() });
        status
    }

    fn arrays(&mut self) -> Vec<dlvm_array> {
        let input = &mut self.input;
        let array = |attribute| {
            let bytes = input.below(256);
            dlvm_array {
                attribute: if input.rarely() { input.number() } else { attribute },
                size: if input.rarely() { input.number() } else { 1 + input.below(4) as u32 },
                r#type: if input.rarely() {
                    input.enumerant()
                } else {
                    GL_BYTE + input.below(7) as u32
                },
                normalized: attribute,
                stride: input.number().cast_signed() as usize,
                data: input.memory(bytes).cast(),
                bytes,
            }
        };
        (0..3).map(array).collect()
    }

    fn draw(&mut self, context: *mut dlvm_context) -> dlvm_status {
        let (arrays, input) = (self.arrays(), &mut self.input);
        let (mode, first, count) = (input.number(), input.number() as i32, input.number() as i32);
        let (all, len) = (arrays.as_ptr(), input.below(arrays.len() + 1));
        // SAFETY: each array states its size, and the indices are as long as their count says.
        unsafe {
            match input.below(5) {
                0 => dlvm_glDrawArrays(context, mode, first, count, all, len),
                1 => dlvm_glArrayElement(context, first, all, len),
                2 => dlvm_glDrawElements(context, mode, count, GL_FLOAT, null(), all, len),
                choice => {
                    let (type_, size) = [(GL_UNSIGNED_BYTE, 1), (GL_UNSIGNED_INT, 4)][choice - 3];
                    let indices = input.memory(self::count(count, size)).cast();
                    dlvm_glDrawElements(context, mode, count, type_, indices, all, len)
                }
            }
        }
    }

    fn store_pixel_setting(&mut self, context: *mut dlvm_context) -> dlvm_status {
        let (pname, value) = (self.input.enumerant(), self.input.number().cast_signed());
        let mut is_inside = true;
        // SAFETY: the context is null or alive.
        unsafe {
            dlvm_is_in_primitive(context, &mut is_inside);
            if !is_inside {
                _ = self.members[self.current].unpack.store(pname, value);
            }
            dlvm_glPixelStorei(context, pname, value)
        }
    }

    fn manage(&mut self, context: *mut dlvm_context) -> dlvm_status {
        let input = &mut self.input;
        let (a, b, mut text, mut job) = (input.number(), input.number(), null(), null_mut());
        let state = [DLVM_STATE_ALL, 1 << (a % 32), a][input.below(3)];
        // SAFETY: handles are null or alive, and each pointer is null or valid for its call.
        unsafe {
            let status = match input.below(18) {
                0 => dlvm_flush_for(context, state),
                1 => dlvm_invalidate(context, state),
                2 => dlvm_release_buffers(context),
                3 => dlvm_raise(context, input.enumerant()),
                4 => dlvm_glGenLists(context, a.cast_signed(), &mut 0),
                5 => dlvm_glDeleteLists(context, a, b.cast_signed()),
                6 if b == 0 => dlvm_glIsList(context, a, null_mut()),
                6 => dlvm_glIsList(context, a, &mut false),
                7 => dlvm_glGetIntegerv(context, input.enumerant(), &mut 0),
                8 => dlvm_dump(context, a, b, &mut text),
                9 => dlvm_take_exceeded_limit(context, &mut text),
                10 => dlvm_visit_list_stats(context, Some(visit), context.cast()),
                11 => {
                    let mut stats = vec![0u64; input.below(32)];
                    dlvm_get_stats(context, stats.as_mut_ptr().cast(), size_of_val(&*stats))
                }
                12 => {
                    let data = input.memory(b as usize).cast();
                    dlvm_host_command(context, a, state, state, data, b as usize)
                }
                13 => {
                    let object = Box::into_raw(Box::new(0u64)).cast();
                    let status = dlvm_attach(context, object, Some(release));
                    (status != DLVM_OK).then(|| release(object));
                    status
                }
                14 => dlvm_take_compile_job(context, &mut job),
                15 => dlvm_compile_job_run(self.jobs.pop().unwrap_or_default()),
                16 if !context.is_null() => {
                    dlvm_group_destroy(std::mem::take(&mut self.group));
                    dlvm_context_group(context, &mut self.group)
                }
                _ => {
                    text = dlvm_opcode_name(a);
                    dlvm_flush(context)
                }
            };
            self.jobs.extend(Some(job).filter(|job| !job.is_null()));
            for text in [text, dlvm_last_error(context), dlvm_status_message(status)] {
                read_text(text);
            }
            status
        }
    }

    fn call(&mut self) -> dlvm_status {
        let Member { context, unpack, .. } = self.members[self.current];
        let input = &mut self.input;
        input.unpack = unpack;
        input.allocations.clear();
        // SAFETY: the context is null or alive.
        unsafe {
            match input.below(32) {
                0..=2 => {
                    dlvm_glNewList(context, input.number(), GL_COMPILE + input.below(2) as u32)
                }
                3..=6 => dlvm_glEndList(context),
                7..=10 => {
                    let list = input.number();
                    (0..input.below(8)).for_each(|_| _ = gl::CallList(context, list));
                    gl::CallList(context, list)
                }
                11 | 12 => {
                    gl::Begin(context, input.number());
                    (0..input.below(16)).for_each(|i| _ = gl::Vertex2i(context, i as i32, 3));
                    gl::End(context)
                }
                13 | 14 => self.draw(context),
                15 => self.store_pixel_setting(context),
                16..=19 => self.manage(context),
                20 => {
                    self.current = input.below(self.members.len());
                    let is_wanted = self.members[self.current].context.is_null() || input.rarely();
                    if is_wanted { self.recreate() } else { DLVM_OK }
                }
                // The commands come first, and have far more kinds of argument than their variants.
                21..=27 => ENTRY_POINTS[input.below(dlvm::Opcode::ALL.len())](context, input),
                _ => ENTRY_POINTS[input.below(ENTRY_POINTS.len())](context, input),
            }
        }
    }
}

/// Makes the calls that the bytes stand for, and returns the number of draws that they caused.
///
/// # Panics
/// If dlvm reports a bug of its own, lets a callback use its context, or leaks a buffer.
pub fn run(bytes: &[u8]) -> u64 {
    let bytes = Unstructured::new(bytes);
    let mut session = Session {
        input: Input { bytes, unpack: Unpack::default(), allocations: Vec::new() },
        group: null_mut(),
        members: Default::default(),
        current: 0,
        jobs: Vec::new(),
    };
    let list_bytes = [1 << 20, 1 << 10, 100][session.input.below(3)];
    let total_bytes = 4 * list_bytes as u64;
    let limits =
        dlvm_limits { list_bytes, total_bytes, work_per_call: 1 << 15, ..Default::default() };
    // SAFETY: both pointers are valid.
    assert_eq!(unsafe { dlvm_group_create(&limits, &mut session.group) }, DLVM_OK);
    session.recreate();
    while !session.input.bytes.is_empty() {
        assert_ne!(session.call(), DLVM_ERROR_INTERNAL);
    }
    (0..session.members.len()).for_each(|index| session.destroy(index));
    // SAFETY: each handle is null or alive, and is not used again.
    unsafe {
        session.jobs.drain(..).for_each(|job| _ = dlvm_compile_job_destroy(job));
        dlvm_group_destroy(session.group);
    }
    session.members.iter().map(|member| member.host.draws.get()).sum()
}

#[test]
fn takes_seeded_calls() {
    let draws: u64 = (0..500).map(|seed| run(&dlvm_oracle::seeded_bytes(seed))).sum();
    assert!(draws > 1000, "only {draws} draws reached the backend");
}
