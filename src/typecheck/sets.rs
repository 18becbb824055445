//! Checks sets, `in`, `sum` and `best`, by writing them out member by member.

use super::{Checker, Typed};
use crate::diagnostic::{Code, Finding};
use crate::model::{ExprId, KindId, Node, Operator, Scalar, Type};
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Name, Over};

impl Checker<'_> {
    /// The set of the members that these expressions give.
    pub(super) fn set_of(&mut self, kind: KindId, members: &[ExprId], span: Span) -> Typed {
        let (known, varying): (Vec<ExprId>, Vec<ExprId>) =
            members.iter().partition(|member| self.constant_of(**member).is_some());
        let known: rustc_hash::FxHashSet<usize> =
            known.iter().filter_map(|member| Some(self.constant_of(*member)?.index())).collect();
        let elements = (0..self.program[kind].members.len() as u32).map(|candidate| {
            if known.contains(&(candidate as usize)) || self.is_too_large() {
                return self.flag(true, span);
            }
            let tests =
                varying.iter().map(|member| self.is_member(*member, candidate, span)).collect();
            self.any(tests, span)
        });
        Typed::Set(kind, elements.collect())
    }

    pub(super) fn set_literal(&mut self, items: &[Expr], hint: Option<Type>, span: Span) -> Typed {
        let hint = match hint {
            Some(Type::Set(kind)) if items.is_empty() => return self.set_of(kind, &[], span),
            Some(Type::Set(kind)) => Some(Type::Member { kind, optional: false }),
            _ => None,
        };
        let (ty, members) = self.alike(&items.iter().collect::<Vec<_>>(), hint);
        match ty {
            Some(Type::Member { kind, .. }) => {
                let members: Vec<ExprId> =
                    members.iter().map(|member| self.expr_of(member, span)).collect();
                self.set_of(kind, &members, span)
            }
            None if !items.is_empty() => Typed::Bad,
            _ => self.fail(
                Finding::new(Code::TypeMismatch, span, "a set holds members of one type")
                    .help("list members, as in `[a, b]`; numbers can be listed only after `in`"),
            ),
        }
    }

    /// `set + more` or `set - less`.
    pub(super) fn join_sets(
        &mut self,
        operator: Operator,
        kind: KindId,
        left: Vec<ExprId>,
        right: &Expr,
        span: Span,
    ) -> Typed {
        let Typed::Set(_, right) = self.check(right, Type::Set(kind)) else { return Typed::Bad };
        let elements = left.into_iter().zip(right).map(|(left, right)| {
            if operator == Operator::Add {
                return self.any(vec![left, right], span);
            }
            let kept = self.not(right, span);
            self.all(vec![left, kept], span)
        });
        Typed::Set(kind, elements.collect())
    }

    pub(super) fn membership(&mut self, item: &Expr, collection: &Expr, span: Span) -> Typed {
        if let Some(test) = self.member_of_input(item, collection, span) {
            return test;
        }
        let is_numbers = matches!(collection.kind, ExprKind::Range(..));
        let (member, set) = if self.is_open(item) && !is_numbers {
            let set = self.infer(collection, None);
            let Typed::Set(kind, _) = set else { return self.not_a_set(&set, collection) };
            (self.check(item, Type::Member { kind, optional: false }), set)
        } else {
            match self.infer(item, None) {
                member @ Typed::One(Type::Member { kind, .. }, _) if !is_numbers => {
                    (member, self.check(collection, Type::Set(kind)))
                }
                other => {
                    // A declared name that is also a member, such as a flag and a set's member.
                    if let (Some(name), Typed::One(Type::Flag, _)) = (item.as_name(), &other)
                        && !self.visible_members(name).is_empty()
                        && let set @ Typed::Set(kind, _) = self.infer(collection, None)
                    {
                        (self.check(item, Type::Member { kind, optional: false }), set)
                    } else {
                        let number = self.conform(other, item, Type::Number);
                        let Typed::One(_, number) = number else { return Typed::Bad };
                        return Typed::One(Type::Flag, self.number_in(number, collection, span));
                    }
                }
            }
        };
        let (Typed::One(_, member), Typed::Set(_, mut options)) = (member, set) else {
            return Typed::Bad;
        };
        options.push(self.flag(false, span));
        Typed::One(Type::Flag, self.select(member, options, true, span))
    }

    /// `member in input`, without writing out a set that may have hundreds of members.
    fn member_of_input(&mut self, item: &Expr, collection: &Expr, span: Span) -> Option<Typed> {
        let (member, set) = (item.as_name()?, collection.as_name()?);
        if !self.is_open(item) || self.declared(member).is_some() {
            return None;
        }
        let input = self.visible_input(set)?;
        let crate::model::InputType::Set(kind) = self.program[input].ty else { return None };
        self.refer(set.span, crate::model::Symbol::Input(input));
        Some(self.member(kind, member).map_or(Typed::Bad, |member| {
            Typed::One(Type::Flag, self.input_has(input, member, span))
        }))
    }

    fn not_a_set(&mut self, typed: &Typed, expr: &Expr) -> Typed {
        let Some(ty) = typed.ty() else { return Typed::Bad };
        let message = format!(
            "expected a set after `in`, but `{}` is {}",
            self.quote(expr.span),
            self.program.type_phrase(ty)
        );
        self.fail(
            Finding::new(Code::TypeMismatch, expr.span, message)
                .help("compare single values with `==`"),
        )
    }

    /// Whether a number is in a range, or in a list of numbers and ranges.
    fn number_in(&mut self, number: ExprId, collection: &Expr, span: Span) -> ExprId {
        match &collection.kind {
            ExprKind::Set(items) => {
                let tests =
                    items.iter().map(|item| self.number_matches(number, item, span)).collect();
                self.any(tests, span)
            }
            ExprKind::Range(..) => self.number_matches(number, collection, span),
            _ => {
                let finding = Finding::new(
                    Code::TypeMismatch,
                    collection.span,
                    "a number can only be in a range or a list",
                );
                self.findings
                    .push(finding.help("write a range such as `1..3`, or a list such as `[1, 4]`"));
                self.placeholder(span)
            }
        }
    }

    pub(super) fn number_matches(&mut self, number: ExprId, pattern: &Expr, span: Span) -> ExprId {
        let mut test = |operator: Operator, bound: &Expr| {
            let bound = self.number(bound);
            self.binary(operator, number, bound, span)
        };
        let tests = match &pattern.kind {
            ExprKind::Range(low, high) => {
                vec![test(Operator::AtLeast, low), test(Operator::AtMost, high)]
            }
            _ => vec![test(Operator::Equal, pattern)],
        };
        self.all(tests, span)
    }

    /// Whether a name can stand for each member in turn. If not, it says why.
    pub(super) fn is_free_binder(&mut self, binder: &Name) -> bool {
        let Some((_, taken)) = self.declared(binder) else { return true };
        self.findings.push(
            Finding::new(
                Code::DuplicateName,
                binder.span,
                format!("`{binder}` is already declared"),
            )
            .also(taken.introduced, "declared here")
            .help("give each member a new, short name here, such as `g`"),
        );
        false
    }

    pub(super) fn over(&mut self, over: &Over, span: Span) -> Typed {
        let as_type = over.domain.as_name().filter(|name| self.declared(name).is_none());
        let (kind, included) = match as_type {
            Some(name) => match self.kind_named(name, &[]) {
                Some(kind) => (kind, vec![self.flag(true, span); self.program[kind].members.len()]),
                None => return Typed::Bad,
            },
            None => match self.infer(&over.domain, None) {
                Typed::Set(kind, elements) => (kind, elements),
                other => return self.not_a_set(&other, &over.domain),
            },
        };
        if !self.is_free_binder(&over.binder) {
            return Typed::Bad;
        }
        let mut candidates = Vec::new();
        let had_errors = self.findings.iter().len();
        for (member, included) in (0..).zip(included) {
            // One member's mistakes are every member's.
            if self.is_too_large() || self.findings.iter().len() > had_errors {
                return Typed::Bad;
            }
            self.scope.binders.push((over.binder.text.clone(), kind, member));
            let is_member = self.flag(member != self.program[kind].none, span);
            let filter = over.filter.as_ref().map(|filter| self.condition(filter));
            let body = self.number(&over.body);
            let mut tests = vec![is_member, included];
            if over.only_possible {
                tests.extend(filter.map(|filter| self.push(Node::Possible(filter), span)));
                tests.extend(filter);
                tests.push(self.push(Node::Possible(body), span));
            } else {
                tests.extend(filter);
            }
            candidates.push((self.all(tests, span), body));
            self.scope.binders.pop();
        }
        if over.best {
            let best = Node::Best { candidates: candidates.into(), none: self.program[kind].none };
            let may_be_none = over.filter.is_some() || over.only_possible || as_type.is_none();
            return Typed::One(self.member_type(kind, may_be_none), self.push(best, span));
        }
        let zero = self.constant(Scalar::ZERO, span);
        let terms: Vec<ExprId> = candidates
            .into_iter()
            .map(|(admitted, term)| self.choose(admitted, [term, zero], [None; 2], span))
            .collect();
        Typed::One(Type::Number, self.sum(&terms, span))
    }
}
