//! Finds how much of a file the engine reads, and reports everything that makes it stop.

use rustc_hash::FxHashMap;

use super::SCHEMA;
use super::elements::{Child, children};
use super::kinds::{ABILITIES, EARLIER, Family, LATER, MODIFIERS, OPTION_GROUP, OPTIONS, Purpose};
use super::xml::Break;
use crate::diagnostic::{Code, Finding, Findings, Severity, closest, quoted_list};
use crate::limits;
use crate::objects::{Checker, Kind, Log, Objects, Record, Text, Type, Version};
use crate::sorting::Sort;
use crate::source::{FileId, Span};

/// The engine passes over this old section.
const EQUIPMENT: &str = "equipment-types";
/// The attributes with which a type adds to what it was.
const RESTATING: [&str; 3] = ["preserve", "preserve-attributes", "partial"];
/// The options that must have a value.
const PLAIN_OPTIONS: [&str; 9] = [
    "unitType",
    "role",
    "number",
    "booleanOption",
    "integerOption",
    "percentageOption",
    "rangeOption",
    "selectOption",
    "stringOption",
];

/// The kinds whose names the reader keeps as text, without looking for a type.
const LOOKED_UP_LATER: [&str; 3] = ["starting_unit", "father_unit", "role_change"];

pub struct Survey<'a, 'd> {
    pub findings: &'a mut Findings,
    pub log: &'a mut Log,
    pub version: Version,
    pub purpose: Purpose,
    /// The kind of each id that has been declared or named.
    pub kinds: &'a mut FxHashMap<String, Family>,
    /// The types of this file, with the place of each.
    pub declared: FxHashMap<&'d str, (Family, Span)>,
    /// The sections that the engine comes to.
    pub sections: Vec<Child<'d>>,
    /// Nothing from this offset on is read.
    pub end: usize,
    pub faults: usize,
}

pub fn declarations(root: Child<'_>) -> impl Iterator<Item = (&str, (Family, Span))> {
    let sections = root.children().filter_map(|it| Some((it, Family::of_section(&it.tag)?)));
    sections.flat_map(|(section, family)| {
        section
            .children()
            .filter_map(move |it| Some((it.record.text("id")?.as_str(), (family, it.span))))
    })
}

