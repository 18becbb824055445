//! Changed stages. What the old ones stood for is taken out of the files and what the new ones need
//! is put in, except that an effect which is in both stays where it is.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::effects::NewEffect;
use super::order::{Order, effect_behind};
use super::round::Round;
use super::steps::{Part, Setting, StageWriter};
use crate::formats::emit::{Caveats, Job, Placed, StageChange};
use crate::formats::freeciv::FORMAT;
use crate::formats::freeciv::files::editor::Headings;
use crate::formats::freeciv::import::model::{Effect, Ruleset};
use crate::formats::freeciv::import::totals::TOTALS;
use crate::model::Program;
use crate::objects::{Record, number};
use crate::sorting::Sort;
use crate::source::Span;

struct Removed<'a> {
    effect: &'a Effect<'a>,
    /// The effects that its stage would be written as.
    meaning: Vec<NewEffect>,
    line: Span,
}

struct Added<'a> {
    effect: NewEffect,
    stage: &'a str,
    line: Span,
}

struct Figure<'a> {
    section: &'a Record,
    old: i64,
    new: i64,
    /// The last line of the mod that changes it.
    line: Span,
}

struct Plan<'a> {
    job: &'a Job<'a>,
    ruleset: &'a Ruleset<'a>,
    civstyle: Option<&'a Record>,
    removed: Vec<Removed<'a>>,
    added: Vec<Added<'a>>,
    /// By section and key.
    figures: BTreeMap<(Span, String), Figure<'a>>,
}

pub fn write(job: &Job, round: &mut Round, caveats: &mut Caveats) {
    let mut plan = Plan {
        job,
        ruleset: round.ruleset,
        civstyle: round.ruleset.objects.only("civstyle").map(|it| &**it),
        removed: Vec::new(),
        added: Vec::new(),
        figures: BTreeMap::new(),
    };
    let changes = &job.changes.stages;
    // A total whose step is gone is no longer the engine's, whatever the mod does with it.
    let is_in_use = |change: &&StageChange| {
        let step = TOTALS.iter().find(|total| total.helper == change.rule).map(|total| total.step);
        let mut old = changes.iter().filter_map(|other| other.old.as_ref());
        !old.any(|placed| Some(placed.stage.name.text.as_str()) == step)
    };
    for change in changes.iter().filter(is_in_use) {
        if let Some(old) = &change.old {
            plan.remove(change.rule, old, change.span, caveats);
        }
    }
    for change in changes.iter().filter(is_in_use) {
        if let Some(new) = &change.new {
            plan.add(change.rule, new, change.span, caveats);
        }
    }
    plan.write(round, caveats);
}

