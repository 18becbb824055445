//! The members, actions and stages that the top mod has and its base lacks.

use rustc_hash::FxHashSet;

use crate::analysis::chart::{Setting, TileJob, matching};
use crate::load::{Details, Loaded};
use crate::model::Stage;
use crate::source::Span;

pub struct Additions<'a> {
    loaded: &'a Loaded,
    evidence: Evidence,
}

enum Evidence {
    /// A `.yield` mod is held against its base.
    Base(Box<Loaded>),
    /// The places of the objects that a game's own mod adds. Its base would have to be read again.
    Objects(Vec<Span>),
}

impl<'a> Additions<'a> {
    /// `None` without a base that can be run.
    pub fn of(loaded: &'a Loaded) -> Option<Self> {
        let evidence = match &loaded.stack.details[..] {
            [Details { imported: Some(imported), .. }] => {
                let objects = imported.bindings.objects.as_ref()?.iter();
                let added = objects.filter(|it| it.layer > 0 && !it.overrides);
                let places = added.flat_map(|it| [it.span, it.place()]);
                let is_own = |place: &Span| loaded.stack.own_files.contains(&place.file);
                Evidence::Objects(places.filter(is_own).collect())
            }
            _ => Evidence::Base(loaded.base()?.into()),
        };
        Some(Additions { loaded, evidence })
    }

    fn is_among(&self, places: &[Span], declaration: Span) -> bool {
        let origin = self.loaded.sources().origin(declaration);
        places.iter().any(|place| place.contains(origin))
    }

    pub fn has(&self, setting: Setting) -> bool {
        let program = &self.loaded.program;
        match &self.evidence {
            Evidence::Base(base) => {
                let theirs = matching::slot(program, setting.slot, &base.program);
                theirs
                    .and_then(|slot| matching::value(program, setting, &base.program, slot))
                    .is_none()
            }
            Evidence::Objects(places) => {
                self.is_among(places, program.declaration_of_value(setting.slot, setting.value))
            }
        }
    }

    pub fn has_job(&self, job: TileJob) -> bool {
        let program = &self.loaded.program;
        let action = match job {
            TileJob::Set(setting) => return self.has(setting),
            TileJob::Action(action) => &program.actions[action],
        };
        match &self.evidence {
            Evidence::Base(base) => {
                base.program.actions.iter().all(|it| it.name.text != action.name.text)
            }
            Evidence::Objects(places) => {
                self.is_among(places, action.member.unwrap_or(action.name.span))
            }
        }
    }

    /// Those that it adds or rewrites.
    pub fn stages(&self) -> Vec<&'a Stage> {
        let (all, stack) = (self.loaded.program.stages(), &self.loaded.stack);
        match &self.evidence {
            Evidence::Base(base) => {
                let known: FxHashSet<_> = base.program.stages().map(|it| it.fingerprint).collect();
                all.filter(|it| !known.contains(&it.fingerprint)).collect()
            }
            Evidence::Objects(_) => all
                .filter(|it| stack.own_files.contains(&stack.sources.origin(it.span).file))
                .collect(),
        }
    }
}
