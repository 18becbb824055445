//! A test of one slot, and the lists of a game's own conditions that several tests come to.

use std::ops::RangeInclusive;

use crate::limits;
use crate::model::{InputType, Program, SlotId};

/// A slot, and the values that it must have one of. It admits some and refuses some.
#[derive(Clone, Debug, PartialEq)]
pub struct Test<'a> {
    pub slot: SlotId,
    pub input: &'a str,
    /// For a set, the one member whose presence is tested.
    pub element: Option<&'a str>,
    pub admitted: Vec<i32>,
    pub refused: Vec<i32>,
    /// For an input that holds a member, the names of the admitted and of the refused.
    pub members: Vec<&'a str>,
    pub other_members: Vec<&'a str>,
}

/// A run of admitted numbers. It has no bound where the input itself ends.
pub struct Bounds {
    pub least: Option<i32>,
    pub most: Option<i32>,
}

impl<'a> Test<'a> {
    pub fn new(program: &'a Program, slot: SlotId, admits: impl Fn(i32) -> bool) -> Self {
        Test::among(program, slot, program[slot].low..=program[slot].high, admits)
    }

    pub(super) fn among(
        program: &'a Program,
        slot: SlotId,
        values: impl Iterator<Item = i32>,
        admits: impl Fn(i32) -> bool,
    ) -> Self {
        let input = &program[program[slot].input];
        let (admitted, refused): (Vec<i32>, Vec<i32>) = values.partition(|value| admits(*value));
        let names = |values: &[i32]| match input.ty {
            InputType::Member { kind, .. } => {
                values.iter().map(|value| program[kind].member_name(*value as usize)).collect()
            }
            _ => Vec::new(),
        };
        Test {
            slot,
            input: &input.name.text,
            element: program.set_member(slot),
            members: names(&admitted),
            other_members: names(&refused),
            admitted,
            refused,
        }
    }

    /// A test that an input is one of these members.
    pub fn for_members(program: &'a Program, input: &str, members: &[&str]) -> Option<Self> {
        let input = &program[program.input_named(input)?];
        let kind = &program[input.ty.kind()?];
        Some(Test::new(program, input.slot(), |it| {
            members.contains(&kind.member_name(it as usize))
        }))
    }

    /// For a flag or an element, whether it must be there.
    pub fn is_present(&self) -> bool {
        self.admitted == [1]
    }

    pub fn admits(&self, member: &str) -> bool {
        self.members.contains(&member)
    }

    /// Whether the input's default passes it.
    pub fn is_met_by_default(&self, program: &Program) -> bool {
        self.admitted.contains(&program[self.slot].default)
    }

    pub fn runs(&self) -> impl Iterator<Item = RangeInclusive<i32>> {
        self.admitted.chunk_by(|one, next| one + 1 == *next).map(|run| run[0]..=run[run.len() - 1])
    }

    pub fn bounds(&self, program: &Program) -> impl Iterator<Item = Bounds> {
        let slot = program[self.slot];
        self.runs().map(move |run| Bounds {
            least: Some(*run.start()).filter(|least| *least > slot.low),
            most: Some(*run.end()).filter(|most| *most < slot.high),
        })
    }
}

pub fn test_of<'t, 'a>(tests: &'t [Test<'a>], input: &str) -> Option<&'t Test<'a>> {
    tests.iter().find(|test| test.input == input)
}

pub fn without<'a>(tests: &[Test<'a>], input: &str) -> Vec<Test<'a>> {
    tests.iter().filter(|test| test.input != input).cloned().collect()
}

/// The lists that meet both of two conditions, each of which is met by any one of its lists.
/// `None` if there would be too many.
pub fn conjunction<T: Clone>(first: &[Vec<T>], second: &[Vec<T>]) -> Option<Vec<Vec<T>>> {
    let joined = first.iter().flat_map(|one| second.iter().map(|more| [&one[..], more].concat()));
    (first.len() * second.len() <= limits::CASES).then(|| joined.collect())
}
