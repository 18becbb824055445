//! Writes a mod's figures into a copy of the user's `NAMES.TXT`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use super::files::{FIGURES, Figure, LINE_LENGTH, Meaning, NamesTxt, Terrain};
use super::import::shipped;
use super::{FILE_NAME, TITLE, file_at};
use crate::diagnostic::Finding;
use crate::error::Error;
use crate::files::{Reader, unreadable};
use crate::formats::job::{self, Built, Cell, CellChange, Entry, Job, Task};
use crate::source::{File, Span, edited};

pub const BUILDABLE: &str = "a terrain's yields, `move`, `defence` and `work`";
const PATCH_INSTEAD: &str =
    "use `patch Terrain` to change a terrain's yields, `move`, `defence` or `work` instead";

type Edit = (Range<usize>, String);

fn doubt(place: Span, what: &str, why: &str, instead: &str) -> Finding {
    job::doubt(TITLE, place, what, why, instead)
}

pub fn build(job: &Job, reader: &mut Reader) -> Result<Built, Error> {
    let path = file_at(job.rules, &*reader.files()).unwrap_or_else(|| job.rules.to_owned());
    let bytes = reader.files().read(&path).map_err(|source| unreadable(&path, source))?;
    let id = reader.add_bytes(&path, &bytes);
    let file = reader.sources.file(id);
    let names = NamesTxt::parse(id, file, &mut reader.findings);
    require_same_terrains(job, &names)?;
    let mut doubts = beyond_the_figures(job);
    let edits: Vec<Edit> =
        names.terrains.iter().flat_map(|row| row_edits(job, row, file, &mut doubts)).collect();
    // Digits fit in every encoding. Were that to fail, the proof would show it.
    let bytes = edited(&bytes, &edits).unwrap_or(bytes);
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

fn require_same_terrains(job: &Job, names: &NamesTxt) -> Result<(), Error> {
    let program = job.wanted.program;
    let table = program.kind_named("Terrain");
    let is_there =
        |row: &Terrain| table.and_then(|it| program.member_named(it, row.name)).is_some();
    if job.task == Task::Mod || names.terrains.iter().all(is_there) {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "`{}` is not a mod of `col1`, and only one of those can be built onto a {FILE_NAME}",
        job.name
    )))
}

/// The figure of a row that holds a cell.
fn meaning_of(change: &CellChange) -> Option<Meaning> {
    let is_terrain = change.table == "Terrain" && change.grid.is_none();
    FIGURES.into_iter().find(|meaning| is_terrain && meaning.column() == Some(change.column))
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
    for cell in changes.cells.iter().filter(|cell| meaning_of(cell).is_none() && !is_new(cell)) {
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
fn nearest(change: &CellChange, meaning: Meaning, doubts: &mut Vec<Finding>) -> Option<u8> {
    let Cell::Number(number) = change.new else { return None };
    let (steps, range) = match meaning {
        Meaning::Defence => (4.0, "a multiple of 25%, from 0% to 6375%"),
        _ => (1.0, "a whole number from 0 to 255"),
    };
    let exact = number.to_f64() * steps;
    let byte = exact.round() as u8;
    if f64::from(byte) != exact {
        let written = match meaning {
            Meaning::Defence => format!("{}%", 25 * u32::from(byte)),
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

fn row_edits(job: &Job, row: &Terrain, file: &File, doubts: &mut Vec<Finding>) -> Vec<Edit> {
    let (mut edits, mut first) = (Vec::new(), None);
    for change in job.changes.cells.iter().filter(|change| change.member == row.name) {
        let Some(figure) = meaning_of(change).and_then(|it| row.figure(it)) else { continue };
        if figure.meaning == Meaning::Work && shipped::Figures::read().is_water(row.name) {
            let why = "no work is done on water";
            doubts.push(doubt(change.span, "work on water", why, "leave this cell as it is"));
        } else if let Some(byte) = nearest(change, figure.meaning, doubts) {
            edits.push((figure.span.range(), byte.to_string()));
            first = first.or(Some(change.span));
        }
    }
    let Some(first) = first else { return edits };
    let line = file.line(file.line_index(row.line.range().start)).trim_end();
    let removed: usize = edits.iter().map(|(range, _)| range.len()).sum();
    let added: usize = edits.iter().map(|(_, text)| text.len()).sum();
    let mut excess = (line.chars().count() + added).saturating_sub(removed + LINE_LENGTH);
    for spaces in row.figures.iter().rev().map(|figure| spaces_before(figure, file)) {
        let taken = spaces.len().min(excess);
        edits.push((spaces.start..spaces.start + taken, String::new()));
        excess -= taken;
    }
    if excess > 0 {
        doubts.push(doubt(
            first,
            &format!("these figures of `{}`", row.name),
            &format!(
                "its row would be longer than the {LINE_LENGTH} characters that the game reads"
            ),
            &format!("shorten the row's name or its comment in {FILE_NAME}"),
        ));
        return Vec::new();
    }
    edits
}

fn spaces_before(figure: &Figure, file: &File) -> Range<usize> {
    let start = figure.span.range().start;
    file.text[..start].trim_end_matches([' ', '\t']).len()..start
}
