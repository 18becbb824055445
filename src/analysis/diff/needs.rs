//! What a player must have before a tech or the like, so that an example is one that a game can have.

use rustc_hash::FxHashSet;

use super::NEW;
use super::space::Space;
use crate::diagram::{Diagram, Provers};
use crate::model::{InputType, Program, Scalar, Situation, SlotId};
use crate::objects::Object;

/// The other members of its set that one needs, directly or not.
pub fn prerequisites(program: &Program, slot: SlotId) -> Vec<SlotId> {
    let (input, bindings) = (&program[program[slot].input], &program.bindings);
    let (InputType::Set(kind), Some(objects)) = (input.ty, &bindings.objects) else {
        return Vec::new();
    };
    let object = |slot| bindings.member(&program[kind].name.text, program.set_member(slot)?);
    let (mut pending, mut needed) = (Vec::from_iter(object(slot)), FxHashSet::default());
    while let Some(next) = pending.pop() {
        let keys = objects
            .schema
            .kind(next.kind)
            .properties(objects.version)
            .filter(|it| it.is_prerequisite);
        let named = keys.flat_map(|key| {
            next.texts(&key.key)
                .into_iter()
                .flat_map(|name| key.of.iter().filter_map(|kind| objects.named(kind, name)))
        });
        pending.extend(named.filter(|it| needed.insert(it.place())).collect::<Vec<&Object>>());
    }
    input
        .slot_ids()
        .take_while(|_| !needed.is_empty())
        .filter(|other| object(*other).is_some_and(|it| needed.contains(&it.place())))
        .collect()
}

/// The members in a situation that lack one of their prerequisites.
pub fn premature(program: &Program, situation: &Situation) -> Vec<SlotId> {
    let is_on = |slot: &SlotId| situation.0[slot.index()] != 0;
    let slots = program.inputs.iter().flat_map(|input| input.slot_ids());
    slots.filter(is_on).filter(|slot| !prerequisites(program, *slot).iter().all(is_on)).collect()
}

/// The part of a set in which each of these members comes with its prerequisites.
pub fn with_prerequisites(
    provers: &mut Provers,
    space: &Space,
    set: Diagram,
    members: &[SlotId],
) -> Diagram {
    let store = provers.store();
    members.iter().fold(set, |set, member| {
        let mut has = |slot: SlotId| {
            let level = (0..space.defaults.len()).find(|level| space.slot(*level) == (NEW, slot));
            // The settings may leave a slot just one value.
            let level =
                level.filter(|level| space.layouts[NEW].levels[*level].values.size() == 2)?;
            Some(store.variable(level, |index| Scalar::flag(index == 1)))
        };
        let needs: Vec<Diagram> = prerequisites(space.sides[NEW].program, *member)
            .into_iter()
            .filter_map(&mut has)
            .collect();
        let Some(own) = has(*member) else { return set };
        let all = needs.into_iter().fold(Diagram::YES, |all, one| store.and(all, one));
        let lacking = store.without(own, all);
        store.without(set, lacking)
    })
}
