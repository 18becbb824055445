//! New terrains and resources. Each starts as a copy of its model, and gets its cells afterwards.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::round::Round;
use crate::formats::emit::{Caveats, Job, NewMember};
use crate::formats::freeciv::files::LONGEST_NAME;
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::files::editor::{Headings, quoted};
use crate::formats::freeciv::import::model::{EffectType, Extra, GOODS, ORDERS, Terrain};
use crate::formats::tree::{snake_case, title_case};
use crate::objects::{Object, Record, Value};

/// Every identifier that needs no escape and that the server does not reserve.
const IDENTIFIERS: &str =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstvwxyz0123456789!#$%&'()*+,-./:;<=>@[]^_`{|}~";

struct Adder<'r, 'a> {
    round: &'r mut Round<'a>,
    headings: Headings,
    terrain_identifiers: BTreeSet<char>,
    resource_identifiers: BTreeSet<char>,
}

/// A letter of the name if one is free. With none at all, the built files are found to be wrong.
fn fresh_identifier(name: &str, taken: &mut BTreeSet<char>) -> String {
    let own = name.chars().flat_map(|letter| [letter.to_ascii_uppercase(), letter]);
    let mut candidates = own.filter(|it| IDENTIFIERS.contains(*it)).chain(IDENTIFIERS.chars());
    quoted(&candidates.find(|one| taken.insert(*one)).map(String::from).unwrap_or_default())
}

pub fn add(job: &Job, round: &mut Round, caveats: &mut Caveats) {
    let files = round.files;
    let objects = round.ruleset.objects;
    let identifiers = |kind: &str| {
        let sections = objects.of(kind).iter();
        sections.filter_map(|section| section.text("identifier")?.text.chars().next()).collect()
    };
    let mut adder = Adder {
        round,
        headings: Headings::of(files.all().into_iter().flat_map(|file| &file.sections)),
        terrain_identifiers: identifiers("terrain"),
        resource_identifiers: identifiers("resource"),
    };
    for member in &job.changes.members {
        let NewMember { table, name, like, span } = *member;
        let title = title_case(name);
        if !["Terrain", "Resource"].contains(&table) {
            caveats.add(
                span,
                &format!("a new member of `{table}`"),
                "a mod does not say all that the game needs of one, so only terrains and resources \
                 are made",
                "add it to a copy of the ruleset's folder, and let the mod extend that",
            );
        } else if snake_case(&title) != name || title.len() > LONGEST_NAME {
            caveats.add(
                span,
                &format!("the name `{name}`"),
                "a name in its files is read as short lower-case words, joined by `_`",
                &format!("use such a name, of at most {LONGEST_NAME} letters"),
            );
        } else if table == "Resource" {
            adder.resource(member, &title);
        } else {
            adder.terrain(member, &title);
            if like.is_none() {
                caveats.add(
                    span,
                    "a terrain that is like no other",
                    "a terrain needs graphics, and flags that say what can stand on it",
                    "add the column `like`, and name a terrain in it",
                );
            }
        }
    }
}

