//! Loads a mod, and scores each tile of a small map by the most that an expert can make on it.

use yieldc::{Error, Loader};

const MAP: [[&str; 4]; 3] = [
    ["ocean", "plains", "prairie", "hills"],
    ["ocean", "savannah", "mixed_forest", "mountains"],
    ["sea_lane", "marsh", "prairie", "conifer_forest"],
];

fn main() -> Result<(), Error> {
    let the_mod = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/rich-prairie.yield");
    let ruleset = Loader::new("builtin:col1").with_mod(the_mod).load()?;

    // Names are resolved once, here. The loop below only uses the handles.
    let rule = ruleset.rule("yield")?.compile()?;
    let goods = ruleset
        .input("good")?
        .values()
        .map(|good| ruleset.setting(&format!("good={good}")))
        .collect::<Result<Vec<_>, _>>()?;
    let map = MAP
        .iter()
        .flatten()
        .map(|terrain| ruleset.setting(terrain))
        .collect::<Result<Vec<_>, _>>()?;
    let mut situation = ruleset.situation("expert")?;

    for row in map.chunks(MAP[0].len()) {
        for tile in row {
            situation.set(tile)?;
            let mut best = 0;
            for good in &goods {
                situation.set(good)?;
                best = best.max(rule.evaluate(&situation)?.as_integer().unwrap_or(0));
            }
            print!("{best:4}");
        }
        println!();
    }
    Ok(())
}
