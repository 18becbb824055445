//! The first pass over a ruleset: everything that has a name, so that the second can refer to it.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::vocabulary::{Vocabulary, unknown};
use super::{GOODS, MOST_ENTITIES};
use crate::diagnostic::{Code, Finding, slip_for};
use crate::formats::freeciv::UNIT_RULES;
use crate::formats::freeciv::files::dialect::{Dialect, has_old_flags};
use crate::formats::freeciv::files::folder::{Files, Folder};
use crate::formats::freeciv::files::log::{Log, Outcome};
use crate::formats::freeciv::files::syntax::{Section, SectionFile, Text, number};
use crate::formats::freeciv::files::words::{
    BUILDING_FLAGS, CLASS_FLAGS, EXTRA_FLAGS, OLD_CLASS_FLAGS, OLD_EXTRA_FLAGS, OLD_UNIT_FLAGS,
    TECH_FLAGS, TERRAIN_FLAGS, UNIT_FLAGS, Words,
};
use crate::formats::tree::{Member, Names, Tree, snake_case};

/// Something with a name, and the section that declares it.
#[derive(Clone)]
pub struct Entity<'a> {
    /// As the game's files spell it.
    pub title: Text<'a>,
    pub member: Member,
    pub section: &'a Section,
}

pub struct Index<'a> {
    pub noun: &'static str,
    pub entities: Vec<Entity<'a>>,
    /// A name could not be read, so an unknown one may be that.
    has_nameless: bool,
}

/// The names that only requirements refer to.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    Achievement,
    Counter,
    Goods,
    Nation,
    NationGroup,
    Specialist,
    Style,
}

pub struct Catalog<'a> {
    pub terrains: Index<'a>,
    pub extras: Index<'a>,
    pub governments: Index<'a>,
    pub buildings: Index<'a>,
    pub techs: Index<'a>,
    pub multipliers: Index<'a>,
    pub classes: Index<'a>,
    pub units: Index<'a>,
    pub terrain_flags: Vocabulary<'a>,
    pub extra_flags: Vocabulary<'a>,
    pub tech_flags: Vocabulary<'a>,
    pub unit_flags: Vocabulary<'a>,
    pub class_flags: Vocabulary<'a>,
    pub building_flags: Vocabulary<'a>,
    pub calendar_fragments: i64,
    files: &'a Files,
    folder: &'a Folder<'a>,
    /// Each is read when a requirement first needs it.
    side_files: SideFiles,
}

#[derive(Default)]
struct SideFiles {
    cities: OnceCell<Option<SectionFile>>,
    styles: OnceCell<Option<SectionFile>>,
    nation_groups: OnceCell<Option<SectionFile>>,
    nations: OnceCell<Option<SectionFile>>,
}

impl Entity<'_> {
    pub fn is_resource(&self) -> bool {
        self.member.kind == "Resource"
    }
}

impl Index<'_> {
    pub fn position(&self, name: Text) -> Option<usize> {
        let name = name.unqualified();
        self.entities.iter().position(|entity| name.is(entity.title.text))
    }

    pub fn find(&self, name: Text, outcome: Outcome, log: &mut Log) -> Option<usize> {
        let found = self.position(name);
        if found.is_none() && !self.has_nameless {
            let titles = self.entities.iter().map(|entity| entity.title.text);
            log.add(unknown(self.noun, name, titles, log), outcome);
        }
        found
    }
}

/// What other sections call this one's entity.
fn title_of(section: &Section) -> Option<Text<'_>> {
    section.peek("rule_name").or_else(|| section.peek("name")).map(Text::unqualified)
}

struct Cataloguer<'n> {
    dialect: Dialect,
    tree: &'n mut Tree,
    log: &'n mut Log,
    /// The members that a bare word on a command line could mean before there were units.
    settings: FxHashSet<String>,
}

