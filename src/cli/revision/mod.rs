//! `--since`: a stack as it was where the branch began.

mod git;
mod snapshot;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use self::git::Repository;
use self::snapshot::Snapshot;
use super::output::{self, Failure};
use crate::error::Error;
use crate::files::{DISK, Environment, FileSystem};
use crate::load::{Loaded, Origin, Request};

/// `now` is the request as it loads today. `None` if part of it was not there yet.
pub fn load_since(
    reference: &str,
    request: &Request,
    now: &Loaded,
) -> Result<Option<Loaded>, Failure> {
    let Some(subject) = request.paths().last() else {
        return Err(Failure::usage(
            "`--since` needs a file or folder in a git repository, not a built-in",
        ));
    };
    let cannot = |error: io::Error| {
        if !git::is_installed() {
            return Failure::usage(
                "`--since` needs the program git, which is not installed or not on your PATH; \
                 install it, or keep a copy of the old version and run `yieldc diff OLD NEW`",
            );
        }
        Failure::usage(format!("`--since` can't ask git about `{}`: {error}", DISK.shown(subject)))
    };
    let repository = repository_of(subject).map_err(cannot)?;
    let commit = branch_point(&repository, reference)?;
    let mut snapshot = Snapshot::new(&repository, &commit).map_err(cannot)?;
    require_submodules(&snapshot, now, reference)?;
    snapshot.hide(repository_files(now, &repository, &snapshot));

    let renames = repository.renames(&commit).map_err(cannot)?;
    let then = |path: &Path| match snapshot.kind(path) {
        Some(_) => path.to_owned(),
        None => old_path(&DISK.canonical(path), &renames).unwrap_or(path.to_owned()),
    };
    let origin_then = |origin: &Origin| match origin {
        Origin::Path(path) => Origin::Path(then(path)),
        other => other.clone(),
    };
    let data_path = now.stack.environment.data_path.iter().map(|path| then(path)).collect();
    let request = Request {
        ruleset: origin_then(&request.ruleset),
        mods: request.mods.iter().map(origin_then).collect(),
        hidden: request.hidden.iter().map(|path| then(path)).collect(),
    };
    if request.paths().any(|path| snapshot.kind(path).is_none()) {
        return Ok(None);
    }
    match request.load(&Environment {
        files: Arc::new(snapshot),
        data_path,
        ..now.stack.environment.clone()
    }) {
        // A link to a file outside the repository has no past.
        Err(Error::Unreadable { source, .. }) if source.kind() == io::ErrorKind::NotFound => {
            Ok(None)
        }
        loaded => Ok(Some(loaded?)),
    }
}

/// A revision's name means the one in the repository that the user is in, if that holds the path,
/// be it behind a link or in a submodule.
fn repository_of(path: &Path) -> io::Result<Repository> {
    let whole = DISK.canonical(path);
    let folder = whole.ancestors().find(|folder| DISK.is_folder(folder)).unwrap_or(&whole);
    let (own, here) = (Repository::around(folder), Repository::around(Path::new(".")));
    let Ok(here) = here else { return own };
    let as_named = DISK.canonical(Path::new(".")).join(DISK.shown(path));
    let is_part = |file: &PathBuf| file.starts_with(&whole) || as_named.starts_with(file);
    if here.tracked()?.iter().any(is_part) && !here.top.starts_with(&whole) {
        Ok(here)
    } else {
        own
    }
}

fn branch_point(repository: &Repository, reference: &str) -> Result<String, Failure> {
    // A CI job's clone often has the base branch only under its remote's name.
    let commit =
        repository.commit(reference).or_else(|| repository.commit(&format!("origin/{reference}")));
    let Some(commit) = commit else {
        let advice = if repository.is_shallow() {
            "this clone is shallow, so fetch it first (`git fetch --unshallow`, or \
             `fetch-depth: 0` in a workflow)"
        } else {
            "name a branch, a tag or a commit"
        };
        return Err(Failure::usage(format!("git has no revision `{reference}` here; {advice}")));
    };
    Ok(repository.branch_point(&commit).unwrap_or_else(|| {
        output::say(&format!(
            "note: this clone has no history in common with `{reference}`, so its latest commit is used"
        ));
        commit
    }))
}

fn require_submodules(snapshot: &Snapshot, now: &Loaded, reference: &str) -> Result<(), Failure> {
    let read = || now.sources().iter().filter_map(|(_, file)| file.path.as_ref());
    let is_read = |folder: &Path| read().any(|path| path.starts_with(folder));
    match snapshot.lost_submodules.iter().find(|(folder, _)| is_read(folder)) {
        None => Ok(()),
        Some((folder, commit)) => Err(Failure::usage(format!(
            "the submodule `{0}` lacks the commit that it had at `{reference}`; get it with \
             `git -C {0} fetch origin {commit}`",
            DISK.shown(folder)
        ))),
    }
}

/// The files that the repository's own rulesets now read, whether or not git has been told of
/// them. The past must not be made of these, or their mistakes would excuse themselves.
fn repository_files(now: &Loaded, repository: &Repository, snapshot: &Snapshot) -> Vec<PathBuf> {
    let (stack, mut found) = (&now.stack, Vec::new());
    let roots = stack.roots();
    for (id, file) in stack.sources.iter() {
        let Some(path) = &file.path else { continue };
        let is_part = if stack.own_files.contains(&id) {
            let mut route = DISK.route(Path::new(&file.name));
            route.any(|folder| folder.starts_with(&repository.top))
        } else {
            let root = path.ancestors().find(|folder| roots.iter().any(|root| root == folder));
            root.is_some_and(|root| root.starts_with(&repository.top) && snapshot.has(root))
        };
        // A finding's place may be a folder, which is there if any of its files is.
        if is_part && DISK.is_file(path) {
            found.push(path.clone());
        }
    }
    found
}

/// Where most of the moved files at or under a canonical path came from.
fn old_path(path: &Path, renames: &[[PathBuf; 2]]) -> Option<PathBuf> {
    let source = |[old, new]: &'_ [PathBuf; 2]| {
        let depth = new.strip_prefix(path).ok()?.components().count();
        old.ancestors().nth(depth).map(Path::to_owned)
    };
    let sources = renames.iter().filter_map(source).sorted().dedup_with_count();
    sources.max().map(|(_, source)| source)
}
