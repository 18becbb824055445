//! The importers on the games' own files, which are not in this repository.
//!
//! YIELDC_GAMES names a folder that holds Debian's `freeciv` and `freecol` data folders.
//! YIELDC_EXTRA may name one with `freeciv-data/3.1`, `freeciv-data/3.2` and `samples`.
#![allow(clippy::unwrap_used)]

#[path = "../common/mod.rs"]
mod common;
mod freecol;

use common::{Folder, assert_cases, assert_page, root, run};

fn games() -> String {
    std::env::var("YIELDC_GAMES").expect("YIELDC_GAMES is not set; see .ci/run")
}

const FREECIV: [&str; 8] =
    ["alien", "civ1", "civ2", "civ2civ3", "classic", "experimental", "multiplayer", "sandbox"];

/// Alien has two effects for a city on a terrain that can hold none.
fn assert_imports(path: &str) {
    let checked = run(&format!("check {path} --format json")).exits(0).json();
    assert_eq!(checked["warnings"], if path.ends_with("alien") { 2 } else { 0 }, "{path}");
    let folder = Folder::new();
    folder.run(&format!("import {path} --out out")).exits(0);
    folder.run("fmt --check out").exits(0);
    folder.run("check out").exits(0);
    folder.run(&format!("diff {path} out --exit-code")).exits(0);
}

#[test]
fn freeciv_3_0() {
    let games = games();
    FREECIV.into_iter().for_each(|name| assert_imports(&format!("{games}/freeciv/{name}")));
    ["civ2", "civ2civ3", "classic"].into_iter().for_each(|name| {
        assert_cases(
            &Folder::new(),
            &format!("freeciv-3.0-{name}-yield"),
            &format!("{games}/freeciv/{name}"),
        )
    });
    run(&format!("diff freeciv {games}/freeciv/multiplayer --rule yield --exit-code")).exits(0);
}

#[test]
fn the_docs_examples_are_true() {
    assert_page(
        &root("docs/game-files.md"),
        "console games",
        &format!("ln -sfn '{}' games; ", games()),
    );
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn later_versions_and_sample_mods() {
    let (games, extra, folder) = (games(), std::env::var("YIELDC_EXTRA").unwrap(), Folder::new());
    ["3.1/classic", "3.2/alien", "3.2/civ2civ3", "3.2/classic", "3.2/multiplayer"]
        .into_iter()
        .for_each(|name| assert_imports(&format!("{extra}/freeciv-data/{name}")));
    ["civ2civ3", "classic"].into_iter().for_each(|name| {
        assert_cases(
            &folder,
            &format!("freeciv-3.2-{name}-yield"),
            &format!("{extra}/freeciv-data/3.2/{name}"),
        )
    });
    folder.shell(&format!("cp -r {games}/freeciv/classic mut-a && patch --binary -p1 < {extra}/samples/freeciv-mod.patch")).exits(0);
    assert_cases(
        &folder,
        "freeciv-3.0-sample-mod-yield",
        &format!("mut-a --data-path {games}/freeciv"),
    );
}
