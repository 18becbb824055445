//! Hover and go to definition.

use std::ops::Range;

use super::names::{Names, Scope, Thing, symbols_named};
use super::{View, games, is_word_part};
use crate::diagnostic::{Location, short_list};
use crate::model::{CellValue, KindId, Program, Symbol, Type};
use crate::report::{Document, Table};
use crate::source::{Span, comment_start};

pub struct Hover {
    /// The word that it is about.
    pub range: Range<usize>,
    /// How the thing is declared, as `.yield` text.
    pub signature: String,
    pub about: String,
    /// Its row, members or definition.
    pub details: Document,
    pub declared: Option<Span>,
}

impl Hover {
    pub fn markdown(&self) -> String {
        let mut about = Document::default();
        about.text(&self.about);
        let parts = [&about, &self.details].map(Document::to_markdown);
        format!("{}\n\n{}", parts[0].trim(), parts[1].trim()).trim().to_owned()
    }
}

/// What a word stands for.
struct Meaning {
    word: Range<usize>,
    declared: Span,
    /// Stages, actions, grids and labels are not among the program's symbols.
    symbol: Option<Symbol>,
}

fn meaning(view: View, offset: usize) -> Option<Meaning> {
    let (program, stack) = (&view.loaded.program, &view.loaded.stack);
    let names = Names::quick(view.loaded);
    let Some(mention) = names.at(view.id, offset) else { return guess(view, offset) };
    let (thing, word) = (&mention.thing, mention.word.span);
    let mut symbols = symbols_named(program, &thing.name).into_iter();
    if let Some(symbol) = symbols.find(|symbol| Thing::of(program, *symbol) == *thing) {
        let declared = program.declaration_of(symbol).span;
        return Some(Meaning { word: word.range(), declared, symbol: Some(symbol) });
    }
    // A patch names the stage as the layers below leave it, even if it then writes a new one.
    let all: Vec<Span> = names.declarations(thing).map(|mention| mention.word.span).collect();
    let is_stage = matches!(thing.scope, Scope::Stages { .. });
    let below = all.iter().rfind(|span| is_stage && stack.layer_of(**span) < stack.layer_of(word));
    let declared = if all.contains(&word) { word } else { *below.or(all.first())? };
    Some(Meaning { word: word.range(), declared, symbol: None })
}

/// In a line that could not be read, whatever has the word's name.
fn guess(view: View, offset: usize) -> Option<Meaning> {
    let (program, text) = (&view.loaded.program, &view.file.text);
    let word = text[..offset].trim_end_matches(is_word_part).len()
        ..text.len() - text[offset..].trim_start_matches(is_word_part).len();
    let line = view.file.line_range(view.file.line_index(offset));
    if !view.is_source() || comment_start(&text[line.start..offset]).is_some() {
        return None;
    }
    let symbol = *symbols_named(program, &text[word.clone()]).first()?;
    Some(Meaning { word, declared: program.declaration_of(symbol).span, symbol: Some(symbol) })
}

pub fn definition(view: View, offset: usize) -> Option<Location> {
    Some(Location::of(hover(view, offset)?.declared?, view.loaded.sources()))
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

pub fn hover(view: View, offset: usize) -> Option<Hover> {
    if !view.is_ours() {
        return games::hover(view, offset);
    }
    let (program, sources) = (&view.loaded.program, view.loaded.sources());
    let Meaning { word, declared, symbol } = meaning(view, offset)?;
    let mut document = Document::default();
    match symbol {
        Some(Symbol::Member(kind, member)) if !program[kind].columns.is_empty() => {
            document.table(table_row(program, kind, member))
        }
        Some(Symbol::Kind(kind)) => document.text(short_list(&program[kind].members, 40, "and")),
        Some(Symbol::Definition(id)) if program[id].rule().is_none() => {
            document.text(sources.phrase(program[id].text))
        }
        _ => {}
    }
    let signature = match symbol {
        Some(symbol) => signature(program, symbol),
        None => {
            let file = sources.file(declared.file);
            let line = file.line_range(file.line_index(declared.range().start));
            sources.phrase(Span::new(declared.file, line)).trim_end_matches([' ', '{']).to_owned()
        }
    };
    let about = sources.description(declared);
    Some(Hover { range: word, signature, about, details: document, declared: Some(declared) })
}
