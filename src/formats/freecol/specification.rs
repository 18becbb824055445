//! The parts of a FreeCol specification that bear on tile yields.

use indexmap::IndexMap;

use crate::number::Scalar;
use crate::source::{Name, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Goods,
    Resource,
    Tile,
    Improvement,
    Unit,
    Father,
    Nation,
}

/// In the order in which modifiers of one index apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ModifierType {
    Additive,
    Multiplicative,
    Percentage,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub type_id: Option<Name>,
    pub ability: Option<(Name, bool)>,
    pub method: Option<(Name, String)>,
    pub is_negated: bool,
    pub matches_null: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Modifier {
    pub goods: Name,
    /// The id of the type that declared it, which an heir's copy keeps.
    pub source: String,
    pub index: i64,
    pub ty: ModifierType,
    pub value: Scalar,
    pub scopes: Vec<Scope>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Production {
    pub is_unattended: bool,
    pub level: Option<String>,
    pub outputs: Vec<(Name, i64)>,
}

#[derive(Clone, Debug)]
pub struct GameType {
    pub id: Name,
    pub attributes: IndexMap<String, Name>,
    pub abilities: Vec<(String, bool)>,
    /// Only those whose id looks like a goods id.
    pub modifiers: Vec<Modifier>,
    pub scopes: Vec<Scope>,
    pub productions: Vec<Production>,
    pub resources: Vec<Name>,
    pub is_from_mod: bool,
}

/// An option's value, for one difficulty or for all.
pub struct Setting {
    pub id: String,
    pub difficulty: Option<String>,
    pub value: Name,
}

pub struct Specification {
    pub types: IndexMap<(Family, String), GameType>,
    /// Later ones win.
    pub settings: Vec<Setting>,
    /// The ids of every type of any kind, and of every ability.
    pub known_ids: rustc_hash::FxHashSet<String>,
    pub deleted: Vec<String>,
    /// The first `production` of the old form in each file, and how many the file has.
    pub old_productions: Vec<(Span, usize)>,
    pub is_reading_mods: bool,
    pub is_readable: bool,
}

impl Default for Specification {
    fn default() -> Self {
        Specification {
            types: IndexMap::new(),
            settings: Vec::new(),
            known_ids: rustc_hash::FxHashSet::default(),
            deleted: Vec::new(),
            old_productions: Vec::new(),
            is_reading_mods: false,
            is_readable: true,
        }
    }
}

impl Specification {
    pub fn all(&self, family: Family) -> impl Iterator<Item = &GameType> + Clone {
        self.types
            .iter()
            .filter(move |((other, _), _)| *other == family)
            .map(|(_, ty)| ty)
            .filter(|ty| !ty.is("abstract"))
    }

    pub fn get(&self, family: Family, id: &str) -> Option<&GameType> {
        self.types.get(&(family, id.to_owned()))
    }

    pub fn setting(&self, option: &str, difficulty: &str) -> Option<&Name> {
        let applies = |setting: &&Setting| {
            setting.id.strip_prefix("model.option.") == Some(option)
                && setting.difficulty.as_ref().is_none_or(|level| level == difficulty)
        };
        self.settings.iter().rfind(applies).map(|setting| &setting.value)
    }

    /// Abstract types are dropped before any mod is read.
    pub fn finish_rule_set(&mut self) {
        self.types.retain(|_, ty| !ty.is("abstract"));
        self.is_reading_mods = true;
    }
}

impl GameType {
    pub fn is(&self, attribute: &str) -> bool {
        self.attributes.get(attribute).is_some_and(|value| value.text.eq_ignore_ascii_case("true"))
    }

    pub fn can_settle(&self) -> bool {
        if self.attributes.contains_key("can-settle") {
            self.is("can-settle")
        } else {
            !self.is("is-water")
        }
    }

    pub fn has_ability(&self, id: &str) -> bool {
        let mut values = self
            .abilities
            .iter()
            .filter(|(other, _)| other == id)
            .map(|(_, value)| *value)
            .peekable();
        values.peek().is_some() && values.all(|value| value)
    }

    /// What a scope's `method-name` returns, if it is one that this importer knows.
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
            "getSkill" => {
                return Some(
                    self.attributes
                        .get("skill")
                        .map_or(i32::MIN.to_string(), |skill| skill.text.clone()),
                );
            }
            "getId" => return Some(self.id.text.clone()),
            _ => return None,
        };
        Some(flag.to_string())
    }

    /// The productions that count at a level: its own if there are any, else those of no level.
    pub fn candidates(&self, is_unattended: bool, level: Option<&str>) -> Vec<&Production> {
        let at = |level: Option<&str>| {
            self.productions
                .iter()
                .filter(|one| one.is_unattended == is_unattended && one.level.as_deref() == level)
                .collect::<Vec<_>>()
        };
        Some(at(level)).filter(|own| !own.is_empty()).unwrap_or_else(|| at(None))
    }
}

impl Scope {
    pub fn accepts(&self, subject: Option<&GameType>) -> bool {
        let Some(subject) = subject else { return self.matches_null };
        let holds = self.type_id.as_ref().is_none_or(|id| id.text == subject.id.text)
            && self
                .ability
                .as_ref()
                .is_none_or(|(id, value)| subject.has_ability(&id.text) == *value)
            && self
                .method
                .as_ref()
                .is_none_or(|(name, value)| subject.call(&name.text).as_ref() == Some(value));
        holds != self.is_negated
    }

    fn identity(&self) -> impl PartialEq {
        let (ability, method) = (
            self.ability.as_ref().map(|(id, value)| (&id.text, value)),
            self.method.as_ref().map(|(name, value)| (&name.text, value)),
        );
        (
            self.type_id.as_ref().map(|id| &id.text),
            ability,
            method,
            self.is_negated,
            self.matches_null,
        )
    }
}

impl Modifier {
    pub fn applies_to(&self, subject: Option<&GameType>) -> bool {
        self.scopes.is_empty() || self.scopes.iter().any(|scope| scope.accepts(subject))
    }

    pub fn repeats(&self, other: &Modifier) -> bool {
        (&self.goods.text, &self.source, self.index, self.ty, self.value)
            == (&other.goods.text, &other.source, other.index, other.ty, other.value)
            && self.scopes.iter().map(Scope::identity).eq(other.scopes.iter().map(Scope::identity))
    }
}
