//! Objects that name one another, such as techs and their prerequisites.

use std::collections::VecDeque;

use crate::source::Span;

/// The edges of a cycle that are tried as its cause.
const SUSPECTS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub span: Span,
}

/// Each object's edges, by its place in its list.
#[derive(Clone)]
pub struct Graph(Vec<Vec<Edge>>);

impl Graph {
    pub fn new(size: usize) -> Self {
        Graph(vec![Vec::new(); size])
    }

    pub fn add(&mut self, from: usize, to: usize, span: Span) {
        self.0[from].push(Edge { from, to, span });
    }

    /// Whether one is the other, or leads to it.
    pub fn leads(&self, from: usize, to: usize) -> bool {
        self.path(from, to).is_some()
    }

    /// The shortest way.
    fn path(&self, from: usize, to: usize) -> Option<Vec<Edge>> {
        let mut entered_by: Vec<Option<Edge>> = vec![None; self.0.len()];
        let mut queue = VecDeque::from([from]);
        while let Some(node) = queue.pop_front() {
            if node == to {
                let steps = std::iter::successors(entered_by[to], |edge| entered_by[edge.from]);
                return Some(steps.collect::<Vec<_>>().into_iter().rev().collect());
            }
            for edge in &self.0[node] {
                if edge.to != from && entered_by[edge.to].is_none() {
                    entered_by[edge.to] = Some(*edge);
                    queue.push_back(edge.to);
                }
            }
        }
        None
    }

    /// The longest way from each object, with one edge left out. `None` where it meets a cycle.
    fn depths(&self, without: Option<Edge>) -> Vec<Option<usize>> {
        let (mut open, mut users) = (vec![0; self.0.len()], vec![Vec::new(); self.0.len()]);
        for edge in self.0.iter().flatten().filter(|edge| Some(**edge) != without) {
            open[edge.from] += 1;
            users[edge.to].push(edge.from);
        }
        let mut depths = vec![0; self.0.len()];
        let mut ready: Vec<usize> = (0..self.0.len()).filter(|node| open[*node] == 0).collect();
        while let Some(node) = ready.pop() {
            for &user in &users[node] {
                depths[user] = depths[user].max(depths[node] + 1);
                open[user] -= 1;
                if open[user] == 0 {
                    ready.push(user);
                }
            }
        }
        depths.into_iter().zip(open).map(|(depth, open)| (open == 0).then_some(depth)).collect()
    }

    /// Takes out the edge that most likely closes a cycle by mistake, and gives that cycle from it.
    pub fn break_cycle(&mut self) -> Option<Vec<Edge>> {
        let depths = self.depths(None);
        let next = |node: usize| self.0[node].iter().find(|edge| depths[edge.to].is_none());
        let (mut node, mut is_seen) =
            (depths.iter().position(Option::is_none)?, vec![false; self.0.len()]);
        while !std::mem::replace(&mut is_seen[node], true) {
            node = next(node)?.to;
        }
        let first = *next(node)?;
        let cycle = std::iter::once(first).chain(self.path(first.to, first.from)?);
        // Without the wrong edge the rest is as it was meant, and so is at its shallowest.
        let suspect = cycle.take(SUSPECTS).min_by_key(|edge| {
            let depths = self.depths(Some(*edge));
            let stuck = depths.iter().filter(|depth| depth.is_none()).count();
            (stuck, self.is_usual(edge), depths.into_iter().flatten().sum::<usize>())
        })?;
        self.0[suspect.from].retain(|edge| *edge != suspect);
        Some(std::iter::once(suspect).chain(self.path(suspect.to, suspect.from)?).collect())
    }

    /// Whether an edge goes up or down the list as nearly all do.
    fn is_usual(&self, edge: &Edge) -> bool {
        let edges = || self.0.iter().flatten();
        let unlike = edges().filter(|other| other.to.cmp(&other.from) != edge.to.cmp(&edge.from));
        unlike.count() * 5 <= edges().count()
    }

    pub fn has_cycle(&self) -> bool {
        self.depths(None).contains(&None)
    }
}
