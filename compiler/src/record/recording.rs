//! A finished list, as it was recorded.
//!
//! A recording is a sequence of records, each a header word and what follows:
//!
//! ```text
//! command     [opcode                                      ] arguments...
//! primitive   [1<<31 | uncolored<<9 | from_arrays<<8 | mode] present, wide, count, vertices...
//! ```

use std::any::Any;
use std::fmt;

use crate::table::Words;
use crate::{Attribute, Command, Layout, Mode, Opcode, Primitive};

const PRIMITIVE: u32 = 1 << 31;
const FROM_ARRAYS: u32 = 1 << 8;
const UNCOLORED_SHIFT: u32 = 9;
pub(super) const MAX_UNCOLORED: usize = (!PRIMITIVE >> UNCOLORED_SHIFT) as usize;
pub(super) const PRIMITIVE_HEADER_WORDS: usize = 4;

/// Something of the host's that lives as long as a list does.
pub type Attachment = Box<dyn Any + Send + Sync>;

/// The commands of a list. This is the only copy of its vertices outside the backend's buffers.
pub struct Recording {
    /// The records, then a word that holds twice the number of draws, plus 1 for vertex materials.
    /// A field for that would take a larger block of memory, and there can be millions of lists.
    words: Box<[u32]>,
    #[allow(clippy::box_collection)]
    attachments: Option<Box<Vec<Attachment>>>,
}

/// One entry of a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Record<'a> {
    Command(Command<'a>),
    Primitive(Primitive<'a>),
}

/// The words before a primitive's vertices, which are not looked at.
#[inline]
pub(super) fn primitive_header(primitive: &Primitive<'_>) -> [u32; PRIMITIVE_HEADER_WORDS] {
    let Primitive { mode, layout, count, from_arrays, uncolored, .. } = *primitive;
    let flags = (uncolored as u32) << UNCOLORED_SHIFT | if from_arrays { FROM_ARRAYS } else { 0 };
    [PRIMITIVE | flags | mode as u32, layout.present, layout.wide, count as u32]
}

#[inline(always)]
pub(super) fn write_command(command: &Command<'_>, words: &mut Vec<u32>) {
    words.push(command.opcode() as u32);
    command.write_args(words);
}

/// The record of an attribute in one piece, which is quicker to append than field by field.
#[inline(always)]
pub(super) fn attribute_record(attribute: Attribute, value: [f32; 4]) -> [u32; 6] {
    let [x, y, z, w] = value.map(f32::to_bits);
    [Opcode::Attribute as u32, attribute.index() as u32, x, y, z, w]
}

impl Record<'_> {
    /// Appends the record to `words`.
    fn write(&self, words: &mut Vec<u32>) {
        match self {
            Record::Command(command) => write_command(command, words),
            Record::Primitive(p) => {
                words.extend(primitive_header(p));
                words.extend_from_slice(bytemuck::cast_slice(p.vertices));
            }
        }
    }
}

/// Walks records, giving each with its position.
#[derive(Clone)]
pub struct Records<'a> {
    words: &'a [u32],
    rest: &'a [u32],
}

impl<'a> Records<'a> {
    pub(super) fn new(words: &'a [u32], from: u32) -> Records<'a> {
        Records { words, rest: &words[from as usize..] }
    }

    /// Takes the next record if it sets an attribute, more quickly than `next` would.
    #[inline(always)]
    pub fn next_attribute(&mut self) -> Option<(Attribute, [f32; 4])> {
        const ATTRIBUTE: u32 = Opcode::Attribute as u32;
        let (&[ATTRIBUTE, index, ref value @ ..], rest) = self.rest.split_first_chunk::<6>()?
        else {
            return None;
        };
        self.rest = rest;
        Some((Attribute::at(index), bytemuck::cast(*value)))
    }

    /// The same for the arguments of a `glMaterialfv`, which may also come with every vertex.
    #[inline(always)]
    pub fn next_material(&mut self) -> Option<(u32, u32, &'a [f32])> {
        let mut rest = self.rest.strip_prefix(&[Opcode::Materialfv as u32])?;
        let arguments = (Words::read(&mut rest), Words::read(&mut rest), Words::read(&mut rest));
        self.rest = rest;
        Some(arguments)
    }

    /// Takes the next record if it is a command.
    #[inline(always)]
    pub fn next_command(&mut self) -> Option<Command<'a>> {
        self.with_next_command(|_, command| *command)
    }

