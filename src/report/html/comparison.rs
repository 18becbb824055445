//! The page that `compare --format html` writes.

use askama::Template;
use indexmap::IndexSet;

use super::controls::{Control, Form};
use super::figures::{Figures, Leaf};
use super::table::{Band, Head, Row, Table, TableCell};
use super::{Frame, Link, filled};
use crate::analysis::chart::Outline;
use crate::analysis::compare::{self, SideBySide};
use crate::analysis::departures::departures;
use crate::diagnostic::list;
use crate::load::Loaded;
use crate::model::{DEFAULT_RULE, Scalar, Type};
use crate::report::compare::columns;
use crate::report::words::{Wording, capitalised, prose};

/// The most words that one rule's table follows. Each combination of them is worked out.
const MOST_WORDS: usize = 8;

#[derive(Template)]
#[template(path = "comparison.html")]
struct Comparison {
    frame: Frame,
    form: Form,
    sections: Vec<Section>,
    left_out: String,
    games: Vec<String>,
    meanings: Vec<Meaning>,
}

struct Section {
    id: String,
    title: String,
    table: Table,
    notes: Vec<String>,
}

/// A shared word, and its settings in each game that has it.
struct Meaning {
    word: String,
    settings: Vec<Option<String>>,
}

struct Maker<'a> {
    games: &'a [Loaded],
    wordings: Vec<Wording<'a>>,
    titles: Vec<String>,
    /// The words that are always on.
    fixed: Vec<&'a str>,
    /// The control after these shows gains in place of totals.
    switches: Vec<&'a str>,
    figures: Figures,
}

fn spaced(name: &str) -> String {
    capitalised(&name.replace('_', " "))
}

/// The rule that was asked for. With the usual one come those that the games' own charts share.
fn rules<'a>(games: &'a [Loaded], outlines: &[Outline], rule: &'a str) -> IndexSet<&'a str> {
    let mut rules = IndexSet::from([rule]);
    for (game, outline) in games.iter().zip(outlines).filter(|_| rule == DEFAULT_RULE) {
        let names =
            outline.columns.iter().map(|column| game.program[column.rule].name.text.as_str());
        rules.extend(names.filter(|name| {
            let having = games.iter().filter(|game| game.program.definition_named(name).is_some());
            having.count() >= games.len().min(2)
        }));
    }
    rules
}

/// The words in `with` start switched on.
pub fn comparison(games: &[Loaded], rule: &str, with: &[&str], is_gain: bool) -> String {
    let outlines: Vec<Outline> = games.iter().map(Outline::of).collect();
    let (rules, tiles) = (rules(games, &outlines, rule), compare::tiles(games));
    let (mut fixed, mut switches, mut left_out) = (Vec::new(), Vec::<&str>::new(), Vec::new());
    let words: IndexSet<&str> = with.iter().copied().chain(compare::words(games)).collect();
    for word in words {
        let bearing = || rules.iter().filter(|rule| compare::bears_on(games, word, rule));
        let has_room = bearing().all(|rule| {
            switches.iter().filter(|other| compare::bears_on(games, other, rule)).count()
                < MOST_WORDS
        });
        let can_switch = !tiles.contains(word) && bearing().next().is_some();
        if can_switch && has_room {
            switches.push(word);
        } else if with.contains(&word) {
            fixed.push(word);
        } else if can_switch {
            left_out.push(word);
        }
    }
    let mut form = Form::default();
    for (index, word) in switches.iter().enumerate() {
        form.prominent.push(Control::switch(index, word, &spaced(word), with.contains(word)));
    }
    form.prominent.push(Control::switch(
        switches.len(),
        "--gain",
        "show only what they add",
        is_gain,
    ));

    let figures = Figures::new(form.prominent.iter().map(|control| control.start).collect());
    let wordings = games.iter().zip(&outlines).map(|(game, outline)| Wording::new(game, outline));
    let titles = titles(games, rule);
    let mut maker = Maker { games, wordings: wordings.collect(), titles, fixed, switches, figures };
    let mut sections: Vec<Section> =
        rules.iter().enumerate().map(|(index, rule)| maker.section(index, rule)).collect();
    sections.extend((0..games.len()).filter_map(|game| maker.departures(game, rule)));
    let mut contents: Vec<Link> =
        sections.iter().map(|one| Link::new(&one.id, &one.title)).collect();
    contents.push(Link::new("words", "What the words stand for"));
    let lead = match maker.fixed[..] {
        [] => "Like tiles, side by side.".to_owned(),
        _ => format!("Like tiles, side by side, with {}.", list(&maker.fixed, "and")),
    };
    let left_out = match left_out[..] {
        [] => String::new(),
        _ => format!("The page has no room for switches for {}.", list(&left_out, "or")),
    };
    let title = list(&maker.titles, "and");
    let frame = Frame { title, lead, contents, figures: maker.figures.json() };
    filled(&Comparison {
        frame,
        form,
        sections,
        left_out,
        meanings: meanings(games),
        games: maker.titles,
    })
}

