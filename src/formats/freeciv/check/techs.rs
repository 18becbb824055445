//! What the server asks of techs, and of those that players start with.

use super::tables::TABLES;
use super::{Check, game};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::import::model::Subject;
use crate::objects::{Object, Text};

pub const NEEDS: [&str; 2] = ["req1", "req2"];

fn is_never(tech: &Object, key: &str) -> bool {
    tech.text(key).is_none_or(|name| name.as_str() == "Never")
}

/// A tech that needs `Never` keeps its section, and is in no game.
pub fn is_removed(tech: &Object) -> bool {
    NEEDS.iter().all(|key| is_never(tech, key))
}

impl<'a> Check<'a> {
    pub(super) fn techs(&mut self) {
        for tech in self.objects.of("tech").iter().filter(|it| !it.is_damaged) {
            self.prerequisites(tech);
            if let Some(class) =
                tech.text("class").filter(|_| !self.objects.of("tech_class").is_empty())
                && let classes = self.objects.vocabulary("tech_class")
                && !classes.admits(class)
                && !class.trim().is_empty()
            {
                self.log.refused(classes.unknown(class, self.log));
            }
            if let Some(message) = tech
                .text("bonus_message")
                .filter(|it| !it.trim().is_empty() && !game::has_one_blank(it))
            {
                self.refuse(
                    message.span,
                    "this message needs one `%s`",
                    "put it where the free tech's name goes",
                );
            }
            let changing = self.list(tech, "research_reqs").iter().find(|row| {
                let is_fixed = TABLES.unchanging.contains(&row.kind.name) && !row.survives;
                self.dialect == Dialect::V30 && !is_fixed || matches!(row.subject, Subject::Tech(_))
            });
            if let Some(span) = changing.map(|row| row.span).filter(|_| self.is_known()) {
                let help = "require only what is settled when the game starts, such as a nation; techs go in `req1` and `req2`";
                self.refuse(span, "`research_reqs` can't hold what changes during a game", help);
            }
        }
    }

    fn prerequisites(&mut self, tech: &Object) {
        let [first, second] = NEEDS.map(|key| is_never(tech, key));
        if first != second {
            let (never, other) = if first { (NEEDS[0], NEEDS[1]) } else { (NEEDS[1], NEEDS[0]) };
            let span = self.objects.slip_for(tech, never).unwrap_or(tech.place_of(never));
            let what = if tech.text(never).is_some() { "is `Never`" } else { "is missing" };
            let message = format!("`{never}` {what}, but `{other}` is not");
            return self.refuse(
                span,
                message,
                format!("write `{never} = \"None\"`, or `Never` in both to take the tech out"),
            );
        }
        let (Some(one), Some(other)) = (tech.text(NEEDS[0]), tech.text(NEEDS[1])) else { return };
        if one.is("None") && self.objects.named("tech", other).is_some() {
            self.refuse(
                one.span,
                "`None` must come second",
                format!("write `req1 = \"{other}\"` and `req2 = \"None\"`"),
            );
        }
        for name in [one, other] {
            if let Some(removed) =
                self.objects.named("tech", name).filter(|it| is_removed(it) && !it.is_damaged)
            {
                let finding = Finding::new(
                    Code::GameValue,
                    name.span,
                    format!("`{name}` is taken out of this ruleset"),
                );
                self.log.refused(
                    finding
                        .also(removed.place_of(NEEDS[0]), "it needs `Never`")
                        .help("name another tech"),
                );
            }
        }
    }

    /// A tech's own `root_req`, or else the first that it inherits.
    fn root_of(&self, tech: &'a Object, depth: usize) -> Option<&'a Text> {
        if let Some(own) = tech.text("root_req").filter(|it| it.as_str() != "Never") {
            return Some(own);
        }
        let mut needed = NEEDS.iter().filter_map(|key| self.named_by(tech, key, "tech"));
        // A player who starts with a tech mostly starts with those near the root.
        needed.find_map(|it| self.root_of(it, depth.checked_sub(1)?))
    }

    /// The techs that players start with.
    pub(super) fn starts(&mut self) {
        let objects = self.objects;
        let everyones =
            objects.only("options").map(|it| it.texts("global_init_techs")).unwrap_or_default();
        let mut lists = vec![everyones.clone()];
        lists.extend(objects.of("nation").iter().map(|it| it.texts("init_techs")));
        for (place, list) in lists.iter().enumerate() {
            for (name, tech) in
                list.iter().filter_map(|name| Some((name, objects.named("tech", name)?)))
            {
                let has = |list: &Vec<&Text>, root: &Text| list.iter().any(|it| it.is(root));
                let is_had = |root: &Text| {
                    let by_each = place == 0 && lists[1..].iter().all(|own| has(own, root));
                    root.is("None") || has(&everyones, root) || has(list, root) || by_each
                };
                if is_removed(tech) {
                    self.refuse(
                        name.span,
                        format!("`{name}` is taken out of this ruleset"),
                        "name another tech",
                    );
                } else if let Some(root) = self.root_of(tech, 8).filter(|root| !is_had(root)) {
                    self.refuse(
                        name.span,
                        format!("a player can't start with `{name}`, and without `{root}`"),
                        format!("add `{root}`, which is its `root_req`"),
                    );
                }
            }
        }
    }
}
