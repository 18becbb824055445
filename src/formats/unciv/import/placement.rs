//! Which tiles are legal, where the tables can't say it.

use super::{Writer, holds_any, is_among};
use crate::formats::tree::{Expr, Member};
use crate::formats::unciv::files::filter::Filter;
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::model::{Object, Terrain};
use crate::formats::unciv::import::tiles::{Fact, NEEDS_RESOURCE, Part, Sight, Test};

const ONLY: &str = "Only [] improvements may be built on this tile";

impl<'a> Writer<'a> {
    pub(super) fn write_placement(&mut self) {
        self.write_stacks();
        self.write_city();
        self.write_restricted_layers();
        let (map, rules) = (self.map, self.rules);
        for (place, improvement) in map.improvements.iter().enumerate() {
            if Some(place) == map.city_center() {
                continue;
            }
            for unique in &improvement.uniques {
                let Some(is_broken) = self.breach(unique) else { continue };
                let is_it = is_among("improvement", [&self.members.improvements[place]]);
                let reason = format!("{}: {}", improvement.name, unique.text);
                self.tree.never(Expr::all([is_it, is_broken]), reason, Some(unique.text.span));
            }
        }
        let is_lost = |place: &usize| {
            let tech = map.resources[*place].revealed_by.as_deref();
            tech.is_some_and(|tech| !rules.techs.contains_key(tech))
        };
        let lost: Vec<usize> = (0..map.resources.len()).filter(is_lost).collect();
        self.define_unless_false(
            "resource_is_lost",
            is_among("resource", self.members.at(Part::Resource, &lost)),
        );
    }

    fn write_stacks(&mut self) {
        let stack = |stack: &Vec<usize>| {
            let each = self
                .members
                .at(Part::Feature, stack)
                .into_iter()
                .map(|it| holds_any("features", [it]));
            Expr::all(each.chain([Expr::from("feature_count").equals(stack.len() as i64)]))
        };
        let stacks = Expr::any(self.map.stacking.stacks.iter().map(stack));
        self.define_unless_false("features_stack", stacks);
    }

    fn write_city(&mut self) {
        let city = self.engine_flag("city");
        let Some(place) = self.map.city_center() else {
            let is_improved = self.map.work_word(Part::Improvement, "All");
            let is_improved = self.lower(&is_improved, self.map.terrains[0].name.span);
            return self.tree.never(
                Expr::all([city, is_improved]),
                "a city's tile has no improvement",
                None,
            );
        };
        let (center, origin) =
            (&self.members.improvements[place], Some(self.map.improvements[place].name.span));
        let has_center = is_among("improvement", [center]);
        let reason = format!("`city` and `{center}` go together; set both");
        // A step onto a city costs the same whatever is built there, so that need not be said.
        let is_bare = Expr::from("improvement").equals(&Member::ours("Improvement", "none"));
        let is_unsaid = Expr::all([city.clone(), is_bare.clone()]);
        let apart = Expr::any([
            Expr::all([city.clone(), is_bare.negated(), has_center.clone().negated()]),
            Expr::all([has_center, city.negated()]),
        ]);
        self.tree.never(apart, reason.clone(), origin);
        self.tree.unusual(is_unsaid.clone(), reason, origin);
        self.define_let("lacks_center", is_unsaid);
    }

    /// Where several layers restrict the improvement, it is enough that one allows it.
    fn write_restricted_layers(&mut self) {
        let map = self.map;
        let layers = |part: Part, layers: &[&'a Object<Terrain>]| -> Vec<_> {
            layers
                .iter()
                .enumerate()
                .map(|(place, layer)| (Test::is(part, place), *layer))
                .collect()
        };
        let mut restrictions = Vec::new();
        for (is_here, layer) in
            [layers(Part::Terrain, &map.terrains), layers(Part::Feature, &map.features)].concat()
        {
            let uniques: Vec<&Unique> = layer.with_form(ONLY).collect();
            let filters: Vec<Filter> =
                uniques.iter().flat_map(|it| &it.parameters).map(Filter::parse).collect();
            filters.iter().for_each(|filter| self.check_words(filter, Sight::NEIGHBOUR));
            let allows =
                Test::any(filters.iter().map(|filter| map.work_filter(Part::Improvement, filter)));
            if let Some(first) = uniques.iter().find(|unique| unique.is_unconditional()) {
                restrictions.push(Restriction { is_here, allows, layer, unique: first });
            }
        }
        for own in &restrictions {
            let allowed_by = |other: &Restriction<'a>| {
                if std::ptr::eq(own, other) {
                    return own.allows.clone();
                }
                let may_meet =
                    map.may_pass(&Test::all([own.is_here.clone(), other.is_here.clone()]));
                Test::all([Test::Known(may_meet), other.is_here.clone(), other.allows.clone()])
            };
            let is_forbidden = Test::any(restrictions.iter().map(allowed_by)).negated();
            let is_broken = Test::all([own.is_here.clone(), Test::flag("is_built"), is_forbidden]);
            let is_broken = self.lower(&is_broken, own.unique.text.span);
            let reason = format!("{}: {}", own.layer.name, own.unique.text);
            self.tree.never(is_broken, reason, Some(own.unique.text.span));
        }
    }

    /// The test that an improvement's unique is sure to have kept it from being built.
    fn breach(&mut self, unique: &'a Unique) -> Option<Expr> {
        let mut elsewhere = Expr::Flag(true);
        let breaks = match unique.parts() {
            ("Cannot be built on [] tiles", [filter]) => self.tile_filter(filter, Sight::NEIGHBOUR),
            ("Can only be built on [] tiles", [filter]) => {
                self.tile_filter(filter, Sight::NEIGHBOUR).negated()
            }
            (NEEDS_RESOURCE, _) if !unique.is_unconditional() => {
                Test::flag("resource_is_improved").negated()
            }
            ("Must be next to []", [filter]) => {
                elsewhere = self.is_next_to(filter, Sight::NEIGHBOUR.without_civ()).negated();
                Test::Known(true)
            }
            _ => return None,
        };
        let mut tests = vec![breaks];
        for conditional in unique.conditionals() {
            tests.push(match conditional.parts() {
                (forms::IN_TILES, [filter]) => self.tile_filter(filter, Sight::NEIGHBOUR),
                (forms::IN_TILES_WITHOUT, [filter]) => {
                    self.tile_filter(filter, Sight::NEIGHBOUR).negated()
                }
                _ => Test::Known(false),
            });
        }
        let is_broken =
            Test::all(tests).replacing(false, &|fact, hope| self.when_built(fact, hope));
        Some(Expr::all([self.lower(&is_broken, unique.text.span), elsewhere]))
    }

    /// A fact as it was when the improvement was built. One that may have changed since is `hope`.
    fn when_built(&self, fact: Fact<'a>, hope: bool) -> Test<'a> {
        match fact {
            Fact::Has { part: Part::Terrain | Part::Feature | Part::Resource, .. }
            | Fact::Flag(_) => Test::Fact(fact),
            Fact::Visible if hope => self.map.has_resource(),
            Fact::Visible => self.map.is_never_hidden(),
            _ => Test::Known(hope),
        }
    }
}

/// A terrain or feature on which only some improvements may be built.
struct Restriction<'a> {
    layer: &'a Object<Terrain>,
    unique: &'a Unique,
    is_here: Test<'a>,
    allows: Test<'a>,
}
