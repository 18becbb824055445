//! The result of `build`: what was proved, which lines stood in the way, and how to play it.

use indexmap::IndexSet;
use serde::Serialize;

use super::diff::{DiffJson, differences, share};
use super::findings::{self, DiagnosticJson};
use super::{Document, Report, to_json};
use crate::analysis::diff::Comparison;
use crate::build::{Blame, Cause, Draft, Failure, Gap, InputGap, Proof, head_of};
use crate::diagnostic::{Advice, Code, Diagnostic, Finding, Severity, quoted_list};
use crate::formats::emit::{Task, cannot_express};
use crate::load::shell_words;
use crate::objects::Difference;
use crate::sorting::Sort;
use crate::source::Span;

/// The errors in the built files that a refusal quotes.
const MOST_ERRORS: usize = 3;

#[derive(Serialize)]
struct BuildJson<'a> {
    game: &'a str,
    written: bool,
    identical: bool,
    files: Vec<String>,
    not_covered: &'a [String],
    obstacles: Vec<DiagnosticJson<'a>>,
    /// What `check` says of the mod, and what a player may miss.
    warnings: Vec<DiagnosticJson<'a>>,
    /// From the source to the build, unless they are identical.
    differences: Option<DiffJson<'a>>,
    instructions: Vec<String>,
}

/// Whether a build is kept, and what is said of it.
pub struct Outcome {
    pub is_kept: bool,
    pub warnings: Vec<Diagnostic>,
    pub obstacles: Vec<Diagnostic>,
    pub report: Report,
}

impl Outcome {
    /// `out` is the folder as the user knows it.
    pub fn of(draft: &Draft, proof: &Proof, is_approximate: bool, out: &str) -> Self {
        let is_kept = proof.is_kept(is_approximate);
        let severity = if is_kept { Severity::Warning } else { Severity::Error };
        let obstacles = obstacles(draft, proof, severity);
        let own = draft.built.warnings.iter().filter(|_| is_kept);
        let warnings = [proof.warnings.clone(), draft.wanted.stack.diagnostics(own)].concat();
        let warnings = Diagnostic::up_to_limit(warnings);
        let report = report(draft, proof, [&warnings, &obstacles], is_kept.then_some(out));
        Outcome { is_kept, warnings, obstacles, report }
    }
}

fn blamed(draft: &Draft, proof: &Proof, blame: &Blame) -> Finding {
    let game = draft.game.format.title;
    let mut finding = blame.caveat.cloned().unwrap_or_else(|| {
        if proof.has_faulty_source() && blame.example.is_none() {
            let message = "the build can't be proved, since a rule has no value somewhere";
            return Finding::new(Code::CannotBuild, blame.span, message).help(Advice {
                command_line: "run `yieldc check` on the mod, and mend what it finds",
                playground: "mend the mistakes that are listed under the editor",
            });
        }
        let message = match draft.task {
            Task::Mod => format!("{game} can't express this change"),
            Task::Port => format!("{game} can't express all of this ruleset"),
        };
        Finding::new(Code::CannotBuild, blame.span, message)
            .note(format!("what can be built is {}", draft.game.format.back_end.buildable()))
            .help("say it in one of those ways")
    });
    if let Some(((pair, example), comparison)) = blame.example.zip(proof.comparison.as_ref()) {
        let [wanted, built] = comparison.values(pair, example);
        let (rule, settings) =
            (comparison.name(pair), comparison.all_settings(pair, example).join(" "));
        let place = if settings.is_empty() { String::new() } else { format!(" at `{settings}`") };
        finding = finding.note(format!(
            "`{rule}` should be {wanted}{place}, but the nearest build gives {built}"
        ));
    }
    if blame.caveat.is_none() && !proof.errors.is_empty() {
        finding = finding.with_message(format!("{game} would not load this mod"));
    }
    finding
}

