//! Which values of two rulesets are compared, and which only one has.

use super::{NEW, OLD};
use crate::model::{DEFAULT_RULE, DefId, Definition, Program, Role, Symbol};
use crate::source::Span;

#[derive(Default)]
pub struct Pairs {
    pub shared: Vec<[DefId; 2]>,
    /// Those that are of another type on the new side.
    pub retyped: Vec<[DefId; 2]>,
    /// The results that only the old side has, and those that only the new side has.
    pub lone: [Vec<Lone>; 2],
}

#[derive(Clone, PartialEq)]
pub struct Lone {
    pub name: String,
    pub is_action: bool,
}

/// The results, and the lets and helpers that feed no rule or action: they too are only there to
/// be asked for.
fn compared(program: &Program) -> Vec<DefId> {
    let mut ids = program.results();
    let is_let = |id: &&DefId| program[**id].role == Role::Let;
    let mut outward: Vec<Span> = ids.iter().filter(is_let).map(|id| program[*id].text).collect();
    outward.extend(program.expects.iter().map(|expect| expect.span));
    outward.extend(program.claims.iter().map(|claim| claim.span));
    // A definition comes before those that read it.
    for id in program.definition_ids().collect::<Vec<_>>().into_iter().rev() {
        let definition = &program[id];
        let mut uses =
            program.references.iter().filter(|(_, symbol)| *symbol == Symbol::Definition(id));
        if definition.is_askable()
            && !definition.is_result()
            && (definition.name.text == DEFAULT_RULE
                || uses.all(|(at, _)| outward.iter().any(|text| text.contains(*at))))
        {
            ids.push(id);
            outward.extend((definition.role == Role::Let).then_some(definition.text));
        }
    }
    ids
}

/// An action that the other side lacks stands for all its parts. `None` for the flag of a member
/// that the other side lacks, since that member is listed already.
fn lone(program: &Program, id: DefId, other: &Program) -> Option<Lone> {
    if let Some(action) = program.action_around(id)
        && other.actions.iter().all(|twin| twin.name.text != action.name.text)
    {
        return Some(Lone { name: action.name.text.clone(), is_action: true });
    }
    let is_of_lone_member = program.set_around(id).is_some_and(|(_, kind, member)| {
        let (kind, member) = (&program[kind].name.text, program[kind].member_name(member));
        other.kind_named(kind).is_some_and(|kind| other.member_named(kind, member).is_none())
    });
    (!is_of_lone_member).then(|| Lone { name: program[id].name.text.clone(), is_action: false })
}

/// A member's flag that an action sets is compared even with one that it leaves alone.
fn twin(definition: &Definition, other: &Program) -> Option<DefId> {
    let name = &definition.name.text;
    let untouched = |id: &DefId| other[*id].role == Role::Element && other[*id].name.text == *name;
    other.definition_named(name).or_else(|| other.definition_ids().find(untouched))
}

pub fn pairs(programs: [&Program; 2], only: Option<&str>) -> Pairs {
    let mut pairs = Pairs::default();
    for side in [OLD, NEW] {
        let (program, other) = (programs[side], programs[1 - side]);
        let wanted = only.map_or_else(
            || compared(program),
            |name| Vec::from_iter(program.definition_named(name)),
        );
        for id in wanted {
            let definition = &program[id];
            let Some(twin) = twin(definition, other) else {
                let matters = definition.is_result() || definition.name.text == DEFAULT_RULE;
                if matters
                    && let Some(lone) = lone(program, id, other)
                    && !pairs.lone[side].contains(&lone)
                {
                    pairs.lone[side].push(lone);
                }
                continue;
            };
            let pair = if side == OLD { [id, twin] } else { [twin, id] };
            let is_same_sort =
                std::mem::discriminant(&definition.ty) == std::mem::discriminant(&other[twin].ty);
            let list = if is_same_sort { &mut pairs.shared } else { &mut pairs.retyped };
            if !list.contains(&pair) {
                list.push(pair);
            }
        }
    }
    // Taking an action away in so many words counts whichever rule is asked for.
    for name in &programs[NEW].removed_actions {
        let has =
            |side: usize| programs[side].actions.iter().any(|action| action.name.text == *name);
        let lone = Lone { name: name.clone(), is_action: true };
        if has(OLD) && !has(NEW) && !pairs.lone[OLD].contains(&lone) {
            pairs.lone[OLD].push(lone);
        }
    }
    pairs
}
