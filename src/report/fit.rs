//! The result of `fit`. As text it is a mod, with the findings in its comments, so it can be saved as it is.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Data, Datum, json_number, json_settings, to_json, with_commas};
use crate::analysis::fit::{Candidate, Experiment, Fit, Miss};
use crate::diagnostic::{counted, printable};
use crate::load::Loaded;
use crate::model::KindId;
use crate::model::{DefId, InputId, InputValue, Program, Scalar, Situation};
use crate::sheet::observations::Observation;
use crate::syntax::spelled;

/// How many candidates, misses and tests the text shows.
const SHOWN: usize = 8;

#[derive(Serialize)]
struct FitJson<'a> {
    ruleset: String,
    rule: &'a str,
    ok: bool,
    observations: usize,
    orders: usize,
    proved: bool,
    tied: usize,
    candidates: Vec<CandidateJson<'a>>,
    try_next: Option<ExperimentJson>,
    misses: Vec<MissJson>,
    r#mod: &'a str,
}

#[derive(Serialize)]
struct CandidateJson<'a> {
    order: Vec<&'a str>,
    explained: usize,
    equivalent_orders: usize,
}

#[derive(Serialize)]
struct ExperimentJson {
    settings: Data,
    values: Vec<Datum>,
}

#[derive(Serialize)]
struct MissJson {
    row: usize,
    observed: Datum,
    computed: Datum,
}

/// An `expect` line for a value in a situation.
pub fn expect_line(program: &Program, rule: DefId, situation: &Situation, value: Scalar) -> String {
    let defaults = program.defaults();
    let is_set = |input: &InputId| {
        situation.get(program, *input) != defaults.get(program, *input)
            || (!program[*input].has_default && program[rule].reads.contains(input))
    };
    let setting = |input| {
        let value = situation.get(program, input);
        let plain = program.spell(input, &value);
        if plain.split(['=', '+']).all(|word| spelled(word) == word || word.parse::<i32>().is_ok())
            && (plain.contains('=') || !plain.contains('+'))
        {
            return plain;
        }
        let name = |kind: KindId, member: usize| spelled(program[kind].member_name(member));
        let shown = match (&value, program[input].ty.kind()) {
            (InputValue::One(member), Some(kind)) => name(kind, *member as usize),
            (InputValue::Members(members), Some(kind)) if !members.is_empty() => members
                .iter()
                .map(|member| name(kind, *member as usize))
                .collect::<Vec<_>>()
                .join("+"),
            _ => program.show_input(input, &value),
        };
        format!("{}={shown}", spelled(&program[input].name.text))
    };
    let settings: Vec<String> = program.input_ids().filter(is_set).map(setting).collect();
    format!(
        "expect {} == {value}{}{}\n",
        spelled(&program[rule].name.text),
        if settings.is_empty() { "" } else { " at " },
        settings.join(" ")
    )
}

/// What was tried, and the best candidates. `total` counts the observations.
fn ranking(fit: &Fit, total: usize) -> Vec<String> {
    let tried = counted(with_commas(&fit.orders_tried), "order");
    let rules = counted(with_commas(&(fit.candidates.len() - fit.uncompared)), "different rule");
    let headline = match (fit.uncompared, fit.orders_tried - fit.uncompared) {
        (0, _) => format!("Tried {tried}, which make {rules}."),
        (_, 0) => format!("Tried {tried}, too large to tell which are the same rule (not proved)."),
        (_, best) => format!(
            "Tried {tried}. The best {} make {rules}; the others were not compared.",
            with_commas(&best)
        ),
    };
    let mut lines = vec![headline, String::new()];
    let ranked = |candidate: &Candidate| {
        let twins = if candidate.orders > 1 {
            format!("  (and {})", counted(with_commas(&(candidate.orders - 1)), "equivalent order"))
        } else {
            String::new()
        };
        format!(
            "  {:>width$} of {total}: {}{twins}",
            candidate.explained,
            fit.stages(candidate).join(", "),
            width = total.to_string().len()
        )
    };
    lines.extend(fit.candidates.iter().take(SHOWN).map(ranked));
    if fit.candidates.len() > SHOWN {
        lines.push(format!("  and {} more", with_commas(&(fit.candidates.len() - SHOWN))));
    }
    lines
}

