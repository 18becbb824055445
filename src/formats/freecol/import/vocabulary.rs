//! The members of each type, under the names that Colonization's built-in ruleset uses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::naming::Naming;
use crate::diagnostic::{Advice, Code, Finding};
use crate::formats::freecol::files::elements::last_part;
use crate::formats::freecol::files::limits;
use crate::formats::freecol::import::model::{Family, GameType, Modifier, Specification};
use crate::formats::tree::{Cell, Ident, Member, Row, snake_case};
use crate::source::Span;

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
pub const PLOWED: &str = "plowed";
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
    pub specification: &'a Specification<'a>,
    /// Each good's and terrain's place in its list, by id.
    places: FxHashMap<&'a str, usize>,
    pub goods: Vec<Named<'a>>,
    pub terrains: Vec<Named<'a>>,
    pub resources: Vec<Named<'a>>,
    pub workers: Vec<Named<'a>>,
    /// These three hold only the types that can change a yield, those that Colonization has, and
    /// the improvements that others need.
    pub improvements: Vec<Switch<'a>>,
    pub fathers: Vec<Switch<'a>>,
    pub nations: Vec<Named<'a>>,
}

/// The improvements and the founding father that the engine's source has inputs for.
const USUAL_IMPROVEMENTS: [&str; 5] = [RIVER, ROAD, PLOWED, COAST_FISH, RIVER_FISH];
const USUAL_FATHERS: [&str; 1] = ["hudson"];

pub fn name_of(id: &str) -> String {
    let last = last_part(id);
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
    names: &mut impl Naming,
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
            None => names.input(ty, &[&word, &format!("has_{word}")]),
        };
        switches.push(Switch { word, input, is_usual: usual.is_some(), ty });
    }
    switches
}

/// The goods that are farmed, or that a tile type lists.
fn tile_goods<'a>(specification: &'a Specification) -> FxHashSet<&'a str> {
    let productions = specification.all(Family::Tile).flat_map(|tile| &tile.contents.productions);
    let outputs = productions.flat_map(|production| &production.outputs);
    let listed: FxHashSet<&str> = outputs.map(|output| output.goods.text.as_str()).collect();
    let is_good = |ty: &&GameType| {
        (ty.is("is-farmed") && ty.id.text != STORED_FOOD) || listed.contains(ty.id.text.as_str())
    };
    specification.all(Family::Goods).filter(is_good).map(|ty| ty.id.text.as_str()).collect()
}

