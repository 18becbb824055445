//! Keeps a mod working when its base has since gained a name that the mod declares itself.
//!
//! The base's manifest lists such names. Where one clashes, the base is parsed again with the first
//! letter of that name in the other case, which leaves every place in its text as it was.

use rustc_hash::FxHashSet;

use super::Details;
use crate::diagnostic::{Code, Finding, Findings};
use crate::layering::Layer;
use crate::source::{Name, Sources, comment_start};
use crate::syntax;
use crate::syntax::ast::{Declaration, Definition, Edit, Grid, RuleLine};

/// A name that a layer declares. A column's name clashes only within its table.
struct Declared<'a> {
    name: &'a Name,
    table_of_column: Option<&'a str>,
    type_of_member: Option<&'a str>,
}

fn labels<'a>(lines: &'a [RuleLine], names: &mut Vec<&'a Name>) {
    RuleLine::walk(lines, &mut |line| {
        names.extend(match line {
            RuleLine::Stage(stage) => stage.label.as_ref(),
            other => other.name(),
        });
    });
}

fn declared(declarations: &[Declaration]) -> Vec<Declared<'_>> {
    let (mut names, mut members, mut grids): (Vec<&Name>, Vec<(&Name, &Name)>, Vec<&Grid>) =
        Default::default();
    for declaration in declarations {
        match declaration {
            Declaration::Enum { name, members: own }
            | Declaration::AddMembers { name, members: own } => {
                names.extend(matches!(declaration, Declaration::Enum { .. }).then_some(name));
                members.extend(own.iter().map(|member| (name, member)));
            }
            Declaration::Table(grid) | Declaration::AddRows(grid) => {
                if matches!(declaration, Declaration::Table(_)) {
                    names.push(&grid.table);
                    grids.push(grid);
                }
                members.extend(grid.rows.iter().map(|row| (&grid.table, &row.member)));
            }
            Declaration::Columns(grid) => grids.push(grid),
            Declaration::Define(Definition::Input(input)) => names.push(&input.name),
            Declaration::Define(Definition::Let(binding)) => names.push(&binding.name),
            Declaration::Define(Definition::Action(action)) => names.push(&action.name),
            Declaration::Define(Definition::Never(never)) => names.extend(&never.label),
            Declaration::Define(Definition::Rule(rule)) => {
                names.push(&rule.name);
                labels(&rule.steps, &mut names);
            }
            Declaration::Replace(Definition::Rule(rule)) => labels(&rule.steps, &mut names),
            Declaration::PatchRule { edits, .. } => {
                for edit in edits {
                    match edit {
                        // A replacement may well keep the label of the stage that it replaces.
                        Edit::Replace(target, lines) => {
                            labels(lines, &mut names);
                            names
                                .retain(|name| name.text != target.text || name.span < target.span);
                        }
                        Edit::Before(_, lines) | Edit::After(_, lines) | Edit::Add(lines) => {
                            labels(lines, &mut names)
                        }
                        Edit::Remove(_) => {}
                    }
                }
            }
            _ => {}
        }
    }
    let plain = |name| Declared { name, table_of_column: None, type_of_member: None };
    let mut all: Vec<Declared> = names.into_iter().map(plain).collect();
    all.extend(
        members
            .into_iter()
            .map(|(kind, member)| Declared { type_of_member: Some(&kind.text), ..plain(member) }),
    );
    for grid in grids {
        let columns = grid.header.iter().flatten().map(|column| &column.name);
        let names: Vec<&Name> =
            grid.name.as_ref().map_or_else(|| columns.collect(), |name| vec![name]);
        all.extend(
            names
                .into_iter()
                .map(|name| Declared { table_of_column: Some(&grid.table.text), ..plain(name) }),
        );
    }
    all
}

fn in_other_case(name: &str) -> String {
    let mut letters = name.chars();
    let swapped = |c: char| {
        if c.is_ascii_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() }
    };
    letters.next().map(swapped).into_iter().chain(letters).collect()
}

/// The text with each of these words in the other case, outside quotes and comments.
fn renamed(text: &str, words: &FxHashSet<String>) -> String {
    let is_break = |c: char| !c.is_alphanumeric() && c != '_';
    let mut result = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let (code, comment) = line.split_at(comment_start(line).unwrap_or(line.len()));
        let mut in_quotes = false;
        for piece in code.split_inclusive(is_break) {
            let word = piece.trim_end_matches(is_break);
            result += &if words.contains(word) && !in_quotes {
                in_other_case(piece)
            } else {
                piece.to_owned()
            };
            in_quotes ^= piece.ends_with('"');
        }
        result += comment;
    }
    result
}

/// The base's added names that a later layer declares too, with that layer and its declaration.
fn clashes(layers: &[Layer], base: usize, added: &[String]) -> Vec<(usize, Name)> {
    let is_added = |name: &str| added.iter().any(|other| other == name);
    let all = declared(&layers[base].declarations);
    // The members of an added type are added too, unless an older type has the same.
    let is_old_member = |name: &Name| {
        all.iter().any(|one| {
            one.name.text == name.text && one.type_of_member.is_some_and(|kind| !is_added(kind))
        })
    };
    let is_gained = |one: &&Declared| {
        is_added(&one.name.text)
            || (one.type_of_member.is_some_and(is_added) && !is_old_member(one.name))
    };
    let gained: Vec<&Declared> = all.iter().filter(is_gained).collect();
    let mut found = Vec::new();
    for (index, layer) in layers.iter().enumerate().skip(base + 1) {
        for own in declared(&layer.declarations) {
            let clashes = |other: &&Declared| {
                let are_members_apart = own
                    .type_of_member
                    .zip(other.type_of_member)
                    .is_some_and(|(one, other)| one != other);
                other.name.text == own.name.text
                    && other.table_of_column == own.table_of_column
                    && !are_members_apart
            };
            if gained.iter().any(clashes) {
                found.push((index, own.name.clone()));
            }
        }
    }
    found
}

pub fn give_way(
    layers: &mut [Layer],
    details: &[Details],
    sources: &Sources,
    findings: &mut Findings,
) {
    let mut words: Vec<FxHashSet<String>> = vec![FxHashSet::default(); layers.len()];
    for (base, details) in details.iter().enumerate().take(layers.len().saturating_sub(1)) {
        for (layer, name) in clashes(layers, base, &details.manifest.added_names) {
            let message = format!("`{}` now has a `{name}` of its own", layers[base].name);
            findings.push(
                Finding::new(Code::ShadowedName, name.span, message)
                    .label("this one is used")
                    .note(format!("the base's goes by `{}` here", in_other_case(&name.text)))
                    .help("to change the base's, use `replace` or `patch`; to have both, rename this one"),
            );
            words[base..layer].iter_mut().for_each(|words| _ = words.insert(name.text.clone()));
        }
    }
    for ((layer, details), words) in layers.iter_mut().zip(details).zip(words) {
        if !words.is_empty() {
            let parse = |file: &crate::source::FileId| {
                syntax::parse(
                    *file,
                    &renamed(&sources.file(*file).text, &words),
                    &mut Findings::default(),
                )
            };
            layer.declarations = details.source_files.iter().flat_map(parse).collect();
        }
    }
}
