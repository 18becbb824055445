//! The result of `verify`.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::eval::{Detail, brief, json_account};
use super::{Document, Report, Table, findings, json_settings, json_value};
use crate::analysis::explain::explain;
use crate::analysis::verify::{causes, shared_settings};
use crate::diagnostic::{Code, Diagnostic, counted, short_list};
use crate::load::Loaded;
use crate::model::{DefId, Scalar, Type};
use crate::sheet::Complaint;
use crate::sheet::observations::{Observation, Observations};

/// Up to this many mismatches are each shown; past it, one from each group.
const FEW: usize = 5;

/// Points at an observation's cell, with the stages behind the ruleset's value.
fn mismatch(loaded: &Loaded, observations: &Observations, seen: &Observation) -> Diagnostic {
    let (program, rule) = (&loaded.program, &loaded.program[seen.rule]);
    let [observed, computed] =
        [seen.observed, seen.computed].map(|value| program.show(rule.ty, value));
    let complaint = Complaint {
        message: format!(
            "`{}` was observed as {observed}, but {} gives {computed}",
            rule.name,
            loaded.name()
        ),
        help: String::new(),
    };
    let mut diagnostic = observations.pointer.diagnostic(
        Code::Mismatch,
        &seen.row,
        seen.column..seen.column + 1,
        complaint,
    );
    diagnostic.label = program.phrase(&seen.situation, &rule.reads);
    let traces = explain(program, loaded.sources(), seen.rule, &seen.situation);
    diagnostic.notes.extend(traces.first().filter(|_| rule.rule().is_some()).map(brief));
    diagnostic
}

/// The report, the diagnostics to show with it, and whether everything agrees.
pub fn report(
    loaded: &Loaded,
    observations: &Observations,
    is_full: bool,
) -> (Report, Vec<Diagnostic>, bool) {
    let program = &loaded.program;
    let contradictions = observations.contradictions(program);
    let differing: Vec<&Observation> =
        observations.all.iter().filter(|seen| seen.observed != seen.computed).collect();
    let rules: IndexSet<DefId> = observations.all.iter().map(|seen| seen.rule).collect();
    let mut diagnostics = [observations.mistakes.clone(), contradictions.clone()].concat();
    let (mut lines, mut groups) = (Vec::new(), Vec::new());
    for rule in &rules {
        let own: Vec<&Observation> =
            observations.all.iter().filter(|seen| seen.rule == *rule).collect();
        for cause in causes(
            program,
            *rule,
            &own.iter()
                .map(|seen| (&seen.situation, seen.observed != seen.computed))
                .collect::<Vec<_>>(),
        ) {
            let members: Vec<&Observation> =
                cause.members.iter().map(|index| own[*index]).collect();
            let situations: Vec<_> = members.iter().map(|seen| &seen.situation).collect();
            let mut facts = shared_settings(program, *rule, &situations);
            let telling: Vec<String> =
                cause.facts.iter().map(|choice| choice.join(" or ")).collect();
            let is_new = |fact: &String| {
                !facts
                    .iter()
                    .any(|known| known == fact || *fact == format!("stage {known} applies"))
            };
            facts.extend(telling.into_iter().filter(is_new).collect::<Vec<_>>());
            let gaps = members
                .iter()
                .map(|seen| seen.observed.minus(seen.computed))
                .filter(|_| program[*rule].ty == Type::Number);
            let gap = match gaps.clone().min_by(Scalar::compare).zip(gaps.max_by(Scalar::compare)) {
                Some((least, most)) if least == most => format!("observed {}; ", least.signed()),
                Some((least, most)) => {
                    format!("observed {} to {}; ", least.signed(), most.signed())
                }
                None => String::new(),
            };
            let rows: Vec<usize> = members.iter().map(|seen| seen.row.line()).collect();
            let shared = if !facts.is_empty() {
                facts.join(", ")
            } else if members.len() == own.len() {
                "every row".to_owned()
            } else {
                "nothing simple in common".to_owned()
            };
            let of_rule = if rules.len() > 1 {
                format!(" of {}", program[*rule].name)
            } else {
                String::new()
            };
            lines.push(format!(
                "{}{of_rule}: {shared} ({gap}row{} {})",
                counted(rows.len(), "row"),
                if rows.len() == 1 { "" } else { "s" },
                short_list(&rows, if is_full { rows.len() } else { 3 }, "and")
            ));
            groups.push(
                json!({ "rule": program[*rule].name.text, "conditions": facts, "rows": rows }),
            );
            let shown = if is_full || differing.len() <= FEW { members.len() } else { 1 };
            diagnostics
                .extend(members[..shown].iter().map(|seen| mismatch(loaded, observations, seen)));
        }
    }

    let noun = if rules.len() > 1 { "observation" } else { "row" };
    let total = counted(observations.all.len(), noun);
    let mut document = Document::default();
    match differing.len() {
        0 if observations.all.is_empty() => document.text("No row could be checked."),
        0 => document.text(format!(
            "{} agrees with {}{total}.",
            loaded.name(),
            if observations.all.len() > 1 { "all " } else { "" }
        )),
        count => document.list(
            format!(
                "{count} of {total} {} from {}:",
                if count == 1 { "differs" } else { "differ" },
                loaded.name()
            ),
            lines,
        ),
    }
    let remarks = [
        (
            observations.blanks,
            format!("Skipped {}.", counted(observations.blanks, "blank observation")),
        ),
        (
            observations.bad_rows,
            format!("{} could not be used.", counted(observations.bad_rows, "row")),
        ),
        (
            contradictions.len(),
            format!("Found {} between rows.", counted(contradictions.len(), "contradiction")),
        ),
        (
            usize::from(!is_full && differing.len() > FEW),
            "One mismatch of each group is shown in full; add --all for every one.".to_owned(),
        ),
    ];
    let remarks: Vec<String> =
        remarks.into_iter().filter(|(count, _)| *count > 0).map(|(_, remark)| remark).collect();
    if !remarks.is_empty() {
        document.text(remarks.join("\n"));
    }

    let mut flat = Table::new(["row", "rule", "settings", "observed", "computed"]);
    let mut mismatches = Vec::new();
    for seen in &differing {
        let rule = &program[seen.rule];
        let [observed, computed] = [seen.observed, seen.computed];
        flat.rows.push(vec![
            seen.row.line().to_string(),
            rule.name.text.clone(),
            program.describe(&seen.situation, &rule.reads).join(" "),
            program.show(rule.ty, observed),
            program.show(rule.ty, computed),
        ]);
        let explanation: Value = explain(program, loaded.sources(), seen.rule, &seen.situation)
            .iter()
            .map(|trace| json_account(loaded, trace, Detail::Stages))
            .collect();
        mismatches.push(json!({
            "row": seen.row.line(),
            "column": seen.column + 1,
            "rule": rule.name.text,
            "settings": json_settings(program, &seen.situation, rule.reads.iter().copied()),
            "observed": json_value(program, rule.ty, observed),
            "computed": json_value(program, rule.ty, computed),
            "explanation": explanation,
        }));
    }
    let agrees = differing.is_empty() && observations.bad_rows == 0 && contradictions.is_empty();
    let json = json!({
        "ruleset": loaded.name(),
        "ok": agrees,
        "observations": observations.all.len(),
        "differing": differing.len(),
        "blank": observations.blanks,
        "bad_rows": observations.bad_rows,
        "groups": groups,
        "mismatches": mismatches,
        "diagnostics": observations.mistakes.iter().chain(&contradictions).map(findings::json).collect::<Value>(),
    });
    (Report { document, flat: Some(flat), json }, diagnostics, agrees)
}
