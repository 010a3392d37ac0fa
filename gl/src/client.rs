//! The application's client state: borrowing its bindings, and reading its arrays and pixels.
//!
//! Every `unsafe fn` here needs the context to be current and outside `glBegin`/`glEnd`.

#![allow(clippy::missing_safety_doc)]

use std::borrow::Cow;

use dlvm::gl::*;
use dlvm::{Array, ArrayFormat, Attribute, Unpack};

use crate::Functions;

/// The bindings that dlvm takes over while it draws. Putting them back after each draw would cost
/// more than the draw, so they stay until the application could notice.
#[derive(Default)]
pub struct Bindings {
    /// What the application has bound, if that is known.
    pub vertex_array: Option<u32>,
    /// What the application has bound, if that is known.
    pub array_buffer: Option<u32>,
    /// The application's unpack state and buffer, if they are known.
    pub unpack: Option<(Unpack, u32)>,
    /// dlvm's objects that are bound instead, or 0.
    own_vertex_array: u32,
    own_array_buffer: u32,
}

impl Bindings {
    #[inline(always)]
    pub(crate) unsafe fn bind_vertex_array(&mut self, gl: &Functions, name: u32) {
        if self.own_vertex_array != name {
            // SAFETY: the module's rule.
            unsafe {
                self.vertex_array.get_or_insert_with(|| gl.integer(GL_VERTEX_ARRAY_BINDING));
                (gl.BindVertexArray)(name);
            }
            self.own_vertex_array = name;
        }
    }

    #[inline(always)]
    pub(crate) unsafe fn bind_array_buffer(&mut self, gl: &Functions, name: u32) {
        if self.own_array_buffer != name {
            // SAFETY: the module's rule.
            unsafe {
                self.array_buffer.get_or_insert_with(|| gl.integer(GL_ARRAY_BUFFER_BINDING));
                (gl.BindBuffer)(GL_ARRAY_BUFFER, name);
            }
            self.own_array_buffer = name;
        }
    }

    /// Forgets the application's state, which it is about to change. Nothing may be borrowed.
    pub fn forget(&mut self) {
        *self = Bindings::default();
    }

    #[inline(always)]
    pub(crate) fn has_bound(&self, vertex_array: u32) -> bool {
        self.own_vertex_array == vertex_array
    }

    pub(crate) fn has_own_vertex_array(&self) -> bool {
        self.own_vertex_array != 0
    }

    /// Whether one of dlvm's objects is bound.
    #[inline(always)]
    pub fn are_borrowed(&self) -> bool {
        self.own_vertex_array | self.own_array_buffer != 0
    }

    #[inline(always)]
    pub(crate) unsafe fn give_back(&mut self, gl: &Functions) {
        // SAFETY: the module's rule.
        unsafe {
            if std::mem::take(&mut self.own_vertex_array) != 0 {
                (gl.BindVertexArray)(self.vertex_array.unwrap_or(0));
            }
            if std::mem::take(&mut self.own_array_buffer) != 0 {
                (gl.BindBuffer)(GL_ARRAY_BUFFER, self.array_buffer.unwrap_or(0));
            }
        }
    }

    pub(crate) unsafe fn unpack(&mut self, gl: &Functions) -> (Unpack, u32) {
        *self.unpack.get_or_insert_with(|| {
            // SAFETY: the module's rule.
            let get = |pname| unsafe { gl.integer(pname) };
            let mut unpack = Unpack::default();
            for (pname, _) in Unpack::PACKED.settings() {
                _ = unpack.store(pname, get(pname).cast_signed());
            }
            (unpack, get(GL_PIXEL_UNPACK_BUFFER_BINDING))
        })
    }

    /// Runs `send` with the unpack state that commands' pixels are in.
    pub(crate) unsafe fn with_packed_pixels(&mut self, gl: &Functions, send: impl FnOnce()) {
        // SAFETY: the module's rule.
        let theirs = unsafe { self.unpack(gl) };
        // SAFETY: the module's rule.
        let change = |from: (Unpack, u32), to: (Unpack, u32)| unsafe {
            for (old, (pname, new)) in from.0.settings().into_iter().zip(to.0.settings()) {
                if old.1 != new {
                    (gl.PixelStorei)(pname, new.cast_signed());
                }
            }
            if from.1 != to.1 {
                (gl.BindBuffer)(GL_PIXEL_UNPACK_BUFFER, to.1);
            }
        };
        change(theirs, (Unpack::PACKED, 0));
        send();
        change((Unpack::PACKED, 0), theirs);
    }
}

