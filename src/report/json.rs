//! The pieces that the commands' JSON shares. A struct's fields are its keys, in their order.

use indexmap::IndexMap;
use serde::Serialize;

use crate::diagnostic::Location;
use crate::model::{InputId, InputType, InputValue, Program, Scalar, Situation, Type};

/// The value of a rule or an input.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Datum {
    Nothing,
    Flag(bool),
    Whole(i64),
    /// A member's name, or a fraction such as `1/3`.
    Text(String),
    Members(Vec<String>),
}

/// Values by name.
pub type Data = IndexMap<String, Datum>;

#[derive(Serialize)]
pub struct Place {
    file: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

pub fn to_json(output: &impl Serialize) -> serde_json::Value {
    serde_json::to_value(output).expect("every key is text")
}

pub fn json_number(value: Scalar) -> Datum {
    match value.as_whole() {
        Some(whole) => Datum::Whole(whole),
        None if value.is_fault() => Datum::Nothing,
        None => Datum::Text(value.to_string()),
    }
}

pub fn json_value(program: &Program, ty: Type, value: Scalar) -> Datum {
    match ty {
        Type::Flag if !value.is_fault() => Datum::Flag(value != Scalar::ZERO),
        Type::Member { .. } if !value.is_fault() => Datum::Text(program.show(ty, value)),
        _ => json_number(value),
    }
}

pub fn json_input(program: &Program, input: InputId, value: &InputValue) -> Datum {
    match (value, program[input].ty) {
        (InputValue::Members(members), InputType::Set(kind)) => {
            let name = |member: &u32| program[kind].member_name(*member as usize).to_owned();
            Datum::Members(members.iter().map(name).collect())
        }
        (InputValue::One(value), ty) => {
            json_value(program, ty.value_type(), Scalar::whole((*value).into()))
        }
        _ => Datum::Nothing,
    }
}

/// Some inputs' values, by name.
pub fn json_settings(
    program: &Program,
    situation: &Situation,
    inputs: impl IntoIterator<Item = InputId>,
) -> Data {
    let setting = |input: InputId| {
        let value = json_input(program, input, &situation.get(program, input));
        (program[input].name.text.clone(), value)
    };
    inputs.into_iter().map(setting).collect()
}

pub fn json_location(location: &Location) -> Place {
    let (end_line, end_column) = location.end();
    Place {
        file: location.file().to_owned(),
        line: location.line(),
        column: location.column(),
        end_line,
        end_column,
    }
}
