//! `best`.

use std::cmp::Ordering;

use super::Outcome;
use super::arguments::Best;
use super::diff::nothing_legal;
use super::output::{Failure, print_report};
use super::progress::while_showing_progress;
use super::subject::Question;
use crate::analysis::best::Search;
use crate::analysis::conditions::narrow;
use crate::error::Error;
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
    let (program, rule) =
        (&question.loaded.program, question.rule(arguments.subject.rule.as_ref())?);
    let name = &program[rule].name;
    if let ty @ Type::Member { .. } = program[rule].ty {
        return Err(Failure::usage(format!(
            "`{name}` is {}, so it has no most or least",
            program.type_phrase(ty)
        )));
    }
    let [narrowing] = narrow(&question.words, [program])?;
    let varied = inputs(&question, "--vary", &arguments.vary)?;
    let search = Search {
        program,
        rule,
        narrowing: &narrowing,
        direction: if arguments.least { Ordering::Less } else { Ordering::Greater },
        rows: inputs(&question, "--rows", arguments.rows.as_slice())?.pop(),
        varied: (!varied.is_empty()).then_some(&varied),
    };
    let extremes = while_showing_progress("searching", || search.run()).map_err(|_| {
        Error::TooLarge(format!("`{name}`, with so much left open (add settings, or `--vary`),"))
    })?;
    match extremes.first() {
        None => Err(nothing_legal(&question, "search").into()),
        Some(first) if first.value.is_fault() => {
            Err(question.refusal(first.value, &first.situation, &program[rule].reads))
        }
        Some(_) => print_report(
            &report::best::report(&question.loaded.name(), &search, &extremes),
            arguments.format,
        ),
    }
}
