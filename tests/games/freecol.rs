//! The FreeCol reader on the game's own files.

use crate::common::{Folder, assert_cases, assert_page, root, run};
use crate::{assert_imports, games};

#[test]
fn freecol() {
    let (data, folder) = (format!("{}/freecol", games()), Folder::new());
    ["classic", "freecol"]
        .into_iter()
        .for_each(|name| assert_imports(&format!("{data}/rules/{name}")));
    assert_cases(&folder, "freecol-classic-yield", &format!("{data}/rules/classic"));
    assert_cases(&folder, "freecol-classic-center", &format!("{data}/rules/classic"));
    assert_cases(
        &folder,
        "freecol-bryce-yield",
        &format!("{data}/rules/freecol --mod {data}/mods/bryce"),
    );
    let mods: Vec<String> = std::fs::read_dir(format!("{data}/mods"))
        .unwrap()
        .map(|entry| entry.unwrap().path().display().to_string())
        .collect();
    assert_eq!(run(&format!("check {}", mods.join(" "))).exits(0).out.lines().count(), 20);
    assert_eq!(run(&format!("eval {data}/mods/markovoss plains food")).says("old form").out, "0\n");
}

#[test]
fn the_docs_examples_are_true() {
    let prelude = format!("ln -sfn '{}' games; ", games());
    assert_page(&root("docs/freecol-files.md"), "console games", &prelude);
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn the_sample_mod() {
    let (games, extra, folder) = (games(), std::env::var("YIELDC_EXTRA").unwrap(), Folder::new());
    assert_cases(
        &folder,
        "freecol-sample-mod-yield",
        &format!("{games}/freecol/rules/classic --mod {extra}/samples/freecol-mod"),
    );
}
