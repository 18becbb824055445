//! Turns a file's bytes into text, however its editor saved it.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Text with `\n` line ends, and how to save it the way it came.
pub struct Decoded {
    pub text: String,
    encoding: &'static Encoding,
    byte_order_mark: bool,
    line_end: &'static str,
}

/// Decodes UTF-8, UTF-16 with a byte order mark, or else Windows-1252. `None` if it isn't text.
pub fn decode(bytes: &[u8]) -> Option<Decoded> {
    let marked = Encoding::for_bom(bytes);
    let unmarked = || (if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }, 0);
    let (encoding, skip) = marked.unwrap_or_else(unmarked);
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[skip..])?;
    let controls = text.bytes().filter(|byte| *byte < 0x20 && !byte.is_ascii_whitespace()).count();
    if text.contains('\0') || controls > 2 + text.len() / 50 {
        return None;
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    };
    Some(Decoded { text, encoding, byte_order_mark: marked.is_some(), line_end })
}

impl Decoded {
    /// Encodes new text with the encoding and line ends that this file had.
    pub fn encode_alike(&self, text: &str) -> Vec<u8> {
        let mark = if self.byte_order_mark { "\u{feff}" } else { "" };
        let text = format!("{mark}{}", text.replace('\n', self.line_end));
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(&text).0.into_owned()
        }
    }
}

/// A file's bytes with some parts of its decoded text replaced, and all else as it was: the
/// encoding, and each line's own end. `None` if the encoding can't hold the new text. The parts
/// must not overlap; insertions at one place keep their order.
pub fn edited(bytes: &[u8], edits: &[(Range<usize>, String)]) -> Option<Vec<u8>> {
    let decoded = decode(bytes)?;
    let skip = Encoding::for_bom(bytes).map_or(0, |(_, skip)| skip);
    let raw = decoded.encoding.decode_without_bom_handling(&bytes[skip..]).0;
    // Where each `\r\n` has become one character in the decoded text.
    let pairs: Vec<usize> =
        raw.match_indices("\r\n").enumerate().map(|(before, (at, _))| at - before).collect();
    let in_raw = |offset: usize| offset + pairs.partition_point(|pair| *pair < offset);
    let mut edits: Vec<_> = edits.iter().collect();
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut text, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        text += raw.get(done..in_raw(range.start))?;
        text += &replacement.replace('\n', decoded.line_end);
        done = in_raw(range.end);
    }
    text += raw.get(done..)?;
    let fits = decoded.encoding != WINDOWS_1252 || !WINDOWS_1252.encode(&text).2;
    fits.then(|| Decoded { line_end: "\n", ..decoded }.encode_alike(&text))
}
