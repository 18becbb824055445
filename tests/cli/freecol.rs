//! The FreeCol reader, on small files of our own.

use crate::common::Folder;

fn games() -> Folder {
    Folder::new().with("tests/fixtures", ".")
}

#[test]
fn freecol_merges_and_orders_modifiers() {
    let folder = games();
    let cases = [
        ("rules/small road expert lumber", 12),
        ("rules/small prime_timber rebels=50 sawyer lumber", 18),
        ("mods/richer prime_timber expert lumber", 24),
        ("rules/small --mod mods/richer food", 1),
        ("rules/small --rule center_yield food", 2),
    ];
    cases.into_iter().for_each(|(words, value)| {
        assert_eq!(folder.run(&format!("eval {words}")).out, format!("{value}\n"), "{words}")
    });
    folder.edit("mods/richer/specification.xml", "\"50\"", "\"1e2\"");
    folder.edit("rules/small/specification.xml", "unit.freeColonist\"/>", "unit.freeColonist\"/><unit-type id=\"model.unit.road\" expert-production=\"model.goods.grain\"/>");
    assert_eq!(folder.run("eval mods/richer prime_timber road expert lumber").out, "36\n");
    folder.edit("mods/richer/specification.xml", "pineWood\" preserve=\"true\"", "pineWood\"");
    assert_eq!(folder.run("eval mods/richer lumber").out, "0\n");
    folder
        .edit("mods/richer/mod.xml", "small", "lost")
        .run("check mods/richer")
        .exits(1)
        .says("--mod mods/richer");
}

#[test]
fn freecol_mistakes_that_the_engine_swallows_are_found() {
    let cases = [
        ("goods.grain", "goods.grian", "game_name:11"),
        ("unit.sawyer", "unit.sayer", "game_name:5"),
        ("model.unit.sawyer", "model.tile.pineWood", "game_quirk:5"),
        ("percentage", "percent", "game_value:4"),
        ("\"50\"", "\"half\"", "game_value:4"),
        (
            "</resource-types>",
            "<delete id=\"model.resource.lumber\"/></resource-types>",
            "game_quirk:8",
        ),
        (
            "<production><output goods-type=\"model.goods.grain\" value=\"1\"/></production>",
            "<production goods-type=\"model.goods.grain\" value=\"1\"/>",
            "game_quirk:11",
        ),
        ("</tile-type>", "", "game_syntax:13"),
        ("lumber\" preserve", "lumber\" preserv", "game_quirk:3"),
        ("pineWood\" preserve", "pineWood\" is-water=\"true\" preserve", "game_quirk:10"),
        ("<output", "<outptu", "game_quirk:11"),
        ("<production>", "<production unattended=\"yes\">", "game_quirk:11"),
    ];
    for (right, wrong, finding) in cases {
        assert_eq!(
            games()
                .edit("mods/richer/specification.xml", right, wrong)
                .run("check mods/richer --format json")
                .findings(),
            [finding],
            "{wrong}"
        );
    }
}
