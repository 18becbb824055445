//! Conditionals and filters that can never hold.

use rustc_hash::FxHashMap;

use super::Check;
use super::lexicon::Lexicon;
use crate::diagnostic::{Code, Finding};
use crate::formats::unciv::files::filter::{Filter, Logic};
use crate::formats::unciv::files::unique::{TIMER, Unique};
use crate::formats::unciv::files::units;
use crate::formats::unciv::files::wordings::{
    CONDITIONAL, Comparison, Parameter, View, WORDINGS, Wording,
};
use crate::objects::Text;
use crate::source::Span;

/// The conditionals of one unique that are compared with one another.
const COMPARED: usize = 50;
/// These two test the same thing.
const OWN_UNIT: [&str; 2] = ["for [] units", "when []"];

/// A conditional that can't hold, and the one that rules it out if it takes two.
pub struct Clash(pub Span, pub Option<Span>);

/// `None` is for what depends on the game.
impl Logic for Option<bool> {
    fn conjunction(parts: Vec<Self>) -> Self {
        if parts.contains(&Some(false)) {
            Some(false)
        } else {
            parts.into_iter().try_fold(true, |_, part| part)
        }
    }

    fn negation(self) -> Self {
        self.map(|holds| !holds)
    }
}

fn has_same_parameters(one: &Unique, other: &Unique) -> bool {
    one.parameters.iter().map(Text::as_str).eq(other.parameters.iter().map(Text::as_str))
}

fn rules_out(one: &Unique, other: &Unique) -> bool {
    let is_pair = |[a, b]: &[String; 2]| [[a, b], [b, a]].contains(&[&one.form, &other.form]);
    if has_same_parameters(one, other) {
        WORDINGS.opposites.iter().any(is_pair)
    } else {
        one.form == other.form && WORDINGS.exclusive.contains(&one.form)
    }
}

impl Lexicon<'_> {
    pub fn clash(&self, unique: &Unique) -> Option<Clash> {
        let all = &unique.modifiers[..unique.modifiers.len().min(COMPARED)];
        let opposed = all.iter().enumerate().find_map(|(place, one)| {
            let other = all[..place].iter().find(|other| rules_out(one, other))?;
            Some(Clash(one.text.span, Some(other.text.span)))
        });
        opposed.or_else(|| self.empty_range(all))
    }

    /// The conditionals that leave a number no value.
    fn empty_range(&self, conditionals: &[Unique]) -> Option<Clash> {
        let mut ranges: FxHashMap<(&str, &str), (i64, i64, Option<Span>)> = FxHashMap::default();
        for conditional in conditionals {
            let Some(bounds) = WORDINGS.bounds.get(&conditional.form) else { continue };
            let counted = conditional.parameters.get(bounds.by.len()).map_or("", |it| it);
            let whole = match bounds.of.as_str() {
                "stock" => (i64::MIN, i64::MAX, None),
                "neighbours" => (0, 6, None),
                _ => (0, i64::MAX, None),
            };
            let (least, most, earlier) = ranges.entry((&bounds.of, counted)).or_insert(whole);
            for (comparison, text) in bounds.by.iter().zip(&conditional.parameters) {
                let number = match bounds.of.as_str() {
                    "era" => self.objects.named("era", text)?.position as i64,
                    _ => i64::from(text.parse::<i32>().ok()?),
                };
                let (from, to) = match comparison {
                    Comparison::Less => (i64::MIN, number - 1),
                    Comparison::AtMost => (i64::MIN, number),
                    Comparison::Equal => (number, number),
                    Comparison::AtLeast => (number, i64::MAX),
                    Comparison::Greater => (number + 1, i64::MAX),
                };
                (*least, *most) = (from.max(*least), to.min(*most));
            }
            if least > most {
                return Some(Clash(conditional.text.span, *earlier));
            }
            *earlier = Some(conditional.text.span);
        }
        None
    }

    /// Whether a word means the same for a unit in every game.
    fn is_fixed_for_units(&self, word: &str) -> bool {
        let is_of = |slot: &str| Parameter::of_slot(slot).iter().any(|ty| self.accepts(ty, word));
        let is_own = Parameter::of_slot("baseUnitFilter")[0].keywords.iter().any(|it| it == word)
            || is_of("unitType/unit");
        is_own && !self.is_tag(word) && !is_of("promotion/nationFilter")
    }

    /// Whether some unit may match all of these filters.
    pub fn may_match_unit(&self, filters: &[&Text], unit: &crate::objects::Object) -> bool {
        let mut word =
            |word: &Text| self.is_fixed_for_units(word).then(|| units::matches(unit, word, self));
        filters.iter().all(|filter| Filter::parse(filter).fold(&mut word) != Some(false))
    }

    fn matches_no_unit(&self, filters: &[&Text]) -> bool {
        let (units, types) = (self.objects.of("unit"), self.objects.of("unit_type"));
        let is_known = !units.is_empty() && types.iter().all(|ty| ty.has("movementType"));
        is_known && !units.iter().any(|unit| self.may_match_unit(filters, unit))
    }
}

