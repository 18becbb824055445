//! One edit, and what it does, in a line.

use crate::analysis::cells::CellId;
use crate::analysis::diff::{Cause, Comparison, Edit, Effect, Example, NEW, OLD, StageEdit, What};
use crate::diagnostic::{Location, short_list};
use crate::model::{DEFAULT_RULE, DefId, Type};

impl Comparison<'_> {
    pub(super) fn place(&self, edit: &Edit) -> Location {
        Location::of(edit.span, self.sides[edit.side].sources)
    }

    /// `plains.food was 4, now 5`.
    fn cell_phrase(&self, [before, after]: &[CellId; 2]) -> String {
        let [old, new] = [OLD, NEW].map(|side| self.sides[side].program);
        let (column, member) =
            (after.column(new), new[after.kind].member_name(after.member as usize));
        let grid = column.grid.as_ref().map_or(String::new(), |grid| format!("{grid}."));
        format!("{member}.{grid}{} was {}, now {}", column.name, before.text(old), after.text(new))
    }

    pub(super) fn idle_cell_phrases(&self) -> Vec<String> {
        self.idle_cells.iter().map(|cells| self.cell_phrase(cells)).collect()
    }

    /// `new stage charter`.
    pub(super) fn edit_phrase(&self, edit: &Edit) -> String {
        match &edit.what {
            What::Cell(cells) => self.cell_phrase(cells),
            What::Member(slot) => {
                let member = self.sides[edit.side].program.set_member(*slot).unwrap_or_default();
                format!("{member} is {}", if edit.side == NEW { "new" } else { "gone" })
            }
            What::Definition(name) => format!("changed {name}"),
            What::Stage(name, StageEdit::Added) => format!("new stage {name}"),
            What::Stage(name, StageEdit::Removed) => format!("removed stage {name}"),
            What::Stage(name, StageEdit::Changed) => format!("changed stage {name}"),
            What::Stage(name, StageEdit::Moved) => format!("moved stage {name}"),
            What::Condition => "changed condition".to_owned(),
        }
    }

    /// `tundra makes 1 shield, not 0`. The settings in `said` have been given already.
    pub(super) fn example_sentence(
        &self,
        pair: [DefId; 2],
        example: &Example,
        said: &[String],
    ) -> String {
        let (program, [old, new]) = (self.sides[NEW].program, self.values(pair, example));
        let (definition, name) = (&program[pair[NEW]], self.name(pair));
        let per = program.layout_input(pair[NEW]);
        let good = per.map(|per| program.show_in(&example.situation, per));
        let mut settings = self.settings(example, &[]);
        let spelled_good = per.map(|per| program.spell(per, &example.situation.get(program, per)));
        settings.retain(|word| Some(word) != spelled_good.as_ref());
        // The tile is named even at its default, so that the sentence has a subject.
        let tile = definition
            .reads
            .iter()
            .find(|input| Some(**input) != per && program[**input].ty.kind().is_some());
        let tile = tile.map(|tile| program.spell(*tile, &example.situation.get(program, *tile)));
        if let Some(tile) = tile.filter(|tile| !tile.contains('=') && !settings.contains(tile)) {
            settings.insert(0, tile);
        }
        let is_said =
            |word: &String| word.split('+').all(|member| said.iter().any(|one| one == member));
        if !said.is_empty() {
            settings.retain(|word| !is_said(word));
        }
        let place = settings.join(" ");
        match good {
            Some(good) if name == DEFAULT_RULE && definition.ty == Type::Number => {
                let subject = if place.is_empty() { "it" } else { &place };
                format!("{subject} makes {new} {good}, not {old}")
            }
            good => {
                let of = good.map_or(String::new(), |good| format!(" of {good}"));
                let at = if place.is_empty() { String::new() } else { format!(", at {place}") };
                format!("{name}{of} is {new}, not {old}{at}")
            }
        }
    }

    pub(super) fn effect_sentence(&self, edit: &Edit, effect: &Effect) -> String {
        let Effect { pair, example, .. } = effect;
        let is_number = self.sides[NEW].program[pair[NEW]].ty == Type::Number;
        let is_named = matches!(edit.what, What::Cell(_) | What::Member(_));
        let mut sentence = if is_named || effect.conditions.is_empty() {
            self.example_sentence(*pair, example, &[])
        } else {
            let conditions = self.conditions(&effect.conditions);
            let amount = self.amount(*pair, if is_number { example.change() } else { example.new });
            format!(
                "{}: {amount}, so {}",
                conditions.join(", "),
                self.example_sentence(*pair, example, &conditions)
            )
        };
        if let Some((least, greatest)) = effect.range.filter(|(least, greatest)| least != greatest)
        {
            sentence +=
                &format!("; {} to {} with other bonuses", least.signed(), greatest.signed());
        }
        if effect.is_shared {
            sentence += "; other changes apply there too";
        }
        sentence
    }

    /// `None` for an edit that has no effect of its own.
    pub(super) fn cause_line(&self, cause: &Cause) -> Option<String> {
        let (first, others) = cause.effects.split_first()?;
        let mut line = self.effect_sentence(&cause.edit, first);
        if !others.is_empty() {
            let names: Vec<&str> = others.iter().map(|effect| self.name(effect.pair)).collect();
            line += &format!("; also changes {}", short_list(&names, 3, "and"));
        }
        Some(format!("{line} ({}; {})", self.edit_phrase(&cause.edit), self.place(&cause.edit)))
    }
}
