//! The pictures of what is new.
//!
//! A tileset can be told to draw a tile with other tiles' pictures, but only for the whole tile.
//! An icon must be a file.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::Builder;
use super::extension::{Object, joined};
use crate::diagnostic::{Code, Finding, Severity, quoted_list};
use crate::error::Error;
use crate::formats::emit::Job;
use crate::formats::unciv::amend::icons;
use crate::formats::unciv::files::copy::{ExtensionCopy, picture};
use crate::formats::unciv::import::tiles::REMOVE;
use crate::objects::{Amendment, Picture};

/// The game's own tilesets that draw with pictures. A mod's file for one resets the setting that
/// it leaves out.
const TILESETS: [&str; 2] = ["HexaRealm", "FantasyHex"];

/// A member, with its table.
type Part<'a> = (&'static str, &'a str);

impl<'a> Builder<'a> {
    fn all(&self, table: &str) -> Vec<&'a str> {
        let program = self.program;
        let members =
            program.kind_named(table).into_iter().flat_map(|kind| program[kind].member_names());
        members.filter(|member| *member != "none").collect()
    }

    /// Each terrain, bare and under each feature or stack of them that it can have.
    fn grounds(&self) -> Vec<(&'a str, Vec<&'a str>)> {
        let features = self.all("Feature");
        let member = |place: &usize| {
            features
                .iter()
                .copied()
                .find(|it| self.map.features[*place].is_named(&self.title("Feature", it)))
        };
        let stacks =
            self.map.stacking.stacks.iter().map(|stack| stack.iter().filter_map(member).collect());
        let covers: Vec<Vec<&str>> = [Vec::new()]
            .into_iter()
            .chain(features.iter().map(|it| vec![*it]))
            .chain(stacks)
            .collect();
        let all = self
            .all("Terrain")
            .into_iter()
            .flat_map(|it| covers.iter().map(move |cover| (it, cover.clone())));
        all.filter(|(terrain, cover)| {
            cover.iter().all(|it| self.listed("Feature", it, "terrains").contains(terrain))
        })
        .collect()
    }

    /// The tiles with a resource or an improvement that one ground can be. Clearing keeps a resource.
    fn tiles_on(
        &self,
        terrain: &'a str,
        cover: &[&'a str],
        is_new: &dyn Fn(Part) -> bool,
    ) -> Vec<Vec<Part<'a>>> {
        let is_found = |resource: &&'a str| {
            let has_had = |it: &&str| self.listed("Feature", it, "terrains").contains(&terrain);
            self.listed("Resource", resource, "terrains").contains(&terrain)
                || self.listed("Resource", resource, "features").iter().any(has_had)
        };
        let is_listed = |work| match cover.last() {
            Some(top) => self.listed("Improvement", work, "features").contains(top),
            None => self.listed("Improvement", work, "terrains").contains(&terrain),
        };
        let anywhere =
            if self.is_set("Terrain", terrain, "water") { "any_water" } else { "any_land" };
        let resources = self.all("Resource").into_iter().filter(is_found);
        let mut tiles = Vec::new();
        for resource in [None].into_iter().chain(resources.map(Some)) {
            let improvers =
                resource.map(|it| self.listed("Resource", it, "improved_by")).unwrap_or_default();
            let fits = |it: &&'a str| {
                improvers.contains(it)
                    || is_listed(it)
                    || [anywhere, "by_fresh_water"]
                        .iter()
                        .any(|flag| self.is_set("Improvement", it, flag))
            };
            for work in
                [None].into_iter().chain(self.all("Improvement").into_iter().filter(fits).map(Some))
            {
                let above: Vec<Part> = resource
                    .map(|it| ("Resource", it))
                    .into_iter()
                    .chain(work.map(|it| ("Improvement", it)))
                    .collect();
                // Any other is drawn as its ground, with the rest on top.
                if above.is_empty() || above.iter().any(|part| is_new(*part)) {
                    let ground = [("Terrain", terrain)]
                        .into_iter()
                        .chain(cover.iter().map(|it| ("Feature", *it)));
                    tiles.push(ground.chain(above).collect());
                }
            }
        }
        tiles
    }

    /// The pictures for each tile that has something without one of its own.
    fn variants(&self) -> Object {
        let borrowed: Vec<(&str, &str)> =
            self.job.amendments.iter().filter_map(|it| borrowed(self.job, it)).collect();
        let other =
            |title: &str| borrowed.iter().find(|(own, _)| *own == title).map(|(_, other)| *other);
        let is_new = |(table, member): Part| other(&self.title(table, member)).is_some();
        let mut variants = Object::new();
        for (terrain, cover) in if borrowed.is_empty() { Vec::new() } else { self.grounds() } {
            for tile in self
                .tiles_on(terrain, &cover, &is_new)
                .iter()
                .filter(|tile| tile.iter().any(|it| is_new(*it)))
            {
                let titles: Vec<String> =
                    tile.iter().map(|(table, member)| self.title(table, member)).collect();
                variants.insert(
                    titles.join("+"),
                    titles.iter().map(|title| other(title).unwrap_or(title)).collect::<Json>(),
                );
            }
        }
        variants
    }

    /// Gives what is said of the icons that could not be had.
    pub(super) fn write_pictures(
        &self,
        copy: &mut ExtensionCopy,
    ) -> Result<Option<Finding>, Error> {
        let (variants, game) = (self.variants(), &self.job.game);
        for tileset in TILESETS.iter().filter(|_| !variants.is_empty()) {
            let settings = json!({ "useColorAsBaseTerrain": false, "ruleVariants": variants });
            copy.edit(&format!("TileSets/{tileset}.json"), |own| joined(own, settings));
        }
        let mut lacking = Vec::new();
        for amendment in self.job.amendments {
            let Some(object) = amendment
                .new
                .as_ref()
                .filter(|_| amendment.old.is_none() || amendment.look.picture.is_some())
            else {
                continue;
            };
            let folders = match icons(object.kind) {
                Some(icons) => vec![icons.to_owned()],
                None => TILESETS.iter().map(|it| format!("TileSets/{it}/Tiles")).collect(),
            };
            let file = |folder: &str, title: &str| {
                Path::new(folder).join(format!("{}.png", title.replace(['/', '\\'], " ")))
            };
            let bytes = match (&amendment.look.picture, amendment.pictured_as()) {
                (Some((Picture::File(path), _)), _) => Some(game.picture(path)?),
                _ if icons(object.kind).is_none() || object.title().starts_with(REMOVE) => continue,
                (_, model) => {
                    model.and_then(|model| picture(game, &file(&folders[0], model.title())))
                }
            };
            let Some(bytes) = bytes else {
                lacking.push((object.title(), amendment.line));
                continue;
            };
            let paths =
                folders.iter().map(|folder| Path::new("Images").join(file(folder, object.title())));
            copy.files.extend(paths.map(|path| (path, bytes.clone())));
        }
        let titles: Vec<&str> = lacking.iter().map(|(title, _)| *title).collect();
        Ok(lacking.first().map(|(_, line)| {
            let message =
                format!("the game will show its stand-in icon for {}", quoted_list(&titles, "and"));
            Finding::new(Code::NoPicture, *line, message)
                .note("its own icons are packed inside its program, where a mod can't borrow them")
                .help("add the column `picture`, with the path of a PNG file in quotes")
                .with_severity(Severity::Note)
        }))
    }
}

/// An object's title, and the title of the one that it is drawn as on the map.
fn borrowed<'j>(job: &'j Job, amendment: &'j Amendment) -> Option<(&'j str, &'j str)> {
    let own = amendment.new.as_ref().filter(|it| job.objects.schema.kind(it.kind).is_for_tiles)?;
    let has_file = matches!(amendment.look.picture, Some((Picture::File(_), _)));
    if own.kind == "terrain" && has_file {
        return None;
    }
    // Without any picture, a terrain would be a hole in the map.
    let is_alike = |it: &&crate::objects::Object| {
        it.text("type").zip(own.text("type")).is_some_and(|(a, b)| a.text == b.text)
    };
    let any = job
        .original
        .of("terrain")
        .iter()
        .find(is_alike)
        .filter(|_| own.kind == "terrain" && amendment.old.is_none());
    Some((own.title(), amendment.pictured_as().or(amendment.model.as_ref()).or(any)?.title()))
}
