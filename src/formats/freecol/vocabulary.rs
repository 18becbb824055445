//! The members of each type, under the names that Colonization's built-in ruleset uses.

use super::specification::{Family, GameType, Specification};
use crate::diagnostic::{Code, Finding};
use crate::formats::tree::{Ident, Member, Names, snake_case};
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

/// A type, and its member here.
pub struct Named<'a> {
    pub member: Member,
    pub ty: &'a GameType,
}

/// An improvement or a founding father, and the input that says whether it is there.
pub struct Switch<'a> {
    /// Its name in Colonization's words.
    pub word: String,
    pub input: Ident,
    /// Whether the engine's source declares that input.
    pub is_usual: bool,
    pub ty: &'a GameType,
}

pub struct Vocabulary<'a> {
    pub specification: &'a Specification,
    pub goods: Vec<Named<'a>>,
    pub terrains: Vec<Named<'a>>,
    pub resources: Vec<Named<'a>>,
    pub workers: Vec<Named<'a>>,
    /// These three hold only the types that can change a yield, and those that Colonization has.
    pub improvements: Vec<Switch<'a>>,
    pub fathers: Vec<Switch<'a>>,
    pub nations: Vec<Named<'a>>,
}

/// The improvements and the founding father that the engine's source has inputs for.
const USUAL_IMPROVEMENTS: [&str; 5] = [RIVER, ROAD, "plowed", COAST_FISH, RIVER_FISH];
const USUAL_FATHERS: [&str; 1] = ["hudson"];

fn name_of(id: &str) -> String {
    let last = id.rsplit('.').next().unwrap_or(id);
    let spaced: String =
        last.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c])).collect();
    RENAMED
        .iter()
        .find(|(known, _)| *known == id)
        .map_or_else(|| snake_case(&spaced), |(_, name)| (*name).to_owned())
}

pub fn members<'a>(named: &'a [Named]) -> Vec<&'a Member> {
    named.iter().map(|one| &one.member).collect()
}

fn switches<'a>(
    types: impl Iterator<Item = &'a GameType>,
    usual: &[&'static str],
    names: &mut Names,
) -> Vec<Switch<'a>> {
    let mut switches: Vec<Switch> = Vec::new();
    for ty in types {
        let mut word = name_of(&ty.id.text);
        if switches.iter().any(|other| other.word == word) {
            word = snake_case(&ty.id.text);
        }
        let usual = usual.iter().find(|usual| **usual == word);
        let input = match usual {
            Some(usual) => (*usual).into(),
            None => names.value(&[&word, &format!("has_{word}")]),
        };
        switches.push(Switch { word, input, is_usual: usual.is_some(), ty });
    }
    switches
}

impl<'a> Vocabulary<'a> {
    pub fn new(
        specification: &'a Specification,
        whole: Span,
        names: &mut Names,
    ) -> Result<Self, Finding> {
        let productions = specification.all(Family::Tile).flat_map(|tile| &tile.productions);
        let outputs = productions.flat_map(|production| &production.outputs);
        let is_good = |ty: &GameType| {
            (ty.is("is-farmed") && ty.id.text != STORED_FOOD)
                || outputs.clone().any(|(id, _)| id.text == ty.id.text)
        };
        let goods: Vec<&GameType> =
            specification.all(Family::Goods).filter(|ty| is_good(ty)).collect();
        let matters = |ty: &GameType| {
            ty.modifiers
                .iter()
                .any(|modifier| goods.iter().any(|good| good.id.text == modifier.goods.text))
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
        for (kind, name) in [("Worker", "expert"), ("River", "minor"), ("River", "major")] {
            names.keep(Member::ours(kind, name));
        }
        for (_, name) in DIFFICULTIES {
            names.keep(Member::ours("Difficulty", name));
        }
        let improvements =
            specification.all(Family::Improvement).filter(|ty| matters(ty) || is_usual(ty));
        let improvements = switches(improvements, &USUAL_IMPROVEMENTS, names);
        let fathers = switches(
            specification.all(Family::Father).filter(|ty| matters(ty)),
            &USUAL_FATHERS,
            names,
        );
        // On a command line, a member could not be told from a switch of its name.
        let switchable =
            [Family::Improvement, Family::Father].map(|family| specification.all(family));
        let taken: Vec<String> =
            switchable.into_iter().flatten().map(|ty| name_of(&ty.id.text)).collect();
        let mut named = |kind: &'static str, family: Family, keep: &dyn Fn(&GameType) -> bool| {
            let name = |ty: &'a GameType| {
                let (short, long) = (name_of(&ty.id.text), snake_case(&ty.id.text));
                let is_taken = short == "expert" || taken.contains(&short);
                let wishes = [short.as_str(), long.as_str()];
                Named { member: names.member(kind, &wishes[usize::from(is_taken)..]), ty }
            };
            specification.all(family).filter(|ty| keep(ty)).map(name).collect()
        };
        let vocabulary = Vocabulary {
            specification,
            goods: named("Good", Family::Goods, &is_good),
            terrains: named("Terrain", Family::Tile, &|_| true),
            resources: named("Resource", Family::Resource, &|_| true),
            workers: named("Worker", Family::Unit, &can_work),
            nations: named("Nation", Family::Nation, &matters),
            improvements,
            fathers,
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

    pub fn good(&self, id: &str) -> Option<&Named<'a>> {
        self.goods.iter().find(|good| good.ty.id.text == id)
    }

    pub fn expertise(&self, worker: &GameType) -> Option<&Named<'a>> {
        self.good(&worker.attributes.get("expert-production")?.text)
    }

    pub fn usual_worker(&self) -> &Member {
        usual(&self.workers, "free_colonist")
    }
}

/// The member of this name, or else the first.
pub fn usual<'a>(named: &'a [Named], wish: &str) -> &'a Member {
    &named.iter().find(|one| one.member.as_str() == wish).unwrap_or(&named[0]).member
}
