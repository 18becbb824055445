//! The names in expressions. The checker has the last word; the rest is for text that it never saw.

use super::{Reader, Scope, Thing, Usage, symbols_named};
use crate::model::Symbol;
use crate::source::{Name, Span};
use crate::syntax::ast::{Change, Expr, ExprKind};

impl<'a> Reader<'a> {
    pub(super) fn expression(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Number(_) | ExprKind::Bad => {}
            ExprKind::Name(name) => self.bare_name(name),
            ExprKind::Field(owner, field) => self.field(owner, field),
            ExprKind::Index(owner, index) => {
                // The checker notes the columns that it may pick just past the `]`.
                let end = expr.span.range().end;
                let columns = self.resolved.get(&Span::new(expr.span.file, end..end));
                let scope = columns.map(|columns| Thing::of(self.program, columns[0]).scope);
                self.row(owner, scope);
                self.expression(index);
            }
            ExprKind::Not(inner) | ExprKind::Negate(inner) => self.expression(inner),
            ExprKind::Binary(_, left, right)
            | ExprKind::And(left, right)
            | ExprKind::Or(left, right)
            | ExprKind::In(left, right)
            | ExprKind::Range(left, right) => {
                self.expression(left);
                self.expression(right);
            }
            ExprKind::Call(_, items) | ExprKind::Set(items) => {
                items.iter().for_each(|item| self.expression(item))
            }
            ExprKind::If { condition, then, otherwise } => {
                [condition, then, otherwise].into_iter().for_each(|part| self.expression(part))
            }
            ExprKind::Match(subject, arms) => {
                self.expression(subject);
                for arm in arms {
                    arm.patterns.iter().chain([&arm.value]).for_each(|part| self.expression(part));
                }
            }
            ExprKind::Over(over) => {
                self.expression(&over.domain);
                self.bind(&over.binder);
                over.filter.iter().chain([&over.body]).for_each(|part| self.expression(part));
                self.binders.pop();
            }
            ExprKind::With(body, changes) => {
                self.expression(body);
                changes.iter().for_each(|change| self.change(change));
            }
        }
    }

    pub(super) fn bind(&mut self, binder: &'a Name) {
        self.note(binder, Scope::Binder(binder.span), Usage::Declares);
        self.binders.push(binder);
    }

    pub(super) fn change(&mut self, change: &'a Change) {
        self.note(&change.input, Scope::Values, Usage::Refers);
        self.expression(&change.value);
    }

    /// What the checker took a word for. A bare member also reads its input, whose name it is not.
    fn checked(&self, name: &Name) -> Option<Scope> {
        let things = self.resolved.get(&name.span)?.iter().map(|one| Thing::of(self.program, *one));
        things.into_iter().find(|thing| thing.name == name.text).map(|thing| thing.scope)
    }

    fn bare_name(&mut self, name: &Name) {
        if let Some(binder) = self.binders.iter().rfind(|binder| binder.text == name.text) {
            self.note(name, Scope::Binder(binder.span), Usage::Refers);
        } else if let Some(scope) = self.checked(name) {
            self.note(name, scope, Usage::Refers);
        } else if self.values.contains(name.text.as_str()) {
            self.note(name, Scope::Values, Usage::Refers);
        } else if self.program.members.contains_key(&name.text) {
            self.any_member(name);
        } else if self.program.kind_named(&name.text).is_some() {
            self.note(name, Scope::Types, Usage::Refers);
        }
    }

    pub(super) fn any_member(&mut self, name: &Name) {
        if let Some(scope) = self.only(name, |symbol| matches!(symbol, Symbol::Member(..))) {
            self.note(name, scope, Usage::Refers);
        }
    }

    /// The scope of the one thing of this name and sort. If there are several, the word is unclear.
    fn only(&mut self, name: &Name, is_of_sort: fn(&Symbol) -> bool) -> Option<Scope> {
        let mut symbols = symbols_named(self.program, &name.text);
        symbols.retain(is_of_sort);
        if let [symbol] = symbols[..] {
            return Some(Thing::of(self.program, symbol).scope);
        }
        if !symbols.is_empty() {
            self.names.unclear.push(name.clone());
        }
        None
    }

    fn field(&mut self, owner: &'a Expr, field: &Name) {
        let checked = self.checked(field);
        if checked.is_none()
            && let Some(name) = owner.as_name()
            && !self.values.contains(name.text.as_str())
        {
            if self.actions.contains(name.text.as_str()) || self.family_of(&name.text).is_some() {
                self.action_name(name, Usage::Refers);
                // Its parts are `available`, `turns` and the inputs that it sets.
                if !["available", "turns"].contains(&field.text.as_str()) {
                    self.note(field, Scope::Values, Usage::Refers);
                }
                return;
            }
            if self.program.kind_named(&name.text).is_some() {
                self.note(name, Scope::Types, Usage::Refers);
                return self.note(field, Scope::Members { kind: name.text.clone() }, Usage::Refers);
            }
        }
        let scope =
            checked.or_else(|| self.only(field, |symbol| matches!(symbol, Symbol::Column(..))));
        self.row(owner, scope.clone());
        if let Some(scope) = scope {
            self.note(field, scope, Usage::Refers);
        }
    }

    /// What stands before a column of this scope: a row, and then the grid's name if it has one.
    fn row(&mut self, owner: &'a Expr, columns: Option<Scope>) {
        match (&owner.kind, columns) {
            (ExprKind::Field(row, name), Some(Scope::Columns { table, grid: Some(grid) }))
                if name.text == grid =>
            {
                self.expression(row);
                self.note(name, Scope::Grids { table }, Usage::Refers);
            }
            (ExprKind::Field(_, name), None) => {
                self.names.unclear.push(name.clone());
                self.expression(owner);
            }
            _ => self.expression(owner),
        }
    }
}
