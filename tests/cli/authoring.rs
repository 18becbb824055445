//! `new`, `fmt`, `doc`, `completions` and `--help`.

use crate::bad_input::utf16;
use crate::common::{Folder, root, run};

#[test]
fn a_new_mod_of_anything_checks_clean_and_nothing_is_overwritten() {
    let folder = Folder::new()
        .with("tests/samples/orchard.yield", "orchard.yield")
        .with("tests/fixtures", "games");
    for (index, base) in
        ["col1", "freeciv", "civ5", "orchard.yield", "games/tiny", "games/rules/small", "mods/m0"]
            .into_iter()
            .enumerate()
    {
        folder.run(&format!("new mods/m{index} --extends {base}")).exits(0);
        folder.run(&format!("check mods/m{index} --deny-warnings")).exits(0).says("1 test passed");
    }
    folder.run("fmt --check mods").exits(0);
    folder.write("mine/keep.txt", "mine").run("new mine").exits(2).says("already exists");
    folder.run("new orchard.yield").exits(2);
}

#[test]
fn a_new_game_checks_clean_and_can_be_compared_planned_and_modded() {
    let folder = Folder::new();
    for name in ["mine", "one.yield"] {
        folder.run(&format!("new {name} --game")).exits(0);
        folder.run(&format!("check {name} --deny-warnings")).exits(0).says("1 test passed");
        folder.run(&format!("fmt --check {name}")).exits(0);
    }
    folder.run("compare col1 mine --with farmed --format csv").exits(0).says("plains,mine,food,2,");
    folder.run("plan mine").exits(0).says("build_farm");
    folder.run("new more --extends mine").exits(0);
    folder.run("new mine --game").exits(2).says("already exists");
    folder.run("new both --game --extends col1").exits(2);
}

#[test]
fn fmt_keeps_comments_encodings_and_broken_files() {
    let folder = Folder::new();
    folder
        .write("a.yield", utf16("rule   yield{ # é\r\n\r\n\r\nbase + 1\r\n}"))
        .write("b.yield", "let   a = (");
    folder.run("fmt --check a.yield").exits(1);
    folder.run("fmt .").exits(1).says("b.yield:1");
    assert_eq!(
        std::fs::read(folder.path("a.yield")).unwrap(),
        utf16("rule yield {  # é\r\n  base +1\r\n}\r\n")
    );
    assert_eq!(folder.read("b.yield"), "let   a = (");
}

#[test]
fn fmt_is_idempotent_and_keeps_meaning_whatever_the_spacing() {
    let mut random = fastrand::Rng::with_seed(11);
    for ruleset in ["col1", "freeciv", "civ5"].repeat(3) {
        let folder = Folder::new().with(&format!("rulesets/{ruleset}"), "copy");
        let names = std::fs::read_dir(root("rulesets").join(ruleset))
            .unwrap()
            .map(|entry| format!("copy/{}", entry.unwrap().file_name().display()));
        let names: Vec<String> = names.filter(|name| name.ends_with(".yield")).collect();
        let comments =
            || names.iter().map(|name| folder.read(name).matches('#').count()).sum::<usize>();
        for name in &names {
            let mut mess = |c: char| match c {
                ' ' => random.choice([" ", "  ", "\t"]).unwrap(),
                '\n' => random.choice(["\n", "\n", "  \n\n\n", " # kept\n", "\n# kept\n"]).unwrap(),
                _ => random.choice(["(", "( ", "(\n", "( # kept\n"]).unwrap(),
            };
            let line = |line: &str| {
                let is_prose = line.contains(['#', '"']);
                format!("{line}\n")
                    .chars()
                    .map(|c| {
                        if " \n(".contains(c) && !is_prose {
                            mess(c).to_owned()
                        } else {
                            c.to_string()
                        }
                    })
                    .collect::<String>()
            };
            folder.write(name, folder.read(name).lines().map(line).collect::<String>());
        }
        let before = comments();
        folder.run("fmt copy").exits(0);
        folder.run("fmt --check copy").exits(0);
        assert_eq!(comments(), before);
        assert!(
            !folder
                .run(&format!("diff {ruleset} copy --exit-code"))
                .exits(0)
                .out
                .contains("Left out")
        );
    }
}

#[test]
fn a_page_stands_alone_and_keeps_text_as_text() {
    let folder = Folder::new();
    folder.write("m.yield", "extends col1\nadd Terrain {\n name like\n \"</script><i>\" plains\n}\npatch yield {\n add {\n # <img src=x>\n more: +1 food\n }\n}");
    folder.run("doc m.yield --out m.html").exits(0);
    let page = folder.read("m.html");
    assert!(
        page.contains("Changes from Colonization")
            && page.contains("&#60;img src=x&#62;")
            && page.contains("class=\"flowchart\"")
    );
    assert!(!page.contains("<i>") && !page.contains("<img") && !page.contains("http"));
    folder.run("doc m.yield --out m.yield").exits(2);
}

#[test]
fn every_command_has_an_example_and_completes() {
    let commands =
        "eval table show check diff compare plan verify fit import new fmt doc lsp completions";
    let script = run("completions bash").exits(0).out;
    for command in commands.split(' ') {
        run(&format!("{command} --help"))
            .exits(0)
            .says("Example")
            .says(&format!("\n  yieldc {command}"));
        assert!(script.contains(command));
    }
}

#[test]
fn a_base_on_the_data_path_goes_by_its_name() {
    let folder = Folder::new().with("tests/fixtures/tiny", "data/tiny");
    let base = folder.path("data/tiny").display().to_string();
    folder.run(&format!("new mods/m --extends '{base}' --data-path data")).exits(0);
    assert!(folder.read("mods/m/mod.yield").contains("extends \"tiny\"\n"));
    folder.run("check mods/m --data-path data").exits(0);
    folder.run("check mods/m").exits(1).says("--data-path");
    folder.run(&format!("new mods/n --extends '{base}'")).exits(0);
    assert!(folder.read("mods/n/mod.yield").contains("extends \"../../data/tiny\"\n"));
}

#[test]
fn new_finds_its_base_on_the_data_path_and_keeps_that_in_its_advice() {
    let folder = Folder::new().with("tests/fixtures/unciv/isles", "data/isles");
    folder
        .run("new m.yield --extends isles --data-path data")
        .exits(0)
        .says("`yieldc check m.yield --data-path data`");
    folder.run("check m.yield --data-path data").exits(0);
}

#[test]
fn a_folder_of_the_data_path_is_found_by_its_own_name() {
    let folder = Folder::new().with("tests/fixtures/hexes/assets", "far/away/Assets");
    folder.run("new m.yield --extends Assets --data-path far/away/Assets").exits(0);
    assert!(folder.read("m.yield").contains("extends \"Assets\""));
    folder.run("check m.yield --data-path far/away/Assets").exits(0);
}
