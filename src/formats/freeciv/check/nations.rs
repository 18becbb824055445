//! What the server asks of nations, which several rulesets may share.

use rustc_hash::FxHashMap;

use super::{Check, game, has_word, word};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::objects::{Object, Text};

const TRAITS: [&str; 4] = ["expansionist", "trader", "aggressive", "builder"];

impl<'a> Check<'a> {
    /// `has_listed` says that the ruleset also has the game's own nations, which were not read.
    pub(super) fn nations(&mut self, has_listed: bool) {
        let objects = self.objects;
        let revolution = objects.only("governments").and_then(|it| it.text("during_revolution"));
        let usual = objects.only("compatibility").and_then(|it| it.text("default_government"));
        let firsts = objects.of("nation").iter().filter_map(|it| it.text("init_government"));
        for name in
            usual.into_iter().chain(firsts).filter(|name| revolution.is_some_and(|it| it.is(name)))
        {
            self.refuse(
                name.span,
                format!("no one can start with `{name}`, which is for revolutions"),
                "name another government",
            );
        }
        objects.only("default_traits").into_iter().for_each(|it| self.traits(it, ""));
        let mut plurals: FxHashMap<&str, &Text> = FxHashMap::default();
        for nation in objects.of("nation").iter().filter(|it| !it.is_damaged) {
            self.nation(nation);
            if let Some((plural, first)) =
                nation.text("plural").and_then(|it| Some((it, plurals.insert(it, it)?)))
            {
                let finding = Finding::new(
                    Code::GameValue,
                    plural.span,
                    format!("two nations are called `{plural}`"),
                );
                self.log.refused(finding.also(first.span, "the other").help("rename one"));
            }
        }
        if (has_listed || objects.vocabulary("nation").is_known()) && !self.log.has_refusal() {
            objects.of("nation_set").iter().for_each(|set| self.nation_set(set, has_listed));
        }
    }

    /// Checks a name against the ruleset's own, or against its list of those that nations may use.
    fn allowed(&mut self, kind: &str, list: &str, name: &Text, written: &Text) {
        let known = self.objects.vocabulary(kind);
        let listed = self.objects.only("compatibility").filter(|it| it.has(list));
        let is_listed = listed.is_some_and(|it| has_word(it, list, name));
        // A style that the ruleset has need not be listed.
        if is_listed || (known.admits(name) && (listed.is_none() || kind == "style")) {
            return;
        }
        let finding = match listed.filter(|_| known.has(name)) {
            Some(section) => {
                Finding::new(Code::GameName, written.span, format!("`{name}` is not in `{list}`"))
                    .also(section.place_of(list), "nations may name only these")
                    .help("add it there")
            }
            None if name.span == written.span => known.unknown(name, self.log),
            None => known.unknown(&Text::new(name.as_str(), written.span), self.log).without_fix(),
        };
        self.log.refused(finding);
    }

    /// A bound that is left out, or is below 0, is that of `[default_traits]`, or else 50.
    fn traits(&mut self, owner: &Object, prefix: &str) {
        let defaults = self.objects.only("default_traits");
        for name in TRAITS {
            let [least, most] = ["min", "max"].map(|end| {
                let read = |it: &Object, prefix| {
                    it.integer(&format!("{prefix}{name}_{end}")).filter(|(bound, _)| *bound >= 0)
                };
                let usual = defaults.and_then(|it| read(it, "")).map_or(50, |(bound, _)| bound);
                read(owner, prefix).map_or((usual, None), |(bound, span)| (bound, Some(span)))
            });
            if let Some(span) = most.1.or(least.1).filter(|_| most.0 < least.0) {
                let message =
                    format!("the trait `{name}` is at least {}, but at most {}", least.0, most.0);
                self.refuse(span, message, "make the maximum no less than the minimum");
            }
        }
    }

