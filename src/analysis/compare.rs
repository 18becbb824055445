//! `compare`: different games side by side, through the words in their manifests.

use indexmap::IndexSet;

use super::fault_reason;
use super::words::{add_phrase, settle_unread};
use crate::interpreter::Machine;
use crate::load::Loaded;
use crate::model::{DefId, InputId, InputValue, Program, Scalar, Settings, Situation};

pub struct SideBySide {
    pub games: Vec<Game>,
    /// Empty for a rule that is not laid out by goods.
    pub goods: Vec<String>,
    /// Each tile, with a cell for each game and, within it, each good.
    pub rows: Vec<(String, Vec<Cell>)>,
}

pub struct Game {
    pub name: String,
    pub note: Option<String>,
}

/// A figure, or why the game has none.
pub type Cell = Result<Figure, String>;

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

pub fn compare(games: &[Loaded], rule: &str, with: &[&str]) -> SideBySide {
    let by_goods = games.iter().any(|game| {
        game.program
            .definition_named(rule)
            .is_some_and(|id| game.program.layout_input(id).is_some())
    });
    let goods: IndexSet<&String> = games
        .iter()
        .filter(|_| by_goods)
        .flat_map(|game| game.manifest.vocabulary.goods.keys())
        .collect();
    let columns: Vec<Option<&str>> = if goods.is_empty() {
        vec![None]
    } else {
        goods.iter().map(|good| Some(good.as_str())).collect()
    };
    let row = |tile: &str| {
        let words = [&[tile], with].concat();
        let cells = games
            .iter()
            .flat_map(|game| columns.iter().map(|good| cell(game, rule, &words, *good)));
        (tile.to_owned(), cells.collect())
    };
    SideBySide {
        games: games
            .iter()
            .map(|game| Game {
                name: game.name(),
                note: match by_goods {
                    true => game.manifest.vocabulary.note.clone(),
                    false => description(game, rule),
                },
            })
            .collect(),
        rows: tiles(games).into_iter().filter(|tile| !with.contains(tile)).map(row).collect(),
        goods: goods.into_iter().cloned().collect(),
    }
}

/// Games mean different things by one rule's name, so each says what its own is.
fn description(game: &Loaded, rule: &str) -> Option<String> {
    let name = &game.program[game.program.definition_named(rule)?].name;
    Some(game.sources().description(name.span)).filter(|text| !text.is_empty())
}

fn situation(game: &Loaded, words: &[&str]) -> Result<Situation, String> {
    let program = &game.program;
    let mut situation = program.defaults();
    let mut all: Vec<(&str, Settings)> = Vec::new();
    for word in words {
        let mut settings = Settings::new(program);
        let phrase = game
            .manifest
            .vocabulary
            .words
            .get(*word)
            .filter(|phrase| add_phrase(&mut settings, program, phrase).is_ok());
        phrase.ok_or_else(|| format!("it has nothing for `{word}`"))?;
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

fn cell(game: &Loaded, rule: &str, words: &[&str], good: Option<&str>) -> Cell {
    let program = &game.program;
    let id = program.definition_named(rule).ok_or_else(|| format!("it has no `{rule}`"))?;
    let mut base = situation(game, words)?;
    let per = program.layout_input(id);
    settle_unread(program, &mut base, |input| Some(input) == per);
    let candidates: Vec<(Situation, Option<&str>)> = match per {
        None => vec![(base, None)],
        Some(per) => {
            let members = good
                .and_then(|good| game.manifest.vocabulary.goods.get(good))
                .map_or(&[][..], Vec::as_slice);
            let number = |name: &str| program.member_named(program[per].ty.kind()?, name);
            let known = members.iter().filter_map(|member| {
                Some((InputValue::One(number(&member.text)? as i32), member.text.as_str()))
            });
            known
                .map(|(value, name)| {
                    (
                        base.with(program, per, &value),
                        Some(name).filter(|name| members.len() > 1 && Some(*name) != good),
                    )
                })
                .collect()
        }
    };
    let mut machine = Machine::plain(program);
    let valued = candidates
        .into_iter()
        .map(|(situation, name)| (machine.evaluate(id, &situation), situation, name))
        .collect::<Vec<_>>();
    let best = valued
        .iter()
        .rev()
        .filter(|(value, ..)| !value.is_fault())
        .max_by(|one, other| one.0.compare(&other.0));
    let Some((value, situation, name)) = best else {
        return Err(valued.first().and_then(|(value, ..)| value.fault()).map_or_else(
            || format!("it has no {}", good.unwrap_or("goods to compare")),
            |fault| fault_reason(program, fault),
        ));
    };
    let good = name.filter(|_| *value != Scalar::ZERO).map(str::to_owned);
    Ok(Figure {
        value: *value,
        shown: program.show(program[id].ty, *value),
        good,
        settings: program.describe(&only_read(program, id, situation), &program[id].reads),
    })
}

/// A word may also set inputs that only other rules read.
fn only_read(program: &Program, id: DefId, situation: &Situation) -> Situation {
    let keep = |kept: Situation, input: &InputId| {
        kept.with(program, *input, &situation.get(program, *input))
    };
    program[id].reads.iter().fold(program.defaults(), keep)
}
