//! What `build` promises for every game, shown on the simplest.

use serde_json::json;

use super::colonization::{BUILD, game};
use crate::common::Folder;

const EXACT: &str = "patch Terrain {\nname cotton\nprairie 4\n}";
const INEXACT: &str = "patch Terrain {\nname cotton defence\nprairie 5 30%\n}";

fn names_in(folder: &Folder, path: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(path)).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_build_is_the_same_each_time_and_leaves_nothing_else() {
    let folder = game(EXACT);
    let files = || ["out/NAMES.TXT", "out/.yieldc-build"].map(|name| folder.read(name));
    let first = (folder.run(BUILD).exits(0), files());
    assert_eq!((folder.run(BUILD), files()), first);
    assert_eq!(names_in(&folder, "."), ["NAMES.TXT", "m.yield", "out"]);
    assert_eq!(names_in(&folder, "out"), [".yieldc-build", "NAMES.TXT"]);
}

#[test]
fn it_ends_with_the_steps_to_play() {
    let run = game(EXACT).run("build m.yield --onto NAMES.TXT --out 'new/my mod'").exits(0);
    let (_, steps) = run.out.split_once("To play it:").unwrap();
    assert!(steps.contains("Copy 'new/my mod'/NAMES.TXT"), "{steps}");
}

#[test]
fn a_refusal_writes_nothing_and_keeps_the_earlier_build() {
    let folder = game(INEXACT);
    folder.run(BUILD).exits(1).says("Nothing was written");
    assert_eq!(names_in(&folder, "."), ["NAMES.TXT", "m.yield"]);
    folder.edit("m.yield", "30%", "25%").run(BUILD).exits(0);
    let earlier = folder.read("out/NAMES.TXT");
    folder.edit("m.yield", "5 25%", "6 30%").run(BUILD).exits(1);
    folder.edit("m.yield", "cotton", "coton").run(&format!("{BUILD} --approximate")).exits(1);
    assert_eq!(folder.read("out/NAMES.TXT"), earlier);
}

#[test]
fn only_an_untouched_build_is_replaced() {
    let folder = game(EXACT);
    folder.write("out/notes.txt", "mine").run(BUILD).exits(2).says("only an earlier build");
    std::fs::remove_file(folder.path("out/notes.txt")).unwrap();
    folder.run(BUILD).exits(0);
    folder.run("build m.yield --onto out --out out").exits(2).says("being built onto");
    folder.edit("out/NAMES.TXT", "Veld", "Pampa").run(BUILD).exits(2).says("would be lost");
    assert!(folder.read("out/NAMES.TXT").contains("Pampa"));
    folder.run("build m.yield --onto NAMES.TXT --out .").exits(2);
    folder.run("build m.yield --onto NAMES.TXT --out m.yield").exits(2).says("is a file");
}

#[test]
fn approximate_writes_the_nearest_and_says_what_differs() {
    let folder = game(INEXACT);
    let run = folder.run(&format!("{BUILD} --approximate")).exits(0);
    run.says("warning[cannot_build]").says("defence changes in").says("To play it:");
    assert!(folder.read("out/NAMES.TXT").contains("Veld,       1, 1, 3, 1,   2, 0, 0, 5,"));
    let json = folder.run(&format!("{BUILD} --approximate --format json")).exits(0).json();
    assert_eq!(
        json!([json["written"], json["identical"], json["files"], json["obstacles"][0]["line"]]),
        json!([true, false, ["NAMES.TXT"], 4])
    );
    assert!(json["differences"]["rules"].is_array() && json["instructions"][0].is_string());
}

#[test]
fn bad_usage_says_what_is_missing() {
    let folder = game(EXACT);
    folder.run("build m.yield --out out").exits(2).says("name them with --onto");
    folder.run("build m.yield --onto nowhere --out out").exits(2).says("nowhere");
    folder.run("build m.yield --onto m.yield --out out").exits(2).says("not a game's own files");
    folder.run("build NAMES.TXT --out out").exits(2).says("already in Colonization's own format");
    folder.run("build m.yield --mod NAMES.TXT --onto NAMES.TXT --out out").exits(2).says("beneath");
    assert!(!folder.path("out").exists());
}
