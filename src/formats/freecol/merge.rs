//! Reads one `specification.xml` into what has been read so far, as the engine does.

use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};

use super::specification::{
    Family, GameType, Modifier, ModifierType, Production, Scope, Setting, Specification,
};
use super::vocabulary::DIFFICULTIES;
use crate::diagnostic::{Code, Finding, Findings};
use crate::error::Error;
use crate::files::Reader;
use crate::limits;
use crate::source::{FileId, Name, Span};

const SECTIONS: [(&str, Family); 8] = [
    ("goods-types", Family::Goods),
    ("resource-types", Family::Resource),
    ("tile-types", Family::Tile),
    ("tile-improvement-types", Family::Improvement),
    ("tileimprovement-types", Family::Improvement),
    ("unit-types", Family::Unit),
    ("founding-fathers", Family::Father),
    ("european-nation-types", Family::Nation),
];

const MODIFIER_TYPES: [(&str, ModifierType); 3] = [
    ("additive", ModifierType::Additive),
    ("multiplicative", ModifierType::Multiplicative),
    ("percentage", ModifierType::Percentage),
];

pub fn parse(text: &str) -> Result<Document<'_>, roxmltree::Error> {
    // The XML parser recurses, so depth is limited before it runs.
    let mut depth = 0_usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['!', '?'])) {
        let is_empty = tag.split('>').next().is_some_and(|tag| tag.ends_with('/'));
        depth = if tag.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!is_empty)
        };
        if depth > 10 * limits::NESTING {
            return Err(roxmltree::Error::NodesLimitReached);
        }
    }
    Document::parse_with_options(text, ParsingOptions::default())
}

fn elements<'a, 'i>(node: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(Node::is_element)
}

impl Specification {
    pub fn read(&mut self, path: &Path, reader: &mut Reader) -> Result<(), Error> {
        let file = reader.read(path)?;
        let source = reader.sources.file(file).clone();
        match parse(&source.text) {
            Ok(document) => Merge { specification: self, file, findings: &mut reader.findings }
                .document(document.root_element()),
            Err(error) => {
                let line = source.line_range(error.pos().row as usize - 1);
                let at = source.text[line.clone()]
                    .char_indices()
                    .nth(error.pos().col as usize - 1)
                    .map_or(line.end, |(at, _)| line.start + at);
                let finding = Finding::new(
                    Code::GameSyntax,
                    Span::new(file, at..at),
                    format!("this is not well-formed XML: {error}"),
                );
                reader.findings.push(
                    finding
                        .note("the engine abandons the file here, and keeps what it has read")
                        .help("check the tags and quotes at and before this place"),
                );
                self.is_readable = false;
            }
        }
        Ok(())
    }
}

pub struct Merge<'a> {
    specification: &'a mut Specification,
    pub file: FileId,
    pub findings: &'a mut Findings,
}

