//! The result of `fit`. As text it is a mod, with the findings in its comments, so it can be saved as it is.

use serde_json::{Value, json};

use super::{json_number, json_settings, with_commas};
use crate::analysis::fit::{Candidate, Fit};
use crate::diagnostic::{counted, printable};
use crate::load::Loaded;
use crate::model::{DefId, InputValue, Program, Situation};
use crate::sheet::observations::Observation;
use crate::syntax::spelled;

/// How many candidates, misses and tests the text shows.
const SHOWN: usize = 8;

/// An `expect` line for a value in a situation.
pub fn expect_line(
    program: &Program,
    rule: DefId,
    situation: &Situation,
    value: crate::model::Scalar,
) -> String {
    let defaults = program.defaults();
    let is_set = |input: &crate::model::InputId| {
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
        let quoted = |text: &str| {
            if matches!(value, InputValue::One(_)) && program[input].ty.kind().is_none() {
                text.to_owned()
            } else {
                spelled(text)
            }
        };
        format!(
            "{}={}",
            spelled(&program[input].name.text),
            program.show_input(input, &value).split('+').map(quoted).collect::<Vec<_>>().join("+")
        )
    };
    let settings: Vec<String> = program.input_ids().filter(is_set).map(setting).collect();
    format!(
        "expect {} == {value}{}{}\n",
        spelled(&program[rule].name.text),
        if settings.is_empty() { "" } else { " at " },
        settings.join(" ")
    )
}

fn findings(loaded: &Loaded, rule: DefId, fit: &Fit, observations: &[Observation]) -> Vec<String> {
    let program = &loaded.program;
    let total = observations.len();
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
    lines.extend(
        (fit.candidates.len() > SHOWN)
            .then(|| format!("  and {} more", with_commas(&(fit.candidates.len() - SHOWN)))),
    );
    lines.push(String::new());
    let misses: Vec<_> = observations
        .iter()
        .zip(&fit.predictions)
        .filter(|(seen, predicted)| seen.observed != **predicted)
        .collect();
    if !misses.is_empty() {
        lines.push(format!(
            "No order fits. The closest, written below, misses {}:",
            counted(misses.len(), "observation")
        ));
        let miss = |(seen, predicted): &(&Observation, _)| {
            format!(
                "  row {}: observed {}, but it gives {predicted} {}",
                seen.row.line(),
                seen.observed,
                program.phrase(&seen.situation, &program[rule].reads)
            )
        };
        lines.extend(misses.iter().take(SHOWN).map(miss));
        lines
            .extend((misses.len() > SHOWN).then(|| format!("  and {} more", misses.len() - SHOWN)));
    } else if fit.tied == 1 {
        lines.push("One rule fits every observation.".to_owned());
    } else {
        lines.push(format!(
            "{}{} rules still fit; the one nearest the ruleset's own order is written below.",
            if fit.is_proved() { "" } else { "Up to " },
            with_commas(&fit.tied)
        ));
        if let Some((situation, values)) = &fit.experiment {
            lines.push(format!(
                "To tell them apart, try next in the game: {}",
                program.describe(situation, &program[rule].reads).join(" ")
            ));
            let mut outcomes: indexmap::IndexMap<_, Vec<&Candidate>> = indexmap::IndexMap::new();
            values
                .iter()
                .zip(&fit.candidates)
                .for_each(|(value, candidate)| outcomes.entry(value).or_default().push(candidate));
            let outcome = |(value, left): (&&crate::model::Scalar, &Vec<&Candidate>)| {
                format!(
                    "  {value} would leave {}{}",
                    fit.stages(left[0]).join(", "),
                    if left.len() > 1 {
                        format!(" and {}", counted(left.len() - 1, "other rule"))
                    } else {
                        String::new()
                    }
                )
            };
            lines.extend(outcomes.iter().map(outcome));
        }
    }
    lines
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
    let excuse = if fit.patch.is_empty() {
        "# The ruleset's own order is the best.\n# allow(empty_mod)\n"
    } else {
        ""
    };
    let explained = observations
        .iter()
        .zip(&fit.predictions)
        .filter(|(seen, predicted)| seen.observed == **predicted)
        .map(|(seen, _)| seen);
    // The observations that the old order got wrong are the ones worth keeping as tests.
    let (fixed, others): (Vec<&Observation>, Vec<&Observation>) =
        explained.partition(|seen| seen.observed != seen.computed);
    let tests: String = fixed
        .iter()
        .chain(&others)
        .take(SHOWN)
        .map(|seen| expect_line(&loaded.program, rule, &seen.situation, seen.observed))
        .collect();
    format!("{comments}\n{excuse}extends {base}\n\n{}\n{tests}", fit.patch)
}

pub fn json(
    loaded: &Loaded,
    rule: DefId,
    fit: &Fit,
    observations: &[Observation],
    text: &str,
) -> Value {
    let program = &loaded.program;
    let candidate = |candidate: &Candidate| {
        json!({
            "order": fit.stages(candidate),
            "explained": candidate.explained,
            "equivalent_orders": candidate.orders,
        })
    };
    let misses = observations
        .iter()
        .zip(&fit.predictions)
        .filter(|(seen, predicted)| seen.observed != **predicted);
    let experiment = fit.experiment.as_ref().map(|(situation, values)| {
        json!({
            "settings": json_settings(program, situation, program[rule].reads.iter().copied()),
            "values": values.iter().copied().map(json_number).collect::<Value>(),
        })
    });
    json!({
        "ruleset": loaded.name(),
        "rule": program[rule].name.text,
        "ok": fit.candidates[0].explained == observations.len(),
        "observations": observations.len(),
        "orders": fit.orders_tried,
        "proved": fit.is_proved(),
        "tied": fit.tied,
        "candidates": fit.candidates.iter().map(candidate).collect::<Value>(),
        "try_next": experiment,
        "misses": misses.map(|(seen, predicted)| json!({
            "row": seen.row.line(),
            "observed": json_number(seen.observed),
            "computed": json_number(*predicted),
        })).collect::<Value>(),
        "mod": text,
    })
}
