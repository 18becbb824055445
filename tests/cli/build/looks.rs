//! What is new appears in the game: with a picture, a name and a place on the map.

use serde_json::json;

use super::fields::{assert_has, built, json, section};
use super::{games, obstacles};

const PNG: &[u8] = b"\x89PNG of our own";

#[test]
fn a_new_unciv_terrain_is_drawn_as_its_model() {
    let folder = built("unciv/isles", "add Terrain {\n name like frequency\n steppe plains 50%\n}");
    let variants = &json(&folder, "TileSets/HexaRealm")["ruleVariants"];
    assert_eq!(variants["Steppe"], json!(["Plains"]), "{variants}");
    let climate =
        "Occurs at temperature between [-1] and [1] and humidity between [0.25] and [0.75]";
    assert_eq!(json(&folder, "Terrains")[0]["uniques"], json!([climate]));
}

#[test]
fn an_unciv_terrain_or_feature_must_say_how_common_it_is() {
    for table in ["Terrain {\n name food\n steppe 1", "Feature {\n name terrains\n heath plains"] {
        let folder = games(&format!("extends \"unciv/isles\"\nadd {table}\n}}"));
        assert_eq!(obstacles(&folder, "m.yield"), ["cannot_build m.yield:4"]);
        folder.run("build m.yield --out out").says("give it a `frequency`");
    }
}

#[test]
fn an_unciv_resource_is_generated_where_the_mod_puts_it() {
    let folder = built(
        "unciv/isles",
        "add Resource {\n name like terrains frequency\n reeds barley lakes 500%\n}",
    );
    let uniques = json!(["Generated on every [5] tiles <in [Lakes] tiles>"]);
    assert_eq!(json(&folder, "TileResources")[0]["uniques"], uniques);
}

#[test]
fn a_picture_that_the_mod_supplies_is_copied() {
    for (base, model, path) in [
        ("unciv/isles", "barley", "Images/ResourceIcons/Figs.png"),
        ("rules/isles", "berries", "resources/figs/own.png"),
    ] {
        let row =
            format!("add Resource {{\n name like picture\n figs {model} \"art/figs.png\"\n}}");
        let folder = games(&format!("extends \"{base}\"\n{row}"));
        folder.run("check m.yield").exits(1).says("there is no file `art/figs.png`");
        let run = folder.write("art/figs.png", PNG).run("build m.yield --out out").exits(0);
        assert!(!run.err.contains("no_picture"), "{}", run.err);
        assert_eq!(std::fs::read(folder.path("out").join(path)).unwrap(), PNG);
    }
}

#[test]
fn a_new_freecol_type_has_copies_of_its_models_pictures_and_a_name() {
    let folder = games(
        "extends \"rules/isles\"
         add Resource {\n name like title\n figs berries \"Wild figs\"\n}
         add Improvement {\n name like\n terrace hoe\n}",
    );
    // An installed FreeCol has pictures of its own for a plow.
    folder.edit("rules/isles/specification.xml", "improvement.plow", "improvement.hoe");
    folder.run("build m.yield --out lacking").exits(0).says("draw `figs` as a red X");
    let keys = "image.tileitem.model.resource.berries=art/berries.png\n\
                image.tile.model.improvement.hoe=art/hoe.png\n\
                image.miscicon.button.normal.hoe=art/hoe.png\n";
    folder.write("default/resources.properties", keys);
    for name in ["berries.png", "berries.size9.png", "hoe.png"] {
        folder.write(&format!("default/art/{name}"), name);
    }
    let run = folder.run("build m.yield --out out").exits(0);
    assert!(!run.err.contains("no_picture"), "{}", run.err);
    assert_eq!(
        folder.read("out/resources.properties"),
        "image.tileitem.model.resource.figs=resources/figs/berries.png\n\
         image.tile.model.improvement.terrace=resources/terrace/hoe.png\n\
         image.miscicon.button.normal.terrace=resources/terrace/button0/hoe.png\n"
    );
    assert_eq!(folder.read("out/resources/figs/berries.size9.png"), "berries.size9.png");
    let messages =
        Vec::from_iter(folder.read("out/ModMessages.properties").lines().map(Into::into));
    assert_has(&messages, &["model.resource.figs.name=Wild figs", "terraceAction.name=Terrace"]);
}

#[test]
fn a_freeciv_resources_frequency_is_its_share_of_a_terrains_list() {
    let folder = built(
        "tiny",
        "add Resource {\n name like frequency help\n wasps bees 200% \"They sting.\"\n}
         patch Terrain {\n name resources\n meadow _+wasps\n}",
    );
    let listed = "resources = \"Bees\", \"Wasps\", \"Wasps\"";
    assert_has(&section(&folder, "terrain", "terrain_meadow"), &[listed]);
    assert_has(&section(&folder, "terrain", "extra_wasps"), &["helptext = _(\"They sting.\")"]);
}

#[test]
fn a_freeciv_ruleset_is_in_the_clients_menu_under_its_own_name() {
    let folder = built("tiny", "patch Terrain {\n name food\n meadow 3\n}");
    assert_eq!(folder.read("out/out.serv"), "rulesetdir out\n");
    assert_has(&section(&folder, "game", "about"), &["name = _(\"m\")"]);
}
