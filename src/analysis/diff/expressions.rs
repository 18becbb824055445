//! Where two versions of one line's expressions can differ, and which edit is to blame.

use indexmap::IndexSet;

use super::edits::{Edit, Regions, Walker, What, add_regions};
use super::{NEW, OLD};
use crate::analysis::cells::CellId;
use crate::analysis::guards::terms;
use crate::diagram::{Diagram, Provers, Values};
use crate::model::{Body, DefId, ExprId, InputType, Node, Operator, Program, Role, SlotId, Symbol};
use crate::source::Span;

/// Where a line differs by its own text or by the cells and lets that it names, and where through
/// the rules and long lets that it reads.
struct Differences {
    own: Diagram,
    /// The new side's expressions that are behind `own`.
    culprits: Vec<ExprId>,
    read: Regions,
}

impl Differences {
    fn note(&mut self, provers: &mut Provers, region: Diagram, culprits: &[ExprId]) {
        if region != Diagram::NO {
            self.own = provers.store().or(self.own, region);
            self.culprits.extend(culprits);
        }
    }
}

/// Whether two nodes do the same with their parts.
pub(super) fn is_same_shape(old: &Node, new: &Node) -> bool {
    let is_alike = match (old, new) {
        (Node::Round(old, _), Node::Round(new, _)) => old == new,
        (Node::Binary(old, ..), Node::Binary(new, ..)) => old == new,
        (Node::Lookup { cells: old, .. }, Node::Lookup { cells: new, .. }) => old == new,
        (Node::Best { none: old, .. }, Node::Best { none: new, .. }) => old == new,
        // These have no parts, and are compared by their values or their names.
        (Node::Constant(_) | Node::Slot(_) | Node::Test { .. } | Node::Read(_), _) => false,
        _ => std::mem::discriminant(old) == std::mem::discriminant(new),
    };
    is_alike && old.children().len() == new.children().len()
}

/// The outermost places of an expression's text. What an action or a stage adds has no text of its own.
fn places(program: &Program, expr: ExprId, found: &mut Vec<Span>) {
    let span = program.node_spans[expr.index()];
    if !found.iter().any(|place| place.contains(span)) {
        found.push(span);
    }
    program[expr].children().into_iter().for_each(|child| places(program, child, found));
}

