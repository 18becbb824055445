//! A mod that declares a name which its base has too.

use crate::common::Folder;

const BASE: &str = "\
enum Good { grain wood }
enum Fence { none hedge }
table Plot {
  name    grain  wood  slope
  meadow  2      0     1
  grove   1      3     2
}
input good: Good
input plot: Plot = meadow
input fence: Fence = none
input path: flag
input tools: 0..9 = 9
let bonus = plot.slope
steep: never path and grove \"too steep\"
rule yield per good {
  soil: +plot[good]
  path +bonus
  hedge +10 grain
}
action pave {
  takes 2
  sets path = yes, tools = tools - 1
}
let cost = pave.turns + 9 - pave.tools
";

/// Each mod opens with one warning, and its own tests hold.
#[track_caller]
fn opens(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("base.yield", BASE).write("m.yield", format!("extends \"base.yield\"\n{text}"));
    let findings = folder.run("check m.yield --format json").exits(0).findings();
    let warnings = findings.iter().filter(|one| one.starts_with("shadowed_name"));
    assert_eq!(warnings.count(), 1, "{findings:?}");
    folder
}

#[test]
fn a_value_of_the_mods_is_its_own_and_the_base_keeps_its_own() {
    opens(
        "let bonus = 100\npatch yield { add { more: +bonus } }\nexpect yield == 103 at path grain",
    );
    opens("input tools: flag\nexpect cost == 3 at tools");
    opens("input good: flag\nexpect good at good");
    let folder = opens(
        "input path: 0..5 = 0\npatch yield { add { more: +path } }\nexpect yield == 7 at path=5 grain",
    );
    assert_eq!(folder.run("eval m.yield base.path path=4 grain").out, "7\n");
    assert!(!folder.run("show m.yield").says("base.path").out.contains("Path"));
}

#[test]
fn types_members_and_columns_are_the_mods_own() {
    opens("enum Fence { wall }\ninput side: Fence = wall\nexpect yield == 12 at hedge grain");
    let folder = opens("add Plot {\nname grain\nmeadow 7\n}\nexpect yield == 7 at meadow grain");
    assert_eq!(folder.run("eval m.yield grain").out, "2\n");
    opens(
        "add Good { grain }\npatch Plot {\nname grain\nmeadow 5\n}\nexpect yield == 5 at hedge grain\nexpect yield == 12 at hedge \"base.grain\"",
    );
    opens(
        "columns Plot {\nname slope\nelse 50\n}\nexpect plot.slope == 50 and yield == 3 at path grain",
    );
}

#[test]
fn actions_and_labels_are_the_mods_own() {
    opens("action pave {\ntakes 7\nsets fence = hedge\n}\nexpect pave.turns == 7 and cost == 3");
    opens("steep: never hedge and grove \"no room\"").run("eval m.yield grove path").exits(1);
    opens("patch yield { add { soil: +1 } }\nexpect yield == 3 at grain");
    opens("patch yield { add { tools: +1 } }\nexpect yield == 3 at grain");
}

#[test]
fn a_bare_name_tests_what_the_mod_declared() {
    let stage = |test: &str| format!("patch yield {{ add {{ more: +100 when {test} }} }}");
    opens(&format!(
        "input hedge: flag\n{}\nexpect yield == 102 at hedge=yes grain",
        stage("hedge")
    ));
    let member = "enum Way { track path }\ninput way: Way = track";
    opens(&format!("{member}\n{}\nexpect yield == 102 at way=path grain", stage("path")));
}

#[test]
fn a_stray_colon_and_a_name_twice_in_one_mod_are_still_errors() {
    let folder = Folder::new();
    folder.write("base.yield", BASE);
    for (text, code) in [
        ("patch yield { add { hedge: +1 } }", "label_is_name"),
        ("let bonus = 1\nlet bonus = 2", "duplicate_name"),
        ("patch yield { add { path +1 } }", "duplicate_name"),
    ] {
        folder.write("m.yield", text).run("check base.yield --mod m.yield").exits(1).says(code);
    }
}

#[test]
fn fix_takes_added_names_out_of_a_manifest() {
    let folder = Folder::new();
    folder.write("g/g.yield", "rule yield { base +1 }");
    folder.write("g/ruleset.toml", "name = \"g\"\nadded_names = [\n  \"a\",\n]\nlanguage = 1\n");
    folder.run("check g --deny-warnings").exits(0);
    folder.run("check g --fix").exits(0).says("removed `added_names");
    assert_eq!(folder.read("g/ruleset.toml"), "name = \"g\"\nlanguage = 1\n");
}
