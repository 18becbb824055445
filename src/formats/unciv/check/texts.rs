//! The fields besides uniques that hold a filter, a link or a milestone.

use super::parameters::Fault;
use super::{Check, Mistake, escaped, spelling};
use crate::diagnostic::{Code, Finding, quoted_list};
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::files::wordings::WORDINGS;
use crate::objects::{Kind, Object, Outcome, Record, Text, Type, Value};

impl Check<'_> {
    pub(super) fn texts(&mut self) {
        let objects = self.objects;
        objects
            .iter()
            .for_each(|object| self.texts_in(object, objects.schema.kind(object.kind), object));
    }

    fn texts_in(&mut self, object: &Object, kind: &Kind, record: &Record) {
        for field in &record.fields {
            let Some(property) = kind.property(&field.key, self.objects.version) else { continue };
            let (items, schema) = (field.value.items(), self.objects.schema);
            if property.ty == Type::Record && schema.kind(&property.of[0]).within.is_none() {
                for inner in items.iter().filter_map(Value::record) {
                    self.texts_in(object, schema.kind(&property.of[0]), inner);
                }
            }
            for text in items.iter().filter_map(Value::text) {
                match property.language.as_deref() {
                    Some("link") => {
                        self.lexicon.dead_link(text).into_iter().for_each(|it| self.log.warns(it))
                    }
                    Some("milestone") => self.milestone(text),
                    Some("start_bias") => self.start_bias(text),
                    Some(slot @ "civFilter") => self.owner(object, slot, text),
                    _ => {}
                }
            }
        }
    }

    fn milestone(&mut self, text: &Text) {
        let milestone = Unique::parse(text.clone());
        let Some(template) = WORDINGS.milestones.iter().find(|it| it.form == milestone.form) else {
            let finding = Finding::new(Code::GameName, text.span, "the game has no such milestone");
            let all: Vec<&String> = WORDINGS.milestones.iter().map(|it| &it.text).collect();
            return self.log.refused(
                match spelling::mend(self.lexicon, &milestone, WORDINGS.milestones.iter()) {
                    Some(mended) => finding
                        .help(format!("did you mean `{}`?", mended.text))
                        .fix(text.span, escaped(&mended.text))
                        .certain_if(mended.is_certain),
                    None => finding.help(format!("choose from {}", quoted_list(&all, "and"))),
                },
            );
        };
        for fault in self.lexicon.faults(template, &milestone) {
            let Mistake(finding, _) = self.lexicon.worded(fault);
            if template.slots == ["buildingName"] {
                self.log.refused(finding.without_notes());
            } else {
                self.log.loads(finding.without_notes().note("no one can reach this milestone"));
            }
        }
    }

    fn start_bias(&mut self, text: &Text) {
        let bias = Unique::parse(text.clone());
        let faults = match WORDINGS.start_biases.iter().find(|it| it.form == bias.form) {
            Some(template) => self.lexicon.faults(template, &bias),
            None => self.lexicon.slot_faults("tileFilter", text),
        };
        for fault in faults {
            let Mistake(mut finding, _) = self.lexicon.worded(fault);
            if let Some(mended) = spelling::mend(self.lexicon, &bias, WORDINGS.start_biases.iter())
                && mended.text != text.text
            {
                finding = finding
                    .help(format!("did you mean `{}`?", mended.text))
                    .fix(text.span, escaped(&mended.text));
            }
            let finding =
                finding.note("the game loads it, and places the nation as if this were not there");
            if finding.fix.is_some() {
                self.log.loads(finding);
            } else {
                self.log.warns(
                    finding
                        .with_code(Code::GameQuirk)
                        .help("name a terrain, or write `Avoid [terrain]`"),
                );
            }
        }
    }

    fn owner(&mut self, object: &Object, slot: &str, text: &Text) {
        for fault in self.lexicon.slot_faults(slot, text) {
            let is_whole = matches!(&fault, Fault::Word(word, _) if word.text == text.text);
            let Mistake(finding, _) = self.lexicon.worded(fault);
            let finding = if is_whole {
                finding.label(format!("so no one can have `{}`", object.title()))
            } else {
                finding
            };
            if finding.fix.is_some() {
                self.add("reference", Mistake(finding, Outcome::Loads));
            } else if !object.overrides {
                // An extension that gives a base's object to nobody means to take it out.
                let finding =
                    finding.with_code(Code::Unreachable).help("name a nation, or one of its tags");
                self.warn("reference", finding);
            }
        }
    }
}
