//! `map`: the totals of a game, and its best sites.

use serde_json::json;

use super::{Teller, many};
use crate::analysis::map::{Amounts, Staffing, Totals};
use crate::report::{Document, Report, Table, json_number};
use crate::sorting::Sort;

/// How many players and cities are listed, unless all are asked for.
const MOST_LISTED: usize = 10;

pub struct Summary<'a> {
    pub totals: &'a Totals,
    /// How many sites there are, and the best way to work the best of them.
    pub site_count: usize,
    pub sites: &'a [Staffing],
    pub is_full: bool,
}

/// Every tile, in the file's own order and coordinates.
pub fn sheet(teller: &Teller, totals: &Totals) -> Table {
    let survey = teller.survey;
    let mut table = Table::new(["x", "y"].into_iter().chain(survey.goods.iter().map(|it| it.name)));
    let row = |(tile, figure): (usize, &usize)| {
        let amounts = survey.figure(*figure).amounts.iter().map(ToString::to_string);
        survey
            .world
            .grid
            .position(tile)
            .map(|it| it.to_string())
            .into_iter()
            .chain(amounts)
            .collect()
    };
    table.rows = totals.tiles.iter().enumerate().map(row).collect();
    table
}

impl Summary<'_> {
    fn ranked(
        &self,
        teller: &Teller,
        noun: &str,
        first: &[&str],
        mut rows: Vec<(Vec<String>, &Amounts)>,
        document: &mut Document,
    ) {
        let (count, survey) = (rows.len(), teller.survey);
        rows.order_by(|one, other| survey.worth(other.1).compare(&survey.worth(one.1)));
        if count > MOST_LISTED && !self.is_full {
            rows.truncate(MOST_LISTED);
            document.heading(format!(
                "The first {MOST_LISTED} of {} (--all lists the rest)",
                many(count, noun)
            ));
        } else {
            document.heading(format!("By {noun}"));
        }
        document.table(teller.table(first, &rows));
    }

    fn add_cities(&self, teller: &Teller, document: &mut Document) {
        let (world, totals) = (teller.survey.world, self.totals);
        let cities_of = |player| world.cities.iter().filter(|it| it.player == player).count();
        let players =
            world.players.iter().zip(&totals.players).enumerate().filter(|it| cities_of(it.0) > 0);
        let players = players
            .map(|(id, (own, total))| (vec![own.name.clone(), cities_of(id).to_string()], total));
        self.ranked(teller, "player", &["player", "cities"], players.collect(), document);
        let cities = world.cities.iter().zip(&totals.cities).map(|(city, total)| {
            let player = world.players[city.player].name.clone();
            (
                vec![
                    city.name.clone(),
                    player,
                    teller.place(city.tile),
                    city.workers.len().to_string(),
                ],
                total,
            )
        });
        self.ranked(
            teller,
            "city",
            &["city", "player", "at", "workers"],
            cities.collect(),
            document,
        );
    }

    pub fn report(&self, teller: &Teller) -> Report {
        let (survey, totals, mut document) = (teller.survey, self.totals, Document::default());
        let (world, workers) = (survey.world, survey.options.workers);
        document.text(format!(
            "{} is {}. Under {}:",
            survey.file.name,
            teller.heading(),
            survey.loaded.name()
        ));
        let worked =
            (!world.cities.is_empty()).then(|| (vec!["worked".to_owned()], &totals.worked));
        let rows =
            Vec::from_iter([(vec!["all".to_owned()], &totals.all)].into_iter().chain(worked));
        document.table(teller.table(&["from tiles"], &rows));
        if !world.cities.is_empty() {
            self.add_cities(teller, &mut document);
        }
        let site = |it: &Staffing| {
            let founder = world.player_of(it.viewer).map(|it| world.players[it].name.clone());
            (
                it.center.tile,
                teller.tile(totals.tiles[it.center.tile]),
                founder,
                it.total(it.ways.first().map_or(&[], Vec::as_slice)),
            )
        };
        let sites: Vec<_> = self.sites.iter().map(site).collect();
        if sites.is_empty() {
            document.text("No new city may stand anywhere.");
        } else {
            document.heading(format!(
                "The best of {}, each with {}",
                many(self.site_count, "site"),
                many(workers, "worker")
            ));
            let columns = if sites.iter().any(|it| it.2.is_some()) {
                &["at", "tile", "for"][..]
            } else {
                &["at", "tile"]
            };
            let rows = sites.iter().map(|(tile, title, founder, total)| {
                (
                    [teller.place(*tile), title.clone(), founder.clone().unwrap_or_default()]
                        [..columns.len()]
                        .to_vec(),
                    total,
                )
            });
            document.table(teller.table(columns, &Vec::from_iter(rows)));
        }
        document.text(teller.reservations().join(" "));
        let players = world.players.iter().zip(&totals.players).map(|(own, total)| {
            json!({ "name": own.name, "goods": teller.json_amounts(total), "worth": json_number(survey.worth(total)) })
        });
        let cities = world.cities.iter().zip(&totals.cities).map(|(city, total)| {
            let player = &world.players[city.player].name;
            teller.json_at(
                city.tile,
                total,
                &[
                    ("name", json!(city.name)),
                    ("player", json!(player)),
                    ("workers", json!(city.workers.len())),
                ],
            )
        });
        let sites = sites.iter().map(|(tile, title, founder, total)| {
            teller.json_at(*tile, total, &[("tile", json!(title)), ("player", json!(founder))])
        });
        let json = json!({
            "file": survey.file.name,
            "game": survey.file.format.title,
            "ruleset": survey.loaded.name(),
            "turn": world.turn,
            "tiles": world.claims.len(),
            "all": teller.json_amounts(&totals.all),
            "worked": teller.json_amounts(&totals.worked),
            "players": Vec::from_iter(players),
            "cities": Vec::from_iter(cities),
            "workers": workers,
            "site_count": self.site_count,
            "sites": Vec::from_iter(sites),
            "reservations": teller.reservations(),
        });
        Report { document, flat: None, json }
    }
}
