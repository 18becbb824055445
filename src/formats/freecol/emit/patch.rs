//! The changes to a specification, and the shortest mod that makes them.

use indexmap::IndexMap;

use super::effect::Effect;
use super::element::Element;
use crate::formats::freecol::files::elements::{attributes, children};
use crate::formats::freecol::import::model::{Family, GameType, Specification};
use crate::formats::freecol::import::vocabulary::name_of;

#[derive(Default)]
pub struct Edit {
    pub attributes: Vec<(&'static str, String)>,
    /// The ids of the resources that a tile type loses.
    pub lost_resources: Vec<String>,
    /// Whether the productions among `children` are all that it is to have.
    pub loses_productions: bool,
    pub children: Vec<Element>,
    /// All that the type is to have, by what they modify.
    modifiers: IndexMap<String, Vec<Effect>>,
}

pub struct NewResource {
    pub id: String,
    pub name: String,
    /// The id of the resource that lends its picture.
    pub model: Option<String>,
}

pub struct Patch<'a> {
    pub specification: &'a Specification<'a>,
    edits: IndexMap<String, Edit>,
    pub new_resources: Vec<NewResource>,
    /// The government's options, by the difficulty's id.
    limits: IndexMap<&'static str, Vec<Element>>,
}

fn effects_of(ty: Option<&GameType>, id: &str) -> Vec<Effect> {
    ty.iter().flat_map(|ty| ty.modifiers_of(id)).map(Effect::of).collect()
}

impl<'a> Patch<'a> {
    pub fn new(specification: &'a Specification) -> Self {
        let (edits, limits) = (IndexMap::new(), IndexMap::new());
        Patch { specification, edits, new_resources: Vec::new(), limits }
    }

    pub fn edit(&mut self, owner: &str) -> &mut Edit {
        self.edits.entry(owner.to_owned()).or_default()
    }

    /// A type's modifiers of one id, as they stand by now.
    pub fn modifiers(&mut self, owner: &str, id: &str) -> &mut Vec<Effect> {
        let ty = self.specification.types.get(owner);
        self.edit(owner).modifiers.entry(id.to_owned()).or_insert_with(|| effects_of(ty, id))
    }

    /// Gives its id, which the reader turns back into the name.
    pub fn add_resource(&mut self, name: &str, model: Option<&GameType>) -> String {
        let mut id = format!("model.resource.{name}");
        if self.specification.knows(&id) || name_of(&id) != name {
            id = format!("model.resource.new.{name}");
        }
        let model = model.or(self.specification.all(Family::Resource).next());
        let model = model.map(|model| model.id.text.clone());
        self.new_resources.push(NewResource { id: id.clone(), name: name.to_owned(), model });
        self.edit(&id);
        id
    }

    pub fn list_resource(&mut self, terrain: &GameType, resource: &str) {
        let entry = Element::new("resource").with("type", resource).with("probability", 100);
        self.edit(&terrain.id.text).children.push(entry);
    }

    pub fn set_limit(&mut self, difficulty: &'static str, option: &str, value: i64) {
        let old = self.specification.setting(option, difficulty);
        if old.is_none_or(|old| old.text != value.to_string()) {
            let option = Element::new("integerOption").with("id", format!("model.option.{option}"));
            self.limits.entry(difficulty).or_default().push(option.with("value", value));
        }
    }

    pub fn document(&self, id: &str) -> String {
        let mut sections = Vec::new();
        for family in Family::all() {
            let (section, tag) =
                (&family.kind().tags[0], family.kind().within.as_deref().unwrap_or_default());
            let mut types = Vec::new();
            for ty in self.specification.all(family) {
                let edit = self.edits.get(&ty.id.text);
                types.extend(edit.and_then(|edit| edit.element(tag, ty)));
            }
            for new in self.new_resources.iter().filter(|_| family == Family::Resource) {
                let modifiers = self.edits[&new.id].modifier_elements(None);
                types.push(Element::new(tag).with("id", &new.id).holding(modifiers));
            }
            sections.push(Element::new(section).holding(types));
        }
        sections.push(Element::new("options").holding(self.options()));
        sections.retain(|section| !section.is_empty());
        Element::new("freecol-specification").with("id", id).holding(sections).document()
    }

    fn options(&self) -> Option<Element> {
        let group = |id: &str| Element::new("optionGroup").with("id", id);
        let levels = self.limits.iter().map(|(difficulty, options)| {
            let government = group("model.difficulty.government").with("editable", false);
            let level = group(&format!("model.difficulty.{difficulty}")).with("editable", false);
            level.holding([government.holding(options.clone())])
        });
        let levels = group("difficultyLevels").with("recursive", false).holding(levels);
        (!levels.is_empty()).then_some(levels)
    }
}

impl Edit {
    fn element(&self, tag: &str, ty: &GameType) -> Option<Element> {
        let additions = [self.children.clone(), self.modifier_elements(Some(ty))].concat();
        if self.attributes.is_empty() && self.lost_resources.is_empty() {
            let deletion = Element::new("production").with("delete", true);
            let element = Element::new(tag).with("id", &ty.id).with("preserve", true);
            let element =
                element.holding(self.loses_productions.then_some(deletion)).holding(additions);
            return (!element.is_empty()).then_some(element);
        }
        // Only a whole restatement changes an attribute in every version of the game.
        let mut element = Element::new(tag);
        for (name, value) in attributes(&ty.object) {
            if !["preserve", "extends"].contains(&name.as_str()) {
                element = element.with(name, &value.text);
            }
        }
        for (name, value) in &self.attributes {
            element = element.with(name, value);
        }
        let kept = children(&ty.object).filter(|child| {
            let is_lost_resource =
                child.text("type").is_some_and(|id| self.lost_resources.contains(&id.text));
            !(is_lost_resource || (self.loses_productions && child.tag.ends_with("production")))
        });
        Some(element.holding(kept.map(|child| Element::of(&child))).holding(additions))
    }

    /// A mod can add a modifier, but can take one away only with all the others of its id.
    fn modifier_elements(&self, ty: Option<&GameType>) -> Vec<Element> {
        let mut elements = Vec::new();
        for (id, effects) in &self.modifiers {
            let mut kept = effects_of(ty, id);
            if !kept.iter().all(|old| effects.contains(old)) {
                elements.push(Element::new("modifier").with("id", id).with("delete", true));
                kept.clear();
            }
            let new = effects.iter().filter(|effect| !kept.contains(effect));
            elements.extend(new.map(|effect| effect.element(id)));
        }
        elements
    }
}
