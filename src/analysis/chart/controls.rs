//! Chooses a page's controls: those that the manifest names, then every input that its rules read.

use indexmap::IndexMap;

use rustc_hash::FxHashSet;

use super::finder::Finder;
use super::scene::Scene;
use super::survey::Tile;
use super::{Outline, Setting, Widget};
use crate::analysis::words::add_phrase;
use crate::load::Loaded;
use crate::model::{DefId, InputId, InputType, Program, Settings, SlotId, parse_word};
use crate::sorting::Sort;
use crate::source::{Name, Span};

/// The controls that are not folded away where the manifest names none, and those that a mod adds.
const MOST_PROMINENT: usize = 8;
const MOST_NEW: usize = 4;
/// The members of one set that may have controls.
const MOST_MEMBERS: usize = 128;

#[derive(Clone)]
pub struct Control {
    pub subject: Subject,
    pub widget: Widget,
    /// Its position at first.
    pub start: usize,
    pub group: Group,
    /// Where the manifest names it.
    pub asked_at: Option<Span>,
    /// Other controls, each with a position, that make a switch legal where no tile allows it alone.
    pub needs: Vec<(usize, usize)>,
    pub is_shown: bool,
}

#[derive(Clone, PartialEq)]
pub enum Subject {
    Input(InputId),
    /// One member of a set.
    Member(SlotId),
    /// Several settings, or one value of an input, with the one that gives them their name.
    Settings(String, Setting),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Group {
    Prominent,
    Set(InputId),
    /// By the first rule on the page that reads it.
    Rule(DefId),
    /// No rule on the page reads it, but a job or a `never` does.
    Other,
}

/// A control that a page would have, but does not.
pub struct LeftOut {
    pub subject: Subject,
    pub asked_at: Option<Span>,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    /// The chart's rows or columns are its values.
    Axis,
    /// It has too many values.
    TooWide,
    /// The page would be too large with it.
    TooMany,
    /// No figure depends on it.
    Idle,
}

impl Group {
    /// The members of a set are grouped together, whatever reads them.
    pub(super) fn for_slot(self, program: &Program, slot: SlotId) -> Group {
        let input = program[slot].input;
        if let InputType::Set(_) = program[input].ty { Group::Set(input) } else { self }
    }
}

impl Subject {
    pub fn name(&self, program: &Program) -> String {
        match self {
            Subject::Input(input) => program[*input].name.text.clone(),
            Subject::Member(slot) => program.set_member(*slot).unwrap_or_default().to_owned(),
            Subject::Settings(name, _) => name.clone(),
        }
    }
}

impl Control {
    fn new(subject: Subject, widget: Widget, start: usize) -> Self {
        let (group, needs) = (Group::Prominent, Vec::new());
        Control { subject, widget, start, group, asked_at: None, needs, is_shown: true }
    }

    pub(super) fn of_slot(program: &Program, outline: &Outline, slot: SlotId) -> Self {
        let input = program[slot].input;
        let subject = match program[input].ty {
            InputType::Set(_) => Subject::Member(slot),
            _ => Subject::Input(input),
        };
        let start = outline.start.0[slot.index()].abs_diff(program[slot].low) as usize;
        Control::new(subject, Widget::of_slot(program, slot), start)
    }

    /// A slot's control, if a page can store figures for all its positions.
    fn stored(program: &Program, outline: &Outline, slot: SlotId) -> Result<Self, LeftOut> {
        let control = Control::of_slot(program, outline, slot);
        if control.widget.positions() > super::CONTROL_VALUES {
            return Err(control.left_out(Reason::TooWide));
        }
        Ok(control)
    }

