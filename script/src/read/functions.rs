//! The functions that a script can call.

use std::sync::LazyLock;

use dlvm::entry_points::prelude::*;
use dlvm::gl::*;
use dlvm::{Effects, Elements, decode_indices};
use hashbrown::HashMap;

use super::client::Client;
use super::{Notes, glu};
use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::syntax::{Arguments, Convert, kinds, type_size};
use crate::{Call, Location, Sink};

/// What a function acts on.
pub(crate) struct Target<'t> {
    pub sink: &'t mut dyn Sink,
    pub client: &'t mut Client,
    pub notes: &'t mut Notes,
    pub at: Location,
    pub result: u32,
}

impl Target<'_> {
    #[inline]
    pub fn call(&mut self, call: Call<'_>) {
        self.result = self.sink.call(&call, self.at);
    }

    #[inline(never)]
    pub fn issue(&mut self, command: Command<'_>) {
        self.call(Call::Command(command));
    }

    fn change_client(&mut self, change: impl FnOnce(&mut Client) -> Option<GlError>) {
        if let Some(error) = change(self.client) {
            self.call(Call::Raise(error));
        }
    }
}

pub(crate) struct Function {
    pub name: &'static str,
    pub params: &'static [&'static str],
    pub run: fn(&mut Arguments<'_>, &mut Target<'_>) -> Result<()>,
}

/// Makes functions from rows like those of the command table.
macro_rules! functions {
    (|$arguments:ident, $target:ident| $prefix:literal $($name:ident($($param:ident: $kind:ident $([$len:expr])?),*) => $body:expr;)*) => {
        &[$(Function {
            name: concat!($prefix, stringify!($name)),
            params: &[$(stringify!($param)),*],
            #[allow(unused_variables)]
            run: |$arguments, $target| {
                $(
                    let extent = [$(kinds::Extent::from($len),)? 0.into()][0];
                    let held = $arguments.take::<kinds::$kind>(extent)?;
                    let $param = <kinds::$kind as Convert>::value(&held);
                )*
                $body;
                Ok(())
            },
        }),*]
    };
}

macro_rules! commands {
    ($($name:ident $params:tt => $command:expr;)*) => {
        static COMMANDS: &[Function] =
            functions! { |arguments, gl| "gl" $($name $params => gl.issue($command);)* };
    };
}

dlvm::for_each_entry_point!(commands);

