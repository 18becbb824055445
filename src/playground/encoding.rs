//! An edited file's encoding. Unlike the compiler's own text, this keeps each line's end.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The encoding that `source::decode` reads a file in, and the length of its byte order mark.
fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    let unmarked = || (if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }, 0);
    Encoding::for_bom(bytes).unwrap_or_else(unmarked)
}

pub fn text_of(bytes: &[u8]) -> String {
    let (encoding, mark) = encoding_of(bytes);
    encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned()
}

pub struct Edited {
    pub bytes: Arc<[u8]>,
    /// A letter that the file's own encoding lacks. The bytes are then UTF-8.
    pub foreign_letter: Option<char>,
}

impl Edited {
    /// New text, in the encoding of the old bytes and with their byte order mark.
    pub fn new(old: &[u8], text: &str) -> Self {
        let (encoding, mark) = encoding_of(old);
        let is_foreign = |letter: &char| encoding.encode(letter.encode_utf8(&mut [0; 4])).2;
        let foreign_letter = text.chars().filter(|letter| !letter.is_ascii()).find(is_foreign);
        let mut bytes = old[..mark].to_vec();
        if encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else if foreign_letter.is_some() {
            bytes.extend(text.as_bytes());
        } else {
            bytes.extend(&*encoding.encode(text).0);
        }
        Edited { bytes: bytes.into(), foreign_letter }
    }
}
