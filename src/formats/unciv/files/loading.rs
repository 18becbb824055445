//! Reads the files of one folder.

use std::path::Path;

use super::conflicts::{self, Definition};
use super::fields::{self, FieldReader, OtherKeys};
use super::folders::{self, FILES, MOD_OPTIONS, TUTORIALS};
use super::json::{self, Value};
use super::objects::{self, COMPLETE, Era, Facts, Object, Policy, Table, Tech};
use super::rules::{Options, Rules};
use super::text::Text;
use crate::diagnostic::{Code, Finding, Findings, Severity};
use crate::error::Error;
use crate::files::Reader;

/// A base ruleset or an extension, by itself.
#[derive(Default)]
pub struct Folder {
    pub rules: Rules,
    pub options: Options,
    pub definitions: Vec<Definition>,
}

pub fn read(path: &Path, reader: &mut Reader) -> Result<Folder, Error> {
    let files = reader.files();
    let folder = folders::jsons(path, &*files);
    for (misnamed, meant) in folders::misnamed_files(&folder, &*files) {
        let message = format!("the game may not find `{}`", files.name_of(&misnamed));
        let finding = Finding::new(Code::GameQuirk, reader.place(&misnamed), message);
        reader.findings.push(
            finding
                .stopping_checks()
                .note("it is not checked; on Android and Linux, even the letter case must match")
                .help(format!("rename it to `{meant}`")),
        );
    }
    let mut read = Folder::default();
    let names = FILES.into_iter().chain([TUTORIALS]);
    for name in names.filter(|name| files.is_file(&folder.join(name))) {
        let value = json::read(&folder.join(name), reader)?;
        if name == MOD_OPTIONS {
            read.options = mod_options(value, &mut reader.findings);
        } else if let Some(value) = reader.findings.accept(value) {
            read_file(name, &value, &mut read.rules, &mut reader.findings);
            read.definitions.extend(conflicts::definitions(name, &value));
        }
    }
    Ok(read)
}

/// The game goes on without a `ModOptions.json` that it can't read.
pub fn mod_options(value: Result<Value, Finding>, findings: &mut Findings) -> Options {
    let mut found = Findings::default();
    let mut options = Options::default();
    if let Some(value) = found.accept(value)
        && let Some(mut fields) = FieldReader::new(&value, &mut found)
    {
        options = Options::read(&mut fields);
        fields.finish(OtherKeys::Unknown);
    }
    if !found.has_errors() {
        findings.extend(found);
        return options;
    }
    let note = "for a mistake in this file, the game ignores the file and loads the rest";
    let errors = found.into_iter().filter(|finding| finding.severity == Severity::Error);
    findings.extend(errors.map(|error| {
        let plain = Finding::new(error.code, error.span, error.message.clone()).note(note);
        error.help.iter().fold(plain.survivable().stopping_checks(), Finding::help)
    }));
    Options::default()
}

fn read_file(name: &str, value: &Value, rules: &mut Rules, findings: &mut Findings) {
    if name == "GlobalUniques.json" {
        let Some(mut fields) = FieldReader::new(value, findings) else { return };
        rules.global_uniques = objects::uniques(&mut fields, "uniques");
        return fields.finish(OtherKeys::Unknown);
    }
    let items = fields::list(value, findings);
    match name {
        "Terrains.json" => rules.terrains = table(items, findings),
        "TileResources.json" => rules.resources = table(items, findings),
        "TileImprovements.json" => rules.improvements = table(items, findings),
        "Buildings.json" => rules.buildings = table(items, findings),
        "Nations.json" => rules.nations = table(items, findings),
        "Beliefs.json" => rules.beliefs = table(items, findings),
        "Speeds.json" => rules.speeds = table(items, findings),
        "Difficulties.json" => rules.difficulties = table(items, findings),
        "CityStateTypes.json" => rules.city_state_types = table(items, findings),
        "Specialists.json" => rules.specialists = table(items, findings),
        "Techs.json" => rules.techs = techs(items, findings),
        "Policies.json" => rules.policies = policies(items, findings),
        "Eras.json" => rules.eras = eras(items, findings),
        "Units.json"
        | "UnitPromotions.json"
        | "UnitTypes.json"
        | "UnitNameGroups.json"
        | "Ruins.json"
        | "Events.json" => {
            for other in items.iter().filter_map(|item| other(item, findings)) {
                rules.others.insert(format!("{name}/{}", other.name.as_str()), other);
            }
        }
        _ => {}
    }
}

