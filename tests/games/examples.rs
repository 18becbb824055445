//! The mods in `examples/for-games`, and what else a build needs to appear in a real game.

use crate::common::{Folder, root};
use crate::freeciv_build::{assert_loads, play};
use crate::freecol_engine::{TILES, Trial};
use crate::games;

/// Builds an example into a folder of its name. The example and what is built must check clean.
#[track_caller]
fn built(name: &str, data: &str) -> Folder {
    let (folder, source) = (Folder::new(), root(&format!("examples/for-games/{name}")));
    let run = |words: String| folder.run(&format!("{words} --data-path {data}")).exits(0);
    run(format!("check {} --deny-warnings", source.display()));
    let build = run(format!("build {} --out {name}", source.display())).says("proved identical");
    assert_eq!(build.err, "");
    let checked = run(format!("check {name} --format json")).json();
    for one in checked["diagnostics"].as_array().unwrap() {
        let is_bases = crate::MISTAKES.iter().any(|it| one["message"] == *it);
        assert!(one["severity"] == "note" || is_bases, "{one:#}");
    }
    folder
}

/// The value of a key of a Freeciv save, without quotes.
fn saved(game: &str, key: &str) -> Option<String> {
    let value = game.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='))?;
    Some(value.replace('"', ""))
}

/// The rows of one layer of a saved map, joined.
fn layer(game: &str, prefix: &str) -> String {
    (0..).map_while(|row| saved(game, &format!("{prefix}{row:04}"))).collect()
}

/// A layer of extras has a hexadecimal digit for each tile, with a bit for each of four extras.
fn tiles_with(game: &str, extra: &str) -> usize {
    let extras = saved(game, "extras_vector").unwrap();
    let number = extras.split(',').position(|name| name == extra).unwrap();
    let digits = layer(game, &format!("e{:02}_", number / 4));
    digits.chars().filter(|it| it.to_digit(16).unwrap() & (1 << (number % 4)) != 0).count()
}

fn tiles_of(game: &str, terrain: &str) -> usize {
    let row = game.lines().find_map(|line| line.strip_prefix(&format!("\"{terrain}\",\"")));
    layer(game, "t").matches(row.unwrap().chars().next().unwrap()).count()
}

#[test]
fn freecivs_server_plays_highlands_with_sheep_and_moors_on_its_map() {
    let folder = built("highlands", &format!("{}/freeciv", games()));
    assert_loads(&folder, "highlands");
    let game = play(&folder, "highlands");
    assert!(tiles_with(&game, "Sheep") > 0 && tiles_of(&game, "Moor") > 0);
    assert!(saved(&game, "improvement_vector").unwrap().contains("Weaving Mill"));
}

#[test]
fn a_new_water_is_on_freecivs_map_beside_its_model() {
    let folder = Folder::new();
    folder.write("m.yield", "add Terrain {\n name like food\n reef ocean 2\n}");
    folder.run(&format!("build {}/freeciv/classic --mod m.yield --out reefs", games())).exits(0);
    let game = play(&folder, "reefs");
    assert!(tiles_of(&game, "Reef") > 0 && tiles_of(&game, "Ocean") > 0);
}

#[test]
fn the_starter_builds_on_each_shipped_ruleset() {
    let (folder, games) = (Folder::new(), games());
    let folders = ["freeciv/classic", "freeciv/civ2civ3", "freecol/rules/freecol"];
    for (number, base) in folders.iter().enumerate() {
        folder.run(&format!("new m{number} --extends {games}/{base}")).exits(0);
        folder.run(&format!("build m{number} --out out{number}")).exits(0);
    }
    folder.run("new m --extends freeciv").exits(0);
    folder.run(&format!("build m --onto {games}/freeciv/classic --out out")).exits(0);
}

/// What `Show.java` says of a type.
struct Shown {
    name: String,
    picture: String,
    tiles: usize,
    saved: String,
}

