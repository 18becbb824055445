//! The Freeciv reader, on a small ruleset of our own.

mod dialects;
mod folders;
mod requirements;
mod slips;

use crate::common::Folder;

/// A folder that holds the ruleset `tiny`.
struct Tiny(Folder);

impl Tiny {
    fn new() -> Self {
        Tiny(Folder::new().with("tests/fixtures/tiny", "tiny"))
    }

    #[track_caller]
    fn edit(self, file: &str, old: &str, new: &str) -> Self {
        self.0.edit(&format!("tiny/{file}.ruleset"), old, new);
        self
    }

    fn append(self, file: &str, text: &str) -> Self {
        let name = format!("tiny/{file}.ruleset");
        self.0.write(&name, format!("{}{text}\n", self.0.read(&name)));
        self
    }

    /// Each row is `Kind, Name, Range`, with `not ` before it if it is negated.
    fn with_effect(self, ty: &str, value: i64, rows: &[&str]) -> Self {
        let number = self.0.read("tiny/more.ruleset").len();
        let heading = format!("[effect_{number}]\ntype = \"{ty}\"\nvalue = {value}");
        self.append("more", &format!("{heading}\n{}", table("reqs", rows)))
    }

    #[track_caller]
    fn value(&self, words: &str) -> String {
        self.0.run(&format!("eval tiny {words}")).exits(0).out.trim().to_owned()
    }

    #[track_caller]
    fn gives(&self, cases: &[(&str, &str)]) -> &Self {
        for (words, value) in cases {
            assert_eq!(self.value(words), *value, "at {words}");
        }
        self
    }

    /// What `check` finds, each as what comes of it, its code, and the text of its line.
    fn findings(&self) -> Vec<String> {
        let checked = self.0.run("check tiny --format json").json();
        let runs = self.0.run("eval tiny food").code == 0;
        let describe = |one: &serde_json::Value| {
            let outcome = match one["severity"].as_str().unwrap() {
                "error" if !one.to_string().contains("refuses to load") => "error",
                "error" if runs => "refused",
                "error" => "lost",
                other => other,
            };
            let text = std::fs::read_to_string(self.0.path(one["file"].as_str().unwrap()));
            let text = text.unwrap_or_default();
            let line = text.lines().nth(one["line"].as_u64().unwrap() as usize - 1);
            format!("{outcome} {}: {}", one["code"].as_str().unwrap(), line.unwrap_or("").trim())
        };
        checked["diagnostics"].as_array().unwrap().iter().map(describe).collect()
    }
}

fn table(key: &str, rows: &[&str]) -> String {
    let row = |row: &&str| {
        let cells = row.trim_start_matches("not ").replace(", ", "\", \"");
        format!("\"{cells}\"{}\n", if row.starts_with("not ") { ", FALSE" } else { "" })
    };
    let rows: String = rows.iter().map(row).collect();
    format!("{key} = {{ \"type\", \"name\", \"range\", \"present\"\n{rows}}}")
}

#[test]
fn yields_follow_the_engines_order() {
    let tiny = Tiny::new();
    tiny.gives(&[
        ("irrigation food", "3"),
        ("irrigation tyranny food", "2"),
        ("irrigation tyranny celebrating food", "3"),
        ("bees road kings_beacon trade", "5"),
        ("bees road kings_beacon radio trade", "4"),
        ("city_center shield", "2"),
    ]);
    let explained = tiny.0.run("eval tiny bees kings_beacon trade --explain");
    explained.says("effect_beacon").says("tiny/more.ruleset:1").says("tiny/terrain.ruleset:81");
    tiny.0.run("eval tiny irrigation mine").exits(1).says("can't share a tile");
    tiny.0.run("eval tiny open_sea road").exits(1);
    tiny.0.run("check tiny --deny-warnings").exits(0).says("tiny: ok");
}

#[test]
fn a_step_costs_what_the_engine_charges() {
    let cost = |tiny: &Tiny, cases: &[(&str, &str)]| {
        for (words, value) in cases {
            assert_eq!(tiny.value(&format!("--rule move_cost {words}")), *value, "at {words}");
        }
    };
    let on_road = "thicket road from_extras=road";
    cost(
        &Tiny::new(),
        &[
            ("thicket", "2"),
            ("thicket road", "2"),
            (on_road, "1/3"),
            ("thicket road from_extras=road enemy_roads", "2"),
            ("thicket rider", "1/2"),
            ("thicket raft", "1"),
            ("open_sea rider", "1/2"),
            ("thicket rider from_terrain=open_sea", "2"),
            ("thicket rider from_terrain=open_sea from_city", "1/2"),
        ],
    );
    let with_mode = |mode| Tiny::new().append("terrain", &format!("move_mode = \"{mode}\""));
    let diagonal = format!("{on_road} diagonal");
    cost(&with_mode("Cardinal"), &[(on_road, "1/3"), (&diagonal, "2")]);
    cost(&with_mode("Relaxed"), &[(&diagonal, "2"), (&format!("{diagonal} round_corner"), "2/3")]);
    let long = Tiny::new().edit("terrain", "igter_cost", "pythagorean_diagonal = TRUE\nigter_cost");
    cost(&long, &[("thicket diagonal", "8/3"), ("thicket", "2")]);
    let canal =
        Tiny::new().edit("units", "\"Boat\"\n", "\"Boat\"\nflags = \"TerrainSpeed\"\n").edit(
            "terrain",
            "native_to = \"Walker\"\n[road_road]",
            "native_to = \"Boat\"\nflags = \"NativeTile\"\n[road_road]",
        );
    cost(&canal, &[("thicket raft", "1"), ("thicket raft road", "2"), (on_road, "2")]);
}

