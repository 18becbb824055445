//! What git knows of a repository. Nothing in it is changed.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Git sets these for a hook. They would tie every question to the hook's repository and folder.
const HOOK_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];

#[derive(Clone, Debug)]
pub struct Repository {
    pub top: PathBuf,
}

/// One path of a commit.
pub struct Entry {
    pub path: PathBuf,
    pub kind: EntryKind,
    /// The name of its contents, or of a submodule's commit.
    pub object: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EntryKind {
    File,
    Link,
    Submodule,
}

fn git(folder: &Path, arguments: &[&str]) -> io::Result<Vec<u8>> {
    let mut command = Command::new("git");
    HOOK_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
    let output = command.arg("-C").arg(folder).args(arguments).stdin(Stdio::null()).output();
    let output = output.map_err(|error| io::Error::other(format!("git can't be run: {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(io::Error::other(
        said.lines().next().unwrap_or_default().trim_start_matches("fatal: ").to_owned(),
    ))
}

pub fn is_installed() -> bool {
    let started = Command::new("git").arg("--version").output();
    !started.is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}

fn line(folder: &Path, arguments: &[&str]) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&git(folder, arguments)?).trim_end_matches(['\r', '\n']).to_owned())
}

impl Repository {
    pub fn around(folder: &Path) -> io::Result<Self> {
        let top = line(folder, &["rev-parse", "--show-toplevel"])?;
        Ok(Repository { top: Path::new(&top).canonicalize()? })
    }

    fn records(&self, arguments: &[&str]) -> io::Result<Vec<String>> {
        let output = git(&self.top, arguments)?;
        Ok(String::from_utf8_lossy(&output).split_terminator('\0').map(str::to_owned).collect())
    }

    pub fn commit(&self, name: &str) -> Option<String> {
        let name = format!("{name}^{{commit}}");
        line(&self.top, &["rev-parse", "--verify", "--quiet", "--end-of-options", &name]).ok()
    }

    pub fn is_shallow(&self) -> bool {
        line(&self.top, &["rev-parse", "--is-shallow-repository"]).is_ok_and(|is| is == "true")
    }

    /// The commit at which the current branch left the history of another.
    pub fn branch_point(&self, commit: &str) -> Option<String> {
        line(&self.top, &["merge-base", commit, "HEAD"]).ok()
    }

    pub fn entries(&self, commit: &str) -> io::Result<Vec<Entry>> {
        let entry = |record: &String| {
            let (about, name) = record.split_once('\t')?;
            let [mode, _, object] = about.split(' ').collect::<Vec<_>>()[..] else { return None };
            let kind = match mode {
                "120000" => EntryKind::Link,
                "160000" => EntryKind::Submodule,
                _ => EntryKind::File,
            };
            Some(Entry { path: self.top.join(name), kind, object: object.to_owned() })
        };
        Ok(self.records(&["ls-tree", "-r", "-z", commit])?.iter().filter_map(entry).collect())
    }

    pub fn contents(&self, object: &str) -> io::Result<Vec<u8>> {
        git(&self.top, &["cat-file", "blob", object])
    }

    /// The files that it tracks now, with those of its submodules.
    pub fn tracked(&self) -> io::Result<Vec<PathBuf>> {
        let names = self.records(&["ls-files", "-z", "--recurse-submodules"])?;
        Ok(names.iter().map(|name| self.top.join(name)).collect())
    }

    /// The old and the new path of each file that has been moved since a commit.
    pub fn renames(&self, commit: &str) -> io::Result<Vec<[PathBuf; 2]>> {
        let arguments = ["diff-index", "-z", "-M", "--name-status", "--diff-filter=R", commit];
        let records = self.records(&arguments)?;
        let (renames, _) = records.as_chunks();
        Ok(renames.iter().map(|[_, old, new]| [old, new].map(|it| self.top.join(it))).collect())
    }
}
