//! The typed ruleset: what the type checker produces and everything after it reads.

mod bindings;
mod code;
mod settings;
mod shadows;
mod spelling;
mod types;
mod walk;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use bindings::{Bindings, InputBinding, Query, Requirement, StageBinding};
pub use code::{BlockId, Branch, Condition, Node, Operation, Rule, Stage, Step};
pub use shadows::{Namespace, Shadow, Shadows};

pub use settings::{InputValue, Settings, Situation, parse_word};
pub use types::{CellValue, Column, Input, InputType, Kind, Slot, Type};

pub use crate::number::{ExprId, Fault, FloatOperator, NeverId, Operator, Rounding, Scalar};
use crate::sorting::Sort;
use crate::source::{Name, Span};
use crate::syntax::Fingerprint;

macro_rules! ids {
    ($($id:ident)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);
    )*};
}

ids!(KindId InputId SlotId DefId);

macro_rules! index_program_by {
    ($($id:ident => $field:ident: $item:ty,)*) => {$(
        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Program {
            type Output = $item;
            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.index()]
            }
        }
    )*};
}

index_program_by! {
    KindId => kinds: Kind,
    InputId => inputs: Input,
    SlotId => slots: Slot,
    DefId => definitions: Definition,
    ExprId => nodes: Node,
    NeverId => nevers: Never,
}

#[derive(Debug, Default)]
pub struct Program {
    pub kinds: Vec<Kind>,
    pub inputs: Vec<Input>,
    pub slots: Vec<Slot>,
    /// Each after those that it reads.
    pub definitions: Vec<Definition>,
    pub nodes: Vec<Node>,
    /// Where each node was written.
    pub node_spans: Vec<Span>,
    /// The two arms of each `if`, for the lint on dead branches.
    pub arms: Vec<[Option<Span>; 2]>,
    pub last_block: BlockId,
    pub nevers: Vec<Never>,
    /// The `never`s that hold for every rule.
    pub global_nevers: Vec<NeverId>,
    pub unusual: Vec<Unusual>,
    pub actions: Vec<Action>,
    /// The actions that a mod removed.
    pub removed_actions: Vec<String>,
    /// The top layer's tests and claims. A mod is not held to its base's.
    pub expects: Vec<Expect>,
    pub claims: Vec<Condition>,
    /// Every use of a name.
    pub references: Vec<(Span, Symbol)>,
    /// The types that have a member of each name.
    pub members: FxHashMap<String, Vec<(KindId, u32)>>,
    pub shadows: Shadows,
    pub bindings: Arc<Bindings>,
}

/// A let, a rule or a part of an action. It is worked out once for each situation.
#[derive(Debug)]
pub struct Definition {
    pub name: Name,
    /// From its name to the end of a let's value.
    pub text: Span,
    /// That of a let's value.
    pub fingerprint: Option<Fingerprint>,
    pub ty: Type,
    pub body: Body,
    pub role: Role,
    /// The inputs that its value depends on, in order of declaration.
    pub reads: Vec<InputId>,
    /// Whether another definition or a `never` reads it.
    pub is_read: bool,
}

#[derive(Debug)]
#[repr(u8)]
pub enum Body {
    Expr(ExprId),
    Rule(Box<Rule>),
    /// One flag for each member. It is taken apart by the type checker and never evaluated whole.
    Set(Vec<ExprId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Let,
    Rule,
    ActionPart,
    /// One member's flag in a set, where that can't be asked for by itself.
    Element,
}

impl Definition {
    pub fn rule(&self) -> Option<&Rule> {
        match &self.body {
            Body::Rule(rule) => Some(rule),
            _ => None,
        }
    }

    pub fn per(&self) -> Option<InputId> {
        self.rule()?.per
    }

    /// Whether `--rule` can name it.
    pub fn is_askable(&self) -> bool {
        self.role != Role::Element && !matches!(self.body, Body::Set(_))
    }

    /// Whether it is a result in its own right, not only a step towards another.
    pub fn is_result(&self) -> bool {
        match self.role {
            Role::Rule => self.rule().is_some_and(|rule| !(rule.helper && self.is_read)),
            Role::Let => !self.is_read && self.is_askable(),
            Role::ActionPart => self.is_askable(),
            Role::Element => false,
        }
    }
}

#[derive(Debug)]
pub struct Never {
    pub condition: ExprId,
    pub reason: String,
    pub span: Span,
}

/// Legal situations that no ordinary game has.
#[derive(Debug)]
pub struct Unusual {
    pub condition: ExprId,
    /// That of its condition.
    pub fingerprint: Fingerprint,
    pub reason: String,
    pub span: Span,
    /// The results that it is for, or `None` if it is for all.
    pub results: Option<Vec<DefId>>,
}

#[derive(Debug)]
pub struct Action {
    pub name: Name,
    /// Where its member is declared, if it is one of those that an action with `per` stands for.
    pub member: Option<Span>,
    pub needs: Vec<(Condition, Option<String>)>,
    /// The new value of each slot that it sets.
    pub changes: Vec<(SlotId, ExprId)>,
    /// Refused where the result is an impossible situation.
    pub landing: ExprId,
    pub available: DefId,
    /// What its parts give where it is not available.
    pub refusal: NeverId,
    pub turns: Option<DefId>,
    /// What `action.part` reads: `available`, `turns`, and each input that it sets.
    pub parts: Vec<(String, DefId)>,
}

#[derive(Debug)]
pub struct Expect {
    pub condition: Condition,
    pub situation: Situation,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Kind(KindId),
    Member(KindId, u32),
    Column(KindId, usize),
    Input(InputId),
    Definition(DefId),
}

impl Program {
    pub fn input_ids(&self) -> impl Iterator<Item = InputId> + use<> {
        (0..self.inputs.len() as u32).map(InputId)
    }

