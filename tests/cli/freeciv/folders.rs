//! Rulesets that are stacked on one another.

use super::Tiny;

#[test]
fn two_mods_that_replace_one_file_conflict() {
    let Tiny(folder) = Tiny::new();
    let terrain = folder.read("tiny/terrain.ruleset");
    let findings = |foods: [&str; 2]| {
        for (name, food) in ["one", "two"].into_iter().zip(foods) {
            folder.write(&format!("{name}/terrain.ruleset"), terrain.replace("food = 2", food));
        }
        folder.run("check tiny --mod one --mod two --format json").findings()
    };
    assert_eq!(findings(["food = 3", "food = 4"]), ["conflict:1"]);
    assert_eq!(findings(["food = 3", "food = 3"]), [""; 0]);
    assert_eq!(findings(["food = 2", "food = 4"]), [""; 0]);
}
