//! Puts some of an input's values into a few words.

use crate::model::{CellValue, InputType, InputValue, KindId, Program, Scalar, SlotId, Type};

/// `prairie`, `no road`, `rebels 50..99`, `terrain not hills or mountains`, `forest terrain`.
/// `others` are the values that it is not.
pub fn describe_values(program: &Program, slot: SlotId, values: &[i32], others: &[i32]) -> String {
    let input = program[slot].input;
    let name = &program[input].name;
    let names = |values: &[i32]| {
        values
            .iter()
            .map(|value| program.show_input(input, &InputValue::One(*value)))
            .collect::<Vec<_>>()
            .join("/")
    };
    match program[input].ty {
        InputType::Flag => format!("{}{name}", if values == [0] { "no " } else { "" }),
        InputType::Set(_) => {
            let member = program.set_member(slot).unwrap_or_default();
            let place =
                if program.inputs_with_member(member).iter().map(|(only, _)| *only).eq([input]) {
                    String::new()
                } else {
                    format!(" in {name}")
                };
            format!("{}{member}{place}", if values == [0] { "no " } else { "" })
        }
        InputType::Range(..) => {
            let runs = values.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
                [first, .., last] => format!("{first}..{last}"),
                _ => names(run),
            });
            format!("{name} {}", runs.collect::<Vec<_>>().join("/"))
        }
        InputType::Member { kind, .. } => {
            let none = [program[kind].none as i32];
            let is_bare =
                |value: &i32| !program.spell(input, &InputValue::One(*value)).contains('=');
            match by_column(program, kind, values, others) {
                _ if values == none => format!("no {name}"),
                _ if others == none && values.len() > 1 => format!("any {name}"),
                Some(column) if values.len() > 2 => format!("{column} {name}"),
                None if values.len() > 3
                    && let Some(column) = by_figure(program, kind, values, others) =>
                {
                    format!("{name} with {column}")
                }
                None if others.len() > 2
                    && values.len() > 3
                    && let Some(column) = by_figure(program, kind, others, values) =>
                {
                    format!("{name} without {column}")
                }
                _ if values.len() > 2 && others.len() < values.len() => {
                    format!("{name} not {}", names(others))
                }
                _ if values.iter().all(is_bare) => names(values),
                _ => format!("{name}={}", names(values)),
            }
        }
    }
}

/// A flag column that is yes for exactly these members, or no for exactly these.
fn by_column(program: &Program, kind: KindId, values: &[i32], others: &[i32]) -> Option<String> {
    let mut flags = program[kind].columns.iter().filter(|column| column.ty == Some(Type::Flag));
    flags.find_map(|column| {
        let all = |members: &[i32], on: bool| {
            members
                .iter()
                .all(|member| column.cells[*member as usize] == CellValue::One(Scalar::flag(on)))
        };
        let (_, prefix) = [(true, ""), (false, "non-")]
            .into_iter()
            .find(|(on, _)| all(values, *on) && all(others, !on))?;
        Some(format!("{prefix}{}", column.name))
    })
}

/// A column named after a member, such as a good, that has a figure for exactly these members.
fn by_figure<'p>(
    program: &'p Program,
    kind: KindId,
    values: &[i32],
    others: &[i32],
) -> Option<&'p str> {
    let mut figures = program[kind].columns.iter().filter(|column| {
        column.ty == Some(Type::Number) && program.members.contains_key(&column.name.text)
    });
    let fits = figures.find(|column| {
        let is_zero = |member: &i32| column.cells[*member as usize] == CellValue::One(Scalar::ZERO);
        !values.iter().any(is_zero) && others.iter().all(is_zero)
    });
    fits.map(|column| column.name.text.as_str())
}
