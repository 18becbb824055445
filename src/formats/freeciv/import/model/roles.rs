//! The `[resource_…]`, `[road_…]` and `[base_…]` sections, each of which says more about an extra.

use rustc_hash::FxHashMap;

use super::lists::Logic;
use super::{Extra, Figures, Loader, NameSet, Ruleset, good_keys};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::files::log::Outcome;
use crate::formats::freeciv::files::syntax::{Figure, KnownKeys, Section};
use crate::formats::freeciv::files::words;
use crate::source::Span;

const MOST_RESOURCES_BEFORE_3_2: usize = 48;
const ROAD_PATTERNS: [&str; 3] = ["*_incr_const", "*_incr", "*_bonus"];

pub struct Resource<'a> {
    /// The one that the server takes its figures from.
    pub section: &'a Section,
    pub output: Figures,
}

pub struct Road<'a> {
    pub section: &'a Section,
    pub flags: NameSet<'a>,
    /// Added as it is.
    pub constant: Figures,
    /// Added after the terrain's percentage of it is taken.
    pub increment: Figures,
    pub percent: Figures,
    /// In fragments of a move. Below 0, the road is no help.
    pub move_cost: Figure,
    pub move_mode: MoveMode,
    /// The other roads that a step onto it may come from, each with the place that names it.
    pub integrates: Vec<(usize, Span)>,
}

/// What a road does for a diagonal step.
#[derive(Clone, Copy, PartialEq)]
pub enum MoveMode {
    FastAlways,
    /// It is no help.
    Cardinal,
    /// It costs double, if the road goes round the corner.
    Relaxed,
}

pub struct Base<'a> {
    pub flags: NameSet<'a>,
    pub claims_land: bool,
}

/// A section, and the extra that it names.
struct Role<'a> {
    section: &'a Section,
    extra: Option<usize>,
}