fn input_gap(game: &str, name: &str, span: Span, gap: &InputGap) -> Finding {
    const UNSAID: &str = "and the mod does not say what happens at the rest";
    let as_in_game = format!("leave `{name}` as the game has it, and test it with `when`");
    let (what, why, instead) = match gap {
        InputGap::Wider(low, high) => (
            format!("a wider range of `{name}`"),
            format!("in the game it runs from {low} to {high}"),
            format!("give it the range `{low}..{high}`"),
        ),
        InputGap::Narrower(low, high) => (
            format!("a narrower range of `{name}`"),
            format!("in the game it runs from {low} to {high}, {UNSAID}"),
            format!("give it the range `{low}..{high}`, and test it with `when`"),
        ),
        InputGap::Members(names) => (
            format!("fewer values of `{name}`"),
            format!("in the game it can also be {}", quoted_list(names, "or")),
            as_in_game,
        ),
        InputGap::Type => (
            format!("another type for `{name}`"),
            "what an input can be is part of the game's program".to_owned(),
            as_in_game,
        ),
        InputGap::Default => (
            format!("another default for `{name}`"),
            "a default only fills in a question to yieldc, and the game has none".to_owned(),
            "remove this change, and set the input in the tests that need it".to_owned(),
        ),
        InputGap::Untested => (
            format!("an input `{name}` with only these values"),
            "the mod does the same for all of them, so the build would do it for any other too"
                .to_owned(),
            "declare every value that it can have in the game, or don't test it".to_owned(),
        ),
    };
    cannot_express(game, span, &what, &why, &instead)
}

/// The error as `check` shows it, with what it means for the build.
fn failure(draft: &Draft, failure: &Failure, severity: Severity) -> Diagnostic {
    let (game, base) = (draft.game.format.title, draft.onto.name());
    let mut error = Diagnostic { severity, ..failure.error.clone() };
    error.notes.push(match failure.cause {
        Cause::Source => String::from(Advice {
            command_line: "only a mod that passes `yieldc check` is built",
            playground: "only a mod without errors is built",
        }),
        Cause::Moved => {
            format!("the mod passes on its own base, but it is being built onto `{base}`")
        }
        Cause::Base => format!("no build on `{base}` can be proved until this is mended"),
        Cause::RefusedBase => {
            format!("{game} won't play `{base}` until this is mended, so nothing is built on it")
        }
    });
    error
}

fn gap(draft: &Draft, gap: &Gap) -> Finding {
    let format = draft.game.format;
    let (span, what) = match gap {
        Gap::Member { name, span } => (*span, format!("the new member `{name}`")),
        Gap::Missing(lone, span) if lone.is_action => {
            (*span, format!("the action `{}`", lone.name))
        }
        Gap::Missing(lone, span) => (*span, format!("the rule `{}`", lone.name)),
        Gap::Remaining(lone, span) => (*span, format!("the removal of `{}`", lone.name)),
        Gap::Input { name, span, gap } => return input_gap(format.title, name, *span, gap),
        Gap::SideEffect(finding) => return finding.clone(),
        Gap::Object(Difference { what, is_missing, line }) => {
            let verb = if *is_missing { "lacks" } else { "also has" };
            let span = line.unwrap_or(head_of(&draft.wanted));
            let caveat = draft.built.caveats.at(span).cloned();
            let unforeseen = || {
                let message = format!("{} can't express this change", format.title);
                Finding::new(Code::CannotBuild, span, message).help("take it out")
            };
            return caveat
                .unwrap_or_else(unforeseen)
                .note(format!("read back, the nearest build {verb} {what}"));
        }
    };
    if let Some(caveat) = draft.built.caveats.at(span) {
        return caveat.clone();
    }
    Finding::new(Code::CannotBuild, span, format!("{} can't express {what}", format.title))
        .note(format!("what can be built is {}", format.back_end.buildable()))
        .help("say it in one of those ways")
}

/// Why the build is not proved, each at a line of its source or of the game's files.
fn obstacles(draft: &Draft, proof: &Proof, severity: Severity) -> Vec<Diagnostic> {
    if proof.is_identical() {
        return Vec::new();
    }
    let mut blames = draft.blame(proof);
    // The mod's own errors say better why the built files have errors too.
    let has_failed = proof.failures.iter().any(|failure| matches!(failure.cause, Cause::Source));
    if has_failed && !proof.errors.is_empty() && !proof.has_faulty_source() {
        blames.retain(|blame| blame.caveat.is_some() || blame.example.is_some());
    }
    let mut findings: Vec<Finding> =
        blames.iter().map(|blame| blamed(draft, proof, blame)).collect();
    for gap in proof.gaps.iter().map(|one| gap(draft, one)) {
        if findings.iter().all(|finding| finding.span != gap.span) {
            findings.push(gap);
        }
    }
    let errors =
        proof.errors.iter().map(|error| format!("in the built files, {}", error.message()));
    let mut reasons: Vec<String> =
        IndexSet::<String>::from_iter(errors).into_iter().take(MOST_ERRORS).collect();
    if let Some(comparison) = &proof.comparison {
        reasons.extend(comparison.faults());
        reasons.extend(
            comparison
                .unproved_names()
                .iter()
                .map(|name| format!("{name} is too large to compare")),
        );
    }
    findings.order_by_key(|finding| finding.span);
    if let Some(first) = findings.first_mut() {
        *first = reasons.into_iter().fold(first.clone(), Finding::note);
    }
    let shown = |finding: Finding| {
        Diagnostic::new(&finding.with_severity(severity), draft.wanted.sources())
    };
    let failures = proof.failures.iter().map(|one| failure(draft, one, severity));
    Diagnostic::up_to_limit(findings.into_iter().map(shown).chain(failures).collect())
}

