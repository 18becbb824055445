//! Freeciv's back end, on a small ruleset of our own.

use fastrand::Rng;

use super::builds_or_is_refused_at_a_line;
use crate::common::{Folder, Run};

const BUILD: &str = "build tiny --mod m.yield --out out";

/// More of the engine's steps, and some of the built-in's names.
const MORE_TERRAIN: &str = r#"
[extra_railroad]
name = "Railroad"
category = "Infra"
causes = "Road"
native_to = "Walker"
[road_railroad]
extra = "Railroad"
move_cost = 0
shield_bonus = 50

[extra_pollution]
name = "Pollution"
category = "Nuisance"
causes = "Pollution"
"#;

const MORE_EFFECTS: &str = r#"
[effect_mine]
type = "Mining_Pct"
value = 100
reqs = { "type", "name", "range"
  "Extra", "Mine", "Local"
}

; Fishing boats.
[effect_harbour]
type = "Output_Add_Tile"
value = 1 ; one fish
reqs = { "type", "name", "range"
  "TerrainClass", "Oceanic", "Local"
  "Building", "Harbour", "City"
  "OutputType", "Food", "Local"
}

[effect_markets]
type = "Output_Inc_Tile"
reqs = { "type", "name", "range"
  "Gov", "Republic", "Player"
  "OutputType", "Trade", "Local"
}

[effect_highways]
type = "Output_Per_Tile"
value = 50
reqs = { "type", "name", "range"
  "Extra", "Road", "Local"
  "OutputType", "Trade", "Local"
}

[effect_smog]
type = "Output_Tile_Punish_Pct"
value = 50
reqs = { "type", "name", "range"
  "Extra", "Pollution", "Local"
}
"#;

fn tiny() -> Folder {
    let folder = Folder::new().with("tests/fixtures/tiny", "tiny");
    for (file, more) in [
        ("terrain", MORE_TERRAIN),
        ("more", MORE_EFFECTS),
        (
            "buildings",
            "[building_harbour]\nname = \"Harbour\"\ngenus = \"Improvement\"\nbuild_cost = 40\nupkeep = 1\nsabotage = 0\n",
        ),
        (
            "governments",
            "[government_republic]\nname = \"Republic\"\nruler_male_title = \"%s\"\nruler_female_title = \"%s\"\n",
        ),
    ] {
        let name = format!("tiny/{file}.ruleset");
        folder.write(&name, folder.read(&name) + more);
    }
    folder
}

#[track_caller]
fn built(text: &str) -> Folder {
    let folder = tiny();
    folder.write("m.yield", text).run(BUILD).exits(0).says("proved identical");
    folder
}

#[track_caller]
fn refused(text: &str) -> Run {
    let folder = tiny();
    let run = folder.write("m.yield", text).run(BUILD).exits(1);
    assert!(!folder.path("out").exists());
    run
}

/// The lines that the build took out of a file, each after `-`, and then those that it put in.
fn changed(folder: &Folder, file: &str) -> Vec<String> {
    let [old, new] = ["tiny", "out"].map(|name| folder.read(&format!("{name}/{file}.ruleset")));
    let new = new.replace("\"out/", "\"tiny/");
    let surplus = |sign: char, one: &str, other: &str| {
        let mut others: Vec<&str> = other.lines().collect();
        let mut is_shared = |line: &str| {
            others.iter().position(|it| *it == line).map(|place| others.remove(place)).is_some()
        };
        let own = one.lines().filter(|line| !line.is_empty() && !is_shared(line));
        own.map(|line| format!("{sign}{}", line.trim())).collect::<Vec<_>>()
    };
    [surplus('-', &old, &new), surplus('+', &new, &old)].concat()
}

#[track_caller]
fn assert_gives(folder: &Folder, cases: &[(&str, &str)]) {
    for (words, value) in cases {
        assert_eq!(folder.run(&format!("eval out {words}")).exits(0).out.trim(), *value, "{words}");
    }
}

