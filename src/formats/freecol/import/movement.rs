//! Fills `move_cost`.

use super::tables::grid;
use super::vocabulary::Vocabulary;
use crate::formats::freecol::import::model::Family;
use crate::formats::tree::{Cell, Column, Declaration, Expr, Tree, Type};
use crate::number::Scalar;

/// The files count in thirds of a move.
fn moves(thirds: i64) -> Scalar {
    Scalar::parse(&format!("{thirds}/3")).unwrap_or(Scalar::ZERO)
}

pub fn write(vocabulary: &Vocabulary, tree: &mut Tree) {
    let rows = vocabulary.terrains.iter().map(|terrain| {
        let (thirds, origin) = terrain.ty.number(terrain.ty.key_of("move"));
        terrain.row(vec![Cell::number(moves(thirds)).at(origin)])
    });
    let columns = [Column::Named("move", Type::Number)];
    tree.define(Declaration::Columns(grid("Terrain", &columns, rows)));
    // No other improvement is ever joined to the next square's.
    for (id, cost, stage) in [
        ("model.improvement.road", "road_move", "by_road"),
        ("model.improvement.river", "river_move", "by_river"),
    ] {
        let improvement = vocabulary.specification.get(Family::Improvement, id);
        let written = improvement.map(|ty| ty.number("movement-cost"));
        match written {
            Some((thirds, origin)) if thirds > 0 => {
                tree.define(Declaration::Let(cost.into(), Expr::from(moves(thirds)).at(origin)));
                tree.rule("move_cost").keep_for(stage, Some(origin));
            }
            _ => {
                tree.remove(cost);
                tree.rule("move_cost").keep_for(stage, None);
            }
        }
    }
}
