//! Reading vertex arrays while a list is recorded.

use bytemuck::{Pod, pod_read_unaligned};

use super::Recorder;
use crate::gl::*;
use crate::table::prelude::Component;
use crate::{Attribute, Command, Layout, Mode};

/// How an array's elements are stored: the arguments of `glVertexPointer` and its like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayFormat {
    /// The components in an element, 1 to 4.
    pub size: usize,
    /// The type of a component, from `GL_BYTE` to `GL_FLOAT`, or `GL_DOUBLE`.
    pub type_: u32,
    /// Whether integers are fractions of their range.
    pub normalized: bool,
    /// The bytes from one element to the next, or 0 if there is no gap.
    pub stride: usize,
}

impl ArrayFormat {
    /// The bytes of one element, if the format is valid.
    pub fn element_bytes(&self) -> Option<usize> {
        let component = match self.type_ {
            GL_BYTE | GL_UNSIGNED_BYTE => 1,
            GL_SHORT | GL_UNSIGNED_SHORT => 2,
            GL_INT | GL_UNSIGNED_INT | GL_FLOAT => 4,
            GL_DOUBLE => 8,
            _ => return None,
        };
        (1..=4).contains(&self.size).then_some(component * self.size)
    }

    /// Where element `index` is in the array, if the format is valid.
    pub fn bytes_of(&self, index: u32) -> Option<std::ops::Range<usize>> {
        let bytes = self.element_bytes()?;
        let start =
            (index as usize).checked_mul(if self.stride == 0 { bytes } else { self.stride })?;
        Some(start..start.checked_add(bytes)?)
    }
}

/// An enabled vertex array.
#[derive(Clone, Copy, Debug)]
pub struct Array<'a> {
    /// What it supplies.
    pub attribute: Attribute,
    /// How it is stored.
    pub format: ArrayFormat,
    /// Its bytes, from element 0 to at least the last element that is drawn.
    pub data: &'a [u8],
}

impl Array<'_> {
    fn covers(&self, index: u32) -> bool {
        self.format.bytes_of(index).is_some_and(|bytes| bytes.end <= self.data.len())
    }

    /// Gives the value of each element in turn. All of them must be covered.
    #[inline]
    fn read(&self, indices: impl Iterator<Item = u32>, visit: impl FnMut([f32; 4])) {
        match self.format.type_ {
            GL_BYTE => self.read_as::<i8>(indices, visit),
            GL_UNSIGNED_BYTE => self.read_as::<u8>(indices, visit),
            GL_SHORT => self.read_as::<i16>(indices, visit),
            GL_UNSIGNED_SHORT => self.read_as::<u16>(indices, visit),
            GL_INT => self.read_as::<i32>(indices, visit),
            GL_UNSIGNED_INT => self.read_as::<u32>(indices, visit),
            GL_FLOAT => self.read_as::<f32>(indices, visit),
            _ => self.read_as::<f64>(indices, visit),
        }
    }

    #[inline]
    fn read_as<T: Pod + Component>(
        &self,
        indices: impl Iterator<Item = u32>,
        mut visit: impl FnMut([f32; 4]),
    ) {
        let ArrayFormat { size, normalized, .. } = self.format;
        let stride = self.format.bytes_of(1).map_or(0, |bytes| bytes.start);
        for index in indices {
            let element = &self.data[index as usize * stride..][..size * size_of::<T>()];
            visit(self.attribute.canonical(std::array::from_fn(|i| {
                match element.get(i * size_of::<T>()..(i + 1) * size_of::<T>()) {
                    Some(bytes) if normalized => pod_read_unaligned::<T>(bytes).fraction(),
                    Some(bytes) => pod_read_unaligned::<T>(bytes).float(),
                    None => Attribute::DEFAULT[i],
                }
            })));
        }
    }

    /// The command that `glArrayElement(index)` issues for this array.
    pub fn element(&self, index: u32) -> Command<'static> {
        let mut command = Command::Error { error: GlError::InvalidOperation };
        if self.covers(index) {
            let attribute = self.attribute;
            self.read([index].into_iter(), |value| {
                command = Command::Attribute { attribute, value }
            });
        }
        command
    }
}

