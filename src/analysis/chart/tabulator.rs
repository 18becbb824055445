//! Runs the interpreter on diagrams whose variables are a page's controls.

use rustc_hash::FxHashMap;

use super::lookup::{Entry, Lookup, Node};
use super::scene::Scene;
use super::{Column, Control, Outline, Setting, TileJob, Widget, matching};
use crate::analysis::ordinary::owners_sets;
use crate::diagram::{Diagram, Layout, Level, Proofs, Prover, Provers, Store, TooLarge, Values};
use crate::interpreter::{Domain, Machine};
use crate::load::Loaded;
use crate::model::{ExprId, Operator, Program, Scalar, Situation, SlotId};
use crate::sorting::Sort;

/// The indices of the two provers.
const OWN: usize = 0;
const BASE: usize = 1;

/// One cell's figure, for every position of the controls.
pub struct StoredFigure {
    pub now: Node,
    /// In the base, if that can be another figure.
    pub was: Option<Node>,
}

/// What a job, or a feature on the tile, does.
pub struct Effect {
    /// 1 where it can be done. Elsewhere the rest means nothing.
    pub possible: Node,
    pub turns: Option<Node>,
    /// The other kind of tile that it may leave. The gains are then empty.
    pub becomes: Option<Node>,
    /// For each of the outline's goods.
    pub gains: Vec<Node>,
}

/// A level for each control, in an order that suits the ruleset, and the control at each level.
pub fn layout(controls: &[Control], natural: &Layout) -> (Layout, Vec<usize>) {
    let mut order: Vec<usize> = (0..controls.len()).collect();
    order.order_by_key(|control| {
        let control = &controls[*control];
        // At the bottom, what depends on the sliders is stored once for many cells.
        let width =
            if let Widget::Slider(_) = control.widget { control.widget.positions() } else { 0 };
        (width, control.slots().map(|slot| natural.level_of(slot)).min())
    });
    let level = |control: &usize| {
        let size = controls[*control].widget.positions() as u32;
        Level { slot: None, values: Values::Range { low: 0, size } }
    };
    // No slot is ever read from the layout: each is written before a question.
    (Layout::new(order.iter().map(level).collect(), Situation(Vec::new())), order)
}

pub struct Tabulator<'a> {
    rules: Rules<'a>,
    proofs: Proofs<'a>,
    control_at: Vec<usize>,
    lookup: Lookup,
    /// The work and the size that are left.
    budget: usize,
    room: usize,
}

/// What every question needs.
struct Rules<'a> {
    program: &'a Program,
    base: Option<&'a Program>,
    outline: &'a Outline,
    /// Each slot's value, as the controls set it.
    slots: Vec<Diagram>,
    /// Whether a `never` reads the good, so that a row is not legal or illegal as a whole.
    is_legal_by_good: bool,
    /// The `unusual` lines that rule a row out, whatever its owner knows.
    lines: Vec<usize>,
}

impl<'a> Tabulator<'a> {
    pub fn new(
        loaded: &'a Loaded,
        base: Option<&'a Program>,
        outline: &'a Outline,
        controls: &[Control],
        layout: &'a Layout,
        control_at: Vec<usize>,
    ) -> Result<Self, TooLarge> {
        let program = &loaded.program;
        let sides: Vec<_> = [program].into_iter().chain(base).map(|side| (side, layout)).collect();
        let mut proofs = Proofs::over(&sides);
        let slots =
            proofs.keep(|provers| set_by(controls, &control_at, outline, provers.store()))?;
        let read_by_nevers = program.inputs_read(&program.global_never_conditions());
        let is_legal_by_good = outline.per().is_some_and(|per| read_by_nevers.contains(&per));
        let (budget, room) = if controls.is_empty() {
            (usize::MAX, usize::MAX)
        } else {
            (super::PAGE_BUDGET, super::PAGE_BRANCHES)
        };
        let owners = owners_sets(program, outline);
        let is_of_tile_alone = |line: &usize| {
            let (line, is_owners) = (&program.unusual[*line], |it: &_| {
                owners.contains(it) || loaded.progress() == Some(*it)
            });
            let read = program.inputs_read(&[line.condition]);
            line.results.is_none()
                && read.iter().any(|it| outline.is_of_tile(*it))
                && !read.iter().any(is_owners)
        };
        let lines = (0..program.unusual.len()).filter(is_of_tile_alone).collect();
        let rules = Rules { program, base, outline, slots, is_legal_by_good, lines };
        Ok(Tabulator { rules, proofs, control_at, lookup: Lookup::default(), budget, room })
    }

    pub fn into_lookup(self) -> Lookup {
        self.lookup
    }

    pub fn constant(&self, node: Node) -> Option<Scalar> {
        self.lookup.constant(node)
    }

