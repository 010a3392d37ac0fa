//! A `glBegin` block that first sets an attribute after its first vertex.
//!
//! The vertices before that take the caller's value, so the recorder keeps the block as single
//! commands. Gathered once, it needs only those vertices filled in on each call.

use super::{Record, Recorder, Records};
use crate::{Attribute, Command, Layout, Mode, Primitive};

/// A value that needs every component, so that the layout has room for any.
const WIDEST: [f32; 4] = [2.0; 4];

/// The block as one primitive.
pub struct LatePrimitive {
    mode: Mode,
    layout: Layout,
    vertices: Box<[f32]>,
    /// Each attribute that comes late, and how many vertices come before it.
    inherited: Vec<(Attribute, usize)>,
    /// What is set after the last vertex.
    pub trailing: Vec<(Attribute, [f32; 4])>,
}

impl LatePrimitive {
    /// Gathers `records`, if they are one such block and a draw would give the same pixels.
    pub fn gather(mut records: Records<'_>) -> Option<LatePrimitive> {
        let (_, Record::Command(begin @ Command::Begin { mode })) = records.next()? else {
            return None;
        };
        // Drivers' lists run these blocks in immediate mode, where they may split quads otherwise.
        let mode = Mode::from_gl(mode).filter(|&mode| (mode as u8) < Mode::Quads as u8)?;
        let mut recorder = Recorder::new(usize::MAX);
        Attribute::all().for_each(|attribute| recorder.assume_current(attribute, WIDEST));
        recorder.command(&begin);
        let (mut count, mut seen, mut inherited) = (0, Layout::POSITION, Vec::new());
        while let Some((attribute, value)) = records.next_attribute() {
            if !seen.has(attribute) && count > 0 {
                // A whole element has a constant value, which interpolation could round.
                (attribute == Attribute::NORMAL || mode.elements(count) == 0).then_some(())?;
                inherited.push((attribute, count));
            }
            seen = seen.holding(attribute, value);
            count += usize::from(attribute == Attribute::POSITION);
            recorder.command(&Command::Attribute { attribute, value });
        }
        let (_, Record::Command(end @ Command::End {})) = records.next()? else { return None };
        records.next().is_none().then_some(())?;
        recorder.command(&end);

        let recording = recorder.finish().ok()?;
        let mut records = recording.records();
        let (_, Record::Primitive(Primitive { layout, vertices, .. })) = records.next()? else {
            return None;
        };
        let trailing = std::iter::from_fn(|| records.next_attribute()).collect();
        Some(LatePrimitive { mode, layout, vertices: vertices.into(), inherited, trailing })
    }

    /// The primitive under the values that `current` gives, unless it lacks one.
    pub fn complete(
        &mut self,
        mut current: impl FnMut(Attribute) -> Option<[f32; 4]>,
    ) -> Option<Primitive<'_>> {
        let (mode, layout, stride) = (self.mode, self.layout, self.layout.stride());
        for &(attribute, count) in &self.inherited {
            let first_vertices = &mut self.vertices[..count * stride];
            layout.field(attribute)?.fill(first_vertices, stride, &current(attribute)?);
        }
        let (vertices, count) = (&self.vertices, self.vertices.len() / stride);
        Some(Primitive { mode, layout, count, vertices, from_arrays: false, uncolored: 0 })
    }
}
