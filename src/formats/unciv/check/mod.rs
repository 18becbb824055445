//! Checks all of a ruleset, as the game's validator does and beyond.

mod base;
mod conditionals;
mod countables;
mod files;
pub mod lexicon;
mod old;
mod parameters;
mod reach;
mod rules;
mod spelling;
mod suppression;
mod texts;
mod uniques;

use rustc_hash::{FxHashMap, FxHashSet};

use self::lexicon::Lexicon;
use crate::diagnostic::{Code, Finding, Findings};
use crate::error::Error;
use crate::files::Reader;
use crate::formats::Read;
use crate::objects::{Checker, Log, Objects, Outcome, trace_names};
use crate::source::Span;

struct Check<'a> {
    objects: &'a Objects,
    lexicon: &'a Lexicon<'a>,
    /// The place for what is wrong with the ruleset as a whole.
    whole: Span,
    log: Log,
    /// Which of the game's own messages is about each place, as a key of `message_words`.
    topics: FxHashMap<Span, &'static str>,
}

/// A finding, with what comes of it.
pub struct Mistake(Finding, Outcome);

pub fn check(read: &Read, reader: &mut Reader) -> Result<(), Error> {
    let (objects, whole) = (read.objects, read.whole);
    let lexicon = &Lexicon::new(objects);
    let (log, topics) = (Log::new(objects.schema), FxHashMap::default());
    let mut check = Check { objects, lexicon, whole, log, topics };
    Checker::new(objects, &mut check.log).other_names(whole);
    check.uniques();
    check.texts();
    check.rules();
    check.reach();
    files::check(read, reader)?;

    let Check { log, topics, .. } = check;
    let (loaded, mut found) = (std::mem::take(&mut reader.findings), Findings::default());
    log.finish(&mut found);
    // Where the tile rules have said why a line does nothing, that is enough.
    let said: FxHashSet<_> = loaded.iter().map(|one| (one.span, one.severity)).collect();
    let found = found.into_iter().filter(|one| !said.contains(&(one.span, one.severity)));
    // Where a tile's own names are wrong, which tiles there are is not yet settled.
    let is_unsettled =
        !objects.unread_kinds.is_empty() || loaded.iter().any(|it| it.unknown_name.is_some());
    let loaded = loaded.into_iter().filter(|it| !is_unsettled || it.code != Code::NeverRuns);
    let all = suppression::apply(loaded.chain(found).collect(), lexicon, &topics);
    let all = base::gather_if_wrong(all, read, lexicon, reader);
    reader.findings.extend(trace_names(all, objects));
    Ok(())
}

impl Check<'_> {
    fn add(&mut self, topic: &'static str, Mistake(finding, outcome): Mistake) {
        self.topics.insert(finding.span, topic);
        self.log.add(finding, outcome);
    }

    fn warn(&mut self, topic: &'static str, finding: Finding) {
        self.add(topic, Mistake(finding, Outcome::Warning));
    }
}

/// Text as it is written between the quotes of a JSON string.
pub fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
}