impl Cataloguer<'_> {
    fn index<'a>(
        &mut self,
        noun: &'static str,
        sections: impl Iterator<Item = &'a Section>,
        kind_of: impl Fn(&Section, Text) -> &'static str,
    ) -> Result<Index<'a>, Finding> {
        let mut index = Index { noun, entities: Vec::new(), has_nameless: false };
        let mut firsts = FxHashMap::default();
        for (count, section) in sections.enumerate() {
            if count == MOST_ENTITIES {
                let what = format!("there are too many {noun} sections");
                return Err(Finding::over_limit(section.span, &what, MOST_ENTITIES));
            }
            let Some(title) = self.title(section, noun) else {
                index.has_nameless = true;
                continue;
            };
            let kind = kind_of(section, title);
            let prefix = section.name.split('_').next();
            let first =
                *firsts.entry((prefix, title.text.to_ascii_lowercase())).or_insert(title.span);
            if first != title.span {
                let message = format!("two of the {noun} sections are called `{title}`");
                self.log.loads(
                    Finding::new(Code::GameName, title.span, message)
                        .also(first, "the name always means this one")
                        .help("give one of them another `rule_name`"),
                );
            }
            index.entities.push(Entity { title, member: self.member(kind, title), section });
        }
        Ok(index)
    }

    fn title<'a>(&mut self, section: &'a Section, noun: &str) -> Option<Text<'a>> {
        let title = title_of(section);
        let is_vital = title.is_none() && !noun.starts_with("unit");
        section.text("rule_name", self.log);
        if section.text("name", self.log).is_none() {
            section.check_slip_for("name", self.log);
            let outcome = if is_vital { Outcome::Lost } else { Outcome::Refused };
            section.lacks("name", "\"…\"", outcome, self.log);
        }
        title
    }

    fn member(&mut self, kind: &'static str, title: Text) -> Member {
        let name = snake_case(title.text);
        match kind {
            "Unit" if self.settings.contains(&name) => {
                self.tree.names.member(kind, &[&format!("{name}_unit")])
            }
            "Unit" | "UnitClass" => self.tree.names.member(kind, &[&name]),
            // No type is made of these, so they take no name from anything else.
            "Policy" => Names::default().member(kind, &[&name]),
            _ => {
                let member = self.tree.names.member(kind, &[&name]);
                self.settings.insert(member.to_string());
                member
            }
        }
    }

    /// In 2.6 a resource is not an extra, and has its own name.
    fn extras<'a>(&mut self, files: &'a Files) -> Result<Index<'a>, Finding> {
        let resources = || files.terrain.with_prefix("resource_");
        let is_old =
            |section: &&Section| files.dialect == Dialect::V26 && section.entry("extra").is_none();
        let named = resources().filter_map(|section| section.peek("extra"));
        let named: FxHashSet<String> =
            named.map(|name| name.unqualified().text.to_ascii_lowercase()).collect();
        let sections = files.terrain.with_prefix("extra_").chain(resources().filter(is_old));
        self.index("extra", sections, |section, title| {
            let is_resource = section.name.starts_with("resource_")
                || named.contains(&title.text.to_ascii_lowercase());
            if is_resource { "Resource" } else { "Extra" }
        })
    }

    /// The engine's flags, those that it had before 3.0, and those that a table in `[control]` adds.
    fn flags<'a>(
        &mut self,
        words: &'static Words,
        old: &'static str,
        file: Option<&'a SectionFile>,
        table: &str,
    ) -> Vocabulary<'a> {
        let Some(file) = file else { return Vocabulary::declared(words.noun, None) };
        let dialect = self.dialect;
        let mut known = Vocabulary::of(words, dialect);
        if has_old_flags(file, dialect) {
            known.names.extend(old.split_terminator('|'));
        }
        let rows = file.section("control").map(|control| control.rows(table, "name"));
        let rows = rows.unwrap_or_default();
        let most = match (words.noun, dialect) {
            _ if dialect.is_open() => MOST_ENTITIES,
            ("terrain flag", Dialect::V31 | Dialect::V32) | ("extra flag", Dialect::V32) => 10,
            ("terrain flag" | "extra flag", _) => 8,
            _ => MOST_ENTITIES,
        };
        // The server drops the first one too many, and refuses the second.
        for (row, outcome) in rows.iter().skip(most).zip([Outcome::Loads, Outcome::Refused]) {
            let message = format!("a ruleset may declare only {most} {}s", words.noun);
            let finding = Finding::new(Code::GameValue, row.span, message);
            self.log.add(finding.help("remove some of them"), outcome);
        }
        for row in rows.into_iter().take(MOST_ENTITIES) {
            let Some(name) = row.text("name", self.log).map(Text::unqualified) else { continue };
            if known.has(name) && !dialect.is_open() && dialect != Dialect::V26 {
                let message = format!("there is a flag called `{name}` already");
                let finding = Finding::new(Code::GameName, name.span, message);
                self.log.refused(finding.help("remove this row, or give the flag another name"));
            }
            known.names.push(name.text);
        }
        known
    }
}

impl<'a> Catalog<'a> {
    pub fn read(
        files: &'a Files,
        folder: &'a Folder,
        tree: &mut Tree,
        log: &mut Log,
    ) -> Result<Self, Finding> {
        for section in files.all().into_iter().flat_map(SectionFile::sections) {
            check_heading(section, log);
        }
        let settings = GOODS.into_iter().map(str::to_owned).collect();
        let mut it = Cataloguer { dialect: files.dialect, tree, log, settings };
        let extras = it.extras(files)?;
        for good in GOODS {
            it.tree.names.keep(Member::ours("Good", good));
        }
        let mut index = |noun, file: &'a SectionFile, prefix, kind| {
            it.index(noun, file.with_prefix(prefix), |_, _| kind)
        };
        let terrains = index("terrain", &files.terrain, "terrain_", "Terrain")?;
        let governments = index("government", &files.governments, "government_", "Government")?;
        let buildings = index("building", &files.buildings, "building_", "Building")?;
        let techs = index("tech", &files.techs, "advance_", "Tech")?;
        let multipliers = index("multiplier", &files.governments, "multiplier_", "Policy")?;
        UNIT_RULES.iter().for_each(|source| it.tree.extend(source));

