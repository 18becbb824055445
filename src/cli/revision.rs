//! A repository as it was at a git revision. Nothing in the work tree is touched.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use super::arguments::Stacking;
use super::output::{self, Failure};
use crate::files::{DISK, Environment, FileSystem, Kind, Memory};
use crate::load::{Loaded, Origin};

#[derive(Debug)]
struct Revision {
    top: PathBuf,
    /// Each file holds the name of its contents in git.
    tree: Memory,
    /// What is being compared. Anything else that the revision lacks, such as an installed game or
    /// a folder that git ignores, is taken from the disk.
    subjects: Vec<PathBuf>,
}

fn git(folder: &Path, arguments: &[&str]) -> io::Result<Vec<u8>> {
    let output =
        Command::new("git").arg("-C").arg(folder).args(arguments).stdin(Stdio::null()).output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(io::Error::other(
        said.lines().next().unwrap_or_default().trim_start_matches("fatal: ").to_owned(),
    ))
}

fn git_line(folder: &Path, arguments: &[&str]) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&git(folder, arguments)?).trim_end_matches(['\r', '\n']).to_owned())
}

/// The commit at which the current branch left `reference`.
fn branch_point(top: &Path, reference: &str) -> Result<String, Failure> {
    let resolve = |name: &str| {
        git_line(
            top,
            &[
                "rev-parse",
                "--verify",
                "--quiet",
                "--end-of-options",
                &format!("{name}^{{commit}}"),
            ],
        )
    };
    let is_shallow = git_line(top, &["rev-parse", "--is-shallow-repository"])
        .is_ok_and(|answer| answer == "true");
    // A CI job's clone often has the base branch only under its remote's name.
    let commit = resolve(reference).or_else(|_| resolve(&format!("origin/{reference}"))).map_err(|_| {
        let advice = if is_shallow {
            "this clone is shallow, so fetch it first (`git fetch --unshallow`, or `fetch-depth: 0` in a workflow)"
        } else {
            "name a branch, a tag or a commit"
        };
        Failure::usage(format!("git has no revision `{reference}` here; {advice}"))
    })?;
    Ok(git_line(top, &["merge-base", &commit, "HEAD"]).unwrap_or_else(|_| {
        output::say(&format!("note: this clone has no history in common with `{reference}`, so its latest commit is used"));
        commit
    }))
}

/// A stack as it was where the branch began, sound or not. `None` if part of it was not there yet.
pub fn load_since(
    reference: &str,
    ruleset: &Origin,
    stacking: &Stacking,
) -> Result<Option<Loaded>, Failure> {
    let mods: Vec<Origin> = stacking.mods.iter().cloned().map(Origin::Path).collect();
    let origins = [std::slice::from_ref(ruleset), &mods].concat();
    let environment = environment(reference, &origins, &stacking.data_path)?;
    let is_there =
        |origin: &Origin| !matches!(origin, Origin::Path(path) if !environment.files.exists(path));
    if !origins.iter().all(is_there) {
        return Ok(None);
    }
    Ok(Some(Loaded::new(ruleset, &mods, &environment)?))
}

fn environment(
    reference: &str,
    origins: &[Origin],
    data_path: &[PathBuf],
) -> Result<Environment, Failure> {
    let path = |origin: &Origin| {
        if let Origin::Path(path) = origin { Some(DISK.canonical(path)) } else { None }
    };
    let subjects: Vec<PathBuf> = origins.iter().filter_map(path).collect();
    let Some(last) = subjects.last() else {
        return Err(Failure::usage(
            "`--since` needs a file or folder in a git repository, not a built-in",
        ));
    };
    let folder = last.ancestors().find(|folder| DISK.is_folder(folder)).unwrap_or(last);
    let cannot = |error: io::Error| {
        Failure::usage(format!("`--since` can't ask git about `{}`: {error}", DISK.shown(last)))
    };
    let top = DISK.canonical(Path::new(
        &git_line(folder, &["rev-parse", "--show-toplevel"]).map_err(cannot)?,
    ));
    let listing =
        git(&top, &["ls-tree", "-r", "-z", &branch_point(&top, reference)?]).map_err(cannot)?;
    let listing = String::from_utf8_lossy(&listing);
    let entries = listing.split('\0').filter_map(|entry| entry.split_once('\t'));
    let mut tree = Memory::default();
    for (about, name) in entries {
        if let Some((_, blob)) = about.split_once(" blob ") {
            tree.insert(Path::new(name), blob.as_bytes());
        }
    }
    Ok(Environment {
        files: Arc::new(Revision { top, tree, subjects }),
        data_path: data_path.to_vec(),
    })
}

impl Revision {
    /// A path's name in the revision, if that is where to look for it.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        let whole = DISK.canonical(path);
        let name = whole.strip_prefix(&self.top).ok()?;
        let is_subject = self.subjects.iter().any(|subject| whole.starts_with(subject));
        (is_subject || self.tree.kind(name).is_some()).then(|| name.to_owned())
    }
}

impl FileSystem for Revision {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let Some(name) = self.inside(path) else { return DISK.read(path) };
        git(&self.top, &["cat-file", "blob", &String::from_utf8_lossy(&self.tree.read(&name)?)])
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let Some(name) = self.inside(folder) else { return DISK.list(folder) };
        let inner = self.tree.list(&name)?;
        Ok(inner.iter().filter_map(|path| Some(folder.join(path.file_name()?))).collect())
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        self.inside(path).map_or_else(|| DISK.kind(path), |name| self.tree.kind(&name))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        DISK.canonical(path)
    }

    fn is_link(&self, path: &Path) -> bool {
        DISK.is_link(path)
    }

    fn folders_in_variable(&self, name: &str) -> Vec<PathBuf> {
        DISK.folders_in_variable(name)
    }
}
