//! `build`.

use super::Outcome;
use super::arguments::{Build, Format, PlainFormat};
use super::built_folder::BuiltFolder;
use super::output::{self, Failure, Verdict, print_report};
use super::progress::while_showing_progress;
use super::subject::remark_on_games_files;
use crate::build::{self, Draft, Proof, Request};
use crate::files::DISK;
use crate::load::Origin;
use crate::report;

pub fn build(arguments: &Build) -> Outcome {
    let Build { ruleset, out, onto, approximate, stacking, format } = arguments;
    stacking.require_data_path()?;
    let folder = BuiltFolder::claim(out)?;
    let mods: Vec<Origin> = stacking.mods.iter().cloned().map(Origin::Path).collect();
    let ruleset = &Origin::named(ruleset, DISK)?;
    let request =
        Request { ruleset, mods: &mods, onto: onto.as_deref(), out, is_approximate: *approximate };
    let finish = |draft: &Draft, proof: &Proof| {
        folder.require_apart_from(draft.onto.sources())?;
        let outcome = report::build::Outcome::of(draft, proof, *approximate, &DISK.shown(out));
        if outcome.is_kept {
            folder.write(&draft.built.files)?;
        }
        Ok::<_, Failure>((outcome, remark_on_games_files(&draft.wanted)))
    };
    let (report::build::Outcome { is_kept, warnings, obstacles, report }, remark) =
        while_showing_progress("building", || {
            build::build(&request, &stacking.environment(), finish)
        })??;
    let format = if *format == PlainFormat::Json { Format::Json } else { Format::Text };
    remark.iter().for_each(|remark| output::say(remark));
    if format != Format::Json {
        output::show(&[warnings, obstacles].concat());
    }
    print_report(&report, format)?;
    Ok(Verdict::from(is_kept))
}
