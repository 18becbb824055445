//! Mods that undo one another, and modifiers that the engine picks among.

use super::{findings, specification, with_mod};
use crate::common::Folder;

fn two_mods(first: &str, second: &str) -> Folder {
    let folder = with_mod(first);
    folder.write("mods/n/mod.xml", r#"<mod id="n" parent="isles"/>"#);
    folder.write("mods/n/specification.xml", specification(second));
    folder
}

fn conflicts(folder: &Folder) -> usize {
    let found = folder.run("check rules/isles --mod mods/m --mod mods/n --format json").findings();
    found.iter().filter(|finding| finding.starts_with("conflict:")).count()
}

fn berries(attributes: &str, children: &str) -> String {
    format!(
        r#"<resource-types><resource-type id="model.resource.berries" {attributes}>{children}
        </resource-type></resource-types>"#
    )
}

fn grain(value: i32) -> String {
    format!(r#"<modifier id="model.goods.grain" index="11" type="additive" value="{value}"/>"#)
}

const PRESERVE: &str = r#"preserve="true""#;
const DELETE: &str = r#"<modifier id="model.goods.grain" delete="true"/>"#;

#[test]
fn a_mod_that_throws_away_anothers_change_conflicts() {
    let limit = |value: i32| {
        format!(
            r#"<options><optionGroup id="difficultyLevels" recursive="false">
            <optionGroup id="model.difficulty.medium"><optionGroup id="model.difficulty.government">
            <integerOption id="model.option.badGovernmentLimit" value="{value}"/>
            </optionGroup></optionGroup></optionGroup></options>"#
        )
    };
    let deletion = r#"<resource-types><delete id="model.resource.berries"/></resource-types>"#;
    let added = berries(PRESERVE, &grain(1));
    for (first, second, count) in [
        (added.clone(), berries("", &grain(2)), 1),
        (added.clone(), berries(PRESERVE, DELETE), 1),
        (added.clone(), deletion.to_owned(), 1),
        (berries(r#"maximum-value="5""#, ""), berries(r#"maximum-value="9""#, ""), 1),
        (limit(3), limit(4), 1),
        (limit(3), limit(3), 0),
        (added.clone(), berries(PRESERVE, &grain(2)), 0),
        (added.clone(), berries("", &(grain(1) + &grain(2))), 0),
    ] {
        let folder = two_mods(&first, &second);
        assert_eq!(conflicts(&folder), count, "{first}\n{second}");
        folder.edit("mods/n/mod.xml", "isles", "m");
        assert_eq!(conflicts(&folder), 0, "as its child: {second}");
    }
}

#[test]
fn an_improvement_has_one_modifier_for_a_good() {
    let plow = |children: &str| {
        with_mod(&format!(
            r#"<tile-improvement-types><tile-improvement-type id="model.improvement.plow" {PRESERVE}>
            {children}</tile-improvement-type></tile-improvement-types>"#
        ))
    };
    assert_eq!(findings(&plow(&grain(1))), ["conflict:3"]);
    plow(&grain(1)).run("check mods/m").says("picked by chance").says(DELETE);
    assert_eq!(findings(&plow(&format!("{DELETE}{}", grain(1)))), [""; 0]);
}
