//! Another ruleset to point to, when a name is unknown in this one.

use std::fmt;
use std::sync::Arc;

#[derive(Clone)]
pub struct Elsewhere {
    pub ruleset: &'static str,
    alone_has: Arc<dyn Fn(&str) -> bool + Send + Sync>,
}

impl Elsewhere {
    pub fn new(
        ruleset: &'static str,
        alone_has: impl Fn(&str) -> bool + Send + Sync + 'static,
    ) -> Self {
        Elsewhere { ruleset, alone_has: Arc::new(alone_has) }
    }

    /// Whether that ruleset has the name and this one does not.
    pub fn alone_has(&self, name: &str) -> bool {
        (self.alone_has)(name)
    }
}

impl fmt::Debug for Elsewhere {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.ruleset)
    }
}
