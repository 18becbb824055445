//! What belongs at the cursor. The line is usually unfinished, so it goes by the words before it.

use super::names::symbols_named;
use super::{View, is_word_part};
use crate::model::{InputId, KindId, Program, Role, Symbol, Type};
use crate::source::Span;
use crate::syntax::DECLARATION_WORDS;
use crate::syntax::ast::{Declaration, Definition, Edit, RuleLine};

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
    let first = type_of(program, *symbols_named(program, names.next()?).first()?)?;
    names.try_fold(first, |ty, name| match ty {
        Type::Member { kind, .. } => program[kind]
            .columns
            .iter()
            .find(|column| column.name.text == name)
            .map_or(Some(ty), |column| column.ty),
        _ => None,
    })
}

pub fn wanted<'a>(view: View<'a>, line: &str, offset: usize) -> Wanted<'a> {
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
    if let Some(wanted) = compared(program, head) {
        return wanted;
    }
    let block = open_block(above);
    let grid = block.and_then(|Block { opening, .. }| {
        program.kind_named(opening.split_whitespace().nth(1)?.trim_end_matches('{'))
    });
    match (last_word, block, grid) {
        ("extends", ..) => Wanted::Words(crate::load::builtin::builtin_names().collect()),
        ("replace" | "remove" | "before" | "after", Some(_), _) => {
            Wanted::Words(stages_of_patched_rule(view, offset))
        }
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
        ("remove", None, _) => Wanted::Words(vec!["never", "action"]),
        _ if head.starts_with("input ") && (head.ends_with(':') || last_word == "of") => {
            Wanted::Types
        }
        _ if head.starts_with("expect ") && (head.contains(" at ") || last_word == "at") => {
            Wanted::Settings
        }
        (_, Some(Block { is_empty: true, .. }), Some(kind)) => Wanted::Columns(kind),
        (_, _, Some(kind)) => in_row(program, kind, above, before),
        (_, None, _) if head.is_empty() => Wanted::Words(DECLARATION_WORDS.to_vec()),
        (_, Some(block), _) if head.is_empty() && block.opening.starts_with("patch action ") => {
            Wanted::Words(vec!["needs", "takes", "sets", "remove"])
        }
        (_, Some(block), _) if head.is_empty() && block.opening.starts_with("patch ") => {
            Wanted::Words(vec!["replace", "remove", "before", "after", "add"])
        }
        (_, Some(block), _) if head.is_empty() && block.opening.contains("action ") => {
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

/// After `river ==`, `river in [` or `techs=a+`: the values of what stands on the left.
fn compared<'a>(program: &Program, head: &str) -> Option<Wanted<'a>> {
    let listed = head
        .rsplit_once('[')
        .filter(|(_, rest)| !rest.contains(']'))
        .and_then(|(start, _)| start.trim_end().strip_suffix(" in"))
        .map(|start| start.trim_end_matches(" not"));
    // A let's own `=` compares nothing.
    if listed.is_none() && head.starts_with("let ") && head.matches('=').count() <= 1 {
        return None;
    }
    let mut left = listed
        .or_else(|| ["==", "!=", "=", "+"].iter().find_map(|sign| head.strip_suffix(sign)))?;
    let is_joining = head.ends_with('+');
    if is_joining && let Some((input, _)) = left.rsplit_once('=') {
        left = input;
    }
    match type_before(program, left)? {
        Type::Member { kind, .. } | Type::Set(kind)
            if !is_joining || head.starts_with("expect") || head.starts_with("sets") =>
        {
            Some(Wanted::Members(kind))
        }
        Type::Flag if !is_joining => Some(Wanted::Words(vec!["yes", "no"])),
        _ => None,
    }
}

/// The stages that the layers below give the rule whose `patch` is open here.
fn stages_of_patched_rule(view: View<'_>, offset: usize) -> Vec<&str> {
    let mut above = view.file.text[..offset].lines().rev();
    let head = above.find_map(|line| line.trim_start().strip_prefix("patch "));
    let patched =
        head.and_then(|head| head.split(|c| !is_word_part(c)).find(|word| !word.is_empty()));
    let stack = &view.loaded.stack;
    let below = &stack.layers[..stack.layer_of(Span::new(view.id, 0..0)).max(1)];
    let mut blocks: Vec<&[RuleLine]> = Vec::new();
    for declaration in below.iter().flat_map(|layer| &layer.declarations) {
        match declaration {
            Declaration::Define(Definition::Rule(rule))
            | Declaration::Replace(Definition::Rule(rule))
                if patched == Some(&rule.name.text) =>
            {
                blocks.push(&rule.steps)
            }
            Declaration::PatchRule { name, edits } if patched == Some(&name.text) => {
                use Edit::{Add, After, Before, Replace};
                for edit in edits {
                    if let Replace(_, steps) | Before(_, steps) | After(_, steps) | Add(steps) =
                        edit
                    {
                        blocks.push(steps);
                    }
                }
            }
            _ => {}
        }
    }
    let mut names = Vec::new();
    for steps in blocks {
        RuleLine::walk(steps, &mut |step| names.extend(step.name().map(|name| name.text.as_str())));
    }
    names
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
        "replace action" | "remove action" | "patch action" => {
            return Some(Wanted::Words(
                program.actions.iter().map(|action| action.name.text.as_str()).collect(),
            ));
        }
        _ => {}
    }
    let opening = if head.contains('{') { head } else { open_block(above)?.opening };
    let (subject, cases) = opening.rsplit_once("match ")?.1.split_once('{')?;
    let is_at_case = !cases.contains('}') && (head.is_empty() || head.ends_with(['{', ',']));
    if is_at_case { kind_of(type_before(program, subject)?).map(Wanted::Members) } else { None }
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
    if is_open || !follows {
        return None;
    }
    let opening = std::iter::once(head).chain(above.lines().rev()).map(str::trim).find(|line| {
        DECLARATION_WORDS.iter().any(|word| {
            *word != "add" && *word != "replace" && line.split(' ').next() == Some(word)
        }) || line.starts_with("replace rule ")
    })?;
    let name = opening.strip_prefix("patch ").or_else(|| Some(opening.split_once("rule ")?.1))?;
    program[program.definition_named(name.split(|c| !is_word_part(c)).next()?)?].per()
}

#[derive(Clone, Copy)]
pub struct Block<'a> {
    /// The line with its `{`.
    pub opening: &'a str,
    pub is_empty: bool,
}

/// The innermost block that is still open after `text`.
pub fn open_block(text: &str) -> Option<Block<'_>> {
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
                None => return Some(Block { opening: line, is_empty }),
            }
        }
        is_empty &= line.is_empty();
    }
    None
}
