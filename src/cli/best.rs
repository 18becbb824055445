//! `best`.

use std::cmp::Ordering;

use super::Outcome;
use super::arguments::Best;
use super::diff::nothing_legal;
use super::output::{self, Failure, print_report};
use super::progress::while_showing_progress;
use super::subject::Question;
use super::weights::weights;
use crate::analysis::best::{Measure, Search, Timeline, Weights, cases_of};
use crate::analysis::chart::Outline;
use crate::analysis::conditions::narrow;
use crate::diagram::Lines;
use crate::error::Error;
use crate::interpreter::Machine;
use crate::limits::PROOF_BUDGET;
use crate::model::{InputId, Type};
use crate::report;
use crate::source::Name;

/// The inputs that a flag names.
fn inputs(question: &Question, flag: &str, names: &[String]) -> Result<Vec<InputId>, Error> {
    let (program, words) = (&question.loaded.program, question.flag_words(flag, names));
    let input = |name: &Name| {
        program
            .input_named(name.text.as_str())
            .ok_or_else(|| words.error([&program.unknown_input(name)]))
    };
    words.words.iter().map(input).collect()
}

pub fn best(arguments: &Best) -> Outcome {
    let question = Question::of(&arguments.subject)?;
    let loaded = &question.loaded;
    let (program, rule) = (&loaded.program, question.rule(arguments.subject.rule.as_ref())?);
    let name = &program[rule].name;
    if let ty @ Type::Member { .. } = program[rule].ty {
        return Err(Failure::usage(format!(
            "`{name}` is {}, so it has no most or least",
            program.type_phrase(ty)
        )));
    }
    let [narrowing] = narrow(&question.words, [program])?;
    let varied = inputs(&question, "--vary", &arguments.vary)?;
    let rows = inputs(&question, "--rows", arguments.rows.as_slice())?.pop();
    let measure = Measure { rule, weights: weights(&question, rule, &arguments.weights)? };
    if let Some(weights) = measure.weights.as_ref().filter(|it| narrowing.0.contains_key(&it.slot))
    {
        let per = &program[program[weights.slot].input].name;
        return Err(Failure::usage(format!(
            "give either `--weights` or a setting for `{per}`, not both"
        )));
    }
    let too_large = |_| {
        Error::TooLarge(format!("`{name}`, with so much left open (add settings, or `--vary`),"))
    };
    if let Some(by) = inputs(&question, "--by", arguments.by.as_slice())?.pop() {
        let rows = rows.or(Outline::of(loaded).tile).filter(|rows| *rows != by);
        let rows =
            rows.ok_or_else(|| Failure::usage("name another input for the rows, with `--rows`"))?;
        let equal = Weights::equal(loaded, rule).filter(|it| !narrowing.0.contains_key(&it.slot));
        let measure = Measure { weights: measure.weights.or(equal), rule };
        let own = || Timeline::new(loaded, &measure, &narrowing, [rows, by], &varied, PROOF_BUDGET);
        let timeline = while_showing_progress("searching", own).map_err(too_large)?;
        let mut cells = timeline.rows.iter().flat_map(|(_, cells)| cells).flatten().peekable();
        cells.peek().ok_or_else(|| nothing_legal(&question, "search"))?;
        if let Some(faulty) = cells.find(|cell| cell.value.is_fault()) {
            return Err(question.refusal(faulty.value, &faulty.situation, &program[rule].reads));
        }
        let base = loaded.base().and_then(|base| {
            let [narrowing] = narrow(&question.words, [&base.program]).ok()?;
            Some((
                timeline.of_base(loaded, &base, &measure, &narrowing, &varied, PROOF_BUDGET)?,
                base,
            ))
        });
        let base = base.as_ref().map(|(timeline, base)| (base, timeline));
        return print_report(
            &report::timeline::report((loaded, &timeline), base, &measure),
            arguments.format,
        );
    }
    let cases =
        rows.map_or(Ok(vec![Vec::new()]), |rows| cases_of(program, rows)).map_err(too_large)?;
    let progress =
        loaded.progress().filter(|it| rows != Some(*it) && !narrowing.inputs(program).contains(it));
    let mut search = Search {
        program,
        measure: &measure,
        narrowing: &narrowing,
        direction: if arguments.least { Ordering::Less } else { Ordering::Greater },
        cases: &cases,
        varied: (!varied.is_empty()).then_some(&varied),
        lines: if arguments.all {
            Lines(Vec::new())
        } else {
            Lines::for_examples(program, Some(rule), progress)
        },
        without: None,
        budget: PROOF_BUDGET,
    };
    let run =
        |search: &Search| while_showing_progress("searching", || search.run()).map_err(too_large);
    let mut extremes = run(&search)?;
    if extremes.iter().all(Option::is_none) && !search.lines.0.is_empty() {
        let lines = std::mem::replace(&mut search.lines, Lines(Vec::new()));
        extremes = run(&search)?;
        if let Some(first) = extremes.iter().flatten().next()
            && let Some(line) = lines.holding(Machine::plain(program).at(&first.situation)).next()
        {
            output::say(&format!("note: no game has such a tile, since {}", line.reason));
        }
    }
    let ranked = cases
        .iter()
        .zip(extremes)
        .filter_map(|(case, extreme)| Some((case.first().copied(), extreme?)));
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by(|(_, one), (_, other)| {
        search.beats(other.value, one.value).cmp(&search.beats(one.value, other.value))
    });
    match ranked.first() {
        None => Err(nothing_legal(&question, "search").into()),
        Some((_, first)) if first.value.is_fault() => {
            Err(question.refusal(first.value, &first.situation, &program[rule].reads))
        }
        Some(_) => {
            print_report(&report::best::report(&loaded.name(), &search, &ranked), arguments.format)
        }
    }
}
