//! References, renaming and the outline.

use serde_json::{Value, json};

use super::Editor;
use crate::common::Folder;

const BASE: &str = "\
enum Good { grain wood }
enum Tech { wheel sail }
table Plot {
  name    grain  wood  next:Plot?  needs:set of Tech
  meadow  2      -     grove       wheel+sail
  grove   1      3     -           -
}
columns Plot as tended {
  name   extra
  grove  1
  else   -
}
input good: Good
input plot: Plot = meadow
input techs: set of Tech
input path: flag
bare: never path and grove and sail \"no\"
let most = sum g in Good of plot[g] + plot.tended.extra
rule yield per good {
  soil: +plot[good]
  base +1 grain
  path x2
  wheel +1 when Plot.grove == plot
}
action sow per p in Plot {
  free: needs plot != p
  takes 2
  sets plot = p
}
expect yield == 3 at grain
";

const MOD: &str = "\
extends \"../base\"
add Good { ore }
add Plot {
  name  like   needs
  hill  grove  _+wheel
}
patch Plot {
  name    wood  ore
  meadow  1     2
}
patch Plot as tended {
  name  extra
  hill  2
}
replace default plot = grove
remove never bare
patch yield {
  replace path { path x3 }
  after soil { rich: +1 ore }
  remove wheel
}
patch action sow {
  remove free
  needs p != meadow
}
expect yield == 9 at path plot=grove wood techs=wheel+sail
expect sow_hill.plot == hill at meadow
";

