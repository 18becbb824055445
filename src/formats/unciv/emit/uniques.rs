//! The wording of new uniques. Those that differ only in their goods become one.

use indexmap::IndexMap;

use super::asks::Ask;
use super::extension::{Extension, File, UNIQUES, edit_strings};
use crate::formats::unciv::files::stats::{self, STATS, Stat};
use crate::formats::unciv::import::model::Rules;
use crate::objects::Text;
use crate::source::Span;

const MINIMUM: &str = "Ensures a minimum tile yield of ";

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
pub enum Pot {
    Tile,
    Improvement,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    /// What follows the stats.
    Flat(String),
    /// What follows the name of the good.
    Percent(String),
    Minimum,
}

/// A unique without its amounts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Blank {
    /// `None` for a global unique.
    owner: Option<(File, String)>,
    form: Form,
}

fn conditionals(asks: &[Ask]) -> String {
    asks.iter().map(|ask| format!(" <{}>", ask.conditional())).collect()
}

fn joined(words: &[String]) -> String {
    match words {
        [word] => word.clone(),
        _ => format!("{{{}}}", words.join("} {")),
    }
}

impl Pot {
    /// The word that everything in it matches.
    fn word(self) -> &'static str {
        match self {
            Pot::Tile => "Terrain",
            Pot::Improvement => "Improvement",
        }
    }
}

/// Takes the words of the tile filter out of what is asked. A bonus joins the improvement's part if the
/// improvement matches the whole filter by itself, and otherwise the tile's.
fn take_filter(asks: &mut Vec<Ask>, pot: Pot) -> Vec<String> {
    let has_tile_word = asks.iter().any(|ask| matches!(ask, Ask::Tile(_)));
    let mut words = Vec::new();
    asks.retain(|ask| {
        match (ask, pot) {
            (Ask::Work(word), Pot::Improvement) | (Ask::Tile(word), Pot::Tile) => {
                words.push(word.clone());
            }
            (Ask::Work(word), Pot::Tile) if has_tile_word => words.push(word.clone()),
            _ => return true,
        }
        false
    });
    if words.is_empty() {
        words.push(pot.word().to_owned());
        if pot == Pot::Improvement {
            // A road is an `Improvement` too.
            let improved = Ask::Tile("improved".to_owned());
            asks.retain(|ask| *ask != improved);
            asks.push(improved);
        }
    }
    words
}

/// A bonus that needs a building or a belief is one of that object's own, where players see it.
fn take_owner(asks: &mut Vec<Ask>) -> Option<(File, String)> {
    let owner = |ask: &Ask| match ask {
        Ask::Building(title) => Some((File::Buildings, title.clone())),
        Ask::Belief(title) => Some((File::Beliefs, title.clone())),
        _ => None,
    };
    let place = asks.iter().position(|ask| owner(ask).is_some())?;
    owner(&asks.remove(place))
}

impl Blank {
    pub fn own(file: File, title: String, asks: &[Ask]) -> Blank {
        Blank { owner: Some((file, title)), form: Form::Flat(conditionals(asks)) }
    }

    pub fn minimum(improvement: String) -> Blank {
        Blank { owner: Some((File::Improvements, improvement)), form: Form::Minimum }
    }

    pub fn flat(pot: Pot, mut asks: Vec<Ask>) -> Blank {
        let (owner, filter) = (take_owner(&mut asks), take_filter(&mut asks, pot));
        let cities = match owner {
            Some((File::Buildings, _)) => "in this city",
            Some(_) => "in cities following this religion",
            None => "in all cities",
        };
        let rest = format!(" from [{}] tiles [{cities}]{}", joined(&filter), conditionals(&asks));
        Blank { owner, form: Form::Flat(rest) }
    }

    /// `place` is any span, for text that is read again.
    pub fn percent(pot: Pot, mut asks: Vec<Ask>, rules: &Rules, place: Span) -> Blank {
        let (owner, mut words) = (take_owner(&mut asks), take_filter(&mut asks, pot));
        // This unique also raises each building that matches all of the words.
        if rules.building_matching(&Text::new(&joined(&words), place)).is_some() {
            words.push(pot.word().to_owned());
        }
        let filter = joined(&words);
        if let Some((File::Buildings, _)) = owner {
            asks.push(Ask::Condition("in this city".to_owned()));
        }
        Blank {
            owner,
            form: Form::Percent(format!(" from every [{filter}]{}", conditionals(&asks))),
        }
    }
}

#[derive(Default)]
pub struct Uniques(IndexMap<Blank, Stats>);

impl Uniques {
    pub fn add(&mut self, blank: Blank, goods: &[Stat], amount: i64) {
        let stats = self.0.entry(blank).or_default();
        goods.iter().for_each(|good| stats.add(*good, amount));
    }

    /// `place` is any span, for text that is read again.
    pub fn write(self, extension: &mut Extension, place: Span) {
        for (Blank { owner, form }, stats) in self.0 {
            let write = |uniques: &mut Vec<String>| match form {
                Form::Flat(rest) => uniques.extend(stats.text().map(|it| format!("[{it}]{rest}"))),
                Form::Percent(rest) => uniques.extend(percentages(stats, &rest)),
                Form::Minimum => raise_minimum(uniques, stats, place),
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

fn percentages(stats: Stats, rest: &str) -> Vec<String> {
    let first = stats.0[0];
    if first != 0 && stats.0.iter().all(|percent| *percent == first) {
        return vec![format!("[{first:+}]% Yield{rest}")];
    }
    stats
        .amounts()
        .map(|(stat, percent)| format!("[{percent:+}]% [{}]{rest}", stat.title))
        .collect()
}

/// Only an improvement's first minimum counts, so one that it has already takes in the new one.
fn raise_minimum(uniques: &mut Vec<String>, mut stats: Stats, place: Span) {
    let written = |unique: &str| Text::new(unique, place).between(&format!("{MINIMUM}["), "]");
    let plain = uniques.iter().enumerate().find_map(|(at, unique)| Some((at, written(unique)?)));
    if let Some((at, earlier)) = plain {
        uniques.remove(at);
        Stats::read(&earlier).amounts().for_each(|(stat, amount)| stats.add(stat, amount));
    }
    uniques.extend(stats.text().map(|text| format!("{MINIMUM}[{text}]")));
}