fn misses(program: &Program, rule: DefId, fit: &Fit, observations: &[Observation]) -> Vec<String> {
    let mut lines = vec![format!(
        "No order fits. The closest, written below, misses {}:",
        counted(fit.misses.len(), "observation")
    )];
    for Miss { observation, predicted } in fit.misses.iter().take(SHOWN) {
        let seen = &observations[*observation];
        lines.push(format!(
            "  row {}: observed {}, but it gives {predicted} {}",
            seen.row.line(),
            seen.observed,
            program.phrase(&seen.situation, &program[rule].reads)
        ));
    }
    if fit.misses.len() > SHOWN {
        lines.push(format!("  and {} more", fit.misses.len() - SHOWN));
    }
    lines
}

/// That several rules fit, and what would tell them apart.
fn tie(program: &Program, rule: DefId, fit: &Fit) -> Vec<String> {
    let mut lines = vec![format!(
        "{}{} rules still fit; the one nearest the ruleset's own order is written below.",
        if fit.is_proved() { "" } else { "Up to " },
        with_commas(&fit.tied)
    )];
    let Some(Experiment { situation, outcomes }) = &fit.experiment else { return lines };
    lines.push(format!(
        "To tell them apart, try next in the game: {}",
        program.describe(situation, &program[rule].reads).join(" ")
    ));
    let mut by_value: IndexMap<Scalar, Vec<&Candidate>> = IndexMap::new();
    for (candidate, value) in outcomes {
        by_value.entry(*value).or_default().push(candidate);
    }
    for (value, left) in by_value {
        let mut line = format!("  {value} would leave {}", fit.stages(left[0]).join(", "));
        if left.len() > 1 {
            line += &format!(" and {}", counted(left.len() - 1, "other rule"));
        }
        lines.push(line);
    }
    lines
}

fn findings(loaded: &Loaded, rule: DefId, fit: &Fit, observations: &[Observation]) -> Vec<String> {
    let verdict = if !fit.misses.is_empty() {
        misses(&loaded.program, rule, fit, observations)
    } else if fit.tied == 1 {
        vec!["One rule fits every observation.".to_owned()]
    } else {
        tie(&loaded.program, rule, fit)
    };
    [ranking(fit, observations.len()), vec![String::new()], verdict].concat()
}

/// The first candidate as a mod, not yet formatted. `base` is what follows `extends`.
pub fn as_mod(
    loaded: &Loaded,
    rule: DefId,
    fit: &Fit,
    observations: &[Observation],
    base: &str,
) -> String {
    let comments: String = findings(loaded, rule, fit, observations)
        .iter()
        .map(|line| format!("# {}\n", printable(line, 1000).replace('\n', " ")))
        .collect();
    let unchanged = if fit.patch.is_empty() {
        "# The ruleset's own order is the best.\n# allow(empty_mod)\n"
    } else {
        ""
    };
    let is_missed =
        |index| fit.misses.binary_search_by_key(&index, |miss| miss.observation).is_ok();
    let explained = (0..observations.len())
        .filter(|index| !is_missed(*index))
        .map(|index| &observations[index]);
    // The observations that the old order got wrong are the ones worth keeping as tests.
    let (fixed, others): (Vec<&Observation>, Vec<&Observation>) =
        explained.partition(|seen| seen.differs());
    let tests: String = fixed
        .iter()
        .chain(&others)
        .take(SHOWN)
        .map(|seen| expect_line(&loaded.program, rule, &seen.situation, seen.observed))
        .collect();
    format!("{comments}\n{unchanged}extends {base}\n\n{}\n{tests}", fit.patch)
}

pub fn json(
    loaded: &Loaded,
    rule: DefId,
    fit: &Fit,
    observations: &[Observation],
    text: &str,
) -> serde_json::Value {
    let program = &loaded.program;
    let candidates = fit.candidates.iter().map(|candidate| CandidateJson {
        order: fit.stages(candidate),
        explained: candidate.explained,
        equivalent_orders: candidate.orders,
    });
    let experiment = |experiment: &Experiment| ExperimentJson {
        settings: json_settings(
            program,
            &experiment.situation,
            program[rule].reads.iter().copied(),
        ),
        values: experiment.outcomes.iter().map(|(_, value)| json_number(*value)).collect(),
    };
    let miss = |miss: &Miss| MissJson {
        row: observations[miss.observation].row.line(),
        observed: json_number(observations[miss.observation].observed),
        computed: json_number(miss.predicted),
    };
    to_json(&FitJson {
        ruleset: loaded.name(),
        rule: &program[rule].name.text,
        ok: fit.candidates[0].explained == observations.len(),
        observations: observations.len(),
        orders: fit.orders_tried,
        proved: fit.is_proved(),
        tied: fit.tied,
        candidates: candidates.collect(),
        try_next: fit.experiment.as_ref().map(experiment),
        misses: fit.misses.iter().map(miss).collect(),
        r#mod: text,
    })
}
