//! What the server asks of buildings, governments, cities, styles and the game's options.

use super::{Check, has_word, word};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::import::model::Subject;
use crate::objects::{Object, Shape, Text, number};

const SPACE_PARTS: [&str; 3] = ["SS_Structural", "SS_Component", "SS_Module"];

/// Whether a text is a C format with one `%s`, and no other blank.
pub fn has_one_blank(text: &str) -> bool {
    let plain = text.replace("%%", "");
    plain.matches('%').count() == 1 && plain.contains("%s")
}

impl Check<'_> {
    pub(super) fn game(&mut self) {
        let objects = self.objects;
        let makes_part =
            |effect: &&Object| SPACE_PARTS.iter().any(|part| has_word(effect, "type", part));
        let part_effects: Vec<&Object> = objects.of("effect").iter().filter(makes_part).collect();
        objects.of("building").iter().for_each(|it| self.building(it, &part_effects));
        objects.of("multiplier").iter().for_each(|it| self.multiplier(it));
        let titles = objects
            .of("government")
            .iter()
            .flat_map(|it| [it.text("ruler_male_title"), it.text("ruler_female_title")]);
        for title in titles.flatten().filter(|it| !has_one_blank(it)) {
            self.refuse(
                title.span,
                "this title needs one `%s`",
                "put it where the ruler's name goes",
            );
        }
        self.cities();
        self.format_versions();
        self.styles();
        self.options();
        self.sections();
    }

    fn format_versions(&mut self) {
        let versions: Vec<_> = self
            .objects
            .of("datafile")
            .iter()
            .filter_map(|it| it.integer("format_version"))
            .collect();
        let count = |version: &i64| versions.iter().filter(|(other, _)| other == version).count();
        let usual = versions.iter().map(|(version, _)| *version).max_by_key(count);
        let Some(usual) = usual.filter(|_| self.is_known() && self.dialect >= Dialect::V31) else {
            return;
        };
        for (version, span) in versions.iter().filter(|(version, _)| *version != usual) {
            self.refuse(
                *span,
                format!("this file has the format {version}, but the others have {usual}"),
                format!("write {usual}"),
            );
        }
    }

    fn building(&mut self, building: &Object, part_effects: &[&Object]) {
        let Some(genus) = building
            .text("genus")
            .filter(|it| self.is_known() && self.objects.vocabulary("building_genus").has(it))
        else {
            return;
        };
        let coinage = if self.dialect >= Dialect::V32 { "Convert" } else { "Special" };
        for (flag, wanted) in [("Gold", coinage), ("DisasterProof", "Improvement")] {
            if word(building, "flags", flag).is_some() && !genus.is(wanted) {
                self.refuse(
                    genus.span,
                    format!("a building with the flag `{flag}` must be of the genus `{wanted}`"),
                    "change one of the two",
                );
            }
        }
        let place = self.objects.position("building", building.title());
        let makes_part = |effect: &&Object| {
            let names_it = |row: &super::Requirement| {
                row.present && Some(row.subject) == place.map(Subject::Building)
            };
            self.list(effect, "reqs").iter().any(names_it)
        };
        if !genus.is("Special") && part_effects.iter().any(makes_part) {
            self.refuse(
                genus.span,
                "a part of a spaceship must be of the genus `Special`",
                "write `\"Special\"`",
            );
        }
        let is_wonder = genus.is("GreatWonder") || genus.is("SmallWonder");
        if let Some((_, span)) =
            building.integer("upkeep").filter(|(upkeep, _)| is_wonder && *upkeep != 0)
        {
            let finding = Finding::new(Code::GameValue, span, "a wonder can't have an upkeep")
                .help("write 0");
            if self.dialect == Dialect::V30 {
                self.log.loads(finding.note("the server uses 0"));
            } else {
                self.log.refused(finding);
            }
        }
    }

    fn multiplier(&mut self, policy: &Object) {
        let [
            Some((start, _)),
            Some((stop, at_stop)),
            Some((step, at_step)),
            Some((default, at_default)),
        ] = ["start", "stop", "step", "default"].map(|key| policy.integer(key))
        else {
            return;
        };
        if stop <= start {
            self.refuse(at_stop, "`stop` must be above `start`", "write a larger number");
        } else if (stop - start).checked_rem(step) != Some(0) {
            self.refuse(
                at_step,
                format!("steps of {step} don't lead from {start} to {stop}"),
                "change one of the three",
            );
        } else if (default - start) % step != 0 {
            self.refuse(
                at_default,
                format!("steps of {step} from {start} never come to {default}"),
                "write one of the steps",
            );
        }
        if let Some((0, span)) = policy.integer("factor") {
            self.refuse(span, "`factor` can't be 0", "leave it out for 100");
        }
    }

    fn cities(&mut self) {
        let specialists = self.objects.of("specialist");
        if let Some(first) = specialists
            .first()
            .filter(|_| specialists.iter().all(|it| !it.rows("reqs", "type").is_empty()))
        {
            self.refuse(
                first.place_of("reqs"),
                "every specialist has requirements",
                "remove one's, so that a citizen can always become that",
            );
        }
        let Some(section) = self.objects.only("city_parameters") else { return };
        let keys = ["forced_science", "forced_luxury", "forced_gold"];
        let share = |key: &str| {
            section.integer(key).map_or(if key == keys[1] { 100 } else { 0 }, |(share, _)| share)
        };
        let total: i64 = keys.into_iter().map(share).sum();
        if total != 100 && !section.is_damaged {
            let mut places =
                keys.into_iter().filter(|key| section.has(key)).map(|key| section.place_of(key));
            let finding = Finding::new(
                Code::GameValue,
                places.next().unwrap_or(section.span),
                format!("the forced tax rates add up to {total}"),
            );
            self.log.refused(
                places
                    .fold(finding, |all, span| all.also(span, "with this"))
                    .help("make them add up to 100"),
            );
        }
    }

    fn styles(&mut self) {
        let city_styles = self.objects.of("city_style");
        let is_read = |it: &Object| !it.has("reqs") || self.lists.contains_key(&(it.span, "reqs"));
        if !self.is_known() || !city_styles.iter().all(is_read) {
            return;
        }
        for style in self.objects.of("style").iter().filter(|it| it.has("name")) {
            let is_basic = |it: &Object| {
                let rows = self.list(it, "reqs");
                !rows.is_empty()
                    && rows
                        .iter()
                        .all(|row| row.kind.name == "Style" && row.is_named(style.title()))
            };
            if !city_styles.iter().any(is_basic) {
                let message =
                    format!("the style `{}` has no city style to start with", style.title());
                self.refuse(
                    style.place(),
                    message,
                    "add a `[citystyle_…]` that requires only this style",
                );
            }
        }
    }

    fn options(&mut self) {
        let text = |kind: &str, key: &str| self.objects.only(kind)?.text(key);
        let is = |text: Option<&Text>, usual: &str| text.is_none_or(|it| it.is(usual));
        if let Some(method) = text("research", "free_tech_method").filter(|it| it.is("Cheapest"))
            && is(text("research", "tech_cost_style"), "Civ I|II")
        {
            self.refuse(
                method.span,
                "no tech is the cheapest when the `tech_cost_style` is `Civ I|II`",
                "change one of the two",
            );
        }
        let style = self.objects.only("civstyle").filter(|it| it.is("homeless_gold_upkeep"));
        if let Some(style) = style.filter(|it| is(it.text("gold_upkeep_style"), "City")) {
            let message =
                "units without a home can't cost gold when the `gold_upkeep_style` is `City`";
            self.refuse(style.place_of("homeless_gold_upkeep"), message, "change one of the two");
        }
        let ranges = self
            .objects
            .of("actions")
            .iter()
            .flat_map(|it| &it.fields)
            .filter(|it| it.key.ends_with("_max_range"));
        for field in ranges.filter(|_| self.is_known()).collect::<Vec<_>>() {
            let value = &field.value.items()[0];
            let least = field.key.replace("_max_", "_min_");
            let least = self.objects.only("actions").and_then(|it| it.integer(&least));
            let is_right = match &value.shape {
                Shape::Integer(most) => *most >= number(least),
                _ => value.text().is_some_and(|it| it.is("unlimited")),
            };
            if !is_right {
                self.refuse(
                    value.span,
                    "this is not a range that the action can have",
                    "write `\"unlimited\"`, or a number no less than its least range",
                );
            }
        }
    }

    fn sections(&mut self) {
        let objects = self.objects;
        for achievement in objects
            .of("achievement")
            .iter()
            .filter(|it| it.flag("unique") == Some(false) && it.text("cons_msg").is_none())
        {
            let span =
                objects.slip_for(achievement, "cons_msg").unwrap_or(achievement.place_of("unique"));
            self.refuse(
                span,
                "several players can gain this, but it has no `cons_msg`",
                "add the message for those after the first",
            );
        }
        let types: Vec<&Text> =
            objects.of("clause").iter().filter_map(|it| it.text("type")).collect();
        for (place, ty) in types.iter().enumerate().take(100) {
            if let Some(first) = types[..place].iter().find(|it| it.is(ty)) {
                let finding = Finding::new(
                    Code::GameValue,
                    ty.span,
                    format!("there are two clauses of the type `{ty}`"),
                );
                self.log.refused(finding.also(first.span, "the first").help("remove one"));
            }
        }
        if let Some(&start) = objects
            .starts
            .get("game")
            .filter(|_| self.dialect == Dialect::V30 && objects.of("trade_good").is_empty())
            && objects
                .of("datafile")
                .iter()
                .any(|it| it.span.file == start.file && number(it.integer("format_version")) >= 10)
        {
            self.refuse(start, "this ruleset has no trade good", "add a `[goods_…]` section");
        }
    }
}
