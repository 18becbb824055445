//! Holds the parameters of a unique to their types.

use super::lexicon::Lexicon;
use super::{Mistake, escaped};
use crate::diagnostic::{Code, Finding, list, quoted_list, with_article};
use crate::formats::unciv::files::filter::Filter;
use crate::formats::unciv::files::stats;
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::files::wordings::{Form, Parameter, Template, WORDINGS};
use crate::objects::{Outcome, Text, java_float};

/// Of more words than this, a list would not help.
const LISTED_WORDS: usize = 12;
/// The shortest text that `Suppress warning` takes.
const SHORTEST_QUOTE: usize = 14;
const OWN_RULESETS: &str = "Civ V -";

/// A parameter that is not of its type.
pub enum Fault {
    /// Its place, and the types that it could have had.
    Word(Text, Vec<&'static Parameter>),
    Other(Mistake),
}

fn refused(text: &Text, message: impl Into<String>, help: &str) -> Fault {
    let finding = Finding::new(Code::GameValue, text.span, message).help(help);
    Fault::Other(Mistake(finding, Outcome::Refused))
}

impl Lexicon<'_> {
    /// Finding these is quick, and wording them is not.
    pub fn faults(&self, template: &Template, unique: &Unique) -> Vec<Fault> {
        let slots = template.slots.iter().zip(&unique.parameters);
        slots.flat_map(|(slot, text)| self.slot_faults(slot, text)).collect()
    }

    pub fn slot_faults(&self, slot: &str, text: &Text) -> Vec<Fault> {
        let (formed, worded): (Vec<_>, Vec<_>) =
            Parameter::of_slot(slot).into_iter().partition(|ty| ty.form.is_some());
        if worded.iter().any(|ty| self.accepts(ty, text)) {
            return Vec::new();
        }
        if let Some(ty) = formed.first() {
            return self.form_faults(ty, text);
        }
        if !worded.iter().any(|ty| ty.is_filter) {
            return vec![Fault::Word(text.clone(), worded)];
        }
        let is_unknown = |word: &&Text| !worded.iter().any(|ty| self.accepts(ty, word));
        let filter = Filter::parse(text);
        let unknown = filter.words().into_iter().filter(is_unknown);
        unknown.map(|word| Fault::Word(word.clone(), worded.clone())).collect()
    }

    fn form_faults(&self, ty: &Parameter, text: &Text) -> Vec<Fault> {
        let number = |is_right: bool| {
            let message = format!("the game needs {} here", with_article(&ty.noun));
            (!is_right).then(|| refused(text, message, "write it in digits, such as `2`"))
        };
        let is_at_least = |least: i32| text.parse::<i32>().is_ok_and(|number| number >= least);
        let fault = match ty.form {
            Some(Form::Whole) => number(is_at_least(i32::MIN)),
            Some(Form::NotNegative) => number(is_at_least(0)),
            Some(Form::Positive) => number(is_at_least(1)),
            Some(Form::Number) => number(java_float(text).is_some()),
            Some(Form::Stats) => {
                stats::parse(text).err().map(|it| Fault::Other(Mistake(it, Outcome::Refused)))
            }
            Some(Form::Countable) => return self.countable_faults(text, 0),
            Some(Form::ModName) => mod_name_fault(text),
            Some(Form::Warning) => quote_fault(text),
            Some(Form::Link) => match text.split_once('/') {
                Some((category, name)) if !category.is_empty() && !name.is_empty() => {
                    self.dead_link(text).map(|it| Fault::Other(Mistake(it, Outcome::Warning)))
                }
                _ => Some(refused(text, "this is not a link", "write `Category/Name`")),
            },
            Some(Form::Title) => (!text.contains('[')).then(|| {
                let finding = Finding::new(
                    Code::GameQuirk,
                    text.span,
                    "this title leaves out the leader's name",
                );
                Fault::Other(Mistake(finding.help("put `[leaderName]` in it"), Outcome::Warning))
            }),
            Some(Form::Text) | None => None,
        };
        Vec::from_iter(fault)
    }

    /// A link to a page of the Civilopedia that is not there.
    pub fn dead_link(&self, link: &Text) -> Option<Finding> {
        let (category, _) = link.split_once('/')?;
        let (kinds, name) =
            (WORDINGS.category(category)?, link.part(category.len() + 1..link.len()));
        let known = || kinds.iter().map(|kind| self.objects.vocabulary(kind));
        // The beliefs' part also has a page for each type, and one for the religions.
        if known().any(|it| it.admits(&name)) || (category == "Belief" && name.is("Religions")) {
            return None;
        }
        let message =
            format!("the Civilopedia has no {} `{name}`", self.objects.schema.kind(&kinds[0]).noun);
        let finding =
            Finding::new(Code::GameQuirk, name.span, message).label("this link leads nowhere");
        Some(
            finding
                .suggest(&name, known().flat_map(|it| it.names()))
                .lacking(&name)
                .or_help("name another, or remove the link"),
        )
    }

