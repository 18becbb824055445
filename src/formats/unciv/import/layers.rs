//! The uniques of terrains and features.

use super::stages::{Effect, Slot};
use super::{Writer, holds_any, is_among, qualified};
use crate::formats::tree::{Declaration, Expr, Member};
use crate::formats::unciv::files::unique::TIMER;
use crate::formats::unciv::import::model::{Object, Terrain, TerrainType};
use crate::formats::unciv::import::tiles::{Part, RIVER, Test};
use crate::number::Operator;
use crate::sorting::Sort;

pub const NULLIFIES: &str = "Nullifies all other stats this tile provides";

impl<'a> Writer<'a> {
    pub(super) fn write_layers(&mut self) {
        let map = self.map;
        self.write_nullifiers();
        for (place, terrain) in map.terrains.iter().enumerate() {
            self.write_layer(terrain, Slot::TERRAIN, Test::is(Part::Terrain, place), |_| {
                Expr::Flag(true)
            });
        }
        for (place, feature) in map.features.iter().enumerate() {
            let holder = Test::is(Part::Feature, place);
            self.write_layer(feature, Slot::FEATURE, holder, |writer| writer.feature_counts(place));
        }
        if let Some(river) = self.rules.terrains.get(RIVER) {
            self.tree.rule("yield").keep_for("river_output", Some(river.name.span));
            self.write_layer(river, Slot::RIVER, Test::Known(true), |_| Expr::Flag(true));
        }
    }

    fn write_layer(
        &mut self,
        layer: &'a Object<Terrain>,
        slot: Slot,
        holder: Test<'a>,
        counts: impl Fn(&mut Self) -> Expr,
    ) {
        for unique in layer.with_form("[]").filter(|unique| !unique.has_modifier(TIMER)) {
            let effect = self.effect(unique, layer.name.as_str().to_owned());
            let Some(stats) = unique.parameters.first() else { continue };
            let (payments, last_tests) = (self.payments(stats), vec![counts(self)]);
            let places = vec![(slot, Test::Known(true))];
            self.write_effect(Effect {
                payments,
                holder: holder.clone(),
                places,
                last_tests,
                ..effect
            });
        }
    }

    /// Whether no other feature takes away the yield of one that the tile has.
    pub(super) fn feature_counts(&mut self, place: usize) -> Expr {
        let (feature, member) = (self.map.features[place], &self.members.features[place]);
        if feature.kind == TerrainType::Wonder {
            return Expr::Flag(true);
        }
        let is_uncovered = Expr::all([
            Expr::from("is_nullified").negated(),
            qualified(member)
                .field("level")
                .apply(Operator::AtLeast, Expr::from("overriding_feature").field("level")),
        ]);
        let test = Expr::any([is_uncovered, Expr::from("nullifying_feature").equals(member)]);
        let description = format!("Whether no other feature takes away the yield of `{member}`.");
        self.shared(&format!("{member} counts"), description, feature.name.span, test)
    }

    /// The table's `nullifies` says all unless one has conditionals, or is not a feature.
    fn write_nullifiers(&mut self) {
        let map = self.map;
        let mut terrains = Vec::new();
        for (place, terrain) in
            map.terrains.iter().enumerate().filter(|(_, it)| it.has_tag(NULLIFIES))
        {
            let is_it = is_among("terrain", [&self.members.terrains[place]]);
            terrains.push(
                Expr::all([is_it, self.tag_applies(terrain, NULLIFIES)]).at(terrain.name.span),
            );
        }
        self.define_unless_false("terrain_nullifies", Expr::any(terrains));
        if map.features.iter().all(|it| it.always_has(NULLIFIES) || !it.has_tag(NULLIFIES)) {
            return;
        }
        let mut nullifiers: Vec<usize> =
            (0..map.features.len()).filter(|it| map.features[*it].has_tag(NULLIFIES)).collect();
        nullifiers.order_by_key(|place| std::cmp::Reverse(map.stacking.levels[*place]));
        let mut lowest = Expr::from(&Member::ours("Feature", "none"));
        for place in nullifiers {
            let (feature, member) = (map.features[place], self.members.features[place].clone());
            let applies =
                Expr::all([holds_any("features", [&member]), self.tag_applies(feature, NULLIFIES)]);
            if applies.as_flag().is_none() {
                lowest = applies.choose(qualified(&member), lowest).at(feature.name.span);
            }
        }
        if matches!(lowest, Expr::At(..)) {
            self.tree.define(Declaration::Let("nullifying_feature".into(), lowest));
        }
    }
}