/// The `len` bytes at `pointer` in client memory, or at that offset in `buffer` unless that is 0.
/// `None` if GL would refuse to read them.
///
/// # Safety
/// Besides the module's rule, a pointer to client memory is null or valid for `len` bytes.
pub(crate) unsafe fn read<'a>(
    gl: &Functions,
    buffer: u32,
    pointer: *const u8,
    len: usize,
) -> Option<Cow<'a, [u8]>> {
    // SAFETY: the caller's promise, and GL writes no more than the `len` bytes that are asked for.
    unsafe {
        if buffer == 0 {
            return Some(dlvm::raw::elements(pointer, len));
        }
        if (gl.IsBuffer)(buffer) == 0 {
            return None;
        }
        let previous = gl.integer(GL_COPY_READ_BUFFER_BINDING);
        (gl.BindBuffer)(GL_COPY_READ_BUFFER, buffer);
        let [size, is_mapped, access] = [GL_BUFFER_SIZE, GL_BUFFER_MAPPED, GL_BUFFER_ACCESS_FLAGS]
            .map(|pname| {
                let mut value = 0;
                (gl.GetBufferParameteri64v)(GL_COPY_READ_BUFFER, pname, &mut value);
                value as u64
            });
        let is_readable = is_mapped == 0 || access & u64::from(GL_MAP_PERSISTENT_BIT) != 0;
        let bytes = (is_readable && pointer.addr().saturating_add(len) as u64 <= size).then(|| {
            let mut bytes = vec![0; len];
            (gl.GetBufferSubData)(
                GL_COPY_READ_BUFFER,
                pointer.addr() as isize,
                len as isize,
                bytes.as_mut_ptr(),
            );
            Cow::Owned(bytes)
        });
        (gl.BindBuffer)(GL_COPY_READ_BUFFER, previous);
        bytes
    }
}

struct ClientArray {
    attribute: Attribute,
    format: ArrayFormat,
    buffer: u32,
    pointer: *const u8,
}

/// The vertex arrays that the application has enabled.
pub struct ClientArrays {
    arrays: Vec<ClientArray>,
    /// The buffer that indices come from, or 0.
    pub index_buffer: u32,
    /// The index that restarts a primitive, if `GL_PRIMITIVE_RESTART` is on.
    pub restart_index: Option<u32>,
    /// Whether the largest index of its type restarts a primitive instead.
    pub restarts_at_largest: bool,
}

/// What a context's arrays can do beyond OpenGL 3.2. Asking about anything else is an error.
#[derive(Clone, Copy)]
pub(crate) struct ArrayFeatures {
    divisors: bool,
    doubles: bool,
    separate_bindings: bool,
    fixed_restart: bool,
}

impl ArrayFeatures {
    pub fn new(version: (u32, u32), extensions: &str) -> ArrayFeatures {
        let has = |since, name| version >= since || extensions.split(' ').any(|it| it == name);
        ArrayFeatures {
            divisors: has((3, 3), "GL_ARB_instanced_arrays"),
            doubles: has((4, 3), "GL_ARB_vertex_attrib_64bit"),
            separate_bindings: has((4, 3), "GL_ARB_vertex_attrib_binding"),
            fixed_restart: has((4, 3), "GL_ARB_ES3_compatibility"),
        }
    }
}

/// For a conventional array: its switch, the queries of its size (or the size), type, stride,
/// buffer and pointer, and whether its integers are fractions.
type Queries = (Attribute, u32, [u32; 5], bool);

