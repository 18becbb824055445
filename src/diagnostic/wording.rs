//! Did-you-mean, and the small pieces of English that messages share.

use std::fmt::Display;

/// The candidate that `written` is most likely a slip for.
pub fn closest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if written.is_empty() || written.len() > 80 {
        return None;
    }
    let fold = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let target = fold(written);
    let allowed = (target.chars().count() / 3).clamp(1, 3);
    let scored = candidates
        .into_iter()
        .filter(|name| *name != written && name.len() <= 80)
        .filter_map(|name| {
            let folded = fold(name);
            let distance = strsim::osa_distance(&target, &folded);
            let shortened = target.len() >= 4 && folded.starts_with(&target);
            let close = distance <= allowed && distance < target.len().max(folded.len());
            // Between `Terrain` and `terrain`, the one spelt more like the slip wins.
            (close || shortened).then(|| (distance, strsim::osa_distance(written, name), name))
        });
    scored.min_by_key(|(distance, exact, _)| (*distance, *exact)).map(|(_, _, name)| name)
}

/// Whether `written` is `meant` in another letter case, and no other candidate is.
pub fn differs_only_in_case(written: &str, meant: &str, candidates: &[&str]) -> bool {
    let lowered = written.to_lowercase();
    let is_alike = |name: &str| name.to_lowercase() == lowered;
    is_alike(meant) && candidates.iter().all(|other| *other == meant || !is_alike(other))
}

/// The known name that `written` misses by a letter or by its case. It is for places where most
/// names are not known, so that anything further off may well be right.
pub fn slip_for<'a>(written: &str, known: &[&'a str]) -> Option<&'a str> {
    let folded = written.to_lowercase();
    known.iter().copied().find(|name| *name != written && strsim::osa_distance(&folded, name) <= 1)
}

/// `a, b and c`.
pub fn list<T: Display>(items: &[T], conjunction: &str) -> String {
    let words: Vec<String> = items.iter().map(T::to_string).collect();
    match words.split_last() {
        None => String::new(),
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// Like [`list`], but cut short after `most` items.
pub fn short_list<T: Display>(items: &[T], most: usize, conjunction: &str) -> String {
    let mut words: Vec<String> = items.iter().take(most + 1).map(T::to_string).collect();
    if items.len() > most + 1 {
        words[most] = format!("{} more", items.len() - most);
    }
    list(&words, conjunction)
}

/// A short list of names, each in backticks.
pub fn quoted_list<T: Display>(items: &[T], conjunction: &str) -> String {
    let quoted: Vec<String> = items.iter().map(|item| format!("`{item}`")).collect();
    short_list(&quoted, 12, conjunction)
}

/// `1 row`, `2 rows`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `a tech`, `an era`.
pub fn with_article(noun: &str) -> String {
    let is_vowel = noun.starts_with(['a', 'e', 'i', 'o', 'A', 'E']) || noun.starts_with("up");
    format!("{} {noun}", if is_vowel { "an" } else { "a" })
}

/// `techs`, `policies`, `unit classes`.
pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if noun.ends_with('s') || noun.ends_with("ch") && noun != "tech" => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

/// Text that is safe to print on a terminal: no control characters, and not too long.
pub fn printable(text: &str, most: usize) -> String {
    let mut shown: String = text.chars().take(most).map(visible).collect();
    if text.chars().nth(most).is_some() {
        shown.push('…');
    }
    shown
}

pub fn visible(c: char) -> char {
    if c.is_control() && c != '\n' && c != '\t' { '?' } else { c }
}

/// With its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_near_names() {
        let names = ["lamp", "ladder", "spare_key", "b"];
        assert_eq!(closest("lmap", names), Some("lamp"));
        assert_eq!(closest("Spare_Key", names), Some("spare_key"));
        assert_eq!(closest("spare", names), Some("spare_key"));
        assert_eq!(closest("volcano", names), None);
        assert_eq!(closest("a", names), None);
    }
}
