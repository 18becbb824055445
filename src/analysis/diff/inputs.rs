//! How the inputs differ, and the figures of the members that only one side has.

use super::sites::{Site, Surveyor};
use super::space::{Space, member_names};
use super::{Detail, NEW, OLD};
use crate::analysis::chart::{Outline, Setting};
use crate::diagram::{Diagram, Layout, Proofs, Provers};
use crate::interpreter::Machine;
use crate::load::Loaded;
use crate::model::{DefId, InputId, InputType, InputValue, Program, Scalar, Situation, SlotId};

/// Members past this many are listed without their figures.
const MOST_FIGURED: usize = 300;

pub enum InputChange {
    Default([InputId; 2]),
    Range([InputId; 2]),
    /// Its two declarations share no value.
    Type([InputId; 2]),
    Lone {
        side: usize,
        input: InputId,
    },
    Members {
        side: usize,
        input: InputId,
        members: Vec<LoneMember>,
    },
}

pub struct LoneMember {
    pub name: String,
    pub figures: Option<Figures>,
    /// For an improvement: the tiles that can have it, each with what must lie there.
    pub sites: Vec<Site>,
}

/// The main rule's values in the simplest situation that has a member.
pub struct Figures {
    pub rule: DefId,
    pub situation: Situation,
    /// One for each member of the input that the rule is `per`, or else one alone.
    pub values: Vec<(Option<InputValue>, Scalar)>,
}

pub fn input_changes(space: &Space) -> Vec<InputChange> {
    let (programs @ [old, new], mut changes) = (space.programs(), Vec::new());
    for (input, counterpart) in new.input_ids().zip(&space.counterparts) {
        let Some(twin) = *counterpart else {
            changes.push(match old.input_named(&new[input].name.text) {
                Some(twin) => InputChange::Type([twin, input]),
                None => InputChange::Lone { side: NEW, input },
            });
            continue;
        };
        let pair = [twin, input];
        let defaults = [OLD, NEW].map(|side| {
            let program = programs[side];
            program[pair[side]]
                .has_default
                .then(|| program.show_in(&program.defaults(), pair[side]))
        });
        if defaults[OLD] != defaults[NEW] {
            changes.push(InputChange::Default(pair));
        }
        if matches!(new[input].ty, InputType::Range(..)) && new[input].ty != old[twin].ty {
            changes.push(InputChange::Range(pair));
        }
        for side in [OLD, NEW] {
            let theirs = member_names(programs[1 - side], pair[1 - side]);
            let own = member_names(programs[side], pair[side])
                .into_iter()
                .filter(|name| !theirs.contains(name));
            let members: Vec<LoneMember> = own
                .map(|name| LoneMember { name: name.to_owned(), figures: None, sites: Vec::new() })
                .collect();
            if !members.is_empty() {
                changes.push(InputChange::Members { side, input: pair[side], members });
            }
        }
    }
    let lost = old.input_ids().filter(|input| new.input_named(&old[*input].name.text).is_none());
    changes.extend(lost.map(|input| InputChange::Lone { side: OLD, input }));
    changes
}

