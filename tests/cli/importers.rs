//! The importers, on small files of our own.

use crate::common::Folder;

fn games() -> Folder {
    Folder::new().with("tests/fixtures", ".")
}

#[test]
fn an_import_is_formatted_clean_and_identical() {
    let folder = games();
    for (index, game) in ["tiny", "mods/richer"].into_iter().enumerate() {
        folder.run(&format!("import {game} --out out{index}")).exits(0);
        folder.run(&format!("fmt --check out{index}")).exits(0);
        folder.run(&format!("check out{index} --deny-warnings")).exits(0);
        folder.run(&format!("diff {game} out{index} --exit-code")).exits(0);
        folder.run(&format!("doc {game}")).exits(0).says("class=\"live\"");
    }
    folder.run("import tiny --out out0").exits(2);
}