impl Check<'_> {
    pub(super) fn conditionals(&mut self, unique: &Unique, wording: Option<Wording>) {
        let never = |span: Span| Finding::new(Code::NeverRuns, span, "this unique never applies");
        let sees = wording.and_then(|it| it.group.sees).filter(|_| !unique.has_modifier(TIMER));
        for modifier in &unique.modifiers {
            let known = WORDINGS.get(&modifier.form).filter(|it| it.has_target(CONDITIONAL));
            let (needed, seen) = match (known.and_then(|it| it.group.needs), sees) {
                (Some(View::NewMap), Some(_)) => ("a map that is being made", "in play"),
                (Some(View::Fight), Some(View::Unit)) => ("a fight", "outside any fight"),
                (Some(View::Fight), Some(_)) => ("a fight", "for a city or a tile"),
                (Some(View::Unit), Some(View::City)) => ("a unit", "for a city or a tile"),
                _ => continue,
            };
            let label = format!("this needs {needed}, and the game tests the unique {seen}");
            self.log.warns(never(modifier.text.span).label(label).help("remove this conditional"));
        }
        // Until it is available, the thing itself is what is reported.
        if unique.form != super::reach::ONLY_AVAILABLE {
            match self.lexicon.clash(unique) {
                Some(Clash(span, Some(other))) => {
                    let finding =
                        never(span).label("this can't hold").also(other, "together with this");
                    self.log.warns(finding.help(
                        "all of a unique's conditionals must hold; for either, write two uniques",
                    ));
                }
                Some(Clash(span, None)) => {
                    self.log.warns(
                        never(span)
                            .label("this never holds")
                            .help("correct this conditional, or remove it"),
                    );
                }
                None => {}
            }
        }
        self.unit_filters(unique);
    }

    fn unit_filters(&mut self, unique: &Unique) {
        let own = unique.modifiers.iter().filter(|it| OWN_UNIT.contains(&it.form.as_str()));
        let own: Vec<&Text> = own.flat_map(|it| &it.parameters).collect();
        let mut groups = Vec::from_iter((own.len() > 1).then_some(own));
        for part in std::iter::once(unique).chain(&unique.modifiers) {
            let slots = WORDINGS.get(&part.form).into_iter().flat_map(|it| &it.template.slots);
            let filters = slots.zip(&part.parameters).filter(|(slot, text)| {
                ["baseUnitFilter", "mapUnitFilter"].contains(&slot.as_str())
                    && text.starts_with('{')
            });
            groups.extend(filters.map(|(_, text)| vec![text]));
        }
        if let Some(filters) = groups.iter().rfind(|filters| self.lexicon.matches_no_unit(filters))
        {
            let finding =
                Finding::new(Code::NeverRuns, filters[0].span, "no unit is all of these at once");
            let finding =
                filters[1..].iter().fold(finding, |all, it| all.also(it.span, "it asks this too"));
            self.log.warns(
                finding.help("all the parts must hold; for either, write a unique for each"),
            );
        }
    }
}
