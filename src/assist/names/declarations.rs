//! The names in declarations, grids, settings and manifests.

use super::{Reader, Scope, Usage};
use crate::load::manifest::Manifest;
use crate::model::{DEFAULT_RULE, KindId, Type, parse_word};
use crate::source::{Name, Span};
use crate::syntax::ast::{
    Action, ActionLine, Cell, CellKind, Declaration, Definition, Edit, Grid, Need, Never, Relative,
    RuleLine, Setting, Stage, TypeRef,
};

fn members_of(kind: &str) -> Scope {
    Scope::Members { kind: kind.to_owned() }
}

impl<'a> Reader<'a> {
    pub(super) fn declaration(&mut self, declaration: &'a Declaration) {
        use Usage::{Declares, Refers};
        match declaration {
            Declaration::Extends { .. } | Declaration::Assignment(_) | Declaration::Bad(_) => {}
            Declaration::Enum { name, members } => self.members(name, Declares, members),
            Declaration::AddMembers { name, members } => self.members(name, Refers, members),
            Declaration::Table(grid) => {
                self.note(&grid.table, Scope::Types, Declares);
                self.grid(grid, Declares, Declares);
            }
            Declaration::Columns(grid) => {
                self.note(&grid.table, Scope::Types, Refers);
                self.grid(grid, Declares, Refers);
            }
            Declaration::AddRows(grid) => {
                self.note(&grid.table, Scope::Types, Refers);
                self.grid(grid, Refers, Declares);
            }
            Declaration::RemoveMembers { name, .. } => self.note(name, Scope::Types, Refers),
            Declaration::PatchRows(grid) | Declaration::RemoveRows(grid) => {
                self.note(&grid.table, Scope::Types, Refers);
                self.grid(grid, Refers, Refers);
            }
            Declaration::PatchRule { name, edits } => {
                self.note(name, Scope::Values, Refers);
                edits.iter().for_each(|edit| self.edit(&name.text, edit));
            }
            Declaration::PatchAction { name, lines } => self.patch_action(name, lines),
            Declaration::Define(definition) => self.definition(definition, Declares),
            Declaration::Replace(definition) => self.definition(definition, Refers),
            Declaration::Default { name, value } => {
                self.note(name, Scope::Values, Refers);
                self.cell(value, self.kind_of_input(name));
            }
            Declaration::RemoveNever(label) => self.note(label, Scope::Nevers, Refers),
            Declaration::RemoveAction(name) => _ = self.action_name(name, Refers),
            Declaration::Expect(expect) => {
                self.expression(&expect.condition);
                expect.settings.iter().for_each(|setting| self.setting(setting));
            }
            Declaration::Always(claim) => self.expression(claim),
        }
    }

    fn members(&mut self, kind: &Name, usage: Usage, members: &[Name]) {
        self.note(kind, Scope::Types, usage);
        for member in members {
            self.note(member, members_of(&kind.text), Usage::Declares);
        }
    }

    fn grid(&mut self, grid: &Grid, columns: Usage, rows: Usage) {
        let (program, table) = (self.program, &grid.table.text);
        let own = program.kind_named(table);
        let grid_name = grid.name.as_ref().map(|name| name.text.clone());
        if let Some(name) = &grid.name {
            self.note(name, Scope::Grids { table: table.clone() }, columns);
        }
        // The type whose members each column's cells name.
        let mut kinds = Vec::new();
        for column in grid.header.iter().flatten() {
            if (columns, rows) == (Usage::Refers, Usage::Declares) && column.name.text == "like" {
                kinds.push(own);
                continue;
            }
            let scope = Scope::Columns { table: table.clone(), grid: grid_name.clone() };
            self.note(&column.name, scope, columns);
            column.ty.iter().for_each(|ty| _ = self.type_name(ty));
            let mut all = own.iter().flat_map(|own| &program[*own].columns);
            let checked =
                all.find(|one| one.name.text == column.name.text && one.grid == grid_name);
            kinds.push(match checked.and_then(|column| column.ty) {
                Some(Type::Member { kind, .. } | Type::Set(kind)) => Some(kind),
                _ => None,
            });
        }
        for row in &grid.rows {
            if rows == Usage::Declares {
                self.note(&row.member, members_of(table), rows);
            } else {
                self.member(&row.member, own);
            }
            for (index, cell) in row.cells.iter().flatten().enumerate() {
                self.cell(cell, kinds.get(index).copied().flatten());
            }
        }
    }

