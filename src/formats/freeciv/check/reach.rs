//! The techs, buildings, units and governments that no game can get, and the techs that give nothing.

use rustc_hash::FxHashSet;

use super::Check;
use super::techs::{NEEDS, is_removed};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::import::model::{Range, Requirement, Subject};
use crate::objects::{Graph, Need, Object, Reach, Text};

/// The keys whose names a player starts with.
const GIFTS: [&str; 7] = [
    "global_init_techs",
    "global_init_buildings",
    "init_techs",
    "init_buildings",
    "init_units",
    "init_government",
    "default_government",
];

/// Whether the server hands the unit out: at the start, from huts, or to barbarians.
fn has_given_role(unit: &Object) -> bool {
    let is_given = |role: &str| {
        role.ends_with("startunit")
            || ["hut", "barbarian", "partisan"].iter().any(|it| role.starts_with(it))
    };
    unit.texts("roles").iter().any(|role| is_given(&role.to_lowercase()))
}

impl<'a> Check<'a> {
    pub(super) fn reach(&mut self) {
        let (objects, mut reach) = (self.objects, Reach::default());
        let givers =
            ["options", "nation", "compatibility"].into_iter().flat_map(|kind| objects.of(kind));
        let gifts = givers.flat_map(|it| GIFTS.into_iter().flat_map(|key| it.texts(key)));
        let given: FxHashSet<String> = gifts.map(|name| name.to_lowercase()).collect();
        let techs = objects.graph("tech", &NEEDS);
        for (kind, verb) in [
            ("tech", "learnt"),
            ("building", "built"),
            ("unit_type", "built"),
            ("government", "chosen"),
        ] {
            for object in objects
                .of(kind)
                .iter()
                .filter(|it| !given.contains(&it.title().to_lowercase()) && !has_given_role(it))
            {
                reach.add(object, verb, self.needs(object, &techs));
            }
        }
        reach.findings().into_iter().for_each(|finding| self.log.warns(finding));
        self.dead_ends();
    }

    fn by_key(&self, object: &Object, key: &str, kind: &str) -> Option<Need<'a>> {
        Some(Need::any_of(object.text(key)?.span, vec![self.named_by(object, key, kind)?]))
    }

    fn needs(&self, object: &'a Object, techs: &Graph) -> Vec<Need<'a>> {
        if object.kind == "tech" {
            // One that is its own root is meant to be given by a script.
            let is_given = object.text("root_req").is_some_and(|root| root.is(object.title()));
            let keys = NEEDS.into_iter().chain(["root_req"]).filter(|_| !is_given);
            let mut needs: Vec<Need> =
                keys.filter_map(|key| self.by_key(object, key, "tech")).collect();
            if let Some(root) = object.text("root_req").filter(|it| {
                !is_removed(object) && self.objects.named("tech", it).is_some_and(is_removed)
            }) {
                needs.push(Need::never(
                    root.span,
                    format!("`{root}` is taken out of this ruleset"),
                    "name another tech",
                ));
            }
            return needs;
        }
        let rows = self.list(object, "reqs");
        let keyed = [("tech_req", "tech"), ("impr_req", "building"), ("gov_req", "government")];
        let mut needs: Vec<Need> =
            keyed.into_iter().filter_map(|(key, kind)| self.by_key(object, key, kind)).collect();
        needs.extend(rows.iter().filter(|row| row.present).filter_map(|row| {
            let kind = match row.subject {
                Subject::Tech(_) => "tech",
                Subject::Building(_) if row.range != Range::Local => "building",
                Subject::Government(_) => "government",
                _ => return None,
            };
            Some(Need::any_of(row.span, vec![self.objects.named(kind, &row.name)?]))
        }));
        if let Some(obstacle) = self.obstacle(rows) {
            let why = if obstacle.other.is_some() {
                "its requirements can't all hold".to_owned()
            } else {
                obstacle.why
            };
            needs.push(Need::never(obstacle.span, why, "correct this row, or remove it"));
        }
        needs.extend(self.obsolescence(object, techs));
        needs
    }

    /// The places of the techs that something needs, if it needs nothing but techs.
    fn techs_of(&self, object: &Object) -> (Vec<usize>, bool) {
        let rows = self.list(object, "reqs");
        let is_tech = |row: &&Requirement| {
            row.present && row.range == Range::Player && matches!(row.subject, Subject::Tech(_))
        };
        let names = rows
            .iter()
            .filter(is_tech)
            .map(|row| row.name.as_str())
            .chain(object.text("tech_req").map(Text::as_str));
        let has_other = ["impr_req", "gov_req"]
            .iter()
            .any(|key| object.text(key).is_some_and(|it| !it.is("None")));
        let places = names.filter_map(|name| self.objects.position("tech", name)).collect();
        (places, !has_other && rows.iter().all(|row| is_tech(&row)))
    }

    fn obsolescence(&self, object: &Object, techs: &Graph) -> Option<Need<'a>> {
        let (own, _) = self.techs_of(object);
        let is_known = |tech: usize| own.iter().any(|own| techs.leads(*own, tech));
        let help = "name a later one";
        if object.kind == "unit_type" {
            let (name, next) =
                (object.text("obsolete_by")?, self.named_by(object, "obsolete_by", "unit_type")?);
            let (needed, is_all) = self.techs_of(next);
            let is_built = |it: &Object| {
                !["NoBuild", "BarbarianOnly", "Unique"]
                    .iter()
                    .any(|flag| super::has_word(it, "flags", flag))
            };
            let why = format!("`{name}` makes it obsolete by the time that its own tech is known");
            return (is_all
                && is_built(next)
                && is_built(object)
                && needed.into_iter().all(is_known))
            .then(|| Need::never(name.span, why, help));
        }
        let row = self.list(object, "obsolete_by").iter().find(|row| {
            let is_tech = row.present && matches!(row.subject, Subject::Tech(_));
            is_tech && self.objects.position("tech", &row.name).is_some_and(is_known)
        })?;
        Some(Need::never(
            row.span,
            format!("`{}` makes it obsolete by the time that its own tech is known", row.name),
            help,
        ))
    }

    fn dead_ends(&mut self) {
        let objects = self.objects;
        if !objects.vocabulary("unit_type").is_known() || !objects.starts.contains_key("styles") {
            return;
        }
        let mut named = FxHashSet::default();
        for object in objects.iter().filter(|it| it.kind != "nation") {
            let others = object
                .fields
                .iter()
                .filter(|field| !["name", "rule_name"].contains(&field.key.as_str()));
            let mut note =
                |text: &Text| _ = (text.len() < 100).then(|| named.insert(text.to_lowercase()));
            others.for_each(|field| field.value.each_text(&mut note));
        }
        for tech in objects.of("tech").iter().filter(|it| !is_removed(it)) {
            let has_flag = tech.texts("flags").iter().any(|flag| !flag.is_empty());
            if !has_flag && !named.contains(&tech.title().to_lowercase()) {
                let message = format!(
                    "`{}` leads to nothing: no tech, unit, building or effect names it",
                    tech.title()
                );
                let finding = Finding::new(Code::NoEffect, tech.place(), message);
                self.log.warns(finding.help("require it somewhere; if a script uses it, write `; allow(no_effect)` above this line"));
            }
        }
    }
}