impl<'a> Vocabulary<'a> {
    pub fn new(
        specification: &'a Specification<'a>,
        whole: Span,
        names: &mut impl Naming,
    ) -> Result<Self, Finding> {
        let goods = tile_goods(specification);
        let matters = |ty: &GameType| {
            ty.contents.modifiers.iter().any(|modifier| goods.contains(modifier.id.text.as_str()))
        };
        let can_work = |ty: &GameType| {
            ty.object.layer > 0
                || matters(ty)
                || ty.object.has("expert-production")
                || ty.has_ability("model.ability.person")
                || ty.id.text.ends_with("freeColonist")
        };
        let improvements = specification.all(Family::Improvement);
        let required = improvements.clone().map(|ty| ty.attribute("required-improvement"));
        let required: FxHashSet<&String> = required.flatten().map(|id| &id.text).collect();
        let has_input = |ty: &&GameType| {
            matters(ty)
                || required.contains(&ty.id.text)
                || [RIVER, ROAD, PLOWED].contains(&name_of(&ty.id.text).as_str())
        };
        let improvements = switches(improvements.filter(has_input), &USUAL_IMPROVEMENTS, names);
        let fathers = specification.all(Family::Father).filter(|ty| matters(ty));
        let fathers = switches(fathers, &USUAL_FATHERS, names);
        // On a command line, a member could not be told from a switch of its name.
        let switchable =
            [Family::Improvement, Family::Father].map(|family| specification.all(family));
        let taken: FxHashSet<String> =
            switchable.into_iter().flatten().map(|ty| name_of(&ty.id.text)).collect();
        let mut named = |kind: &'static str, family: Family, keep: &dyn Fn(&GameType) -> bool| {
            let name = |ty: &'a GameType| {
                let (short, long) = (name_of(&ty.id.text), snake_case(&ty.id.text));
                let is_taken = short == "expert" || taken.contains(&short);
                let choices = [short.as_str(), long.as_str()];
                Named { member: names.member(kind, ty, &choices[usize::from(is_taken)..]), ty }
            };
            specification.all(family).filter(|ty| keep(ty)).map(name).collect::<Vec<_>>()
        };
        let goods = named("Good", Family::Goods, &|ty| goods.contains(ty.id.text.as_str()));
        let terrains = named("Terrain", Family::Tile, &|_| true);
        let places = [&goods, &terrains].into_iter().flat_map(|list| list.iter().enumerate());
        let vocabulary = Vocabulary {
            specification,
            places: places.map(|(place, one)| (one.ty.id.text.as_str(), place)).collect(),
            goods,
            terrains,
            resources: named("Resource", Family::Resource, &|_| true),
            workers: named("Worker", Family::Unit, &can_work),
            nations: named("Nation", Family::Nation, &matters),
            improvements,
            fathers,
        };
        vocabulary.check_size(whole)?;
        Ok(vocabulary)
    }

    fn check_size(&self, whole: Span) -> Result<(), Finding> {
        if [&self.goods, &self.terrains, &self.workers].iter().any(|list| list.is_empty()) {
            let message = "these rules have no farmed goods, no tile types or no colonists";
            return Err(Finding::new(Code::GameValue, whole, message).help(Advice {
                command_line: "if this is a mod, stack it on a rule set with `--mod`",
                playground: "if this is a mod, supply a rule set and choose it under “Stack it on”",
            }));
        }
        let improvements = self.specification.all(Family::Improvement).count();
        let cells =
            (self.goods.len() + improvements) * (self.terrains.len() + self.resources.len());
        for (count, what, limit) in [
            (improvements, "there are too many improvements", limits::IMPROVEMENTS),
            (cells, "the tables of these tile types would have too many cells", limits::CELLS),
        ] {
            if count > limit {
                return Err(Finding::over_limit(whole, what, limit));
            }
        }
        Ok(())
    }

    /// The place in [`Vocabulary::goods`] of the one with this id.
    pub fn place_of_good(&self, id: &str) -> Option<usize> {
        self.specification.get(Family::Goods, id)?;
        self.places.get(id).copied()
    }

    pub fn good(&self, id: &str) -> Option<&Named<'a>> {
        Some(&self.goods[self.place_of_good(id)?])
    }

    pub fn terrain(&self, id: &str) -> Option<&Named<'a>> {
        self.specification.get(Family::Tile, id)?;
        Some(&self.terrains[*self.places.get(id)?])
    }

    /// Each modifier of a type that is for a good, with the good.
    pub fn modifiers(&self, ty: &'a GameType) -> impl Iterator<Item = (&'a Modifier, &Named<'a>)> {
        let modifiers = ty.contents.modifiers.iter();
        modifiers.filter_map(|modifier| Some((modifier, self.good(&modifier.id.text)?)))
    }

    /// Whether a map can have a resource on a terrain. This follows the engine source's `never`.
    pub fn holds(&self, terrain: &Named, resource: &Named) -> bool {
        let mut waters = self.terrains.iter().filter(|one| one.ty.is("is-water"));
        terrain.lists(resource)
            || (terrain.ty.is("is-water") && waters.any(|water| water.lists(resource)))
    }

    pub fn expertise(&self, worker: &GameType) -> Option<&Named<'a>> {
        self.good(&worker.attribute("expert-production")?.text)
    }

    pub fn usual_worker(&self) -> &Member {
        usual(&self.workers, "free_colonist")
    }
}

/// The member of this name, or else the first.
pub fn usual<'a>(named: &'a [Named], preferred: &str) -> &'a Member {
    &named.iter().find(|one| one.member.as_str() == preferred).unwrap_or(&named[0]).member
}

impl Named<'_> {
    /// Whether the map generator puts a resource on this terrain.
    pub fn lists(&self, resource: &Named) -> bool {
        self.ty.contents.resources.iter().any(|id| id.text == resource.ty.id.text)
    }

    pub fn row(&self, cells: Vec<Cell>) -> Row {
        Row { member: self.member.clone(), origin: Some(self.ty.id.span), cells }
    }
}

impl Switch<'_> {
    /// Whether a map can have this improvement on a terrain. One that is drawn by hand has rivers
    /// on any land, whatever their scopes say.
    pub fn can_be_on(&self, terrain: &Named) -> bool {
        self.word == RIVER || self.fits(terrain)
    }

    /// Whether the game puts this improvement on a terrain, and keeps it when a tile becomes that.
    pub fn fits(&self, terrain: &Named) -> bool {
        // The map generator places the fish bonuses on any water, whatever their scopes say. On
        // water, `river` stands for one of them.
        let is_water = terrain.ty.is("is-water");
        match self.word.as_str() {
            COAST_FISH | RIVER_FISH => is_water,
            RIVER if is_water => true,
            _ => self.ty.fits(terrain.ty),
        }
    }
}
