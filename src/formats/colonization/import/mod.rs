//! Makes a mod of `col1` from a file's terrain figures.

pub mod shipped;

use super::files::{FIGURES, Meaning, NamesTxt, Terrain};
use crate::formats::tree::{
    Cell, CellValue, Column, Declaration, Engine, Grid, Member, Row, Tree, Type,
};
use crate::number::Scalar;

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

pub fn tree(names: Option<&NamesTxt>) -> Tree {
    let mut tree = Tree::new(&ENGINE);
    tree.define(Declaration::Extends("col1"));
    if let Some(grid) = names.and_then(patch) {
        tree.define(Declaration::Patch(grid));
    }
    tree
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
