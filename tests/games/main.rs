//! The importers on the games' own files, which are not in this repository.
//!
//! YIELDC_GAMES names a folder that holds Debian's `freeciv` and `freecol` data folders.
//! YIELDC_EXTRA may name one with `freeciv-data/3.1`, `freeciv-data/3.2` and `samples`.
#![allow(clippy::unwrap_used)]

#[path = "../common/mod.rs"]
mod common;
mod freeciv;
#[cfg(unix)]
mod freeciv_build;
mod freecol;
mod freecol_build;
mod freecol_engine;
mod unciv;

use common::{Folder, run};

fn games() -> String {
    std::env::var("YIELDC_GAMES").expect("YIELDC_GAMES is not set; see .ci/run")
}

/// Alien has two effects for a city on a terrain that can hold none.
fn assert_imports(path: &str) {
    let checked = run(&format!("check {path} --format json")).exits(0).json();
    assert_eq!(checked["warnings"], if path.ends_with("alien") { 2 } else { 0 }, "{path}");
    let folder = Folder::new();
    folder.run(&format!("import {path} --out out")).exits(0);
    folder.run("fmt --check out").exits(0);
    folder.run("check out").exits(0);
    folder.run(&format!("diff {path} out --exit-code")).exits(0);
}
