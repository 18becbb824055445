//! Checks expressions against the types that their places call for.

use super::{Checker, Typed};
use crate::diagnostic::{Code, Finding, counted, printable};
use crate::model::{ExprId, Node, Operator, Rounding, Type};
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Name};

const ROUNDINGS: [(&str, Rounding); 3] = [
    ("round_down", Rounding::Down),
    ("round_up", Rounding::Up),
    ("round_toward_zero", Rounding::TowardZero),
];

impl Checker<'_> {
    /// `hint` settles what bare members mean. The result may still be of another type.
    pub(super) fn infer(&mut self, expr: &Expr, hint: Option<Type>) -> Typed {
        // A chain of lets nests the checks of their expressions, deeper than any fixed stack.
        stacker::maybe_grow(256 << 10, 8 << 20, || self.infer_here(expr, hint))
    }

    fn infer_here(&mut self, expr: &Expr, hint: Option<Type>) -> Typed {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Number(number) => Typed::One(Type::Number, self.constant(*number, span)),
            ExprKind::Name(name) => self.name(name, hint),
            ExprKind::Field(owner, field) => self.field(owner, field, span),
            ExprKind::Index(owner, index) => self.index(owner, index, span),
            ExprKind::Call(function, arguments) => self.call(function, arguments, span),
            ExprKind::Not(inner) => {
                let inner = self.condition(inner);
                Typed::One(Type::Flag, self.not(inner, span))
            }
            ExprKind::Negate(inner) => {
                let inner = self.number(inner);
                Typed::One(Type::Number, self.negated(inner, span))
            }
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let parts = vec![self.condition(left), self.condition(right)];
                Typed::One(
                    Type::Flag,
                    if matches!(expr.kind, ExprKind::And(..)) {
                        self.all(parts, span)
                    } else {
                        self.any(parts, span)
                    },
                )
            }
            ExprKind::Binary(operator @ (Operator::Equal | Operator::NotEqual), left, right) => {
                self.equality(*operator, left, right, span)
            }
            ExprKind::Binary(operator, left, right) => {
                self.arithmetic(*operator, left, right, hint, span)
            }
            ExprKind::In(item, collection) => self.membership(item, collection, span),
            ExprKind::Set(items) => self.set_literal(items, hint, span),
            ExprKind::If { condition, then, otherwise } => {
                self.if_then_else(condition, [then, otherwise], hint, span)
            }
            ExprKind::Match(subject, arms) => self.match_arms(subject, arms, hint, span),
            ExprKind::Over(over) => self.over(over, span),
            ExprKind::With(body, changes) => self.with(body, changes, hint, span),
            ExprKind::Range(..) => self.fail(
                Finding::new(Code::TypeMismatch, span, "a range is not a value")
                    .help("test against it with `in`, as in `n in 1..3`"),
            ),
            ExprKind::Bad => Typed::Bad,
        }
    }

    pub(super) fn quote(&self, span: Span) -> String {
        printable(&self.sources.phrase(span), 50)
    }

    /// Checks that an expression has a type. A member stands for the set of just itself.
    pub(super) fn check(&mut self, expr: &Expr, wanted: Type) -> Typed {
        let typed = self.infer(expr, Some(wanted));
        self.conform(typed, expr, wanted)
    }

    pub(super) fn conform(&mut self, typed: Typed, expr: &Expr, wanted: Type) -> Typed {
        match (&typed, wanted) {
            (Typed::Bad, _) => typed,
            (_, Type::Flag) => Typed::One(Type::Flag, self.as_condition(typed, expr)),
            (Typed::One(Type::Member { kind, .. }, _), Type::Member { kind: same, .. })
                if *kind == same =>
            {
                typed
            }
            (&Typed::One(Type::Member { kind, .. }, member), Type::Set(same)) if kind == same => {
                self.set_of(kind, &[member], expr.span)
            }
            _ if typed.ty() == Some(wanted) => typed,
            (_, Type::Number) if let Some(finding) = self.member_as_amount(expr, expr.span) => {
                self.fail(finding)
            }
            _ => {
                let found = typed.ty().unwrap_or(wanted);
                let text = self.quote(expr.span);
                let message = format!(
                    "expected {}, but `{text}` is {}",
                    self.program.type_phrase(wanted),
                    self.program.type_phrase(found)
                );
                let help = match (wanted, found) {
                    (Type::Number, Type::Flag) => {
                        format!("choose a number with it: `(if {text} then 1 else 0)`")
                    }
                    (Type::Number, Type::Member { kind, .. }) => match self.program[kind]
                        .columns
                        .iter()
                        .find(|column| column.ty == Some(Type::Number))
                    {
                        Some(column) => {
                            format!("read one of its cells, as in `{text}.{}`", column.name)
                        }
                        None => "members have no order or size; test them with `==`, or choose a \
                                 number with `match`"
                            .to_owned(),
                    },
                    _ => format!("write {} here", self.program.type_phrase(wanted)),
                };
                let finding = self.with_declaration(
                    Finding::new(Code::TypeMismatch, expr.span, message).help(help),
                    expr,
                );
                self.fail(finding)
            }
        }
    }

    pub(super) fn with_declaration(&self, finding: Finding, expr: &Expr) -> Finding {
        let declared = expr
            .as_name()
            .and_then(|name| self.declared(name))
            .and_then(|(_, value)| crate::layering::value_name(&value.definition));
        match declared {
            Some((name, _)) => finding.also(name.span, "declared here"),
            None => finding,
        }
    }

    pub(super) fn expr_of(&mut self, typed: &Typed, span: Span) -> ExprId {
        if let Typed::One(_, expr) = typed { *expr } else { self.placeholder(span) }
    }

    pub(super) fn number(&mut self, expr: &Expr) -> ExprId {
        let typed = self.check(expr, Type::Number);
        self.expr_of(&typed, expr.span)
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> ExprId {
        // The sides of an `if` or a `match` follow the hint, so each is a condition in its own way.
        let typed = self.infer(expr, Some(Type::Flag));
        self.as_condition(typed, expr)
    }

    pub(super) fn is_condition_like(&self, typed: &Typed) -> bool {
        match typed.ty() {
            Some(Type::Member { kind, optional }) => optional || self.program[kind].lists_none(),
            other => matches!(other, Some(Type::Flag | Type::Set(_))),
        }
    }

    pub(super) fn as_condition(&mut self, typed: Typed, expr: &Expr) -> ExprId {
        let span = expr.span;
        match typed {
            Typed::One(Type::Flag, flag) => return flag,
            Typed::Set(_, elements) => return self.any(elements, span),
            Typed::One(Type::Member { kind, .. }, member) if self.is_condition_like(&typed) => {
                let is_none = self.is_member(member, self.program[kind].none, span);
                return self.not(is_none, span);
            }
            Typed::One(ty, _) => {
                let text = self.quote(span);
                let test = match ty {
                    Type::Member { kind, .. } => {
                        format!("{text} == {}", self.program[kind].member_name(0))
                    }
                    _ => format!("{text} > 0"),
                };
                let message =
                    format!("`{text}` is {}, not a condition", self.program.type_phrase(ty));
                let finding = Finding::new(Code::NotACondition, span, message)
                    .help(format!("compare it with something, as in `{test}`"));
                self.findings.push(self.with_declaration(finding, expr));
            }
            Typed::Bad => {}
        }
        self.placeholder(span)
    }

    fn equality(&mut self, operator: Operator, left: &Expr, right: &Expr, span: Span) -> Typed {
        if matches!(right.kind, ExprKind::Number(_))
            && let Some(finding) = self.member_as_amount(left, span)
        {
            return self.fail(finding);
        }
        let swapped = self.is_open(left) && !self.is_open(right);
        let (first, second) = if swapped { (right, left) } else { (left, right) };
        let known = self.infer(first, None);
        let other = match known.ty() {
            Some(Type::Flag) if !self.is_open(second) => match self.infer(second, None) {
                Typed::One(ty, _) if ty != Type::Flag => {
                    let message = format!(
                        "a condition can't be compared with {}",
                        self.program.type_phrase(ty)
                    );
                    self.fail(
                        Finding::new(Code::TypeMismatch, second.span, message)
                            .help("compare it with `yes` or `no`, or use it as it is"),
                    )
                }
                other => self.conform(other, second, Type::Flag),
            },
            Some(ty) => self.check(second, ty),
            None if self.is_open(second) => Typed::Bad,
            None => self.infer(second, None),
        };
        let can_be_none = self.is_condition_like(&known) || !self.scope.binders.is_empty();
        let equal = match (known, other) {
            (Typed::One(Type::Member { kind, .. }, value), Typed::One(ty, other))
                if self.constant_of(other).is_some() =>
            {
                if matches!(ty, Type::Member { optional: true, .. })
                    && second.as_name().is_some_and(|name| name.text == "none")
                    && !can_be_none
                {
                    let message = format!("`{}` is never `none`", self.quote(first.span));
                    return self.fail(
                        Finding::new(Code::WrongMember, second.span, message)
                            .help(format!("name a member of `{}`", self.program[kind].name)),
                    );
                }
                let member = self.constant_of(other).map_or(0, |member| member.index() as u32);
                self.is_member(value, member, span)
            }
            (Typed::One(_, one), Typed::One(_, other)) => {
                let (left, right) = if swapped { (other, one) } else { (one, other) };
                return Typed::One(Type::Flag, self.binary(operator, left, right, span));
            }
            (Typed::Set(_, ones), Typed::Set(_, others)) => {
                let pairs = ones
                    .into_iter()
                    .zip(others)
                    .map(|(one, other)| self.binary(Operator::Equal, one, other, span))
                    .collect();
                self.all(pairs, span)
            }
            _ => self.placeholder(span),
        };
        Typed::One(
            Type::Flag,
            if operator == Operator::Equal { equal } else { self.not(equal, span) },
        )
    }

    fn arithmetic(
        &mut self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
        hint: Option<Type>,
        span: Span,
    ) -> Typed {
        let joins = matches!(operator, Operator::Add | Operator::Subtract);
        let set_hint = hint.filter(|hint| joins && matches!(hint, Type::Set(_)));
        if operator.is_comparison()
            && let Some(finding) = self.member_as_amount(left, span)
        {
            return self.fail(finding);
        }
        let may_be_set = matches!(left.kind, ExprKind::Set(_) | ExprKind::If { .. });
        let first =
            self.infer(left, if may_be_set { set_hint } else { set_hint.or(Some(Type::Number)) });
        let first = match set_hint {
            Some(set) => self.conform(first, left, set),
            None => first,
        };
        match first {
            Typed::Set(kind, elements) if joins => {
                self.join_sets(operator, kind, elements, right, span)
            }
            Typed::Bad => {
                if !self.is_open(right) {
                    self.infer(right, None);
                }
                Typed::Bad
            }
            first => {
                let first = self.conform(first, left, Type::Number);
                if matches!(first, Typed::Bad) && self.is_open(right) {
                    return Typed::Bad;
                }
                let (left, right) = (self.expr_of(&first, left.span), self.number(right));
                let ty = if operator.is_comparison() { Type::Flag } else { Type::Number };
                Typed::One(ty, self.binary(operator, left, right, span))
            }
        }
    }

    fn call(&mut self, function: &Name, arguments: &[Expr], span: Span) -> Typed {
        let numbers: Vec<ExprId> = arguments.iter().map(|argument| self.number(argument)).collect();
        let rounding = ROUNDINGS
            .iter()
            .find(|(name, _)| *name == function.text)
            .map(|(_, rounding)| *rounding);
        let result = match (function.text.as_str(), rounding, &numbers[..]) {
            (_, Some(rounding), [number]) => self.round(rounding, *number, span),
            ("float32", _, [number]) => self.float32(*number, span),
            ("abs", _, [number]) => {
                let negated = self.negated(*number, span);
                self.binary(Operator::Max, *number, negated, span)
            }
            (name @ ("min" | "max"), _, [first, rest @ ..]) if !rest.is_empty() => {
                let operator = if name == "min" { Operator::Min } else { Operator::Max };
                rest.iter().fold(*first, |so_far, next| self.binary(operator, so_far, *next, span))
            }
            (name @ ("min" | "max" | "abs" | "float32"), ..) | (name, Some(_), _) => {
                let wanted =
                    if name.starts_with('m') { "two or more numbers" } else { "one number" };
                let message = format!(
                    "`{name}` takes {wanted}, but has {}",
                    counted(numbers.len(), "number")
                );
                return self.fail(
                    Finding::new(Code::TypeMismatch, span, message)
                        .help(format!("give it {wanted}")),
                );
            }
            (name, ..) => {
                let known = ["min", "max", "abs", "float32"]
                    .into_iter()
                    .chain(ROUNDINGS.map(|(name, _)| name));
                let finding = Finding::new(
                    Code::UnknownName,
                    function.span,
                    format!("no function is called `{name}`"),
                );
                return self.fail(finding.suggest_or_list(name, "the functions are", known));
            }
        };
        Typed::One(Type::Number, result)
    }

    /// The running value of the rule being checked.
    pub(super) fn running(&mut self, span: Span) -> ExprId {
        self.push(Node::Running, span)
    }
}
