//! Finds how much of a file the engine reads, and reports everything that makes it stop.

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::attributes::Markup;
use super::shapes::{self, Shape};
use super::specification::{Family, Purpose, Version};
use super::xml::{Break, elements};
use crate::diagnostic::{Code, Finding, Severity, closest, quoted_list};
use crate::limits;
use crate::source::{Name, Span};

pub struct Survey<'a, 'd, 'i> {
    pub markup: Markup<'a>,
    pub version: Version,
    pub purpose: Purpose,
    /// The kind of each id that has been declared or named.
    pub kinds: &'a mut FxHashMap<String, Family>,
    /// The sections that the engine comes to.
    pub sections: Vec<Node<'d, 'i>>,
    /// Nothing from this offset on is read.
    pub end: usize,
    pub faults: usize,
}

impl<'d, 'i> Survey<'_, 'd, 'i> {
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
            (Purpose::Mod, Version::Earlier) => {
                lost_rest(span, format!("{cause}, so FreeCol 1.0 abandons the mod here"))
            }
            (Purpose::Mod, Version::Later) => {
                let message = format!("{cause}, so FreeCol 1.2 refuses the mod");
                Finding::new(Code::GameName, span, message)
            }
        };
        self.markup.findings.push(advise(if is_reached { finding } else { finding.survivable() }));
    }

    pub fn broken(&mut self, fault: &Break) {
        let span = Span::new(self.markup.file, fault.at..fault.at);
        if fault.error == roxmltree::Error::NodesLimitReached {
            let limit = format!("{} elements, comments and runs of text", super::limits::XML_NODES);
            let what = "this file has too many elements, or nests them too deeply";
            return self.markup.findings.push(Finding::over_limit(span, what, limit));
        }
        if fault.is_past_root {
            let message = "the engine reads nothing after the specification's closing tag";
            return self.markup.quirk(span, message, "move this above that tag, or remove it");
        }
        self.stop_at(fault.length);
        let message = format!("this is not well-formed XML: {}", fault.error);
        let finding = Finding::new(Code::GameSyntax, span, message)
            .help("check the tags and quotes at and before this place");
        self.markup.findings.push(match (self.purpose, self.version) {
            (Purpose::Rules, _) => finding.note("FreeCol can't load these rules"),
            (Purpose::Mod, Version::Earlier) => finding
                .note("FreeCol 1.0 abandons the mod here, and keeps what it has read")
                .survivable()
                .stopping_checks(),
            (Purpose::Mod, Version::Later) => finding.note("FreeCol 1.2 refuses the mod"),
        });
    }

    pub fn root(&mut self, root: Node<'d, 'i>) {
        self.text_in(root);
        for section in elements(root) {
            match section.tag_name().name() {
                shapes::EQUIPMENT => continue,
                shapes::OPTIONS => self.options(section),
                shapes::MODIFIERS => self.features(section),
                shapes::ABILITIES if self.version == Version::Later => self.features(section),
                name => match shapes::section(name) {
                    Some((family, shape)) => self.types(section, *family, shape),
                    None => {
                        self.unknown_section(section);
                        continue;
                    }
                },
            }
            self.sections.push(section);
        }
    }

    fn unknown_section(&mut self, section: Node<'d, 'i>) {
        let (span, name) = (self.markup.name_of(section), section.tag_name().name());
        let is_first_loss = span.range().start < self.end;
        if self.has_reported_enough() {
            return self.stop_at(span.range().start);
        }
        self.faults += 1;
        let finding = if self.version == Version::Later {
            let message = format!("FreeCol 1.2 skips the unknown section `{name}`");
            Finding::new(Code::GameQuirk, span, message)
        } else {
            // The engine takes what is inside for sections, up to the first closing tag.
            let inner = elements(section).next().map(|inner| inner.tag_name().name());
            if inner.and_then(shapes::section).is_some() && is_first_loss {
                self.root(section);
                self.stop_at(section.range().end);
            } else {
                self.stop_at(span.range().start);
            }
            let message =
                format!("FreeCol 1.0 has no section `{name}`, and drops the rest of the file");
            self.purpose.judged(lost_rest(span, message))
        };
        let sections = shapes::SECTIONS.iter().map(|(_, shape)| shape.names[0]);
        let known: Vec<&str> = sections.chain([shapes::MODIFIERS, shapes::OPTIONS]).collect();
        let help = match closest(name, known.iter().copied()) {
            _ if name == shapes::ABILITIES => "this section came with 1.2".to_owned(),
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("the sections are {}", quoted_list(&known, "and")),
        };
        self.markup.findings.push(finding.help(help));
    }

    fn features(&mut self, section: Node) {
        self.text_in(section);
        elements(section).for_each(|feature| self.content(feature, &shapes::FEATURE));
    }

    fn types(&mut self, section: Node, family: Family, shape: &Shape) {
        self.text_in(section);
        for element in elements(section) {
            let Some(id) = self.markup.attribute(element, &["id"]) else {
                let (tag, name) = (self.markup.tag(element), element.tag_name().name());
                self.stop_at(tag.range().start);
                let message = format!("this `{name}` has no `id`, so the engine reads no further");
                let finding = Finding::new(Code::GameValue, tag, message).help("add `id=\"…\"`");
                self.markup.findings.push(self.purpose.judged(finding.survivable()));
                continue;
            };
            if element.has_tag_name("delete") {
                self.delete(element, &id);
                continue;
            }
            if let Some(parent) = self.markup.attribute(element, &["extends"])
                && family.inherits()
            {
                let is_unknown = !self.kinds.contains_key(&parent.text)
                    && parent.text != id.text
                    && element.range().start < self.end;
                if is_unknown && self.version == Version::Later && !self.has_reported_enough() {
                    let known: Vec<String> = self.ids_of(family);
                    self.fail(parent.span, &format!("`{parent}` is not declared yet"), |finding| {
                        finding
                            .suggest(&parent.text, known.iter().map(String::as_str))
                            .or_help("name a type that is declared earlier")
                    });
                }
                self.reference(element, &parent, family);
            }
            self.reference(element, &id, family);
            self.content(element, shape);
        }
    }

    /// After a `delete` the engine's reader loses its place, and reads no further.
    fn delete(&mut self, element: Node, id: &Name) {
        if element.range().end > self.end {
            return;
        }
        self.kinds.remove(&id.text);
        self.stop_at(element.range().end);
        let later_sections =
            element.parent().into_iter().flat_map(|section| section.next_siblings().skip(1));
        let lost = element.next_sibling_element().or(later_sections.flat_map(elements).next());
        if let Some(lost) = lost {
            let message = "this `delete` makes the engine drop the rest of the file";
            let finding = Finding::new(Code::GameQuirk, self.markup.tag(element), message)
                .also(self.markup.tag(lost), "this and everything after it is lost")
                .help("make it the very last entry, or move it to a mod of its own");
            self.markup.findings.push(finding);
        }
    }

    fn ids_of(&self, family: Family) -> Vec<String> {
        let ids = self.kinds.iter().filter(|(_, kind)| **kind == family);
        let mut ids: Vec<String> = ids.map(|(id, _)| id.clone()).collect();
        ids.sort();
        ids
    }

    /// The first mention of an id settles its kind.
    fn reference(&mut self, element: Node, id: &Name, family: Family) {
        match self.kinds.get(&id.text).copied() {
            Some(kind) if kind != family => {
                if self.has_reported_enough() {
                    return self.stop_at(element.range().start);
                }
                let cause = format!("`{id}` is {}, not {}", kind.noun(), family.noun());
                let ending = |id: &str| id.rsplit('.').next().map(str::to_owned);
                let mut alike = self.ids_of(family).into_iter();
                let meant = alike.find(|other| ending(other) == ending(&id.text));
                self.fail(id.span, &cause, |finding| match meant {
                    Some(meant) => {
                        finding.help(format!("did you mean `{meant}`?")).fix(id.span, meant)
                    }
                    None => finding.help(format!("write the id of {}", family.noun())),
                });
                self.stop_at(element.range().start);
            }
            None if element.range().start < self.end => {
                self.kinds.insert(id.text.clone(), family);
            }
            _ => {}
        }
    }

    fn content(&mut self, element: Node, shape: &Shape) {
        for (attribute, family) in shape.references {
            if let Some(id) = self.markup.attribute(element, &[attribute]) {
                self.reference(element, &id, *family);
            }
        }
        let Some(children) = shape.children else { return };
        self.text_in(element);
        let name = element.tag_name().name();
        let is_deletion = ["modifier", "ability", "production"].contains(&name)
            && self.markup.flag(element, &["delete"], false);
        let is_partial =
            element.has_attribute("partial") && !self.markup.flag(element, &["preserve"], false);
        for child in elements(element) {
            let (span, inner) = (self.markup.name_of(child), child.tag_name().name());
            let mut known = children.iter().copied().flatten();
            match known.find(|shape| shape.names.contains(&inner)) {
                Some(shape) if !is_deletion && !is_partial => self.content(child, shape),
                _ if self.has_reported_enough() => self.stop_at(span.range().start),
                Some(_) => {
                    let mark = if is_deletion { "delete" } else { "partial" };
                    let cause = format!("`{name}` can hold nothing when it has `{mark}`");
                    self.fail(span, &cause, |finding| finding.help("remove what is inside it"));
                }
                None => {
                    let known = children.iter().copied().flatten().flat_map(|shape| shape.names);
                    let known: Vec<&str> = known.copied().collect();
                    let help = match closest(inner, known.iter().copied()) {
                        Some(meant) => format!("did you mean `{meant}`?"),
                        None if known.is_empty() || inner == name => {
                            format!("close the `{name}` before this, with `/>` or `</{name}>`")
                        }
                        None => format!("it can hold {}", quoted_list(&known, "and")),
                    };
                    let cause = format!("`{name}` can't hold the element `{inner}`");
                    self.fail(span, &cause, |finding| finding.help(help));
                }
            }
        }
    }

    fn text_in(&mut self, element: Node) {
        let is_space = |c: char| [' ', '\t', '\n', '\r'].contains(&c);
        let is_stray =
            |node: &Node| node.is_text() && !node.text().unwrap_or_default().chars().all(is_space);
        let Some(stray) = element.children().find(is_stray) else { return };
        let written = &element.document().input_text()[stray.range()];
        let start = stray.range().end - written.trim_start_matches(is_space).len();
        let line = written.trim_matches(is_space).lines().next().unwrap_or_default();
        let span = Span::new(self.markup.file, start..start + line.len());
        self.fail(span, "there is text between the tags", |finding| {
            finding.help("remove it, or make it a comment: `<!-- … -->`")
        });
    }

    fn options(&mut self, parent: Node) {
        self.text_in(parent);
        for option in elements(parent) {
            let (tag, name) = (self.markup.tag(option), option.tag_name().name());
            let has_value =
                ["value", "defaultValue"].iter().any(|name| option.has_attribute(*name));
            if name == shapes::OPTION_GROUP {
                self.options(option);
            } else if parent.has_tag_name(shapes::OPTIONS) {
                if option.has_children() {
                    self.stop_at(tag.range().start);
                }
                let message = "the engine ignores an option that is in no group";
                self.markup.quirk(
                    tag,
                    message,
                    "put it in the `optionGroup` that the rules have it in",
                );
            } else if shapes::PLAIN_OPTIONS.contains(&name) && !has_value {
                self.fail(tag, "this option has no value", |it| it.help("add `value=\"…\"`"));
            }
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
