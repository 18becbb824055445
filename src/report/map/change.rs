//! `diff --map`: what a change does to one game.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{Teller, many};
use crate::analysis::map::{Amounts, Change, Shift};

use crate::model::Scalar;
use crate::report::words::numbers::number;
use crate::report::{Document, Report, Table, json_number, with_commas};
use crate::sorting::Sort;

/// How many rows each list has, unless all are asked for.
const MOST_LISTED: usize = 10;
const MOST_SITES: usize = 5;

struct Writer<'s, 'a> {
    change: &'s Change<'a>,
    teller: Teller<'s, 'a>,
    is_full: bool,
    document: Document,
}

fn signed(gain: Scalar) -> String {
    if gain.signum() > 0 { format!("+{}", number(gain)) } else { number(gain) }
}

fn percent(part: Scalar, whole: Scalar) -> Option<f64> {
    (whole.signum() > 0).then(|| part.to_f64() / whole.to_f64() * 100.0)
}

/// `+12 (+6.3%)`.
fn gain([old, new]: [Scalar; 2]) -> String {
    let share = percent(new.minus(old), old).map(|it| {
        if it.abs() < 0.05 {
            " (under 0.1%)".to_owned()
        } else {
            format!(" ({it:+.1}%)").replace('-', "−")
        }
    });
    signed(new.minus(old)) + &share.unwrap_or_default()
}

fn json_pair(pair: [Scalar; 2]) -> Value {
    let [old, new] = pair.map(json_number);
    json!({ "old": old, "new": new })
}

impl Writer<'_, '_> {
    fn differing(&self, pairs: Vec<[Scalar; 2]>) -> Vec<(&str, [Scalar; 2])> {
        self.change.goods.iter().copied().zip(pairs).filter(|(_, [old, new])| old != new).collect()
    }

    fn of_totals(&self, [old, new]: [&Amounts; 2]) -> Vec<[Scalar; 2]> {
        self.change.paired([&old.0, &new.0])
    }

    fn json_goods(&self, pairs: Vec<[Scalar; 2]>) -> Value {
        self.change.goods.iter().copied().zip(pairs.into_iter().map(json_pair)).collect()
    }

    fn listed(&mut self, heading: String, mut table: Table) {
        let rest = if self.is_full { 0 } else { table.rows.len().saturating_sub(MOST_LISTED) };
        table.rows.truncate(table.rows.len() - rest);
        self.document.heading(if rest > 0 {
            format!("{heading} (--all lists {} more)", with_commas(&rest))
        } else {
            heading
        });
        self.document.table(table);
    }

    fn totals(&mut self) -> Value {
        let [old, new] = &self.change.totals;
        let both = [
            ("worked", self.of_totals([&old.worked, &new.worked])),
            ("all", self.of_totals([&old.all, &new.all])),
        ];
        let mut table = Table::new(["from tiles", "good", "before", "after", "change"]);
        for (tiles, pairs) in &both {
            let row = |(good, pair): (&str, [Scalar; 2])| {
                vec![
                    (*tiles).to_owned(),
                    good.to_owned(),
                    number(pair[0]),
                    number(pair[1]),
                    gain(pair),
                ]
            };
            table.rows.extend(self.differing(pairs.clone()).into_iter().map(row));
        }
        if !table.rows.is_empty() {
            self.document.table(table);
        }
        both.into_iter().map(|(tiles, pairs)| (tiles, self.json_goods(pairs))).collect()
    }