impl Merge<'_> {
    fn document(&mut self, root: Node) {
        let ids = root.descendants().filter(|node| {
            node.has_tag_name("ability")
                || node.parent().is_some_and(|parent| parent.parent() == Some(root))
        });
        self.specification
            .known_ids
            .extend(ids.filter_map(|node| Some(node.attribute("id")?.to_owned())));
        for section in elements(root) {
            let family = SECTIONS
                .iter()
                .find(|(name, _)| section.has_tag_name(*name))
                .map(|(_, family)| *family);
            if section.has_tag_name("options") {
                self.options(section);
                continue;
            }
            if family.is_none()
                && crate::diagnostic::closest(
                    section.tag_name().name(),
                    SECTIONS.map(|(name, _)| name),
                )
                .is_some_and(|near| near.starts_with(&section.tag_name().name()[..1]))
            {
                self.quirk(
                    self.tag(section),
                    "the engine does not know this section",
                    "check its spelling",
                );
            }
            for element in elements(section) {
                match (element.has_tag_name("delete"), family) {
                    (true, _) => return self.delete(element, family),
                    (_, Some(family)) => self.game_type(element, family),
                    _ => {}
                }
            }
        }
    }

    /// After a `delete` the engine's reader loses its place, and reads no further.
    fn delete(&mut self, element: Node, family: Option<Family>) {
        if let Some((family, id)) = family.zip(self.required(element, "id")) {
            if self.specification.types.shift_remove(&(family, id.text.clone())).is_none() {
                self.quirk(id.span, format!("there is no `{id}` to delete"), "check its spelling");
            }
            self.specification.deleted.push(id.text);
        }
        let later_sections =
            element.parent().into_iter().flat_map(|section| section.next_siblings().skip(1));
        if let Some(lost) = element
            .next_siblings()
            .skip(1)
            .find(Node::is_element)
            .or_else(|| later_sections.flat_map(elements).next())
        {
            let finding = Finding::new(
                Code::GameQuirk,
                self.tag(element),
                "this `delete` makes the engine drop the rest of the file",
            );
            self.findings.push(
                finding
                    .also(self.tag(lost), "this and everything after it is lost")
                    .help("make it the very last entry, or move it to a mod of its own"),
            );
        }
    }

    fn options(&mut self, section: Node) {
        for option in
            section.descendants().filter(|node| node.tag_name().name().ends_with("Option"))
        {
            let groups = || {
                option
                    .ancestors()
                    .filter_map(|group| group.attribute("id")?.strip_prefix("model.difficulty."))
            };
            let difficulty = groups()
                .find(|group| *group == "custom" || DIFFICULTIES.iter().any(|(id, _)| id == group))
                .map(str::to_owned);
            if let Some((id, value)) =
                option.attribute("id").zip(self.attribute(option, &["value", "defaultValue"]))
            {
                if id.ends_with("GovernmentLimit") {
                    self.whole_number(&value);
                }
                self.specification.settings.push(Setting { id: id.to_owned(), difficulty, value });
            }
        }
    }

    fn game_type(&mut self, element: Node, family: Family) {
        self.check_spelling(element);
        let Some(id) = self.required(element, "id") else { return };
        let key = (family, id.text.clone());
        let known = self.specification.types.get(&key).cloned();
        if known.is_none() && self.flag(element, &["preserve"], false) {
            let finding =
                Finding::new(Code::GameName, id.span, format!("there is no `{id}` to preserve"))
                    .note("the engine makes a blank type without a word");
            let finding = finding
                .suggest(&id.text, self.specification.all(family).map(|ty| ty.id.text.as_str()));
            return self.findings.push(finding.or_help("for a new type, leave `preserve` out"));
        }
        let mut ty = known.unwrap_or(GameType {
            id: id.clone(),
            attributes: indexmap::IndexMap::new(),
            abilities: Vec::new(),
            modifiers: Vec::new(),
            scopes: Vec::new(),
            productions: Vec::new(),
            resources: Vec::new(),
            is_from_mod: self.specification.is_reading_mods,
        });
        let extends = self.attribute(element, &["extends"]);
        let inherits = matches!(family, Family::Unit | Family::Nation);
        let parent =
            extends.as_ref().filter(|_| inherits).map(|parent| self.parent(parent, family));
        if !element.has_attribute("preserve") && extends.is_none() {
            ty = GameType {
                id,
                abilities: Vec::new(),
                modifiers: Vec::new(),
                scopes: Vec::new(),
                productions: Vec::new(),
                resources: Vec::new(),
                ..ty
            };
        }
        if self.flag(element, &["preserve"], false) {
            self.check_preserved(element, &ty.attributes);
        } else {
            match &parent {
                Some(parent) => {
                    ty.attributes =
                        parent.as_ref().map(|parent| parent.attributes.clone()).unwrap_or_default()
                }
                None if inherits => {}
                None => ty.attributes.clear(),
            }
            ty.attributes.shift_remove("abstract");
            ty.attributes.extend(element.attributes().filter_map(|one| {
                Some((one.name().to_owned(), self.attribute(element, &[one.name()])?))
            }));
        }
        if let Some(parent) = parent.flatten() {
            ty.abilities.extend(parent.abilities);
            parent.modifiers.into_iter().for_each(|modifier| add_modifier(&mut ty, modifier));
        }
        elements(element).for_each(|child| self.child(child, family, &mut ty));
        self.specification.types.insert(key, ty);
    }

    fn parent(&mut self, parent: &Name, family: Family) -> Option<GameType> {
        let found = self.specification.get(family, &parent.text).cloned();
        if found.is_none() && self.specification.known_ids.contains(&parent.text) {
            self.quirk(parent.span, format!("`{parent}` is not there when this is read, so nothing is inherited from it"), "abstract types are dropped before mods load; extend a real type, or repeat what you need");
        } else if found.is_none() {
            let finding =
                Finding::new(Code::GameName, parent.span, format!("unknown type `{parent}`"));
            self.findings.push(
                finding
                    .suggest(&parent.text, self.specification.known_ids.iter().map(String::as_str))
                    .or_help("name a type that is declared earlier"),
            );
        }
        found
    }

    fn child(&mut self, child: Node, family: Family, ty: &mut GameType) {
        let (id, deletes) =
            (child.attribute("id").unwrap_or_default(), self.flag(child, &["delete"], false));
        match child.tag_name().name() {
            "ability" if deletes => ty.abilities.retain(|(other, _)| other != id),
            "ability" => ty.abilities.push((id.to_owned(), self.flag(child, &["value"], true))),
            "modifier" if deletes => ty.modifiers.retain(|modifier| modifier.goods.text != id),
            "modifier" if !id.starts_with("model.modifier.") => self
                .modifier(child, &ty.id.text)
                .into_iter()
                .for_each(|modifier| add_modifier(ty, modifier)),
            "scope" => ty.scopes.push(self.scope(child)),
            "resource" if family == Family::Tile => {
                ty.resources.extend(self.required(child, "type"))
            }
            "production" if deletes => ty.productions.clear(),
            "production" if family == Family::Tile => ty.productions.push(self.production(child)),
            "primary-production" | "secondary-production" => {
                ty.productions.push(Production {
                    is_unattended: true,
                    level: None,
                    outputs: Vec::from_iter(self.output(child)),
                });
                self.old_production(child);
            }
            _ => {}
        }
    }

    fn old_production(&mut self, element: Node) {
        let span = self.tag(element);
        match self
            .specification
            .old_productions
            .last_mut()
            .filter(|(first, _)| first.file == span.file)
        {
            Some((first, count)) => {
                // A worked production that yields nothing is the worse mistake, so it is the one shown.
                let is_worked = |span: &Span| {
                    element.document().input_text()[span.range()].starts_with("<production")
                };
                (*first, *count) =
                    (if is_worked(&span) && !is_worked(first) { span } else { *first }, *count + 1);
            }
            None => self.specification.old_productions.push((span, 1)),
        }
    }

    fn production(&mut self, element: Node) -> Production {
        self.check_attributes(
            element,
            "unattended production-level productionLevel tile-production delete goods-type value",
        );
        if element.has_attribute("goods-type") {
            self.old_production(element);
        }
        let level = self.attribute(element, &["production-level", "productionLevel"]);
        let levels = ["veryHigh", "high", "medium", "low", "veryLow"];
        if let Some(level) = level.as_ref().filter(|level| !levels.contains(&level.text.as_str())) {
            let finding = Finding::new(
                Code::GameQuirk,
                level.span,
                format!("no difficulty has the production level `{level}`"),
            );
            self.findings.push(finding.suggest_or_list(&level.text, "the levels are", levels));
        }
        let outputs = elements(element)
            .filter(|child| child.has_tag_name("output"))
            .filter_map(|output| self.output(output))
            .collect();
        Production {
            is_unattended: self.flag(element, &["unattended"], false),
            level: level.map(|level| level.text),
            outputs,
        }
    }

    fn output(&mut self, element: Node) -> Option<(Name, i64)> {
        let (goods, value) =
            (self.required(element, "goods-type"), self.required(element, "value"));
        let amount = value.and_then(|value| self.whole_number(&value));
        Some((goods?, amount.unwrap_or(0)))
    }

    fn modifier(&mut self, element: Node, source: &str) -> Option<Modifier> {
        self.check_attributes(element, "id index type value delete source increment increment-type incrementType first-turn firstTurn last-turn lastTurn duration temporary");
        let ty = self.required(element, "type").and_then(|ty| {
            let known = MODIFIER_TYPES
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(&ty.text))
                .map(|(_, known)| *known);
            let wrong =
                Finding::new(Code::GameValue, ty.span, format!("unknown modifier type `{ty}`"))
                    .note("the engine fails when it first uses the modifier");
            self.findings.accept(known.ok_or_else(|| {
                wrong.suggest_or_list(
                    &ty.text,
                    "the types are",
                    MODIFIER_TYPES.map(|(name, _)| name),
                )
            }))
        });
        let value = self.required(element, "value").and_then(|value| self.decimal(&value));
        if let Some(timed) = self.attribute(element, &["first-turn", "last-turn", "increment"]) {
            self.quirk(timed.span, "yieldc has no turns, so this modifier is taken as always in force at its first value", "allow this warning if that is close enough");
        }
        let index = self
            .attribute(element, &["index"])
            .and_then(|index| self.whole_number(&index))
            .unwrap_or(0);
        let scopes = elements(element)
            .filter(|child| child.has_tag_name("scope"))
            .map(|scope| self.scope(scope))
            .collect();
        Some(Modifier {
            goods: self.required(element, "id")?,
            source: source.to_owned(),
            index,
            ty: ty?,
            value: value?,
            scopes,
            span: self.tag(element),
        })
    }

    fn scope(&mut self, element: Node) -> Scope {
        self.check_attributes(element, "type ability-id ability-value method-name method-value match-negated matches-null methodName methodValue matchNegated matchesNull id");
        let method_value = self
            .attribute(element, &["method-value", "methodValue"])
            .map(|value| value.text)
            .unwrap_or_default();
        Scope {
            type_id: self.attribute(element, &["type"]),
            ability: self
                .attribute(element, &["ability-id"])
                .map(|id| (id, self.flag(element, &["ability-value"], true))),
            method: self
                .attribute(element, &["method-name", "methodName"])
                .map(|name| (name, method_value)),
            is_negated: self.flag(element, &["match-negated", "matchNegated"], false),
            matches_null: self.flag(element, &["matches-null", "matchesNull"], true),
            span: self.tag(element),
        }
    }
}

/// A type's modifiers form a set.
fn add_modifier(ty: &mut GameType, modifier: Modifier) {
    if !ty.modifiers.iter().any(|other| other.repeats(&modifier)) {
        ty.modifiers.push(modifier);
    }
}