impl<'d> Survey<'_, 'd> {
    fn quirk(&mut self, span: Span, message: &str, help: &str) {
        self.findings.push(Finding::new(Code::GameQuirk, span, message).help(help));
    }

    fn stop_at(&mut self, offset: usize) {
        self.end = self.end.min(offset);
    }

    fn has_reported_enough(&self) -> bool {
        self.faults >= limits::DIAGNOSTICS
    }

    /// Reports something that the engine's reader fails on. `advise` adds the help.
    fn fail(&mut self, span: Span, cause: &str, advise: impl FnOnce(Finding) -> Finding) {
        let is_reached = span.range().start < self.end;
        self.stop_at(span.range().start);
        self.faults += 1;
        let finding = match (self.purpose, self.version) {
            (Purpose::Rules, _) => {
                let message = format!("{cause}, so FreeCol can't load these rules");
                Finding::new(Code::GameName, span, message)
            }
            (Purpose::Mod, EARLIER) => {
                lost_rest(span, format!("{cause}, so FreeCol 1.0 abandons the mod here"))
            }
            (Purpose::Mod, _) => {
                let message = format!("{cause}, so FreeCol 1.2 refuses the mod");
                Finding::new(Code::GameName, span, message)
            }
        };
        self.findings.push(advise(if is_reached { finding } else { finding.survivable() }));
    }

    pub fn broken(&mut self, file: FileId, fault: &Break) {
        let span = Span::new(file, fault.at..fault.at);
        if fault.error == roxmltree::Error::NodesLimitReached {
            let limit = format!("{} elements, comments and runs of text", super::limits::XML_NODES);
            let what = "this file has too many elements, or nests them too deeply";
            return self.findings.push(Finding::over_limit(span, what, limit));
        }
        if fault.is_past_root {
            let message = "the engine reads nothing after the specification's closing tag";
            return self.quirk(span, message, "move this above that tag, or remove it");
        }
        self.stop_at(fault.length);
        let message = format!("this is not well-formed XML: {}", fault.error);
        let finding = Finding::new(Code::GameSyntax, span, message)
            .help("check the tags and quotes at and before this place");
        self.findings.push(match (self.purpose, self.version) {
            (Purpose::Rules, _) => finding.note("FreeCol can't load these rules"),
            (Purpose::Mod, EARLIER) => finding
                .note("FreeCol 1.0 abandons the mod here, and keeps what it has read")
                .survivable()
                .stopping_checks(),
            (Purpose::Mod, _) => finding.note("FreeCol 1.2 refuses the mod"),
        });
    }

    pub fn root(&mut self, root: Child<'d>) {
        self.text_in(&root);
        for section in root.children() {
            match section.tag.as_str() {
                EQUIPMENT => continue,
                OPTIONS => self.options(&section),
                MODIFIERS => self.features(&section, "modifier"),
                ABILITIES if self.version == LATER => self.features(&section, "ability"),
                name if let Some(family) = Family::of_section(name) => {
                    self.types(root, section, family);
                }
                _ => {
                    self.unknown_section(section);
                    continue;
                }
            }
            self.sections.push(section);
        }
    }

    fn unknown_section(&mut self, section: Child<'d>) {
        let (span, name) = (section.field.key.span, section.tag.as_str());
        let is_first_loss = span.range().start < self.end;
        if self.has_reported_enough() {
            return self.stop_at(span.range().start);
        }
        self.faults += 1;
        let finding = if self.version == LATER {
            let message = format!("FreeCol 1.2 skips the unknown section `{name}`");
            Finding::new(Code::GameQuirk, span, message)
        } else {
            // The engine takes what is inside for sections, up to the first closing tag.
            let inner = section.children().next();
            if inner.and_then(|inner| Family::of_section(&inner.tag)).is_some() && is_first_loss {
                self.root(section);
                self.stop_at(section.range().end);
            } else {
                self.stop_at(span.range().start);
            }
            let message =
                format!("FreeCol 1.0 has no section `{name}`, and drops the rest of the file");
            self.purpose.judged(lost_rest(span, message))
        };
        let sections = Family::all().map(|family| family.kind().tags[0].as_str());
        let known: Vec<&str> = sections.chain([MODIFIERS, OPTIONS]).collect();
        let help = match closest(name, known.iter().copied()) {
            _ if name == ABILITIES => "this section came with 1.2".to_owned(),
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("the sections are {}", quoted_list(&known, "and")),
        };
        self.findings.push(finding.help(help));
    }

    fn features(&mut self, section: &Record, kind: &str) {
        self.text_in(section);
        children(section).for_each(|feature| self.element(feature, SCHEMA.kind(kind)));
    }

    fn types(&mut self, root: Child, section: Child, family: Family) {
        self.text_in(&section);
        let is_whole =
            |it: &Child| it.tag != "delete" && !RESTATING.iter().any(|mark| it.has(mark));
        self.repeats(section.children().filter(is_whole));
        for element in section.children() {
            let Some(id) = element.record.text("id") else {
                let (tag, name) = (element.span, &element.tag);
                self.stop_at(tag.range().start);
                let message = format!("this `{name}` has no `id`, so the engine reads no further");
                let finding = Finding::new(Code::GameValue, tag, message).help("add `id=\"…\"`");
                self.findings.push(self.purpose.judged(finding.survivable()));
                continue;
            };
            if element.tag == "delete" {
                self.delete(root, element, id);
                continue;
            }
            if let Some(parent) = element.record.text("extends")
                && family.inherits()
            {
                let is_unknown = !self.kinds.contains_key(&parent.text)
                    && parent.text != id.text
                    && element.range().start < self.end;
                let is_needed = self.version == LATER
                    || (self.purpose == Purpose::Mod && family.needs_parent());
                if is_unknown && is_needed && !self.has_reported_enough() {
                    let known: Vec<String> = self.ids_of(family);
                    let help = match (self.purpose, self.version) {
                        (Purpose::Mod, EARLIER) => {
                            "name an earlier type; a mod can't extend an abstract one"
                        }
                        _ => "name a type that is declared earlier",
                    };
                    self.fail(parent.span, &format!("`{parent}` is not declared yet"), |finding| {
                        finding
                            .suggest(&parent.text, known.iter().map(String::as_str))
                            .or_help(help)
                    });
                    self.stop_at(element.range().start);
                }
                self.reference(element, parent, family);
            }
            self.reference(element, id, family);
            self.element(element, family.kind());
        }
    }

    fn repeats<'e>(&mut self, elements: impl Iterator<Item = Child<'e>>) {
        let mut earlier = FxHashMap::default();
        for id in elements.filter_map(|element| element.record.text("id")) {
            if let Some(first) = earlier.insert(id.as_str(), id.span) {
                let finding =
                    Finding::new(Code::GameValue, id.span, format!("`{id}` is defined twice"))
                        .label("the engine reads this over the first")
                        .also(first, "the first");
                self.log.loads(finding.help("give one of them another id, or join them"));
            }
        }
    }

    /// After a `delete` the engine's reader loses its place, and reads no further.
    fn delete(&mut self, root: Child, element: Child, id: &Text) {
        if element.range().end > self.end {
            return;
        }
        self.kinds.remove(&id.text);
        self.stop_at(element.range().end);
        let mut entries = root.children().flat_map(Child::children);
        if let Some(lost) = entries.find(|entry| entry.range().start >= element.range().end) {
            let message = "this `delete` makes the engine drop the rest of the file";
            let finding = Finding::new(Code::GameQuirk, element.span, message)
                .also(lost.span, "this and everything after it is lost")
                .help("make it the very last entry, or move it to a mod of its own");
            self.findings.push(finding);
        }
    }

    fn ids_of(&self, family: Family) -> Vec<String> {
        let ids = self.kinds.iter().filter(|(_, kind)| **kind == family);
        let mut ids: Vec<String> = ids.map(|(id, _)| id.clone()).collect();
        ids.order();
        ids
    }

    /// The first mention of an id settles its kind.
    fn reference(&mut self, element: Child, id: &Text, family: Family) {
        let known = self.kinds.get(&id.text).map(|kind| (*kind, element.span));
        let later = self.declared.get(id.as_str()).copied().filter(|(kind, _)| *kind != family);
        let Some((kind, place)) = known.or(later.filter(|(_, place)| *place > id.span)) else {
            if element.range().start < self.end {
                self.kinds.insert(id.text.clone(), family);
            }
            return;
        };
        if kind == family {
            return;
        }
        let end = self.end.min(place.range().start);
        if !self.has_reported_enough() {
            let cause = format!("`{id}` is {}, not {}", kind.noun(), family.noun());
            let ending = |id: &str| id.rsplit('.').next().map(str::to_owned);
            let mut alike = self.ids_of(family).into_iter();
            let meant = alike.find(|other| ending(other) == ending(&id.text));
            self.fail(id.span, &cause, |finding| {
                let finding = if known.is_some() {
                    finding
                } else {
                    finding.also(place, "the engine fails when it comes to this")
                };
                match meant {
                    Some(meant) => {
                        finding.help(format!("did you mean `{meant}`?")).fix(id.span, meant)
                    }
                    None => finding.help(format!("write the id of {}", family.noun())),
                }
            });
        }
        self.end = end;
    }

    /// Holds an element to the schema. The engine's reader fails on a child that it does not know.
    fn element(&mut self, element: Child, kind: &'static Kind) {
        self.content(element, kind);
        let none_yet = Objects::new(&SCHEMA, self.version);
        let mut checker = Checker::new(&none_yet, self.log);
        checker.record(kind, &element);
        for unknown in checker.unknown_elements {
            if self.has_reported_enough() {
                return self.stop_at(unknown.span.range().start);
            }
            let advise = |finding: Finding| unknown.help.iter().fold(finding, Finding::help);
            self.fail(unknown.span, &unknown.message, advise);
        }
    }

    /// What the reader fails on that a schema can't say.
    fn content(&mut self, element: Child, kind: &'static Kind) {
        if kind.is_opaque {
            return;
        }
        self.text_in(&element);
        let name = element.tag.as_str();
        let is_deletion =
            ["modifier", "ability", "production"].contains(&name) && element.is("delete");
        let is_partial = element.has("partial") && !element.is("preserve");
        for field in &element.record.fields {
            let Some(property) = kind.property(&field.key, self.version) else { continue };
            match (property.ty, field.value.text(), Child::of(field)) {
                (Type::Name, Some(id), _)
                    if let [only] = &property.of[..]
                        && let Some(family) = Family::of_kind(only)
                        && !LOOKED_UP_LATER.contains(&kind.name.as_str()) =>
                {
                    self.reference(element, id, family);
                }
                (Type::Record, _, Some(child)) if !is_deletion && !is_partial => {
                    self.content(child, SCHEMA.kind(&property.of[0]));
                }
                (Type::Record, _, Some(_)) if self.has_reported_enough() => {
                    self.stop_at(field.key.span.range().start);
                }
                (Type::Record, _, Some(_)) => {
                    let mark = if is_deletion { "delete" } else { "partial" };
                    let cause = format!("`{name}` can hold nothing when it has `{mark}`");
                    self.fail(field.key.span, &cause, |it| it.help("remove what is inside it"));
                }
                _ => {}
            }
        }
    }

    fn text_in(&mut self, element: &Record) {
        if let Some(stray) = element.fields.iter().find(|field| field.key.is_empty()) {
            self.fail(stray.value.span, "there is text between the tags", |finding| {
                finding.help("remove it, or make it a comment: `<!-- … -->`")
            });
        }
    }

    fn options(&mut self, parent: &Record) {
        self.text_in(parent);
        for option in children(parent) {
            let (tag, name) = (option.span, option.tag.as_str());
            let has_value = option.has("value") || option.has("defaultValue");
            if name == OPTION_GROUP {
                if parent.tag == OPTIONS {
                    self.option_values(&option);
                }
                self.repeats(option.children());
                self.options(&option);
            } else if parent.tag == OPTIONS {
                if option.range().end > tag.range().end {
                    self.stop_at(tag.range().start);
                }
                let message = "the engine ignores an option that is in no group";
                self.quirk(tag, message, "put it in the `optionGroup` that the rules have it in");
            } else if PLAIN_OPTIONS.contains(&name) && !has_value {
                self.fail(tag, "this option has no value", |it| it.help("add `value=\"…\"`"));
            } else if ["unitListOption", "unitOption"].contains(&name) {
                self.options(&option);
            }
        }
    }

    /// The reader passes over an option of an unknown sort.
    fn option_values(&mut self, group: &Record) {
        let none_yet = Objects::new(&SCHEMA, self.version);
        let mut checker = Checker::new(&none_yet, self.log);
        checker.record(SCHEMA.kind("option_group"), group);
        for unknown in checker.unknown_elements {
            self.log.loads(unknown.note("the engine does not read it as an option"));
        }
    }
}

/// The game starts all the same, so this stops no command but `check`.
fn lost_rest(span: Span, message: String) -> Finding {
    Finding::new(Code::GameQuirk, span, message)
        .with_severity(Severity::Error)
        .survivable()
        .stopping_checks()
        .note("what comes before stays in force, and the player is not told")
}
