//! Reads the original Colonization's `NAMES.TXT`, as a mod of the built-in `col1`, and builds one.

mod build;
mod names_txt;
mod shipped;

use std::path::{Path, PathBuf};

use self::names_txt::{FIGURES, Meaning, NamesTxt, SECTIONS, Terrain};
use super::job::{Built, Job};
use super::tree::{Cell, CellValue, Column, Declaration, Engine, Grid, Member, Row, Tree, Type};
use super::{Coverage, Format};
use crate::error::Error;
use crate::files::{FileSystem, Reader};
use crate::number::Scalar;
use crate::source::Span;

const TITLE: &str = "Colonization";
const FILE_NAME: &str = "NAMES.TXT";

/// The order of operations is `col1`'s. A file that changes no figure, such as a translation, is
/// no mistake.
const ENGINE: Engine = Engine {
    heading: "The terrain figures of a NAMES.TXT that differ from the game's own.",
    manifest: "description = \"Colonization with the terrain of a NAMES.TXT\"\n\
               language = 1\n\
               [lints]\n\
               empty_mod = \"allow\"\n",
    files: &[],
};

#[derive(Debug)]
pub struct Colonization;

/// The file that a path names, or that the game's folder holds.
fn file_at(path: &Path, files: &dyn FileSystem) -> Option<PathBuf> {
    let has_usual_name =
        |path: &Path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(FILE_NAME));
    let has_terrain = |path: &Path| {
        let is_heading = |line: &str| line.trim().eq_ignore_ascii_case(SECTIONS[0].heading);
        files.is_file(path) && files.peek(path).is_some_and(|text| text.lines().any(is_heading))
    };
    if files.is_folder(path) {
        let mut inside = files.list(path).ok()?.into_iter();
        return inside.find(|inner| has_usual_name(inner) && has_terrain(inner));
    }
    // Modders keep copies under other names, such as `NAMES.BAK`.
    let is_names = has_usual_name(path) && files.is_file(path)
        || !crate::files::is_yield_file(path) && path.extension().is_some() && has_terrain(path);
    is_names.then(|| path.to_owned())
}

impl Format for Colonization {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn claims(&self, path: &Path, files: &dyn FileSystem) -> bool {
        file_at(path, files).is_some()
    }

    fn extends_builtin(&self) -> bool {
        true
    }

    fn read(
        &self,
        path: &Path,
        _mods: &[PathBuf],
        _whole: Span,
        reader: &mut Reader,
    ) -> Result<Tree, Error> {
        let path = file_at(path, &*reader.files()).unwrap_or_else(|| path.to_owned());
        let found_before = reader.findings.iter().len();
        let file = reader.read(&path)?;
        let mut tree = Tree::new(&ENGINE);
        tree.define(Declaration::Extends("col1"));
        // A file that is not text has been reported already.
        if reader.findings.iter().len() == found_before {
            let names = NamesTxt::parse(file, reader.sources.file(file), &mut reader.findings);
            patch(&names).into_iter().for_each(|grid| tree.define(Declaration::Patch(grid)));
        }
        Ok(tree)
    }

    fn coverage(&self) -> Coverage {
        Coverage { read: "terrain figures", not_read: "units, buildings or the rest of the file" }
    }

    fn builtin(&self) -> Option<&'static str> {
        Some("col1")
    }

    fn buildable(&self) -> &'static str {
        build::BUILDABLE
    }

    fn build(&self, job: &Job, reader: &mut Reader) -> Result<Built, Error> {
        build::build(job, reader)
    }
}

/// Only the figures that differ are written, so that other mods can be stacked beside the file.
fn patch(names: &NamesTxt) -> Option<Grid> {
    let shipped = shipped::Figures::read();
    let cell = |terrain: &Terrain, meaning: Meaning| {
        let (column, figure) = (meaning.column()?, terrain.figure(meaning)?);
        let number = i64::from(figure.value);
        let (value, cell) = match meaning {
            Meaning::Defence => {
                let percent = Scalar::whole(25 * number);
                (Scalar::parse(&format!("{percent}%"))?, CellValue::Percent(percent))
            }
            // The file has a figure there, though no work is done on water.
            Meaning::Work if shipped.is_water(terrain.name) => return None,
            _ => (Scalar::whole(number), CellValue::Number(Scalar::whole(number))),
        };
        let is_changed = shipped.number(terrain.name, column) != value;
        is_changed.then_some(Cell { value: cell, origin: Some(figure.span) })
    };
    let is_used = |meaning: &Meaning| names.terrains.iter().any(|it| cell(it, *meaning).is_some());
    let used: Vec<Meaning> = FIGURES.into_iter().filter(is_used).collect();
    let keep = Cell { value: CellValue::Keep, origin: None };
    let row = |terrain: &Terrain| Row {
        member: Member::ours("Terrain", terrain.name),
        origin: Some(terrain.line),
        cells: used.iter().map(|it| cell(terrain, *it).unwrap_or(keep.clone())).collect(),
    };
    let mut rows: Vec<Row> = names.terrains.iter().map(row).collect();
    rows.retain(|row| row.cells.iter().any(|cell| *cell != keep));
    let columns = used.iter().filter_map(|it| Some(Column::Named(it.column()?, Type::Number)));
    let grid = Grid { kind: "Terrain", name: None, columns: columns.collect(), rows };
    (!grid.rows.is_empty()).then_some(grid)
}
