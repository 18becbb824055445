//! Rewrites a stage that is written as plain English, such as `+1 food and cotton on plains`.
//!
//! A word near the place where parsing stops is swapped for the one that the language uses. That
//! is offered only if the line can then be read.

use std::ops::Range;

use pest::Parser;
use pest::error::InputLocation;

use super::mistakes::token;
use super::prepare::words;
use super::{Grammar, Rule};
use crate::diagnostic::{Code, Finding, printable};
use crate::source::Span;

const CONDITION_WORDS: [&str; 13] = [
    "on", "in", "at", "with", "for", "if", "where", "while", "near", "under", "during", "from",
    "when",
];
const EXCEPTION_WORDS: [&str; 3] = ["unless", "without", "except"];
const FILLERS: [&str; 4] = ["to", "of", "only", "just"];
const LIST_WORDS: [&str; 5] = ["and", "or", "&", "+", "/"];
/// The most words that are swapped in one line, and the longest line that is tried.
const SWAPS: usize = 4;
const LENGTH: usize = 300;

/// One word and what should stand in its place.
struct Swap {
    range: Range<usize>,
    right: &'static str,
    complaint: String,
}

/// The finding for a line that `strict` can't read, if swapping words mends it.
pub(super) fn repaired(strict: Rule, line: &str, whole: Span) -> Option<Finding> {
    if line.len() > LENGTH {
        return None;
    }
    let (first, mended) = mend(strict, line, SWAPS)?;
    let (first, start) = (first?, whole.range().start);
    let place = Span::new(whole.file, start + first.range.start..start + first.range.end);
    let finding = Finding::new(Code::Syntax, place, first.complaint)
        .help(format!("write `{}`", printable(&mended, LENGTH)));
    // A new `and` or `not` may bind less of the line than was meant.
    let count = |text: &str, word: &str| words(text).filter(|other| *other == word).count();
    let joins = count(&mended, "and") + count(&mended, "or");
    let is_ambiguous = (count(&mended, "or") > 0 && count(&mended, "and") > count(line, "and"))
        || (count(&mended, "not") > count(line, "not") && joins > 0);
    Some(if is_ambiguous { finding } else { finding.fix(whole, mended) })
}

/// The readable line, and the first swap on the way to it.
fn mend(strict: Rule, line: &str, swaps_left: usize) -> Option<(Option<Swap>, String)> {
    let Err(error) = Grammar::parse(strict, line) else { return Some((None, line.to_owned())) };
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let swaps_left = swaps_left.checked_sub(1)?;
    swaps(line, at).into_iter().find_map(|swap| {
        let (before, after) =
            (line[..swap.range.start].trim_end(), line[swap.range.end..].trim_start());
        let gap = if swap.right == "," || swap.right.is_empty() { "" } else { " " };
        let next = format!("{before}{gap}{} {after}", swap.right);
        let (_, mended) = mend(strict, next.trim(), swaps_left)?;
        Some((Some(swap), mended))
    })
}

/// What to try for the word before the place where parsing stopped, then for the one at it.
fn swaps(line: &str, at: usize) -> Vec<Swap> {
    let before = line[..at].trim_end();
    let previous = before.rsplit([' ', '\t']).next().unwrap_or_default();
    let start = line.len() - line[at..].trim_start().len();
    let places =
        [before.len() - previous.len()..before.len(), start..start + token(&line[start..]).len()];
    let mut swaps = Vec::new();
    for range in places {
        let is_at_stop = range.start == start;
        let (word, earlier) = (&line[range.clone()], &line[..range.start]);
        let has_when = words(earlier).any(|word| word == "when");
        let mut offer =
            |right, complaint| swaps.push(Swap { range: range.clone(), right, complaint });
        let starts = |right: &str| format!("a condition starts with `{right}`, not `{word}`");
        let joins =
            |right: &str| format!("a further condition is joined with `{right}`, not `{word}`");
        match (has_when, word) {
            (_, "when") if !has_when || !is_at_stop => {}
            (false, _) if CONDITION_WORDS.contains(&word) => offer("when", starts("when")),
            (true, _) if CONDITION_WORDS.contains(&word) => offer("and", joins("and")),
            (false, _) if EXCEPTION_WORDS.contains(&word) => offer("when not", starts("when not")),
            (true, _) if EXCEPTION_WORDS.contains(&word) => offer("and not", joins("and not")),
            (_, _) if FILLERS.contains(&word) => offer("", format!("a stage has no `{word}`")),
            (false, _) if is_at_stop && LIST_WORDS.contains(&word) => {
                let right = if earlier.trim_end().ends_with(',') { "" } else { "," };
                offer(right, format!("a stage's list is joined with commas, not `{word}`"));
                if word == "and" {
                    offer("when", starts("when"));
                }
            }
            _ => {}
        }
    }
    swaps
}