#[test]
fn cells_change_only_their_keys() {
    let folder = built(
        "patch Terrain {
           name     food  trade  move  defence  road_turns  cultivate_turns  transforms_to  transform_turns
           thicket  _     2      3     1.5      _+1         6                meadow         8
         }
         patch Terrain as roads {
           name    trade
           meadow  200
         }
         patch Resource {
           name  trade
           bees  1
         }",
    );
    let (old, new): (Vec<_>, Vec<_>) =
        changed(&folder, "terrain").into_iter().partition(|line| line.starts_with('-'));
    assert_eq!(old.len(), 7, "{old:?}");
    assert_eq!(
        new,
        [
            "+road_trade_incr_pct = 200",
            "+movement_cost = 3",
            "+road_time = 5",
            "+irrigation_time = 6",
            "+transform_time = 8",
            "+trade = 2",
            "+transform_result = \"Meadow\"",
            "+trade = 1",
            "+defense_bonus = 50",
        ]
    );
    for file in ["effects", "more", "units"] {
        assert_eq!(changed(&folder, file), [""; 0]);
    }
    assert_eq!(changed(&folder, "game"), ["+[about]", "+name = _(\"m\")"]);
}

#[test]
fn the_folder_is_whole_and_keeps_its_bytes() {
    let folder = tiny();
    let terrain = folder.read("tiny/terrain.ruleset").replace('\n', "\r\n");
    let terrain = [b"; caf\xe9\r\n", terrain.as_bytes()].concat();
    folder.write("tiny/terrain.ruleset", &terrain).write("tiny/art/flag.png", [0, 159, 146]);
    folder.write("shelf/rates.effects", "[effect_rates]\ntype = \"Max_Rates\"\n");
    folder.edit("tiny/effects.ruleset", "*include", "*include \"shelf/rates.effects\"\n*include");
    folder.write("m.yield", "patch Terrain {\n name food\n thicket 4\n}");
    folder.run(BUILD).exits(0).says("freeciv-server --ruleset out");
    let bytes = |name: &str| std::fs::read(folder.path(name)).unwrap();
    let (line, now) = (b"food = 4\r\n", bytes("out/terrain.ruleset"));
    let at = now.windows(line.len()).position(|window| window == line).unwrap();
    assert_eq!([&now[..at], &now[at + line.len()..]].concat(), terrain);
    assert_eq!(bytes("out/art/flag.png"), [0, 159, 146]);
    for gone in ["tiny", "shelf"] {
        std::fs::remove_dir_all(folder.path(gone)).unwrap();
    }
    folder.run("check out").exits(0);
    assert_gives(&folder, &[("open_sea harbour food", "2"), ("thicket food", "4")]);
}

#[test]
fn a_folders_name_stays_text() {
    let folder = tiny();
    folder.write("m.yield", "patch yield { remove effect_harbour }");
    folder.run("build tiny --mod m.yield --out 'a\"b'").exits(2).says("can't load a ruleset");
    folder.run("build tiny --mod m.yield --out 'my rules'").exits(0).says("--ruleset 'my rules'");
    assert!(folder.read("my rules/effects.ruleset").contains("*include \"my rules/more.ruleset\""));
}

#[test]
fn a_folders_name_must_fit_the_server() {
    let folder = tiny();
    folder.write("m.yield", "patch yield { remove effect_harbour }");
    let build = |name: String| folder.run(&format!("build tiny --mod m.yield --out {name}"));
    build("a".repeat(47)).exits(0);
    build("a".repeat(48)).exits(2).says("only 47 bytes");
    build("é".repeat(24)).exits(2).says("has 48");
}

