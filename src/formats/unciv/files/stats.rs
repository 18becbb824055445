//! The seven things that a tile can yield.

use pest::Parser;

use super::json::{Grammar, Rule};
use crate::diagnostic::{Code, Finding, closest};
use crate::formats::tree::Member;
use crate::limits;
use crate::number::Scalar;
use crate::objects::{Record, Text, java_float};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stat {
    /// As a field and as a good.
    pub key: &'static str,
    /// As a unique names it.
    pub title: &'static str,
}

pub const GOLD: Stat = Stat { key: "gold", title: "Gold" };
pub const HAPPINESS: Stat = Stat { key: "happiness", title: "Happiness" };
pub const STATS: [Stat; 7] = [
    Stat { key: "food", title: "Food" },
    Stat { key: "production", title: "Production" },
    GOLD,
    Stat { key: "science", title: "Science" },
    Stat { key: "culture", title: "Culture" },
    Stat { key: "faith", title: "Faith" },
    HAPPINESS,
];

#[derive(Clone, Copy, Debug)]
pub struct Amount {
    pub stat: Stat,
    pub number: Scalar,
    pub span: Span,
}

impl Stat {
    pub fn titled(title: &str) -> Option<Stat> {
        STATS.into_iter().find(|stat| stat.title == title)
    }

    /// The stat that a unique names, or what is wrong with the name.
    fn named_by(name: &Text) -> Result<Stat, Finding> {
        Stat::titled(name).ok_or_else(|| {
            Finding::new(Code::GameName, name.span, format!("unknown stat `{name}`"))
                .refusal()
                .suggest_or_list(name, "the stats are", STATS.map(|stat| stat.title))
                .survivable()
        })
    }

    pub fn good(self) -> Member {
        Member::ours("Good", self.key)
    }
}

/// A number as Java reads a float, as the shortest decimal that gives that float.
pub fn float(text: &str) -> Option<Scalar> {
    let (_, number) = java_float(text)?;
    if number.abs() > limits::RANGE_END as f32 { None } else { Scalar::parse(&number.to_string()) }
}

/// The stats that a record has as its own fields.
pub fn of(record: &Record) -> Vec<Amount> {
    let amount = |stat: Stat| {
        let value = record.value(stat.key)?;
        Some(Amount { stat, number: float(value.text()?)?, span: value.span })
    };
    STATS.into_iter().filter_map(amount).collect()
}

/// Reads `+1 Food, -2 Gold`. The game takes anything else as nothing at all.
pub fn parse(text: &Text) -> Result<Vec<Amount>, Finding> {
    let Ok(pairs) = Grammar::parse(Rule::stats, text) else { return Err(malformed(text)) };
    let mut amounts = Vec::new();
    for pair in pairs.flatten().filter(|pair| pair.as_rule() == Rule::stat) {
        let whole = text.part(pair.as_span().start()..pair.as_span().end());
        let [amount, name] = &whole.pieces(" ")[..] else { continue };
        let stat = Stat::named_by(name).map_err(|finding| finding.note(ALL_IS_LOST))?;
        let too_large =
            || Finding::over_limit(amount.span, "this amount is too large", limits::RANGE_END);
        amounts.push(Amount {
            stat,
            number: float(amount).ok_or_else(too_large)?,
            span: whole.span,
        });
    }
    Ok(amounts)
}

const ALL_IS_LOST: &str = "the game then takes all of these stats as zero";

fn malformed(text: &Text) -> Finding {
    let finding = Finding::new(Code::GameValue, text.span, "the game can't read these stats")
        .refusal()
        .label("they count as zero")
        .survivable();
    let Some(mended) = mended(text) else {
        return finding.help("each needs a sign, a whole number and a name: `+1 Food, -2 Gold`");
    };
    // `1 2 Food` may be 1, 2 or 12, so a space inside a number leaves a doubt too.
    let words = |stats: &str| -> Vec<String> {
        let pieces = stats.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        pieces.map(str::to_lowercase).collect()
    };
    let is_certain = words(text) == words(&mended);
    finding.help(format!("write `{mended}`")).fix(text.span, mended).certain_if(is_certain)
}

/// The stats with their signs, spaces and capitals put right.
fn mended(text: &str) -> Option<String> {
    let mend = |part: &str| {
        let (number, name) = part.split_at(part.find(char::is_alphabetic)?);
        let number: i32 = number.replace(char::is_whitespace, "").parse().ok()?;
        let titles = STATS.map(|stat| stat.title);
        let exact = Stat::titled(name.trim()).map(|stat| stat.title);
        Some(format!("{number:+} {}", exact.or_else(|| closest(name.trim(), titles))?))
    };
    Some(text.split(',').map(mend).collect::<Option<Vec<_>>>()?.join(", "))
}
