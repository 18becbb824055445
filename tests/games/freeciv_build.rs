//! What `build` makes of mods of the shipped rulesets, in Freeciv's own loader and server.

use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::common::Folder;
use crate::games;

const TURNS: u32 = 5;
/// The user and group that have no privileges.
const NOBODY: u32 = 65534;

/// A change of each kind, in the names that the shipped rulesets share.
const EVERYTHING: &str = "
    add Terrain {
      name   like    food  move  resources
      dunes  desert  1     2     oasis+salt
      reef   ocean   2     _     _
    }
    add Resource {
      name  like  shield  trade
      salt  gems  1       2
    }
    patch Terrain {
      name    defence  road_turns  transforms_to  transform_turns
      tundra  1.25     3           dunes          20
    }
    patch yield {
      after road_bonus { caravans: +1 trade when (dunes or salt) and road and not anarchy }
      before percent_bonus { feasts: +1 food when terrain.water and not celebrating }
    }
    patch mining_percent { add { deep: +50 when explosives in techs and not hills } }
    patch loss_percent { add { drought: +25 food when dunes and not irrigation } }
    patch defend_percent { add { mirage: +50 when dunes and attacker != warriors } }";

fn program(name: &str, folder: &Folder) -> Command {
    let mut command = folder.command("timeout");
    command.args(["300", &format!("/usr/games/{name}")]).stdin(Stdio::null());
    command.env("HOME", folder.path("")).env("LC_ALL", "C");
    command.env("FREECIV_DATA_PATH", format!(".:{}/freeciv:/usr/share/games/freeciv", games()));
    command
}

