//! Takes the stages that a mod removes or replaces out of the uniques that they were read from.

use std::collections::BTreeMap;

use super::doubt;
use super::uniques::Stats;
use crate::diagnostic::{Finding, quoted_list};
use crate::formats::job::{Job, StageChange};
use crate::formats::unciv::files::stats::{STATS, Stat};
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::model::Rules;
use crate::formats::unciv::import::model::Table;
use crate::interpreter::Machine;
use crate::model::{InputValue, Program, Scalar, Stage, Step};
use crate::objects::{Object, Objects, Text};
use crate::source::{Sources, Span};

/// The new text of the unique at each place, or `None` if it is gone.
pub type Rewrites = BTreeMap<Span, Option<String>>;

#[derive(Default)]
pub struct Removals {
    pub rewrites: Rewrites,
    /// The objects that have those uniques.
    pub holders: Vec<Object>,
    /// A global unique can't be taken away, so these cancel it.
    pub opposites: Vec<String>,
    pub doubts: Vec<Finding>,
    pub side_effects: Vec<Finding>,
}

/// The uniques that can become stages.
fn all_uniques(rules: &Rules) -> impl Iterator<Item = &Unique> {
    fn of<T>(table: &Table<T>) -> impl Iterator<Item = &Unique> {
        table.values().flat_map(|object| &object.uniques)
    }
    let of_tiles = of(&rules.terrains).chain(of(&rules.resources)).chain(of(&rules.improvements));
    rules.civ_uniques().flatten().chain(of_tiles).chain(of(&rules.others))
}

/// The goods that one of the game's own stages is for.
fn goods(program: &Program, stage: &Stage) -> Vec<Stat> {
    let Some(good) = program.input_named("good") else { return Vec::new() };
    let list = stage.conditions.iter().find(|it| program.inputs_read(&[it.expr]) == [good]);
    let Some(list) = list else { return STATS.to_vec() };
    let is_listed = |place: i32| {
        let situation = program.defaults().with(program, good, &InputValue::One(place));
        Machine::plain(program).at(&situation).expression(list.expr) != Scalar::ZERO
    };
    (0..).zip(STATS).filter(|(place, _)| is_listed(*place)).map(|(_, stat)| stat).collect()
}

/// Whether a change is to a step of the engine's, which no unique stands behind.
pub fn is_engines(job: &Job, change: &StageChange) -> bool {
    let is_from_unique = |stage: &Stage| {
        let origin = job.onto.sources.origin(stage.span);
        origin != stage.span && job.onto.sources.text(origin).contains('[')
    };
    change.old.as_ref().is_some_and(|old| !is_from_unique(old.stage))
}

pub fn find(job: &Job, objects: &Objects, rules: &Rules, sources: &Sources) -> Removals {
    let mut removals = Removals::default();
    let mut lost: BTreeMap<Span, (&Unique, Vec<Stat>)> = BTreeMap::new();
    for change in &job.changes.stages {
        let Some(old) = &change.old else { continue };
        let origin = job.onto.sources.origin(old.stage.span);
        let is_it = |unique: &&Unique| {
            let place = unique.text.span;
            place.range() == origin.range()
                && sources.file(place.file).path == job.onto.sources.file(origin.file).path
        };
        let Some(unique) = all_uniques(rules).find(is_it) else {
            removals.doubts.push(doubt(
                change.span,
                &format!("a change to the stage `{}`", old.stage.name),
                "that stage is part of the game's program; only those made from uniques can change",
                "change a table's cells, or add a stage of your own beside it",
            ));
            continue;
        };
        removals.side_effects.extend(beyond_tiles(change, old.stage, unique, rules));
        let goods = goods(job.onto.program, old.stage);
        removals.doubts.extend(twins_left(job, change, old.stage, &goods));
        lost.entry(unique.text.span).or_insert((unique, Vec::new())).1.extend(goods);
    }
    for (place, (unique, goods)) in lost {
        if rules.global_uniques.iter().any(|global| global.text.span == place) {
            removals.opposites.extend(opposite(unique, &goods));
        } else {
            let holds = |it: &&Object| {
                let records = std::iter::once(&it.record).chain(it.records("choices"));
                let mut values =
                    records.flat_map(|record| &record.fields).flat_map(|it| it.value.items());
                values.any(|value| value.text().is_some_and(|text| text.span == place))
            };
            removals.holders.extend(objects.iter().find(holds).cloned());
            removals.rewrites.insert(place, without(unique, &goods));
        }
    }
    removals
}

/// `from every […]` also pays the buildings and specialists that it names, which would lose it too.
fn beyond_tiles(
    change: &StageChange,
    stage: &Stage,
    unique: &Unique,
    rules: &Rules,
) -> Option<Finding> {
    let filter = unique.every_filter()?;
    let other = match rules.building_matching(filter) {
        Some(building) => format!("the building `{}`", building.name),
        None => format!("the specialist `{}`", rules.specialists.get(filter.as_str())?.name),
    };
    Some(doubt(
        change.span,
        &format!("a change to `{}` for tiles alone", stage.name),
        &format!("its unique, `{}`, also applies to {other}", unique.text),
        "leave that stage as it is, and add one that takes its amount away again",
    ))
}

/// One unique may be a stage in several rules, and it goes from all of them.
fn twins_left(job: &Job, change: &StageChange, stage: &Stage, lost: &[Stat]) -> Option<Finding> {
    let (program, sources) = (job.onto.program, job.onto.sources);
    let removed = job.changes.stages.iter().filter_map(|other| other.old.as_ref());
    let removed: Vec<Span> = removed.map(|old| old.stage.span).collect();
    let origin = sources.origin(stage.span);
    let is_left = |twin: &&Stage| {
        twin.name.text == stage.name.text
            && sources.origin(twin.span) == origin
            && !removed.contains(&twin.span)
            && goods(program, twin) == lost
    };
    let mut rules = Vec::new();
    for definition in &program.definitions {
        if definition.rule().is_some_and(|rule| Step::stages(&rule.steps).iter().any(is_left)) {
            rules.push(definition.name.text.as_str());
        }
    }
    if rules.is_empty() {
        return None;
    }
    Some(doubt(
        change.span,
        &format!("a change to `{}` in `{}` alone", stage.name, change.rule),
        "one unique is that stage in several rules",
        &format!("make the same change in {}", quoted_list(&rules, "and")),
    ))
}

fn with_first_parameter(unique: &Unique, old: &Text, new: &str) -> String {
    unique.text.replacen(&format!("[{}]", old.as_str()), &format!("[{new}]"), 1)
}

/// A percentage is one stage, so nothing is left of it.
fn without(unique: &Unique, goods: &[Stat]) -> Option<String> {
    let written = unique.parameters.first()?;
    let left = Stats::read(written).only(|stat| !goods.contains(&stat));
    Some(with_first_parameter(unique, written, &left.text()?))
}

fn opposite(unique: &Unique, goods: &[Stat]) -> Option<String> {
    let written = unique.parameters.first()?;
    let negated = match written.parse::<f32>() {
        Ok(percent) => format!("{:+}", -percent),
        Err(_) => Stats::read(written).only(|stat| goods.contains(&stat)).negated().text()?,
    };
    Some(with_first_parameter(unique, written, &negated))
}
