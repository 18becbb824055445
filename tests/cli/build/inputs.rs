//! A mod can't keep a situation of the game's out of the proof.

use super::{games, obstacles};

fn freecol(declaration: &str, condition: &str) -> String {
    format!(
        "extends \"rules/isles\"\n{declaration}\n\
         patch yield {{ after government {{ calm: +1 food when lea and {condition} }} }}"
    )
}

fn freeciv(declaration: &str, condition: &str) -> String {
    format!(
        "extends \"tiny\"\n{declaration}\n\
         patch yield {{ after roads {{ towns: +1 trade when {condition} }} }}"
    )
}

fn unciv(declaration: &str, condition: &str) -> String {
    format!(
        "extends \"unciv/isles\"\n{declaration}\n\
         patch yield {{ before from_improvement {{ a: +1 gold when {condition} }} }}"
    )
}

#[test]
fn an_input_must_be_as_the_game_has_it() {
    for (text, words) in [
        (freecol("replace input rebels: 0..10 = 0", "rebels <= 10"), "the range `0..100`"),
        (freecol("replace input population: 3..32 = 3", "population > 2"), "a narrower range"),
        (freecol("replace default docks = no", "lea"), "another default for `docks`"),
        (freeciv("input city_size: 1..8 = 1", "city_size >= 5"), "the range `1..255`"),
        (freeciv("input city_size: 1..8 = 1", "city_size <= 8"), "with only these values"),
        (unciv("input adjacent_grove: 0..2 = 0", "adjacent_grove == 2"), "the range `0..6`"),
        (
            unciv("input speed: Speed = quick\nenum Speed { quick }", "speed == quick"),
            "fewer values of `speed`",
        ),
        (
            unciv("input speed: Speed = quick\nenum Speed { quick epic }", "speed != quick"),
            "it can also be `standard` or `marathon`",
        ),
    ] {
        let folder = games(&text);
        let all = obstacles(&folder, "m.yield");
        assert!(
            !all.is_empty() && all.iter().all(|it| it == "cannot_build m.yield:2"),
            "{text}\n{all:?}"
        );
        folder.run("build m.yield --out out").exits(1).says(words);
        folder.run("build m.yield --out out --approximate").exits(0).says("as the warnings say");
    }
}

#[test]
fn the_same_holds_for_a_names_file() {
    let folder = games("extends col1\nreplace input rebels: 0..10 = 0");
    assert_eq!(obstacles(&folder, "m.yield --onto names"), ["cannot_build m.yield:2"]);
}

#[test]
fn a_never_hides_nothing() {
    for text in [
        freecol("never rebels > 10 \"calm\"", "rebels <= 10"),
        freeciv("never city_size > 8 \"small\"\ninput city_size: 1..255 = 1", "city_size <= 8"),
        unciv("never golden_age == yes \"dark\"", "golden_age == no"),
    ] {
        assert!(!obstacles(&games(&text), "m.yield").is_empty(), "{text}");
    }
}
