//! A control for every input that the table's figures read, or that can rule them out.

use indexmap::IndexMap;
use serde::Serialize;

use super::scene::{Choices, Scene, key, spelled};
use crate::analysis::chart::{self, Group, Setting, Widget};
use crate::load::Loaded;
use crate::model::{InputType, Program, SlotId};
use crate::report::words::{Wording, capitalised};

#[derive(Serialize)]
pub struct Control {
    title: String,
    tip: String,
    /// Empty for one that is in plain sight.
    heading: String,
    #[serde(flatten)]
    field: Field,
}

#[derive(Serialize)]
#[serde(tag = "widget", rename_all = "camelCase")]
enum Field {
    Switch { on: Choices, off: Choices, start: Choices },
    Choice { key: String, options: Vec<Named>, start: String },
    Number { key: String, low: i32, high: i32, start: i32 },
}

#[derive(Serialize)]
pub struct Named {
    pub name: String,
    pub title: String,
}

struct Maker<'a> {
    program: &'a Program,
    scene: &'a Scene<'a>,
    wording: &'a Wording<'a>,
}

pub fn controls(loaded: &Loaded, scene: &Scene, wording: &Wording) -> Vec<Control> {
    let maker = Maker { program: &loaded.program, scene, wording };
    let mut rest = maker.slots();
    let (mut prominent, _) = chart::controls(loaded, &scene.outline);
    prominent.retain(|control| {
        let mut slots = settings_of(control).iter().map(|setting| setting.slot);
        control.group == Group::Prominent
            && slots.clone().any(|slot| rest.contains_key(&slot))
            && !slots.any(|slot| scene.is_axis(slot))
    });
    // A mod's own come first: they are what it is about.
    prominent.sort_by_key(|control| control.asked_at.is_some());

    let mut controls = Vec::new();
    for input in scene.outline.tile.iter().chain(&scene.outline.features) {
        let input = &loaded.program[*input];
        let is_choice = matches!(input.ty, InputType::Member { .. });
        if is_choice && rest.shift_remove(&input.slot()).is_some() {
            controls.push(maker.of_slot(input.slot(), String::new()));
        }
    }
    for control in &prominent {
        let title = capitalised(&wording.control(&control.subject));
        match (control.widget, settings_of(control)) {
            (Widget::Switch, on) if !maker.is_one_flag(on) => {
                let field = maker.switch(on, &prominent);
                controls.push(Control { title, tip: String::new(), heading: String::new(), field });
            }
            (_, [only]) if rest.shift_remove(&only.slot).is_some() => {
                controls.push(Control { title, ..maker.of_slot(only.slot, String::new()) });
            }
            _ => {}
        }
    }
    controls.extend(rest.into_iter().map(|(slot, heading)| maker.of_slot(slot, heading)));
    controls
}

/// What a control sets in its last position.
fn settings_of(control: &chart::Control) -> &[Setting] {
    control.positions.last().map_or(&[], Vec::as_slice)
}

impl Maker<'_> {
    /// Each slot that needs a control, with its heading.
    fn slots(&self) -> IndexMap<SlotId, String> {
        let (program, wording) = (self.program, self.wording);
        let mut rules: Vec<_> = self.scene.columns.iter().map(|column| column.rule).collect();
        rules.dedup();
        let mut slots = IndexMap::new();
        let mut add = |mut read: Vec<SlotId>, heading: &str| {
            read.sort_unstable();
            for slot in read.into_iter().filter(|slot| !self.scene.is_axis(*slot)) {
                let input = program[slot].input;
                slots.entry(slot).or_insert_with(|| match program[input].ty {
                    InputType::Set(_) => capitalised(&wording.input(input)),
                    _ => capitalised(heading),
                });
            }
        };
        for rule in rules {
            let mut read = program.slots_read(&program.roots(&program[rule].body));
            read.retain(|slot| program[rule].reads.contains(&program[*slot].input));
            add(read, &wording.rule(rule));
        }
        add(program.slots_read(&program.global_never_conditions()), "what can occur");
        slots
    }

    fn is_one_flag(&self, settings: &[Setting]) -> bool {
        let [Setting { slot, value: 1 }] = settings else { return false };
        matches!(self.program[self.program[*slot].input].ty, InputType::Flag | InputType::Set(_))
    }

    fn choices(&self, settings: impl IntoIterator<Item = Setting>) -> Choices {
        let program = self.program;
        settings.into_iter().map(|one| (key(program, one.slot), spelled(program, one))).collect()
    }

    fn start(&self, slot: SlotId) -> Setting {
        Setting { slot, value: self.scene.outline.start.0[slot.index()] }
    }

    /// Switching it off leaves what a lesser switch sets: without the railroad, the road stays.
    fn switch(&self, on: &[Setting], all: &[chart::Control]) -> Field {
        let lesser = all.iter().filter(|other| other.widget == Widget::Switch).map(settings_of);
        let lesser = lesser
            .filter(|other| other.len() < on.len() && other.iter().all(|one| on.contains(one)));
        let kept: Vec<&Setting> = lesser.flatten().collect();
        let off = on.iter().filter(|one| !kept.contains(one)).map(|one| one.undone(self.program));
        Field::Switch {
            on: self.choices(on.iter().copied()),
            off: self.choices(off),
            start: self.choices(on.iter().map(|one| self.start(one.slot))),
        }
    }

    fn of_slot(&self, slot: SlotId, heading: String) -> Control {
        let (program, wording, start) = (self.program, self.wording, self.start(slot));
        let (input, key) = (program[slot].input, key(program, slot));
        let named = |option: Setting| Named {
            name: spelled(program, option),
            title: capitalised(&wording.option(option)),
        };
        let field = match program[input].ty {
            InputType::Flag | InputType::Set(_) => Field::Switch {
                on: self.choices([Setting { slot, value: 1 }]),
                off: self.choices([Setting { slot, value: 0 }]),
                start: self.choices([start]),
            },
            InputType::Member { .. } => Field::Choice {
                key,
                options: Setting::options(program, input).map(named).collect(),
                start: spelled(program, start),
            },
            InputType::Range(..) => {
                let (low, high) = (program[slot].low, program[slot].high);
                Field::Number { key, low, high, start: start.value }
            }
        };
        let (title, tip) = match program.set_member(slot) {
            Some(member) => (wording.name(member), String::new()),
            None => (wording.input(input), wording.about(program[input].name.span)),
        };
        Control { title: capitalised(&title), tip, heading, field }
    }
}
