//! A `.yield` mod's new and removed objects, and their help texts.

use std::sync::Arc;

use super::files::merge::{COMPLETE, removal_key};
use super::files::unique::Unique;
use super::files::{GLOBAL_UNIQUES, SCHEMA, TECH_COLUMN, forms, options};
use super::import::tiles::{NEEDS_RESOURCE, REMOVE};
use super::import::{CLEARS, DEFENSIVE_BONUS, IRREMOVABLE, LIMITS, NOT_GENERATED, UNBUILDABLE};
use crate::diagnostic::{Code, Finding, Findings, with_article};
use crate::formats::amend::{Amender, NewObject};
use crate::formats::tree::{Tree, snake_case, title_case};
use crate::number::Scalar;
use crate::objects::{Amended, Checker, Log, Look, Object, Objects, Record, Text, Value, number};
use crate::source::Span;

/// `like` copies cells alone, and these uniques are stages or `never`s of the model's.
const NOT_CELLS: [&str; 16] = [
    CLEARS,
    "[]",
    "[] from [] tiles",
    "[] for each adjacent []",
    forms::MINIMUM,
    forms::STATS_FROM_TILES,
    "[] from [] tiles without [] []",
    "[] from every []",
    forms::PERCENT_FROM_EVERY,
    forms::STAT_PERCENT_FROM_EVERY,
    "Cannot be built on [] tiles",
    "Can only be built on [] tiles",
    "Must be next to []",
    "Improves [] resource in this tile",
    "Only [] improvements may be built on this tile",
    "Comment []",
];
/// With conditionals, these are no cells either.
const CELLS_IF_PLAIN: [&str; 5] =
    [NEEDS_RESOURCE, NOT_GENERATED, DEFENSIVE_BONUS, IRREMOVABLE, UNBUILDABLE];
/// What is true of the model alone: some keys, and the start of the uniques that make a region of it.
const NOT_COPIED: [&str; 5] =
    ["replaces", "shortcutKey", "civilopediaText", "quote", "replacementTextForUniques"];
const REGION: &str = "A Region ";
/// The game takes this terrain for a coast by its name, and any other by this tag.
const COAST: [&str; 2] = ["Coast", "Coastal Water"];

#[derive(Debug)]
pub struct UncivAmender;

fn copy_of(new: &NewObject, model: Option<&Object>, title: &str, span: Span) -> Record {
    let mut record = SCHEMA.fresh(model.map_or(new.kind, |it| SCHEMA.kind(it.kind)), model, span);
    NOT_COPIED.iter().chain(&["name"]).for_each(|key| record.unset(key));
    record.set("name", SCHEMA.word(title, span));
    record.fields.rotate_right(1);
    let is_kept = |value: &Value| {
        let Some(unique) = value.text().cloned().map(Unique::parse) else { return true };
        let form = unique.form.as_str();
        let is_conditional = CELLS_IF_PLAIN.contains(&form) && !unique.is_unconditional();
        let is_rule = NOT_CELLS.contains(&form) || LIMITS.contains(&form) || is_conditional;
        let is_left = (new.kind.is_for_tiles && is_rule) || form.starts_with(REGION);
        !is_left && (new.kind.is_for_tiles || !new.bindings.has_stage_in(value.span))
    };
    let mut uniques = SCHEMA.items(&record, "uniques");
    uniques.retain(is_kept);
    let is_coast = model.is_some_and(|it| it.kind == "terrain" && it.title() == COAST[0]);
    if is_coast && record.texts("uniques").iter().all(|it| it.text != COAST[1]) {
        uniques.push(SCHEMA.word(COAST[1], span));
    }
    SCHEMA.set_items(&mut record, "uniques", uniques, span);
    record
}

