//! The situation behind one row or cell of a page.

use super::Outline;
use crate::analysis::words::add_phrase;
use crate::load::Loaded;
use crate::model::{InputId, InputType, InputValue, Program, Settings, Situation, SlotId};
use crate::source::Name;

/// An input's value, or whether a set holds one member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    pub slot: SlotId,
    pub value: i32,
}

impl Setting {
    /// The settings that give an input this value, whatever it had.
    pub fn all_of(program: &Program, input: InputId, value: &InputValue) -> Vec<Setting> {
        let setting = |(index, slot): (u32, SlotId)| match value {
            InputValue::One(value) => Setting { slot, value: *value },
            InputValue::Members(members) => {
                Setting { slot, value: members.contains(&index).into() }
            }
        };
        (0..).zip(program[input].slot_ids()).map(setting).collect()
    }

    /// Each value of an input, or each member of a set.
    pub fn options(program: &Program, input: InputId) -> Box<dyn Iterator<Item = Setting>> {
        if let InputType::Set(_) = program[input].ty {
            return Box::new(program[input].slot_ids().map(|slot| Setting { slot, value: 1 }));
        }
        let slot = program[input].slot();
        Box::new((program[slot].low..=program[slot].high).map(move |value| Setting { slot, value }))
    }

    /// What `to` has that `from` has not.
    pub fn between(from: &Situation, to: &Situation) -> Vec<Setting> {
        let pairs = (0..).map(SlotId).zip(from.0.iter().zip(&to.0));
        let changed = pairs.filter(|(_, (before, after))| before != after);
        changed.map(|(slot, (_, value))| Setting { slot, value: *value }).collect()
    }

    /// The member or number that it stands for.
    pub fn name(self, program: &Program) -> String {
        match program.set_member(self.slot) {
            Some(member) => member.to_owned(),
            None => program.show_input(program[self.slot].input, &InputValue::One(self.value)),
        }
    }

    /// The setting that takes this one away again.
    pub fn undone(self, program: &Program) -> Setting {
        let slot = &program[self.slot];
        match program[slot.input].ty {
            InputType::Set(_) => Setting { value: 0, ..self },
            _ => Setting { value: slot.default, ..self },
        }
    }

    pub fn holds_in(self, situation: &Situation) -> bool {
        situation.0[self.slot.index()] == self.value
    }

    pub fn apply(self, situation: &mut Situation) {
        situation.0[self.slot.index()] = self.value;
    }
}

/// A situation in which some slots are pinned. The page's controls move the others.
#[derive(Clone)]
pub struct Scene {
    pub situation: Situation,
    pub pinned: Vec<SlotId>,
    /// What had to be set besides for the scene to make sense, which the page must say.
    pub given: Vec<Setting>,
}

impl Scene {
    pub fn new(situation: Situation) -> Self {
        Scene { situation, pinned: Vec::new(), given: Vec::new() }
    }

    pub fn with(&self, settings: &[Setting]) -> Scene {
        let mut scene = self.clone();
        for setting in settings {
            setting.apply(&mut scene.situation);
            scene.pinned.push(setting.slot);
        }
        scene
    }

    /// Whether what it needs beyond `plain` is at most some switches that no work sets, such as a
    /// tech or a hill. Earlier work, or a particular nation, is not common.
    pub fn is_common(&self, plain: &Scene, program: &Program, outline: &Outline) -> bool {
        let is_cover = |slot: SlotId| outline.is_of_tile(program[slot].input);
        let changes = || program.actions.iter().flat_map(|action| &action.changes);
        self.given[plain.given.len()..].iter().all(|Setting { slot, .. }| {
            matches!(program[program[*slot].input].ty, InputType::Flag | InputType::Set(_))
                && (changes().all(|(changed, _)| changed != slot) || is_cover(*slot))
        })
    }

    pub fn given(&self, settings: &[Setting]) -> Scene {
        let mut scene = self.with(settings);
        scene.given.extend(settings);
        scene
    }
}

/// The settings that the manifest gives a row.
pub fn stated(loaded: &Loaded, row: Option<Setting>) -> Vec<Setting> {
    let program = &loaded.program;
    settings_of(program, row.and_then(|row| loaded.manifest.page.given.get(&row.name(program))))
}

/// The settings that every figure for players has, and that go unsaid.
pub fn page_start(loaded: &Loaded) -> Vec<Setting> {
    settings_of(&loaded.program, loaded.manifest.page.start.as_ref())
}

fn settings_of(program: &Program, phrase: Option<&Name>) -> Vec<Setting> {
    let mut settings = Settings::new(program);
    match phrase.map(|phrase| add_phrase(&mut settings, program, phrase)) {
        Some(Ok(())) => Setting::between(&program.defaults(), &settings.situation),
        _ => Vec::new(),
    }
}
