//! The heat map. It is worked out on plain numbers for one position of the controls, so it needs no
//! proof and no ruleset is too large for it.

use serde::Serialize;

use super::controls::{Control, Named, controls};
use super::scene::{self, Names, Scene, View, column_name, in_column, key, spelled};
use super::subject::Baseline;
use crate::analysis::chart::{Column, Outline, Setting};
use crate::analysis::fault_reason;
use crate::interpreter::{Machine, Plain};
use crate::load::Loaded;
use crate::model::{DefId, InputType, Program, Scalar, Situation, SlotId, Type};
use crate::report::words::{Wording, capitalised, prose};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Table {
    /// What each `was` is from.
    base: Option<String>,
    rule: Option<String>,
    rules: Vec<Named>,
    has_chart: bool,
    rows_by: Option<String>,
    row_inputs: Vec<Named>,
    controls: Vec<Control>,
    columns: Vec<ColumnHeading>,
    rows: Vec<TableRow>,
    is_cut: bool,
    lacks_columns: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ColumnHeading {
    #[serde(flatten)]
    named: Named,
    tip: String,
    is_shaded: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TableRow {
    #[serde(flatten)]
    named: Named,
    given: String,
    is_new: bool,
    cells: Vec<Figure>,
}

#[derive(Default, Serialize)]
pub struct Figure {
    pub text: String,
    /// How far it is from the rule's neutral value, if it is a number.
    pub size: Option<f64>,
    /// Why there is no figure.
    pub reason: Option<String>,
    /// The figure in the base, if that is another.
    pub was: Option<String>,
}

impl Figure {
    pub fn missing(reason: &str) -> Self {
        Figure { reason: Some(capitalised(&prose(reason))), ..Figure::default() }
    }

    pub fn of(value: Scalar, rule: DefId, program: &Program, wording: &Wording) -> Self {
        if let Some(fault) = value.fault() {
            return Figure::missing(&fault_reason(program, fault));
        }
        let is_number = program[rule].ty == Type::Number;
        let size = is_number.then(|| value.minus(wording.notation(rule).nothing()).to_f64());
        Figure { text: wording.figure(rule, value), size, ..Figure::default() }
    }
}

/// Asks the base about the mod's situations.
struct Before<'a> {
    program: &'a Program,
    machine: Machine<'a, Plain>,
    wording: Wording<'a>,
    names: Names<'a>,
    /// Each of the mod's slots that the base has too, and the base's.
    twins: Vec<(SlotId, SlotId)>,
}

impl<'a> Before<'a> {
    fn new(base: &'a Loaded, modded: &Program) -> Self {
        let (program, names) = (&base.program, Names::of(&base.program));
        let slots = (0..modded.slots.len() as u32).map(SlotId);
        let twins =
            slots.filter_map(|slot| Some((slot, names.slot(&key(modded, slot))?))).collect();
        let wording = Wording::new(base, &Outline::of(base));
        Before { program, machine: Machine::plain(program), wording, names, twins }
    }

    fn has(&self, modded: &Program, setting: Setting) -> bool {
        let slot = self.names.slot(&key(modded, setting.slot));
        slot.and_then(|slot| self.names.setting(slot, &spelled(modded, setting))).is_some()
    }

    /// `None` if the base lacks the rule, or a member that the situation names.
    fn figure(&mut self, modded: &Program, column: &Column, row: &Situation) -> Option<String> {
        let rule = self.program.definition_named(&modded[column.rule].name.text)?;
        let (new, mut old) = (in_column(modded, column, row), self.program.defaults());
        for (slot, twin) in self.twins.iter().copied() {
            let setting = Setting { slot, value: new.0[slot.index()] };
            let types = [modded[modded[slot].input].ty, self.program[self.program[twin].input].ty];
            if types.iter().all(|ty| matches!(ty, InputType::Flag | InputType::Set(_))) {
                old.0[twin.index()] = setting.value;
            } else {
                self.names.setting(twin, &spelled(modded, setting))?.apply(&mut old);
            }
        }
        Some(self.wording.figure(rule, self.machine.evaluate(rule, &old)))
    }
}

pub fn table(loaded: &Loaded, base: Option<&Baseline>, view: &View) -> Table {
    let (program, scene) = (&loaded.program, Scene::new(loaded, view));
    let wording = Wording::new(loaded, &scene.outline);
    let mut machine = Machine::plain(program);
    let mut before = base.map(|base| Before::new(&base.loaded, program));
    let all = scene.rows();
    let mut rows = Vec::new();
    for row in &all.shown {
        let subject = row.subject.zip(before.as_ref());
        let is_new = subject.is_some_and(|(subject, before)| !before.has(program, subject));
        let mut cells = Vec::new();
        for column in &scene.columns {
            let value = scene::value(column, &mut machine, &row.situation);
            let was = before.as_mut().and_then(|base| base.figure(program, column, &row.situation));
            let was = was.filter(|was| !is_new && *was != wording.figure(column.rule, value));
            cells.push(Figure { was, ..Figure::of(value, column.rule, program, &wording) });
        }
        let title = row.subject.map_or("anywhere".to_owned(), |subject| wording.option(subject));
        let named = Named { name: row.name(program), title: capitalised(&title) };
        rows.push(TableRow { named, given: wording.settings(&row.given), is_new, cells });
    }
    let named =
        |name: &str| Named { name: name.to_owned(), title: capitalised(&wording.name(name)) };
    let head = |column: &Column| ColumnHeading {
        named: Named {
            name: column_name(program, column),
            title: capitalised(&wording.column(column)),
        },
        tip: wording.about(program[column.rule].name.span),
        is_shaded: column.rule == scene.columns[0].rule,
    };
    Table {
        base: base.map(|base| base.title.clone()),
        rule: scene.rule.map(|rule| program[rule].name.text.clone()),
        rules: program.results().iter().map(|rule| named(&program[*rule].name.text)).collect(),
        has_chart: !scene.outline.goods.is_empty(),
        rows_by: scene.rows_by.map(|input| program[input].name.text.clone()),
        row_inputs: scene
            .row_inputs
            .iter()
            .map(|input| named(&program[*input].name.text))
            .collect(),
        controls: controls(loaded, &scene, &wording),
        columns: scene.columns.iter().map(head).collect(),
        rows,
        is_cut: all.is_cut,
        lacks_columns: scene.columns.first().is_some_and(|first| lacks_columns(program, first)),
    }
}

fn lacks_columns(program: &Program, first: &Column) -> bool {
    let shown = Column::all_of(program, first.rule).len();
    first.good.as_ref().is_some_and(|(per, _)| program.choices(*per).nth(shown).is_some())
}
