//! The parts of a merged FreeCol specification that bear on tiles, each with its place in a file.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::decode;
use super::conflicts::Conflicts;
use super::options::Options;
use crate::diagnostic::Finding;
use crate::number::Scalar;
use crate::source::{Name, Span};

pub const DEFENCE: &str = "model.modifier.defence";
pub const FORTIFIED: &str = "model.modifier.fortified";
/// What scales the goods that clearing delivers.
pub const DELIVERY: &str = "model.modifier.tileTypeChangeProduction";
pub const HARDY_PIONEER: &str = "model.unit.hardyPioneer";

/// The arithmetic is the same in both, but merging is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// 1.0 and 1.1.
    Earlier,
    /// 1.2.
    Later,
}

impl Version {
    pub fn title(self) -> &'static str {
        match self {
            Version::Earlier => "FreeCol 1.0",
            Version::Later => "FreeCol 1.2",
        }
    }
}

/// What a file is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Rules,
    Mod,
}

impl Purpose {
    /// For a slip that loses a part of the file. A game starts without part of a mod, but not
    /// without part of its rules.
    pub fn judged(self, finding: Finding) -> Finding {
        if self == Purpose::Rules { finding.refusal() } else { finding }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Goods,
    Resource,
    Tile,
    Improvement,
    Unit,
    Building,
    Role,
    Father,
    /// A European nation type.
    Nation,
    Natives,
    /// One of the `nations`, which has a nation type.
    Country,
    Disaster,
    Event,
    UnitChange,
}

impl Family {
    pub fn noun(self) -> &'static str {
        match self {
            Family::Goods => "a goods type",
            Family::Resource => "a resource",
            Family::Tile => "a tile type",
            Family::Improvement => "an improvement",
            Family::Unit => "a unit type",
            Family::Building => "a building",
            Family::Role => "a role",
            Family::Father => "a founding father",
            Family::Nation => "a European nation type",
            Family::Natives => "a native nation type",
            Family::Country => "a nation",
            Family::Disaster => "a disaster",
            Family::Event => "an event",
            Family::UnitChange => "a unit change",
        }
    }

    /// Whether `extends` gives one of these anything.
    pub fn inherits(self) -> bool {
        use Family::{Building, Disaster, Nation, Natives, Unit};
        matches!(self, Unit | Building | Nation | Natives | Disaster)
    }
}

/// In the order in which modifiers of one index apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ModifierType {
    Additive,
    Multiplicative,
    Percentage,
}

#[derive(Clone, Debug)]
pub struct AbilityTest {
    pub id: Name,
    pub is_had: bool,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub type_id: Option<Name>,
    pub ability: Option<AbilityTest>,
    pub method: Option<(Name, String)>,
    pub is_negated: bool,
    pub matches_null: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Modifier {
    /// What it modifies: a goods type, or one of the engine's own figures.
    pub id: Name,
    /// The id of the type that declared it, which the heir of a real type keeps.
    pub source: String,
    pub index: i64,
    pub ty: ModifierType,
    /// `None` if it is missing or no number, which makes the whole result 0.
    pub value: Option<Scalar>,
    pub scopes: Vec<Scope>,
    pub span: Span,
}

/// So much of some goods.
#[derive(Clone, Debug)]
pub struct Amount {
    pub goods: Name,
    pub value: i64,
}

#[derive(Clone, Debug)]
pub struct Production {
    pub is_unattended: bool,
    pub level: Option<String>,
    pub outputs: Vec<Amount>,
}

/// What an improvement makes of a tile type.
#[derive(Clone, Debug)]
pub struct Change {
    pub from: Name,
    pub to: Name,
    pub delivery: Option<Amount>,
}

#[derive(Clone, Debug)]
pub struct Settlement {
    pub id: Name,
    pub is_capital: bool,
    pub modifiers: Vec<Modifier>,
}

/// A type's children, which a restatement empties.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// Each is true if every statement of it is.
    pub abilities: IndexMap<String, bool>,
    /// Of the engine's own figures, only those that bear on tiles.
    pub modifiers: Vec<Modifier>,
    pub scopes: Vec<Scope>,
    pub productions: Vec<Production>,
    pub resources: Vec<Name>,
    /// By the id of the tile type that is changed.
    pub changes: IndexMap<String, Change>,
    /// The unit types that may make an improvement. Empty for all.
    pub workers: Vec<String>,
    pub required_goods: Vec<Amount>,
    pub settlements: Vec<Settlement>,
    /// The type's own children as they are written, for a mod that must state it again.
    pub written: Vec<Span>,
}

#[derive(Clone, Debug)]
pub struct GameType {
    pub family: Family,
    pub id: Name,
    pub attributes: IndexMap<String, Name>,
    pub contents: Contents,
    /// The number of types that it extends, directly or not.
    pub ancestors: usize,
    /// Whether the game uses it. It doesn't use an abstract one, or one that was not read whole.
    pub is_listed: bool,
    pub is_from_mod: bool,
}

/// The productions of an old form in one file.
pub struct OldProductions {
    pub example: Span,
    /// Whether that one is a worked production, which is the worse mistake.
    pub is_worked: bool,
    pub places: Vec<Span>,
}

pub struct Specification {
    pub version: Version,
    pub types: IndexMap<String, GameType>,
    /// The top-level `modifiers`.
    pub general: Contents,
    pub options: Options,
    pub conflicts: Conflicts,
    /// The kind of each id that has been declared or named.
    pub kinds: FxHashMap<String, Family>,
    /// The ids of every type and ability in the files, even where the engine doesn't get to them.
    pub known_ids: FxHashSet<String>,
    pub old_productions: Vec<OldProductions>,
    /// How many elements the types have been given.
    pub elements: usize,
}

