//! The files of a mod that hold no rules, or that are not where the game looks.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Finding, Findings};
use crate::error::Error;
use crate::files::Reader;
use crate::formats::Read;
use crate::formats::unciv::files::folders::{self, JSONS};
use crate::formats::unciv::files::{SCHEMA, json};
use crate::objects::{Checker, Log, Objects, Value, Version};

const ATLASES: &str = "Atlases.json";

pub fn check(read: &Read, reader: &mut Reader) -> Result<(), Error> {
    let files = reader.files();
    let is_json = |path: &PathBuf| files.name_of(path).ends_with("json") && files.is_file(path);
    let jsons_in =
        |folder: &Path| files.list(folder).unwrap_or_default().into_iter().filter(is_json);
    for path in std::iter::once(read.rules).chain(read.mods.iter().map(PathBuf::as_path)) {
        let jsons = folders::jsons(path, &*files);
        let misnamed = folders::misnamed_files(&jsons, &*files);
        for file in jsons_in(&jsons).filter(|file| misnamed.iter().all(|(it, _)| it != file)) {
            unknown_file(&file, reader);
        }
        for file in jsons_in(&jsons.join("TileSets")) {
            tileset(&file, reader)?;
        }
        // The game's own rulesets have no `jsons`, and nothing beside their rules.
        if jsons == path {
            continue;
        }
        for file in jsons_in(path).filter(|file| !files.name_of(file).starts_with("Atlas")) {
            let message = format!("`{}` is in the mod's top folder", files.name_of(&file));
            let finding = Finding::new(Code::GameFile, reader.place(&file), message)
                .note("the game won't start with this mod")
                .help(format!("move it to `{JSONS}` if it holds rules, or else to another folder"));
            reader.findings.push(finding.survivable().refusal());
        }
        atlases(path, reader)?;
    }
    Ok(())
}

fn unknown_file(file: &Path, reader: &mut Reader) {
    let name = reader.files().name_of(file);
    let known = || SCHEMA.kinds().flat_map(|kind| &kind.files).map(String::as_str);
    if !known().any(|it| it == name) {
        let finding = Finding::new(
            Code::GameQuirk,
            reader.place(file),
            format!("the game does not read `{name}`"),
        );
        let finding = finding.suggest(&name, known()).without_fix();
        reader
            .findings
            .push(finding.or_help("move what it holds to one of the game's files, or remove it"));
    }
}

/// The game warns of a tileset that it can't read, and goes on without it.
fn tileset(file: &Path, reader: &mut Reader) -> Result<(), Error> {
    let (mut found, mut log) = (Findings::default(), Log::new(&SCHEMA));
    if let Some(value) = found.accept(json::read(file, reader)?) {
        let none = Objects::new(&SCHEMA, Version::default());
        Checker::new(&none, &mut log).file(SCHEMA.kind("tileset"), &value, false);
    }
    log.finish(&mut found);
    reader.findings.extend(found.into_iter().map(|finding| {
        if !finding.is_fatal() && !finding.is_refusal {
            return finding;
        }
        let plain = Finding::new(finding.code, finding.span, &finding.message)
            .note("the game warns of it, and goes on without this tileset");
        finding.help.iter().fold(plain.survivable(), Finding::help)
    }));
    Ok(())
}

fn atlases(root: &Path, reader: &mut Reader) -> Result<(), Error> {
    let files = reader.files();
    if !files.is_file(&root.join(ATLASES)) {
        return Ok(());
    }
    let value = match json::read(&root.join(ATLASES), reader)? {
        Ok(value) => value,
        Err(finding) => {
            reader.findings.push(finding.survivable());
            return Ok(());
        }
    };
    for name in value.items().iter().filter_map(Value::text) {
        let atlas = root.join(format!("{}.atlas", name.as_str()));
        if !files.read(&atlas).is_ok_and(|bytes| !bytes.is_empty()) {
            let finding = Finding::new(
                Code::GameFile,
                name.span,
                format!("`{name}.atlas` is missing or empty"),
            )
            .note("the game won't start with this mod")
            .help("pack the pictures again, or take the name off this list");
            reader.findings.push(finding.survivable().refusal());
        }
    }
    Ok(())
}
