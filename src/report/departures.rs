//! The table of the tiles on which a mod departs from its base.

use serde::Serialize;

use super::words::{Wording, capitalised};
use super::{Datum, Table, json_value};
use crate::analysis::chart::{Outline, Setting};
use crate::analysis::departures::{Departure, Departures};
use crate::analysis::diff::prerequisites;
use crate::model::Scalar;

#[derive(Serialize)]
pub struct DepartureJson {
    ruleset: String,
    base: String,
    settings: Vec<String>,
    value: Datum,
    base_value: Option<Datum>,
}

impl Departures<'_> {
    pub fn title(&self) -> String {
        format!("Where {} differs from {}", self.game.name(), self.base.name())
    }

    /// `Tundra, with Reindeer`.
    pub fn tile(&self, row: &Departure, wording: &Wording) -> String {
        let program = &self.game.program;
        let mut settings = Setting::between(&program.defaults(), &row.situation);
        let implied: Vec<_> =
            settings.iter().flat_map(|it| prerequisites(program, it.slot)).collect();
        let told = [wording.tile, program.layout_input(self.rule)];
        settings.retain(|it| {
            !implied.contains(&it.slot) && !told.contains(&Some(program[it.slot].input))
        });
        let tile = wording.tile.map(|tile| wording.name(&program.show_in(&row.situation, tile)));
        let tile = tile.map(|name| if row.is_new { format!("{name} (new)") } else { name });
        let parts =
            tile.into_iter().chain([wording.settings(&settings)]).filter(|it| !it.is_empty());
        capitalised(&Vec::from_iter(parts).join(", "))
    }

    pub fn table(&self) -> Table {
        let wording = Wording::new(self.game, &Outline::of(self.game));
        let mut table = Table::new(["tile"]);
        table.header.extend(self.columns.iter().map(|column| wording.column(column)));
        let cell = |figures: &[Scalar; 2]| match figures.map(|it| wording.figure(self.rule, it)) {
            [old, new] if old == new => new,
            [old, new] => format!("{old} → {new}"),
        };
        let row = |row: &Departure| {
            [self.tile(row, &wording)].into_iter().chain(row.figures.iter().map(cell)).collect()
        };
        table.rows = self.rows.iter().map(row).collect();
        table
    }

    pub fn json(&self) -> Vec<DepartureJson> {
        let (program, mut all) = (&self.game.program, Vec::new());
        for row in &self.rows {
            for (column, figures) in self
                .columns
                .iter()
                .zip(&row.figures)
                .filter(|(_, [old, new])| old != new || row.is_new)
            {
                let [base_value, value] =
                    figures.map(|it| json_value(program, program[self.rule].ty, it));
                let settings = program.describe(
                    &column.situation(program, &row.situation),
                    &program[self.rule].reads,
                );
                all.push(DepartureJson {
                    ruleset: self.game.name(),
                    base: self.base.name(),
                    settings,
                    value,
                    base_value: (!row.is_new).then_some(base_value),
                });
            }
        }
        all
    }
}
