//! The columns that say how an object appears to players, in any game.

use std::io::ErrorKind;
use std::path::Path;

use super::cells::{is_quoted, text_of};
use super::grids::Reviser;
use crate::diagnostic::{Code, Finding};
use crate::objects::{Kind, Look, Object, Picture};
use crate::syntax::ast::{Cell, CellKind, Name};

pub const TITLE: &str = "title";
pub const LOOKS: [&str; 4] = [TITLE, "help", "picture", "frequency"];

const PNG: &[u8] = b"\x89PNG";

impl Reviser<'_> {
    pub(super) fn write_look(
        &mut self,
        object: &Object,
        kinds: &[&Kind],
        column: &str,
        cell: &Cell,
    ) -> Result<(), Finding> {
        let mut look = Look::default();
        match (column, &cell.kind) {
            (_, CellKind::Keep | CellKind::Blank | CellKind::Bad) => return Ok(()),
            (TITLE, CellKind::Names(names)) if let [title] = &names[..] => {
                look.title = Some(text_of(title));
            }
            ("help", CellKind::Names(names)) => look.help = names.iter().map(text_of).collect(),
            ("picture", CellKind::Names(names)) if let [name] = &names[..] => {
                look.picture = Some((self.picture(kinds, name)?, cell.span));
            }
            ("frequency", CellKind::Number(share)) if share.signum() >= 0 => {
                if self.amended.of(object).is_none_or(|it| it.old.is_some()) {
                    let message = "only a new member has a `frequency`";
                    return Err(Finding::new(Code::BadPatch, cell.span, message)
                        .help("change the game's own fields for the map generator"));
                }
                look.frequency = Some((*share, cell.span));
            }
            _ => {
                let what = match column {
                    TITLE => "one text in quotes",
                    "help" => "a text in quotes, or several joined by `+`",
                    "picture" => "a member, or the path of a PNG file in quotes",
                    _ => "a percentage, where 100% is as common as its model",
                };
                let message = format!("`{column}` does not take this");
                return Err(Finding::new(Code::TypeMismatch, cell.span, message)
                    .help(format!("write {what}")));
            }
        }
        self.amender.show(object, &look, self.amended)?;
        let all = &mut self.amended.entry(object, cell.span).look;
        all.title = look.title.or(all.title.take());
        all.picture = look.picture.or(all.picture.take());
        all.frequency = look.frequency.or(all.frequency);
        if !look.help.is_empty() {
            all.help = look.help;
        }
        Ok(())
    }

    fn picture(&self, kinds: &[&Kind], name: &Name) -> Result<Picture, Finding> {
        if !is_quoted(name) {
            let other = self.member(kinds, name)?.swap_remove(0);
            return Ok(Picture::Of(self.amended.original(&other).unwrap_or(other)));
        }
        let (file, files) =
            (self.stack.sources.file(name.span.file), &self.stack.environment.files);
        let folder = file.path.as_ref().and(Path::new(&file.name).parent());
        let path = folder.unwrap_or(Path::new("")).join(name.text.replace('\\', "/"));
        let error = |message: String| Finding::new(Code::GameFile, name.span, message);
        match files.read(&path) {
            Ok(bytes) if bytes.starts_with(PNG) => Ok(Picture::File(path)),
            Ok(_) => Err(error(format!("`{}` is not a PNG picture", files.shown(&path)))
                .help("save it as a PNG file")),
            Err(why) if why.kind() == ErrorKind::NotFound => {
                Err(error(format!("there is no file `{}`", files.shown(&path)))
                    .help("the path starts from the folder of this file"))
            }
            Err(why) => Err(error(format!("can't read `{}`: {why}", files.shown(&path)))),
        }
    }
}
