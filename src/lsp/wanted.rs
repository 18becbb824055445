//! What belongs at the cursor. The line is usually unfinished, so it goes by the words before it.

use super::symbols::{is_word_part, stages_of_patched_rule, symbols_named};
use super::workspace::View;
use crate::model::{InputId, KindId, Program, Role, Symbol, Type};
use crate::syntax::DECLARATION_WORDS;

pub enum Wanted<'a> {
    Words(Vec<&'a str>),
    Types,
    Members(KindId),
    Columns(KindId),
    Settings,
    /// What may stand in the list of a rule that is `per` this input.
    Listed(InputId),
    /// Anything of a type, or anything at all.
    Value(Option<Type>),
}

pub fn type_of(program: &Program, symbol: Symbol) -> Option<Type> {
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

pub fn wanted<'a>(view: &View<'a>, line: &str, offset: usize) -> Wanted<'a> {
    let program = &view.loaded.program;
    let before = line.trim_end_matches(is_word_part);
    let head = before.trim();
    let last_word = head.rsplit(|c| !is_word_part(c)).next().unwrap_or_default();
    let above = &view.file.text[..offset - line.len()];
    if let Some(wanted) = in_construct(program, above, before) {
        return wanted;
    }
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
    let block = open_block(above);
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
        (_, _, Some(kind)) => in_row(program, kind, above, before),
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
        _ => in_stage_list(program, above, head).map_or(Wanted::Value(None), Wanted::Listed),
    }
}

fn kind_of(ty: Type) -> Option<KindId> {
    if let Type::Member { kind, .. } | Type::Set(kind) = ty { Some(kind) } else { None }
}

/// After `Type.`, `table[`, `replace let` and the like, or at a case of a `match`.
fn in_construct<'a>(program: &'a Program, above: &str, before: &str) -> Option<Wanted<'a>> {
    let head = before.trim();
    let last_name = |text: &str| program.kind_named(text.rsplit(|c| !is_word_part(c)).next()?);
    if let Some(kind) = before.strip_suffix('.').and_then(last_name) {
        return Some(Wanted::Members(kind));
    }
    let inputs = || program.inputs.iter();
    if let Some(table) = before.strip_suffix('[').filter(|text| text.ends_with(is_word_part)) {
        let columns = &program[kind_of(type_before(program, table)?)?].columns;
        let has_columns = |kind: KindId| {
            program[kind]
                .member_names()
                .all(|name| columns.iter().any(|column| column.name.text == name))
        };
        let indexes = inputs().filter(|input| input.ty.kind().is_some_and(has_columns));
        return Some(Wanted::Words(indexes.map(|input| input.name.text.as_str()).collect()));
    }
    let named = |role: Role| {
        program
            .definitions
            .iter()
            .filter(move |one| one.role == role)
            .map(|one| one.name.text.as_str())
            .collect()
    };
    match head {
        "replace let" => return Some(Wanted::Words(named(Role::Let))),
        "replace rule" => return Some(Wanted::Words(named(Role::Rule))),
        "replace input" | "replace default" => {
            return Some(Wanted::Words(inputs().map(|input| input.name.text.as_str()).collect()));
        }
        "replace action" | "remove action" => {
            return Some(Wanted::Words(
                program.actions.iter().map(|action| action.name.text.as_str()).collect(),
            ));
        }
        _ => {}
    }
    let opening = if head.contains('{') { head } else { open_block(above)?.0 };
    let (subject, cases) = opening.rsplit_once("match ")?.1.split_once('{')?;
    let is_at_case = !cases.contains('}') && (head.is_empty() || head.ends_with(['{', ',']));
    kind_of(type_before(program, subject)?).filter(|_| is_at_case).map(Wanted::Members)
}

/// A row starts with a member, and each cell after it has its column's type.
fn in_row<'a>(program: &Program, kind: KindId, above: &str, before: &str) -> Wanted<'a> {
    let cell = before.split_whitespace().count() - usize::from(before.ends_with('+'));
    let header = above.lines().rev().find(|line| line.split_whitespace().next() == Some("name"));
    let heading = header.and_then(|header| header.split_whitespace().nth(cell)?.split(':').next());
    let column = program[kind]
        .columns
        .iter()
        .find(|column| cell > 0 && Some(column.name.text.as_str()) == heading);
    match column.map(|column| column.ty) {
        None => Wanted::Members(kind),
        Some(Some(Type::Flag)) => Wanted::Words(vec!["yes", "no"]),
        Some(ty) => ty.and_then(kind_of).map_or(Wanted::Words(Vec::new()), Wanted::Members),
    }
}

/// The enclosing rule's `per` input, if the cursor follows a stage's number or an item of its list.
fn in_stage_list(program: &Program, above: &str, head: &str) -> Option<InputId> {
    let stage = head.rsplit('{').next()?;
    let is_open = stage.contains("when") || stage.matches('(').count() > stage.matches(')').count();
    let amount = stage.rsplit([' ', '+', '-', 'x']).next()?.trim_end_matches('%');
    let follows = stage.ends_with(',') || amount.parse::<f64>().is_ok();
    let opening = std::iter::once(head).chain(above.lines().rev()).map(str::trim).find(|line| {
        DECLARATION_WORDS.iter().any(|word| {
            *word != "add" && *word != "replace" && line.split(' ').next() == Some(word)
        }) || line.starts_with("replace rule ")
    })?;
    let name = opening.strip_prefix("patch ").or_else(|| Some(opening.split_once("rule ")?.1))?;
    program[program.definition_named(name.split(|c| !is_word_part(c)).next()?)?]
        .per()
        .filter(|_| follows && !is_open)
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
