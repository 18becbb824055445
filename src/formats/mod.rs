//! Front ends for the games' own files.
//!
//! An importer writes `.yield` text and notes which place in the game's files each part came from.
//! The text is parsed like any other, so every command works on it, `import` only has to save it,
//! and diagnostics and explanations point into the modder's own files.

mod freeciv;
mod freecol;
mod writer;

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::files::{FileSystem, Reader};
use crate::load::builtin::builtin;
use crate::load::manifest;
use crate::source::{File, FileId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    Freeciv,
    FreeCol,
}

impl Game {
    pub fn title(self) -> &'static str {
        match self {
            Game::Freeciv => "Freeciv",
            Game::FreeCol => "FreeCol",
        }
    }
}

/// Says what `check` leaves alone in a game's folder.
pub const SCOPE: &str =
    "only tile yields are checked, not units, combat or the rest of the ruleset";

/// The game whose folder this is, unless it has a manifest of ours.
pub fn detect(folder: &Path, files: &dyn FileSystem) -> Option<Game> {
    let has = |name: &str| files.is_file(&folder.join(name));
    if has(manifest::FILE_NAME) {
        None
    } else if freeciv::FILES.iter().any(|name| has(&format!("{name}.ruleset"))) {
        Some(Game::Freeciv)
    } else {
        (has(freecol::SPECIFICATION) || has(freecol::DESCRIPTOR)).then_some(Game::FreeCol)
    }
}

/// Whether a game's folder only changes another.
pub fn is_mod(folder: &Path, files: &dyn FileSystem) -> bool {
    detect(folder, files) == Some(Game::FreeCol) && freecol::is_mod(folder, files)
}

/// Adds the text and the manifest for a game's folder, with its mods, to the sources.
pub fn import(
    game: Game,
    folder: &Path,
    mods: &[PathBuf],
    reader: &mut Reader,
) -> Result<(FileId, FileId), Error> {
    let whole: Span = reader.place(folder);
    let (writer, model) = match game {
        Game::Freeciv => (freeciv::import(folder, mods, whole, reader)?, "freeciv"),
        Game::FreeCol => (freecol::import(folder, mods, whole, reader)?, "col1"),
    };
    let files = reader.files();
    let name = |folder: &Path| files.name_of(folder);
    let names: Vec<String> =
        std::iter::once(name(folder)).chain(mods.iter().map(|folder| name(folder))).collect();
    // The names are those of the built-in for the same game, so its vocabulary serves.
    let sections = builtin(model)
        .and_then(|model| Some(&model.manifest[model.manifest.find("[compare]")?..]))
        .unwrap_or_default();
    // Movement is not imported, so the settings for the tile being left must go.
    let without_movement = |line: &str| match line.split_once(" from_") {
        Some((kept, _)) => format!("{kept}\"\n"),
        None => format!("{line}\n"),
    };
    let sections: String = sections.lines().map(without_movement).collect();
    let title = game.title();
    let manifest = format!(
        "name = {}\ndescription = \"Tile yields of a {title} ruleset\"\nlanguage = {}\n\n[lints]\nunused = \"allow\"\nrules_out = \"allow\"\n\n{sections}",
        toml::Value::String(names.join(" + ")),
        manifest::LANGUAGE,
    );
    let text =
        reader.sources.add(writer.finish(format!("{} (imported)", files.shown(folder)), whole));
    Ok((text, reader.sources.add(File::new(manifest::FILE_NAME, None, manifest))))
}

/// Lower case, with apostrophes dropped and `_` for each other run of punctuation.
fn snake_case(name: &str) -> String {
    let lowered = name.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<&str> =
        lowered.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "unnamed".to_owned() } else { words.join("_") }
}
