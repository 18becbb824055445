//! Finds the types whose modifiers apply just where one case of a stage does.
//!
//! A unit type's modifier can ask for terrains. A resource's, a father's and a nation's can ask for
//! workers. An improvement's can ask for nothing.

use super::Builder;
use super::bases::Outputs;
use crate::formats::emit::{Case, Content, Test, test_of};
use crate::formats::freecol::import::model::Family;
use crate::formats::freecol::import::productions::Square;
use crate::formats::freecol::import::vocabulary::{COAST_FISH, Named, RIVER, RIVER_FISH, Switch};
use crate::model::Program;
use crate::sorting::Sort;

/// A type that gets a modifier.
pub struct Owner<'a> {
    pub id: String,
    pub family: Family,
    /// The terrains or workers that the modifier is for.
    pub subjects: Vec<&'a Named<'a>>,
}

/// What the game can't express, why, and what would work.
pub struct Reason {
    pub what: String,
    pub why: &'static str,
    pub instead: &'static str,
    /// Whether the nearest modifiers apply where the case does not.
    pub is_loosened: bool,
}

const WHAT_SCOPES_ASK: &str = "a modifier belongs to one worker, resource, improvement, founding \
    father or nation. A worker's can also ask for terrains, and an improvement's for nothing; the \
    others can ask for workers";
const ONE_THING: &str = "test one of those things, with the good and what its modifier can ask for";

/// One case of a stage, for one good.
pub struct OwnerSearch<'q, 'a> {
    pub builder: &'q Builder<'a>,
    pub case: &'q Case<'q>,
    pub square: Square,
    /// The good's place in the vocabulary.
    pub good: usize,
    /// Each terrain's figures, at each difficulty.
    pub figures: &'q [&'q [Outputs]],
}