    pub fn worded(&self, fault: Fault) -> Mistake {
        let (word, types) = match fault {
            Fault::Word(word, types) => (word, types),
            Fault::Other(mistake) => return mistake,
        };
        let mut nouns: Vec<&str> = types.iter().map(|ty| ty.noun.as_str()).collect();
        nouns.dedup();
        let (noun, is_filter) = (list(&nouns, "or"), types.iter().any(|ty| ty.is_filter));
        let known: Vec<_> = types.iter().flat_map(|ty| self.words(ty)).collect();
        let message = format!("unknown {} `{word}`", if is_filter { "name or tag" } else { &noun });
        let finding = Finding::new(Code::GameName, word.span, message);
        let mut finding = finding.suggest(&word, known.iter().map(|it| &**it));
        let with_the = format!("The {}", word.as_str());
        if known.iter().any(|it| *it == with_the) {
            finding = finding.help(format!("did you mean `{with_the}`?")).fix(word.span, with_the);
        }
        finding = finding.lacking(&word);
        if let Some(fix) = finding.fix.clone() {
            finding = finding.fix(fix.place, escaped(&fix.replacement)).certain_if(fix.is_certain);
        }
        if known.len() <= LISTED_WORDS && !known.is_empty() {
            finding = finding.or_help(format!("choose from {}", quoted_list(&known, "and")));
        }
        if types.iter().all(|ty| ty.is_strict) {
            return Mistake(finding, Outcome::Refused);
        }
        let other =
            self.objects.iter().find(|it| it.title() == word.as_str() && it.kind != "mod_options");
        let other = other.map(|it| with_article(&self.objects.schema.kind(it.kind).noun));
        if is_filter {
            self.idle_filter(finding, &word, &noun, other)
        } else {
            self.wrong_name(finding, &word, &noun, other)
        }
    }

    fn idle_filter(
        &self,
        finding: Finding,
        word: &Text,
        noun: &str,
        other: Option<String>,
    ) -> Mistake {
        if let Some(other) = other.filter(|_| finding.fix.is_none()) {
            let message = format!("`{word}` matches no {noun}: it belongs to {other}");
            let finding = Finding::new(Code::NeverRuns, word.span, message);
            return Mistake(
                finding.help(format!("name {}, or one of its tags", with_article(noun))),
                Outcome::Warning,
            );
        }
        // An extension may name what only some other mod has.
        let is_certain = finding.fix.is_some() || self.objects.of("mod_options").len() == 1;
        let finding = finding.label(format!("this matches no {noun}"));
        if is_certain {
            let help = "letter case matters; `{a} {b}` means both, and `non-[a]` the opposite";
            return Mistake(finding.or_help(help), Outcome::Loads);
        }
        let help = "if it is another mod's, add `<if [that mod] is enabled>` to the unique";
        Mistake(finding.with_code(Code::NeverRuns).or_help(help), Outcome::Warning)
    }

    fn wrong_name(
        &self,
        finding: Finding,
        word: &Text,
        noun: &str,
        other: Option<String>,
    ) -> Mistake {
        // In play the game matches some names as filters, though its validator does not.
        let is_filter = Parameter::of_slot("tileFilter").iter().any(|ty| self.accepts(ty, word));
        if is_filter && other.is_none() && finding.fix.is_none() {
            let message = format!("the game wants the name of one {noun} here, and not `{word}`");
            let finding = Finding::new(Code::GameQuirk, word.span, message)
                .note("it warns the player of this, though a filter may work");
            return Mistake(finding.help("write a unique for each one"), Outcome::Warning);
        }
        let label =
            other.map_or_else(|| "so this does nothing".to_owned(), |it| format!("this is {it}"));
        let finding = finding.label(label).note("the game warns the player of it, and goes on");
        Mistake(
            finding.or_help(format!("name {} of this ruleset; if it is another mod's, add `<if [that mod] is enabled>` to the unique", with_article(noun))),
            Outcome::Loads,
        )
    }
}

fn mod_name_fault(text: &Text) -> Option<Fault> {
    let is_own = text.trim_start_matches('*').starts_with(OWN_RULESETS);
    if is_own || !text.contains('-') {
        return None;
    }
    let spaced = text.replace('-', " ");
    let finding = Finding::new(Code::GameValue, text.span, "a mod's name can't have a `-` here")
        .help(format!("write `{spaced}`, as the game shows it"))
        .certain_fix(text.span, escaped(&spaced));
    Some(Fault::Other(Mistake(finding, Outcome::Refused)))
}

fn quote_fault(text: &Text) -> Option<Fault> {
    let lowered = text.to_lowercase();
    let help = if text.contains(['{', '<']) {
        "quote a part of the warning that has no `{` or `<`"
    } else if text.starts_with('*') != text.ends_with('*') {
        "put a `*` at both ends, or at neither"
    } else if text.chars().count() < SHORTEST_QUOTE {
        "quote at least 14 characters of the warning"
    } else if WORDINGS.unsuppressed.iter().any(|phrase| lowered.contains(phrase)) {
        "an old or unknown unique can't be suppressed; mend it, or make it a `Comment […]`"
    } else {
        return None;
    };
    Some(refused(text, "the game can't suppress a warning by this text", help))
}
