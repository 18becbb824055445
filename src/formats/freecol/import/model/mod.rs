//! The parts of a merged FreeCol specification that bear on tiles, each with its place in a file.

mod features;

use indexmap::IndexMap;

pub use self::features::MODIFIER_TYPES;
use self::features::Reading;
use crate::diagnostic::{Finding, Findings};
pub use crate::formats::freecol::files::kinds::Family;
use crate::formats::freecol::files::limits;
pub use crate::formats::freecol::files::loading::{DELIVERY, HARDY_PIONEER};
use crate::number::Scalar;
use crate::objects::{Log, Object, Objects, Text};
use crate::sorting::Sort;
use crate::source::Span;

pub const DEFENCE: &str = "model.modifier.defence";
pub const FORTIFIED: &str = "model.modifier.fortified";

/// In the order in which modifiers of one index apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ModifierType {
    Additive,
    Multiplicative,
    Percentage,
}

#[derive(Clone, Debug)]
pub struct AbilityTest {
    pub id: Text,
    pub is_had: bool,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub type_id: Option<Text>,
    pub ability: Option<AbilityTest>,
    pub method: Option<(Text, String)>,
    pub is_negated: bool,
    pub matches_null: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Modifier {
    /// What it modifies: a goods type, or one of the engine's own figures.
    pub id: Text,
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
    pub goods: Text,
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
    pub from: Text,
    pub to: Text,
    pub delivery: Option<Amount>,
}

#[derive(Clone, Debug)]
pub struct Settlement {
    pub id: Text,
    pub is_capital: bool,
    pub modifiers: Vec<Modifier>,
}

/// A type's children.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// Each is true if every statement of it is.
    pub abilities: IndexMap<String, bool>,
    /// Of the engine's own figures, only those that bear on tiles.
    pub modifiers: Vec<Modifier>,
    pub scopes: Vec<Scope>,
    pub productions: Vec<Production>,
    pub resources: Vec<Text>,
    /// By the id of the tile type that is changed.
    pub changes: IndexMap<String, Change>,
    /// The unit types that may make an improvement. Empty for all.
    pub workers: Vec<String>,
    pub required_goods: Vec<Amount>,
    pub settlements: Vec<Settlement>,
}

#[derive(Clone, Debug)]
pub struct GameType {
    pub family: Family,
    pub id: Text,
    pub object: Object,
    pub contents: Contents,
    /// Whether the game uses it. It doesn't use an abstract one, or one that was not read whole.
    pub is_listed: bool,
}

/// The productions of an old form in one file.
pub struct OldProductions {
    pub example: Span,
    /// Whether that one is a worked production, which is the worse mistake.
    pub is_worked: bool,
    pub places: Vec<Span>,
}

pub struct Specification<'a> {
    pub objects: &'a Objects,
    pub types: IndexMap<String, GameType>,
    /// The top-level `modifiers`.
    pub general: Contents,
    pub old_productions: Vec<OldProductions>,
}

impl<'a> Specification<'a> {
    pub fn of(objects: &'a Objects, findings: &mut Findings, log: &mut Log) -> Self {
        let mut reading = Reading { objects, findings, log, old_productions: IndexMap::new() };
        let of_family =
            |family: Family| objects.of(&family.kind().name).iter().map(move |it| (family, it));
        let mut all: Vec<(Family, &Object)> = Family::all().flat_map(of_family).collect();
        all.order_by_key(|(_, object)| object.position);
        let game_type = |(family, object): (Family, &Object)| {
            let id = object.name.clone()?;
            let (contents, is_listed) =
                (reading.contents(object), !object.is_damaged && !object.is("abstract"));
            Some((
                id.text.clone(),
                GameType { family, id, object: object.clone(), contents, is_listed },
            ))
        };
        let types = all.into_iter().filter_map(game_type).collect();
        let general = objects.only("general").map(|it| reading.contents(it)).unwrap_or_default();
        let old_productions = reading.old_productions.into_values().collect();
        Specification { objects, types, general, old_productions }
    }

    pub fn check_size(&self, whole: Span) -> Result<(), Finding> {
        let scopes_of = |ty: &GameType| {
            let modifiers = ty.contents.modifiers.iter();
            ty.contents.scopes.len() + modifiers.map(|one| one.scopes.len()).sum::<usize>()
        };
        let scopes: usize = self.types.values().map(scopes_of).sum();
        let subjects = self.all(Family::Unit).count() + self.all(Family::Tile).count();
        if scopes * subjects > limits::SCOPE_TESTS {
            let what = "there are too many pairs of a scope and a unit or tile type";
            return Err(Finding::over_limit(whole, what, limits::SCOPE_TESTS));
        }
        Ok(())
    }

    /// An option's value at a difficulty. Both are named by the ends of their ids.
    pub fn setting(&self, option: &str, difficulty: &str) -> Option<&'a Text> {
        self.objects.named("difficulty", difficulty)?.text(&format!("model.option.{option}"))
    }

    /// Whether a type or an ability has this id, even in a part that the engine doesn't get to.
    pub fn knows(&self, id: &str) -> bool {
        self.types.contains_key(id) || self.objects.absent.contains(id)
    }

    pub fn all(&self, family: Family) -> impl Iterator<Item = &GameType> + Clone {
        self.types.values().filter(move |ty| ty.family == family && ty.is_listed)
    }

    pub fn get(&self, family: Family, id: &str) -> Option<&GameType> {
        self.types.get(id).filter(|ty| ty.family == family)
    }
}

impl GameType {
    pub fn attribute(&self, key: &str) -> Option<&Text> {
        self.object.text(key)
    }

    /// The building that this one replaces. The engine takes either spelling.
    pub fn upgrades_from(&self) -> Option<&Text> {
        self.attribute("upgrades-from").or(self.attribute("upgradesFrom"))
    }

    pub fn is(&self, attribute: &str) -> bool {
        self.object.is(attribute)
    }

    /// The attribute that holds a column.
    pub fn key_of(&self, column: &str) -> &'static str {
        self.family.kind().key_of(column)
    }

    /// A whole number and its place, or else the engine's default and the type's place.
    pub fn number(&self, attribute: &str) -> (i64, Span) {
        let default = || self.family.kind().property(attribute, Default::default());
        let default = || default().and_then(|it| it.default_number()).unwrap_or(0.0) as i64;
        self.object.integer(attribute).unwrap_or_else(|| (default(), self.id.span))
    }

    pub fn can_settle(&self) -> bool {
        self.object.flag("can-settle").unwrap_or(!self.is("is-water"))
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
            "hasSkill" => self.attribute("skill").is_some(),
            "getSkill" => return Some(self.number("skill").0.to_string()),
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
            |(name, value): &(Text, String)| subject.call(&name.text).as_ref() == Some(value);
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
            scopes.order();
            scopes
        }
        (self.value, self.index, self.ty, self.scopes.len())
            == (other.value, other.index, other.ty, other.scopes.len())
            && (&self.id.text, &self.source) == (&other.id.text, &other.source)
            && scopes(self) == scopes(other)
    }
}
