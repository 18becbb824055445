//! The `[resource_…]`, `[road_…]` and `[base_…]` sections, each of which says more about an extra.

use rustc_hash::FxHashMap;

use super::lists::Logic;
use super::{Extra, Figures, Loader, NameSet, Ruleset, figures};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::objects::{Figure, Object, Outcome};
use crate::source::Span;

/// The keys of a road's figures, where `*` stands for a good.
pub const ROAD_CONSTANT: &str = "*_incr_const";
pub const ROAD_INCREMENT: &str = "*_incr";
pub const ROAD_PERCENT: &str = "*_bonus";
pub const MOVE_COST: &str = "move_cost";

pub struct Resource<'a> {
    /// The one that the server takes its figures from.
    pub section: &'a Object,
    pub output: Figures,
}

pub struct Road<'a> {
    pub section: &'a Object,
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
    section: &'a Object,
    extra: Option<usize>,
}

impl<'a> Loader<'a, '_> {
    pub(super) fn read_roles(&mut self, extras: &mut [Extra<'a>]) {
        self.resources(extras);
        let mut specials = FxHashMap::default();
        for Role { section, extra } in self.roles("Road", extras) {
            let road = self.road(section, &mut specials);
            if let Some(extra) = extra {
                extras[extra].road = Some(road);
            }
        }
        self.check_integration(extras);
        for Role { section, extra } in self.roles("Base", extras) {
            let base = self.base(section);
            if let Some(extra) = extra {
                extras[extra].base = Some(base);
            }
        }
    }

    /// The sections for one cause. Each extra with the cause must have one, and no other may.
    fn roles(&mut self, cause: &str, extras: &[Extra<'a>]) -> Vec<Role<'a>> {
        let kind = cause.to_lowercase();
        let mut roles = Vec::new();
        for section in self.objects.of(&kind) {
            // A resource of 2.6 is its own extra.
            let is_own = |extra: &Extra| std::ptr::eq(extra.entity.section, section);
            if let Some(extra) = extras.iter().position(is_own) {
                roles.push(Role { section, extra: Some(extra) });
                continue;
            }
            let name = section.text("extra");
            let extra = name.and_then(|name| self.catalog.extras.position(name));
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
                    format!("`{title}` has the cause {cause}, but no `[{kind}_…]` section");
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
        let written = section.items("causes").len();
        let has_wrong_cause = written > extra.causes.0.len();
        if extra.causes.has(cause)
            || self.log.escalate(section, "causes", Outcome::Refused)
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
        let mut roles = self.roles("Resource", extras);
        if self.dialect != Dialect::Freeciv21 {
            self.pair_by_position(&mut roles, extras);
        }
        let mut identifiers = FxHashMap::default();
        for Role { section, extra } in roles {
            let output = figures(section, "*");
            let Some(extra) = extra else { continue };
            self.check_identifier(section.text("identifier"), b' ', &mut identifiers);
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
            let span = role.section.text("extra").map_or(role.section.span, |name| name.span);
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
    fn road(&mut self, section: &'a Object, specials: &mut FxHashMap<String, Span>) -> Road<'a> {
        self.checked_list(section, "first_reqs", Logic::Unchecked);
        if let Some(special) = section.text("compat_special").filter(|special| !special.is("None"))
            && let Some(first) = specials.insert(special.text.to_ascii_lowercase(), special.span)
        {
            let message = format!("two roads have the `compat_special` `{special}`");
            self.log.refused(
                Finding::new(Code::GameValue, special.span, message)
                    .also(first, "the other")
                    .help("write \"None\" for one of them"),
            );
        }
        let [constant, increment, percent] =
            [ROAD_CONSTANT, ROAD_INCREMENT, ROAD_PERCENT].map(|keys| figures(section, keys));
        Road {
            section,
            flags: NameSet::of(section, "flags"),
            constant,
            increment,
            percent,
            move_cost: section.integer(MOVE_COST),
            move_mode: match section.text("move_mode") {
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

    fn base(&self, section: &'a Object) -> Base<'a> {
        let has_flags = self.dialect < Dialect::V31;
        let flags = if has_flags { NameSet::of(section, "flags") } else { NameSet::default() };
        let border = section.integer("border_sq");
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
            let written = section.items("resources").len();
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
