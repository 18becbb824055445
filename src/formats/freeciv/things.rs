//! A ruleset's terrains, extras, effects and the rest, with their names resolved.

use super::requirements::Requirement;
use super::sections::Section;
use super::values::{position, unknown_key};
use super::{Files, Version, words};
use crate::diagnostic::{Code, Finding, Findings, closest, slip_for};
use crate::formats::tree::snake_case;
use crate::source::{Name, Span};

pub const GOODS: [&str; 6] = ["food", "shield", "trade", "gold", "luxury", "science"];

/// A figure for each of [`GOODS`], where one is written.
pub type Figures = [Option<(i64, Span)>; 6];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectType {
    Mining,
    Irrigation,
    Add,
    Celebrate,
    Increase,
    Percent,
    Penalty,
    Punish,
}

const TILE_EFFECTS: [(&str, EffectType); 8] = [
    ("Mining_Pct", EffectType::Mining),
    ("Irrigation_Pct", EffectType::Irrigation),
    ("Output_Add_Tile", EffectType::Add),
    ("Output_Inc_Tile_Celebrate", EffectType::Celebrate),
    ("Output_Inc_Tile", EffectType::Increase),
    ("Output_Per_Tile", EffectType::Percent),
    ("Output_Penalty_Tile", EffectType::Penalty),
    ("Output_Tile_Punish_Pct", EffectType::Punish),
];

/// The keys that bear on yields in one sort of section. A terrain's are checked apart, in full.
fn yield_keys(prefix: &str) -> &'static [&'static str] {
    match prefix {
        "terrain_" => &[],
        "extra_" => &["rule_name", "flags", "reqs", "causes", "conflicts"],
        "building_" => &["rule_name", "obsolete_by", "genus"],
        "multiplier_" => &["rule_name", "default", "offset", "factor"],
        _ => &["rule_name", "flags"],
    }
}

/// Something with a name, and the section that declares it.
pub struct Thing<'a> {
    /// As the game's files spell it.
    pub title: Name,
    /// As yieldc spells it.
    pub name: String,
    pub section: &'a Section,
    pub flags: Vec<String>,
}

impl Thing<'_> {
    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|other| other.eq_ignore_ascii_case(flag))
    }
}

pub struct Terrain {
    pub is_water: bool,
    pub output: Figures,
    pub road_percent: Figures,
    pub irrigation: Option<(i64, Span)>,
    pub mining: Option<(i64, Span)>,
    /// Places among the extras.
    pub resources: Vec<usize>,
    /// The values of `TerrainAlter` that hold for it.
    pub alterations: Vec<&'static str>,
}

/// In the order of [`Extra::road`].
#[derive(Clone, Copy)]
pub enum RoadFigure {
    Constant,
    Increment,
    Percent,
}

#[derive(Default)]
pub struct Extra {
    pub causes: Vec<String>,
    pub requirements: Vec<Requirement>,
    pub conflicts: Vec<(usize, Span)>,
    pub resource: Option<Figures>,
    /// A road's constant increments, scaled increments and percentage bonuses.
    pub road: Option<[Figures; 3]>,
}

pub struct Effect<'a> {
    pub section: &'a Section,
    pub ty: EffectType,
    pub value: i64,
    pub multiplier: Option<usize>,
    pub requirements: Vec<Requirement>,
}

/// Each list of things has its details in a list of the same order.
pub struct Things<'a> {
    pub format: Version,
    pub terrains: Vec<Thing<'a>>,
    pub extras: Vec<Thing<'a>>,
    pub governments: Vec<Thing<'a>>,
    pub buildings: Vec<Thing<'a>>,
    pub techs: Vec<Thing<'a>>,
    pub multipliers: Vec<Thing<'a>>,
    pub terrain_flags: Vec<String>,
    pub terrain_details: Vec<Terrain>,
    pub extra_details: Vec<Extra>,
    pub obsolete_by: Vec<Vec<Requirement>>,
    pub effects: Vec<Effect<'a>>,
    pub center_minimum: Figures,
    /// Only if it is above 1.
    pub granularity: Option<(i64, Span)>,
    /// Something's name could not be read, so an unknown name may be its.
    pub has_nameless: bool,
}

