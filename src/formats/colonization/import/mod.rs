//! Makes a mod of `col1` from a file's terrain figures.

pub mod shipped;

use super::files::{SCHEMA, terrains};
use crate::formats::tree::{
    Cell, CellValue, Column, Declaration, Engine, Grid, Member, Row, Tree, Type, engine,
};
use crate::number::Scalar;
use crate::objects::{Object, Objects, Property, Version};

/// The percentage in one step of a terrain's defence.
pub const DEFENCE_STEP: i64 = 25;

const ENGINE: Engine = engine!(
    "colonization": "rules",
    "The terrain figures of a NAMES.TXT that differ from the game's own."
);

pub fn tree(objects: Objects) -> Tree {
    let mut tree = Tree::new(&ENGINE);
    tree.define(Declaration::Extends("col1"));
    if let Some(grid) = patch(&objects) {
        tree.define(Declaration::Patch(grid));
    }
    terrains(&objects).for_each(|(name, row)| tree.bind(&Member::ours("Terrain", name), row));
    tree.bindings.objects = Some(objects.into());
    tree
}

/// Only the figures that differ are written, so that other mods can be stacked beside the file.
fn patch(objects: &Objects) -> Option<Grid> {
    let shipped = shipped::Figures::read();
    let cell = |(name, row): (&str, &Object), property: &Property| {
        let (column, (number, span)) = (property.column.as_deref()?, row.integer(&property.key)?);
        let (value, cell) = match column {
            "defence" => {
                let percent = Scalar::whole(number.checked_mul(DEFENCE_STEP)?);
                (percent.divided_by(Scalar::whole(100)), CellValue::Percent(percent))
            }
            // The file has a figure there, though no work is done on water.
            "work" if shipped.is_water(name) => return None,
            _ => (Scalar::whole(number), CellValue::Number(Scalar::whole(number))),
        };
        (shipped.number(name, column) != value).then_some(Cell { value: cell, origin: Some(span) })
    };
    let is_used = |property: &&Property| terrains(objects).any(|row| cell(row, property).is_some());
    let used: Vec<&Property> =
        SCHEMA.kind("terrain").properties(Version::default()).filter(is_used).collect();
    let keep = Cell { value: CellValue::Keep, origin: None };
    let row = |(name, row): (&'static str, &Object)| Row {
        member: Member::ours("Terrain", name),
        origin: Some(row.span),
        cells: used.iter().map(|it| cell((name, row), it).unwrap_or(keep.clone())).collect(),
    };
    let mut rows: Vec<Row> = terrains(objects).map(row).collect();
    rows.retain(|row| row.cells.iter().any(|cell| *cell != keep));
    let columns =
        used.iter().filter_map(|it| Some(Column::Named(it.column.as_deref()?, Type::Number)));
    let grid = Grid { kind: "Terrain", name: None, columns: columns.collect(), rows };
    (!grid.rows.is_empty()).then_some(grid)
}
