//! Sorts a ruleset's sections into objects of the schema's kinds.

use std::sync::Arc;

use super::SCHEMA;
use super::dialect::{Dialect, has_old_flags};
use super::syntax::SectionFile;
use crate::diagnostic::{Code, Finding, slip_for};
use crate::objects::{Checker, Kind, Log, Object, Objects, Outcome, Record, Text};

/// Objects of one kind with a name that we read. The server stops at far fewer.
const MOST_OBJECTS: usize = 1000;

/// The engine's own flags that 3.0 left to rulesets to declare.
const OLD_FLAGS: [(&str, &str); 3] = [
    ("extra_flag", "ParadropFrom DiplomatDefense"),
    ("unit_class_flag", "Airliftable AttFromNonNative"),
    (
        "unit_flag",
        "Capturer Capturable Cities AddToCity Bombarder Nuclear Paratroopers Marines Trireme \
         Undisbandable",
    ),
];

fn kinds_in(file: &str) -> impl Iterator<Item = &'static Kind> {
    SCHEMA.kinds().filter(move |kind| kind.files.iter().any(|own| own == file))
}

/// Whether a section of this name is of a kind, if it is in the kind's file.
pub fn claims(kind: &Kind, section: &str) -> bool {
    let fits = |tag: &String| {
        if tag.ends_with('_') { section.starts_with(tag) } else { section == tag }
    };
    kind.within.is_none() && kind.tags.iter().any(fits)
}

/// What other sections call an object. One that has no name of its own goes by its section's.
pub fn name_of(kind: &Kind, section: &Record) -> Option<Text> {
    let own = section.text("rule_name").or_else(|| section.text("name"));
    match own.filter(|_| kind.name != "effect") {
        Some(own) => Some(own.clone()),
        None if kind.has_unique_names && !section.has("extra") => None,
        None => Some(Text::new(&section.tag, section.span)),
    }
}

