//! Cells, as the fields and tags of objects.

use serde_json::{Value as Json, json};

use super::Builder;
use super::extension::{File, Object, UNIQUES, edit_strings, key_of, set_strings};
use crate::formats::emit::{CellChange, Content};
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::stats::{self, STATS};
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::tiles::{BY_FRESH_WATER, NEEDS_RESOURCE, RIVER, ROADS};
use crate::formats::unciv::import::{
    DEFENSIVE_BONUS, IRREMOVABLE, NOT_GENERATED, NULLIFIES, RARE, UNBUILDABLE,
};
use crate::model::{Scalar, Type};
use crate::objects::Text;
use crate::source::Span;

/// What the engine's source takes a blank `turns` for.
const TURNS_TO_BUILD: u32 = 7;

/// What a cell does to its object.
enum Edit {
    /// `None` leaves the key out.
    Field(&'static str, Option<Json>),
    ImprovementStat(&'static str, Option<Json>),
    List(&'static str, Vec<String>),
    Tags {
        lost: Vec<String>,
        gained: Vec<String>,
    },
    Improvers(Vec<String>),
    /// The terrain that a natural wonder makes of its tile, or the several that it leaves as they are.
    WonderSite(Vec<String>),
    /// The percentage, if there is a bonus.
    DefensiveBonus(Option<Scalar>),
    /// The layers that an improvement is for, and the features among them.
    Site {
        layers: Vec<String>,
        features: Vec<String>,
    },
}

fn put(object: &mut Object, key: &str, value: Option<Json>) {
    match value {
        Some(value) => object.insert(key.to_owned(), value),
        None => object.shift_remove(key),
    };
}

fn flag(key: &'static str, is_on: bool) -> Edit {
    Edit::Field(key, is_on.then_some(Json::Bool(true)))
}

fn tag(text: &str, is_on: bool) -> Edit {
    let lost = vec![text.to_owned()];
    Edit::Tags { gained: if is_on { lost.clone() } else { Vec::new() }, lost }
}

/// The feature that an improvement's unique known it stand on.
fn exempted(unique: &str, place: Span) -> Option<String> {
    let unique = Unique::parse(Text::new(unique, place));
    Some(unique.parameters.first().filter(|_| unique.form == forms::NO_REMOVAL)?.text.clone())
}

impl Edit {
    /// `place` is any span, for text that is read again.
    fn apply(self, object: &mut Object, place: Span) {
        match self {
            Edit::Field(key, value) => put(object, key, value),
            Edit::ImprovementStat(key, value) => {
                let own_key = key_of("Resource", "improved");
                let earlier = object.get(own_key).and_then(Json::as_object);
                let mut stats = earlier.cloned().unwrap_or_default();
                put(&mut stats, key, value);
                object.insert(own_key.to_owned(), stats.into());
            }
            Edit::WonderSite(titles) => {
                let only = titles.first().filter(|_| titles.len() == 1);
                put(object, "turnsInto", only.map(|title| title.as_str().into()));
                set_strings(object, key_of("Feature", "terrains"), titles);
            }
            Edit::List(key, items) => set_strings(object, key, items),
            Edit::Tags { lost, gained } => edit_strings(object, UNIQUES, |uniques| {
                let is_lost =
                    |unique: &str| lost.iter().any(|tag| unique.split(" <").next() == Some(tag));
                uniques.retain(|unique| !is_lost(unique));
                uniques.extend(gained);
            }),
            Edit::DefensiveBonus(percent) => edit_strings(object, UNIQUES, |uniques| {
                uniques.retain(|text| {
                    let unique = Unique::parse(Text::new(text, place));
                    unique.form != DEFENSIVE_BONUS || !unique.is_unconditional()
                });
                let bonus = |percent| DEFENSIVE_BONUS.replace("[]", &format!("[{percent}]"));
                uniques.extend(percent.map(bonus));
            }),
            Edit::Improvers(titles) => {
                let first = object.shift_remove("improvement");
                edit_strings(object, key_of("Resource", "improved_by"), |all| {
                    all.extend(first.as_ref().and_then(Json::as_str).map(str::to_owned));
                    all.retain(|title| ROADS.contains(&title.as_str()));
                    all.extend(titles);
                });
            }
            Edit::Site { mut layers, features } => {
                let mut listed = features.clone();
                edit_strings(object, UNIQUES, |uniques| {
                    uniques
                        .retain(|it| exempted(it, place).is_none_or(|one| features.contains(&one)));
                    listed.retain(|feature| {
                        uniques.iter().all(|it| exempted(it, place).as_ref() != Some(feature))
                    });
                });
                layers.extend(listed);
                set_strings(object, key_of("Improvement", "terrains"), layers);
            }
        }
    }
}

impl<'a> Builder<'a> {
    pub(super) fn cell(&self, table: &str, member: &str, column: &str) -> Option<Content<'a>> {
        Content::at(self.program, table, member, column)
    }

    pub(super) fn is_set(&self, table: &str, member: &str, column: &str) -> bool {
        self.cell(table, member, column) == Some(Content::Flag(true))
    }

    /// The members of a wanted set.
    pub(super) fn listed(&self, table: &str, member: &str, column: &str) -> Vec<&'a str> {
        match self.cell(table, member, column) {
            Some(Content::Set(members)) => members,
            _ => Vec::new(),
        }
    }

    /// The game's names for the members of a set of this column.
    fn titles_in(&self, change: &CellChange, column: &str, members: &[&str]) -> Vec<String> {
        let columns = self.program.kind_named(change.table).map(|kind| &self.program[kind].columns);
        let ty =
            columns.into_iter().flatten().find(|it| it.name.text == column).and_then(|it| it.ty);
        let Some(Type::Set(kind)) = ty else { return Vec::new() };
        members.iter().map(|member| self.title(&self.program[kind].name.text, member)).collect()
    }

    fn titles_listed(&self, change: &CellChange, column: &str) -> Vec<String> {
        self.titles_in(change, column, &self.listed(change.table, change.member, column))
    }

    pub(super) fn write_cells(&mut self) {
        for change in &self.job.changes.cells {
            let title = self.title(change.table, change.member);
            if change.table == "River" && !self.extension.object_exists(File::Terrains, RIVER) {
                let usual = json!({ "type": "TerrainFeature", "gold": 1 });
                self.extension.add(
                    File::Terrains,
                    RIVER,
                    usual.as_object().cloned().unwrap_or_default(),
                );
            }
            let file = File::of_table(change.table);
            // A member that has no object has its caveat already.
            if self.job.changes.is_new(change) {
                continue;
            }
            let edit = self.edit(change);
            let object =
                file.filter(|_| edit.is_some()).and_then(|it| self.extension.object(it, &title));
            match (edit, object) {
                (Some(edit), Some(object)) => edit.apply(object, change.span),
                _ => self.caveats.add(
                    change.span,
                    &format!("a change to `{}.{}`", change.member, change.column),
                    "no field of the game's files holds that cell",
                    "leave it as it is, or change the fields that it follows from",
                ),
            }
        }
    }

    fn edit(&mut self, change: &CellChange) -> Option<Edit> {
        let stat = STATS.into_iter().find(|stat| stat.key == change.column);
        Some(match (change.table, change.column, &change.new) {
            (_, _, Content::Number(number)) if change.grid.is_some() => {
                Edit::ImprovementStat(stat?.key, self.figure(change, *number))
            }
            ("Terrain" | "Feature", "move", Content::Number(cost)) => {
                let cost = cost.as_whole()?;
                Edit::Field(key_of("Terrain", "move"), (cost != 0).then(|| cost.into()))
            }
            ("Terrain" | "Feature", "defence", Content::Number(bonus)) => {
                Edit::Field(key_of("Terrain", "defence"), self.figure(change, *bonus))
            }
            ("Improvement", "defence", Content::Number(bonus)) => {
                let percent = Scalar::whole(bonus.times(Scalar::whole(100)).as_whole()?);
                Edit::DefensiveBonus((percent != Scalar::ZERO).then_some(percent))
            }
            ("Improvement", "turns", Content::Number(turns)) => {
                let turns = Some(turns.as_whole()?).filter(|turns| *turns != 0);
                Edit::Field(
                    key_of("Improvement", "turns"),
                    Some(turns.unwrap_or(TURNS_TO_BUILD.into()).into()),
                )
            }
            ("Improvement", "tech", Content::Member(tech)) => Edit::Field(
                key_of("Improvement", "tech"),
                tech.map(|it| self.title("Tech", it).into()),
            ),
            ("Improvement", "nation", Content::Member(nation)) => {
                Edit::Field("uniqueTo", nation.map(|it| self.title("Nation", it).into()))
            }
            ("Improvement", "unbuildable", Content::Flag(is_on)) => tag(UNBUILDABLE, *is_on),
            (_, _, Content::Number(number)) => Edit::Field(stat?.key, self.figure(change, *number)),
            ("Improvement", "terrains" | "features" | "any_land" | "any_water", _) => {
                self.site(change)
            }
            (_, column, Content::Flag(is_on)) => match (column, *is_on) {
                ("water", true) => Edit::Field("type", Some("Water".into())),
                ("water", false) => Edit::Field("type", Some("Land".into())),
                ("impassable" | "unbuildable" | "overrides", is_on) => {
                    flag(key_of("Terrain", column), is_on)
                }
                ("irremovable", is_on) => tag(IRREMOVABLE, is_on),
                ("spreads", is_on) => {
                    let [lost, gained] =
                        if is_on { [NOT_GENERATED, RARE] } else { [RARE, NOT_GENERATED] };
                    Edit::Tags { lost: vec![lost.to_owned()], gained: vec![gained.to_owned()] }
                }
                ("nullifies", is_on) => tag(NULLIFIES, is_on),
                ("by_fresh_water", is_on) => tag(BY_FRESH_WATER, is_on),
                ("needs_resource", is_on) => tag(NEEDS_RESOURCE, is_on),
                _ => return None,
            },
            (_, "type", Content::Member(kind)) => Edit::Field(
                key_of("Resource", "type"),
                kind.map(|it| self.title("ResourceType", it).into()),
            ),
            (_, "revealed_by", Content::Member(tech)) => Edit::Field(
                key_of("Resource", "revealed_by"),
                tech.map(|it| self.title("Tech", it).into()),
            ),
            (_, "tags", Content::Set(new)) => {
                let Content::Set(old) = &change.old else { return None };
                let only = |these: &[&str], others: &[&str]| {
                    let own: Vec<&str> =
                        these.iter().copied().filter(|it| !others.contains(it)).collect();
                    self.titles_in(change, "tags", &own)
                };
                Edit::Tags { lost: only(old, new), gained: only(new, old) }
            }
            ("Resource", "improved_by", _) => {
                Edit::Improvers(self.titles_listed(change, "improved_by"))
            }
            ("Resource", "terrains" | "features", _) => {
                let layers = ["terrains", "features"].map(|it| self.titles_listed(change, it));
                Edit::List(key_of("Resource", "terrains"), layers.concat())
            }
            ("Feature", "terrains", _) if self.is_set("Feature", change.member, "wonder") => {
                Edit::WonderSite(self.titles_listed(change, "terrains"))
            }
            ("Feature", "terrains", _) => self.occurrence(change),
            _ => return None,
        })
    }

    /// A yield as the game's files hold it, where none means 0.
    fn figure(&mut self, change: &CellChange, number: Scalar) -> Option<Json> {
        let figure = number.as_whole().map_or_else(|| number.to_f64().into(), Json::from);
        if stats::float(&figure.to_string()) != Some(number) {
            self.caveats.add(
                change.span,
                &format!("the yield {number}"),
                "the game keeps a decimal of about seven digits",
                "write a short decimal, such as `0.5` or `0.33`",
            );
        }
        (number != Scalar::ZERO).then_some(figure)
    }

    fn site(&self, change: &CellChange) -> Edit {
        let [any_land, any_water] =
            ["any_land", "any_water"].map(|it| self.is_set(change.table, change.member, it));
        let mut terrains = self.listed(change.table, change.member, "terrains");
        terrains
            .retain(|it| !if self.is_set("Terrain", it, "water") { any_water } else { any_land });
        let mut layers = self.titles_in(change, "terrains", &terrains);
        layers.extend(any_land.then(|| forms::LAND.to_owned()));
        layers.extend(any_water.then(|| forms::WATER.to_owned()));
        Edit::Site { layers, features: self.titles_listed(change, "features") }
    }

    /// A feature's list of terrains also names the features that it may lie on.
    fn occurrence(&self, change: &CellChange) -> Edit {
        let title = self.title(change.table, change.member);
        let listed = self.map.rules.terrains.get(&title).into_iter().flat_map(|it| &it.occurs_on);
        let beneath = listed.filter(|layer| self.map.features.iter().any(|it| it.is_named(layer)));
        let mut layers = self.titles_listed(change, "terrains");
        layers.extend(beneath.map(|layer| layer.as_str().to_owned()));
        Edit::List(key_of("Feature", "terrains"), layers)
    }
}
