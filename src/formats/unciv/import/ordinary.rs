//! Which tiles a game has, where the tables can't say it.

use rustc_hash::FxHashSet;

use super::builders::{Builders, Who, is_matched};
use super::filters::total;
use super::jobs::turns_of;
use super::members::chosen;
use super::movement::layer_rows;
use super::tables::cells_of;
use super::{Writer, holds_any, is_among, qualified};
use crate::formats::tree::{Cell, Expr, Type};
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::model::{Object, ReligionStage, Terrain, TerrainType};
use crate::formats::unciv::import::tiles::{Fact, Part, Sight, Test};
use crate::number::Operator;
use crate::source::Span;

pub const NOT_GENERATED: &str = "Doesn't generate naturally";
pub const RARE: &str = "Rare feature";
const BECOMES: &str = "Becomes [] when adjacent to []";
const CONVERTS: &str = "Neighboring tiles will convert to []";
const BARREN: &str = "Never receives any resources";
const CREATES: &str = "Creates a [] improvement on a specific tile";
/// The tags by which the map generator places a feature, and the names that need none.
pub const PLACED_BY: [&str; 3] = [RARE, "Vegetation", "Occurs in groups around high elevations"];
const PLACED_BY_NAME: [&str; 3] = ["Forest", "Jungle", "Hill"];

impl<'a> Writer<'a> {
    pub(super) fn write_ordinary(&mut self, builders: &Builders) {
        self.write_generated_layers();
        self.write_generated_resources();
        self.write_standing_work(builders);
        self.write_civilizations();
    }

