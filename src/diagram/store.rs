//! Multi-valued decision diagrams with exact numbers at the leaves.
//!
//! Equal functions are the same node, so equality is a comparison of ids. A node's edges are runs
//! of values, which keeps a wide input cheap when only a few of its thresholds matter.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::{ExprId, Operator, Scalar};

/// A function from situations to scalars. One whose leaves are flags is a set of situations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Diagram(u32);

impl Diagram {
    pub const NO: Diagram = Diagram(0);
    pub const YES: Diagram = Diagram(1);
}

/// Leads to `child` for the values from the previous edge's `end` up to this one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub end: u32,
    pub child: Diagram,
}

pub const LEAF: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    level: u32,
    /// Its first edge, or for a leaf its place among the leaves.
    start: u32,
    len: u32,
    has_fault: bool,
}

/// Identifies an operation whose results are remembered.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Choose,
    Combine(Operator, ExprId),
    Map(u32, ExprId),
    Differences,
}

pub struct Store {
    /// How many values the variable at each level has.
    pub(super) sizes: Vec<u32>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    leaves: Vec<Scalar>,
    leaf_ids: FxHashMap<Scalar, Diagram>,
    unique: HashTable<Diagram>,
    operations: FxHashMap<Operation, u32>,
    results: FxHashMap<(u32, [Diagram; 3]), Diagram>,
    /// The edges of the nodes under construction.
    pending: Vec<Edge>,
    /// Work left. At zero every operation gives up, and the results mean nothing.
    budget: usize,
    /// What the budget was when it was last set.
    allowance: usize,
    scopes_made: u32,
}

/// A moment to which a store can go back.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    nodes: usize,
    edges: usize,
    leaves: usize,
}

impl Store {
    pub(super) fn new(sizes: Vec<u32>, budget: usize) -> Self {
        let mut store = Store {
            sizes,
            nodes: Vec::new(),
            edges: Vec::new(),
            leaves: Vec::new(),
            leaf_ids: FxHashMap::default(),
            unique: HashTable::new(),
            operations: FxHashMap::default(),
            results: FxHashMap::default(),
            pending: Vec::new(),
            budget,
            allowance: budget,
            scopes_made: 0,
        };
        store.leaf(Scalar::ZERO);
        store.leaf(Scalar::ONE);
        store
    }

    pub fn is_exhausted(&self) -> bool {
        self.budget == 0
    }

    pub(super) fn allow(&mut self, budget: usize) {
        (self.budget, self.allowance) = (budget, budget);
    }

    pub(super) fn spent(&self) -> usize {
        self.allowance - self.budget
    }

    /// Whether optional work can go on without putting the results so far at risk.
    /// Ends the question as too large, for work that makes no diagram.
    pub fn exhaust(&mut self) {
        self.budget = 0;
    }

    pub fn has_room(&self) -> bool {
        self.budget > self.allowance / 8
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { nodes: self.nodes.len(), edges: self.edges.len(), leaves: self.leaves.len() }
    }

    /// What going back to a mark would free.
    pub(super) fn growth_since(&self, mark: Mark) -> usize {
        self.edges.len() - mark.edges + self.results.len()
    }

    /// The levels of the nodes made since a mark, top first.
    pub(super) fn levels_since(&self, mark: Mark) -> Vec<usize> {
        let mut is_used = vec![false; self.sizes.len()];
        for node in self.nodes[mark.nodes..].iter().filter(|node| node.level != LEAF) {
            is_used[node.level as usize] = true;
        }
        (0..is_used.len()).filter(|level| is_used[*level]).collect()
    }

    /// Forgets every diagram made since a mark, and all remembered results.
    pub(super) fn roll_back(&mut self, mark: Mark) {
        self.nodes.truncate(mark.nodes);
        self.edges.truncate(mark.edges);
        self.leaves.truncate(mark.leaves);
        self.leaf_ids.retain(|_, leaf| (leaf.0 as usize) < mark.nodes);
        self.results.clear();
        self.operations.clear();
        let Store { nodes, edges, unique, .. } = self;
        let hash = |diagram: &Diagram| {
            let node = nodes[diagram.0 as usize];
            FxBuildHasher.hash_one((node.level, edges_of(edges, node)))
        };
        unique.clear();
        for diagram in (0..nodes.len() as u32).map(Diagram) {
            if nodes[diagram.0 as usize].level != LEAF {
                unique.insert_unique(hash(&diagram), diagram, hash);
            }
        }
    }

    pub(super) fn spend(&mut self, work: usize) {
        let left = self.budget.saturating_sub(work);
        // Once in some thousands of steps is often enough to ask.
        let is_unwanted = left >> 12 != self.budget >> 12 && crate::limits::is_abandoned();
        self.budget = if is_unwanted { 0 } else { left };
    }

