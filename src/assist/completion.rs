//! Completion.

use std::ops::Range;

use super::hover::signature;
use super::wanted::{Wanted, type_of, wanted};
use super::{Category, View, fields, games};
use crate::model::{DefId, KindId, Role, Symbol, Type};
use crate::syntax::spelled;

pub struct Completion {
    /// The text to insert.
    pub label: String,
    pub category: Category,
    /// Its signature, and what its comment says. A keyword has neither.
    pub detail: Option<String>,
    pub description: Option<String>,
    /// The text that it takes the place of, if that may be more than a word.
    pub replaces: Option<Range<usize>>,
}

pub fn complete(view: View, offset: usize) -> Vec<Completion> {
    let mut all =
        if view.is_ours() { in_source(view, offset) } else { games::complete(view, offset) };
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|item| seen.insert(item.label.clone()));
    all
}

fn in_source(view: View, offset: usize) -> Vec<Completion> {
    let program = &view.loaded.program;
    let line = &view.file.text[view.file.line_range(view.file.line_index(offset)).start..offset];
    let is_in_text =
        crate::source::comment_start(line).is_some() || line.matches('"').count() % 2 == 1;
    if is_in_text || !view.is_source() {
        return Vec::new();
    }
    let (fields, is_whole) =
        fields::complete(view, line, offset).map(|it| (it.all, it.is_whole)).unwrap_or_default();
    if is_whole {
        return fields;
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
    let symbols = symbols.into_iter().map(|symbol| offer(view, symbol));
    let words = words.into_iter().map(|word| Completion {
        label: word.to_owned(),
        category: Category::Keyword,
        detail: None,
        description: None,
        replaces: None,
    });
    symbols.chain(words).chain(fields).collect()
}

fn offer(view: View, symbol: Symbol) -> Completion {
    let program = &view.loaded.program;
    let category = match symbol {
        Symbol::Kind(_) => Category::Type,
        Symbol::Member(..) => Category::Member,
        Symbol::Column(..) => Category::Column,
        Symbol::Input(_) => Category::Input,
        Symbol::Definition(id) if program[id].role == Role::Rule => Category::Rule,
        Symbol::Definition(_) => Category::Let,
    };
    let name = program.declaration_of(symbol);
    Completion {
        label: spelled(&name.text),
        category,
        detail: Some(signature(program, symbol)),
        description: Some(view.loaded.sources().description(name.span)),
        replaces: None,
    }
}
