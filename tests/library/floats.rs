//! `float32` rules and the function against Rust's `f32`, which rounds as Java's `float` does.

use proptest::prelude::*;
use proptest::sample::select;
use yieldc::Ruleset;

/// The fraction that a float stands for, as yieldc prints it, if it can hold it.
fn fraction(float: f32) -> Option<String> {
    let scaled = |power: u32| f64::from(float) * (1_u64 << power) as f64;
    let power = (0..63).find(|power| scaled(*power).fract() == 0.0)?;
    let above = i64::try_from(scaled(power) as i128).ok()?;
    Some(if power == 0 { above.to_string() } else { format!("{above}/{}", 1_u64 << power) })
}

/// The value of `a` when `n` is 1, which the interpreter and the diagrams must agree on.
fn value(declaration: &str) -> Option<String> {
    let ruleset = Ruleset::from_source("test", &format!("input n: 0..1 = 1\n{declaration}"))
        .unwrap_or_else(|error| panic!("{error}"));
    let (rule, situation) = (ruleset.rule("a").unwrap(), ruleset.situation("").unwrap());
    let plain = rule.evaluator().evaluate(&situation);
    assert_eq!(rule.compile().unwrap().evaluate(&situation), plain);
    plain.ok().map(|value| value.to_string())
}

fn decimal() -> impl Strategy<Value = String> {
    prop_oneof![
        "-?[1-9][0-9]?",
        "-?[0-9]\\.[0-9]{0,3}[1-9]",
        "-?0\\.000[0-9]{0,12}[1-9]",
        "-?[1-9][0-9]{6,8}",
        select(vec!["12582912", "-12582912", "16777217", "100", "-100"]).prop_map(str::to_owned),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: proptest::test_runner::RngSeed::Fixed(32), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn stages_round_as_floats_do(
        stages in prop::collection::vec((0..8, decimal(), any::<bool>()), 1..7)
    ) {
        let (mut text, mut running, mut always_fits) = (String::new(), 0.0_f32, true);
        for (index, (form, written, varies)) in stages.into_iter().enumerate() {
            let number: f32 = written.parse().unwrap();
            let n = if varies { format!("({written} * n)") } else { format!("({written})") };
            let (stage, after) = match form {
                0 => (format!("+{n}"), running + number),
                1 => (format!("-{n}"), running - number),
                2 => (format!("x{n}"), running * number),
                3 => (format!("+{n}%"), running + running * number / 100.0),
                4 => (format!("-{n}%"), running - running * number / 100.0),
                5 => (format!("= {n}"), number),
                6 => (format!("at least {n}"), running.max(number)),
                _ => (format!("+{n} round toward zero"), (running + number).trunc()),
            };
            always_fits &= fraction(number).is_some() && fraction(after).is_some();
            text += &format!("s{index}: {stage}\n");
            running = after;
        }
        let wanted = if always_fits { fraction(running) } else { None };
        prop_assert_eq!(value(&format!("rule a: float32 {{\n{text}}}")), wanted, "{}", text);
    }

    #[test]
    fn the_function_rounds_an_operation_on_floats_once(
        left in decimal(), right in decimal(), sign in select(vec!['+', '-', '*', '/'])
    ) {
        let (a, b): (f32, f32) = (left.parse().unwrap(), right.parse().unwrap());
        prop_assume!(fraction(a).is_some() && fraction(b).is_some());
        let wanted = match sign { '+' => a + b, '-' => a - b, '*' => a * b, _ => a / b };
        let text = format!("let a = float32(float32({left} * n) {sign} float32({right}))");
        prop_assert_eq!(value(&text), fraction(wanted), "{}", text);
    }
}

#[test]
fn a_number_just_past_a_tie_is_not_rounded_twice() {
    // 16777217 lies halfway between two floats, and an `f64` can't tell this number from it.
    assert_eq!(value("let a = float32(16777217.0000000001)").unwrap(), "16777218");
    assert_eq!(value("let a = float32(16777217)").unwrap(), "16777216");
}

#[test]
fn the_word_is_still_free_as_a_name() {
    let text = "let float32 = 0.1\nrule a: float32, whole { float32\nten: x10 }";
    assert_eq!(value(text).unwrap(), "1");
}
