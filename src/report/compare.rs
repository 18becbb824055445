//! The result of `compare`.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{Document, Report, Table, json_number};
use crate::analysis::compare::{Cell, SideBySide};
use crate::diagnostic::short_list;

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

pub fn cell_text(cell: &Cell) -> String {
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

pub fn report(table: &SideBySide, rule: &str, with: &[&str], show_settings: bool) -> Report {
    let columns = columns(table);
    let heading = |(game, good): &(&str, Option<&str>)| {
        format!("{game}{}", good.map_or(String::new(), |good| format!("\n{good}")))
    };
    let mut grid = Table::new(
        [if table.goods.is_empty() { "tile" } else { "\ntile" }.to_owned()]
            .into_iter()
            .chain(columns.iter().map(heading)),
    );
    let mut flat =
        Table::new(["tile", "ruleset", "good", "value", "own_good", "settings", "reason"]);
    let mut settings = Table::new(["tile", "ruleset", "good", "settings"]);
    let mut gaps: IndexMap<(&str, &str), Vec<&str>> = IndexMap::new();
    let mut cells = Vec::new();
    for (tile, row) in &table.rows {
        grid.rows.push([tile.clone()].into_iter().chain(row.iter().map(cell_text)).collect());
        for ((game, good), cell) in columns.iter().zip(row) {
            let (figure, reason) = (cell.as_ref().ok(), cell.as_ref().err());
            let place = [tile.as_str(), game, good.unwrap_or_default()].map(str::to_owned);
            let words = figure.map(|figure| figure.settings.join(" "));
            settings.rows.extend(words.clone().map(|words| {
                place
                    .iter()
                    .cloned()
                    .chain([if words.is_empty() { "(the defaults)".to_owned() } else { words }])
                    .collect()
            }));
            let details = [
                Some(figure.map_or("n/a".to_owned(), |figure| figure.shown.clone())),
                figure.and_then(|figure| figure.good.clone()),
                words,
                reason.cloned(),
            ];
            flat.rows
                .push(place.into_iter().chain(details.map(Option::unwrap_or_default)).collect());
            if let Some(tiles) = reason
                .map(|reason| gaps.entry((game, reason)).or_default())
                .filter(|tiles| !tiles.contains(&tile.as_str()))
            {
                tiles.push(tile);
            }
            let value = figure.map(|figure| {
                if figure.shown == figure.value.to_string() {
                    json_number(figure.value)
                } else {
                    json!(figure.shown)
                }
            });
            cells.push(json!({
                "tile": tile,
                "ruleset": game,
                "good": good,
                "value": value,
                "own_good": figure.and_then(|figure| figure.good.as_ref()),
                "settings": figure.map(|figure| &figure.settings),
                "reason": reason,
            }));
        }
    }
    let mut document = Document::default();
    document.text(format!(
        "{rule}{}",
        if with.is_empty() {
            String::new()
        } else {
            format!(", with {}", crate::diagnostic::list(with, "and"))
        }
    ));
    document.table(grid);
    let has_choices =
        table.rows.iter().flat_map(|(_, row)| row).flatten().any(|figure| figure.good.is_some());
    document.list(
        "How to read it:",
        notes(table).chain(has_choices.then(|| {
            "where a column covers several of a game's goods, it shows the largest, by name"
                .to_owned()
        })),
    );
    let gap = |((game, reason), tiles): (&(&str, &str), &Vec<&str>)| {
        format!(
            "{game}{}: {reason}",
            if tiles.len() == table.rows.len() {
                String::new()
            } else {
                format!(" on {}", short_list(tiles, 6, "and"))
            }
        )
    };
    document.list("n/a:", gaps.iter().map(gap));
    if show_settings {
        document.table(settings);
    }
    let rulesets: Value =
        table.games.iter().map(|game| json!({ "name": game.name, "note": game.note })).collect();
    Report {
        document,
        flat: Some(flat),
        json: json!({
            "rule": rule,
            "with": with,
            "rulesets": rulesets,
            "goods": table.goods,
            "cells": cells,
        }),
    }
}
