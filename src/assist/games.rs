//! Completion, hover and go to definition in a game's own files.

use super::completion::Completion;
use super::hover::Hover;
use super::{Category, View};
use crate::objects::{Choice, Choices, Sort};

fn choices(view: View, offset: usize) -> Option<Choices> {
    let imported = view.loaded.stack.details.iter().find_map(|layer| layer.imported.as_ref())?;
    imported.format.reader.choices(imported.objects(), view.file, offset)
}

pub fn complete(view: View, offset: usize) -> Vec<Completion> {
    let Some(Choices { word, all, .. }) = choices(view, offset) else { return Vec::new() };
    let offer = |Choice { label, sort, about, .. }| Completion {
        detail: None,
        label,
        category: match sort {
            Sort::Key => Category::Column,
            Sort::Name => Category::Member,
            Sort::Wording => Category::Rule,
        },
        description: Some(about),
        replaces: Some(word.clone()),
    };
    all.into_iter().map(offer).collect()
}

pub fn hover(view: View, offset: usize) -> Option<Hover> {
    let choices = choices(view, offset)?;
    let range = choices.word.clone();
    let Choice { label, about, declared, .. } = choices.chosen(&view.file.text)?;
    Some(Hover { range, signature: label, about, details: Default::default(), declared })
}