fn with_prefix<'a>(sections: &'a [Section], prefix: &'a str) -> impl Iterator<Item = &'a Section> {
    sections.iter().filter(move |section| section.name.starts_with(prefix))
}

fn keys(pattern: &str) -> [String; 6] {
    GOODS.map(|good| pattern.replace('*', good))
}

fn figures(section: &Section, pattern: &str, findings: &mut Findings) -> Figures {
    keys(pattern).map(|key| section.integer(&key, findings))
}

/// The server passes over a section whose name starts wrongly.
fn misspelt_heading(section: &Section) -> Option<Finding> {
    let (prefix, rest) =
        section.name.split_at(section.name.find('_').unwrap_or(section.name.len()));
    let known = [
        "terrain",
        "extra",
        "resource",
        "road",
        "base",
        "civstyle",
        "building",
        "advance",
        "government",
        "multiplier",
    ];
    // `[governments]` is a section of its own.
    let meant =
        slip_for(prefix, &known).filter(|meant| rest.is_empty() == (*meant == "civstyle"))?;
    let finding = Finding::new(Code::GameQuirk, section.span, "the server ignores this section");
    let heading = format!("[{meant}{rest}]");
    Some(finding.help(format!("did you mean `{heading}`?")).fix(section.span, heading))
}

impl<'a> Things<'a> {
    pub fn read(files: &'a Files, format: Version, findings: &mut Findings) -> Self {
        let mut has_nameless = false;
        let mut named = |sections: &'a [Section], prefix: &'a str| {
            let mut things: Vec<Thing> = Vec::new();
            for section in with_prefix(sections, prefix) {
                section.check_slips(yield_keys(prefix), findings);
                let Some(title) = section.rule_name(findings) else {
                    has_nameless = true;
                    continue;
                };
                let name = snake_case(&title.text);
                if let Some(first) = things.iter().find(|other| other.name == name) {
                    let finding = Finding::new(
                        Code::GameName,
                        title.span,
                        format!("two things of one kind are called `{name}`"),
                    );
                    findings.push(
                        finding
                            .also(first.title.span, "the first")
                            .help("give one of them another `rule_name`"),
                    );
                    continue;
                }
                let flags =
                    section.texts("flags", findings).into_iter().map(|flag| flag.text).collect();
                things.push(Thing { title, name, section, flags });
            }
            things
        };
        let mut things = Things {
            format,
            terrains: named(&files.terrain, "terrain_"),
            extras: named(&files.terrain, "extra_"),
            governments: named(&files.governments, "government_"),
            buildings: named(&files.buildings, "building_"),
            techs: named(&files.techs, "advance_"),
            multipliers: named(&files.governments, "multiplier_"),
            terrain_flags: words::TERRAIN_FLAGS.split(' ').map(str::to_owned).collect(),
            terrain_details: Vec::new(),
            extra_details: Vec::new(),
            obsolete_by: Vec::new(),
            effects: Vec::new(),
            center_minimum: Figures::default(),
            granularity: None,
            has_nameless,
        };
        for control in files.terrain.iter().filter(|section| section.name == "control") {
            let declared =
                (0..).map_while(|row| control.text(&format!("flags{row}.name"), findings));
            things.terrain_flags.extend(
                declared.map(|flag| flag.text.rsplit(':').next().unwrap_or_default().to_owned()),
            );
        }
        let headed =
            [&files.terrain, &files.game, &files.buildings, &files.techs, &files.governments];
        findings.extend(headed.into_iter().flatten().filter_map(misspelt_heading));
        things.extra_details =
            things.extras.iter().map(|extra| things.extra(extra.section, findings)).collect();
        things.read_extra_roles(&files.terrain, findings);
        things.terrain_details =
            things.terrains.iter().map(|terrain| things.terrain(terrain, findings)).collect();
        things.obsolete_by = things
            .buildings
            .iter()
            .map(|building| things.requirements(building.section, "obsolete_by", findings))
            .collect();
        things.effects =
            files.effects.iter().filter_map(|section| things.effect(section, findings)).collect();
        if let Some(style) = files.game.iter().find(|section| section.name == "civstyle") {
            things.center_minimum = figures(style, "min_city_center_*", findings);
            things.granularity = style
                .integer("output_granularity", findings)
                .filter(|(size, _)| format > Version::V30 && *size > 1);
            let yields = keys("min_city_center_*");
            for (key, entry) in style.entries.iter().filter(|(key, _)| !yields.contains(key)) {
                let meant = closest(key, yields.iter().map(String::as_str));
                findings
                    .extend(meant.map(|meant| unknown_key(key, entry.key).suggest(key, [meant])));
            }
        }
        things
    }

