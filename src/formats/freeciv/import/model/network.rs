//! What fits in the packets that the server sends to the players' clients.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{Loader, Ruleset, good_keys};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::tree::engine;
use crate::objects::Kind;
use crate::objects::Record;

#[derive(Deserialize)]
struct Network {
    field: Vec<Field>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Field {
    section: String,
    /// The keys are this table's columns.
    table: Option<String>,
    keys: Vec<String>,
    /// The files count whole moves.
    #[serde(default)]
    sent_as_fragments: bool,
    range: [i64; 2],
    later: Option<Later>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Later {
    since: Dialect,
    range: [i64; 2],
}

static FIELDS: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let network: Network = crate::objects::embedded(engine!("freeciv", "network.toml"));
    let with_goods = |field: Field| {
        let mut keys: Vec<String> = field.keys.iter().flat_map(|key| good_keys(key)).collect();
        keys.dedup();
        Field { keys, ..field }
    };
    network.field.into_iter().map(with_goods).collect()
});

impl Field {
    fn range(&self, ruleset: &Ruleset) -> RangeInclusive<i64> {
        let [least, most] = match &self.later {
            Some(later) if ruleset.dialect >= later.since => later.range,
            _ => self.range,
        };
        let unit = if self.sent_as_fragments { ruleset.parameters.move_fragments } else { 1 };
        least / unit..=most / unit
    }
}

impl Ruleset<'_> {
    fn fields(&self, section: &Record) -> impl Iterator<Item = &'static Field> {
        let has_limits = self.dialect != Dialect::Web;
        FIELDS.iter().filter(move |field| has_limits && section.tag.starts_with(&field.section))
    }

    /// The figures that a key can have and still reach the players. `None` if any can.
    pub fn sendable(&self, section: &Record, key: &str) -> Option<RangeInclusive<i64>> {
        let has_key =
            |field: &&Field| field.table.is_none() && field.keys.iter().any(|own| own == key);
        Some(self.fields(section).find(has_key)?.range(self))
    }
}

impl Loader<'_, '_> {
    pub(super) fn check_network(&mut self, ruleset: &Ruleset) {
        let is_sent = |kind: &&Kind| {
            let mut files = kind.files.iter().map(String::as_str);
            kind.within.is_none() && files.any(|it| ["terrain", "game", "units"].contains(&it))
        };
        let sent = ruleset.objects.schema.kinds().filter(is_sent);
        for section in sent.flat_map(|kind| ruleset.objects.of(&kind.name)).map(|it| &it.record) {
            for field in ruleset.fields(section) {
                let owners: Vec<_> = match &field.table {
                    Some(name) => section.records(name).collect(),
                    None => vec![section],
                };
                for owner in owners {
                    for key in &field.keys {
                        self.check_figure(owner, key, field.range(ruleset));
                    }
                }
            }
        }
    }

    fn check_figure(&mut self, owner: &Record, key: &str, range: RangeInclusive<i64>) {
        let figure = owner.integer(key);
        let Some((_, span)) = figure.filter(|(figure, _)| !range.contains(figure)) else { return };
        if self.log.is_full() || self.log.has_refusal_at(span) {
            return;
        }
        let (least, most) = range.into_inner();
        self.log.loads(
            Finding::new(Code::GameValue, span, format!("the server can't send this `{key}`"))
                .note("it uses the figure itself, but the players' clients get another number")
                .help(format!("write a number from {least} to {most}")),
        );
    }
}
