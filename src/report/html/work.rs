//! The section on work: what each job takes and gives, and which tiles become which.

use askama::Template;
use indexmap::IndexMap;

use super::tiles::{needs, places, turns};
use crate::analysis::chart::{Chart, JobOutcome, JobSummary, Setting, TileJob};
use crate::load::Loaded;
use crate::model::Scalar;
use crate::report::words::{Wording, capitalised, prose};

const NO_RESULT: &str = "nothing that this page shows";

#[derive(Template)]
#[template(path = "work.html")]
pub struct WorkSection {
    note: String,
    jobs: Vec<JobRows>,
    /// For each kind of tile, what it can be turned into.
    changes: IndexMap<String, Vec<Arrow>>,
}

struct JobRows {
    title: String,
    about: String,
    outcomes: Vec<Outcome>,
}

struct Outcome {
    places: String,
    result: Vec<String>,
    turns: String,
    given: String,
}

struct Arrow {
    label: String,
    to: String,
}

impl WorkSection {
    pub fn of(chart: &Chart, loaded: &Loaded, wording: &Wording) -> Self {
        let rows = |summary: &JobSummary| JobRows {
            title: capitalised(&wording.job(summary.job)),
            about: wording.about_job(summary.job),
            outcomes: (summary.outcomes.iter())
                .map(|(outcome, tiles)| Outcome::of(summary.job, outcome, tiles, chart, wording))
                .collect(),
        };
        let mut jobs: Vec<JobRows> = chart.jobs.iter().map(rows).collect();
        // The actions that one `per` makes share a comment, which need not be repeated.
        for index in (1..jobs.len()).rev() {
            if jobs[..index].iter().any(|earlier| earlier.about == jobs[index].about) {
                jobs[index].about.clear();
            }
        }
        let note = loaded.manifest.work_note.as_deref().filter(|_| !chart.jobs.is_empty());
        WorkSection {
            note: prose(note.unwrap_or_default()),
            jobs,
            changes: changes(chart, wording),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty() && self.changes.is_empty() && self.note.is_empty()
    }

    fn has(&self, part: fn(&Outcome) -> &String) -> bool {
        self.jobs.iter().flat_map(|job| &job.outcomes).any(|outcome| !part(outcome).is_empty())
    }

    fn has_turns(&self) -> bool {
        self.has(|outcome| &outcome.turns)
    }

    fn has_given(&self) -> bool {
        self.has(|outcome| &outcome.given)
    }
}

impl Outcome {
    fn of(
        job: TileJob,
        outcome: &JobOutcome,
        tiles: &[Setting],
        chart: &Chart,
        wording: &Wording,
    ) -> Self {
        let columns = chart.outline.goods.iter().chain(&chart.outline.columns);
        let gains = columns.zip(&outcome.gains).filter(|(_, gain)| **gain != Scalar::ZERO);
        let gains = gains.map(|(column, gain)| {
            format!("{} {}", wording.notation(column.rule).change(*gain), wording.column(column))
        });
        let becomes =
            outcome.becomes.map(|tile| format!("→ {}", capitalised(&wording.option(tile))));
        let result: Vec<String> = gains.chain(becomes).collect();
        Outcome {
            places: places(tiles, chart, wording),
            result: if result.is_empty() { vec![NO_RESULT.to_owned()] } else { result },
            turns: outcome.turns.map(turns).unwrap_or_default(),
            given: needs(job, &outcome.given, chart, wording),
        }
    }
}

fn changes(chart: &Chart, wording: &Wording) -> IndexMap<String, Vec<Arrow>> {
    let mut changes: IndexMap<String, Vec<Arrow>> = IndexMap::new();
    let title = |tile: Setting| capitalised(&wording.option(tile));
    for from in chart.tables.chart.table.rows.iter().filter_map(|row| row.subject) {
        for summary in &chart.jobs {
            let here = summary.outcomes.iter().find(|(_, tiles)| tiles.contains(&from));
            let Some((JobOutcome { becomes: Some(to), turns: time, .. }, _)) = here else {
                continue;
            };
            let label = [wording.job(summary.job)].into_iter().chain(time.map(turns));
            let arrow = Arrow { label: Vec::from_iter(label).join(", "), to: title(*to) };
            changes.entry(title(from)).or_default().push(arrow);
        }
    }
    changes
}