    /// The uniques of other layers that turn a tile into this one.
    fn made_by(&self, layer: &Object<Terrain>, form: &'static str) -> Vec<&'a Unique> {
        let all = self.rules.terrains.values().flat_map(|it| it.with_form(form));
        all.filter(|it| it.parameters.first().is_some_and(|made| layer.is_named(made))).collect()
    }

    /// Whether the generator places a feature other than by turning a terrain into it.
    fn is_placed(&self, feature: &Object<Terrain>) -> bool {
        let is_water = |name: &crate::objects::Text| {
            self.rules.terrains.get(name.as_str()).is_some_and(|it| it.kind == TerrainType::Water)
        };
        let is_ice = feature.is_impassable && feature.occurs_on.iter().all(is_water);
        let is_known = feature.kind == TerrainType::Wonder
            || is_ice
            || PLACED_BY_NAME.contains(&feature.name.as_str())
            || PLACED_BY.iter().any(|tag| feature.has_tag(tag));
        (is_known && !feature.always_has(NOT_GENERATED))
            || !self.made_by(feature, CONVERTS).is_empty()
    }

    fn write_generated_layers(&mut self) {
        let map = self.map;
        let mut rows = layer_rows(&map.features, &self.members.features);
        for (place, feature) in map.features.iter().enumerate() {
            let (is_placed, makers) = (self.is_placed(feature), self.made_by(feature, BECOMES));
            rows[place].cells.push(Cell::flag(is_placed || !makers.is_empty()));
            let Some(first) = makers.first().filter(|_| !is_placed) else { continue };
            let neighbours = makers.iter().filter_map(|it| it.parameters.get(1));
            let beside: Vec<Expr> =
                neighbours.map(|it| self.is_next_to(it, Sight::NEIGHBOUR)).collect();
            let has_it = holds_any("features", [&self.members.features[place]]);
            let reason = format!("only `{}` makes {}", first.text, feature.name);
            self.tree.unusual(
                Expr::all([has_it, Expr::any(beside).negated()]),
                reason,
                Some(first.text.span),
            );
        }
        self.more_columns(
            "Feature",
            &[("move", Type::Number), ("defence", Type::Number), ("spreads", Type::Flag)],
            rows,
        );
        for (place, terrain) in map.terrains.iter().enumerate() {
            let is_it = is_among("terrain", [&self.members.terrains[place]]);
            let is_made = [BECOMES, CONVERTS]
                .iter()
                .any(|form| !self.made_by(terrain, form).is_empty())
                || map.features.iter().any(|it| it.turns_into.as_deref() == Some(&terrain.name));
            if terrain.always_has(NOT_GENERATED) && !is_made {
                self.tree.unusual(
                    is_it.clone(),
                    format!("{}: {NOT_GENERATED}", terrain.name),
                    Some(terrain.name.span),
                );
            }
            for unique in terrain.with_form(BARREN) {
                let has_resource = self.lower(&map.has_resource(), unique.text.span);
                let test = Expr::all([is_it.clone(), has_resource, self.applies(unique)]);
                self.tree.unusual(
                    test,
                    format!("{}: {}", terrain.name, unique.text),
                    Some(unique.text.span),
                );
            }
        }
    }

    /// Where a resource's uniques keep the generator from placing it, as far as the tile tells.
    fn barred(&mut self, uniques: &[&'a Unique]) -> Test<'a> {
        let mut each = |unique: &&'a Unique| {
            let test = |conditional: &Unique| match conditional.parts() {
                (forms::IN_TILES, [by]) => self.tile_filter(by, Sight::OWN),
                (forms::IN_TILES_WITHOUT, [by]) => self.tile_filter(by, Sight::OWN).negated(),
                _ => Test::Known(false),
            };
            Test::all(unique.conditionals().map(test).collect::<Vec<_>>())
        };
        Test::any(uniques.iter().map(&mut each).collect::<Vec<_>>())
    }

    fn write_generated_resources(&mut self) {
        let map = self.map;
        let mut clearable = Expr::from("features").apply(Operator::Subtract, "features");
        for (place, removal) in
            (0..map.features.len()).filter_map(|it| Some((it, map.removal(it)?)))
        {
            // With no tech to tell it from a new map, a cleared tile counts only once it is used.
            let known = match self.knows_tech_of(removal) {
                Expr::Flag(true) => "is_built".into(),
                known => known,
            };
            let feature = Expr::Set(vec![qualified(&self.members.features[place])]);
            let known = Expr::any([known, self.engine_flag("city")]);
            clearable =
                clearable.apply(Operator::Add, known.choose(feature, Expr::Set(Vec::new())));
        }
        self.define_let("clearable", clearable);
        for (place, resource) in map.resources.iter().enumerate() {
            let uniques: Vec<&Unique> = resource.with_form(NOT_GENERATED).collect();
            let Some(origin) = uniques.first().map(|it| it.text.span) else { continue };
            let barred = self.barred(&uniques);
            let mut under_each = Vec::new();
            for &feature in map.habitats[place].features.iter().filter(|it| map.is_removable(**it))
            {
                let covered = barred.clone().replacing(true, &|fact, _| match &fact {
                    Fact::Has { part: Part::Feature, members, .. }
                        if members.contains(&feature) =>
                    {
                        Test::Known(true)
                    }
                    _ => Test::Fact(fact),
                });
                let member = qualified(&self.members.features[feature]);
                let may_have_had = Expr::all([
                    member.clone().within("clearable"),
                    Expr::from("terrain").within(member.field("terrains")),
                ]);
                under_each.push(Expr::any([may_have_had.negated(), self.lower(&covered, origin)]));
            }
            let is_barred = Expr::all([
                is_among("resource", [&self.members.resources[place]]),
                Expr::any([Expr::from("resource_is_found").negated(), self.lower(&barred, origin)]),
                Expr::any([Expr::from("resource_was_cleared").negated(), Expr::all(under_each)]),
            ]);
            self.tree.unusual(
                is_barred,
                format!("the map generator does not put {} here", resource.name),
                Some(origin),
            );
        }
    }

    fn write_standing_work(&mut self, builders: &Builders) {
        let (map, rules) = (self.map, self.rules);
        let listed = self.work_where(|work| builders.lists(work, Who::AnyUnit));
        let instant = self.work_where(|work| builders.makes_at_once(work, Who::AnyUnit));
        let created = self.work_where(|work| {
            let creates = |it: &Object<super::model::Building>| {
                it.with_form(CREATES).flat_map(|it| &it.parameters).any(|by| is_matched(work, by))
            };
            holds_any("buildings", chosen(&self.members.buildings, &rules.buildings, creates))
        });
        let improvement = || Expr::from("improvement");
        let is_worked_on = Expr::all([
            improvement().field("turns").apply(Operator::AtLeast, 0),
            Expr::any([builders.builds_anything(Who::AnyUnit), improvement().within(listed)]),
        ]);
        let by_boat = Expr::all([
            builders.is_boat(Who::AnyUnit),
            Expr::from("terrain").field("water"),
            "resource_is_improved".into(),
        ]);
        let by_unit = Expr::any([is_worked_on, improvement().within(instant), by_boat]);
        let by_unit = Expr::all([improvement().field("unbuildable").negated(), by_unit]);
        self.define_let("has_builder", Expr::any([by_unit, improvement().within(created)]));
        for (place, work) in map.improvements.iter().enumerate() {
            let is_it = is_among("improvement", [&self.members.improvements[place]]);
            for (need, reason) in self.civ_needs(work, false) {
                let test = Expr::all([is_it.clone(), "is_built".into(), need.negated()]);
                self.tree.unusual(test, reason, Some(work.name.span));
            }
        }
        for name in super::members::ROAD_MEMBERS {
            let member = crate::formats::tree::Member::ours("Road", name);
            let road =
                self.members.roads.iter().position(|it| *it == member).map(|it| map.roads[it]);
            let known = road
                .filter(|it| turns_of(it) >= 0)
                .map_or(Expr::Flag(false), |it| self.knows_tech_of(it));
            let test = Expr::all([Expr::from("road").equals(qualified(&member)), known.negated()]);
            self.tree.unusual(
                test,
                format!("the civilization can't build a {name}"),
                road.map(|it| it.name.span),
            );
        }
    }

    /// What one civilization can't have together, among the things that bear on a tile.
    fn write_civilizations(&mut self) {
        let rules = self.rules;
        let stages = self.stages.values().flatten();
        let paying: FxHashSet<Span> =
            stages.filter_map(|it| Some(it.binding.as_ref()?.owner.span)).collect();
        let pays = |fields: &crate::objects::Object| paying.contains(&fields.span);
        for (name, building) in rules.buildings.iter().filter(|(_, it)| pays(&it.fields)) {
            let replacing = rules
                .buildings
                .values()
                .filter(|it| it.replaces.as_deref() == Some(name) && it.fields.has("uniqueTo"));
            let has_own: Vec<Expr> = replacing.map(|it| self.is_owner(it)).collect();
            let is_foreign = Expr::any([self.is_owner(building).negated(), Expr::any(has_own)]);
            let test =
                Expr::all([holds_any("buildings", [&self.members.buildings[name]]), is_foreign]);
            self.tree.unusual(
                test,
                format!("this civilization does not build {name}"),
                Some(building.name.span),
            );
        }
        for (name, policy) in rules.policies.iter().filter(|(_, it)| pays(&it.fields)) {
            let branch = rules
                .policies
                .get(&policy.branch)
                .into_iter()
                .flat_map(|it| it.with_form("Only available"));
            let excluded = branch
                .flat_map(Unique::conditionals)
                .filter(|it| it.form == forms::BEFORE_ADOPTING);
            let excluded: Vec<&str> =
                excluded.flat_map(|it| &it.parameters).map(|it| it.as_str()).collect();
            let rivals = chosen(&self.members.policies, &rules.policies, |it| {
                pays(&it.fields) && excluded.contains(&it.branch.as_str())
            });
            let test = Expr::all([
                holds_any("policies", [&self.members.policies[name]]),
                holds_any("policies", rivals),
            ]);
            self.tree.unusual(
                test,
                format!("the branch of {name} rules out another that is adopted"),
                Some(policy.name.span),
            );
        }
        let pantheons = chosen(&self.members.beliefs, &rules.beliefs, |it| {
            it.stage == Some(ReligionStage::Pantheon) && pays(&it.fields)
        });
        if pantheons.len() > 1 {
            let count =
                total(pantheons.into_iter().map(|it| holds_any("beliefs", [it]).choose(1, 0)));
            self.tree.unusual(
                count.apply(Operator::Greater, 1),
                "a city follows one pantheon",
                None,
            );
        }
        let idle = chosen(&self.members.nations, &rules.nations, |it| {
            !it.is("Major") && !it.is("City-State")
        });
        self.tree.unusual(is_among("nation", idle), "this nation works no tiles", None);
        let row = |(tech, member): (&Object<super::model::Tech>, _)| {
            cells_of(
                member,
                tech,
                [Cell::members(tech.era.as_deref().and_then(|era| self.members.eras.get(era)))],
            )
        };
        let rows = rules.techs.values().zip(self.members.techs.values()).map(row).collect();
        self.more_columns("Tech", &[("era", Type::Optional("Era"))], rows);
    }
}
