//! The changes to a specification, and the shortest mod that makes them.

use indexmap::IndexMap;

use super::effect::Effect;
use super::element::Element;
use crate::formats::freecol::files::SCHEMA;
use crate::formats::freecol::files::elements::{attributes, children};
use crate::formats::freecol::files::settings::{in_groups, is_setting};
use crate::formats::freecol::import::model::{Family, GameType, Specification};
use crate::formats::freecol::import::vocabulary::name_of;
use crate::objects::{Amendment, Object};
use crate::source::Span;

#[derive(Default)]
pub struct Edit {
    pub attributes: Vec<(&'static str, String)>,
    /// The ids of the resources that a tile type loses.
    pub lost_resources: Vec<String>,
    /// Whether the productions among `children` are all that it is to have.
    pub loses_productions: bool,
    pub children: Vec<Element>,
    /// Whether it is stated whole, since it is new or the mod changes its fields.
    is_whole: bool,
    /// Otherwise, the children that the mod's fields add.
    appended: Vec<Element>,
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
    amendments: &'a [Amendment],
    edits: IndexMap<String, Edit>,
    /// Those of a port. A mod's are types of the specification by now.
    pub new_resources: Vec<NewResource>,
    /// The government's options, by the difficulty's id.
    limits: IndexMap<&'static str, Vec<Element>>,
}

fn effects_of(ty: Option<&GameType>, id: &str) -> Vec<Effect> {
    ty.iter().flat_map(|ty| ty.modifiers_of(id)).map(Effect::of).collect()
}

/// `None` unless that is all that differs.
fn added_children(old: &Object, new: &Object) -> Option<Vec<Element>> {
    let [old, new] = [old, new].map(|it| Element::of(&it.in_full()));
    new.children_beyond(&old)
}

impl<'a> Patch<'a> {
    pub fn new(specification: &'a Specification, amendments: &'a [Amendment]) -> Self {
        let (edits, limits) = (IndexMap::new(), IndexMap::new());
        let mut patch =
            Patch { specification, amendments, edits, new_resources: Vec::new(), limits };
        for Amendment { old, new, .. } in amendments {
            let Some(new) = new else { continue };
            let added = old.as_ref().and_then(|old| added_children(old, new));
            let edit = patch.edit(new.title());
            (edit.is_whole, edit.appended) = (added.is_none(), added.unwrap_or_default());
        }
        patch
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
        // The generator picks one of a terrain's resources by these weights.
        let is_it = |it: &&Amendment| it.new.as_ref().is_some_and(|new| new.title() == resource);
        let own = self.amendments.iter().find(is_it);
        let model = own.and_then(|it| it.model.as_ref()).map(Object::title);
        let listed = children(&terrain.object)
            .find(|it| it.tag == "resource" && it.text("type").map(|id| id.as_str()) == model);
        let weight = listed.and_then(|it| it.number("probability")).unwrap_or(100.0);
        let share = own.and_then(|it| it.look.frequency).map_or(1.0, |(share, _)| share.to_f64());
        let entry = Element::new("resource")
            .with("type", resource)
            .with("probability", (weight * share).round());
        self.edit(&terrain.id.text).children.push(entry);
    }

    pub fn set_limit(&mut self, difficulty: &'static str, option: &str, value: i64) {
        let old = self.specification.setting(option, difficulty);
        if old.is_none_or(|old| old.text != value.to_string()) {
            let option = Element::new("integerOption").with("id", format!("model.option.{option}"));
            self.limits.entry(difficulty).or_default().push(option.with("value", value));
        }
    }

    /// Each type that the mod removes, and the line that says so.
    pub fn removed(&self) -> impl Iterator<Item = (&'a Object, Span)> {
        self.amendments.iter().filter_map(|it| Some((it.removed()?, it.line)))
    }

    pub fn sections(&self) -> Vec<Element> {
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
        let general = self.edits.get("").map_or(&[][..], |edit| &edit.appended);
        for (section, tag) in [("modifiers", "modifier"), ("abilities", "ability")] {
            let features = general.iter().filter(|feature| feature.is(tag));
            sections.push(Element::new(section).holding(features.cloned()));
        }
        let written = self.amendments.iter().flat_map(|it| &it.new).filter(|it| is_setting(it));
        let settings = written.map(|setting| Element::of(&in_groups(setting)));
        sections.push(Element::new("options").holding(settings).holding(self.options()));
        // The engine reads nothing after a `delete`.
        sections.extend(self.removed().map(|(old, _)| {
            let deletion = Element::new("delete").with("id", old.title());
            Element::new(&SCHEMA.kind(old.kind).tags[0]).holding([deletion])
        }));
        sections.retain(|section| !section.is_empty());
        sections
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
        if !self.is_whole && self.attributes.is_empty() && self.lost_resources.is_empty() {
            let deletion = Element::new("production").with("delete", true);
            let element = Element::new(tag).with("id", &ty.id).with("preserve", true);
            let element = element
                .holding(self.appended.clone())
                .holding(self.loses_productions.then_some(deletion))
                .holding(additions);
            return (!element.is_empty()).then_some(element);
        }
        // Only a whole restatement changes an attribute in every version of the game.
        let mut element = Element::new(tag);
        let whole = &ty.object.in_full();
        for (name, value) in attributes(whole) {
            if name.text == "id" || !SCHEMA.loader.naming_keys.contains(&name.text) {
                element = element.with(name, &value.text);
            }
        }
        for (name, value) in &self.attributes {
            element = element.with(name, value);
        }
        let kept = children(whole).filter(|child| {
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
