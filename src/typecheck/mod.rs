//! Resolves names, checks types, and lowers the merged declarations to a [`Program`].
//!
//! Checking goes on after a mistake: the faulty part gets the type `Bad`, which fits anywhere and
//! is never reported again.

mod actions;
mod amounts;
mod build;
mod cells;
mod changes;
mod choices;
mod expressions;
mod inputs;
mod names;
mod rules;
mod sets;
mod stages;
mod tables;
mod unusual;
mod whole;

use rustc_hash::FxHashMap;

pub use whole::possible_fractions;

use self::build::Cost;
use crate::diagnostic::{Code, Finding, Findings};
use crate::layering::{Merged, value_name};
use crate::limits;
use crate::model::{
    Body, Condition, DefId, Definition, Expect, ExprId, InputId, KindId, Never, NeverId, Node,
    Program, Role, Scalar, Settings, Symbol, Type,
};
use crate::sorting::Sort;
use crate::source::{Sources, Span};
use crate::syntax::Fingerprint;
use crate::syntax::ast::Force;
use crate::syntax::ast::{self, Name};

/// A checked expression.
#[derive(Clone, Debug)]
enum Typed {
    One(Type, ExprId),
    /// A flag for each member of the type.
    Set(KindId, Vec<ExprId>),
    Bad,
}

impl Typed {
    fn ty(&self) -> Option<Type> {
        match self {
            Typed::One(ty, _) => Some(*ty),
            Typed::Set(kind, _) => Some(Type::Set(*kind)),
            Typed::Bad => None,
        }
    }
}

/// Something that is checked when it is first needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Item {
    /// A let or a rule, by its place among the merged values.
    Value(usize),
    Action(usize),
    /// All the `never`s outside rules, which every `with` reads.
    GlobalNevers,
    /// The `unusual` lines, which nothing reads.
    Unusual,
}

/// What is in scope besides the declared names.
#[derive(Default)]
struct Scope {
    /// The names that `sum` and `best` give, each with its current member.
    binders: Vec<(String, KindId, u32)>,
    has_running_value: bool,
    /// Whether the rule being checked computes in 32-bit floats.
    is_float32: bool,
    /// In a stage or a group of a rule that is `per` an input: the names in its list, if any.
    stage_members: Option<Vec<String>>,
    /// In a patch's `takes`, the turns so far.
    earlier_turns: Option<ExprId>,
    /// Whether the text is checked once for each member, so that an arm may well be idle in one.
    is_repeated: bool,
}

struct Checker<'a> {
    merged: &'a Merged,
    sources: &'a Sources,
    findings: &'a mut Findings,
    program: Program,
    scope: Scope,
    inputs: FxHashMap<&'a str, InputId>,
    /// An input's type could not be told, so any member may belong to an input.
    has_bad_input: bool,
    /// Each finished item, with its place in the program if it has one.
    done: FxHashMap<Item, Option<usize>>,
    /// The items being checked, each with the place where the one before needed it.
    path: Vec<(Item, Span)>,
    node_costs: Vec<Cost>,
    definition_costs: Vec<Cost>,
    /// Table cells copied into the program, which count toward its size.
    cells_copied: usize,
    columns: FxHashMap<(KindId, usize, Option<u32>), std::sync::Arc<[Scalar]>>,
}