/// Gives each new member of an input that the rule reads its figures.
pub fn add_figures(changes: &mut [InputChange], loaded: &Loaded, rule: DefId, detail: Detail) {
    if !changes.iter().any(|it| matches!(it, InputChange::Members { side: NEW, .. })) {
        return;
    }
    let program = &loaded.program;
    let layout = Layout::of(program);
    let mut proofs = Proofs::new(program, &layout);
    let (mut standards, outline) = (None, Outline::of(loaded));
    let mut surveyor = Surveyor::new(loaded, &layout, &outline);
    for change in changes {
        let InputChange::Members { side: NEW, input, members } = change else { continue };
        // A new tech or building has no figures of its own; its stages are told as changes.
        let Some(kind) = program[*input].ty.kind().filter(|_| program[rule].reads.contains(input))
        else {
            continue;
        };
        if matches!(program[*input].ty, InputType::Set(_)) && !has_figures(program, kind) {
            continue;
        }
        if detail == Detail::Examples && !surveyor.knows(*input) {
            continue;
        }
        let sets = |provers: &mut Provers| {
            let legal = provers.prover().legal();
            [loaded.unusual(Some(rule)).within(provers.prover(), legal), legal]
        };

        for member in members.iter_mut().take(MOST_FIGURED) {
            let Some(number) = program.member_named(kind, &member.name) else { continue };
            let (slot, value) = match program[*input].ty {
                InputType::Set(_) => (SlotId(program[*input].slots.start + number), 1),
                _ => (program[*input].slot(), number as i32),
            };
            member.sites = surveyor.sites(Setting { slot, value });
            if let Some(situation) = surveyor.example(Setting { slot, value }) {
                member.figures = Some(figures(program, rule, *input, situation));
                continue;
            }
            let Ok(sets) = *standards.get_or_insert_with(|| proofs.keep(sets)) else { return };
            let situations = proofs.prove(|provers| {
                let mut each = sets
                    .into_iter()
                    .map(|set| simplest_situations(provers, set, rule, (slot, value)));
                each.find(|found| !found.is_empty()).unwrap_or_default()
            });
            let figures = situations
                .unwrap_or_default()
                .into_iter()
                .map(|one| figures(program, rule, *input, one));
            let makes_nothing = |one: &Figures| {
                one.values.iter().all(|(_, value)| *value == Scalar::ZERO || value.is_fault())
            };
            member.figures = figures.min_by_key(makes_nothing);
            member.figures.take_if(|one| {
                says_nothing_new(program, *input, one)
                    || (program[rule].per() == Some(*input) && makes_nothing(one))
            });
        }
    }
}

fn has_figures(program: &Program, kind: crate::model::KindId) -> bool {
    program[kind].columns.iter().any(|column| column.ty == Some(crate::model::Type::Number))
}

/// Whether a member with no cells of its own, such as a nation, leaves the tile as the default does.
fn says_nothing_new(program: &Program, input: InputId, own: &Figures) -> bool {
    let has_cells = program[input].ty.kind().is_some_and(|kind| !program[kind].columns.is_empty());
    if has_cells || !program[input].has_default {
        return false;
    }
    let usual = own.situation.with(program, input, &program.defaults().get(program, input));
    figures(program, own.rule, input, usual).values == own.values
}

/// The simplest situation with a value. A new good is tried on each sort of tile too.
fn simplest_situations(
    provers: &mut Provers,
    legal: Diagram,
    rule: DefId,
    (slot, value): (SlotId, i32),
) -> Vec<Situation> {
    let (program, prover) = (provers.prover().program, provers.prover());
    let having = prover.where_slot_is(slot, value);
    let having = prover.store().and(legal, having);
    let mut situations = Vec::from_iter(prover.simplest(having));
    let is_tile = |input: &&InputId| {
        program[**input].has_default && matches!(program[**input].ty, InputType::Member { .. })
    };
    if program[rule].per() == Some(program[slot].input)
        && let Some(tile) =
            program[rule].reads.iter().find(is_tile).map(|input| program[*input].slot())
    {
        for member in program[tile].low..=program[tile].high {
            let there = prover.where_slot_is(tile, member);
            let there = prover.store().and(having, there);
            situations.extend(prover.simplest(there));
        }
    }
    situations
}

fn figures(program: &Program, rule: DefId, input: InputId, situation: Situation) -> Figures {
    let mut machine = Machine::plain(program);
    let values = match program.layout_input(rule) {
        None => vec![(None, machine.evaluate(rule, &situation))],
        Some(per) => {
            let goods = program
                .choices(per)
                .filter(|good| per != input || *good == situation.get(program, per));
            let value = |good| machine.evaluate(rule, &situation.with(program, per, &good));
            let goods: Vec<InputValue> = goods.collect();
            goods.iter().cloned().map(Some).zip(goods.iter().cloned().map(value)).collect()
        }
    };
    Figures { rule, situation, values }
}
