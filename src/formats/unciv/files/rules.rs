//! A whole ruleset: a base, with its extensions merged in as the game does it.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::conflicts::Conflicts;
use super::fields::FieldReader;
use super::filter::{self, Filter};
use super::objects::{
    self, Belief, Building, CityStateType, Era, Improvement, Nation, Object, Policy, Resource,
    Speed, Table, Tech, Terrain,
};
use super::text::Text;
use super::unique::Unique;
use super::{folders, loading};
use crate::diagnostic::{Code, Finding, Findings};
use crate::error::Error;
use crate::files::Reader;
use crate::number::Scalar;
use crate::source::Span;

#[derive(Default)]
pub struct Rules {
    /// The base's name, then those of the extensions.
    pub mod_names: Vec<String>,
    pub terrains: Table<Terrain>,
    pub resources: Table<Resource>,
    pub improvements: Table<Improvement>,
    pub buildings: Table<Building>,
    pub nations: Table<Nation>,
    pub techs: Table<Tech>,
    pub policies: Table<Policy>,
    pub beliefs: Table<Belief>,
    pub eras: Table<Era>,
    pub speeds: Table<Speed>,
    pub difficulties: Table,
    pub city_state_types: Table<CityStateType>,
    pub specialists: Table,
    pub global_uniques: Vec<Unique>,
    /// Units, events and the like, by file and name.
    pub others: Table,
}

/// What `ModOptions.json` says.
#[derive(Default)]
pub struct Options {
    /// Where it says that it is a base ruleset.
    pub base_mark: Option<Span>,
    /// The mods that it says it needs.
    pub requires: Vec<Text>,
    buildings_to_remove: Vec<Text>,
    nations_to_remove: Vec<Text>,
    techs_to_remove: Vec<Text>,
    branches_to_remove: Vec<Text>,
    policies_to_remove: Vec<Text>,
    beliefs_to_remove: Vec<Text>,
}

/// What a base ruleset borrows from the game's Vanilla if it has none of its own.
const SPEEDS: [(&str, &str); 4] =
    [("Quick", "0.67"), ("Standard", "1"), ("Epic", "1.5"), ("Marathon", "3")];
const DIFFICULTIES: [&str; 8] =
    ["Settler", "Chieftain", "Warlord", "Prince", "King", "Emperor", "Immortal", "Deity"];

impl Options {
    pub fn read(fields: &mut FieldReader) -> Self {
        let is_base = fields.flag("isBaseRuleset");
        let requirement = |unique: Unique| match unique.parts() {
            ("Mod requires []", [name]) => Some(name.clone()),
            _ => None,
        };
        for (key, _) in &fields.fields.0 {
            let lowered = key.to_lowercase();
            let is_about_tiles =
                ["terrain", "resource", "improvement"].map(|it| lowered.contains(it));
            if lowered.ends_with("toremove") && is_about_tiles.contains(&true) {
                let message = "a mod can't remove terrains, resources or improvements";
                let finding = Finding::new(Code::GameQuirk, key.span, message);
                fields.findings.push(
                    finding
                        .label("the game drops this key")
                        .help("define them again instead, with nowhere to occur or to be built"),
                );
            }
        }
        let mark = fields.fields.get("isBaseRuleset").map(|value| value.span);
        Options {
            base_mark: if is_base { mark } else { None },
            requires: objects::uniques(fields, "uniques")
                .into_iter()
                .filter_map(requirement)
                .collect(),
            buildings_to_remove: fields.words("buildingsToRemove"),
            nations_to_remove: fields.words("nationsToRemove"),
            techs_to_remove: fields.words("techsToRemove"),
            branches_to_remove: fields.words("policyBranchesToRemove"),
            policies_to_remove: fields.words("policiesToRemove"),
            beliefs_to_remove: fields.words("beliefsToRemove"),
        }
    }
}

/// The filters of one `…ToRemove`, and how they match an object.
struct Removal<'a, T>(&'a [Text], fn(&Object<T>, &Text) -> bool);

