//! What can be asked about one job.

use crate::model::{Action, Body, DefId, Node, Program, Type};

/// Each part with its own name. A set stands for those of its members that the job may change.
pub fn job_parts<'a>(program: &'a Program, job: &'a Action) -> Vec<(&'a str, DefId)> {
    let mut parts = Vec::new();
    for (name, part) in &job.parts {
        let (Body::Set(members), Type::Set(kind)) = (&program[*part].body, program[*part].ty)
        else {
            parts.push((name.as_str(), *part));
            continue;
        };
        for (index, member) in members.iter().enumerate() {
            if let Node::Read(flag) = program[*member]
                && program[flag].is_result()
            {
                parts.push((program[kind].member_name(index), flag));
            }
        }
    }
    parts
}
