//! `diff`, `doc` and `best`, whose cost must follow the size of the change.

use std::path::Path;

use crate::timing::{one_load, yieldc};
use crate::{CLASSIC, Outcome, report, samples};

/// An extension of Gods & Kings whose buildings each add to one sort of tile.
fn write_buildings(folder: &Path, count: usize) -> Outcome {
    let goods = ["Food", "Production", "Gold"];
    let tiles =
        ["Coast", "Plains", "Wheat", "Farm", "Iron", "Desert", "Mine", "Hill", "Forest", "River"];
    let building = |n: usize| {
        let (good, tile) = (goods[n % goods.len()], tiles[n % tiles.len()]);
        format!(
            r#"{{"name": "Hall {n}", "uniques": ["[+1 {good}] from [{tile}] tiles [in this city]"]}}"#
        )
    };
    std::fs::create_dir_all(folder.join("jsons"))?;
    let buildings: Vec<String> = (0..count).map(building).collect();
    Ok(std::fs::write(folder.join("jsons/Buildings.json"), format!("[{}]", buildings.join(",\n")))?)
}

/// A copy of a folder's files, with the first of some text in one of them replaced.
fn write_edited(from: &Path, to: &Path, file: &str, [old, new]: [&str; 2]) -> Outcome {
    std::fs::create_dir_all(to)?;
    for entry in std::fs::read_dir(from)? {
        let entry = entry?;
        if entry.path().is_file() {
            std::fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    let text = std::fs::read_to_string(to.join(file))?;
    assert!(text.contains(old), "{file} lacks {old}");
    Ok(std::fs::write(to.join(file), text.replacen(old, new, 1))?)
}

pub fn changes() -> Outcome {
    let (load, scratch) = (one_load()?, tempfile::tempdir()?);
    let path = |name: &str| scratch.path().join(name).to_string_lossy().into_owned();

    let compounded = samples::large("compounded.yield");
    std::fs::write(
        path("cell.yield"),
        format!("extends \"{compounded}\"\npatch Terrain {{\nname food\nt1 1\n}}\n"),
    )?;
    report("compounded percentages: check", yieldc(5, &["check", &compounded])?, load, "ms", 3.0);
    report(
        "compounded percentages: diff of one cell",
        yieldc(5, &["diff", &path("cell.yield")])?,
        load,
        "ms",
        3.0,
    );

    let lake = ["food                 = 1", "food                 = 2"];
    write_edited(Path::new(CLASSIC), Path::new(&path("classic")), "terrain.ruleset", lake)?;
    report(
        "classic: diff of one field",
        yieldc(10, &["diff", CLASSIC, &path("classic")])?,
        load,
        "ms",
        0.5,
    );

    let gnk = samples::unciv("gnk")?;
    write_edited(
        &Path::new(&gnk).join("jsons"),
        Path::new(&path("gnk/jsons")),
        "Terrains.json",
        ["\"food\": 2", "\"food\": 3"],
    )?;
    report(
        "Gods & Kings: diff of one field",
        yieldc(10, &["diff", &gnk, &path("gnk")])?,
        load,
        "ms",
        0.5,
    );

    let (few, many, page) = (path("few"), path("many"), path("page.html"));
    write_buildings(Path::new(&few), 300)?;
    write_buildings(Path::new(&many), 3000)?;
    for (command, rest) in [("diff", &[][..]), ("doc", &["--out", &page]), ("best", &["food"])] {
        let time =
            |folder: &str| yieldc(2, &[&[command, folder, "--data-path", &gnk], rest].concat());
        let usual = time(&few)?;
        report(&format!("300 buildings: {command}"), usual, load, "ms", 5.0);
        report("  with ten times as many", time(&many)?, usual, "ms", 20.0);
    }
    Ok(())
}
