//! `compare`: different games side by side, through the words in their manifests.

use indexmap::IndexSet;

use super::chart::page_start;
use super::fault_reason;
use super::ordinary::Judge;
use super::words::{add_phrase, settle_unread};
use crate::interpreter::Machine;
use crate::load::Loaded;
use crate::model::{DefId, InputId, InputValue, Program, Scalar, Settings, Situation};
use crate::source::Name;

pub struct SideBySide {
    pub games: Vec<Game>,
    /// Empty for a rule that is not laid out by goods.
    pub goods: Vec<String>,
    /// Each tile, with a cell for each game and, within it, each good.
    pub rows: Vec<(String, Vec<Answer>)>,
    /// Whether each figure is what some words add, and not a total.
    pub is_gain: bool,
}

pub struct Game {
    pub name: String,
    pub note: Option<String>,
}

/// A figure, or why the game has none.
pub type Answer = Result<Figure, String>;

pub struct Figure {
    pub value: Scalar,
    pub shown: String,
    /// Which of the game's goods it is, where the shared word covers several.
    pub good: Option<String>,
    pub settings: Vec<String>,
}

/// The words that name tiles. If no game says which those are, all of them.
pub fn tiles(games: &[Loaded]) -> IndexSet<&str> {
    let listed: IndexSet<&str> = games
        .iter()
        .flat_map(|game| &game.manifest.vocabulary.tiles)
        .map(|tile| tile.text.as_str())
        .collect();
    if listed.is_empty() { words(games) } else { listed }
}

pub fn words(games: &[Loaded]) -> IndexSet<&str> {
    games
        .iter()
        .flat_map(|game| game.manifest.vocabulary.words.keys())
        .map(String::as_str)
        .collect()
}

/// Whether a word can change a rule's figures in any of the games.
pub fn bears_on(games: &[Loaded], word: &str, rule: &str) -> bool {
    games.iter().any(|game| {
        let program = &game.program;
        let (Some(id), Ok(situation)) = (program.definition_named(rule), situation(game, &[word]))
        else {
            return false;
        };
        let mut read = program.slots_read(&program.roots(&program[id].body)).into_iter();
        rule_instead(game, word, rule).is_some()
            || read.any(|slot| situation.0[slot.index()] != program[slot].default)
    })
}

fn rule_instead<'a>(game: &'a Loaded, word: &str, rule: &str) -> Option<&'a str> {
    let key = (word.to_owned(), rule.to_owned());
    Some(&game.manifest.vocabulary.instead.get(&key)?.text)
}

pub fn compare(games: &[Loaded], rule: &str, with: &[&str]) -> SideBySide {
    let by_goods = games.iter().any(|game| {
        game.program
            .definition_named(rule)
            .is_some_and(|id| game.program.layout_input(id).is_some())
    });
    let mut goods: IndexSet<&String> = IndexSet::new();
    if by_goods {
        goods.extend(games.iter().flat_map(|game| game.manifest.vocabulary.goods.keys()));
    }
    let columns: Vec<Option<&str>> = if goods.is_empty() {
        vec![None]
    } else {
        goods.iter().map(|good| Some(good.as_str())).collect()
    };
    let mut judges: Vec<Judge> = games.iter().map(Judge::new).collect();
    let row = |tile: &str| {
        let (words, mut cells) = ([&[tile], with].concat(), Vec::new());
        for (game, judge) in games.iter().zip(&mut judges) {
            cells.extend(columns.iter().map(|good| cell(game, judge, rule, &words, *good)));
        }
        (tile.to_owned(), cells)
    };
    SideBySide {
        games: games
            .iter()
            .zip(headings(games))
            .map(|(game, name)| Game {
                name,
                note: if by_goods {
                    game.manifest.vocabulary.note.clone()
                } else {
                    description(game, rule)
                },
            })
            .collect(),
        rows: tiles(games).into_iter().filter(|tile| !with.contains(tile)).map(row).collect(),
        goods: goods.into_iter().cloned().collect(),
        is_gain: false,
    }
}

/// What some words add to each tile.
pub fn gain(games: &[Loaded], rule: &str, with: &[&str]) -> SideBySide {
    gain_over(&compare(games, rule, &[]), compare(games, rule, with), rule)
}

/// What each figure of a table is above its twin in `bare`.
pub fn gain_over(bare: &SideBySide, mut table: SideBySide, rule: &str) -> SideBySide {
    for (tile, cells) in &mut table.rows {
        let before = bare.rows.iter().find(|(other, _)| other == tile).map(|(_, cells)| cells);
        for (cell, before) in cells.iter_mut().zip(before.into_iter().flatten()) {
            match (&mut *cell, before) {
                (Ok(figure), Ok(before)) if figure.shown == figure.value.to_string() => {
                    figure.value = figure.value.minus(before.value);
                    figure.shown = figure.value.to_string();
                    figure.good = figure.good.take().filter(|_| figure.value != Scalar::ZERO);
                }
                (Ok(_), Ok(_)) => *cell = Err(format!("its `{rule}` is not a number")),
                (Ok(_), Err(reason)) => *cell = Err(reason.clone()),
                (Err(_), _) => {}
            }
        }
    }
    SideBySide { is_gain: true, ..table }
}

