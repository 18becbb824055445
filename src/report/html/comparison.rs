//! The page that `compare --format html` writes.

use super::heat::{Cell, Control, HeatMaps};
use super::{page, titled};
use crate::analysis::compare;
use crate::load::Loaded;
use crate::report::compare::{cell_text, columns, notes};
use crate::report::escape::html;

/// The most words that become switches. Every combination of them is stored in the page.
const SWITCHES: usize = 6;

/// The words in `with` start switched on.
pub fn comparison(games: &[Loaded], rule: &str, with: &[&str], is_gain: bool) -> String {
    let compare = |games, rule, with: &[&str]| {
        if is_gain { compare::gain(games, rule, with) } else { compare::compare(games, rule, with) }
    };
    let tiles = compare::tiles(games);
    let (fixed, chosen): (Vec<&str>, Vec<&str>) =
        with.iter().partition(|word| tiles.contains(*word));
    let others = compare::words(games)
        .into_iter()
        .filter(|word| !tiles.contains(word) && !with.contains(word))
        .filter(|word| compare::bears_on(games, word, rule));
    let mut switches: Vec<&str> = chosen.into_iter().chain(others).collect();
    let fixed: Vec<&str> = fixed
        .into_iter()
        .chain(
            switches
                .split_off(switches.len().min(SWITCHES))
                .into_iter()
                .filter(|word| with.contains(word)),
        )
        .collect();
    let mut maps = HeatMaps::new(
        switches
            .iter()
            .map(|word| Control::Switch { name: (*word).to_owned(), is_on: with.contains(word) })
            .collect(),
    );

    let table = compare(games, rule, &fixed);
    let names: String = table
        .games
        .iter()
        .map(|game| {
            format!(
                "<th scope=\"colgroup\" colspan=\"{}\">{}</th>",
                table.goods.len().max(1),
                html(&game.name)
            )
        })
        .collect();
    let goods: String = columns(&table)
        .into_iter()
        .filter_map(|(_, good)| Some(format!("<th scope=\"col\">{}</th>", titled(good?))))
        .collect();
    let head = format!(
        "<tr><td></td>{names}</tr>{}",
        if goods.is_empty() { goods } else { format!("<tr><td></td>{goods}</tr>") }
    );
    let labels: Vec<String> = table.rows.iter().map(|(tile, _)| titled(tile)).collect();
    let map = maps.add(&head, &labels, |position| {
        let on = switches
            .iter()
            .zip(position)
            .filter(|(_, option)| **option == 1)
            .map(|(word, _)| *word);
        let cell = |cell: &compare::Cell| Cell {
            text: cell_text(cell),
            size: cell.as_ref().ok().map(|figure| figure.value.to_f64()),
            tip: cell.as_ref().map_or_else(String::clone, |figure| figure.settings.join(" ")),
        };
        compare(games, rule, &fixed.iter().copied().chain(on).collect::<Vec<_>>())
            .rows
            .iter()
            .map(|(_, row)| row.iter().map(cell).collect())
            .collect()
    });
    let notes: String = notes(&table).map(|note| format!("<li>{}</li>", html(&note))).collect();
    let aside = "n/a marks what a game lacks or does not allow. Point at a cell for the reason, or for the settings that it stands for.";
    let body = format!(
        "<section>\n{}<h2>{}</h2>\n<div class=\"maps\">{map}</div>\n<ul>{notes}</ul>\n<p class=\"aside\">{aside}</p>\n</section>\n",
        maps.controls_html(),
        titled(rule)
    );
    let names: Vec<&str> = table.games.iter().map(|game| game.name.as_str()).collect();
    page(
        &crate::diagnostic::list(&names, "and"),
        (!fixed.is_empty()).then(|| format!("With {}.", fixed.join(", "))).as_deref(),
        &body,
        &maps.json(),
    )
}
