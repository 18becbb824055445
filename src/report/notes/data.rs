//! The edits, for programs.

use serde::Serialize;

use super::phrases::{described, edit_phrases};
use crate::analysis::diff::{FileEdits, NEW, OLD};
use crate::objects::edits::{Edit, Edited, Fact, State};
use crate::report::{Place, json_location};

#[derive(Serialize)]
pub struct EditJson<'a> {
    kind: &'a str,
    /// As the game's files name it.
    id: &'a str,
    name: &'a str,
    change: &'static str,
    old_name: Option<&'a str>,
    summary: String,
    source: Place,
    fields: Vec<FieldJson<'a>>,
}

#[derive(Serialize)]
struct FieldJson<'a> {
    key: &'a str,
    old: Option<String>,
    new: Option<String>,
    source: Place,
}

fn summary(object: &Edited) -> String {
    let most = usize::MAX - 1;
    if object.state == State::New {
        described(object, most, true)
    } else {
        edit_phrases(object, most)
    }
    .join("; ")
}

fn change(object: &Edited) -> &'static str {
    match object.state {
        State::New => "new",
        State::Removed => "removed",
        State::Kept => "changed",
        State::Renamed(_) => "renamed",
    }
}

pub fn edits_json<'a>(files: &'a FileEdits) -> Vec<EditJson<'a>> {
    let field = |edit: &'a Edit| {
        let [old, new] = edit.0.each_ref().map(|side| side.as_ref().map(Fact::in_full));
        let source =
            json_location(&files.location(if new.is_some() { NEW } else { OLD }, edit.fact().span));
        FieldJson { key: &edit.fact().key, old, new, source }
    };
    let object = |it: &'a Edited| {
        let side = if it.places[NEW].is_empty() { OLD } else { NEW };
        EditJson {
            kind: &it.kind.name,
            id: &it.id,
            name: &it.title,
            change: change(it),
            old_name: if let State::Renamed(old) = &it.state { Some(old) } else { None },
            summary: summary(it),
            source: json_location(&files.location(side, it.places[side][0])),
            fields: it.edits.iter().map(field).collect(),
        }
    };
    files.edits.objects.iter().map(object).collect()
}

/// A line for each edited object, for a sheet.
pub fn flat_rows(files: &FileEdits) -> Vec<String> {
    let row =
        |it: &Edited| format!("{} {} {}: {}", change(it), it.kind.noun, it.title, summary(it));
    files.edits.objects.iter().map(|it| row(it).trim_end_matches([':', ' ']).to_owned()).collect()
}