    fn cell(&mut self, cell: &Cell, kind: Option<KindId>) {
        match &cell.kind {
            CellKind::Names(names) => names.iter().for_each(|name| self.member(name, kind)),
            CellKind::Relative(Relative::Members { added, removed }) => {
                added.iter().chain(removed).for_each(|name| self.member(name, kind))
            }
            CellKind::Blank
            | CellKind::Keep
            | CellKind::Number(_)
            | CellKind::Signed(..)
            | CellKind::Relative(Relative::Number(_))
            | CellKind::Bad => {}
        }
    }

    /// A word in a place that takes a member, of this type if that is known.
    fn member(&mut self, name: &Name, kind: Option<KindId>) {
        match kind {
            Some(kind) if self.program.member_named(kind, &name.text).is_some() => {
                self.note(name, members_of(&self.program[kind].name.text), Usage::Refers)
            }
            Some(_) => {}
            None if ["yes", "no"].contains(&name.text.as_str()) => {}
            None => self.any_member(name),
        }
    }

    fn type_name(&mut self, ty: &TypeRef) -> Option<KindId> {
        let (TypeRef::Named { name, .. } | TypeRef::Set(name)) = ty else { return None };
        let kind = self.program.kind_named(&name.text)?;
        self.note(name, Scope::Types, Usage::Refers);
        Some(kind)
    }

    fn kind_of_input(&self, name: &Name) -> Option<KindId> {
        self.program[self.program.input_named(&name.text)?].ty.kind()
    }

    fn definition(&mut self, definition: &'a Definition, usage: Usage) {
        match definition {
            Definition::Input(input) => {
                self.note(&input.name, Scope::Values, usage);
                let kind = self.type_name(&input.ty);
                input.default.iter().for_each(|default| self.cell(default, kind));
            }
            Definition::Let(binding) => {
                self.note(&binding.name, Scope::Values, usage);
                self.expression(&binding.value);
            }
            Definition::Rule(rule) => {
                self.note(&rule.name, Scope::Values, usage);
                rule.per.iter().for_each(|per| self.note(per, Scope::Values, Usage::Refers));
                rule.bounds.iter().for_each(|bound| self.expression(&bound.operand));
                self.steps(&rule.name.text, &rule.steps);
            }
            Definition::Never(Never { label, condition, .. }) => {
                label.iter().for_each(|label| self.note(label, Scope::Nevers, usage));
                self.expression(condition);
            }
            Definition::Action(action) => self.action(action, usage),
        }
    }

    fn action(&mut self, action: &'a Action, usage: Usage) {
        let family = self.action_name(&action.name, usage);
        if let Some(per) = &action.per {
            self.note(&per.table, Scope::Types, Usage::Refers);
            self.bind(&per.binder);
            per.filter.iter().for_each(|filter| self.expression(filter));
        }
        action.needs.iter().for_each(|need| self.need(&family, need));
        action.takes.iter().for_each(|turns| self.expression(turns));
        action.sets.iter().for_each(|change| self.change(change));
        self.binders.clear();
    }

    fn patch_action(&mut self, name: &Name, lines: &'a [ActionLine]) {
        let family = self.action_name(name, Usage::Refers);
        // A patch reads the name that its action's `per` gives.
        let layers = self.loaded.stack.layers[..=self.loaded.stack.layer_of(name.span)].iter();
        for declaration in layers.flat_map(|layer| &layer.declarations) {
            if let Declaration::Define(Definition::Action(action))
            | Declaration::Replace(Definition::Action(action)) = declaration
                && (action.name.text == family || action.name.text == name.text)
            {
                self.binders = action.per.iter().map(|per| &per.binder).collect();
            }
        }
        for line in lines {
            match line {
                ActionLine::Needs(need) => self.need(&family, need),
                ActionLine::Takes(turns) => self.expression(turns),
                ActionLine::Sets(change) => self.change(change),
                ActionLine::Remove(label) => {
                    self.note(label, Scope::Needs { action: family.clone() }, Usage::Refers)
                }
                ActionLine::Bad(_) => {}
            }
        }
        self.binders.clear();
    }

    fn need(&mut self, action: &str, need: &'a Need) {
        if let Some(label) = &need.label {
            self.note(label, Scope::Needs { action: action.to_owned() }, Usage::Declares);
        }
        self.expression(&need.condition);
    }

    /// For a name such as `sow_wheat`, the action with `per` that makes it, and that one's type.
    pub(super) fn family_of(&self, name: &str) -> Option<(&'a str, &'a str)> {
        self.families.iter().copied().find(|(family, kind)| {
            let member = name.strip_prefix(family).and_then(|rest| rest.strip_prefix('_'));
            let known = self.program.kind_named(kind).zip(member);
            known.is_some_and(|(kind, member)| self.program.member_named(kind, member).is_some())
        })
    }

