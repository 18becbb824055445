//! `check` against Freeciv's own loader, on seeded one-line slips in the shipped rulesets.
//!
//! SLIPS, SLIP_SEED and SLIP_FILES make it another search. YIELDC_RULEUP names the `freeciv-ruleup` of another
//! version, whose data folder YIELDC_GAMES must then hold as `freeciv`.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use fastrand::Rng;

use crate::common::Folder;
use crate::games;

const REFUSAL: &str = "the server refuses to load the ruleset";
const RULESETS: [&str; 4] = ["classic", "civ2civ3", "sandbox", "alien"];
const FILES: &str = "terrain terrain effects effects units units buildings techs governments game \
    game cities styles nations ../nation/roman";

/// Words that are right somewhere. Those that only the converter takes, for 2.6's sake, are not here.
const WORDS: &str = "\
    |None|none|no|No|yes|Tile|Local|CAdjacent|Adjacent|City|Traderoute|Continent|Player|Team|\
    Alliance|World|Road|Base|Mine|Irrigation|Appear|River|Land|Oceanic|u| |NativeTile|Cardinal";

/// Each kind of requirement, with some names to try for it.
const REQUIREMENTS: &str = "\
    None:x Tech:Pottery|None|Never TechFlag:Bridge Gov:Anarchy|Monarchy Building:Palace|Temple|Colossus \
    BuildingGenus:GreatWonder|Improvement Terrain:Hills|Ocean TerrainClass:Land|Oceanic \
    TerrainFlag:NoCities|NoFortify TerrainAlter:CanMine|CanBase Extra:Road|Gold ExtraFlag:Refuel|River \
    RoadFlag:River|Refuel BaseFlag:NoAggressive CityTile:Center|Claimed|Worked Nation:Pirate|Atlantis \
    NationGroup:Barbarian|Ancient Nationality:Pirate UnitType:Settlers UnitFlag:IgTer|Horse|Cities \
    UnitClass:Land|Sea UnitClassFlag:ZOC|Airliftable UnitState:Transported|OnDomesticTile \
    OutputType:Food|Trade|Shields Specialist:elvis|taxman MinSize:0|3|x MinYear:-50|x MinCalFrag:0|3 \
    MinCulture:0|9 MinTechs:0|9 MinVeteran:0|1 MinMoveFrags:1|2|3 MinHitPoints:-1|5 Age:0|4 \
    MaxUnitsOnTile:-1|0|2 AI:Hard|Handicapped Style:European|Gothic Achievement:Literate|Clever \
    DiplRel:War|Peace|Foreign|Is~foreign|Has~embassy|Has~real~embassy Good:Goods|Silk Topology:Hex|Flat \
    Action:Attack|Fortify|Recycle~Unit ServerSetting:killstack|scorelog|xsize \
    CityStatus:OwnedByOriginal MinForeignPct:5 Activity:Fortified|Sentry";

const SHARED_KEYS: &str =
    "name rule_name causes extra native_to identifier compat_special roles flags";

const RANGES: [&str; 10] = [
    "Local",
    "Local",
    "Tile",
    "Adjacent",
    "City",
    "City",
    "Continent",
    "Player",
    "Player",
    "World",
];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn pick<'a>(list: &'a str, separator: char, random: &mut Rng) -> &'a str {
    random.choice(list.split(separator).collect::<Vec<_>>()).unwrap()
}

fn misspelt(word: &str, random: &mut Rng) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    let at = random.usize(..letters.len().max(1));
    match random.u8(..3) {
        0 if at + 1 < letters.len() => letters.swap(at, at + 1),
        1 if !letters.is_empty() => _ = letters.remove(at),
        _ => letters.insert(at, 'q'),
    }
    letters.into_iter().collect()
}

/// A line with one of its texts, numbers or signs changed.
fn altered(line: &str, other_line: &str, random: &mut Rng) -> String {
    let mut parts: Vec<String> = line.split('"').map(str::to_owned).collect();
    let text = 2 * random.usize(..(parts.len() / 2).max(1)) + 1;
    match (random.u8(..8), line.split_once('=')) {
        (0..=1, _) if text < parts.len() => parts[text] = misspelt(&parts[text], random),
        (2, _) if text < parts.len() => parts[text] = pick(WORDS, '|', random).to_owned(),
        (3, _) if text < parts.len() => {
            parts[text] = other_line.split('"').nth(text).unwrap_or_default().to_owned();
        }
        (0..=4, Some((key, _))) => {
            let value = pick("-1 0 7 99999 1.5 \"3\" TRUE word 'x' 5% 1,2", ' ', random);
            return format!("{key}= {value}");
        }
        (5, Some((key, value))) => return format!("{} ={value}", misspelt(key.trim(), random)),
        (0..=5, None) if line.starts_with('[') => return misspelt(line, random),
        (0..=5, None) => {
            return format!("{line}{}", pick(", FALSE|, TRUE, TRUE|,| }", '|', random));
        }
        _ => {
            let signs: Vec<_> =
                line.match_indices(['"', ',', '=', '{', '}', '[', ']', ')']).collect();
            let at = random.choice(signs).map_or(0, |(at, _)| at);
            return format!("{}{}", &line[..at], &line[at + 1..]);
        }
    }
    parts.join("\"")
}

