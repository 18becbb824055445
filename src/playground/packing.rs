//! Zip archives in and out, and which files are worth holding.

use std::io::{Cursor, Write};
use std::path::Path;

use serde::Serialize;

use super::Reply;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::files::{FileSystem, Memory, archive, is_hidden};
use crate::source::{File, Sources, Span};

/// Pictures, sound, programs, maps and translations: most of a game's bytes, and no rules.
const UNWANTED: &str = "png jpg jpeg gif bmp svg webp ico tga dds psd xcf atlas sza ogg wav mp3 \
    mid flac mp4 avi ttf otf pdf exe dll so jar class fsm fsg sav gz xz bz2 zst po mo properties";

pub fn is_wanted(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    let is_litter = |part: &Path| is_hidden(part) || part.ends_with("__MACOSX");
    !path.ancestors().any(is_litter)
        && !UNWANTED.split_whitespace().any(|unwanted| ending.eq_ignore_ascii_case(unwanted))
}

#[derive(Serialize)]
struct Unpacked {
    /// Their bytes follow one another in the reply.
    files: Vec<Entry>,
    skipped: usize,
}

#[derive(Serialize)]
struct Entry {
    path: String,
    size: usize,
}

pub fn unpack(zip: &[u8]) -> Result<Reply, Error> {
    let mut memory = Memory::default();
    let names = archive::unpack(zip, Path::new(""), is_wanted, &mut memory).map_err(|refusal| {
        let mut sources = Sources::default();
        let file = sources.add(File::new("", None, String::new()));
        let Diagnostic { message, notes, help, .. } =
            Diagnostic::new(&refusal.finding(Span::new(file, 0..0)), &sources);
        let parts: Vec<String> = [message].into_iter().chain(notes).chain(help).collect();
        Error::Usage(parts.join("; "))
    })?;
    let (mut unpacked, mut bytes) = (Unpacked { files: Vec::new(), skipped: 0 }, Vec::new());
    for path in names.iter().filter(|name| !name.ends_with('/')).map(Path::new) {
        let Ok(content) = memory.read(path) else {
            unpacked.skipped += 1;
            continue;
        };
        let path = (&memory as &dyn FileSystem).shown(path);
        unpacked.files.push(Entry { path, size: content.len() });
        bytes.extend(content);
    }
    Ok(Reply::with_bytes(unpacked, bytes))
}

pub fn pack(files: Vec<(String, Vec<u8>)>) -> Result<Vec<u8>, Error> {
    let write = || {
        let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in files {
            writer.start_file(path, zip::write::SimpleFileOptions::default())?;
            writer.write_all(&bytes)?;
        }
        zip::result::ZipResult::Ok(writer.finish()?.into_inner())
    };
    write().map_err(|error| Error::Usage(format!("the zip archive can't be made: {error}")))
}
