//! The names, help texts and pictures of types, which are not in the specification.

use std::path::Path;

use super::Builder;
use crate::diagnostic::{Advice, Code, Finding, Severity};
use crate::error::Error;
use crate::formats::freecol::files::copy::ModCopy;
use crate::formats::freecol::files::elements::last_part;
use crate::formats::freecol::files::pictures::{Pictures, RESOURCES, Resource};
use crate::formats::freecol::import::vocabulary::name_of;
use crate::formats::tree::title_case;
use crate::objects::{Look, Picture};
use crate::source::Span;

/// The game reads this only of the mods that are in use.
const MESSAGES: &str = "ModMessages.properties";

/// The start of the keys for an order's button, which end with the last part of the improvement's id.
const BUTTON: &str = "image.miscicon.button.";

/// For each kind that has a picture, the parts of its main key around the type's id.
const PICTURE_KEYS: [(&str, &str, &str); 7] = [
    ("resource", "image.tileitem.", ""),
    ("tile", "image.tile.", ".center"),
    ("improvement", "image.tile.", ""),
    ("building", "image.buildingicon.", ""),
    ("unit", "image.unit.", ""),
    ("goods", "image.icon.", ""),
    ("father", "image.flavor.", ""),
];

/// A type whose look the mod gives.
struct Shown<'a> {
    id: &'a str,
    kind: &'a str,
    is_new: bool,
    look: &'a Look,
    /// The id of the type that lends its pictures.
    model: Option<&'a str>,
    line: Span,
}

/// One line of text in which the game finds no escape, template or markup.
pub fn message(text: &str) -> String {
    let plain = text.chars().map(|c| match c {
        '\\' => '/',
        '{' | '<' => '(',
        '}' | '>' => ')',
        _ if c.is_control() || c.is_whitespace() => ' ',
        _ => c,
    });
    plain.collect()
}

impl Shown<'_> {
    fn messages(&self) -> String {
        let own = self.look.title.as_ref().map(|title| title.text.clone());
        let title = own.or(self.is_new.then(|| title_case(&name_of(self.id))));
        let help: Vec<&str> = self.look.help.iter().map(|text| text.as_str()).collect();
        let help = Some(help.join(" "))
            .filter(|it| !it.is_empty())
            .or(title.clone().filter(|_| self.is_new));
        let mut all = vec![("name", title.clone()), ("description", help)];
        let mut order = None;
        if self.is_new && self.kind == "improvement" {
            let action = format!("{}Action", message(last_part(self.id)));
            let name = message(title.as_deref().unwrap_or_default());
            order = Some(format!("{action}.name={name}\n{action}.accelerator=\n"));
            let letter = title.as_ref().map(|title| title.chars().take(1).collect());
            all.extend([("action", title), ("occupationString", letter)]);
        }
        let line = |(key, text): (&str, Option<String>)| {
            Some(format!("{}.{key}={}\n", message(self.id), message(&text?)))
        };
        all.into_iter().filter_map(line).chain(order).collect()
    }

    /// The pictures of its order's button, which are its model's.
    fn buttons(&self, pictures: &Pictures) -> Vec<(String, Resource)> {
        let model = self.model.filter(|_| self.is_new && self.kind == "improvement");
        let mut all = model.map(|model| pictures.for_type(last_part(model))).unwrap_or_default();
        all.retain(|(start, end), _| start.starts_with(BUTTON) && end.is_empty());
        all.into_iter().map(|((start, _), it)| (start + last_part(self.id), it)).collect()
    }
}

impl Builder<'_> {
    /// Gives what is said of the pictures that could not be had.
    pub(super) fn write_looks(&self, copy: &mut ModCopy) -> Result<Vec<Finding>, Error> {
        let (job, plain) = (self.job, Look::default());
        let mut all = Vec::new();
        for amendment in job.amendments {
            let Some(new) = &amendment.new else { continue };
            let first = job.original.only(new.kind).filter(|_| amendment.old.is_none());
            let model =
                amendment.pictured_as().or(amendment.model.as_ref()).or(first).map(|it| it.title());
            let (look, line, is_new) = (&amendment.look, amendment.line, amendment.old.is_none());
            all.push(Shown { id: new.title(), kind: new.kind, is_new, look, model, line });
        }
        all.extend(self.patch.new_resources.iter().map(|new| Shown {
            id: &new.id,
            kind: "resource",
            is_new: true,
            look: &plain,
            model: new.model.as_deref(),
            line: job.line,
        }));
        copy.add_lines(MESSAGES, &all.iter().map(Shown::messages).collect::<String>());
        all.retain(|shown| shown.model.is_some() || shown.look.picture.is_some());
        let Some(pictures) = all.first().map(|_| Pictures::of(&job.game)) else {
            return Ok(Vec::new());
        };
        let mut lacking = Vec::new();
        for shown in all {
            let mut own = shown.model.map(|model| pictures.for_type(model)).unwrap_or_default();
            let main = PICTURE_KEYS.iter().find(|(kind, ..)| *kind == shown.kind);
            if let Some(((Picture::File(path), _), (_, start, end))) =
                shown.look.picture.as_ref().zip(main)
            {
                let file = ("own.png".to_owned(), job.game.picture(path)?);
                own.insert(
                    ((*start).to_owned(), (*end).to_owned()),
                    Resource::Files(file.0.clone(), vec![file]),
                );
            }
            if main.is_some() && own.is_empty() {
                let message = format!("the game will draw `{}` as a red X", name_of(shown.id));
                let help = Advice {
                    command_line: "give that folder with `--data-path`, or a PNG file in the \
                                   column `picture`",
                    playground: "supply that folder, or name a PNG file in the column `picture`",
                };
                lacking.push(
                    Finding::new(Code::NoPicture, shown.line, message)
                        .note("its model's picture is copied from FreeCol's `data` folder, which was not found")
                        .help(help)
                        .with_severity(Severity::Warning),
                );
            }
            let folder = format!("resources/{}", name_of(shown.id));
            for ((start, end), resource) in own {
                add_resource(copy, &format!("{start}{}{end}", shown.id), &folder, resource);
            }
            // The buttons' files all have one name.
            for (number, (key, resource)) in shown.buttons(&pictures).into_iter().enumerate() {
                add_resource(copy, &key, &format!("{folder}/button{number}"), resource);
            }
        }
        Ok(lacking)
    }
}

fn add_resource(copy: &mut ModCopy, key: &str, folder: &str, resource: Resource) {
    let value = match resource {
        Resource::Value(value) => value,
        Resource::Files(name, files) => {
            for (name, bytes) in files {
                copy.files.insert(Path::new(folder).join(name), bytes);
            }
            format!("{folder}/{name}")
        }
    };
    copy.add_lines(RESOURCES, &format!("{}={value}\n", message(key)));
}
