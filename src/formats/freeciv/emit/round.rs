//! One reading of the copy, with the edits that are being gathered for it.

use crate::error::Error;
use crate::formats::emit::{Caveats, Job};
use crate::formats::freeciv::files::copy::{Opened, RulesetCopy};
use crate::formats::freeciv::files::editor::{Editor, Edits};
use crate::formats::freeciv::files::folder::Files;
use crate::formats::freeciv::import::model::Ruleset;
use crate::formats::tree::{Member, snake_case};
use crate::objects::{Object, Record, Text};
use crate::source::Span;

pub struct Round<'a> {
    pub ruleset: &'a Ruleset<'a>,
    pub files: &'a Files,
    pub editor: Editor<'a>,
}

pub fn edit(copy: &mut RulesetCopy, job: &Job, work: impl FnOnce(&mut Round)) -> Result<(), Error> {
    let namer = &mut |table: &'static str, object: &Object, title: &Text| {
        let is_it = |bound: &Object| bound.kind == object.kind && bound.tag == object.tag;
        match job.onto.bindings.member_for(table, is_it) {
            Some(member) => Member::bound(table, member),
            None => Member::bound(table, &snake_case(title)),
        }
    };
    copy.edit(false, |Opened { files, objects, log, editor }| {
        let Ok(ruleset) = Ruleset::read(objects, namer, log) else {
            return Edits::new();
        };
        let mut round = Round { ruleset: &ruleset, files, editor };
        work(&mut round);
        round.editor.finish()
    })
}

impl Round<'_> {
    /// Gives a key the nearest figure that the server can send to the players.
    pub fn set_figure(
        &mut self,
        (section, key): (&Record, &str),
        figure: i64,
        line: Span,
        caveats: &mut Caveats,
    ) {
        let (least, most) = match self.ruleset.sendable(section, key) {
            Some(range) => range.into_inner(),
            None => (i64::MIN, i64::MAX),
        };
        let nearest = figure.clamp(least, most);
        if nearest != figure {
            let (side, other) =
                if figure < least { ("below", "larger") } else { ("above", "smaller") };
            caveats.add(
                line,
                &format!("a figure {side} {nearest} here"),
                &format!(
                    "it would be `{key} = {figure}`, and the server can send the players only \
                     {least} to {most}"
                ),
                &format!(
                    "write a {other} figure; a stage in `yield` can add to a tile or take away any \
                     amount"
                ),
            );
        }
        self.editor.set(section, key, &nearest.to_string());
    }
}
