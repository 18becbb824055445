//! What `check` says of the mistakes that the game loads.

use super::{PROBE, assert_yields, check, hall, object, probe};
use crate::common::Folder;

/// The only finding has this code, is at this text, and says this.
#[track_caller]
fn assert_finds(folder: &Folder, code: &str, place: &str, words: &str) {
    let json = check(folder).json();
    let [found] = &json["diagnostics"].as_array().unwrap()[..] else { panic!("{json:#}") };
    let text = folder.read(found["file"].as_str().unwrap());
    let [line, column] = ["line", "column"].map(|key| found[key].as_u64().unwrap() as usize - 1);
    let rest: String = text.lines().nth(line).unwrap().chars().skip(column).collect();
    assert!(found["code"] == code && rest.starts_with(place), "at `{rest}`: {found:#}");
    assert!(found.to_string().contains(words), "{found:#}");
    // The game loads it, so it can be evaluated.
    assert_yields(folder, PROBE, &[("plains production", "1")]);
}

#[test]
fn mistakes_in_a_buildings_unique() {
    let on = |filter: &str| format!("[+1 Food] from [{filter}] tiles [in this city]");
    let when = |conditional: &str| format!("{} <{conditional}>", on("Plains"));
    let of = |stats: &str| format!("[{stats}] from every [Plains]");
    for (unique, code, place, words) in [
        (on("Plans"), "game_name", "Plans", "did you mean `Plains`"),
        (on("{Hill} {non-[grove]}"), "game_name", "grove", "did you mean `Grove`"),
        (on("{Coast} {Hill}"), "never_runs", "{Coast}", "all of these at once"),
        (on("Maltings"), "never_runs", "Maltings", "belongs to a building"),
        (on("Enemy Land"), "never_runs", "Enemy Land", "own civilization's tiles"),
        (on("Fresh water"), "game_quirk", "Fresh water", "the lake or oasis itself"),
        (on("non-fresh water"), "game_quirk", "non-fresh", "non-[Fresh Water]"),
        (of("1 food"), "game_value", "1 food", "write `+1 Food`"),
        (of("+1 Food,+1 Gold"), "game_value", "+1 Food", "write `+1 Food, +1 Gold`"),
        (of("+1 Food, +1 Glod"), "game_name", "Glod", "did you mean `Gold`"),
        (of("-1 Faith"), "no_effect", "[-1 Faith]", "never changes"),
        (when("when attacking"), "never_runs", "when attacking", "a fight"),
        (when("after discovering [Canels]"), "game_name", "Canels", "did you mean `Canals`"),
        (
            when("after discoverng [Canals]"),
            "game_name",
            "after disc",
            "`after discovering [Canals]`",
        ),
        (when("before the [Dawn]"), "never_runs", "before the", "never holds"),
        (when("in [Coast] tiles"), "never_runs", "in [Coast]", "no legal tile meets this"),
        (
            when("after adopting [Tides]> <before adopting [Tides]"),
            "never_runs",
            "before",
            "can't hold",
        ),
        (when("if [Wonder] is constructed"), "game_quirk", "Wonder", "name or one of its tags"),
        (
            when("for every adjacent [Strategic resource]"),
            "game_quirk",
            "Strategic",
            "without a civilization",
        ),
        (when("for every [a_b]"), "game_name", "a_b", "unknown countable"),
        (when("for every [Citys]"), "game_name", "Citys", "unknown countable"),
        (when("upon founding a city"), "game_quirk", "upon", "always applies"),
        (when("when at war"), "extra_input", "when at war", "`at_war`, which is no"),
        (
            on("Plains").replace("from", "form"),
            "game_name",
            "[+1",
            "did you mean `[+1 Food] from [Plains]",
        ),
        (on("Plains").replace("city]", "city"), "game_name", "[+1", "needs its `]`"),
        (on("Plains").replace("this city", "this citty"), "game_name", "in this", "did you mean"),
        ("[+1 Food] from [Plains] tiles".into(), "game_quirk", "[+1", "add `[in this city]`"),
        ("[+10]% [Fod] from every [Farm]".into(), "game_name", "Fod", "did you mean `Food`"),
        ("[ten]% Yield from every [Farm]".into(), "game_value", "ten", "needs a whole number"),
    ] {
        let folder = hall(&[&unique]);
        // Without it, a loss of faith could take away a shrine's.
        folder
            .write("probe/jsons/TileImprovements.json", "[{name: Shrine, uniques: [Unbuildable]}]");
        assert_finds(&folder, code, place, words);
    }
}

#[test]
fn a_finding_finds_its_place_after_escapes() {
    let text = r#"[{"name": "Hall", "cost": 9, "uniques": ["\u005b+1 Food] from every [{\u0048ill} {Grov}]"]}]"#;
    assert_finds(&probe(&[("Buildings", text)]), "game_name", "Grov}", "did you mean `Grove`");
}

