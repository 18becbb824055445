//! The text of an effect's section.

use super::requirements::Row;
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::files::printing::quoted;
use crate::formats::freeciv::import::model::EffectType;

#[derive(Clone)]
pub struct NewEffect {
    pub ty: EffectType,
    pub value: i64,
    pub rows: Vec<Row>,
}

impl NewEffect {
    /// Whether only their values may differ.
    pub fn applies_with(&self, other: &NewEffect) -> bool {
        self.ty == other.ty
            && self.rows.len() == other.rows.len()
            && self.rows.iter().all(|row| other.rows.contains(row))
    }

    /// Without the heading, and laid out as the shipped rulesets are.
    pub fn text(&self, dialect: Dialect) -> String {
        let mut text = format!("type    = {}\nvalue   = {}\n", quoted(self.ty.name()), self.value);
        if self.rows.is_empty() {
            return text;
        }
        let has_negation = self.rows.iter().any(|row| !row.present);
        let last_column = if has_negation { ", \"present\"" } else { "" };
        text += &format!("reqs    =\n    {{ \"type\", \"name\", \"range\"{last_column}\n");
        for Row { kind, name, range, present } in &self.rows {
            let mut cells = [kind, name, range.word(dialect)].map(quoted).to_vec();
            if has_negation {
                cells.push((if *present { "TRUE" } else { "FALSE" }).to_owned());
            }
            text += &format!("      {}\n", cells.join(", "));
        }
        text + "    }\n"
    }
}
