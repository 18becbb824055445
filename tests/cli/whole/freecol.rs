use std::io::Write;

use super::{assert_only, findings};
use crate::common::Folder;

fn with_mod(sections: &str) -> Folder {
    let folder = Folder::new().with("tests/fixtures/rules", "rules");
    folder.write("mods/m/mod.xml", "<mod id=\"m\"/>");
    folder.write(
        "mods/m/specification.xml",
        format!("<freecol-specification id=\"m\">\n{sections}\n</freecol-specification>"),
    );
    folder
}

fn unit(attributes: &str, inside: &str) -> String {
    format!(
        "<unit-types><unit-type id=\"model.unit.cook\" {attributes}>{inside}</unit-type></unit-types>"
    )
}

const STACK: &str = "rules/isles --mod mods/m";

#[test]
fn a_slip_in_any_section_is_one_finding() {
    let option = |it: &str| format!("<options><optionGroup id=\"g\">{it}</optionGroup></options>");
    for (sections, wanted) in [
        (unit("ofence=\"1\"", ""), "error specification.xml:2|did you mean `offence`"),
        (unit("price=\"1O\"", ""), "error specification.xml:2|not a whole number"),
        (unit("default-unit=\"yes\"", ""), "error specification.xml:2|reads `yes` as false"),
        (unit("", "<ability id=\"model.ability.demandTribue\"/>"), "error|`model.ability.demandTribute`"),
        (unit("", "<ability id=\"cooks\"/>"), "warning|does nothing"),
        (unit("", "<required-ability id=\"model.ability.pesron\"/>"), "error|`model.ability.person`"),
        (unit("", "<modifier id=\"model.modifier.ofence\" type=\"additive\" value=\"1\"/>"), "error|`model.modifier.offence`"),
        (unit("", "<limit id=\"l\" operator=\"less\"/>"), "error|unknown operator"),
        (unit("", "").replace("</unit-types>", "<unit-type id=\"model.unit.cook\"/></unit-types>"), "error|defined twice"),
        ("<nations><nation id=\"n\" nation-type=\"model.nationType.naval\"/></nations>".to_owned(), "error|crashes"),
        ("<nations><nation id=\"n\"/></nations>".to_owned(), "error|no `nation-type`|crashes"),
        ("<european-nation-types><european-nation-type id=\"t\" extends=\"nothing\"/></european-nation-types>".to_owned(), "error|1.0 abandons the mod here"),
        (option("<integerOption id=\"model.option.goodGovernmentLimitt\" value=\"1\"/>"), "|unknown option"),
    ] {
        assert_only(&with_mod(&sections), STACK, wanted);
    }
}

#[test]
fn a_mod_may_make_up_an_ability_that_it_asks_for() {
    let sections = unit("", "<ability id=\"cooks\"/><required-ability id=\"cooks\"/>");
    assert_eq!(findings(&with_mod(&sections), STACK), [""; 0]);
}

#[test]
fn an_id_of_the_wrong_kind_is_blamed_where_it_is_named() {
    let sections = format!(
        "{}\n<roles><role id=\"model.role.cook\"/></roles>",
        unit("skill-taught=\"model.role.cook\"", "")
    );
    let found = findings(&with_mod(&sections), STACK);
    assert!(
        found[0]
            .starts_with("error specification.xml:2 `model.role.cook` is a role, not a unit type"),
        "{found:#?}"
    );
}

#[test]
fn archives_that_java_cannot_read() {
    for (names, wanted) in [
        (["m\\mod.xml", "m\\readme.txt"], "error m.fmd|has `\\` in the path"),
        (["m/mod.xml", "m/LXsez.txt"], "error m.fmd|not in UTF-8"),
    ] {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for name in names {
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(b"<mod id=\"m\"/>").unwrap();
        }
        let mut bytes = archive.finish().unwrap().into_inner();
        while let Some(at) = bytes.windows(5).position(|it| it == b"LXsez") {
            bytes[at + 1] = 0x82;
        }
        let folder = with_mod("");
        let found = findings(folder.write("m.fmd", bytes), "rules/isles --mod m.fmd");
        let (start, words) = wanted.split_once('|').unwrap();
        assert!(found.iter().any(|it| it.starts_with(start) && it.contains(words)), "{found:#?}");
    }
}
