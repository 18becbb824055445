//! What a step costs, and the uniques of a civilization that change it.

use super::stages::Slot;
use super::tables::{cells_of, field};
use super::{Writer, holds_any, is_among};
use crate::formats::tree::{Cell, Expr, Member, Operation, Row, Stage, Type, snake_case};
use crate::formats::unciv::files::{filter, stats};
use crate::formats::unciv::import::model::{Object, Terrain};
use crate::formats::unciv::import::tiles::{Part, places};
use crate::number::Scalar;

const EMBARKS: &str = "Enables embarkation for land units";
const SAILS: &str = "Enables [] units to enter ocean tiles";
const QUICK_ROADS: &str = "Improves movement speed on roads";
const BRIDGES: &str = "Roads connect tiles across rivers";
const TRAILS: &str = "All units move through Forest and Jungle Tiles in friendly territory as if they \
                      have roads. These tiles can be used to establish City Connections upon \
                      researching the Wheel.";
const EASY_HILLS: &str = "Units ignore terrain costs when moving into any tile with Hills";

/// The words of a unit filter that every embarked land unit matches.
const ANY_EMBARKED: [&str; 5] = ["All", "all", "Embarked", "Land", "non-air"];

fn move_of(layer: &Object<Terrain>) -> i64 {
    layer.fields.number("movementCost").map_or(1, |cost| cost as i64)
}

fn defence_of(layer: &Object<Terrain>) -> Cell {
    let bonus = layer.fields.text("defenceBonus").and_then(|it| stats::float(it));
    field(layer, "defence", Cell::number(bonus.unwrap_or(Scalar::ZERO)))
}

impl<'a> Writer<'a> {
    pub(super) fn write_movement(&mut self) {
        let granted = self.granted(&[EMBARKS, SAILS, QUICK_ROADS, BRIDGES, TRAILS, EASY_HILLS]);
        let has = |form: &str| {
            let is_for_all = |by| filter::matches(by, |word| ANY_EMBARKED.contains(&word));
            let own = granted.iter().filter(|it| it.unique.form == form);
            let own = own.filter(|it| it.unique.parameters.iter().all(is_for_all));
            Expr::any(own.map(|it| it.test.clone()))
        };
        let map = self.map;
        let named = |names: &[&str]| {
            let features = places(&map.features, |it| names.contains(&it.name.as_str()));
            self.members.at(Part::Feature, &features)
        };
        let (woods, hills) = (named(&["Forest", "Jungle"]), named(&["Hill"]));
        let oceans =
            self.members.at(Part::Terrain, &places(&map.terrains, |it| it.is_named("Ocean")));
        let lets = [
            // The game looks for this unique when a tech is learned, and so not before the first.
            ("can_embark", Expr::all([has(EMBARKS), self.knows_any_tech()])),
            ("is_closed_ocean", Expr::all([is_among("terrain", oceans), has(SAILS).negated()])),
            ("has_quick_roads", has(QUICK_ROADS)),
            ("has_bridges", has(BRIDGES)),
            ("has_trail", Expr::all([has(TRAILS), holds_any("features", woods.clone())])),
            ("from_trail", Expr::all([has(TRAILS), holds_any("from_features", woods)])),
            ("is_easy_hill", Expr::all([has(EASY_HILLS), holds_any("features", hills)])),
        ];
        lets.into_iter().for_each(|(name, value)| self.define_unless_false(name, value));
        self.write_free_layers();
        let columns = [("move", Type::Number), ("defence", Type::Number)];
        let rows = layer_rows(&map.terrains, &self.members.terrains);
        self.more_columns("Terrain", &columns, rows);
    }

    fn knows_any_tech(&self) -> Expr {
        if self.members.techs.is_empty() {
            Expr::Flag(true)
        } else {
            Expr::from("techs").equals(Expr::Set(Vec::new())).negated()
        }
    }

    /// A blank cell stands for 1, so a layer that costs nothing needs a stage.
    fn write_free_layers(&mut self) {
        let map = self.map;
        for (input, layers, members) in [
            ("terrain", &map.terrains, self.members.terrains.clone()),
            ("top_feature", &map.features, self.members.features.clone()),
        ] {
            for (layer, member) in layers.iter().zip(&members).filter(|(it, _)| move_of(it) == 0) {
                let is_bare = Expr::from("top_feature").negated();
                let is_on_top = Expr::all([
                    is_among(input, [member]),
                    if input == "terrain" { is_bare } else { Expr::Flag(true) },
                ]);
                let label = snake_case(&format!("{} move", layer.name.as_str()));
                let stage = Stage::new(label, Operation::Set(0.into()), Some(layer.name.span));
                self.add_stage(Slot::FREE_LAYERS, stage.when(is_on_top).unlinted());
            }
        }
    }
}

/// Each layer's move cost and defence.
pub fn layer_rows(layers: &[&Object<Terrain>], members: &[Member]) -> Vec<Row> {
    let row = |(layer, member): (&&Object<Terrain>, &Member)| {
        let cost = field(layer, "move", Cell::number(Scalar::whole(move_of(layer))));
        cells_of(member, layer, [cost, defence_of(layer)])
    };
    layers.iter().zip(members).map(row).collect()
}
