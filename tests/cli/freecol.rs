//! The FreeCol reader, on small files of our own.

mod conflicts;

use crate::common::Folder;

fn games() -> Folder {
    Folder::new().with("tests/fixtures", ".")
}

#[test]
fn freecol_merges_and_orders_modifiers() {
    let folder = games();
    let cases = [
        ("rules/small road expert lumber", 12),
        ("rules/small prime_timber rebels=50 sawyer lumber", 18),
        ("mods/richer prime_timber expert lumber", 24),
        ("rules/small --mod mods/richer food", 1),
        ("rules/small --rule center_yield food", 2),
    ];
    cases.into_iter().for_each(|(words, value)| {
        assert_eq!(folder.run(&format!("eval {words}")).out, format!("{value}\n"), "{words}")
    });
    folder.edit("mods/richer/specification.xml", "\"50\"", "\"1e2\"");
    folder.edit("rules/small/specification.xml", "unit.freeColonist\"/>", "unit.freeColonist\"/><unit-type id=\"model.unit.road\" expert-production=\"model.goods.grain\"/>");
    assert_eq!(folder.run("eval mods/richer prime_timber road expert lumber").out, "36\n");
    folder.edit("mods/richer/specification.xml", "pineWood\" preserve=\"true\"", "pineWood\"");
    assert_eq!(folder.run("eval mods/richer lumber").out, "0\n");
    folder
        .edit("mods/richer/mod.xml", "small", "lost")
        .run("check mods/richer")
        .exits(1)
        .says("--mod mods/richer");
}

#[test]
fn freecol_mistakes_that_the_engine_swallows_are_found() {
    let cases = [
        ("goods.grain", "goods.grian", "game_name:11"),
        ("unit.sawyer", "unit.sayer", "game_name:5"),
        ("model.unit.sawyer", "model.tile.pineWood", "game_quirk:5"),
        ("percentage", "percent", "game_value:4"),
        ("\"50\"", "\"half\"", "game_value:4"),
        (
            "</resource-types>",
            "<delete id=\"model.resource.lumber\"/></resource-types>",
            "game_quirk:8",
        ),
        (
            "<production><output goods-type=\"model.goods.grain\" value=\"1\"/></production>",
            "<production goods-type=\"model.goods.grain\" value=\"1\"/>",
            "game_quirk:11",
        ),
        ("</tile-type>", "", "game_syntax:13"),
        ("lumber\" preserve", "lumber\" preserv", "game_name:3"),
        ("pineWood\" preserve", "pineWood\" is-water=\"true\" preserve", "game_quirk:10"),
        ("<output", "<outptu", "game_quirk:11"),
        ("<production>", "<production unattended=\"yes\">", "game_value:11"),
    ];
    for (right, wrong, finding) in cases {
        assert_eq!(
            games()
                .edit("mods/richer/specification.xml", right, wrong)
                .run("check mods/richer --format json")
                .findings(),
            [finding],
            "{wrong}"
        );
    }
}

const RULES: &str = "rules/isles/specification.xml";
const LATER: &str = r#"<options><optionGroup id="gameOptions">
  <booleanOption id="model.option.mapDefinedStartingPositions" defaultValue="true"/></optionGroup>"#;
/// Lifts `berries food` from 6 to 16, if the engine gets to it.
const BERRIES: &str = r#"<resource-types><resource-type id="model.resource.berries" preserve="true">
<modifier id="model.goods.grain" index="11" type="additive" value="10"/>
</resource-type></resource-types>"#;

fn specification(sections: &str) -> String {
    format!("<freecol-specification id=\"m\">\n{sections}\n</freecol-specification>\n")
}

