//! Which findings an earlier version of a ruleset did not have.

use crate::diagnostic::Diagnostic;

type Matcher<'a> = &'a dyn Fn(&Diagnostic, &Diagnostic) -> bool;

/// The text that a finding points at, whatever its spacing.
fn subject(diagnostic: &Diagnostic) -> Vec<&str> {
    let place = &diagnostic.location;
    place.source.text[place.range.clone()].split_whitespace().collect()
}

fn is_same(old: &Diagnostic, new: &Diagnostic) -> bool {
    old.message == new.message && subject(old) == subject(new)
}

/// Whether both count the places of one cause, and the new counts no more.
fn has_shrunk(old: &Diagnostic, new: &Diagnostic) -> bool {
    let words = |one: &Diagnostic| one.message.replace(|c: char| c.is_ascii_digit(), "");
    let count = |one: &Diagnostic| {
        let mut numbers = one.message.split(' ').filter_map(|word| word.parse::<usize>().ok());
        numbers.next()
    };
    words(old) == words(new)
        && count(new).zip(count(old)).is_some_and(|(now, before)| now <= before)
}

/// Findings are matched by what they are, not by their lines, and each old one excuses one new one.
pub fn new_since(mut old: Vec<Diagnostic>, mut new: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let in_same_file =
        |old: &Diagnostic, new: &Diagnostic| old.location.file() == new.location.file();
    let on_same_line = |old: &Diagnostic, new: &Diagnostic| {
        let [old, new] =
            [old, new].map(|one| one.location.source.line(one.location.line() - 1).trim());
        old == new
    };
    // The closest matches go first, so that of two alike it is the added one that is left.
    let tests: [Matcher; 4] = [
        &|old, new| is_same(old, new) && in_same_file(old, new) && on_same_line(old, new),
        &|old, new| is_same(old, new) && in_same_file(old, new),
        &is_same,
        &|old, new| has_shrunk(old, new) && in_same_file(old, new),
    ];
    for matches in tests {
        new.retain(|new| {
            let twin = old.iter().position(|old| {
                (old.code, old.severity) == (new.code, new.severity) && matches(old, new)
            });
            twin.map(|place| old.remove(place)).is_none()
        });
    }
    new
}
