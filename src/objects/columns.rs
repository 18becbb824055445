//! An object's fields, as the columns that a `.yield` mod writes them in.

use super::edits::words_of;
use super::{Kind, Objects, Property, Type};

#[derive(Clone)]
pub struct Column {
    /// The keys of the records that the field is inside, and then its own. In a map, the last is
    /// still in the mod's words.
    pub keys: Vec<String>,
    pub property: &'static Property,
}

pub fn column_name(key: &str) -> String {
    words_of(key).replace(' ', "_")
}

impl Column {
    /// Whether it is a whole record or map, or a list of records, and so fits in no cell.
    pub fn is_compound(&self) -> bool {
        self.property.ty == Type::Record || (self.property.is_map && self.keys.len() == 1)
    }
}

impl Objects {
    fn writable(&self, kind: &'static Kind) -> impl Iterator<Item = &'static Property> {
        let naming_keys = if kind.is_words() { &[][..] } else { &self.schema.loader.naming_keys };
        kind.properties(self.version).filter(move |property| {
            let holds_objects =
                property.ty == Type::Record && self.schema.kind(&property.of[0]).within.is_some();
            property.ty != Type::Ignored && !naming_keys.contains(&property.key) && !holds_objects
        })
    }

    /// A field of a record inside the object is called by both keys, as in `stats_food`.
    pub fn column(&self, kind: &'static Kind, name: &str) -> Option<Column> {
        if let Some(property) = self.writable(kind).find(|it| column_name(&it.key) == name) {
            return Some(Column { keys: vec![property.key.clone()], property });
        }
        if let Some(property) = kind.property(name, self.version).filter(|it| it.key.contains('*'))
        {
            return Some(Column { keys: vec![name.to_owned()], property });
        }
        self.writable(kind).find_map(|outer| {
            let rest = name.strip_prefix(&column_name(&outer.key))?.strip_prefix('_')?;
            let mut inner = match outer.ty {
                _ if outer.is_map => Column { keys: vec![rest.to_owned()], property: outer },
                Type::Record if !outer.is_list => {
                    self.column(self.schema.kind(&outer.of[0]), rest)?
                }
                _ => return None,
            };
            inner.keys.insert(0, outer.key.clone());
            Some(inner)
        })
    }

    /// The names that [`Objects::column`] knows, down to the fields of a record inside the object.
    pub fn column_names(&self, kind: &'static Kind) -> Vec<String> {
        let mut names = Vec::new();
        for outer in self.writable(kind).filter(|it| !it.key.contains('*')) {
            let own = column_name(&outer.key);
            if outer.ty == Type::Record && !outer.is_list {
                let inner = self.writable(self.schema.kind(&outer.of[0]));
                names.extend(inner.map(|it| format!("{own}_{}", column_name(&it.key))));
            }
            names.push(own);
        }
        names
    }
}