/// A new feature lies on terrains alone, and can be removed as its model can.
fn fit_feature(new: &NewObject, title: &str, record: &mut Record, amended: &mut Amended) {
    let (objects, span) = (&amended.objects, record.span);
    let Some(model) = new.model else {
        return record.set("type", SCHEMA.word("TerrainFeature", span));
    };
    let is_terrain = |layer: &Value| {
        let kind = layer.text().and_then(|name| objects.named("terrain", name)?.text("type"));
        kind.is_some_and(|kind| [forms::LAND, forms::WATER].contains(&kind.as_str()))
    };
    let layers = SCHEMA.items(record, "occursOn").into_iter().filter(is_terrain).collect();
    SCHEMA.set_items(record, "occursOn", layers, span);
    if let Some(order) =
        objects.named("improvement", &format!("{REMOVE}{}", model.title())).cloned()
    {
        let name = format!("{REMOVE}{title}");
        let mut own = SCHEMA.fresh(SCHEMA.kind(order.kind), Some(&order), span);
        NOT_COPIED.iter().for_each(|key| own.unset(key));
        own.set("name", SCHEMA.word(&name, span));
        SCHEMA.set_items(&mut own, "terrainsCanBeBuiltOn", vec![SCHEMA.word(title, span)], span);
        let own = Object::new(order.kind, Some(Text::meant(name, span)), own.into());
        amended.add(Object { layer: new.layer, ..own }, Some(&order), span);
    }
}

impl Amender for UncivAmender {
    fn member_name(&self, object: &Object) -> String {
        match object.kind {
            TECH_COLUMN => format!("column_{}", number(object.integer("columnNumber"))),
            _ => snake_case(object.title()),
        }
    }

    fn start(&self, objects: &mut Objects, name: Text, layer: usize) {
        for kind in [options::KIND, GLOBAL_UNIQUES] {
            let record = Arc::new(Record::new("", name.span));
            objects.push(Object { layer, ..Object::new(kind, Some(name.clone()), record) });
        }
    }

    fn create(&self, new: &NewObject, amended: &mut Amended) -> Result<Object, Finding> {
        let (member, span) = (new.member, new.member.span);
        let title = new.title.map_or_else(|| title_case(&member.text), |title| title.text.clone());
        let refused = |why: String, help: String| {
            let message =
                format!("Unciv can't express the new member `{member}` of `{}`", new.table);
            Err(Finding::new(Code::CannotBuild, span, message).note(why).help(help))
        };
        if ["Road", "River"].contains(&new.table)
            || new.kind.is_single
            || new.kind.name == TECH_COLUMN
        {
            return refused(
                "the game has a fixed list of those".to_owned(),
                "use one that it has".to_owned(),
            );
        }
        if snake_case(&title) != member.text {
            return refused(
                format!("the game knows it as `{title}`, and its member is that in snake case"),
                format!("name it `{}`", snake_case(&title)),
            );
        }
        if new.kind.within.is_some() && new.model.is_none() {
            let help =
                format!("add the column `like`, and name {} in it", with_article(&new.kind.noun));
            return refused("it needs a place among the others".to_owned(), help);
        }
        let mut record = copy_of(new, new.model, &title, span);
        if new.table == "Feature" {
            fit_feature(new, &title, &mut record, amended);
        }
        let (parent, position) =
            (new.model.and_then(|it| it.parent.clone()), amended.objects.of(&new.kind.name).len());
        let object = Object::new(&new.kind.name, Some(Text::meant(&title, span)), record.into());
        let object = Object { layer: new.layer, parent, position, ..object };
        amended.add(object.clone(), new.model, span);
        // A branch starts with only the policy that completes it.
        let last = new
            .model
            .and_then(|it| amended.objects.named("policy", &format!("{}{COMPLETE}", it.title())));
        if let Some(last) = last.filter(|_| object.kind == "policy_branch").cloned() {
            let name = format!("{title}{COMPLETE}");
            let record = copy_of(new, Some(&last), &name, span);
            let own = Object::new(last.kind, Some(Text::meant(name, span)), record.into());
            amended.add(
                Object { layer: new.layer, parent: Some(object.clone().into()), ..own },
                Some(&last),
                span,
            );
        }
        Ok(object)
    }

