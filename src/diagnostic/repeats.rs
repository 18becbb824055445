//! Shows a cause that is repeated in many places as one diagnostic.

use indexmap::IndexMap;

use super::{Diagnostic, short_list};

/// A cause that is repeated this often is shown once.
const REPEATS: usize = 3;
/// The places that are shown with their lines, and those that are only listed.
const SHOWN_PLACES: usize = 3;
const LISTED_PLACES: usize = 120;

/// Each place is a finding of its own until it is shown, so that it can be allowed, fixed or new.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repetition {
    /// It is always shown by itself.
    Alone,
    First,
    /// Another place of an earlier finding's cause. It does not count towards the limit on errors.
    Later,
}

pub(super) fn gathered(all: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut shown = Vec::new();
    let mut causes: IndexMap<_, Vec<Diagnostic>> = IndexMap::new();
    for one in all {
        if one.repetition == Repetition::Alone {
            shown.push(one);
        } else {
            let cause = (one.code, one.severity, one.message.clone(), one.help.clone());
            causes.entry(cause).or_default().push(one);
        }
    }
    for places in causes.into_values() {
        if places.len() < REPEATS {
            shown.extend(places);
        } else {
            shown.push(as_one(&places));
        }
    }
    shown
}

fn as_one(places: &[Diagnostic]) -> Diagnostic {
    let mut first = places[0].clone();
    let (shown, listed) = places.split_at(SHOWN_PLACES);
    let count = format!("the first of {} places", places.len());
    first.label = if first.label.is_empty() { count } else { format!("{} ({count})", first.label) };
    let label = |one: &Diagnostic| {
        let is_same = one.label.is_empty() || one.label == places[0].label;
        if is_same { "and here".to_owned() } else { one.label.clone() }
    };
    first.instances = places.iter().flat_map(|one| one.instances.clone()).collect();
    first.related.extend(shown[1..].iter().map(|one| (one.location.clone(), label(one))));
    for in_file in listed.chunk_by(|one, next| one.location.file() == next.location.file()) {
        let lines: Vec<usize> = in_file.iter().map(|one| one.location.line()).collect();
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        let (lines, file) = (short_list(&lines, LISTED_PLACES, "and"), in_file[0].location.file());
        first.notes.push(format!("also at {noun} {lines} of {file}"));
    }
    first
}