impl<'a> Plan<'a> {
    fn parts(
        &self,
        program: &Program,
        rule: &str,
        placed: &Placed,
        line: Span,
        caveats: &mut Caveats,
    ) -> Vec<Part<'a>> {
        let Plan { job, ruleset, civstyle, .. } = *self;
        let order = Order::around(job, placed, ruleset);
        StageWriter { ruleset, civstyle, program, order, line, caveats, parts: Vec::new() }
            .of(rule, placed)
    }

    fn remove(&mut self, rule: &str, placed: &Placed, line: Span, caveats: &mut Caveats) {
        let (onto, name) = (self.job.onto, placed.stage.name.text.as_str());
        if let Some(total) = TOTALS.iter().find(|it| (it.rule, it.step) == (rule, name)) {
            for stage in onto.stages_of(total.helper) {
                self.remove(total.helper, &Placed::alone(stage), line, caveats);
            }
            return;
        }
        let effect = effect_behind(onto, rule, placed.stage, self.ruleset);
        if onto.bindings.stage(rule, name).is_none() {
            return caveats.add(
                line,
                &format!("a change to `{name}`"),
                "that step is the engine's own, and no ruleset can change it",
                "patch the cells that it reads, or add a stage",
            );
        }
        let mut meaning = Vec::new();
        for part in self.parts(onto, rule, placed, line, &mut Caveats::new(FORMAT.title)) {
            match part {
                Part::Effect(new) => meaning.push(new),
                Part::Key { .. } if effect.is_some() => {}
                Part::Key { section, key, setting } => {
                    let figure = self.figure(section, key, line);
                    figure.new = match setting {
                        Setting::Add(amount) => figure.new - amount,
                        Setting::Minimum(_) => 0,
                        Setting::MoveCost(_) => -1,
                    };
                }
            }
        }
        self.removed.extend(effect.map(|effect| Removed { effect, meaning, line }));
    }

    fn add(&mut self, rule: &'a str, placed: &'a Placed<'a>, line: Span, caveats: &mut Caveats) {
        for part in self.parts(self.job.wanted, rule, placed, line, caveats) {
            match part {
                Part::Effect(effect) => {
                    self.added.push(Added { effect, stage: &placed.stage.name.text, line });
                }
                Part::Key { section, key, setting } => {
                    let figure = self.figure(section, key, line);
                    figure.new = match setting {
                        Setting::Add(amount) => figure.new + amount,
                        Setting::Minimum(least) => figure.new.max(least),
                        Setting::MoveCost(cost) if figure.new < 0 => cost,
                        Setting::MoveCost(cost) => figure.new.min(cost),
                    };
                }
            }
        }
    }

    fn figure(&mut self, section: &'a Record, key: String, line: Span) -> &mut Figure<'a> {
        let old = number(section.integer(&key));
        let unchanged = Figure { section, old, new: old, line };
        let figure = self.figures.entry((section.span, key)).or_insert(unchanged);
        figure.line = line;
        figure
    }

    /// The value for a removed effect, if the added ones bring it back. They are then not needed.
    fn take_back(&mut self, removed: &Removed) -> Option<i64> {
        let place = |old: &NewEffect| self.added.iter().position(|it| it.effect.applies_with(old));
        let mut places: Vec<usize> = removed.meaning.iter().map(place).collect::<Option<_>>()?;
        let value = self.added[*places.first()?].effect.value;
        let is_plain = removed.effect.multiplier.is_none()
            && removed.meaning.iter().all(|old| old.ty == removed.effect.ty);
        if !is_plain || places.iter().any(|place| self.added[*place].effect.value != value) {
            return None;
        }
        places.order();
        places.dedup();
        places.into_iter().rev().for_each(|place| _ = self.added.remove(place));
        Some(value)
    }

    fn write(mut self, round: &mut Round, caveats: &mut Caveats) {
        for ((_, key), Figure { section, old, new, line }) in &self.figures {
            if old != new {
                round.set_figure((section, key), *new, *line, caveats);
            }
        }
        let mut gone = Vec::new();
        for removed in std::mem::take(&mut self.removed) {
            match self.take_back(&removed) {
                Some(value) if value == removed.effect.value => {}
                Some(value) => {
                    round.editor.set(removed.effect.section, "value", &value.to_string())
                }
                None => gone.push(removed),
            }
        }
        let stays =
            |section: &&Arc<Record>| gone.iter().all(|it| it.effect.section.span != section.span);
        let mut headings = Headings::of(round.files.effects.sections.iter().filter(stays));
        let mut text = |added: &Added| {
            let name = added.stage.strip_prefix("effect_").unwrap_or(added.stage);
            headings.fresh(&format!("effect_{name}")) + &added.effect.text(self.ruleset.dialect)
        };
        for removed in &gone {
            let successors = self.added.extract_if(.., |added| added.line == removed.line);
            let successors: Vec<String> = successors.map(|added| text(&added)).collect();
            round.editor.replace_section(removed.effect.section, &successors.join("\n"));
        }
        let rest: Vec<String> = self.added.iter().map(text).collect();
        if !rest.is_empty() {
            round.editor.append_section(round.files.effects.start, &rest.join("\n"));
        }
    }
}