fn new_effect(random: &mut Rng) -> String {
    let ty = pick("Output_Add_Tile Defend_Bonus Make_Content Victory", ' ', random);
    let mut text =
        format!("[effect_new]\ntype = \"{ty}\"\nvalue = {}\n", pick("1 1 5 -1", ' ', random));
    text += "reqs = { \"type\", \"name\", \"range\", \"present\", \"survives\"\n";
    let (mut kind, mut range) = ("", "");
    for row in 0..random.u8(1..3) {
        if row == 0 || random.u8(..4) == 0 {
            kind = pick(REQUIREMENTS, ' ', random);
        }
        if row == 0 || random.u8(..4) == 0 {
            range = random.choice(RANGES).unwrap();
        }
        let (kind, names) = kind.split_once(':').unwrap();
        let name = pick(names, '|', random).replace('~', " ");
        let (present, survives) = (random.u8(..3) > 0, random.u8(..8) == 0);
        text += &format!("\"{kind}\", \"{name}\", \"{range}\", {present}, {survives}\n");
    }
    text + "}"
}

struct Slip {
    file: String,
    text: String,
    /// The lines, counted from 1, of the section that holds it.
    section: std::ops::RangeInclusive<u64>,
    /// What it changes is something that other sections rely on, so the error may be there.
    is_far_reaching: bool,
    shown: String,
}

fn slip(ruleset: &Path, random: &mut Rng) -> Slip {
    let files = std::env::var("SLIP_FILES").unwrap_or(FILES.to_owned());
    let file = pick(&files, ' ', random).to_owned();
    let text = std::fs::read_to_string(ruleset.join(format!("{file}.ruleset"))).unwrap();
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let is_code = |line: &str| {
        line.trim_start().starts_with(['[', '"', '{', '}']) && !line.ends_with('\\')
            || line.starts_with(char::is_lowercase) && line.contains('=')
    };
    let code: Vec<usize> = (0..lines.len()).filter(|index| is_code(&lines[*index])).collect();
    let mut at = *random.choice(&code).unwrap();
    let before = lines[at].clone();
    let key = |line: &str| line.split(['=', '"']).next().unwrap().trim().to_owned();
    let alike: Vec<_> = code.iter().filter(|other| key(&lines[**other]) == key(&before)).collect();
    match random.u8(..10) {
        0..=4 if file == "effects" && random.u8(..5) > 0 => {
            at = lines.len();
            lines.push(new_effect(random));
        }
        0..=1 => lines[at].clear(),
        2 if random.bool() => lines[at] = format!("{before}\n{before}"),
        _ => lines[at] = altered(&before, &lines[*random.choice(alike).unwrap()], random),
    }
    let is_heading = |line: &String| line.starts_with('[');
    let first = lines[..=at].iter().rposition(is_heading).unwrap_or(0);
    let length = lines[at + 1..].iter().position(is_heading).unwrap_or(20);
    let is_shared = SHARED_KEYS.split(' ').any(|shared| shared == key(&before));
    Slip {
        section: first as u64 + 1..=(at + length + 2) as u64,
        // A mistake in a file that rulesets share is shown where this one includes it.
        is_far_reaching: is_shared
            || file.starts_with("..")
            || is_heading(&before)
            || ["[control]", "[datafile]"].contains(&lines[first].trim()),
        shown: format!("{file}.ruleset:{}: `{before}` became `{}`", at + 1, lines[at]),
        text: lines.join("\n") + "\n",
        file,
    }
}

/// A data folder with copies of the rulesets, and only a few nations, which take most of a load.
fn workshop() -> Folder {
    let (folder, data) = (Folder::new(), format!("{}/freeciv", games()));
    let names = RULESETS.map(|name| format!("'{data}/{name}'")).join(" ");
    folder
        .shell(&format!("cp -rL {names} '{data}/default' . && cp -rL '{data}/nation' ."))
        .exits(0);
    let list = folder.read("default/nationlist.ruleset");
    let is_kept = |line: &&str| !line.starts_with("*include") || line.contains("/roman.");
    let lines: Vec<&str> = list.lines().filter(is_kept).collect();
    folder.write("default/nationlist.ruleset", lines.join("\n") + "\n");
    folder
}

