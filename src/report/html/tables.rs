//! Chooses a reference page's controls and rows, and works out its heat maps.

use super::heat::{Cell, Control, HeatMaps};
use super::titled;
use crate::analysis::fault_reason;
use crate::analysis::words::add_phrase;
use crate::diagram::{Layout, Proofs};
use crate::interpreter::Machine;
use crate::load::Loaded;
use crate::model::{DefId, InputId, InputType, InputValue, Program, Settings, Situation};

/// The most positions that the controls may have together. Each is stored in the page.
const POSITIONS: usize = 512;
/// The most rows or columns of one map.
const SIDE: usize = 100;

/// What a control does at each of its positions.
enum Effect {
    Input(InputId, Vec<InputValue>),
    /// Settings that are laid over the situation when it is on.
    Overlay(Settings),
}

pub struct Tables<'a> {
    program: &'a Program,
    effects: Vec<Effect>,
    row_inputs: Vec<InputId>,
    pub maps: HeatMaps,
}

fn input_control(program: &Program, input: InputId) -> (Control, Effect) {
    let values: Vec<InputValue> = program.choices(input).take(POSITIONS + 1).collect();
    let (name, default) =
        (program[input].name.text.clone(), program.defaults().get(program, input));
    let chosen = values.iter().position(|value| *value == default).unwrap_or(0);
    let control = match program[input].ty {
        InputType::Flag => Control::Switch { name, is_on: chosen == 1 },
        _ => Control::Choice {
            name,
            options: values.iter().map(|value| program.show_input(input, value)).collect(),
            chosen,
        },
    };
    (control, Effect::Input(input, values))
}

impl<'a> Tables<'a> {
    /// Takes the manifest's choices where they apply, and else what the main rule reads.
    pub fn new(loaded: &'a Loaded, main: Option<DefId>) -> Self {
        let (program, page) = (&loaded.program, &loaded.manifest.page);
        let read: Vec<InputId> = main
            .into_iter()
            .flat_map(|rule| program[rule].reads.clone())
            .filter(|input| program[*input].has_default)
            .collect();
        let mut row_inputs: Vec<InputId> =
            page.rows.iter().filter_map(|name| program.input_named(&name.text)).collect();
        if row_inputs.is_empty() {
            row_inputs.extend(
                read.iter()
                    .find(|input| matches!(program[**input].ty, InputType::Member { .. }))
                    .or(read.first()),
            );
        }
        let named = page.controls.iter().filter_map(|name| match program.input_named(&name.text) {
            Some(input) => Some(input_control(program, input)),
            None => {
                let mut settings = Settings::new(program);
                add_phrase(&mut settings, program, name).ok()?;
                Some((
                    Control::Switch {
                        name: name.text.rsplit('=').next()?.to_owned(),
                        is_on: false,
                    },
                    Effect::Overlay(settings),
                ))
            }
        });
        // A mod's own flags come first: they are what its page is about.
        let is_new = |input: &InputId| {
            loaded.stack.layer_of(program[*input].name.span) > 0
                && program[*input].ty == InputType::Flag
        };
        let is_unnamed = |input: &&InputId| {
            !row_inputs.contains(input)
                && page.controls.iter().all(|name| name.text != program[**input].name.text)
        };
        let (new, old): (Vec<InputId>, Vec<InputId>) =
            read.iter().filter(is_unnamed).partition(|input| is_new(input));
        let old = old.into_iter().filter(|_| page.controls.is_empty());
        let candidates = new
            .into_iter()
            .take(3)
            .map(|input| input_control(program, input))
            .chain(named)
            .chain(old.map(|input| input_control(program, input)));
        let mut positions = 1;
        let fits = |(control, _): &(Control, Effect)| {
            Some(positions * control.size())
                .filter(|more| *more <= POSITIONS)
                .map(|more| positions = more)
                .is_some()
        };
        let (controls, effects) = candidates.filter(fits).unzip();
        Tables { program, effects, row_inputs, maps: HeatMaps::new(controls) }
    }