#[rustfmt::skip]
const CONVENTIONAL: [Queries; 7] = [
    (Attribute::POSITION, GL_VERTEX_ARRAY, [GL_VERTEX_ARRAY_SIZE, GL_VERTEX_ARRAY_TYPE, GL_VERTEX_ARRAY_STRIDE, GL_VERTEX_ARRAY_BUFFER_BINDING, GL_VERTEX_ARRAY_POINTER], false),
    (Attribute::NORMAL, GL_NORMAL_ARRAY, [3, GL_NORMAL_ARRAY_TYPE, GL_NORMAL_ARRAY_STRIDE, GL_NORMAL_ARRAY_BUFFER_BINDING, GL_NORMAL_ARRAY_POINTER], true),
    (Attribute::COLOR, GL_COLOR_ARRAY, [GL_COLOR_ARRAY_SIZE, GL_COLOR_ARRAY_TYPE, GL_COLOR_ARRAY_STRIDE, GL_COLOR_ARRAY_BUFFER_BINDING, GL_COLOR_ARRAY_POINTER], true),
    (Attribute::SECONDARY_COLOR, GL_SECONDARY_COLOR_ARRAY, [GL_SECONDARY_COLOR_ARRAY_SIZE, GL_SECONDARY_COLOR_ARRAY_TYPE, GL_SECONDARY_COLOR_ARRAY_STRIDE, GL_SECONDARY_COLOR_ARRAY_BUFFER_BINDING, GL_SECONDARY_COLOR_ARRAY_POINTER], true),
    (Attribute::FOG_COORD, GL_FOG_COORD_ARRAY, [1, GL_FOG_COORD_ARRAY_TYPE, GL_FOG_COORD_ARRAY_STRIDE, GL_FOG_COORD_ARRAY_BUFFER_BINDING, GL_FOG_COORD_ARRAY_POINTER], false),
    (Attribute::INDEX, GL_INDEX_ARRAY, [1, GL_INDEX_ARRAY_TYPE, GL_INDEX_ARRAY_STRIDE, GL_INDEX_ARRAY_BUFFER_BINDING, GL_INDEX_ARRAY_POINTER], false),
    (Attribute::EDGE_FLAG, GL_EDGE_FLAG_ARRAY, [1, 0, GL_EDGE_FLAG_ARRAY_STRIDE, GL_EDGE_FLAG_ARRAY_BUFFER_BINDING, GL_EDGE_FLAG_ARRAY_POINTER], false),
];

#[rustfmt::skip]
const TEX_COORDS: [u32; 5] = [GL_TEXTURE_COORD_ARRAY_SIZE, GL_TEXTURE_COORD_ARRAY_TYPE, GL_TEXTURE_COORD_ARRAY_STRIDE, GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING, GL_TEXTURE_COORD_ARRAY_POINTER];

impl ClientArray {
    unsafe fn conventional(
        gl: &Functions,
        (attribute, switch, queries, normalized): Queries,
    ) -> Option<ClientArray> {
        let [size, type_, stride, buffer, pointer_name] = queries;
        let mut pointer = std::ptr::null();
        // SAFETY: the module's rule.
        unsafe {
            ((gl.IsEnabled)(switch) != 0).then_some(())?;
            let size = if size <= 4 { size } else { gl.integer(size) } as usize;
            let type_ = if type_ == 0 { GL_UNSIGNED_BYTE } else { gl.integer(type_) };
            let format =
                ArrayFormat { size, type_, normalized, stride: gl.integer(stride) as usize };
            (gl.GetPointerv)(pointer_name, &mut pointer);
            Some(ClientArray { attribute, format, buffer: gl.integer(buffer), pointer })
        }
    }

