//! Turning commands into a recording, without allocating for each one.

mod gather;

use std::mem::take;

use super::recording::{PRIMITIVE_HEADER_WORDS, primitive_header, write_command};
use super::{Attachment, Recording, Records};
use crate::gl::{GL_UNSIGNED_INT, GlError};
use crate::names::decode_names;
use crate::{Attribute, Command, Field, Layout, Mode, Primitive};

/// Buffers up to this many words are kept for the next list; larger ones become the recording.
const REUSED_WORDS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
enum Block {
    /// No recorded `glBegin` is open.
    Outside,
    /// Vertices are being gathered into the primitive record at the end of the buffer.
    Gathering,
    /// The open `glBegin` holds more than vertices, so its commands are stored one by one.
    Verbatim,
}

/// Records one list after another.
pub struct Recorder {
    words: Vec<u32>,
    attachments: Vec<Attachment>,
    max_words: usize,
    too_large: bool,
    /// Commands are stored even past the limit, since they have yet to be run.
    overruns: bool,
    draws: u32,
    has_vertex_materials: bool,
    block: Block,

    /// The argument of the last `glBegin`, valid or not.
    given_mode: u32,
    mode: Mode,
    /// Where the primitive that is being gathered starts.
    start: usize,
    count: usize,
    uncolored: usize,
    /// Like Mesa's, it carries over to the next primitive unless another command comes between.
    layout: Layout,
    stride: usize,
    fields: [Field; Attribute::COUNT],
    next_vertex: [f32; 4 * Attribute::COUNT],
    /// The attributes that were set since the last vertex.
    unused: u32,

    current: [[f32; 4]; Attribute::COUNT],
    /// The attributes whose current value the list itself has set.
    known: u32,
    /// The backend cannot take a primitive as single commands.
    must_gather: bool,
}

impl Recorder {
    /// A recorder that refuses lists of more than `max_bytes`.
    pub fn new(max_bytes: usize) -> Recorder {
        Recorder {
            words: Vec::new(),
            attachments: Vec::new(),
            max_words: (max_bytes / 4).min(i32::MAX as usize),
            too_large: false,
            overruns: false,
            draws: 0,
            has_vertex_materials: false,
            block: Block::Outside,
            given_mode: 0,
            mode: Mode::Points,
            start: 0,
            count: 0,
            uncolored: 0,
            layout: Layout::POSITION,
            stride: 3,
            fields: [Field { attribute: Attribute::POSITION, offset: 0, size: 3 };
                Attribute::COUNT],
            next_vertex: [0.0; 4 * Attribute::COUNT],
            unused: 0,
            current: [Attribute::DEFAULT; Attribute::COUNT],
            known: 0,
            must_gather: false,
        }
    }

    /// The position that the next record will have, or that of the open primitive.
    pub fn position(&self) -> u32 {
        if self.block == Block::Gathering { self.start as u32 } else { self.words.len() as u32 }
    }