impl<T> Removal<'_, T> {
    /// Reports each filter that matches nothing in these tables.
    fn checked(self, tables: &[&Table<T>], findings: &mut Findings) -> Self {
        let Removal(filters, matches) = self;
        let objects = || tables.iter().flat_map(|table| table.values());
        for filter in filters.iter().filter(|filter| !objects().any(|it| matches(it, filter))) {
            let message = format!("there is no `{filter}` to remove");
            let finding = Finding::new(Code::GameQuirk, filter.span, message)
                .suggest(filter, objects().map(|it| it.name.as_str()))
                .or_help("take it off this list");
            findings.push(finding);
        }
        self
    }

    /// Takes out what the filters match, and gives it back.
    fn apply(self, table: &mut Table<T>) -> Vec<Object<T>> {
        let Removal(filters, matches) = self;
        let is_removed = |_: &String, it: &mut Object<T>| filters.iter().any(|by| matches(it, by));
        table.extract_if(.., is_removed).map(|(_, object)| object).collect()
    }
}

fn is_policy(policy: &Object<Policy>, by: &Text) -> bool {
    filter::matches_unsplit(by, |word| policy.matches(word))
}

impl Rules {
    pub fn read(
        base: &Path,
        mods: &[PathBuf],
        whole: Span,
        reader: &mut Reader,
    ) -> Result<Rules, Error> {
        let (mut all, mut applied, files) =
            (Rules::default(), FxHashSet::default(), reader.files());
        let (mut conflicts, mut required) = (Conflicts::default(), Vec::new());
        for path in std::iter::once(base).chain(mods.iter().map(PathBuf::as_path)) {
            // A mod that another requires may have been named as well.
            if !applied.insert(files.canonical(&folders::jsons(path, &*files))) {
                continue;
            }
            let loading::Folder { mut rules, options, definitions } = loading::read(path, reader)?;
            let name = folders::name(path, &*files);
            if let Some(mark) = options.base_mark {
                if !all.mod_names.is_empty() {
                    reader.findings.push(stands_alone(mark, &name, &all.mod_names));
                }
                (all, conflicts, required) = Default::default();
                rules.borrow_missing(whole);
            }
            all.add(rules, &options, &mut reader.findings);
            if options.base_mark.is_none() && !all.mod_names.is_empty() {
                conflicts.add(&name, (definitions, &options), &all, &mut reader.findings);
                required.extend(options.requires);
            }
            all.mod_names.push(name);
        }
        required
            .retain(|wanted| !all.mod_names.iter().any(|name| folders::is_called(name, wanted)));
        reader.findings.extend(required.iter().map(|wanted| not_loaded(wanted, &all.mod_names)));
        Ok(all)
    }

    /// Whether an object that was defined in a file has since been removed.
    pub(super) fn has_lost(&self, file: &str, name: &str) -> bool {
        match file {
            "Buildings.json" => !self.buildings.contains_key(name),
            "Nations.json" => !self.nations.contains_key(name),
            "Techs.json" => !self.techs.contains_key(name),
            "Policies.json" => !self.policies.contains_key(name),
            "Beliefs.json" => !self.beliefs.contains_key(name),
            _ => false,
        }
    }

    /// A building that `from every […]` gives its bonus to, as well as to tiles.
    pub fn building_matching(&self, filter: &Text) -> Option<&Object<Building>> {
        let mut buildings = self.buildings.values();
        buildings.find(|it| filter::matches(filter, |word| it.matches(word, &self.techs)))
    }

    /// Each list of uniques that applies to a whole civilization, the resources' aside.
    pub fn civ_uniques(&self) -> impl Iterator<Item = &[Unique]> {
        fn of<T>(table: &Table<T>) -> impl Iterator<Item = &[Unique]> {
            table.values().map(|object| &object.uniques[..])
        }
        let bonuses = self.city_state_types.values();
        of(&self.buildings)
            .chain(of(&self.nations))
            .chain(of(&self.techs))
            .chain(of(&self.policies))
            .chain(of(&self.beliefs))
            .chain(of(&self.eras))
            .chain(of(&self.speeds))
            .chain(of(&self.difficulties))
            .chain(bonuses.flat_map(|it| [&it.friend_uniques[..], &it.ally_uniques[..]]))
            .chain([&self.global_uniques[..]])
    }

