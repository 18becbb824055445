//! The result of `show`: what there is to set and to ask.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Datum, Document, Place, Report, Table, json_input, json_location, to_json};
use crate::diagnostic::Location;
use crate::load::Loaded;
use crate::load::amend::Tables;
use crate::model::{Branch, DefId, Definition, InputId, InputType, KindId, Program, Role, Step};
use crate::objects::Scope;
use crate::sorting::Sort;
use crate::source::{Sources, Span};

/// The width at which lists of members wrap.
const WIDTH: usize = 64;

#[derive(Serialize)]
struct BuiltinsJson {
    rulesets: Vec<Described>,
}

#[derive(Serialize)]
struct Described {
    name: String,
    description: String,
}

#[derive(Serialize)]
struct RulesetJson<'a> {
    ruleset: String,
    version: Option<&'a str>,
    description: Option<&'a str>,
    inputs: Vec<InputJson<'a>>,
    rules: Vec<DefinitionJson<'a>>,
    lets: Vec<DefinitionJson<'a>>,
    actions: Vec<Described>,
}

#[derive(Serialize)]
struct InputJson<'a> {
    name: &'a str,
    r#type: String,
    members: Option<Vec<&'a str>>,
    /// What the game's own files call each member that they declare.
    game_names: BTreeMap<&'a str, &'a str>,
    belongs_to: Option<Scope>,
    default: Option<Datum>,
    description: String,
}

#[derive(Serialize)]
struct DefinitionJson<'a> {
    name: &'a str,
    r#type: String,
    per: Option<&'a str>,
    reads: Vec<&'a str>,
    description: String,
}

#[derive(Serialize)]
struct StagesJson<'a> {
    ruleset: String,
    rule: &'a str,
    r#type: String,
    reads: Vec<&'a str>,
    stages: Vec<StageJson<'a>>,
}

#[derive(Serialize)]
struct StageJson<'a> {
    stage: &'a str,
    text: String,
    guards: Vec<String>,
    layer: &'a str,
    source: Place,
}

pub fn builtins(all: &[Loaded]) -> Report {
    let described = |loaded: &Loaded| Described {
        name: loaded.name(),
        description: loaded.manifest.description.clone().unwrap_or_default(),
    };
    let rulesets: Vec<Described> = all.iter().map(described).collect();
    let mut table = Table::new(["ruleset", "description"]);
    table.rows =
        rulesets.iter().map(|one| vec![one.name.clone(), one.description.clone()]).collect();
    let json = to_json(&BuiltinsJson { rulesets });
    let mut document = Document::default();
    document.table(table);
    document.text(format!(
        "`yieldc show NAME` lists a ruleset's inputs and rules. The default is {}.",
        crate::load::builtin::DEFAULT
    ));
    Report { document, flat: None, json }
}

pub(super) fn wrapped<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

fn values(program: &Program, input: InputId) -> String {
    match program[input].ty {
        InputType::Flag => "yes no".to_owned(),
        InputType::Range(..) => program.input_type_name(input),
        InputType::Member { kind, optional } => {
            wrapped(program[kind].member_names().chain(optional.then_some("none")))
        }
        InputType::Set(kind) => {
            wrapped(["any", "of:"].into_iter().chain(program[kind].member_names()))
        }
    }
}

fn about(sources: &Sources, span: Span) -> String {
    wrapped(sources.description(span).split(' '))
}

fn reads<'a>(program: &'a Program, definition: &Definition) -> Vec<&'a str> {
    definition.reads.iter().map(|input| program[*input].name.text.as_str()).collect()
}

pub fn ruleset(loaded: &Loaded) -> Report {
    let program = &loaded.program;
    let mut askable: Vec<&Definition> =
        program.definitions.iter().filter(|definition| definition.is_askable()).collect();
    askable.order_by_key(|definition| definition.name.span);

    let mut document = Document::default();
    document.text(match &loaded.manifest.description {
        Some(description) => format!("{}: {description}", loaded.name()),
        None => loaded.name(),
    });
    document.table(inputs_table(loaded));
    for (role, noun) in [(Role::Rule, "rule"), (Role::Let, "let")] {
        let mut table = Table::new([noun, ""]);
        for one in askable.iter().filter(|one| one.role == role && one.is_result()) {
            let per = one.per().map_or(String::new(), |per| format!(" per {}", program[per].name));
            table
                .rows
                .push(vec![format!("{}{per}", one.name), about(loaded.sources(), one.name.span)]);
        }
        if !table.rows.is_empty() {
            document.table(table);
        }
    }
    let steps = askable.iter().filter(|one| !one.is_result()).map(|one| one.name.text.as_str());
    document
        .list("--rule also takes the steps on the way:", wrapped(steps).lines().map(str::to_owned));
    let actions = program.actions.iter().map(|action| action.name.text.as_str());
    document.list("actions, for plan:", wrapped(actions).lines().map(str::to_owned));
    let tables = Tables::names_in(loaded);
    if !tables.is_empty() {
        let lead = "the game's objects, which a mod can patch, add to and remove from:";
        document.list(lead, wrapped(tables.into_iter()).lines().map(str::to_owned));
    }
    if let Some(note) = &loaded.manifest.work_note {
        document.text(note);
    }
    Report { document, flat: None, json: to_json(&ruleset_json(loaded, &askable)) }
}