    /// The finished records from a position on.
    pub fn records_from(&self, at: u32) -> Records<'_> {
        Records::new(&self.words[..self.position() as usize], at.min(self.position()))
    }

    /// Whether a recorded `glBegin` has had no `glEnd` yet.
    #[inline]
    pub fn is_in_primitive(&self) -> bool {
        self.block != Block::Outside
    }

    /// The mode of the recorded `glBegin` that has had no `glEnd` yet.
    pub fn open_mode(&self) -> Option<u32> {
        self.is_in_primitive().then_some(self.given_mode)
    }

    /// Whether the list has outgrown the limit, so that nothing more is stored.
    #[inline]
    pub fn is_too_large(&self) -> bool {
        self.too_large
    }

    /// Goes on storing this list past the limit until [`Recorder::give_up`], so that the primitive
    /// in which it becomes too large can still be run.
    pub fn allow_overrun(&mut self) {
        self.overruns = true;
    }

    /// Whether the last command was stored although the list is too large.
    pub fn has_overrun(&self) -> bool {
        self.too_large && self.overruns
    }

    /// Stores no more of this list. The finished records stay, as they may not have been run yet.
    pub fn give_up(&mut self) {
        self.words.truncate(self.position() as usize);
        self.words.shrink_to_fit();
        (self.too_large, self.overruns, self.block) = (true, false, Block::Outside);
    }

    /// Keeps `attachment` for as long as the list lives.
    pub fn attach(&mut self, attachment: Attachment) {
        self.attachments.push(attachment);
    }

    /// Tells the recorder an attribute's current value, for a list that is run only once. No
    /// attribute then keeps a primitive from being gathered.
    pub fn assume_current(&mut self, attribute: Attribute, value: [f32; 4]) {
        self.must_gather = true;
        self.note_current(attribute, value);
    }

    /// Whether the open primitive could be ended here and begun again with the same result.
    pub fn is_between_elements(&self) -> bool {
        let (mode, count) = (self.mode, self.count);
        self.block == Block::Gathering
            && (count == 0 || (mode.is_independent() && mode.is_whole(count)))
    }

    /// Ends the list and makes the recorder ready for the next.
    pub fn finish(&mut self) -> Result<Recording, GlError> {
        self.stop_gathering();
        self.block = Block::Outside;
        (self.known, self.overruns) = (0, false);
        self.reset_layout();
        let (draws, has_vertex_materials, attachments) = (
            take(&mut self.draws),
            take(&mut self.has_vertex_materials),
            take(&mut self.attachments),
        );
        if take(&mut self.too_large) {
            self.words = Vec::new();
            return Err(GlError::OutOfMemory);
        }
        let records = if self.words.capacity() > REUSED_WORDS {
            take(&mut self.words)
        } else {
            let mut copy = Vec::with_capacity(self.words.len() + 1);
            copy.append(&mut self.words);
            copy
        };
        Ok(Recording::new(records, draws, has_vertex_materials, attachments))
    }

    /// Makes room at once for a list like `previous`. Growing by steps would copy a large one
    /// several times, into memory that the system has to clear.
    pub fn expect(&mut self, previous: &Recording) {
        let words = previous.end() as usize;
        if words > REUSED_WORDS {
            _ = self.words.try_reserve_exact((words + words / 8).min(self.max_words));
        }
    }

    /// Makes room for `words` more, or gives up on the list.
    #[inline(always)]
    pub fn reserve(&mut self, words: usize) -> bool {
        // Capacity passes the limit only in an overrun, and none is spare after giving up.
        self.words.capacity() - self.words.len() >= words || self.grow(words)
    }

    #[cold]
    fn grow(&mut self, words: usize) -> bool {
        let allowed = self.max_words.saturating_sub(self.words.len());
        let wanted = words.max(self.words.len()).max(256).min(allowed);
        self.too_large |= words > allowed;
        let has_grown = if self.too_large {
            let is_modest = words <= self.max_words || self.block == Block::Gathering;
            self.overruns && is_modest && self.words.try_reserve(words).is_ok()
        } else {
            self.words.try_reserve_exact(wanted).is_ok()
        };
        if !has_grown {
            self.give_up();
        }
        has_grown
    }

    /// Records a command. Its slices must be complete.
    #[inline(always)]
    pub fn command(&mut self, command: &Command<'_>) {
        use Command::*;
        match *command {
            Attribute { attribute, value } => self.attribute(attribute, value),
            // Naming the commands that lists are full of lets their encoding fold.
            Translatef { x, y, z } => self.store(&Translatef { x, y, z }),
            Rotatef { angle, x, y, z } => self.store(&Rotatef { angle, x, y, z }),
            Scalef { x, y, z } => self.store(&Scalef { x, y, z }),
            PushMatrix {} => self.store(&PushMatrix {}),
            PopMatrix {} => self.store(&PopMatrix {}),
            CallList { list } => self.store(&CallList { list }),
            Materialfv { face, pname, params } => self.material(face, pname, params),
            _ => self.other_command(&{ *command }),
        }
    }

    fn other_command(&mut self, command: &Command<'_>) {
        match (*command, self.block) {
            (Command::Begin { mode }, Block::Outside) => self.begin(mode),
            (Command::End {}, Block::Gathering) => self.end(),
            (Command::End {}, _) => {
                self.store_any(command);
                self.block = Block::Outside;
            }
            (Command::Rectf { x1, y1, x2, y2 }, Block::Outside) => {
                self.rectangle([[x1, y1], [x2, y1], [x2, y2], [x1, y2]]);
            }
            (Command::CallLists { n, type_, lists }, _) => self.call_lists(n, type_, lists),
            _ => self.store_any(command),
        }
    }

    #[inline(never)]
    fn material(&mut self, face: u32, pname: u32, params: &[f32]) {
        self.has_vertex_materials |= self.block == Block::Gathering;
        self.store(&Command::Materialfv { face, pname, params });
    }

    /// Names are stored as `GL_UNSIGNED_INT`, so that replay need not decode them.
    fn call_lists(&mut self, n: i32, type_: u32, lists: &[u8]) {
        let mut names = Vec::new();
        self.store_any(&match decode_names(n, type_, lists, &mut names) {
            Ok(()) => Command::CallLists {
                n,
                type_: GL_UNSIGNED_INT,
                lists: bytemuck::cast_slice(&names),
            },
            Err(error) => Command::Error { error },
        });
    }

    #[inline(never)]
    fn store_any(&mut self, command: &Command<'_>) {
        self.store(command);
    }

    #[inline(always)]
    fn store(&mut self, command: &Command<'_>) {
        self.stop_gathering();
        self.reset_layout();
        self.known &= !(command.effects().writes.bits() as u32);
        self.append(command);
    }

    #[inline(always)]
    fn append(&mut self, command: &Command<'_>) {
        const MOST_FIXED_WORDS: usize = 16;
        if self.reserve(MOST_FIXED_WORDS + command.payload_bytes() / 4) {
            write_command(command, &mut self.words);
        }
    }

    /// Starts the record of an array draw, and returns its vertices for filling in.
    pub(super) fn array_primitive(
        &mut self,
        mode: Mode,
        layout: Layout,
        count: usize,
    ) -> Option<&mut [f32]> {
        self.reset_layout();
        self.draws += 1;
        let words = count.saturating_mul(layout.stride());
        self.reserve(words.saturating_add(PRIMITIVE_HEADER_WORDS)).then(|| {
            let primitive =
                Primitive { mode, layout, count, vertices: &[], from_arrays: true, uncolored: 0 };
            self.words.extend(primitive_header(&primitive));
            let start = self.words.len();
            self.words.resize(start + words, 0);
            bytemuck::cast_slice_mut(&mut self.words[start..])
        })
    }
}
