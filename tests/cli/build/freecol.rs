//! FreeCol mods, built on small rules of our own.

use super::builds_or_is_refused_at_a_line;
use crate::common::Folder;

const SOURCE: &str = "m.yield";
const BUILT: &str = "out";

fn with_mod(changes: &str) -> Folder {
    let folder = Folder::new().with("tests/fixtures", ".");
    folder.write(SOURCE, format!("extends \"rules/isles\"\n{changes}\n"));
    folder
}

/// The mod's specification between its root's tags, without indentation.
fn built(changes: &str) -> String {
    let folder = with_mod(changes);
    folder.run("build m.yield --out out").exits(0);
    let text = folder.read("out/specification.xml");
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    lines[2..lines.len() - 1].join("\n")
}

#[test]
fn a_change_becomes_the_plainest_element() {
    let cases = [
        (
            "patch Terrain {\n name lumber\n lea 2\n}",
            "<tile-types>\n<tile-type id=\"model.tile.lea\" preserve=\"true\">\n<production>\n\
             <output goods-type=\"model.goods.lumber\" value=\"2\"/>\n</production>\n</tile-type>\n</tile-types>",
        ),
        (
            "patch Resource {\n name lumber\n berries 1\n}",
            "<resource-types>\n<resource-type id=\"model.resource.berries\" preserve=\"true\">\n\
             <modifier id=\"model.goods.lumber\" index=\"10\" type=\"additive\" value=\"1\"/>\n\
             </resource-type>\n</resource-types>",
        ),
        (
            "patch yield { after government { skill: +2 food when lea and colonist == sawyer } }",
            "<unit-types>\n<unit-type id=\"model.unit.sawyer\" preserve=\"true\">\n\
             <modifier id=\"model.goods.grain\" index=\"30\" type=\"additive\" value=\"2\">\n\
             <scope type=\"model.tile.lea\"/>\n</modifier>\n</unit-type>\n</unit-types>",
        ),
    ];
    cases.into_iter().for_each(|(changes, xml)| assert_eq!(built(changes), xml));
}

#[test]
fn each_kind_of_change_is_proved_in_both_versions() {
    let later = "<options><optionGroup id=\"gameOptions\"><booleanOption \
        id=\"model.option.mapDefinedStartingPositions\" defaultValue=\"true\"/></optionGroup>";
    for changes in [
        "patch Terrain {\n name food move defence work timber resources\n grove 3 2 75% 6 40 teak\n}",
        "patch Terrain {\n name food\n lea 0\n}",
        "add Resource {\n name food\n figs 3\n}\npatch Terrain {\n name resources\n lea figs+berries\n}",
        "patch Settlement {\n name walls\n stockade 120%\n}",
        "patch Difficulty {\n name bad_above\n viceroy 3\n}",
        "replace let river_move = 1",
        "patch yield { remove berries_food }",
        "patch yield { remove berries_food }\npatch center_yield { remove berries_food }",
        "patch center_yield { remove berries_food }",
        "patch yield { remove teak_lumber }",
        "patch yield { replace sawyer_lumber_2 { saw: x3 lumber when colonist == sawyer } }",
        "patch yield { after soil { ripe: x2 food when berries } }",
        "patch center_yield { after center_soil { ripe: x2 food when berries } }",
        "patch yield { after road_lumber { rafts: +(river.size * specialist_factor) lumber when river } }",
    ] {
        let folder = with_mod(changes);
        assert!(builds_or_is_refused_at_a_line(&folder, SOURCE, BUILT), "{changes}");
        folder.edit("rules/isles/specification.xml", "<options>", later);
        assert!(builds_or_is_refused_at_a_line(&folder, SOURCE, BUILT), "in 1.2: {changes}");
    }
}

