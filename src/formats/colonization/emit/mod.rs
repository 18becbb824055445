//! Writes a mod's figures into a copy of the user's `NAMES.TXT`.

use std::path::PathBuf;

use super::FORMAT;
use super::files::editor::Editor;
use super::files::path::FILE_NAME;
use super::files::{LINE_LENGTH, SCHEMA, terrains};
use super::import::{DEFENCE_STEP, shipped};
use crate::error::Error;
use crate::formats::emit::{
    BackEnd, Built, Case, Cases, Caveats, CellChange, Changes, Content, Entry, Job, Place, Placed,
    Refusal, StageChange, Task, Unit, test_of,
};
use crate::model::{DEFAULT_RULE, Operator, Program};
use crate::objects::{Object, Property};
use crate::sorting::ordered;

const PATCH_INSTEAD: &str =
    "use `patch Terrain` to change a terrain's yields, `move`, `defence` or `work` instead";

/// The stage that reads a terrain's figure.
const FIGURE: &str = "soil";

#[derive(Debug)]
pub struct ColonizationBackEnd;

impl BackEnd for ColonizationBackEnd {
    fn buildable(&self) -> &'static str {
        "a terrain's yields, `move`, `defence` and `work`, and stages after `soil` that add to \
         those yields"
    }

    fn place(&self, _game: &Program, rule: &str) -> Option<Place> {
        (rule == DEFAULT_RULE).then(|| Place::After(FIGURE.to_owned()))
    }

    /// The colony's own square reads the same figures, but never makes lumber.
    fn example(&self, terrain: &str, _good: &str) -> String {
        format!("+1 lumber when terrain == {terrain}")
    }

    fn builtin(&self) -> Option<&'static str> {
        Some("col1")
    }

    fn build(&self, job: &Job) -> Result<Built, Refusal> {
        require_same_terrains(job)?;
        let changes = &with_stages_as_figures(job);
        let (mut caveats, mut editor) = (beyond_the_figures(changes), Editor::open(&job.game)?);
        for stage in
            job.changes.stages.iter().filter(|it| added_to_figures(job.wanted, it).is_some())
        {
            caveats.add(
                stage.span,
                "this stage by itself",
                "it becomes a change to the terrain's figure, which the colony's own square and \
                 the lumber from clearing read too",
                "change the figure with `patch Terrain`, so that those follow it",
            );
        }
        for (name, _) in terrains(job.objects) {
            let Some(row) = job.onto.bindings.member("Terrain", name) else { continue };
            write_row(changes, name, row, &mut editor, &mut caveats);
        }
        Ok(Built {
            files: ordered([(PathBuf::from(FILE_NAME), editor.finish())]),
            entry: Entry::File(FILE_NAME.into()),
            caveats,
            side_effects: Vec::new(),
            warnings: Vec::new(),
            instructions: vec![
                format!(
                    "Keep a copy of the game's own {FILE_NAME}, to go back to and to build onto."
                ),
                format!("Copy {{DIR}}/{FILE_NAME} over it, in the DOS game's folder."),
                "Start the game as usual.".to_owned(),
            ],
        })
    }
}

fn require_same_terrains(job: &Job) -> Result<(), Error> {
    let table = job.wanted.kind_named("Terrain");
    let is_there = |(name, _)| table.and_then(|it| job.wanted.member_named(it, name)).is_some();
    if job.task == Task::Mod || terrains(job.objects).all(is_there) {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "`{}` is not a mod of `col1`, and only one of those can be built onto a {FILE_NAME}",
        job.name
    )))
}

