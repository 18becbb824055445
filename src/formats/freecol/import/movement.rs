//! Fills `move_cost`.

use super::tables::grid;
use super::vocabulary::Vocabulary;
use crate::formats::freecol::import::model::Family;
use crate::formats::tree::{Cell, Column, Declaration, Expr, Tree, Type};
use crate::number::Scalar;

/// The improvements that join a square to the next, each with its let and its stage.
pub const PATHS: [(&str, &str, &str); 2] = [
    ("model.improvement.road", "road_move", "by_road"),
    ("model.improvement.river", "river_move", "by_river"),
];
pub const MOVEMENT_COST: &str = "movement-cost";
/// The files count in thirds of a move.
pub const STEPS_IN_A_MOVE: i64 = 3;

fn moves(thirds: i64) -> Scalar {
    Scalar::whole(thirds).divided_by(Scalar::whole(STEPS_IN_A_MOVE))
}

pub fn write(vocabulary: &Vocabulary, tree: &mut Tree) {
    let rows = vocabulary.terrains.iter().map(|terrain| {
        let (thirds, origin) = terrain.ty.number(terrain.ty.key_of("move"));
        terrain.row(vec![Cell::number(moves(thirds)).at(origin)])
    });
    let columns = [Column::Named("move", Type::Number)];
    tree.define(Declaration::Columns(grid("Terrain", &columns, rows)));
    for (id, cost, stage) in PATHS {
        let improvement = vocabulary.specification.get(Family::Improvement, id);
        let written = improvement.map(|ty| ty.number(MOVEMENT_COST));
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
