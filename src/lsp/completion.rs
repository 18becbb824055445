//! Completion.

use serde_json::{Value, json};

use super::symbols::signature;
use super::wanted::{Wanted, type_of, wanted};
use super::workspace::View;
use crate::model::{DefId, KindId, Role, Symbol, Type};
use crate::syntax::spelled;

// The protocol's numbers for kinds of item.
const FUNCTION: u8 = 3;
const FIELD: u8 = 5;
const VARIABLE: u8 = 6;
const ENUM: u8 = 13;
const KEYWORD: u8 = 14;
const MEMBER: u8 = 20;

pub fn complete(view: &View, offset: usize) -> Value {
    let program = &view.loaded.program;
    let line = &view.file.text[view.file.line_range(view.file.line_index(offset)).start..offset];
    if crate::source::comment_start(line).is_some() || line.matches('"').count() % 2 == 1 {
        return json!([]);
    }
    let kinds = || (0..program.kinds.len() as u32).map(KindId);
    let members = |kind: KindId| {
        (0..program[kind].members.len() as u32).map(move |member| Symbol::Member(kind, member))
    };
    let inputs = || program.input_ids().map(Symbol::Input);
    let bare_members =
        || program.inputs.iter().filter_map(|input| input.ty.kind()).flat_map(members);
    let values = |keep: &dyn Fn(Type) -> bool| {
        let definitions = program
            .definition_ids()
            .filter(|id| matches!(program[*id].role, Role::Let | Role::Rule))
            .map(Symbol::Definition);
        inputs()
            .chain(definitions)
            .filter(|symbol| type_of(program, *symbol).is_some_and(keep))
            .collect::<Vec<_>>()
    };
    let (symbols, words): (Vec<Symbol>, Vec<&str>) = match wanted(view, line, offset) {
        Wanted::Words(words) => (Vec::new(), words),
        Wanted::Types => (kinds().map(Symbol::Kind).collect(), vec!["flag", "set"]),
        Wanted::Members(kind) => (members(kind).collect(), Vec::new()),
        Wanted::Columns(kind) => (
            (0..program[kind].columns.len()).map(|column| Symbol::Column(kind, column)).collect(),
            Vec::new(),
        ),
        Wanted::Settings => (inputs().chain(bare_members()).collect(), Vec::new()),
        Wanted::Listed(per) => {
            let is_about = |id: &DefId| {
                program[*id].role == Role::Let
                    && program[*id].ty == Type::Flag
                    && program[*id].reads == [per]
            };
            let conditions = program.definition_ids().filter(is_about).map(Symbol::Definition);
            (
                program[per].ty.kind().into_iter().flat_map(members).chain(conditions).collect(),
                vec!["when", "last", "round"],
            )
        }
        // A member leads to a number through its cells.
        Wanted::Value(Some(Type::Number)) => {
            (values(&|ty| ty == Type::Number || matches!(ty, Type::Member { .. })), vec!["value"])
        }
        Wanted::Value(_) => (
            values(&|_| true).into_iter().chain(bare_members()).collect(),
            vec!["value", "base", "when", "last", "not", "and", "or", "if", "round"],
        ),
    };
    let item = |symbol: Symbol| {
        let kind = match symbol {
            Symbol::Kind(_) => ENUM,
            Symbol::Member(..) => MEMBER,
            Symbol::Column(..) => FIELD,
            Symbol::Input(_) => VARIABLE,
            Symbol::Definition(_) => FUNCTION,
        };
        let name = program.declaration_of(symbol);
        json!({
            "label": spelled(&name.text),
            "kind": kind,
            "detail": signature(program, symbol),
            "documentation": view.loaded.sources().description(name.span),
        })
    };
    let mut seen = rustc_hash::FxHashSet::default();
    let items = symbols
        .into_iter()
        .map(item)
        .chain(words.into_iter().map(|word| json!({ "label": word, "kind": KEYWORD })));
    items.filter(|item| seen.insert(item["label"].to_string())).collect()
}
