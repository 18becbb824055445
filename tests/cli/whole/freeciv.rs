use super::{assert_only, findings};
use crate::common::Folder;

fn tiny() -> Folder {
    Folder::new().with("tests/fixtures/tiny", "tiny")
}

fn with(file: &str, more: &str) -> Folder {
    let (folder, name) = (tiny(), format!("tiny/{file}.ruleset"));
    folder.write(&name, format!("{}{more}\n", folder.read(&name)));
    folder
}

#[test]
fn a_slip_in_any_file_is_one_finding() {
    for (file, old, new, wanted) in [
        (
            "units",
            "tech_req = \"None\"",
            "tech_req = \"Raido\"",
            "error units|did you mean `Radio`|refuses",
        ),
        ("units", "firepower = 1", "firepower = 0", "error units|at least 1"),
        (
            "units",
            "hitpoints = 10",
            "hitpionts = 10",
            "error units|did you mean `hitpoints`|refuses",
        ),
        ("units", "transport_cap = 2", "transport_cap = 1", "error units|barbarians' boat"),
        ("governments", "Chief %s", "Chief", "error governments|one `%s`"),
        (
            "governments",
            "revolution = \"Tyranny",
            "revolution = \"Tyrany",
            "error governments|`Tyranny`",
        ),
        ("buildings", "upkeep = 0", "upkeep = 2", "error buildings|a wonder can't have an upkeep"),
        (
            "buildings",
            "build_cost = 100\nupkeep = 0\nsabotage = 0\n",
            "",
            "error buildings|`build_cost`, `upkeep` or `sabotage`",
        ),
        ("techs", "req1 = \"None\"", "req1 = \"Radio\"", "error techs|itself"),
        ("game", "\"Goal\"", "\"Gaol\"", "error game|did you mean `Goal`"),
        (
            "nations",
            "style = \"Plain\"",
            "style = \"Plaiin\"",
            "error nations|did you mean `Plain`",
        ),
        ("nations", "\"Harbour\"", "\"Harbour (medow)\"", "error nations|`medow`"),
        (
            "nations",
            "cities =",
            "trait_trader_max = 7\ncities =",
            "error nations|at least 50, but at most 7",
        ),
    ] {
        assert_only(tiny().edit(&format!("tiny/{file}.ruleset"), old, new), "tiny", wanted);
    }
}

#[test]
fn what_the_loader_lets_pass() {
    let idle = "[advance_idling]\nname = \"Idling\"\nreq1 = \"None\"\nreq2 = \"None\"";
    assert_only(&with("techs", idle), "tiny", "warning techs|`Idling` leads to nothing");
    let effect = "[effect_calm]\ntype = \"Unhappy_Factor\"\nvalue = 1\n\
                  reqs = { \"type\", \"name\", \"range\"\n\"MinSize\", \"3\", \"City\"\n}";
    assert_only(&with("effects", effect), "tiny", "warning effects|never applies");
    let late = "[building_mast]\nname = \"Mast\"\ngenus = \"Improvement\"\nbuild_cost = 1\nupkeep = 0\nsabotage = 0\n\
                reqs = { \"type\", \"name\", \"range\"\n\"Tech\", \"Radio\", \"Player\"\n}\n\
                obsolete_by = { \"type\", \"name\", \"range\"\n\"Tech\", \"Radio\", \"Player\"\n}";
    assert_only(&with("buildings", late), "tiny", "warning buildings|`Mast` can never be built");
}

#[test]
fn a_missing_file_is_never_ok() {
    let folder = tiny();
    assert_eq!(findings(&folder, "tiny"), [""; 0]);
    folder.shell("rm tiny/styles.ruleset").exits(0);
    assert_only(&folder, "tiny", "error tiny|no `styles.ruleset`");
    folder.shell("rm tiny/cities.ruleset tiny/nations.ruleset").exits(0);
    folder.run("check tiny").exits(0).says("not fully checked");
}

#[test]
fn eval_does_not_read_what_no_tile_needs() {
    let folder = tiny();
    folder.write("tiny/nations.ruleset", "[broken");
    assert_eq!(folder.run("eval tiny meadow food").exits(0).err, "");
    folder.run("check tiny").exits(1);
}