impl<'a> OwnerSearch<'_, 'a> {
    fn program(&self) -> &'a Program {
        self.builder.job.wanted
    }

    fn test(&self, input: &str) -> Option<&Test<'_>> {
        test_of(&self.case.tests, input)
    }

    pub fn admits(&self, input: &str, member: &str) -> bool {
        self.test(input).is_none_or(|test| !test.other_members.contains(&member))
    }

    fn needs(&self, input: &str) -> bool {
        self.test(input).is_some_and(|test| test.refused.contains(&0))
    }

    /// The terrains that list the good. No modifier counts on any other.
    pub fn fertile(&self) -> Vec<&'a Named<'a>> {
        let terrains = self.builder.vocabulary.terrains.iter().zip(self.figures);
        let listing = terrains.filter(|(_, all)| all.iter().any(|one| one[self.good].is_some()));
        listing.map(|(terrain, _)| terrain).collect()
    }

    /// The resources that a terrain can have, and `none`.
    fn resources_on(&self, terrain: &Named) -> Vec<&'a str> {
        let listed = |terrain: &Named| match Content::at(
            self.program(),
            "Terrain",
            terrain.member.as_str(),
            "resources",
        ) {
            Some(Content::Set(names)) => Some(names),
            _ => None,
        };
        let shares = |other: &&Named| {
            other.member == terrain.member || (other.ty.is("is-water") && terrain.ty.is("is-water"))
        };
        let sharing = self.builder.vocabulary.terrains.iter().filter(shares);
        std::iter::once("none").chain(sharing.filter_map(listed).flatten()).collect()
    }

    fn workers(&self, reasons: &mut Vec<Reason>) -> Vec<&'a Named<'a>> {
        let vocabulary = self.builder.vocabulary;
        let is_expert = |worker: &&Named| {
            let craft = vocabulary.expertise(worker.ty);
            craft.is_some_and(|craft| craft.member == vocabulary.goods[self.good].member)
        };
        let usual = |worker: &&Named| worker.member == *vocabulary.usual_worker();
        let expert = vocabulary.workers.iter().rfind(is_expert);
        let expert = expert.or(vocabulary.workers.iter().find(usual)).map(|one| &one.member);
        let admits = |worker: &str| self.admits("worker", worker);
        if expert.is_some_and(|expert| admits(expert.as_str()) != admits("expert")) {
            reasons.push(Reason {
                what: "a difference between `expert` and the good's specialist".to_owned(),
                why: "`expert` stands for that unit type, so the game can't tell them apart",
                instead: "write `when is_specialist`, or test `colonist`, as in `when colonist == \
                          free_colonist`",
                is_loosened: true,
            });
        }
        let is_admitted = |worker: &&Named| {
            admits(worker.member.as_str()) || (Some(&worker.member) == expert && admits("expert"))
        };
        vocabulary.workers.iter().filter(is_admitted).collect()
    }

    /// The improvement that the case needs, if any.
    fn improvement(&self, terrains: &[&Named]) -> Option<&'a Switch<'a>> {
        let at_sea = terrains.iter().all(|terrain| terrain.ty.is("is-water"));
        self.builder.vocabulary.improvements.iter().find(|one| match one.word.as_str() {
            RIVER => self.needs(RIVER) && !at_sea,
            RIVER_FISH => self.needs(RIVER) && at_sea,
            COAST_FISH => self.test("water_neighbours").is_some_and(|it| it.refused == [6, 7, 8]),
            _ => self.needs(one.input.as_str()),
        })
    }

    /// The nearest owners. What keeps them from being exact goes to `reasons`.
    pub fn owners(&self, reasons: &mut Vec<Reason>) -> Vec<Owner<'a>> {
        let vocabulary = self.builder.vocabulary;
        let mut terrains = self.fertile();
        terrains.retain(|terrain| self.admits("terrain", terrain.member.as_str()));
        let mut resources: Vec<&str> =
            terrains.iter().flat_map(|it| self.resources_on(it)).collect();
        resources.order();
        resources.dedup();
        resources.retain(|resource| self.admits("resource", resource));
        if resources.is_empty() {
            return Vec::new();
        }
        let workers = self.workers(reasons);
        let owner = |id: &str, family, subjects: &[&'a Named<'a>]| Owner {
            id: id.to_owned(),
            family,
            subjects: subjects.to_vec(),
        };
        let father = vocabulary.fathers.iter().find(|one| self.needs(one.input.as_str()));
        let (own_input, owners) = if let Some(improvement) = self.improvement(&terrains) {
            return self.of_improvement(improvement, &terrains, reasons);
        } else if !resources.contains(&"none") {
            let ids = resources.iter().filter_map(|name| self.builder.resource_id(name));
            ("resource", ids.map(|id| owner(&id, Family::Resource, &workers)).collect())
        } else if self.square == Square::Center {
            reasons.push(Reason {
                what: "this stage on the colony's tile".to_owned(),
                why: "nobody works that tile, so only a resource's or an improvement's modifiers count",
                instead: "patch the grid `center` of `Terrain`, or test a resource",
                is_loosened: false,
            });
            return Vec::new();
        } else if let Some(father) = father {
            (father.input.as_str(), vec![owner(&father.ty.id.text, Family::Father, &workers)])
        } else if self.needs("nation") {
            let nations = vocabulary.nations.iter();
            let nations = nations.filter(|nation| self.admits("nation", nation.member.as_str()));
            ("nation", nations.map(|it| owner(&it.ty.id.text, Family::Nation, &workers)).collect())
        } else {
            let units = workers.iter().map(|it| owner(&it.ty.id.text, Family::Unit, &terrains));
            ("terrain", units.collect())
        };
        let is_heeded = |input: &str| {
            ["good", "worker", "docks", own_input].contains(&input) || input == "terrain"
        };
        let mut inputs = self.case.tests.iter().map(|test| test.input);
        if let Some(input) = inputs.find(|input| !is_heeded(input)) {
            let what = format!("a stage that depends on `{input}` in this way");
            reasons.push(Reason {
                what,
                why: WHAT_SCOPES_ASK,
                instead: ONE_THING,
                is_loosened: true,
            });
        } else if own_input != "terrain" && self.is_partial(&terrains, own_input, &resources) {
            let what = format!("a stage that depends on both `{own_input}` and the terrain");
            reasons.push(Reason {
                what,
                why: WHAT_SCOPES_ASK,
                instead: ONE_THING,
                is_loosened: true,
            });
        }
        owners
    }

    /// Whether the owner's modifier would also count on a terrain that the case refuses.
    fn is_partial(&self, terrains: &[&Named], own_input: &str, resources: &[&str]) -> bool {
        let mut others = self.fertile();
        others.retain(|other| terrains.iter().all(|terrain| terrain.member != other.member));
        let has_one =
            |other: &&Named| self.resources_on(other).iter().any(|it| resources.contains(it));
        if own_input == "resource" { others.iter().any(has_one) } else { !others.is_empty() }
    }

    /// The engine scales an improvement's value itself, so only the plainest case gives it.
    fn of_improvement(
        &self,
        improvement: &Switch,
        terrains: &[&Named],
        reasons: &mut Vec<Reason>,
    ) -> Vec<Owner<'a>> {
        let heeded = [
            "good",
            "worker",
            "docks",
            "terrain",
            "water_neighbours",
            RIVER,
            improvement.input.as_str(),
        ];
        let other = self.case.tests.iter().map(|test| test.input).find(|it| !heeded.contains(it));
        let is_left_out = |it: &&Named| {
            improvement.fits(it) && terrains.iter().all(|own| own.member != it.member)
        };
        let at_sea =
            |it: &&Named| it.ty.is("is-water") == terrains.iter().all(|own| own.ty.is("is-water"));
        let has_terrain = self.fertile().into_iter().filter(at_sea).any(|it| is_left_out(&it));
        if let Some(other) = other.or(has_terrain.then_some("terrain")) {
            reasons.push(Reason {
                what: format!("a bonus for `{}` that depends on `{other}`", improvement.word),
                why: "an improvement has one modifier for a good, wherever it is",
                instead: "leave one of the two conditions out",
                is_loosened: true,
            });
        }
        reasons.push(Reason {
            what: format!("this stage for `{}`", improvement.word),
            why: "an improvement has one modifier for a good, wherever it is. The engine \
                  multiplies it by a river's size and by a specialist's multiplier, and counts it \
                  on the colony's tile too: a built one for food, and a natural one for the rest",
            instead: "write it directly after the improvement's own stage for that good, with the \
                      same condition, as in `after road_furs { +(1 * specialist_factor) furs when \
                      road }`. For a river, multiply by `river.size` too. Where it counts on the \
                      colony's tile, add the same to `center_yield`, without `specialist_factor`",
            is_loosened: false,
        });
        let is_plainest = self.square == Square::Worked
            && self.admits("worker", self.builder.vocabulary.usual_worker().as_str())
            && self.admits(RIVER, "minor");
        let id = improvement.ty.id.text.clone();
        Vec::from_iter(is_plainest.then_some(Owner {
            id,
            family: Family::Improvement,
            subjects: Vec::new(),
        }))
    }
}
