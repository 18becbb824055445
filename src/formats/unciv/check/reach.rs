//! The techs, policies, buildings, units and promotions that no game can get.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Check;
use super::conditionals::Clash;
use super::lexicon::Lexicon;
use super::rules::{BUILDS, FOUNDS};
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::files::units::{GREAT_PERSON, Lookup};
use crate::formats::unciv::files::wordings::WORDINGS;
use crate::objects::{Graph, Need, Object, Objects, Reach, Text};

pub const ONLY_AVAILABLE: &str = "Only available";
pub const AVAILABILITY: [&str; 2] = [ONLY_AVAILABLE, "Can only be built"];
pub const UNBUILDABLE: &str = "Unbuildable";

/// Each kind, with what a player does to get one.
const KINDS: [(&str, &str); 6] = [
    ("tech", "researched"),
    ("policy_branch", "adopted"),
    ("policy", "adopted"),
    ("building", "built"),
    ("unit", "built"),
    ("promotion", "chosen"),
];
/// The uniques that name something without giving it.
const MENTIONS: [&str; 4] =
    ["Obsolete with []", "Consumes [] []", "Costs [] []", "Instantly consumes [] []"];
/// The fields whose names a player is given.
const GIFTS: [&str; 9] = [
    "aiFreeTechs",
    "playerBonusStartingUnits",
    "aiMajorCivBonusStartingUnits",
    "aiCityStateBonusStartingUnits",
    "startingSettlerUnit",
    "startingWorkerUnit",
    "startingMilitaryUnit",
    "settlerBuildings",
    "requiredSpaceshipParts",
];
/// With one of these, something can be had without being built, or is not meant to be had.
const OTHER_WAYS: [&str; 9] = [
    "Can be purchased with [] []",
    "Can be purchased for [] [] []",
    "Indicates the capital city",
    "Automatically built in all cities where it is buildable",
    "Will not be displayed in Civilopedia",
    GREAT_PERSON,
    BUILDS,
    FOUNDS[0],
    FOUNDS[1],
];

struct Needs<'a> {
    objects: &'a Objects,
    lexicon: &'a Lexicon<'a>,
    /// `None` if they form a circle, and so have no order.
    techs: Option<Graph>,
    /// The names that some unique or field gives to a player.
    given: FxHashSet<&'a str>,
    /// The names that units upgrade to, or that great people's points are for.
    earned: FxHashSet<&'a str>,
    /// The filters of what may be bought.
    for_sale: Vec<&'a Text>,
    replacements: FxHashMap<&'a str, Vec<&'a Object>>,
}

impl Check<'_> {
    pub(super) fn reach(&mut self) {
        let (needs, mut reach) = (Needs::new(self.lexicon), Reach::default());
        for (kind, verb) in KINDS {
            for object in self.objects.of(kind) {
                let is_given = kind != "promotion" && needs.is_given(object);
                reach.add(object, verb, if is_given { Vec::new() } else { needs.of(object) });
            }
        }
        reach.findings().into_iter().for_each(|finding| self.warn("cycle", finding));
    }
}

impl<'a> Needs<'a> {
    fn new(lexicon: &'a Lexicon<'a>) -> Self {
        let objects = lexicon.objects;
        let (given, earned, for_sale, replacements) = Default::default();
        let techs = Some(objects.graph("tech", &["prerequisites"])).filter(|it| !it.has_cycle());
        let mut needs = Needs { objects, lexicon, techs, given, earned, for_sale, replacements };
        for unique in lexicon.holders.iter().flat_map(|holder| &holder.uniques) {
            let slots = WORDINGS.get(&unique.form).into_iter().flat_map(|it| &it.template.slots);
            for (slot, text) in slots.zip(&unique.parameters) {
                if unique.form.starts_with("May buy")
                    && ["baseUnitFilter", "buildingFilter"].contains(&slot.as_str())
                {
                    needs.for_sale.push(text);
                } else if !slot.contains("Filter") && !MENTIONS.contains(&unique.form.as_str()) {
                    needs.given.insert(text);
                }
            }
        }
        for object in objects.iter() {
            needs.given.extend(GIFTS.iter().flat_map(|key| object.texts(key)).map(Text::as_str));
            let points = object.records("greatPersonPoints").flat_map(|map| &map.fields);
            needs.earned.extend(
                points.map(|it| &it.key).chain(object.text("upgradesTo")).map(Text::as_str),
            );
            if let Some(replaced) = object.text("replaces") {
                needs.replacements.entry(replaced).or_default().push(object);
            }
        }
        needs
    }

