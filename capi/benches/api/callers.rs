//! The same few GL calls through each API.

use std::ffi::c_void;
use std::hint::black_box;
use std::mem::transmute_copy;
use std::ptr::{null, null_mut};

use dlvm::gl::GL_COMPILE;
use dlvm::{
    Attribute, Backend, BufferDraw, BufferId, Command, Context, Counter, Draw, GlError, Layout,
};
use dlvm_capi::{gl as table, *};
use dlvm_gl::Headless;

/// Each row is a method of [`Gl`], with its Rust form, its C function and the driver's.
macro_rules! calls {
    ($context:ident; $(
        $method:ident($($pattern:tt: $type:ty)?) => $rust:expr,
        $c:path | $driver:literal ($($argument:expr => $raw:ty),*);
    )*) => {
        pub trait Gl {
            $(fn $method(&mut self, $(_: $type)?);)*
        }

        impl<B: Backend> Gl for Rust<B> {
            $(#[inline(always)]
            fn $method(&mut self, $($pattern: $type)?) {
                let $context = &mut self.0;
                $rust
            })*
        }

        /// Function pointers that the optimiser cannot see through, as in a shared library.
        struct CFunctions {
            $($method: unsafe extern "C" fn(*mut dlvm_context, $($raw),*) -> dlvm_status,)*
        }

        const C_FUNCTIONS: CFunctions = CFunctions { $($method: $c),* };

        impl Gl for C {
            $(#[inline(always)]
            fn $method(&mut self, $($pattern: $type)?) {
                // SAFETY: the context is alive.
                unsafe { (self.functions.$method)(self.context, $($argument),*) };
            })*
        }

        /// The system's OpenGL.
        pub struct Driver {
            $($method: unsafe extern "system" fn($($raw),*),)*
            _context: Headless,
        }

        impl Driver {
            pub fn new() -> Driver {
                let context = Headless::new(1, 1).unwrap();
                let find = |name| std::ptr::NonNull::new(context.proc_address(name).cast_mut()).unwrap();
                // SAFETY: the rows have the signatures of the functions that they name.
                unsafe { Driver { $($method: transmute_copy(&find($driver)),)* _context: context } }
            }
        }

        impl Gl for Driver {
            $(#[inline(always)]
            fn $method(&mut self, $($pattern: $type)?) {
                // SAFETY: the context is current.
                unsafe { (self.$method)($($argument),*) }
            })*
        }
    };
}

fn set(attribute: Attribute, [x, y, z]: [f32; 3]) -> Command<'static> {
    Command::Attribute { attribute, value: [x, y, z, 1.0] }
}

calls! {
    gl;
    new_list(list: u32) => gl.new_list(list, GL_COMPILE),
        dlvm_glNewList | "glNewList" (list => u32, GL_COMPILE => u32);
    end_list() => gl.end_list(), dlvm_glEndList | "glEndList" ();
    call_list(list: u32) => gl.call_list(list), table::CallList | "glCallList" (list => u32);
    flush() => gl.flush(), dlvm_flush | "glFlush" ();
    begin(mode: u32) => gl.issue(Command::Begin { mode }), table::Begin | "glBegin" (mode => u32);
    end() => gl.issue(Command::End {}), table::End | "glEnd" ();
    vertex([x, y, z]: [f32; 3]) => gl.issue(set(Attribute::POSITION, [x, y, z])),
        table::Vertex3f | "glVertex3f" (x => f32, y => f32, z => f32);
    normal([x, y, z]: [f32; 3]) => gl.issue(set(Attribute::NORMAL, [x, y, z])),
        table::Normal3f | "glNormal3f" (x => f32, y => f32, z => f32);
    color([r, g, b]: [f32; 3]) => gl.issue(set(Attribute::COLOR, [r, g, b])),
        table::Color3f | "glColor3f" (r => f32, g => f32, b => f32);
    translate([x, y, z]: [f32; 3]) => gl.issue(Command::Translatef { x, y, z }),
        table::Translatef | "glTranslatef" (x => f32, y => f32, z => f32);
    push_matrix() => gl.issue(Command::PushMatrix {}), table::PushMatrix | "glPushMatrix" ();
    pop_matrix() => gl.issue(Command::PopMatrix {}), table::PopMatrix | "glPopMatrix" ();
}