#[test]
fn defence_is_rounded_at_each_step() {
    let tiny = Tiny::new();
    for (words, value) in [
        ("thicket", "6/5"),
        ("thicket spearman attacker=spearman", "37/30"),
        ("thicket spearman attacker=rider", "37/15"),
        ("mine spearman fortified attacker=spearman", "67/30"),
        ("mine fortified", "3/2"),
        ("open_sea", "1/2"),
        ("city_center kings_beacon attacker=rider", "2"),
        ("city_center kings_beacon radio attacker=rider", "1"),
        ("kings_beacon attacker=rider", "1"),
    ] {
        assert_eq!(tiny.value(&format!("--rule defence {words}")), value, "at {words}");
    }
    tiny.0.run("eval tiny --rule defence raft").exits(1).says("no defence");
}

#[test]
fn work_takes_its_time_and_leaves_a_legal_tile() {
    let tiny = Tiny::new();
    tiny.gives(&[
        ("--rule build_mine.turns", "7"),
        ("--rule build_mine.turns rider", "4"),
        ("--rule build_mine.available thicket", "no"),
        ("--rule cultivate.terrain thicket", "meadow"),
        ("--rule cultivate.resource thicket buried=bees", "bees"),
        ("--rule transform.buried bees", "bees"),
        ("--rule transform.available mine", "no"),
    ]);
    let tests = "expect build_mine.extras == [mine, road] at irrigation road\n\
                 expect transform.extras == [road] at irrigation road\n";
    tiny.0.write("tests.yield", format!("# allow(empty_mod)\nextends \"tiny\"\n{tests}"));
    tiny.0.run("check tests.yield").exits(0).says("2 tests passed");
    tiny.0.run("plan tiny thicket food").exits(0).says("cultivate, build_irrigation");
    tiny.0.run("plan tiny --format mermaid").says("transform, 9 turns").says("cultivate, 3 turns");
}

#[test]
fn diff_sees_movement_defence_and_work() {
    for (file, old, new, rule) in [
        ("terrain", "movement_cost = 2", "movement_cost = 3", "move_cost"),
        ("terrain", "igter_cost = 3", "igter_cost = 2", "move_cost"),
        ("terrain", "defense_bonus = 50", "defense_bonus = 60", "defence"),
        ("units", "Multiplier\", 1", "Multiplier\", 2", "defence"),
        ("terrain", "road_time = 4", "road_time = 5", "build_road"),
        ("effects", "\"Mine\", \"Local\", FALSE", "\"Road\", \"Local\", FALSE", "transform"),
    ] {
        let folder = Tiny::new().edit(file, old, new).0.with("tests/fixtures/tiny", "old/tiny");
        folder.run("diff old/tiny tiny --exit-code --all").exits(1).says(rule);
    }
}

#[test]
fn a_folder_with_no_units_gets_a_stand_in() {
    let tiny = Tiny::new();
    tiny.0
        .shell("cd tiny && rm units.ruleset cities.ruleset styles.ruleset nations.ruleset")
        .exits(0);
    tiny.gives(&[("--rule move_cost thicket", "2"), ("--rule defence thicket", "5/4")]);
    tiny.0.run("check tiny --deny-warnings").exits(0).says("stand-in");
}

#[test]
fn a_unit_takes_no_bare_name_from_anything_else() {
    let tiny = Tiny::new().edit("units", "\"Rider\"", "\"Radio\"");
    tiny.gives(&[("bees kings_beacon radio trade", "3"), ("--rule move_cost radio_unit", "1/2")]);
}

#[test]
fn a_mod_may_declare_what_the_reader_now_has() {
    let tiny = Tiny::new();
    let own = "input unit: flag\nrule defence { base +7\nunit +1 }\nlet cultivate = 2 * defence";
    tiny.0.write("old.yield", format!("extends \"tiny\"\n{own}\n"));
    assert_eq!(tiny.0.run("eval old.yield --rule cultivate unit").exits(0).out, "16\n");
}

#[test]
fn includes_are_found_along_the_data_path() {
    let Tiny(folder) = Tiny::new().edit("effects", "tiny/more", "far/more");
    folder.write("data/far/more.ruleset", folder.read("tiny/more.ruleset"));
    folder.run("check tiny").exits(1).says("--data-path");
    folder.run("check tiny --data-path data").exits(0);
    folder.write("data/far/more.ruleset", "*include \"far/more.ruleset\"\n");
    folder.run("check tiny --data-path data").exits(1).says("includes itself");
}
