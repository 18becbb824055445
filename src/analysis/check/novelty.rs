//! Which findings an earlier version of a ruleset did not have.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Identity};

/// Each old slip excuses one new slip that has its identity.
struct Excuses<'a>(FxHashMap<Identity<'a>, Vec<&'a Diagnostic>>);

/// What makes an old diagnostic the likeliest twin of a new one.
type Likeness = fn(&Diagnostic, &Diagnostic) -> bool;

fn is_in_same_file(old: &Diagnostic, new: &Diagnostic) -> bool {
    old.location.file() == new.location.file()
}

fn is_on_same_line(old: &Diagnostic, new: &Diagnostic) -> bool {
    let [old_line, new_line] =
        [old, new].map(|one| one.location.source.line(one.location.line() - 1).trim());
    is_in_same_file(old, new) && old_line == new_line
}

impl<'a> Excuses<'a> {
    fn take(&mut self, identity: &Identity<'a>, new: &Diagnostic, is_like: Likeness) -> bool {
        let Some(twins) = self.0.get_mut(identity) else { return false };
        let twin = twins.iter().rposition(|old| is_like(old, new));
        twin.map(|place| twins.swap_remove(place)).is_some()
    }
}

/// For each of `new`, whether it has a slip that `old` does not.
pub fn novelty<'a>(old: &'a [Diagnostic], new: &'a [Diagnostic]) -> Vec<bool> {
    let mut excuses = Excuses(FxHashMap::default());
    for diagnostic in old {
        for identity in diagnostic.identities() {
            excuses.0.entry(identity).or_default().push(diagnostic);
        }
    }
    let mut unexcused: Vec<Vec<Identity>> =
        new.iter().map(|one| one.identities().collect()).collect();
    // The closest twins go first, so that of two alike it is the added one that is left.
    let likenesses: [Likeness; 3] = [is_on_same_line, is_in_same_file, |_, _| true];
    for is_like in likenesses {
        for (diagnostic, identities) in new.iter().zip(&mut unexcused) {
            identities.retain(|identity| !excuses.take(identity, diagnostic, is_like));
        }
    }
    unexcused.iter().map(|identities| !identities.is_empty()).collect()
}

pub fn new_since(old: Vec<Diagnostic>, new: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let is_new = novelty(&old, &new);
    new.into_iter().zip(is_new).filter_map(|(one, is_new)| is_new.then_some(one)).collect()
}

/// Splits findings into those to report and those that `old` had too. One that stops checking is
/// always reported, since anything may be new behind it.
#[cfg(feature = "cli")]
pub fn split(old: &[Diagnostic], new: Vec<Diagnostic>) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
    let (mut reported, mut older) = (Vec::new(), Vec::new());
    for (is_new, mut diagnostic) in novelty(old, &new).into_iter().zip(new) {
        if is_new {
            reported.push(diagnostic);
        } else if diagnostic.stops_checking {
            diagnostic.notes.push(
                "this is not new, but it keeps checks from running, so new mistakes can't be ruled out"
                    .to_owned(),
            );
            reported.push(diagnostic);
        } else {
            older.push(diagnostic);
        }
    }
    (reported, older)
}
