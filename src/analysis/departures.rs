//! For `compare`: the tiles on which a mod departs from its base, which the shared words may not name.

use indexmap::IndexSet;

use super::chart::{Column, Outline, Setting, matching};
use super::diff::{self, Detail, InputChange, NEW, Request};
use crate::interpreter::Machine;
use crate::load::Loaded;
use crate::model::{DefId, Scalar, Situation};

pub struct Departures<'a> {
    pub game: &'a Loaded,
    pub base: Loaded,
    pub rule: DefId,
    pub columns: Vec<Column>,
    pub rows: Vec<Departure>,
}

pub struct Departure {
    pub situation: Situation,
    /// Whether the base lacks the very tile, and so has no figures of its own.
    pub is_new: bool,
    /// For each column, the base's figure and the mod's. The base is without whatever it lacks.
    pub figures: Vec<[Scalar; 2]>,
}

/// An ordinary tile for each edit, and for each new member. `None` for a ruleset that is no mod.
pub fn departures<'a>(game: &'a Loaded, rule: &str) -> Option<Departures<'a>> {
    let (base, program) = (game.base()?, &game.program);
    let (id, old_id) = (program.definition_named(rule)?, base.program.definition_named(rule)?);
    let request = Request {
        rule: Some(rule),
        detail: Detail::Ranges,
        ..Request::new([&base, game], ["", ""])
    };
    let comparison = diff::diff(&request).ok()?;
    let members = comparison.inputs.iter().flat_map(|change| match change {
        InputChange::Members { members, .. } => &members[..],
        _ => &[],
    });
    let new = members.filter_map(|member| Some(&member.figures.as_ref()?.situation));
    let effects = comparison.causes.iter().flatten().flat_map(|cause| &cause.effects);
    let edited =
        effects.filter(|it| it.is_ordinary && it.pair[NEW] == id).map(|it| &it.example.situation);
    let columns = Column::all_of(program, id);
    let tiles: IndexSet<Situation> =
        new.chain(edited).map(|it| columns[0].situation(program, it)).collect();
    let (mut before, mut after) = (Machine::plain(&base.program), Machine::plain(program));
    let tile = Outline::of(game).tile.map(|tile| program[tile].slot());
    let row = |situation: Situation| {
        let is_new = tile.is_some_and(|slot| {
            let (own, theirs) = (
                Setting { slot, value: situation.0[slot.index()] },
                matching::slot(program, slot, &base.program),
            );
            theirs.and_then(|slot| matching::value(program, own, &base.program, slot)).is_none()
        });
        let figures = |column: &Column| {
            let own = column.situation(program, &situation);
            let now = after.evaluate(id, &own);
            [
                if is_new {
                    now
                } else {
                    before.evaluate(old_id, &matching::situation(program, &own, &base.program))
                },
                now,
            ]
        };
        Departure { figures: columns.iter().map(figures).collect(), is_new, situation }
    };
    let mut rows: Vec<Departure> = tiles.into_iter().map(row).collect();
    let is_blank = |at: usize| rows.iter().all(|row| row.figures[at] == [Scalar::ZERO; 2]);
    let shown: Vec<usize> = (0..columns.len()).filter(|at| !is_blank(*at)).collect();
    rows.iter_mut().for_each(|row| row.figures = shown.iter().map(|at| row.figures[*at]).collect());
    let columns = shown.iter().map(|at| columns[*at].clone()).collect();
    (!rows.is_empty()).then_some(Departures { game, base, rule: id, columns, rows })
}