    /// `totals` picks the players' or the cities'. They are ranked by the worth that they gain.
    fn gainers(&mut self, noun: &str, names: Vec<&str>, totals: [&[Amounts]; 2]) -> Value {
        let worths =
            |id: usize| [0, 1].map(|side| self.change.surveys[side].worth(&totals[side][id]));
        let pairs = |id: usize| self.of_totals(totals.map(|all| &all[id]));
        let mut ids =
            Vec::from_iter((0..names.len()).filter(|it| !self.differing(pairs(*it)).is_empty()));
        let size = |id: &usize| worths(*id)[1].minus(worths(*id)[0]).to_f64().abs();
        ids.order_by(|one, other| size(other).total_cmp(&size(one)));
        let json = ids.iter().map(|id| json!({ "name": names[*id], "worth": json_pair(worths(*id)), "goods": self.json_goods(pairs(*id)) })).collect();
        let mut table = Table::new([noun, "before", "after", "change", "in goods"]);
        for id in &ids {
            let goods = self
                .differing(pairs(*id))
                .into_iter()
                .map(|(good, [old, new])| format!("{} {good}", signed(new.minus(old))));
            let ([old, new], goods) = (worths(*id), Vec::from_iter(goods).join(", "));
            table.rows.push(vec![
                names[*id].to_owned(),
                number(old),
                number(new),
                gain([old, new]),
                goods,
            ]);
        }
        if !ids.is_empty() {
            self.listed(
                format!("It reaches {}, the largest change first", many(ids.len(), noun)),
                table,
            );
        }
        json
    }

    fn tiles(&mut self) -> Value {
        let (mut groups, mut json) = (IndexMap::<[String; 2], [usize; 2]>::new(), Vec::new());
        let world = self.teller.survey.world;
        for (figures, tiles) in &self.change.tiles {
            let (title, differing) =
                (self.teller.tile(figures[1]), self.differing(self.change.of_figures(*figures)));
            let words = differing
                .iter()
                .map(|(good, [old, new])| format!("{good} {} → {}", number(*old), number(*new)));
            let goods: Value =
                differing.iter().map(|(good, pair)| (*good, json_pair(*pair))).collect();
            json.push(json!({ "tile": title, "goods": goods, "at": Vec::from_iter(tiles.iter().map(|it| world.grid.position(*it))) }));
            groups.entry([title, Vec::from_iter(words).join(", ")]).or_insert([0, tiles[0]])[0] +=
                tiles.len();
        }
        let mut groups = Vec::from_iter(groups);
        groups.order_by_key(|(_, [count, _])| std::cmp::Reverse(*count));
        let mut table = Table::new(["tiles", "such as", "tile", "change"]);
        table.rows.extend(groups.into_iter().map(|([title, words], [count, first])| {
            vec![with_commas(&count), self.teller.place(first), title, words]
        }));
        if !table.rows.is_empty() {
            self.listed("The tiles that change".to_owned(), table);
        }
        json.into()
    }

    fn sites(&mut self, verb: &str, shifts: &[Shift], sign: i64) -> Value {
        let mut own = Vec::from_iter(shifts.iter().filter(|it| it.gain().signum() == sign));
        own.order_by(|one, other| {
            (other.gain().to_f64().abs()).total_cmp(&one.gain().to_f64().abs())
        });
        let (count, survey) = (own.len(), self.teller.survey);
        let shown = survey.spaced(
            own,
            |it| it.tile,
            if self.is_full { 10 * MOST_SITES } else { MOST_SITES },
        );
        let mut table = Table::new(["at", "before", "after", "change", "rank"]);
        for Shift { tile, worths: [old, new], ranks } in &shown {
            let [from, to] = ranks.map(|it| with_commas(&it));
            table.rows.push(vec![
                self.teller.place(*tile),
                number(*old),
                number(*new),
                gain([*old, *new]),
                format!("{from} → {to}"),
            ]);
        }
        if count > 0 {
            let workers = many(survey.options.workers, "worker");
            self.document.heading(format!(
                "Sites that {verb} most, of {} that do, each with {workers}",
                with_commas(&count)
            ));
            self.document.table(table);
        }
        let site = |it: &&Shift| json!({ "at": survey.world.grid.position(it.tile), "worth": json_pair(it.worths), "rank": it.ranks });
        json!({ "count": count, "most": Vec::from_iter(shown.iter().map(site)) })
    }