/// Each game's title, or its name where that is all that tells it from another.
fn titles(games: &[Loaded], rule: &str) -> Vec<String> {
    let titles: Vec<String> = games.iter().map(super::reference::title).collect();
    let is_unique = |title: &String| titles.iter().filter(|other| *other == title).count() == 1;
    let named = compare::compare(games, rule, &[]).games.into_iter().zip(&titles);
    named.map(|(game, title)| if is_unique(title) { title.clone() } else { game.name }).collect()
}

fn meanings(games: &[Loaded]) -> Vec<Meaning> {
    let meaning = |word: &str| {
        let settings = |game: &Loaded| Some(game.manifest.vocabulary.words.get(word)?.text.clone());
        Meaning { word: spaced(word), settings: games.iter().map(settings).collect() }
    };
    compare::words(games).into_iter().map(meaning).collect()
}

/// Takes out each column that never has a figure, and gives the reasons.
fn take_lacking(table: &mut Table, figures: &Figures) -> Vec<String> {
    let mut reasons = IndexSet::new();
    for column in (0..table.heads.len()).rev() {
        let reason = |row: &Row| match &row.cells[column] {
            TableCell::Figure { now, .. } if figures.is_always_missing(now.node) => {
                Some(now.shown.reason.clone())
            }
            _ => None,
        };
        if let Some(all) = table.rows.iter().map(reason).collect::<Option<Vec<String>>>() {
            reasons.extend(all);
            table.remove_column(column);
        }
    }
    reasons.into_iter().rev().collect()
}

/// One rule's table, while its figures are being stored.
struct Sheet<'a> {
    rule: &'a str,
    /// With no words at all.
    plain: SideBySide,
    /// For each game, its largest figure, if the table is shaded.
    largest: Vec<Option<f64>>,
    width: usize,
}

impl<'a> Maker<'a> {
    fn section(&mut self, index: usize, rule: &str) -> Section {
        let bare = compare::compare(self.games, rule, &self.fixed);
        let width = bare.goods.len().max(1);
        let largest = |game: usize| {
            let cells = bare.rows.iter().flat_map(|(_, cells)| &cells[game * width..][..width]);
            let largest = cells.flatten().map(|figure| figure.value.to_f64()).fold(1.0, f64::max);
            if bare.goods.is_empty() { None } else { Some(largest) }
        };
        let plain = compare::compare(self.games, rule, &[]);
        let sheet =
            Sheet { rule, plain, largest: (0..self.games.len()).map(largest).collect(), width };
        let bears = |switch: &usize| compare::bears_on(self.games, self.switches[*switch], rule);
        let bearing: Vec<usize> = (0..self.switches.len()).filter(bears).collect();
        let nodes = self.nodes(&sheet, &bearing, &self.fixed.clone());

        let named = self.games.iter().zip(&self.wordings);
        let mut named = named
            .filter_map(|(game, wording)| Some(wording.rule(game.program.definition_named(rule)?)));
        let title = capitalised(&named.next().unwrap_or_default());
        let mut table = self.frame(&bare, &title);
        for ((tile, _), nodes) in bare.rows.iter().zip(nodes.chunks(table.heads.len())) {
            let cell =
                |node: &usize| TableCell::Figure { now: self.figures.live(*node), was: None };
            let cells = nodes.iter().map(cell).collect();
            table.rows.push(Row { title: spaced(tile), cells, ..Row::default() });
        }
        let lacks = if bare.goods.is_empty() {
            take_lacking(&mut table, &self.figures)
        } else {
            Vec::new()
        };
        let notes = bare.games.iter().zip(&self.titles);
        let notes = notes
            .filter_map(|(game, title)| Some(format!("{title}: {}", prose(game.note.as_ref()?))));
        let notes =
            notes.chain(lacks).map(|note| format!("{}.", note.trim_end_matches('.'))).collect();
        Section { id: format!("rule-{index}"), title, table, notes }
    }

