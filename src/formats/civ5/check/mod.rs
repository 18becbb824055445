//! What can be told from the rows that a mod leaves, and from its folder.

mod cells;
mod folder;
mod references;
mod yields;

pub use self::folder::checksum;
use super::files::manifest::Manifest;
use super::files::{LOADING, is_table};
use super::rows::{Database, Row};
use crate::error::Error;
use crate::files::Reader;
use crate::formats::Read;
use crate::objects::Log;

struct Checker<'a> {
    database: Database<'a>,
    /// The rows that a mod has written, or all of them if there is no mod.
    written: Vec<Row<'a>>,
    log: Log,
}

pub fn check(read: &Read, reader: &mut Reader) -> Result<(), Error> {
    let mut stack = Vec::new();
    for path in read.mods {
        stack.extend(Manifest::read(path, reader)?);
    }
    for manifest in &stack {
        folder::check(manifest, reader)?;
    }
    let database = Database { objects: read.objects };
    let all =
        read.objects.iter().filter(|it| is_table(it.kind) && (it.layer > 0 || stack.is_empty()));
    let written = all
        .map(|object| database.row(object))
        .filter(|it| !LOADING.is_partial(&it.table().name))
        .collect();
    let mut checker = Checker { database, written, log: Log::new(read.objects.schema) };
    checker.unknown_names(stack.iter().any(|it| it.absent(&stack).next().is_some()));
    checker.removed_names();
    checker.numbers();
    checker.repeated_yields();
    checker.unread_rows();
    if stack.iter().all(|it| it.own_program().is_none()) {
        checker.empty_keys();
        checker.new_goods();
    }
    checker.log.finish(&mut reader.findings);
    Ok(())
}
