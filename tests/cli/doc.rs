//! What the pages from `doc` and `compare` say. `tests/browser` works their controls.

use crate::common::{Folder, root, run};

/// The words of some markup, without its tags.
fn words(markup: &str) -> String {
    let pieces =
        markup.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    let text = pieces.collect::<String>().replace("&#39;", "'");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The markup from the element with this id to the end of its section.
fn section<'a>(page: &'a str, id: &str) -> &'a str {
    let rest = page.split_once(&format!("id=\"{id}\">")).unwrap_or_else(|| panic!("no {id}")).1;
    rest.split("</section>").next().unwrap()
}

/// The cells that show in the row that starts with `title`, joined by ` | `.
fn row(page: &str, id: &str, title: &str) -> String {
    let cells = |row: &str| {
        let row = row.split("</tr>").next().unwrap().replace("<th", "<td");
        let cells = row.split("<td").skip(1).filter_map(|cell| cell.split_once('>'));
        let shown =
            cells.filter(|(tag, _)| !tag.contains(" hidden") && !tag.contains("\"reason\""));
        shown.map(|(_, cell)| words(&cell.replace("</div>", "; "))).collect::<Vec<_>>()
    };
    let mut rows = section(page, id).split("<tr").skip(1).map(cells);
    let found =
        rows.find(|cells| cells[0].starts_with(title)).unwrap_or_else(|| panic!("no {title}"));
    found.iter().map(|cell| cell.trim_end_matches([';', ' '])).collect::<Vec<_>>().join(" | ")
}

fn page_of(ruleset: &str) -> String {
    let made = run(&format!("doc {ruleset}")).exits(0);
    assert_eq!(made.err, "");
    made.out
}

#[test]
fn one_chart_has_yields_resources_movement_defence_and_work() {
    let page = page_of("col1");
    assert_eq!(
        row(&page, "chart", "Terrain"),
        "Terrain | Food | Sugar | Tobacco | Cotton | Furs | Lumber | Ore | Fish | Resources | \
         Move cost | Defence | Plow | Build road | Clear"
    );
    assert_eq!(
        row(&page, "chart", "Mixed forest"),
        "Mixed forest | 3 | 0 | 0 | 1 | 3 | 6 | 0 | 0 | Beaver +3 furs | 2 | +50% |  | \
         +2 furs +2 lumber 4 turns | → Plains 6 turns"
    );
    let place = |text: &str| page.find(text).unwrap();
    assert!(place("<nav") < place("Move cost") && place("Move cost") < place("Depletion rolls"));
    assert!(page.contains("type=\"range\" name=\"rebels\""));
}

#[test]
fn a_resource_is_shown_once_it_is_seen_and_once_it_is_improved() {
    assert_eq!(
        row(&page_of("civ5"), "things-1", "Iron"),
        "Iron on plains, with Iron Working | 1 | 2 | 0 | +1 production | Build mine +1 production | \
         Grassland, plains, tundra, desert, snow, hill"
    );
}

#[test]
fn a_mods_changes_are_a_few_plain_lines() {
    let page = page_of(&root("tests/samples/master-planters.yield").to_string_lossy());
    let lines: Vec<String> = section(&page, "changes").split("<li>").skip(1).map(words).collect();
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("page-changes", lines.join("\n"));
    });
    assert!(row(&page, "chart", "Volcano new").contains("| 6 |"));
    assert_eq!(section(&page, "chart").matches("data-was=\"3\"").count(), 2);
}

const GAME: &str = r#"
enum Good { grain ore gold }
enum Tech { drills }
table Plot {
  name    grain  ore  gold  wet  cover
  meadow  2      -    -     no   1
  crag    -      3    -     no   3/2
  mere    1      -    -     yes  1
}
table Find {
  name  grain  ore  gold
  none  -      -    -
  vein  -      2    -
}
input good: Good
input plot: Plot = meadow
input find: Find = none
input techs: set of Tech
input shaft: flag
input workers: 1..4 = 1
input wealth: 0..1000000 = 0
input unread: flag

never find and plot != crag "veins lie in crags"
never shaft and plot.wet "a shaft would flood"

let crowded = workers > 2

rule shaft_percent: helper {
  shaft +50
  drills +25 when shaft
}

rule yield per good: whole, at least 0 {
  land: +plot[good]
  seam: +find[good] when drills
  dug: +round_toward_zero(plot.ore * shaft_percent / 100) ore when shaft_percent != 0
  when value > 0 and not plot.wet {
    crowded -1 grain, ore
  } else when plot in [meadow, crag] or not (shaft and drills) {
    gleaning: at most (if crowded then 0 else 1)
  }
  hoard: +1 grain when wealth >= 500
}

rule cover {
  flooded: never plot.wet "nobody stands in water"
  ground: +plot.cover
  shaft x2/3
}