#[test]
fn mistakes_in_objects() {
    let (improvements, resources) = ("TileImprovements", "TileResources");
    for (file, text, code, place, words) in [
        (
            improvements,
            "[{name: Hut, Food: 1, terrainsCanBeBuiltOn: [Hill]}]",
            "game_name",
            "Food",
            "did you mean `food`",
        ),
        (
            improvements,
            "[{name: Hut, tourism: 1, terrainsCanBeBuiltOn: [Hill]}]",
            "game_quirk",
            "tourism",
            "ignores the key `tourism`",
        ),
        (
            improvements,
            "[{name: Hut}, {name: Hut, gold: 0, terrainsCanBeBuiltOn: [Hill]}]",
            "game_value",
            "Hut, gold",
            "defined twice",
        ),
        (
            improvements,
            "[{name: Hut, gold: 1, gold: 0, terrainsCanBeBuiltOn: [Hill]}]",
            "game_quirk",
            "gold: 0",
            "only the last",
        ),
        (improvements, "[{name: Hut, terrainsCanBeBuiltOn: [Hil]}]", "game_name", "Hil]", "`Hill`"),
        (improvements, "[{name: Hut, gold: 1}]", "never_runs", "Hut", "lists no terrain"),
        (
            improvements,
            "[{name: Hut, uniques: [Can only be built to improve a resource]}]",
            "never_runs",
            "Hut",
            "no resource lists it",
        ),
        (
            improvements,
            "[{name: Hut, terrainsCanBeBuiltOn: [Hill], uniques: [\"[+1 Gold] from every [Hill]\"]}]",
            "game_quirk",
            "[+1",
            "only on a building",
        ),
        (
            resources,
            "[{name: Ink, uniques: [\"[+1 Food]\"]}]",
            "game_quirk",
            "[+1",
            "never reach its tile",
        ),
        (
            resources,
            "[{name: Ink, improvementStats: {gold: 1}}]",
            "never_runs",
            "1}",
            "nothing improves",
        ),
        (resources, "[{name: Ink, improvementStats: {Gold: 1}}]", "game_name", "Gold", "`gold`"),
        (resources, "[{name: Ink, revealedBy: Smelt}]", "game_name", "Smelt", "`Smelting`"),
        ("Terrains", "[{name: Bog, type: Land, impassable: 1}]", "game_value", "1}", "as false"),
        ("Buildings", "[{name: Hall, cost: 9, unique: []}]", "game_name", "unique", "`uniques`"),
        ("Beliefs", "[{type: Pantheon}]", "game_value", "{type", "no `name`"),
        ("ModOptions", "{buildingsToRemove: [Malting]}", "game_quirk", "Malting]", "`Maltings`"),
        ("ModOptions", "{terrainsToRemove: [Hill]}", "game_quirk", "terrains", "can't remove"),
    ] {
        assert_finds(&probe(&[(file, text)]), code, place, words);
    }
}

#[test]
fn a_tag_that_depends_on_itself_is_reported() {
    let uniques = ["Cosy <in [Cosy] tiles>", "[+1 Gold] <in [Cosy] tiles>"];
    let hut = object("Hut", "terrainsCanBeBuiltOn: [Plains],", &uniques);
    check(&probe(&[("TileImprovements", &hut)])).exits(1).says("depends on itself");
}

#[test]
fn tags_and_uniques_about_other_things_are_right() {
    let uniques = [
        "Guild",
        "[+1 Gold] from every [Guild] <in cities with at least [3] [Population]>",
        "[+1 Gold] from every [Wonder]",
        "[+10]% [Gold] from every [Maltings]",
        "[+1 Gold] from every specialist [All]",
        "[+15]% Strength <for [Walker] units>",
        "[+1 Gold] from every [Cosy]",
        "Comment [+1 Gold from some tiles]",
    ];
    let hut = object(
        "Hut",
        "terrainsCanBeBuiltOn: [Plains],",
        &["Cosy", "Pillaging this improvement yields [+5 Gold]"],
    );
    let folder =
        probe(&[("Buildings", &object("Hall", "cost: 3,", &uniques)), ("TileImprovements", &hut)]);
    assert_eq!(check(&folder).exits(0).findings(), [""; 0]);
    assert_yields(&folder, PROBE, &[("hut hall gold", "1")]);
}

#[test]
fn an_author_sees_only_their_own_findings_and_may_allow_one() {
    let folder = hall(&["[+1 Gold] from every [Fresh water]"]);
    folder.edit("isles/jsons/Buildings.json", "[Barley]", "[Barly]");
    assert_eq!(folder.run("check isles --format json").exits(1).findings(), ["game_name:3"]);
    assert_eq!(check(&folder).exits(0).findings(), ["game_quirk:2"]);
    folder.edit("probe/jsons/Buildings.json", "[\n", "[\n// allow(game_quirk) the lake is meant\n");
    assert_eq!(check(&folder).exits(0).findings(), [""; 0]);
}

#[test]
fn a_finding_is_drawn_inside_the_unique() {
    let folder = hall(&["[+1 Food] from [Plans] tiles [in this city] <when attacking>"]);
    insta::assert_snapshot!(folder.shell("yieldc check probe --data-path isles").exits(1).out);
}

#[test]
fn a_mod_is_not_ok_on_a_base_that_the_game_refuses() {
    // The base's tin is revealed by this tech.
    let folder = probe(&[("ModOptions", "{techsToRemove: [Smelting]}")]);
    check(&folder).exits(1).says("this removes `Smelting`").says("isles/jsons/TileResources.json");
}