#[test]
fn a_whole_ruleset_needs_all_its_files() {
    let folder = tiny();
    folder.write("m.yield", "patch yield { remove effect_harbour }");
    assert!(!folder.run(BUILD).exits(0).out.contains("Add "));
    folder.shell("rm tiny/nations.ruleset").exits(0);
    folder.run(BUILD).exits(1).says("`nations.ruleset`");
    folder.shell("rm tiny/cities.ruleset tiny/styles.ruleset").exits(0);
    folder
        .run(BUILD)
        .exits(0)
        .says("needs `cities.ruleset`, `nations.ruleset` and `styles.ruleset`");
}

#[test]
fn a_figure_must_fit_the_network() {
    for (text, key, nearest) in [
        ("patch Resource {\n name trade\n bees _-4\n}", "trade = -1", "+trade = 0"),
        ("patch Terrain {\n name food\n meadow 256\n}", "food = 256", "+food = 255"),
        (
            "patch Terrain {\n name road_turns\n meadow 300\n}",
            "road_time = 300",
            "+road_time = 255",
        ),
        (
            "patch Terrain {\n name mine_turns\n meadow 300\n}",
            "mining_time = 300",
            "+mining_time = 255",
        ),
        (
            "patch road_percent { replace railroad_shield_percent { railroad -50 shield } }",
            "shield_bonus = -50",
            "+shield_bonus = 0",
        ),
    ] {
        refused(text).says(key).says("the server can send the players only");
        let folder = tiny();
        folder.write("m.yield", text).run(&format!("{BUILD} --approximate")).exits(0);
        assert_eq!(changed(&folder, "terrain").last().unwrap(), nearest);
    }
    built("patch Terrain {\n name food\n meadow 255\n}");
}

#[test]
fn edited_shared_files_go_with_the_build() {
    let folder = tiny();
    let effect = "[effect_gift]\ntype = \"Output_Add_Tile\"\nvalue = 5\n";
    folder.write("default/ai_effects.ruleset", "*include \"default/gift.ruleset\"\n");
    folder.write("default/gift.ruleset", effect).write("default/default.lua", "-- mine\n");
    folder.edit(
        "tiny/effects.ruleset",
        "*include",
        "*include \"default/ai_effects.ruleset\"\n*include",
    );
    std::fs::rename(folder.path("tiny/techs.ruleset"), folder.path("default/techs.ruleset"))
        .unwrap();
    folder.write("m.yield", "patch Terrain {\n name food\n thicket 4\n}");
    folder.run(BUILD).exits(0).says("proved identical");
    for gone in ["tiny", "default"] {
        std::fs::remove_dir_all(folder.path(gone)).unwrap();
    }
    folder.run("check out").exits(0);
    assert_gives(&folder, &[("thicket food", "9")]);
    assert_eq!(folder.read("out/default.lua"), "-- mine\n");
}

#[test]
fn a_new_terrain_holds_what_its_model_holds() {
    let folder = tiny();
    let only_meadows = "type = \"Mining_Possible\"\nreqs = { \"type\", \"name\", \"range\"\n\"Terrain\", \"Meadow\", \"Local\"\n}";
    folder.edit("tiny/effects.ruleset", "type = \"Mining_Possible\"", only_meadows);
    folder.write(
        "m.yield",
        "add Terrain {
           name       like      food  resources
           high_moor  meadow    0     _+blue_bees
           shoal      open_sea  3     -
         }
         add Resource {
           name       like  food
           blue_bees  bees  1
         }",
    );
    folder.run(BUILD).exits(0);
    assert_gives(
        &folder,
        &[
            ("high_moor mine shield", "3"),
            ("high_moor blue_bees food", "1"),
            ("high_moor blue_bees trade", "3"),
            ("shoal harbour food", "4"),
            ("--rule build_mine.turns high_moor", "7"),
        ],
    );
    folder.run("eval out shoal city_center food").exits(1);
    let new = changed(&folder, "terrain");
    for line in ["+name = _(\"High Moor\")", "+identifier = \"H\"", "+identifier = \"B\""] {
        assert!(new.iter().any(|one| one == line), "{new:#?}");
    }
}