pub fn check(merged: &Merged, sources: &Sources, findings: &mut Findings) -> Program {
    let mut checker = Checker {
        merged,
        sources,
        findings,
        program: Program {
            removed_actions: merged.removed_actions.clone(),
            shadows: merged.shadows.clone(),
            ..Program::default()
        },
        scope: Scope::default(),
        inputs: FxHashMap::default(),
        has_bad_input: false,
        done: FxHashMap::default(),
        path: Vec::new(),
        node_costs: Vec::new(),
        definition_costs: Vec::new(),
        cells_copied: 0,
        columns: FxHashMap::default(),
    };
    checker.declare_types();
    checker.declare_inputs();
    if let Some(first) = merged.nevers.first() {
        checker.demand(Item::GlobalNevers, first.span);
    }
    for (index, value) in merged.values.values().enumerate() {
        checker.demand(Item::Value(index), value.introduced);
    }
    for (index, declared) in merged.actions.values().enumerate() {
        checker.demand(Item::Action(index), declared.action.name.span);
    }
    if let Some(first) = merged.nevers.first() {
        checker.demand(Item::Unusual, first.span);
    }
    merged.expects.iter().for_each(|expect| checker.expect(expect));
    for claim in &merged.claims {
        let claim = checker.spanned_condition(claim);
        checker.program.claims.push(claim);
    }
    checker.program.actions.order_by_key(|action| merged.actions.get_index_of(&action.name.text));
    checker.program
}