    fn borrow_missing(&mut self, whole: Span) {
        if self.speeds.is_empty() {
            self.speeds.extend(SPEEDS.map(|(name, modifier)| {
                let modifier = Scalar::parse(modifier).unwrap_or(Scalar::ONE);
                objects::supplied(name, Speed { modifier, cost_modifiers: Vec::new() }, whole)
            }));
        }
        if self.difficulties.is_empty() {
            self.difficulties.extend(DIFFICULTIES.map(|name| objects::supplied(name, (), whole)));
        }
    }

    /// An object replaces its namesake whole, and keeps its place.
    fn add(&mut self, more: Rules, options: &Options, findings: &mut Findings) {
        let buildings = Removal::<Building>(&options.buildings_to_remove, |building, by| {
            filter::matches(by, |word| building.matches(word, &Table::default()))
        });
        let nations = Removal::<Nation>(&options.nations_to_remove, |nation, by| {
            Filter::parse(by).fold(&mut |word| nation.is(by) || nation.has_tag(word))
        });
        let techs = Removal::<Tech>(&options.techs_to_remove, |tech, by| {
            filter::matches_unsplit(by, |word| tech.matches(word))
        });
        let beliefs = Removal::<Belief>(&options.beliefs_to_remove, |belief, by| {
            filter::matches(by, |word| belief.matches(word))
        });
        let branches = Removal::<Policy>(&options.branches_to_remove, |policy, by| {
            policy.is_branch() && is_policy(policy, by)
        });
        // Policies and beliefs are removed after the mod's own are added, and the rest before.
        let beliefs = beliefs.checked(&[&self.beliefs, &more.beliefs], findings);
        let policies = Removal(&options.policies_to_remove, is_policy)
            .checked(&[&self.policies, &more.policies], findings);
        buildings.checked(&[&self.buildings], findings).apply(&mut self.buildings);
        nations.checked(&[&self.nations], findings).apply(&mut self.nations);
        techs.checked(&[&self.techs], findings).apply(&mut self.techs);
        let branches = branches.checked(&[&self.policies], findings).apply(&mut self.policies);
        self.policies.retain(|_, policy| {
            !branches.iter().any(|branch| branch.is_named(&policy.branch))
                && !more.policies.get(&policy.branch).is_some_and(Object::is_branch)
        });

        self.terrains.extend(more.terrains);
        self.resources.extend(more.resources);
        self.improvements.extend(more.improvements);
        self.buildings.extend(more.buildings);
        self.nations.extend(more.nations);
        self.techs.extend(more.techs);
        self.policies.extend(more.policies);
        self.beliefs.extend(more.beliefs);
        self.eras.extend(more.eras);
        self.speeds.extend(more.speeds);
        self.difficulties.extend(more.difficulties);
        self.city_state_types.extend(more.city_state_types);
        self.specialists.extend(more.specialists);
        self.global_uniques.extend(more.global_uniques);
        self.others.extend(more.others);

        policies.apply(&mut self.policies);
        beliefs.apply(&mut self.beliefs);
    }
}

fn not_loaded(wanted: &Text, loaded: &[String]) -> Finding {
    let message = format!("`{wanted}` is required, but only `{}` is read", loaded.join(" + "));
    Finding::new(Code::GameQuirk, wanted.span, message)
        .note("the game offers this mod only with that one, so its tiles may make other amounts")
        .help("put a folder of that name on `--data-path`, or stack it with `--mod`")
}

fn stands_alone(mark: Span, name: &str, earlier: &[String]) -> Finding {
    let message = format!("`{name}` is a base ruleset, so `{}` is not used", earlier.join(" + "));
    Finding::new(Code::GameQuirk, mark, message)
        .help("name a base ruleset first, and only extensions with `--mod`")
}