/// Adds the objects in some of a ruleset's files, each of which is given with its name in the schema.
pub fn add(
    objects: &mut Objects,
    files: &[(&'static str, &SectionFile)],
    dialect: Dialect,
    log: &mut Log,
) {
    for (name, file) in files {
        objects.starts.insert(name, file.start);
        let kinds: Vec<&Kind> = kinds_in(name).collect();
        for (position, section) in file.sections.iter().enumerate() {
            let other = if section.tag == "datafile" { "datafile" } else { "section" };
            let kind = kinds.iter().copied().find(|kind| claims(kind, &section.tag));
            let kind = kind.unwrap_or(SCHEMA.kind(other));
            if kind.name == "section" {
                check_heading(section, &kinds, dialect, log);
                if *name == "effects" && section.has("type") && !log.has_finding_at(section.span) {
                    log.loads(
                        Finding::new(
                            Code::GameQuirk,
                            section.span,
                            "the server ignores this section",
                        )
                        .help("an effect's section name starts with `effect_`"),
                    );
                }
            }
            let object = Object::new(&kind.name, name_of(kind, section), section.clone());
            objects.push(Object { position, ..object });
        }
        for kind in kinds.into_iter().filter(|kind| kind.within.is_some()) {
            add_flags(kind, file, dialect, objects, log);
        }
    }
    let has_units = !objects.of("unit_type").is_empty() && !objects.of("unit_class").is_empty();
    let is_read = |kind: &&Kind| {
        kind.files.iter().any(|file| objects.starts.contains_key(file.as_str()))
            && objects.of(&kind.name).iter().all(|object| object.name.is_some())
            && (has_units || !["unit_type", "unit_class"].contains(&kind.name.as_str()))
    };
    let unread = SCHEMA.kinds().filter(|kind| !kind.is_words() && !is_read(kind));
    objects.unread_kinds = unread.map(|kind| kind.name.as_str()).collect();
}

/// Checks the keys and types of the objects that `is_new` picks. Fails if there are more than we read.
pub fn check(
    objects: &Objects,
    is_new: impl Fn(&Object) -> bool,
    log: &mut Log,
) -> Result<(), Finding> {
    let mut checker = Checker::new(objects, log);
    for kind in SCHEMA.kinds() {
        let all = objects.of(&kind.name);
        if kind.has_unique_names && all.iter().any(&is_new) {
            if let Some(surplus) = all.get(MOST_OBJECTS).filter(|_| kind.name != "nation") {
                let what = format!("there are too many {} sections", kind.noun);
                return Err(Finding::over_limit(surplus.span, &what, MOST_OBJECTS));
            }
            checker.duplicates(all);
        }
        all.iter().filter(|it| is_new(it)).for_each(|object| checker.record(kind, object));
    }
    Ok(())
}

/// Adds the flags that the engine had before 3.0, and those that a table in `[control]` declares.
fn add_flags(
    kind: &'static Kind,
    file: &SectionFile,
    dialect: Dialect,
    objects: &mut Objects,
    log: &mut Log,
) {
    let old = OLD_FLAGS.iter().filter(|(of, _)| *of == kind.name && has_old_flags(file, dialect));
    for name in old.flat_map(|(_, names)| names.split_whitespace()) {
        let record = Arc::new(Record::new("", file.start));
        objects.push(Object::new(&kind.name, Some(Text::new(name, file.start)), record));
    }
    let Some((control, table)) = file.section(&kind.tags[0]).zip(kind.within.as_ref()) else {
        return;
    };
    let rows = control.rows(table, "name");
    let most = match (kind.name.as_str(), dialect) {
        _ if dialect.is_open() => MOST_OBJECTS,
        ("terrain_flag", Dialect::V31 | Dialect::V32) | ("extra_flag", Dialect::V32) => 10,
        ("terrain_flag" | "extra_flag" | "tech_flag" | "building_flag", _) => 8,
        ("unit_flag", Dialect::V30) => 40,
        ("unit_flag", Dialect::V31) => 45,
        ("unit_flag", Dialect::V32) => 50,
        ("unit_class_flag", Dialect::V30) => 8,
        ("unit_class_flag", Dialect::V31) => 12,
        ("unit_class_flag", Dialect::V32) => 25,
        _ => MOST_OBJECTS,
    };
    // The server drops the first one too many, and refuses the second.
    for (row, outcome) in rows.iter().skip(most).zip([Outcome::Loads, Outcome::Refused]) {
        let message = format!("a ruleset may declare only {most} {}s", kind.noun);
        log.add(
            Finding::new(Code::GameValue, row.span, message).help("remove some of them"),
            outcome,
        );
    }
    for (position, row) in rows.into_iter().take(MOST_OBJECTS).enumerate() {
        let Some(name) = row.text("name") else { continue };
        let is_taken = objects.vocabulary(&kind.name).names().any(|other| name.is(other));
        if is_taken && !dialect.is_open() && dialect != Dialect::V26 {
            let message = format!("there is a flag called `{name}` already");
            let finding = Finding::new(Code::GameName, name.span, message);
            log.refused(finding.help("remove this row, or give the flag another name"));
        }
        objects
            .push(Object { position, ..Object::new(&kind.name, Some(name.clone()), row.clone()) });
    }
}

/// The server passes over a section whose name starts wrongly. `kinds` are those of its file.
fn check_heading(section: &Record, kinds: &[&Kind], dialect: Dialect, log: &mut Log) {
    let tags = || kinds.iter().flat_map(|kind| &kind.tags).map(String::as_str);
    let (start, rest) = section.tag.split_at(section.tag.find('_').unwrap_or(section.tag.len()));
    let singles: Vec<&str> = tags().filter(|tag| !tag.ends_with('_')).chain(["datafile"]).collect();
    let starts: Vec<&str> = tags().filter_map(|tag| tag.strip_suffix('_')).collect();
    // `[governments]` is a section of its own, and no slip for `[government_…]`.
    let as_start =
        slip_for(start, &starts).filter(|_| !rest.is_empty()).map(|it| format!("{it}{rest}"));
    let joined =
        starts.iter().find_map(|it| Some(format!("{it}_{}", section.tag.strip_prefix(it)?)));
    let meant = slip_for(&section.tag, &singles).map(str::to_owned).or(as_start);
    let ignored = Finding::new(Code::GameQuirk, section.span, "the server ignores this section");
    match meant.or(joined.filter(|_| section.has("name"))) {
        Some(meant) => {
            let heading = format!("[{meant}]");
            log.loads(
                ignored
                    .with_code(Code::GameName)
                    .help(format!("did you mean `{heading}`?"))
                    .fix(section.span, heading),
            );
        }
        None if !dialect.is_open()
            && dialect != Dialect::V26
            && !section.has("type")
            && !section.fields.is_empty() =>
        {
            log.warns(ignored.help("remove it, or move it to the file that it belongs in"));
        }
        None => {}
    }
}

/// Whether the files that no tile depends on have been read, as for a mod that changes their objects.
pub fn has_rest(objects: &Objects) -> bool {
    super::folder::REST.iter().any(|name| objects.starts.contains_key(name))
}
