//! FreeCol's maps and saved games. Colonization's rules can be laid over them too.

mod save;
mod situations;

use std::io::Cursor;
use std::sync::Arc;

use self::save::Save;
use super::FORMAT;
use crate::files::Environment;
use crate::formats::maps::{
    Fault, Rules, SavedGame, badly_packed, damaged, find_ruleset, read_limited,
};
use crate::formats::tree::snake_case;
use crate::model::Program;
use crate::objects::Objects;
use crate::world::{Situations, World};

const INSIDE: &str = "savegame.xml";
const ROOT: &[u8] = b"<savedGame";
/// The root's tag comes after a declaration and a licence at most.
const START: usize = 4096;
/// A map names no rules.
const USUAL_RULES: &str = "classic";

fn unzipped(bytes: &[u8]) -> Option<Result<Vec<u8>, Fault>> {
    let mut archive = match zip::ZipArchive::new(Cursor::new(bytes)) {
        Ok(archive) => archive,
        Err(error) => return Some(Err(badly_packed(error))),
    };
    let place = archive.index_for_name(INSIDE)?;
    Some(
        archive
            .by_index(place)
            .map_err(badly_packed)
            .and_then(|mut entry| read_limited(&mut entry)),
    )
}

pub fn read(bytes: &[u8]) -> Option<Result<Box<dyn SavedGame>, Fault>> {
    let read = |bytes: &[u8]| Save::read(str::from_utf8(bytes).map_err(damaged)?);
    let save = if bytes.starts_with(b"PK") {
        unzipped(bytes)?.and_then(|inside| read(&inside))
    } else {
        bytes.windows(ROOT.len()).take(START).any(|it| it == ROOT).then(|| read(bytes))?
    };
    Some(save.map(|save| Box::new(save) as _))
}

impl SavedGame for Save {
    fn world(&self) -> &World {
        &self.world
    }

    fn rules(&self, environment: &Environment) -> Result<Rules, Fault> {
        if let Some([id, text]) = &self.specification {
            return Ok(Rules::Held {
                folder: snake_case(id),
                file: "specification.xml",
                text: text.clone(),
            });
        }
        let missing = || {
            Fault::NoRuleset(
                USUAL_RULES.to_owned(),
                "FreeCol keeps it in `data/rules`; the built-in `col1` fits its maps too",
            )
        };
        Ok(Rules::Found(
            find_ruleset(USUAL_RULES, &FORMAT, environment).ok_or_else(missing)?,
            Vec::new(),
        ))
    }

    fn situations<'a>(
        &'a self,
        program: &'a Program,
        objects: Option<Arc<Objects>>,
    ) -> Result<Box<dyn Situations + 'a>, Fault> {
        Ok(Box::new(situations::Reading::new(self, program, objects.as_deref())?))
    }
}
