//! Each option with a plain value as an object of its own, so that a `.yield` mod can change it.

use std::sync::Arc;

use indexmap::IndexMap;

use super::SCHEMA;
use super::elements::{attribute, children, id, last_part};
use super::kinds::OPTION_GROUP;
use super::options::DIFFICULTIES;
use crate::formats::tree::snake_case;
use crate::objects::{Field, Object, Objects, Record, Text, Value, column_name};

const KINDS: [&str; 3] = ["flag_option", "number_option", "text_option"];

pub fn is_setting(object: &Object) -> bool {
    KINDS.contains(&object.kind)
}

fn member_name(id: &str) -> String {
    snake_case(&column_name(last_part(id)))
}

/// A later file's option takes the place of an earlier one's.
pub fn settings(objects: &Objects) -> impl Iterator<Item = Object> + use<> {
    let mut all = IndexMap::new();
    for group in objects.of("option_group") {
        collect(objects, group, "", &mut all);
    }
    all.into_values()
}

/// `level` starts the names of a difficulty's options.
fn collect(objects: &Objects, group: &Object, level: &str, all: &mut IndexMap<String, Object>) {
    // A holder without a name would be compared as a part of each of its options.
    let holder = Arc::new(Object { name: group.text("id").cloned(), ..group.clone() });
    for child in children(group) {
        let (layer, parent) = (group.layer, Some(holder.clone()));
        if child.tag == OPTION_GROUP {
            let own = id(&child).strip_prefix("model.difficulty.").filter(|_| level.is_empty());
            let known = DIFFICULTIES.iter().find(|(id, _)| Some(*id) == own).map(|it| it.1);
            let level = known.or(own).map_or(level.to_owned(), |name| member_name(name) + "_");
            let inner = Object::new(group.kind, None, child.record.clone());
            collect(objects, &Object { layer, parent, ..inner }, &level, all);
            continue;
        }
        let field = SCHEMA.kind(group.kind).property(&child.tag, objects.version);
        let kind =
            KINDS.iter().find(|kind| field.is_some_and(|it| it.of.iter().any(|it| it == *kind)));
        let value = attribute(&child, &["value", "defaultValue"]);
        // The government's limits are cells of `Difficulty`.
        if let (Some(kind), Some(value), false) =
            (kind, value, id(&child).ends_with("GovernmentLimit"))
        {
            let name = format!("{level}{}", member_name(id(&child)));
            let mut record = Record::clone(child.record);
            record.unset("defaultValue");
            record.set("value", Value::untyped(value.clone()));
            let object = Object::new(kind, Some(Text::meant(&name, child.span)), record.into());
            all.insert(name, Object { layer, parent, ..object });
        }
    }
}

/// The groups that a mod writes around an option, with nothing else in them.
pub fn in_groups(setting: &Object) -> Record {
    let holders = std::iter::successors(setting.parent.as_deref(), |it| it.parent.as_deref());
    holders.fold(Record::clone(&setting.record), |inner, holder| {
        let mut group = Record::clone(&holder.record);
        group.fields.retain(|field| field.value.record().is_none());
        let key = Text::meant(&inner.tag, inner.span);
        group.fields.push(Field { key, value: Value::of_record(inner) });
        group
    })
}
