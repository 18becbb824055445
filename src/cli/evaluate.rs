//! The commands that ask one ruleset for figures: `eval`, `table`, `show` and `plan`.

use std::path::Path;

use super::Outcome;
use super::arguments::{self, Format, PlanFormat, Stacking};
use super::observe::open_sheet;
use super::output::{self, Failure, Verdict, print, print_report};
use super::subject::{Question, default_ruleset};
use crate::analysis::flowchart::flowchart;
use crate::analysis::grid::{Axis, grid};
use crate::diagnostic::{Code, Finding, counted};
use crate::files::DISK;
use crate::interpreter::Machine;
use crate::limits;
use crate::load::Origin;
use crate::load::amend::Tables;
use crate::load::builtin::builtin_names;
use crate::model::{DefId, InputId, InputValue, Scalar, Settings, Situation, Type, parse_word};
use crate::report::{self, eval::Detail};
use crate::sheet::Sheet;
use crate::sheet::batch::{Batch, Stop};

pub fn eval(arguments: &arguments::Eval) -> Outcome {
    let question = Question::of(&arguments.subject)?;
    let (rule, settings) = (question.rule(arguments.subject.rule.as_ref())?, question.settings()?);
    if let Some(path) = &arguments.batch {
        return match arguments.format {
            Format::Text | Format::Csv => batch(&question, rule, &settings, path),
            _ => Err(Failure::usage("--batch writes CSV; leave --format out")),
        };
    }
    let program = &question.loaded.program;
    let by = program.layout_input(rule).filter(|input| !settings.is_given(*input));
    let base = question.situation(&settings, rule, by.as_slice())?;
    let situations: Vec<Situation> = by.map_or(vec![base.clone()], |by| {
        program.choices(by).map(|value| base.with(program, by, &value)).collect()
    });
    let mut machine = Machine::plain(program);
    let results: Vec<(Situation, Scalar)> = situations
        .into_iter()
        .map(|situation| (situation.clone(), machine.evaluate(rule, &situation)))
        .collect();
    if let Some((situation, fault)) =
        results.iter().find(|(_, value)| value.is_fault() && !value.is_refusal())
    {
        return Err(question.refusal(*fault, situation, &program[rule].reads));
    }
    if results.iter().all(|(_, value)| value.is_fault()) {
        let given: Vec<InputId> =
            program.input_ids().filter(|input| settings.is_given(*input)).collect();
        return Err(question.refusal(results[0].1, &results[0].0, &given));
    }
    let detail = match (arguments.why_not, arguments.explain) {
        (true, _) => Detail::AllStages,
        (_, true) => Detail::Stages,
        _ => Detail::Value,
    };
    print_report(
        &report::eval::report(&question.loaded, rule, by, &results, detail),
        arguments.format,
    )
}

fn batch(question: &Question, rule: DefId, settings: &Settings, path: &Path) -> Outcome {
    let program = &question.loaded.program;
    let batch = Batch::new(program, rule, Sheet::open(open_sheet(path)?, program)?, settings)?;
    let mut bad_rows = 0;
    let finished = batch.run(std::io::stdout().lock(), &mut |diagnostic| {
        bad_rows += 1;
        // Every bad row is reported, but a long run of them gets a line each.
        if bad_rows <= limits::FULL_ROW_REPORTS {
            output::show(&[diagnostic]);
        } else {
            let (place, code) = (diagnostic.location(), diagnostic.code());
            output::say(&format!("{place}: error[{code}]: {}", diagnostic.message()));
        }
    });
    match finished {
        Err(Stop::Input(error)) => return Err(error.into()),
        Err(Stop::Output(error)) => drop(output::written(Err(error))?),
        Ok(()) if bad_rows > 0 => {
            output::say(&format!("{} got no value", counted(bad_rows, "row")))
        }
        Ok(()) => {}
    }
    Ok(Verdict::from(bad_rows == 0))
}

