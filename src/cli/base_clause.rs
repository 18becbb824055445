//! How a mod that this program writes names its base.

use std::path::{Component, Path, PathBuf};

use super::output::Failure;
use crate::files::{DISK, Environment};
use crate::load::{Origin, builtin, on_data_path};

/// The shortest end of a path by which the data path leads to it.
fn name_on_data_path(target: &Path, environment: &Environment) -> Option<PathBuf> {
    let starts = target.ancestors().skip(1);
    let mut names = starts.filter_map(|start| target.strip_prefix(start).ok());
    let leads_there = |name: &&Path| {
        on_data_path(name, environment).is_some_and(|found| DISK.canonical(&found) == target)
    };
    names.find(leads_there).map(Path::to_owned)
}

fn relative(target: &Path, folder: &Path) -> PathBuf {
    let folder = DISK.canonical(folder);
    let shared = target
        .components()
        .zip(folder.components())
        .take_while(|(one, other)| one == other)
        .count();
    if shared == 0 {
        return target.to_owned();
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(target.components().skip(shared)).collect()
}

/// What follows `extends` in a file in `folder`. Without a folder, it holds wherever the file goes.
pub fn base_clause(
    base: &Origin,
    folder: Option<&Path>,
    environment: &Environment,
) -> Result<String, Failure> {
    let Origin::Path(path) = base else {
        return Ok(base.argument(DISK).trim_start_matches(builtin::PREFIX).to_owned());
    };
    let target = DISK.canonical(path);
    // What lies beside the mod under that name would be found first.
    let is_free = |name: &PathBuf| folder.is_none_or(|folder| !DISK.exists(&folder.join(name)));
    let written = match (name_on_data_path(&target, environment).filter(is_free), folder) {
        (Some(name), _) => name,
        (None, Some(folder)) => relative(&target, folder),
        (None, None) => target,
    };
    let text = written.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if text.contains(['"', '\n', '\\']) {
        return Err(Failure::usage(format!(
            "`extends` can't name `{text}`, which has a quote, a backslash or a line end in it; rename it"
        )));
    }
    Ok(format!("\"{text}\""))
}
