//! Merges one file's sections into what has been read so far, as the engine does.

use indexmap::IndexMap;
use roxmltree::Node;

use super::attributes::Markup;
use super::specification::{Contents, Family, GameType, Purpose, Specification, Version};
use super::xml::elements;
use super::{limits, shapes};
use crate::diagnostic::{Code, Finding};
use crate::source::{Name, Span};

/// The attributes that a type keeps, or takes from its parent, when they are left out.
pub const INHERITED: [&str; 3] = ["expert-production", "skill", "ref"];

pub struct Merge<'a> {
    pub specification: &'a mut Specification,
    pub markup: Markup<'a>,
    pub purpose: Purpose,
    /// The engine reads nothing from this offset on.
    pub end: usize,
}

/// How a type that is stated again combines with what it was.
#[derive(Clone, Copy, PartialEq)]
pub enum Restating {
    /// Its attributes are skipped, and its children are added.
    Preserve,
    /// Only a few attributes can be set.
    Partial,
    /// Its attributes are skipped, and its children are replaced.
    PreserveAttributes,
    /// Its attributes are replaced, and its children are added.
    Append,
    Replace,
}

fn past_limit(span: Span, what: &str, count: usize, limit: usize) -> Result<(), Finding> {
    if count > limit { Err(Finding::over_limit(span, what, limit)) } else { Ok(()) }
}

