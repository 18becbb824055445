//! On generated rulesets, the diagrams agree with plain evaluation and with brute force.

use proptest::prelude::*;
use proptest::sample::select;
use yieldc::{Number, Ruleset};

const HEAD: &str = "enum Tech { sail oar }\ntable Plot {\nname size\nmeadow 1\ngrove 3/2\nwood -2\n}\n\
    input plot: Plot = meadow\ninput techs: set of Tech\ninput a: flag\ninput n: -2..3 = 0\n\
    rule bonus: helper {\nsail +1\na +n when grove\n}\n\
    let everything = (if a or sail or oar then n else plot.size) * 0\n";

fn number() -> BoxedStrategy<String> {
    let leaf = select(
        [
            "1",
            "2",
            "(1 / 2)",
            "n",
            "plot.size",
            "value",
            "(best p in Plot by p.size * n).size",
            "(sum t in techs of 2)",
            "(n with n = n + 1)",
        ]
        .to_vec(),
    );
    let tree = leaf.prop_map(str::to_owned).prop_recursive(2, 6, 2, |inner| {
        prop_oneof![
            (inner.clone(), select(["+", "-", "*", "/", "mod"].to_vec()), inner.clone())
                .prop_map(|(a, sign, b)| format!("({a} {sign} {b})")),
            (condition(), inner.clone(), inner.clone())
                .prop_map(|(test, a, b)| format!("(if {test} then {a} else {b})")),
            inner.prop_map(|a| format!("round_up({a})")),
        ]
    });
    tree.boxed()
}

fn condition() -> BoxedStrategy<String> {
    let test = || {
        select(
            [
                "a",
                "not a",
                "sail",
                "oar",
                "grove",
                "plot != wood",
                "n > 0",
                "n in -1..1",
                "plot.size < n",
            ]
            .to_vec(),
        )
    };
    prop_oneof![
        test().prop_map(str::to_owned),
        (test(), select(["and", "or"].to_vec()), test())
            .prop_map(|(a, word, b)| format!("({a} {word} {b})"))
    ]
    .boxed()
}

/// A `never`, and the text of each stage after its label.
fn parts() -> impl Strategy<Value = (String, Vec<String>)> {
    let operation = select(["+", "-", "x ", "= ", "at least ", "at most "].to_vec());
    let more = select(["", "", " and bonus > 0", " and bonus < 1"].to_vec());
    let stage =
        (operation, number(), condition(), more).prop_map(|(operation, number, test, more)| {
            format!("{operation}{number} when {test}{more}")
        });
    (condition().prop_map(|test| format!("{test} and n == 1")), prop::collection::vec(stage, 1..5))
}

fn ruleset((never, stages): &(String, Vec<String>), more: &str) -> Ruleset {
    let stages: Vec<String> =
        stages.iter().enumerate().map(|(n, stage)| format!("s{n}: {stage}\n")).collect();
    let (first, rest) = stages.split_at(1);
    let text = format!(
        "{HEAD}never {never} \"no\"\nrule yield {{\neverything\n{}when value < 3 {{\n{}}} else {{ other: +1 }}\n}}\n{more}",
        first.concat(),
        rest.concat()
    );
    Ruleset::from_source("generated", &text).unwrap_or_else(|error| panic!("{error}"))
}

fn situations() -> Vec<String> {
    let choices = [
        "meadow grove wood",
        "techs=none sail oar sail+oar",
        "a a=no",
        "n=-2 n=-1 n=0 n=1 n=2 n=3",
    ];
    choices.into_iter().fold(vec![String::new()], |all, words| {
        all.iter()
            .flat_map(|start| words.split(' ').map(move |word| format!("{start} {word}")))
            .collect()
    })
}