    /// An array that only the driver can read gets an invalid format.
    unsafe fn generic(gl: &Functions, index: u32, features: ArrayFeatures) -> Option<ClientArray> {
        let get = |pname| {
            let mut value = 0;
            // SAFETY: the module's rule.
            unsafe { (gl.GetVertexAttribiv)(index, pname, &mut value) };
            value.cast_unsigned()
        };
        (get(GL_VERTEX_ATTRIB_ARRAY_ENABLED) != 0).then_some(())?;
        let format = ArrayFormat {
            size: get(GL_VERTEX_ATTRIB_ARRAY_SIZE) as usize,
            type_: get(GL_VERTEX_ATTRIB_ARRAY_TYPE),
            normalized: get(GL_VERTEX_ATTRIB_ARRAY_NORMALIZED) != 0,
            stride: get(GL_VERTEX_ATTRIB_ARRAY_STRIDE) as usize,
        };
        let is_special = get(GL_VERTEX_ATTRIB_ARRAY_INTEGER) != 0
            || (features.divisors && get(GL_VERTEX_ATTRIB_ARRAY_DIVISOR) != 0)
            || (features.doubles && get(GL_VERTEX_ATTRIB_ARRAY_LONG) != 0);
        let mut pointer = std::ptr::null();
        // SAFETY: the module's rule.
        unsafe {
            (gl.GetVertexAttribPointerv)(index, GL_VERTEX_ATTRIB_ARRAY_POINTER, &mut pointer)
        };
        let buffer = get(GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
        let mut array = ClientArray {
            attribute: Attribute::generic(index)?,
            format: if is_special { ArrayFormat { size: 0, ..format } } else { format },
            buffer,
            pointer,
        };
        if features.separate_bindings && buffer != 0 {
            let of_binding = |pname| {
                let mut value = 0;
                // SAFETY: the module's rule.
                unsafe { (gl.GetInteger64i_v)(pname, get(GL_VERTEX_ATTRIB_BINDING), &mut value) };
                value as usize
            };
            let offset = of_binding(GL_VERTEX_BINDING_OFFSET)
                + get(GL_VERTEX_ATTRIB_RELATIVE_OFFSET) as usize;
            (array.pointer, array.format.stride) =
                (std::ptr::without_provenance(offset), of_binding(GL_VERTEX_BINDING_STRIDE));
            // Here a stride of 0 repeats one element.
            if array.format.stride == 0 {
                array.format.size = 0;
            }
        }
        Some(array)
    }
}

impl ClientArrays {
    /// Asks the driver. `None` if an array is of a kind that dlvm does not read.
    pub(crate) unsafe fn query(gl: &Functions, features: ArrayFeatures) -> Option<ClientArrays> {
        // SAFETY: the module's rule.
        unsafe {
            let mut arrays: Vec<_> =
                CONVENTIONAL.into_iter().filter_map(|a| ClientArray::conventional(gl, a)).collect();
            let active_unit = gl.integer(GL_CLIENT_ACTIVE_TEXTURE);
            for unit in 0..Attribute::TEXTURE_UNITS.min(gl.integer(GL_MAX_TEXTURE_COORDS)) {
                (gl.ClientActiveTexture)(GL_TEXTURE0 + unit);
                let queries =
                    (Attribute::tex_coord(unit), GL_TEXTURE_COORD_ARRAY, TEX_COORDS, false);
                arrays.extend(ClientArray::conventional(gl, queries));
            }
            (gl.ClientActiveTexture)(active_unit);
            arrays.extend(
                (0..Attribute::GENERICS)
                    .filter_map(|index| ClientArray::generic(gl, index, features)),
            );
            arrays.iter().all(|array| array.format.element_bytes().is_some()).then(|| {
                ClientArrays {
                    arrays,
                    index_buffer: gl.integer(GL_ELEMENT_ARRAY_BUFFER_BINDING),
                    restart_index: ((gl.IsEnabled)(GL_PRIMITIVE_RESTART) != 0)
                        .then(|| gl.integer(GL_PRIMITIVE_RESTART_INDEX)),
                    restarts_at_largest: features.fixed_restart
                        && (gl.IsEnabled)(GL_PRIMITIVE_RESTART_FIXED_INDEX) != 0,
                }
            })
        }
    }

    /// Each array's bytes from element `first` to element `last`, or none if they cannot be read.
    ///
    /// # Safety
    /// Besides the module's rule, arrays in client memory hold these elements.
    pub(crate) unsafe fn read<'a>(
        &self,
        gl: &Functions,
        first: u32,
        last: u32,
    ) -> Vec<Cow<'a, [u8]>> {
        let load = |array: &ClientArray| {
            let bytes = array.format.bytes_of(first)?.start..array.format.bytes_of(last)?.end;
            (array.buffer != 0 || !array.pointer.is_null()).then_some(())?;
            // SAFETY: the caller's promise.
            unsafe { read(gl, array.buffer, array.pointer.wrapping_add(bytes.start), bytes.len()) }
        };
        self.arrays.iter().map(|array| load(array).unwrap_or_default()).collect()
    }

    /// The arrays over what [`GlBackend::read_arrays`](crate::GlBackend::read_arrays) returned.
    pub fn over<'a>(&self, data: &'a [Cow<'_, [u8]>]) -> Vec<Array<'a>> {
        let arrays = self.arrays.iter().zip(data);
        arrays
            .map(|(array, data)| Array { attribute: array.attribute, format: array.format, data })
            .collect()
    }

    /// The memory that recording one element takes, at least.
    pub fn bytes_per_element(&self) -> usize {
        self.arrays.iter().map(|array| 4 * array.format.components()).sum()
    }
}
