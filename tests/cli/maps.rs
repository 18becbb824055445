//! Saved games and maps, on small ones of our own.

use std::io::Write;

use base64::Engine;
use fastrand::Rng;
use serde_json::Value;

use crate::common::Folder;

const SAVE: &str = include_str!("../fixtures/maps/tiny.sav");
const HEXES: &str = r#"{"mapParameters": {"mapSize": {"radius": 1}}, "tileList": [
    {"baseTerrain": "Plains"}, {"position": {"x": 1}, "baseTerrain": "Coast"},
    {"position": {"y": 1}, "baseTerrain": "Plains", "terrainFeatures": ["Grove"]},
    {"position": {"x": 1, "y": 1}, "baseTerrain": "Plains", "terrainFeatures": ["Hill"]}]}"#;

fn folder() -> Folder {
    let folder = Folder::new()
        .with("tests/fixtures/tiny", "tiny")
        .with("tests/fixtures/unciv/isles", "isles")
        .with("examples", "examples")
        .with("examples/maps", ".");
    folder.write("a.sav", SAVE).write("a.map", HEXES);
    folder
}

fn gzip(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

fn packings() -> [Vec<u8>; 3] {
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    bzip2.write_all(SAVE.as_bytes()).unwrap();
    let level = ruzstd::encoding::CompressionLevel::Fastest;
    [gzip(SAVE), bzip2.finish().unwrap(), ruzstd::encoding::compress_to_vec(SAVE.as_bytes(), level)]
}

fn tiles(folder: &Folder, words: &str) -> String {
    folder.run(&format!("map {words} --format csv")).exits(0).out
}

fn figure(tiles: &str, place: &str, good: &str) -> String {
    let column = tiles.lines().next().unwrap().split(',').position(|it| it == good).unwrap();
    let row = tiles.lines().find(|row| row.starts_with(&format!("{place},"))).unwrap();
    row.split(',').nth(column).unwrap().to_owned()
}

#[test]
fn a_tile_gives_what_its_situation_does() {
    let folder = folder();
    for (words, place, situation) in [
        ("a.sav --data-path .", "1,1", "tiny meadow irrigation"),
        ("a.sav --data-path .", "3,2", "tiny meadow bees"),
        ("a.sav tiny", "4,1", "tiny thicket"),
        ("a.map isles", "0,1", "isles plains grove"),
        ("a.map isles", "1,1", "isles plains hill"),
        ("island.xml col1", "6,9", "col1 prairie"),
    ] {
        let wanted = folder.run(&format!("eval {situation} food")).exits(0).out;
        assert_eq!(figure(&tiles(&folder, words), place, "food"), wanted.trim(), "{situation}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let folder = folder();
    let wanted = tiles(&folder, "a.sav tiny");
    for bytes in packings().into_iter().chain([SAVE.replace('\n', "\r\n").into_bytes()]) {
        assert_eq!(tiles(folder.write("b.sav", bytes), "b.sav tiny"), wanted);
    }
    folder.write("b.map", base64::engine::general_purpose::STANDARD.encode(gzip(HEXES)));
    assert_eq!(tiles(&folder, "b.map isles"), tiles(&folder, "a.map isles"));
}

#[test]
fn a_cut_or_huge_file_is_refused() {
    let folder = folder();
    for bytes in packings() {
        folder.write("b.sav", &bytes[..bytes.len() / 2]);
        folder.run("map b.sav tiny").exits(1).says("b.sav");
    }
    folder.write("b.sav", SAVE.replace("t0002=\"smtmmmms\"", "t0002=\"smt\""));
    folder.run("map b.sav tiny").exits(1).says("t0002");
    folder.write("b.sav", SAVE.replace("\"xsize\",8", "\"xsize\",80000000"));
    folder.run("map b.sav tiny").exits(1).says("limit");
}

#[test]
fn the_names_that_a_ruleset_lacks_are_one_error() {
    let folder = folder();
    folder.write("b.sav", SAVE.replace("Meadow", "Moor").replace("Bees", "Wasps"));
    let run = folder.run("map b.sav tiny").exits(1).says("Moor").says("Wasps");
    assert_eq!(run.err.matches("error").count(), 1, "{}", run.err);
}

#[test]
fn the_totals_are_the_sums_of_the_tiles() {
    let folder = folder();
    let all = tiles(&folder, "island.xml col1");
    let column = all.lines().next().unwrap().split(',').position(|it| it == "cotton").unwrap();
    let cell = |row: &str| row.split(',').nth(column).unwrap().parse::<i64>().unwrap_or_default();
    let summary = folder.run("map island.xml col1 --format json").exits(0).json();
    assert_eq!(summary["all"]["cotton"], Value::from(all.lines().skip(1).map(cell).sum::<i64>()));
}

#[test]
fn a_need_that_no_assignment_meets_is_said() {
    folder().run("map island.xml col1 --at 8,10 --workers 2 --need food=99").exits(1).says("food");
}

#[test]
fn a_name_from_the_file_stays_text_in_the_page() {
    let folder = folder();
    folder.edit("island.xml", "Newhaven", "&lt;/script&gt;&lt;b&gt;");
    folder.run("map island.xml col1 --out map.html").exits(0);
    let page = folder.read("map.html");
    assert!(page.contains("Port Amity") && !page.contains("</script><b>"));
}

#[test]
fn no_damage_ends_in_a_panic() {
    let (folder, mut random) = (folder(), Rng::with_seed(29));
    let island = folder.read("island.xml");
    for (text, ruleset) in [(SAVE, "tiny"), (HEXES, "isles"), (&island, "col1")] {
        for _ in 0..25 {
            let mut bytes = text.as_bytes().to_vec();
            let start = random.usize(..bytes.len());
            let end = bytes.len().min(start + random.usize(..12));
            let pieces = ["", "-1", "0", "99999999999", "\"", "\n", "{", "é"];
            bytes.splice(start..end, pieces[random.usize(..pieces.len())].bytes());
            let run = folder.write("b", bytes).run(&format!("map b {ruleset}"));
            assert!(
                !run.err.contains("panicked") && run.out.is_empty() != run.err.is_empty(),
                "{}",
                run.err
            );
        }
    }
}

#[test]
fn a_map_is_said_to_lack_a_new_resource() {
    let folder = folder();
    folder.write("m.yield", "extends \"isles\"\nadd Resource {\n name like\n saffron barley\n}");
    folder.run("diff m.yield --map a.map").exits(0).says("The map keeps its own tiles");
    let same = folder.run("diff isles isles --map a.map").exits(0);
    assert!(!same.out.contains("keeps its own"), "{}", same.out);
}
