//! Release notes: what was edited in a game's own files, and what that does on tiles.

mod data;
mod phrases;

use indexmap::IndexMap;

pub use self::data::{EditJson, edits_json, flat_rows};
use self::phrases::{described, edit_phrases};
use super::Document;
use super::words::{Wording, capitalised, example_sentence};
use crate::analysis::chart::Outline;
use crate::analysis::diff::{Cause, Comparison, Effect, FileEdits, NEW, What};
use crate::diagnostic::{counted, list, short_list};
use crate::objects::Scope;
use crate::objects::edits::{Edited, State};

/// The names in one line, and the examples under it, that are shown without `--all`.
const MOST_NAMES: usize = 20;
const MOST_EXAMPLES: usize = 2;
/// An edit that this many objects have gets one line.
const SHARED: usize = 3;

pub struct Notes {
    /// By the kind of their objects.
    pub sections: IndexMap<String, Vec<Line>>,
    pub remarks: Vec<String>,
}

pub struct Line {
    pub subject: String,
    pub edits: String,
    pub examples: Vec<String>,
}

impl Line {
    fn text(&self) -> String {
        match (self.subject.is_empty(), self.edits.is_empty()) {
            (true, _) => capitalised(&self.edits),
            (_, true) => self.subject.clone(),
            _ => format!("{}: {}", self.subject, self.edits),
        }
    }
}

/// The first effect that says more than the edit does. One on a job's turns, or of a unit's own
/// figure, would only repeat it.
fn telling<'c>(comparison: &Comparison, cause: &'c Cause) -> Option<&'c Effect> {
    let program = comparison.sides[NEW].program;
    if let What::Cell([_, cell]) = &cause.edit.what {
        let first = program.inputs.iter().find(|input| input.ty.kind() == Some(cell.kind));
        if first.is_some_and(|input| program.bindings.scope(&input.name.text) == Some(Scope::Unit))
        {
            return None;
        }
    }
    cause.effects.iter().find(|effect| program.action_around(effect.pair[NEW]).is_none())
}

/// For each edited object, what its edits do on a tile.
fn examples(comparison: &Comparison, files: &FileEdits) -> Vec<Vec<String>> {
    let mut all = vec![Vec::new(); files.edits.objects.len()];
    let Some(causes) = comparison.causes.as_ref().filter(|it| !it.is_empty()) else { return all };
    let wordings = files.loaded.map(|side| Wording::new(side, &Outline::of(side)));
    for cause in causes {
        // With other edits mixed in, the figures would not be this one's.
        let Some(effect) = telling(comparison, cause).filter(|it| !it.is_shared) else { continue };
        let Some(owner) = files.owner(cause.edit.side, cause.edit.span) else { continue };
        let sentence =
            example_sentence(comparison, wordings.each_ref(), effect.pair, &effect.example);
        if !all[owner].contains(&sentence) && files.edits.objects[owner].state != State::Removed {
            all[owner].push(sentence);
        }
    }
    all
}

fn lines(objects: Vec<(&Edited, Vec<String>)>, is_full: bool) -> Vec<Line> {
    let most = if is_full { usize::MAX - 1 } else { MOST_NAMES };
    let line = |subject: String, edits: String, examples| Line { subject, edits, examples };
    let (mut new, mut changed, mut gone) = (Vec::new(), Vec::new(), Vec::new());
    let mut sharers = IndexMap::<String, Vec<&str>>::new();
    for (object, examples) in objects {
        match object.state {
            State::New => new.push(line(
                format!("{} (new)", object.title),
                described(object, most, is_full).join("; "),
                examples,
            )),
            State::Removed => gone.push(&object.title),
            State::Kept | State::Renamed(_) => {
                let phrases = edit_phrases(object, most);
                phrases
                    .iter()
                    .for_each(|it| sharers.entry(it.clone()).or_default().push(&object.title));
                changed.push((object, phrases, examples));
            }
        }
    }
    sharers.retain(|_, titles| titles.len() >= SHARED);
    // Edits that the same objects share stand together, with the first examples of those.
    let mut shared = IndexMap::<&[&str], Line>::new();
    for (phrase, titles) in &sharers {
        let together = shared
            .entry(titles)
            .or_insert_with(|| line(short_list(titles, most, "and"), String::new(), Vec::new()));
        together.edits += &format!("{}{phrase}", if together.edits.is_empty() { "" } else { "; " });
    }
    for (object, phrases, examples) in changed {
        let (common, own): (Vec<String>, Vec<String>) =
            phrases.into_iter().partition(|it| sharers.contains_key(it));
        match common.first().filter(|_| own.is_empty()) {
            Some(phrase) => shared[&sharers[phrase][..]].examples.extend(examples),
            None if object.title.is_empty() => {
                let mut examples = Some(examples);
                new.extend(
                    own.into_iter()
                        .map(|it| line(String::new(), it, examples.take().unwrap_or_default())),
                );
            }
            None => new.push(line(object.title.clone(), own.join("; "), examples)),
        }
    }
    new.extend(shared.into_values());
    if !gone.is_empty() {
        new.push(line("Removed".to_owned(), list(&gone, "and"), Vec::new()));
    }
    new
}

fn remarks(comparison: &Comparison, files: &FileEdits) -> Vec<String> {
    let counts = [(files.edits.help_texts, "help text"), (files.translations, "translation")];
    let mut others: Vec<String> = counts
        .into_iter()
        .filter(|it| it.0 > 0)
        .map(|(count, noun)| counted(count, noun))
        .collect();
    others.extend(files.scripts.iter().map(|name| format!("the script {name}")));
    let uncompared: Vec<String> = files
        .edits
        .uncompared
        .iter()
        .filter(|kind| !kind.tags.is_empty())
        .map(|kind| kind.plural())
        .collect();
    let lists = [
        (if files.edits.objects.is_empty() { "Changed" } else { "Also changed" }, others),
        ("Not compared, since one side lacks their file", uncompared),
        ("Too large to compare on every tile", comparison.unproved_names()),
    ];
    let said = lists.into_iter().filter(|(_, items)| !items.is_empty());
    said.map(|(lead, items)| format!("{lead}: {}.", list(&items, "and"))).collect()
}

impl Notes {
    pub fn new(comparison: &Comparison, files: &FileEdits, is_full: bool) -> Self {
        let mut kinds = IndexMap::<String, Vec<_>>::new();
        for (object, examples) in files.edits.objects.iter().zip(examples(comparison, files)) {
            kinds.entry(capitalised(&object.kind.heading())).or_default().push((object, examples));
        }
        let mut sections: IndexMap<_, _> =
            kinds.into_iter().map(|(kind, objects)| (kind, lines(objects, is_full))).collect();
        if !is_full {
            sections.values_mut().flatten().for_each(|line| line.examples.truncate(MOST_EXAMPLES));
        }
        Notes { sections, remarks: remarks(comparison, files) }
    }

    pub fn document(self) -> Document {
        let mut document = Document::default();
        for (kind, lines) in self.sections {
            document.heading(kind);
            document.outline(lines.into_iter().map(|line| (line.text(), line.examples)).collect());
        }
        if !self.remarks.is_empty() {
            document.text(self.remarks.join(" "));
        }
        document
    }
}