#[test]
fn a_replaced_amount_is_changed_where_it_stands() {
    let folder = built(
        "patch yield {
           replace effect_harbour { harbour +3 food when terrain.water }
           replace center_shield { floor: at least 1 shield, food when city_center }
         }
         patch road_percent { replace railroad_shield_percent { railroad +100 shield } }
         patch penalty_limit { remove effect_tyranny }",
    );
    assert_eq!(changed(&folder, "more"), ["-value = 1 ; one fish", "+value = 3 ; one fish"]);
    assert_eq!(changed(&folder, "terrain"), ["-shield_bonus = 50", "+shield_bonus = 100"]);
    assert_eq!(changed(&folder, "game").len(), 3 + ["[about]", "name"].len());
    assert!(!folder.read("out/effects.ruleset").to_lowercase().contains("tyranny"));
}

#[test]
fn each_step_of_the_engine_takes_stages() {
    for (rule, edit, written) in [
        ("yield", "after effect_harbour { a: -1 food when bees or tyranny }", "Output_Add_Tile"),
        (
            "yield",
            "after effect_markets { a: +2 food when celebrating }",
            "Output_Inc_Tile_Celebrate",
        ),
        ("yield", "after effect_markets { a: +2 food when not celebrating }", "value   = -2"),
        ("yield", "after roads { a: +1 shield when mine and republic }", "Mining_Pct"),
        (
            "yield",
            "before percent_bonus { a: +terrain.move when not radio }",
            "\"Radio\", \"Player\", FALSE",
        ),
        (
            "yield",
            "replace percent_bonus { a: x2 food when not terrain.water }",
            "\"TerrainClass\", \"Land\"",
        ),
        (
            "yield",
            "replace loss { a: -round_down(value / 4) when mine and value > 0 }",
            "Output_Tile_Punish_Pct\"\nvalue   = 25",
        ),
        (
            "yield",
            "replace penalty { a: -1 when council and value > 3 and not celebrating }",
            "Output_Penalty_Tile",
        ),
        ("mining_percent", "add { a: +50 when radio }", "Mining_Pct"),
        ("irrigation_percent", "add { a: +100 when city_center }", "\"CityTile\", \"Center\""),
        ("bonus_percent", "add { a: +25 when kings_beacon and not radio }", "King's Beacon"),
        ("loss_percent", "add { a: +10 food, shield when resource }", "Output_Tile_Punish_Pct"),
        ("defend_percent", "add { a: +50 when attacker.class == boat }", "\"UnitClass\", \"Boat\""),
    ] {
        let folder = built(&format!("patch {rule} {{ {edit} }}"));
        let text = folder.read("out/effects.ruleset") + &folder.read("out/more.ruleset");
        let new = &text[text.find("[effect_a]").expect(edit)..];
        assert!(new.contains(written), "{edit}\n{new}");
    }
}

#[test]
fn a_city_size_becomes_thresholds() {
    let folder = built(
        "input city_size: 1..255 = 1
         patch yield { after effect_harbour { towns: +1 trade when city_size in 5..8 } }",
    );
    assert_gives(
        &folder,
        &[("city_size=4 trade", "0"), ("city_size=8 trade", "1"), ("city_size=9 trade", "0")],
    );
}

