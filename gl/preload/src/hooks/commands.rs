//! The entry points of the command table.

use std::arch::naked_asm;
use std::borrow::Cow;
use std::ffi::c_void;

use dlvm::entry_points::kinds::{self, Extent, Parameter};
use dlvm::entry_points::prelude::*;
use dlvm::raw::Source;
use dlvm::{GlError, Shortcut, Slots, Unpack, for_each_alias, for_each_entry_point, read_args};

use crate::layer::Layer;
use crate::real::Real;
use crate::thread;

impl Source for Layer {
    fn admit(&mut self, bytes: usize) -> bool {
        !self.is_recording() || self.context.admit(bytes)
    }

    #[inline(always)]
    fn unpack(&mut self) -> Option<Unpack> {
        (self.is_recording() && !self.context.is_in_primitive())
            .then(|| self.context.backend_mut().unpack())
    }

    unsafe fn pixels<'a>(&mut self, pointer: *const u8, len: usize) -> Option<Cow<'a, [u8]>> {
        // SAFETY: the caller's promise.
        let pixels = unsafe { self.context.backend_mut().read_pixels_argument(pointer, len) };
        if pixels.is_none() {
            self.context.issue(Command::Error { error: GlError::InvalidOperation });
        }
        pixels
    }
}

/// Leaves calls with large or unaligned arguments to the long way.
struct OnlySmall;

impl Source for OnlySmall {
    const REALIGNS: bool = false;

    fn admit(&mut self, _: usize) -> bool {
        false
    }

    fn unpack(&mut self) -> Option<Unpack> {
        None
    }
}

/// Whether the layer has dealt with the command. If not, the driver gets the original call.
#[inline(always)]
fn intercept(layer: &mut Layer, function: &str, command: &Command<'_>, has_image: bool) -> bool {
    let is_unknown =
        |extent: &Extent| matches!(extent, Extent::Picture(picture) if !picture.is_known());
    if has_image && layer.is_recording() && command.extents().iter().any(is_unknown) {
        layer.make_way_or_open_fragment(function.trim_end_matches('\0').as_bytes(), Slots::NONE);
        return false;
    }
    let is_dealt_with = layer.context.intercept(command);
    if !is_dealt_with {
        layer.context.backend_mut().observe(command);
    }
    is_dealt_with
}

/// The one copy of [`intercept`] for the calls that are not worth a copy of their own.
#[inline(never)]
fn intercept_any(
    layer: &mut Layer,
    function: &str,
    command: &Command<'_>,
    has_image: bool,
) -> bool {
    intercept(layer, function, command, has_image)
}

#[inline(always)]
fn end_shortcut(layer: &mut Layer) -> Shortcut {
    let outcome = layer.context.shortcut(&Command::End {});
    if outcome == Shortcut::Forward {
        layer.context.backend_mut().observe(&Command::End {});
    }
    outcome
}

/// A call whose arguments could not be read is the driver's to refuse, unless it would be recorded.
#[cold]
fn refuse(layer: &mut Layer) -> bool {
    if !layer.is_recording() {
        layer.make_way(Slots::NONE);
    }
    layer.is_recording()
}