    /// Takes the next record if it is a command, and lends it to `receive`. Moving one that has
    /// just been written field by field would stall the processor.
    #[inline(always)]
    pub fn with_next_command<T>(
        &mut self,
        receive: impl FnOnce(&mut Self, &Command<'a>) -> T,
    ) -> Option<T> {
        let opcode = *Opcode::ALL.get(*self.rest.first()? as usize)?;
        self.rest = &self.rest[1..];
        let command = Command::read_args(opcode, &mut self.rest);
        Some(receive(self, &command))
    }

    /// Takes the next record if it is a primitive.
    #[inline(always)]
    pub fn next_primitive(&mut self) -> Option<Primitive<'a>> {
        let (&[header @ PRIMITIVE..=u32::MAX, present, wide, count], rest) =
            self.rest.split_first_chunk()?
        else {
            return None;
        };
        let (layout, count) = (Layout { present, wide }, count as usize);
        let (vertices, rest) = rest.split_at(count * layout.stride());
        self.rest = rest;
        Some(Primitive {
            mode: Mode::from_gl(header & 0xff)?,
            layout,
            count,
            vertices: bytemuck::cast_slice(vertices),
            from_arrays: header & FROM_ARRAYS != 0,
            uncolored: (header >> UNCOLORED_SHIFT) as usize & MAX_UNCOLORED,
        })
    }

    /// Goes on from the record at a position.
    pub fn skip_to(&mut self, at: u32) {
        self.rest = &self.words[at as usize..];
    }

    /// The position of the next record.
    #[inline]
    pub fn next_position(&self) -> u32 {
        (self.words.len() - self.rest.len()) as u32
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = (u32, Record<'a>);

    #[inline]
    fn next(&mut self) -> Option<(u32, Record<'a>)> {
        let at = self.next_position();
        match self.next_primitive() {
            Some(primitive) => Some((at, Record::Primitive(primitive))),
            None => self.with_next_command(|_, command| (at, Record::Command(*command))),
        }
    }
}

impl Recording {
    pub(super) fn new(
        mut records: Vec<u32>,
        draws: u32,
        has_vertex_materials: bool,
        attachments: Vec<Attachment>,
    ) -> Recording {
        records.reserve_exact(1);
        records.push(draws << 1 | u32::from(has_vertex_materials));
        let attachments = (!attachments.is_empty()).then(|| Box::new(attachments));
        Recording { words: records.into(), attachments }
    }

    /// The position after the last record.
    #[inline]
    pub fn end(&self) -> u32 {
        self.words.len() as u32 - 1
    }

    /// The memory that the records take.
    pub fn bytes(&self) -> usize {
        self.end() as usize * size_of::<u32>()
    }

    /// The `glBegin` blocks, rectangles and array draws in the list.
    pub fn draws(&self) -> u32 {
        self.words[self.end() as usize] >> 1
    }

    /// Whether the recorder saw a material set inside `glBegin`/`glEnd`.
    pub fn has_vertex_materials(&self) -> bool {
        self.words[self.end() as usize] & 1 != 0
    }

    /// Whether the two mean the same, bit for bit. What a host attached cannot be compared.
    pub fn repeats(&self, other: &Recording) -> bool {
        self.attachments.is_none() && other.attachments.is_none() && self.words == other.words
    }

    /// All records.
    #[inline]
    pub fn records(&self) -> Records<'_> {
        self.records_in(0..self.end())
    }

    /// The records between two positions.
    #[inline]
    pub fn records_in(&self, range: std::ops::Range<u32>) -> Records<'_> {
        Records::new(&self.words[..range.end as usize], range.start)
    }

    /// The record at a position.
    #[inline]
    pub fn record(&self, at: u32) -> Option<Record<'_>> {
        self.records_in(at..self.end()).next().map(|(_, record)| record)
    }

    /// The command at a position, which must hold one.
    #[inline]
    pub fn command(&self, at: u32) -> Command<'_> {
        let (&opcode, mut args) =
            self.words[at as usize..].split_first().expect("a command was recorded");
        Command::read_args(Opcode::ALL[opcode as usize], &mut args)
    }

    /// The primitive at a position, which must hold one.
    #[inline]
    pub fn primitive(&self, at: u32) -> Primitive<'_> {
        Records::new(&self.words, at).next_primitive().expect("a primitive was recorded")
    }

    /// The matrix of the `glLoadMatrixf` or `glMultMatrixf` at a position, which must hold one.
    #[inline]
    pub fn matrix(&self, at: u32) -> &[f32; 16] {
        let after_opcode_and_length = &self.words[at as usize + 2..];
        bytemuck::cast_slice(after_opcode_and_length).first_chunk().expect("a matrix was recorded")
    }
}

/// Stores records exactly as they are given, for readers of dumps.
impl<'a> FromIterator<Record<'a>> for Recording {
    fn from_iter<I: IntoIterator<Item = Record<'a>>>(records: I) -> Recording {
        let (mut words, mut draws) = (Vec::new(), 0);
        for record in records {
            record.write(&mut words);
            draws += u32::from(matches!(
                record,
                Record::Primitive(_) | Record::Command(Command::Begin { .. })
            ));
        }
        Recording::new(words, draws, false, Vec::new())
    }
}

impl Default for Recording {
    fn default() -> Recording {
        Recording::from_iter([])
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.records().map(|(_, record)| record)).finish()
    }
}
