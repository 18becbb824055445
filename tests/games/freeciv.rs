//! The Freeciv reader on the game's own files.

use crate::common::{Folder, assert_cases, assert_page, root, run};
use crate::{assert_imports, games};

const FREECIV: [&str; 8] =
    ["alien", "civ1", "civ2", "civ2civ3", "classic", "experimental", "multiplayer", "sandbox"];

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
        &root("docs/freeciv-files.md"),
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