    /// Each value of an input, in the legal situation nearest the defaults that has it.
    fn rows(&self, input: InputId, proofs: &mut Proofs) -> Vec<(String, Situation)> {
        let program = self.program;
        let legal = proofs.keep(|work| work.prover().legal());
        let is_first = Some(&input) == self.row_inputs.first();
        let row = |value: InputValue| {
            let (wish, name) = (
                program.defaults().with(program, input, &value),
                program.show_input(input, &value),
            );
            let nearest = legal.and_then(|legal| {
                proofs.prove(|work| {
                    let prover = work.prover();
                    let having = program[input].slot_ids().fold(legal, |set, slot| {
                        let matching = prover.where_slot_is(slot, wish.0[slot.index()]);
                        prover.store().and(set, matching)
                    });
                    prover.nearest(having, &wish)
                })
            });
            let situation = nearest.unwrap_or(Some(wish))?;
            let first = self.row_inputs[0];
            let place = if is_first {
                String::new()
            } else {
                format!(" <small>on {}</small>", titled(&program.show_in(&situation, first)))
            };
            (is_first || name != "none").then(|| (format!("{}{place}", titled(&name)), situation))
        };
        program.choices(input).take(SIDE).filter_map(row).collect()
    }

    /// A map for each row input that the rules read: one rule by its `per` input, or several side by side.
    pub fn maps_of(&mut self, rules: &[DefId], is_main: bool) -> String {
        let program = self.program;
        let columns: Vec<(DefId, Option<(InputId, InputValue)>)> = match rules {
            [rule] if let Some(per) = program.layout_input(*rule) => {
                program.choices(per).take(SIDE).map(|value| (*rule, Some((per, value)))).collect()
            }
            _ => rules.iter().map(|rule| (*rule, None)).collect(),
        };
        let layout = Layout::of(program);
        let mut proofs = Proofs::new(program, &layout);
        let is_read =
            |input: &InputId| rules.iter().any(|rule| program[*rule].reads.contains(input));
        let inputs: Vec<InputId> = self
            .row_inputs
            .iter()
            .copied()
            .filter(is_read)
            .take(if is_main { usize::MAX } else { 1 })
            .collect();
        let mut tables: Vec<(String, Vec<(String, Situation)>)> = inputs
            .iter()
            .map(|input| (titled(&program[*input].name.text), self.rows(*input, &mut proofs)))
            .collect();
        if tables.is_empty() {
            tables.push((String::new(), vec![("any".to_owned(), program.defaults())]));
        }
        let heading = |(rule, column): &(DefId, Option<(InputId, InputValue)>)| {
            format!(
                "<th scope=\"col\">{}</th>",
                titled(&column.as_ref().map_or_else(
                    || program[*rule].name.text.clone(),
                    |(per, value)| program.show_input(*per, value)
                ))
            )
        };
        let mut machine = Machine::plain(program);
        let mut html = String::new();
        for (title, rows) in tables {
            let head = format!(
                "<tr><th scope=\"col\">{title}</th>{}</tr>",
                columns.iter().map(heading).collect::<String>()
            );
            let labels: Vec<String> = rows.iter().map(|(label, _)| label.clone()).collect();
            html += &self.maps.add(&head, &labels, |position| {
                let row = |(_, base): &(String, Situation)| {
                    let mut situation = base.clone();
                    for (effect, option) in self.effects.iter().zip(position) {
                        match effect {
                            Effect::Input(input, values) => {
                                situation.set(program, *input, &values[*option])
                            }
                            Effect::Overlay(settings) if *option == 1 => {
                                settings.lay_over(program, &mut situation)
                            }
                            Effect::Overlay(_) => {}
                        }
                    }
                    let cell = |(rule, column): &(DefId, Option<(InputId, InputValue)>)| {
                        column.iter().for_each(|(per, value)| situation.set(program, *per, value));
                        let value = machine.evaluate(*rule, &situation);
                        Cell {
                            text: value.to_string(),
                            size: (!value.is_fault()).then(|| value.to_f64()),
                            tip: value
                                .fault()
                                .map(|fault| fault_reason(program, fault))
                                .unwrap_or_default(),
                        }
                    };
                    columns.iter().map(cell).collect()
                };
                rows.iter().map(row).collect()
            });
        }
        format!("<div class=\"maps\">\n{html}</div>\n")
    }
}
