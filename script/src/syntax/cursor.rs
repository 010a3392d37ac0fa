//! Walking over bytes: blanks, comments, words and punctuation.

use crate::Location;
use crate::diagnostic::{Diagnostic, Result, quoted};

/// A position that a cursor can start from.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub at: usize,
    pub line: u32,
    pub line_start: usize,
}

impl Mark {
    pub const START: Mark = Mark { at: 0, line: 1, line_start: 0 };
}

pub(crate) struct Cursor<'t> {
    text: &'t [u8],
    pub mark: Mark,
}

static IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

impl<'t> Cursor<'t> {
    pub fn new(text: &'t [u8], mark: Mark) -> Cursor<'t> {
        Cursor { text, mark }
    }

    #[inline]
    pub fn rest(&self) -> &'t [u8] {
        &self.text[self.mark.at..]
    }

    #[inline]
    pub fn location(&self) -> Location {
        Location { line: self.mark.line, column: (self.mark.at - self.mark.line_start + 1) as u32 }
    }

    /// Moves over bytes that hold no line break.
    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.mark.at += bytes;
    }

    /// Moves over any bytes.
    #[inline]
    pub fn advance_counting_lines(&mut self, bytes: usize) {
        let Mark { at, line, line_start } = &mut self.mark;
        for index in *at..*at + bytes {
            let byte = self.text[index];
            if byte == b'\n' || (byte == b'\r' && self.text.get(index + 1) != Some(&b'\n')) {
                (*line, *line_start) = (line.saturating_add(1), index + 1);
            }
        }
        *at += bytes;
    }

    /// The next byte that is not blank or in a comment. An unclosed comment leaves a `/`.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.get(self.mark.at)? {
                b' ' | b'\t' => self.advance(1),
                b'\n' | b'\r' | b'\x0b' | b'\x0c' => self.advance_counting_lines(1),
                b'/' | b'\x1b' | 0x80.. if self.skip_unusual_blank() => {}
                byte => return Some(byte),
            }
        }
    }

    fn skip_unusual_blank(&mut self) -> bool {
        match self.rest() {
            [b'/', b'/', ..] => _ = self.rest_of_line(),
            [b'/', b'*', body @ ..] => match memchr::memmem::find(body, b"*/") {
                Some(length) => self.advance_counting_lines(length + 4),
                None => return false,
            },
            // Terminal colours, as from `apitrace dump --color`.
            [b'\x1b', b'[', codes @ ..] => {
                let length = codes.iter().take_while(|b| matches!(b, b'0'..=b'9' | b';')).count();
                if codes.get(length) != Some(&b'm') {
                    return false;
                }
                self.advance(length + 3);
            }
            // Web pages give no-break spaces, and joined files byte-order marks.
            _ => match self.next_char().filter(|&c| c.is_whitespace() || c == '\u{feff}') {
                Some(blank) => self.advance(blank.len_utf8()),
                None => return false,
            },
        }
        true
    }

    fn next_char(&self) -> Option<char> {
        let rest = self.rest();
        rest[..rest.len().min(4)].utf8_chunks().next()?.valid().chars().next()
    }

    pub fn rest_of_line(&mut self) -> &'t [u8] {
        let rest = self.rest();
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        self.advance(length);
        &rest[..length]
    }

    /// Where the next token is.
    #[inline]
    pub fn next_location(&mut self) -> Location {
        self.peek();
        self.location()
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.advance(found.into());
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(&quoted(&[byte]))) }
    }

    /// The letters, digits and underscores that come next, which may be none.
    #[inline]
    pub fn word(&mut self) -> &'t [u8] {
        self.peek();
        self.adjacent_word()
    }

    /// Like [`Cursor::word`], with no blank before it.
    #[inline]
    pub fn adjacent_word(&mut self) -> &'t [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&b| !IN_WORD[usize::from(b)]).unwrap_or(rest.len());
        self.advance(length);
        &rest[..length]
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek();
        let start = self.mark;
        let found = self.adjacent_word() == word.as_bytes();
        if !found {
            self.mark = start;
        }
        found
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&quoted(word.as_bytes()))) }
    }

    #[inline]
    pub fn is_at_name(&mut self) -> bool {
        matches!(self.peek(), Some(b'a'..=b'z' | b'A'..=b'Z' | b'_'))
    }

    pub fn name(&mut self) -> Result<&'t [u8]> {
        if self.is_at_name() { Ok(self.adjacent_word()) } else { Err(self.expected("a name")) }
    }

    /// An error about the next token. It leaves the cursor at the end if more text might help.
    #[cold]
    pub fn expected(&mut self, what: &str) -> Box<Diagnostic> {
        let at = self.next_location();
        if self.rest().starts_with(b"/*") {
            return self.unclosed(at, "comment");
        }
        let found = match (self.next_char(), self.adjacent_word(), self.rest().first()) {
            (_, [], None) => "the end of the input".to_owned(),
            (Some(c), [], _) if c.is_ascii_graphic() => format!("`{c}`"),
            (Some(c), [], _) if !c.is_control() => format!("`{c}` (U+{:04X})", u32::from(c)),
            (_, [], Some(byte)) => format!("the byte {byte:#04x}, which is not text"),
            (_, word, _) => quoted(word),
        };
        at.error(format!("expected {what}, found {found}"))
    }

    /// An error about something that runs to the end of the text.
    pub fn unclosed(&mut self, at: Location, what: &str) -> Box<Diagnostic> {
        self.mark.at = self.text.len();
        at.error(format!("this {what} is never closed"))
    }

    /// Moves over a bracketed group without understanding it, and gives its last name.
    pub fn skip_group(&mut self) -> Result<&'t [u8]> {
        let (start, mut depth, mut last_name) = (self.next_location(), 0usize, &[][..]);
        loop {
            match self.peek() {
                None => return Err(self.unclosed(start, "bracket")),
                Some(b'/') if self.rest().starts_with(b"/*") => return Err(self.expected("`)`")),
                Some(b';') => return Err(self.expected("`)`")),
                Some(b'"') => _ = self.string()?,
                Some(b'0'..=b'9') => _ = self.adjacent_word(),
                Some(byte) if IN_WORD[usize::from(byte)] => last_name = self.adjacent_word(),
                Some(byte) => {
                    self.advance(1);
                    depth += usize::from(matches!(byte, b'(' | b'{' | b'['));
                    depth = depth.saturating_sub(matches!(byte, b')' | b'}' | b']').into());
                }
            }
            if depth == 0 {
                return Ok(last_name);
            }
        }
    }
}