/// The commands that `glArrayElement(index)` stands for.
pub fn element_commands<'a>(
    arrays: &'a [Array<'_>],
    index: u32,
) -> impl Iterator<Item = Command<'static>> + 'a {
    let others = arrays.iter().filter(|array| array.attribute != Attribute::POSITION);
    let position = arrays.iter().rfind(|array| array.attribute == Attribute::POSITION);
    others.chain(position).map(move |array| array.element(index))
}

/// Which elements of the arrays a draw uses.
#[derive(Clone, Copy, Debug)]
pub enum Elements<'a> {
    /// Those of `glDrawArrays`.
    Range {
        /// The first element.
        first: u32,
        /// How many follow it, itself included.
        count: u32,
    },
    /// Those of `glDrawElements`.
    Indices(&'a [u32]),
}

impl Elements<'_> {
    /// The highest element, if there is any.
    pub fn last(&self) -> Option<u32> {
        match *self {
            Elements::Range { first, count } => Some(first.saturating_add(count.checked_sub(1)?)),
            Elements::Indices(indices) => indices.iter().copied().max(),
        }
    }
}

/// Widens the indices of `glDrawElements`, if `type_` is one of its three.
pub fn decode_indices(type_: u32, bytes: &[u8]) -> Option<Vec<u32>> {
    let mut indices = Vec::new();
    matches!(type_, GL_UNSIGNED_BYTE | GL_UNSIGNED_SHORT | GL_UNSIGNED_INT).then_some(())?;
    crate::names::decode_names(i32::MAX, type_, bytes, &mut indices).ok()?;
    Some(indices)
}

impl Recorder {
    /// Records an array draw. Where two arrays supply one attribute, the later one counts.
    pub fn draw(&mut self, mode: u32, arrays: &[Array<'_>], elements: Elements<'_>) {
        let in_bounds = |last| arrays.iter().all(|array| array.covers(last));
        if mode > GL_PATCHES {
            return self.command(&Command::Error { error: GlError::InvalidEnum });
        }
        // A callee may have ended a recorded `glBegin`, so primitives are judged when they run.
        let would_nest = self.is_in_primitive() && Mode::from_gl(mode).is_none();
        if would_nest || !elements.last().is_none_or(in_bounds) {
            return self.command(&Command::Error { error: GlError::InvalidOperation });
        }
        self.stop_gathering();
        let has_position = arrays.iter().any(|array| array.attribute == Attribute::POSITION);
        match elements {
            _ if !has_position || elements.last().is_none() => self.gather(mode, &[], 0..0),
            Elements::Range { first, count } => {
                self.gather(mode, arrays, first..first.saturating_add(count));
            }
            Elements::Indices(indices) => self.gather(mode, arrays, indices.iter().copied()),
        }
    }

    fn gather(
        &mut self,
        mode: u32,
        arrays: &[Array<'_>],
        indices: impl ExactSizeIterator<Item = u32> + Clone,
    ) {
        let Some(mode) = Mode::from_gl(mode) else {
            self.command(&Command::Begin { mode });
            for command in indices.flat_map(|index| element_commands(arrays, index)) {
                self.command(&command);
            }
            return self.command(&Command::End {});
        };
        let layout = arrays.iter().fold(Layout::POSITION, |layout, array| {
            let unusual = std::array::from_fn(|i| {
                if i < array.format.size { 2.0 } else { Attribute::DEFAULT[i] }
            });
            layout.holding(array.attribute, unusual)
        });
        let Some(vertices) = self.array_primitive(mode, layout, indices.len()) else { return };
        for (array, field) in arrays.iter().filter_map(|a| Some((a, layout.field(a.attribute)?))) {
            let mut targets = vertices.chunks_exact_mut(layout.stride());
            array.read(indices.clone(), |value| {
                if let Some(target) = targets.next() {
                    field.write(target, &value);
                }
            });
        }
    }
}