static OTHERS: &[Function] = functions! { |a, gl| ""
    glNewList(list: Uint, mode: Enum) => gl.call(Call::NewList { name: list, mode });
    glEndList() => gl.call(Call::EndList);
    glGenLists(range: Int) => gl.call(Call::GenLists { range });
    glDeleteLists(list: Uint, range: Int) => gl.call(Call::DeleteLists { first: list, range });
    glIsList(list: Uint) => gl.call(Call::IsList { name: list });
    glFlush() => gl.call(Call::Flush);
    glFinish() => gl.call(Call::Flush);

    glPixelStorei(pname: Enum, param: Int) => gl.change_client(|c| c.unpack.store(pname, param).err());
    glPixelStoref(pname: Enum, param: Float) => gl.change_client(|c| c.unpack.store(pname, param.round() as i32).err());
    glPushClientAttrib(mask: Uint) => gl.change_client(|c| c.push(mask).err());
    glPopClientAttrib() => gl.change_client(|c| c.pop().err());
    glEnableClientState(array: Enum) => gl.change_client(|c| c.switch(array, true).err());
    glDisableClientState(array: Enum) => gl.change_client(|c| c.switch(array, false).err());
    glEnableVertexAttribArray(index: Uint) => gl.change_client(|c| c.switch_generic(index, true).err());
    glDisableVertexAttribArray(index: Uint) => gl.change_client(|c| c.switch_generic(index, false).err());
    glClientActiveTexture(texture: Enum) => gl.change_client(|c| c.select_unit(texture).err());
    glVertexPointer(size: Int, type_: Enum, stride: Int, pointer: Any) => point(a, gl, GL_VERTEX_ARRAY, size, type_, stride)?;
    glNormalPointer(type_: Enum, stride: Int, pointer: Any) => point(a, gl, GL_NORMAL_ARRAY, 3, type_, stride)?;
    glColorPointer(size: Int, type_: Enum, stride: Int, pointer: Any) => point(a, gl, GL_COLOR_ARRAY, size, type_, stride)?;
    glSecondaryColorPointer(size: Int, type_: Enum, stride: Int, pointer: Any) => point(a, gl, GL_SECONDARY_COLOR_ARRAY, size, type_, stride)?;
    glFogCoordPointer(type_: Enum, stride: Int, pointer: Any) => point(a, gl, GL_FOG_COORD_ARRAY, 1, type_, stride)?;
    glIndexPointer(type_: Enum, stride: Int, pointer: Any) => point(a, gl, GL_INDEX_ARRAY, 1, type_, stride)?;
    glTexCoordPointer(size: Int, type_: Enum, stride: Int, pointer: Any) => point(a, gl, GL_TEXTURE_COORD_ARRAY, size, type_, stride)?;
    glEdgeFlagPointer(stride: Int, pointer: Any) => point(a, gl, GL_EDGE_FLAG_ARRAY, 1, GL_UNSIGNED_BYTE, stride)?;
    glVertexAttribPointer(index: Uint, size: Int, type_: Enum, normalized: Bool, stride: Int, pointer: Any) => {
        let data = a.memory(None)?;
        gl.change_client(|c| c.point_generic(index, size, type_, normalized, stride, data).err())
    };
    glInterleavedArrays(format: Enum, stride: Int, pointer: Any) => {
        let data = super::interleaved::memory(a, format, pointer)?;
        gl.change_client(|c| c.interleave(format, stride, data).err())
    };
    glArrayElement(i: Uint) => gl.array_element(i)?;
    glDrawArrays(mode: Mode, first: Int, count: Int) => match (u32::try_from(first), u32::try_from(count)) {
        (Ok(first), Ok(count)) => gl.draw(mode, Elements::Range { first, count })?,
        _ => gl.issue(Command::Error { error: GlError::InvalidValue }),
    };
    glDrawElements(mode: Mode, count: Int, type_: Enum, indices: Any) => draw_elements(a, gl, mode, count, type_)?;
    glDrawRangeElements(mode: Mode, start: Uint, end: Uint, count: Int, type_: Enum, indices: Any) =>
        draw_elements(a, gl, mode, if end < start { -1 } else { count }, type_)?;

    gluPerspective(fovy: Double, aspect: Double, near: Double, far: Double) => glu::perspective(gl, fovy, aspect, near, far);
    gluOrtho2D(left: Double, right: Double, bottom: Double, top: Double) =>
        gl.issue(Command::Ortho { left, right, bottom, top, near: -1.0, far: 1.0 });
    gluLookAt(eye_x: Double, eye_y: Double, eye_z: Double, center_x: Double, center_y: Double, center_z: Double, up_x: Double, up_y: Double, up_z: Double) =>
        glu::look_at(gl, [eye_x, eye_y, eye_z], [center_x, center_y, center_z], [up_x, up_y, up_z]);

    dlvmError(error: Enum) => {
        let error = GlError::from_code(error).ok_or_else(|| a.error("is not a GL error"))?;
        gl.issue(Command::Error { error })
    };
    dlvmHost(id: Uint, reads: SlotMask, writes: SlotMask, data: Ubytes[0]) => {
        gl.notes.uncaptured(data, gl.at);
        gl.issue(Command::Host { id, effects: Effects { reads, writes }, data })
    };
    dlvmDraw(mode: Mode, layout: Ubytes[0], vertices: Any) => gl.draw_vertices(a, mode, layout, vertices)?;
};

fn point(
    arguments: &Arguments<'_>,
    gl: &mut Target<'_>,
    array: u32,
    size: i32,
    type_: u32,
    stride: i32,
) -> Result<()> {
    let data = arguments.memory(None)?;
    gl.change_client(|client| client.point(array, size, type_, stride, data).err());
    Ok(())
}