/// Takes the words such as `worker=convert,expert` out of the settings, as choices for the axes.
fn axes(question: &mut Question, inputs: &[InputId]) -> Result<Vec<Axis>, Failure> {
    let program = &question.loaded.program;
    let mut axes: Vec<Axis> = inputs.iter().map(|input| (*input, Vec::new())).collect();
    let (mut rest, mut mistakes) = (Vec::new(), Vec::new());
    for word in std::mem::take(&mut question.words.words) {
        let (prefix, list) = word
            .text
            .split_once('=')
            .map_or((String::new(), word.text.as_str()), |(input, list)| {
                (format!("{input}="), list)
            });
        let settings =
            list.split(',').flat_map(|value| parse_word(&format!("{prefix}{value}"), word.span));
        let values: Result<Vec<(InputId, InputValue)>, Finding> =
            settings.map(|setting| program.resolve(&setting)).collect();
        match values {
            Ok(values) if values.iter().all(|(input, _)| inputs.contains(input)) => {
                for (axis, picked) in &mut axes {
                    let own = values.iter().filter(|(input, _)| input == axis);
                    picked.extend(own.map(|(_, value)| value.clone()));
                }
            }
            Ok(_) if list.contains(',') => mistakes.push(
                Finding::new(
                    Code::BadSetting,
                    word.span,
                    "only an input in `--rows` or `--cols` can take several values",
                )
                .help("add it to one of them, or keep one value"),
            ),
            Err(finding) if list.contains(',') => mistakes.push(finding),
            _ => rest.push(word),
        }
    }
    question.words.words = rest;
    if !mistakes.is_empty() {
        return Err(question.words.error(&mistakes).into());
    }
    for (input, picked) in &mut axes {
        if picked.is_empty() {
            picked.extend(program.choices(*input).take(limits::TABLE_CELLS + 1));
        }
    }
    Ok(axes)
}

/// The inputs that `--rows` and `--cols` name, in that order.
fn sides(question: &Question, arguments: &arguments::Table) -> Result<Vec<InputId>, Failure> {
    let program = &question.loaded.program;
    let mut inputs = Vec::new();
    for words in [
        question.flag_words("--rows", &arguments.rows),
        question.flag_words("--cols", arguments.cols.as_slice()),
    ] {
        for name in &words.words {
            let Some(input) = program.input_named(&name.text) else {
                return Err(words.error([&program.unknown_input(name)]).into());
            };
            if inputs.contains(&input) {
                let message = format!("`{name}` is already a side of the table");
                let twice =
                    Finding::new(Code::BadSetting, name.span, message).help("name each input once");
                return Err(words.error([&twice]).into());
            }
            inputs.push(input);
        }
    }
    Ok(inputs)
}

pub fn table(arguments: &arguments::Table) -> Outcome {
    let mut question = Question::of(&arguments.subject)?;
    let rule = question.rule(arguments.subject.rule.as_ref())?;
    let inputs = sides(&question, arguments)?;
    let mut axes = axes(&mut question, &inputs)?;
    let settings = question.settings()?;
    let program = &question.loaded.program;
    let spare = program
        .layout_input(rule)
        .filter(|per| !inputs.contains(per) && !settings.is_given(*per))
        .map(|per| (per, program.choices(per).collect()));
    let column = if arguments.cols.is_some() { axes.pop() } else { None };
    // The input that the rule is `per` goes across the top if that is free, and else down the side.
    let column = match column {
        Some(column) => {
            axes.extend(spare);
            Some(column)
        }
        None => spare,
    };
    let varied: Vec<InputId> = axes.iter().chain(&column).map(|(input, _)| *input).collect();
    let base = question.situation(&settings, rule, &varied)?;
    let too_large = || {
        Failure::usage(format!(
            "the table would have more than {} cells; use fewer inputs, or pick values as in \
             `input=a,b`",
            limits::TABLE_CELLS
        ))
    };
    let grid = grid(program, rule, &base, &axes, column.as_ref()).ok_or_else(too_large)?;
    if let Some((fault, situation)) =
        grid.refusal.as_ref().filter(|(fault, _)| grid.rows.is_empty() || !fault.is_refusal())
    {
        return Err(question.refusal(*fault, situation, &program[rule].reads));
    }
    match (arguments.blank, arguments.format) {
        (true, Format::Text | Format::Csv) => print(
            &report::grid::blank(
                program,
                &grid,
                &program.input_ids().filter(|input| settings.is_given(*input)).collect::<Vec<_>>(),
            )
            .csv(),
        ),
        (true, _) => Err(Failure::usage("--blank writes CSV; leave --format out")),
        (false, format) => print_report(&report::grid::report(&question.loaded, &grid), format),
    }
}

