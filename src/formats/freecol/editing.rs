//! Tells what can be written at a place in a specification, which need not be well-formed.

use super::files::SCHEMA;
use super::files::kinds::{ABILITIES, Family, MODIFIERS, OPTIONS};
use super::files::packages::SPECIFICATION;
use crate::objects::{Choice, Choices, Kind, Objects, Sort, Type};
use crate::source::File;

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || "-_".contains(c)
}

fn tag_name(tag: &str) -> &str {
    tag.split(|c| !is_name_part(c)).next().unwrap_or_default()
}

/// The elements that are open at the end of a text, and the tag that it ends in, after its `<`.
fn open_elements(mut text: &str) -> Option<(Vec<&str>, &str)> {
    let mut open = Vec::new();
    loop {
        text = text.split_once('<')?.1;
        if text.starts_with("!--") {
            text = text.split_once("-->")?.1;
            continue;
        }
        let Some(end) = text.find(['<', '>']) else { return Some((open, text)) };
        let tag = &text[..end];
        if tag.starts_with('/') {
            open.pop();
        } else if tag.starts_with(is_name_part)
            && !tag.ends_with('/')
            && text[end..].starts_with('>')
        {
            open.push(tag_name(tag));
        }
    }
}

/// The kind of the last of some elements, which start with a section.
fn kind_of(objects: &Objects, path: &[&str]) -> Option<&'static Kind> {
    let (first, inner) = match path {
        [MODIFIERS | ABILITIES, inner @ ..] => (SCHEMA.kind("general"), inner),
        [OPTIONS, inner @ ..] => (SCHEMA.kind("option_group"), inner),
        [section, _, inner @ ..] => (Family::of_section(section)?.kind(), inner),
        _ => return None,
    };
    inner.iter().try_fold(first, |kind, tag| {
        let child = kind.property(tag, objects.version).filter(|it| it.ty == Type::Record)?;
        Some(SCHEMA.kind(&child.of[0]))
    })
}

fn elements(objects: &Objects, path: &[&str]) -> Option<Vec<Choice>> {
    let choice = |label: &str, about: String| Choice {
        label: label.to_owned(),
        sort: Sort::Key,
        about,
        declared: None,
    };
    let kinds = Family::all().map(Family::kind);
    Some(match path {
        [] => kinds
            .map(|kind| choice(&kind.tags[0], format!("It holds {}.", kind.plural())))
            .collect(),
        [section] if let Some(family) = Family::of_section(section) => {
            vec![choice(family.kind().within.as_ref()?, format!("It is {}.", family.noun()))]
        }
        _ => objects.key_choices(kind_of(objects, path)?, |it| it.ty == Type::Record),
    })
}

fn values(objects: &Objects, kind: &'static Kind, key: &str) -> Option<Vec<Choice>> {
    let names = |kinds: &[&str]| kinds.iter().flat_map(|kind| objects.name_choices(kind)).collect();
    Some(match (kind.name.as_str(), key) {
        ("modifier", "id") => names(&["modifier_id", "goods"]),
        ("ability" | "required_ability", "id") | (_, "ability-id") => names(&["ability_id"]),
        ("scope", "type") => {
            Family::all().flat_map(|it| objects.name_choices(&it.kind().name)).collect()
        }
        (own, "id" | "extends") if kind.within.is_some() => names(&[own]),
        _ => objects.value_choices(kind.property(key, objects.version)?, ["true", "false"]),
    })
}

pub fn choices(objects: &Objects, file: &File, offset: usize) -> Option<Choices> {
    let (before, after) = file.text.split_at(offset);
    let (open, tag) = open_elements(before).filter(|_| file.name.ends_with(SPECIFICATION))?;
    let mut path = open.get(1..)?.to_vec();
    let name = before.trim_end_matches(is_name_part).len()..offset + tag_name(after).len();
    if tag.chars().all(is_name_part) {
        return Some(Choices::new(name, elements(objects, &path)?));
    }
    path.push(tag_name(tag));
    let kind = kind_of(objects, &path)?;
    let Some((head, typed)) = tag.rsplit_once('"').filter(|_| tag.matches('"').count() % 2 == 1)
    else {
        return Some(Choices::new(name, objects.key_choices(kind, |it| it.ty != Type::Record)));
    };
    let key = head.trim_end_matches(['=', ' ']).rsplit(|c| !is_name_part(c)).next()?;
    let rest = after.find(['"', ' ', '/', '>', '\r', '\n']).unwrap_or(after.len());
    Some(Choices::new(offset - typed.len()..offset + rest, values(objects, kind, key)?))
}
