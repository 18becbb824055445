//! The `{a} {b}` and `non-[a]` that every kind of filter shares.

use crate::formats::tree::Expr;
use crate::limits;
use crate::objects::Text;

pub enum Filter {
    Word(Text),
    Not(Box<Filter>),
    All(Vec<Filter>),
}

/// What a filter can be worked out in.
pub trait Logic: Sized {
    fn conjunction(parts: Vec<Self>) -> Self;
    fn negation(self) -> Self;
}

impl Logic for bool {
    fn conjunction(parts: Vec<bool>) -> bool {
        parts.into_iter().all(|part| part)
    }

    fn negation(self) -> bool {
        !self
    }
}

impl Logic for Expr {
    fn conjunction(parts: Vec<Expr>) -> Expr {
        Expr::all(parts)
    }

    fn negation(self) -> Expr {
        self.negated()
    }
}

impl Filter {
    pub fn parse(text: &Text) -> Filter {
        Filter::at_depth(text, 0)
    }

    /// The game splits at every `} {`, however deep it is.
    fn at_depth(text: &Text, depth: usize) -> Filter {
        let inner = |text: &Text| Filter::at_depth(text, depth + 1);
        if depth < limits::NESTING {
            if let Some(parts) = text.between("{", "}").filter(|parts| parts.contains("} {")) {
                return Filter::All(parts.pieces("} {").iter().map(inner).collect());
            }
            if let Some(opposite) = text.between("non-[", "]") {
                return Filter::Not(Box::new(inner(&opposite)));
            }
        }
        Filter::Word(text.clone())
    }

    pub fn fold<L: Logic>(&self, word: &mut impl FnMut(&Text) -> L) -> L {
        match self {
            Filter::Word(text) => word(text),
            Filter::Not(inner) => inner.fold(word).negation(),
            Filter::All(parts) => L::conjunction(parts.iter().map(|it| it.fold(word)).collect()),
        }
    }

    pub fn words(&self) -> Vec<&Text> {
        match self {
            Filter::Word(text) => vec![text],
            Filter::Not(inner) => inner.words(),
            Filter::All(parts) => parts.iter().flat_map(Filter::words).collect(),
        }
    }

    pub fn has_negation(&self) -> bool {
        match self {
            Filter::Word(_) => false,
            Filter::Not(_) => true,
            Filter::All(parts) => parts.iter().any(Filter::has_negation),
        }
    }
}

pub fn matches(filter: &Text, is_match: impl Fn(&str) -> bool) -> bool {
    Filter::parse(filter).fold(&mut |word| is_match(word))
}

/// For techs, policies and resources, the game tests the whole filter in place of each word.
pub fn matches_unsplit(filter: &Text, is_match: impl Fn(&str) -> bool) -> bool {
    Filter::parse(filter).fold(&mut |_| is_match(filter))
}

pub fn is_all(word: &str) -> bool {
    matches!(word, "All" | "all")
}
