//! The result of `show`: what there is to set and to ask.

use serde_json::{Value, json};

use super::{Document, Report, Table, json_input, json_location};
use crate::diagnostic::Location;
use crate::load::Loaded;
use crate::model::{Branch, DefId, InputId, InputType, Program, Role, Step};
use crate::source::Sources;

/// The width at which lists of members wrap.
const WIDTH: usize = 64;

pub fn builtins(all: &[Loaded]) -> Report {
    let mut table = Table::new(["ruleset", "description"]);
    table.rows = all
        .iter()
        .map(|loaded| vec![loaded.name(), loaded.manifest.description.clone().unwrap_or_default()])
        .collect();
    let json = json!({
        "rulesets": table.rows.iter().map(|row| json!({
            "name": row[0],
            "description": row[1],
        })).collect::<Value>(),
    });
    let mut document = Document::default();
    document.table(table);
    document.text(format!(
        "`yieldc show NAME` lists a ruleset's inputs and rules. The default is {}.",
        crate::load::builtin::DEFAULT
    ));
    Report { document, flat: None, json }
}

fn wrapped<'a>(words: impl Iterator<Item = &'a str>) -> String {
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

pub fn ruleset(loaded: &Loaded) -> Report {
    let (program, sources, manifest) = (&loaded.program, loaded.sources(), &loaded.manifest);
    let about = |span| wrapped(sources.description(span).split(' '));
    let mut document = Document::default();
    document.text(
        [Some(loaded.name()), manifest.description.clone()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(": "),
    );

    let mut inputs = Table::new(["input", "default", "values"]);
    let defaults = program.defaults();
    let mut json_inputs = Vec::new();
    for id in program.input_ids() {
        let input = &program[id];
        let default = input.has_default.then(|| defaults.get(program, id));
        let described = [values(program, id), about(input.name.span)];
        let separator =
            if described.iter().map(String::len).sum::<usize>() < WIDTH { "  # " } else { "\n# " };
        let described =
            if described[1].is_empty() { described[0].clone() } else { described.join(separator) };
        inputs.rows.push(vec![
            input.name.text.clone(),
            default.as_ref().map_or("-".to_owned(), |value| program.show_input(id, value)),
            described,
        ]);
        json_inputs.push(json!({
            "name": input.name.text,
            "type": program.input_type_name(id),
            "members": input.ty.kind().map(|kind| program[kind].member_names().collect::<Value>()),
            "default": default.map(|value| json_input(program, id, &value)),
            "description": sources.description(input.name.span),
        }));
    }
    document.table(inputs);

    let mut json = json!({
        "ruleset": loaded.name(),
        "version": manifest.version,
        "description": manifest.description,
        "inputs": json_inputs,
    });
    let mut ids: Vec<DefId> =
        program.definition_ids().filter(|id| program[*id].is_askable()).collect();
    ids.sort_by_key(|id| program[*id].name.span);
    for (role, noun) in [(Role::Rule, "rule"), (Role::Let, "let")] {
        let chosen: Vec<&crate::model::Definition> = ids
            .iter()
            .map(|id| &program[*id])
            .filter(|definition| definition.role == role)
            .collect();
        let entry = |one: &&crate::model::Definition| {
            let reads: Value =
                one.reads.iter().map(|input| program[*input].name.text.as_str()).collect();
            json!({
                "name": one.name.text,
                "type": program.type_name(one.ty),
                "per": one.per().map(|per| &program[per].name.text),
                "reads": reads,
                "description": sources.description(one.name.span),
            })
        };
        json[format!("{noun}s")] = chosen.iter().map(entry).collect();
        let mut table = Table::new([noun, ""]);
        let title = |one: &crate::model::Definition| {
            format!(
                "{}{}",
                one.name,
                one.per().map_or(String::new(), |per| format!(" per {}", program[per].name))
            )
        };
        table.rows = chosen
            .iter()
            .filter(|one| one.is_result())
            .map(|one| vec![title(one), about(one.name.span)])
            .collect();
        if !table.rows.is_empty() {
            document.table(table);
        }
    }
    let steps = ids
        .iter()
        .map(|id| &program[*id])
        .filter(|one| !one.is_result())
        .map(|one| one.name.text.as_str());
    document
        .list("--rule also takes the steps on the way:", wrapped(steps).lines().map(str::to_owned));
    document.list(
        "actions, for plan:",
        wrapped(program.actions.iter().map(|action| action.name.text.as_str()))
            .lines()
            .map(str::to_owned),
    );
    json["actions"] = program
        .actions
        .iter()
        .map(|action| {
            json!({
                "name": action.name.text,
                "description": sources.description(action.name.span),
            })
        })
        .collect();
    Report { document, flat: None, json }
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
                let layer = &loaded.stack.layers[loaded.stack.layer_of(stage.span)].name;
                stages.push(json!({
                    "stage": stage.name.text,
                    "text": text,
                    "guards": guards,
                    "layer": layer,
                    "source": json_location(&place),
                }));
                table.rows.push(vec![
                    stage.name.text.clone(),
                    text,
                    guards.join(" and "),
                    layer.clone(),
                    place.to_string(),
                ]);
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
    let reads: Value =
        definition.reads.iter().map(|input| program[*input].name.text.as_str()).collect();
    Report {
        document,
        flat: None,
        json: json!({
            "ruleset": loaded.name(),
            "rule": definition.name.text,
            "type": program.type_name(definition.ty),
            "reads": reads,
            "stages": stages,
        }),
    }
}
