//! Layering, blame, lint levels and `check`'s formats.

use crate::common::Folder;

fn with_mods(mods: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, text) in mods {
        folder.write(&format!("{name}.yield"), text);
    }
    folder
}

#[test]
fn five_mistakes_are_five_in_every_format() {
    let folder = Folder::new().with("tests/samples/five-mistakes.yield", "five.yield");
    let lines = [6, 11, 12, 13, 15];
    let json = folder
        .run(&format!("check '{}' --format json", folder.path("five.yield").display()))
        .exits(1)
        .json();
    let sarif = folder.run("check five.yield --format sarif").exits(1).json();
    let (github, text) = (
        folder.run("check five.yield --format github").exits(1).out,
        folder.run("check five.yield").exits(1).err,
    );
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    for result in results {
        let index = result["ruleIndex"].as_u64().unwrap() as usize;
        let rule = &sarif["runs"][0]["tool"]["driver"]["rules"][index];
        assert_eq!(rule["id"], result["ruleId"]);
        for key in ["shortDescription", "fullDescription", "help"] {
            assert!(rule[key]["text"].as_str().unwrap().ends_with('.'), "{key}");
        }
    }
    assert_eq!(
        [
            json["diagnostics"].as_array().unwrap().len(),
            results.len(),
            github.lines().count(),
            text.matches("= help: ").count()
        ],
        [5; 4]
    );
    for (index, line) in lines.into_iter().enumerate() {
        assert_eq!(
            (&json["diagnostics"][index]["file"], &json["diagnostics"][index]["line"]),
            (&"five.yield".into(), &line.into())
        );
        assert_eq!(results[index]["locations"][0]["physicalLocation"]["region"]["startLine"], line);
        let annotation = github.lines().nth(index).unwrap();
        assert!(
            annotation.starts_with(&format!("::error file=five.yield,line={line},"))
                && annotation.contains("%0Ahelp: ")
        );
    }
}

