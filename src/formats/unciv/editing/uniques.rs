//! What can be written in a unique: its wording, a conditional, or a parameter.

use std::ops::Range;

use crate::diagnostic::{list, with_article};
use crate::formats::unciv::check::lexicon::{Lexicon, target_of};
use crate::formats::unciv::files::wordings::{Parameter, WORDINGS, Wording};
use crate::objects::{Choice, Choices, Kind, Objects, Sort};

/// The insides of the outermost brackets in a text. The last may lack its end.
fn bracketed(text: &str, open: char, close: char) -> Vec<Range<usize>> {
    let (mut found, mut depth) = (Vec::<Range<usize>>::new(), 0_usize);
    for (at, c) in text.char_indices() {
        if c == open && depth == 0 {
            found.push(at + 1..text.len());
        }
        if let (true, 1, Some(last)) = (c == close, depth, found.last_mut()) {
            last.end = at;
        }
        depth = (depth + usize::from(c == open)).saturating_sub((c == close).into());
    }
    found
}

fn form_of(text: &str) -> String {
    let mut form = text.to_owned();
    bracketed(text, '[', ']').into_iter().rev().for_each(|inside| form.replace_range(inside, ""));
    form
}

fn choice(wording: Wording) -> Choice {
    let nouns: Vec<&str> =
        wording.group.targets.iter().filter_map(|it| WORDINGS.noun(it)).collect();
    let mut about = if nouns.is_empty() {
        "It goes between `<` and `>`, after a unique.".to_owned()
    } else {
        format!("This unique is for {}.", list(&nouns, "or"))
    };
    for slot in &wording.template.slots {
        let types: Vec<String> =
            Parameter::of_slot(slot).iter().map(|ty| with_article(&ty.noun)).collect();
        about += &format!(" `{slot}` is {}.", list(&types, "or"));
    }
    Choice { label: wording.template.text.clone(), sort: Sort::Wording, about, declared: None }
}

fn parameters(objects: &Objects, slot: &str) -> Vec<Choice> {
    let lexicon = Lexicon::new(objects);
    let of_type = |ty: &'static Parameter| {
        let choice = |word: &str| match objects
            .schema
            .kinds()
            .find(|kind| objects.named(&kind.name, word).is_some())
        {
            Some(kind) => objects.name_choice(&kind.name, word),
            None => Choice::word(word, &format!("word for {}", with_article(&ty.noun))),
        };
        lexicon.words(ty).into_iter().map(|word| choice(&word)).collect::<Vec<_>>()
    };
    Parameter::of_slot(slot).into_iter().flat_map(of_type).collect()
}

/// `whole` is the unique's place in the text, and `owner` has it under `key`.
pub fn choices(
    objects: &Objects,
    (owner, key): (&Kind, &str),
    text: &str,
    whole: Range<usize>,
    offset: usize,
) -> Option<Choices> {
    let within = |outer: &Range<usize>, open, close| {
        let all = bracketed(&text[outer.clone()], open, close).into_iter();
        all.map(|it| outer.start + it.start..outer.start + it.end)
            .enumerate()
            .find(|(_, it)| (it.start..=it.end).contains(&offset))
    };
    let modifier = within(&whole, '<', '>').map(|(_, inside)| inside);
    let head = text[whole.clone()].split('<').next()?.trim_end();
    let part = modifier.clone().unwrap_or(whole.start..whole.start + head.len());
    let written = WORDINGS.get(&form_of(&text[part.clone()]));
    if let Some((wording, (place, mut word))) = written.zip(within(&part, '[', ']')) {
        // A filter can hold others, as in `{a} {b}` and `non-[a]`.
        while let Some((_, inner)) = within(&word, '{', '}').or_else(|| within(&word, '[', ']')) {
            word = inner;
        }
        let all = parameters(objects, wording.template.slots.get(place)?);
        if !all.is_empty() {
            return Some(Choices::new(word, all));
        }
    }
    let target = target_of(owner, None, key)?;
    let suits = |it: &Wording| if modifier.is_some() { it.is_modifier() } else { it.suits(target) };
    let meant = written.map(|it| it.template.text.clone());
    let all = written.into_iter().chain(WORDINGS.all().filter(suits)).map(choice).collect();
    Some(Choices { meant, ..Choices::new(part, all) })
}
