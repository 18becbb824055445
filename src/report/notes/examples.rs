//! What an edit does on one tile, as a sentence.

use std::cell::OnceCell;

use indexmap::IndexMap;

use super::sentence;
use crate::analysis::chart::{Outline, Setting, matching, page_start};
use crate::analysis::diff::{
    Comparison, Effect, Example, Figures, Group, LoneMember, NEW, OLD, Restriction, Site,
    prerequisites,
};
use crate::diagnostic::{counted, list, short_list};
use crate::interpreter::Machine;
use crate::model::{Action, DEFAULT_RULE, DefId, InputType, Node, Scalar, Situation, Type};
use crate::objects::Scope;
use crate::report::words::Wording;

const MOST_CONDITIONS: usize = 6;

pub struct Teller<'a> {
    pub comparison: &'a Comparison<'a>,
    /// Most notes on a game's files need none.
    wordings: [OnceCell<Wording<'a>>; 2],
    /// The names in one list.
    pub most: usize,
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(", ")
}

impl<'a> Teller<'a> {
    pub fn new(comparison: &'a Comparison<'a>, most: usize) -> Self {
        Teller { comparison, wordings: Default::default(), most }
    }

    pub fn wording(&self, side: usize) -> &Wording<'a> {
        let loaded = self.comparison.loaded[side];
        self.wordings[side].get_or_init(|| Wording::new(loaded, &Outline::of(loaded)))
    }

    /// A rule's name, or that of the job which it is a part of.
    pub fn result(&self, pair: [DefId; 2]) -> String {
        let action = self.comparison.sides[NEW].program.action_around(pair[NEW]);
        self.wording(NEW).name(action.map_or(self.comparison.name(pair), |it| &it.name.text))
    }

    /// The tile's name if the rule depends on it, and the other settings of a situation.
    fn place(&self, rule: DefId, situation: &Situation) -> (Option<String>, String) {
        let (wording, program) = (self.wording(NEW), self.comparison.sides[NEW].program);
        let tile = wording.tile.filter(|tile| {
            program[rule].reads.contains(tile)
                && matches!(program[*tile].ty, InputType::Member { .. })
        });
        let mut settings = Setting::between(&program.defaults(), situation);
        // A tech stands for those that it needs.
        let implied: Vec<_> =
            settings.iter().flat_map(|it| prerequisites(program, it.slot)).collect();
        let told = [program.layout_input(rule), tile];
        let is_idle = |input| {
            !program[rule].reads.contains(&input)
                && program.bindings.scope(&program[input].name.text) == Some(Scope::Game)
        };
        settings.retain(|it| {
            let input = program[it.slot].input;
            !implied.contains(&it.slot) && !told.contains(&Some(input)) && !is_idle(input)
        });
        let tile = tile.map(|tile| wording.name(&program.show_in(situation, tile)));
        (tile, wording.settings(&settings))
    }

    /// The old value and the new as a page would show them, unless they are the same there.
    fn values(&self, pair: [DefId; 2], example: &Example) -> [Scalar; 2] {
        let [old, new] = self.comparison.sides.map(|side| side.program);
        let start = page_start(self.comparison.loaded[NEW]);
        if start.iter().any(|it| new[pair[NEW]].reads.contains(&new[it.slot].input)) {
            let mut situation = example.situation.clone();
            start.iter().for_each(|setting| setting.apply(&mut situation));
            let mut before = matching::situation(new, &situation, old);
            for lone in example.old_settings.iter().filter(|it| it.side == OLD) {
                before.0[lone.slot.index()] = lone.values[0];
            }
            let before = Machine::plain(old).evaluate(pair[OLD], &before);
            let after = Machine::plain(new).evaluate(pair[NEW], &situation);
            if before != after && !before.is_fault() && !after.is_fault() {
                return [before, after];
            }
        }
        [example.old, example.new]
    }

    /// `Prairie makes 4 food, not 3, with road.`
    pub fn example(&self, pair: [DefId; 2], example: &Example) -> String {
        let (wording, program, rule) =
            (self.wording(NEW), self.comparison.sides[NEW].program, pair[NEW]);
        let (tile, settings) = self.place(rule, &example.situation);
        let good = program
            .layout_input(rule)
            .map(|per| wording.name(&program.show_in(&example.situation, per)));
        let values = self.values(pair, example);
        // A member goes by the name that its own side has for it.
        let side = if program[rule].ty == Type::Number { NEW } else { OLD };
        let [old, new] =
            [self.wording(side).figure(pair[side], values[OLD]), wording.figure(rule, values[NEW])];
        let on = tile.as_ref().map_or(String::new(), |tile| format!(" on {tile}"));
        let fact = match (program.action_around(rule), tile, good) {
            (Some(action), ..) => self.of_job(action, rule, values[NEW], &on, [old, new]),
            (_, Some(tile), Some(good)) if program[rule].name.text == DEFAULT_RULE => {
                format!("{tile} makes {new} {good}, not {old}")
            }
            (_, _, good) => {
                let of = good.map_or(String::new(), |good| format!(" of {good}"));
                format!("{}{of}{on} is {new}, not {old}", wording.rule(rule))
            }
        };
        let before = self.restrictions(&example.old_settings);
        let before = (!before.is_empty()).then(|| format!("where it was {before}"));
        sentence(&joined([fact, settings].into_iter().chain(before)))
    }

    fn of_job(
        &self,
        action: &Action,
        part: DefId,
        value: Scalar,
        on: &str,
        [old, new]: [String; 2],
    ) -> String {
        let (wording, program) = (self.wording(NEW), self.comparison.sides[NEW].program);
        let (job, holds) = (wording.name(&action.name.text), value == Scalar::ONE);
        let now = if holds { "now" } else { "no longer" };
        if part == action.available {
            return format!("{job} is {now} possible{on}");
        }
        if Some(part) == action.turns {
            return format!("{job}{on} takes {}, not {old}", counted(new, "turn"));
        }
        let mut changes = action.changes.iter();
        match changes.find(|(_, change)| matches!(program[*change], Node::Read(id) if id == part)) {
            Some((slot, _)) if program[part].ty == Type::Flag => {
                let left =
                    program.set_member(*slot).unwrap_or(&program[program[*slot].input].name.text);
                format!("{job}{on} {now} leaves {}", wording.name(left))
            }
            Some(_) => format!("{job}{on} leaves {new}, not {old}"),
            None => format!("{job}{on} leaves the tile otherwise"),
        }
    }

    /// An effect's example, with how far the change can go.
    pub fn effect(&self, effect: &Effect) -> String {
        let (wording, rule) = (self.wording(NEW), effect.pair[NEW]);
        let mut text = self.example(effect.pair, &effect.example);
        let is_number = self.comparison.sides[NEW].program[rule].ty == Type::Number;
        if let Some((least, greatest)) = effect.range.filter(|(a, b)| a != b && is_number) {
            let [least, greatest] = [least, greatest].map(|end| wording.notation(rule).change(end));
            text += &format!(" With other bonuses the change runs from {least} to {greatest}.");
        }
        if effect.is_shared {
            text += " Other changes apply there too.";
        }
        text
    }

    /// What a new member makes, and where it can stand.
    pub fn member(&self, member: &LoneMember) -> Vec<String> {
        let (wording, mut places) =
            (self.wording(NEW), IndexMap::<Vec<Option<Setting>>, Vec<String>>::new());
        for sites in member.sites.chunk_by(|one, next| one.tile == next.tile) {
            let features = sites.iter().map(|site: &Site| site.feature).collect();
            places.entry(features).or_default().push(wording.option(sites[0].tile));
        }
        places.sort_by_cached_key(|features, _| features[0].is_some());
        let place = |(features, tiles): (&Vec<Option<Setting>>, &Vec<String>)| {
            let names: Vec<String> =
                features.iter().flatten().map(|it| wording.option(*it)).collect();
            let with = if names.is_empty() {
                String::new()
            } else {
                format!(" with {}", short_list(&names, 4, "or"))
            };
            format!("on {}{with}", list(tiles, "or"))
        };
        let places: Vec<String> = places.iter().map(place).collect();
        let sites = (!places.is_empty()).then(|| format!("It can stand {}.", places.join("; ")));
        let sentences: Vec<String> =
            member.figures.iter().map(|it| self.figures(it)).chain(sites).collect();
        Vec::from_iter((!sentences.is_empty()).then(|| sentences.join(" ")))
    }

    /// `Tundra makes 4 food and 2 shields, with Reindeer.`
    fn figures(&self, figures: &Figures) -> String {
        let (wording, program, rule) =
            (self.wording(NEW), self.comparison.sides[NEW].program, figures.rule);
        let (tile, settings) = self.place(rule, &figures.situation);
        let per = program.layout_input(rule);
        let made = figures
            .values
            .iter()
            .filter(|(_, it)| per.is_none() || (*it != Scalar::ZERO && !it.is_fault()));
        let amount = |(good, value): &(_, Scalar)| {
            let good = per
                .zip(Option::as_ref(good))
                .map(|(per, good)| wording.name(&program.show_input(per, good)));
            format!("{} {}", wording.figure(rule, *value), good.unwrap_or_default())
                .trim_end()
                .to_owned()
        };
        let made: Vec<String> = made.map(amount).collect();
        let made = if made.is_empty() { "nothing".to_owned() } else { list(&made, "and") };
        let fact = match (tile, per) {
            (Some(tile), Some(_)) if program[rule].name.text == DEFAULT_RULE => {
                format!("{tile} makes {made}")
            }
            (Some(tile), _) => format!("{} on {tile} is {made}", wording.rule(rule)),
            (None, _) => format!("{} is {made}", wording.rule(rule)),
        };
        sentence(&joined([fact, settings]))
    }

    /// `on hills or mountains, with road`.
    pub fn restrictions(&self, restrictions: &[Restriction]) -> String {
        let words = |Restriction { side, slot, values, others }: &Restriction| {
            let (wording, program) = (self.wording(*side), self.comparison.sides[*side].program);
            let (input, setting) =
                (program[*slot].input, |value: &i32| Setting { slot: *slot, value: *value });
            let names = |values: &[i32]| {
                let names: Vec<String> =
                    values.iter().map(|it| wording.option(setting(it))).collect();
                short_list(&names, self.most, "or")
            };
            let lead = if wording.tile == Some(input) { "on" } else { "with" };
            match (program[input].ty, &values[..]) {
                (_, [only]) => wording.settings(&[setting(only)]),
                (InputType::Range(..), [first, .., last])
                    if last.abs_diff(*first) as usize + 1 == values.len() =>
                {
                    format!("with {} {first} to {last}", wording.input(input))
                }
                _ if others.is_empty() => format!("{lead} any {}", wording.input(input)),
                _ if others.len() < values.len() => {
                    format!("{lead} any {} but {}", wording.input(input), names(others))
                }
                _ if wording.tile == Some(input) => format!("on {}", names(values)),
                _ => format!("with {} {}", wording.input(input), names(values)),
            }
        };
        joined(restrictions.iter().map(words))
    }

    /// Where a group lies. It may hold situations that did not change.
    pub fn group(&self, group: &Group) -> String {
        let place = if group.conditions.is_empty() {
            "everywhere".to_owned()
        } else if let Some((first, rest)) = group.conditions.split_at_checked(MOST_CONDITIONS)
            && rest.len() > 1
        {
            format!("{}, and {} more conditions", self.restrictions(first), rest.len())
        } else {
            self.restrictions(&group.conditions)
        };
        if group.count == group.size { place } else { format!("in some cases {place}") }
    }
}