    /// 1 where a game can have the scene. Else the refusal, or minus the `unusual` line's number.
    pub fn legality(&mut self, scene: &Scene) -> Result<Node, TooLarge> {
        let legality = self.ask(|rules, provers| {
            let slots = rules.slots_in(scene, provers.store());
            let prover = provers.side(OWN);
            let (legality, mut verdict) = (rules.legality(prover, &slots), Diagram::YES);
            let mut machine = Machine::plain(rules.program);
            for line in &rules.lines {
                // A row that no map has is still shown, and says so.
                let condition = rules.program.unusual[*line].condition;
                if machine.at(&scene.situation).expression(condition) != Scalar::ONE {
                    let (holds, number) =
                        (prover.holds(condition), whole(prover.store(), -1 - *line as i32));
                    verdict = prover.store().choose(holds, number, verdict);
                }
            }
            prover.store().choose(legality, verdict, legality)
        })?;
        self.keep(legality)
    }

    /// The column's figure. `base` is asked too unless the row `is_new`.
    pub fn cell(
        &mut self,
        scene: &Scene,
        column: &Column,
        is_new: bool,
    ) -> Result<StoredFigure, TooLarge> {
        let (now, was) = self.ask(|rules, provers| {
            let slots =
                rules.slots_in(&scene.with(&column.settings(rules.program)), provers.store());
            let now = rules.value(provers.side(OWN), &slots, column);
            (now, if is_new { None } else { rules.value_in_base(provers, &slots, column, now) })
        })?;
        let was = was.map(|was| self.keep(was)).transpose()?;
        let now = self.keep(now)?;
        self.lookup.note_figures([now]);
        Ok(StoredFigure { now, was })
    }

    pub fn effect(&mut self, scene: &Scene, job: TileJob) -> Result<Effect, TooLarge> {
        let found = self.ask(|rules, provers| rules.effect(provers.side(OWN), scene, job))?;
        let gains = found.gains.into_iter().map(|gain| self.keep(gain));
        let effect = Effect {
            gains: gains.collect::<Result<_, _>>()?,
            possible: self.keep(found.possible)?,
            turns: found.turns.map(|turns| self.keep(turns)).transpose()?,
            becomes: found.becomes.map(|tile| self.keep(tile)).transpose()?,
        };
        self.lookup.note_figures(effect.gains.iter().copied().chain(effect.turns));
        Ok(effect)
    }

    fn ask<T>(&mut self, question: impl FnOnce(&Rules, &mut Provers) -> T) -> Result<T, TooLarge> {
        let budget = self.budget.min(crate::limits::PART_BUDGET);
        let answer =
            self.proofs.try_within(budget, &[], |provers, _| question(&self.rules, provers))?;
        self.budget = self.budget.saturating_sub(self.proofs.spent());
        Ok(answer)
    }

    /// Copies the answer to the last question into the lookup.
    fn keep(&mut self, root: Diagram) -> Result<Node, TooLarge> {
        let store = self.proofs.store();
        let mut copies: FxHashMap<Diagram, Node> = FxHashMap::default();
        for diagram in store.nodes_under(root) {
            let entry = match store.value(diagram) {
                Some(value) => Entry::Value(value),
                None => {
                    let (level, runs) = store.fork(diagram);
                    let runs = runs.map(|(run, next)| (run.end, copies[&next])).collect();
                    Entry::Fork { control: self.control_at[level], runs }
                }
            };
            copies.insert(diagram, self.lookup.add(entry));
        }
        if self.lookup.size() > self.room { Err(TooLarge) } else { Ok(copies[&root]) }
    }
}

/// Each slot's value. Of two controls that set one slot, the later wins.
fn set_by(
    controls: &[Control],
    control_at: &[usize],
    outline: &Outline,
    store: &mut Store,
) -> Vec<Diagram> {
    let mut slots: Vec<Diagram> =
        outline.start.0.iter().map(|value| whole(store, *value)).collect();
    let mut levels: Vec<usize> = (0..controls.len()).collect();
    levels.order_by_key(|level| control_at[*level]);
    for level in levels {
        let control = &controls[control_at[level]];
        for slot in control.slots() {
            let value_at = |position: u32| {
                let mut settings = control.widget.settings_at(position as usize).into_iter();
                Some(settings.find(|setting| setting.slot == slot)?.value)
            };
            let is_set = store.variable(level, |at| Scalar::flag(value_at(at).is_some()));
            let value = store.variable(level, |at| Scalar::whole(value_at(at).unwrap_or(0).into()));
            slots[slot.index()] = store.choose(is_set, value, slots[slot.index()]);
        }
    }
    slots
}

fn whole(store: &mut Store, value: i32) -> Diagram {
    store.leaf(Scalar::whole(value.into()))
}