    fn remove(&self, object: &Object, line: Span, amended: &mut Amended) -> Result<(), Finding> {
        if removal_key(object.kind).is_none() && (object.layer == 0 || object.overrides) {
            let noun = &SCHEMA.kind(object.kind).noun;
            let message = format!("an Unciv extension can't remove {}", with_article(noun));
            return Err(Finding::new(Code::BadPatch, line, message)
                .help("patch it so that no game has it, as with no `terrains` or with the unique \"Unavailable\""));
        }
        let is_inside =
            |it: &&Object| it.parent.as_ref().is_some_and(|parent| parent.is_one_with(object));
        let inside: Vec<Object> = amended.objects.iter().filter(is_inside).cloned().collect();
        inside.iter().chain([object]).for_each(|gone| amended.remove(gone, line));
        Ok(())
    }

    fn show(&self, object: &Object, look: &Look, amended: &mut Amended) -> Result<(), Finding> {
        let kind = SCHEMA.kind(object.kind);
        let refused =
            |span, why: String, help: &str| Err(Finding::new(Code::BadPatch, span, why).help(help));
        let lacks = |span, what: &str| {
            refused(
                span,
                format!("in Unciv, {} has no {what}", with_article(&kind.noun)),
                "write `_` here",
            )
        };
        if let Some(title) = look.title.as_ref().filter(|title| title.as_str() != object.title()) {
            let why = "the game knows an object by its title, so that can't change".to_owned();
            return refused(
                title.span,
                why,
                "keep it, or add a member that is `like` it under the new name",
            );
        }
        if let Some(first) = look.help.first() {
            if kind.property("civilopediaText", amended.objects.version).is_none() {
                return lacks(first.span, "help text");
            }
            let line = |text: &Text| {
                let mut line = Record::new("", text.span);
                line.set("text", SCHEMA.text(text.clone(), text.span));
                Value::of_record(line)
            };
            let lines = look.help.iter().map(line).collect();
            amended.change(object, first.span, |it| {
                SCHEMA.set_items(it, "civilopediaText", lines, first.span)
            });
        }
        if let Some((_, span)) = look
            .picture
            .as_ref()
            .filter(|_| object.kind != "terrain" && icons(object.kind).is_none())
        {
            return lacks(*span, "picture of its own");
        }
        match (look.frequency, object.kind) {
            (Some((share, span)), "terrain") if share.minus(Scalar::ONE).signum() > 0 => refused(
                span,
                "a terrain can be at most as common as its model".to_owned(),
                "for more, give it other climates with the unique \"Occurs at temperature between …\"",
            ),
            (Some((_, span)), kind) if !["terrain", "resource"].contains(&kind) => {
                lacks(span, "`frequency`")
            }
            _ => Ok(()),
        }
    }

    fn import(&self, amended: &Amended, whole: Span, findings: &mut Findings) -> Tree {
        let mut log = Log::new(&SCHEMA);
        let mut checker = Checker::new(&amended.objects, &mut log);
        let written = amended.written().filter(|object| !SCHEMA.kind(object.kind).is_opaque);
        written.for_each(|object| checker.record(SCHEMA.kind(object.kind), object));
        log.finish(findings);
        if findings.has_errors() {
            Tree::empty()
        } else {
            super::tree_of(amended.objects.clone(), whole, findings)
        }
    }
}

/// The folder of `Images` that has the icons of a kind.
pub fn icons(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "resource" => "ResourceIcons",
        "improvement" => "ImprovementIcons",
        "building" => "BuildingIcons",
        "unit" => "UnitIcons",
        "tech" => "TechIcons",
        "nation" => "NationIcons",
        "promotion" => "UnitPromotionIcons",
        "policy" => "PolicyIcons",
        "policy_branch" => "PolicyBranchIcons",
        "religion" => "ReligionIcons",
        _ => return None,
    })
}
