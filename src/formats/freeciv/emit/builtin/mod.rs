//! Lets a mod of the built-in `freeciv` stand on a ruleset's folder, which has other names for some
//! of the same things.
//!
//! Where the folder has the thing, the mod's names are changed to the folder's. Where it has only the
//! figures, a bridge says them again in the built-in's terms, and changes no value by doing so. Any
//! other name stays unknown, so that no change is lost without a word.

pub mod bridge;
mod stages;

use crate::formats::emit::Content;
use crate::layering::Layer;
use crate::model::Program;
use crate::number::Scalar;
use crate::source::Name;
use crate::syntax::ast::{Cell, CellKind, Column, Declaration, Definition, Grid, Relative, Row};

/// The built-in has one column for the time of an order, whether or not it changes the terrain.
const ORDERS: [[&str; 3]; 2] = [
    ["irrigate_turns", "irrigates_to", "cultivate_turns"],
    ["mine_turns", "mines_to", "plant_turns"],
];

const RENAMED: [(&str, &str); 2] =
    [("building_percent", "bonus_percent"), ("irrigate", "build_irrigation")];

/// `game` is the folder alone. With the bridge, it is the first of the layers.
pub fn adapt(game: &Program, layers: &mut [Layer]) {
    let Some((base, mods)) = layers.split_first_mut() else { return };
    let mut names = stages::Names::new(game, &mut base.declarations, bridge::has_governments(mods));
    let mut earlier: Vec<Grid> = Vec::new();
    for layer in mods {
        earlier.extend(layer.declarations.iter_mut().filter_map(terrain_grid).map(|it| it.clone()));
        let mut moved = Vec::new();
        for declaration in &mut layer.declarations {
            if let Some(grid) = terrain_grid(declaration) {
                moved.extend(move_cells(grid, &earlier, game));
            }
            match declaration {
                Declaration::PatchRule { name, edits } => {
                    rename(name);
                    names.adapt(&name.text, edits);
                }
                Declaration::PatchAction { name, .. } | Declaration::RemoveAction(name) => {
                    rename(name)
                }
                Declaration::Replace(Definition::Rule(rule)) => rename(&mut rule.name),
                _ => {}
            }
        }
        layer.declarations.extend(moved.into_iter().map(Declaration::PatchRows));
    }
}

fn rename(name: &mut Name) {
    if let Some((_, own)) = RENAMED.iter().find(|(builtin, _)| *builtin == name.text) {
        (*own).clone_into(&mut name.text);
    }
}

fn terrain_grid(declaration: &mut Declaration) -> Option<&mut Grid> {
    match declaration {
        Declaration::AddRows(grid) | Declaration::PatchRows(grid)
            if grid.table.text == "Terrain" =>
        {
            Some(grid)
        }
        _ => None,
    }
}

/// What the mods last wrote in a terrain's cell.
fn written<'g>(grids: &'g [Grid], terrain: &str, column: &str) -> Option<&'g CellKind> {
    let in_grid = |grid: &'g Grid| {
        let place = grid.header.as_ref()?.iter().position(|it| it.name.text == column)?;
        let row = grid.rows.iter().find(|row| row.member.text == terrain)?;
        Some(&row.cells.as_ref()?.get(place)?.kind)
    };
    grids.iter().rev().filter_map(in_grid).find(|kind| !matches!(kind, CellKind::Keep))
}

/// Whether the order whose result is in this column changes a terrain.
fn is_changed(terrain: &str, result: &str, grids: &[Grid], game: &Program) -> bool {
    let model = |name: &&str| match written(grids, name, "like") {
        Some(CellKind::Names(names)) => Some(names.first()?.text.as_str()),
        _ => None,
    };
    let settled = |name: &str| match written(grids, name, result) {
        Some(kind) => Some(matches!(kind, CellKind::Names(names) if names[0].text != "none")),
        None => Some(Content::at(game, "Terrain", name, result)? != Content::Member(None)),
    };
    let rows = grids.iter().map(|grid| grid.rows.len()).sum::<usize>();
    std::iter::successors(Some(terrain), model).take(rows + 1).find_map(settled).unwrap_or(false)
}

fn as_percent(kind: &CellKind) -> CellKind {
    let percent = |number: &Scalar| number.times(Scalar::whole(100));
    match kind {
        CellKind::Number(number) | CellKind::Signed(number, _) => CellKind::Number(percent(number)),
        CellKind::Relative(Relative::Number(step)) => {
            CellKind::Relative(Relative::Number(percent(step)))
        }
        other => other.clone(),
    }
}

/// A patch for each of a grid's cells that the folder has in another column.
fn move_cells(grid: &mut Grid, grids: &[Grid], game: &Program) -> Vec<Grid> {
    let mut moved = Vec::new();
    for Row { member, cells, span } in &mut grid.rows {
        for (column, cell) in grid.header.iter().flatten().zip(cells.iter_mut().flatten()) {
            let named = |text: &str| Name { text: text.to_owned(), span: column.name.span };
            let order = ORDERS.iter().find(|[turns, ..]| *turns == column.name.text);
            let (name, target, kind) = match order {
                Some([_, result, target]) if is_changed(&member.text, result, grids, game) => {
                    (None, *target, std::mem::replace(&mut cell.kind, CellKind::Keep))
                }
                None if column.name.text == "road_trade" => {
                    (Some(named("roads")), "trade", as_percent(&cell.kind))
                }
                _ => continue,
            };
            let cells = Some(vec![Cell { kind, span: cell.span }]);
            moved.push(Grid {
                table: grid.table.clone(),
                name,
                header: Some(vec![Column { name: named(target), ty: None }]),
                rows: vec![Row { member: member.clone(), cells, span: *span }],
            });
        }
    }
    moved
}
