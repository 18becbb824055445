//! Figures for every position of some controls, as decision diagrams that share their parts.

use indexmap::IndexSet;

use crate::model::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node(usize);

#[derive(PartialEq, Eq, Hash)]
pub enum Entry {
    Value(Scalar),
    /// Each run leads on for the positions from the previous run's end up to its own.
    Fork {
        control: usize,
        runs: Vec<(u32, Node)>,
    },
}

#[derive(Default)]
pub struct Lookup {
    /// Each after those that it leads to.
    entries: IndexSet<Entry>,
    runs: usize,
    /// The nodes that are figures, as opposed to saying whether something is possible.
    figures: Vec<Node>,
}

impl Lookup {
    pub fn entry(&self, node: Node) -> &Entry {
        &self.entries[node.0]
    }

    /// The value, if it is the same in every position.
    pub fn constant(&self, node: Node) -> Option<Scalar> {
        match self.entry(node) {
            Entry::Value(value) => Some(*value),
            Entry::Fork { .. } => None,
        }
    }

    /// The value where each control is at the position that `position` gives.
    pub fn at(&self, mut node: Node, position: impl Fn(usize) -> usize) -> Scalar {
        loop {
            match self.entry(node) {
                Entry::Value(value) => return *value,
                Entry::Fork { control, runs } => {
                    let position = position(*control) as u32;
                    node = runs[runs.partition_point(|(end, _)| *end <= position)].1;
                }
            }
        }
    }

    pub(super) fn add(&mut self, entry: Entry) -> Node {
        let runs = if let Entry::Fork { runs, .. } = &entry { runs.len() } else { 1 };
        let (index, is_new) = self.entries.insert_full(entry);
        if is_new {
            self.runs += runs;
        }
        Node(index)
    }

    pub(super) fn size(&self) -> usize {
        self.runs
    }

    pub(super) fn note_figures(&mut self, figures: impl IntoIterator<Item = Node>) {
        self.figures.extend(figures);
    }

    /// For each of `count` controls, whether some figure depends on it.
    pub(super) fn controls_that_matter(&self, count: usize) -> Vec<bool> {
        let (mut matters, mut is_reached) = (vec![false; count], vec![false; self.entries.len()]);
        self.figures.iter().for_each(|node| is_reached[node.0] = true);
        for (index, entry) in self.entries.iter().enumerate().rev() {
            if let (true, Entry::Fork { control, runs }) = (is_reached[index], entry) {
                matters[*control] = true;
                runs.iter().for_each(|(_, next)| is_reached[next.0] = true);
            }
        }
        matters
    }
}
