//! Between byte offsets and the protocol's positions, which count UTF-16 units, and between paths and URIs.

use std::ops::Range;
use std::path::PathBuf;

use serde_json::{Value, json};
use url::Url;

use crate::load::builtin;
use crate::source::File;

pub fn range(file: &File, range: &Range<usize>) -> Value {
    let position = |offset: usize| {
        let line = file.line_index(offset);
        json!({
            "line": line,
            "character": file.text[file.line_range(line).start..offset].encode_utf16().count(),
        })
    };
    json!({ "start": position(range.start), "end": position(range.end) })
}

/// A position past a line's end, or the file's, is taken as that end.
pub fn offset(file: &File, position: &Value) -> usize {
    let [line, character] = ["line", "character"]
        .map(|key| position[key].as_u64().unwrap_or(0).min(u32::MAX.into()) as usize);
    let mut units = 0;
    let before = file.line(line).chars().take_while(|c| {
        units += c.len_utf16();
        units <= character
    });
    file.line_range(line).start + before.map(char::len_utf8).sum::<usize>()
}

/// A buffer that has no file yet gets a path that no file has.
pub fn path(uri: &str) -> PathBuf {
    let unsaved =
        || PathBuf::from(format!("{}.yield", uri.replace(|c: char| !c.is_alphanumeric(), "_")));
    crate::files::DISK.canonical(
        &Url::parse(uri).ok().and_then(|url| url.to_file_path().ok()).unwrap_or_else(unsaved),
    )
}

/// Where the built-ins' files are written for an editor to open.
#[allow(clippy::disallowed_methods, reason = "an editor can only open real files")]
fn builtins_folder() -> PathBuf {
    let cache = ["XDG_CACHE_HOME", "LOCALAPPDATA"]
        .into_iter()
        .find_map(std::env::var_os)
        .map(PathBuf::from);
    let cache = cache
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))
        .unwrap_or_else(std::env::temp_dir);
    cache.join(concat!("yieldc-", env!("CARGO_PKG_VERSION")))
}

/// A file's URI. A built-in's files exist only in this program, so they are first written to a cache.
#[allow(clippy::disallowed_methods, reason = "an editor can only open real files")]
pub fn uri(file: &File) -> Option<String> {
    let path = file.path.clone().or_else(|| {
        let (name, own) = file.name.strip_prefix(builtin::PREFIX)?.split_once('/')?;
        let (builtin, folder) = (builtin::builtin(name)?, builtins_folder().join(name));
        std::fs::create_dir_all(&folder).ok()?;
        for (name, text) in
            builtin.files.iter().chain(&[(crate::load::manifest::FILE_NAME, builtin.manifest)])
        {
            if std::fs::read_to_string(folder.join(name)).ok().as_deref() != Some(text) {
                std::fs::write(folder.join(name), text).ok()?;
            }
        }
        Some(folder.join(own))
    });
    Url::from_file_path(path?).ok().map(String::from)
}