impl Checker<'_> {
    fn fail(&mut self, finding: Finding) -> Typed {
        self.findings.push(finding);
        Typed::Bad
    }

    fn refer(&mut self, span: Span, symbol: Symbol) {
        self.program.references.push((span, symbol));
    }

    /// Checks an item if that is still to do, and gives its place in the program.
    fn demand(&mut self, item: Item, needed_at: Span) -> Option<usize> {
        if let Some(place) = self.done.get(&item) {
            return *place;
        }
        if let Some(start) = self.path.iter().position(|(other, _)| *other == item) {
            self.findings.push(self.cycle(start, needed_at));
            return None;
        }
        if self.path.len() > limits::LET_CHAIN {
            self.findings.push(build::chain_too_long(needed_at));
            return None;
        }
        if self.findings.is_full() {
            return None;
        }
        self.path.push((item, needed_at));
        let outer = std::mem::take(&mut self.scope);
        let merged = self.merged;
        let place = match item {
            Item::Value(index) => match &merged.values[index].definition {
                ast::Definition::Let(binding) => self.binding(binding).map(DefId::index),
                ast::Definition::Rule(rule) => Some(self.rule(rule).index()),
                _ => None,
            },
            Item::Action(index) => self.action(&merged.actions[index]),
            Item::GlobalNevers => {
                let nevers =
                    merged.nevers.iter().filter(|it| matches!(it.force, Force::Impossible));
                self.program.global_nevers = nevers.map(|never| self.never(never)).collect();
                Some(0)
            }
            Item::Unusual => {
                merged.nevers.iter().for_each(|line| self.unusual(line));
                Some(0)
            }
        };
        self.scope = outer;
        self.path.pop();
        self.done.insert(item, place);
        place
    }

    fn cycle(&self, start: usize, closed_at: Span) -> Finding {
        let name = |item: Item| match item {
            Item::Value(index) => {
                value_name(&self.merged.values[index].definition).map_or("", |(name, _)| &name.text)
            }
            Item::Action(index) => &self.merged.actions[index].action.name.text,
            Item::GlobalNevers => "the `never` lines",
            Item::Unusual => "the `unusual` lines",
        };
        let circle = &self.path[start..];
        let mut names: Vec<&str> = circle.iter().take(12).map(|(item, _)| name(*item)).collect();
        if circle.len() > 12 {
            names.push("…");
        }
        names.push(names[0]);
        let mut finding = Finding::new(
            Code::Cycle,
            closed_at,
            format!("these depend on each other in a circle: {}", names.join(" -> ")),
        )
        .label(format!("this reads {}", names[0]))
        .help("break the circle; inside a rule, `value` is the result so far");
        for (item, span) in circle.iter().skip(1).take(6) {
            finding = finding.also(*span, format!("this reads {}", name(*item)));
        }
        if circle.iter().any(|(item, _)| *item == Item::GlobalNevers) {
            finding = finding.help(
                "`with` and actions test every `never`, so a `never` outside a rule can't use them",
            );
        }
        finding
    }

    fn binding(&mut self, binding: &ast::Let) -> Option<DefId> {
        let is_bare_condition =
            binding.value.as_name().is_some_and(|name| !self.bare_meanings(name).is_empty());
        let typed = self.infer(&binding.value, is_bare_condition.then_some(Type::Flag));
        let id = self.define(binding.name.clone(), Role::Let, typed)?;
        self.program[id].text = binding.name.span.to(binding.value.span);
        self.program[id].fingerprint = Some(Fingerprint::of_expr(&binding.value));
        Some(id)
    }

    /// Gives a value a name, so that it is worked out once however often it is read.
    fn define(&mut self, name: Name, role: Role, typed: Typed) -> Option<DefId> {
        let ty = typed.ty()?;
        let body = match typed {
            Typed::Set(kind, elements) => {
                let element_role = if role == Role::Let { Role::Element } else { role };
                let element = |(member, expr): (usize, ExprId)| {
                    let text = format!("{} in {name}", self.program[kind].member_name(member));
                    let id = self.add_definition(
                        Name { text, span: name.span },
                        element_role,
                        Type::Flag,
                        Body::Expr(expr),
                    );
                    self.read(id, name.span)
                };
                Body::Set(elements.into_iter().enumerate().map(element).collect())
            }
            Typed::One(_, expr) => Body::Expr(expr),
            Typed::Bad => return None,
        };
        Some(self.add_definition(name, role, ty, body))
    }

    fn add_definition(&mut self, name: Name, role: Role, ty: Type, body: Body) -> DefId {
        let roots = self.program.roots(&body);
        self.definition_costs.push(self.cost_of(&roots));
        let reads = self.program.inputs_read(&roots);
        self.program.definitions.push(Definition {
            text: name.span,
            fingerprint: None,
            name,
            ty,
            body,
            role,
            reads,
            is_read: false,
        });
        DefId(self.program.definitions.len() as u32 - 1)
    }

    /// A use of a definition by name.
    fn use_definition(&mut self, id: DefId, span: Span) -> Typed {
        self.refer(span, Symbol::Definition(id));
        self.program[id].is_read |= !self.path.is_empty();
        match (&self.program[id].body, self.program[id].ty) {
            (Body::Set(elements), Type::Set(kind)) => Typed::Set(kind, elements.clone()),
            (_, ty) => Typed::One(ty, self.read(id, span)),
        }
    }

    fn never(&mut self, never: &ast::Never) -> NeverId {
        let condition = self.condition(&never.condition);
        self.add_never(Never { condition, reason: never.reason.clone(), span: never.span })
    }

    fn add_never(&mut self, never: Never) -> NeverId {
        self.program.nevers.push(never);
        NeverId(self.program.nevers.len() as u32 - 1)
    }

    fn spanned_condition(&mut self, expr: &ast::Expr) -> Condition {
        Condition { expr: self.condition(expr), span: expr.span }
    }

    fn expect(&mut self, expect: &ast::Expect) {
        let condition = self.spanned_condition(&expect.condition);
        let mut settings = Settings::new(&self.program);
        let mut is_complete = true;
        for setting in &expect.settings {
            let names = match setting.value.as_ref().map(|cell| &cell.kind) {
                Some(ast::CellKind::Names(names)) => names.as_slice(),
                _ => &[],
            };
            let may_be_declared = self.has_bad_input
                || names
                    .iter()
                    .chain([&setting.name])
                    .any(|name| self.merged.possibly_declared.contains(&name.text));
            if let Err(finding) = settings.add(&self.program, setting) {
                is_complete = false;
                if !may_be_declared {
                    self.findings.push(finding);
                }
            }
        }
        let missing = settings.missing(&self.program, &self.program.inputs_read(&[condition.expr]));
        if is_complete && let Some(input) = missing.first() {
            self.findings.push(self.program.missing_setting(*input, expect.span));
        }
        self.program.expects.push(Expect {
            condition,
            situation: settings.situation,
            span: expect.span,
        });
    }

    fn constant_of(&self, expr: ExprId) -> Option<Scalar> {
        if let Node::Constant(value) = self.program[expr] { Some(value) } else { None }
    }
}
