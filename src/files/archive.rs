//! Unpacks a zip archive into memory. Nothing reaches the disk.

use std::io::{Cursor, Read};
use std::path::{Component, Path, PathBuf};

use super::Memory;
use crate::diagnostic::{Code, Finding};
use crate::source::Span;

/// Bytes in an archive, which may hold a mod's pictures and music.
pub const PACKED_BYTES: usize = 256 << 20;
/// Bytes in all of the files that are taken out of one.
pub const UNPACKED_BYTES: usize = 32 << 20;
/// Files and folders in one.
pub const ENTRIES: usize = 20_000;

#[derive(Debug, PartialEq)]
pub enum Refusal {
    /// With the zip library's reason.
    Damaged(String),
    /// With the entry's name.
    LeavesArchive(String),
    TooManyEntries,
    TooLargePacked,
    TooLargeUnpacked,
}

pub struct Entry {
    /// With `/` between its parts, and at the end of a folder's.
    pub name: String,
    /// As the archive has it.
    pub raw_name: Vec<u8>,
}

/// Puts the files that are wanted under `folder`, which may be the archive's own path. Gives every
/// entry, in order.
pub fn unpack(
    bytes: &[u8],
    folder: &Path,
    is_wanted: impl Fn(&Path) -> bool,
    memory: &mut Memory,
) -> Result<Vec<Entry>, Refusal> {
    let damaged = |error: &dyn std::error::Error| Refusal::Damaged(error.to_string());
    if bytes.len() > PACKED_BYTES {
        return Err(Refusal::TooLargePacked);
    }
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    if archive.len() > ENTRIES {
        return Err(Refusal::TooManyEntries);
    }
    let (mut names, mut room) = (Vec::new(), UNPACKED_BYTES);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(|error| damaged(&error))?;
        let raw_name = entry.name_raw().to_vec();
        let name = String::from_utf8_lossy(&raw_name).replace('\\', "/");
        drop(entry);
        let path = inside(&name).ok_or_else(|| Refusal::LeavesArchive(name.clone()))?;
        if !name.ends_with('/') && path.file_name().is_some() && is_wanted(&path) {
            let entry = archive.by_index(index).map_err(|error| damaged(&error))?;
            // The size that an entry states may be false.
            let mut content = Vec::new();
            entry.take(room as u64 + 1).read_to_end(&mut content).map_err(|it| damaged(&it))?;
            room = room.checked_sub(content.len()).ok_or(Refusal::TooLargeUnpacked)?;
            memory.insert(&folder.join(path), content);
        }
        names.push(Entry { name, raw_name });
    }
    Ok(names)
}

/// An entry's path, unless it starts from a root or a drive, or climbs.
fn inside(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(name);
    let stays = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    (path.components().all(stays) && name.get(1..2) != Some(":")).then_some(path)
}

impl Refusal {
    pub fn finding(&self, place: Span) -> Finding {
        let size = |what, limit: usize| {
            Finding::over_limit(place, what, format!("{} MiB", limit >> 20))
                .help("unzip it, and name the folder")
        };
        match self {
            Refusal::Damaged(reason) => {
                Finding::new(Code::GameFile, place, "this can't be read as a zip archive")
                    .note(reason)
                    .help("zip it again, with no password and the usual compression")
            }
            Refusal::LeavesArchive(name) => {
                let message = format!("the entry `{name}` points outside this archive");
                Finding::new(Code::GameFile, place, message)
                    .help("zip the folder itself, so that every path starts inside it")
            }
            Refusal::TooManyEntries => {
                Finding::over_limit(place, "this archive has too many entries", ENTRIES)
                    .help("unzip it, and name the folder")
            }
            Refusal::TooLargePacked => size("this archive is too large", PACKED_BYTES),
            Refusal::TooLargeUnpacked => {
                size("this archive is too large once unpacked", UNPACKED_BYTES)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::files::FileSystem;

    fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
        let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in entries {
            writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            writer.write_all(content).unwrap();
        }
        writer.finish().unwrap().into_inner()
    }

    fn refusal(bytes: &[u8]) -> Refusal {
        unpack(bytes, Path::new("a.zip"), |_| true, &mut Memory::default()).err().unwrap()
    }

    #[test]
    fn takes_out_only_what_is_wanted() {
        let (bytes, mut memory) =
            (zipped(&[("m\\a.xml", b"A"), ("m/b.png", b"B")]), Memory::default());
        let names = unpack(&bytes, Path::new("a.zip"), |path| path.ends_with("a.xml"), &mut memory);
        assert!(names.unwrap().iter().map(|entry| &entry.name).eq(["m/a.xml", "m/b.png"]));
        assert_eq!(memory.read(Path::new("a.zip/m/a.xml")).unwrap(), b"A");
        assert_eq!(memory.kind(Path::new("a.zip/m/b.png")), None);
    }

    #[test]
    fn refuses_paths_that_leave() {
        for name in ["../a", "m/../../a", "/a", "C:/a"] {
            assert_eq!(refusal(&zipped(&[(name, b"")])), Refusal::LeavesArchive(name.to_owned()));
        }
    }

    #[test]
    fn refuses_what_is_damaged_or_past_a_limit() {
        assert!(matches!(refusal(b"PK, but no more"), Refusal::Damaged(_)));
        let half = vec![0; UNPACKED_BYTES / 2 + 1];
        assert_eq!(refusal(&zipped(&[("a", &half), ("b", &half)])), Refusal::TooLargeUnpacked);
        let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..=ENTRIES {
            writer
                .add_directory(index.to_string(), zip::write::SimpleFileOptions::default())
                .unwrap();
        }
        assert_eq!(refusal(&writer.finish().unwrap().into_inner()), Refusal::TooManyEntries);
    }
}
