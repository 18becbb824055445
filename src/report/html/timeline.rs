//! The chart of the best buildable tiles, at each stage of a game.

use askama::Template;

use crate::analysis::best::{self, Measure, Timeline, Weights};
use crate::analysis::chart::{Outline, Setting};
use crate::analysis::conditions::Narrowing;
use crate::limits;
use crate::load::Loaded;
use crate::model::{InputId, InputType, Type};
use crate::report::words::{Wording, capitalised, numbers, plural};

/// The work that one table is worth.
const BUDGET: usize = limits::PROOF_BUDGET / 20;

#[derive(Template)]
#[template(path = "timeline.html")]
pub struct TimelineSection {
    pub title: String,
    about: String,
    has_base: bool,
    tables: Vec<Table>,
    /// The names of the tables that were too large to work out.
    left_out: Vec<String>,
}

struct Table {
    name: String,
    corner: String,
    columns: Vec<String>,
    rows: Vec<(String, Vec<Option<Bar>>)>,
    largest: f64,
}

struct Bar {
    figure: String,
    size: f64,
    tile: String,
    /// The base's figure and its size, where that is another.
    former: Option<(String, f64)>,
}

impl TimelineSection {
    /// `None` unless the manifest names an input to lay it out by.
    pub fn of(
        loaded: &Loaded,
        base: Option<&Loaded>,
        outline: &Outline,
        wording: &Wording,
    ) -> Option<Self> {
        let (program, by, everywhere) =
            (&loaded.program, loaded.progress()?, &Narrowing::default());
        let rule = outline.main().filter(|rule| program[*rule].ty == Type::Number)?;
        let measure = Measure { rule, weights: Weights::equal(loaded, rule) };
        let (mut tables, mut left_out) = (Vec::new(), Vec::new());
        for rows in outline.tile.iter().chain(&outline.features).copied().filter(|rows| *rows != by)
        {
            let name = plural(&wording.input(rows));
            let Ok(own) = Timeline::new(loaded, &measure, everywhere, [rows, by], &[], BUDGET)
            else {
                left_out.push(name);
                continue;
            };
            let former = base.and_then(|base| {
                Some((base, own.of_base(loaded, base, &measure, everywhere, &[], BUDGET)?))
            });
            let bar = |row: Setting, column: Setting, cell: &best::Cell| {
                let names = [row, column].map(|setting| setting.name(program));
                let twin = former
                    .as_ref()
                    .and_then(|(base, all)| all.twin(&base.program, [&names[0], &names[1]]));
                let name = |it: &Setting| {
                    let input: InputId = program[it.slot].input;
                    if program[input].ty == InputType::Flag {
                        wording.input(input)
                    } else {
                        wording.option(*it)
                    }
                };
                Bar {
                    figure: wording.figure(rule, cell.value),
                    size: cell.value.to_f64(),
                    tile: Vec::from_iter(cell.choices.iter().map(name)).join(", "),
                    former: twin
                        .filter(|it| it.value != cell.value)
                        .map(|it| (numbers::number(it.value), it.value.to_f64())),
                }
            };
            let row = |(row, cells): &(Setting, Vec<Option<best::Cell>>)| {
                let bars = own
                    .columns
                    .iter()
                    .zip(cells)
                    .map(|(column, cell)| cell.as_ref().map(|cell| bar(*row, *column, cell)));
                (capitalised(&wording.option(*row)), bars.collect::<Vec<_>>())
            };
            let bars: Vec<_> = own.rows.iter().map(row).collect();
            let sizes = bars
                .iter()
                .flat_map(|(_, bars)| bars)
                .flatten()
                .map(|it| it.size.max(it.former.as_ref().map_or(0.0, |it| it.1)));
            let (largest, corner) = (sizes.fold(1.0, f64::max), capitalised(&wording.input(rows)));
            let columns = own.columns.iter().map(|it| capitalised(&wording.option(*it))).collect();
            tables.extend((!bars.is_empty()).then(|| Table {
                name: capitalised(&name),
                corner,
                columns,
                rows: bars,
                largest,
            }));
        }
        let figure = match &measure.weights {
            Some(weights) if weights.add_up => "all its goods added up".to_owned(),
            Some(_) => "its largest good".to_owned(),
            None => format!("its {}", wording.rule(rule)),
        };
        let about = format!(
            "The best tile that work can make of each, by {figure}, with whichever techs help. The controls do not change it."
        );
        let title = format!("Best tiles by {}", wording.input(by));
        Some(TimelineSection { title, about, has_base: base.is_some(), tables, left_out })
    }
}
