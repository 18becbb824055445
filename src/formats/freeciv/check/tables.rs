//! What `rulesets/engines/freeciv/checks.toml` lists.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::import::model::Target;
use crate::formats::tree::engine;

pub static TABLES: LazyLock<Tables> =
    LazyLock::new(|| crate::objects::embedded(engine!("freeciv", "checks.toml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    pub unchanging: Vec<String>,
    pub views: Vec<View>,
    pub obligations: Vec<Obligation>,
    pub settings: BTreeMap<String, Setting>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct View {
    pub sees: Vec<Target>,
    pub types: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Obligation {
    #[serde(rename = "in")]
    pub dialects: Vec<Dialect>,
    pub actions: Vec<String>,
    pub any_of: Vec<Row>,
}

/// The key of its list, its type, its name, and whether it is present.
#[derive(Deserialize)]
pub struct Row(pub String, pub String, pub String, pub bool);

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Setting {
    #[serde(rename = "in")]
    pub dialects: Option<Vec<Dialect>>,
    #[serde(rename = "flag")]
    pub is_flag: bool,
    pub range: Option<[i64; 2]>,
    pub words: Vec<String>,
    #[serde(rename = "several")]
    pub takes_several: bool,
}