/// The fixtures, with a mod `mods/m` for `isles`. Its sections start on line 2.
fn with_mod(sections: &str) -> Folder {
    let folder = games();
    folder.write("mods/m/mod.xml", r#"<mod id="m" parent="isles"/>"#);
    folder.write("mods/m/specification.xml", specification(sections));
    folder
}

/// The same, with rules that are taken for those of 1.2.
fn with_later_mod(sections: &str) -> Folder {
    let folder = with_mod(sections);
    folder.edit(RULES, "<options>", LATER);
    folder
}

#[track_caller]
fn assert_values(folder: &Folder, ruleset: &str, cases: &[(&str, &str)]) {
    for (words, value) in cases {
        assert_eq!(
            folder.run(&format!("eval {ruleset} {words}")).exits(0).out.trim(),
            *value,
            "{words}"
        );
    }
}

fn findings(folder: &Folder) -> Vec<String> {
    folder.run("check mods/m --format json").findings()
}

fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut writer, text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn movement_defence_and_work_come_from_the_files() {
    let cases = [
        ("--rule move_cost grove", "5/3"),
        ("--rule move_cost grove colony", "5/3"),
        ("--rule move_cost grove colony from_road", "1/3"),
        ("--rule move_cost grove river=major from_river", "2/3"),
        ("--rule move_cost grove river=major from_river diagonal", "5/3"),
        ("--rule step_chance crag thirds_left=3", "1"),
        ("--rule step_chance crag thirds_left=3 thirds_spent=3", "0"),
        ("--rule defence grove fortified ambushed", "91/50"),
        ("--rule defence crag fortified", "5/2"),
        ("--rule defence grove stockade fortified", "63/20"),
        ("--rule defence keep fortified", "15/4"),
        ("--rule attack grove ambushed", "13/10"),
        ("--rule attack grove ambushed fortified", "1"),
        ("--rule clear.turns grove", "7"),
        ("--rule clear.turns grove hardy", "4"),
        ("--rule clear.resource grove berries", "berries"),
        ("--rule clear.resource grove teak", "none"),
        ("--rule plow.tools", "10"),
        ("--rule plow.tools tools=10", "0"),
        ("--rule plow.available tools=9", "no"),
        ("--rule build_road.available colony", "no"),
        ("--rule clearing_lumber grove lumber_mill", "18"),
        ("--rule clearing_lumber grove lumber_mill hardy", "37"),
    ];
    let folder = games();
    assert_values(&folder, "rules/isles", &cases);
    folder.run("check rules/isles --deny-warnings").exits(0).says("read as FreeCol 1.0");
    folder.run("plan rules/isles grove --format mermaid").exits(0).says("clear");
    folder.run("import rules/isles --out out").exits(0);
    folder.run("check out --deny-warnings").exits(0);
    folder.run("diff rules/isles out --exit-code").exits(0);
}

#[test]
fn diff_sees_a_change_to_any_of_them() {
    let cases = [
        ("basic-move-cost=\"5\"", "basic-move-cost=\"6\"", "move_cost"),
        ("movement-cost=\"2\"", "movement-cost=\"1\"", "move_cost"),
        ("value=\"30\"/>\n      <production>", "value=\"35\"/>\n      <production>", "defence"),
        ("value=\"40\"", "value=\"45\"", "defence"),
        ("basic-work-turns=\"7\"", "basic-work-turns=\"8\"", "build_road.turns"),
        ("add-work-turns=\"3\"", "add-work-turns=\"4\"", "clear.turns"),
        ("value=\"15\"", "value=\"16\"", "clearing_lumber"),
    ];
    for (old, new, rule) in cases {
        let folder = games().with("tests/fixtures/rules/isles", "rules/other");
        folder.edit("rules/other/specification.xml", old, new);
        folder.run("diff rules/isles rules/other --exit-code --all").exits(1).says(rule);
    }
}

#[test]
fn a_mod_can_add_a_job_and_defence_of_any_type() {
    let folder = with_mod(
        r#"<tile-types><tile-type id="model.tile.grove" preserve="true">
        <modifier id="model.modifier.defence" index="20" type="additive" value="1"/>
        </tile-type></tile-types>
        <tile-improvement-types>
        <tile-improvement-type id="model.improvement.replant" add-work-turns="6"
            required-improvement="model.improvement.plow">
          <worker id="model.unit.hardyPioneer"/>
          <tile-type-change from="model.tile.lea" to="model.tile.grove"/>
        </tile-improvement-type></tile-improvement-types>"#,
    );
    let cases = [
        ("--rule defence grove", "13/5"),
        ("--rule replant.available plowed", "no"),
        ("--rule replant.available hardy", "no"),
        ("--rule replant.turns plowed hardy", "5"),
        ("--rule replant.terrain plowed hardy", "grove"),
        ("--rule replant.plowed plowed hardy", "no"),
    ];
    assert_values(&folder, "mods/m", &cases);
    folder.run("check mods/m --deny-warnings").exits(0);
}

#[test]
fn each_version_merges_in_its_own_way() {
    let sections = r#"<goods-types><goods-type id="model.goods.grain" preserve-attributes="true"/></goods-types>
<resource-types><resource-type id="model.resource.teak" preserve="false">
  <modifier id="model.goods.lumber" index="40" type="additive" value="7"/>
</resource-type></resource-types>
<unit-types><unit-type id="model.unit.sawyer" extends="settler" expert-production="model.goods.lumber">
  <modifier id="model.goods.lumber" index="30" type="multiplicative" value="3"/>
</unit-type><unit-type id="model.unit.ranger" extends="settler"/></unit-types>"#;
    let questions = ["food", "grove teak lumber", "grove expert lumber", "grove ranger lumber"];
    let cases = |values: [&'static str; 4]| Vec::from_iter(questions.into_iter().zip(values));
    assert_values(&with_mod(sections), "mods/m", &cases(["0", "18", "36", "5"]));
    assert_eq!(findings(&with_mod(sections)), ["game_quirk:2", "game_quirk:6", "game_quirk:8"]);
    let later = with_later_mod(sections);
    assert_values(&later, "mods/m", &cases(["4", "13", "18", "6"]));
    later.run("check mods/m --deny-warnings").exits(0).says("read as FreeCol 1.2");
}

#[test]
fn what_1_0_abandons_a_mod_for_1_2_refuses_it_for() {
    let in_lea = |child: &str| {
        format!(
            r#"<tile-types><tile-type id="model.tile.lea" preserve="true">{child}</tile-type></tile-types>"#
        )
    };
    let faults = [
        (in_lea("<prodution/>"), "did you mean `production`?"),
        (in_lea("<note/>"), "can't hold the element `note`"),
        (in_lea("better"), "text between the tags"),
        (in_lea(r#"<resource type="model.goods.grain"/>"#), "is a goods type, not a resource"),
        (in_lea(r#"<modifier id="x" delete="true"><scope/></modifier>"#), "when it has `delete`"),
        (in_lea("<gen x=1/>"), "not well-formed"),
        (in_lea("<!-- a -- b -->"), "not well-formed"),
        (
            r#"<options><optionGroup id="g"><integerOption id="o"/></optionGroup></options>"#
                .into(),
            "no value",
        ),
    ];
    for (fault, words) in faults {
        let (early, late) = (format!("{fault}\n{BERRIES}"), format!("{BERRIES}\n{fault}"));
        let folder = with_mod(&early);
        assert_eq!(
            folder.run("eval mods/m berries food").says("yieldc check").out,
            "6\n",
            "{fault}"
        );
        folder.run("check mods/m").exits(1).says(words).says("abandons the mod");
        assert_eq!(findings(&folder).len(), 1, "{fault}");
        assert_values(&with_mod(&late), "mods/m", &[("berries food", "16")]);
        with_later_mod(&late).run("eval mods/m food").exits(1).says(words).says("refuses the mod");
    }
    let orphan = r#"<unit-types><unit-type id="model.unit.x" extends="setler"/></unit-types>"#;
    with_later_mod(orphan).run("eval mods/m food").exits(1).says("did you mean `settler`?");
}

#[test]
fn an_unknown_section_ends_a_file_only_in_1_0() {
    let sections = format!("<tile-typse><x/></tile-typse>\n{BERRIES}");
    assert_values(&with_mod(&sections), "mods/m", &[("berries food", "6")]);
    with_mod(&sections).run("check mods/m").exits(1).says("did you mean `tile-types`?");
    assert_values(&with_later_mod(&sections), "mods/m", &[("berries food", "16")]);
    with_later_mod(&sections).run("check mods/m").exits(0).says("skips the unknown section");
    let abilities = r#"<abilities><ability id="model.ability.hitpointsCombatModel"/></abilities>"#;
    with_later_mod(abilities).run("check mods/m --deny-warnings").exits(0);
}

#[test]
fn slips_that_the_engine_goes_on_after_stop_only_check() {
    let slips = [("\"10\"", "\"ten\"", "0"), ("\"11\"", "\"x\"", "16"), ("grain", "grian", "6")];
    for (right, wrong, value) in slips {
        let folder = with_mod(&BERRIES.replace(right, wrong));
        assert_values(&folder, "mods/m", &[("berries food", value)]);
        folder.run("check mods/m").exits(1);
    }
    let folder = with_mod("");
    let latin = specification(&format!("<!-- ? -->{BERRIES}")).into_bytes();
    let latin = latin.into_iter().map(|byte| if byte == b'?' { 0xe9 } else { byte });
    folder.write("mods/m/specification.xml", Vec::from_iter(latin));
    assert_eq!(findings(&folder), ["game_syntax:2"]);
}

#[test]
fn a_difficulty_named_at_the_top_applies_to_all() {
    let level = r#"<optionGroup id="model.difficulty.medium"><optionGroup id="model.difficulty.government">
<integerOption id="model.option.badGovernmentLimit" value="2"/></optionGroup></optionGroup>"#;
    let direct = with_mod(&format!("<options>{level}</options>"));
    assert_values(&direct, "mods/m population=3 food", &[("", "3"), ("viceroy", "3")]);
    assert_eq!(findings(&direct), ["game_quirk:2"]);
    let wrapped = with_mod(&format!(
        r#"<options><optionGroup id="difficultyLevels" recursive="false">{level}</optionGroup></options>"#
    ));
    assert_values(&wrapped, "mods/m population=3 food", &[("", "3"), ("viceroy", "4")]);
    assert_eq!(findings(&wrapped), [""; 0]);
}

#[test]
fn arithmetic_is_in_32_bit_floats() {
    // Near 12582912 a float holds only whole numbers, so 6.75 comes back as 7.
    let steps = [(11, "0.75"), (12, "12582912"), (13, "-12582912")].map(|(index, value)| {
        format!(
            r#"<modifier id="model.goods.grain" index="{index}" type="additive" value="{value}"/>"#
        )
    });
    let folder = with_mod(&format!(
        r#"<resource-types><resource-type id="model.resource.berries" preserve="true">{}</resource-type></resource-types>"#,
        steps.concat()
    ));
    assert_values(&folder, "mods/m", &[("berries food", "7")]);
    folder.run("import mods/m --out out").exits(0);
    assert_values(&folder, "out", &[("berries food", "7")]);
}

#[test]
fn a_mod_may_be_zipped_and_its_parent_may_be_a_mod() {
    let folder = games();
    let (descriptor, text) = (r#"<mod id="lower" parent="isles"/>"#, specification(BERRIES));
    folder.write(
        "mods/v2.fmd",
        zipped(&[("v2/mod.xml", descriptor), ("v2/specification.xml", &text)]),
    );
    folder.write("mods/upper/mod.xml", r#"<mod id="upper" parent="lower"/>"#);
    folder.write("mods/upper/specification.xml", text.replace("\"10\"", "\"100\""));
    assert_values(&folder, "mods/v2.fmd", &[("berries food", "16")]);
    folder
        .run("eval mods/v2.fmd berries food --explain")
        .says("mods/v2.fmd/v2/specification.xml:3");
    folder.run("diff mods/v2.fmd --exit-code").exits(1).says("From isles to v2").says("+10");
    for stack in ["mods/upper", "rules/isles --mod mods/upper", "mods/v2.fmd --mod mods/upper"] {
        assert_values(&folder, stack, &[("berries food", "116")]);
    }
    folder.run("check mods/upper --deny-warnings").exits(0);
    folder
        .run("diff mods/upper --exit-code")
        .exits(1)
        .says("From isles + v2 to upper")
        .says("+100");
    folder.write("mods/v2.fmd", zipped(&[("mod.xml", &descriptor.replace("isles", "upper"))]));
    folder.run("check mods/upper").exits(1).says("builds on itself");
}

#[test]
fn a_mod_that_the_game_will_not_list_is_refused() {
    let folder = with_mod(BERRIES);
    folder.write("mods/m/mod.xml", "<mod id=m/>");
    folder.run("eval rules/isles --mod mods/m food").exits(1).says("not well-formed");
    std::fs::remove_file(folder.path("mods/m/mod.xml")).unwrap();
    folder.run("eval rules/isles --mod mods/m food").exits(1).says("has no `mod.xml`");
    let archives = [
        (zipped(&[("read/me.txt", ""), ("m/mod.xml", "<mod/>")]), "won't find `m/mod.xml`"),
        (zipped(&[("../mod.xml", "<mod/>")]), "points outside"),
        (zipped(&[("specification.xml", &" ".repeat(33 << 20))]), "too large once unpacked"),
        (b"not a zip".to_vec(), "can't be read as a zip"),
    ];
    for (bytes, words) in archives {
        folder.write("a.fmd", bytes).run("check rules/isles --mod a.fmd").exits(1).says(words);
    }
}

#[test]
fn idle_modifiers_are_explained_and_can_be_allowed() {
    let idle = r#"<resource-types><resource-type id="model.resource.reeds">
  BEFORE
  <modifier id="model.goods.lumber" type="multiplicative"
            value="2"/> AFTER
</resource-type></resource-types>
<tile-types><tile-type id="model.tile.lea" preserve="true"><resource type="model.resource.reeds"/></tile-type></tile-types>"#;
    let with = |before, after| with_mod(&idle.replace("BEFORE", before).replace("AFTER", after));
    let allow = "<!-- allow(never_runs) for the picture -->";
    with("<!-- never_runs -->", "")
        .run("check mods/m")
        .says("`lea` has no lumber")
        .says("1 warning");
    assert_eq!(findings(&with(allow, "")), [""; 0]);
    assert_eq!(findings(&with("", allow)), [""; 0]);
    let building = r#"<building-types><building-type id="model.building.keep" preserve="true">
<modifier id="model.goods.grain" type="additive" value="5"/></building-type></building-types>"#;
    assert_eq!(findings(&with_mod(building)), ["game_quirk:3"]);
}

#[test]
fn terrain_and_resource_are_patched_as_in_any_game() {
    let folder = games();
    folder.write(
        "new.yield",
        "extends \"rules/isles\"\n\
         patch Terrain {\n name food move\n lea _+1 2\n crag 2 _\n}\n\
         patch Resource {\n name food lumber\n berries 5 1\n}\n\
         expect yield == 10 at berries food\n\
         expect center_yield == 7 at berries food\n\
         expect yield == 7 at grove berries lumber\n\
         expect yield == 2 at crag food\n\
         expect move_cost == 2\n",
    );
    folder.write(
        "released.yield",
        "extends \"rules/isles\"\n\
         add Resource { nuts }\n\
         patch Terrain {\n name resources\n lea berries+nuts\n}\n\
         patch Terrain as worked {\n name food\n lea 9\n}\n\
         patch yield {\n after berries_food { nutty: +terrain.worked[good] when nuts }\n}\n\
         expect yield == 18 at nuts food\n",
    );
    folder.run("check new.yield released.yield --deny-warnings").exits(0);
}

#[test]
fn a_released_yield_mod_may_bring_its_own_movement_and_defence() {
    let folder = games();
    folder.write(
        "own.yield",
        "extends \"rules/isles\"\n\
         enum Settlement { hut keep }\n\
         input settlement: Settlement = hut\n\
         columns Terrain {\n name move defence\n else 7 2\n}\n\
         rule defence {\n cover: +terrain.defence\n walled: +terrain.move when keep\n}\n\
         action plow {\n takes 1\n sets plowed = yes\n}\n",
    );
    assert_values(
        &folder,
        "own.yield",
        &[("--rule defence keep", "9"), ("--rule plow.turns", "1")],
    );
}

#[test]
fn the_engine_keeps_its_names() {
    let folder = with_mod(
        r#"<goods-types><goods-type id="model.goods.tools" is-farmed="true"/>
        <goods-type id="model.goods.water" is-farmed="true"/></goods-types>
        <resource-types><resource-type id="model.resource.stockade">
          <modifier id="model.goods.tools" type="additive" value="1"/></resource-type></resource-types>
        <tile-types><tile-type id="model.tile.lea" preserve="true"><resource type="model.resource.stockade"/>
          <production><output goods-type="model.goods.tools" value="2"/></production>
          <production><output goods-type="model.goods.water" value="8"/></production></tile-type></tile-types>
        <tile-improvement-types><tile-improvement-type id="model.improvement.fortified">
          <modifier id="model.goods.tools" type="additive" value="4"/>
        </tile-improvement-type></tile-improvement-types>"#,
    );
    let cases = [
        ("stockade has_fortified model_goods_tools", "7"),
        ("water", "8"),
        ("--rule defence fortified settlement=stockade", "63/20"),
        ("--rule plow.tools", "10"),
    ];
    assert_values(&folder, "mods/m", &cases);
}

#[test]
fn input_that_would_explode_is_refused() {
    let units = |unit: &dyn Fn(usize) -> String| {
        with_mod(&format!("<unit-types>{}</unit-types>", (1..=1000).map(unit).collect::<String>()))
    };
    let modifier = |n| format!(r#"<modifier id="model.goods.grain" type="additive" value="{n}"/>"#);
    let chain = units(&|n| {
        format!(r#"<unit-type id="u{n}" extends="u{}">{}</unit-type>"#, n - 1, modifier(n))
    });
    chain.run("check mods/m").exits(1).says("extend one another in a chain");
    let wide = units(&|n| match n {
        1 => format!(
            r#"<unit-type id="u">{}</unit-type>"#,
            (0..900).map(modifier).collect::<String>()
        ),
        _ => format!(r#"<unit-type id="u{n}" extends="u"/>"#),
    });
    wide.run("check mods/m").exits(1).says("each copy that `extends` makes");
    let folder = games();
    for n in 1..100 {
        let text = format!(r#"<freecol-specification extends="r{}"/>"#, n + 1);
        folder.write(&format!("rules/r{n}/specification.xml"), text);
    }
    folder.run("check rules/r1").exits(1).says("too many rule sets extend one another");
    folder
        .edit("rules/r3/specification.xml", "r4", "r2")
        .run("check rules/r1")
        .exits(1)
        .says("builds on itself");
}

#[test]
fn a_second_line_of_defensive_buildings_gets_a_warning() {
    let tower = |attributes: &str| {
        with_mod(&format!(
            r#"<building-types><building-type id="model.building.tower" {attributes}>
            <modifier id="model.modifier.defence" type="percentage" value="10"/>
            </building-type></building-types>"#
        ))
    };
    assert_eq!(findings(&tower("")), ["game_quirk:3"]);
    assert_eq!(findings(&tower(r#"upgrades-from="model.building.keep""#)), [""; 0]);
}

#[test]
fn a_map_may_have_what_the_generator_does_not_place() {
    let water = |id: &str, more: &str| {
        format!(
            r#"<tile-type id="model.tile.{id}" is-water="true" basic-move-cost="3">{more}
            <production><output goods-type="model.goods.grain" value="3"/></production></tile-type>"#
        )
    };
    let waters =
        water("sound", r#"<resource type="model.resource.berries"/>"#) + &water("deep", "");
    let folder = with_mod(&format!("<tile-types>{waters}</tile-types>"));
    let river = r#"natural="true" movement-cost="2">"#;
    folder.edit(RULES, river, &format!(r#"{river}<scope type="model.tile.lea"/>"#));
    assert_values(
        &folder,
        "mods/m",
        &[("grove river=major food", "3"), ("deep berries food", "5")],
    );
    for impossible in ["grove plowed", "deep teak", "crag berries"] {
        folder.run(&format!("eval mods/m {impossible} food")).exits(1);
    }
    folder.write("m.yield", "patch yield { after government { a: +1 food when berries } }");
    folder.run("build mods/m --mod m.yield --out out").exits(0);
    assert_values(&folder, "rules/isles --mod mods/m --mod out", &[("deep berries food", "6")]);
}

#[test]
fn a_mod_that_restates_a_little_of_everything_is_still_a_mod() {
    let folder = Folder::new().with("tests/fixtures/rules/isles", "data/rules/isles");
    folder.write("m/mod.xml", r#"<mod id="m" parent="isles"/>"#).write(
        "m/specification.xml",
        r#"<freecol-specification id="m">
             <goods-types><goods-type id="model.goods.figs" is-farmed="true"/></goods-types>
             <tile-types><tile-type id="model.tile.garden" basic-move-cost="3" basic-work-turns="3">
               <production><output goods-type="model.goods.grain" value="2"/></production>
               <production><output goods-type="model.goods.lumber" value="1"/></production>
               <production><output goods-type="model.goods.figs" value="4"/></production>
             </tile-type></tile-types>
             <unit-types><unit-type id="model.unit.gardener" extends="model.unit.freeColonist"/></unit-types>
           </freecol-specification>"#,
    );
    folder.run("diff m --data-path data").exits(0).says("From isles to m");
}
