//! The chart, and the tables of what lies on its tiles, in words and stored figures.

use rustc_hash::FxHashMap;

use super::figures::{Figures, Leaf, Live};
use super::table::{Head, Note, Row, Table, TableCell};
use crate::analysis::chart::{
    self, Chart, Column, Effect, Entry, FeatureOnTile, Habitat, JobEffect, Node, OfFeature, OnTile,
    Setting, TileJob,
};
use crate::analysis::fault_reason;
use crate::diagnostic::{counted, list};
use crate::model::{DefId, Program, Scalar, Type};
use crate::report::words::{Wording, capitalised, numbers, plural, prose};
use crate::sorting::Sort;

/// With more features than this on a tile, its cell is folded.
const MOST_NAMED: usize = 8;

/// How the values under a node are worded.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Style {
    Figure(DefId),
    /// By the good's place in the outline.
    Gain(usize),
    Turns,
    Becomes,
    Legality,
    Gate,
}

pub struct Painter<'a> {
    chart: &'a Chart,
    program: &'a Program,
    wording: &'a Wording<'a>,
    pub figures: Figures,
    stored: FxHashMap<(Node, Style), usize>,
    /// For each rule that is shaded, its largest figure in the first table that has it.
    largest: FxHashMap<DefId, f64>,
}

pub fn turns(turns: Scalar) -> String {
    if turns == Scalar::ZERO {
        "at once".to_owned()
    } else {
        counted(numbers::number(turns), "turn")
    }
}

/// Some of the chart's tiles: by name, or by those that they are not, whichever is shorter.
pub fn places(tiles: &[Setting], chart: &Chart, wording: &Wording) -> String {
    let all = chart.tables.chart.table.rows.iter().filter_map(|row| row.subject);
    let rest: Vec<Setting> = all.filter(|tile| !tiles.contains(tile)).collect();
    let names = |tiles: &[Setting]| -> Vec<String> {
        tiles.iter().map(|tile| wording.option(*tile)).collect()
    };
    if rest.is_empty() && tiles.len() != 1 {
        "Anywhere".to_owned()
    } else if rest.len() + 1 < tiles.len() {
        format!("All but {}", list(&names(&rest), "and"))
    } else {
        capitalised(&names(tiles).join(", "))
    }
}

/// `with Agriculture, with a river or a lake beside it`.
pub fn needs(job: TileJob, given: &[Setting], chart: &Chart, wording: &Wording) -> String {
    let summary = chart.jobs.iter().find(|summary| summary.job == job);
    let others = |need: &Setting| {
        summary.and_then(|it| it.alternatives.get(need)).filter(|it| !it.is_empty())
    };
    let (open, fixed): (Vec<Setting>, Vec<Setting>) =
        given.iter().partition(|need| others(need).is_some());
    let either = |need: &Setting| {
        let mut all = [&[*need][..], others(need).map_or(&[][..], Vec::as_slice)].concat();
        all.order_by_key(|setting| setting.slot);
        wording.any_setting(&all)
    };
    let parts = open.iter().map(either).chain([wording.settings(&fixed)]);
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join(", ")
}

impl<'a> Painter<'a> {
    pub fn new(chart: &'a Chart, program: &'a Program, wording: &'a Wording<'a>) -> Self {
        let figures = Figures::new(chart.controls.iter().map(|control| control.start).collect());
        let (stored, largest) = (FxHashMap::default(), FxHashMap::default());
        Painter { chart, program, wording, figures, stored, largest }
    }

    fn leaf(&self, value: Scalar, style: Style) -> Leaf {
        let (wording, outline) = (self.wording, &self.chart.outline);
        let reason = value.fault().map(|fault| prose(&fault_reason(self.program, fault)));
        match (style, reason) {
            (Style::Figure(_) | Style::Legality, Some(reason)) => {
                Leaf::missing(capitalised(&reason))
            }
            (Style::Legality, None) if value.signum() < 0 => {
                let line = &self.program.unusual[value.parts().0.unsigned_abs() as usize - 1];
                Leaf::missing(capitalised(&prose(&line.reason)))
            }
            (Style::Gate, _) if value != Scalar::ONE => Leaf::missing(String::new()),
            (Style::Legality | Style::Gate, _) | (_, Some(_)) => Leaf::default(),
            (Style::Figure(rule), None) if self.program[rule].ty != Type::Number => {
                Leaf::text(wording.figure(rule, value))
            }
            (Style::Figure(rule), None) => {
                let size = value.minus(wording.notation(rule).nothing());
                Leaf::figure(wording.figure(rule, value), size, self.largest.get(&rule).copied())
            }
            (Style::Gain(_), None) if value == Scalar::ZERO => Leaf::default(),
            (Style::Gain(good), None) => {
                let good = &outline.goods[good];
                let change = wording.notation(good.rule).change(value);
                let tone = if value.signum() > 0 { "up" } else { "down" }.to_owned();
                Leaf { tone, ..Leaf::text(format!("{change} {}", wording.column(good))) }
            }
            (Style::Turns, None) => Leaf { tone: "turns".to_owned(), ..Leaf::text(turns(value)) },
            (Style::Becomes, None) => {
                let tile = outline.tile.map(|tile| self.program[tile].slot());
                let tile = tile.map(|slot| Setting { slot, value: value.index() as i32 });
                let name = tile.map(|tile| capitalised(&wording.option(tile)));
                Leaf::text(format!("→ {}", name.unwrap_or_default()))
            }
        }
    }

