//! Builds a mod into a whole ruleset, by editing a copy of the folder that it stands on.
//!
//! The copy is read afresh for each of three rounds: new members, then cells, then stages. So each
//! round finds what the earlier ones wrote, as if it had always been there.

pub mod builtin;
mod cells;
mod copy;
mod editor;
mod effects;
mod members;
mod order;
mod requirements;
mod shapes;
mod stages;
mod steps;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::copy::RulesetCopy;
use super::files::dialect::Dialect;
use super::import::model::Ruleset;
use crate::diagnostic::{Code, Diagnostic, Finding, quoted_list};
use crate::error::Error;
use crate::files::Reader;
use crate::formats::job::{Built, Entry, Job, Task, doubt};
use crate::number::{Rounding, Scalar};
use crate::objects::Record;
use crate::source::Span;

/// The files that the server needs, and that say nothing about tiles.
const UNREAD: [&str; 3] = ["cities.ruleset", "nations.ruleset", "styles.ruleset"];

/// At most one for each line, which is the first that was raised.
#[derive(Default)]
struct Doubts(Vec<Finding>);

impl Doubts {
    fn add(&mut self, line: Span, what: &str, why: &str, instead: &str) {
        if self.0.iter().all(|earlier| earlier.span != line) {
            self.0.push(doubt("Freeciv", line, what, why, instead));
        }
    }

    /// The nearest number that the game's files can hold. `unit` is what they count.
    fn whole(&mut self, number: Scalar, line: Span, unit: &str) -> i64 {
        let farthest = i64::from(i32::MAX);
        let nearest = number.rounded(Rounding::TowardZero).as_whole().unwrap_or(0);
        if number.as_whole().is_none() {
            let why = format!("its files hold only {unit}");
            self.add(line, "this fraction", &why, &format!("write it in {unit}"));
        } else if nearest.abs() > farthest {
            let why = format!("its files hold numbers up to {farthest}");
            self.add(line, "so large a number", &why, "write a smaller one");
        }
        nearest.clamp(-farthest, farthest)
    }

    /// The nearest figure for a key that the server can send to the players.
    fn sendable(
        &mut self,
        figure: i64,
        (section, key): (&Record, &str),
        ruleset: &Ruleset,
        line: Span,
    ) -> i64 {
        let Some(range) = ruleset.sendable(section, key) else { return figure };
        let (least, most) = range.into_inner();
        let (what, instead) = if figure < least {
            (format!("below {least}"), "write a larger figure")
        } else if figure > most {
            (format!("above {most}"), "write a smaller figure")
        } else {
            return figure;
        };
        self.add(
            line,
            &format!("a figure {what} here"),
            &format!(
                "it would be `{key} = {figure}`, and the server can send the players only {least} \
                 to {most}"
            ),
            &format!("{instead}; a stage in `yield` can add to a tile or take away any amount"),
        );
        figure.clamp(least, most)
    }
}

pub fn build(job: &Job, reader: &mut Reader) -> Result<Built, Error> {
    if job.task == Task::Port {
        return Err(Error::Usage(format!(
            "`{}` is a whole ruleset, and only a mod can be built for Freeciv; write one that \
             extends the folder or `freeciv`",
            job.name
        )));
    }
    let mut copy = RulesetCopy::of(job, &reader.environment)?;
    let (changes, mut doubts) = (&job.changes, Doubts::default());
    let dialect = copy.edit(|round| {
        members::add(job, round, &mut doubts);
        round.ruleset.dialect
    })?;
    if !changes.cells.is_empty() || !changes.members.is_empty() {
        copy.edit(|round| cells::write(job, round, &mut doubts))?;
    }
    if !changes.stages.is_empty() {
        copy.edit(|round| stages::write(job, round, &mut doubts))?;
    }
    for (name, line) in &changes.values {
        doubts.add(
            *line,
            &format!("a change to `{name}`"),
            "the engine works that out, from the ruleset's figures and requirements",
            "patch the cells that it reads, such as `road_turns` of `Terrain`, or make the change \
             in the folder's own files",
        );
    }
    let (files, dialect) = (copy.into_files(), dialect.unwrap_or(Dialect::V30));
    let mut steps = Vec::from_iter(completion(job, &files, dialect, reader)?);
    steps.extend(instructions(job.folder, dialect));
    Ok(Built {
        files,
        entry: Entry::Ruleset,
        doubts: doubts.0,
        side_effects: Vec::new(),
        instructions: steps,
    })
}

/// The step that completes a folder which holds only the files about tiles. A whole ruleset that
/// lacks a file is refused, as it is by the server.
fn completion(
    job: &Job,
    files: &BTreeMap<PathBuf, Vec<u8>>,
    dialect: Dialect,
    reader: &mut Reader,
) -> Result<Option<String>, Error> {
    let mut lacking = [&UNREAD[..], &["units.ruleset"]].concat();
    lacking.extend((dialect >= Dialect::V32).then_some("actions.ruleset"));
    lacking.retain(|name| !files.contains_key(Path::new(name)));
    if lacking.is_empty() {
        return Ok(None);
    }
    let names = quoted_list(&lacking, "and");
    if UNREAD.iter().all(|name| lacking.contains(name)) {
        return Ok(Some(format!(
            "Add {names} to {{DIR}}: the server needs them, and the base has none."
        )));
    }
    let finding = Finding::new(
        Code::GameFile,
        reader.place(job.rules),
        format!("this ruleset lacks {names}"),
    )
    .note("the server refuses to load it, so nothing is built on it")
    .help("copy what is missing from the ruleset that this one is based on");
    Err(Error::Invalid(vec![Diagnostic::new(&finding, &reader.sources)]))
}

fn instructions(folder: &str, dialect: Dialect) -> Vec<String> {
    let name = shlex::try_quote(folder).unwrap_or_default();
    let version = match dialect {
        Dialect::V26 => "2.6",
        Dialect::V30 => "3.0",
        Dialect::V31 => "3.1",
        Dialect::V32 => "3.2",
        Dialect::Later | Dialect::Freeciv21 | Dialect::Web => {
            return vec![
                "Copy {DIR} into the game's data folder, beside its other rulesets.".to_owned(),
                format!("Start a server, and type: rulesetdir {folder}"),
            ];
        }
    };
    let start = match dialect {
        Dialect::V26 => format!("Start freeciv-server, and type: rulesetdir {folder}"),
        _ => format!("Start a server: freeciv-server --ruleset {name}"),
    };
    vec![
        format!("Install it: mkdir -p ~/.freeciv/{version} && cp -r {{DIR}} ~/.freeciv/{version}/"),
        start,
        "In Freeciv, choose Connect to Network Game, and join localhost.".to_owned(),
    ]
}