    fn is_given(&self, object: &Object) -> bool {
        let replaced = object.text("replaces").filter(|_| self.has_owner(object));
        self.given.contains(object.title())
            || replaced.is_some_and(|it| self.given.contains(it.as_str()))
            || self.lexicon.has_form(object, "Starting tech")
    }

    fn has_owner(&self, object: &Object) -> bool {
        object
            .text("uniqueTo")
            .is_none_or(|it| self.lexicon.slot_faults("civFilter", it).is_empty())
    }

    /// `None` for a name that nothing has, which is reported as such.
    fn one_of(&self, kinds: &[&str], name: &Text) -> Option<Need<'a>> {
        let object = kinds.iter().find_map(|kind| self.objects.named(kind, name))?;
        Some(Need::any_of(name.span, vec![object]))
    }

    fn of(&self, object: &'a Object) -> Vec<Need<'a>> {
        let named = |key: &str, kinds: &[&str]| -> Vec<Need<'a>> {
            object.texts(key).into_iter().filter_map(|name| self.one_of(kinds, name)).collect()
        };
        if object.kind == "promotion" {
            let (names, each) =
                (object.texts("prerequisites"), named("prerequisites", &["promotion"]));
            let choices: Vec<&Object> = each.into_iter().flat_map(|need| need.choices).collect();
            let is_known = !names.is_empty() && choices.len() == names.len();
            return Vec::from_iter(is_known.then(|| Need::any_of(names[0].span, choices)));
        }
        // The schema reports a circle of these.
        let mut needs = named("prerequisites", &["tech"]);
        needs.extend(
            named("requires", &["policy", "policy_branch"])
                .into_iter()
                .filter(|_| object.kind == "policy"),
        );
        needs.extend(object.text("requiredBuilding").and_then(|name| self.building(object, name)));
        needs.iter_mut().for_each(|need| need.is_checked_for_cycles = true);
        needs.extend(named("requiredTech", &["tech"]));
        needs.extend(self.resources(object));
        needs.extend(self.obsolescence(object));
        needs.extend(self.unbuildable(object));
        for unique in self
            .lexicon
            .uniques(object)
            .iter()
            .filter(|it| AVAILABILITY.contains(&it.form.as_str()))
        {
            needs.extend(self.availability(object, unique));
        }
        needs
    }

    fn nation_of(&self, object: &Object) -> Option<&'a str> {
        Some(self.objects.named("nation", object.text("uniqueTo")?)?.title())
    }

    fn building(&self, user: &Object, name: &Text) -> Option<Need<'a>> {
        let building =
            self.objects.named("building", name).filter(|_| !self.lexicon.is_tag(name))?;
        let replacements = self.replacements.get(name.as_str()).into_iter().flatten().copied();
        let is_ours =
            |it: &&Object| self.nation_of(it).zip(self.nation_of(user)).is_none_or(|(a, b)| a == b);
        let choices: Vec<&Object> =
            std::iter::once(building).chain(replacements).filter(is_ours).collect();
        Some(match choices[..] {
            [] => Need::never(
                name.span,
                format!("it needs `{name}`, which only another nation has"),
                "name a building of its own nation",
            ),
            _ => Need::any_of(name.span, choices),
        })
    }

    fn resources(&self, object: &'a Object) -> Vec<Need<'a>> {
        let is_paid = |it: &&Unique| {
            it.is_unconditional() && it.parameters[0].parse::<i32>().is_ok_and(|it| it > 0)
        };
        let consumed = self
            .lexicon
            .with_form(object, "Consumes [] []")
            .filter(is_paid)
            .map(|it| &it.parameters[1]);
        let has_no_source = |name: &&Text| {
            self.objects.named("resource", name).is_some_and(|resource| {
                let is_placed =
                    |it: &Unique| it.form.contains("enerated") || it.form.contains("Mercantile");
                resource.items("terrainsCanBeFoundOn").is_empty()
                    && !self.lexicon.uniques(resource).iter().any(is_placed)
                    && !self.given.contains(name.as_str())
                    && !self.is_refunded(name)
            })
        };
        let never = |name: &Text| {
            Need::never(
                name.span,
                format!("it needs `{name}`, which is on no terrain, and which nothing provides"),
                "give the resource a source, or remove this",
            )
        };
        object
            .text("requiredResource")
            .into_iter()
            .chain(consumed)
            .filter(has_no_source)
            .map(never)
            .collect()
    }

    /// Whether something consumes less than none of a resource.
    fn is_refunded(&self, name: &str) -> bool {
        let mut uniques = self.lexicon.holders.iter().flat_map(|holder| &holder.uniques);
        uniques.any(|it| matches!(it.parts(), ("Consumes [] []", [amount, what]) if amount.starts_with('-') && what.as_str() == name))
    }

    /// Whether a player who may have an object has a tech already.
    fn comes_after(&self, object: &Object, tech: &Text) -> bool {
        let own =
            if object.kind == "tech" { object.name.as_ref() } else { object.text("requiredTech") };
        let place = |name: &Text| self.objects.position("tech", name);
        let is_itself = object.kind == "tech" && object.title() == tech.as_str();
        !is_itself
            && own
                .and_then(place)
                .zip(place(tech))
                .is_some_and(|(from, to)| self.techs.as_ref().is_some_and(|it| it.leads(from, to)))
    }

    fn obsolescence(&self, object: &'a Object) -> Option<Need<'a>> {
        let by_unique =
            self.lexicon.with_form(object, "Obsolete with []").filter(|it| it.is_unconditional());
        let mut techs =
            object.text("obsoleteTech").into_iter().chain(by_unique.flat_map(|it| &it.parameters));
        let tech = techs.find(|tech| self.comes_after(object, tech))?;
        Some(Need::never(
            tech.span,
            format!("`{tech}` makes it obsolete by the time that its own tech is known"),
            "name a later tech",
        ))
    }

    fn unbuildable(&self, object: &'a Object) -> Option<Need<'a>> {
        let unique =
            self.lexicon.with_form(object, UNBUILDABLE).find(|it| it.is_unconditional())?;
        let is_sold = |filter: &&Text| match object.kind {
            "unit" => self.lexicon.may_match_unit(&[filter], object),
            _ => {
                filter.as_str() == object.title()
                    || self.objects.named("building", filter).is_none()
            }
        };
        let has_other_way = object.overrides
            || object.has("replaces")
            || self.earned.contains(object.title())
            || OTHER_WAYS.iter().any(|form| self.lexicon.unit_has(object, form))
            || self.for_sale.iter().any(is_sold);
        let why = "it is `Unbuildable`, and nothing gives it, sells it or upgrades to it";
        (!has_other_way).then(|| {
            Need::never(unique.text.span, why, "add a unique that gives it, or remove this")
        })
    }

    fn availability(&self, object: &'a Object, unique: &Unique) -> Vec<Need<'a>> {
        if let Some(Clash(span, _)) = self.lexicon.clash(unique) {
            let help = "all the conditionals must hold at once; correct this one";
            return vec![Need::never(span, "its conditionals can't all hold", help)];
        }
        let need = |conditional: &Unique| match conditional.parts() {
            (forms::AFTER_DISCOVERING, [name]) if !self.lexicon.is_tag(name) => {
                self.one_of(&["tech"], name)
            }
            (forms::AFTER_ADOPTING, [name]) => self.one_of(&["policy", "policy_branch"], name),
            (forms::WITH_BUILDING | "if [] is constructed", [name]) => self.building(object, name),
            (forms::BEFORE_DISCOVERING, [name]) if self.comes_after(object, name) => {
                Some(Need::never(
                    name.span,
                    format!("it is available only before `{name}`, and needs that tech"),
                    "name a later tech",
                ))
            }
            _ => None,
        };
        unique.modifiers.iter().filter_map(need).collect()
    }
}