    fn store(&mut self, node: Node, style: Style) -> usize {
        if let Some(stored) = self.stored.get(&(node, style)) {
            return *stored;
        }
        let chart = self.chart;
        let stored = match chart.lookup.entry(node) {
            Entry::Value(value) => self.figures.leaf(self.leaf(*value, style)),
            Entry::Fork { control, runs } if chart.controls[*control].is_shown => {
                let run = |(end, next): &(u32, Node)| (*end as usize, self.store(*next, style));
                let runs: Vec<(usize, usize)> = runs.iter().map(run).collect();
                self.figures.fork(*control, &runs)
            }
            Entry::Fork { control, runs } => {
                let start = chart.controls[*control].start as u32;
                self.store(runs[runs.partition_point(|(end, _)| *end <= start)].1, style)
            }
        };
        self.stored.insert((node, style), stored);
        stored
    }

    fn live(&mut self, node: Node, style: Style) -> Live {
        let stored = self.store(node, style);
        self.figures.live(stored)
    }

    /// The table's own columns of figures.
    pub fn figures_of<T>(&mut self, table: &chart::Table<T>) -> Table {
        let (chart, wording) = (self.chart, self.wording);
        let mut largest: FxHashMap<DefId, f64> = FxHashMap::default();
        for (column, cell) in table.rows.iter().flat_map(|row| table.columns.iter().zip(&row.cells))
        {
            let value = chart.lookup.at(cell.now, |control| chart.controls[control].start);
            if column.good.is_some() && !value.is_fault() {
                let known = largest.entry(column.rule).or_insert(1.0);
                *known = known.max(value.to_f64());
            }
        }
        largest.into_iter().for_each(|(rule, size)| _ = self.largest.entry(rule).or_insert(size));

        let head = |(index, column): (usize, &Column)| Head {
            title: capitalised(&wording.column(column)),
            note: match column.good {
                Some(_) if column.rule != table.columns[0].rule => wording.rule(column.rule),
                _ => String::new(),
            },
            tip: wording.about(self.program[column.rule].name.span),
            is_apart: index > 0 && table.columns[index - 1].rule != column.rule,
            ..Head::default()
        };
        let heads = table.columns.iter().enumerate().map(head).collect();
        let corner = table.input.map_or(String::new(), |input| capitalised(&wording.input(input)));
        let rows = table.rows.iter().map(|row| self.row(row, &table.columns)).collect();
        Table { name: corner.clone(), corner, heads, rows, ..Table::default() }
    }

    fn row<T>(&mut self, row: &chart::Row<T>, columns: &[Column]) -> Row {
        let cell = |(cell, column): (&chart::StoredFigure, &Column)| {
            let style = Style::Figure(column.rule);
            let was = cell.was.map(|was| self.live(was, style));
            TableCell::Figure { now: self.live(cell.now, style), was }
        };
        let cells = row.cells.iter().zip(columns).map(cell).collect();
        let title = row.subject.map_or("any".to_owned(), |subject| self.wording.option(subject));
        Row {
            title: capitalised(&title),
            note: self.wording.settings(&[row.on.as_slice(), &row.given].concat()),
            is_new: row.is_new,
            legality: Some(self.live(row.legality, Style::Legality)),
            cells,
        }
    }

    fn effect(&mut self, effect: &Effect) -> Note {
        let gains = effect.gains.iter().enumerate().map(|(good, gain)| (*gain, Style::Gain(good)));
        let becomes = effect.becomes.map(|tile| (tile, Style::Becomes));
        let turns = effect.turns.map(|turns| (turns, Style::Turns));
        let parts = gains.chain(becomes).chain(turns);
        let mut parts: Vec<Live> = parts.map(|(node, style)| self.live(node, style)).collect();
        parts.retain(|part| !(part.is_fixed && part.shown.text.is_empty()));
        Note { gate: Some(self.live(effect.possible, Style::Gate)), parts, ..Note::default() }
    }

