//! The game's name for each member.

use super::Builder;
use crate::formats::tree::{snake_case, title_case};
use crate::formats::unciv::import::model::Object;
use crate::formats::unciv::import::tiles::RIVER;

impl Builder<'_> {
    /// A member that the game's files don't declare gets a name that is read back as its own.
    pub(super) fn title(&self, table: &str, member: &str) -> String {
        let rules = self.map.rules;
        let mut tags = (rules.terrains.values().flat_map(Object::tags))
            .chain(rules.resources.values().flat_map(Object::tags))
            .chain(rules.improvements.values().flat_map(Object::tags));
        let known = match table {
            "Tag" => tags.find(|tag| snake_case(tag) == member),
            "River" => Some(RIVER),
            _ => self.job.onto.bindings.member(table, member).and_then(|it| it.name.as_deref()),
        };
        let mut settings = rules.speeds.keys().chain(rules.difficulties.keys()).map(String::as_str);
        // These have members only once a unique asks about them.
        let known = known.or_else(|| match table {
            "Speed" | "Difficulty" => settings.find(|name| snake_case(name) == member),
            _ => None,
        });
        known.map_or_else(|| title_case(member), str::to_owned)
    }
}