impl Specification {
    pub fn new(version: Version) -> Self {
        Specification {
            version,
            types: IndexMap::new(),
            general: Contents::default(),
            options: Options::default(),
            conflicts: Conflicts::default(),
            kinds: FxHashMap::default(),
            known_ids: FxHashSet::default(),
            old_productions: Vec::new(),
            elements: 0,
        }
    }

    pub fn all(&self, family: Family) -> impl Iterator<Item = &GameType> + Clone {
        self.types.values().filter(move |ty| ty.family == family && ty.is_listed)
    }

    pub fn get(&self, family: Family, id: &str) -> Option<&GameType> {
        self.types.get(id).filter(|ty| ty.family == family)
    }
}

impl GameType {
    /// The building that this one replaces. The engine takes either spelling.
    pub fn upgrades_from(&self) -> Option<&Name> {
        self.attributes.get("upgrades-from").or(self.attributes.get("upgradesFrom"))
    }

    pub fn is(&self, attribute: &str) -> bool {
        self.attributes.get(attribute).is_some_and(|value| value.text.eq_ignore_ascii_case("true"))
    }

    /// A whole number and its place, or else the engine's default and the type's place.
    pub fn number(&self, attribute: &str, default: i64) -> (i64, Span) {
        let written = self.attributes.get(attribute);
        let number = written.and_then(|value| Some((decode(&value.text)?, value.span)));
        number.unwrap_or((default, self.id.span))
    }

    pub fn can_settle(&self) -> bool {
        if self.attributes.contains_key("can-settle") {
            self.is("can-settle")
        } else {
            !self.is("is-water")
        }
    }

    pub fn has_ability(&self, id: &str) -> bool {
        self.contents.abilities.get(id) == Some(&true)
    }

    pub fn modifiers_of(&self, id: &str) -> impl Iterator<Item = &Modifier> {
        self.contents.modifiers.iter().filter(move |modifier| modifier.id.text == id)
    }

    /// Whether this improvement can be on a tile type.
    pub fn fits(&self, tile: &GameType) -> bool {
        self.contents.scopes.iter().all(|scope| scope.accepts(Some(tile)))
    }

    /// What a scope's `method-name` returns, if it is one that this reader knows.
    pub fn call(&self, method: &str) -> Option<String> {
        let flag = match method {
            "isWater" => self.is("is-water"),
            "isForested" => self.is("is-forest"),
            "isElevation" => self.is("is-elevation"),
            "isHighSeasConnected" => self.is("is-connected"),
            "canSettle" => self.can_settle(),
            "isNaval" => self.has_ability("model.ability.navalUnit"),
            "isPerson" => self.has_ability("model.ability.person"),
            "hasSkill" => self.attributes.contains_key("skill"),
            "getSkill" => return Some(self.number("skill", i32::MIN.into()).0.to_string()),
            "getId" => return Some(self.id.text.clone()),
            _ => return None,
        };
        Some(flag.to_string())
    }

    /// The productions that count at a level: its own if there are any, else those of no level.
    pub fn candidates(&self, is_unattended: bool, level: Option<&str>) -> Vec<&Production> {
        let at = |level: Option<&str>| -> Vec<&Production> {
            let all = self.contents.productions.iter();
            all.filter(|one| one.is_unattended == is_unattended && one.level.as_deref() == level)
                .collect()
        };
        let own = at(level);
        if own.is_empty() { at(None) } else { own }
    }
}

impl Contents {
    /// Modifiers form a set.
    pub fn add_modifier(&mut self, modifier: Modifier) {
        if !self.modifiers.iter().any(|other| other.repeats(&modifier)) {
            self.modifiers.push(modifier);
        }
    }

    pub fn add_ability(&mut self, id: &str, value: bool) {
        *self.abilities.entry(id.to_owned()).or_insert(true) &= value;
    }
}

impl Scope {
    pub fn accepts(&self, subject: Option<&GameType>) -> bool {
        let Some(subject) = subject else { return self.matches_null };
        let has = |test: &AbilityTest| subject.has_ability(&test.id.text) == test.is_had;
        let gives =
            |(name, value): &(Name, String)| subject.call(&name.text).as_ref() == Some(value);
        let holds = self.type_id.as_ref().is_none_or(|id| id.text == subject.id.text)
            && self.ability.as_ref().is_none_or(has)
            && self.method.as_ref().is_none_or(gives);
        holds != self.is_negated
    }

    /// Whether it tests nothing and is negated, which is how to ask for the colony's tile alone.
    pub fn is_for_no_worker(&self) -> bool {
        let is_blank = self.type_id.is_none() && self.ability.is_none() && self.method.is_none();
        is_blank && self.is_negated && self.matches_null
    }

    fn identity(&self) -> impl Ord {
        (
            self.type_id.as_ref().map(|id| &id.text),
            self.ability.as_ref().map(|test| (&test.id.text, test.is_had)),
            self.method.as_ref().map(|(name, value)| (&name.text, value)),
            [self.is_negated, self.matches_null],
        )
    }
}

impl Modifier {
    pub fn applies_to(&self, subject: Option<&GameType>) -> bool {
        self.scopes.is_empty() || self.scopes.iter().any(|scope| scope.accepts(subject))
    }

    /// The order of the scopes does not count.
    fn repeats(&self, other: &Modifier) -> bool {
        fn scopes(modifier: &Modifier) -> Vec<impl Ord> {
            let mut scopes: Vec<_> = modifier.scopes.iter().map(Scope::identity).collect();
            scopes.sort();
            scopes
        }
        (self.value, self.index, self.ty, self.scopes.len())
            == (other.value, other.index, other.ty, other.scopes.len())
            && (&self.id.text, &self.source) == (&other.id.text, &other.source)
            && scopes(self) == scopes(other)
    }
}
