//! `check` of all of a mod's files, as their objects grow in number.

use std::path::Path;

use crate::timing::{one_load, yieldc};
use crate::{Outcome, report, samples};

/// An extension of Gods & Kings with this many buildings, and as many units.
fn write_extension(folder: &Path, count: usize) -> Outcome {
    let list = |one: &dyn Fn(usize) -> String| {
        format!("[{}]", (0..count).map(one).collect::<Vec<_>>().join(",\n"))
    };
    let building = |n: usize| {
        let earlier = if n == 0 { "Granary".to_owned() } else { format!("Hall {}", n / 2) };
        format!(
            r#"{{"name": "Hall {n}", "cost": 50, "requiredTech": "Pottery", "requiredBuilding": "{earlier}",
            "uniques": ["Free [Guard {n}] appears", "[+5]% Strength for cities <after discovering [Writing]>"]}}"#
        )
    };
    let unit = |n: usize| {
        format!(
            r#"{{"name": "Guard {n}", "unitType": "Sword", "cost": 40, "movement": 2, "strength": 8,
            "uniques": ["[+25]% Strength <vs [Mounted] units>", "Only available <if [Hall {n}] is constructed>"]}}"#
        )
    };
    std::fs::create_dir_all(folder.join("jsons"))?;
    std::fs::write(folder.join("jsons/Buildings.json"), list(&building))?;
    Ok(std::fs::write(folder.join("jsons/Units.json"), list(&unit))?)
}

pub fn checks() -> Outcome {
    let gnk = samples::unciv("gnk")?;
    report(
        "check of the whole of Gods & Kings",
        yieldc(10, &["check", &gnk])?,
        one_load()?,
        "ms",
        0.3,
    );
    let (scratch, mut times) = (tempfile::tempdir()?, Vec::new());
    for count in [500, 5000] {
        let folder = scratch.path().join(format!("halls{count}"));
        write_extension(&folder, count)?;
        times.push(yieldc(3, &["check", &folder.to_string_lossy(), "--data-path", &gnk])?);
    }
    report("check of 10,000 objects, against 1,000", times[1], times[0], "ms", 12.0);
    Ok(())
}
