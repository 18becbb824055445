//! The game's vocabulary of uniques, as `rulesets/engines/unciv` lists it.

use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Deserialize;

use crate::formats::tree::engine;
use crate::objects::embedded;

type Map<V> = IndexMap<String, V, FxBuildHasher>;

pub const TRIGGERABLE: &str = "Triggerable";
pub const UNIT_ACTION: &str = "UnitAction";
pub const CONDITIONAL: &str = "Conditional";
pub const TRIGGER: &str = "TriggerCondition";
pub const UNIT_TRIGGER: &str = "UnitTriggerCondition";
pub const ACTION_MODIFIER: &str = "UnitActionModifier";
pub const META_MODIFIER: &str = "MetaModifier";

pub static WORDINGS: LazyLock<Wordings> = LazyLock::new(|| {
    let mut all: Wordings = embedded(engine!("unciv", "uniques.toml"));
    for (group, wordings) in all.groups.iter().enumerate() {
        let places = wordings.texts.iter().enumerate();
        all.by_form.extend(places.map(|(place, text)| (text.form.clone(), (group, place))));
    }
    all
});

static PARAMETERS: LazyLock<Map<Parameter>> =
    LazyLock::new(|| embedded(engine!("unciv", "parameters.toml")));

static OLD: LazyLock<FxHashMap<String, Old>> = LazyLock::new(|| {
    let listed: Map<(String, Vec<Vec<String>>)> = embedded(engine!("unciv", "old_wordings.toml"));
    let entry = |(text, (since, alternatives))| {
        let template = Template::from(text);
        (template.form.clone(), Old { template, since, alternatives })
    };
    listed.into_iter().map(entry).collect()
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wordings {
    pub milestones: Vec<Template>,
    pub countables: Vec<Template>,
    pub old_countables: Map<String>,
    pub start_biases: Vec<Template>,
    pub unsuppressed: Vec<String>,
    pub supplied_tags: Vec<String>,
    pub opposites: Vec<[String; 2]>,
    pub exclusive: Vec<String>,
    pub bounds: Map<Bounds>,
    categories: Map<Vec<String>>,
    targets: Map<Target>,
    pub holders: Map<String>,
    pub message_words: Map<String>,
    #[serde(rename = "wordings")]
    groups: Vec<Group>,
    #[serde(skip)]
    by_form: FxHashMap<String, (usize, usize)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    pub of: String,
    pub by: Vec<Comparison>,
}

#[derive(Clone, Copy, Deserialize)]
pub enum Comparison {
    #[serde(rename = "<")]
    Less,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = "=")]
    Equal,
    #[serde(rename = ">=")]
    AtLeast,
    #[serde(rename = ">")]
    Greater,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Target {
    noun: String,
    within: Option<String>,
}

/// The wordings that the game treats alike.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub targets: Vec<String>,
    pub sees: Option<View>,
    pub needs: Option<View>,
    #[serde(default, rename = "bare")]
    pub is_bare: bool,
    texts: Vec<Template>,
}

/// What the game has in view when it tests a conditional.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    City,
    Unit,
    Fight,
    NewMap,
}

/// A wording with the names of its parameters' types.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Template {
    pub text: String,
    pub form: String,
    pub slots: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Wording {
    pub template: &'static Template,
    pub group: &'static Group,
}

pub struct Old {
    pub template: Template,
    pub since: String,
    pub alternatives: Vec<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Parameter {
    pub noun: String,
    pub form: Option<Form>,
    includes: Vec<String>,
    pub keywords: Vec<String>,
    pub names: Vec<String>,
    #[serde(rename = "filter")]
    pub is_filter: bool,
    #[serde(rename = "tags")]
    pub has_tags: bool,
    #[serde(rename = "strict")]
    pub is_strict: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Whole,
    Positive,
    NotNegative,
    Number,
    Countable,
    Stats,
    ModName,
    Warning,
    Link,
    Title,
    Text,
}

impl From<String> for Template {
    fn from(text: String) -> Self {
        let pieces: Vec<&str> = text.split(['[', ']']).collect();
        let form = pieces.iter().step_by(2).copied().collect::<Vec<_>>().join("[]");
        let slots = pieces.iter().skip(1).step_by(2).map(|slot| (*slot).to_owned()).collect();
        Template { text, form, slots }
    }
}

impl Parameter {
    /// The types that a slot such as `tech/policy` allows.
    pub fn of_slot(slot: &str) -> Vec<&'static Parameter> {
        slot.split('/').filter_map(|name| PARAMETERS.get(name)).collect()
    }

