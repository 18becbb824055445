//! Hover and go to definition.

use std::ops::Range;

use serde_json::{Value, json};

use super::positions;
use super::workspace::View;
use crate::diagnostic::Location;
use crate::model::{CellValue, KindId, Program, Symbol, Type};
use crate::report::{Document, Table};
use crate::source::Span;
use crate::syntax::ast::{Declaration, Definition, RuleLine};

pub fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn word_at(text: &str, offset: usize) -> Range<usize> {
    text[..offset].trim_end_matches(is_word_part).len()
        ..text.len() - text[offset..].trim_start_matches(is_word_part).len()
}

/// Everything of this name.
pub fn symbols_named<'a>(program: &'a Program, name: &'a str) -> impl Iterator<Item = Symbol> + 'a {
    let members = program
        .members
        .get(name)
        .into_iter()
        .flatten()
        .map(|(kind, member)| Symbol::Member(*kind, *member));
    let columns = (0..).map(KindId).zip(&program.kinds).flat_map(move |(id, kind)| {
        kind.columns
            .iter()
            .enumerate()
            .filter(move |(_, column)| column.name.text == name)
            .map(move |(column, _)| Symbol::Column(id, column))
    });
    let definition =
        program.definition_ids().find(|id| program[*id].name.text == name).map(Symbol::Definition);
    program
        .input_named(name)
        .map(Symbol::Input)
        .into_iter()
        .chain(definition)
        .chain(program.kind_named(name).map(Symbol::Kind))
        .chain(members)
        .chain(columns)
}

/// What the checker resolved here; or in text that it could not read, whatever has the word's name.
fn symbol_at(view: &View, offset: usize) -> Option<(Symbol, Range<usize>)> {
    let program = &view.loaded.program;
    let word = word_at(&view.file.text, offset);
    let span = Span::new(view.id, word.clone());
    let line = view.file.line_range(view.file.line_index(offset));
    if word.is_empty()
        || crate::source::comment_start(&view.file.text[line.start..offset]).is_some()
    {
        return None;
    }
    let resolved = program
        .references
        .iter()
        .filter(|(at, _)| at.contains(span))
        .min_by_key(|(at, _)| at.range().len())
        .map(|(_, symbol)| *symbol);
    let named = || {
        symbols_named(program, &view.file.text[word.clone()])
            .min_by_key(|symbol| !program.declaration_of(*symbol).span.contains(span))
    };
    Some((resolved.or_else(named)?, word.clone()))
}

/// The stage that a `replace`, `remove`, `before` or `after` names, in a layer below.
fn stage_at(view: &View, offset: usize) -> Option<Span> {
    let word = word_at(&view.file.text, offset);
    let keyword = view.file.text[..word.start]
        .trim_end_matches([' ', '\t'])
        .rsplit(|c| !is_word_part(c))
        .next()?;
    ["replace", "remove", "before", "after"].contains(&keyword).then_some(())?;
    stages_of_patched_rule(view, offset)
        .into_iter()
        .rfind(|name| name.text == view.file.text[word.clone()])
        .map(|name| name.span)
}

/// The stages that the layers below give the rule whose `patch` is open here.
pub fn stages_of_patched_rule<'a>(view: &View<'a>, offset: usize) -> Vec<&'a crate::source::Name> {
    use crate::syntax::ast::Edit::{Add, After, Before, Replace};
    let head = view.file.text[..offset]
        .lines()
        .rev()
        .find_map(|line| line.trim_start().strip_prefix("patch "));
    let patched =
        head.and_then(|head| head.split(|c| !is_word_part(c)).find(|word| !word.is_empty()));
    let stack = &view.loaded.stack;
    let mut names = Vec::new();
    let mut collect =
        |steps: &'a [RuleLine]| RuleLine::walk(steps, &mut |step| names.extend(step.name()));
    for declaration in stack.layers[..stack.layer_of(Span::new(view.id, 0..0)).max(1)]
        .iter()
        .flat_map(|layer| &layer.declarations)
    {
        match declaration {
            Declaration::Define(Definition::Rule(rule))
            | Declaration::Replace(Definition::Rule(rule))
                if patched == Some(&rule.name.text) =>
            {
                collect(&rule.steps)
            }
            Declaration::PatchRule { name, edits } if patched == Some(&name.text) => {
                edits
                    .iter()
                    .filter_map(|edit| {
                        if let Replace(_, steps) | Before(_, steps) | After(_, steps) | Add(steps) =
                            edit
                        {
                            Some(steps)
                        } else {
                            None
                        }
                    })
                    .for_each(|steps| collect(steps));
            }
            _ => {}
        }
    }
    names
}