/// A port's differences are listed in its focus, and counted everywhere.
fn remaining(draft: &Draft, whole: &Comparison) -> Document {
    let focused = draft.focus.as_ref().and_then(|focus| Some((focus, draft.compare_in(focus)?)));
    let Some((focus, focused)) = focused.filter(|_| whole.is_complete()) else {
        return differences(whole);
    };
    let mut document = Document::default();
    document.text(format!("With `{}`:", focus.settings.join(" ")));
    document.append(differences(&focused));
    let totals = whole.rules.iter().zip(&focused.rules).filter_map(|(rule, part)| {
        let (changed, all) = rule.changed.count.as_ref().zip(rule.situations.as_ref())?;
        let is_more = rule.changed.count != part.changed.count;
        is_more.then(|| format!("{} changes in {}", whole.name(rule.pair), share(changed, all)))
    });
    document.list(
        Advice {
            command_line: "With any settings, which --format json describes:",
            playground: "With any settings:",
        },
        Vec::from_iter(totals),
    );
    document
}

/// `out` is the folder as the user knows it, or `None` if nothing was written.
fn report(
    draft: &Draft,
    proof: &Proof,
    [warnings, obstacles]: [&[Diagnostic]; 2],
    out: Option<&str>,
) -> Report {
    let (game, coverage, name) =
        (draft.game.format.title, draft.game.format.coverage, draft.wanted.name());
    let differing = proof.comparison.as_ref().filter(|_| !proof.is_identical());
    let mut document = Document::default();
    match out {
        Some(out) if proof.is_identical() => document.text(format!(
            "Built {name} for {game} in {out}.\nRead back, it is proved identical to its source in {}.{}",
            coverage.read,
            if draft.game.format.amender.is_some() && draft.task == Task::Mod { "\nIts other fields differ from the base's by just what the mod says." } else { "" }
        )),
        Some(out) if proof.has_same_results() && proof.gaps.is_empty() => document.text(format!(
            "Built {name} for {game} in {out}.\nIt is not proved, for the reasons in the warnings."
        )),
        Some(out) if proof.has_same_results() => document.text(format!(
            "Built the nearest thing to {name} for {game} in {out}.\nIt differs from its source as the warnings say."
        )),
        Some(out) => {
            document.text(format!("Built the nearest thing to {name} for {game} in {out}.\nRead back, it differs from its source as follows."));
            document.append(differing.map(|whole| remaining(draft, whole)).unwrap_or_default());
        }
        None if proof.is_playable() => document.text("Nothing was written. --approximate would write the nearest thing."),
        None => document.text("Nothing was written."),
    }
    if out.is_some() && !proof.not_covered.is_empty() {
        let names: Vec<&str> = proof.not_covered.iter().map(String::as_str).collect();
        document.text(format!(
            "Neither built nor compared, since the game's files lack them: {}.",
            quoted_list(&names, "and")
        ));
    }
    let in_folder = |out: &str| {
        let quoted = shell_words(&[out.to_owned()]);
        draft.built.instructions.iter().map(|step| step.replace("{DIR}", &quoted)).collect()
    };
    let instructions: Vec<String> = out.map(in_folder).unwrap_or_default();
    document.list("To play it:", instructions.clone());
    let files = draft.built.files.keys().filter(|_| out.is_some());
    let json = BuildJson {
        game,
        written: out.is_some(),
        identical: proof.is_identical(),
        files: files.map(|path| path.to_string_lossy().replace('\\', "/")).collect(),
        not_covered: &proof.not_covered,
        obstacles: obstacles.iter().map(findings::json).collect(),
        warnings: warnings.iter().map(findings::json).collect(),
        differences: differing.map(|comparison| DiffJson::new(comparison, Some(coverage))),
        instructions,
    };
    Report { document, flat: None, json: to_json(&json) }
}
