//! Takes the stages that a mod removes or replaces out of the uniques that they were read from.

use std::collections::BTreeMap;

use super::uniques::Stats;
use crate::diagnostic::{Finding, quoted_list};
use crate::formats::emit::{Caveats, Job, StageChange, cannot_express};
use crate::formats::unciv::FORMAT;
use crate::formats::unciv::files::GLOBAL_UNIQUES;
use crate::formats::unciv::files::stats::{STATS, Stat};
use crate::formats::unciv::files::strict::Rewrites;
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::model::{Rules, unique_texts};
use crate::interpreter::Machine;
use crate::model::{InputValue, Program, Scalar, Stage, StageBinding, Step};
use crate::objects::{Object, Text};
use crate::source::Span;

#[derive(Default)]
pub struct Removals {
    pub rewrites: Rewrites,
    /// The objects that have those uniques.
    pub holders: Vec<Object>,
    /// A global unique can't be taken away, so these cancel it.
    pub opposites: Vec<String>,
    pub side_effects: Vec<Finding>,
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
    change.old.as_ref().is_some_and(|old| binding(job, change.rule, old.stage).is_none())
}

fn binding<'a>(job: &Job<'a>, rule: &str, stage: &Stage) -> Option<&'a StageBinding> {
    job.onto.bindings.stage(rule, &stage.name.text)
}

fn unique_of(binding: &StageBinding) -> Option<Unique> {
    let text = unique_texts(&binding.owner).into_iter().find(|text| text.span == binding.part)?;
    Some(Unique::parse(text.clone()))
}

pub fn find(job: &Job, rules: &Rules, caveats: &mut Caveats) -> Removals {
    let mut removals = Removals::default();
    let mut lost: BTreeMap<Span, (&Object, Unique, Vec<Stat>)> = BTreeMap::new();
    for change in &job.changes.stages {
        let Some(old) = &change.old else { continue };
        let bound = binding(job, change.rule, old.stage);
        let Some((bound, unique)) = bound.zip(bound.and_then(unique_of)) else {
            caveats.add(
                change.span,
                &format!("a change to the stage `{}`", old.stage.name),
                "that stage is part of the game's program; only those made from uniques can change",
                "change a table's cells, or add a stage of your own beside it",
            );
            continue;
        };
        removals.side_effects.extend(beyond_tiles(change, old.stage, &unique, rules));
        let goods = goods(job.onto, old.stage);
        let left = rules_with_twins(job, old.stage, bound, &goods);
        if !left.is_empty() {
            caveats.add(
                change.span,
                &format!("a change to `{}` in `{}` alone", old.stage.name, change.rule),
                "one unique is that stage in several rules",
                &format!("make the same change in {}", quoted_list(&left, "and")),
            );
        }
        lost.entry(bound.part).or_insert((&bound.owner, unique, Vec::new())).2.extend(goods);
    }
    for (place, (owner, unique, goods)) in lost {
        if owner.kind == GLOBAL_UNIQUES {
            removals.opposites.extend(opposite(&unique, &goods));
        } else {
            removals.holders.push(owner.clone());
            removals.rewrites.insert(place, without(&unique, &goods));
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
    Some(cannot_express(
        FORMAT.title,
        change.span,
        &format!("a change to `{}` for tiles alone", stage.name),
        &format!("its unique, `{}`, also applies to {other}", unique.text),
        "leave that stage as it is, and add one that takes its amount away again",
    ))
}

/// One unique may be a stage in several rules, and it goes from all of them.
fn rules_with_twins<'a>(
    job: &Job<'a>,
    stage: &Stage,
    bound: &StageBinding,
    lost: &[Stat],
) -> Vec<&'a str> {
    let removed = job.changes.stages.iter().filter_map(|other| other.old.as_ref());
    let removed: Vec<Span> = removed.map(|old| old.stage.span).collect();
    let mut rules = Vec::new();
    for definition in &job.onto.definitions {
        let (name, Some(rule)) = (definition.name.text.as_str(), definition.rule()) else {
            continue;
        };
        let is_left = |twin: &&Stage| {
            twin.name.text == stage.name.text
                && binding(job, name, twin).is_some_and(|other| other.part == bound.part)
                && !removed.contains(&twin.span)
                && goods(job.onto, twin) == lost
        };
        if Step::stages(&rule.steps).iter().any(is_left) {
            rules.push(name);
        }
    }
    rules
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
