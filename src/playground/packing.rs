//! Zip archives in and out.

use std::collections::BTreeSet;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use zip::read::ZipFile;
use zip::result::{ZipError, ZipResult};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{Answer, Reply};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::files::archive::{self, Refusal};
use crate::files::{FileSystem, Memory};
use crate::source::{File, Sources, Span};

/// Above this many bytes an archive is made quickly rather than small.
const MOST_PACKED_TIGHTLY: usize = 8 << 20;

#[derive(Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Entry {
    /// As the archive has it.
    pub name: String,
    /// Where it is among the page's files. A folder's entry has none.
    pub path: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Unpacked {
    #[serde(flatten)]
    entry: Entry,
    size: usize,
}

fn refused(refusal: &Refusal) -> Error {
    let mut sources = Sources::default();
    let file = sources.add(File::new("", None, String::new()));
    let Diagnostic { message, notes, help, .. } =
        Diagnostic::new(&refusal.finding(Span::new(file, 0..0)), &sources);
    let parts: Vec<String> = [message].into_iter().chain(notes).chain(help).collect();
    Error::Usage(parts.join("; "))
}

fn damaged(error: impl Into<ZipError>) -> Error {
    refused(&Refusal::Damaged(error.into().to_string()))
}

fn write_failed(error: ZipError) -> Error {
    Error::Usage(format!("the zip archive can't be made: {error}"))
}

fn name_of(file: &ZipFile<Cursor<&[u8]>>) -> ZipResult<String> {
    // Many programs write UTF-8 without saying so.
    Ok(match str::from_utf8(file.name_raw()) {
        Ok(name) => name.replace('\\', "/"),
        Err(_) => file.name()?.replace('\\', "/"),
    })
}

/// Every entry in order. Their bytes follow one another in the reply.
pub fn unpack(zip: &[u8], most_bytes: usize) -> Result<Reply, Error> {
    let too_large = || {
        let limit = most_bytes >> 20;
        Error::Usage(format!("this archive is too large once unpacked: the limit is {limit} MiB"))
    };
    let repeated =
        || Error::Usage("this archive has two files of one name; zip it again".to_owned());
    // This holds it to the command line's rules for entries and their names.
    archive::unpack(zip, Path::new(""), |_| false, &mut Memory::default())
        .map_err(|refusal| refused(&refusal))?;
    let mut archive = ZipArchive::new(Cursor::new(zip)).map_err(damaged)?;
    if archive.decompressed_size().is_some_and(|size| size > most_bytes as u128) {
        return Err(too_large());
    }
    if archive.has_duplicate_names() {
        return Err(repeated());
    }
    let files: &dyn FileSystem = &Memory::default();
    let (mut entries, mut bytes, mut paths) = (Vec::new(), Vec::new(), BTreeSet::new());
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(damaged)?;
        let name = name_of(&file).map_err(damaged)?;
        let path = (!name.ends_with('/')).then(|| files.shown(Path::new(&name)));
        if path.as_ref().is_some_and(|path| !paths.insert(path.clone())) {
            return Err(repeated());
        }
        // The size that an entry states may be false.
        let room = most_bytes - bytes.len();
        let size = file.take(room as u64 + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if size > room {
            return Err(too_large());
        }
        entries.push(Unpacked { entry: Entry { name, path }, size });
    }
    Ok(Reply::with_bytes(Answer::Unpack(entries), bytes))
}

/// A name that ends in `/` is a folder's.
pub fn pack(files: Vec<(String, Vec<u8>)>) -> Result<Vec<u8>, Error> {
    let size: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
    let level = (size > MOST_PACKED_TIGHTLY).then_some(1);
    let options = SimpleFileOptions::default().compression_level(level);
    let write = || {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            if name.ends_with('/') {
                writer.add_directory(name, SimpleFileOptions::default())?;
            } else {
                writer.start_file(name, options)?;
                writer.write_all(&bytes)?;
            }
        }
        ZipResult::Ok(writer.finish()?.into_inner())
    };
    write().map_err(write_failed)
}

/// The archive with new bytes or names in some entries. Order, dates and modes stay as they were.
pub fn repack<'a>(
    zip: &[u8],
    entries: &[Entry],
    new_bytes: impl Fn(usize) -> Option<&'a [u8]>,
) -> Result<Vec<u8>, Error> {
    let write = || {
        let mut archive = ZipArchive::new(Cursor::new(zip))?;
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        writer.set_raw_comment(archive.comment().into())?;
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index)?;
            let old_name = name_of(&file)?;
            let new_name = entries.get(index).map(|it| &it.name).filter(|it| **it != old_name);
            match (new_bytes(index), new_name) {
                (None, None) => writer.raw_copy_file(file)?,
                (None, Some(name)) => writer.raw_copy_file_rename(file, name)?,
                (Some(bytes), _) => {
                    let name = new_name.map_or(file.name_raw(), String::as_bytes);
                    writer.start_file_with_options(file.options().name(name))?;
                    writer.write_all(bytes)?;
                }
            }
        }
        ZipResult::Ok(writer.finish()?.into_inner())
    };
    write().map_err(write_failed)
}
