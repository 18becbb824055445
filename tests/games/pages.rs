//! The pages of the shipped rulesets, against the cells that were read from their files.

use std::collections::BTreeSet;

use crate::common::page::{Page, key, members};
use crate::games;

#[test]
fn freeciv() {
    for name in ["alien", "civ1", "civ2", "civ2civ3", "classic", "multiplayer", "sandbox"] {
        let page = Page::of(&format!("{}/freeciv/{name}", games()));
        page.assert_found_where_listed();
        page.assert_work("Build mine", |_, row| {
            row["mine_turns"] != 0 && !members(&row["loses"]).contains(&"mine")
        });
        page.assert_work("Cultivate", |_, row| !members(&row["irrigates_to"]).is_empty());
    }
    let page = Page::of(&format!("{}/freeciv/civ2civ3", games()));
    assert!(page.column("Terrain", "Defence").contains(&("forest".to_owned(), "+25%".to_owned())));
}

#[test]
fn freecol() {
    for name in ["classic", "freecol"] {
        let page = Page::of(&format!("{}/freecol/rules/{name}", games()));
        page.assert_found_where_listed();
        page.assert_work("Clear", |_, row| !members(&row["clears_to"]).is_empty());
    }
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn unciv() {
    for name in ["gnk", "vanilla"] {
        let page =
            Page::of(&format!("{}/unciv-data/{name}", std::env::var("YIELDC_EXTRA").unwrap()));
        let resources = page.table("Resource");
        for (resource, places) in page.found_on() {
            let row = resources.iter().find(|(name, _)| key(name) == resource).unwrap().1;
            let listed: BTreeSet<String> =
                ["terrains", "features"].iter().flat_map(|it| members(&row[it])).map(key).collect();
            // A unique may keep a resource off some of what it lists.
            assert!(
                places.is_subset(&listed) && !places.is_empty(),
                "{resource}: {places:?}, {listed:?}"
            );
        }
        assert!(
            page.column("Resource", "Found on")
                .contains(&("bananas".to_owned(), "Jungle".to_owned()))
        );
        page.assert_improved_by("improved_by");
        for job in ["Build farm", "Build mine", "Build road"] {
            page.assert_work(job, |_, row| row["water"] == false && row["impassable"] == false);
        }
    }
}
