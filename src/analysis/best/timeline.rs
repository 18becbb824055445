//! The best tile that work can make of each terrain or resource, at each stage of a game.

use std::cmp::Ordering;

use super::{Extreme, Measure, Search, cases_of};
use crate::analysis::chart::{Outline, Setting};
use crate::analysis::conditions::Narrowing;
use crate::analysis::ordinary::{is_set_by_work, owners_sets};
use crate::diagram::{Lines, TooLarge};
use crate::load::Loaded;
use crate::model::{InputId, InputType, Scalar, Situation};

pub struct Timeline {
    pub rows_by: InputId,
    pub by: InputId,
    /// The inputs that were left open.
    pub open: Vec<InputId>,
    pub columns: Vec<Setting>,
    /// Those that some column has, each with a cell for each column.
    pub rows: Vec<(Setting, Vec<Option<Cell>>)>,
}

pub struct Cell {
    pub value: Scalar,
    pub situation: Situation,
    /// What the tile has besides its row, without what its owner has.
    pub choices: Vec<Setting>,
}

impl Timeline {
    /// Work and what `[best] vary` names are left open, and so is the ground under a feature.
    pub fn new(
        loaded: &Loaded,
        measure: &Measure,
        narrowing: &Narrowing,
        [rows_by, by]: [InputId; 2],
        more: &[InputId],
        budget: usize,
    ) -> Result<Self, TooLarge> {
        let (program, outline, best) =
            (&loaded.program, Outline::of(loaded), &loaded.manifest.best);
        let mut varied: Vec<InputId> =
            best.vary.iter().filter_map(|name| program.input_named(&name.text)).collect();
        if varied.is_empty() {
            varied.extend(
                program
                    .input_ids()
                    .filter(|it| is_set_by_work(program, *it) && !outline.is_of_tile(*it)),
            );
        }
        if outline.features.contains(&rows_by) {
            varied.extend(
                outline.tile.iter().chain(&outline.features).take_while(|it| **it != rows_by),
            );
        }
        varied.extend(more);
        let is_something = |row: &Setting| !matches!(program[rows_by].ty, InputType::Member { kind, .. } if row.value == program[kind].none as i32);
        let rows: Vec<Setting> =
            cases_of(program, rows_by)?.concat().into_iter().filter(is_something).collect();
        let columns = cases_of(program, by)?.concat();
        // One of a set is shown alone, and not under whichever other suits it best.
        let alone = |row: Setting| {
            let others = program[rows_by].slot_ids().filter(move |slot| *slot != row.slot);
            others.map(|slot| Setting { slot, value: 0 }).chain([row])
        };
        let cases = rows
            .iter()
            .flat_map(|row| columns.iter().map(|column| alone(*row).chain([*column]).collect()));
        let cases: Vec<Vec<Setting>> = cases.collect();
        let search = Search {
            program,
            measure,
            narrowing,
            direction: Ordering::Greater,
            cases: &cases,
            varied: Some(&varied),
            lines: Lines::of(program, Some(measure.rule)),
            without: best.without.as_ref().and_then(|name| program.definition_named(&name.text)),
            budget,
        };
        let mut unsaid = owners_sets(program, &outline);
        unsaid.extend([rows_by, by]);
        let cell = |Extreme { value, situation }: Extreme| {
            let mut choices = Setting::between(&program.defaults(), &situation);
            if let Some(tile) = outline
                .tile
                .map(|tile| program[tile].slot())
                .filter(|_| outline.features.contains(&rows_by))
            {
                choices.retain(|it| it.slot != tile);
                choices.insert(0, Setting { slot: tile, value: situation.0[tile.index()] });
            }
            choices.retain(|it| {
                varied.contains(&program[it.slot].input)
                    && !unsaid.contains(&program[it.slot].input)
            });
            Cell { value, situation, choices }
        };
        let mut cells = search.run()?.into_iter().map(|extreme| extreme.map(cell));
        let rows = rows
            .into_iter()
            .map(|row| (row, cells.by_ref().take(columns.len()).collect::<Vec<_>>()));
        let mut rows: Vec<_> =
            rows.filter(|(_, cells)| cells.iter().any(Option::is_some)).collect();
        let is_used: Vec<bool> = (0..columns.len())
            .map(|at| rows.iter().any(|(_, cells)| cells[at].is_some()))
            .collect();
        for (_, cells) in &mut rows {
            let mut is_used = is_used.iter();
            cells.retain(|_| is_used.next() == Some(&true));
        }
        let columns = columns
            .into_iter()
            .zip(is_used)
            .filter_map(|(column, is_used)| is_used.then_some(column))
            .collect();
        Ok(Timeline { rows_by, by, open: varied, columns, rows })
    }

    /// The cell of another ruleset's timeline that has the same names as one of this one's.
    pub fn twin<'t>(&'t self, own: &crate::model::Program, names: [&str; 2]) -> Option<&'t Cell> {
        let column = self.columns.iter().position(|it| it.name(own) == names[1])?;
        self.rows.iter().find(|(row, _)| row.name(own) == names[0])?.1[column].as_ref()
    }

    /// The same question of a mod's base. `None` if the base lacks something that it names.
    pub fn of_base(
        &self,
        loaded: &Loaded,
        base: &Loaded,
        measure: &Measure,
        narrowing: &Narrowing,
        more: &[InputId],
        budget: usize,
    ) -> Option<Self> {
        let (new, old) = (&loaded.program, &base.program);
        let twin = |input: &InputId| old.input_named(&new[*input].name.text);
        let rule = old.definition_named(&new[measure.rule].name.text)?;
        let mut weights = measure.weights.as_ref().and(super::Weights::equal(base, rule));
        if let Some((theirs, ours)) = weights.as_mut().zip(measure.weights.as_ref()) {
            let moved = |(good, weight): &(i32, Scalar)| {
                Some((
                    crate::analysis::chart::matching::value(
                        new,
                        Setting { slot: ours.slot, value: *good },
                        old,
                        theirs.slot,
                    )?,
                    *weight,
                ))
            };
            theirs.goods = ours.goods.iter().filter_map(moved).collect();
        }
        let more: Vec<InputId> = more.iter().filter_map(twin).collect();
        Timeline::new(
            base,
            &Measure { rule, weights },
            narrowing,
            [twin(&self.rows_by)?, twin(&self.by)?],
            &more,
            budget,
        )
        .ok()
    }
}
