//! One object's edits, in words.

use indexmap::IndexMap;

use crate::diagnostic::{list, short_list};
use crate::objects::edits::{Condition, Edit, Edited, Fact, Role, State};

/// The items or needs under each label, as they were and as they are.
type Sets<'a> = IndexMap<(&'a str, bool), [Vec<&'a str>; 2]>;

fn sets(object: &Edited, with_looks: bool) -> Sets<'_> {
    let mut sets = Sets::new();
    let edits = object.edits.iter().filter(|edit| with_looks || !edit.fact().is_cosmetic);
    for (side, fact) in edits.flat_map(|edit| edit.0.iter().enumerate()) {
        if let Some(fact) = fact.as_ref().filter(|it| [Role::Item, Role::Need].contains(&it.role)) {
            sets.entry((&fact.label, fact.role == Role::Need)).or_default()[side].push(&fact.value);
        }
    }
    sets
}

fn needs(gone: &[&str], new: &[&str], [verb, now, no_longer]: [&str; 3]) -> String {
    match (gone, new) {
        ([], _) => format!("{now} {}", list(new, "and")),
        (_, []) => format!("{no_longer} {}", list(gone, "or")),
        _ => format!("{verb} {} in place of {}", list(new, "and"), list(gone, "and")),
    }
}

const NEEDS: [&str; 3] = ["needs", "now needs", "no longer needs"];

fn conditions(old: &Fact, new: &Fact) -> String {
    let [gone, added] = [(old, new), (new, old)].map(|(one, other)| {
        one.conditions
            .iter()
            .filter(|it| !other.conditions.contains(it))
            .collect::<Vec<&Condition>>()
    });
    let [gone_needs, added_needs] = [&gone, &added]
        .map(|all| all.iter().map(|it| it.need.as_deref()).collect::<Option<Vec<_>>>());
    if let Some((gone, added)) = gone_needs.zip(added_needs) {
        return needs(&gone, &added, NEEDS);
    }
    let [gone, added] =
        [&gone, &added].map(|all| all.iter().map(|it| it.clause.as_str()).collect::<Vec<_>>());
    needs(&gone, &added, ["applies", "now has the condition", "no longer has the condition"])
}

/// `None` for an edit that is told in a list with others.
pub fn phrase(edit: &Edit) -> Option<String> {
    let fact = edit.fact();
    Some(match &edit.0 {
        _ if [Role::Item, Role::Need].contains(&fact.role) => return None,
        // They differ in something that the words leave out.
        [Some(old), Some(new)] if old.in_full() == new.in_full() => {
            let [before, after] =
                [old, new].map(|it| it.identity.split_inclusive(']').collect::<Vec<_>>());
            let [before, after] = [(&before, &after), (&after, &before)].map(|(one, other)| {
                let parts = one
                    .iter()
                    .filter(|part| !other.contains(part))
                    .map(|part| part.trim_matches(['(', ')', ' ']));
                Some(parts.collect::<Vec<_>>().join(" "))
                    .filter(|it| !it.is_empty())
                    .unwrap_or("none".to_owned())
            });
            format!("{} ({before} → {after})", new.in_full())
        }
        [old, new] if fact.is_single() => {
            let [old, new] =
                [old, new].map(|side| side.as_ref().map_or(&fact.usual, |it| &it.value));
            format!("{} {} {old} → {new}", fact.group, fact.label).trim_start().to_owned()
        }
        [Some(old), Some(new)] if old.value == new.value && !is_same_set(old, new) => {
            format!("{} {}", new.value, conditions(old, new))
        }
        [Some(old), Some(new)] => format!("{} → {}", old.in_full(), new.in_full()),
        [_, None] | [None, _] => return None,
    })
}

fn is_same_set(old: &Fact, new: &Fact) -> bool {
    let has_all =
        |one: &Fact, other: &Fact| other.conditions.iter().all(|it| one.conditions.contains(it));
    has_all(old, new) && has_all(new, old)
}

pub fn edit_phrases(object: &Edited, most: usize) -> Vec<String> {
    let mut phrases = Vec::new();
    if let State::Renamed(old) = &object.state {
        phrases.push(format!("renamed from {old}"));
    }
    phrases.extend(object.edits.iter().filter_map(phrase));
    for (verb, side) in [("gains", 1), ("loses", 0)] {
        let lone = object.edits.iter().filter(|edit| edit.0[1 - side].is_none()).map(Edit::fact);
        let statements: Vec<String> =
            lone.filter(|it| is_statement(it)).map(|it| format!("“{}”", it.in_full())).collect();
        if !statements.is_empty() {
            phrases.push(format!("{verb} {}", list(&statements, "and")));
        }
    }
    for ((label, is_need), [gone, new]) in sets(object, true) {
        if gone == new {
            phrases.push(format!("changes how it tests {}", list(&new, "and")));
            continue;
        }
        if is_need {
            phrases.push(format!("{label} {}", needs(&gone, &new, NEEDS)).trim_start().to_owned());
            continue;
        }
        for (verb, items, way) in [("adds", new, "to"), ("drops", gone, "from")] {
            if !items.is_empty() {
                phrases.push(format!("{verb} {} {way} “{label}”", short_list(&items, most, "and")));
            }
        }
    }
    phrases
}

fn is_statement(fact: &Fact) -> bool {
    matches!(fact.role, Role::Statement { .. })
}

/// All that a new object is and does.
pub fn described(object: &Edited, most: usize, with_looks: bool) -> Vec<String> {
    let facts = || object.edits.iter().map(Edit::fact).filter(|it| with_looks || !it.is_cosmetic);
    let mut groups = IndexMap::<&str, Vec<String>>::new();
    for fact in facts().filter(|it| it.role == Role::Field) {
        let field = if fact.value == "yes" {
            fact.label.clone()
        } else {
            format!("{} {}", fact.label, fact.value)
        };
        groups.entry(&fact.group).or_default().push(field);
    }
    let mut phrases = groups.shift_remove("").unwrap_or_default();
    phrases.extend(groups.iter().map(|(group, fields)| format!("{group} ({})", fields.join(", "))));
    for ((label, is_need), [_, items]) in sets(object, with_looks) {
        if !is_need {
            phrases.push(format!("{label} {}", short_list(&items, most, "and")));
        } else if !items.iter().all(|item| object.title.contains(item)) {
            phrases.push(format!("{label} needs {}", list(&items, "and")).trim_start().to_owned());
        }
    }
    phrases.extend(facts().filter(|it| is_statement(it)).map(Fact::in_full));
    phrases
}
