//! Client state: vertex arrays and pixel storage. None of it goes into lists.

use dlvm::gl::*;
use dlvm::{Array, ArrayFormat, Attribute, Unpack};

use super::interleaved;
use crate::syntax::{Bytes, type_size};

/// `GL_MAX_CLIENT_ATTRIB_STACK_DEPTH`.
const STACK_DEPTH: usize = 16;
/// Generic array 0 is not the vertex array, although both give positions.
const FIRST_GENERIC: usize = 16;

#[derive(Clone)]
struct Source {
    attribute: Attribute,
    format: ArrayFormat,
    data: Bytes,
}

#[derive(Clone, Default)]
struct Arrays {
    /// By index of attribute. A null pointer has no source.
    sources: [Option<Source>; Attribute::COUNT],
    enabled: [bool; Attribute::COUNT],
    texture_unit: u32,
}

#[derive(Default)]
pub(crate) struct Client {
    pub unpack: Unpack,
    arrays: Arrays,
    stack: Vec<(Option<Unpack>, Option<Arrays>)>,
}

impl Client {
    /// The enabled arrays, unless one of them has no data.
    pub fn enabled(&self) -> Option<Vec<Array<'_>>> {
        let enabled = self.arrays.sources.iter().zip(self.arrays.enabled).filter(|(_, on)| *on);
        enabled
            .map(|(source, _)| {
                let Source { attribute, format, data } = source.as_ref()?;
                Some(Array { attribute: *attribute, format: *format, data })
            })
            .collect()
    }

    pub fn push(&mut self, mask: u32) -> Result<(), GlError> {
        (self.stack.len() < STACK_DEPTH).ok_or(GlError::StackOverflow)?;
        let unpack = (mask & GL_CLIENT_PIXEL_STORE_BIT != 0).then_some(self.unpack);
        let arrays = (mask & GL_CLIENT_VERTEX_ARRAY_BIT != 0).then(|| self.arrays.clone());
        self.stack.push((unpack, arrays));
        Ok(())
    }

    pub fn pop(&mut self) -> Result<(), GlError> {
        let (unpack, arrays) = self.stack.pop().ok_or(GlError::StackUnderflow)?;
        self.unpack = unpack.unwrap_or(self.unpack);
        if let Some(arrays) = arrays {
            self.arrays = arrays;
        }
        Ok(())
    }

    pub fn select_unit(&mut self, texture: u32) -> Result<(), GlError> {
        let unit = texture.wrapping_sub(GL_TEXTURE0);
        (unit < Attribute::TEXTURE_UNITS).ok_or(GlError::InvalidEnum)?;
        self.arrays.texture_unit = unit;
        Ok(())
    }

    fn attribute_of(&self, array: u32) -> Result<Attribute, GlError> {
        Ok(match array {
            GL_VERTEX_ARRAY => Attribute::POSITION,
            GL_NORMAL_ARRAY => Attribute::NORMAL,
            GL_COLOR_ARRAY => Attribute::COLOR,
            GL_SECONDARY_COLOR_ARRAY => Attribute::SECONDARY_COLOR,
            GL_FOG_COORD_ARRAY => Attribute::FOG_COORD,
            GL_INDEX_ARRAY => Attribute::INDEX,
            GL_EDGE_FLAG_ARRAY => Attribute::EDGE_FLAG,
            GL_TEXTURE_COORD_ARRAY => Attribute::tex_coord(self.arrays.texture_unit),
            _ => return Err(GlError::InvalidEnum),
        })
    }

    pub fn switch(&mut self, array: u32, on: bool) -> Result<(), GlError> {
        self.arrays.enabled[self.attribute_of(array)?.index()] = on;
        Ok(())
    }

    pub fn switch_generic(&mut self, index: u32, on: bool) -> Result<(), GlError> {
        Attribute::generic(index).ok_or(GlError::InvalidValue)?;
        self.arrays.enabled[FIRST_GENERIC + index as usize] = on;
        Ok(())
    }

    /// `glVertexPointer` and its like.
    pub fn point(
        &mut self,
        array: u32,
        size: i32,
        type_: u32,
        stride: i32,
        data: Option<Bytes>,
    ) -> Result<(), GlError> {
        let is_color = matches!(array, GL_COLOR_ARRAY | GL_SECONDARY_COLOR_ARRAY);
        let takes_type = match type_ {
            GL_BYTE => is_color || array == GL_NORMAL_ARRAY,
            GL_UNSIGNED_BYTE => is_color || matches!(array, GL_INDEX_ARRAY | GL_EDGE_FLAG_ARRAY),
            GL_UNSIGNED_SHORT | GL_UNSIGNED_INT => is_color,
            GL_SHORT | GL_INT => array != GL_FOG_COORD_ARRAY,
            _ => true,
        };
        let least = if is_color { 3 } else { 1 + i32::from(array == GL_VERTEX_ARRAY) };
        (size >= least).ok_or(GlError::InvalidValue)?;
        takes_type.ok_or(GlError::InvalidEnum)?;
        let format = format(size, type_, is_color || array == GL_NORMAL_ARRAY, stride)?;
        let attribute = self.attribute_of(array)?;
        self.arrays.sources[attribute.index()] =
            data.map(|data| Source { attribute, format, data });
        Ok(())
    }

    /// `glVertexAttribPointer`.
    pub fn point_generic(
        &mut self,
        index: u32,
        size: i32,
        type_: u32,
        normalized: bool,
        stride: i32,
        data: Option<Bytes>,
    ) -> Result<(), GlError> {
        let attribute = Attribute::generic(index).ok_or(GlError::InvalidValue)?;
        let format = format(size, type_, normalized, stride)?;
        self.arrays.sources[FIRST_GENERIC + index as usize] =
            data.map(|data| Source { attribute, format, data });
        Ok(())
    }

    /// `glInterleavedArrays`.
    pub fn interleave(
        &mut self,
        format: u32,
        stride: i32,
        data: Option<Bytes>,
    ) -> Result<(), GlError> {
        (stride >= 0).ok_or(GlError::InvalidValue)?;
        let fields = interleaved::fields(format).ok_or(GlError::InvalidEnum)?;
        let bytes = |&(_, size, type_): &interleaved::Field| size * type_size(type_);
        let stride =
            if stride == 0 { fields.iter().map(bytes).sum::<usize>() as i32 } else { stride };
        for array in
            [GL_EDGE_FLAG_ARRAY, GL_INDEX_ARRAY, GL_SECONDARY_COLOR_ARRAY, GL_FOG_COORD_ARRAY]
        {
            self.switch(array, false)?;
        }
        let mut offset = 0;
        for field @ (array, size, type_) in fields {
            self.switch(array, size > 0)?;
            if size > 0 {
                self.point(
                    array,
                    size as i32,
                    type_,
                    stride,
                    data.as_ref().map(|d| d.skip(offset)),
                )?;
            }
            offset += bytes(&field);
        }
        Ok(())
    }
}

fn format(size: i32, type_: u32, normalized: bool, stride: i32) -> Result<ArrayFormat, GlError> {
    ((1..=4).contains(&size) && stride >= 0).ok_or(GlError::InvalidValue)?;
    let format = ArrayFormat { size: size as usize, type_, normalized, stride: stride as usize };
    format.element_bytes().map(|_| format).ok_or(GlError::InvalidEnum)
}
