//! New terrains, features, resources and improvements.

use crate::formats::unciv::files::forms;
use serde_json::{Value as Json, json};

use super::Builder;
use super::extension::{File, Object, UNIQUES, edit_strings, key_of, strings};
use crate::formats::emit::{Content, NewMember};
use crate::formats::tree::snake_case;
use crate::formats::unciv::files::filter::Filter;
use crate::formats::unciv::files::stats::Stat;
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::tiles::NEEDS_RESOURCE;
use crate::formats::unciv::import::{
    CLEARS, DEFENSIVE_BONUS, IRREMOVABLE, LIMITS, NOT_GENERATED, UNBUILDABLE,
};
use crate::objects::Text;

/// `like` copies cells alone, and these uniques are stages or `never`s of the model's.
const NOT_CELLS: [&str; 16] = [
    CLEARS,
    "[]",
    "[] from [] tiles",
    "[] for each adjacent []",
    forms::MINIMUM,
    forms::STATS_FROM_TILES,
    "[] from [] tiles without [] []",
    "[] from every []",
    forms::PERCENT_FROM_EVERY,
    forms::STAT_PERCENT_FROM_EVERY,
    "Cannot be built on [] tiles",
    "Can only be built on [] tiles",
    "Must be next to []",
    "Improves [] resource in this tile",
    "Only [] improvements may be built on this tile",
    "Comment []",
];
/// With conditionals, these are no cells either.
const CELLS_IF_PLAIN: [&str; 5] =
    [NEEDS_RESOURCE, NOT_GENERATED, DEFENSIVE_BONUS, IRREMOVABLE, UNBUILDABLE];
/// What is true of the model alone.
const NOT_COPIED: [&str; 3] = ["replaces", "shortcutKey", "civilopediaText"];

/// The map generator leaves out a bonus resource that does not say how common it is.
const GENERATED: &str = "Generated on every [";
const TILES_FOR_EACH: u32 = 25;
/// What the engine's source takes a blank `turns` for.
pub const TURNS_TO_BUILD: u32 = 7;

/// The least that the game needs of an object that has no model.
fn least_fields(table: &str) -> Json {
    match table {
        "Terrain" => json!({ "type": "Land" }),
        "Feature" => json!({ "type": "TerrainFeature" }),
        "Resource" => json!({ "resourceType": "Bonus" }),
        _ => json!({ "turnsToBuild": TURNS_TO_BUILD }),
    }
}

impl Builder<'_> {
    pub(super) fn write_members(&mut self) {
        for member in &self.job.changes.members {
            let what = format!("the new member `{}` of `{}`", member.name, member.table);
            let title = self.title(member.table, member.name);
            let (why, instead) = match (member.table, File::of_table(member.table)) {
                ("Tag", _) => continue,
                ("Good" | "ResourceType" | "Road" | "River", _) => (
                    "the game has a fixed list of those".to_owned(),
                    "use one that it has".to_owned(),
                ),
                (_, None) => (
                    "the game needs more of one than a `.yield` mod says".to_owned(),
                    "define it in an Unciv extension, and write `extends \"BASE\" with \"EXTENSION\"`"
                        .to_owned(),
                ),
                _ if snake_case(&title) != member.name => (
                    format!("the game would call it `{title}`"),
                    format!("name it `{}`", snake_case(&title)),
                ),
                (_, Some(file)) if self.extension.object_exists(file, &title) => {
                    (format!("the game has a `{title}` already"), "choose another name".to_owned())
                }
                _ if let Some(why) = self.other_meaning(member, &title) => {
                    (why, "choose another name".to_owned())
                }
                (_, Some(file)) => {
                    self.write_member(member, file, &title);
                    continue;
                }
            };
            self.caveats.add(member.span, &what, &why, &instead);
        }
    }

    /// Why the game's own uniques would take a new object of this name for something else.
    fn other_meaning(&self, member: &NewMember, title: &str) -> Option<String> {
        let map = self.map;
        if map.tile_words().any(|word| word == title) || map.is_civ_word(title) {
            return Some(format!(
                "`[{title}]` already means something else in a filter, and would match this too"
            ));
        }
        if member.table == "Resource" && Stat::titled(title).is_some() {
            return Some(format!("`[{title}]` is a stat, which uniques would take for this"));
        }
        let names_it = |unique: &&Unique| {
            let filter = unique.every_filter().map(Filter::parse);
            filter.is_some_and(|it| it.words().iter().any(|word| word.as_str() == title))
        };
        let unique = map.rules.civ_uniques().flatten().find(names_it)?;
        Some(format!("the game's unique `{}` would apply to this too", unique.text))
    }

    fn write_member(&mut self, member: &NewMember, file: File, title: &str) {
        let model = member.like.map(|like| self.title(member.table, like));
        let copy = model.as_ref().and_then(|model| self.extension.original(file, model));
        let mut object: Object =
            copy.or_else(|| least_fields(member.table).as_object().cloned()).unwrap_or_default();
        object.retain(|key, _| !NOT_COPIED.contains(&key.as_str()));
        let is_kept = |text: &String| {
            let unique = Unique::parse(Text::new(text, member.span));
            let form = unique.form.as_str();
            let is_conditional = CELLS_IF_PLAIN.contains(&form) && !unique.is_unconditional();
            !NOT_CELLS.contains(&form) && !LIMITS.contains(&form) && !is_conditional
        };
        edit_strings(&mut object, UNIQUES, |uniques| uniques.retain(is_kept));
        if member.table == "Feature" {
            // The mod's rules know of no stack that holds a new feature.
            let terrains = &self.map.terrains;
            edit_strings(&mut object, key_of("Feature", "terrains"), |layers| {
                layers.retain(|layer| terrains.iter().any(|terrain| terrain.is_named(layer)));
            });
            let order = |feature: &str| format!("Remove {feature}");
            let removal =
                model.and_then(|it| self.extension.original(File::Improvements, &order(&it)));
            if let Some(mut removal) = removal {
                removal.retain(|key, _| !NOT_COPIED.contains(&key.as_str()));
                removal.insert(key_of("Improvement", "terrains").to_owned(), json!([title]));
                self.extension.add(File::Improvements, &order(title), removal);
            }
        }
        self.extension.add(file, title, object);
    }

    /// What only a new resource's finished cells can tell.
    pub(super) fn finish_resource(&mut self, member: &NewMember) {
        let has_moved = self.job.changes.cells.iter().any(|cell| {
            (cell.table, cell.member) == (member.table, member.name)
                && matches!(cell.column, "terrains" | "features" | "type")
        });
        if matches!(self.cell("Resource", member.name, "type"), Some(Content::Member(None))) {
            self.caveats.add(
                member.span,
                "a resource without a `type`",
                "the game takes it for a bonus resource",
                "give it a `type`: bonus, luxury or strategic",
            );
        }
        let title = self.title(member.table, member.name);
        let Some(resource) = self.extension.object(File::Resources, &title) else { return };
        let is_bonus = resource.get(key_of("Resource", "type")).is_none_or(|kind| kind == "Bonus");
        if has_moved && is_bonus {
            let habitats = strings(resource, key_of("Resource", "terrains"));
            let generated =
                |layer| format!("{GENERATED}{TILES_FOR_EACH}] tiles <in [{layer}] tiles>");
            edit_strings(resource, UNIQUES, |uniques| {
                uniques.retain(|unique| !unique.starts_with(GENERATED));
                uniques.extend(habitats.into_iter().map(generated));
            });
        }
    }
}
