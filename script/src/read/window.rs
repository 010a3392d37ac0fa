//! The part of the input that is in memory.

use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::syntax::Mark;

const CHUNK_BYTES: usize = 1 << 16;

/// Whole lines, so that only comments, strings and statements can be cut short, never tokens.
pub(super) struct Window<R> {
    input: DecodeReaderBytes<R, Vec<u8>>,
    buffer: Vec<u8>,
    whole_lines: usize,
    /// Where reading goes on.
    pub mark: Mark,
    pub is_last: bool,
}

impl<R: Read> Window<R> {
    pub fn new(input: R) -> Window<R> {
        let input =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Window { input, buffer: Vec::new(), whole_lines: 0, mark: Mark::START, is_last: false }
    }

    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.whole_lines]
    }

    /// Drops the lines before the mark, and at least doubles the rest so that retries stay linear.
    pub fn extend(&mut self) -> io::Result<()> {
        self.buffer.drain(..self.mark.line_start);
        self.mark = Mark { at: self.mark.at - self.mark.line_start, line_start: 0, ..self.mark };
        let wanted = self.buffer.len().max(CHUNK_BYTES);
        self.buffer.try_reserve_exact(wanted)?;
        self.is_last =
            self.input.by_ref().take(wanted as u64).read_to_end(&mut self.buffer)? < wanted;
        self.whole_lines = match self.is_last {
            true => self.buffer.len(),
            false => memchr::memrchr(b'\n', &self.buffer).map_or(0, |end| end + 1),
        };
        Ok(())
    }
}

/// Gives `visit` each line of a script with its number, as a [`Location`](crate::Location) counts
/// them, until it returns false.
pub fn for_each_line(
    input: impl Read,
    mut visit: impl FnMut(u32, &[u8]) -> bool,
) -> io::Result<()> {
    let mut window = Window::new(input);
    while !window.is_last {
        window.extend()?;
        let mut cursor = crate::syntax::Cursor::new(window.text(), window.mark);
        while !cursor.rest().is_empty() {
            if !visit(cursor.mark.line, cursor.rest_of_line()) {
                return Ok(());
            }
            let line_break = if cursor.rest().starts_with(b"\r\n") { 2 } else { 1 };
            cursor.advance_counting_lines(line_break.min(cursor.rest().len()));
        }
        window.mark = cursor.mark;
    }
    Ok(())
}
