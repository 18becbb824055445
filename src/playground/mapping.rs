//! A saved game or a map, under the ruleset that is being edited.

use std::sync::Arc;

use serde::Deserialize;

use super::Playground;
use super::stages::Stages;
use crate::analysis::chart::Outline;
use crate::analysis::map::{Options, Survey, USUAL_WORKERS};
use crate::error::Error;
use crate::formats::maps::MapFile;
use crate::load::Loaded;
use crate::model::Settings;
use crate::report::map::picture::Picture;
use crate::report::words::Wording;

/// Its bytes come with each request, and are read only when its id is new.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MapSource {
    id: String,
    name: String,
}

pub struct OpenMap {
    id: String,
    file: Arc<MapFile>,
}

/// The page has no place in a map's file to point at.
fn in_words(error: Error) -> Error {
    match error.diagnostics().first() {
        Some(first) => Error::Usage(
            first
                .notes
                .iter()
                .chain(&first.help)
                .fold(first.message.clone(), |all, note| format!("{all}; {note}")),
        ),
        None => error,
    }
}

fn survey<'a>(file: &'a MapFile, loaded: &'a Loaded) -> Result<Survey<'a>, Error> {
    let options = Options {
        settings: Settings::new(&loaded.program),
        weights: None,
        player: None,
        workers: USUAL_WORKERS,
    };
    Survey::new(file, loaded, options).map_err(in_words)
}

impl Playground {
    fn map_file(
        &mut self,
        MapSource { id, name }: MapSource,
        bytes: &[u8],
    ) -> Result<Arc<MapFile>, Error> {
        if !std::mem::replace(&mut self.subject.is_for_map, true) {
            self.note_change();
        }
        let open = match self.map.take().filter(|it| it.id == id) {
            Some(open) => open,
            None => {
                OpenMap { id, file: MapFile::of(&name, bytes.to_vec()).map_err(in_words)?.into() }
            }
        };
        Ok(self.map.insert(open).file.clone())
    }

    pub(super) fn picture(&mut self, source: MapSource, bytes: &[u8]) -> Result<Picture, Error> {
        let (file, loaded) = (self.map_file(source, bytes)?, self.sound()?);
        let base = self.baseline(&loaded);
        let old =
            base.as_ref().and_then(|it| Some((survey(&file, &it.loaded).ok()?, it.title.clone())));
        Picture::of(&mut survey(&file, &loaded)?, old).map_err(in_words)
    }

    pub(super) fn map_stages(
        &mut self,
        source: MapSource,
        bytes: &[u8],
        tile: usize,
        goods: &[usize],
    ) -> Result<Vec<Stages>, Error> {
        let (file, loaded) = (self.map_file(source, bytes)?, self.sound()?);
        let (mut survey, wording) =
            (survey(&file, &loaded)?, Wording::new(&loaded, &Outline::of(&loaded)));
        let Some(figure) = survey.tiles()?.get(tile).copied() else { return Ok(Vec::new()) };
        let stages = |good: &usize| {
            let (value, (rule, situation)) =
                (*survey.figure(figure).amounts.get(*good)?, survey.case(figure, *good));
            Some(Stages::of(
                &loaded,
                &wording,
                &wording.name(survey.goods[*good].name),
                (rule, &situation),
                value,
            ))
        };
        Ok(goods.iter().filter_map(stages).collect())
    }
}
