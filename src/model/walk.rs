//! What an expression or a rule reads.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::{
    Body, DefId, ExprId, InputId, InputType, Node, Program, Rule, Situation, SlotId, Step, Symbol,
};
use crate::sorting::Sort;
use crate::source::Span;

impl Node {
    /// The expressions directly inside this one, in the order in which they are evaluated.
    pub fn children(&self) -> Vec<ExprId> {
        match self {
            Node::Constant(_)
            | Node::Slot(_)
            | Node::Test { .. }
            | Node::Running
            | Node::Read(_) => Vec::new(),
            Node::Not(inner)
            | Node::Round(_, inner)
            | Node::Fits(_, inner)
            | Node::Possible(inner) => vec![*inner],
            Node::Lookup { row, .. } => vec![*row],
            Node::Binary(_, left, right) => vec![*left, *right],
            Node::All(parts) | Node::Any(parts) => parts.to_vec(),
            Node::If { condition, then, otherwise, .. } => vec![*condition, *then, *otherwise],
            Node::Select { member, options } => {
                std::iter::once(member).chain(options).copied().collect()
            }
            Node::Best { candidates, .. } => {
                candidates.iter().flat_map(|(a, b)| [*a, *b]).collect()
            }
            Node::With { changes, body } => {
                changes.iter().map(|(_, value)| *value).chain([*body]).collect()
            }
        }
    }
}

impl Program {
    /// A definition's outermost expressions, in order.
    pub fn roots(&self, body: &Body) -> Vec<ExprId> {
        match body {
            Body::Expr(expr) => vec![*expr],
            Body::Set(elements) => elements.clone(),
            Body::Rule(rule) => self.rule_roots(rule),
        }
    }

    fn rule_roots(&self, rule: &Rule) -> Vec<ExprId> {
        let mut roots = Vec::new();
        self.step_roots(&rule.steps, &mut roots);
        roots.extend(rule.bounds.iter().map(|bound| bound.result));
        roots.extend(rule.nevers.iter().map(|never| self[*never].condition));
        roots
    }

    fn step_roots(&self, steps: &[Step], roots: &mut Vec<ExprId>) {
        for step in steps {
            match step {
                Step::Stage(stage) => roots.extend(stage.guard.into_iter().chain([stage.result])),
                Step::Never(never) => roots.push(self[*never].condition),
                Step::Group(branches) => {
                    for branch in branches {
                        roots.extend(branch.condition.map(|condition| condition.expr));
                        self.step_roots(&branch.steps, roots);
                    }
                }
            }
        }
    }

    pub fn global_never_conditions(&self) -> Vec<ExprId> {
        self.global_nevers.iter().map(|never| self[*never].condition).collect()
    }

    /// Visits each node under `roots` once, in order of evaluation. It goes inside a node, or the
    /// definition that the node reads, if `visit` returns true.
    pub fn visit(&self, roots: &[ExprId], mut visit: impl FnMut(&Node) -> bool) {
        let (mut seen, mut entered) = (FxHashSet::default(), FxHashSet::default());
        let mut pending: Vec<ExprId> = roots.iter().rev().copied().collect();
        while let Some(id) = pending.pop() {
            if seen.insert(id) && visit(&self[id]) {
                let inner = match &self[id] {
                    Node::Read(definition) if entered.insert(*definition) => {
                        self.roots(&self[*definition].body)
                    }
                    node => node.children(),
                };
                pending.extend(inner.into_iter().rev());
            }
        }
    }

    /// The slots under `roots`, in order of first use.
    pub fn slots_read(&self, roots: &[ExprId]) -> Vec<SlotId> {
        let (mut slots, mut seen) = (Vec::new(), FxHashSet::default());
        self.visit(roots, |node| {
            if let Node::Slot(slot) | Node::Test { slot, .. } = node
                && seen.insert(*slot)
            {
                slots.push(*slot);
            }
            true
        });
        slots
    }

    /// The inputs that must be known to evaluate `roots`. One that a `with` sets is not.
    pub fn inputs_read(&self, roots: &[ExprId]) -> Vec<InputId> {
        let mut inputs = Vec::new();
        self.visit(roots, |node| {
            match node {
                Node::Slot(slot) | Node::Test { slot, .. } => inputs.push(self[*slot].input),
                Node::Read(definition) => inputs.extend(&self[*definition].reads),
                Node::With { changes, body } => {
                    let is_set = |input: &InputId| {
                        changes.iter().any(|(slot, _)| self[*slot].input == *input)
                    };
                    inputs.extend(
                        self.inputs_read(&[*body]).into_iter().filter(|input| !is_set(input)),
                    );
                    inputs.extend(
                        self.inputs_read(
                            &changes.iter().map(|(_, value)| *value).collect::<Vec<_>>(),
                        ),
                    );
                }
                _ => return true,
            }
            false
        });
        inputs.order();
        inputs.dedup();
        inputs
    }

    /// The definitions under `roots`, in order of first use. It looks inside those that `enter` accepts.
    pub fn definitions_read(&self, roots: &[ExprId], enter: impl Fn(DefId) -> bool) -> Vec<DefId> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        self.visit(roots, |node| match node {
            Node::Read(definition) => {
                found.extend(seen.insert(*definition).then_some(*definition));
                enter(*definition)
            }
            _ => true,
        });
        found
    }

    /// The parts of `a and b and c`, or the expression itself.
    pub fn conjuncts(&self, expr: ExprId) -> Vec<ExprId> {
        match &self[expr] {
            Node::All(parts) => parts.to_vec(),
            _ => vec![expr],
        }
    }
}

impl Program {
    /// What the text at a place names, and what the lets and rules that it names do in turn.
    pub fn symbols_under(&self, place: Span) -> IndexSet<Symbol> {
        let (mut found, mut places) = (IndexSet::new(), vec![place]);
        while let Some(place) = places.pop() {
            for (_, symbol) in self.references.iter().filter(|(at, _)| place.contains(*at)) {
                let (true, Symbol::Definition(id)) = (found.insert(*symbol), symbol) else {
                    continue;
                };
                match self[*id].rule() {
                    Some(rule) => {
                        places.extend(Step::stages(&rule.steps).iter().map(|stage| stage.span))
                    }
                    None => places.push(self[*id].text),
                }
            }
        }
        found
    }

    /// Where the members and flags that a situation sets are declared.
    pub fn declarations_in(&self, situation: &Situation) -> Vec<Span> {
        let set = (0..).map(SlotId).zip(&situation.0);
        let changed = set.filter(|(slot, value)| {
            **value != self[*slot].default || !self[self[*slot].input].has_default
        });
        changed.map(|(slot, value)| self.declaration_of_value(slot, *value)).collect()
    }

    /// The member that a slot's value stands for, or else the slot's input.
    pub fn declaration_of_value(&self, slot: SlotId, value: i32) -> Span {
        let input = &self[self[slot].input];
        let member = match input.ty {
            InputType::Member { kind, .. } => self[kind].members.get(value as usize),
            InputType::Set(kind) => self[kind].members.get((slot.0 - input.slots.start) as usize),
            InputType::Flag | InputType::Range(..) => None,
        };
        member.unwrap_or(&input.name).span
    }
}
