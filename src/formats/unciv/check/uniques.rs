//! Each unique's wording, place, parameters and modifiers.

use super::lexicon::Holder;
use super::parameters::Fault;
use super::{Check, Mistake, escaped, spelling};
use crate::diagnostic::{Code, Finding, list};
use crate::formats::unciv::files::unique::{TIMER, Unique};
use crate::formats::unciv::files::units::Lookup;
use crate::formats::unciv::files::wordings::{
    ACTION_MODIFIER, META_MODIFIER, Old, TRIGGER, TRIGGERABLE, Template, UNIT_TRIGGER, WORDINGS,
    Wording,
};
use crate::objects::{Outcome, Text, is_slip};

/// The game takes the name in these as it takes one in a field.
const BINDING: [&str; 2] = ["Consumes [] []", "Can upgrade to []"];
/// The uniques that say how much of a resource there is, and the conditionals that ask it.
const SUPPLIES: [&str; 4] = [
    "Provides [] []",
    "Consumes [] []",
    "[]% [] resource production",
    "[]% of [] from every [] in the city added to []",
];
const STOCK_TESTS: [&str; 5] =
    ["with []", "without []", "when above [] []", "when below [] []", "when between [] and [] []"];

fn templates(is_wanted: fn(Wording) -> bool) -> impl Iterator<Item = &'static Template> + Clone {
    WORDINGS
        .all()
        .filter(move |it| is_wanted(*it))
        .map(|it| it.template)
        .collect::<Vec<_>>()
        .into_iter()
}

fn count(text: &str, bracket: char) -> usize {
    text.matches(bracket).count()
}