    fn departures(&mut self, game: usize, rule: &str) -> Option<Section> {
        let (found, wording) = (departures(&self.games[game], rule)?, &self.wordings[game]);
        let title = format!(
            "Where {} differs from {}",
            self.titles[game],
            super::reference::title(&found.base)
        );
        let heads = found
            .columns
            .iter()
            .map(|it| Head { title: capitalised(&wording.column(it)), ..Head::default() });
        let mut table = Table {
            name: title.clone(),
            corner: "Tile".to_owned(),
            heads: heads.collect(),
            ..Table::default()
        };
        for row in &found.rows {
            let mut cell = |figures: &[Scalar; 2]| {
                let [was, now] =
                    figures.map(|it| self.figures.leaf(Leaf::text(wording.figure(found.rule, it))));
                TableCell::Figure { now: self.figures.live(now), was: Some(self.figures.live(was)) }
            };
            let cells = row.figures.iter().map(&mut cell).collect();
            table.rows.push(Row { title: found.tile(row, wording), cells, ..Row::default() });
        }
        let notes = vec![
            "A changed figure has the old one beside it. The switches do not change this table."
                .to_owned(),
        ];
        Some(Section { id: format!("mod-{game}"), title, table, notes })
    }

    fn frame(&self, bare: &SideBySide, name: &str) -> Table {
        let width = bare.goods.len().max(1);
        let head = |(index, (_, good)): (usize, (&str, Option<&str>))| Head {
            title: good.map_or_else(|| self.titles[index].clone(), spaced),
            is_apart: index % width == 0,
            ..Head::default()
        };
        let bands = self.titles.iter().filter(|_| !bare.goods.is_empty());
        Table {
            name: name.to_owned(),
            corner: "Tile".to_owned(),
            bands: bands.map(|title| Band { title: title.clone(), width }).collect(),
            heads: columns(bare).into_iter().enumerate().map(head).collect(),
            rows: Vec::new(),
        }
    }

    /// Each cell's node, given that the words in `on` are on and the switches in `open` may be.
    fn nodes(&mut self, sheet: &Sheet, open: &[usize], on: &[&'a str]) -> Vec<usize> {
        let (control, off, on) = match open.split_first() {
            Some((switch, rest)) => {
                let more = [on, &[self.switches[*switch]]].concat();
                (*switch, self.nodes(sheet, rest, on), self.nodes(sheet, rest, &more))
            }
            None => {
                let table = compare::compare(self.games, sheet.rule, on);
                let totals = self.leaves(sheet, &table);
                let gains =
                    self.leaves(sheet, &compare::gain_over(&sheet.plain, table, sheet.rule));
                (self.switches.len(), totals, gains)
            }
        };
        off.into_iter()
            .zip(on)
            .map(|(off, on)| self.figures.fork(control, &[(1, off), (2, on)]))
            .collect()
    }

    fn leaves(&mut self, sheet: &Sheet, table: &SideBySide) -> Vec<usize> {
        let mut leaves = Vec::new();
        for (column, cell) in table.rows.iter().flat_map(|(_, cells)| cells.iter().enumerate()) {
            let game = column / sheet.width;
            let (program, wording) = (&self.games[game].program, &self.wordings[game]);
            let leaf = match (cell, program.definition_named(sheet.rule)) {
                (Ok(figure), Some(rule)) if program[rule].ty == Type::Number => {
                    let notation = wording.notation(rule);
                    let (text, nothing) = if table.is_gain {
                        (notation.change(figure.value), Scalar::ZERO)
                    } else {
                        (notation.figure(figure.value), notation.nothing())
                    };
                    let good = figure.good.iter().map(|good| format!(" {}", wording.name(good)));
                    let text = [text].into_iter().chain(good).collect();
                    Leaf::figure(text, figure.value.minus(nothing), sheet.largest[game])
                }
                (Ok(figure), _) => Leaf::text(wording.name(&figure.shown)),
                (Err(reason), _) => {
                    Leaf::missing(format!("{}: {}", self.titles[game], prose(reason)))
                }
            };
            leaves.push(self.figures.leaf(leaf));
        }
        leaves
    }
}
