//! The protocol's frames. After one that makes no sense, reading picks up at the next header.

use std::io::{self, BufRead, Read, Write};

use gen_lsp_types::ErrorCodes;
use gen_lsp_types::json_rpc::Id;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::limits;

/// Enough for the largest file with every byte escaped. A greater length is taken for a bad header.
const MESSAGE_BYTES: usize = 8 * limits::FILE_BYTES;
const LENGTH_HEADER: &str = "content-length:";

pub enum Incoming {
    Request {
        id: Id,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// The answer to a request of ours.
    Response {
        id: Id,
        is_refusal: bool,
    },
    Unreadable {
        id: Id,
        code: ErrorCodes,
        reason: String,
    },
}

/// The next message, or `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // A body ends with no line end, so one that was not read runs into the next header.
        if let Some((_, digits)) = line.rsplit_once(LENGTH_HEADER) {
            length = digits.trim().parse::<usize>().ok();
        } else if line.trim().is_empty() {
            break;
        }
    }
    let Some(length @ ..=MESSAGE_BYTES) = length else {
        let reason = "the header has no usable Content-Length".to_owned();
        return Ok(Some(Incoming::Unreadable {
            id: Id::Null,
            code: ErrorCodes::ParseError,
            reason,
        }));
    };
    let mut body = Vec::new();
    input.take(length as u64).read_to_end(&mut body)?;
    Ok(Some(parse(&String::from_utf8_lossy(&body))))
}

fn parse(text: &str) -> Incoming {
    let parsed = serde_json::from_str(text)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(text)));
    let mut message: serde_json::Map<String, Value> = match parsed {
        Ok(message) => message,
        Err(error) => {
            let code =
                if error.is_data() { ErrorCodes::InvalidRequest } else { ErrorCodes::ParseError };
            let reason = format!("the message is not a JSON object: {error}");
            return Incoming::Unreadable { id: Id::Null, code, reason };
        }
    };
    let id = message.get("id").map(|id| Id::deserialize(id).unwrap_or(Id::Null));
    let params = message.remove("params").unwrap_or_default();
    match (message.remove("method"), id) {
        (Some(Value::String(method)), Some(id)) => Incoming::Request { id, method, params },
        (Some(Value::String(method)), None) => Incoming::Notification { method, params },
        (_, id) if message.contains_key("result") || message.contains_key("error") => {
            let is_refusal = message.get("error").is_some_and(|error| !error.is_null());
            Incoming::Response { id: id.unwrap_or(Id::Null), is_refusal }
        }
        (_, id) => Incoming::Unreadable {
            id: id.unwrap_or(Id::Null),
            code: ErrorCodes::InvalidRequest,
            reason: "the message names no method".to_owned(),
        },
    }
}

/// An editor's text can hold half of a surrogate pair, but Rust's can't. U+FFFD takes its place, and
/// is as wide, so that positions stay right.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut at) = (json.as_bytes().to_vec(), 0);
    while let Some(byte) = json.as_bytes().get(at) {
        at += match (byte, unit(at)) {
            (_, Some(0xD800..=0xDBFF)) if matches!(unit(at + 6), Some(0xDC00..=0xDFFF)) => 12,
            (_, Some(0xD800..=0xDFFF)) => {
                mended[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            (b'\\', _) => 2,
            _ => 1,
        };
    }
    String::from_utf8_lossy(&mended).into_owned()
}

pub fn write(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let body = serde_json::to_string(message)?;
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}
