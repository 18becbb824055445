//! Types, tables and inputs.

use rustc_hash::FxHashMap;

use super::{InputId, KindId, Program, Scalar, SlotId};
use crate::source::{Name, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Flag,
    /// `optional` if it can be `none` although its type does not list that.
    Member {
        kind: KindId,
        optional: bool,
    },
    Set(KindId),
}

/// An enum or a table.
#[derive(Debug)]
pub struct Kind {
    pub name: Name,
    pub members: Vec<Name>,
    /// The number of `none`: one past the members, unless it is one of them.
    pub none: u32,
    pub columns: Vec<Column>,
    /// For each member that was added `like` another, that one.
    pub models: FxHashMap<u32, u32>,
}

impl Kind {
    pub fn lists_none(&self) -> bool {
        (self.none as usize) < self.members.len()
    }

    pub fn member_name(&self, member: usize) -> &str {
        self.members.get(member).map_or("none", |name| &name.text)
    }

    pub fn member_names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|member| member.text.as_str())
    }
}

#[derive(Debug)]
pub struct Column {
    pub grid: Option<String>,
    pub name: Name,
    /// `None` if it could not be told.
    pub ty: Option<Type>,
    /// A cell for each member, and a last one for `none`.
    pub cells: Vec<CellValue>,
    /// Where each member's cell is written.
    pub spans: Vec<Option<Span>>,
    /// The copy of the cells that lookups share, once there is one.
    pub shared: Option<std::sync::Arc<[Scalar]>>,
    /// The `columns` declaration that it came from, if any.
    pub declaration: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CellValue {
    One(Scalar),
    Set(Vec<u32>),
}

#[derive(Debug)]
pub struct Input {
    pub name: Name,
    pub ty: InputType,
    /// A member's bare name stands for it only if no other input has that member.
    pub secondary: bool,
    pub has_default: bool,
    pub slots: std::ops::Range<u32>,
}

impl Input {
    /// Its first slot, and its only one unless it is a set.
    pub fn slot(&self) -> SlotId {
        SlotId(self.slots.start)
    }

    pub fn slot_ids(&self) -> impl Iterator<Item = SlotId> + use<> {
        self.slots.clone().map(SlotId)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputType {
    Flag,
    Range(i32, i32),
    Member { kind: KindId, optional: bool },
    Set(KindId),
}

impl InputType {
    pub fn kind(self) -> Option<KindId> {
        match self {
            InputType::Member { kind, .. } | InputType::Set(kind) => Some(kind),
            InputType::Flag | InputType::Range(..) => None,
        }
    }

    pub fn value_type(self) -> Type {
        match self {
            InputType::Flag => Type::Flag,
            InputType::Range(..) => Type::Number,
            InputType::Member { kind, optional } => Type::Member { kind, optional },
            InputType::Set(kind) => Type::Set(kind),
        }
    }
}

/// One number in a situation: an input, or one member of a set input.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub input: InputId,
    pub low: i32,
    pub high: i32,
    pub default: i32,
}

impl Slot {
    pub fn size(&self) -> u32 {
        self.high.abs_diff(self.low) + 1
    }
}

impl Program {
    /// A type as it is written.
    pub fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Number => "number".to_owned(),
            Type::Flag => "flag".to_owned(),
            Type::Member { kind, optional } => {
                format!("{}{}", self[kind].name, if optional { "?" } else { "" })
            }
            Type::Set(kind) => format!("set of {}", self[kind].name),
        }
    }

    /// A type as a sentence names it.
    pub fn type_phrase(&self, ty: Type) -> String {
        match ty {
            Type::Number => "a number".to_owned(),
            Type::Flag => "a condition".to_owned(),
            Type::Member { kind, .. } => format!("a member of `{}`", self[kind].name),
            Type::Set(kind) => format!("a set of `{}`", self[kind].name),
        }
    }

    pub fn input_type_name(&self, input: InputId) -> String {
        match self[input].ty {
            InputType::Range(low, high) => format!("{low}..{high}"),
            other => self.type_name(other.value_type()),
        }
    }

    pub fn show(&self, ty: Type, value: Scalar) -> String {
        match ty {
            Type::Flag if !value.is_fault() => {
                (if value == Scalar::ZERO { "no" } else { "yes" }).to_owned()
            }
            Type::Member { kind, .. } if !value.is_fault() => {
                self[kind].member_name(value.index()).to_owned()
            }
            _ => value.to_string(),
        }
    }

    /// Members joined by `+`, or `none`.
    pub fn show_set(&self, kind: KindId, members: &[u32]) -> String {
        let names: Vec<&str> =
            members.iter().map(|member| self[kind].member_name(*member as usize)).collect();
        if names.is_empty() { "none".to_owned() } else { names.join("+") }
    }

    pub fn member_named(&self, kind: KindId, name: &str) -> Option<u32> {
        self.members.get(name)?.iter().find(|(owner, _)| *owner == kind).map(|(_, member)| *member)
    }

    /// For a slot of a set input, the member that it stands for.
    pub fn set_member(&self, slot: SlotId) -> Option<&str> {
        let input = &self[self[slot].input];
        let InputType::Set(kind) = input.ty else { return None };
        Some(self[kind].member_name((slot.0 - input.slots.start) as usize))
    }
}