pub fn definition(view: &View, offset: usize) -> Option<Value> {
    let span = stage_at(view, offset)
        .or_else(|| Some(view.loaded.program.declaration_of(symbol_at(view, offset)?.0).span))?;
    view.workspace.location(&Location::of(span, view.loaded.sources()))
}

/// A symbol as a declaration would introduce it.
pub fn signature(program: &Program, symbol: Symbol) -> String {
    let name = program.declaration_of(symbol);
    match symbol {
        Symbol::Input(input) => {
            let default = if program[input].has_default {
                format!(" = {}", program.show_in(&program.defaults(), input))
            } else {
                String::new()
            };
            format!("input {name}: {}{default}", program.input_type_name(input))
        }
        Symbol::Definition(id) => format!(
            "{} {name}: {}",
            if program[id].rule().is_some() { "rule" } else { "let" },
            program.type_name(program[id].ty)
        ),
        Symbol::Kind(kind) => {
            format!("{} {name}", if program[kind].columns.is_empty() { "enum" } else { "table" })
        }
        Symbol::Member(kind, _) => format!("{name}: {}", program[kind].name),
        Symbol::Column(kind, column) => format!(
            "{}.{name}: {}",
            program[kind].name,
            program[kind].columns[column].ty.map_or("?".to_owned(), |ty| program.type_name(ty))
        ),
    }
}

fn table_row(program: &Program, kind: KindId, member: u32) -> Table {
    let cells = program[kind].columns.iter().filter_map(|column| {
        let text = match (column.cells.get(member as usize)?, column.ty?) {
            (CellValue::Set(members), Type::Set(kind)) => program.show_set(kind, members),
            (CellValue::One(value), ty) => program.show(ty, *value),
            _ => return None,
        };
        Some(vec![
            column.grid.iter().chain([&column.name.text]).cloned().collect::<Vec<_>>().join("."),
            text,
        ])
    });
    Table { header: vec!["column".to_owned(), "cell".to_owned()], rows: cells.collect() }
}

pub fn hover(view: &View, offset: usize) -> Option<Value> {
    let (program, sources) = (&view.loaded.program, view.loaded.sources());
    let mut document = Document::default();
    let (code, place) = match (stage_at(view, offset), symbol_at(view, offset)) {
        (Some(stage), _) => {
            let file = sources.file(stage.file);
            (
                sources.phrase(Span::new(
                    stage.file,
                    file.line_range(file.line_index(stage.range().start)),
                )),
                stage,
            )
        }
        (None, Some((symbol, _))) => {
            (signature(program, symbol), program.declaration_of(symbol).span)
        }
        (None, None) => return None,
    };
    document.text(sources.description(place));
    match symbol_at(view, offset)
        .map(|(symbol, _)| symbol)
        .filter(|symbol| program.declaration_of(*symbol).span == place)
    {
        Some(Symbol::Member(kind, member)) if !program[kind].columns.is_empty() => {
            document.table(table_row(program, kind, member))
        }
        Some(Symbol::Kind(kind)) => {
            document.text(crate::diagnostic::short_list(&program[kind].members, 40, "and"))
        }
        Some(Symbol::Definition(id)) if program[id].rule().is_none() => {
            document.text(sources.phrase(program[id].text))
        }
        _ => {}
    }
    let text =
        format!("```yield\n{}\n```\n\n{}", code.replace('`', "'"), document.to_markdown().trim());
    Some(json!({
        "contents": { "kind": "markdown", "value": text },
        "range": positions::range(view.file, &word_at(&view.file.text, offset)),
    }))
}
