//! Writes a mod's figures into a copy of the user's `NAMES.TXT`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::files::editor::Editor;
use super::files::{self, LINE_LENGTH, SCHEMA, terrains};
use super::import::shipped;
use super::{FILE_NAME, TITLE, file_at};
use crate::diagnostic::Finding;
use crate::error::Error;
use crate::files::Reader;
use crate::formats::job::{self, Built, Cell, CellChange, Entry, Job, Task};
use crate::objects::{Object, Objects};
use crate::source::Span;

pub const BUILDABLE: &str = "a terrain's yields, `move`, `defence` and `work`";
const PATCH_INSTEAD: &str =
    "use `patch Terrain` to change a terrain's yields, `move`, `defence` or `work` instead";

fn doubt(place: Span, what: &str, why: &str, instead: &str) -> Finding {
    job::doubt(TITLE, place, what, why, instead)
}

pub fn build(job: &Job, reader: &mut Reader) -> Result<Built, Error> {
    let path = file_at(job.rules, &*reader.files()).unwrap_or_else(|| job.rules.to_owned());
    let id = reader.read(&path)?;
    let objects = files::parse(id, reader.sources.file(id), &mut reader.findings);
    require_same_terrains(job, &objects)?;
    let (mut doubts, mut editor) =
        (beyond_the_figures(job), Editor::open(&path, &*reader.files())?);
    terrains(&objects).for_each(|(name, row)| write_row(job, name, row, &mut editor, &mut doubts));
    let bytes = editor.finish();
    Ok(Built {
        files: BTreeMap::from([(PathBuf::from(FILE_NAME), bytes)]),
        entry: Entry::File(FILE_NAME.into()),
        doubts,
        side_effects: Vec::new(),
        instructions: vec![
            format!("Keep a copy of the game's own {FILE_NAME}, to go back to and to build onto."),
            format!("Copy {{DIR}}/{FILE_NAME} over it, in the DOS game's folder."),
            "Start the game as usual.".to_owned(),
        ],
    })
}

fn require_same_terrains(job: &Job, objects: &Objects) -> Result<(), Error> {
    let program = job.wanted.program;
    let table = program.kind_named("Terrain");
    let is_there = |(name, _)| table.and_then(|it| program.member_named(it, name)).is_some();
    if job.task == Task::Mod || terrains(objects).all(is_there) {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "`{}` is not a mod of `col1`, and only one of those can be built onto a {FILE_NAME}",
        job.name
    )))
}

/// The key of the figure that holds a cell.
fn key_of(change: &CellChange) -> Option<&'static str> {
    let is_terrain = change.table == "Terrain" && change.grid.is_none();
    Some(&SCHEMA.kind("terrain").stored_as(change.column).filter(|_| is_terrain)?.key)
}

/// All that the mod changes in what is the game's program, and not its file.
fn beyond_the_figures(job: &Job) -> Vec<Finding> {
    let (changes, mut doubts) = (&job.changes, Vec::new());
    for member in &changes.members {
        let what = format!("the new member `{}` of `{}`", member.name, member.table);
        let why = "the game has a fixed list of each kind of thing";
        doubts.push(doubt(member.span, &what, why, PATCH_INSTEAD));
    }
    let is_new = |cell: &CellChange| {
        changes.members.iter().any(|new| (new.table, new.name) == (cell.table, cell.member))
    };
    let fixed = |place: Span, what: String| {
        let why = format!("that is in the game's program, and not in {FILE_NAME}");
        doubt(place, &what, &why, PATCH_INSTEAD)
    };
    for cell in changes.cells.iter().filter(|cell| key_of(cell).is_none() && !is_new(cell)) {
        doubts.push(fixed(cell.span, format!("a change to `{}.{}`", cell.member, cell.column)));
    }
    for stage in &changes.stages {
        doubts.push(fixed(stage.span, format!("a change to the stages of `{}`", stage.rule)));
    }
    for (name, span) in &changes.values {
        doubts.push(fixed(*span, format!("a change to `{name}`")));
    }
    doubts
}

/// The byte that is nearest to a cell, with a doubt if it is not exact.
fn nearest(change: &CellChange, doubts: &mut Vec<Finding>) -> Option<u8> {
    let Cell::Number(number) = change.new else { return None };
    let (steps, range) = match change.column {
        "defence" => (4.0, "a multiple of 25%, from 0% to 6375%"),
        _ => (1.0, "a whole number from 0 to 255"),
    };
    let exact = number.to_f64() * steps;
    let byte = exact.round() as u8;
    if f64::from(byte) != exact {
        let written = match change.column {
            "defence" => format!("{}%", 25 * u32::from(byte)),
            _ => byte.to_string(),
        };
        doubts.push(doubt(
            change.span,
            &format!("this `{}` of `{}`", change.column, change.member),
            &format!("the game keeps it as {range}"),
            &format!("write {written}, which is the nearest"),
        ));
    }
    Some(byte)
}

fn write_row(job: &Job, name: &str, row: &Object, editor: &mut Editor, doubts: &mut Vec<Finding>) {
    let (mut figures, mut first) = (Vec::new(), None);
    for change in job.changes.cells.iter().filter(|change| change.member == name) {
        let Some(key) = key_of(change) else { continue };
        if change.column == "work" && shipped::Figures::read().is_water(name) {
            let why = "no work is done on water";
            doubts.push(doubt(change.span, "work on water", why, "leave this cell as it is"));
        } else if let Some(byte) = nearest(change, doubts) {
            figures.push((key, byte));
            first = first.or(Some(change.span));
        }
    }
    if let Some(first) = first
        && !editor.set(row, &figures)
    {
        doubts.push(doubt(
            first,
            &format!("these figures of `{name}`"),
            &format!(
                "its row would be longer than the {LINE_LENGTH} characters that the game reads"
            ),
            &format!("shorten the row's name or its comment in {FILE_NAME}"),
        ));
    }
}
