//! Games and mods side by side, and what each improvement is worth in them.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::form::Named;
use super::subject::{origin, title};
use super::table::Figure;
use super::{Playground, has_mistakes};
use crate::analysis::chart::Outline;
use crate::analysis::compare::{self, SideBySide};
use crate::error::Error;
use crate::load::{Loaded, Origin};
use crate::model::{DEFAULT_RULE, Type};
use crate::report::words::{Wording, capitalised, prose};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CompareOptions {
    games: Vec<Game>,
    rule: Option<String>,
    /// The shared words that are switched on.
    with: Vec<String>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "from", rename_all = "camelCase")]
enum Game {
    /// The ruleset that is being worked on.
    Subject,
    /// Its base, if it has one.
    Base,
    Named {
        name: String,
    },
    Text {
        name: String,
        text: String,
    },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Comparison {
    games: Vec<GameHeading>,
    rule: String,
    rules: Vec<Named>,
    words: Vec<Named>,
    /// Empty for a rule that is not laid out by goods.
    goods: Vec<String>,
    rows: Vec<ComparedRow>,
    /// For each word, what it alone adds to the bare tiles.
    worth: Vec<Worth>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct GameHeading {
    title: String,
    note: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ComparedRow {
    title: String,
    /// For each game, a cell for each good.
    games: Vec<Vec<Figure>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Worth {
    title: String,
    rows: Vec<ComparedRow>,
}

fn named(name: &str) -> Named {
    Named { name: name.to_owned(), title: capitalised(&name.replace('_', " ")) }
}

impl Playground {
    pub(super) fn compare(&mut self, options: &CompareOptions) -> Result<Comparison, Error> {
        let environment = self.subject.environment(self.files());
        let load = |origin: Origin| Loaded::without_proofs(&origin, &environment);
        let (mut games, mut titles) = (Vec::new(), Vec::new());
        for game in &options.games {
            let loaded = match game {
                Game::Subject => self.subject.load(self.files())?,
                Game::Base => {
                    let subject = self.sound()?;
                    let Some(base) = self.new_baseline(&subject) else { continue };
                    titles.push(base.title);
                    games.push(base.loaded);
                    continue;
                }
                Game::Named { name } => load(origin(name))?,
                Game::Text { name, text } => {
                    load(Origin::Text { name: name.clone(), text: text.clone() })?
                }
            };
            if !loaded.is_sound {
                return Err(has_mistakes(&loaded));
            }
            titles.push(title(&loaded));
            games.push(loaded);
        }
        Ok(comparison(&games, titles, options))
    }
}

/// The usual rule, and those that the games' own charts show beside it.
fn rules<'a>(games: &'a [Loaded], outlines: &[Outline]) -> IndexSet<&'a str> {
    let mut rules = IndexSet::from([DEFAULT_RULE]);
    for (game, outline) in games.iter().zip(outlines) {
        rules.extend(outline.columns.iter().map(|one| game.program[one.rule].name.text.as_str()));
    }
    rules
}

fn comparison(games: &[Loaded], titles: Vec<String>, options: &CompareOptions) -> Comparison {
    let outlines: Vec<Outline> = games.iter().map(Outline::of).collect();
    let wordings: Vec<Wording> =
        games.iter().zip(&outlines).map(|(game, outline)| Wording::new(game, outline)).collect();
    let (rules, tiles) = (rules(games, &outlines), compare::tiles(games));
    let rule = options.rule.as_deref().filter(|rule| rules.contains(rule)).unwrap_or(DEFAULT_RULE);
    let mut words = compare::words(games);
    words.retain(|word| !tiles.contains(word) && compare::bears_on(games, word, rule));
    let with: Vec<&str> =
        words.iter().copied().filter(|word| options.with.iter().any(|on| on == word)).collect();

    let rows = |table: &SideBySide| -> Vec<ComparedRow> {
        let row = |(tile, cells): &(String, Vec<compare::Answer>)| {
            let sides = cells.chunks(table.goods.len().max(1)).zip(games.iter().zip(&wordings));
            let games = sides.map(|(cells, (game, wording))| {
                cells.iter().map(|one| cell(one, table.is_gain, rule, game, wording)).collect()
            });
            ComparedRow { title: named(tile).title, games: games.collect() }
        };
        table.rows.iter().map(row).collect()
    };
    let (table, bare) = (compare::compare(games, rule, &with), compare::compare(games, rule, &[]));
    let worth = words.iter().map(|word| Worth {
        title: named(word).title,
        rows: rows(&compare::gain_over(&bare, compare::compare(games, rule, &[word]), rule)),
    });
    let notes = table.games.iter().map(|game| game.note.as_deref().map(prose));
    Comparison {
        games: titles
            .into_iter()
            .zip(notes)
            .map(|(title, note)| GameHeading { title, note })
            .collect(),
        rule: rule.to_owned(),
        rules: rules.iter().map(|rule| named(rule)).collect(),
        words: words.iter().map(|word| named(word)).collect(),
        goods: table.goods.iter().map(|good| named(good).title).collect(),
        rows: rows(&table),
        worth: worth.collect(),
    }
}

fn cell(
    cell: &compare::Answer,
    is_gain: bool,
    rule: &str,
    game: &Loaded,
    words: &Wording,
) -> Figure {
    let program = &game.program;
    match (cell, program.definition_named(rule)) {
        (Err(reason), _) => Figure::missing(reason),
        (Ok(figure), Some(rule)) if program[rule].ty == Type::Number => {
            let mut cell = Figure::of(figure.value, rule, program, words);
            if is_gain {
                cell.text = words.notation(rule).change(figure.value);
                cell.size = Some(figure.value.to_f64());
            }
            cell.text.extend(figure.good.iter().map(|good| format!(" {}", words.name(good))));
            cell
        }
        (Ok(figure), _) => Figure { text: words.name(&figure.shown), ..Figure::default() },
    }
}
