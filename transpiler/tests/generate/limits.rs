//! Programs at and beyond the stated limits give Rust or an error.

use std::thread;
use zx2rs_transpiler::{Machine, Options, Severity, transpile};

/// What rustc gives a macro, and Linux a build script.
const STACK_SIZE: usize = 8 << 20;

/// The first warning, or the first error.
fn outcome(listing: &str) -> Result<Option<String>, String> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_SIZE);
        builder.spawn_scoped(scope, || first_message(listing)).unwrap().join().unwrap()
    })
}

fn first_message(listing: &str) -> Result<Option<String>, String> {
    let options = Options::new().machine(Machine::Spectrum48);
    match transpile("test.bas", listing.as_bytes(), &options) {
        Ok(program) => {
            assert!(program.rust().contains("impl Compiled for Vars"));
            Ok(program.warnings().iter().next().map(|warning| warning.message().to_owned()))
        }
        Err(errors) => Err(errors
            .iter()
            .find(|found| found.severity() == Severity::Error)
            .unwrap()
            .message()
            .to_owned()),
    }
}

fn nested(open: &str, depth: usize, close: &str) -> String {
    format!("10 PRINT {}1{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn nesting_up_to_the_limit() {
    for (open, close) in [("(", ")"), ("1+(", ")"), ("a(", ")"), ("ABS ", ""), ("FN f(", ")")] {
        assert_eq!(outcome(&nested(open, 240, close)), Ok(None), "{open}");
        let error = outcome(&nested(open, 5000, close)).unwrap_err();
        assert!(error.starts_with("line 10: ") && error.contains("250"), "{open}: {error}");
    }
}

/// At this depth, a parser that tried each bracket twice would never finish.
#[test]
fn a_mistake_deep_inside_brackets() {
    for open in ["(", "a(", "ab(", "a$(", "a$(1)(", "a$(1 TO ", "\"a\"(", "FN f(", "POINT ("] {
        for close in ["", "+)"] {
            let error = outcome(&nested(open, 100, close)).unwrap_err();
            assert!(error.starts_with("line 10: expected "), "{open}{close}: {error}");
        }
    }
    assert_eq!(
        outcome(&nested("a(", 100, " TO 2)")).unwrap_err(),
        "line 10: expected `)`, `,` or an operator"
    );
}

#[test]
fn long_chains_up_to_the_limit() {
    for link in ["a+", "a AND ", "a<"] {
        assert_eq!(outcome(&nested(link, 1000, "")), Ok(None), "{link}");
        assert!(outcome(&nested(link, 1001, "")).unwrap_err().starts_with("line 10: "));
    }
    assert_eq!(outcome(&format!("10 LET a={}1", "a+".repeat(1000))), Ok(None));
    assert_eq!(outcome(&nested("a;", 1490, "")), Ok(None));
    assert_eq!(
        outcome(&nested("a;", 1500, "")).unwrap_err(),
        "line 10: more than 3000 items and separators in one statement"
    );
}

#[test]
fn deeply_nested_statements() {
    assert_eq!(outcome(&format!("10 {}STOP", "IF a THEN ".repeat(250))), Ok(None));
    let loops: String =
        (1..=600).map(|line| format!("{line} IF a THEN GO TO {}\n", 1201 - line)).collect();
    let ends: String =
        (601..=1200).map(|line| format!("{line} IF b THEN GO TO {}\n", 1201 - line)).collect();
    assert_eq!(outcome(&(loops + &ends)), Ok(None));
}

#[test]
fn a_program_too_large_for_the_machine_gets_a_warning() {
    let listing: String = (1..=999).map(|line| format!("{line} PRINT \"{:50}\"\n", "")).collect();
    let warning = outcome(&listing).unwrap().unwrap();
    assert!(warning.starts_with("the program takes 57942 bytes"), "{warning}");
}
