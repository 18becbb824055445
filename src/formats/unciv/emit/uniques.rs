//! The wording of new uniques. Those that differ only in their goods become one.

use indexmap::IndexMap;

use super::extension::{Extension, File, UNIQUES, edit_strings};
use super::terms::Term;
use crate::formats::unciv::files::forms::{self, filled};
use crate::formats::unciv::files::stats::{self, STATS, Stat};
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::model::Rules;
use crate::objects::Text;
use crate::source::Span;

/// A whole amount for each of [`STATS`].
#[derive(Clone, Copy, Default)]
pub struct Stats([i64; STATS.len()]);

impl Stats {
    pub fn read(text: &Text) -> Stats {
        let mut sum = Stats::default();
        for amount in stats::parse(text).unwrap_or_default() {
            sum.add(amount.stat, amount.number.as_whole().unwrap_or(0));
        }
        sum
    }

    fn add(&mut self, stat: Stat, amount: i64) {
        for (_, sum) in STATS.iter().zip(&mut self.0).filter(|(other, _)| **other == stat) {
            *sum = sum.saturating_add(amount);
        }
    }

    fn amounts(self) -> impl Iterator<Item = (Stat, i64)> {
        STATS.into_iter().zip(self.0).filter(|(_, amount)| *amount != 0)
    }

    pub fn only(self, is_kept: impl Fn(Stat) -> bool) -> Stats {
        Stats(std::array::from_fn(|place| if is_kept(STATS[place]) { self.0[place] } else { 0 }))
    }

    pub fn negated(self) -> Stats {
        Stats(self.0.map(|amount| -amount))
    }

    /// `+1 Food, -2 Gold`, unless all are 0.
    pub fn text(self) -> Option<String> {
        let parts: Vec<String> =
            self.amounts().map(|(stat, amount)| format!("{amount:+} {}", stat.title)).collect();
        if parts.is_empty() { None } else { Some(parts.join(", ")) }
    }
}

/// The part of a tile's yield that a civilization's bonus joins.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    Tile,
    Improvement,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    Own,
    Flat { filter: String, cities: &'static str },
    Percent { filter: String },
    Minimum,
}

/// A unique without its amounts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Template {
    /// `None` for a global unique.
    owner: Option<(File, String)>,
    form: Form,
    conditionals: String,
}

fn conditionals(terms: &[Term]) -> String {
    terms.iter().map(|term| format!(" <{}>", term.conditional())).collect()
}

fn joined(words: &[String]) -> String {
    match words {
        [word] => word.clone(),
        _ => format!("{{{}}}", words.join("} {")),
    }
}

impl Share {
    /// The word that everything in it matches.
    fn word(self) -> &'static str {
        match self {
            Share::Tile => forms::ANY_TERRAIN,
            Share::Improvement => forms::ANY_IMPROVEMENT,
        }
    }
}

/// Takes the words of the tile filter out of what is asked. A bonus joins the improvement's part if the
/// improvement matches the whole filter by itself, and otherwise the tile's.
fn take_filter(terms: &mut Vec<Term>, share: Share) -> Vec<String> {
    let has_tile_word = terms.iter().any(|term| matches!(term, Term::Tile(_)));
    let mut words = Vec::new();
    terms.retain(|term| {
        match (term, share) {
            (Term::Work(word), Share::Improvement) | (Term::Tile(word), Share::Tile) => {
                words.push(word.clone());
            }
            (Term::Work(word), Share::Tile) if has_tile_word => words.push(word.clone()),
            _ => return true,
        }
        false
    });
    if words.is_empty() {
        words.push(share.word().to_owned());
        if share == Share::Improvement {
            // A road is an `Improvement` too.
            let improved = Term::Tile(forms::IMPROVED.to_owned());
            terms.retain(|term| *term != improved);
            terms.push(improved);
        }
    }
    words
}

/// A bonus that needs a building or a belief is one of that object's own, where players see it.
fn take_owner(terms: &mut Vec<Term>) -> Option<(File, String)> {
    let owner = |term: &Term| match term {
        Term::Building(title) => Some((File::Buildings, title.clone())),
        Term::Belief(title) => Some((File::Beliefs, title.clone())),
        _ => None,
    };
    let place = terms.iter().position(|term| owner(term).is_some())?;
    owner(&terms.remove(place))
}

