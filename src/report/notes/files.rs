//! The notes on a game's own files.

use rustc_hash::FxHashMap;

use super::Sections;
use super::examples::Teller;
use super::lines::{Fate, Item};
use super::phrases::{described, edit_phrases, phrase};
use crate::analysis::diff::{Cause, Effect, FileEdits, InputChange, NEW, What};
use crate::diagnostic::{capitalised, counted, list};
use crate::model::Program;
use crate::objects::Scope;
use crate::objects::edits::State;

/// The first effect that says more than the edit does. One on a job, or of a unit's own figure,
/// would only repeat it. With other edits mixed in, the figures would not be this one's.
fn telling<'c>(program: &Program, cause: &'c Cause) -> Option<&'c Effect> {
    if let What::Cell([_, cell]) = &cause.edit.what {
        let first = program.inputs.iter().find(|input| input.ty.kind() == Some(cell.kind));
        if first.is_some_and(|input| program.bindings.scope(&input.name.text) == Some(Scope::Unit))
        {
            return None;
        }
    }
    let effect = cause.effects.iter().find(|it| program.action_around(it.pair[NEW]).is_none());
    effect.filter(|effect| effect.is_ordinary && !effect.is_shared)
}

pub fn add_objects(sections: &mut Sections, teller: &Teller, files: &FileEdits, is_full: bool) {
    let comparison = teller.comparison;
    let mut examples = vec![Vec::new(); files.edits.objects.len()];
    let mut shown = vec![FxHashMap::default(); files.edits.objects.len()];
    let program = comparison.sides[NEW].program;
    for change in &comparison.inputs {
        let InputChange::Members { side: NEW, input, members } = change else { continue };
        for member in members.iter().filter(|it| it.figures.is_some()) {
            let kind = program[*input].ty.kind().map(|kind| &program[kind]);
            let name = kind.and_then(|kind| kind.members.iter().find(|it| it.text == member.name));
            if let Some(owner) = name.and_then(|name| files.owner(NEW, name.span)) {
                examples[owner].extend(teller.member(member));
            }
        }
    }
    for cause in comparison.causes.iter().flatten() {
        let Some(effect) = telling(program, cause) else { continue };
        let Some(owner) = files.owner(cause.edit.side, cause.edit.span) else { continue };
        let sentence = teller.example(effect.pair, &effect.example);
        // A new feature's figures are told already.
        let is_told = matches!(cause.edit.what, What::Member(_)) && !examples[owner].is_empty();
        if !is_told && !examples[owner].contains(&sentence) {
            let edit = files.edit_behind(owner, cause.edit.side, cause.edit.span);
            shown[owner].extend(edit.and_then(phrase).map(|it| (sentence.clone(), it)));
            examples[owner].push(sentence);
        }
    }
    for ((object, examples), shown) in files.edits.objects.iter().zip(examples).zip(shown) {
        let (fate, phrases) = match object.state {
            State::New => (Fate::New, described(object, teller.most, is_full)),
            State::Removed => (Fate::Removed, Vec::new()),
            State::Kept | State::Renamed(_) => (Fate::Changed, edit_phrases(object, teller.most)),
        };
        let item = Item { title: object.title.clone(), fate, phrases, examples, shown };
        sections.entry(capitalised(&object.kind.heading())).or_default().push(item);
    }
}

pub fn remarks(files: &FileEdits) -> Vec<String> {
    let counts = [
        (files.edits.help_texts, "help text"),
        (files.translations, "translation"),
        (files.edits.art_entries, "picture or sound setting"),
    ];
    let counts = counts.into_iter().filter(|it| it.0 > 0);
    let mut others: Vec<String> = counts.map(|(count, noun)| counted(count, noun)).collect();
    others.extend(files.scripts.iter().map(|name| format!("the script {name}")));
    let uncompared = files.edits.uncompared.iter().filter(|kind| !kind.tags.is_empty());
    let lists = [
        (if files.edits.objects.is_empty() { "Changed" } else { "Also changed" }, others),
        (
            "Not compared, since one side lacks their file",
            uncompared.map(|it| it.plural()).collect(),
        ),
    ];
    let said = lists.into_iter().filter(|(_, items)| !items.is_empty());
    said.map(|(lead, items)| format!("{lead}: {}.", list(&items, "and"))).collect()
}