        let (terrain, units) = (Some(&files.terrain), files.units.as_ref());
        let unit_sections =
            |prefix| units.into_iter().flat_map(move |file| file.with_prefix(prefix));
        let calendar = files.game.section("calendar");
        Ok(Catalog {
            extras,
            terrains,
            governments,
            buildings,
            techs,
            multipliers,
            classes: it.index("unit class", unit_sections("unitclass_"), |_, _| "UnitClass")?,
            units: it.index("unit type", unit_sections("unit_"), |_, _| "Unit")?,
            terrain_flags: it.flags(&TERRAIN_FLAGS, "", terrain, "flags"),
            extra_flags: it.flags(&EXTRA_FLAGS, OLD_EXTRA_FLAGS, terrain, "extra_flags"),
            tech_flags: it.flags(&TECH_FLAGS, "", Some(&files.techs), "flags"),
            unit_flags: it.flags(&UNIT_FLAGS, OLD_UNIT_FLAGS, units, "flags"),
            class_flags: it.flags(&CLASS_FLAGS, OLD_CLASS_FLAGS, units, "class_flags"),
            building_flags: it.flags(&BUILDING_FLAGS, "", Some(&files.buildings), "building_flags"),
            calendar_fragments: number(calendar.and_then(|keys| keys.integer("fragments", it.log))),
            files,
            folder,
            side_files: SideFiles::default(),
        })
    }

    pub fn has_units(&self) -> bool {
        !self.units.entities.is_empty() && !self.classes.entities.is_empty()
    }

    /// A resource by name. In 2.6 an extra may have the same one.
    pub fn resource(&self, name: Text, outcome: Outcome, log: &mut Log) -> Option<usize> {
        let mut entities = self.extras.entities.iter();
        let title = name.unqualified();
        let found = entities.position(|entity| entity.is_resource() && title.is(entity.title.text));
        found.or_else(|| self.extras.find(name, outcome, log))
    }

    pub fn listing(&self, listing: Listing, wanted: Text) -> Vocabulary<'_> {
        let (game, side) = (Some(&self.files.game), &self.side_files);
        let read = |cell, name, has_nations| {
            OnceCell::get_or_init(cell, || self.folder.side_file(name, has_nations)).as_ref()
        };
        let declared = |noun, file: Option<_>, prefix| {
            let titles = |file| {
                let sections = SectionFile::with_prefix(file, prefix);
                sections.filter_map(|section| Some(title_of(section)?.text)).collect()
            };
            Vocabulary::declared(noun, file.map(titles))
        };
        let of_nations = |noun, prefix| {
            let few = declared(noun, read(&side.nation_groups, "nations", false), prefix);
            if few.has(wanted) || !few.is_known() {
                return few;
            }
            declared(noun, read(&side.nations, "nations", true), prefix)
        };
        match listing {
            Listing::Achievement => declared("achievement", game, "achievement_"),
            Listing::Counter => declared("counter", game, "counter_"),
            Listing::Goods => declared("trade good", game, "goods_"),
            Listing::Nation => of_nations("nation", "nation"),
            Listing::NationGroup => of_nations("nation group", "ngroup"),
            Listing::Specialist => {
                declared("specialist", read(&side.cities, "cities", false), "specialist_")
            }
            Listing::Style => declared("style", read(&side.styles, "styles", false), "style_"),
        }
    }
}

/// The server passes over a section whose name starts wrongly.
fn check_heading(section: &Section, log: &mut Log) {
    const ALONE: [&str; 3] = ["civstyle", "parameters", "control"];
    const PREFIXES: [&str; 11] = [
        "terrain",
        "extra",
        "resource",
        "road",
        "base",
        "building",
        "advance",
        "government",
        "multiplier",
        "unitclass",
        "unit",
    ];
    let (start, rest) = section.name.split_at(section.name.find('_').unwrap_or(section.name.len()));
    if PREFIXES.contains(&start) || start == "effect" {
        return;
    }
    // `[governments]` is a section of its own.
    let known = if rest.is_empty() { &ALONE[..] } else { &PREFIXES };
    let Some(meant) = slip_for(start, known) else { return };
    let heading = format!("[{meant}{rest}]");
    log.loads(
        Finding::new(Code::GameQuirk, section.span, "the server ignores this section")
            .help(format!("did you mean `{heading}`?"))
            .fix(section.span, heading),
    );
}