    pub fn find(
        &self,
        name: &Name,
        noun: &str,
        among: &[Thing],
        findings: &mut Findings,
    ) -> Option<usize> {
        let mut unheard = Findings::default();
        position(
            name,
            noun,
            among.iter().map(|thing| thing.title.text.as_str()),
            if self.has_nameless { &mut unheard } else { findings },
        )
    }

    fn extra(&self, section: &Section, findings: &mut Findings) -> Extra {
        let conflicts = section.texts("conflicts", findings);
        Extra {
            causes: section
                .texts("causes", findings)
                .into_iter()
                .map(|cause| cause.text.to_lowercase())
                .collect(),
            conflicts: conflicts
                .iter()
                .filter_map(|other| {
                    Some((self.find(other, "extra", &self.extras, findings)?, other.span))
                })
                .collect(),
            requirements: self.requirements(section, "reqs", findings),
            ..Extra::default()
        }
    }

    /// The `[resource_…]`, `[road_…]` and `[base_…]` sections, each of which says more about an extra.
    fn read_extra_roles(&mut self, sections: &[Section], findings: &mut Findings) {
        let road_patterns = ["*_incr_const", "*_incr", "*_bonus"];
        for section in sections {
            let Some((role @ ("resource" | "road" | "base"), _)) = section.name.split_once('_')
            else {
                continue;
            };
            let name = section.required("extra", findings);
            self.has_nameless |= name.is_none();
            let Some(extra) =
                name.and_then(|name| self.find(&name, "extra", &self.extras, findings))
            else {
                continue;
            };
            self.extras[extra]
                .flags
                .extend(section.texts("flags", findings).into_iter().map(|flag| flag.text));
            if role == "resource" {
                section.check_keys(&keys("*"), &["extra", "identifier", "comment"], findings);
                self.extra_details[extra].resource = Some(figures(section, "*", findings));
            } else if role == "road" {
                let others: Vec<&str> = words::ROAD_KEYS.split(' ').chain(["extra"]).collect();
                section.check_keys(&road_patterns.map(keys).concat(), &others, findings);
                self.extra_details[extra].road =
                    Some(road_patterns.map(|pattern| figures(section, pattern, findings)));
            }
        }
    }

