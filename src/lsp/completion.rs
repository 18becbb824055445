//! Completion. The line is usually unfinished, so it goes by the words before the cursor.

use serde_json::{Value, json};

use super::symbols::{is_word_part, signature, stages_of_patched_rule, symbols_named};
use super::workspace::View;
use crate::model::{KindId, Program, Role, Symbol, Type};
use crate::syntax::{DECLARATION_WORDS, spelled};

// The protocol's numbers for kinds of item.
const FUNCTION: u8 = 3;
const FIELD: u8 = 5;
const VARIABLE: u8 = 6;
const ENUM: u8 = 13;
const KEYWORD: u8 = 14;
const MEMBER: u8 = 20;

/// What belongs at the cursor.
enum Wanted<'a> {
    Words(Vec<&'a str>),
    Types,
    Members(KindId),
    Columns(KindId),
    Settings,
    /// Anything of a type, or anything at all.
    Value(Option<Type>),
}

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

fn type_of(program: &Program, symbol: Symbol) -> Option<Type> {
    match symbol {
        Symbol::Input(input) => Some(program[input].ty.value_type()),
        Symbol::Definition(id) => Some(program[id].ty),
        Symbol::Member(kind, _) | Symbol::Kind(kind) => {
            Some(Type::Member { kind, optional: false })
        }
        Symbol::Column(kind, column) => program[kind].columns[column].ty,
    }
}

/// The type of the name or cell that `text` ends with.
fn type_before(program: &Program, text: &str) -> Option<Type> {
    let path = text.trim_end().rsplit(|c| !is_word_part(c) && c != '.').next()?;
    let mut names = path.split('.');
    let first = type_of(program, symbols_named(program, names.next()?).next()?)?;
    names.try_fold(first, |ty, name| match ty {
        Type::Member { kind, .. } => program[kind]
            .columns
            .iter()
            .find(|column| column.name.text == name)
            .map_or(Some(ty), |column| column.ty),
        _ => None,
    })
}

fn wanted<'a>(view: &View<'a>, line: &str, offset: usize) -> Wanted<'a> {
    let program = &view.loaded.program;
    let before = line.trim_end_matches(is_word_part);
    let head = before.trim();
    let last_word = head.rsplit(|c| !is_word_part(c)).next().unwrap_or_default();
    if let Some(Type::Member { kind, .. }) =
        before.strip_suffix('.').and_then(|owner| type_before(program, owner))
    {
        return Wanted::Columns(kind);
    }
    let listed = head
        .rsplit_once('[')
        .filter(|(_, rest)| !rest.contains(']'))
        .and_then(|(start, _)| start.trim_end().strip_suffix(" in"))
        .map(|start| start.trim_end_matches(" not"));
    let compared =
        listed.or_else(|| ["==", "!=", "=", "+"].iter().find_map(|sign| head.strip_suffix(sign)));
    match compared
        .filter(|_| !head.starts_with("let ") || head.matches('=').count() > 1 || listed.is_some())
        .and_then(|left| {
            type_before(
                program,
                left.rsplit_once('=')
                    .filter(|_| head.ends_with('+'))
                    .map_or(left, |(input, _)| input),
            )
        }) {
        Some(Type::Member { kind, .. } | Type::Set(kind))
            if !head.ends_with('+') || head.starts_with("expect") || head.starts_with("sets") =>
        {
            return Wanted::Members(kind);
        }
        Some(Type::Flag) if !head.ends_with('+') => return Wanted::Words(vec!["yes", "no"]),
        _ => {}
    }
    let block = open_block(&view.file.text[..offset - line.len()]);
    let grid = block.and_then(|(opening, _)| {
        program.kind_named(opening.split_whitespace().nth(1)?.trim_end_matches('{'))
    });
    match (last_word, block, grid) {
        ("extends", ..) => Wanted::Words(crate::load::builtin::builtin_names().collect()),
        ("replace" | "remove" | "before" | "after", Some(_), _) => Wanted::Words(
            stages_of_patched_rule(view, offset)
                .into_iter()
                .map(|name| name.text.as_str())
                .collect(),
        ),
        ("patch", None, _) => Wanted::Words(
            program
                .kinds
                .iter()
                .map(|kind| kind.name.text.as_str())
                .chain(
                    program
                        .definitions
                        .iter()
                        .filter(|one| one.role == Role::Rule)
                        .map(|rule| rule.name.text.as_str()),
                )
                .collect(),
        ),
        ("add" | "columns", None, _) => Wanted::Types,
        _ if head.starts_with("input ") && (head.ends_with(':') || last_word == "of") => {
            Wanted::Types
        }
        _ if head.starts_with("expect ") && (head.contains(" at ") || last_word == "at") => {
            Wanted::Settings
        }
        (_, Some((_, true)), Some(kind)) => Wanted::Columns(kind),
        (_, _, Some(kind)) => Wanted::Members(kind),
        (_, None, _) if head.is_empty() => Wanted::Words(DECLARATION_WORDS.to_vec()),
        (_, Some((opening, _)), _) if head.is_empty() && opening.starts_with("patch ") => {
            Wanted::Words(vec!["replace", "remove", "before", "after", "add"])
        }
        (_, Some((opening, _)), _) if head.is_empty() && opening.contains("action ") => {
            Wanted::Words(vec!["needs", "takes", "sets"])
        }
        _ if head.ends_with(['+', '-', '*', '/', '<', '>'])
            || head.ends_with(">=")
            || head.ends_with("<=")
            || ["x", "least", "most", "takes"].contains(&last_word) =>
        {
            Wanted::Value(Some(Type::Number))
        }
        _ => Wanted::Value(None),
    }
}

/// The line that opens the innermost block still open after `text`, and whether that block is empty so far.
fn open_block(text: &str) -> Option<(&str, bool)> {
    let (mut depth, mut is_empty) = (0_usize, true);
    for line in text
        .lines()
        .rev()
        .map(|line| line[..crate::source::comment_start(line).unwrap_or(line.len())].trim())
    {
        for brace in line.chars().rev().filter(|c| "{}".contains(*c)) {
            match depth.checked_sub(1) {
                _ if brace == '}' => depth += 1,
                Some(outer) => depth = outer,
                None => return Some((line, is_empty)),
            }
        }
        is_empty &= line.is_empty();
    }
    None
}