fn values(ruleset: &Ruleset) -> Vec<Option<Number>> {
    let rule = ruleset.rule("yield").unwrap();
    situations()
        .iter()
        .map(|settings| {
            rule.evaluator().evaluate(&ruleset.situation(settings).unwrap()).ok()?.as_number()
        })
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: proptest::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_compiled_diagram_is_the_interpreter(parts in parts()) {
        let ruleset = ruleset(&parts, "");
        let rule = ruleset.rule("yield").unwrap();
        let compiled = rule.compile().unwrap();
        for settings in situations() {
            let situation = ruleset.situation(&settings).unwrap();
            prop_assert_eq!(compiled.evaluate(&situation), rule.evaluator().evaluate(&situation), "at {}", settings);
        }
    }

    #[test]
    fn diff_counts_what_brute_force_counts(old in parts(), new in parts()) {
        let (old, new) = (ruleset(&old, ""), ruleset(&new, ""));
        let both: Vec<(Number, Number)> = values(&old).into_iter().zip(values(&new)).filter_map(|(old, new)| old.zip(new)).collect();
        let diff = old.diff(&new).unwrap();
        prop_assert_eq!(&diff.rules[0].situations, &both.len().to_string());
        prop_assert_eq!(&diff.rules[0].changed, &both.iter().filter(|(old, new)| old != new).count().to_string());
    }

    #[test]
    fn diff_of_one_small_edit_counts_what_brute_force_counts(old in parts(), edit in 0..5_usize, place in 0..4_usize) {
        let (mut stages, place) = (old.1.clone(), place % old.1.len());
        let mut more = "";
        match edit {
            0 => stages[place] = "+0".to_owned(),
            1 => stages.swap(0, place),
            2 => stages.insert(place, "+1 when sail and grove".to_owned()),
            3 => stages[place] += " and oar",
            _ => more = "patch Plot {\nname size\ngrove 2\n}",
        }
        let (new, old) = (ruleset(&(old.0.clone(), stages), more), ruleset(&old, ""));
        let changed = values(&old).into_iter().zip(values(&new)).filter(|(old, new)| old.is_some() && new.is_some() && old != new);
        prop_assert_eq!(&old.diff(&new).unwrap().rules[0].changed, &changed.count().to_string());
    }

    #[test]
    fn a_claim_is_refuted_exactly_when_it_has_a_counterexample(parts in parts(), bound in -3_i64..8) {
        let ruleset = ruleset(&parts, &format!("always yield <= {bound}"));
        let is_false = values(&ruleset).into_iter().flatten().any(|value| value > bound.into());
        prop_assert_eq!(ruleset.check().iter().any(|diagnostic| diagnostic.code() == "refuted_claim"), is_false);
    }

    #[test]
    fn a_stage_is_called_dead_exactly_when_leaving_it_out_changes_nothing(parts in parts()) {
        let mut without = parts.clone();
        without.1[0] = "+0".to_owned();
        let (with, without) = (ruleset(&parts, ""), ruleset(&without, ""));
        let is_called_dead = with.check().iter().any(|diagnostic| diagnostic.message().starts_with("`s0`"));
        prop_assume!(values(&with).iter().zip(values(&ruleset(&(parts.0.clone(), vec!["+0".to_owned()]), ""))).all(|(value, plain)| value.is_some() == plain.is_some()));
        prop_assert_eq!(is_called_dead, values(&with) == values(&without));
    }
}

#[test]
fn a_compiled_rule_of_many_inputs_is_the_interpreter() {
    let mut random = fastrand::Rng::with_seed(3);
    let names = |letter: &str, count: usize| {
        (0..count).map(|n| format!("{letter}{n} ")).collect::<String>()
    };
    let stage = |n: usize| {
        let (plot, other, level) = (random.usize(..11), random.usize(..150), random.usize(..40));
        format!(
            "s{n}: +{} when p{plot} and t{n} and (level > {level} or not t{})\n",
            n % 4,
            other.min(n + 3)
        )
    };
    let stages: String = (0..150).step_by(3).map(stage).collect();
    let text = format!(
        "enum Plot {{ {} }}\nenum Tech {{ {} }}\ninput plot: Plot = p0\ninput techs: set of Tech\ninput level: 0..40 = 0\n\
         never p3 and t9 \"no\"\nrule yield {{\n{stages}}}\nlet known = sum t in techs of 1\n",
        names("p", 11),
        names("t", 150),
    );
    let ruleset = Ruleset::from_source("many", &text).unwrap();
    for rule in ["yield", "known"].map(|name| ruleset.rule(name).unwrap()) {
        let (compiled, mut evaluator) = (rule.compile().unwrap(), rule.evaluator());
        for _ in 0..300 {
            let techs: String =
                (0..150).filter(|_| random.bool()).map(|n| format!(" t{n}")).collect();
            let settings = format!("p{} level={}{techs}", random.usize(..11), random.usize(..=40));
            let situation = ruleset.situation(&settings).unwrap();
            assert_eq!(
                compiled.evaluate(&situation),
                evaluator.evaluate(&situation),
                "at {settings}"
            );
        }
    }
}
