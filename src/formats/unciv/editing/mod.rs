//! Tells what can be written at a place in one of a mod's files.

mod cursor;
mod uniques;

use std::path::Path;

use self::cursor::Cursor;
use super::files::SCHEMA;
use crate::objects::{Choices, Objects, Type};
use crate::source::File;

pub fn choices(objects: &Objects, file: &File, offset: usize) -> Option<Choices> {
    let is_here = |name: &String| Path::new(&file.name).ends_with(name);
    let mut kind =
        SCHEMA.kinds().find(|kind| kind.within.is_none() && kind.files.iter().any(is_here))?;
    let Cursor { keys, word, is_key } = Cursor::at(&file.text, offset)?;
    let mut last = None;
    for key in keys {
        let property = kind.property(key, objects.version)?;
        last = Some((kind, property));
        if property.is_map {
            break;
        }
        if property.ty == Type::Record {
            kind = SCHEMA.kind(&property.of[0]);
        }
    }
    let all = match last {
        Some((_, map)) if map.is_map && is_key => {
            map.of.iter().flat_map(|kind| objects.name_choices(kind)).collect()
        }
        _ if is_key => objects.key_choices(kind, |_| true),
        Some((owner, property)) if property.language.as_deref() == Some("unique") => {
            return uniques::choices(objects, (owner, &property.key), &file.text, word, offset);
        }
        Some((owner, property)) if property.key == "name" => objects.name_choices(&owner.name),
        _ => objects.value_choices(last?.1, ["true", "false"]),
    };
    Some(Choices::new(word, all))
}