/// The games' names. Those that share one go by the way that they were asked for, then by number.
fn headings(games: &[Loaded]) -> Vec<String> {
    let names: Vec<String> = games.iter().map(Loaded::name).collect();
    let mut headings = IndexSet::new();
    for (game, name) in games.iter().zip(&names) {
        let is_shared = names.iter().filter(|other| *other == name).count() > 1;
        let plain = if is_shared {
            game.stack.arguments(game.stack.layers.len() - 1)
        } else {
            name.clone()
        };
        let (mut heading, mut number) = (plain.clone(), 1);
        while !headings.insert(heading) {
            number += 1;
            heading = format!("{plain} ({number})");
        }
    }
    headings.into_iter().collect()
}

/// Why the manifest holds a rule unfit to compare, unless a later mod has changed the rule.
fn lack<'a>(game: &'a Loaded, rule: &str) -> Option<&'a str> {
    let reason = game.manifest.vocabulary.lacks.get(rule)?;
    let is_later = |span| game.stack.layer_of(span) > game.stack.layer_of(reason.span);
    let is_changed =
        game.changes.iter().any(|change| change.target == rule && is_later(change.span));
    if is_changed { None } else { Some(&reason.text) }
}

/// Games mean different things by one rule's name, so each says what its own is.
fn description(game: &Loaded, rule: &str) -> Option<String> {
    let name = &game.program[game.program.definition_named(rule)?].name;
    let text = game.sources().description(name.span);
    if text.is_empty() { None } else { Some(text) }
}

fn situation(game: &Loaded, words: &[&str]) -> Result<Situation, String> {
    let program = &game.program;
    let mut situation = program.defaults();
    page_start(game).iter().for_each(|setting| setting.apply(&mut situation));
    let mut all: Vec<(&str, Settings)> = Vec::new();
    for word in words {
        let mut settings = Settings::new(program);
        let phrase = game.manifest.vocabulary.words.get(*word);
        if phrase.is_none_or(|phrase| add_phrase(&mut settings, program, phrase).is_err()) {
            return Err(format!("it has nothing for `{word}`"));
        }
        settings.lay_over(program, &mut situation);
        all.push((word, settings));
    }
    // A later word may add to a set, but not undo an earlier word.
    for (word, settings) in &all {
        let mut again = situation.clone();
        settings.lay_over(program, &mut again);
        if again != situation {
            return Err(format!("`{word}` can't be combined with the other words"));
        }
    }
    Ok(situation)
}

fn cell(
    game: &Loaded,
    judge: &mut Judge,
    rule: &str,
    words: &[&str],
    good: Option<&str>,
) -> Answer {
    let program = &game.program;
    let other_rule = words.iter().find_map(|word| rule_instead(game, word, rule));
    let rule = other_rule.unwrap_or(rule);
    let id = program.definition_named(rule).ok_or_else(|| format!("it has no `{rule}`"))?;
    if let Some(reason) = lack(game, rule) {
        return Err(reason.to_owned());
    }
    let mut base = situation(game, words)?;
    let per = program.layout_input(id);
    settle_unread(program, &mut base, |input| Some(input) == per);
    let unusual = judge.needs(&base).err();
    let candidates = match per {
        Some(per) => by_own_good(game, &base, per, good),
        None => vec![Candidate { situation: base, own_good: None }],
    };
    let mut machine = Machine::plain(program);
    let valued: Vec<(Scalar, Candidate)> =
        candidates.into_iter().map(|one| (machine.evaluate(id, &one.situation), one)).collect();
    let best = valued
        .iter()
        .rev()
        .filter(|(value, _)| !value.is_fault())
        .max_by(|one, other| one.0.compare(&other.0));
    let Some((value, Candidate { situation, own_good })) = best else {
        return Err(match valued.first().and_then(|(value, _)| value.fault()) {
            Some(fault) => fault_reason(program, fault),
            None => format!("it has no {}", good.unwrap_or("goods to compare")),
        });
    };
    if let Some(reason) = unusual {
        return Err(reason.to_owned());
    }
    let mut settings = program.describe(&only_read(program, id, situation), &program[id].reads);
    if other_rule.is_some() {
        settings.extend(["--rule".to_owned(), rule.to_owned()]);
    }
    Ok(Figure {
        value: *value,
        shown: program.show(program[id].ty, *value),
        good: if *value == Scalar::ZERO { None } else { own_good.clone() },
        settings,
    })
}

struct Candidate {
    situation: Situation,
    /// The game's name for the good, where that tells more than the shared word.
    own_good: Option<String>,
}

/// The situation for each of the game's goods that a shared word covers.
fn by_own_good(
    game: &Loaded,
    base: &Situation,
    per: InputId,
    good: Option<&str>,
) -> Vec<Candidate> {
    let program = &game.program;
    let Some(members) = good.and_then(|good| game.manifest.vocabulary.goods.get(good)) else {
        return Vec::new();
    };
    let candidate = |member: &Name| {
        let number = program.member_named(program[per].ty.kind()?, &member.text)?;
        let is_telling = members.len() > 1 && Some(member.text.as_str()) != good;
        Some(Candidate {
            situation: base.with(program, per, &InputValue::One(number as i32)),
            own_good: is_telling.then(|| member.text.clone()),
        })
    };
    members.iter().filter_map(candidate).collect()
}

/// A word may also set inputs that only other rules read.
fn only_read(program: &Program, id: DefId, situation: &Situation) -> Situation {
    let keep = |kept: Situation, input: &InputId| {
        kept.with(program, *input, &situation.get(program, *input))
    };
    program[id].reads.iter().fold(program.defaults(), keep)
}
