//! Reading vertex arrays while a list is recorded.

use bytemuck::{Pod, pod_read_unaligned};

use super::Recorder;
use crate::gl::*;
use crate::table::prelude::Component;
use crate::{Attribute, Command, Layout, Mode};

/// How an array's elements are stored: the arguments of `glVertexPointer` and its like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayFormat {
    /// The components in an element, 1 to 4, or `GL_BGRA`.
    pub size: usize,
    /// The type of a component, from `GL_BYTE` to `GL_FLOAT`, `GL_DOUBLE`, `GL_HALF_FLOAT` or
    /// `GL_FIXED`, or one of the two `2_10_10_10_REV` types of a whole element.
    pub type_: u32,
    /// Whether integers are fractions of their range.
    pub normalized: bool,
    /// The bytes from one element to the next, or 0 if there is no gap.
    pub stride: usize,
}

impl ArrayFormat {
    /// The components in an element.
    pub fn components(&self) -> usize {
        if self.size == GL_BGRA as usize { 4 } else { self.size }
    }

    /// The bytes of one element, if the format is valid.
    pub fn element_bytes(&self) -> Option<usize> {
        let component = match self.type_ {
            GL_BYTE | GL_UNSIGNED_BYTE => 1,
            GL_SHORT | GL_UNSIGNED_SHORT | GL_HALF_FLOAT => 2,
            GL_INT | GL_UNSIGNED_INT | GL_FLOAT | GL_FIXED => 4,
            GL_INT_2_10_10_10_REV | GL_UNSIGNED_INT_2_10_10_10_REV => {
                return (3..=4).contains(&self.components()).then_some(4);
            }
            GL_DOUBLE => 8,
            _ => return None,
        };
        (1..=4).contains(&self.components()).then(|| component * self.components())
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

#[inline(always)]
fn components<T: Pod>(element: &[u8], convert: impl Fn(T) -> f32) -> [f32; 4] {
    std::array::from_fn(|i| {
        let bytes = element.get(i * size_of::<T>()..(i + 1) * size_of::<T>());
        bytes.map_or(Attribute::DEFAULT[i], |bytes| convert(pod_read_unaligned(bytes)))
    })
}

fn unpack_10_10_10_2(element: &[u8], type_: u32, normalized: bool) -> [f32; 4] {
    let packed: u32 = pod_read_unaligned(element);
    [(0, 10), (10, 10), (20, 10), (30, 2)].map(|(shift, bits): (u32, u32)| {
        let at_top = packed << (32 - shift - bits);
        let (value, largest) = match type_ {
            GL_INT_2_10_10_10_REV => {
                ((at_top.cast_signed() >> (32 - bits)) as f32, (1 << (bits - 1)) - 1)
            }
            _ => ((at_top >> (32 - bits)) as f32, (1 << bits) - 1),
        };
        if normalized { (value / largest as f32).max(-1.0) } else { value }
    })
}

impl Array<'_> {
    fn covers(&self, index: u32) -> bool {
        self.format.bytes_of(index).is_some_and(|bytes| bytes.end <= self.data.len())
    }

    /// Gives the value of each element in turn. All of them must be covered.
    #[inline]
    fn read(&self, indices: impl Iterator<Item = u32>, visit: impl FnMut([f32; 4])) {
        let ArrayFormat { type_, normalized, .. } = self.format;
        macro_rules! each {
            (|$value:ident: $type:ty| $convert:expr) => {
                self.read_with(indices, visit, |element| {
                    components(element, |$value: $type| $convert)
                })
            };
            ($type:ty) => {
                each!(|value: $type| if normalized { value.fraction() } else { value.float() })
            };
        }
        match type_ {
            GL_FLOAT => each!(|value: f32| value),
            GL_DOUBLE => each!(|value: f64| value as f32),
            GL_BYTE => each!(i8),
            GL_UNSIGNED_BYTE => each!(u8),
            GL_SHORT => each!(i16),
            GL_UNSIGNED_SHORT => each!(u16),
            GL_INT => each!(i32),
            GL_UNSIGNED_INT => each!(u32),
            GL_FIXED => each!(|value: i32| value as f32 / 65536.0),
            GL_HALF_FLOAT => each!(|value: u16| half::f16::from_bits(value).to_f32()),
            _ => self
                .read_with(indices, visit, |element| unpack_10_10_10_2(element, type_, normalized)),
        }
    }

    #[inline]
    fn read_with(
        &self,
        indices: impl Iterator<Item = u32>,
        mut visit: impl FnMut([f32; 4]),
        decode: impl Fn(&[u8]) -> [f32; 4],
    ) {
        let Some(second) = self.format.bytes_of(1) else { return };
        let is_bgra = self.format.size == GL_BGRA as usize;
        for index in indices {
            let [x, y, z, w] = decode(&self.data[index as usize * second.start..][..second.len()]);
            visit(self.attribute.canonical(if is_bgra { [z, y, x, w] } else { [x, y, z, w] }));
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
                if i < array.format.components() { 2.0 } else { Attribute::DEFAULT[i] }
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