#[test]
fn last_stays_last_and_explanations_name_the_layer() {
    let folder = with_mods(&[("a", "extends col1\npatch yield { add { double: x2 } }")]);
    assert_eq!(folder.run("eval a.yield food population=8").out, "9\n");
    let stages = folder.run("eval col1 --mod a.yield food --explain --format json").json()["results"][0]["explanation"][0]["stages"].clone();
    let tail: Vec<_> = stages
        .as_array()
        .unwrap()
        .iter()
        .rev()
        .take(2)
        .map(|stage| format!("{} {}", stage["stage"], stage["layer"]))
        .collect();
    assert_eq!(tail, [r#""tory" "col1""#, r#""double" "a""#]);
}

#[test]
fn siblings_conflict_but_a_mod_of_a_mod_does_not() {
    let patch = |base: &str, factor: u8| {
        format!("extends {base}\npatch yield {{ replace expert {{ expert x{factor} }} }}")
    };
    let folder = with_mods(&[
        ("a", &patch("col1", 3)),
        ("b", &patch("col1", 4)),
        ("c", &patch("\"a.yield\"", 5)),
    ]);
    folder.run("check col1 --mod a.yield --mod b.yield --deny-warnings").exits(1).says("`b` wins");
    assert_eq!(
        folder.run("eval col1 --mod a.yield --mod b.yield prairie expert cotton").out,
        "12\n"
    );
    folder.run("check c.yield --deny-warnings").exits(0);
    folder.run("check freeciv --mod a.yield").exits(1).says("this mod is for `col1`");
}

#[test]
fn a_name_added_by_a_mod_leaves_the_base_alone() {
    let folder = with_mods(&[(
        "a",
        "extends col1\nadd Worker { lumber step }\npatch yield { add { guild: +1 when worker == step } }",
    )]);
    folder.run("check a.yield --deny-warnings").exits(0);
    assert_eq!(folder.run("eval a.yield conifer_forest road good=lumber").out, "8\n");
}

#[test]
fn findings_are_blamed_on_the_layer_that_caused_them() {
    let base = "enum E { a b }\ninput e: E = a\ninput idle: flag\nlet n = match e { a => 1, b => 2 }\nrule yield {\n n\n more: +1\n}\nexpect yield == 2";
    let folder = with_mods(&[
        ("base", base),
        ("fine", "extends \"base.yield\"\nreplace let n = 5"),
        ("member", "extends \"base.yield\"\n\nadd E { c }"),
        (
            "wipe",
            "extends \"base.yield\"\npatch yield {\n after n { cap: +1 }\n add { floor: = n }\n}",
        ),
    ]);
    assert_eq!(folder.run("check base.yield --format json").findings(), ["unused:3"]);
    folder.run("check fine.yield --deny-warnings").exits(0);
    assert_eq!(
        folder.run("check member.yield --format json").exits(1).findings(),
        ["missing_case:3"]
    );
    let wiped = folder.run("check wipe.yield --format json").says("it also causes this: `more`");
    assert_eq!(wiped.findings(), ["no_effect:3", "no_effect:4"]);
}

#[test]
fn the_blame_falls_on_the_very_change() {
    let base =
        "table T {\nname n\na 1\nb 2\nc 3\n}\ninput t: T = a\nrule yield { share: +(6 / t.n) }";
    let folder = with_mods(&[
        ("base", base),
        ("cell", "extends \"base.yield\"\npatch T {\nname n\na 2\nb 0\nc 1\n}"),
        ("row", "extends \"base.yield\"\nadd T {\nname n\nd 1\ne 0\n}"),
        (
            "stage",
            "extends col1\npatch yield {\nadd {\nfine: +1 food\nwipe: = 0 furs\nalso: +1 ore\n}\n}",
        ),
        ("default", "extends col1\nreplace default road = yes\nreplace default terrain = ocean"),
    ]);
    let cases = [
        ("cell", "division_by_zero:5"),
        ("row", "division_by_zero:5"),
        ("stage", "no_effect:5"),
        ("default", "rules_out:3"),
    ];
    for (name, finding) in cases {
        assert_eq!(folder.run(&format!("check {name}.yield --format json")).findings(), [finding]);
    }
}

#[test]
fn an_overflow_does_not_make_other_stages_seem_idle() {
    let text = "extends col1\npatch yield { add {\nbig: x1000000000000\nbigger: x1000000000000 when expert\n} }";
    assert_eq!(
        with_mods(&[("m", text)]).run("check m.yield --format json").findings(),
        ["overflow:4"]
    );
}

#[test]
fn a_bases_error_fails_its_mod_too() {
    with_mods(&[
        ("base", "input n: 0..3 = 1\nrule yield { share: +(6 / n) }"),
        ("m", "extends \"base.yield\"\npatch yield { add { more: +1 } }"),
    ])
    .run("check m.yield")
    .exits(1)
    .says("division_by_zero");
}

#[test]
fn a_stage_of_a_replaced_rule_counts_as_removed() {
    let folder = with_mods(&[
        ("a", "extends col1\nreplace rule yield per good { soil }"),
        ("b", "extends col1\npatch yield { remove hudson }"),
    ]);
    folder
        .run("check col1 --mod a.yield --mod b.yield")
        .exits(1)
        .says("`hudson` was removed by `a`")
        .says("a.yield:2");
}

#[test]
fn claims_and_bounds_that_say_nothing_are_reported() {
    let cases = [
        (
            "extends col1\n# allow(empty_mod)\nalways (yield with terrain = ocean, road = yes) > 99",
            "never_runs:3",
        ),
        ("rule yield: at least 5, at most 3 { base +1 }", "bad_stage:1"),
        ("rule yield: at least 0, at least 3 { base +1 }", "bad_stage:1"),
    ];
    for (text, finding) in cases {
        let findings = with_mods(&[("m", text)]).run("check m.yield --format json").findings();
        assert!(findings.contains(&finding.to_owned()), "{text}: {findings:?}");
    }
}

#[test]
fn the_last_error_says_that_checking_stopped() {
    let text: String = (0..150).rev().map(|n| format!("let a{n} = nope{n}\n")).collect();
    let errors = with_mods(&[("m", &text)]).run("check m.yield").exits(1).err;
    assert!(errors.rsplit("error[").next().unwrap().contains("stops after 100 errors"));
}

#[test]
fn lints_can_be_allowed_or_denied() {
    let folder = Folder::new();
    folder
        .write("m/a.yield", "rule yield { base +1 }\nlet one = 1\nlet two = 2 # allow(unused)\n")
        .write("m/ruleset.toml", "");
    assert_eq!(folder.run("check m --format json").exits(0).findings(), ["unused:2"]);
    folder.write("m/ruleset.toml", "[lints]\nunused = \"deny\"").run("check m").exits(1);
    folder.run("eval m").exits(0);
    folder
        .write("m/ruleset.toml", "[lints]\nunused = \"allow\"")
        .run("check m --deny-warnings")
        .exits(0);
}

#[test]
fn one_bad_path_does_not_hide_the_other_rulesets() {
    with_mods(&[("a", "rule yield { nope }")])
        .run("check missing.yield a.yield civ5")
        .exits(2)
        .says("missing.yield")
        .says("`nope`")
        .says("civ5: ok");
    for format in ["json", "github", "sarif"] {
        let out = Folder::new().run(&format!("check missing.yield --format {format}")).exits(2).out;
        assert!(out.contains("can't read `missing.yield`"), "{out}");
    }
}

#[test]
fn users_text_can_not_forge_an_annotation() {
    let folder = Folder::new();
    let out = folder
        .write("a,b.yield", "rule yield { \"100%0A::error::x\" }")
        .run("check a,b.yield --format github")
        .out;
    assert!(
        out.starts_with("::error file=a%2Cb.yield,")
            && out.contains("100%250A")
            && out.lines().count() == 1,
        "{out}"
    );
}

const GARDEN: &str = "
table Crop {
  name   days  sown
  none   -     -
  weeds  -     no
  beans  3     yes
  wheat  5     yes
}
input crop: Crop = none
input wet: flag
rule yield { base +crop.days }
action sow per c in Crop where c.sown {
  bare: needs not crop \"something grows here\"
  needs wet or c != wheat \"wheat needs water\"
  takes if c == beans then c.days else 2 * c.days
  sets crop = c
}
";

/// Checks a mod of the garden, whose `expect` lines are the test.
#[track_caller]
fn garden_mod(text: &str) {
    with_mods(&[("garden", GARDEN), ("m", &format!("extends \"garden.yield\"\n{text}"))])
        .run("check garden.yield m.yield --deny-warnings")
        .exits(0)
        .says("passed");
}

#[test]
fn each_member_gets_an_action_with_its_own_reason() {
    let folder = with_mods(&[("garden", GARDEN)]);
    let plan = folder.run("plan garden.yield --format json").exits(0).json();
    assert_eq!(plan["states"][0]["actions"], serde_json::json!(["sow_beans"]));
    assert_eq!(
        plan["unavailable"],
        serde_json::json!([{ "action": "sow_wheat", "reason": "wheat needs water" }])
    );
    folder.run("eval garden.yield --rule sow_wheat.turns").exits(1).says("wheat needs water");
    garden_mod(
        "add Crop {\nname like days\nrice wheat _+1\nrye wheat _\n}\n\
         action sow_rye {\ntakes 1\nsets crop = rye\n}\n\
         expect sow_rice.turns == 12 and sow_rye.turns == 1",
    );
    garden_mod("patch Crop {\nname sown\nweeds yes\n}\nexpect sow_weeds.crop == weeds");
}

#[test]
fn a_patch_changes_one_line_of_an_action_or_of_all_that_are_made_alike() {
    garden_mod(
        "patch action sow { takes value + 1 }\npatch action sow_wheat { takes value * 2 }\n\
         expect sow_beans.turns == 4 and sow_wheat.turns == 22 at wet",
    );
    garden_mod(
        "patch action sow {\nremove bare\nbare: needs crop != c\nsets wet = no\n}\n\
         expect sow_wheat.available and not sow_wheat.wet and not sow_beans.available at beans wet",
    );
    garden_mod("patch action sow_beans { sets crop = weeds }\nexpect sow_beans.crop == weeds");
    garden_mod(
        "replace action sow per c in Crop { sets crop = c }\nexpect sow_weeds.available at beans",
    );
    with_mods(&[("garden", GARDEN), ("m", "extends \"garden.yield\"\nremove action sow")])
        .run("plan m.yield")
        .says("no actions");
}

#[test]
fn changes_that_build_on_each_other_do_not_conflict() {
    let patch = |cell: &str, turns: &str| {
        format!(
            "patch Terrain {{\nname ore\nhills {cell}\n}}\npatch action plow {{ takes {turns} }}"
        )
    };
    let folder = with_mods(&[
        ("a", &patch("_+1", "value + 1")),
        ("b", &patch("_-3", "value * 2")),
        ("c", &patch("9", "1")),
        ("d", "replace action plow { sets plowed = yes }"),
    ]);
    let stack = "col1 --mod a.yield --mod b.yield";
    folder.run(&format!("check {stack} --deny-warnings")).exits(0);
    assert_eq!(folder.run(&format!("eval {stack} hills ore")).out, "2\n");
    assert_eq!(folder.run(&format!("eval {stack} --rule plow.turns")).out, "12\n");
    for (last, conflicts) in [("c", vec!["conflict:3", "conflict:5"]), ("d", vec!["conflict:1"])] {
        let run = folder.run(&format!("check {stack} --mod {last}.yield --format json"));
        assert_eq!(run.findings(), conflicts);
    }
}

#[test]
fn a_signed_cell_is_refused_and_a_relative_one_changes_a_set() {
    let folder = with_mods(&[
        ("signed", "extends col1\npatch Terrain {\nname food\nplains +1\ntundra -1\n}"),
        ("usual", "extends civ5\npatch Resource as improved {\nname production\ndeer -1\n}"),
        ("set", "extends freeciv\npatch Terrain {\nname resources\ndesert _+game-oil\n}"),
    ]);
    folder.run("eval signed.yield plains food").exits(1).says("`_+1`").says("`=-1`");
    let findings = folder.run("check signed.yield --fix --format json").exits(1).findings();
    assert_eq!(findings, ["signed_cell:4", "signed_cell:5"]);
    folder.run("check usual.yield set.yield --deny-warnings").exits(0);
    for (resource, code) in [("game", 0), ("oasis", 0), ("oil", 1)] {
        folder.run(&format!("eval set.yield desert {resource}")).exits(code);
    }
}

#[test]
fn an_added_member_needs_no_columns_or_cells() {
    let folder = with_mods(&[
        (
            "good",
            "extends civ5\nadd Good { faith }\npatch Resource as improved {\nname faith\nwine 2\n}",
        ),
        ("more", "extends \"good.yield\"\ncolumns Terrain {\nname faith\ndesert 1\nelse -\n}"),
    ]);
    folder.run("check good.yield more.yield --deny-warnings").exits(0);
    assert_eq!(folder.run("eval good.yield desert wine plantation faith").out, "2\n");
    assert_eq!(folder.run("eval more.yield desert wine plantation faith").out, "3\n");
}

#[test]
fn fix_keeps_the_meaning_of_a_signed_cell_that_was_allowed() {
    let patch =
        |rows: &str| format!("extends col1\npatch Terrain {{\nname ore defence\n{rows}\n}}\n");
    let migrated = patch("plains 2 =-25%");
    let folder = Folder::new();
    folder.write("comment.yield", patch("plains +2 -25% # allow(signed_cell)"));
    folder.write("m/m.yield", patch("plains +2 -25%"));
    folder.write("m/ruleset.toml", "[lints]\nsigned_cell = \"allow\"\n");
    for (ruleset, file) in [("comment.yield", "comment.yield"), ("m", "m/m.yield")] {
        folder
            .run(&format!("check {ruleset}"))
            .exits(1)
            .says("`yieldc check --fix` writes `=-25%`");
        folder.run(&format!("check {ruleset} --fix --deny-warnings")).exits(0);
        assert_eq!(folder.read(file), migrated);
        assert_eq!(folder.run(&format!("eval {ruleset} plains ore")).out, "2\n");
        assert_eq!(folder.run(&format!("eval {ruleset} plains --rule defence")).out, "3/4\n");
    }
    assert!(!folder.read("m/ruleset.toml").contains("signed_cell"));
}