#[test]
fn a_refusal_says_what_would_work() {
    for (changes, advice) in [
        ("patch yield { add { cap: at most 3 } }", "write `+2`, `+50%` or `x2`"),
        ("patch yield { add { gift: +1 lumber } }", "`before government { … }`"),
        ("patch yield { after soil { skill: expert +1 lumber } }", "`when is_specialist`"),
        ("patch yield { after road_lumber { carts: road +1 lumber } }", "specialist_factor"),
        ("patch yield { after soil { zeal: +1 when rebels > 20 } }", "depends on `rebels`"),
        ("patch yield { remove government }", "the engine's own"),
        ("patch Terrain {\n name move\n lea 1/2\n}", "steps of 1/3"),
        ("add Terrain {\n name food\n fen 1\n}", "add the column `like`"),
    ] {
        let folder = with_mod(changes);
        folder.run("build m.yield --out out").exits(1).says(advice);
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn a_change_that_the_engine_would_use_only_by_chance_is_refused() {
    let folder = with_mod(
        "patch yield { after road_lumber { carts: +specialist_factor lumber when road } }",
    );
    folder.run("build m.yield --out out").exits(0);
    let own = r#"<modifier id="model.goods.lumber" index="50" type="additive" value="1"/>"#;
    folder.edit("rules/isles/specification.xml", own, &(own.to_owned() + &own.replace('1', "4")));
    folder.run("build m.yield --out out").exits(1).says("picks one by chance");
}

#[test]
fn a_mods_own_words_stay_text() {
    let folder = with_mod("");
    folder.write(
        "odd/m.yield",
        "extends \"../rules/isles\"\npatch Terrain {\n name food\n lea 5\n}\n",
    );
    let manifest = "name = \"a<b>&c\"\ndescription = \"one\\nmodel.x.name={{two}}\"\n";
    folder.write("odd/ruleset.toml", manifest);
    folder.run("build odd --out out").exits(0);
    assert_eq!(
        folder.read("out/FreeColMessages.properties"),
        "mod.a_b__c.name=a(b)&c\nmod.a_b__c.shortDescription=one model.x.name=((two))\n"
    );
    assert!(folder.read("out/mod.xml").ends_with("<mod id=\"a_b__c\" parent=\"isles\"/>\n"));
}

fn random_change(random: &mut fastrand::Rng, number: usize) -> String {
    let kind = random.usize(..6);
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let (terrain, good) = (pick(&["lea", "grove", "crag"]), pick(&["food", "lumber"]));
    let figure = pick(&["0", "2", "3", "6", "8"]);
    match kind {
        0 => {
            let column = pick(&[good, good, "move", "work", "defence"]);
            format!("patch Terrain {{\n name {column}\n {terrain} {figure}\n}}")
        }
        1 => {
            format!("patch Resource {{\n name {good}\n {} {figure}\n}}", pick(&["berries", "teak"]))
        }
        2 => {
            let stage =
                pick(&["berries_food", "teak_lumber", "river_food", "plowed_food", "road_lumber"]);
            format!("patch yield {{ remove {stage} }}")
        }
        _ => {
            let place = pick(&["after soil", "before government", "after government", "add"]);
            let amount = pick(&["+1", "+2", "-1", "x2", "+50%", "x3", "at most 4"]);
            let tests = [terrain, "berries", "teak", "is_specialist", "colonist == hardy_pioneer"];
            let other =
                pick(&["", "", "", " and not is_specialist", " and road", " and rebels > 9"]);
            format!(
                "patch yield {{ {place} {{ s{number}: {amount} {good} when {}{other} }} }}",
                pick(&tests)
            )
        }
    }
}

#[test]
fn random_mods_build_or_are_refused_at_a_line() {
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(1492), Vec::new());
    for _ in 0..40 {
        let changes = (0..random.usize(1..=2)).map(|number| random_change(&mut random, number));
        let folder = with_mod(&Vec::from_iter(changes).join("\n"));
        // Two changes may clash, as when both remove one stage.
        if folder.run("eval m.yield food").code == 0 {
            outcomes.push(builds_or_is_refused_at_a_line(&folder, SOURCE, BUILT));
        }
    }
    let built = outcomes.iter().filter(|was_built| **was_built).count();
    assert!(built >= 20 && outcomes.len() - built >= 4, "{built} of {}", outcomes.len());
}

/// A game with the fixture's names, and arithmetic that no plain modifier has.
const OTHER_GAME: &str = "
enum Good { food lumber }
enum Worker { free_colonist expert }
enum River { none minor major }
table Terrain {
  name   food  lumber
  lea    3     -
  grove  1     4
}
table Resource {
  name     food  lumber
  none     -     -
  berries  4     -
}
input terrain: Terrain = lea
input resource: Resource = none
input river: River = none
input road: flag
input good: Good
input worker: Worker = free_colonist
input rebels: 0..100 = 0
rule yield per good: whole {
  soil: +terrain[good]
  when value > 0 {
    works: +min(2, (if road then 1 else 0) + (if river == major then 2 else if river then 1 else 0)) lumber
    damp: +1 food when river
    skill: x3 lumber when expert
    fruit: +resource[good]
    zeal: +2 when rebels >= 30
  }
}
";

#[test]
fn another_game_is_ported_by_its_figures() {
    let folder = with_mod("");
    let rules = "rules/isles/specification.xml";
    folder.write("other.yield", OTHER_GAME);
    let limit =
        |name| format!("<integerOption id=\"model.option.{name}GovernmentLimit\" value=\"70\"/>");
    let bad = "<integerOption id=\"model.option.badGovernmentLimit\" value=\"7\"/>";
    folder.edit(rules, bad, &["good", "veryGood", "bad", "veryBad"].map(limit).concat());
    let before = folder.read(rules);
    folder.run("build other.yield --onto rules/isles --approximate --out out").exits(0);
    let diff = folder.run(&format!(
        "diff other.yield {BUILT} --rule yield conquistador plowed=no --format json"
    ));
    assert_eq!(diff.json()["rules"][0]["changed"]["count"], "0", "{}", diff.out);
    assert_eq!(
        folder.run(&format!("eval {BUILT} grove road river=major expert lumber rebels=30")).out,
        "20\n"
    );
    assert_eq!(folder.read(rules), before);
    folder
        .run("build civ5 --onto rules/isles --approximate --out out")
        .exits(2)
        .says("can't be ported");
}