fn object<T>(
    value: &Value,
    others: OtherKeys,
    findings: &mut Findings,
    facts: impl FnOnce(&mut FieldReader) -> T,
) -> Option<Object<T>> {
    let mut fields = FieldReader::new(value, findings)?;
    let name = fields.word("name");
    let (uniques, facts) = (objects::uniques(&mut fields, "uniques"), facts(&mut fields));
    let (written, nameless) = (fields.fields.clone(), Text::supplied("", fields.start));
    fields.finish(others);
    Some(Object { name: name.unwrap_or(nameless), uniques, fields: written, facts })
}

/// A later object takes the place of its namesake.
fn insert<T>(table: &mut Table<T>, object: Object<T>, findings: &mut Findings) {
    let name = object.name.clone();
    if name.is_empty() {
        let finding = Finding::new(Code::GameValue, name.span, "this object has no `name`");
        findings.push(finding.help("give it one, or remove it").survivable().refusal());
    } else if let Some(first) = table.insert(name.as_str().to_owned(), object) {
        let finding =
            Finding::new(Code::GameValue, name.span, format!("`{name}` is defined twice"))
                .label("the game keeps only this one")
                .also(first.name.span, "all of this one is lost")
                .help("rename one, or join them");
        findings.push(finding.survivable());
    }
}

fn table<T: Facts>(items: &[Value], findings: &mut Findings) -> Table<T> {
    let mut table = Table::default();
    for item in items {
        if let Some(object) = object(item, T::OTHER_KEYS, findings, T::read) {
            insert(&mut table, object, findings);
        }
    }
    table
}

fn eras(items: &[Value], findings: &mut Findings) -> Table<Era> {
    let numbered = |(number, (key, era)): (usize, (String, Object))| {
        let Object { name, uniques, fields, .. } = era;
        (key, Object { name, uniques, fields, facts: Era { number } })
    };
    table(items, findings).into_iter().enumerate().map(numbered).collect()
}

fn techs(columns: &[Value], findings: &mut Findings) -> Table<Tech> {
    let mut table = Table::default();
    for column in columns {
        let Some(mut fields) = FieldReader::new(column, findings) else { continue };
        let (era, items) = (fields.word("era"), fields.list("techs"));
        fields.finish(OtherKeys::Unknown);
        for item in items {
            let facts = |_: &mut FieldReader| Tech { era: era.clone() };
            if let Some(tech) = object(item, OtherKeys::Unknown, findings, facts) {
                insert(&mut table, tech, findings);
            }
        }
    }
    table
}

fn policies(items: &[Value], findings: &mut Findings) -> Table<Policy> {
    let mut branches: Table<Vec<Value>> = Table::default();
    for item in items {
        let members = |fields: &mut FieldReader| fields.list("policies").to_vec();
        if let Some(branch) = object(item, OtherKeys::Unknown, findings, members) {
            insert(&mut branches, branch, findings);
        }
    }
    let mut table = Table::default();
    for (branch, Object { name, uniques, fields, facts: members }) in branches {
        if members.is_empty() {
            let message = format!("the branch `{name}` has no `policies`, which the game needs");
            findings.push(Finding::new(Code::GameValue, name.span, message));
        }
        let facts = || Policy { branch: branch.clone() };
        insert(&mut table, Object { name, uniques, fields, facts: facts() }, findings);
        for (index, member) in members.iter().enumerate() {
            let Some(mut policy) = object(member, OtherKeys::Unknown, findings, |_| facts()) else {
                continue;
            };
            if index + 1 == members.len() {
                policy.name = Text::supplied(&format!("{branch}{COMPLETE}"), policy.name.span);
            }
            insert(&mut table, policy, findings);
        }
    }
    table
}

/// A unit, an event or the like. It matters here only for its tags and its timed effects.
fn other(value: &Value, findings: &mut Findings) -> Option<Object> {
    let mut fields = FieldReader::new(value, findings)?;
    let mut uniques = objects::uniques(&mut fields, "uniques");
    for choice in fields.list("choices") {
        if let Some(mut choice) = FieldReader::new(choice, fields.findings) {
            uniques.extend(objects::uniques(&mut choice, "uniques"));
        }
    }
    Some(Object { name: fields.word("name")?, uniques, fields: fields.fields.clone(), facts: () })
}
