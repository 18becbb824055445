//! What an embedding program relies on.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use yieldc::{CompiledRule, Error, Loader, NoValue, Rule, Ruleset, Situation, Value};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes straight to the system's allocator.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn evaluation_allocates_nothing() {
    let ruleset = Loader::new("col1")
        .with_mod_source("m", "let gain = (yield with plowed = yes) - yield")
        .load()
        .unwrap();
    let (rule, rebels) = (ruleset.rule("gain").unwrap(), ruleset.input("rebels").unwrap());
    let (compiled, mut evaluator) = (rule.compile().unwrap(), rule.evaluator());
    let (mut situation, hills) =
        (ruleset.situation("food").unwrap(), ruleset.setting("hills").unwrap());
    let before = ALLOCATIONS.get();
    situation.set_number(&rebels, 50).unwrap();
    assert_eq!(
        [evaluator.evaluate(&situation), compiled.evaluate(&situation)],
        [Ok(1.into()), Ok(1.into())]
    );
    situation.set(&hills).unwrap();
    assert!(matches!(
        [evaluator.evaluate(&situation), compiled.evaluate(&situation)],
        [Err(NoValue::Impossible(_)), Err(NoValue::Impossible(_))]
    ));
    assert_eq!(ALLOCATIONS.get(), before);
}

#[test]
fn handles_cross_threads_and_errors_are_typed() {
    fn shareable<T: Send + Sync + 'static>() {}
    fn error<T: std::error::Error + Send + Sync + 'static>() {}
    let _ =
        (shareable::<(Ruleset, Rule, CompiledRule, Situation)>, error::<Error>, error::<NoValue>);

    let [col1, civ5] = ["col1", "civ5"].map(|name| Ruleset::load(name).unwrap());
    let rule = col1.rule("yield").unwrap();
    assert_eq!(
        rule.evaluator().evaluate(&col1.situation("plains").unwrap()),
        Err(NoValue::Unset("good".into()))
    );
    assert_eq!(
        rule.evaluator().evaluate(&civ5.situation("food").unwrap()),
        Err(NoValue::OtherRuleset)
    );
    assert_eq!(
        col1.rule("secondary_good").unwrap().evaluator().evaluate(&col1.situation("").unwrap()),
        Ok(Value::Member("cotton"))
    );
    assert!(matches!(Ruleset::load("no/such.yield"), Err(Error::Unreadable { .. })));
    assert_eq!(
        col1.situation("raod").unwrap_err().diagnostics()[0].help(),
        Some("did you mean `road`?")
    );
    assert!(col1.situation("").unwrap().set_number(&col1.input("rebels").unwrap(), 101).is_err());
}

#[test]
fn a_folder_loads_from_memory_and_gives_its_reports() {
    let files = [
        ("richer/ruleset.toml", "name = \"Richer <plains>\""),
        ("richer/mod.yield", "extends col1\npatch Terrain {\n name food\n plains _+1\n}"),
    ];
    let richer = Loader::new("richer").with_files(files).load().unwrap();
    let yieldc::Report { text, markdown, json, .. } =
        Ruleset::load("col1").unwrap().diff(&richer).unwrap().report;
    for report in [text, markdown, json] {
        assert!(report.contains("plains makes 6 food, not 5"), "{report}");
    }
    assert!(richer.page().unwrap().contains("<h1>Richer &#60;plains&#62;</h1>"));
    assert!(Loader::new("examples/dust-bowl.yield").with_files(files).load().is_err());
}
