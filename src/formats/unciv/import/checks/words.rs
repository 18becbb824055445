//! Words of a filter that don't match what they seem to.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Finding};
use crate::formats::unciv::import::model::Object;
use crate::formats::unciv::import::tiles::{FRESH_WATER, Map, NOT_FRESH_WATER, Sight, civ_words};
use crate::objects::Text;

/// What the words of a ruleset name.
pub struct Lexicon<'a> {
    map: &'a Map<'a>,
    about_tiles: FxHashSet<&'a str>,
    /// The kind of object whose name or tag each other word is.
    others: FxHashMap<&'a str, &'static str>,
}

impl<'a> Lexicon<'a> {
    pub fn new(map: &'a Map<'a>) -> Self {
        let rules = map.rules;
        let mut others = FxHashMap::default();
        let mut add = |what: &'static str, words: &mut dyn Iterator<Item = &'a str>| {
            others.extend(words.map(|word| (word, what)));
        };
        add("a unit or an event", &mut rules.others.values().flat_map(Object::words));
        add("an era", &mut rules.eras.values().flat_map(Object::words));
        add("a belief", &mut rules.beliefs.values().flat_map(Object::words));
        add("a policy", &mut rules.policies.values().flat_map(Object::words));
        add("a tech", &mut rules.techs.values().flat_map(Object::words));
        add("a specialist", &mut rules.specialists.values().flat_map(Object::words));
        add("a building", &mut rules.buildings.values().flat_map(Object::words));
        Lexicon { map, about_tiles: map.tile_words().chain(civ_words(rules)).collect(), others }
    }

    /// Whether it is any object's name or tag.
    pub fn knows(&self, word: &str) -> bool {
        self.about_tiles.contains(word) || self.others.contains_key(word)
    }

    /// Whether `from every […]` could mean something other than a tile by this word.
    pub fn names_other_things(&self, word: &str) -> bool {
        let rules = self.map.rules;
        self.others.contains_key(word)
            || matches!(word, "Wonder" | "Wonders" | "National Wonder" | "World Wonder")
            || rules.buildings.values().any(|building| building.matches(word, &rules.techs))
    }

    /// Why a word of a tile filter matches nothing.
    pub fn idle_word(&self, word: &Text, sight: Sight) -> Option<Finding> {
        if word.as_str() == NOT_FRESH_WATER {
            let message = format!("`{NOT_FRESH_WATER}` matches no tile here");
            return Some(
                Finding::new(Code::GameQuirk, word.span, message)
                    .note(SPECIAL_PLACE)
                    .help("write `non-[Fresh Water]`")
                    .fix(word.span, "non-[Fresh Water]"),
            );
        }
        if !self.about_tiles.contains(word.as_str()) {
            return self.not_about_tiles(word);
        }
        let may_match = |sight| self.map.may_match(word, sight);
        if sight.has_civ || may_match(sight) || !may_match(Sight { has_civ: true, ..sight }) {
            return None;
        }
        let help = if word.ends_with("resource") {
            "name each resource instead, or use `[stats] for each adjacent […]` or `<in […] tiles>`"
        } else {
            "use `[stats] for each adjacent […]` or `<in […] tiles>`, which do have one"
        };
        Some(
            Finding::new(Code::GameQuirk, word.span, format!("`{word}` never matches here"))
                .note(
                    "the game tests this filter without a civilization, so no land is its own and \
                     no resource is revealed",
                )
                .help(help),
        )
    }

    fn not_about_tiles(&self, word: &Text) -> Option<Finding> {
        let message =
            format!("`{word}` matches no tile: it belongs to {}", self.others.get(word.as_str())?);
        let finding = Finding::new(Code::NeverRuns, word.span, message);
        Some(finding.help("name a terrain, a resource, an improvement, or one of their tags"))
    }
}

const SPECIAL_PLACE: &str = "`Fresh water` and `non-fresh water` are about what is beside the tile \
                             only as the whole filter of an improvement's `[stats] from […] tiles`";

/// `Fresh water` is a lake's tag, and is easily taken for `Fresh Water`.
pub fn lake_itself(word: &Text, sight: Sight) -> Option<Finding> {
    if word.as_str() != FRESH_WATER || !sight.is_own_tile {
        return None;
    }
    let message =
        format!("`{FRESH_WATER}` here means the lake or oasis itself, not a tile beside it");
    let help = "for a tile by a river or a lake, write `Fresh Water`; if the lake is meant, write \
                `// allow(game_quirk)` above this line";
    Some(Finding::new(Code::GameQuirk, word.span, message).note(SPECIAL_PLACE).help(help))
}

/// The same word where neighbours are counted.
pub fn lakes_alone(word: &Text) -> Option<Finding> {
    if word.as_str() != FRESH_WATER {
        return None;
    }
    let message = format!("`{FRESH_WATER}` here counts only lakes and oases, and not a river");
    let help = "to count a river too, write `Fresh Water`; if only lakes are meant, write `// \
                allow(game_quirk)` above this line";
    Some(Finding::new(Code::GameQuirk, word.span, message).help(help))
}
