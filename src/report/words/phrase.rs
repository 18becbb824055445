//! Text in which the names of inputs, lets and rules can become links.

use std::fmt;

use crate::model::{DefId, InputId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Input(InputId),
    Definition(DefId),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub text: String,
    pub term: Option<Term>,
}

/// It displays as plain text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phrase(pub Vec<Piece>);

/// Joins texts and phrases into one.
macro_rules! phrase {
    ($($part:expr),* $(,)?) => {
        Phrase([$(Phrase::from($part).0),*].into_iter().flatten().collect())
    };
}
pub(super) use phrase;

impl Phrase {
    pub(super) fn term(text: String, term: Term) -> Self {
        Phrase(vec![Piece { text, term: Some(term) }])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn joined(parts: impl IntoIterator<Item = Phrase>, separator: &str) -> Self {
        let mut parts = parts.into_iter();
        let mut all = parts.next().unwrap_or_default();
        parts.for_each(|next| all.0.extend(phrase![separator, next].0));
        all
    }

    /// `a, b or c`.
    pub(super) fn list(mut items: Vec<Phrase>, conjunction: &str) -> Self {
        match items.pop() {
            Some(last) if !items.is_empty() => {
                phrase![Phrase::joined(items, ", "), " ", conjunction, " ", last]
            }
            only => only.unwrap_or_default(),
        }
    }

    pub(super) fn capitalised(mut self) -> Self {
        if let Some(first) = self.0.first_mut() {
            first.text = super::capitalised(&first.text);
        }
        self
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Phrase(if text.is_empty() { Vec::new() } else { vec![Piece { text, term: None }] })
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        Phrase::from(text.to_owned())
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| f.write_str(&piece.text))
    }
}
