//! What the server asks of the enablers of actions.

use super::tables::{Row, TABLES};
use super::{Check, has_word};
use crate::diagnostic::{Code, Finding, list};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::import::model::{Range, Requirement, Subject, relation_rules_out};
use crate::objects::{Object, number};

const TARGET: &str = "target_reqs";

/// Whether a row of an enabler leaves no doubt that the required one holds.
fn implies(row: &Requirement, Row(_, kind, name, present): &Row, dialect: Dialect) -> bool {
    if row.kind.name != *kind {
        return false;
    }
    let opposite =
        Requirement { name: name.clone(), present: !present, range: Range::Local, ..row.clone() };
    match (kind.as_str(), row.subject) {
        _ if row.is_named(name) && row.present == *present => true,
        ("DiplRel" | "DiplRelTileOther", _) => {
            (row.present && relation_rules_out(row, &opposite))
                || (opposite.present && relation_rules_out(&opposite, row))
        }
        ("MinMoveFrags", Subject::Threshold(..)) => row.present,
        // From 3.2 the server knows that a city's own tile is claimed.
        ("CityTile", _) if dialect >= Dialect::V32 && *present => {
            name == "Claimed" && row.is_named("Center") && row.present
        }
        ("CityTile", _) if dialect >= Dialect::V32 => {
            name == "Center" && row.is_named("Claimed") && !row.present
        }
        _ => false,
    }
}

impl Check<'_> {
    pub(super) fn enablers(&mut self) {
        for enabler in
            self.objects.of("enabler").iter().filter(|_| self.is_known()).collect::<Vec<_>>()
        {
            let relation = self
                .list(enabler, TARGET)
                .iter()
                .find(|row| row.kind.name == "DiplRel" && row.range == Range::Local);
            if let Some(span) = relation.map(|row| row.span) {
                self.refuse(
                    span,
                    "a target can't have a `DiplRel` at `Local` range",
                    "move the row to `actor_reqs`",
                );
            }
            if enabler.text("action").is_some_and(|it| it.is("Disband Unit"))
                && !self.list(enabler, TARGET).is_empty()
            {
                self.refuse(
                    enabler.place_of(TARGET),
                    "this action has no target",
                    "remove this list",
                );
            }
            self.obligations(enabler);
        }
    }

    /// Whether a row names a terrain, unit or class that has the required trait.
    fn names_one_with(&self, row: &Requirement, Row(_, kind, name, present): &Row) -> bool {
        let named =
            |kind: &str| self.objects.named(kind, &row.name).filter(|_| row.present && *present);
        let holder = match (kind.as_str(), row.subject) {
            ("TerrainAlter", Subject::Terrain(_)) => {
                let time = if name == "CanMine" { "mining_time" } else { "irrigation_time" };
                return named("terrain").is_some_and(|it| number(it.integer(time)) > 0);
            }
            ("UnitFlag", Subject::Unit(_)) => named("unit_type"),
            ("UnitClassFlag", Subject::Unit(_)) => {
                named("unit_type").and_then(|it| self.named_by(it, "class", "unit_class"))
            }
            ("UnitClassFlag", Subject::Class(_)) => named("unit_class"),
            _ => None,
        };
        holder.is_some_and(|it| has_word(it, "flags", name))
    }

    fn obligations(&mut self, enabler: &Object) {
        let Some(action) = enabler.text("action") else { return };
        let format = self
            .objects
            .of("datafile")
            .iter()
            .find(|it| Some(it.span.file) == self.objects.starts.get("game").map(|it| it.file));
        if self.dialect == Dialect::V30
            && format.is_none_or(|it| number(it.integer("format_version")) < 10)
        {
            return;
        }
        for obligation in TABLES.obligations.iter().filter(|it| it.dialects.contains(&self.dialect))
        {
            let is_met = |wanted: &'static Row| {
                self.list(enabler, &wanted.0).iter().any(|row| {
                    implies(row, wanted, self.dialect) || self.names_one_with(row, wanted)
                })
            };
            if !obligation.actions.iter().any(|it| action.is(it))
                || obligation.any_of.iter().any(is_met)
            {
                continue;
            }
            let asked = |Row(_, kind, name, present): &Row| {
                format!("{}`{kind}` `{name}`", if *present { "" } else { "no " })
            };
            let row = |Row(key, kind, name, present): &Row| {
                let present = if *present { "TRUE" } else { "FALSE" };
                let is_tile = self.dialect >= Dialect::V32
                    && ["Terrain", "CityTile", "MaxUnits"].iter().any(|it| kind.starts_with(it));
                format!(
                    "`\"{kind}\", \"{name}\", \"{}\", {present}` to `{key}`",
                    if is_tile { "Tile" } else { "Local" }
                )
            };
            let [asked, rows] = [&asked as &dyn Fn(&Row) -> String, &row]
                .map(|it| list(&obligation.any_of.iter().map(it).collect::<Vec<_>>(), "or"));
            let finding = Finding::new(
                Code::GameValue,
                action.span,
                format!("every enabler of `{action}` must require {asked}"),
            );
            self.log.refused(finding.help(format!("add the row {rows}")));
        }
    }
}
