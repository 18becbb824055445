//! Completion, hover and formatting.

use serde::Serialize;

use super::Playground;
use super::findings::{Place, bytes_before, units_before};
use crate::assist::{self, Category, View};
use crate::error::Error;
use crate::load::Loaded;
use crate::source::{File, Sources};
use crate::syntax;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Completion {
    label: String,
    /// The name of one of the editor's icons.
    #[serde(rename = "type")]
    icon: &'static str,
    signature: Option<String>,
    about: Option<String>,
    /// The text that it takes the place of, if that may be more than a word.
    replaces: Option<[usize; 2]>,
}

fn view<'a>(loaded: &'a Loaded, path: &str) -> Option<View<'a>> {
    let (id, _) = loaded.sources().iter().find(|(_, file)| file.name == path)?;
    Some(View::new(loaded, id))
}

impl Playground {
    pub(super) fn complete(&mut self, path: &str, offset: usize) -> Result<Vec<Completion>, Error> {
        let file = File::new(path, None, self.text(path)?);
        let loaded = match &self.latest {
            Some(latest) => latest.clone(),
            None => self.loaded()?,
        };
        let Some(view) = view(&loaded, path) else { return Ok(Vec::new()) };
        let offers =
            assist::complete(View { file: &file, ..view }, bytes_before(&file.text, offset));
        let replaces = offers.first().and_then(|offer| offer.replaces.clone());
        let replaces =
            replaces.map(|word| [word.start, word.end].map(|end| units_before(&file.text, end)));
        let completions = offers.into_iter().map(|offer| Completion {
            label: offer.label,
            icon: match offer.category {
                Category::Type => "type",
                Category::Member => "enum",
                Category::Column => "property",
                Category::Input => "variable",
                Category::Let | Category::Rule => "function",
                _ => "keyword",
            },
            signature: offer.detail,
            about: offer.description,
            replaces,
        });
        Ok(completions.collect())
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Hover {
    from: usize,
    to: usize,
    signature: String,
    about: String,
    declared: Option<Place>,
}

pub fn hover(loaded: &Loaded, path: &str, offset: usize) -> Option<Hover> {
    let view = view(loaded, path)?;
    let (text, offset) = (&view.file.text, bytes_before(&view.file.text, offset));
    let hover = assist::hover(view, offset)?;
    Some(Hover {
        from: units_before(text, hover.range.start),
        to: units_before(text, hover.range.end),
        signature: hover.signature,
        about: hover.about,
        declared: hover.declared.map(|span| Place::of(span, loaded)),
    })
}

pub fn format(text: &str) -> Result<String, Error> {
    let file = Sources::default().add(File::new("", None, text.to_owned()));
    syntax::format(file, text)
        .map_err(|_| Error::Usage("a file with syntax errors can't be tidied".to_owned()))
}