fn inputs_table(loaded: &Loaded) -> Table {
    let program = &loaded.program;
    let defaults = program.defaults();
    let mut table = Table::new(["input", "default", "values"]);
    for id in program.input_ids() {
        let input = &program[id];
        let default =
            if input.has_default { program.show_in(&defaults, id) } else { "-".to_owned() };
        let (values, about) = (values(program, id), about(loaded.sources(), input.name.span));
        let described = if about.is_empty() {
            values
        } else if values.len() + about.len() < WIDTH {
            format!("{values}  # {about}")
        } else {
            format!("{values}\n# {about}")
        };
        table.rows.push(vec![input.name.text.clone(), default, described]);
    }
    table
}

fn ruleset_json<'a>(loaded: &'a Loaded, askable: &[&'a Definition]) -> RulesetJson<'a> {
    let (program, sources, manifest) = (&loaded.program, loaded.sources(), &loaded.manifest);
    let defaults = program.defaults();
    let game_names = |kind: KindId| {
        let table = &program[kind];
        let named = |member| {
            Some((member, program.bindings.member(&table.name.text, member)?.name.as_deref()?))
        };
        table.member_names().filter_map(named).collect()
    };
    let input = |id: InputId| InputJson {
        name: &program[id].name.text,
        r#type: program.input_type_name(id),
        members: program[id].ty.kind().map(|kind| program[kind].member_names().collect()),
        game_names: program[id].ty.kind().map(game_names).unwrap_or_default(),
        belongs_to: program.bindings.scope(&program[id].name.text),
        default: program[id]
            .has_default
            .then(|| json_input(program, id, &defaults.get(program, id))),
        description: sources.description(program[id].name.span),
    };
    let definition = |one: &&'a Definition| DefinitionJson {
        name: &one.name.text,
        r#type: program.type_name(one.ty),
        per: one.per().map(|per| program[per].name.text.as_str()),
        reads: reads(program, one),
        description: sources.description(one.name.span),
    };
    let with_role = |role| askable.iter().filter(|one| one.role == role).map(definition).collect();
    let actions = program.actions.iter().map(|action| Described {
        name: action.name.text.clone(),
        description: sources.description(action.name.span),
    });
    RulesetJson {
        ruleset: loaded.name(),
        version: manifest.version.as_deref(),
        description: manifest.description.as_deref(),
        inputs: program.input_ids().map(input).collect(),
        rules: with_role(Role::Rule),
        lets: with_role(Role::Let),
        actions: actions.collect(),
    }
}

/// The conditions that a stage's groups put on it.
pub fn inherited_guards(sources: &Sources, path: &[(&[Branch], usize)]) -> Vec<String> {
    let mut guards = Vec::new();
    for (group, taken) in path {
        for (index, condition) in group[..=*taken]
            .iter()
            .enumerate()
            .filter_map(|(index, branch)| Some((index, branch.condition?)))
        {
            let text = sources.phrase(condition.span);
            let needs_brackets =
                if index == *taken { text.contains(" or ") } else { text.contains(' ') };
            guards.push(format!(
                "{}{}",
                if index == *taken { "" } else { "not " },
                if needs_brackets { format!("({text})") } else { text }
            ));
        }
    }
    guards
}

/// A rule's final stages, or a let's text.
pub fn definition(loaded: &Loaded, id: DefId) -> Report {
    let (program, sources) = (&loaded.program, loaded.sources());
    let definition = &program[id];
    let mut document = Document::default();
    let mut table = Table::new(["stage", "as written", "only when", "layer", "source"]);
    let mut stages = Vec::new();
    let mut nevers = Vec::new();
    match definition.rule() {
        Some(rule) => {
            document.text(sources.phrase(rule.head));
            Step::walk(&rule.steps, &mut |stage, path| {
                let (guards, place) =
                    (inherited_guards(sources, path), Location::of(stage.span, sources));
                let text = format!(
                    "{}{}",
                    sources.phrase(stage.span),
                    if stage.last { " last" } else { "" }
                );
                let layer = &loaded.stack.layers[loaded.stack.author_of(stage.span)].name;
                table.rows.push(vec![
                    stage.name.text.clone(),
                    text.clone(),
                    guards.join(" and "),
                    layer.clone(),
                    place.to_string(),
                ]);
                let source = json_location(&place);
                stages.push(StageJson { stage: &stage.name.text, text, guards, layer, source });
            });
            nevers.extend(&rule.nevers);
            document.table(table);
        }
        None => document.text(format!(
            "{}  ({})",
            sources.phrase(definition.text),
            Location::of(definition.text, sources)
        )),
    }
    if !definition.reads.is_empty() {
        document.text(format!("It reads {}.", program.input_names(&definition.reads)));
    }
    let labelled = |never: &crate::model::NeverId| sources.phrase(program[*never].span);
    document.list(
        "It has no value where:",
        nevers.into_iter().chain(&program.global_nevers).map(labelled),
    );
    let json = StagesJson {
        ruleset: loaded.name(),
        rule: &definition.name.text,
        r#type: program.type_name(definition.ty),
        reads: reads(program, definition),
        stages,
    };
    Report { document, flat: None, json: to_json(&json) }
}