/// A stage that only adds to a terrain's figure, before anything else does, is a change to it.
fn with_stages_as_figures<'a>(job: &Job<'a>) -> Changes<'a> {
    let (mut changes, program) = (job.changes.clone(), job.wanted);
    let goods = program.kind_named("Good").into_iter().flat_map(|it| program[it].member_names());
    let goods: Vec<&str> = goods.collect();
    for change in std::mem::take(&mut changes.stages) {
        let Some(cases) = added_to_figures(program, &change) else {
            changes.stages.push(change);
            continue;
        };
        for Case { tests, amount } in &cases.cases {
            let admits = |input, member| test_of(tests, input).is_none_or(|it| it.admits(member));
            let is_taken = cases.operation.operator == Operator::Subtract;
            let cells =
                terrains(job.objects).flat_map(|(it, _)| goods.iter().map(move |good| (it, *good)));
            for (member, column) in
                cells.filter(|it| admits("terrain", it.0) && admits("good", it.1))
            {
                let earlier = changes
                    .cells
                    .extract_if(.., |it| (it.member, it.column) == (member, column))
                    .last();
                let old =
                    earlier.map(|it| it.new).or(Content::at(program, "Terrain", member, column));
                let Some(old @ Content::Number(figure)) = old else { continue };
                let new = Content::Number(if is_taken {
                    figure.minus(*amount)
                } else {
                    figure.plus(*amount)
                });
                changes.cells.push(CellChange {
                    table: "Terrain",
                    grid: None,
                    column,
                    member,
                    old,
                    new,
                    span: change.span,
                });
            }
        }
    }
    changes
}

fn added_to_figures<'a>(program: &'a Program, change: &StageChange) -> Option<Cases<'a>> {
    let is_first = |new: &&Placed| {
        change.old.is_none() && change.rule == DEFAULT_RULE && new.follows == Some(FIGURE)
    };
    let new = change.new.as_ref().filter(is_first)?;
    let cases = Cases::of(program, new.stage.operation, new.clauses(program, &[])).ok()?;
    let mut tests = cases.cases.iter().flat_map(|case| &case.tests);
    let is_plain = tests.all(|test| ["terrain", "good"].contains(&test.input))
        && cases.on_value.is_empty()
        && !cases.operation.is_percent
        && matches!(cases.operation.operator, Operator::Add | Operator::Subtract);
    is_plain.then_some(cases)
}

/// The figure that holds a cell.
fn figure_of(change: &CellChange) -> Option<&'static Property> {
    let is_terrain = change.table == "Terrain" && change.grid.is_none();
    SCHEMA.kind("terrain").stored_as(change.column).filter(|_| is_terrain)
}

/// All that the mod changes in what is the game's program, and not its file.
fn beyond_the_figures(changes: &Changes) -> Caveats {
    let mut caveats = Caveats::new(FORMAT.title);
    for member in &changes.members {
        let what = format!("the new member `{}` of `{}`", member.name, member.table);
        let why = "the game has a fixed list of each kind of thing";
        caveats.add(member.span, &what, why, PATCH_INSTEAD);
    }
    let why = format!("that is in the game's program, and not in {FILE_NAME}");
    let mut fixed = |line, what: String| caveats.add(line, &what, &why, PATCH_INSTEAD);
    for cell in changes.cells.iter().filter(|it| figure_of(it).is_none() && !changes.is_new(it)) {
        fixed(cell.span, format!("a change to `{}.{}`", cell.member, cell.column));
    }
    for stage in &changes.stages {
        fixed(stage.span, format!("a change to the stages of `{}`", stage.rule));
    }
    for (name, line) in &changes.values {
        fixed(*line, format!("a change to `{name}`"));
    }
    caveats
}

fn unit_of(column: &str) -> Unit {
    let unit = match column {
        "defence" => Unit::percent_steps(DEFENCE_STEP),
        _ => Unit::ones(),
    };
    unit.within(0..=u8::MAX.into())
}

fn write_row(
    changes: &Changes,
    name: &str,
    row: &Object,
    editor: &mut Editor,
    caveats: &mut Caveats,
) {
    let (mut figures, mut first) = (Vec::new(), None);
    for change in changes.cells.iter().filter(|change| change.member == name) {
        let (Some(figure), Content::Number(number)) = (figure_of(change), &change.new) else {
            continue;
        };
        if change.column == "work" && shipped::Figures::read().is_water(name) {
            let why = "no work is done on water";
            caveats.add(change.span, "work on water", why, "leave this cell as it is");
            continue;
        }
        figures
            .push((&*figure.key, caveats.nearest(*number, &unit_of(change.column), change.span)));
        first = first.or(Some(change.span));
    }
    if let Some(first) = first
        && !editor.set(row, &figures)
    {
        caveats.add(
            first,
            &format!("these figures of `{name}`"),
            &format!(
                "its row would be longer than the {LINE_LENGTH} characters that the game reads"
            ),
            &format!("shorten the row's name or its comment in {FILE_NAME}"),
        );
    }
}