impl<'a> Loader<'a, '_> {
    pub(super) fn read_roles(&mut self, extras: &mut [Extra<'a>]) {
        self.resources(extras);
        let mut specials = FxHashMap::default();
        let per_good = ROAD_PATTERNS.map(good_keys).concat();
        let mut read = vec!["extra", "flags", "move_cost", "move_mode", "integrates"];
        read.extend(per_good.iter().map(String::as_str));
        let known = self.known(&read, &["compat_special", "first_reqs", "gui_type", "comment"]);
        for Role { section, extra } in self.roles("Road", &known, extras) {
            let road = self.road(section, &mut specials);
            if let Some(extra) = extra {
                extras[extra].road = Some(road);
            }
        }
        self.check_integration(extras);
        let known = KnownKeys { read: &["extra", "gui_type", "border_sq"], others: None };
        for Role { section, extra } in self.roles("Base", &known, extras) {
            let base = self.base(section);
            if let Some(extra) = extra {
                extras[extra].base = Some(base);
            }
        }
    }

    fn known<'k>(&self, read: &'k [&'k str], others: &'k [&'k str]) -> KnownKeys<'k> {
        KnownKeys { read, others: (!self.dialect.is_open()).then_some(others) }
    }

    /// The sections for one cause. Each extra with the cause must have one, and no other may.
    fn roles(&mut self, cause: &str, known: &KnownKeys, extras: &[Extra<'a>]) -> Vec<Role<'a>> {
        let prefix = format!("{}_", cause.to_lowercase());
        let sections = self.files.terrain.sections().filter(|it| it.name.starts_with(&prefix));
        let mut roles = Vec::new();
        for section in sections {
            section.check_keys(known, self.log);
            // A resource of 2.6 is its own extra.
            let is_own = |extra: &Extra| std::ptr::eq(extra.entity.section, section);
            if let Some(extra) = extras.iter().position(is_own) {
                roles.push(Role { section, extra: Some(extra) });
                continue;
            }
            let name = section.required_text("extra", Outcome::Lost, self.log);
            let extra =
                name.and_then(|name| self.catalog.extras.find(name, Outcome::Lost, self.log));
            if let (Some(name), Some(extra)) = (name, extra) {
                self.check_cause(&extras[extra], cause, name.span);
            }
            roles.push(Role { section, extra });
        }
        let is_whole = roles.iter().all(|role| role.extra.is_some());
        for (index, extra) in extras.iter().enumerate().filter(|_| is_whole) {
            if extra.causes.has(cause) && roles.iter().all(|role| role.extra != Some(index)) {
                let (title, span) = (extra.entity.title, extra.entity.section.place_of("causes"));
                let message =
                    format!("`{title}` has the cause {cause}, but no `[{prefix}…]` section");
                self.log.refused(
                    Finding::new(Code::GameValue, span, message)
                        .help(format!("add one, with `extra = \"{title}\"`")),
                );
            }
        }
        roles
    }

    fn check_cause(&mut self, extra: &Extra, cause: &str, named_at: Span) {
        let section = extra.entity.section;
        let written = section.entry("causes").map_or(0, |entry| entry.values.len());
        let has_wrong_cause = written > extra.causes.0.len();
        if extra.causes.has(cause)
            || self.log.blame(section.span, "causes", Outcome::Refused)
            || has_wrong_cause
            || section.is_damaged
        {
            return;
        }
        let message = format!("`{}` does not have the cause {cause}", extra.entity.title);
        self.log.refused(
            Finding::new(Code::GameValue, section.place_of("causes"), message)
                .also(named_at, "but this section is for it")
                .help(format!("add \"{cause}\" to its `causes`")),
        );
    }

    fn resources(&mut self, extras: &mut [Extra<'a>]) {
        let per_good = good_keys("*");
        let mut read = vec!["extra", "identifier"];
        read.extend(per_good.iter().map(String::as_str));
        let others: &[&str] = match self.dialect {
            Dialect::V26 => &["name", "rule_name", "graphic", "graphic_alt"],
            _ => &["comment"],
        };
        let known = self.known(&read, others);
        let mut roles = self.roles("Resource", &known, extras);
        if self.dialect < Dialect::V32 {
            let sections = roles.iter().map(|role| role.section);
            self.check_count(sections, MOST_RESOURCES_BEFORE_3_2, "resources");
        }
        if self.dialect != Dialect::Freeciv21 {
            self.pair_by_position(&mut roles, extras);
        }
        let mut identifiers = FxHashMap::default();
        for Role { section, extra } in roles {
            let output = self.figures(section, "*");
            let Some(extra) = extra else { continue };
            let identifier = match self.dialect >= Dialect::V32 {
                true => section.text("identifier", self.log),
                false => section.required_text("identifier", Outcome::Refused, self.log),
            };
            self.check_identifier(identifier, b' ', &mut identifiers);
            extras[extra].resource = Some(Resource { section, output });
        }
    }

    /// The server gives each section's figures to the resource at the same place in the order of
    /// the extras, whichever the section names.
    fn pair_by_position(&mut self, roles: &mut [Role<'a>], extras: &[Extra<'a>]) {
        let resources: Vec<usize> =
            (0..extras.len()).filter(|extra| extras[*extra].causes.has("Resource")).collect();
        let is_named = |extra: &usize| roles.iter().any(|role| role.extra == Some(*extra));
        let is_resource = |role: &Role| role.extra.is_some_and(|extra| resources.contains(&extra));
        // Otherwise it refuses them, and the names are the best guide.
        if !resources.iter().all(is_named) || !roles.iter().all(is_resource) {
            return;
        }
        let mut finding: Option<Finding> = None;
        for (place, role) in roles.iter_mut().enumerate() {
            let paired = resources.get(place).copied();
            if std::mem::replace(&mut role.extra, paired) == paired {
                continue;
            }
            let span = role.section.peek("extra").map_or(role.section.span, |name| name.span);
            let label = match paired {
                Some(extra) => {
                    format!("this section's figures go to {}", extras[extra].entity.title)
                }
                None => "this section's figures go to no resource".to_owned(),
            };
            let message = "the server pairs resources with their sections by order, not by name";
            finding = Some(match finding {
                None => Finding::new(Code::GameQuirk, span, message).label(label),
                Some(finding) if finding.related.len() < 5 => finding.also(span, label),
                Some(finding) => finding,
            });
        }
        if let Some(finding) = finding {
            let help =
                "put the `[resource_…]` sections in the same order as their `[extra_…]` sections";
            self.log.loads(finding.help(help));
        }
    }

    /// `specials` holds the places of the `compat_special` values so far.
    fn road(&mut self, section: &'a Section, specials: &mut FxHashMap<String, Span>) -> Road<'a> {
        self.checked_list(section, "first_reqs", Logic::Unchecked);
        self.check_word(section, "move_mode", &words::MOVE_MODES);
        self.check_word(section, "compat_special", &words::COMPAT_SPECIALS);
        if self.dialect >= Dialect::V31 {
            self.check_required_word(section, "gui_type", &words::ROAD_GUI_TYPES);
        }
        if let Some(special) = section.peek("compat_special").filter(|special| !special.is("None"))
            && let Some(first) = specials.insert(special.text.to_ascii_lowercase(), special.span)
        {
            let message = format!("two roads have the `compat_special` `{special}`");
            self.log.refused(
                Finding::new(Code::GameValue, special.span, message)
                    .also(first, "the other")
                    .help("write \"None\" for one of them"),
            );
        }
        let [constant, increment, percent] = ROAD_PATTERNS.map(|keys| self.figures(section, keys));
        Road {
            section,
            flags: self.words(&words::ROAD_FLAGS).list(section, "flags", self.log),
            constant,
            increment,
            percent,
            move_cost: section.required_integer("move_cost", self.log),
            move_mode: match section.peek("move_mode") {
                Some(mode) if mode.is("Cardinal") => MoveMode::Cardinal,
                Some(mode) if mode.is("Relaxed") => MoveMode::Relaxed,
                _ => MoveMode::FastAlways,
            },
            integrates: self.named_extras(section, "integrates"),
        }
    }

    fn check_integration(&mut self, extras: &[Extra]) {
        for (index, extra) in extras.iter().enumerate() {
            for (other, span) in extra.road.iter().flat_map(|road| &road.integrates) {
                let (own, title) = (extra.entity.title, extras[*other].entity.title);
                let finding = match &extras[*other].road {
                    None => Finding::new(Code::GameName, *span, format!("`{title}` is not a road"))
                        .help("name an extra that has a `[road_…]` section"),
                    Some(road) if road.integrates.iter().any(|(back, _)| *back == index) => {
                        continue;
                    }
                    Some(road) => {
                        let message =
                            format!("`{own}` integrates `{title}`, but not the other way");
                        Finding::new(Code::GameValue, *span, message)
                            .also(road.section.span, "the other road")
                            .help(format!("add \"{own}\" to its `integrates` too"))
                    }
                };
                self.log.refused(finding);
            }
        }
    }

    fn base(&mut self, section: &'a Section) -> Base<'a> {
        self.check_required_word(section, "gui_type", &words::BASE_GUI_TYPES);
        let flags = match self.dialect < Dialect::V31 {
            true => self.words(&words::BASE_FLAGS).list(section, "flags", self.log),
            false => NameSet::default(),
        };
        let border = section.integer("border_sq", self.log);
        Base { flags, claims_land: border.is_some_and(|(radius, _)| radius >= 0) }
    }

    /// Terrains may list only resources, and each resource should have somewhere to appear.
    pub(super) fn check_resources(&mut self, ruleset: &Ruleset) {
        let mut is_listed = vec![false; ruleset.extras.len()];
        for (index, span) in ruleset.terrains.iter().flat_map(|terrain| &terrain.resources) {
            let extra = &ruleset.extras[*index];
            is_listed[*index] = true;
            if !extra.entity.is_resource() && !extra.causes.has("Resource") {
                let message = format!("`{}` is not a resource", extra.entity.title);
                self.log.refused(
                    Finding::new(Code::GameName, *span, message)
                        .help("give it the cause \"Resource\" and a `[resource_…]` section"),
                );
            }
        }
        let is_whole = |terrain: &super::Terrain| {
            let section = terrain.entity.section;
            let written = section.entry("resources").map_or(0, |entry| entry.values.len());
            !section.is_damaged && written == terrain.resources.len()
        };
        if !ruleset.terrains.iter().all(is_whole) {
            return;
        }
        for (extra, is_listed) in ruleset.extras.iter().zip(is_listed) {
            if extra.entity.is_resource() && !is_listed && extra.other_causes().next().is_none() {
                let title = extra.entity.title;
                let message = format!("the resource `{title}` can appear nowhere");
                self.log.loads(
                    Finding::new(Code::GameQuirk, title.span, message)
                        .label("no terrain lists it")
                        .help("add it to a terrain's `resources`, or remove it"),
                );
            }
        }
    }
}
