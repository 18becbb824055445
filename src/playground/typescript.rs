//! The protocol's types in TypeScript.

use std::any::TypeId;

use indexmap::IndexMap;
use ts_rs::{Config, TS, TypeVisitor};

use super::protocol::{Outcome, Request};

/// Each type that has been reached, with its declaration.
struct Declarations(IndexMap<TypeId, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only our own types have a path. The rest, such as `String`, are built in.
        if T::output_path().is_some() && !self.0.contains_key(&TypeId::of::<T>()) {
            let (docs, declaration) = (T::docs().unwrap_or_default(), T::decl(&Config::new()));
            self.0.insert(TypeId::of::<T>(), format!("\n{docs}export {declaration}\n"));
            T::visit_dependencies(self);
        }
    }
}

/// A declaration for every type in the playground's requests and answers.
pub fn typescript_declarations() -> String {
    let mut declarations = Declarations(IndexMap::new());
    declarations.visit::<Request>();
    declarations.visit::<Outcome>();
    // `ts-rs` visits a type's parts in an order that differs from build to build.
    let mut all: Vec<String> = declarations.0.into_values().collect();
    all.sort_unstable();
    all.concat()
}
