//! Reads requirement lists and checks their kinds, names and ranges.

use super::sections::Section;
use super::things::{GOODS, Things};
use super::values::{position, unknown_key};
use super::{Version, words};
use crate::diagnostic::{Code, Finding, Findings, quoted_list};
use crate::source::{Name, Span};

const COLUMNS: [&str; 6] = ["type", "name", "range", "present", "survives", "quiet"];

/// What a requirement is about. The numbers are places in the lists of [`Things`].
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Good(usize),
    /// The terrains for which it holds.
    Terrains(Vec<usize>),
    Water(bool),
    /// A value of `TerrainAlter`.
    Alteration(&'static str),
    /// Any extra with the flag that the requirement names.
    ExtraFlag,
    /// Any of these.
    Extras(Vec<usize>),
    Techs(Vec<usize>),
    Government(usize),
    Building(usize),
    Center,
    Celebrating,
    CitySize(i64),
    /// The server never counts it as met, negated or not.
    Unmeetable,
    /// Something that no input stands for.
    Other,
}

#[derive(Clone, Debug)]
pub struct Requirement {
    pub subject: Subject,
    pub kind: &'static str,
    pub name: String,
    pub range: &'static str,
    /// Whether the subject alone settles it. If not, other tiles or cities can meet it too.
    pub is_local: bool,
    pub present: bool,
    pub span: Span,
}

impl Requirement {
    /// Whether its name belongs to a part of the ruleset that is not read.
    pub fn has_unchecked_name(&self) -> bool {
        self.subject == Subject::Other
            && !is_numeric(self.kind)
            && !["Tech", "Building", "CityTile"].contains(&self.kind)
    }
}

fn is_numeric(kind: &str) -> bool {
    kind.starts_with("Min") || kind.starts_with("Max") || kind.ends_with("Age")
}

