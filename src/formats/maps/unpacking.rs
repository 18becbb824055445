//! Undoes the compression of a saved game.

use std::io::Read;

use base64::Engine;

use super::{Fault, damaged};
use crate::limits;

/// How gzip's first bytes come out in base64, which is how Unciv saves.
const GZIP_AS_TEXT: &[u8] = b"H4sI";
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

fn too_large() -> Fault {
    let limit = format!("{} MiB, once unpacked", limits::MAP_BYTES >> 20);
    Fault::OverLimit { what: "this file is too large", limit }
}

/// The decoders' own words, such as "could not find EOCD", would tell a player nothing.
pub fn badly_packed<E>(_: E) -> Fault {
    damaged("it can't be unpacked")
}

pub fn read_limited(reader: &mut dyn Read) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    reader.take(limits::MAP_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(badly_packed)?;
    if bytes.len() > limits::MAP_BYTES { Err(too_large()) } else { Ok(bytes) }
}

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii_start()
}

/// A zip is left to its game's reader.
pub fn unpack(bytes: Vec<u8>) -> Result<Vec<u8>, Fault> {
    let mut bytes = match &bytes[..] {
        all if all.len() > limits::MAP_BYTES => return Err(too_large()),
        packed @ [0x1f, 0x8b, ..] => read_limited(&mut flate2::bufread::GzDecoder::new(packed))?,
        packed @ [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            read_limited(&mut lzma_rust2::XzReader::new_mem_limit(
                packed,
                true,
                (limits::MAP_BYTES >> 10) as u32,
            ))?
        }
        #[cfg(feature = "cli")]
        packed @ [0x28, 0xb5, 0x2f, 0xfd, ..] => read_limited(
            &mut ruzstd::decoding::StreamingDecoder::new(packed).map_err(badly_packed)?,
        )?,
        #[cfg(feature = "cli")]
        packed @ [b'B', b'Z', b'h', ..] => {
            read_limited(&mut bzip2::bufread::BzDecoder::new(packed))?
        }
        #[cfg(not(feature = "cli"))]
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [b'B', b'Z', b'h', ..] => {
            let message = "only yieldc's command line reads zstd and bzip2".to_owned();
            return Err(Fault::Unsupported(message, "unpack the file first"));
        }
        text if without_mark(text).starts_with(GZIP_AS_TEXT) => {
            let mut text = without_mark(text).to_vec();
            text.retain(|byte| !byte.is_ascii_whitespace());
            let packed =
                base64::engine::general_purpose::STANDARD.decode(text).map_err(badly_packed)?;
            read_limited(&mut flate2::bufread::GzDecoder::new(&packed[..]))?
        }
        _ => bytes,
    };
    if bytes.starts_with(BYTE_ORDER_MARK) {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    Ok(bytes)
}
