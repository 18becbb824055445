//! The commands that read observations: `verify` and `fit`.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::Outcome;
use super::arguments::{Evidence, Fit, Format, PlainFormat, Verify};
use super::base_clause::base_clause;
use super::output::{self, Failure, Verdict};
use super::subject::{Question, names_ruleset};
use crate::analysis::fit::Problem;
use crate::diagnostic::{Code, Finding, counted};
use crate::error::Error;
use crate::files::{DISK, unreadable};
use crate::load::Origin;
use crate::model::{DefId, Step};
use crate::report::verify::Verified;
use crate::sheet::{Source, observations};
use crate::source::Span;
use crate::syntax::formatted;
use crate::{limits, report};

/// The question, and the sheet's path.
fn question(evidence: &Evidence) -> Result<(Question, &Path), Failure> {
    let is_sheet = |word: &str| {
        word == "-"
            || (Path::new(word).is_file() && !crate::files::is_yield_file(Path::new(word)))
            || word.to_lowercase().ends_with(".csv")
    };
    let (ruleset, rest) = match &evidence.words[..] {
        [only]
            if !is_sheet(only)
                && names_ruleset(only)
                && (Path::new(only).exists() || !only.contains('.')) =>
        {
            return Err(Failure::usage("name the file of observations after the ruleset"));
        }
        [first, _, ..] if !is_sheet(first) => (Some(first.as_str()), &evidence.words[1..]),
        all => (None, all),
    };
    Ok((Question::new(ruleset, &rest[1..], &evidence.stacking)?, Path::new(&rest[0])))
}

/// A file, or standard input for `-`.
pub fn open_sheet(path: &Path) -> Result<Source, Error> {
    if path == Path::new("-") {
        let bytes = Box::new(std::io::stdin().lock());
        return Ok(Source { name: "standard input".to_owned(), bytes });
    }
    let file = std::fs::File::open(path).map_err(|source| unreadable(path, source))?;
    Ok(Source { name: DISK.shown(path), bytes: Box::new(file) })
}

pub fn verify(arguments: &Verify) -> Outcome {
    let (question, path) = question(&arguments.evidence)?;
    let only =
        arguments.evidence.rule.as_ref().map(|name| question.rule(Some(name))).transpose()?;
    let observations = observations::read(
        open_sheet(path)?,
        &question.loaded.program,
        &question.settings()?,
        only,
    )?;
    let verified = Verified::new(&question.loaded, &observations, arguments.all);
    verified.diagnostics().for_each(|diagnostic| output::show(&[diagnostic]));
    match arguments.format {
        Format::Text => output::print(&verified.document().to_text()),
        Format::Markdown => output::print(&verified.document().to_markdown()),
        Format::Csv => output::print(&verified.csv()),
        Format::Json => output::print_json(&verified.json()),
    }?;
    Ok(verified.agrees().into())
}

/// The stages that `--reorder` names.
fn stages(question: &Question, rule: DefId, names: &[String]) -> Result<Vec<Span>, Failure> {
    let definition = &question.loaded.program[rule];
    let all = definition.rule().map(|rule| Step::stages(&rule.steps)).unwrap_or_default();
    let words = question.flag_words("--reorder", names);
    let (mut spans, mut mistakes) = (Vec::new(), Vec::new());
    for name in &words.words {
        match all.iter().find(|stage| stage.name.text == name.text) {
            Some(stage) if spans.contains(&stage.span) => mistakes.push(
                Finding::new(Code::BadSetting, name.span, format!("`{name}` is named twice"))
                    .help("name each stage once"),
            ),
            Some(stage) => spans.push(stage.span),
            None => mistakes.push(
                Finding::new(
                    Code::UnknownName,
                    name.span,
                    format!("`{}` has no stage called `{name}`", definition.name),
                )
                .suggest_or_list(
                    &name.text,
                    "its stages are",
                    all.iter().map(|stage| stage.name.text.as_str()),
                ),
            ),
        }
    }
    if mistakes.is_empty() { Ok(spans) } else { Err(words.error(&mistakes).into()) }
}

pub fn fit(arguments: &Fit) -> Outcome {
    if !(2..=limits::FIT_STAGES).contains(&arguments.reorder.len()) {
        return Err(Failure::usage(format!(
            "--reorder takes from 2 stages up to the limit of {}, but has {}",
            limits::FIT_STAGES,
            arguments.reorder.len()
        )));
    }
    let (question, path) = question(&arguments.evidence)?;
    let (loaded, program) = (&question.loaded, &question.loaded.program);
    let only =
        arguments.evidence.rule.as_ref().map(|name| question.rule(Some(name))).transpose()?;
    let mut read = observations::read(open_sheet(path)?, program, &question.settings()?, only)?;
    if read.bad_rows > 0 {
        return Err(Error::Invalid(read.mistakes).into());
    }
    let id = if read.all.iter().all(|seen| seen.rule == read.all[0].rule) {
        read.all[0].rule
    } else {
        question.rule(None)?
    };
    read.all.retain(|seen| seen.rule == id);
    let moving = stages(&question, id, &arguments.reorder)?;
    let rule = match program[id].rule() {
        Some(rule) if !read.all.is_empty() => rule,
        _ => {
            return Err(Failure::usage(
                "the sheet has columns for several rules; choose one with --rule",
            ));
        }
    };
    output::show(&read.contradictions(program));
    if read.blanks > 0 {
        output::say(&format!("Skipped {}.", counted(read.blanks, "blank observation")));
    }

    let observed: Vec<_> =
        read.all.iter().map(|seen| (seen.situation.clone(), seen.observed)).collect();
    let mut progress = Progress {
        next: std::io::stderr().is_terminal().then(|| Instant::now() + Progress::PAUSE),
        is_shown: false,
    };
    let fit = Problem {
        program,
        sources: loaded.sources(),
        id,
        rule,
        moving: &moving,
        observations: &observed,
    }
    .fit(&mut |done, total| progress.show(done, total));
    progress.clear();

    let base = Origin::named(
        Path::new(&loaded.stack.details[loaded.stack.layers.len() - 1].arguments[0]),
        DISK,
    )?;
    let environment = &loaded.stack.environment;
    let mut clause = base_clause(&base, None, environment)?;
    for (index, path) in arguments.evidence.stacking.mods.iter().enumerate() {
        clause += if index == 0 { " with " } else { ", " };
        clause += &base_clause(&Origin::Path(path.clone()), None, environment)?;
    }
    let text = formatted(&report::fit::as_mod(loaded, id, &fit, &read.all, &clause));
    match arguments.format {
        PlainFormat::Text => output::print(&text)?,
        PlainFormat::Json => {
            output::print_json(&report::fit::json(loaded, id, &fit, &read.all, &text))?
        }
    };
    Ok(Verdict::from(fit.candidates[0].explained == observed.len()))
}

/// A line on a terminal that says how far long work has come.
struct Progress {
    next: Option<Instant>,
    is_shown: bool,
}

impl Progress {
    const PAUSE: Duration = Duration::from_millis(250);

    fn show(&mut self, done: usize, total: usize) {
        if self.next.is_some_and(|next| Instant::now() >= next) {
            let _ = write!(std::io::stderr(), "\rtrying orders: {}%", 100 * done / total);
            (self.next, self.is_shown) = (Some(Instant::now() + Self::PAUSE), true);
        }
    }

    fn clear(&self) {
        if self.is_shown {
            let _ = write!(std::io::stderr(), "\r{:40}\r", "");
        }
    }
}
