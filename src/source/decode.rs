//! Turns a file's bytes into text, however its editor saved it.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file's text is stored as bytes. It leaves line ends alone.
#[derive(Clone, Copy)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    /// The length of the byte order mark, or 0.
    mark: usize,
}

impl Encoding {
    /// UTF-8, UTF-16 with a byte order mark, or else Windows-1252.
    pub fn of(bytes: &[u8]) -> Self {
        let unmarked = || (if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }, 0);
        let (charset, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or_else(unmarked);
        Encoding { charset, mark }
    }

    /// A file's text with its own line ends. Bad bytes become U+FFFD.
    pub fn raw_text(bytes: &[u8]) -> Cow<'_, str> {
        let Encoding { charset, mark } = Encoding::of(bytes);
        charset.decode_without_bom_handling(&bytes[mark..]).0
    }

    /// The first letter of the text that it can't store.
    pub fn missing_letter(self, text: &str) -> Option<char> {
        let is_missing = |letter: &char| self.charset.encode(letter.encode_utf8(&mut [0; 4])).2;
        text.chars().filter(|letter| !letter.is_ascii()).find(is_missing)
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.mark > 0 { "\u{feff}" } else { "" };
        let text = format!("{mark}{text}");
        if self.charset == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.charset == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.charset.encode(&text).0.into_owned()
        }
    }
}

/// Text with `\n` line ends, and how to save it the way it came.
pub struct Decoded {
    pub text: String,
    encoding: Encoding,
    line_end: &'static str,
}

/// `None` if the bytes aren't text.
pub fn decode(bytes: &[u8]) -> Option<Decoded> {
    let encoding = Encoding::of(bytes);
    let unmarked = &bytes[encoding.mark..];
    let text = encoding.charset.decode_without_bom_handling_and_without_replacement(unmarked)?;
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
    Some(Decoded { text, encoding, line_end })
}

impl Decoded {
    /// Encodes new text with the encoding and line ends that this file had.
    pub fn encode_alike(&self, text: &str) -> Vec<u8> {
        self.encoding.encode(&text.replace('\n', self.line_end))
    }
}

/// A file's bytes with some parts of its decoded text replaced, and all else as it was: the
/// encoding, and each line's own end. `None` if the encoding can't hold the new text. The parts
/// must not overlap; insertions at one place keep their order.
pub fn edited(bytes: &[u8], edits: &[(Range<usize>, String)]) -> Option<Vec<u8>> {
    let decoded = decode(bytes)?;
    let raw = Encoding::raw_text(bytes);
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
    let fits = decoded.encoding.missing_letter(&text).is_none();
    fits.then(|| Decoded { line_end: "\n", ..decoded }.encode_alike(&text))
}