impl Things<'_> {
    pub fn requirements(
        &self,
        section: &Section,
        table: &str,
        findings: &mut Findings,
    ) -> Vec<Requirement> {
        let rows = (0..)
            .take_while(|row| section.entries.contains_key(&format!("{table}{row}.type")))
            .count();
        for (key, entry) in &section.entries {
            let Some((row, column)) = key.strip_prefix(table).and_then(|rest| rest.split_once('.'))
            else {
                continue;
            };
            if !COLUMNS.contains(&column) {
                findings.push(
                    unknown_key(column, entry.key)
                        .suggest_or_list(column, "the columns are", COLUMNS)
                        .without_fix(),
                );
            } else if column == "type"
                && row.parse().is_ok_and(|row: usize| row > rows)
                && !section.is_damaged
            {
                let finding = Finding::new(
                    Code::GameValue,
                    entry.key,
                    format!(
                        "the server never reads this: the list ends where `{table}{rows}.type` is missing"
                    ),
                );
                findings.push(finding.help("number the requirements from 0 without a gap"));
            }
        }
        let most = if self.format == Version::V30 { 20 } else { 40 };
        if rows > most {
            findings.push(
                Finding::new(
                    Code::GameValue,
                    section.span,
                    format!(
                        "`{table}` has more than the {most} requirements that the server allows"
                    ),
                )
                .help("split it in two"),
            );
        }
        (0..rows)
            .filter_map(|row| self.requirement(section, &format!("{table}{row}"), findings))
            .collect()
    }

    fn requirement(
        &self,
        section: &Section,
        row: &str,
        findings: &mut Findings,
    ) -> Option<Requirement> {
        let key = |column: &str| format!("{row}.{column}");
        let written_kind = section.text(&key("type"), findings)?;
        let is_misspelt = section.entries.keys().any(|other| {
            other.strip_prefix(&key("")).is_some_and(|column| !COLUMNS.contains(&column))
        });
        let mut needed = |column: &str| {
            let finding = Finding::new(
                Code::GameValue,
                written_kind.span,
                format!("this requirement has no {column}"),
            )
            .help("each needs a type, a name and a range");
            findings.extend(
                (!section.entries.contains_key(&key(column)) && !is_misspelt).then_some(finding),
            );
            section.text(&key(column), findings)
        };
        let (name, written_range) = (needed("name"), needed("range"));
        let present = section.boolean(&key("present"), findings).unwrap_or(true);
        section.boolean(&key("survives"), findings);
        let mut word = |written: Option<&Name>, noun: &str, known: &'static str| {
            known.split(' ').nth(position(written?, noun, known.split(' '), findings)?)
        };
        let (kind, range) = (
            word(Some(&written_kind), "requirement type", words::REQUIREMENT_KINDS),
            word(written_range.as_ref(), "range", words::RANGES),
        );
        let (kind, name) = (kind?, name?);
        let subject = self.subject(kind, &name, findings);
        let (range, range_span) = (range?, written_range?.span);
        let spans = [written_kind.span, name.span, range_span];
        let span = spans.iter().min()?.to(*spans.iter().max()?);
        let requirement = Requirement {
            subject: subject?,
            kind,
            name: name.text,
            range,
            is_local: true,
            present,
            span,
        };
        self.in_range(requirement, range_span, section.name.starts_with("effect_"), findings)
    }

    fn subject(&self, kind: &str, name: &Name, findings: &mut Findings) -> Option<Subject> {
        let is = |word: &str| name.text.eq_ignore_ascii_case(word);
        let flagged = |things: &[super::things::Thing]| {
            (0..things.len()).filter(|index| things[*index].has_flag(&name.text)).collect()
        };
        Some(match kind {
            "OutputType" => {
                Subject::Good(position(name, "output type", GOODS.into_iter(), findings)?)
            }
            "Terrain" => {
                Subject::Terrains(vec![self.find(name, "terrain", &self.terrains, findings)?])
            }
            "TerrainClass" => Subject::Water(
                position(name, "terrain class", ["Land", "Oceanic"].into_iter(), findings)? == 1,
            ),
            "TerrainFlag" => {
                position(
                    name,
                    "terrain flag",
                    self.terrain_flags.iter().map(String::as_str),
                    findings,
                )?;
                Subject::Terrains(flagged(&self.terrains))
            }
            "TerrainAlter" => {
                let known = ["CanIrrigate", "CanMine", "CanRoad", "CanBase", "CanPlace"];
                let known = &known[..if self.format == Version::V32 { 5 } else { 3 }];
                Subject::Alteration(
                    known[position(name, "terrain alteration", known.iter().copied(), findings)?],
                )
            }
            "Extra" => Subject::Extras(vec![self.find(name, "extra", &self.extras, findings)?]),
            "ExtraFlag" | "RoadFlag" | "BaseFlag" => Subject::ExtraFlag,
            "Tech" if is("None") => Subject::Other,
            "Tech" => Subject::Techs(vec![self.find(name, "tech", &self.techs, findings)?]),
            "TechFlag" => Subject::Techs(flagged(&self.techs)),
            "Gov" => {
                Subject::Government(self.find(name, "government", &self.governments, findings)?)
            }
            "Building" => {
                Subject::Building(self.find(name, "building", &self.buildings, findings)?)
            }
            "CityTile" => {
                let known = [
                    "Center",
                    "Claimed",
                    "Extras Owned",
                    "Worked",
                    "Same Continent",
                    "Bordering Terrainclass Region",
                    "Bordering TClass Region",
                ];
                if position(name, "city tile state", known.into_iter(), findings)? == 0 {
                    Subject::Center
                } else {
                    Subject::Other
                }
            }
            "CityStatus" if is("Celebration") => Subject::Celebrating,
            "MinSize" => {
                let wrong = Finding::new(
                    Code::GameValue,
                    name.span,
                    format!("`{name}` is not a city size"),
                )
                .help("write a number from 1 to 255, in quotes");
                Subject::CitySize(findings.accept(
                    name.text.parse().ok().filter(|size| (1..=255).contains(size)).ok_or(wrong),
                )?)
            }
            _ if is_numeric(kind) && name.text.trim().parse::<i32>().is_err() => {
                let finding = Finding::new(
                    Code::GameValue,
                    name.span,
                    format!("`{kind}` takes a whole number, not `{name}`"),
                );
                findings.push(finding.help("write the number in quotes"));
                return None;
            }
            _ => Subject::Other,
        })
    }

    /// Checks the range, and works out whether the inputs can settle the requirement.
    fn in_range(
        &self,
        mut requirement: Requirement,
        at: Span,
        in_effect: bool,
        findings: &mut Findings,
    ) -> Option<Requirement> {
        let Requirement { kind, range, .. } = requirement;
        let tile = if self.format == Version::V32 { "Tile" } else { "Local" };
        let players = ["Player", "Team", "Alliance", "World"];
        let (local, wider): (Vec<&str>, &[&str]) = match (kind, &requirement.subject) {
            ("Extra" | "ExtraFlag" | "RoadFlag", _) if range == "Local" && tile != "Local" => {
                let finding = Finding::new(
                    Code::GameQuirk,
                    at,
                    "since Freeciv 3.2, an extra at `Local` range is never met on a tile",
                );
                findings.extend(
                    (in_effect && kind == "Extra")
                        .then(|| finding.help("write `\"Tile\"`").fix(at, "\"Tile\"")),
                );
                return Some(Requirement { subject: Subject::Unmeetable, ..requirement });
            }
            (
                "Terrain" | "TerrainClass" | "TerrainFlag" | "Extra" | "ExtraFlag" | "RoadFlag"
                | "BaseFlag",
                _,
            ) => (vec![tile], &["CAdjacent", "Adjacent", "City", "Traderoute"]),
            ("CityTile", _) => (vec![tile], &["CAdjacent", "Adjacent"]),
            ("TerrainAlter", _) => (vec![tile], &[]),
            ("OutputType", _) => (vec!["Local"], &[]),
            ("Gov", _) => (vec!["Player"], &[]),
            ("Tech" | "TechFlag", _) => (players.to_vec(), &["Local"]),
            ("MinSize", _) | (_, Subject::Celebrating) => (vec!["City"], &["Traderoute"]),
            (_, Subject::Building(building)) => {
                let genus = self.buildings[*building].section.text("genus", findings);
                let is_wonder =
                    genus.is_some_and(|genus| genus.text.to_lowercase().ends_with("wonder"));
                let wide = players.into_iter().chain(["Continent"]).filter(|_| is_wonder);
                (wide.chain(["City"]).collect(), &["Local", "Tile", "Traderoute"])
            }
            _ => return Some(requirement),
        };
        requirement.is_local = local.contains(&range);
        if range != "Traderoute"
            && matches!(requirement.subject, Subject::Building(_) | Subject::Techs(_))
            && !requirement.is_local
        {
            requirement.subject = Subject::Other;
        }
        if !requirement.is_local && !wider.contains(&range) {
            let allowed: Vec<&str> = local
                .into_iter()
                .chain(wider.iter().copied().filter(|range| *range != "Tile"))
                .collect();
            let finding = Finding::new(
                Code::GameValue,
                at,
                format!("`{}` can't be required at the range `{range}`", requirement.name),
            );
            findings.push(finding.help(format!("use {}", quoted_list(&allowed, "or"))));
            return None;
        }
        Some(requirement)
    }
}
