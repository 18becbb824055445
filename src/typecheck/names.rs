//! What a bare name means.

use super::{Checker, Item, Typed};
use crate::diagnostic::{Code, Finding, quoted_list};
use crate::layering::{Value, shadowed};
use crate::model::{
    DefId, ExprId, InputId, InputType, KindId, Namespace, Node, Scalar, Symbol, Type,
};
use crate::source::Span;
use crate::syntax::ast::{Definition, Expr, ExprKind, Name};

/// The subject of a stage that always applies.
pub const ALWAYS: &str = "base";

impl<'a> Checker<'a> {
    /// The present name of the input, let or rule that a name means at its place.
    pub(super) fn value_named<'n>(&self, name: &'n Name) -> &'n str
    where
        'a: 'n,
    {
        self.merged.shadows.resolve(&Namespace::Value, name)
    }

    /// The input, let or rule of this name that text at its place can see.
    pub(super) fn declared(&self, name: &Name) -> Option<(usize, &'a Value)> {
        let (index, _, value) = self.merged.values.get_full(self.value_named(name))?;
        self.merged.is_visible(value.introduced, name.span).then_some((index, value))
    }

    pub(super) fn visible_input(&self, name: &Name) -> Option<InputId> {
        self.declared(name)?;
        self.inputs.get(self.value_named(name)).copied()
    }

    /// The inputs that a member's bare name could be a test of.
    pub(super) fn bare_meanings(&self, name: &Name) -> Vec<(InputId, u32)> {
        self.program.inputs_with_any(&self.visible_members(name), |input| {
            let value = self.merged.values.get(&self.program[input].name.text);
            value.is_some_and(|value| self.merged.is_visible(value.introduced, name.span))
        })
    }

    /// Where a test of an input for a member became possible: at the later of their declarations.
    fn meaning_span(&self, (input, member): (InputId, u32)) -> Span {
        let input = &self.program[input];
        let introduced = self.merged.values.get(&input.name.text).map(|value| value.introduced);
        let member = input.ty.kind().map(|kind| self.member_span(kind, member));
        let declarations = introduced.into_iter().chain(member);
        declarations.max_by_key(|span| self.merged.layer_of(*span)).unwrap_or(input.name.span)
    }

    /// Of the declarations that a name could mean, the one that a mod made after all the others.
    fn newest(&mut self, name: &Name, declarations: &[Span]) -> Option<usize> {
        let layers = declarations.iter().map(|span| self.merged.layer_of(*span));
        let (newest, top) = layers.clone().enumerate().max_by_key(|(_, layer)| *layer)?;
        if layers.filter(|layer| *layer == top).count() > 1 {
            return None;
        }
        let earlier = declarations.iter().find(|span| **span != declarations[newest])?;
        let own = Name { text: name.text.clone(), span: declarations[newest] };
        self.findings.push(
            shadowed(&own, *earlier, format!("`{name}` also has a meaning in the base"))
                .also(name.span, "this could mean either")
                .help("rename yours, or write the test out, as in `INPUT == MEMBER`"),
        );
        Some(newest)
    }

    /// A name that stands as a condition, and is both a declared value and a member.
    fn value_or_member(&mut self, name: &Name, introduced: Span) -> Typed {
        let meanings = self.bare_meanings(name);
        let members = meanings.iter().map(|meaning| self.meaning_span(*meaning));
        let declarations: Vec<Span> = members.chain([introduced]).collect();
        let layer_of = |span: &Span| self.merged.layer_of(*span);
        if declarations.iter().any(|member| layer_of(member) > layer_of(&introduced))
            && let Some(newest) = self.newest(name, &declarations)
        {
            return self.member_condition(meanings[newest], name.span);
        }
        let Some(typed) = self.declared_value(name) else { return Typed::Bad };
        if !self.is_condition_like(&typed) || self.newest(name, &declarations).is_some() {
            return typed;
        }
        let test = if typed.ty() == Some(Type::Flag) { "== yes" } else { "!= none" };
        self.ambiguous(name, vec![format!("{name} {test}")])
    }

    fn member_condition(&mut self, (input, member): (InputId, u32), span: Span) -> Typed {
        if let Some(kind) = self.program[input].ty.kind() {
            self.refer(span, Symbol::Member(kind, member));
        }
        self.refer(span, Symbol::Input(input));
        Typed::One(Type::Flag, self.input_has(input, member, span))
    }

    /// The long way to write a member's bare name.
    pub(super) fn member_test(&self, input: InputId, member: &Name) -> String {
        let input = &self.program[input];
        match input.ty {
            InputType::Set(_) => format!("{member} in {}", input.name),
            _ => format!("{} == {member}", input.name),
        }
    }

    /// Whether an expression is made of bare members, so that its context decides what it means.
    pub(super) fn is_open(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Name(name) => self.is_member_word(name) || self.alias(name).is_some(),
            ExprKind::Set(items) => items.iter().all(|item| self.is_open(item)),
            ExprKind::If { then, otherwise, .. } => self.is_open(then) && self.is_open(otherwise),
            _ => false,
        }
    }

    pub(super) fn is_member_word(&self, name: &Name) -> bool {
        let is_bound = self.scope.binders.iter().any(|(binder, ..)| *binder == name.text);
        !is_bound
            && self.declared(name).is_none()
            && !["value", "yes", "no"].contains(&name.text.as_str())
    }

    /// For `let home = plains`, the member.
    fn alias(&self, name: &Name) -> Option<&'a Name> {
        let Definition::Let(binding) = &self.declared(name)?.1.definition else { return None };
        binding.value.as_name().filter(|member| {
            self.declared(member).is_none() && !self.visible_members(member).is_empty()
        })
    }

    pub(super) fn member_constant(&mut self, kind: KindId, member: u32, span: Span) -> Typed {
        let ty = self.member_type(kind, member == self.program[kind].none);
        Typed::One(ty, self.constant(Scalar::whole(member.into()), span))
    }

    pub(super) fn name(&mut self, name: &Name, hint: Option<Type>) -> Typed {
        let span = name.span;
        if let Some(&(_, kind, member)) =
            self.scope.binders.iter().rev().find(|(binder, ..)| *binder == name.text)
        {
            return self.member_constant(kind, member, span);
        }
        if let Some(Type::Member { kind, .. } | Type::Set(kind)) = hint {
            let member = self.alias(name).unwrap_or(name);
            let fits = self.visible_members(member).iter().any(|(owner, _)| *owner == kind);
            match hint {
                Some(Type::Set(_)) if name.text == "none" => return self.set_of(kind, &[], span),
                _ if name.text == "none" => {
                    return self.member_constant(kind, self.program[kind].none, span);
                }
                _ if fits => {
                    if member.span != span {
                        self.declared_value(name);
                    }
                    return self
                        .member(kind, member)
                        .map_or(Typed::Bad, |member| self.member_constant(kind, member, span));
                }
                _ if self.is_member_word(name) => {
                    if self.visible_members(name).is_empty() && self.near_value(name, kind) {
                        return self.unknown(name, None);
                    }
                    self.member(kind, name);
                    return Typed::Bad;
                }
                _ => {}
            }
        }
        match name.text.as_str() {
            "yes" | "no" => Typed::One(Type::Flag, self.flag(name.text == "yes", span)),
            "value" if let Some(turns) = self.scope.earlier_turns => {
                Typed::One(Type::Number, turns)
            }
            "value" if self.scope.has_running_value => {
                Typed::One(Type::Number, self.push(Node::Running, span))
            }
            "value" => {
                let help = "it is the result so far, in a rule's stages, or in a patch of an \
                            action that has a `takes`; elsewhere read the rule by its name";
                let finding = Finding::new(Code::UnknownName, span, "`value` has no meaning here");
                self.fail(finding.help(help))
            }
            _ => match self.declared(name) {
                Some((_, value))
                    if hint == Some(Type::Flag) && !self.bare_meanings(name).is_empty() =>
                {
                    self.value_or_member(name, value.introduced)
                }
                _ => self.declared_value(name).unwrap_or_else(|| self.bare_member(name, hint)),
            },
        }
    }

    /// Whether a misspelling is nearer to a declared name than to any member of the expected type.
    fn near_value(&self, name: &Name, kind: KindId) -> bool {
        let candidates =
            self.program[kind].member_names().chain(self.merged.values.keys().map(String::as_str));
        !self.findings.is_full()
            && crate::diagnostic::closest(&name.text, candidates)
                .is_some_and(|near| self.program.member_named(kind, near).is_none())
    }

    fn declared_value(&mut self, name: &Name) -> Option<Typed> {
        let (index, value) = self.declared(name)?;
        Some(match (&value.definition, self.inputs.get(self.value_named(name))) {
            (Definition::Input(_), Some(&input)) => {
                self.refer(name.span, Symbol::Input(input));
                self.input(input, name.span)
            }
            _ => match self.demand(Item::Value(index), name.span) {
                Some(place) => self.use_definition(DefId(place as u32), name.span),
                None => Typed::Bad,
            },
        })
    }

    pub(super) fn input(&mut self, id: InputId, span: Span) -> Typed {
        let input = &self.program[id];
        let (slot, slots) = (input.slot(), input.slot_ids());
        match input.ty {
            InputType::Flag => Typed::One(Type::Flag, self.flag_slot(slot, span)),
            InputType::Set(kind) => {
                Typed::Set(kind, slots.map(|slot| self.flag_slot(slot, span)).collect())
            }
            other => Typed::One(other.value_type(), self.push(Node::Slot(slot), span)),
        }
    }

    /// Whether an input is, or holds, this member.
    pub(super) fn input_has(&mut self, input: InputId, member: u32, span: Span) -> ExprId {
        let slot = self.program[input].slot();
        if let InputType::Set(_) = self.program[input].ty {
            return self.flag_slot(crate::model::SlotId(slot.0 + member), span);
        }
        let value = self.push(Node::Slot(slot), span);
        self.is_member(value, member, span)
    }

    fn bare_member(&mut self, name: &Name, hint: Option<Type>) -> Typed {
        let span = name.span;
        let members = self.visible_members(name);
        match (hint, &members[..], &self.bare_meanings(name)[..]) {
            (_, [], _) => self.unknown(name, hint),
            (Some(Type::Flag), _, &[only]) => self.member_condition(only, span),
            (Some(Type::Flag), _, meanings @ [_, _, ..]) => {
                let declarations: Vec<Span> =
                    meanings.iter().map(|meaning| self.meaning_span(*meaning)).collect();
                match self.newest(name, &declarations) {
                    Some(newest) => self.member_condition(meanings[newest], span),
                    None => self.ambiguous(name, Vec::new()),
                }
            }
            (Some(Type::Flag), ..)
                if self.has_bad_input || !self.merged.possibly_declared.is_empty() =>
            {
                Typed::Bad
            }
            (Some(Type::Flag), [(kind, _), ..], []) => {
                let kind = &self.program[*kind].name;
                let finding = Finding::new(
                    Code::NotACondition,
                    span,
                    format!("`{name}` is a member of `{kind}`, but it stands for no input"),
                );
                self.fail(finding.help(format!(
                    "compare something with it, or declare an input of type `{kind}`"
                )))
            }
            (_, &[(kind, member)], _) | (Some(_), &[(kind, member), ..], _) => {
                self.refer(span, Symbol::Member(kind, member));
                self.member_constant(kind, member, span)
            }
            (None, ..) => {
                let spellings: Vec<String> = members
                    .iter()
                    .map(|(kind, _)| format!("{}.{name}", self.program[*kind].name))
                    .collect();
                let finding = Finding::new(
                    Code::AmbiguousName,
                    span,
                    format!("more than one type has a member `{name}`"),
                );
                self.fail(finding.help(format!("write {}", quoted_list(&spellings, "or"))))
            }
        }
    }

    fn ambiguous(&mut self, name: &Name, mut spellings: Vec<String>) -> Typed {
        let mut finding = Finding::new(
            Code::AmbiguousName,
            name.span,
            format!("`{name}` could be a test of more than one input"),
        );
        for (input, _) in self.bare_meanings(name) {
            spellings.push(self.member_test(input, name));
            finding =
                finding.also(self.program[input].name.span, format!("this input can be `{name}`"));
        }
        self.fail(finding.help(format!("write {}", quoted_list(&spellings, "or"))))
    }

    fn names_in_scope(&self, place: Span, hint: Option<Type>) -> Vec<&str> {
        let values = self.merged.values.iter();
        let visible = values.filter(|(_, value)| self.merged.is_visible(value.introduced, place));
        let mut names: Vec<&str> = visible.map(|(name, _)| name.as_str()).collect();
        if hint != Some(Type::Number) {
            names.extend(self.program.kinds.iter().flat_map(|kind| kind.member_names()));
        }
        if self.scope.has_running_value {
            names.extend(["value", ALWAYS, "last"]);
        }
        names.extend(self.scope.binders.iter().map(|(binder, ..)| binder.as_str()));
        names
    }

    pub(super) fn unknown(&mut self, name: &Name, hint: Option<Type>) -> Typed {
        if self.merged.possibly_declared.contains(&name.text) || self.findings.is_full() {
            return Typed::Bad;
        }
        let error = |message: String| Finding::new(Code::UnknownName, name.span, message);
        let unknown = error(format!("nothing is called `{name}`"));
        let owner = self.program.inputs.iter().find(|input| {
            input.ty.kind().is_some_and(|kind| {
                self.program[kind].columns.iter().any(|column| column.name.text == name.text)
            })
        });
        let after_times =
            name.text.strip_prefix('x').filter(|rest| self.merged.values.contains_key(*rest));
        let finding = if let Some(kind) = self.program.kind_named(&name.text) {
            let input = self.program.inputs.iter().find(|input| input.ty.kind() == Some(kind));
            error(format!("`{name}` is a type, not a value")).help(
                input.map_or("name one of its members".to_owned(), |input| {
                    format!("did you mean the input `{}`?", input.name)
                }),
            )
        } else if self.merged.actions.contains_key(&name.text) {
            error(format!("`{name}` is an action, not a value"))
                .help(format!("read a part of it, such as `{name}.available`"))
        } else if let Some(input) = owner {
            unknown
                .help(format!("it is a column; read it as `{}.{name}`", input.name))
                .fix(name.span, format!("{}.{name}", input.name))
        } else if let Some(whole) = self.merged.shadows.of_base(&name.text) {
            unknown.help(format!("the base's own name goes in quotes, as in `\"{whole}\"`"))
        } else if let Some(factor) = after_times {
            unknown
                .help(format!("to multiply by `{factor}`, leave a space: `x {factor}`"))
                .fix(name.span, format!("x {factor}"))
        } else if let Some(word) = [("true", "yes"), ("false", "no")]
            .iter()
            .find(|(wrong, _)| name.text.eq_ignore_ascii_case(wrong))
        {
            unknown
                .help(format!("a flag is `yes` or `no`; write `{}`", word.1))
                .certain_fix(name.span, word.1)
        } else {
            unknown
                .suggest(&name.text, self.names_in_scope(name.span, hint))
                .or_help("declare it with `input` or `let`; nothing is declared by being used")
        };
        self.fail(finding)
    }
}
