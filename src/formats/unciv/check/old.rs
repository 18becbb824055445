//! Wordings that the game has replaced, and today's for each.

use super::lexicon::Lexicon;
use super::{Mistake, escaped};
use crate::diagnostic::{Code, Finding, list, quoted_list};
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::files::wordings::{Old, Parameter, WORDINGS};
use crate::objects::{Outcome, Text};

/// A replacement may be an old wording itself. No chain in the table is longer.
const CHAIN: usize = 5;

/// One way to say an old unique today.
#[derive(Clone)]
struct Reading {
    uniques: Vec<String>,
    /// Whether it keeps each parameter, and leaves no blank.
    is_whole: bool,
}

/// The unique itself or else one of its modifiers, with its place in `modifiers`.
fn old_part(unique: &Unique) -> Option<(&Unique, Option<usize>, &'static Old)> {
    let modifiers = unique.modifiers.iter().enumerate().map(|(place, it)| (it, Some(place)));
    std::iter::once((unique, None))
        .chain(modifiers)
        .find_map(|(part, place)| Some((part, place, Old::with_form(&part.form)?)))
}

fn signed(sign: &str, number: &str) -> String {
    match (sign, number.strip_prefix('-')) {
        ("", _) | ("+", Some(_)) => number.to_owned(),
        (_, Some(size)) => format!("+{size}"),
        (_, None) => format!("{sign}{}", number.trim_start_matches('+')),
    }
}

/// Puts the old parameters in a replacement's slots of the same name, in order.
fn substituted(
    replacement: &str,
    old: &Old,
    part: &Unique,
    is_used: &mut [bool],
) -> (String, bool) {
    let (mut text, mut rest, mut is_filled) = (String::new(), replacement, true);
    while let Some(at) = rest.find(['[', '{']) {
        text += &rest[..=at];
        rest = &rest[at + 1..];
        let sign = &rest[..usize::from(rest.starts_with(['+', '-']))];
        let word = rest[sign.len()..].split([']', '}', ' ', '[', '{']).next().unwrap_or_default();
        let is_it = |place: &usize| {
            let slot = &old.template.slots[*place];
            slot == word || slot.split('/').any(|name| name == word)
        };
        let mut slots = (0..old.template.slots.len()).filter(is_it);
        let Some(place) = slots.clone().find(|place| !is_used[*place]).or_else(|| slots.next())
        else {
            is_filled &= Parameter::of_slot(word).is_empty();
            continue;
        };
        is_used[place] = true;
        text += &signed(sign, &part.parameters[place]);
        rest = &rest[sign.len() + word.len()..];
    }
    (text + rest, is_filled)
}

/// The ways to say a unique with no old wording in it.
fn readings(unique: &Unique, depth: usize) -> Vec<Reading> {
    let Some((part, place, old)) =
        old_part(unique).filter(|_| depth < CHAIN * (unique.modifiers.len() + 1))
    else {
        return vec![Reading { uniques: vec![unique.text.text.clone()], is_whole: true }];
    };
    let with = |new: &str| {
        let head = if place.is_none() { new.to_owned() } else { unique.head().text };
        let modifiers = unique.modifiers.iter().enumerate();
        modifiers.fold(head, |text, (at, it)| {
            format!("{text} <{}>", if place == Some(at) { new } else { &it.text })
        })
    };
    // A modifier's replacement may bring another modifier, which stands beside it.
    let as_modifier = |new: String| match new.split_once(" <") {
        Some((own, more)) if place.is_some() => format!("{own}> <{}", more.trim_end_matches('>')),
        _ => new,
    };
    let mut all = Vec::new();
    for alternative in &old.alternatives {
        let mut is_used = vec![false; part.parameters.len()];
        let mut so_far = vec![Reading { uniques: Vec::new(), is_whole: true }];
        for replacement in alternative {
            let (new, is_filled) = substituted(replacement, old, part, &mut is_used);
            let new = Unique::parse(Text::new(with(&as_modifier(new)), unique.text.span));
            let further = readings(&new, depth + 1);
            let joined = |one: &Reading, next: &Reading| Reading {
                uniques: [&one.uniques[..], &next.uniques[..]].concat(),
                is_whole: one.is_whole && next.is_whole && is_filled,
            };
            so_far = so_far
                .iter()
                .flat_map(|one| further.iter().map(|next| joined(one, next)))
                .collect();
        }
        let keeps_all = is_used.iter().all(|it| *it);
        all.extend(
            so_far.into_iter().map(|it| Reading { is_whole: it.is_whole && keeps_all, ..it }),
        );
    }
    all
}