const MANIFEST: &str = "\
[compare.goods]
food = [\"grain\"]
[compare.words]
forest = \"grove  techs=wheel\"
[doc]
rows = [\"plot\"]
controls = [\"path\"]
";

const FILES: [&str; 3] = ["w/base/rules.yield", "w/base/ruleset.toml", "w/mod/mod.yield"];

/// A base and a mod of it, of which only one file is open.
fn project(root: &str, open: &str) -> Editor {
    let folder = Folder::new();
    for (name, text) in FILES.into_iter().zip([BASE, MANIFEST, MOD]) {
        folder.write(name, text);
    }
    let mut editor = Editor::in_workspace(folder, root, Value::Null);
    editor.open(open);
    editor
}

fn alone(text: &str) -> Editor {
    let folder = Folder::new().with("tests/fixtures/tiny", "tiny");
    folder.write("a.yield", text);
    let mut editor = Editor::in_workspace(folder, "", Value::Null);
    editor.open("a.yield");
    editor
}

/// Changes each word, or each part of one between `_`, that is `old`.
fn replace_word(text: &str, old: &str, new: &str) -> String {
    let is_break = |c: char| !c.is_alphanumeric();
    let pieces = text.split_inclusive(is_break).map(|piece| match piece.strip_prefix(old) {
        Some(rest) if rest.chars().all(is_break) => format!("{new}{rest}"),
        _ => piece.to_owned(),
    });
    pieces.collect()
}

impl Editor {
    /// The response to a request with the cursor at the start of the first `at` in a file.
    fn point(&mut self, feature: &str, name: &str, at: &str, mut params: Value) -> Value {
        let text = self.folder.read(name);
        let before = &text[..text.find(at).expect(at)];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        params["position"] =
            json!({ "line": before.matches('\n').count(), "character": character });
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.send(
            json!({ "id": 1, "method": format!("textDocument/{feature}"), "params": params }),
        );
        self.response()
    }

    fn rename(&mut self, name: &str, at: &str, new: &str) -> Value {
        self.point("rename", name, at, json!({ "newName": new }))
    }

    fn refusal(&mut self, name: &str, at: &str, new: &str) -> String {
        let response = self.rename(name, at, new);
        response["error"]["message"]
            .as_str()
            .unwrap_or_else(|| panic!("{at}: {response}"))
            .to_owned()
    }

    /// A saved file's text after a response's edits.
    fn edited(&self, name: &str, response: &Value) -> String {
        assert_eq!(response["error"], Value::Null);
        let text = self.folder.read(name);
        let mut lines: Vec<Vec<u16>> =
            text.split('\n').map(|line| line.encode_utf16().collect()).collect();
        let edits = response["result"]["changes"][self.uri(name)].as_array();
        for edit in edits.into_iter().flatten().rev() {
            let number = |end: &str, key: &str| edit["range"][end][key].as_u64().unwrap() as usize;
            let range = number("start", "character")..number("end", "character");
            lines[number("start", "line")]
                .splice(range, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&lines.join(&u16::from(b'\n'))).unwrap()
    }

    /// Each reference, as `file:line`.
    fn references(&mut self, name: &str, at: &str, with_declaration: bool) -> Vec<String> {
        let context = json!({ "context": { "includeDeclaration": with_declaration } });
        let response = self.point("references", name, at, context);
        let place = |one: &Value| {
            let file = one["uri"].as_str().unwrap().rsplit('/').next().unwrap();
            format!("{file}:{}", one["range"]["start"]["line"].as_u64().unwrap() + 1)
        };
        response["result"].as_array().unwrap().iter().map(place).collect()
    }
}

#[test]
fn a_name_is_renamed_wherever_it_stands_from_a_base_or_from_its_mod() {
    let in_both = "Good Plot Tech grain wood wheel sail meadow grove next tended extra good plot techs \
                   path bare most g soil sow p free ore hill rich";
    for open in [FILES[0], FILES[2], FILES[1]] {
        let mut editor = project("w", open);
        editor.folder.run("check w/base w/mod/mod.yield").exits(0);
        for old in in_both.split_whitespace() {
            let text = editor.folder.read(open);
            let Some(start) = replace_word(&text, old, "\0").find('\0') else { continue };
            let response = editor.rename(open, &text[start..], "fresh");
            for name in FILES {
                let wanted = replace_word(&editor.folder.read(name), old, "fresh");
                assert_eq!(editor.edited(name, &response), wanted, "{old} from {open}");
            }
        }
        editor.leave();
    }
}

#[test]
fn only_the_one_thing_is_renamed_where_others_have_its_name() {
    let text = "enum A { big small }\nenum B { big tiny }\ntable T {\n name big\n t 1\n}\n\
        input a: A = big\ninput b: B = big # big\nlet \"🌾\" = a == big and b == big\n\
        let n = sum g in A of 1\nlet m = sum g in B where g == big of t.big\n\
        rule r { big_one: +1 }\nrule s { big_one: +2 }\npatch s { remove big_one }\n\
        expect \"🌾\" at a=big b=big";
    let mut editor = alone(text);
    let response = editor.rename("a.yield", "big small", "\"very big\"");
    let wanted = text
        .replace("big small", "\"very big\" small")
        .replace("A = big", "A = \"very big\"")
        .replace("a == big", "a == \"very big\"")
        .replace("a=big", "a=\"very big\"");
    assert_eq!(editor.edited("a.yield", &response), wanted);
    let response = editor.rename("a.yield", "\"🌾\"", "crop");
    assert_eq!(editor.edited("a.yield", &response), text.replace("\"🌾\"", "crop"));
    assert_eq!(editor.references("a.yield", "g == big", true), ["a.yield:11", "a.yield:11"]);
    assert_eq!(editor.references("a.yield", "big_one }", true), ["a.yield:13", "a.yield:14"]);
    editor.leave();
}

#[test]
fn a_new_name_must_be_valid_and_free_and_keep_the_meaning() {
    let mut editor = project("w", FILES[0]);
    for new in ["", "2fast", "two words", "a-b", "when", "x2", "\"\"", "\"a\"b\"", "\"a\nb\""] {
        assert!(editor.refusal(FILES[0], "most", new).contains("is not a name"), "{new}");
    }
    for (at, new, reason) in [
        ("most", "value", "already has a meaning"),
        ("most", "path", "is taken, at w/base/rules.yield:16"),
        ("most", "grove", "is taken"),
        ("meadow", "hill", "is taken, at w/mod/mod.yield:5"),
        ("soil", "rich", "is taken"),
        ("wood", "next", "is taken"),
        ("soil", "most", "would have an error"),
        ("sail }", "grove", "would have an error"),
        ("p in Plot", "meadow", "would"),
        ("yield", "harvest", "would mean something else"),
        ("base +1", "always_on", "start it with a label"),
        ("enum", "fresh", "no name here"),
    ] {
        let refusal = editor.refusal(FILES[0], at, new);
        assert!(refusal.contains(reason), "{at} to {new}: {refusal}");
    }
    editor.folder.write(FILES[2], format!("{MOD}let a = (most"));
    assert!(
        editor.refusal(FILES[0], "most", "fresh").contains("mend the error at w/mod/mod.yield")
    );
    editor.leave();
}

#[test]
fn names_that_are_not_the_users_are_refused() {
    let text = "extends col1\ninput own: flag\npatch yield { replace expert { own x2 when road } }";
    let mut editor = alone(text);
    for at in ["road", "expert", "yield"] {
        let response = editor.point("prepareRename", "a.yield", at, json!({}));
        assert!(response["error"].to_string().contains("the built-in ruleset `col1`"), "{at}");
        assert!(editor.refusal("a.yield", at, "fresh").contains("built-in"));
    }
    let range =
        json!({ "start": { "line": 1, "character": 6 }, "end": { "line": 1, "character": 9 } });
    let prepared = editor.point("prepareRename", "a.yield", "own", json!({}));
    assert_eq!(prepared["result"], json!({ "range": range, "placeholder": "own" }));

    let copy = editor.point("definition", "a.yield", "road", json!({}))["result"]["uri"].clone();
    let copy = copy.as_str().unwrap().strip_prefix(&editor.uri("")).unwrap();
    editor.open(copy);
    assert!(editor.refusal(copy, "road: flag", "fresh").contains("built-in"));
    editor.leave();

    let mut editor = alone("extends \"tiny\"\nlet a = kings_beacon");
    assert!(editor.refusal("a.yield", "kings", "fresh").contains("the game's own files"));
    let places = editor.references("a.yield", "kings", true);
    assert!(places.iter().any(|place| place.contains(".ruleset:")), "{places:?}");
    editor.leave();

    let mut editor = project("w/mod", FILES[2]);
    assert!(editor.refusal(FILES[2], "meadow", "fresh").contains("outside the workspace"));
    let response = editor.rename(FILES[2], "hill", "fresh");
    assert_eq!(editor.edited(FILES[2], &response), MOD.replace("hill", "fresh"));
    editor.leave();
}

#[test]
fn references_reach_the_mods_and_manifests_of_the_workspace() {
    let mut editor = project("w", FILES[0]);
    let uses = [
        "rules.yield:17",
        "rules.yield:22",
        "ruleset.toml:7",
        "mod.yield:18",
        "mod.yield:18",
        "mod.yield:26",
    ];
    assert_eq!(editor.references(FILES[0], "path", false), uses);
    assert_eq!(editor.references(FILES[0], "soil", true), ["rules.yield:20", "mod.yield:19"]);
    editor.open(FILES[2]);
    for (at, line) in [("soil", 19), ("bare", 16), ("free", 25), ("sow_hill", 24), ("sail", 1)] {
        let place = editor.point("definition", FILES[2], at, json!({}))["result"].clone();
        assert_eq!(place["uri"], editor.uri(FILES[0]));
        assert_eq!(place["range"]["start"]["line"], line, "{at}");
    }
    editor.leave();
}

#[test]
fn the_outline_nests_members_and_stages_and_survives_a_bad_line() {
    fn write(symbols: &Value, depth: usize, text: &mut String) {
        for symbol in symbols.as_array().unwrap() {
            let [first, last] =
                ["start", "end"].map(|end| symbol["range"][end]["line"].as_u64().unwrap() + 1);
            let [detail, name] = ["detail", "name"].map(|key| symbol[key].as_str().unwrap());
            *text += &format!(
                "{}{} {first}-{last}\n",
                "  ".repeat(depth),
                format!("{detail} {name}").trim()
            );
            write(&symbol["children"], depth + 1, text);
        }
    }
    let text = "extends col1\nenum Sky { sun }\nlet broken = (1 +)\ninput sky: Sky?\n\
        patch Terrain {\n  name food\n  plains 1\n}\nrule glow {\n  when sun {\n    road +1\n  }\n}\n\
        patch yield {\n  after expert { sun +1 }\n}\nnever sun and ocean \"no\"\nexpect glow == 0";
    let mut editor = alone(text);
    let mut outline = String::new();
    write(&editor.point("documentSymbol", "a.yield", "", json!({}))["result"], 0, &mut outline);
    let wanted = "\
enum Sky 2-2
  sun 2-2
input sky 4-4
patch Terrain 5-8
  plains 7-7
rule glow 9-13
  road 11-11
patch yield 14-16
  after expert 15-15
    sun 15-15
never sun and ocean 17-17
expect glow == 0 18-18
";
    assert_eq!(outline, wanted);
    editor.leave();
}
