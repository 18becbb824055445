//! Writes the objects that a mod adds, changes and removes, and the ruleset's own name.

use crate::formats::emit::Job;
use crate::formats::freeciv::files::SCHEMA;
use crate::formats::freeciv::files::copy::Opened;
use crate::formats::freeciv::files::editor::{Editor, Edits};
use crate::objects::{Amendment, Kind, Object, Objects, Record, Value};

/// The copy's own section for an object of the files that it was made from.
fn twin<'o>(copy: &'o Objects, object: &Object) -> Option<&'o Object> {
    copy.of(object.kind).iter().find(|it| it.tag == object.tag && it.title() == object.title())
}

fn change(editor: &mut Editor, section: &Record, old: &Record, new: &Record) {
    let gone = old.fields.iter().filter(|field| !new.has(&field.key));
    gone.for_each(|field| editor.put(section, &field.key, None));
    for field in &new.fields {
        if !old.field(&field.key).is_some_and(|old| old.value.is_same_as(&field.value)) {
            editor.put(section, &field.key, Some(&field.value));
        }
    }
}

fn add(editor: &mut Editor, copy: &Objects, new: &Object, model: Option<&Object>) {
    let text = editor.section(new, model.and_then(|model| twin(copy, model)).map(|it| &**it));
    let mut files = SCHEMA.kind(new.kind).files.iter().rev();
    let Some(start) = files.find_map(|file| copy.starts.get(file.as_str())) else { return };
    // The server pairs resources with their extras by order, so each goes after the last.
    let is_resource = |it: &Object| it.texts("causes").iter().any(|cause| cause.is("Resource"));
    let is_alike = |it: &&Object| !is_resource(new) || is_resource(it);
    let in_own_file = |it: &&Object| it.span.file == start.file || new.kind == "enabler";
    match copy.of(new.kind).iter().filter(in_own_file).rfind(is_alike) {
        Some(last) => editor.insert_section(last, &text),
        None => editor.append_section(*start, &text),
    }
}

/// A ruleset's own flags are the rows of a table in `[control]`.
fn write_flags(editor: &mut Editor, copy: &Objects, wanted: &Objects, kind: &Kind) -> Option<()> {
    let (key, start) = (kind.within.as_ref()?, *copy.starts.get(kind.files[0].as_str())?);
    let declared = wanted.of(&kind.name).iter().filter(|flag| flag.has("name"));
    let rows: Vec<Value> = declared.map(|flag| Value::of_record(flag.in_full())).collect();
    let mut control = Record::new(&kind.tags[0], start);
    SCHEMA.set_items(&mut control, key, rows, start);
    match copy.of("control").iter().find(|it| it.span.file == start.file) {
        Some(own) => editor.put(own, key, control.field(key).map(|field| &field.value)),
        None => editor.append_section(start, &editor.section(&control, None)),
    }
    Some(())
}

pub fn write(job: &Job, Opened { objects: copy, mut editor, .. }: Opened) -> Edits {
    let is_flag = |it: &Amendment| {
        it.old.iter().chain(&it.new).any(|it| SCHEMA.kind(it.kind).within.is_some())
    };
    for Amendment { old, new, model, .. } in job.amendments.iter().filter(|it| !is_flag(it)) {
        match (old.as_ref().and_then(|old| Some((twin(copy, old)?, old))), new) {
            (Some((section, old)), Some(new)) => change(&mut editor, section, old, new),
            // The server complains of an empty file, and each nation has one to itself.
            (Some((section, _)), None) if section.kind == "nation" => {
                editor.replace_section(section, "; The mod removes this nation.\n");
            }
            (Some((section, _)), None) => editor.replace_section(section, ""),
            (None, Some(new)) if old.is_none() => add(&mut editor, copy, new, model.as_ref()),
            (None, _) => {}
        }
    }
    for kind in SCHEMA.kinds().filter(|kind| kind.within.is_some()) {
        let mut objects = job.amendments.iter().flat_map(|it| it.old.iter().chain(&it.new));
        if objects.any(|object| object.kind == kind.name) {
            write_flags(&mut editor, copy, job.objects, kind);
        }
    }
    write_about(job, copy, &mut editor);
    editor.finish()
}

/// Players see this name and summary when they choose a ruleset.
fn write_about(job: &Job, copy: &Objects, editor: &mut Editor) {
    let start = copy.starts["game"];
    let mut about = Record::new("about", start);
    let given = [("name", Some(job.name)), ("summary", job.description)];
    for (key, text) in given.into_iter().filter_map(|(key, text)| Some((key, text?))) {
        let [before, after] =
            [job.original, job.objects].map(|it| Some(&it.only("about")?.text(key)?.text));
        if before == after {
            about.set(key, SCHEMA.word(text, start));
        }
    }
    match copy.only("about") {
        Some(own) => about.fields.iter().for_each(|it| editor.put(own, &it.key, Some(&it.value))),
        None => editor.append_section(start, &editor.section(&about, None)),
    }
}
