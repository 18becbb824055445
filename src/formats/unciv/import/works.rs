//! The uniques of improvements and roads.

use super::filters::is_positive;
use super::stages::{Effect, Slot};
use super::{Writer, is_among, qualified};
use crate::formats::tree::{Expr, Operation, Stage, snake_case};
use crate::formats::unciv::files::filter::Filter;
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::unique::{TIMER, Unique};
use crate::formats::unciv::import::model::{Improvement, Object};
use crate::formats::unciv::import::tiles::{
    FRESH_WATER, NOT_FRESH_WATER, Part, RIVER, Sight, Test, places,
};
use crate::number::Scalar;
use crate::objects::Text;

impl<'a> Writer<'a> {
    pub(super) fn write_works(&mut self) {
        let map = self.map;
        let mut minimums = Vec::new();
        for (place, improvement) in map.improvements.iter().enumerate() {
            let holder = Test::is(Part::Improvement, place);
            self.write_own_uniques(improvement, Slot::IMPROVEMENT, &holder);
            self.write_namesakes(improvement, Slot::IMPROVEMENT_NAMESAKE, &holder);
            minimums.push(self.write_minimums(improvement, &holder));
        }
        let has_minimum = Expr::all([Expr::any(minimums), Expr::from("is_nullified").negated()]);
        self.define_unless_false("has_own_minimum", has_minimum);
        for (place, road) in map.roads.iter().enumerate() {
            let holder = Test::is(Part::Road, place);
            self.write_road_resources(road, &holder);
            self.write_own_uniques(road, Slot::ROAD, &holder);
            self.write_namesakes(road, Slot::ROAD_NAMESAKE, &holder);
        }
    }

    /// An effect of an improvement's or a road's own, with its stats read.
    fn own_effect(
        &mut self,
        unique: &'a Unique,
        work: &Object<Improvement>,
        holder: &Test<'a>,
    ) -> Effect<'a> {
        let effect = self.effect(unique, work.name.as_str().to_owned());
        // One that can't be built is reported once, not for each unique.
        self.faults += usize::from(!self.map.may_pass(holder));
        let payments =
            unique.parameters.first().map(|stats| self.payments(stats)).unwrap_or_default();
        Effect { payments, holder: holder.clone(), ..effect }
    }

    fn write_own_uniques(&mut self, work: &'a Object<Improvement>, slot: Slot, holder: &Test<'a>) {
        let is_own = |it: &&Unique| {
            matches!(it.form.as_str(), "[]" | "[] from [] tiles" | "[] for each adjacent []")
        };
        for unique in
            work.uniques.iter().filter(is_own).filter(|unique| !unique.has_modifier(TIMER))
        {
            let mut effect = self.own_effect(unique, work, holder);
            let mut tiles = Test::Known(true);
            match unique.parts() {
                ("[] from [] tiles", [_, filter]) => {
                    tiles = self.own_tile_filter(filter);
                    effect.subject += &format!(" on {}", filter.as_str());
                    effect.filter = filter.span;
                }
                ("[] for each adjacent []", [_, filter]) => {
                    let count = self.each_neighbour(filter, Sight::NEIGHBOUR);
                    effect.subject += &format!(" per adjacent {}", filter.as_str());
                    effect.last_tests.push(is_positive(count.clone()));
                    effect.factor = Some(count);
                }
                _ => {}
            }
            effect.places.push((slot, tiles));
            self.write_effect(effect);
        }
    }

    /// Only here are the two words for fresh water about what is beside the tile.
    fn own_tile_filter(&mut self, filter: &Text) -> Test<'a> {
        let (sight, beside) = (Sight::OWN.without_civ(), Test::flag("has_fresh_water"));
        let as_usual = self.map.tile_filter(&Filter::parse(filter), sight);
        match filter.as_str() {
            FRESH_WATER => Test::any([beside, as_usual]),
            NOT_FRESH_WATER => Test::any([beside.negated(), as_usual]),
            _ => self.needed_filter(filter, sight),
        }
    }

    /// Only the first that applies counts. The result is the test that one does.
    fn write_minimums(&mut self, improvement: &'a Object<Improvement>, holder: &Test<'a>) -> Expr {
        let mut earlier: Vec<Expr> = Vec::new();
        let minimums = improvement.with_form(forms::MINIMUM);
        for unique in minimums.filter(|unique| !unique.has_modifier(TIMER)) {
            let mut effect = self.own_effect(unique, improvement, holder);
            effect.subject += " minimum";
            effect.payments.retain(|payment| payment.number != Scalar::ZERO);
            effect.places.push((Slot::MINIMUM, Test::flag("is_nullified").negated()));
            effect.last_tests.push(Expr::any(earlier.clone()).negated());
            self.write_effect(effect);
            earlier.push(self.applies(unique));
        }
        if earlier.is_empty() {
            return Expr::Flag(false);
        }
        let origin = improvement.name.span;
        Expr::all([self.lower(holder, origin), Expr::any(earlier)]).at(origin)
    }

    fn write_road_resources(&mut self, road: &Object<Improvement>, holder: &Test<'a>) {
        let resources: Vec<usize> =
            (0..self.map.resources.len()).filter(|it| self.map.improves(road, *it)).collect();
        if resources.is_empty() {
            return;
        }
        let is_improved = is_among("resource", self.members.at(Part::Resource, &resources));
        let condition = Expr::all([
            self.lower(holder, road.name.span),
            is_improved,
            "resource_is_visible".into(),
        ]);
        let gain = Operation::Add(Expr::from("resource").field("improved").index("good"));
        let stage = Stage::new(
            snake_case(&format!("{} resource", road.name.as_str())),
            gain,
            Some(road.name.span),
        );
        self.add_stage(Slot::ROAD_RESOURCE, stage.when(condition).unlinted());
    }

    /// The game picks a line's percentage by the line's name alone.
    fn write_namesakes(&mut self, work: &Object<Improvement>, slot: Slot, holder: &Test<'a>) {
        let (map, name, origin) = (self.map, work.name.as_str(), work.name.span);
        let mut lines: Vec<(&str, Expr, Expr)> = Vec::new();
        for place in places(&map.terrains, |it| it.is_named(name)) {
            let is_it = is_among("terrain", [&self.members.terrains[place]]);
            lines.push(("terrain", "terrain".into(), Expr::all([is_it, "terrain_counts".into()])));
        }
        for place in places(&map.features, |it| it.is_named(name)) {
            let has_it = self.lower(&Test::is(Part::Feature, place), origin);
            let counts =
                [has_it, Expr::from("terrain_nullifies").negated(), self.feature_counts(place)];
            lines.push(("feature", qualified(&self.members.features[place]), Expr::all(counts)));
        }
        for place in places(&map.resources, |it| it.is_named(name)) {
            let is_it = is_among("resource", [&self.members.resources[place]]);
            lines.push((
                "resource",
                "resource".into(),
                Expr::all([is_it, "resource_is_visible".into()]),
            ));
        }
        if name == RIVER {
            lines.push(("bank", Expr::from("River").field("bank"), self.engine_flag("river")));
        }
        for (what, row, counts) in lines {
            let stage = Stage::new(
                snake_case(&format!("{name} {what}")),
                Operation::Add(row.index("good")),
                Some(origin),
            );
            let condition = Expr::all([self.lower(holder, origin), counts]);
            self.add_stage(slot, stage.when(condition).unlinted());
        }
    }
}