    pub fn type_names() -> impl Iterator<Item = &'static str> {
        PARAMETERS.keys().map(String::as_str)
    }

    pub fn included(&self) -> impl Iterator<Item = &'static Parameter> {
        self.includes.iter().map(|name| &PARAMETERS[name])
    }
}

impl Old {
    pub fn with_form(form: &str) -> Option<&'static Old> {
        OLD.get(form)
    }

    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = &'static Old> {
        OLD.values()
    }
}

impl Wordings {
    pub fn get(&'static self, form: &str) -> Option<Wording> {
        let (group, place) = *self.by_form.get(form)?;
        let group = &self.groups[group];
        Some(Wording { template: &group.texts[place], group })
    }

    pub fn all(&'static self) -> impl Iterator<Item = Wording> {
        let of = |group: &'static Group| {
            group.texts.iter().map(move |template| Wording { template, group })
        };
        self.groups.iter().flat_map(of)
    }

    /// Whether what has one target takes the uniques for another.
    pub fn takes(&self, holder: &str, target: &str) -> bool {
        let within = |name: &&str| self.targets.get(*name)?.within.as_deref();
        holder == target
            || self.targets.get(holder).and_then(|it| it.within.as_deref()).is_some_and(|outer| {
                std::iter::successors(Some(outer), within).any(|name| name == target)
            })
    }

    /// `None` for a modifier's target.
    pub fn noun(&self, target: &str) -> Option<&str> {
        Some(&self.targets.get(target)?.noun)
    }

    /// The kinds of the objects in a part of the Civilopedia.
    pub fn category(&self, name: &str) -> Option<&[String]> {
        let found = self.categories.iter().find(|(names, _)| names.split(' ').any(|it| it == name));
        found.map(|(_, kinds)| &kinds[..])
    }
}

impl Wording {
    pub fn has_target(self, target: &str) -> bool {
        self.group.targets.iter().any(|own| own == target)
    }

    pub fn suits(self, holder: &str) -> bool {
        self.group.targets.iter().any(|target| WORDINGS.takes(holder, target))
    }

    /// Whether it can stand by itself, and whether it can stand between `<` and `>`.
    pub fn is_unique(self) -> bool {
        self.group.targets.iter().any(|target| WORDINGS.noun(target).is_some())
    }

    pub fn is_modifier(self) -> bool {
        self.group.targets.iter().any(|target| WORDINGS.noun(target).is_none())
    }

    /// Whether it happens at one moment, and does not last.
    pub fn is_event(self) -> bool {
        self.group.targets.iter().any(|target| WORDINGS.takes(UNIT_ACTION, target))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::unciv::files::SCHEMA;

    #[test]
    fn the_tables_name_only_what_exists() {
        let templates = WORDINGS.all().map(|wording| wording.template);
        for template in templates.chain(&WORDINGS.milestones).chain(&WORDINGS.countables) {
            for slot in &template.slots {
                assert_eq!(Parameter::of_slot(slot).len(), slot.split('/').count(), "{slot}");
            }
        }
        let paired = WORDINGS.opposites.iter().flatten();
        for form in paired.chain(&WORDINGS.exclusive).chain(WORDINGS.bounds.keys()) {
            assert!(WORDINGS.get(form).is_some(), "{form}");
        }
        let names = PARAMETERS.values().flat_map(|parameter| &parameter.names);
        for name in
            names.chain(WORDINGS.holders.keys()).chain(WORDINGS.categories.values().flatten())
        {
            SCHEMA.kind(name.split(':').next().unwrap());
        }
        assert!(Old::all().count() > 200);
    }
}