pub struct Rust<B: Backend>(Context<B>);

impl<B: Backend + Default> Rust<B> {
    pub fn new() -> Rust<B> {
        Rust(Context::new(B::default()))
    }
}

/// A [`Counter`] that is called as C's is, where the optimiser cannot merge it into the engine.
pub struct Opaque(Box<dyn Backend>);

impl Default for Opaque {
    fn default() -> Opaque {
        Opaque(black_box(Box::new(Counter::default())))
    }
}

impl Backend for Opaque {
    #[inline(always)]
    fn command(&mut self, command: Command<'_>) {
        self.0.command(command);
    }

    fn draw(&mut self, draw: &Draw<'_>) {
        self.0.draw(draw);
    }

    fn error(&mut self, error: GlError) {
        self.0.error(error);
    }

    fn create_buffer(&mut self, layout: Layout, size: usize, indices: usize) -> Option<BufferId> {
        self.0.create_buffer(layout, size, indices)
    }

    #[inline(always)]
    fn draw_buffer(&mut self, draw: &BufferDraw<'_>) {
        self.0.draw_buffer(draw);
    }

    fn delete_buffer(&mut self, buffer: BufferId) {
        self.0.delete_buffer(buffer);
    }
}

/// A context whose callbacks count what [`Counter`] counts.
pub struct C {
    context: *mut dlvm_context,
    counter: *mut Counter,
    functions: CFunctions,
}

macro_rules! callback {
    (|$counter:ident $(, $param:tt: $type:ty)*| $(-> $result:ty)? $body:block) => {{
        unsafe extern "C" fn callback(user: *mut c_void, $($param: $type),*) $(-> $result)? {
            // SAFETY: `user` is the counter, and dlvm's pointers are valid.
            unsafe {
                let $counter = &mut *user.cast::<Counter>();
                $body
            }
        }
        Some(callback)
    }};
}

impl C {
    pub fn new() -> C {
        let counter = Box::into_raw(Box::<Counter>::default());
        let backend = dlvm_backend {
            user: counter.cast(),
            command: callback!(|counter, _: *const dlvm_command| { counter.commands += 1 }),
            error: callback!(|counter, _: dlvm_enum| { counter.errors += 1 }),
            draw: callback!(|counter, draw: *const dlvm_draw| {
                counter.draws += 1;
                counter.indices += (*draw).index_count as u64;
            }),
            create_buffer: callback!(|counter, _: *const dlvm_layout, _: usize, _: usize| -> u32 {
                counter.buffers += 1;
                counter.buffers
            }),
            write_buffer: callback!(|_counter, _: *const dlvm_buffer_write| {}),
            draw_buffer: callback!(|counter, draw: *const dlvm_buffer_draw| {
                counter.draws += 1;
                for range in std::slice::from_raw_parts((*draw).ranges, (*draw).range_count) {
                    counter.indices += u64::from(range.end - range.start);
                }
            }),
            delete_buffer: callback!(|counter, _: u32| { counter.buffers -= 1 }),
            ..dlvm_backend::default()
        };
        let mut context = null_mut();
        // SAFETY: the pointers are null or to live values.
        let status =
            unsafe { dlvm_context_create(&black_box(backend), null(), null(), &mut context) };
        assert_eq!(status, DLVM_OK);
        C { context, counter, functions: black_box(C_FUNCTIONS) }
    }
}

impl Drop for C {
    fn drop(&mut self) {
        // SAFETY: both were made by `new`, and the context is the counter's last user.
        unsafe {
            dlvm_context_destroy(self.context);
            drop(Box::from_raw(self.counter));
        }
    }
}
