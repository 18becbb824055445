//! Checks `if` and `match`, whose sides must agree in type.

use super::{Checker, Typed};
use crate::diagnostic::{Code, Finding, quoted_list};
use crate::model::{ExprId, KindId, Node, Scalar, Type};
use crate::sorting::Sort;
use crate::source::Span;
use crate::syntax::ast::{Arm, Expr, ExprKind};

impl Checker<'_> {
    pub(super) fn common_type(&self, one: Type, other: Type) -> Option<Type> {
        match (one, other) {
            (Type::Member { kind, optional }, Type::Member { kind: same, optional: more })
                if kind == same =>
            {
                Some(Type::Member { kind, optional: optional || more })
            }
            _ => (one == other).then_some(one),
        }
    }

    /// Checks expressions that must share a type. The first that is clear on its own decides it.
    pub(super) fn alike(
        &mut self,
        exprs: &[&Expr],
        hint: Option<Type>,
    ) -> (Option<Type>, Vec<Typed>) {
        let leader =
            if hint.is_some() { None } else { exprs.iter().position(|expr| !self.is_open(expr)) };
        let led = leader.map(|index| self.infer(exprs[index], None));
        let wanted = match &led {
            Some(typed) => typed.ty(),
            None => hint.or_else(|| self.type_of_bare_members(exprs)),
        };
        let check = |(index, expr): (usize, &&Expr)| match (&led, wanted) {
            (Some(typed), _) if leader == Some(index) => typed.clone(),
            (_, Some(wanted)) => self.check(expr, wanted),
            (Some(_), None) if self.is_open(expr) => Typed::Bad,
            (_, None) => self.infer(expr, None),
        };
        let all: Vec<Typed> = exprs.iter().enumerate().map(check).collect();
        (all.iter().map(Typed::ty).reduce(|all, one| self.common_type(all?, one?)).flatten(), all)
    }

    /// The one type that has all these members. Members of different types are conditions.
    fn type_of_bare_members(&self, exprs: &[&Expr]) -> Option<Type> {
        let (mut names, mut is_set, mut pending) = (Vec::new(), false, exprs.to_vec());
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Name(name) if name.text != "none" => names.push(name),
                ExprKind::If { then, otherwise, .. } => pending.extend([&**then, &**otherwise]),
                ExprKind::Set(items) => {
                    is_set = true;
                    pending.extend(items);
                }
                _ => {}
            }
        }
        let owners: Vec<Vec<KindId>> = names
            .iter()
            .map(|name| self.visible_members(name).into_iter().map(|(kind, _)| kind).collect())
            .collect();
        let known: Vec<&Vec<KindId>> = owners.iter().filter(|kinds| !kinds.is_empty()).collect();
        let shared: Vec<KindId> = known
            .first()?
            .iter()
            .copied()
            .filter(|kind| known.iter().all(|kinds| kinds.contains(kind)))
            .collect();
        match shared[..] {
            [kind] if is_set => Some(Type::Set(kind)),
            [kind] => Some(Type::Member { kind, optional: false }),
            [] => Some(Type::Flag),
            _ => None,
        }
    }

    /// Builds one value from several of the same type; for sets, member by member.
    pub(super) fn elementwise(
        &mut self,
        ty: Type,
        parts: &[Typed],
        mut build: impl FnMut(&mut Self, Vec<ExprId>) -> ExprId,
    ) -> Typed {
        let element = |member: usize| {
            let element = |part: &Typed| match part {
                Typed::One(_, expr) => Some(*expr),
                Typed::Set(_, elements) => Some(elements[member]),
                Typed::Bad => None,
            };
            parts.iter().map(element).collect::<Option<Vec<ExprId>>>()
        };
        let built = match ty {
            Type::Set(kind) => {
                let members = 0..self.program[kind].members.len();
                members
                    .map(|member| {
                        if self.is_too_large() { None } else { Some(build(self, element(member)?)) }
                    })
                    .collect::<Option<_>>()
                    .map(|all| Typed::Set(kind, all))
            }
            _ => element(0).map(|exprs| Typed::One(ty, build(self, exprs))),
        };
        built.unwrap_or(Typed::Bad)
    }

    pub(super) fn if_then_else(
        &mut self,
        condition: &Expr,
        sides: [&Expr; 2],
        hint: Option<Type>,
        span: Span,
    ) -> Typed {
        let test = self.condition(condition);
        let (Some(ty), values) = self.alike(&sides, hint) else { return Typed::Bad };
        let arms = [Some(condition.span.to(sides[0].span)), Some(sides[1].span)];
        self.elementwise(ty, &values, |checker, values| {
            checker.choose(test, [values[0], values[1]], arms, span)
        })
    }

    pub(super) fn match_arms(
        &mut self,
        subject: &Expr,
        arms: &[Arm],
        hint: Option<Type>,
        span: Span,
    ) -> Typed {
        let typed = self.infer(subject, None);
        if let Some(pair) = arms.windows(2).find(|pair| pair[0].patterns.is_empty()) {
            let finding = Finding::new(Code::Syntax, pair[1].span, "no case can follow `else`");
            self.findings.push(
                finding
                    .also(pair[0].span, "this takes every other case")
                    .help("move `else` to the end"),
            );
        }
        let tests = match typed {
            Typed::One(ty, value) => self.case_tests(ty, value, subject, arms),
            Typed::Set(..) => {
                self.findings.push(
                    Finding::new(Code::TypeMismatch, subject.span, "`match` can't take a set")
                        .help("test its members with `if` and `in`"),
                );
                None
            }
            Typed::Bad => None,
        };
        let (ty, values) = self.alike(&arms.iter().map(|arm| &arm.value).collect::<Vec<_>>(), hint);
        let (Some(ty), Some(tests)) = (ty, tests) else { return Typed::Bad };
        // A member's case has to be written even if it can't occur, so only numbers' cases can be dead.
        let lint = |arm: &Arm| {
            (typed.ty() == Some(Type::Number) && !arm.patterns.is_empty()).then_some(arm.span)
        };
        self.elementwise(ty, &values, |checker, values| {
            let cases = tests.iter().zip(&values).zip(arms).rev();
            cases.fold(values[values.len() - 1], |rest, ((test, value), arm)| {
                if arm.patterns.is_empty() {
                    *value
                } else {
                    checker.choose(*test, [*value, rest], [lint(arm), None], span)
                }
            })
        })
    }

    /// The test of each arm. Reports cases that are repeated or left out.
    fn case_tests(
        &mut self,
        ty: Type,
        value: ExprId,
        subject: &Expr,
        arms: &[Arm],
    ) -> Option<Vec<ExprId>> {
        let mut seen: rustc_hash::FxHashMap<usize, Span> = rustc_hash::FxHashMap::default();
        let mut ranges: Vec<(i64, i64)> = Vec::new();
        let mut is_sound = true;
        let mut tests = Vec::new();
        for arm in arms {
            let mut alternatives = Vec::new();
            for pattern in &arm.patterns {
                if ty == Type::Number {
                    ranges.extend(self.written_range(pattern));
                    alternatives.push(self.number_matches(value, pattern, pattern.span));
                    continue;
                }
                let case = self.check(pattern, ty);
                let Some(case) =
                    (if let Typed::One(_, case) = case { self.constant_of(case) } else { None })
                else {
                    let finding = Finding::new(
                        Code::TypeMismatch,
                        pattern.span,
                        "a case must be a fixed value",
                    )
                    .help("name a member, or use `if`");
                    self.findings.extend(case.ty().map(|_| finding));
                    is_sound = false;
                    continue;
                };
                if let Some(earlier) = seen.insert(case.index(), pattern.span) {
                    let finding = Finding::new(
                        Code::DuplicateName,
                        pattern.span,
                        "this case is already covered",
                    );
                    self.findings
                        .push(finding.also(earlier, "covered here").help("remove one of them"));
                }
                alternatives.push(self.is_member(value, case.index() as u32, pattern.span));
            }
            tests.push(self.any(alternatives, arm.span));
        }
        if is_sound && arms.iter().all(|arm| !arm.patterns.is_empty()) {
            let finding =
                self.missing_cases(ty, value, subject, |case| seen.contains_key(&case), ranges);
            self.findings.extend(finding);
        }
        is_sound.then_some(tests)
    }

    fn written_range(&mut self, pattern: &Expr) -> Option<(i64, i64)> {
        let mut whole = |expr: &Expr| {
            let number = self.number(expr);
            self.constant_of(number)?.as_whole()
        };
        match &pattern.kind {
            ExprKind::Range(low, high) => whole(low).zip(whole(high)),
            _ => whole(pattern).map(|only| (only, only)),
        }
    }

    fn missing_cases(
        &self,
        ty: Type,
        value: ExprId,
        subject: &Expr,
        is_covered: impl Fn(usize) -> bool,
        mut ranges: Vec<(i64, i64)>,
    ) -> Option<Finding> {
        let finding = |cases: String| {
            Finding::new(
                Code::MissingCase,
                subject.span,
                format!("this `match` has no case for {cases}"),
            )
            .help("add what is missing, or end with `else => …`")
        };
        let count = match (ty, &self.program[value]) {
            (Type::Member { kind, optional }, _) => {
                self.program[kind].members.len() + usize::from(optional)
            }
            (Type::Flag, _) => 2,
            (_, Node::Slot(slot)) => {
                ranges.order();
                let slot = &self.program[*slot];
                let gap = ranges.iter().fold(i64::from(slot.low), |next, (low, high)| {
                    if *low <= next { next.max(high.saturating_add(1)) } else { next }
                });
                return (gap <= slot.high.into())
                    .then(|| self.with_declaration(finding(gap.to_string()), subject));
            }
            _ => return Some(finding("other numbers".to_owned())),
        };
        let missing: Vec<usize> = (0..count).filter(|case| !is_covered(*case)).collect();
        let names: Vec<String> =
            missing.iter().map(|case| self.program.show(ty, Scalar::whole(*case as i64))).collect();
        let first = *missing.first()?;
        let finding = finding(quoted_list(&names, "and"));
        Some(match ty {
            Type::Member { kind, .. } if first < self.program[kind].members.len() => {
                finding.also(self.member_span(kind, first as u32), "this member has no case")
            }
            _ => finding,
        })
    }
}