    fn terrain(&self, Thing { section, title, .. }: &Thing, findings: &mut Findings) -> Terrain {
        let named = "class flags resources irrigation_food_incr mining_shield_incr irrigation_result mining_result irrigation_time mining_time road_time";
        let yields: Vec<String> = [keys("*"), keys("road_*_incr_pct")]
            .concat()
            .into_iter()
            .chain(named.split(' ').map(str::to_owned))
            .collect();
        section.check_keys(&yields, &words::TERRAIN_KEYS.split(' ').collect::<Vec<_>>(), findings);
        for flag in section.texts("flags", findings) {
            position(
                &flag,
                "terrain flag",
                self.terrain_flags.iter().map(String::as_str),
                findings,
            );
        }
        let output = figures(section, "*", findings);
        for (_, span) in output.iter().flatten().filter(|(figure, _)| *figure < 0) {
            let finding =
                Finding::new(Code::GameValue, *span, "a terrain's yield can't be negative");
            findings.push(
                finding.help("write 0 here, and take output away with an `Output_Add_Tile` effect"),
            );
        }
        let resources = section
            .texts("resources", findings)
            .into_iter()
            .filter(|name| !name.text.eq_ignore_ascii_case("none"));
        let resources = resources.filter_map(|name| {
            let extra = self.find(&name, "resource", &self.extras, findings)?;
            if self.extra_details[extra].resource.is_none() && !findings.has_errors() {
                findings.push(
                    Finding::new(Code::GameName, name.span, format!("`{name}` is not a resource"))
                        .help("give it a `[resource_…]` section"),
                );
            }
            self.extra_details[extra].resource.map(|_| extra)
        });
        let resources = resources.collect();
        let mut allows = |job: &str| match self.format {
            Version::V30 if job == "irrigation" || job == "mining" => {
                section.text(&format!("{job}_result"), findings).is_some_and(|result| {
                    let is = |word: &str| result.text.eq_ignore_ascii_case(word);
                    if !["yes", "no", "none", ""].into_iter().any(is) {
                        self.find(&result, "terrain", &self.terrains, findings);
                    }
                    is("yes") || is(&title.text)
                })
            }
            _ => section.number(&format!("{job}_time"), findings) > 0,
        };
        let jobs = [
            ("CanIrrigate", "irrigation"),
            ("CanMine", "mining"),
            ("CanRoad", "road"),
            ("CanBase", "base"),
            ("CanPlace", "placing"),
        ];
        let alterations = jobs
            .into_iter()
            .filter(|(_, job)| allows(job))
            .map(|(alteration, _)| alteration)
            .collect();
        let class = section.required("class", findings).and_then(|class| {
            position(&class, "terrain class", ["Land", "Oceanic"].into_iter(), findings)
        });
        Terrain {
            is_water: class == Some(1),
            road_percent: figures(section, "road_*_incr_pct", findings),
            irrigation: section.integer("irrigation_food_incr", findings),
            mining: section.integer("mining_shield_incr", findings),
            output,
            resources,
            alterations,
        }
    }

    /// Checks any effect, and returns it if it bears on tiles.
    fn effect(&self, section: &'a Section, findings: &mut Findings) -> Option<Effect<'a>> {
        if !section.name.starts_with("effect_") {
            let finding =
                Finding::new(Code::GameQuirk, section.span, "the server ignores this section");
            findings.extend(
                section
                    .entries
                    .contains_key("type")
                    .then(|| finding.help("an effect's section name starts with `effect_`")),
            );
            return None;
        }
        section.check_keys(
            &["type", "value", "reqs", "multiplier"].map(str::to_owned),
            &["comment"],
            findings,
        );
        let types =
            TILE_EFFECTS.iter().map(|(name, _)| *name).chain(words::OTHER_EFFECTS.split(' '));
        let ty = section
            .required("type", findings)
            .and_then(|name| position(&name, "effect type", types, findings));
        let value = match section.entries.contains_key("value") {
            true => section.integer("value", findings).map(|(value, _)| value),
            false => Some(1),
        };
        let multiplier = section
            .text("multiplier", findings)
            .and_then(|name| self.find(&name, "multiplier", &self.multipliers, findings));
        let before = findings.iter().len();
        let requirements = self.requirements(section, "reqs", findings);
        let has_mistake = findings
            .iter()
            .skip(before)
            .any(|finding| finding.severity == crate::diagnostic::Severity::Error);
        let ty = TILE_EFFECTS.get(ty?)?.1;
        // With a requirement missing it would be another effect, whose lints would mislead.
        (!has_mistake && !section.is_damaged).then_some(Effect {
            section,
            ty,
            value: value?,
            multiplier,
            requirements,
        })
    }
}