    /// A number under which functions given to [`Store::map_at`] can't be mixed up with others.
    pub fn new_scope(&mut self) -> u32 {
        self.scopes_made += 1;
        self.scopes_made
    }

    pub fn leaf(&mut self, value: Scalar) -> Diagram {
        *self.leaf_ids.entry(value).or_insert_with(|| {
            self.nodes.push(Node {
                level: LEAF,
                start: self.leaves.len() as u32,
                len: 0,
                has_fault: value.is_fault(),
            });
            self.leaves.push(value);
            Diagram(self.nodes.len() as u32 - 1)
        })
    }

    #[inline]
    fn node(&self, diagram: Diagram) -> Node {
        self.nodes[diagram.0 as usize]
    }

    #[inline]
    pub fn value(&self, diagram: Diagram) -> Option<Scalar> {
        let node = self.node(diagram);
        (node.level == LEAF).then(|| self.leaves[node.start as usize])
    }

    pub fn has_fault(&self, diagram: Diagram) -> bool {
        self.node(diagram).has_fault
    }

    pub(super) fn level(&self, diagram: Diagram) -> u32 {
        self.node(diagram).level
    }

    pub(super) fn edges(&self, diagram: Diagram) -> &[Edge] {
        edges_of(&self.edges, self.node(diagram))
    }

    /// The function that depends on one variable alone.
    pub fn variable(&mut self, level: usize, value_at: impl Fn(u32) -> Scalar) -> Diagram {
        let size = self.sizes[level];
        self.spend((size as usize).saturating_mul(4));
        if self.is_exhausted() {
            return Diagram::NO;
        }
        let base = self.pending.len();
        for index in 0..size {
            let child = self.leaf(value_at(index));
            self.push_edge(base, index + 1, child);
        }
        self.finish(level as u32, base)
    }

    pub(super) fn branch(&mut self, level: u32, edges: &[Edge]) -> Diagram {
        let base = self.pending.len();
        edges.iter().for_each(|edge| self.push_edge(base, edge.end, edge.child));
        self.finish(level, base)
    }

    #[inline]
    fn push_edge(&mut self, base: usize, end: u32, child: Diagram) {
        match self.pending[base..].last_mut() {
            Some(last) if last.child == child => last.end = end,
            _ => self.pending.push(Edge { end, child }),
        }
    }

    /// Makes a node of the pending edges from `base` on, or finds the one that exists.
    fn finish(&mut self, level: u32, base: usize) -> Diagram {
        let Store { nodes, edges, unique, pending, .. } = self;
        let new = &pending[base..];
        let hash = FxBuildHasher.hash_one((level, new));
        let parts = |diagram: &Diagram| {
            let node = nodes[diagram.0 as usize];
            (node.level, edges_of(edges, node))
        };
        let existing = if let [only] = new {
            Some(&only.child)
        } else {
            unique.find(hash, |other| parts(other) == (level, new))
        };
        let diagram = existing.copied().unwrap_or(Diagram(nodes.len() as u32));
        if existing.is_none() {
            unique.insert_unique(hash, diagram, |other| FxBuildHasher.hash_one(parts(other)));
            let has_fault = new.iter().any(|edge| nodes[edge.child.0 as usize].has_fault);
            nodes.push(Node { level, start: edges.len() as u32, len: new.len() as u32, has_fault });
            edges.extend_from_slice(new);
        }
        pending.truncate(base);
        diagram
    }

    /// Combines diagrams leaf by leaf. `settle` gives the result as soon as it can tell it.
    #[inline(always)]
    fn apply<const N: usize>(
        &mut self,
        operation: u32,
        operands: [Diagram; N],
        settle: &impl Fn(&mut Store, [Diagram; N]) -> Option<Diagram>,
    ) -> Diagram {
        if self.is_exhausted() {
            return Diagram::NO;
        }
        settle(self, operands).unwrap_or_else(|| self.descend(operation, operands, settle))
    }

    /// Applies an operation to each run of values of the operands' topmost variable.
    fn descend<const N: usize>(
        &mut self,
        operation: u32,
        operands: [Diagram; N],
        settle: &impl Fn(&mut Store, [Diagram; N]) -> Option<Diagram>,
    ) -> Diagram {
        let key =
            (operation, std::array::from_fn(|n| operands.get(n).copied().unwrap_or(Diagram::NO)));
        if let Some(result) = self.results.get(&key) {
            return *result;
        }
        let nodes = operands.map(|operand| self.node(operand));
        let level = nodes.iter().map(|node| node.level).min().unwrap_or(LEAF);
        let size = self.sizes[level as usize];
        let mut cursors = nodes.map(|node| node.start as usize);
        let base = self.pending.len();
        let (mut done, mut work) = (0, 1);
        while done < size {
            let edges: [Edge; N] = std::array::from_fn(|n| {
                if nodes[n].level == level {
                    self.edges[cursors[n]]
                } else {
                    Edge { end: size, child: operands[n] }
                }
            });
            done = edges.iter().map(|edge| edge.end).min().unwrap_or(size);
            for (cursor, edge) in cursors.iter_mut().zip(edges) {
                *cursor += usize::from(edge.end == done);
            }
            let child = self.apply(operation, edges.map(|edge| edge.child), settle);
            self.push_edge(base, done, child);
            work += 1;
        }
        self.spend(work);
        let result = self.finish(level, base);
        self.results.insert(key, result);
        result
    }

