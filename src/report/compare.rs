//! The result of `compare`.

use indexmap::IndexMap;
use serde::Serialize;

use super::departures::DepartureJson;
use super::{Datum, Document, Report, Table, json_number, to_json};
use crate::analysis::compare::{Answer, Figure, SideBySide};
use crate::analysis::departures::Departures;
use crate::diagnostic::{list, short_list};

#[derive(Serialize)]
struct CompareJson<'a> {
    rule: &'a str,
    with: &'a [&'a str],
    gain: bool,
    rulesets: Vec<GameJson<'a>>,
    goods: &'a [String],
    cells: Vec<CellJson<'a>>,
    departures: Vec<DepartureJson>,
}

#[derive(Serialize)]
struct GameJson<'a> {
    name: &'a str,
    note: Option<&'a str>,
}

#[derive(Serialize)]
struct CellJson<'a> {
    tile: &'a str,
    ruleset: &'a str,
    good: Option<&'a str>,
    value: Option<Datum>,
    own_good: Option<&'a str>,
    settings: Option<&'a [String]>,
    reason: Option<&'a str>,
}

/// A cell, with its row and column.
struct Entry<'a> {
    tile: &'a str,
    game: &'a str,
    good: Option<&'a str>,
    cell: &'a Answer,
}

/// Each column's game, and its good if there are goods.
pub fn columns(table: &SideBySide) -> Vec<(&str, Option<&str>)> {
    let goods: Vec<Option<&str>> = if table.goods.is_empty() {
        vec![None]
    } else {
        table.goods.iter().map(|good| Some(good.as_str())).collect()
    };
    table
        .games
        .iter()
        .flat_map(|game| goods.iter().map(|good| (game.name.as_str(), *good)))
        .collect()
}

pub fn cell_text(cell: &Answer) -> String {
    cell.as_ref().map_or("n/a".to_owned(), |figure| {
        format!(
            "{}{}",
            figure.shown,
            figure.good.as_ref().map_or(String::new(), |good| format!(" {good}"))
        )
    })
}

pub fn notes(table: &SideBySide) -> impl Iterator<Item = String> {
    table.games.iter().filter_map(|game| Some(format!("{}: {}", game.name, game.note.as_ref()?)))
}

pub fn report(
    table: &SideBySide,
    mods: &[Departures],
    rule: &str,
    with: &[&str],
    show_settings: bool,
) -> Report {
    let entries = entries(table);
    let mut document = Document::default();
    document.text(if with.is_empty() {
        rule.to_owned()
    } else if table.is_gain {
        format!("{rule}: the gain from {}", list(with, "and"))
    } else {
        format!("{rule}, with {}", list(with, "and"))
    });
    document.table(grid(table));
    let mut notes: Vec<String> = notes(table).collect();
    if entries.iter().flat_map(|entry| entry.cell).any(|figure| figure.good.is_some()) {
        notes.push(
            "where a column covers several of a game's goods, it shows the largest, by name"
                .to_owned(),
        );
    }
    document.list("How to read it:", notes);
    document.list("n/a:", gaps(&entries, table.rows.len()));
    for departures in mods {
        document.text(format!("{}:", departures.title()));
        document.table(departures.table());
    }
    if show_settings {
        let mut settings = Table::new(["tile", "ruleset", "good", "settings"]);
        settings.rows = entries.iter().filter_map(Entry::settings_row).collect();
        document.table(settings);
    }

    let mut flat =
        Table::new(["tile", "ruleset", "good", "value", "own_good", "settings", "reason"]);
    flat.rows = entries.iter().map(Entry::flat_row).collect();
    let games = table.games.iter();
    let json = CompareJson {
        rule,
        with,
        gain: table.is_gain,
        rulesets: games
            .map(|game| GameJson { name: &game.name, note: game.note.as_deref() })
            .collect(),
        goods: &table.goods,
        cells: entries.iter().map(Entry::json).collect(),
        departures: mods.iter().flat_map(Departures::json).collect(),
    };
    Report { document, flat: Some(flat), json: to_json(&json) }
}

fn entries(table: &SideBySide) -> Vec<Entry<'_>> {
    let columns = columns(table);
    let mut entries = Vec::new();
    for (tile, row) in &table.rows {
        let cells = columns.iter().zip(row);
        entries.extend(cells.map(|(&(game, good), cell)| Entry { tile, game, good, cell }));
    }
    entries
}

fn grid(table: &SideBySide) -> Table {
    let mut grid = Table::new([if table.goods.is_empty() { "tile" } else { "\ntile" }]);
    grid.header.extend(columns(table).into_iter().map(|(game, good)| match good {
        Some(good) => format!("{game}\n{good}"),
        None => game.to_owned(),
    }));
    for (tile, row) in &table.rows {
        let text = |cell: &Answer| {
            let is_up =
                table.is_gain && cell.as_ref().is_ok_and(|figure| figure.value.signum() > 0);
            format!("{}{}", if is_up { "+" } else { "" }, cell_text(cell))
        };
        grid.rows.push([tile.clone()].into_iter().chain(row.iter().map(text)).collect());
    }
    grid
}

/// Each reason for which a game has no figure, with the tiles unless it is all of them.
fn gaps(entries: &[Entry], tile_count: usize) -> Vec<String> {
    let mut gaps: IndexMap<(&str, &str), Vec<&str>> = IndexMap::new();
    for entry in entries {
        if let Err(reason) = entry.cell {
            let tiles = gaps.entry((entry.game, reason)).or_default();
            if !tiles.contains(&entry.tile) {
                tiles.push(entry.tile);
            }
        }
    }
    let line = |((game, reason), tiles): ((&str, &str), Vec<&str>)| {
        if tiles.len() == tile_count {
            format!("{game}: {reason}")
        } else {
            format!("{game} on {}: {reason}", short_list(&tiles, 6, "and"))
        }
    };
    gaps.into_iter().map(line).collect()
}

impl<'a> Entry<'a> {
    fn row(&self, details: &[&str]) -> Vec<String> {
        let place = [self.tile, self.game, self.good.unwrap_or_default()];
        place.iter().chain(details).map(|cell| cell.to_string()).collect()
    }

    fn settings_row(&self) -> Option<Vec<String>> {
        let words = self.cell.as_ref().ok()?.settings.join(" ");
        Some(self.row(&[if words.is_empty() { "(the defaults)" } else { &words }]))
    }

    fn flat_row(&self) -> Vec<String> {
        match self.cell {
            Ok(Figure { shown, good, settings, .. }) => {
                self.row(&[shown, good.as_deref().unwrap_or_default(), &settings.join(" "), ""])
            }
            Err(reason) => self.row(&["n/a", "", "", reason]),
        }
    }

    fn json(&self) -> CellJson<'a> {
        let figure = self.cell.as_ref().ok();
        let value = |figure: &Figure| {
            if figure.shown == figure.value.to_string() {
                json_number(figure.value)
            } else {
                Datum::Text(figure.shown.clone())
            }
        };
        CellJson {
            tile: self.tile,
            ruleset: self.game,
            good: self.good,
            value: figure.map(value),
            own_good: figure.and_then(|figure| figure.good.as_deref()),
            settings: figure.map(|figure| figure.settings.as_slice()),
            reason: self.cell.as_ref().err().map(String::as_str),
        }
    }
}
