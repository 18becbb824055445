//! Mods that hold the same file, of which the server gets only the last.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Finding};
use crate::error::Error;
use crate::files::{Reader, unreadable};
use crate::source::Span;

fn is_loaded(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ruleset" || extension == "lua")
}

pub fn check(rules: &Path, mods: &[PathBuf], reader: &mut Reader) -> Result<(), Error> {
    let files = reader.files();
    let mut holders: BTreeMap<OsString, &Path> = BTreeMap::new();
    for folder in mods {
        let paths = files.list(folder).map_err(|source| unreadable(folder, source))?;
        for path in paths.iter().filter(|path| is_loaded(path) && files.is_file(path)) {
            let name = path.file_name().unwrap_or_default();
            let Some(earlier) = holders.insert(name.to_owned(), folder) else { continue };
            // Nothing is lost of a file that is the same as the later one, or as the base's.
            let [lost, kept, original] =
                [earlier, folder, rules].map(|folder| files.read(&folder.join(name)).ok());
            if lost == kept || lost == original {
                continue;
            }
            let [loser, winner] = [earlier, folder].map(|folder| files.name_of(folder));
            let message = format!(
                "`{loser}` and `{winner}` both replace `{}`; `{winner}` wins",
                name.display()
            );
            let start = Span::new(reader.read(path)?, 0..0);
            reader.findings.push(
                Finding::new(Code::Conflict, start, message)
                    .note(format!("a file is replaced whole, so nothing of `{loser}`'s is used"))
                    .help("make both changes in one file, or write one of them as a `.yield` mod"),
            );
        }
    }
    Ok(())
}
