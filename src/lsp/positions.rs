//! Between byte offsets and the protocol's positions, which count UTF-16 units.

use gen_lsp_types::{Position, Range};

use crate::source::File;

pub fn range(file: &File, range: &std::ops::Range<usize>) -> Range {
    let position = |offset: usize| {
        let line = file.line_index(offset);
        let before = &file.text[file.line_range(line).start..offset];
        Position { line: line as u32, character: before.encode_utf16().count() as u32 }
    };
    Range { start: position(range.start), end: position(range.end) }
}

/// A position past a line's end, or the file's, is taken as that end.
pub fn offset(file: &File, position: Position) -> usize {
    let (line, mut units) = (position.line as usize, 0);
    let before = file.line(line).chars().take_while(|c| {
        units += c.len_utf16();
        units <= position.character as usize
    });
    file.line_range(line).start + before.map(char::len_utf8).sum::<usize>()
}