    /// `None` if the ruleset lacks what the phrase names, as it may when the phrase is inherited.
    fn of_phrase(program: &Program, phrase: &Name) -> Option<Self> {
        let mut settings = Settings::new(program);
        add_phrase(&mut settings, program, phrase).ok()?;
        let mut on = Vec::new();
        for input in program.input_ids().filter(|input| settings.is_given(*input)) {
            let all = Setting::all_of(program, input, &settings.situation.get(program, input));
            let is_set = matches!(program[input].ty, InputType::Set(_));
            on.extend(all.into_iter().filter(|setting| !is_set || setting.value == 1));
        }
        let first = parse_word(phrase.text.split_whitespace().next()?, phrase.span).pop()?;
        let (input, value) = program.resolve(&first).ok()?;
        let name = match program[input].ty {
            InputType::Member { .. } | InputType::Set(_) => {
                // In `road+railroad`, the road is only there because a railroad needs one.
                program.show_input(input, &value).rsplit('+').next()?.to_owned()
            }
            _ => program.spell(input, &value),
        };
        let is_named = |setting: &&Setting| {
            program[setting.slot].input == input
                && program.set_member(setting.slot).is_none_or(|member| member == name)
        };
        let named = *on.iter().find(is_named).or(on.first())?;
        Some(Control::new(
            Subject::Settings(name, named),
            Widget::Switch { off: Vec::new(), on },
            0,
        ))
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = SlotId> {
        self.widget.slots().into_iter()
    }

    pub(super) fn left_out(&self, reason: Reason) -> LeftOut {
        LeftOut { subject: self.subject.clone(), asked_at: self.asked_at, reason }
    }
}

/// The controls that a ruleset's page would have, most wanted first, and those that it can't.
pub fn controls(loaded: &Loaded, outline: &Outline) -> (Vec<Control>, Vec<LeftOut>) {
    let program = &loaded.program;
    let (mut controls, mut left_out) = (Vec::new(), Vec::new());
    for name in &loaded.manifest.page.controls {
        for named in named_controls(program, outline, name) {
            match named {
                Ok(control) => controls.push(Control { asked_at: Some(name.span), ..control }),
                Err(refused) => left_out.push(LeftOut { asked_at: Some(name.span), ..refused }),
            }
        }
    }
    let mut taken: FxHashSet<SlotId> = controls.iter().flat_map(Control::slots).collect();
    taken.extend(super::page_start(loaded).iter().map(|setting| setting.slot));
    let mut room = if controls.is_empty() { MOST_PROMINENT } else { 0 };
    let mut room_for_new = MOST_NEW;
    let mut unnamed = Vec::new();
    for (slot, group) in slots_read(program, outline) {
        if taken.contains(&slot) {
            continue;
        }
        match Control::stored(program, outline, slot) {
            Ok(control) => {
                let is_new = loaded.stack.layer_of(declared_at(program, slot)) > 0;
                let room = if is_new && room_for_new > 0 { &mut room_for_new } else { &mut room };
                let group = if *room > 0 { Group::Prominent } else { group };
                *room = room.saturating_sub(1);
                unnamed.push(Control { group, ..control });
            }
            Err(refused) if left_out.iter().all(|one| one.subject != refused.subject) => {
                left_out.push(refused);
            }
            Err(_) => {}
        }
    }
    // No page could hold the figures for so many, and finding that out takes long.
    let mut sizes = IndexMap::<Group, usize>::new();
    unnamed.iter().for_each(|control| *sizes.entry(control.group).or_default() += 1);
    let is_crowded =
        |it: &mut Control| matches!(it.group, Group::Set(_)) && sizes[&it.group] > MOST_MEMBERS;
    left_out.extend(unnamed.extract_if(.., is_crowded).map(|it| it.left_out(Reason::TooMany)));
    // Where a page can't hold them all, the inputs with the most values are dropped first.
    unnamed.order_by_key(|control| match control.group {
        Group::Prominent => 0,
        Group::Set(input) => 1000 + program[input].slots.len(),
        Group::Rule(_) | Group::Other => control.widget.positions(),
    });
    controls.extend(unnamed);
    (controls, left_out)
}

fn declared_at(program: &Program, slot: SlotId) -> Span {
    let input = &program[program[slot].input];
    match input.ty {
        InputType::Set(_) => program.declaration_of_value(slot, 1),
        _ => input.name.span,
    }
}

fn named_controls(
    program: &Program,
    outline: &Outline,
    name: &Name,
) -> Vec<Result<Control, LeftOut>> {
    let controls: Vec<Result<Control, LeftOut>> = match program.input_named(&name.text) {
        Some(input) => {
            program[input].slot_ids().map(|slot| Control::stored(program, outline, slot)).collect()
        }
        None => Control::of_phrase(program, name).map(Ok).into_iter().collect(),
    };
    let is_axis = |slot: SlotId| [outline.tile, outline.per()].contains(&Some(program[slot].input));
    let usable = |control: Result<Control, LeftOut>| match control {
        Ok(control) if control.slots().any(is_axis) => Err(control.left_out(Reason::Axis)),
        other => other,
    };
    controls.into_iter().map(usable).collect()
}

/// The slots that one definition's value may depend on, in order.
pub fn slots_of(program: &Program, id: DefId) -> Vec<SlotId> {
    let mut slots = program.slots_read(&program.roots(&program[id].body));
    slots.retain(|slot| program[id].reads.contains(&program[*slot].input));
    slots.order();
    slots
}

/// The slots that the page's figures may depend on, in the order of the rules that read them.
fn slots_read(program: &Program, outline: &Outline) -> IndexMap<SlotId, Group> {
    let read = |id: DefId| slots_of(program, id);
    let mut slots = IndexMap::new();
    for rule in outline.rules() {
        for slot in read(rule) {
            let input = program[slot].input;
            // A wide range multiplies the figures, which only the chart is worth.
            let is_costly =
                outline.others.contains(&rule) && matches!(program[input].ty, InputType::Range(..));
            if !is_costly && Some(input) != program.layout_input(rule) {
                slots.entry(slot).or_insert(Group::Rule(rule));
            }
        }
    }
    for action in &program.actions {
        let needed = read(action.available);
        for slot in action.turns.into_iter().flat_map(read).filter(|slot| !needed.contains(slot)) {
            slots.entry(slot).or_insert(Group::Other);
        }
    }
    slots.retain(|slot, group| {
        let input = program[*slot].input;
        *group = group.for_slot(program, *slot);
        !outline.is_of_tile(input) && Some(input) != outline.per()
    });
    slots
}

/// The numbers of controls that a page may keep, rising. The members of a set go together.
pub fn cuts(controls: &[Control]) -> Vec<usize> {
    let are_together = |one: &Control, other: &Control| {
        matches!(one.group, Group::Set(_)) && one.group == other.group
    };
    let mut cuts = vec![0];
    for run in controls.chunk_by(are_together) {
        cuts.push(cuts[cuts.len() - 1] + run.len());
    }
    cuts
}

pub fn find_needs(controls: &mut [Control], tiles: &[Tile], finder: &mut Finder) {
    for index in 0..controls.len() {
        let Widget::Switch { on, .. } = &controls[index].widget else { continue };
        let scenes = tiles.iter().map(|tile| Scene { given: Vec::new(), ..tile.scene.clone() });
        let scenes: Vec<Scene> = scenes.map(|scene| scene.with(on)).collect();
        if scenes.iter().any(|scene| finder.is_legal(&scene.situation)) {
            continue;
        }
        let Some(scene) = scenes.iter().find_map(|scene| finder.legal_near(scene)) else {
            continue;
        };
        let position_with = |setting: &Setting| {
            controls
                .iter()
                .enumerate()
                .find_map(|(other, control)| Some((other, control.widget.position_with(*setting)?)))
        };
        controls[index].needs = scene.given.iter().filter_map(position_with).collect();
    }
}

/// Hides each control on which no figure depends, unless one that is shown needs it.
pub fn show_those_that_matter(controls: &mut [Control], matters: &[bool]) {
    let shown = controls.iter().zip(matters).filter(|(_, matters)| **matters);
    let needed: Vec<usize> =
        shown.flat_map(|(control, _)| control.needs.iter().map(|(other, _)| *other)).collect();
    for (index, control) in controls.iter_mut().enumerate() {
        control.is_shown = matters[index] || needed.contains(&index);
    }
}
