//! The stable name, usual severity and meaning of every kind of diagnostic.

use super::Severity;

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $summary:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Code { $($variant,)* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            pub fn severity(self) -> Severity {
                match self { $(Code::$variant => Severity::$severity,)* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Code::$variant => $summary,)* }
            }
        }
    };
}

codes! {
    NotText "not_text" Error "The file is not text.",
    OverLimit "over_limit" Error "The input is past a stated limit.",
    Syntax "syntax" Error "The line is not written in the language.",
    StrayCharacter "stray_character" Error "A character only looks like the one that belongs here.",
    UnknownName "unknown_name" Error "Nothing has this name.",
    AmbiguousName "ambiguous_name" Error "The name could mean two things.",
    DuplicateName "duplicate_name" Error "The name is taken, or the same thing is written twice.",
    TypeMismatch "type_mismatch" Error "A value is of the wrong type.",
    NotACondition "not_a_condition" Error "A value that is not yes or no stands as a condition.",
    WrongMember "wrong_member" Error "A member belongs to another type.",
    MissingCase "missing_case" Error "A `match` leaves a case out.",
    Cycle "cycle" Error "Definitions depend on each other in a circle.",
    BadRow "bad_row" Error "A row is missing, or has too few or too many cells.",
    UnclearColumn "unclear_column" Error "The cells leave a column's type in doubt.",
    MissingColumn "missing_column" Error "A table is read by member but lacks a member's column.",
    BadInput "bad_input" Error "An input's range or default is missing or wrong.",
    BadStage "bad_stage" Error "A stage lacks a name or an operation, or has one too many.",
    LabelIsName "label_is_name" Error "A label is also a declared name.",
    AfterLast "after_last" Error "A stage follows a `last` one.",
    BadList "bad_list" Error "A stage's list holds something other than its rule's `per` input.",
    BadAction "bad_action" Error "An action sets nothing, repeats a part, or takes negative time.",
    NeedsRounding "needs_rounding" Error "A `whole` rule can end on a fraction.",
    BadSetting "bad_setting" Error "A setting is incomplete, repeated, missing or out of range.",
    BadManifest "bad_manifest" Error "`ruleset.toml` has a mistake.",
    BadExtends "bad_extends" Error "A base is missing, circular or not the one in the stack.",
    BadPatch "bad_patch" Error "A change does not fit the thing that it names.",
    SignedCell "signed_cell" Error "A cell such as `+1` could set a number or change one.",
    RemovedTarget "removed_target" Error "A mod changes what an earlier one removed.",
    NothingToCheck "nothing_to_check" Error "The file or folder is missing, or holds no rules.",
    ImpossibleSituation "impossible_situation" Error "A `never` rules the situation out.",
    FailedExpect "failed_expect" Error "An `expect` does not hold.",
    RefutedClaim "refuted_claim" Error "An `always` has a counterexample.",
    NotProved "not_proved" Error "An `always`, a `diff`, or a rule that may divide by zero is too large to prove.",
    DivisionByZero "division_by_zero" Error "A legal situation divides by zero.",
    Overflow "overflow" Error "A legal situation makes a number too large to hold.",
    BadSheet "bad_sheet" Error "A sheet's header is wrong, or it has no observations.",
    BadCell "bad_cell" Error "A sheet's cell or row can't be read.",
    Contradiction "contradiction" Error "Two rows give one situation different values.",
    Mismatch "mismatch" Error "An observation differs from the ruleset.",
    GameSyntax "game_syntax" Error "A game's file is not written in its format.",
    GameName "game_name" Error "A game's file uses a name or key that does not exist.",
    GameValue "game_value" Error "A game's file has a missing or unusable value.",
    GameFile "game_file" Error "A file or base that a game's folder needs is missing.",
    CannotBuild "cannot_build" Error "The game's own files can't express a line of a mod.",
    Conflict "conflict" Warning "Two mods in a stack write the same thing.",
    ShadowedName "shadowed_name" Warning "A mod declares a name that its base has too.",
    EmptyRow "empty_row" Warning "A member is added to a table with none of its cells written.",
    NeverRuns "never_runs" Warning "A stage, branch or claim applies in no legal situation.",
    NoEffect "no_effect" Warning "A stage runs but never changes the final result.",
    NeverAvailable "never_available" Warning "An action is available in no legal situation.",
    RulesOut "rules_out" Warning "A `never` leaves a member, the defaults, a rule or the ruleset impossible.",
    Unused "unused" Warning "Nothing uses a declaration.",
    UnusedAllow "unused_allow" Warning "An `allow` comment silences nothing.",
    EmptyMod "empty_mod" Warning "A mod changes nothing.",
    LintSkipped "lint_skipped" Warning "Part of the ruleset is too large to search for dead rules.",
    GameQuirk "game_quirk" Warning "The game's engine will not do what its file seems to say.",
    OldWording "old_wording" Warning "A game's file has a wording that the game has replaced.",
    Unreachable "unreachable" Warning "No game can get a tech, a building, a unit or the like.",
    NeverBest "never_best" Note "A mod's improvement is not the best choice on any tile.",
    NotGenerated "not_generated" Note "No new map has a mod's resource, feature or terrain.",
    NoPicture "no_picture" Note "Something that a built mod adds has no picture in the game.",
    NotChecked "not_checked" Note "A folder lacks files that its game needs, so it is only a part.",
    OtherMod "other_mod" Note "A line is for a mod that is not in the stack.",
    StaleChecksum "stale_checksum" Note "A file has changed since its mod's list of files was written.",
    ExtraInput "extra_input" Note "A game's requirement became an input of its own.",
}

impl Code {
    /// The codes whose level a user may change.
    pub fn lints() -> impl Iterator<Item = Code> {
        Code::ALL.iter().copied().filter(|code| code.severity() != Severity::Error)
    }

    /// Rulesets of language 1 may also name `signed_cell`, which `check --fix` then migrates.
    pub fn lint_named(name: &str) -> Option<Code> {
        Code::lints().chain([Code::SignedCell]).find(|code| code.name() == name)
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn every_code_is_documented_and_has_a_snapshot() {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let page = std::fs::read_to_string(root.join("docs/reference/diagnostics.md")).unwrap();
        for code in Code::ALL {
            let name = code.name();
            assert!(
                page.contains(&format!("| `{name}` | {} |", code.summary())),
                "{name} is not in the docs"
            );
            let snapshot =
                std::fs::read_to_string(root.join(format!("tests/cli/snapshots/{name}.snap")));
            assert!(
                snapshot.is_ok_and(|text| text.contains(&format!("[{name}]"))),
                "{name} has no snapshot"
            );
        }
    }
}