impl Template {
    pub fn own(file: File, title: String, terms: &[Term]) -> Template {
        Template { owner: Some((file, title)), form: Form::Own, conditionals: conditionals(terms) }
    }

    pub fn minimum(improvement: String) -> Template {
        Template {
            owner: Some((File::Improvements, improvement)),
            form: Form::Minimum,
            conditionals: String::new(),
        }
    }

    pub fn flat(share: Share, mut terms: Vec<Term>) -> Template {
        let (owner, filter) = (take_owner(&mut terms), take_filter(&mut terms, share));
        let cities = match owner {
            Some((File::Buildings, _)) => forms::IN_THIS_CITY,
            Some(_) => forms::IN_FOLLOWING_CITIES,
            None => forms::IN_ALL_CITIES,
        };
        let form = Form::Flat { filter: joined(&filter), cities };
        Template { owner, form, conditionals: conditionals(&terms) }
    }

    /// `place` is any span, for text that is read again.
    pub fn percent(share: Share, mut terms: Vec<Term>, rules: &Rules, place: Span) -> Template {
        let (owner, mut words) = (take_owner(&mut terms), take_filter(&mut terms, share));
        // This unique also raises each building that matches all of the words.
        if rules.building_matching(&Text::new(joined(&words), place)).is_some() {
            words.push(share.word().to_owned());
        }
        let filter = joined(&words);
        if let Some((File::Buildings, _)) = owner {
            terms.push(Term::Condition(forms::IN_THIS_CITY.to_owned()));
        }
        Template { owner, form: Form::Percent { filter }, conditionals: conditionals(&terms) }
    }
}

#[derive(Default)]
pub struct Uniques(IndexMap<Template, Stats>);

impl Uniques {
    pub fn add(&mut self, template: Template, goods: &[Stat], amount: i64) {
        let stats = self.0.entry(template).or_default();
        goods.iter().for_each(|good| stats.add(*good, amount));
    }

    /// `place` is any span, for text that is read again.
    pub fn write(self, extension: &mut Extension, place: Span) {
        for (Template { owner, form, conditionals }, stats) in self.0 {
            let write = |uniques: &mut Vec<String>| {
                let texts = match form {
                    Form::Own => Vec::from_iter(stats.text().map(|it| format!("[{it}]"))),
                    Form::Flat { filter, cities } => {
                        let text = |it| filled(forms::STATS_FROM_TILES, &[&it, &filter, &cities]);
                        Vec::from_iter(stats.text().map(text))
                    }
                    Form::Percent { filter } => percentages(stats, &filter),
                    Form::Minimum => Vec::from_iter(raised_minimum(uniques, stats, place)),
                };
                uniques.extend(texts.into_iter().map(|text| text + &conditionals));
            };
            match owner {
                None => write(&mut extension.global_uniques),
                Some((file, title)) => {
                    if let Some(object) = extension.object(file, &title) {
                        edit_strings(object, UNIQUES, write);
                    }
                }
            }
        }
    }
}

fn percentages(stats: Stats, filter: &str) -> Vec<String> {
    let first = stats.0[0];
    if first != 0 && stats.0.iter().all(|percent| *percent == first) {
        return vec![filled(forms::PERCENT_FROM_EVERY, &[&format!("{first:+}"), &filter])];
    }
    let of_stat = |(stat, percent): (Stat, i64)| {
        filled(forms::STAT_PERCENT_FROM_EVERY, &[&format!("{percent:+}"), &stat.title, &filter])
    };
    stats.amounts().map(of_stat).collect()
}

/// Only an improvement's first minimum counts, so one that it has already joins the new one.
fn raised_minimum(uniques: &mut Vec<String>, mut stats: Stats, place: Span) -> Option<String> {
    let parsed = uniques.iter().map(|text| Unique::parse(Text::new(text, place)));
    let is_plain = |it: &Unique| it.form == forms::MINIMUM && it.modifiers.is_empty();
    if let Some((at, earlier)) = parsed.enumerate().find(|(_, unique)| is_plain(unique)) {
        uniques.remove(at);
        let amounts = earlier.parameters.iter().flat_map(|it| Stats::read(it).amounts());
        amounts.for_each(|(stat, amount)| stats.add(stat, amount));
    }
    Some(filled(forms::MINIMUM, &[&stats.text()?]))
}