fn said(command: &mut Command) -> String {
    let output = command.output().unwrap();
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

/// It exits with 0 either way, so the sign is what it saves.
#[track_caller]
pub fn assert_loads(folder: &Folder, ruleset: &str) {
    let saved = format!("{ruleset}-saved");
    let said = said(program("freeciv-ruleup", folder).args(["-r", ruleset, "-o", &saved]));
    assert!(folder.path(&saved).join("terrain.ruleset").exists(), "{said}");
}

/// Plays a game among computers, and gives what was saved at its end.
#[track_caller]
pub fn play(folder: &Folder, ruleset: &str) -> String {
    let settings = format!(
        "set minplayers 0\nset aifill 3\nset size 1\nset gameseed 1\nset mapseed 1\nset timeout -1\n\
         set endturn {TURNS}\nset compresstype PLAIN\nset autosaves GAMEOVER\nstart\n"
    );
    folder.write("game.serv", settings);
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port();
    let mut server = program("freeciv-server", folder);
    server.args(["--bind", "127.0.0.1", "--Announce", "none", "--port", &port.to_string()]);
    server.args(["--ruleset", ruleset, "--read", "game.serv", "--saves", "saves", "--exit-on-end"]);
    // The server asks not to be run as root.
    if folder.path("game.serv").metadata().unwrap().uid() == 0 {
        folder.shell(&format!("chown -R {NOBODY}:{NOBODY} .")).exits(0);
        server.uid(NOBODY).gid(NOBODY);
    }
    let said = said(&mut server);
    let saves = std::fs::read_dir(folder.path("saves")).expect(&said);
    let last = saves.map(|entry| entry.unwrap().path()).max().expect(&said);
    let game = std::fs::read_to_string(last).unwrap();
    assert!(game.contains(&format!("\nrulesetdir=\"{ruleset}\"")), "{said}");
    assert!(game.contains(&format!("\nturn={}\n", TURNS + 1)), "{said}");
    game
}

fn data_path() -> String {
    format!("--data-path {}/freeciv", games())
}

fn build_reindeer() -> Folder {
    let folder = Folder::new().with("tests/samples/reindeer.yield", "reindeer.yield");
    let classic = format!("{}/freeciv/classic", games());
    folder.run(&format!("build {classic} --mod reindeer.yield --out reindeer")).exits(0);
    folder
}

#[test]
fn reindeer_loads_and_plays() {
    let folder = build_reindeer();
    assert_loads(&folder, "reindeer");
    assert!(play(&folder, "reindeer").contains("\"Reindeer\""));
    let listed =
        folder.shell(&format!("diff -rq -x '.*' {}/freeciv/classic reindeer", games())).out;
    let changed = ["effects.ruleset", "game.ruleset", "reindeer.serv", "terrain.ruleset"];
    assert!(listed.lines().zip(changed).all(|(line, file)| line.contains(file)), "{listed}");
    assert_eq!(listed.lines().count(), changed.len(), "{listed}");
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn reindeer_equals_its_patch() {
    let (folder, extra) = (build_reindeer(), std::env::var("YIELDC_EXTRA").unwrap());
    let patch = format!("patch -d by-hand -p1 < {extra}/samples/reindeer.patch");
    folder.shell(&format!("cp -rL {}/freeciv/classic by-hand && {patch}", games())).exits(0);
    folder.edit("by-hand/game.ruleset", "_(\"Classic ruleset\")", "_(\"reindeer\")");
    let diff = folder.run(&format!("diff by-hand reindeer --exit-code {}", data_path()));
    diff.exits(0);
    let words = "tundra reindeer food";
    assert_eq!(folder.run(&format!("eval reindeer {words} {}", data_path())).out, "4\n");
}

#[test]
fn an_edited_default_is_played_without_its_folder() {
    let folder = Folder::new();
    let data = format!("{}/freeciv", games());
    folder.shell(&format!("mkdir mine && cp -rL {data}/classic {data}/default mine")).exits(0);
    let gift = "\n[effect_gift]\ntype = \"Output_Add_Tile\"\nvalue = 7\n";
    for (file, more) in [("ai_effects.ruleset", gift), ("nationlist.ruleset", "; mine\n")] {
        let name = format!("mine/default/{file}");
        folder.write(&name, folder.read(&name) + more);
    }
    folder.write("m.yield", "patch Terrain {\n name food\n tundra 2\n}");
    folder.run(&format!("build mine/classic --mod m.yield --out out {}", data_path())).exits(0);
    std::fs::remove_dir_all(folder.path("mine")).unwrap();
    assert_loads(&folder, "out");
    let saved = folder.read("out-saved/effects.ruleset");
    assert!(saved.contains("type=\"Output_Add_Tile\"\nvalue=7\n"), "{saved}");
    assert!(folder.read("out/default/nationlist.ruleset").ends_with("; mine\n"));
}

#[test]
fn every_kind_of_change_loads_and_plays() {
    for ruleset in ["classic", "civ2civ3"] {
        let folder = Folder::new();
        folder.write("m.yield", EVERYTHING);
        folder
            .run(&format!("build {}/freeciv/{ruleset} --mod m.yield --out sands", games()))
            .exits(0);
        assert_loads(&folder, "sands");
        assert!(play(&folder, "sands").contains("\"Dunes\""));
    }
}

/// The built-in has the yields of `multiplayer`, so there a mod must give the same on both.
#[test]
fn a_mod_of_the_builtin_means_the_same_on_multiplayer() {
    let folder = Folder::new();
    folder.write(
        "m.yield",
        "extends freeciv
         patch Terrain {
           name    food  road_trade  mine_turns
           hills   _+1   1           _
           forest  _     _           9
         }
         patch Government {
           name       trade  festive_trade  harsh
           republic   2      _              _
           communism  _      0              yes
           despotism  _      _              no
         }
         replace let spoilage = if fallout then 3 / 4 else 1 / 4
         patch building_percent { replace supermarket { supermarket +50 food when farmland } }
         patch yield {
           replace river { river +2 trade }
           remove offshore_platform
           after mining { state_mines: +1 shield when communism and mined }
           replace rails { rails: +100% round down shield when railroad in extras }
           after harbour { wells: +1 when watered_center }
           replace colossus { colossus +2 trade when not flight }
           replace city_center { city_center at least 2 food }
         }
         patch extras_defence { replace river { river +25 } }
         patch move_cost { replace by_rail { by_rail: at most 1/3 when has_rails and railroad in from_extras } }",
    );
    folder.run(&format!("build m.yield --onto multiplayer --out out {}", data_path())).exits(0);
    let compared = folder.run(&format!("diff m.yield out --rule yield --all {}", data_path()));
    compared.exits(0).says("no value changes in the situations that both have");
    assert_loads(&folder, "out");
}
