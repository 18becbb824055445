//! A sheet's bytes with UTF-16 decoded, every line end a `\n`, and a limit on the length of a row.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::limits;

/// How much is read at a time. The header must lie within the first piece.
const PIECE: u64 = 1 << 16;

pub struct Stream {
    source: Box<dyn Read>,
    piece: Vec<u8>,
    handed: usize,
    /// The last byte of the piece before, as it came.
    last_byte: u8,
    is_finished: bool,
    row_bytes: usize,
}

impl Stream {
    pub fn new(source: Box<dyn Read>) -> io::Result<Self> {
        let source = Box::new(
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source),
        );
        let mut stream = Stream {
            source,
            piece: Vec::new(),
            handed: 0,
            last_byte: b'\n',
            is_finished: false,
            row_bytes: 0,
        };
        stream.refill()?;
        Ok(stream)
    }

    /// The start of the text, before any has been read.
    pub fn head(&self) -> &[u8] {
        &self.piece
    }

    #[inline]
    pub fn start_row(&mut self) {
        self.row_bytes = 0;
    }

    pub fn is_overrun(&self) -> bool {
        self.row_bytes > limits::ROW_BYTES
    }

    fn refill(&mut self) -> io::Result<()> {
        self.piece.clear();
        self.handed = 0;
        self.is_finished =
            (self.source.by_ref().take(PIECE).read_to_end(&mut self.piece)? as u64) < PIECE;
        let mut previous = self.last_byte;
        self.last_byte = self.piece.last().copied().unwrap_or(previous);
        if previous == b'\r' || self.piece.contains(&b'\r') {
            self.piece.retain_mut(|byte| {
                let is_second_half =
                    std::mem::replace(&mut previous, *byte) == b'\r' && *byte == b'\n';
                *byte = if *byte == b'\r' { b'\n' } else { *byte };
                !is_second_half
            });
        }
        if self.is_finished && !matches!(self.last_byte, b'\n' | b'\r') {
            self.piece.push(b'\n');
        }
        Ok(())
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.handed == self.piece.len() && !self.is_finished {
            self.refill()?;
        }
        let count = (&self.piece[self.handed..]).read(buffer)?;
        self.handed += count;
        self.row_bytes += count;
        if self.is_overrun() { Err(io::ErrorKind::InvalidData.into()) } else { Ok(count) }
    }
}
