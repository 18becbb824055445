//! What a unique was meant to be, if the game does not know it.

use super::lexicon::Lexicon;
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::files::wordings::Template;
use crate::objects::Text;

/// A longer text is not compared with every wording.
const LONGEST: usize = 300;

pub struct Mended {
    /// Without its modifiers.
    pub text: String,
    pub is_certain: bool,
    /// Whether only its brackets were wrong.
    pub has_same_words: bool,
}

/// A form as it is compared: in lower case, with single spaces.
fn plain(form: &str) -> String {
    form.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The wording that differs least from a form, and by how many letters, if that is at most `most`.
pub fn nearest<'t>(
    form: &str,
    templates: impl Iterator<Item = &'t Template>,
    most: usize,
) -> Option<(&'t Template, usize)> {
    let written = plain(form);
    let alike = templates
        .filter(|it| form.len() <= LONGEST && it.form.len().abs_diff(written.len()) <= most);
    let scored = alike.map(|it| (it, strsim::osa_distance(&written, &it.form.to_lowercase())));
    scored.filter(|(_, distance)| *distance <= most).min_by_key(|(_, distance)| *distance)
}

/// The unique in the wording that it misses by a slip.
pub fn mend<'t>(
    lexicon: &Lexicon,
    unique: &Unique,
    templates: impl Iterator<Item = &'t Template> + Clone,
) -> Option<Mended> {
    let has_parameters = !unique.parameters.is_empty();
    let most = match unique.form.len() {
        ..5 => 0,
        5..12 => 1,
        length if has_parameters => (length / 8).clamp(2, 6),
        _ => 2,
    };
    let fitting = templates.clone().filter(|it| it.slots.len() == unique.parameters.len());
    let respelt = nearest(&unique.form, fitting, most).map(|(template, distance)| {
        let parameters: Vec<&str> = unique.parameters.iter().map(Text::as_str).collect();
        Mended {
            text: filled(template, &parameters),
            is_certain: distance == 0,
            has_same_words: false,
        }
    });
    match respelt {
        Some(mended) if mended.is_certain => Some(mended),
        _ => rebracketed(lexicon, &unique.head(), templates).or(respelt),
    }
}

fn filled(template: &Template, parameters: &[impl std::fmt::Display]) -> String {
    let shown: Vec<&dyn std::fmt::Display> = parameters.iter().map(|it| it as _).collect();
    forms::filled(&template.form, &shown)
}

/// The unique that a text is, once its square brackets are where they belong.
pub fn rebracketed<'t>(
    lexicon: &Lexicon,
    text: &Text,
    templates: impl Iterator<Item = &'t Template>,
) -> Option<Mended> {
    let bare = text.replace(['[', ']'], "");
    let fitted = templates.filter(|it| text.len() <= LONGEST && !it.slots.is_empty()).filter_map(
        |template| {
            let pieces: Vec<&str> = template.form.split("[]").collect();
            if !pieces.iter().all(|piece| bare.contains(piece)) {
                return None;
            }
            let splitter = Splitter { lexicon, place: text };
            let parameters =
                splitter.split(bare.strip_prefix(pieces[0])?, &template.slots, &pieces[1..])?;
            Some((template.form.len(), filled(template, &parameters)))
        },
    );
    let (_, mended) = fitted.max_by_key(|(length, _)| *length)?;
    (mended != text.text).then_some(Mended {
        text: mended,
        is_certain: false,
        has_same_words: true,
    })
}

struct Splitter<'a> {
    lexicon: &'a Lexicon<'a>,
    place: &'a Text,
}

impl Splitter<'_> {
    /// The parameters of a text, each of which is followed by one of `pieces`.
    fn split(&self, text: &str, slots: &[String], pieces: &[&str]) -> Option<Vec<String>> {
        let Some((slot, piece)) = slots.first().zip(pieces.first()) else {
            return text.is_empty().then(Vec::new);
        };
        let ends: Vec<usize> = match slots.len() {
            1 => Vec::from_iter(text.strip_suffix(piece).map(str::len)),
            _ => text.match_indices(piece).map(|(at, _)| at).collect(),
        };
        ends.into_iter().filter(|end| *end > 0).find_map(|end| {
            let parameter = self.fitted(slot, &text[..end])?;
            let rest = self.split(&text[end + piece.len()..], &slots[1..], &pieces[1..])?;
            Some(std::iter::once(parameter).chain(rest).collect())
        })
    }

    fn fitted(&self, slot: &str, word: &str) -> Option<String> {
        let negated = word.strip_prefix("non-").map(|rest| format!("non-[{rest}]"));
        let fits = |it: &String| {
            // A countable's own mistakes are worded by a search like this one.
            let text = Text::new(it, self.place.span);
            if slot == "countable" {
                return it.parse::<i32>().is_ok()
                    || self.lexicon.slot_faults(super::countables::STOCKS, &text).is_empty();
            }
            self.lexicon.slot_faults(slot, &text).is_empty()
        };
        std::iter::once(word.to_owned()).chain(negated).find(fits)
    }
}
