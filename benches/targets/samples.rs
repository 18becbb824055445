//! The large rulesets that several groups measure.

use std::path::{Path, PathBuf};

use crate::{CLASSIC, Fallible, project_file};

/// The effect types that take part in a tile's output.
const TILE_EFFECTS: [&str; 8] = [
    "Output_Add_Tile",
    "Output_Inc_Tile",
    "Output_Inc_Tile_Celebrate",
    "Output_Per_Tile",
    "Output_Penalty_Tile",
    "Output_Tile_Punish_Pct",
    "Mining_Pct",
    "Irrigation_Pct",
];

/// Each further copy of an effect waits for one of these.
const TECHS: [&str; 9] = [
    "Alphabet",
    "Banking",
    "Chemistry",
    "Currency",
    "Electricity",
    "Flight",
    "Medicine",
    "Physics",
    "Steel",
];

pub fn large(name: &str) -> String {
    project_file(&format!("tests/samples/large/{name}"))
}

/// A published Unciv ruleset, from the folder that `YIELDC_EXTRA` names.
pub fn unciv(name: &str) -> Fallible<String> {
    let extra = std::env::var("YIELDC_EXTRA").map_err(|_| "it needs YIELDC_EXTRA")?;
    Ok(format!("{extra}/unciv-data/{name}"))
}

/// Copies Freeciv's civ2civ3 to `copy`, with what `more` makes of its effects after them.
fn civ2civ3_with(copy: &Path, more: impl FnOnce(&str) -> String) -> Fallible<PathBuf> {
    std::fs::create_dir(copy)?;
    let installed = std::fs::read_dir(Path::new(CLASSIC).with_file_name("civ2civ3"));
    for entry in installed.map_err(|_| "it needs freeciv-data")? {
        let entry = entry?;
        std::fs::write(copy.join(entry.file_name()), std::fs::read(entry.path())?)?;
    }
    let path = copy.join("effects.ruleset");
    let effects = std::fs::read_to_string(&path)?;
    std::fs::write(path, format!("{effects}\n{}", more(&effects)))?;
    Ok(copy.to_owned())
}

pub fn civ2civ3_with_100_more_effects(copy: &Path) -> Fallible<PathBuf> {
    let more = std::fs::read_to_string(large("more-effects.ruleset"))?;
    civ2civ3_with(copy, |_| more)
}

pub fn civ2civ3_with_ten_times_its_tile_effects(copy: &Path) -> Fallible<PathBuf> {
    civ2civ3_with(copy, |effects| {
        let bears_on_tiles = |section: &&str| {
            TILE_EFFECTS.iter().any(|effect| section.contains(&format!("\"{effect}\"")))
        };
        let mut copies = String::new();
        for section in effects.split("\n[effect_").skip(1).filter(bears_on_tiles) {
            for tech in TECHS {
                let row = format!("\"Tech\", \"{tech}\", \"Player\"\n}}");
                copies += &format!("\n[effect_{tech}_{}", section.replacen('}', &row, 1));
            }
        }
        copies
    })
}
