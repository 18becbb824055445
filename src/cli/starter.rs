//! The text of a new mod or game.

use crate::analysis::samples::samples;
use crate::build::starter;
use crate::diagram::{Layout, Proofs};
use crate::files::Environment;
use crate::interpreter::Machine;
use crate::load::{Loaded, Origin};
use crate::model::{DEFAULT_RULE, Role, Situation, Step};
use crate::report::fit::expect_line;
use crate::syntax::spelled;

/// The rules of a new game, and the end of its manifest.
pub const GAME: &str = include_str!("../../rulesets/starter/game.yield");
pub const GAME_WORDS: &str = include_str!("../../rulesets/starter/compare.toml");

const PATCH_COMMENT: &str = "# A rule.";
const TEST_COMMENT: &str = "# A test, which `yieldc check` runs.";

/// A small change to a ruleset's main rule that is sure to matter, with a test of it.
pub fn starter(loaded: &Loaded, base: &Origin, environment: &Environment) -> Option<String> {
    let program = &loaded.program;
    let id = program
        .definition_named(DEFAULT_RULE)
        .filter(|id| program[*id].role == Role::Rule)
        .or_else(|| program.results().into_iter().find(|id| program[*id].role == Role::Rule))?;
    let (rule, name) = (program[id].rule()?, spelled(&program[id].name.text));
    let is_taken = |label: &String| {
        Step::stages(&rule.steps).iter().any(|stage| stage.name.text == *label)
            || program.setting_words().chain(program.askable_names()).any(|word| word == label)
    };
    let label = std::iter::once("house_rule".to_owned())
        .chain((2..).map(|n| format!("house_rule_{n}")))
        .find(|label| !is_taken(label))?;
    let with_test = |patch: String, situation: &Situation| {
        let mods = [Origin::Text { name: String::new(), text: patch.clone() }];
        let modded = Loaded::new(base, &mods, environment).and_then(Loaded::sound).ok()?.program;
        let twin = modded.definition_named(&program[id].name.text)?;
        let before = Machine::plain(program).evaluate(id, situation);
        let after = Machine::plain(&modded).evaluate(twin, situation);
        let test = expect_line(program, id, situation, after);
        (after != before && !after.is_fault())
            .then(|| format!("{patch}\n{TEST_COMMENT} Without the mod this is {before}.\n{test}"))
    };
    let figure = starter::figure(program).map(|patch| patch + "\n").unwrap_or_default();
    let buildable = starter::rule(loaded, &label).map(|rule| format!("{figure}{rule}"));
    if let Some(text) = buildable.and_then(|patch| with_test(patch, &starter::usual_tile(program)))
    {
        return Some(text);
    }
    let layout = Layout::of(program);
    let mut proofs = Proofs::new(program, &layout);
    let legal = proofs.keep(|work| work.prover().legal()).ok()?;
    let simplest = proofs.try_within(crate::limits::PART_BUDGET, &[], |work, _| {
        let values = work.prover().answer(id);
        [1, i64::MIN].into_iter().find_map(|least| {
            let enough =
                work.store().filter(values, |value| !value.is_fault() && value.signum() >= least);
            work.prover().simplest(enough)
        })
    });
    let situation = match simplest {
        Ok(simplest) => simplest?,
        Err(_) => layout.situation(&samples(proofs.store(), program, &layout, [legal; 2]).next()?),
    };
    let good = rule
        .per
        .map_or(String::new(), |per| format!(" {}", spelled(&program.show_in(&situation, per))));

    // A bound or a later stage may swallow one change, so others are tried after it.
    let stages = [format!("+1{good} when value > 0"), format!("+1{good}"), format!("-1{good}")];
    stages.into_iter().find_map(|stage| {
        let patch = format!("{PATCH_COMMENT}\npatch {name} {{\nadd {{ {label}: {stage} }}\n}}\n");
        with_test(patch.clone(), &situation)?;
        with_test(format!("{figure}{patch}"), &situation)
    })
}