pub fn show(arguments: &arguments::Show) -> Outcome {
    if arguments.ruleset.is_none() && arguments.rule.is_none() && arguments.stacking.mods.is_empty()
    {
        let all = builtin_names()
            .map(|name| Stacking::default().load(&Origin::Builtin(name)))
            .collect::<Result<Vec<_>, _>>()?;
        return print_report(&report::show::builtins(&all), arguments.format);
    }
    let origin = arguments
        .ruleset
        .as_deref()
        .map_or(Ok(default_ruleset()), |name| Origin::named(name, DISK))?;
    let question = Question::about(arguments.stacking.load(&origin)?, arguments.table.as_slice());
    if let Some(name) = question.words.words.first() {
        let program = &question.loaded.program;
        let fields = report::fields::report(&question.loaded, &name.text);
        let Some(kind) = program.kind_named(&name.text) else {
            let finding =
                Finding::new(Code::UnknownName, name.span, format!("no table is called `{name}`"));
            let mut tables = Tables::names_in(&question.loaded);
            tables.extend(program.kinds.iter().map(|kind| kind.name.text.as_str()));
            let finding = finding.suggest_or_list(&name.text, "the tables are", tables);
            return print_report(
                &fields.ok_or_else(|| question.words.error([&finding]))?,
                arguments.format,
            );
        };
        return match arguments.format {
            Format::Text => {
                let fields = fields.map(|fields| fields.document.to_text()).unwrap_or_default();
                let comments: String = fields
                    .lines()
                    .map(|line| format!("# {line}").trim_end().to_owned() + "\n")
                    .collect();
                let gap = if comments.is_empty() { "" } else { "\n" };
                output::print(&format!(
                    "{}{gap}{comments}",
                    report::cells::source(&question.loaded, kind)
                ))
            }
            format => print_report(&report::cells::report(&question.loaded, kind), format),
        };
    }
    let report = match &arguments.rule {
        Some(name) => report::show::definition(&question.loaded, question.rule(Some(name))?),
        None => report::show::ruleset(&question.loaded),
    };
    print_report(&report, arguments.format)
}

pub fn plan(arguments: &arguments::Plan) -> Outcome {
    let question = Question::of(&arguments.subject)?;
    let (loaded, settings) = (&question.loaded, question.settings()?);
    let program = &loaded.program;
    if program.actions.is_empty() {
        return Err(Failure::usage(format!(
            "`{}` has no actions, so there is no work to plan",
            loaded.name()
        )));
    }
    let format = match arguments.format {
        PlanFormat::Text => Format::Text,
        PlanFormat::Json => Format::Json,
        PlanFormat::Csv => Format::Csv,
        PlanFormat::Markdown => Format::Markdown,
        drawing => {
            let mut chart = flowchart(program, &settings.situation)?.ok_or_else(|| {
                Failure::usage(
                    "no action turns one member of a type into another, so there is nothing to \
                     draw",
                )
            })?;
            if settings.is_given(chart.input) {
                chart.start_at(settings.situation.0[program[chart.input].slot().index()]);
            }
            return print(&if drawing == PlanFormat::Dot {
                report::plan::dot(program, &chart)
            } else {
                report::plan::mermaid(program, &chart)
            });
        }
    };
    let rule = question.rule(arguments.subject.rule.as_ref())?;
    if program[rule].ty != Type::Number {
        return Err(Failure::usage(format!(
            "`{}` is not a number, so it has no gain to rank by",
            program[rule].name
        )));
    }
    let per = program.layout_input(rule);
    let mut start = question.situation(&settings, rule, per.as_slice())?;
    crate::analysis::words::settle_unread(program, &mut start, |input| settings.is_given(input));
    let legality = Machine::plain(program).at(&start).legality();
    if legality.is_fault() {
        return Err(question.refusal(legality, &start, &[]));
    }
    let goods = match per {
        Some(per) if settings.is_given(per) => vec![Some(start.get(program, per))],
        Some(per) => program.choices(per).map(Some).collect(),
        None => vec![None],
    };
    let weights = super::weights::weights(&question, rule, &arguments.weights)?;
    let plan = crate::analysis::plan::plan(loaded, rule, &start, goods, weights.as_ref())
        .map_err(|(fault, situation)| question.refusal(fault, &situation, &[]))?;
    let writer = report::plan::Writer::new(loaded, rule, &plan);
    match format {
        Format::Text => print(&writer.document(arguments.all).to_text()),
        Format::Markdown => print(&writer.document(arguments.all).to_markdown()),
        Format::Csv => print(&writer.csv()),
        Format::Json => super::output::print_json(&writer.json()),
    }
}
