//! The tables and controls that show a ruleset. A [`Chart`] holds every figure for every position
//! of its controls, for a page that has no compiler. The playground asks for one position at a time.

mod controls;
mod finder;
#[cfg(feature = "playground")]
mod following;
#[cfg(feature = "playground")]
mod grid;
mod improving;
mod jobs;
mod lookup;
pub mod matching;
mod outline;
#[cfg(feature = "playground")]
mod parts;
mod scene;
mod survey;
mod tables;
mod tabulator;
#[cfg(test)]
mod tests;
mod widget;

pub use controls::{Control, Group, LeftOut, Reason, Subject};
pub use finder::{Finder, Freedom};
#[cfg(feature = "playground")]
pub use grid::{Grid, Selection};
pub use improving::own_improvements;
pub use jobs::{JobOutcome, JobSummary, TileJob};
pub use lookup::{Entry, Lookup, Node};
pub use outline::{Column, Outline};
#[cfg(feature = "playground")]
pub use parts::job_parts;
pub use scene::{Scene, Setting, page_start};
pub use survey::Survey;
pub use tables::{
    FeatureOnTile, FeatureTable, Habitat, JobEffect, OfFeature, OnTile, Row, Table, Tables,
};
pub use tabulator::{Effect, StoredFigure};
pub use widget::Widget;

use self::controls::controls;
use self::tabulator::Tabulator;
use crate::diagram::{Layout, TooLarge};
use crate::load::Loaded;
use crate::model::Program;

/// Rows and columns of one table.
pub const PAGE_ROWS: usize = 300;
const PAGE_COLUMNS: usize = 100;
/// Values of one control.
const CONTROL_VALUES: usize = 2000;
/// Steps of work on the figures for one set of controls, and the branches that those may have.
const PAGE_BUDGET: usize = 6_000_000;
const PAGE_BRANCHES: usize = 80_000;

pub struct Chart {
    pub outline: Outline,
    /// The lookup numbers them in this order. One that is not `is_shown` stays at its start.
    pub controls: Vec<Control>,
    pub left_out: Vec<LeftOut>,
    pub tables: Tables,
    pub jobs: Vec<JobSummary>,
    pub lookup: Lookup,
}

/// With a `base`, each figure comes with what it was there.
pub fn chart(loaded: &Loaded, base: Option<&Program>) -> Result<Chart, TooLarge> {
    let (program, outline) = (&loaded.program, Outline::of(loaded));
    let layout = Layout::of(program);
    let mut finder = Finder::new(loaded, &layout, &outline);
    let survey = Survey::new(loaded, &mut finder);
    let (mut controls, mut left_out) = controls(loaded, &outline);

    let attempt = |count: usize| {
        let (page_layout, order) = tabulator::layout(&controls[..count], &layout);
        let mut tabulator =
            Tabulator::new(loaded, base, &outline, &controls[..count], &page_layout, order)?;
        let tables = tables::tabulate(loaded, &outline, &survey, &mut tabulator)?;
        Ok((tables, tabulator.into_lookup()))
    };
    let (count, (tables, lookup)) = most_that_fit(&controls::cuts(&controls), attempt)?;
    left_out.extend(controls.drain(count..).map(|control| control.left_out(Reason::TooMany)));

    controls::find_needs(&mut controls, &survey.tiles, &mut finder);
    controls::show_those_that_matter(&mut controls, &lookup.controls_that_matter(count));
    let idle = controls.iter().filter(|control| !control.is_shown && control.asked_at.is_some());
    left_out.extend(idle.map(|control| control.left_out(Reason::Idle)));
    let jobs = jobs::summaries(&survey, &controls, &mut finder);
    Ok(Chart { outline, controls, left_out, tables, jobs, lookup })
}

/// The largest of some rising counts for which an attempt succeeds. Most rulesets fit whole.
fn most_that_fit<T>(
    counts: &[usize],
    attempt: impl Fn(usize) -> Result<T, TooLarge>,
) -> Result<(usize, T), TooLarge> {
    let (mut low, mut high, mut best) = (0, counts.len(), Err(TooLarge));
    let mut next = high - 1;
    while low < high {
        match attempt(counts[next]) {
            Ok(made) => (low, best) = (next + 1, Ok((counts[next], made))),
            Err(TooLarge) => high = next,
        }
        next = (low + high) / 2;
    }
    best
}
