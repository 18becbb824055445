//! What the commands that write files leave alone, and what they clear away.

use crate::common::Folder;

#[test]
fn doc_replaces_only_a_page_of_its_own_that_is_as_it_left_it() {
    let folder = Folder::new();
    folder.write("g.yield", "rule yield { base +1 }");
    let by_hand = "<!DOCTYPE html>\n<html><body>Made with yieldc, by hand</body></html>\n";
    folder.write("index.html", by_hand).run("doc g.yield --out index.html").exits(2);
    assert_eq!(folder.read("index.html"), by_hand);

    let page = folder.run("doc g.yield").exits(0).out;
    let without_checksum = page.rsplit_once("<!--").unwrap().0;
    for ours in [page.as_str(), &page.replace('\n', "\r\n"), without_checksum, ""] {
        folder.write("page.html", ours).run("doc g.yield --out page.html").exits(0);
        assert_eq!(folder.read("page.html"), page);
    }
    folder.edit("page.html", "<main>", "<main>My own words.");
    folder.run("doc g.yield --out page.html").exits(2).says("was edited");
    assert!(folder.read("page.html").contains("My own words."));
}

const SCRATCH: &str = ".yieldc-scratch-Ab12Cd";

fn names_in(folder: &Folder, name: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(name)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// What a run leaves in a folder when it is killed.
fn interrupt(folder: &Folder, name: &str) {
    folder
        .write(&format!("{name}/{SCRATCH}/lock"), "")
        .write(&format!("{name}/{SCRATCH}/new/rules.yield"), "half");
}

#[test]
fn an_interrupted_import_or_build_can_be_retried() {
    let folder = Folder::new().with("tests/fixtures/tiny", "tiny");
    interrupt(&folder, "a");
    folder.run("import tiny --out a").exits(0);
    assert_eq!(names_in(&folder, "a"), ["rules.yield", "ruleset.toml"]);

    // Killed between moving its two files.
    interrupt(&folder, "b");
    folder
        .write("b/ruleset.toml", folder.read("a/ruleset.toml"))
        .run("import tiny --out b")
        .exits(0);
    assert_eq!(folder.read("b/rules.yield"), folder.read("a/rules.yield"));

    interrupt(&folder, "c");
    folder.write("c/ruleset.toml", "# Mine").run("import tiny --out c").exits(2);
    assert_eq!(folder.read("c/ruleset.toml"), "# Mine");

    interrupt(&folder, "out");
    interrupt(&folder, "out/built");
    folder.write("m.yield", "patch Terrain {\nname food\nmeadow 3\n}");
    folder.run("build tiny --mod m.yield --out out/built").exits(0);
    assert_eq!(names_in(&folder, "out"), ["built"]);
    assert!(!names_in(&folder, "out/built").contains(&SCRATCH.to_owned()));
}

#[test]
fn the_scratch_folder_of_a_run_that_lives_is_left_alone() {
    let folder = Folder::new();
    interrupt(&folder, "mods");
    let lock = std::fs::File::open(folder.path(&format!("mods/{SCRATCH}/lock"))).unwrap();
    lock.lock().unwrap();
    folder.run("new mods/mine").exits(0);
    assert_eq!(names_in(&folder, "mods"), [SCRATCH, "mine"]);
}
