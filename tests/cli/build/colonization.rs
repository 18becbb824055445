//! Mods of `col1`, built onto a NAMES.TXT of our own.

use super::builds_or_is_refused_at_a_line;
use crate::common::Folder;

pub const BUILD: &str = "build m.yield --onto NAMES.TXT --out out";

/// The game's file, and `m.yield` with these lines.
pub fn game(lines: &str) -> Folder {
    let folder = Folder::new().with("tests/fixtures/names/NAMES.TXT", "NAMES.TXT");
    folder.write("m.yield", format!("extends col1\n{lines}\n"));
    folder
}

#[test]
fn only_the_figures_change() {
    let folder = game("patch Terrain {\nname food defence work\nplains _+6 50% _\nhills _ _ 9\n}");
    let text = folder.read("NAMES.TXT");
    // As DOS saves it: code page 437, CRLF, and Ctrl-Z at the end.
    let in_dos = |text: &str| {
        let text = text.replace('\n', "\r\n").replace("Dunes", "D\u{81}nen") + "\u{1a}";
        text.chars().map(|c| c as u8).collect::<Vec<u8>>()
    };
    folder.write("NAMES.TXT", in_dos(&text));
    folder.run(BUILD).exits(0).says("proved identical");
    let wanted = text
        .replace("Steppe,     1, 0, 3, 1,   6,", "Steppe,     1, 2, 3, 1,   12,")
        .replace("Downs,      2, 3, 4,", "Downs,      2, 3, 9,");
    assert_eq!(std::fs::read(folder.path("out/NAMES.TXT")).unwrap(), in_dos(&wanted));
}

#[test]
fn a_row_stays_as_short_as_the_game_reads() {
    let folder = game("patch Terrain {\nname food ore\ntundra 100 100\n}");
    folder.edit("NAMES.TXT", "Fell,", &format!("{},", "F".repeat(32)));
    folder.run(BUILD).exits(0);
    let built = folder.read("out/NAMES.TXT");
    assert_eq!(built.lines().find(|line| line.starts_with("FF")).unwrap().len(), 79);
    let row = folder.read("NAMES.TXT").lines().nth(8).unwrap().to_owned();
    folder.edit("NAMES.TXT", &row, &format!("{},1,0,4,1,2,0,0,0,0,0,2,0,0", "F".repeat(53)));
    folder.run(BUILD).exits(1).says("longer than the 79 characters");
}

#[test]
fn col1_itself_puts_the_figures_back_and_another_game_is_refused() {
    let folder = game("");
    folder.run("build col1 --onto NAMES.TXT --out out").exits(0);
    assert!(folder.read("out/NAMES.TXT").contains("Steppe,     1, 0, 3, 1,   4, 0,"));
    folder.run("build civ5 --onto NAMES.TXT --out other").exits(2).says("not a mod of `col1`");
}

#[test]
fn what_the_file_lacks_is_refused_with_its_reason() {
    let cases = [
        ("patch Terrain {\nname defence\nprairie 30%\n}", "write 25%"),
        ("patch Terrain {\nname ore\nhills 300\n}", "write 255"),
        ("patch Resource {\nname food\nwheat 3\n}", "a change to `wheat.food`"),
        (
            "patch Resource {\nname food\nwheat 3\n}\nadd Terrain {\nname like\nvolcano hills\n}",
            "a fixed list",
        ),
        ("patch yield {\nremove hudson\n}", "the stages of `yield`"),
        ("replace input population: 1..40 = 1", "a wider range of `population`"),
        ("patch Terrain {\nname move\nprairie 0\n}", "run `yieldc check`"),
    ];
    for (lines, reason) in cases {
        game(lines).run(BUILD).exits(1).says(reason);
    }
}

fn random_change(random: &mut fastrand::Rng) -> String {
    let roll = random.u8(..12);
    let mut pick = |words: &[&'static str]| *random.choice(words).unwrap();
    let terrain = pick(&["plains", "marsh", "rain_forest", "hills", "arctic", "ocean"]);
    let good = pick(&["food", "cotton", "lumber", "silver", "fish"]);
    let cell = |column: &str, value: &str| {
        format!("patch Terrain {{\nname {column}\n{terrain} {value}\n}}\n")
    };
    match roll {
        0..6 => cell(good, pick(&["0", "7", "12", "_+1", "255", "256"])),
        6 | 7 => cell("defence", pick(&["0%", "75%", "_+25%", "10%"])),
        8 | 9 => cell(pick(&["move", "work"]), pick(&["1", "5", "_+2"])),
        10 => format!("patch Resource {{\nname {good}\nminerals 4\n}}\n"),
        _ => format!("patch yield {{\nadd {{ extra: +1 {good} when {terrain} }}\n}}\n"),
    }
}

#[test]
fn random_mods_build_or_are_refused_at_a_line() {
    let (folder, mut random) = (game(""), fastrand::Rng::with_seed(16));
    let mut builds = |_: &u32| {
        folder.write("m.yield", format!("extends \"NAMES.TXT\"\n{}", random_change(&mut random)));
        builds_or_is_refused_at_a_line(&folder, "m.yield", "out/NAMES.TXT")
    };
    let built = (0..20).filter(&mut builds).count();
    assert!((10..20).contains(&built), "{built}");
}
