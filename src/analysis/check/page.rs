//! The names in a manifest's `[doc]`.

use crate::analysis::words::add_phrase;
use crate::diagnostic::{Advice, Code, Finding};
use crate::load::manifest::Page;
use crate::model::{Program, Settings, Type};
use crate::source::Name;

pub fn check(program: &Program, page: &Page) -> Vec<Finding> {
    let is_no_input = |name: &&Name| program.input_named(&name.text).is_none();
    let inputs = page.rows.iter().chain(&page.improvements);
    let mut findings: Vec<Finding> =
        inputs.filter(is_no_input).map(|name| program.unknown_input(name)).collect();
    for phrase in
        page.controls.iter().filter(is_no_input).chain(page.given.values()).chain(&page.start)
    {
        if phrase.text.trim().is_empty() {
            let finding = Finding::new(Code::BadManifest, phrase.span, "this sets nothing");
            findings.push(finding.help("name an input or some settings, or take it out"));
        }
        findings.extend(add_phrase(&mut Settings::new(program), program, phrase).err());
    }

    let figures = program.definitions.iter().filter(|definition| definition.is_askable());
    let numbers = figures.filter(|one| one.ty == Type::Number);
    let numbers: Vec<&str> = numbers.map(|definition| definition.name.text.as_str()).collect();
    let members: Vec<&str> = program.kinds.iter().flat_map(|kind| kind.member_names()).collect();
    let actions = program.actions.iter().map(|action| action.name.text.as_str());
    let removed = program.removed_actions.iter().map(String::as_str);
    let jobs: Vec<&str> = actions.chain(removed).chain(members.iter().copied()).collect();
    let mut require = |name: &Name, what: &str, known: &[&str]| {
        if !known.contains(&name.text.as_str()) {
            let message = format!("no {what} is called `{name}`");
            let finding = Finding::new(Code::BadManifest, name.span, message);
            let finding = finding.suggest(&name.text, known.iter().copied());
            findings.push(finding.or_help(Advice {
                command_line: "`yieldc show RULESET` lists the names",
                playground: "correct the name, or remove it",
            }));
        }
    };
    let rules: Vec<&str> = program.askable_names().collect();
    page.columns.iter().for_each(|name| require(name, "rule or let", &rules));
    page.work.iter().for_each(|name| require(name, "action or improvement", &jobs));
    for name in page.bonuses.iter().chain(&page.percentages) {
        require(name, "rule or let that gives a number", &numbers);
    }
    let keyed = |(key, value): (&String, &Name)| Name { text: key.clone(), span: value.span };
    page.given.iter().for_each(|row| require(&keyed(row), "member", &members));
    let labelled = [jobs, other_names(program)].concat();
    page.labels.iter().for_each(|label| require(&keyed(label), "part of the ruleset", &labelled));
    findings
}

/// Of inputs, lets, rules, columns and grids.
fn other_names(program: &Program) -> Vec<&str> {
    let columns = || program.kinds.iter().flat_map(|kind| &kind.columns);
    let inputs = program.inputs.iter().map(|input| &input.name);
    let definitions = program.definitions.iter().map(|definition| &definition.name);
    let names = inputs.chain(definitions).chain(columns().map(|column| &column.name));
    let grids = columns().filter_map(|column| column.grid.as_deref());
    names.map(|name| name.text.as_str()).chain(grids).collect()
}