    fn best_site(&mut self) {
        let counts = self.change.sites.each_ref().map(Vec::len);
        let mut sentences = Vec::from_iter((counts[0] != counts[1]).then(|| {
            format!("There are {}, not {}.", many(counts[1], "site"), with_commas(&counts[0]))
        }));
        if let [Some(old), Some(new)] =
            self.change.sites.each_ref().map(|all| all.first().map(|it| self.teller.place(it.tile)))
        {
            sentences.push(if old == new {
                format!("The best site is still {new}.")
            } else {
                format!("The best site is now {new}, not {old}.")
            });
        }
        if !sentences.is_empty() {
            self.document.text(sentences.join(" "));
        }
    }

    /// Each tile that changes, with a column for each good before and after.
    fn sheet(&self) -> Table {
        let columns = self
            .change
            .goods
            .iter()
            .flat_map(|good| [format!("old {good}"), format!("new {good}")]);
        let mut table = Table::new(["x", "y"].map(str::to_owned).into_iter().chain(columns));
        let mut tiles = Vec::from_iter(
            self.change
                .tiles
                .iter()
                .flat_map(|(figures, all)| all.iter().map(move |it| (*it, *figures))),
        );
        tiles.order();
        for (tile, figures) in tiles {
            let amounts =
                self.change.of_figures(figures).into_iter().flatten().map(|it| it.to_string());
            table.rows.push(
                self.teller
                    .survey
                    .world
                    .grid
                    .position(tile)
                    .map(|it| it.to_string())
                    .into_iter()
                    .chain(amounts)
                    .collect(),
            );
        }
        table
    }
}

pub fn report(change: &Change, [old, new]: [&str; 2], is_full: bool) -> Report {
    let mut writer = Writer {
        change,
        teller: Teller::new(&change.surveys[1]),
        is_full,
        document: Document::default(),
    };
    let (survey, is_nothing) = (writer.teller.survey, change.is_nothing());
    let (world, count) = (survey.world, change.tiles.values().map(Vec::len).sum::<usize>());
    let lead = format!("From {old} to {new}, on {}", survey.file.name);
    writer.document.text(match count {
        _ if is_nothing => format!("{lead}: no tile, city or site changes."),
        _ => format!(
            "{lead}: {} of its {} change.",
            with_commas(&count),
            many(world.claims.len(), "tile")
        ),
    });
    let [before, after] = change.surveys.each_ref().map(|it| it.program());
    let kinds =
        survey.situations.terms().of_tile.iter().filter_map(|input| after[*input].ty.kind());
    if kinds
        .flat_map(|kind| after[kind].member_names())
        .any(|it| !before.members.contains_key(it) && it != "none")
    {
        writer.document.text("The map keeps its own tiles, so it has none of the terrains, resources or improvements that are new.");
    }
    let (totals, shifts) = (writer.totals(), change.shifts());
    let players = writer.gainers(
        "player",
        world.players.iter().map(|it| &*it.name).collect(),
        change.totals.each_ref().map(|it| &it.players[..]),
    );
    let cities = writer.gainers(
        "city",
        world.cities.iter().map(|it| &*it.name).collect(),
        change.totals.each_ref().map(|it| &it.cities[..]),
    );
    let (tiles, rising, falling) =
        (writer.tiles(), writer.sites("rise", &shifts, 1), writer.sites("fall", &shifts, -1));
    if !is_nothing {
        writer.best_site();
    }
    let reservations = writer.teller.reservations();
    writer.document.text(reservations.join(" "));
    let json = json!({
        "old": old,
        "new": new,
        "file": survey.file.name,
        "changes_anything": !is_nothing,
        "tiles_changed": count,
        "totals": totals,
        "players": players,
        "cities": cities,
        "tiles": tiles,
        "sites": { "rising": rising, "falling": falling },
        "reservations": reservations,
    });
    Report { flat: Some(writer.sheet()), document: writer.document, json }
}