impl<'a> Adder<'_, 'a> {
    fn terrain(&mut self, member: &NewMember, title: &str) {
        let terrains = &self.round.ruleset.terrains;
        let named = |name: &str| terrains.iter().find(|it| it.entity.member.as_str() == name);
        let last = &terrains[terrains.len() - 1];
        let model = member.like.and_then(named).or_else(|| named("plains")).unwrap_or(last);
        let section = model.entity.section;
        let mut values = vec![
            ("name", format!("_({})", quoted(title))),
            ("identifier", fresh_identifier(member.name, &mut self.terrain_identifiers)),
        ];
        for key in ORDERS.iter().filter_map(|order| Some(order.twin.as_ref()?.result_key)) {
            if section.text(key).is_some_and(|it| it.is(model.entity.title.as_str())) {
                values.push((key, quoted("yes")));
            }
        }
        let body = self
            .round
            .editor
            .copied(section, &values, |key| !["rule_name", "helptext"].contains(&key));
        let heading = self.headings.fresh(&format!("terrain_{}", member.name));
        self.round.editor.insert_section(last.entity.section, &(heading + &body));
        if member.like.is_some() {
            self.share_work(model, member.name, title);
        }
    }

    /// Makes the requirements of work and of extras that name a model hold for its copy too.
    fn share_work(&mut self, model: &Terrain, name: &str, title: &str) {
        let ruleset = self.round.ruleset;
        let allowing = ruleset.effects.iter().filter(|it| matches!(it.ty, EffectType::Allows(_)));
        let enablers = ruleset.objects.of("enabler");
        let extras = ruleset.extras.iter().map(|extra| extra.entity.section);
        let names_model = |row: &&Arc<Record>| {
            let is = |key, word| row.text(key).is_some_and(|text| text.is(word));
            is("type", "Terrain")
                && is("name", model.entity.title.as_str())
                && (is("range", "Local") || is("range", "Tile"))
        };
        for section in allowing.map(|effect| effect.section).chain(enablers).chain(extras) {
            let rows = section
                .fields
                .iter()
                .flat_map(|field| field.value.items())
                .filter_map(Value::record);
            for row in rows.filter(names_model) {
                let Some(cell) = row.text("name") else { continue };
                if row.flag("present") == Some(false) {
                    self.round.editor.repeat_row(row, cell, title);
                } else if section.kind != "extra" {
                    let heading = self.headings.fresh(&format!("{}_{name}", section.tag));
                    self.round.editor.repeat_section(section, heading, cell, title);
                }
            }
        }
    }

    /// The server pairs resources with their extras by order, so each goes after the last.
    fn resource(&mut self, member: &NewMember, title: &str) {
        let ruleset = self.round.ruleset;
        let resources = || ruleset.extras.iter().filter(|extra| extra.entity.is_resource());
        let like = resources().find(|it| Some(it.entity.member.as_str()) == member.like);
        let model = like.or(resources().next()).map(|extra| extra.entity.section);
        let is_look = |key: &str| key.starts_with("graphic") || key.contains("_gfx");
        let name = ("name", format!("_({})", quoted(title)));
        let identifier = fresh_identifier(member.name, &mut self.resource_identifiers);
        let body = |values: &[(&str, String)]| match model {
            Some(model) => self.round.editor.copied(model, values, is_look),
            None => values.iter().map(|(key, value)| format!("{key} = {value}\n")).collect(),
        };
        let figures = like.map(figures_of).unwrap_or_default();
        let (extra, resource) = if ruleset.dialect == Dialect::V26 {
            (None, body(&[name, ("identifier", identifier)]))
        } else {
            let cause = quoted("Resource");
            let extra = body(&[name, ("category", cause.clone()), ("causes", cause)]);
            (Some(extra), format!("extra       = {}\nidentifier  = {identifier}\n", quoted(title)))
        };
        let last = ruleset.objects.of("resource").last();
        self.section(last, &format!("resource_{}", member.name), &(resource + &figures));
        if let Some(extra) = extra {
            let last = ruleset.extras.iter().rfind(|extra| extra.causes.has("Resource"));
            self.section(
                last.map(|it| it.entity.section),
                &format!("extra_{}", member.name),
                &extra,
            );
        }
    }

    fn section(&mut self, after: Option<&Object>, preferred: &str, body: &str) {
        let text = self.headings.fresh(preferred) + body;
        match after {
            Some(section) => self.round.editor.insert_section(section, &text),
            None => self.round.editor.append_section(&self.round.files.terrain, &text),
        }
    }
}

fn figures_of(extra: &Extra) -> String {
    let figures = extra.resource.iter().flat_map(|resource| GOODS.iter().zip(resource.output));
    figures.filter_map(|(good, figure)| Some(format!("{good:11} = {}\n", figure?.0))).collect()
}
