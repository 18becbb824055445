//! Turns a file's bytes into text, however its editor saved it.

use std::borrow::Cow;
use std::ops::Range;

use crate::sorting::Sort;
use yore::code_pages::CP1252;

/// How a file's text is stored as bytes. It leaves line ends alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Utf8 {
        is_marked: bool,
    },
    /// It always has a byte order mark.
    Utf16 {
        is_big_endian: bool,
    },
    Windows1252,
}

impl Encoding {
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xef, 0xbb, 0xbf, ..] => Encoding::Utf8 { is_marked: true },
            [0xfe, 0xff, ..] => Encoding::Utf16 { is_big_endian: true },
            [0xff, 0xfe, ..] => Encoding::Utf16 { is_big_endian: false },
            _ if str::from_utf8(bytes).is_ok() => Encoding::Utf8 { is_marked: false },
            _ => Encoding::Windows1252,
        }
    }

    pub fn is_marked(self) -> bool {
        matches!(self, Encoding::Utf8 { is_marked: true } | Encoding::Utf16 { .. })
    }

    /// A file's text with its own line ends. Bad bytes become U+FFFD.
    pub fn raw_text(bytes: &[u8]) -> Cow<'_, str> {
        match Encoding::of(bytes) {
            Encoding::Utf8 { is_marked } => {
                String::from_utf8_lossy(&bytes[if is_marked { 3 } else { 0 }..])
            }
            Encoding::Utf16 { is_big_endian } => {
                let unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                let units: Vec<u16> =
                    bytes[2..].chunks(2).map(|pair| pair.try_into().map_or(0xfffd, unit)).collect();
                String::from_utf16_lossy(&units).into()
            }
            Encoding::Windows1252 => CP1252.decode(bytes),
        }
    }

    /// The first letter of the text that it can't store.
    pub fn missing_letter(self, text: &str) -> Option<char> {
        text.chars()
            .find(|letter| self == Encoding::Windows1252 && CP1252.encode_char(*letter).is_none())
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = format!("{}{text}", if self.is_marked() { "\u{feff}" } else { "" });
        match self {
            Encoding::Utf8 { .. } => text.into_bytes(),
            Encoding::Utf16 { is_big_endian: true } => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            Encoding::Utf16 { is_big_endian: false } => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Encoding::Windows1252 => CP1252.encode_lossy(&text, b'?').into_owned(),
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
    let (encoding, text) = (Encoding::of(bytes), Encoding::raw_text(bytes));
    if encoding.is_marked() && encoding.encode(&text) != bytes {
        return None;
    }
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
    edits.order_by_key(|(range, _)| (range.start, range.end));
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