    pub fn definition_ids(&self) -> impl Iterator<Item = DefId> + use<> {
        (0..self.definitions.len() as u32).map(DefId)
    }

    /// The results, in the order in which they were declared: rules, then lets, then actions.
    pub fn results(&self) -> Vec<DefId> {
        let mut results: Vec<DefId> =
            self.definition_ids().filter(|id| self[*id].is_result()).collect();
        results.order_by_key(|id| {
            let definition = &self[*id];
            (
                definition.role != Role::Rule,
                definition.role != Role::Let,
                definition.per().is_none(),
                definition.name.text != DEFAULT_RULE,
                definition.name.span,
            )
        });
        results
    }

    /// The set in which this is one member's flag, with its type and that member.
    pub fn set_around(&self, id: DefId) -> Option<(DefId, KindId, usize)> {
        self.definition_ids().find_map(|set| {
            let (Body::Set(flags), Type::Set(kind)) = (&self[set].body, self[set].ty) else {
                return None;
            };
            let is_own = |flag: &ExprId| matches!(self[*flag], Node::Read(read) if read == id);
            Some((set, kind, flags.iter().position(is_own)?))
        })
    }

    /// The action that this is a part of, or a flag in a part of.
    pub fn action_around(&self, id: DefId) -> Option<&Action> {
        if self[id].role != Role::ActionPart {
            return None;
        }
        let part = self.set_around(id).map_or(id, |(set, ..)| set);
        self.actions.iter().find(|action| action.parts.iter().any(|(_, own)| *own == part))
    }

    pub fn input_named(&self, name: &str) -> Option<InputId> {
        self.input_ids().find(|id| self[*id].name.text == name)
    }

    pub fn kind_named(&self, name: &str) -> Option<KindId> {
        self.kinds.iter().position(|kind| kind.name.text == name).map(|index| KindId(index as u32))
    }

    pub fn definition_named(&self, name: &str) -> Option<DefId> {
        self.definition_ids().find(|id| self[*id].name.text == name && self[*id].is_askable())
    }

    /// Those of every rule.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        let rules = self.definitions.iter().filter_map(|definition| definition.rule());
        rules.flat_map(|rule| Step::stages(&rule.steps))
    }

    /// The stages of a rule in order, or none if there is no such rule.
    pub fn stages_of(&self, rule: &str) -> Vec<&Stage> {
        let rule = self.definition_named(rule).and_then(|rule| self[rule].rule());
        rule.map(|rule| Step::stages(&rule.steps)).unwrap_or_default()
    }

    pub fn askable_names(&self) -> impl Iterator<Item = &str> {
        self.definitions.iter().filter(|d| d.is_askable()).map(|d| d.name.text.as_str())
    }

    /// The inputs that a member's bare name could stand for, with the member's number.
    pub fn inputs_with_member(&self, name: &str) -> Vec<(InputId, u32)> {
        self.inputs_with_any(self.members.get(name).map_or(&[], Vec::as_slice), |_| true)
    }

    /// The inputs that `admits` accepts and that can be one of these members. A secondary input
    /// counts only if no other does.
    pub fn inputs_with_any(
        &self,
        kinds: &[(KindId, u32)],
        admits: impl Fn(InputId) -> bool,
    ) -> Vec<(InputId, u32)> {
        let with_member = |id: InputId| {
            Some((id, kinds.iter().find(|(kind, _)| self[id].ty.kind() == Some(*kind))?.1))
        };
        let meanings = self.input_ids().filter_map(with_member).filter(|(input, _)| admits(*input));
        let (secondary, primary): (Vec<_>, Vec<_>) =
            meanings.partition(|(input, _)| self[*input].secondary);
        if primary.is_empty() { secondary } else { primary }
    }

    pub fn declaration_of(&self, symbol: Symbol) -> &Name {
        match symbol {
            Symbol::Kind(kind) => &self[kind].name,
            Symbol::Member(kind, member) => &self[kind].members[member as usize],
            Symbol::Column(kind, column) => &self[kind].columns[column].name,
            Symbol::Input(input) => &self[input].name,
            Symbol::Definition(definition) => &self[definition].name,
        }
    }
}

/// The rule that commands ask for unless told otherwise.
pub const DEFAULT_RULE: &str = "yield";
