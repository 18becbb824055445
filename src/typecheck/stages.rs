//! Checks one stage.

use super::names::ALWAYS;
use super::rules::Per;
use super::{Checker, Typed};
use crate::diagnostic::{Code, Finding};
use crate::model::{
    Condition, ExprId, FloatOperator, InputId, Operation, Operator, Rounding, Scalar, Stage,
    Symbol, Type,
};
use crate::source::Span;
use crate::syntax::Fingerprint;
use crate::syntax::ast::{self, Expr, ExprKind, Name};

impl Checker<'_> {
    pub(super) fn operation(&mut self, operation: &ast::Operation) -> Operation {
        Operation {
            operator: operation.operator,
            operand: self.number(&operation.operand),
            is_percent: operation.percent,
        }
    }

    pub(super) fn stage(&mut self, stage: &ast::Stage, per: Per) -> Stage {
        let mut conditions = Vec::new();
        let mut list: Vec<&Expr> = stage.list.iter().collect();
        let mut operation = stage.operation.as_ref().map(|operation| self.operation(operation));
        let added =
            |operand| Some(Operation { operator: Operator::Add, operand, is_percent: false });
        match stage.subject.as_ref().map(|subject| (subject, self.subject(subject))) {
            Some((subject, Some(Typed::One(Type::Number, number)))) => {
                self.check_number_subject(stage, subject);
                operation = added(number);
                if list.is_empty() {
                    list.extend(&stage.addend);
                }
            }
            Some((_, Some(Typed::Bad))) => {
                list.retain(|_| stage.operation.is_some() || stage.addend.is_some())
            }
            Some((subject, typed)) => {
                conditions.extend(typed.map(|typed| Condition {
                    expr: self.as_condition(typed, subject),
                    span: subject.span,
                }));
                let addend = stage
                    .addend
                    .as_ref()
                    .map(|addend| (self.infer(addend, Some(Type::Number)), addend));
                match addend {
                    Some((Typed::One(Type::Number, number), _)) => operation = added(number),
                    Some((Typed::Bad, _)) => {}
                    _ if operation.is_some() || (stage.rounding.is_some() && addend.is_none()) => {}
                    Some((_, addend))
                        if addend.as_name().is_some_and(|name| self.declared(name).is_some()) =>
                    {
                        let (name, text) = (self.quote(addend.span), self.quote(subject.span));
                        let finding = Finding::new(
                            Code::TypeMismatch,
                            addend.span,
                            format!("`{name}` is not a number, so this stage can't add it"),
                        )
                        .help(format!(
                            "name a number; if `{name}` is a condition, give an operation first: \
                             `{text} +1 {name}`"
                        ));
                        self.findings.push(self.with_declaration(finding, addend));
                        list.clear();
                    }
                    _ => {
                        let text = self.quote(subject.span);
                        let finding = Finding::new(
                            Code::BadStage,
                            subject.span,
                            format!("`{text}` says when this stage applies, but not what it does"),
                        );
                        self.findings.push(
                            finding.help(format!(
                                "add an operation, as in `{text} +1` or `{text} x2`"
                            )),
                        );
                        list.clear();
                    }
                }
            }
            None => {}
        }
        conditions.extend(self.list(&list, per));
        let mut pending: Vec<&Expr> = stage.condition.iter().collect();
        while let Some(condition) = pending.pop() {
            match &condition.kind {
                ExprKind::And(left, right) => pending.extend([&**right, &**left]),
                _ => conditions.push(self.spanned_condition(condition)),
            }
        }
        let name =
            stage.name.clone().unwrap_or_else(|| {
                let finding = Finding::new(Code::BadStage, stage.span, "this stage has no name")
                    .note("mods and explanations refer to a stage by its name");
                self.findings.push(finding.help(format!(
                    "start it with a label, as in `bonus: {}`",
                    self.quote(stage.span)
                )));
                Name { text: String::new(), span: stage.span }
            });
        let assembled = self.assemble(
            name,
            stage.span,
            Fingerprint::of_stage(stage),
            conditions,
            operation,
            stage.rounding.map(|(rounding, _)| rounding),
        );
        Stage { last: stage.last.is_some(), ..assembled }
    }

    /// `None` for the subject that always applies.
    fn subject(&mut self, subject: &Expr) -> Option<Typed> {
        match subject.as_name() {
            Some(name) if name.text == ALWAYS && self.declared(name).is_none() => {
                let (input, _) = *self.bare_meanings(name).first()?;
                let finding = Finding::new(
                    Code::AmbiguousName,
                    name.span,
                    format!("`{name}` could mean always, or a test of an input"),
                );
                Some(self.fail(finding.help(format!(
                    "use a label, and for the test add `when {}`",
                    self.member_test(input, name)
                ))))
            }
            name => Some(self.infer(subject, name.map(|_| Type::Flag))),
        }
    }

    fn check_number_subject(&mut self, stage: &ast::Stage, subject: &Expr) {
        let text = self.quote(subject.span);
        let adds_number = if stage.list.is_empty() {
            None
        } else {
            stage.addend.as_ref().map(|addend| addend.span)
        };
        if let Some(span) = stage.operation.as_ref().map(|operation| operation.span).or(adds_number)
        {
            let finding = Finding::new(
                Code::BadStage,
                span,
                format!("`{text}` is a number, so this stage adds it and takes no other operation"),
            );
            let help = format!(
                "to test it, write `label: {} when {text} > 0`; to compute with it, `label: \
                 +({text} …)`",
                self.quote(span)
            );
            self.findings.push(self.with_declaration(finding.help(help), subject));
        }
    }

    /// The trailing list: any of these members of the `per` input, or conditions on it.
    fn list(&mut self, items: &[&Expr], per: Per) -> Option<Condition> {
        let span = items.first()?.span.to(items.last()?.span);
        if let Some(word) = items[0].as_name()
            && word.text == "round"
            && self.declared(word).is_none()
            && self.visible_members(word).is_empty()
        {
            let finding =
                Finding::new(Code::BadStage, word.span, "this does not say which way to round");
            self.findings
                .push(finding.help("write `round down`, `round up` or `round toward zero`"));
            return None;
        }
        let input = match per {
            Per::Input(input) => input,
            Per::Bad => return None,
            Per::Nothing => {
                let finding = Finding::new(
                    Code::BadList,
                    span,
                    "only a rule that is `per` an input can have a list after a stage",
                );
                self.findings.push(finding.help(format!(
                    "put a condition after `when`, as in `when {}`",
                    self.quote(items[0].span)
                )));
                return None;
            }
        };
        let tests = items.iter().map(|item| self.list_item(item, input)).collect();
        Some(Condition { expr: self.any(tests, span), span })
    }

    fn list_item(&mut self, item: &Expr, per: InputId) -> ExprId {
        let member = item.as_name().and_then(|name| {
            self.visible_members(name)
                .into_iter()
                .find(|(kind, _)| self.program[per].ty.kind() == Some(*kind))
        });
        if let Some((kind, member)) = member {
            self.refer(item.span, Symbol::Member(kind, member));
            return self.input_has(per, member, item.span);
        }
        let typed = self.infer(item, Some(Type::Flag));
        let reads_others = match &typed {
            Typed::One(_, expr) => {
                self.program.inputs_read(&[*expr]).iter().any(|input| *input != per)
            }
            other => other.ty().is_some(),
        };
        if reads_others || typed.ty() == Some(Type::Number) {
            let (text, name) = (self.quote(item.span), &self.program[per].name);
            let message =
                format!("`{text}` is not a value of `{name}`, or a condition on `{name}` alone");
            let help = if typed.ty() == Some(Type::Number) {
                "a stage has one operation; add the numbers in brackets".to_owned()
            } else {
                format!("write `when {text}`")
            };
            self.findings.push(self.with_declaration(
                Finding::new(Code::BadList, item.span, message).help(help),
                item,
            ));
            return self.placeholder(item.span);
        }
        self.as_condition(typed, item)
    }

    pub(super) fn assemble(
        &mut self,
        name: Name,
        span: Span,
        fingerprint: Fingerprint,
        conditions: Vec<Condition>,
        operation: Option<Operation>,
        rounding: Option<Rounding>,
    ) -> Stage {
        let running = self.running(span);
        let mut result = match operation {
            Some(operation) if self.scope.is_float32 => self.in_floats(running, operation, span),
            Some(Operation { operator, operand, is_percent: true }) => {
                let hundred = self.constant(Scalar::whole(100), span);
                let share = self.binary(operator, hundred, operand, span);
                // Dividing last lets a rounding join the division; a fixed share is better reduced first.
                if self.constant_of(share).is_some() && rounding.is_none() {
                    let factor = self.binary(Operator::Divide, share, hundred, span);
                    self.binary(Operator::Multiply, running, factor, span)
                } else {
                    let scaled = self.binary(Operator::Multiply, running, share, span);
                    self.binary(Operator::Divide, scaled, hundred, span)
                }
            }
            Some(Operation { operator, operand, .. }) => {
                self.binary(operator, running, operand, span)
            }
            None => running,
        };
        if let Some(rounding) = rounding {
            result = self.round(rounding, result, span);
        }
        let guard = (!conditions.is_empty())
            .then(|| self.all(conditions.iter().map(|condition| condition.expr).collect(), span));
        Stage {
            name,
            span,
            fingerprint,
            conditions,
            guard,
            result,
            operation,
            rounding,
            last: false,
        }
    }

    /// A stage's result in a `float32` rule, where the running value is a float already.
    fn in_floats(&mut self, running: ExprId, operation: Operation, span: Span) -> ExprId {
        let Operation { operator, operand, is_percent } = operation;
        let mut operand = self.float32(operand, span);
        if !is_percent {
            let rounded = FloatOperator::rounding(operator).map_or(operator, Operator::Float32);
            return self.binary(rounded, running, operand, span);
        }
        if operator == Operator::Subtract {
            operand = self.negated(operand, span);
        }
        self.binary(Operator::Float32(FloatOperator::AddPercent), running, operand, span)
    }
}
