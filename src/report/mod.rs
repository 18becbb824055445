//! Words and draws what the analyses found. Nothing here prints; the command line does.

pub mod compare;
pub mod diff;
mod document;
pub mod escape;
pub mod eval;
pub mod findings;
pub mod fit;
pub mod grid;
pub mod html;
pub mod plan;
pub mod show;
pub mod verify;

use serde_json::{Value, json};

pub use document::{Document, Table};

use crate::diagnostic::Location;
use crate::model::{InputId, InputType, InputValue, Program, Scalar, Situation, Type};

/// A command's result, ready for any format.
pub struct Report {
    pub document: Document,
    /// For CSV, if the document's first table would not serve.
    pub flat: Option<Table>,
    pub json: Value,
}

/// A whole number is a JSON number, a fraction is text such as `"1/3"`, and no value is `null`.
pub fn json_number(value: Scalar) -> Value {
    match value.as_whole() {
        Some(whole) => json!(whole),
        None if value.is_fault() => Value::Null,
        None => json!(value.to_string()),
    }
}

pub fn json_value(program: &Program, ty: Type, value: Scalar) -> Value {
    match ty {
        Type::Flag if !value.is_fault() => json!(value != Scalar::ZERO),
        Type::Member { .. } if !value.is_fault() => json!(program.show(ty, value)),
        _ => json_number(value),
    }
}

pub fn json_input(program: &Program, input: InputId, value: &InputValue) -> Value {
    match (value, program[input].ty) {
        (InputValue::Members(members), InputType::Set(kind)) => {
            members.iter().map(|member| program[kind].member_name(*member as usize)).collect()
        }
        (InputValue::One(value), ty) => {
            json_value(program, ty.value_type(), Scalar::whole((*value).into()))
        }
        _ => Value::Null,
    }
}

/// Some inputs' values, by name.
pub fn json_settings(
    program: &Program,
    situation: &Situation,
    inputs: impl IntoIterator<Item = InputId>,
) -> Value {
    inputs
        .into_iter()
        .map(|input| {
            (
                program[input].name.text.clone(),
                json_input(program, input, &situation.get(program, input)),
            )
        })
        .collect()
}

pub fn json_location(location: &Location) -> Value {
    let (end_line, end_column) = location.end();
    json!({
        "file": location.file(),
        "line": location.line(),
        "column": location.column(),
        "end_line": end_line,
        "end_column": end_column,
    })
}

/// Digits in groups of three.
pub fn with_commas(count: &impl ToString) -> String {
    let digits = count.to_string();
    let groups: Vec<&str> =
        digits.as_bytes().rchunks(3).rev().filter_map(|group| str::from_utf8(group).ok()).collect();
    groups.join(",")
}
