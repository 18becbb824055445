//! Tells which object or fact of the old side each of the new side's is a version of.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Edit, Fact, Role, Subject};
use crate::objects::Schema;
use crate::sorting::Sort;

/// Past this many, pairs are not searched for likeness, and are told as gone and new.
const MOST_COMPARISONS: usize = 1_000_000;

/// Two lists, and the partner of each item of the new one.
struct Pairing<'a, T> {
    sides: [&'a [T]; 2],
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a, T> Pairing<'a, T> {
    fn new(sides: [&'a [T]; 2]) -> Self {
        Pairing {
            sides,
            partners: vec![None; sides[1].len()],
            is_taken: vec![false; sides[0].len()],
        }
    }

    fn lone(&self) -> [Vec<usize>; 2] {
        let old = (0..self.is_taken.len()).filter(|place| !self.is_taken[*place]);
        [
            old.collect(),
            (0..self.partners.len()).filter(|place| self.partners[*place].is_none()).collect(),
        ]
    }

    fn join(&mut self, old: usize, new: usize) {
        if !self.is_taken[old] && self.partners[new].is_none() {
            (self.is_taken[old], self.partners[new]) = (true, Some(old));
        }
    }

    fn by_key<K: Hash + Eq>(&mut self, key: impl Fn(&'a T) -> Option<K>) {
        let ([old, new], mut waiting) = (self.lone(), FxHashMap::<K, Vec<usize>>::default());
        for (place, key) in
            old.into_iter().rev().filter_map(|place| Some((place, key(&self.sides[0][place])?)))
        {
            waiting.entry(key).or_default().push(place);
        }
        for place in new {
            if let Some(partner) =
                key(&self.sides[1][place]).and_then(|key| waiting.get_mut(&key)?.pop())
            {
                self.join(partner, place);
            }
        }
    }

    /// Within each class, joins the most alike first. `score` is `None` for two that are not alike.
    fn by_likeness<K: Hash + Eq, P>(
        &mut self,
        class: impl Fn(&'a T) -> Option<K>,
        profile: impl Fn(&'a T) -> P,
        score: impl Fn(&P, &P, bool) -> Option<f64>,
    ) {
        let mut classes = IndexMap::<K, [Vec<(usize, P)>; 2]>::new();
        for (side, places) in self.lone().into_iter().enumerate() {
            for (place, item) in places.into_iter().map(|place| (place, &self.sides[side][place])) {
                class(item).into_iter().for_each(|key| {
                    classes.entry(key).or_default()[side].push((place, profile(item)))
                });
            }
        }
        for [old, new] in
            classes.values().filter(|[old, new]| old.len() * new.len() <= MOST_COMPARISONS)
        {
            let are_alone = old.len() == 1 && new.len() == 1;
            let pairs = old.iter().flat_map(|one| new.iter().map(move |other| (one, other)));
            let mut scored: Vec<_> = pairs
                .filter_map(|(one, other)| {
                    Some((score(&one.1, &other.1, are_alone)?, one.0, other.0))
                })
                .collect();
            scored.order_by(|one, other| other.0.total_cmp(&one.0));
            scored.into_iter().for_each(|(_, old, new)| self.join(old, new));
        }
    }

    /// In the new side's order, and then those that are gone.
    fn finish(self) -> Vec<[Option<usize>; 2]> {
        let gone = self.lone()[0].clone().into_iter().map(|place| [Some(place), None]);
        self.partners
            .iter()
            .enumerate()
            .map(|(place, partner)| [*partner, Some(place)])
            .chain(gone)
            .collect()
    }
}

/// The share of all their members that two sets have in common.
fn likeness<T: Hash + Eq>(one: &FxHashSet<T>, other: &FxHashSet<T>) -> f64 {
    let shared = one.intersection(other).count();
    shared as f64 / (one.len() + other.len() - shared).max(1) as f64
}

fn rules_of(subject: &Subject) -> FxHashSet<(&str, &str)> {
    let rules = subject.facts.iter().filter(|it| it.role != Role::Help);
    rules.map(|it| (it.key.as_str(), it.identity.as_str())).collect()
}

fn heading(subject: &Subject) -> Option<&str> {
    Some(&subject.facts.iter().find(|it| it.role == Role::Heading)?.identity)
}

pub fn subjects(sides: [&[Subject]; 2], schema: &Schema) -> Vec<[Option<usize>; 2]> {
    let mut pairing = Pairing::new(sides);
    let content = |it| {
        let mut rules = Vec::from_iter(rules_of(it));
        rules.order();
        rules
    };
    pairing.by_key(|it| (!it.is_anonymous).then(|| (&it.kind.name, schema.folded(&it.id))));
    pairing.by_key(|it| it.is_anonymous.then(|| (&it.kind.name, content(it))));
    pairing.by_key(|it| it.is_anonymous.then(|| (&it.kind.name, &it.id, heading(it))));
    pairing.by_likeness(
        |it| (!it.is_always_there).then(|| (&it.kind.name, heading(it))),
        |it| (rules_of(it), it.is_anonymous),
        |(old, is_anonymous), (new, _), are_alone| {
            // Two small objects can be alike by chance, and a rename is a strong thing to claim.
            let least = match (is_anonymous, old.len()) {
                (true, _) => 0.5,
                (false, ..4) if !are_alone => return None,
                (false, ..4) => 1.0,
                (false, _) => 0.75,
            };
            Some(likeness(old, new)).filter(|it| *it >= least)
        },
    );
    pairing.by_key(|it| it.is_anonymous.then_some((&it.kind.name, &it.id)));
    pairing.finish()
}

fn words(text: &str) -> FxHashSet<&str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect()
}

fn form(fact: &Fact) -> Option<&str> {
    if let Role::Statement { form } = &fact.role { Some(form) } else { None }
}

/// The words of its value, and its conditions.
fn profile(fact: &Fact) -> [FxHashSet<&str>; 2] {
    [words(&fact.value), fact.conditions.iter().map(|it| it.clause.as_str()).collect()]
}

pub fn facts(sides: [&[Fact]; 2]) -> Vec<Edit> {
    let mut pairing = Pairing::new(sides);
    pairing.by_key(|it| Some((&it.key, &it.identity)));
    pairing.by_key(|it| it.is_single().then_some(&it.key));
    let score = |old: &[FxHashSet<&str>; 2], new: &[FxHashSet<&str>; 2], least: f64| {
        let main = likeness(&old[0], &new[0]);
        (main >= least).then(|| main + likeness(&old[1], &new[1]) / 4.0)
    };
    pairing.by_likeness(
        |it| Some((&it.key, form(it)?)),
        profile,
        |old, new, are_alone| score(old, new, if are_alone { 0.0 } else { 0.5 }),
    );
    pairing.by_likeness(
        |it| form(it).and(Some(&it.key)),
        profile,
        |old, new, are_alone| score(old, new, if are_alone { 0.5 } else { 0.7 }),
    );
    let edit = |pair: [Option<usize>; 2]| {
        let [old, new] = [0, 1].map(|side| pair[side].map(|place| &sides[side][place]));
        (old.map(|it| &it.identity) != new.map(|it| &it.identity))
            .then(|| Edit([old.cloned(), new.cloned()]))
    };
    pairing.finish().into_iter().filter_map(edit).collect()
}
