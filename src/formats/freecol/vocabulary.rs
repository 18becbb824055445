//! The members of each type, under the names that Colonization's built-in ruleset uses.

use super::specification::{Family, GameType, Specification};
use crate::diagnostic::{Code, Finding};
use crate::formats::snake_case;
use crate::source::Span;

pub const DIFFICULTIES: [(&str, &str); 5] = [
    ("veryEasy", "discoverer"),
    ("easy", "explorer"),
    ("medium", "conquistador"),
    ("hard", "governor"),
    ("veryHard", "viceroy"),
];

pub const STORED_FOOD: &str = "model.goods.food";

const RENAMED: [(&str, &str); 16] = [
    ("model.tile.highSeas", "sea_lane"),
    ("model.resource.grain", "wheat"),
    ("model.resource.furs", "beaver"),
    ("model.resource.fish", "fishery"),
    ("model.resource.cotton", "prime_cotton"),
    ("model.resource.tobacco", "prime_tobacco"),
    ("model.resource.sugar", "prime_sugar"),
    ("model.resource.lumber", "prime_timber"),
    ("model.resource.ore", "ore_deposit"),
    ("model.resource.silver", "silver_deposit"),
    ("model.goods.grain", "food"),
    (STORED_FOOD, "stored_food"),
    ("model.improvement.plow", "plowed"),
    ("model.unit.indianConvert", "convert"),
    ("model.foundingFather.henryHudson", "hudson"),
    ("model.nationType.default", "default_nation"),
];

/// The improvements that inputs of Colonization stand for.
pub const RIVER: &str = "river";
pub const ROAD: &str = "road";
pub const COAST_FISH: &str = "fish_bonus_land";
pub const RIVER_FISH: &str = "fish_bonus_river";

/// A type, and its name here.
pub struct Member<'a> {
    pub name: String,
    pub ty: &'a GameType,
}

pub struct Vocabulary<'a> {
    pub specification: &'a Specification,
    pub goods: Vec<Member<'a>>,
    pub terrains: Vec<Member<'a>>,
    pub resources: Vec<Member<'a>>,
    pub workers: Vec<Member<'a>>,
    /// These three hold only the types that can change a yield, and those that Colonization has.
    pub improvements: Vec<Member<'a>>,
    pub fathers: Vec<Member<'a>>,
    pub nations: Vec<Member<'a>>,
}

fn name_of(id: &str) -> String {
    let last = id.rsplit('.').next().unwrap_or(id);
    let spaced: String =
        last.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c])).collect();
    RENAMED
        .iter()
        .find(|(known, _)| *known == id)
        .map_or_else(|| snake_case(&spaced), |(_, name)| (*name).to_owned())
}

pub fn names<'a>(members: &'a [Member]) -> Vec<&'a str> {
    members.iter().map(|member| member.name.as_str()).collect()
}

impl<'a> Vocabulary<'a> {
    pub fn new(specification: &'a Specification, whole: Span) -> Result<Self, Finding> {
        // These become inputs, so a member of the same name could not be told from them.
        let becomes_input = |family: Family| matches!(family, Family::Improvement | Family::Father);
        let inputs: Vec<String> = specification
            .types
            .keys()
            .filter(|(family, _)| becomes_input(*family))
            .map(|(_, id)| name_of(id))
            .chain(["docks", RIVER, ROAD, "plowed", "hudson"].map(str::to_owned))
            .collect();
        let members = |family: Family, keep: &dyn Fn(&GameType) -> bool| {
            let mut members: Vec<Member> = Vec::new();
            for ty in specification.all(family).filter(|ty| keep(ty)) {
                let is_taken = |name: &String| {
                    ["none", "expert"].contains(&name.as_str())
                        || (!becomes_input(family) && inputs.contains(name))
                        || members.iter().any(|other| other.name == *name)
                };
                let name = Some(name_of(&ty.id.text))
                    .filter(|name| !is_taken(name))
                    .unwrap_or_else(|| snake_case(&ty.id.text));
                members.push(Member { name, ty });
            }
            members
        };
        let outputs = || {
            specification
                .all(Family::Tile)
                .flat_map(|tile| &tile.productions)
                .flat_map(|production| &production.outputs)
        };
        let goods = members(Family::Goods, &|ty| {
            (ty.is("is-farmed") && ty.id.text != STORED_FOOD)
                || outputs().any(|(id, _)| id.text == ty.id.text)
        });
        let matters = |ty: &GameType| {
            ty.modifiers
                .iter()
                .any(|modifier| goods.iter().any(|good| good.ty.id.text == modifier.goods.text))
        };
        let can_work = |ty: &GameType| {
            ty.is_from_mod
                || matters(ty)
                || ty.attributes.contains_key("expert-production")
                || ty.has_ability("model.ability.person")
                || ty.id.text.ends_with("freeColonist")
        };
        let is_usual =
            |ty: &GameType| [RIVER, ROAD, "plowed"].contains(&name_of(&ty.id.text).as_str());
        let vocabulary = Vocabulary {
            specification,
            terrains: members(Family::Tile, &|_| true),
            resources: members(Family::Resource, &|_| true),
            workers: members(Family::Unit, &can_work),
            improvements: members(Family::Improvement, &|ty| matters(ty) || is_usual(ty)),
            fathers: members(Family::Father, &matters),
            nations: members(Family::Nation, &matters),
            goods,
        };
        if vocabulary.goods.is_empty()
            || vocabulary.terrains.is_empty()
            || vocabulary.workers.is_empty()
        {
            let finding = Finding::new(
                Code::GameValue,
                whole,
                "these rules have no farmed goods, no tile types or no colonists",
            );
            return Err(finding.help("if this is a mod, stack it on a rule set with `--mod`"));
        }
        Ok(vocabulary)
    }

    pub fn good(&self, id: &str) -> Option<&Member<'a>> {
        self.goods.iter().find(|good| good.ty.id.text == id)
    }

    pub fn expertise(&self, worker: &GameType) -> Option<&Member<'a>> {
        self.good(&worker.attributes.get("expert-production")?.text)
    }

    pub fn usual_worker(&self) -> &str {
        self.workers
            .iter()
            .find(|worker| worker.name == "free_colonist")
            .map_or(&self.workers[0].name, |worker| &worker.name)
    }
}

/// The input that stands for an improvement or a founding father.
pub fn input_name(member: &Member) -> String {
    let taken = "terrain resource water_neighbours docks population rebels difficulty good worker nation colonist soil tories yield value";
    crate::syntax::spelled(&if taken.split(' ').any(|name| name == member.name) {
        format!("has_{}", member.name)
    } else {
        member.name.clone()
    })
}