fn enter(prover: &mut Prover, slots: &[Diagram]) {
    (0..).map(SlotId).zip(slots).for_each(|(slot, value)| prover.domain.write(slot, *value));
    prover.forget();
}

/// An [`Effect`] while it is still in the store.
struct EffectDiagrams {
    possible: Diagram,
    turns: Option<Diagram>,
    becomes: Option<Diagram>,
    gains: Vec<Diagram>,
}

impl Rules<'_> {
    fn slots_in(&self, scene: &Scene, store: &mut Store) -> Vec<Diagram> {
        let mut slots = self.slots.clone();
        for slot in &scene.pinned {
            slots[slot.index()] = whole(store, scene.situation.0[slot.index()]);
        }
        slots
    }

    fn legality(&self, prover: &mut Prover, slots: &[Diagram]) -> Diagram {
        enter(prover, slots);
        if self.is_legal_by_good { Diagram::YES } else { prover.legality() }
    }

    fn value(&self, prover: &mut Prover, slots: &[Diagram], column: &Column) -> Diagram {
        enter(prover, slots);
        for Setting { slot, value } in column.settings(self.program) {
            let value = whole(prover.store(), value);
            prover.domain.write(slot, value);
        }
        if self.is_legal_by_good {
            prover.answer(column.rule)
        } else {
            prover.definition(column.rule)
        }
    }

    /// Where the base lacks a member that the slots hold, it is taken to agree with `now`.
    fn value_in_base(
        &self,
        provers: &mut Provers,
        slots: &[Diagram],
        column: &Column,
        now: Diagram,
    ) -> Option<Diagram> {
        let (program, base) = (self.program, self.base?);
        let rule = base.definition_named(&program[column.rule].name.text)?;
        let prover = provers.side(BASE);
        let (store, mut is_known) = (prover.store(), Diagram::YES);
        let mut old_slots = Vec::new();
        for (slot, old) in (0..).map(SlotId).zip(&base.slots) {
            let Some(new_slot) = matching::slot(base, slot, program) else {
                old_slots.push(whole(store, old.default));
                continue;
            };
            let old_value = |value: Scalar| {
                let setting = Setting { slot: new_slot, value: value.as_whole()? as i32 };
                matching::value(program, setting, base, slot)
            };
            let has_it = store.filter(slots[new_slot.index()], |value| old_value(value).is_some());
            is_known = store.and(is_known, has_it);
            let or_default = |value| Scalar::whole(old_value(value).unwrap_or(old.default).into());
            old_slots.push(store.map(slots[new_slot.index()], or_default));
        }
        enter(prover, &old_slots);
        let old = prover.definition(rule);
        let has_figure = prover.store().filter(old, |value| !value.is_fault());
        let is_known = prover.store().and(is_known, has_figure);
        let was = prover.store().choose(is_known, old, now);
        if was == now || base[rule].ty != program[column.rule].ty { None } else { Some(was) }
    }

    fn effect(&self, prover: &mut Prover, scene: &Scene, job: TileJob) -> EffectDiagrams {
        let before = self.slots_in(scene, prover.store());
        let mut after = before.clone();
        let mut verdicts = vec![self.legality(prover, &before)];
        let mut turns = None;
        match job {
            TileJob::Set(Setting { slot, value }) => {
                after[slot.index()] = whole(prover.store(), value)
            }
            TileJob::Action(action) => {
                let action = &self.program.actions[action];
                verdicts.push(prover.definition(action.available));
                turns = action.turns.map(|turns| prover.definition(turns));
                for (slot, change) in &action.changes {
                    let (range, value) = (self.program[*slot], prover.expression(*change));
                    let values = i64::from(range.low)..=i64::from(range.high);
                    let fits = prover.store().filter(value, |value| {
                        value.as_whole().is_some_and(|value| values.contains(&value))
                    });
                    after[slot.index()] = prover.store().choose(fits, value, before[slot.index()]);
                }
            }
        }
        verdicts.push(self.legality(prover, &after));
        let store = prover.store();
        let possible = verdicts.into_iter().fold(Diagram::YES, |all, verdict| {
            let holds = store.filter(verdict, |verdict| verdict == Scalar::ONE);
            store.and(all, holds)
        });
        let tile = self.outline.tile.filter(|tile| self.program[*tile].slots.len() == 1);
        let tile = tile.map(|tile| self.program[tile].slot().index());
        let becomes = tile.filter(|tile| after[*tile] != before[*tile]).map(|tile| after[tile]);
        let goods = if becomes.is_some() { &[] } else { &self.outline.goods[..] };
        let gain = |good: &Column| {
            let (old, new) = (self.value(prover, &before, good), self.value(prover, &after, good));
            prover.store().combine(ExprId::NOWHERE, Operator::Subtract, new, old)
        };
        EffectDiagrams { possible, turns, becomes, gains: goods.iter().map(gain).collect() }
    }
}