    fn nation(&mut self, nation: &'a Object) {
        let name = nation.title();
        self.traits(nation, "trait_");
        for key in ["conflicts_with", "civilwar_nations"] {
            if let Some(itself) = word(nation, key, name) {
                self.refuse(itself.span, format!("`{name}` is in its own `{key}`"), "take it out");
            }
        }
        if let Some(ty) = nation
            .text("barbarian_type")
            .filter(|it| !it.is("None") && nation.flag("is_playable") != Some(false))
        {
            self.refuse(ty.span, "a barbarian nation can't be played", "add `is_playable = FALSE`");
        }
        let leaders: Vec<&Text> = nation
            .rows("leaders", "name")
            .into_iter()
            .filter_map(|it| it.text("name"))
            .take(200)
            .collect();
        for (place, leader) in leaders.iter().enumerate() {
            if leaders[..place].iter().any(|it| it.is(leader)) {
                self.refuse(
                    leader.span,
                    format!("`{leader}` is a leader of this nation twice"),
                    "remove one",
                );
            }
        }
        for row in nation.rows("ruler_titles", "government") {
            row.text("government")
                .into_iter()
                .for_each(|it| self.allowed("government", "allowed_govs", it, it));
            for title in [row.text("male_title"), row.text("female_title")]
                .into_iter()
                .flatten()
                .filter(|it| !game::has_one_blank(it))
            {
                let finding =
                    Finding::new(Code::GameValue, title.span, "this title needs one `%s`");
                self.log.loads(
                    finding
                        .note("the server uses the government's usual title")
                        .help("put it where the ruler's name goes"),
                );
            }
        }
        nation
            .text("style")
            .into_iter()
            .for_each(|it| self.allowed("style", "allowed_styles", it, it));
        if let Some(first) = nation
            .text("init_government")
            .filter(|it| self.objects.vocabulary("government").has(it))
        {
            self.allowed("government", "allowed_govs", first, first);
        }
        nation.texts("cities").into_iter().for_each(|city| self.city(city));
        if self.usual_set().is_none()
            && !self.objects.of("nation_set").iter().any(|set| self.is_in(nation, set))
            && self.objects.vocabulary("nation_set").is_known()
            && !self.objects.of("nation_set").is_empty()
        {
            self.refuse(
                nation.place_of("groups"),
                format!("`{name}` is in no nation set"),
                "add one to its `groups`",
            );
        }
    }

    /// A city's name may be followed by the terrains that suit it: `Ostia (ocean, !hills)`.
    fn city(&mut self, city: &Text) {
        let (name, hints) = city.split_once('(').unwrap_or((city, ""));
        let most = if self.dialect >= Dialect::V32 { 119 } else { 79 };
        if name.trim().len() > most && self.is_known() {
            self.refuse(
                city.span,
                format!("a city's name may have only {most} bytes"),
                "shorten it",
            );
        }
        if name.len() == city.len() {
            return;
        }
        let Some(hints) = hints.trim_end().strip_suffix(')').filter(|it| !it.contains(')')) else {
            return self.refuse(
                city.span,
                "a city's terrains must end with `)`",
                "write `Name (terrain, !terrain)`",
            );
        };
        let listed = self.objects.only("compatibility").filter(|it| it.has("allowed_terrains"));
        for hint in hints
            .strip_suffix(',')
            .unwrap_or(hints)
            .split(',')
            .map(|it| it.trim().trim_start_matches('!'))
        {
            let terrains = self.objects.vocabulary("terrain");
            let singular =
                hint.strip_suffix(['s', 'S']).filter(|it| !terrains.has(hint) && terrains.has(it));
            if !hint.eq_ignore_ascii_case("river") || listed.is_some() {
                // It is given no place of its own, so that no fix is put over the whole text.
                let hint = Text::new(singular.unwrap_or(hint), self.whole);
                self.allowed("terrain", "allowed_terrains", &hint, city);
            }
        }
    }

    fn usual_set(&self) -> Option<&'a Object> {
        let named = self
            .objects
            .only("compatibility")
            .and_then(|it| self.named_by(it, "default_nationset", "nation_set"));
        let sets = self.objects.of("nation_set");
        named.or(sets.first().filter(|_| sets.len() == 1))
    }

    fn is_in(&self, nation: &Object, set: &Object) -> bool {
        has_word(nation, "groups", set.title())
            || self.usual_set().is_some_and(|it| it.span == set.span)
    }

    fn nation_set(&mut self, set: &Object, has_listed: bool) {
        let members: Vec<&Object> =
            self.objects.of("nation").iter().filter(|it| self.is_in(it, set)).collect();
        let has = |ty: &str| {
            members.iter().any(|it| {
                [ty, "LandAndSea"].iter().any(|word| has_word(it, "barbarian_type", word))
            })
        };
        let lacking = [
            (
                !has_listed && !members.iter().any(|it| it.flag("is_playable") != Some(false)),
                "nation that can be played",
            ),
            (!has("Land"), "land barbarians"),
            (!has("Sea"), "sea barbarians"),
        ];
        for (_, what) in lacking.into_iter().filter(|(lacks, _)| *lacks) {
            self.refuse(
                set.place(),
                format!("the nation set `{}` has no {what}", set.title()),
                "add such a nation, with this set in its `groups`",
            );
        }
    }
}