impl Check<'_> {
    pub(super) fn uniques(&mut self) {
        let lexicon = self.lexicon;
        for holder in &lexicon.holders {
            for unique in &holder.uniques {
                if self.log.is_full() {
                    return;
                }
                self.unique(holder, unique);
            }
        }
    }

    fn unique(&mut self, holder: &Holder, unique: &Unique) {
        let parts = || std::iter::once(unique).chain(&unique.modifiers);
        let is_known = parts().all(|part| WORDINGS.get(&part.form).is_some());
        if !is_known && count(&unique.text, '<') != count(&unique.text, '>') {
            return self.unpaired(&unique.text);
        }
        if let Some(old) = self.lexicon.old_wording(unique) {
            self.log.add(old.0, old.1);
        }
        let wording = WORDINGS.get(&unique.form);
        match wording {
            Some(wording) => {
                self.place(holder, unique, wording);
                self.parameters(holder, unique, unique, wording);
            }
            None if Old::with_form(&unique.form).is_none() => self.unknown_unique(holder, unique),
            None => {}
        }
        for modifier in &unique.modifiers {
            match (WORDINGS.get(&modifier.form), wording) {
                (_, Some(wording)) if wording.group.is_bare => self.needless(modifier),
                (Some(own), _) => {
                    self.parameters(holder, unique, modifier, own);
                    wording.into_iter().for_each(|it| self.modifier(unique, it, modifier, own));
                }
                // Free text may have angle brackets for other reasons.
                (None, None) if !self.lexicon.is_used(&unique.form) => {}
                (None, _) if Old::with_form(&modifier.form).is_none() => {
                    self.unknown_modifier(modifier)
                }
                (None, _) => {}
            }
        }
        self.conditionals(unique, wording);
    }

    fn unpaired(&mut self, text: &Text) {
        let is_open = count(text, '<') > count(text, '>');
        let message = if is_open {
            "a `<` in this unique is never closed"
        } else {
            "a `>` in this unique has no `<`"
        };
        let finding = Finding::new(Code::GameSyntax, text.span, message)
            .note("the game warns the player of it, and the unique does nothing")
            .help("put each conditional between `<` and `>`");
        let is_last = text.rfind('<') > text.rfind('>') && count(text, '<') == count(text, '>') + 1;
        let end = text.part(text.len()..text.len()).span;
        // Bare text is only shown to the player, and may be meant to have such a sign.
        if !is_open && !text.contains('[') {
            return self.log.warns(finding.with_code(Code::GameQuirk));
        }
        self.log.loads(if is_last { finding.fix(end, ">") } else { finding });
    }

    fn unknown_unique(&mut self, holder: &Holder, unique: &Unique) {
        let head = unique.head();
        let is_bare = !head.contains(['[', ']']);
        if self.lexicon.is_used(&unique.form) || self.lexicon.is_used(&head) {
            if is_bare {
                return;
            }
            let finding = Finding::new(Code::GameQuirk, head.span, "the game has no such unique")
                .note("it works as a tag, but the game warns the player of it");
            return self.log.warns(finding.help("write a tag without square brackets"));
        }
        let finding = Finding::new(Code::GameName, head.span, "the game has no such unique");
        let mut finding = finding.label("so this does nothing");
        let suited = || templates(Wording::is_unique);
        if let Some(mended) = spelling::mend(self.lexicon, unique, suited()) {
            if head.matches('[').count() > head.matches(']').count() {
                finding = finding.note("each `[` needs its `]`");
            }
            let finding = finding.help(format!("did you mean `{}`?", mended.text));
            let finding =
                finding.fix(head.span, escaped(&mended.text)).certain_if(mended.is_certain);
            // Without brackets it may be meant as words for the player.
            return if is_bare && mended.has_same_words {
                self.log.warns(
                    finding.with_code(Code::GameQuirk).label("the game only shows this text"),
                )
            } else {
                self.log.loads(finding)
            };
        }
        if is_bare {
            return self.misspelt_tag(&head);
        }
        let for_holder = WORDINGS.all().filter(|it| it.suits(holder.target)).map(|it| it.template);
        self.log.loads(finding.help(advice(unique, for_holder)));
    }

    fn misspelt_tag(&mut self, tag: &Text) {
        let is_near = |known: &&str| known.len() > 3 && (is_slip(tag, known) || tag.is(known));
        if let Some(meant) = self.lexicon.used_tags().filter(is_near).min() {
            let finding =
                Finding::new(Code::GameQuirk, tag.span, format!("no filter names the tag `{tag}`"));
            self.log.warns(
                finding.help(format!("did you mean `{meant}`?")).fix(tag.span, escaped(meant)),
            );
        }
    }

    fn unknown_modifier(&mut self, modifier: &Unique) {
        let span = modifier.text.span;
        let finding = Finding::new(Code::GameName, span, "the game has no such conditional")
            .label("so this never holds");
        let known = templates(Wording::is_modifier);
        let finding = match spelling::mend(self.lexicon, modifier, known.clone()) {
            Some(mended) => finding
                .help(format!("did you mean `{}`?", mended.text))
                .fix(span, escaped(&mended.text))
                .certain_if(mended.is_certain),
            None => finding.help(advice(modifier, known)),
        };
        self.add("modifier", Mistake(finding, Outcome::Loads));
    }

    fn place(&mut self, holder: &Holder, unique: &Unique, wording: Wording) {
        let is_timed = unique.has_modifier(TIMER) && WORDINGS.takes(holder.target, TRIGGERABLE);
        if unique.form == "[]" && holder.target == "Resource" {
            let message = "on a resource, these stats never reach its tile";
            self.log.warns(Finding::new(Code::GameQuirk, unique.text.span, message).help(
                "for the tile, write fields such as `\"food\": 1`; as a unique, they go to a \
                 civilization that has the resource",
            ));
        }
        if wording.suits(holder.target) || is_timed || holder.target == "Tutorial" {
            return;
        }
        let here = WORDINGS.noun(holder.target).unwrap_or_default();
        let mut places: Vec<&str> =
            wording.group.targets.iter().filter_map(|it| WORDINGS.noun(it)).collect();
        places.dedup();
        let is_alike = |other: &Wording| {
            let (one, other_form) = (&unique.form, &other.template.form);
            let is_longer = other_form.strip_suffix(" []") == Some(one)
                || one.strip_suffix(" []") == Some(other_form);
            is_longer && other.suits(holder.target)
        };
        let help = match WORDINGS.all().find(is_alike) {
            Some(other)
                if other
                    .template
                    .slots
                    .get(unique.parameters.len())
                    .is_some_and(|it| it == "cityFilter") =>
            {
                "add `[in this city]` or `[in all cities]`".to_owned()
            }
            Some(other) => format!("here, write `{}`", other.template.text),
            None if places.is_empty() => "put it between `<` and `>`, after a unique".to_owned(),
            None => "move it there, or remove it".to_owned(),
        };
        let finding = Finding::new(
            Code::GameQuirk,
            unique.head().span,
            format!("the game does not expect this unique on {here}"),
        );
        let finding = match &places[..] {
            [] => finding.note("it is a conditional, and does nothing by itself"),
            _ => finding.note(format!("it is read only on {}", list(&places, "or"))),
        };
        self.warn("target", finding.help(help));
    }

    /// `part` is the unique, or one of its modifiers.
    fn parameters(&mut self, holder: &Holder, unique: &Unique, part: &Unique, wording: Wording) {
        let faults = self.lexicon.faults(wording.template, part);
        let is_off = |modifier: &Unique| match modifier.parts() {
            ("if [] is enabled", [name]) => !self.lexicon.has_mod(name),
            ("if [] is not enabled", [name]) => self.lexicon.has_mod(name),
            _ => false,
        };
        let is_off = !faults.is_empty() && unique.modifiers.iter().any(is_off);
        let is_made = ["Building", "Unit"].contains(&holder.target);
        for fault in faults {
            let is_word = matches!(fault, Fault::Word(..));
            let Mistake(mut finding, mut outcome) = self.lexicon.worded(fault);
            if is_off && outcome < Outcome::Refused {
                continue;
            }
            if is_made
                && BINDING.contains(&part.form.as_str())
                && is_word
                && unique.is_unconditional()
            {
                (finding, outcome) = (finding.without_notes(), Outcome::Refused);
            }
            let (head, all) = (part.head(), WORDINGS.all().map(|it| it.template));
            if finding.fix.is_none()
                && outcome == Outcome::Refused
                && let Some(mended) = spelling::rebracketed(self.lexicon, &head, all)
            {
                finding = finding
                    .help(format!("did you mean `{}`?", mended.text))
                    .fix(head.span, escaped(&mended.text));
            }
            self.add("parameter", Mistake(finding, outcome));
        }
    }

    fn needless(&mut self, modifier: &Unique) {
        let message = "this unique can't have a conditional";
        self.log
            .refused(Finding::new(Code::GameValue, modifier.text.span, message).help("remove it"));
    }

    fn modifier(&mut self, unique: &Unique, wording: Wording, modifier: &Unique, own: Wording) {
        let quirk = |message: &str| Finding::new(Code::GameQuirk, modifier.text.span, message);
        let lasts = !wording.is_event() && !unique.has_modifier(TIMER);
        if !own.is_modifier() {
            let finding = quirk("this is a unique, and not a conditional")
                .note("the game warns the player of it, and it never holds");
            self.warn("modifier", finding.help("write it as a unique of its own"));
        } else if lasts && own.has_target(ACTION_MODIFIER) && !own.has_target(META_MODIFIER) {
            let finding = quirk("this is only for a unit's action, so the game passes over it");
            self.warn("modifier", finding.help("remove it"));
        } else if lasts
            && (own.has_target(TRIGGER) || own.has_target(UNIT_TRIGGER))
            && !wording.has_target("Ruins")
        {
            let finding = quirk("the game passes over this trigger, so the unique always applies");
            self.warn(
                "modifier",
                finding.help("for an effect that starts then, add `<for [10] turns>`"),
            );
        }
        let is_in_city = |name: &&Text| {
            let resource = self.objects.named("resource", name);
            resource.is_some_and(|it| self.lexicon.has_form(it, "City-level resource"))
        };
        if SUPPLIES.contains(&unique.form.as_str())
            && STOCK_TESTS.contains(&modifier.form.as_str())
            && let Some(name) = modifier.parameters.last().filter(is_in_city)
        {
            let message = format!("the supply of a resource can't depend on a city's `{name}`");
            let finding = Finding::new(Code::GameValue, name.span, message);
            self.log.refused(finding.help("test the building that provides it instead"));
        }
    }
}

/// Help for a text that is not near any wording.
fn advice<'t>(unique: &Unique, templates: impl Iterator<Item = &'t Template>) -> String {
    if count(&unique.text, '[') != count(&unique.text, ']') {
        return "each `[` needs its `]`".to_owned();
    }
    match spelling::nearest(&unique.form, templates, unique.form.len() / 2) {
        Some((nearest, _)) => format!("the nearest is `{}`", nearest.text),
        None => {
            "no wording of the game's is near it; if it is from a fork or an old version, remove it"
                .to_owned()
        }
    }
}