fn draw_elements(
    arguments: &Arguments<'_>,
    gl: &mut Target<'_>,
    mode: u32,
    count: i32,
    type_: u32,
) -> Result<()> {
    let error = match (usize::try_from(count), decode_indices(type_, &[])) {
        (Err(_), _) => GlError::InvalidValue,
        (_, None) => GlError::InvalidEnum,
        (Ok(count), _) => {
            let length = count.saturating_mul(type_size(type_));
            let memory = arguments.typed_bytes(length)?;
            let indices = decode_indices(type_, &memory[..length]).unwrap_or_default();
            return gl.draw(mode, Elements::Indices(&indices));
        }
    };
    gl.issue(Command::Error { error });
    Ok(())
}

macro_rules! aliases {
    ($($alias:ident = $name:ident;)*) => {
        static ALIASES: &[(&str, &str)] = &[$((stringify!($alias), stringify!($name))),*];
    };
}

dlvm::for_each_alias!(aliases);

/// The function that a name or an alias of it stands for.
#[inline]
pub(crate) fn find(name: &[u8]) -> Option<&'static Function> {
    static BY_NAME: LazyLock<HashMap<&[u8], &Function>> = LazyLock::new(|| {
        let mut all: HashMap<_, _> =
            COMMANDS.iter().chain(OTHERS).map(|f| (f.name.as_bytes(), f)).collect();
        for (alias, name) in ALIASES {
            all.extend(all.get(name.as_bytes()).map(|&function| (alias.as_bytes(), function)));
        }
        all
    });
    let extension = || {
        name.strip_suffix(b"ARB").filter(|core| OTHERS.iter().any(|f| f.name.as_bytes() == *core))
    };
    BY_NAME.get(name).or_else(|| BY_NAME.get(extension()?)).copied()
}

/// A function whose arguments are not evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unread {
    /// It returns something, or writes through its last argument.
    Query,
    SwapBuffers,
    /// It has no effect on what is drawn.
    Ignored,
    /// It has an effect that scripts cannot give it.
    Unsupported,
}

impl Unread {
    pub fn named(name: &[u8]) -> Option<Unread> {
        const WINDOW_SYSTEMS: [&str; 12] = [
            "glX",
            "egl",
            "wgl",
            "CGL",
            "glfw",
            "SDL_",
            "glutInit",
            "glutCreateWindow",
            "glutSwap",
            "glutPost",
            "glutMainLoop",
            "SwapBuffers",
        ];
        let name = str::from_utf8(name).ok()?;
        let starts_with = |prefixes: &[&str]| prefixes.iter().any(|p| name.starts_with(p));
        Some(match name {
            _ if name.contains("UseXFont") || name.contains("UseFont") => Unread::Unsupported,
            _ if starts_with(&WINDOW_SYSTEMS) => {
                match name.contains("SwapBuffers") || name.contains("SwapWindow") {
                    true => Unread::SwapBuffers,
                    false => Unread::Ignored,
                }
            }
            _ if starts_with(&["glGet", "glIs", "glReadPixels", "glAreTextures"]) => Unread::Query,
            _ if starts_with(&["glDeleteTextures", "glDeleteQueries"]) => Unread::Ignored,
            _ if starts_with(&["glLockArrays", "glUnlockArrays"]) => Unread::Ignored,
            "glRenderMode" | "glSelectBuffer" | "glFeedbackBuffer" => Unread::Unsupported,
            _ => return None,
        })
    }
}

/// Whether the function is like `glGenTextures`.
pub(crate) fn makes_names(name: &[u8]) -> bool {
    matches!(name, b"glGenTextures" | b"glGenTexturesEXT" | b"glGenQueries" | b"glGenQueriesARB")
}

pub(crate) fn unknown(name: &[u8], at: Location) -> Box<Diagnostic> {
    if matches!(name, b"for" | b"while" | b"if" | b"switch") {
        return at.error("scripts have no loops or conditions").with_help("write out each call");
    }
    let names = COMMANDS.iter().chain(OTHERS).map(|function| function.name);
    at.error(format!("unknown command {}", quoted(name)))
        .with_help("scripts have the commands that can go into an OpenGL 1.5 display list")
        .suggesting(&String::from_utf8_lossy(name), names.chain(["glGenTextures"]))
}

impl Function {
    /// Whether a call still does something useful with a null pointer in place of its data.
    pub fn takes_null(&self) -> bool {
        ["Pointer", "Arrays", "glBitmap", "glTexImage"].iter().any(|part| self.name.contains(part))
    }
}
