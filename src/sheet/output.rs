//! Writes rows as CSV, with users' text kept as text.

use std::io::{self, BufWriter, Write};

use csv::ByteRecord;

use super::cells::decoded;
use super::formulas::{csv_text, may_be_formula};

pub struct RowWriter<W: Write>(BufWriter<W>);

/// It has no early exit, so that it is vectorised.
#[inline]
fn is_all(bytes: &[u8], test: impl Fn(u8) -> bool) -> bool {
    bytes.iter().fold(true, |all, byte| all & test(*byte))
}

/// Whether these cells, which lie end to end in `bytes`, can be written as they are.
#[inline]
fn is_plain<'a>(bytes: &[u8], mut cells: impl Iterator<Item = &'a [u8]>) -> bool {
    is_all(bytes, |byte| byte.is_ascii_alphanumeric() | (byte == b'_'))
        || (is_all(bytes, |byte| (b' '..=b'~').contains(&byte) & (byte != b',') & (byte != b'"'))
            && !cells.any(may_be_formula))
}

impl<W: Write> RowWriter<W> {
    pub fn new(output: W) -> Self {
        RowWriter(BufWriter::with_capacity(1 << 16, output))
    }

    /// Writes a row under a header of `read` columns, with `value` in the column `target`, which may
    /// be one more. Cells past the header are kept after those, unless they are empty.
    #[inline]
    pub fn write(
        &mut self,
        row: &ByteRecord,
        read: usize,
        target: usize,
        value: &str,
    ) -> io::Result<()> {
        let value = value.as_bytes();
        let cell = |column: usize| {
            if column == target { value } else { row.get(column).unwrap_or_default() }
        };
        let width = read.max(target + 1);
        // A negative number is no formula, and a line with nothing on it would be no row.
        let unsigned = value
            .strip_prefix(b"-")
            .filter(|rest| is_all(rest, |byte| byte.is_ascii_digit()))
            .unwrap_or(value);
        let is_value_plain =
            is_plain(unsigned, [unsigned].into_iter()) && (width > 1 || !value.is_empty());
        if row.len() <= read && is_value_plain && is_plain(row.as_slice(), row.iter()) {
            return (0..width).try_for_each(|column| {
                self.0.write_all(cell(column))?;
                self.0.write_all(&[if column + 1 == width { b'\n' } else { b',' }])
            });
        }
        let strays = row.iter().skip(read).filter(|cell| !cell.trim_ascii().is_empty());
        self.write_escaped((0..width).map(cell).chain(strays))
    }

    pub fn write_escaped<'a>(&mut self, cells: impl Iterator<Item = &'a [u8]>) -> io::Result<()> {
        let mut line = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
        line.write_record(cells.map(|cell| csv_text(&decoded(cell)).into_owned()))?;
        self.0.write_all(&line.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
