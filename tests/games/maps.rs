//! Real saves and maps, against the yields that their engines gave.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::common::{Folder, run};
use crate::{extra, games};

type Row = BTreeMap<String, String>;

fn rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn table(name: &str) -> Vec<Row> {
    rows(&std::fs::read_to_string(extra(&format!("maps/{name}.csv"))).unwrap())
}

fn number(text: &str) -> f64 {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    above.parse::<f64>().unwrap() / below.parse::<f64>().unwrap()
}

#[track_caller]
fn assert_tiles(wanted: &[Row], words: &str) {
    let found = rows(&run(&format!("map {words} --format csv")).exits(0).out);
    let place = |row: &Row| (row["x"].clone(), row["y"].clone());
    let found: BTreeMap<_, _> = found.iter().map(|row| (place(row), row)).collect();
    assert!(!wanted.is_empty());
    for row in wanted {
        let shared = found[&place(row)].iter().filter(|(key, _)| row.contains_key(*key));
        let shared = Vec::from_iter(shared);
        assert!(shared.len() >= 5);
        for (key, value) in shared {
            assert!((number(value) - number(&row[key])).abs() < 0.001, "{key} {value}: {row:?}");
        }
    }
}

fn files_in(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(format!("{}/{folder}", games())).unwrap();
    entries.map(|it| it.unwrap().path().display().to_string()).collect()
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn each_tile_gives_what_its_engine_gave() {
    let freeciv = format!("--data-path {}/freeciv", games());
    let unciv = format!("--data-path {}", extra("unciv-data"));
    for (name, file, more) in [
        ("freeciv/civ2civ3-iso-100-tiles", "freeciv/civ2civ3-iso-100.sav", freeciv.as_str()),
        ("freeciv/classic-hex-150-tiles", "freeciv/classic-hex-150.sav.xz", &freeciv),
        ("unciv/gnk-tiles", "unciv/gnk.save", &unciv),
        ("unciv/gnk-map-tiles", "unciv/gnk.map", &unciv),
        ("freecol/game", "freecol/game.fsg", ""),
    ] {
        assert_tiles(&table(name), &format!("{} {more}", extra(&format!("maps/{file}"))));
    }
    let freecol = format!("{}/freecol", games());
    let australia = "S_AustraliaOceania_Gilolat";
    assert_tiles(
        &table(&format!("freecol/{australia}")),
        &format!("{freecol}/maps/{australia}.fsm --data-path {freecol}"),
    );
    for odd in table("freecol/odd-tiles").chunk_by(|one, next| one["map"] == next["map"]) {
        let (map, rules) = (&odd[0]["map"], &odd[0]["rules"]);
        assert_tiles(odd, &format!("{freecol}/maps/{map}.fsm {freecol}/rules/{rules}"));
    }
}

/// What the page for a save draws.
fn picture(words: &str) -> Value {
    let folder = Folder::new();
    folder.run(&format!("map {words} --out map.html")).exits(0);
    let page = folder.read("map.html");
    let json = page.split_once("id=\"figures\">").unwrap().1.split_once("</script>").unwrap().0;
    serde_json::from_str::<Value>(json).unwrap()["picture"].take()
}

/// The words of a tile's title, as the table spells them.
fn parts(title: &str) -> BTreeSet<String> {
    let title = title.to_lowercase().replace(" with ", ", ").replace(" and ", ", ");
    title.split(", ").map(|it| it.replace(' ', "_")).filter(|it| it != "city_center").collect()
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn each_tile_has_what_freeciv_says_and_is_its_owners_and_its_citys() {
    for file in ["civ2civ3-iso-100.sav", "classic-hex-150.sav.xz"] {
        let (path, name) =
            (extra(&format!("maps/freeciv/{file}")), file.split('.').next().unwrap());
        let words = format!("{path} --data-path {}/freeciv", games());
        let (wanted, picture) = (table(&format!("freeciv/{name}-map")), picture(&words));
        let tiles = picture["tiles"].as_array().unwrap();
        assert_eq!(tiles.len(), 3 * wanted.len());
        let mut by_city = BTreeMap::<_, f64>::new();
        for (row, tile) in wanted.iter().zip(tiles.chunks(3)) {
            assert_eq!([&row["x"], &row["y"]], [&tile[0].to_string(), &tile[1].to_string()]);
            let sort = &picture["sorts"][tile[2].as_u64().unwrap() as usize];
            let all =
                ["terrain", "resource", "extras"].into_iter().flat_map(|it| row[it].split('+'));
            let all = all.filter(|it| *it != "none").map(str::to_owned).collect();
            assert_eq!(parts(sort["title"].as_str().unwrap()), all, "{row:?}");
            if row["worked_by"] != "none" {
                let amounts = sort["amounts"].as_array().unwrap();
                let worth: f64 = amounts.iter().map(|it| it.as_f64().unwrap()).sum();
                *by_city.entry(&row["worked_by"]).or_default() += worth;
            }
        }
        let summary = run(&format!("map {words} --all --format json")).exits(0).json();
        let row_of = |place: &Value| {
            let [x, y] = ["x", "y"].map(|axis| place[axis].to_string());
            wanted.iter().find(|row| row["x"] == x && row["y"] == y).unwrap()
        };
        let (cities, mut names) = (summary["cities"].as_array().unwrap(), BTreeMap::new());
        assert_eq!(cities.len(), by_city.len());
        for city in cities {
            assert_eq!(city["worth"].as_f64(), Some(by_city[&row_of(city)["worked_by"]]));
            let name = names.entry(&row_of(city)["owner"]).or_insert(&city["player"]);
            assert_eq!(**name, city["player"]);
        }
        for site in summary["sites"].as_array().unwrap() {
            let owner = names.get(&row_of(site)["owner"]).copied();
            assert_eq!(&site["player"], owner.unwrap_or(&Value::Null), "{site}");
        }
    }
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn a_colony_makes_what_its_engine_gave() {
    let summary = run(&format!("map {} --format json", extra("maps/freecol/game.fsg"))).json();
    let mut wanted = BTreeMap::<_, i64>::new();
    for row in table("freecol/game-colonies") {
        let good = row["good"].replace("grain", "food");
        *wanted.entry((row["colony"].clone(), good)).or_default() +=
            row["amount"].parse::<i64>().unwrap();
    }
    for ((colony, good), amount) in wanted {
        let city = summary["cities"].as_array().unwrap().iter().find(|it| it["name"] == *colony);
        assert_eq!(city.unwrap()["goods"][&good], amount, "{colony}, {good}");
    }
}

#[test]
#[ignore = "needs YIELDC_GAMES"]
fn every_scenario_and_map_opens() {
    let (scenarios, maps) = (files_in("freeciv/scenarios"), files_in("freecol/maps"));
    let maps = Vec::from_iter(maps.iter().filter(|it| it.ends_with(".fsm")));
    assert!(scenarios.len() >= 8 && maps.len() >= 8);
    for file in scenarios {
        let has_map = !file.ends_with("tutorial.sav.gz");
        let (code, words) = if has_map { (0, "from tiles") } else { (1, "has no map") };
        run(&format!("map {file} --data-path {}/freeciv", games())).exits(code).says(words);
    }
    for file in maps {
        run(&format!("map {file} --data-path {}/freecol", games())).exits(0).says("from tiles");
        run(&format!("map {file} col1")).exits(0).says("from tiles");
    }
}
