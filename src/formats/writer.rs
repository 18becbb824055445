//! Writes `.yield` text and keeps track of where each part came from.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::source::{File, Span};
use crate::syntax::spelled;

/// A piece of text, and the place in the game's files that it stands for.
#[derive(Clone, Debug)]
pub struct Piece {
    pub text: String,
    pub origin: Option<Span>,
}

impl Piece {
    pub fn at(text: impl ToString, origin: Span) -> Self {
        Piece { text: text.to_string(), origin: Some(origin) }
    }

    pub fn plain(text: impl ToString) -> Self {
        Piece { text: text.to_string(), origin: None }
    }

    /// A number in a grid.
    pub fn cell(number: Option<(i64, Span)>) -> Self {
        Piece {
            text: number
                .filter(|(number, _)| *number != 0)
                .map_or("-".to_owned(), |(number, _)| number.to_string()),
            origin: number.map(|(_, span)| span),
        }
    }

    pub fn flag(on: bool) -> Self {
        Piece::plain(if on { "yes" } else { "no" })
    }

    /// A set in a grid.
    pub fn set<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<String> = names.into_iter().map(spelled).collect();
        Piece::plain(if names.is_empty() { "-".to_owned() } else { names.join("+") })
    }
}

/// A test that `subject` is one of `chosen`, or `None` if that is all of them.
pub fn one_of(subject: &str, chosen: &[&str], all: &[&str]) -> Option<String> {
    let others: Vec<&str> = all.iter().copied().filter(|name| !chosen.contains(name)).collect();
    let list =
        |names: &[&str]| names.iter().map(|name| spelled(name)).collect::<Vec<_>>().join(", ");
    Some(match (chosen, &others[..]) {
        ([], _) => "no".to_owned(),
        (_, []) => return None,
        ([only], _) => format!("{subject} == {}", spelled(only)),
        (_, [only]) => format!("{subject} != {}", spelled(only)),
        _ if others.len() < chosen.len() => format!("{subject} not in [{}]", list(&others)),
        _ => format!("{subject} in [{}]", list(chosen)),
    })
}

#[derive(Default)]
pub struct Writer {
    text: String,
    origins: Vec<(Range<usize>, Span)>,
    /// Names that a label can't have.
    taken: FxHashSet<String>,
}

impl Writer {
    pub fn line(&mut self, text: &str) {
        self.text.push_str(text);
        self.text.push('\n');
    }

    pub fn pieces(&mut self, pieces: &[Piece], origin: Option<Span>) {
        let start = self.text.len();
        for piece in pieces {
            self.origins.extend(
                piece
                    .origin
                    .map(|origin| (self.text.len()..self.text.len() + piece.text.len(), origin)),
            );
            self.text.push_str(&piece.text);
            self.text.push(' ');
        }
        self.text.pop();
        self.origins.extend(origin.map(|origin| (start..self.text.len(), origin)));
        self.text.push('\n');
    }

    pub fn reserve<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        self.taken.extend(names.into_iter().map(str::to_owned));
    }

    /// `wish`, with a number after it if it is taken.
    pub fn fresh(&mut self, wish: &str) -> String {
        let mut names =
            std::iter::once(wish.to_owned()).chain((2..).map(|n| format!("{wish}_{n}")));
        names.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }

    pub fn members(&mut self, name: &str, members: &[&str]) {
        self.reserve(members.iter().copied());
        self.line(&format!("enum {name} {{"));
        for line in members.chunks(5) {
            self.line(&line.iter().map(|member| spelled(member)).collect::<Vec<_>>().join(" "));
        }
        self.line("}\n");
    }

    pub fn grid<'a>(
        &mut self,
        head: &str,
        header: &str,
        rows: impl IntoIterator<Item = (&'a str, Option<Span>, Vec<Piece>)>,
    ) {
        self.line(&format!("{head} {{\nname {header}"));
        for (name, origin, cells) in rows {
            self.reserve([name]);
            self.pieces(
                &std::iter::once(Piece::plain(spelled(name))).chain(cells).collect::<Vec<_>>(),
                origin,
            );
        }
        self.line("}\n");
    }

    pub fn stage(
        &mut self,
        label: &str,
        operation: &str,
        conditions: &[Piece],
        origin: Option<Span>,
    ) {
        let mut pieces =
            vec![Piece::plain(format!("{}: {operation}", spelled(&self.fresh(label))))];
        for (index, condition) in conditions.iter().enumerate() {
            pieces
                .extend([Piece::plain(if index == 0 { "when" } else { "and" }), condition.clone()]);
        }
        self.pieces(&pieces, origin);
    }

    /// Marks the next line as the engine's own work, which the modder can't make less idle.
    pub fn excuse(&mut self) {
        self.line("# allow(never_runs, no_effect)");
    }

    pub fn never(&mut self, condition: &str, reason: &str, origin: Option<Span>) {
        self.pieces(
            &[Piece::plain(format!("never {condition} \"{}\"", reason.replace(['"', '\n'], "'")))],
            origin,
        );
    }

    pub fn append(&mut self, other: Writer) {
        let shift = self.text.len();
        self.origins.extend(
            other
                .origins
                .into_iter()
                .map(|(range, origin)| (range.start + shift..range.end + shift, origin)),
        );
        self.text.push_str(&other.text);
    }

    /// A writer for text that will be appended to this one's, with the same names taken.
    pub fn fork(&self) -> Writer {
        Writer { taken: self.taken.clone(), ..Writer::default() }
    }

    /// `whole` is the origin of whatever has no other.
    pub fn finish(mut self, name: String, whole: Span) -> File {
        self.origins.push((0..self.text.len() + 1, whole));
        File::new(name, None, self.text).with_origins(self.origins)
    }
}