/// What `freeciv-ruleup` says against a ruleset, if it can't load it. It exits with 0 either way.
fn refusal(folder: &Folder, ruleset: &str) -> Option<String> {
    let program = std::env::var("YIELDC_RULEUP").unwrap_or("/usr/games/freeciv-ruleup".to_owned());
    let mut command = folder.command(&program);
    command.env("HOME", folder.path("")).env("LC_ALL", "C");
    command.env("FREECIV_DATA_PATH", format!(".:{}/freeciv", games()));
    let output = command.args(["-r", ruleset, "-o", "saved"]).output().expect(&program);
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let has_loaded = folder.path("saved").exists();
    _ = std::fs::remove_dir_all(folder.path("saved"));
    (!has_loaded).then_some(said)
}

/// Whether the loader refused the slip, or how `check` disagrees with it.
fn judge(folder: &Folder, ruleset: &str, slip: &Slip) -> Result<bool, String> {
    let refusal = refusal(folder, ruleset);
    let checked = folder.run(&format!("check {ruleset} --format json"));
    let errors: Vec<_> = checked.json()["diagnostics"].as_array().unwrap().clone();
    let errors: Vec<_> =
        errors.iter().filter(|error| error.to_string().contains(REFUSAL)).collect();
    let is_there = |error: &&serde_json::Value| {
        error["file"]
            .as_str()
            .unwrap()
            .ends_with(&format!("{}.ruleset", slip.file.trim_start_matches("..")))
            && slip.section.contains(&error["line"].as_u64().unwrap())
    };
    let said: Vec<_> =
        errors.iter().map(|error| format!("{} {}", error["line"], error["message"])).collect();
    match &refusal {
        None if errors.is_empty() => Ok(false),
        // 3.0's converter adds these rows itself, where its server refuses the ruleset.
        None if said.iter().all(|it| it.contains("every enabler of")) => Ok(false),
        None => Err(format!("it loads, but check says {said:?}")),
        Some(why) if errors.is_empty() || checked.code != 1 => {
            Err(format!("check misses this:\n{why}"))
        }
        Some(_) if slip.is_far_reaching || errors.iter().any(is_there) => Ok(true),
        Some(_) => Err(format!("the error is elsewhere: {said:?}")),
    }
}

#[test]
fn check_refuses_what_the_loader_refuses_and_nothing_else() {
    let (count, seed) = (setting("SLIPS", 200), setting("SLIP_SEED", 1));
    let (next, refused) = (AtomicU64::new(0), AtomicU64::new(0));
    let search = || {
        let folder = workshop();
        RULESETS.into_iter().for_each(|ruleset| assert_eq!(refusal(&folder, ruleset), None));
        let mut faults = Vec::new();
        while let round = next.fetch_add(1, Ordering::Relaxed)
            && round < count
        {
            let mut random = Rng::with_seed(seed << 32 | round);
            let ruleset = random.choice(RULESETS).unwrap();
            let slip = slip(&folder.path(ruleset), &mut random);
            let name = format!("{ruleset}/{}.ruleset", slip.file);
            let original = folder.read(&name);
            match judge(folder.write(&name, &slip.text), ruleset, &slip) {
                Ok(is_refused) => _ = refused.fetch_add(is_refused.into(), Ordering::Relaxed),
                Err(fault) => faults.push(format!("{ruleset}/{}\n  {fault}", slip.shown)),
            }
            folder.write(&name, original);
        }
        faults
    };
    let faults = std::thread::scope(|scope| {
        [scope.spawn(search), scope.spawn(search)].map(|half| half.join().unwrap()).concat()
    });
    assert!(faults.is_empty(), "{} of {count} slips:\n{}", faults.len(), faults.join("\n"));
    let refused = refused.into_inner();
    println!("the loader refused {refused} of {count} slips");
    assert!(refused > count / 5 && refused < count * 9 / 10, "{refused} of {count} were refused");
}

/// The installed nations are passed over where they can't matter, and that must hide nothing.
#[test]
fn mistakes_that_involve_the_installed_nations() {
    let need = |nation: &str| {
        format!(
            "[effect_new]\ntype = \"Make_Content\"\nreqs = {{ \"type\", \"name\", \"range\"\n\"Nation\", \"{nation}\", \"Player\"\n}}\n[effect_harbour]"
        )
    };
    let pirate = "*include \"nation/pirate.ruleset\"";
    for (file, old, new, is_refused) in [
        ("effects", "[effect_harbour]", need("Roman"), false),
        ("effects", "[effect_harbour]", need("Romman"), true),
        ("nations", pirate, String::new(), true),
        ("nations", pirate, format!("{pirate}\n*include \"nation/roman.ruleset\""), true),
    ] {
        let folder = Folder::new().with(&format!("{}/freeciv/classic", games()), "mine");
        let name = format!("mine/{file}.ruleset");
        folder.write(&name, folder.read(&name).replace(&format!("{old}\n"), &format!("{new}\n")));
        assert_eq!(refusal(&folder, "mine").is_some(), is_refused, "{new}");
        folder.run("check mine").exits(is_refused.into());
    }
}
