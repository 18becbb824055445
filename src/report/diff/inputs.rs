//! What only one side has, and the inputs that are declared another way.

use crate::analysis::diff::{Comparison, Figures, InputChange, LoneMember, NEW, OLD};
use crate::diagnostic::{list, short_list};
use crate::model::{CellValue, DEFAULT_RULE, InputId, InputValue, Program, Scalar};

/// With more goods than this, only those that a tile makes are named.
const MOST_GOODS_IN_A_ROW: usize = 4;

/// Whether any table has a figure for a good.
fn is_made(program: &Program, good: &str) -> bool {
    let mut columns = program.kinds.iter().flat_map(|kind| &kind.columns);
    columns.any(|column| {
        column.name.text == good
            && column.cells.iter().any(|cell| *cell != CellValue::One(Scalar::ZERO))
    })
}

/// `on tundra makes 4/2/0 food/shield/trade`.
fn figures_phrase(program: &Program, input: InputId, figures: &Figures) -> String {
    let (definition, per) = (&program[figures.rule], program.layout_input(figures.rule));
    let is_context = |other: &InputId| *other != input && Some(*other) != per;
    let tile = definition
        .reads
        .iter()
        .copied()
        .find(|other| Some(*other) != per && program[*other].ty.kind().is_some());
    let (situation, defaults) = (&figures.situation, program.defaults());
    let is_shown = |other: &InputId| {
        Some(*other) == tile || situation.get(program, *other) != defaults.get(program, *other)
    };
    let context = program.input_ids().filter(is_context).filter(is_shown);
    let context: Vec<String> =
        context.map(|other| program.spell(other, &situation.get(program, other))).collect();
    let place =
        if context.is_empty() { String::new() } else { format!(" on {}", context.join(" ")) };
    let good = |value: &Option<InputValue>| {
        per.zip(value.as_ref()).map(|(per, good)| program.show_input(per, good))
    };
    let named: Vec<(String, Scalar)> =
        figures.values.iter().filter_map(|(of, value)| Some((good(of)?, *value))).collect();
    if named.is_empty() {
        let value = figures.values.first().map(|(_, value)| program.show(definition.ty, *value));
        return format!("{place}: {} is {}", definition.name, value.unwrap_or_default());
    }
    let (goods, amounts): (Vec<&str>, Vec<String>) = named
        .iter()
        .filter(|(good, value)| *value != Scalar::ZERO || is_made(program, good))
        .map(|(good, value)| (good.as_str(), value.to_string()))
        .unzip();
    let made = named.iter().filter(|(_, value)| *value != Scalar::ZERO && !value.is_fault());
    let made: Vec<String> = made.map(|(good, value)| format!("{value} {good}")).collect();
    let amounts = if made.is_empty() {
        "nothing".to_owned()
    } else if (2..=MOST_GOODS_IN_A_ROW).contains(&goods.len()) {
        format!("{} {}", amounts.join("/"), goods.join("/"))
    } else {
        list(&made, "and")
    };
    if definition.name.text == DEFAULT_RULE {
        format!("{place} makes {amounts}")
    } else {
        format!("{place}: {} is {amounts}", definition.name)
    }
}

fn names(members: &[LoneMember]) -> Vec<&str> {
    members.iter().map(|member| member.name.as_str()).collect()
}

impl Comparison<'_> {
    fn input_name(&self, side: usize, input: InputId) -> &str {
        &self.sides[side].program[input].name.text
    }

    fn becomes(&self, pair: [InputId; 2], show: impl Fn(&Program, InputId) -> String) -> String {
        let [before, after] = [OLD, NEW].map(|side| show(self.sides[side].program, pair[side]));
        format!("{}: {before} becomes {after}", self.input_name(NEW, pair[NEW]))
    }

    pub fn changed_defaults(&self) -> Vec<String> {
        let default = |program: &Program, input: InputId| {
            if program[input].has_default {
                program.show_in(&program.defaults(), input)
            } else {
                "no default".to_owned()
            }
        };
        let line = |change: &InputChange| match change {
            InputChange::Default(pair) => Some(self.becomes(*pair, default)),
            _ => None,
        };
        self.inputs.iter().filter_map(line).collect()
    }

    /// The inputs whose range or type is another.
    pub fn changed_inputs(&self) -> Vec<String> {
        let line = |change: &InputChange| match change {
            InputChange::Range(pair) | InputChange::Type(pair) => {
                Some(self.becomes(*pair, Program::input_type_name))
            }
            _ => None,
        };
        self.inputs.iter().filter_map(line).collect()
    }

    pub fn changed_types(&self) -> Vec<String> {
        let line = |pair: &[crate::model::DefId; 2]| {
            let [before, after] = [OLD, NEW].map(|side| {
                let program = self.sides[side].program;
                program.type_name(program[pair[side]].ty)
            });
            format!("{}: {before} becomes {after}", self.name(*pair))
        };
        self.retyped.iter().map(line).collect()
    }

    /// The members and inputs that only one side has, and the results that are new. A list is cut
    /// short after `most` names.
    pub fn only_on(&self, wanted: usize, most: usize) -> Vec<String> {
        let (mut lines, mut inputs, mut listed) = (Vec::new(), Vec::new(), Vec::new());
        for change in &self.inputs {
            match change {
                InputChange::Lone { side, input } if *side == wanted => {
                    inputs.push(self.input_name(wanted, *input))
                }
                InputChange::Members { side, input, members } if *side == wanted => {
                    // Several inputs may be of one type, such as a tile's terrain and its neighbour's.
                    let kind = self.sides[wanted].program[*input].ty.kind();
                    if listed.contains(&(kind, names(members))) {
                        continue;
                    }
                    listed.push((kind, names(members)));
                    let name = self.input_name(wanted, *input);
                    let mut plain = Vec::new();
                    for (index, member) in members.iter().enumerate() {
                        match member.figures.as_ref().filter(|_| index <= most) {
                            Some(figures) => {
                                let figures =
                                    figures_phrase(self.sides[wanted].program, *input, figures);
                                lines.push(format!("{name} {}{figures}", member.name));
                            }
                            None => plain.push(names(members)[index]),
                        }
                    }
                    lines.extend(
                        (!plain.is_empty())
                            .then(|| format!("{name} {}", short_list(&plain, most, "and"))),
                    );
                }
                _ => {}
            }
        }
        if !inputs.is_empty() {
            let noun = if inputs.len() == 1 { "input" } else { "inputs" };
            lines.push(format!("the {noun} {}", short_list(&inputs, most, "and")));
        }
        if wanted == NEW && !self.lone[NEW].is_empty() {
            let results: Vec<&str> = self.lone[NEW].iter().map(|lone| lone.name.as_str()).collect();
            lines.push(format!("the rules or actions {}", short_list(&results, most, "and")));
        }
        lines
    }
}