#[test]
fn what_a_refusal_says_would_work_does() {
    for (text, advice, mended) in [
        (
            "patch yield { add { a: +1 food when meadow } }",
            "put it in `after effect_harbour { … }`",
            "patch yield { after effect_harbour { a: +1 food when meadow } }",
        ),
        (
            "patch yield { after effect_harbour { a: +1 food when kings_beacon } }",
            "write `(kings_beacon and radio not in techs)`",
            "patch yield { after effect_harbour { a: +1 food when (kings_beacon and radio not in techs) } }",
        ),
        (
            "patch yield { add { a: +50% round down when republic } }",
            "`patch bonus_percent { add { NAME: +50 when … } }`",
            "patch bonus_percent { add { a: +50 when republic } }",
        ),
        (
            "patch yield { after effect_harbour { a: +1 food when celebrating } }",
            "after effect_harbour { … when value > 0 and … }",
            "patch yield { after effect_harbour { a: +1 food when value > 0 and celebrating } }",
        ),
        (
            "add Terrain {\n name food\n bog 1\n}",
            "add the column `like`",
            "add Terrain {\n name like food\n bog thicket 1\n}",
        ),
        (
            "patch Terrain {\n name defence\n meadow 4/3\n}",
            "write it in whole hundredths",
            "patch Terrain {\n name defence\n meadow 1.33\n}",
        ),
    ] {
        refused(text).says(advice);
        built(mended);
    }
    refused("add Good { culture }").says("the new member `culture`");
    refused("patch yield { add { cap: at most 3 } }").says("a limit on a tile's output");
    refused("patch yield { remove terrain_output }").says("the engine's own");
    refused("patch Terrain {\n name food\n meadow =-1\n}").says("below 0");
}

#[test]
fn a_mod_of_the_builtin_goes_by_name() {
    let folder = tiny();
    for (old, new) in [("Meadow", "Grassland"), ("Thicket", "Forest")] {
        folder.write("tiny/terrain.ruleset", folder.read("tiny/terrain.ruleset").replace(old, new));
    }
    folder.write(
        "m.yield",
        "extends freeciv
         patch Terrain {
           name       irrigate_turns  road_trade
           forest     _+1             1
           grassland  2               _
         }
         patch Government {
           name      trade
           republic  2
         }
         patch yield {
           replace harbour { harbour +2 food when terrain.water }
           after harbour { mines: +1 when mined }
           replace rails { rails: +100% round down shield when railroad in extras }
         }
         expect yield == 3 at ocean harbour food",
    );
    folder.run("check m.yield").exits(0);
    folder.run("build m.yield --onto tiny --out out").exits(0);
    assert_eq!(
        changed(&folder, "more"),
        ["-value = 1 ; one fish", "+value = 2 ; one fish", "+value = 2"]
    );
    assert_gives(
        &folder,
        &[
            ("--rule cultivate.turns forest", "4"),
            ("--rule build_irrigation.turns grassland", "2"),
            ("forest extras=road republic trade", "4"),
            ("forest extras=railroad shield", "4"),
            ("grassland mine food", "3"),
            ("grassland mine gold", "0"),
        ],
    );
    folder.write("m.yield", "extends freeciv\npatch Terrain {\n name food\n desert 1\n}");
    folder.run("build m.yield --onto tiny --out out").exits(1).says("is being built onto `tiny`");
    folder.run("build freeciv --onto tiny --out out").exits(2).says("only a mod can be built");
}

fn pick<'a>(list: &'a str, random: &mut Rng) -> &'a str {
    random.choice(list.split('|').collect::<Vec<_>>()).unwrap()
}

fn random_condition(depth: u32, random: &mut Rng) -> String {
    const TESTS: &str = "meadow|thicket|terrain.water|terrain.move > 1|bees|resource|mine|road|\
        irrigation|tyranny|republic|harbour|radio|city_center|good == food|good == shield|celebrating";
    let inner = |random: &mut Rng| random_condition(depth - 1, random);
    match if depth == 0 { 0 } else { random.u8(..5) } {
        0 | 1 => pick(TESTS, random).to_owned(),
        2 => format!("not ({})", inner(random)),
        3 => format!("({} or {})", inner(random), inner(random)),
        _ => format!("({} and {})", inner(random), inner(random)),
    }
}