    /// Gives the name of the action as it is declared.
    pub(super) fn action_name(&mut self, name: &Name, usage: Usage) -> String {
        let Some((family, kind)) = self.family_of(&name.text) else {
            self.note(name, Scope::Actions, usage);
            return name.text.clone();
        };
        self.note_part(name, 0..family.len(), Scope::Actions, Usage::Refers);
        self.note_part(name, family.len() + 1..name.text.len(), members_of(kind), Usage::Refers);
        family.to_owned()
    }

    fn edit(&mut self, rule: &str, edit: &'a Edit) {
        let stages = Scope::Stages { rule: rule.to_owned() };
        match edit {
            Edit::Replace(target, steps)
            | Edit::Before(target, steps)
            | Edit::After(target, steps) => {
                self.note(target, stages, Usage::Refers);
                self.steps(rule, steps);
            }
            Edit::Remove(target) => self.note(target, stages, Usage::Refers),
            Edit::Add(steps) => self.steps(rule, steps),
        }
    }

    fn steps(&mut self, rule: &str, steps: &'a [RuleLine]) {
        RuleLine::walk(steps, &mut |step| {
            let mut usage = Usage::Declares;
            match step {
                RuleLine::Stage(stage) => usage = self.stage(stage),
                RuleLine::Group { branches, .. } => {
                    let conditions = branches.iter().flat_map(|branch| &branch.condition);
                    conditions.for_each(|condition| self.expression(condition));
                }
                RuleLine::Never(never) => self.expression(&never.condition),
                RuleLine::Bad(_) => {}
            }
            if let Some(name) = step.name() {
                self.note(name, Scope::Stages { rule: rule.to_owned() }, usage);
            }
        });
    }

    /// Says how the stage comes by its name.
    fn stage(&mut self, stage: &'a Stage) -> Usage {
        let before = self.names.mentions.len();
        stage.subject.iter().for_each(|subject| self.expression(subject));
        let is_named = stage.label.is_some() || self.names.mentions.len() > before;
        let operand = stage.operation.iter().map(|operation| &operation.operand);
        for expr in operand.chain(&stage.addend).chain(&stage.list).chain(&stage.condition) {
            self.expression(expr);
        }
        if is_named { Usage::Declares } else { Usage::Keyword }
    }

    fn setting(&mut self, setting: &Setting) {
        let (program, name) = (self.program, &setting.name);
        match (&setting.value, program.resolve(setting)) {
            (Some(cell), _) => {
                self.note(name, Scope::Values, Usage::Refers);
                self.cell(cell, self.kind_of_input(name));
            }
            (None, Ok((input, _))) if program[input].ty.kind().is_some() => {
                self.member(name, program[input].ty.kind())
            }
            (None, _) if self.values.contains(name.text.as_str()) => {
                self.note(name, Scope::Values, Usage::Refers)
            }
            (None, _) => self.any_member(name),
        }
    }

    pub(super) fn manifest(&mut self, manifest: &Manifest) {
        let program = self.program;
        let rule = program.definition_named(DEFAULT_RULE);
        let goods = rule.and_then(|rule| program[program[rule].per()?].ty.kind());
        if goods.is_some() {
            for good in manifest.vocabulary.goods.values().flatten() {
                self.unquoted(good).iter().for_each(|good| self.member(good, goods));
            }
        }
        for row in &manifest.page.rows {
            self.unquoted(row).iter().for_each(|row| self.note(row, Scope::Values, Usage::Refers));
        }
        let phrases = manifest.vocabulary.words.values().chain(&manifest.page.controls);
        for phrase in phrases {
            let Some(Name { text, span }) = self.unquoted(phrase) else { continue };
            let mut start = span.range().start;
            for piece in text.split_inclusive(char::is_whitespace) {
                let word = piece.trim_end();
                let settings = parse_word(word, Span::new(span.file, start..start + word.len()));
                settings.iter().for_each(|setting| self.setting(setting));
                start += piece.len();
            }
        }
    }

    /// A manifest's text with its exact place. Text that is written with escapes has none.
    fn unquoted(&mut self, text: &Name) -> Option<Name> {
        let Some(at) = self.loaded.sources().text(text.span).find(&text.text) else {
            let words = text.text.split([' ', '\t', '\n', '=', '+', '"']);
            let unclear = words.map(|word| Name { text: word.to_owned(), span: text.span });
            self.names.unclear.extend(unclear);
            return None;
        };
        let start = text.span.range().start + at;
        let span = Span::new(text.span.file, start..start + text.text.len());
        Some(Name { text: text.text.clone(), span })
    }
}
