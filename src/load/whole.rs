//! The checks of a game's files that only `check` and editors need. Other commands don't wait for them.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Imported, Loaded, Stack};
use crate::diagnostic::{Code, Finding, Findings};
use crate::files::Reader;
use crate::formats::{Read, Rest};
use crate::limits;
use crate::objects::Objects;
use crate::source::Sources;

/// A stack with all of its games' files read.
pub struct Whole<'a> {
    pub stack: Cow<'a, Stack>,
    /// Those of compiling too.
    pub findings: Findings,
}

impl Loaded {
    pub fn whole(&self) -> Whole<'_> {
        let stack = if self.stack.is_whole {
            Cow::Borrowed(&self.stack)
        } else {
            Cow::Owned(self.stack.clone().whole(false))
        };
        let mut findings = stack.findings.clone();
        findings.extend(self.findings.iter().skip(self.stack.findings.iter().len()).cloned());
        Whole { stack, findings }
    }

    /// The same, on a thread of its own while `work` runs, where there are threads.
    pub fn whole_beside(&self, work: impl FnOnce()) -> Whole<'_> {
        if self.stack.is_whole || self.coverage().is_none() {
            work();
            return self.whole();
        }
        limits::both(work, || self.whole()).1
    }

    /// The objects of the topmost game's files, all read and not checked, with their sources. Gives
    /// also what was passed over, if it `may_skip` what the installed game supplies.
    pub fn every_object(&self, may_skip: bool) -> Option<(Arc<Objects>, Sources, Option<PathBuf>)> {
        let imported = self.stack.details.iter().rev().find_map(|layer| layer.imported.as_ref())?;
        let (objects, sources) = (imported.bindings.objects.as_ref()?, self.stack.sources.clone());
        if let Some(all) = &imported.all_objects {
            return Some((all.clone(), sources, None));
        }
        let environment = self.stack.environment.clone();
        let mut reader = Reader { environment, sources, findings: Findings::default() };
        let (rules, mods, whole) = (&imported.rules, &imported.mods, imported.whole);
        let read = Read { rules, mods, whole, objects, needs_every_object: !may_skip };
        let rest = limits::with_deep_stack(|| imported.format.reader.read_rest(&read, &mut reader));
        Some(match rest.ok().flatten() {
            Some(Rest { objects, skipped }) => (objects.into(), reader.sources, skipped),
            None => (objects.clone(), reader.sources, None),
        })
    }
}

impl Imported {
    fn check(&self, needs_every_object: bool, reader: &mut Reader) -> Option<Objects> {
        let (rules, mods, whole) = (&self.rules, &self.mods, self.whole);
        let read = Read {
            rules,
            mods,
            whole,
            objects: self.bindings.objects.as_ref()?,
            needs_every_object,
        };
        limits::with_deep_stack(|| self.format.reader.check(&read, reader)).unwrap_or_else(
            |error| {
                let finding = Finding::new(Code::GameFile, whole, error.to_string());
                reader.findings.push(finding.survivable().stopping_checks());
                None
            },
        )
    }
}

impl Stack {
    pub(super) fn whole(mut self, needs_every_object: bool) -> Stack {
        let reader_with = |sources: Sources, findings: Findings| Reader {
            environment: self.environment.clone(),
            sources,
            findings,
        };
        let mut reader = reader_with(self.sources.clone(), std::mem::take(&mut self.findings));
        for imported in self.details.iter_mut().filter_map(|layer| layer.imported.as_mut()) {
            imported.all_objects = imported.check(needs_every_object, &mut reader).map(Into::into);
        }
        let amended = self.details[0].imported.as_ref().and_then(|it| it.amended.as_ref());
        if let Some((amended, first)) = amended.zip(self.editions.first()) {
            let without_mods = || {
                let mut reader = reader_with(self.sources.clone(), first.findings.clone());
                first.imported.check(needs_every_object, &mut reader);
                reader.findings
            };
            let found = std::mem::take(&mut reader.findings).into_iter().collect();
            reader.findings.extend(self.caused(found, amended, without_mods));
        }
        let mut stack =
            Stack { sources: reader.sources, findings: reader.findings, is_whole: true, ..self };
        stack.find_own_files();
        stack
    }
}
