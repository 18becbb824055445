//! Turns a file's bytes into text, however its editor saved it.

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