fn shown<const N: usize>(folder: &Folder, mod_path: &str, ids: [&str; N]) -> [Shown; N] {
    let mut java = folder.command("xvfb-run");
    java.args(["--auto-servernum", "java", "-cp", &format!("{}/../java/FreeCol.jar", games())]);
    java.arg(root("tests/games/Show.java")).args([&format!("{}/freecol", games()), mod_path]);
    let output = java.args(ids.map(|id| format!("model.{id}"))).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{text}{}", String::from_utf8_lossy(&output.stderr));
    let mut lines = text.lines().filter(|line| line.contains('\t'));
    ids.map(|_| {
        let cells: Vec<String> = lines.next().unwrap().split('\t').map(Into::into).collect();
        let [name, picture, tiles, saved] = cells.try_into().unwrap();
        Shown { name, picture, tiles: tiles.parse().unwrap(), saved }
    })
}

#[test]
fn freecols_engine_loads_backwoods_and_finds_its_pictures() {
    let folder = built("backwoods", &format!("{}/freecol", games()));
    let ids = [
        "tile.maple_forest",
        "tile.broadleafForest",
        "resource.old_maples",
        "resource.lumber",
        "building.sugar_house",
        "building.printingPress",
    ];
    let all = shown(&folder, "backwoods", ids);
    for (pair, name) in all.chunks(2).zip(["Maple Forest", "Old Maples", "Sugar House"]) {
        assert_eq!((pair[0].name.as_str(), &pair[0].picture), (name, &pair[1].picture));
    }
    let [maples, broadleaf, resource, ..] = all.map(|it| it.tiles);
    assert!(resource > 0 && maples > 0 && maples < broadleaf, "{resource} {maples} {broadleaf}");

    let source = root("examples/for-games/backwoods").display().to_string();
    let loader = yieldc::Loader::new(source).with_data_path(format!("{}/freecol", games()));
    let mod_path = folder.path("backwoods").display().to_string();
    let trial = Trial { ruleset: loader.load().unwrap(), mod_path };
    trial.assert_agrees("yield", &format!("{TILES} worker=free_colonist|expert good"));
}

#[test]
fn a_freecol_type_that_is_stated_again_changes_only_in_its_field() {
    let folder = Folder::new();
    let changes = "patch Unit {\n name price\n master_carpenter 900\n}\n\
                   patch Building {\n name upkeep\n newspaper 3\n}\n\
                   remove Building { cathedral }";
    folder.write("m.yield", format!("extends \"{}/freecol/rules/classic\"\n{changes}", games()));
    folder.run("build m.yield --out out").exits(0);
    let ids = ["unit.masterCarpenter", "building.newspaper"];
    let unchanged = format!("{}/freecol/mods/bryce", games());
    let [old, new] = [&unchanged, "out"].map(|path| shown(&folder, path, ids).map(|it| it.saved));
    assert_eq!(new[0], old[0].replace("price=\"1000\"", "price=\"900\""));
    assert_eq!(new[1], old[1].replace("upkeep=\"10\"", "upkeep=\"3\""));
    assert!(new[0] != old[0] && new[1] != old[1]);
}

#[test]
fn freecols_options_are_in_force_at_their_own_difficulty() {
    let folder = Folder::new();
    let changes = "patch Option {\n name value\n fog_of_war no\n \
                   conquistador_land_price_factor _+5\n viceroy_recruit_price_increase 99\n}";
    folder.write("m.yield", format!("extends \"{}/freecol/rules/classic\"\n{changes}", games()));
    folder.run("build m.yield --out out").exits(0);
    let ids = ["option.fogOfWar", "option.landPriceFactor", "option.recruitPriceIncrease"];
    assert_eq!(shown(&folder, "out", ids).map(|it| it.saved), ["false", "65", "30"]);
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn wetlands_builds_to_one_unciv_mod_with_its_pictures() {
    let data = format!("{}/unciv-data", std::env::var("YIELDC_EXTRA").unwrap());
    let folder = built("wetlands", &data);
    for file in ["ResourceIcons/Cranberries", "ImprovementIcons/Paddy", "BuildingIcons/Smokehouse"]
    {
        assert!(folder.path(&format!("wetlands/Images/{file}.png")).exists(), "{file}");
    }
    let question = "eval wetlands moor buildings=smokehouse food";
    assert_eq!(folder.run(&format!("{question} --data-path {data}")).out, "2\n");
}
