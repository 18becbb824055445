//! Checks rules and their stages.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::names::ALWAYS;
use super::{Checker, Typed};
use crate::diagnostic::{Code, Finding};
use crate::limits;
use crate::model::{
    BlockId, Body, Branch, Condition, DefId, ExprId, InputId, InputType, Operator, Role, Rule,
    Scalar, Stage, Step, Symbol, Type,
};
use crate::source::Span;
use crate::syntax::ast::{self, Expr, ExprKind, Name};

/// The input that the rule being checked is `per`.
#[derive(Clone, Copy)]
enum Per {
    Nothing,
    Input(InputId),
    Bad,
}

/// A stage's operator and operand, and whether that is a percentage.
type Operation = (Operator, Condition, bool);

impl Checker<'_> {
    pub(super) fn rule(&mut self, rule: &ast::Rule) -> DefId {
        let per = rule.per.as_ref().map_or(Per::Nothing, |name| self.per(name));
        self.check_names(&rule.steps);
        let (mut nevers, mut steps) = (Vec::new(), Vec::new());
        for step in &rule.steps {
            self.scope.has_running_value = !matches!(step, ast::Step::Never(_));
            match self.step(step, per) {
                Some(Step::Never(never)) => nevers.push(never),
                other => steps.extend(other),
            }
        }
        self.scope.has_running_value = true;
        let bounds = rule.bounds.iter().map(|bound| {
            let name = Name { text: rule.name.text.clone(), span: bound.span };
            let operation = self.operation(bound);
            self.assemble(name, bound.span, Vec::new(), Some(operation), None)
        });
        let bounds: Vec<Stage> = bounds.collect();
        self.findings.extend(self.clashing_bounds(&bounds));
        let per = if let Per::Input(input) = per { Some(input) } else { None };
        let body = Rule {
            head: rule.head,
            per,
            whole: rule.whole,
            helper: rule.helper,
            nevers,
            block: self.new_block(),
            steps,
            bounds,
        };
        self.add_definition(rule.name.clone(), Role::Rule, Type::Number, Body::Rule(Box::new(body)))
    }

    fn new_block(&mut self) -> BlockId {
        self.program.last_block.0 += 1;
        self.program.last_block
    }

    fn clashing_bounds(&self, bounds: &[Stage]) -> Option<Finding> {
        let [first, second, ..] = bounds else { return None };
        let fixed = |bound: &Stage| {
            let (operator, operand, _) = bound.operation?;
            Some((operator, self.constant_of(operand.expr)?))
        };
        let ((operator, one), (other_operator, other)) = (fixed(first)?, fixed(second)?);
        // If the second bound moves a value that stands at the first, the first is not kept.
        let is_undone = other_operator.apply(one, other, second.result) != one;
        let message = match operator == other_operator {
            true => "this rule already has such a bound",
            false => is_undone.then_some("no value lies within both of these bounds")?,
        };
        let finding = Finding::new(Code::BadStage, second.span, message);
        Some(finding.also(first.span, "the other bound").help("correct or remove one of them"))
    }

    fn per(&mut self, name: &Name) -> Per {
        let Some(&input) = self.inputs.get(name.text.as_str()) else {
            let is_new = !self.has_bad_input && !self.merged.doubtful.contains(&name.text);
            self.findings.extend(is_new.then(|| self.program.unknown_input(name)));
            return Per::Bad;
        };
        self.refer(name.span, Symbol::Input(input));
        if matches!(self.program[input].ty, InputType::Member { .. }) {
            return Per::Input(input);
        }
        let finding = Finding::new(
            Code::TypeMismatch,
            name.span,
            "a rule is `per` an input whose type is an enum or a table",
        );
        self.findings.push(
            finding
                .also(self.program[input].name.span, "declared here")
                .help("name another input, or leave `per` out"),
        );
        Per::Bad
    }

    /// Names are unique, labels are new, and nothing follows `last`.
    fn check_names(&mut self, steps: &[ast::Step]) {
        let mut seen: FxHashMap<&str, Span> = FxHashMap::default();
        let mut last: Option<(Span, &ast::Stage)> = None;
        ast::Step::walk(steps, &mut |step| {
            let label = match step {
                ast::Step::Stage(stage) => {
                    if let Some((mark, earlier)) = last.take() {
                        let name = earlier.name.as_ref().map_or("it", |name| &name.text);
                        let finding = Finding::new(
                            Code::AfterLast,
                            stage.span,
                            "this stage comes after one that is `last`",
                        );
                        self.findings.push(
                            finding
                                .also(mark, "nothing may follow this")
                                .help(format!("put it before `{name}`")),
                        );
                    }
                    last = stage.last.map(|mark| (mark, &**stage));
                    stage.label.as_ref()
                }
                ast::Step::Bad(_) => return,
                other => other.name(),
            };
            if let Some(finding) = label.and_then(|label| self.label_clash(label, step)) {
                return self.findings.push(finding);
            }
            let Some(name) = step.name() else { return };
            if let Some(earlier) = seen.insert(&name.text, name.span) {
                let mut places = [earlier, name.span];
                places.sort_by_key(|place| self.merged.layer_of(*place));
                let finding = Finding::new(
                    Code::DuplicateName,
                    places[1],
                    format!("this rule already has a stage called `{name}`"),
                );
                self.findings.push(
                    finding.also(places[0], "the other one").help(format!(
                        "give one of them a label of its own, as in `more_{name}: …`"
                    )),
                );
            }
        });
    }

    fn label_clash(&self, label: &Name, step: &ast::Step) -> Option<Finding> {
        let member = self
            .visible_members(label)
            .first()
            .map(|(kind, member)| self.member_span(*kind, *member));
        let declared = self.declared(label).map(|(_, value)| value.introduced).or(member)?;
        let finding = Finding::new(
            Code::LabelIsName,
            label.span,
            format!("`{label}` is a declared name, so it can't be a label"),
        )
        .also(declared, "declared here");
        let colon = label.span.range().end..label.span.range().end + 1;
        let colon = Span::new(label.span.file, colon);
        Some(match step {
            ast::Step::Stage(stage)
                if stage.subject.is_none()
                    && self.sources.file(colon.file).text.get(colon.range()) == Some(":") =>
            {
                finding
                    .note(format!("with the colon, this stage would no longer depend on `{label}`"))
                    .help("remove the colon, or choose another label")
                    .fix(colon, "")
            }
            _ => finding.help("choose another label"),
        })
    }

    fn step(&mut self, step: &ast::Step, per: Per) -> Option<Step> {
        match step {
            ast::Step::Stage(stage) => Some(Step::Stage(Arc::new(self.stage(stage, per)))),
            ast::Step::Never(never) => Some(Step::Never(self.never(never))),
            ast::Step::Group { label, branches } => {
                if let Some(extra) = branches.get(limits::NESTING) {
                    self.findings.push(Finding::over_limit(
                        extra.head,
                        "this group has too many branches",
                        limits::NESTING,
                    ));
                    return None;
                }
                let branch = |branch: &ast::Branch| Branch {
                    head: branch.head,
                    block: self.new_block(),
                    label: label.as_ref().map(|label| label.span),
                    condition: branch
                        .condition
                        .as_ref()
                        .map(|condition| self.spanned_condition(condition)),
                    steps: branch.steps.iter().filter_map(|step| self.step(step, per)).collect(),
                };
                Some(Step::Group(branches.iter().map(branch).collect()))
            }
            ast::Step::Bad(_) => None,
        }
    }

    fn operation(&mut self, operation: &ast::Operation) -> Operation {
        (
            operation.operator,
            Condition { expr: self.number(&operation.operand), span: operation.operand.span },
            operation.percent,
        )
    }

    fn stage(&mut self, stage: &ast::Stage, per: Per) -> Stage {
        let mut conditions = Vec::new();
        let mut list: Vec<&Expr> = stage.list.iter().collect();
        let mut operation = stage.operation.as_ref().map(|operation| self.operation(operation));
        let added = |expr: ExprId, written: &Expr| {
            Some((Operator::Add, Condition { expr, span: written.span }, false))
        };
        match stage.subject.as_ref().map(|subject| (subject, self.subject(subject))) {
            Some((subject, Some(Typed::One(Type::Number, number)))) => {
                self.check_number_subject(stage, subject);
                operation = added(number, subject);
                list.splice(0..0, stage.addend.as_ref().filter(|_| stage.list.is_empty()));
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
                    Some((Typed::One(Type::Number, number), addend)) => {
                        operation = added(number, addend)
                    }
                    Some((Typed::Bad, _)) => {}
                    _ if operation.is_some() || (stage.rounding.is_some() && addend.is_none()) => {}
                    Some((_, addend))
                        if addend.as_name().is_some_and(|name| self.declared(name).is_some()) =>
                    {
                        let (name, text) = (self.quote(addend.span), self.quote(subject.span));
                        let finding = Finding::new(Code::TypeMismatch, addend.span, format!("`{name}` is not a number, so this stage can't add it"))
                            .help(format!("name a number; if `{name}` is a condition, give an operation first: `{text} +1 {name}`"));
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
        let adds_number =
            stage.addend.as_ref().filter(|_| !stage.list.is_empty()).map(|addend| addend.span);
        if let Some(span) = stage.operation.as_ref().map(|operation| operation.span).or(adds_number)
        {
            let finding = Finding::new(
                Code::BadStage,
                span,
                format!("`{text}` is a number, so this stage adds it and takes no other operation"),
            );
            let help = format!(
                "to test it, write `label: {} when {text} > 0`; to compute with it, `label: +({text} …)`",
                self.quote(span)
            );
            self.findings.push(self.with_declaration(finding.help(help), subject));
        }
    }

    /// The trailing list: any of these members of the `per` input, or conditions on it.
    fn list(&mut self, items: &[&Expr], per: Per) -> Option<Condition> {
        let span = items.first()?.span.to(items.last()?.span);
        if let Some(word) = items[0].as_name().filter(|name| {
            name.text == "round"
                && self.declared(name).is_none()
                && self.visible_members(name).is_empty()
        }) {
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

    fn assemble(
        &mut self,
        name: Name,
        span: Span,
        conditions: Vec<Condition>,
        operation: Option<Operation>,
        rounding: Option<crate::model::Rounding>,
    ) -> Stage {
        let running = self.running(span);
        let mut result = match operation {
            Some((operator, operand, true)) => {
                let hundred = self.constant(Scalar::whole(100), span);
                let share = self.binary(operator, hundred, operand.expr, span);
                // Dividing last lets a rounding join the division; a fixed share is better reduced first.
                if self.constant_of(share).is_some() && rounding.is_none() {
                    let factor = self.binary(Operator::Divide, share, hundred, span);
                    self.binary(Operator::Multiply, running, factor, span)
                } else {
                    let scaled = self.binary(Operator::Multiply, running, share, span);
                    self.binary(Operator::Divide, scaled, hundred, span)
                }
            }
            Some((operator, operand, false)) => self.binary(operator, running, operand.expr, span),
            None => running,
        };
        if let Some(rounding) = rounding {
            result = self.round(rounding, result, span);
        }
        let guard = (!conditions.is_empty())
            .then(|| self.all(conditions.iter().map(|condition| condition.expr).collect(), span));
        Stage { name, span, conditions, guard, result, operation, rounding, last: false }
    }
}