    fn operation(&mut self, operation: Operation) -> u32 {
        let next = self.operations.len() as u32;
        *self.operations.entry(operation).or_insert(next)
    }

    /// Applies a function to every leaf. `scope` and `site` together identify the function.
    pub fn map_at(
        &mut self,
        scope: u32,
        site: ExprId,
        diagram: Diagram,
        function: impl Fn(Scalar) -> Scalar,
    ) -> Diagram {
        let operation = self.operation(Operation::Map(scope, site));
        self.apply(operation, [diagram], &|store, [operand]| {
            Some(store.leaf(function(store.value(operand)?)))
        })
    }

    pub fn map(&mut self, diagram: Diagram, function: impl Fn(Scalar) -> Scalar) -> Diagram {
        let scope = self.new_scope();
        self.map_at(scope, ExprId::NOWHERE, diagram, function)
    }

    /// The situations whose value passes the test.
    pub fn filter(&mut self, diagram: Diagram, test: impl Fn(Scalar) -> bool) -> Diagram {
        self.map(diagram, |value| Scalar::flag(test(value)))
    }

    pub fn combine(
        &mut self,
        site: ExprId,
        operator: Operator,
        left: Diagram,
        right: Diagram,
    ) -> Diagram {
        let operation = self.operation(Operation::Combine(operator, site));
        self.apply(operation, [left, right], &|store, [left, right]| match (operator, right) {
            (Operator::Add | Operator::Subtract, Diagram::NO)
            | (Operator::Multiply, Diagram::YES) => Some(left),
            (Operator::Replace, _) if !store.has_fault(left) => Some(right),
            (Operator::Subtract, _) if left == right && !store.has_fault(left) => Some(Diagram::NO),
            _ => match store.value(left)? {
                fault if fault.is_fault() => Some(left),
                left => Some(store.leaf(operator.apply(left, store.value(right)?, site))),
            },
        })
    }

    pub fn choose(&mut self, condition: Diagram, then: Diagram, otherwise: Diagram) -> Diagram {
        let operation = self.operation(Operation::Choose);
        self.apply(
            operation,
            [condition, then, otherwise],
            &|store, [condition, then, otherwise]| match condition {
                Diagram::YES => Some(then),
                Diagram::NO => Some(otherwise),
                _ if (then, otherwise) == (Diagram::YES, Diagram::NO)
                    || store.level(condition) == LEAF =>
                {
                    Some(condition)
                }
                _ => (then == otherwise && !store.has_fault(condition)).then_some(then),
            },
        )
    }

    pub fn and(&mut self, left: Diagram, right: Diagram) -> Diagram {
        self.choose(left, right, Diagram::NO)
    }

    pub fn or(&mut self, left: Diagram, right: Diagram) -> Diagram {
        self.choose(left, Diagram::YES, right)
    }

    /// The union of many sets. Joining them in pairs keeps the steps on the way small.
    pub fn any(&mut self, mut sets: Vec<Diagram>) -> Diagram {
        while sets.len() > 1 {
            sets = sets.chunks(2).map(|pair| self.or(pair[0], pair[pair.len() - 1])).collect();
        }
        sets.pop().unwrap_or(Diagram::NO)
    }

    /// The situations in `left` but not in `right`.
    pub fn without(&mut self, left: Diagram, right: Diagram) -> Diagram {
        self.choose(right, Diagram::NO, left)
    }

    /// The situations in which two diagrams differ. Faults differ from values and from each other.
    pub fn differences(&mut self, left: Diagram, right: Diagram) -> Diagram {
        let operation = self.operation(Operation::Differences);
        self.apply(operation, [left, right], &|store, [left, right]| {
            if left == right {
                return Some(Diagram::NO);
            }
            (store.level(left) == LEAF && store.level(right) == LEAF).then_some(Diagram::YES)
        })
    }
}

fn edges_of(edges: &[Edge], node: Node) -> &[Edge] {
    if node.level == LEAF { &[] } else { &edges[node.start as usize..][..node.len as usize] }
}
