//! The page that `doc` writes.

use askama::Template;

use super::controls::{Form, left_out_note, refusals};
use super::rules::Rules;
use super::table::Table;
use super::tiles::Painter;
use super::timeline::TimelineSection;
use super::work::WorkSection;
use super::{Frame, Link, filled};
use crate::analysis::chart::{Chart, chart};
use crate::analysis::diff::{self, Request};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::limits;
use crate::load::Loaded;
use crate::report::notes::{Change, Notes};
use crate::report::words::{Wording, capitalised, plural, prose};

/// The changes that are in plain sight. A few more are not worth folding away.
const FIRST_CHANGES: usize = 6;
const SPARE_CHANGES: usize = 2;

pub struct Page {
    pub html: String,
    /// One for each control that the manifest names and the page lacks.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Template)]
#[template(path = "reference.html")]
struct Reference {
    frame: Frame,
    changes: Option<Changes>,
    form: Form,
    sections: Vec<Section>,
    others: Vec<Section>,
    left_out: String,
    work: WorkSection,
    timeline: Option<TimelineSection>,
    rules: Rules,
}

struct Changes {
    title: String,
    first: Vec<Change>,
    rest: Vec<Change>,
    remark: String,
}

struct Section {
    id: String,
    title: String,
    about: String,
    table: Table,
}

pub fn reference(loaded: &Loaded) -> Result<Page, Error> {
    limits::with_deep_stack(|| {
        let base = loaded.base();
        let chart = chart(loaded, base.as_ref().map(|base| &base.program))
            .map_err(|_| Error::TooLarge("the page".to_owned()))?;
        let html = filled(&Reference::new(loaded, base.as_ref(), &chart));
        Ok(Page { html, warnings: Diagnostic::all(&refusals(&chart, loaded), loaded.sources()) })
    })
}

impl Reference {
    fn new(loaded: &Loaded, base: Option<&Loaded>, chart: &Chart) -> Self {
        let (program, wording) = (&loaded.program, &Wording::new(loaded, &chart.outline));
        let mut painter = Painter::new(chart, program, wording);
        let sections = sections(loaded, chart, wording, &mut painter);
        let other = |table: &crate::analysis::chart::Table<()>| {
            let rule = table.columns[0].rule;
            let title = capitalised(&wording.rule(rule));
            Section {
                id: format!("figures-{}", rule.0),
                about: wording.about(program[rule].name.span),
                table: Table {
                    name: title.clone(),
                    ..painter.figures_of(table).without_blank_columns()
                },
                title,
            }
        };
        let others: Vec<Section> = chart.tables.others.iter().map(other).collect();
        let changes = base.map(|base| Changes::new(base, loaded));
        let (work, rules) =
            (WorkSection::of(chart, loaded, wording), Rules::of(loaded, &chart.outline, wording));

        let timeline = TimelineSection::of(loaded, base, &chart.outline, wording);
        let mut contents =
            Vec::from_iter(changes.as_ref().map(|one| Link::new("changes", &one.title)));
        contents.extend(sections.iter().map(|section| Link::new(&section.id, &section.title)));
        for (id, title, is_empty) in [
            ("others", "Other figures", others.is_empty()),
            ("work", "Work", work.is_empty()),
            ("best", timeline.as_ref().map_or("", |it| &it.title), timeline.is_none()),
            ("rules", "How it is worked out", rules.rules.is_empty()),
            ("terms", "Terms", rules.terms.is_empty()),
        ] {
            if !is_empty {
                contents.push(Link::new(id, title));
            }
        }
        let frame = Frame {
            title: title(loaded),
            lead: prose(loaded.manifest.description.as_deref().unwrap_or_default()),
            contents,
            figures: painter.figures.json(),
        };
        let (form, left_out) =
            (Form::of(chart, program, wording), left_out_note(&chart.left_out, program, wording));
        Reference { frame, changes, form, sections, others, left_out, work, timeline, rules }
    }
}

pub(super) fn title(loaded: &Loaded) -> String {
    let imported = loaded.stack.details.last().and_then(|top| top.imported.as_ref());
    let named =
        || imported.map_or(loaded.name(), |it| format!("{}: {}", it.format.title, loaded.name()));
    loaded.manifest.page.title.clone().unwrap_or_else(named)
}

/// The chart, and then a table for each kind of feature that lies on its tiles.
fn sections(
    loaded: &Loaded,
    chart: &Chart,
    wording: &Wording,
    painter: &mut Painter,
) -> Vec<Section> {
    let Some(main) = chart.outline.main() else { return Vec::new() };
    let about = wording.about(loaded.program[main].name.span);
    let title = match chart.outline.tile {
        Some(tile) => format!("{} chart", capitalised(&wording.input(tile))),
        None => "Figures".to_owned(),
    };
    let mut sections =
        vec![Section { id: "chart".to_owned(), title, about, table: painter.chart() }];
    for (index, features) in chart.tables.features.iter().enumerate() {
        let name = wording.input(chart.outline.features[index]);
        if !features.rows.is_empty() {
            sections.push(Section {
                id: format!("things-{index}"),
                title: capitalised(&plural(&name)),
                about: "The figures are those of the whole tile, in one place where each is found."
                    .to_owned(),
                table: painter.feature_table(features),
            });
        }
    }
    sections
}

impl Changes {
    fn new(base: &Loaded, loaded: &Loaded) -> Self {
        let [old, new] = [base.name(), loaded.name()];
        let comparison = diff::diff_with_files(&Request::new([base, loaded], [&old, &new]));
        let (mut first, remarks) = match &comparison {
            Ok(comparison) if comparison.is_identical() => {
                (Vec::new(), vec!["No figure on this page changes.".to_owned()])
            }
            Ok(comparison) => (Notes::new(comparison, false).changes(), Vec::new()),
            Err(_) => {
                (Vec::new(), vec!["The two have too little in common to compare.".to_owned()])
            }
        };
        let is_long = first.len() > FIRST_CHANGES + SPARE_CHANGES;
        let rest = if is_long { first.split_off(FIRST_CHANGES) } else { Vec::new() };
        Changes {
            title: format!("Changes from {}", title(base)),
            first,
            rest,
            remark: remarks.join(" "),
        }
    }
}