impl Walker<'_> {
    /// `parts` pairs the line's old and new expressions. `None` is a condition that always holds.
    pub(super) fn line(
        &mut self,
        provers: &mut Provers,
        parts: &[(Option<ExprId>, Option<ExprId>)],
        edit: Edit,
        is_reworded: bool,
    ) -> Regions {
        let mut found =
            Differences { own: Diagram::NO, culprits: Vec::new(), read: Regions::new() };
        for part in parts {
            match *part {
                (Some(old), Some(new)) => self.expr(provers, [old, new], Diagram::YES, &mut found),
                (old, new) => self.conjunctions(
                    provers,
                    [Vec::from_iter(old), Vec::from_iter(new)],
                    Diagram::YES,
                    &mut found,
                ),
            }
        }
        let Differences { mut own, culprits, mut read } = found;
        if own != Diagram::NO && !is_reworded {
            let named = self.named_edits(provers, &culprits, own);
            for region in named.values() {
                own = provers.store().without(own, *region);
            }
            add_regions(provers, &mut read, named, Diagram::YES);
        }
        if own != Diagram::NO {
            let rest = self.region(edit.what, edit.side, edit.span, own);
            add_regions(provers, &mut read, rest, Diagram::YES);
        }
        read
    }

    fn expr(
        &mut self,
        provers: &mut Provers,
        pair: [ExprId; 2],
        within: Diagram,
        found: &mut Differences,
    ) {
        let programs = self.space.programs();
        let nodes = [OLD, NEW].map(|side| &programs[side][pair[side]]);
        let region = match nodes {
            _ if self.guards[OLD].is_plain(pair[OLD]) && self.guards[NEW].is_plain(pair[NEW]) => {
                let [old, new] = [OLD, NEW].map(|side| provers.side(side).expression(pair[side]));
                provers.store().differences(old, new)
            }
            [Node::Read(old), Node::Read(new)]
                if programs[OLD][*old].name.text == programs[NEW][*new].name.text =>
            {
                let regions = self.definition(provers, [*old, *new]);
                return add_regions(provers, &mut found.read, regions, within);
            }
            [Node::Slot(old), Node::Slot(new)] if self.is_same_number([*old, *new]) => Diagram::NO,
            [Node::All(_), _] | [_, Node::All(_)] => {
                let parts = [OLD, NEW].map(|side| programs[side].conjuncts(pair[side]));
                return self.conjunctions(provers, parts, within, found);
            }
            [Node::Binary(Operator::Add, ..), Node::Binary(Operator::Add, ..)] => {
                return self.sums(
                    provers,
                    [OLD, NEW].map(|side| terms(programs[side], pair[side])),
                    within,
                    found,
                );
            }
            [
                &Node::If { condition, then, otherwise, .. },
                &Node::If { condition: test, then: yes, otherwise: no, .. },
            ] => {
                self.expr(provers, [condition, test], within, found);
                let may_hold = self.either_may_hold(provers, [Some(condition), Some(test)]);
                let may_hold = provers.store().and(within, may_hold);
                self.expr(provers, [then, yes], may_hold, found);
                return self.expr(provers, [otherwise, no], within, found);
            }
            [old, new] if is_same_shape(old, new) => {
                let parts = old.children().into_iter().zip(new.children());
                return parts.for_each(|(old, new)| self.expr(provers, [old, new], within, found));
            }
            _ => Diagram::YES,
        };
        let region = provers.store().and(within, region);
        found.note(provers, region, &[pair[NEW]]);
    }

    fn is_same_number(&self, slots: [SlotId; 2]) -> bool {
        let levels = [OLD, NEW].map(|side| self.space.layouts[side].level_of(slots[side]));
        let is_range = |level: usize| {
            matches!(self.space.layouts[NEW].levels[level].values, Values::Range { .. })
        };
        levels[OLD] == levels[NEW] && levels[NEW].is_some_and(is_range)
    }

    /// Splits each side's parts into the plain ones, which it gives, and the others, which it compares in turn.
    fn plain_parts(
        &mut self,
        provers: &mut Provers,
        parts: [Vec<ExprId>; 2],
        within: Diagram,
        found: &mut Differences,
    ) -> [Vec<ExprId>; 2] {
        let [(old, others), (new, more)]: [(Vec<ExprId>, Vec<ExprId>); 2] = [OLD, NEW]
            .map(|side| parts[side].iter().partition(|part| self.guards[side].is_plain(**part)));
        if others.len() == more.len() {
            others
                .into_iter()
                .zip(more)
                .for_each(|(old, new)| self.expr(provers, [old, new], within, found));
        } else {
            found.note(provers, within, &more);
        }
        [old, new]
    }

    fn conjunctions(
        &mut self,
        provers: &mut Provers,
        parts: [Vec<ExprId>; 2],
        within: Diagram,
        found: &mut Differences,
    ) {
        let [old, new] = [OLD, NEW].map(|side| {
            let plain = parts[side].iter().filter(|part| self.guards[side].is_plain(**part));
            plain.fold(Diagram::YES, |all, part| {
                let holds = provers.side(side).holds(*part);
                provers.store().and(all, holds)
            })
        });
        let [differences, both] =
            [provers.store().differences(old, new), provers.store().and(old, new)]
                .map(|set| provers.store().and(within, set));
        let [_, plain] = self.plain_parts(provers, parts, both, found);
        found.note(provers, differences, &plain);
    }

    /// Terms that both sides have cancel, wherever they stand. So one more member costs one term.
    fn sums(
        &mut self,
        provers: &mut Provers,
        terms: [Vec<ExprId>; 2],
        within: Diagram,
        found: &mut Differences,
    ) {
        let plain = self.plain_parts(provers, terms, within, found);
        let [mut old, new] = [OLD, NEW].map(|side| {
            plain[side]
                .iter()
                .map(|term| provers.side(side).expression(*term))
                .collect::<Vec<Diagram>>()
        });
        let mut added = Vec::new();
        for (value, term) in new.into_iter().zip(&plain[NEW]) {
            match old.iter().position(|other| *other == value) {
                Some(place) => _ = old.remove(place),
                None => added.push((value, *term)),
            }
        }
        // Any pairing of what is left will do; a term with no partner is set against 0.
        for index in 0..old.len().max(added.len()) {
            let (before, after) =
                (old.get(index).copied(), added.get(index).map(|(value, _)| *value));
            let region = provers
                .store()
                .differences(before.unwrap_or(Diagram::NO), after.unwrap_or(Diagram::NO));
            let region = provers.store().and(within, region);
            found.note(provers, region, &Vec::from_iter(added.get(index).map(|(_, term)| *term)));
        }
    }

    /// The edited cells, lets and members that some expressions name, each with its share of `region`.
    fn named_edits(
        &mut self,
        provers: &mut Provers,
        culprits: &[ExprId],
        region: Diagram,
    ) -> Regions {
        let new = self.space.sides[NEW].program;
        let mut spans = Vec::new();
        culprits.iter().for_each(|culprit| places(new, *culprit, &mut spans));
        let symbols: IndexSet<Symbol> =
            spans.into_iter().flat_map(|span| new.symbols_under(span)).collect();
        let (mut named, levels) = (Regions::new(), provers.store().support(region));
        // A slot that settings leave one value has no level, and still says which row is read.
        let narrowed = &self.space.sides[NEW].narrowing.0;
        let mut slots = new.slots_read(culprits);
        slots.retain(|slot| narrowed.contains_key(slot));
        slots.extend(levels.iter().filter_map(|level| self.space.layouts[NEW].levels[*level].slot));
        for cell @ [_, id] in self.cells.clone() {
            if symbols.contains(&Symbol::Column(id.kind, id.column)) {
                let span = id.column(new).spans.get(id.member as usize).copied().flatten();
                let span = span.unwrap_or(new[id.kind].members[id.member as usize].span);
                let there = self.where_cell_is_read(provers, id, &slots);
                let edit = self.region(What::Cell(cell), NEW, span, there);
                add_regions(provers, &mut named, edit, region);
            }
        }
        for symbol in symbols {
            if let Symbol::Definition(id) = symbol
                && let Some(there) = self.where_let_is_edited(provers, id)
            {
                let edit = self.region(
                    What::Definition(new[id].name.text.clone()),
                    NEW,
                    new[id].name.span,
                    there,
                );
                add_regions(provers, &mut named, edit, region);
            }
        }
        for level in levels.into_iter().filter(|level| self.space.is_lone(*level)) {
            let (side, slot) = self.space.slot(level);
            if let InputType::Set(_) = self.space.input_type(level) {
                let (span, there) = (
                    self.space.sides[side].program.declaration_of_value(slot, 1),
                    provers.side(side).where_slot_is(slot, 1),
                );
                let edit = self.region(What::Member(slot), side, span, there);
                add_regions(provers, &mut named, edit, region);
            }
        }
        named
    }

    /// Where one of the inputs at `slots` is the cell's member, and one is its column's, if any can be.
    fn where_cell_is_read(&self, provers: &mut Provers, cell: CellId, slots: &[SlotId]) -> Diagram {
        let new = self.space.sides[NEW].program;
        let goods = new.members.get(&cell.column(new).name.text).map_or(&[][..], Vec::as_slice);
        let goods = goods.iter().filter(|(kind, _)| {
            new.definitions
                .iter()
                .any(|one| one.per().is_some_and(|per| new[per].ty.kind() == Some(*kind)))
        });
        let mut there = Diagram::YES;
        for (kind, member) in std::iter::once(&(cell.kind, cell.member)).chain(goods) {
            let mut any = None;
            for slot in slots {
                let input = &new[new[*slot].input];
                let value = match input.ty {
                    InputType::Member { kind: of, .. } if of == *kind => *member as i32,
                    InputType::Set(of) if of == *kind && slot.0 - input.slots.start == *member => 1,
                    InputType::Set(of) if of == *kind => {
                        any.get_or_insert(Diagram::NO);
                        continue;
                    }
                    _ => continue,
                };
                let is = provers.side(NEW).where_slot_is(*slot, value);
                any = Some(provers.store().or(any.unwrap_or(Diagram::NO), is));
            }
            there = provers.store().and(there, any.unwrap_or(Diagram::YES));
        }
        there
    }

    fn where_let_is_edited(&self, provers: &mut Provers, id: DefId) -> Option<Diagram> {
        let [old, new] = self.space.programs();
        let twin = &old
            .definitions
            .iter()
            .find(|one| one.role == Role::Let && one.name.text == new[id].name.text)?;
        if new[id].role != Role::Let || twin.fingerprint == new[id].fingerprint {
            return None;
        }
        let (&Body::Expr(before), &Body::Expr(after)) = (&twin.body, &new[id].body) else {
            return Some(Diagram::YES);
        };
        if !self.guards[OLD].is_plain(before) || !self.guards[NEW].is_plain(after) {
            return Some(Diagram::YES);
        }
        let (before, after) =
            (provers.side(OLD).expression(before), provers.side(NEW).expression(after));
        Some(provers.store().differences(before, after))
    }
}
