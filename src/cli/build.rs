//! `build`.

use super::Outcome;
use super::arguments::{Build, Format, PlainFormat};
use super::built_folder::BuiltFolder;
use super::output::{self, Verdict, print_report};
use super::progress::while_showing_progress;
use crate::build::{self, Request};
use crate::files::DISK;
use crate::load::Origin;
use crate::report;

pub fn build(arguments: &Build) -> Outcome {
    let Build { ruleset, out, onto, approximate, stacking, format } = arguments;
    stacking.require_data_path()?;
    let folder = BuiltFolder::claim(out)?;
    let mods: Vec<Origin> = stacking.mods.iter().cloned().map(Origin::Path).collect();
    let ruleset = &Origin::named(ruleset, DISK)?;
    let request = Request { ruleset, mods: &mods, onto: onto.as_deref(), out };
    let draft =
        while_showing_progress("building", || build::draft(&request, &stacking.environment()))?;
    folder.require_apart_from(draft.onto.sources())?;
    super::subject::show_remarks(&draft.wanted);
    let proof = while_showing_progress("proving", || draft.prove());
    let report::build::Outcome { is_kept, obstacles, report } =
        report::build::Outcome::of(&draft, &proof, *approximate, &DISK.shown(out));
    if is_kept {
        folder.write(&draft.built.files)?;
    }
    let format = if *format == PlainFormat::Json { Format::Json } else { Format::Text };
    if format != Format::Json {
        output::show(&obstacles);
    }
    print_report(&report, format)?;
    Ok(Verdict::from(is_kept))
}
