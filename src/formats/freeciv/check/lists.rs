//! Reads every list of requirements, now that all that they can name is known.

use super::Check;
use crate::formats::freeciv::files::SCHEMA;
use crate::formats::freeciv::import::model::{Catalog, Loader, Logic};
use crate::formats::tree::Member;
use crate::objects::{Log, Object, Outcome, Text, Type};

/// The lists that the server does not search for contradictions.
const UNCHECKED: [&str; 10] = [
    "appearance_reqs",
    "disappearance_reqs",
    "first_reqs",
    "research_reqs",
    "giver_reqs",
    "receiver_reqs",
    "either_reqs",
    "if_attacker",
    "nreqs",
    "multiplier",
];

impl Check<'_> {
    pub(super) fn lists(&mut self) {
        let (objects, dialect) = (self.objects, self.dialect);
        let mut namer = |table: &'static str, _: &Object, _: &Text| Member::ours(table, "");
        let catalog = &Catalog::read(objects, dialect, &mut namer, &mut Log::new(&SCHEMA));
        let mut loader = Loader { dialect, objects, catalog, log: self.log };
        for kind in SCHEMA.kinds() {
            let properties = kind.properties(objects.version);
            for property in
                properties.filter(|it| it.ty == Type::Record && it.of[0] == "requirement")
            {
                let key = property.key.as_str();
                let logic = match key {
                    "obsolete_by" => Logic::Any,
                    _ if UNCHECKED.contains(&key) || UNCHECKED.contains(&kind.name.as_str()) => {
                        Logic::Unchecked
                    }
                    _ => Logic::All,
                };
                for object in objects.of(&kind.name).iter().filter(|it| it.has(key)) {
                    let list = loader.list(object, key, Outcome::Refused);
                    if loader.check_list(&list.rows, logic) && !list.has_gap {
                        self.lists.insert((object.span, key), list.rows);
                    }
                }
            }
        }
    }
}