impl Lexicon<'_> {
    /// Whether the parts of a text that are not in `like` are known, with the right parameters.
    fn is_right(&self, text: &str, like: &Unique) -> bool {
        let unique = Unique::parse(Text::new(text, like.text.span));
        let is_new =
            |part: &&Unique| like.modifiers.iter().all(|it| it.text.text != part.text.text);
        std::iter::once(&unique).chain(unique.modifiers.iter().filter(is_new)).all(|part| {
            WORDINGS.get(&part.form).is_some_and(|it| self.faults(it.template, part).is_empty())
        })
    }

    /// One finding for all the old wordings in a unique, since one fix mends them.
    pub(super) fn old_wording(&self, unique: &Unique) -> Option<Mistake> {
        let (part, place, old) = old_part(unique).filter(|_| unique.modifiers.len() < 20)?;
        if part.parameters.is_empty() && place.is_none() && self.is_used(&part.form) {
            return None;
        }
        let span = if place.is_some() { part.text.span } else { part.head().span };
        let game = format!("Unciv {}", old.since);
        let game = game.trim_end();
        let finding = if WORDINGS.get(&part.form).is_some() {
            Finding::new(Code::OldWording, span, format!("{game} replaced this wording"))
                .note("it still works, but a later version will drop it")
        } else {
            let effect =
                if place.is_some() { "the unique never applies" } else { "it does nothing" };
            Finding::new(
                Code::OldWording,
                span,
                format!("{game} replaced this wording, and {effect} now"),
            )
        };
        let mut all = readings(unique, 0);
        let right: Vec<Reading> = all
            .iter()
            .filter(|it| it.uniques.iter().all(|text| self.is_right(text, unique)))
            .cloned()
            .collect();
        if !right.is_empty() {
            all = right;
        }
        if all.iter().any(|it| it.is_whole) {
            all.retain(|it| it.is_whole);
        }
        let shown: Vec<String> = all.iter().map(|it| quoted_list(&it.uniques, "and")).collect();
        let finding = finding.help(format!("write {}", list(&shown, "or")));
        let first = all.first()?;
        let strings: Vec<String> = first.uniques.iter().map(|text| escaped(text)).collect();
        let is_usable =
            first.is_whole || first.uniques.iter().all(|text| self.is_right(text, unique));
        let finding =
            if is_usable { finding.fix(unique.text.span, strings.join("\", \"")) } else { finding };
        Some(Mistake(finding.certain_if(first.is_whole && all.len() == 1), Outcome::Warning))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::{File, Sources, Span};

    #[test]
    fn every_old_wording_leads_to_todays() {
        let span = Span::new(Sources::default().add(File::new("", None, String::new())), 0..0);
        let parse = |text: &str| Unique::parse(Text::new(text, span));
        for old in Old::all() {
            let found = readings(&parse(&old.template.form.replace("[]", "[7]")), 0);
            for unique in found.iter().flat_map(|it| &it.uniques).map(|text| parse(text)) {
                for part in std::iter::once(&unique).chain(&unique.modifiers) {
                    let is_current =
                        WORDINGS.get(&part.form).is_some() && Old::with_form(&part.form).is_none();
                    assert!(is_current, "{} gives {}", old.template.text, unique.text);
                }
            }
        }
    }
}
