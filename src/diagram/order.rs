//! The order of a diagram's levels, which can change its size many times over.

use indexmap::IndexSet;

use crate::model::{ExprId, InputType, Program, Role, SlotId};
use crate::sorting::Sort;

/// A range with more values than this is costly to have at the bottom of a diagram.
const WIDE: u32 = 12;
/// The most inputs that a let may read and still count as boiling them down.
const FEW: usize = 5;

/// With more slots than this, a ruleset has long lists of techs, buildings and the like.
const MANY_SLOTS: usize = 64;

/// The slots that the `never`s tie together, in groups that share none.
fn tied_slots(program: &Program) -> Vec<IndexSet<SlotId>> {
    let mut groups: Vec<IndexSet<SlotId>> = Vec::new();
    for condition in program.global_never_conditions() {
        let slots: IndexSet<SlotId> = program.slots_read(&[condition]).into_iter().collect();
        let touched = groups.extract_if(.., |group| !group.is_disjoint(&slots));
        let mut joined: IndexSet<SlotId> = touched.flatten().collect();
        joined.extend(slots);
        groups.push(joined);
    }
    groups
}

/// The slots that one result reads, in order of first use, which keeps those that act together
/// adjacent. Among many, those that describe the tile come first: once they are known, few of the
/// others matter. Each tied group stays in one piece, as groups that interleave multiply.
fn in_order_of_use(program: &Program, roots: &[ExprId], tied: &[IndexSet<SlotId>]) -> Vec<SlotId> {
    let mut slots = program.slots_read(roots);
    if program.slots.len() > MANY_SLOTS {
        let group_of = |slot: &SlotId| tied.iter().position(|group| group.contains(slot));
        let groups: IndexSet<usize> = slots.iter().filter_map(group_of).collect();
        slots.extend(groups.iter().flat_map(|group| &tied[*group]));
        slots.order_by_key(|slot| {
            let is_member = matches!(program[program[*slot].input].ty, InputType::Member { .. });
            let place = group_of(slot).and_then(|group| groups.get_index_of(&group));
            (place.unwrap_or(usize::MAX), !is_member)
        });
    }
    slots
}

/// Wide ranges go first, with the few inputs that a let boils them down with: at the top they are
/// held once, and at the bottom once for every case above them. Then come the inputs that rules are
/// `per`, then those of each result in turn.
pub fn slot_order(program: &Program) -> Vec<SlotId> {
    let is_wide = |input: &crate::model::InputId| {
        matches!(program[*input].ty, InputType::Range(..))
            && program[program[*input].slot()].size() > WIDE
    };
    let tied = tied_slots(program);
    let (mut roots, mut by_result) = (Vec::new(), Vec::new());
    for result in program.results() {
        let own = program.roots(&program[result].body);
        by_result.extend(in_order_of_use(program, &own, &tied));
        roots.extend(own);
    }
    roots.extend(program.global_never_conditions());
    roots.extend(program.claims.iter().map(|claim| claim.expr));

    let mut funnels = Vec::new();
    for id in program.definitions_read(&roots, |_| true) {
        let definition = &program[id];
        let has_set =
            definition.reads.iter().any(|input| matches!(program[*input].ty, InputType::Set(_)));
        if definition.role == Role::Let
            && definition.reads.len() <= FEW
            && definition.reads.iter().any(is_wide)
            && !has_set
        {
            funnels.extend(program.roots(&definition.body));
        }
    }
    let per_inputs =
        program.definitions.iter().filter_map(|definition| Some(program[definition.per()?].slot()));
    let unread = (0..program.slots.len() as u32).map(SlotId);

    let mut placed = vec![false; program.slots.len()];
    let candidates = program
        .slots_read(&funnels)
        .into_iter()
        .chain(per_inputs)
        .chain(by_result)
        .chain(program.slots_read(&roots))
        .chain(unread);
    candidates.filter(|slot| !std::mem::replace(&mut placed[slot.index()], true)).collect()
}