action sink {
  needs not shaft
  takes 4 / workers
  sets shaft = yes
}
"#;

fn game(manifest: &str) -> Folder {
    let folder = Folder::new();
    folder.write("game/game.yield", GAME).write("game/ruleset.toml", manifest);
    folder
}

#[test]
fn a_game_with_no_doc_section_gets_a_whole_page() {
    let page = game("").run("doc game").exits(0).out;
    assert_eq!(row(&page, "chart", "Plot"), "Plot | Grain | Ore | Finds | Cover | Sink");
    assert_eq!(
        row(&page, "chart", "Crag"),
        "Crag | 0 | 3 | Vein +2 ore with drills | 1½ | +1 ore 4 turns"
    );
    for control in ["drills", "shaft", "workers"] {
        assert!(page.contains(&format!("name=\"{control}\"")), "{control}");
    }
    assert!(!page.contains("name=\"unread\"") && page.contains("no room for controls for wealth"));
    let steps = section(&page, "rules").replace("<code>", "[").replace("</code>", "]");
    let steps: Vec<String> =
        steps.replace("<summary>", "<li>").split("<li>").skip(1).map(words).collect();
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("page-steps", steps.join("\n"));
    });
}

#[test]
fn the_manifest_words_and_orders_the_page() {
    let manifest = "[doc]\ntitle = \"Crags & Meres\"\nbonuses = [\"cover\"]\nwork = [\"sink\"]\n\
                    [doc.labels]\nsink = \"dig\"\n[doc.given]\ncrag = \"workers=4\"";
    let page = game(manifest).run("doc game").exits(0).out;
    assert!(page.contains("<h1>Crags &#38; Meres</h1>"));
    assert!(row(&page, "chart", "Plot").ends_with("| Dig"));
    assert_eq!(
        row(&page, "chart", "Crag"),
        "Crag with workers 4 | 0 | 2 | Vein +2 ore with drills | +50% | +1 ore 1 turn"
    );
}

#[test]
fn a_named_control_is_shown_or_refused_at_its_line() {
    let folder = game(
        "[doc]\ncontrols = [\n\"techs\",\n\"wealth\",\n\"plot\",\n\"unread\",\n\"wealth=500\",\n]",
    );
    let made = folder.run("doc game").exits(0);
    assert!(made.out.contains("name=\"drills\"") && made.out.contains("name=\"wealth=500\""));
    assert_eq!(made.err.matches("warning").count(), 3);
    for (line, why) in [(4, "too many values"), (5, "laid out by it"), (6, "no figure on the page")]
    {
        let mut warnings = made.err.split("warning");
        let place = format!("ruleset.toml:{line}:");
        assert!(warnings.any(|one| one.contains(&place) && one.contains(why)), "{}", made.err);
    }
}

#[test]
fn a_name_that_the_ruleset_lacks_is_a_mistake() {
    for (key, help) in [
        ("columns = [\"covr\"]", "cover"),
        ("bonuses = [\"crowded\"]", "gives a number"),
        ("work = [\"snk\"]", "sink"),
        ("improvements = [\"fnd\"]", "find"),
        ("labels = { shaf = \"pit\" }", "shaft"),
        ("given = { crag = \"workrs=2\" }", "workers"),
    ] {
        game(&format!("[doc]\n{key}")).run("doc game").exits(1).says("ruleset.toml:2").says(help);
    }
}

#[test]
fn a_ruleset_too_large_for_every_control_keeps_the_rest() {
    let names: Vec<String> = (0..40).map(|index| format!("b{index}")).collect();
    let stage = |(index, name): (usize, &String)| format!("{name} +{}\n", 1_u64 << index);
    let stages: String = names.iter().enumerate().map(stage).collect();
    let folder = Folder::new();
    folder.write(
        "big.yield",
        format!(
            "enum Plot {{ a b }}\nenum Building {{ {} }}\ninput plot: Plot = a\ninput wet: flag\n\
             input buildings: set of Building\nrule yield {{\nb +1\nwet +1\n{stages}}}",
            names.join(" ")
        ),
    );
    let page = folder.run("doc big.yield").exits(0).out;
    assert!(page.contains("name=\"wet\"") && page.contains("no room for controls for buildings"));
    assert_eq!(row(&page, "chart", "B"), "B | 1");
}

#[test]
fn a_comparison_has_movement_and_defence_too() {
    let page = run("compare col1 freeciv --with road --format html").exits(0).out;
    assert_eq!(row(&page, "rule-1", "Hills"), "Hills | ⅓ | ⅓");
    assert_eq!(row(&page, "rule-2", "Mountains"), "Mountains | +150% | +200%");
    let gains = run("compare col1 freeciv --with road --gain --format html").exits(0).out;
    assert_eq!(row(&gains, "rule-0", "Plains"), "Plains | 0 | +1 ore | 0 | 0 | 0 | +1");
}