    /// `said` are the needs that the column's heading names.
    fn work(&mut self, work: &JobEffect, said: &[Setting]) -> Note {
        let given: Vec<Setting> =
            work.given.iter().copied().filter(|one| !said.contains(one)).collect();
        let note = Note {
            aside: needs(work.job, &given, self.chart, self.wording),
            ..self.effect(&work.effect)
        };
        if note.parts.is_empty() { Note { text: "✓".to_owned(), ..note } } else { note }
    }

    fn features_cell(&mut self, features: &[FeatureOnTile]) -> TableCell {
        let name = |found: &FeatureOnTile| self.wording.option(found.feature);
        let names: Vec<String> = features.iter().map(name).collect();
        if features.len() > MOST_NAMED {
            let (summary, text) = (counted(features.len(), "kind"), capitalised(&names.join(", ")));
            return TableCell::Folded { summary, text };
        }
        if features.iter().any(|found| found.adds.is_none()) {
            return TableCell::text(capitalised(&names.join(", ")));
        }
        let note = |(found, name): (&FeatureOnTile, &String)| Note {
            name: capitalised(name),
            aside: self.wording.settings(&found.given),
            ..found.adds.as_ref().map(|adds| self.effect(adds)).unwrap_or_default()
        };
        TableCell::Notes(features.iter().zip(&names).map(note).collect())
    }

    pub fn chart(&mut self) -> Table {
        let chart = self.chart;
        let (source, jobs) = (&chart.tables.chart.table, &chart.tables.chart.jobs);
        let mut table = self.figures_of(source);
        let extras: Vec<&OnTile> = source.rows.iter().map(|row| &row.extra).collect();
        // What lies on a tile comes straight after what the tile makes.
        for (index, input) in chart.outline.features.iter().enumerate() {
            let place = chart.outline.goods.len() + index;

            table
                .heads
                .insert(place, Head::text(&capitalised(&plural(&self.wording.input(*input)))));
            for (row, extra) in table.rows.iter_mut().zip(&extras) {
                row.cells.insert(place, self.features_cell(&extra.features[index]));
            }
        }
        for (index, job) in jobs.iter().enumerate() {
            let all = || extras.iter().filter_map(|extra| extra.work[index].as_ref());
            let mut common = all().next().map_or(Vec::new(), |work| work.given.clone());
            common.retain(|setting| all().all(|work| work.given.contains(setting)));
            table.heads.push(Head {
                note: needs(*job, &common, chart, self.wording),
                tip: self.wording.about_job(*job),
                is_apart: index == 0,
                ..Head::text(&capitalised(&self.wording.job(*job)))
            });
            for (row, extra) in table.rows.iter_mut().zip(&extras) {
                let note = extra.work[index].as_ref().map(|work| self.work(work, &common));
                row.cells.push(TableCell::Notes(Vec::from_iter(note)));
            }
        }
        table.without_blank_columns()
    }

    /// `Tundra, forest, hill (grassland, plains)`.
    fn found_on(&self, habitats: &[Habitat]) -> String {
        let place = |habitat: &Habitat| {
            let names = habitat.tiles.iter().flatten().map(|tile| self.wording.option(*tile));
            let tiles = Vec::from_iter(names).join(", ");
            match habitat.cover.map(|cover| self.wording.option(cover)) {
                Some(cover) if habitat.tiles.is_some() => format!("{cover} ({tiles})"),
                cover => cover.unwrap_or(tiles),
            }
        };
        match habitats {
            [] => "No new map".to_owned(),
            [Habitat { cover: None, tiles: Some(tiles) }] => {
                places(tiles, self.chart, self.wording)
            }
            _ => capitalised(&Vec::from_iter(habitats.iter().map(place)).join(", ")),
        }
    }

    pub fn feature_table(&mut self, source: &chart::FeatureTable) -> Table {
        let mut table = self.figures_of(source);
        table.heads.extend(["It adds", "Improved", "Found on"].map(Head::text));
        for (row, source) in table.rows.iter_mut().zip(&source.rows) {
            let OfFeature { adds, improved, habitats } = &source.extra;
            let adds = self.effect(adds);
            let improved = improved.as_ref().map(|work| Note {
                name: capitalised(&self.wording.job(work.job)),
                ..self.work(work, &[])
            });
            row.cells.extend([
                TableCell::Notes(if adds.parts.is_empty() { Vec::new() } else { vec![adds] }),
                TableCell::Notes(Vec::from_iter(improved)),
                TableCell::text(self.found_on(habitats)),
            ]);
        }
        table.without_blank_columns()
    }
}
