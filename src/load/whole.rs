//! The checks of a game's files that only `check` and editors need. Other commands don't wait for them.

use std::borrow::Cow;

use super::{Loaded, Stack};
use crate::diagnostic::{Code, Finding, Findings};
use crate::files::Reader;
use crate::formats::Read;
use crate::limits;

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
        if cfg!(target_family = "wasm") || self.stack.is_whole || self.coverage().is_none() {
            work();
            return self.whole();
        }
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().spawn_scoped(scope, || self.whole()).ok();
            work();
            match thread {
                Some(thread) => {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                }
                None => self.whole(),
            }
        })
    }

    pub fn with_every_object(&self) -> Stack {
        let stack = self.stack.clone();
        if stack.is_whole { stack } else { stack.whole(true) }
    }
}

impl Stack {
    pub(super) fn whole(mut self, needs_every_object: bool) -> Stack {
        let mut reader = Reader {
            environment: self.environment.clone(),
            sources: self.sources,
            findings: self.findings,
        };
        for imported in self.details.iter_mut().filter_map(|layer| layer.imported.as_mut()) {
            let Some(objects) = &imported.bindings.objects else { continue };
            let read = Read {
                rules: &imported.rules,
                mods: &imported.mods,
                whole: imported.whole,
                objects,
                needs_every_object,
            };
            match limits::with_deep_stack(|| imported.format.reader.check(&read, &mut reader)) {
                Ok(all) => imported.all_objects = all.map(Into::into),
                Err(error) => {
                    let finding = Finding::new(Code::GameFile, imported.whole, error.to_string());
                    reader.findings.push(finding.survivable().stopping_checks());
                }
            }
        }
        let mut stack =
            Stack { sources: reader.sources, findings: reader.findings, is_whole: true, ..self };
        stack.find_own_files();
        stack
    }
}