fn random_change(kind: u8, random: &mut Rng) -> String {
    const STAGES: &str = "mining|roads|road_bonus|effect_harbour|effect_harbour|effect_beacon|\
        effect_markets|percent_bonus|penalty|loss|center_shield";
    let condition = random_condition(2, random);
    match kind {
        0 => {
            let columns = "food|shield|trade|move|defence|mine_shield|irrigation_food|road_turns|\
                mine_turns|cultivate_turns|transform_turns";
            let (column, terrain) =
                (pick(columns, random), pick("meadow|thicket|open_sea", random));
            format!(
                "patch Terrain {{\n name {column}\n {terrain} {}\n}}",
                pick("0|1|2|3|_+1", random)
            )
        }
        1 => {
            let (model, food) = (pick("meadow|thicket|open_sea", random), random.u8(..4));
            format!(
                "add Terrain {{\n name like food resources\n heath {model} {food} bees+grouse\n}}\n\
                 add Resource {{\n name like shield\n grouse bees {food}\n}}"
            )
        }
        2 => {
            let helpers =
                "mining_percent|irrigation_percent|bonus_percent|penalty_limit|loss_percent";
            let (helper, amount) =
                (pick(helpers, random), pick("+1|+50|-25|+terrain.move", random));
            format!("patch {helper} {{ add {{ summed: {amount} when {condition} }} }}")
        }
        _ => {
            let (stage, edit) =
                (pick(STAGES, random), pick("after|after|before|replace|remove", random));
            let operation = pick(
                "+1|+2 food|-1 trade|+1 shield|+terrain.move|+50% round down|at most 3",
                random,
            );
            match edit {
                "remove" => format!("patch yield {{ remove {stage} }}"),
                _ => format!(
                    "patch yield {{ {edit} {stage} {{ own: {operation} when {condition} }} }}"
                ),
            }
        }
    }
}

/// BUILD_SEEDS makes it a longer search.
#[test]
fn random_mods_build_or_are_refused_at_a_line() {
    let count = std::env::var("BUILD_SEEDS").map_or(40, |text| text.parse().unwrap());
    let (folder, mut builds) = (tiny(), 0);
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let mut kinds = vec![random.u8(..3), random.u8(..6).min(3)];
        kinds.dedup();
        let changes: Vec<String> =
            kinds.into_iter().map(|it| random_change(it, &mut random)).collect();
        folder.write("m.yield", changes.join("\n"));
        builds += u64::from(builds_or_is_refused_at_a_line(&folder, "tiny --mod m.yield", "out"));
    }
    assert!(builds > count / 3 && builds < count, "{builds} of {count} were built");
}

#[test]
fn a_comment_in_a_mod_of_the_builtin_changes_nothing() {
    let [plain, commented] = ["", "# good value\n"].map(|comment| {
        let stage = format!("bounty: +1 when (road {comment} and not mine)");
        let folder = tiny();
        folder.write(
            "m.yield",
            format!("extends freeciv\npatch yield {{ after harbour {{ {stage} }} }}"),
        );
        folder.run("build m.yield --onto tiny --out out").exits(0);
        folder.run("eval out meadow road gold").exits(0).says("0");
        changed(&folder, "effects")
    });
    assert!(!plain.is_empty());
    assert_eq!(plain, commented);
}

#[test]
fn a_made_input_is_written_as_its_own_requirement() {
    let effect = |range: &str| {
        format!(
            "[effect_{range}]\ntype = \"Output_Add_Tile\"\nvalue = 1\n\
             reqs = {{ \"type\", \"name\", \"range\"\n\"MaxUnitsOnTile\", \"2\", \"{range}\"\n}}\n"
        )
    };
    let folder = tiny();
    let more = folder.read("tiny/more.ruleset") + &effect("Adjacent") + &effect("CAdjacent");
    let stage = "few: +1 food when tile_units <= 1 or cadjacent_least_units <= 1";
    folder.write("tiny/more.ruleset", more);
    folder.write("m.yield", format!("patch yield {{ after effect_harbour {{ {stage} }} }}"));
    folder.run(BUILD).exits(0).says("proved identical");
    let written = changed(&folder, "effects").join("\n");
    assert!(written.contains("\"CAdjacent\"") && !written.contains("\"Adjacent\""), "{written}");
}