macro_rules! entry_points {
    ($($name:ident($($param:ident: $kind:ident $([$len:expr])?),*) => $command:expr;)*) => {$(
        #[unsafe(export_name = concat!("gl", stringify!($name)))]
        #[allow(unused_labels)]
        unsafe extern "C" fn $name($($param: <kinds::$kind as Parameter>::Raw),*) {
            type Function = unsafe extern "C" fn($(<kinds::$kind as Parameter>::Raw),*);
            const NAME: &str = concat!("gl", stringify!($name), "\0");
            static REAL: Real = Real::new();

            #[inline(never)]
            unsafe extern "C" fn through_layer($($param: <kinds::$kind as Parameter>::Raw),*) {
                // SAFETY: the caller keeps GL's contract, for the pointers and for the real function.
                unsafe {
                    let is_dealt_with = thread::with_layer(#[inline(always)] |layer| {
                        layer.context();
                        read_args!(layer, return refuse(layer); $($param: $kind $([$len])?),*);
                        if const { is_among(NAME, FREQUENT) } {
                            intercept(layer, NAME, &$command, false)
                        } else {
                            intercept_any(layer, NAME, &$command, false $(|| kinds::Kind::$kind.is_unpacked())*)
                        }
                    });
                    let real = REAL.get(NAME);
                    if is_dealt_with != Some(true) {
                        std::mem::transmute::<*mut c_void, Function>(real)($($param),*);
                    }
                }
            }

            // SAFETY: as above. A shortcut only stores to the layer.
            unsafe {
                'shortcut: {
                    if const { !is_among(NAME, WITH_SHORTCUT) } {
                        break 'shortcut;
                    }
                    let Some(real) = REAL.known() else { break 'shortcut };
                    let outcome = if const { is_among(NAME, VERTICES) } && !thread::needs_attention() {
                        None
                    } else if const { is_among(NAME, &["glBegin\0"]) } && thread::needs_attention() {
                        // dlvm's bindings may have to be given back first.
                        break 'shortcut;
                    } else {
                        read_args!(&mut OnlySmall, break 'shortcut; $($param: $kind $([$len])?),*);
                        thread::peek_layer(#[inline(always)] |layer| match $command {
                            Command::Attribute { attribute, value } => layer.context.attribute_shortcut(attribute, value),
                            Command::End {} => end_shortcut(layer),
                            _ => layer.context.shortcut(&$command),
                        })
                    };
                    match outcome.unwrap_or(Shortcut::Forward) {
                        Shortcut::Done => return,
                        Shortcut::Forward => return std::mem::transmute::<*mut c_void, Function>(real)($($param),*),
                        Shortcut::None => {}
                    }
                }
                through_layer($($param),*);
            }
        }
    )*};
}

/// The calls that programs make between lists or vertices, by how their names start. Being here
/// only makes a call faster, and the library slower to build.
#[rustfmt::skip]
const WITH_SHORTCUT: &[&str] = &[
    "glVertex2", "glVertex3", "glVertex4f", "glNormal3f", "glNormal3d", "glColor3f", "glColor3d", "glColor3ub",
    "glColor4f", "glColor4d", "glColor4ub", "glTexCoord1f", "glTexCoord2", "glTexCoord3f", "glTexCoord4f",
    "glMultiTexCoord2f", "glVertexAttrib3f", "glVertexAttrib4f", "glMaterialf", "glEnable", "glDisable",
    "glShadeModel", "glFrontFace", "glLineWidth", "glBlendFunc", "glDepthMask", "glPushMatrix", "glPopMatrix",
    "glLoadIdentity", "glTranslate", "glRotate", "glScale", "glLoadMatrix", "glMultMatrix",
    "glColorMask\0", "glLightf", "glLightModelf", "glLightModeli\0", "glFogf", "glFogi\0", "glTexEnvf", "glTexEnvi\0",
    "glTexGeni\0", "glViewport", "glScissor", "glClear\0", "glClearColor", "glClearDepth", "glStencilFunc\0", "glStencilOp\0",
    "glBegin\0", "glEnd\0",
];
/// These change no state, so a layer that is idle need not see them.
const VERTICES: &[&str] = &["glVertex2", "glVertex3", "glVertex4"];
#[rustfmt::skip]
const FREQUENT: &[&str] = &[
    "glCallList", "glBegin\0", "glEnd\0", "glMatrixMode", "glBindTexture", "glClear\0",
    "glPushMatrix", "glPopMatrix", "glTranslate", "glRotate", "glScale", "glColor3f", "glColor4f", "glNormal3f",
    "glVertex3f", "glMaterialfv",
];

const fn is_among(name: &str, prefixes: &[&str]) -> bool {
    let Some((prefix, others)) = prefixes.split_first() else { return false };
    let is_match = match name.split_at_checked(prefix.len()) {
        Some((start, _)) => start.eq_ignore_ascii_case(prefix),
        None => false,
    };
    is_match || is_among(name, others)
}

for_each_entry_point!(entry_points);

macro_rules! aliases {
    ($($alias:ident = $function:ident;)*) => {$(
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $alias() {
            naked_asm!(concat!("jmp ", stringify!($function)));
        }
    )*};
}

for_each_alias!(aliases);