impl Merge<'_> {
    fn is_read_whole(&self, element: Node) -> bool {
        element.range().end <= self.end
    }

    pub fn section(&mut self, section: Node) -> Result<(), Finding> {
        let (name, end) = (section.tag_name().name(), self.end);
        for element in elements(section).take_while(|element| element.range().start < end) {
            let tag = self.markup.tag(element);
            match shapes::section(name) {
                Some(_) if element.has_tag_name("delete") => self.delete(element),
                Some((family, _)) => self.game_type(element, *family)?,
                None if name == shapes::MODIFIERS && self.is_read_whole(element) => {
                    self.count_elements(
                        element.descendants().filter(Node::is_element).count(),
                        tag,
                    )?;
                    let modifier = self.modifier(element, "");
                    let general = &mut self.specification.general;
                    modifier.into_iter().for_each(|modifier| general.add_modifier(modifier));
                    let what = "there are too many modifiers here";
                    past_limit(tag, what, general.modifiers.len(), limits::MODIFIERS)?;
                }
                None if name == shapes::OPTIONS && element.has_tag_name(shapes::OPTION_GROUP) => {
                    self.specification.conflicts.options(element, end, &mut self.markup);
                    let options = &mut self.specification.options;
                    options.read(element, end, self.purpose, &mut self.markup);
                    past_limit(tag, "there are too many options", options.count, limits::OPTIONS)?;
                }
                None => {}
            }
        }
        Ok(())
    }

    fn count_elements(&mut self, more: usize, span: Span) -> Result<(), Finding> {
        self.specification.elements += more;
        let what = "the types hold too many elements, counting each copy that `extends` makes";
        past_limit(span, what, self.specification.elements, limits::ELEMENTS)
    }

    fn delete(&mut self, element: Node) {
        let Some(id) = self.markup.attribute(element, &["id"]) else { return };
        self.specification.conflicts.deletion(element, &mut self.markup);
        if self.specification.types.shift_remove(&id.text).is_none() {
            let message = format!("there is no `{id}` to delete");
            self.markup.quirk(id.span, message, "check its spelling");
        }
    }

    fn restating(&mut self, element: Node) -> Restating {
        let is_later = self.specification.version == Version::Later;
        if self.markup.flag(element, &["preserve"], false) {
            return Restating::Preserve;
        }
        if element.has_attribute("partial") {
            return Restating::Partial;
        }
        if let Some(mark) = self.markup.attribute(element, &["preserve-attributes"])
            && mark.text.eq_ignore_ascii_case("true")
        {
            if is_later {
                return Restating::PreserveAttributes;
            }
            self.markup.quirk(
                mark.span,
                "FreeCol 1.0 has no `preserve-attributes`, so this type loses the attributes that \
                 are left out",
                "repeat them all, or use the mod with the rules of 1.2",
            );
        }
        let is_marked = ["preserve", "extends"].iter().any(|name| element.has_attribute(*name));
        if is_marked && !is_later { Restating::Append } else { Restating::Replace }
    }

    fn game_type(&mut self, element: Node, family: Family) -> Result<(), Finding> {
        let Some(id) = self.markup.attribute(element, &["id"]) else { return Ok(()) };
        self.count_elements(element.descendants().filter(Node::is_element).count(), id.span)?;
        self.markup.check_type(element);
        let (restating, parent) = (self.restating(element), self.parent(element, &id, family));
        if self.is_read_whole(element) {
            self.specification.conflicts.game_type(element, restating, &mut self.markup);
        }
        let is_from_mod = self.purpose == Purpose::Mod;
        let blank = || GameType {
            family,
            id: id.clone(),
            attributes: IndexMap::new(),
            contents: Contents::default(),
            ancestors: 0,
            is_listed: false,
            is_from_mod,
        };
        let mut ty = match self.specification.types.get_mut(&id.text) {
            Some(known) => std::mem::replace(known, blank()),
            None => {
                self.check_new(&id, family, restating);
                blank()
            }
        };
        if matches!(restating, Restating::Replace | Restating::PreserveAttributes) {
            (ty.id, ty.contents) = (id.clone(), Contents::default());
        }
        self.attributes(element, restating, parent.as_ref(), &mut ty);
        // A building inherits as its attributes are read, and the others as their children are.
        let inherits = match restating {
            Restating::Partial => false,
            Restating::Preserve | Restating::PreserveAttributes => family != Family::Building,
            Restating::Append | Restating::Replace => true,
        };
        if inherits && let Some(Parent::Found(parent)) = parent {
            self.inherit(&mut ty, *parent, id.span)?;
        }
        let check_size = |ty: &GameType| {
            let what = "this type has too many modifiers";
            past_limit(id.span, what, ty.contents.modifiers.len(), limits::MODIFIERS)
        };
        let end = self.end;
        for child in elements(element).take_while(|child| child.range().end <= end) {
            self.child(child, &mut ty);
            ty.contents.written.push(Span::new(self.markup.file, child.range()));
            check_size(&ty)?;
        }
        check_size(&ty)?;
        ty.is_listed |= self.is_read_whole(element) && !ty.is("abstract");
        self.specification.types.insert(id.text, ty);
        past_limit(
            id.span,
            "there are too many types",
            self.specification.types.len(),
            limits::TYPES,
        )
    }

    fn check_new(&mut self, id: &Name, family: Family, restating: Restating) {
        if matches!(restating, Restating::Append | Restating::Replace) {
            return;
        }
        let finding =
            Finding::new(Code::GameName, id.span, format!("there is no `{id}` to preserve"))
                .note("the engine makes a blank type without a word");
        let finding = self.suggest(finding, id, family);
        self.markup.findings.push(finding.or_help("state a new type whole").survivable());
    }

    fn suggest(&self, finding: Finding, id: &Name, family: Family) -> Finding {
        if self.markup.findings.iter().len() > crate::limits::DIAGNOSTICS {
            return finding;
        }
        let known = self.specification.types.values().filter(|ty| ty.family == family);
        finding.suggest(&id.text, known.map(|ty| ty.id.text.as_str()))
    }

    fn attributes(
        &mut self,
        element: Node,
        restating: Restating,
        parent: Option<&Parent>,
        ty: &mut GameType,
    ) {
        let markup = &mut self.markup;
        let mark = match restating {
            Restating::Preserve => "preserve",
            Restating::PreserveAttributes => "preserve-attributes",
            Restating::Partial => {
                let skill = markup.attribute(element, &["skill"]);
                ty.attributes.extend(skill.map(|skill| ("skill".to_owned(), skill)));
                "partial"
            }
            Restating::Append | Restating::Replace => {
                match parent {
                    Some(Parent::Found(parent)) => ty.attributes.clone_from(&parent.attributes),
                    Some(Parent::Blank) => ty.attributes.clear(),
                    None => {}
                }
                ty.attributes.retain(|name, _| INHERITED.contains(&name.as_str()));
                ty.attributes.extend(element.attributes().map(|one| {
                    let span = Span::new(markup.file, one.range_value());
                    (one.name().to_owned(), Name { text: one.value().to_owned(), span })
                }));
                return;
            }
        };
        markup.check_skipped(element, &ty.attributes, mark);
    }

    fn parent(&mut self, element: Node, id: &Name, family: Family) -> Option<Parent> {
        let parent = self.markup.attribute(element, &["extends"])?;
        if !family.inherits() {
            let message = format!("{} inherits nothing through `extends`", family.noun());
            self.markup.quirk(parent.span, message, "remove it, and repeat what you need");
            return None;
        }
        if parent.text == id.text {
            return None;
        }
        if let Some(found) = self.specification.get(family, &parent.text) {
            // Only what an heir takes is copied, since a type may hold much else.
            let inherited =
                found.attributes.iter().filter(|(name, _)| INHERITED.contains(&&***name));
            return Some(Parent::Found(Box::new(Inheritance {
                id: parent.text,
                is_abstract: found.is("abstract"),
                ancestors: found.ancestors,
                attributes: inherited.map(|(name, value)| (name.clone(), value.clone())).collect(),
                contents: Contents {
                    abilities: found.contents.abilities.clone(),
                    modifiers: found.contents.modifiers.clone(),
                    settlements: found.contents.settlements.clone(),
                    ..Contents::default()
                },
            })));
        }
        if self.specification.known_ids.contains(&parent.text) {
            self.markup.quirk(
                parent.span,
                format!(
                    "`{parent}` is not there when this is read, so nothing is inherited from it"
                ),
                "FreeCol 1.0 drops abstract types before mods load; extend a real type that is \
                 declared earlier, or repeat what you need",
            );
        } else {
            let finding =
                Finding::new(Code::GameName, parent.span, format!("unknown type `{parent}`"));
            let finding = self.suggest(finding, &parent, family);
            let finding = finding.or_help("name a type that is declared earlier").survivable();
            // The engine gets by with a blank parent, except for a nation type.
            let is_needed = matches!(family, Family::Nation | Family::Natives);
            self.markup.findings.push(if is_needed {
                self.purpose.judged(finding)
            } else {
                finding
            });
        }
        Some(Parent::Blank)
    }

    fn inherit(
        &mut self,
        ty: &mut GameType,
        parent: Inheritance,
        span: Span,
    ) -> Result<(), Finding> {
        ty.ancestors = parent.ancestors + 1;
        let what = "too many types extend one another in a chain";
        past_limit(span, what, ty.ancestors, limits::INHERITANCE)
            .map_err(|finding| finding.help("let them extend one common type"))?;
        let Contents { abilities, modifiers, settlements, .. } = parent.contents;
        let inner = settlements.iter().flat_map(|settlement| &settlement.modifiers);
        let size: usize = modifiers.iter().chain(inner).map(|one| 1 + one.scopes.len()).sum();
        self.count_elements(size + abilities.len() + settlements.len(), span)?;
        abilities.iter().for_each(|(id, value)| ty.contents.add_ability(id, *value));
        for mut modifier in modifiers {
            if parent.is_abstract && modifier.source == parent.id {
                modifier.source.clone_from(&ty.id.text);
            }
            ty.contents.add_modifier(modifier);
        }
        ty.contents.settlements.extend(settlements);
        Ok(())
    }
}

enum Parent {
    Found(Box<Inheritance>),
    /// The engine makes an empty type for an id that it does not have.
    Blank,
}

struct Inheritance {
    id: String,
    is_abstract: bool,
    ancestors: usize,
    attributes: IndexMap<String, Name>,
    contents: Contents,
}
