//! `spectrum_basic!`, from a crate of its own.

use zx2rs::{Machine, Program, Report, spectrum_basic};

#[test]
fn a_listing_can_be_run_and_inspected() {
    let program = spectrum_basic!(
        r#"
        10 LET total=6*7: PRINT "IT IS ";total
        20 PLOT 3,4
        "#
    );
    let outcome = program.headless().run();
    assert_eq!(outcome.row(0), "IT IS 42");
    assert_eq!(outcome.number("total"), Some(42.0));
    assert!(outcome.point(3, 4) && !outcome.point(4, 3));
    assert_eq!(outcome.report(), Some(Report::Ok));
}

#[test]
fn a_file_is_found_from_the_package_or_from_the_source_file() {
    static FROM_PACKAGE: Program = spectrum_basic!(file = "tests/listings/greet.bas");
    for program in [FROM_PACKAGE, spectrum_basic!(file = "listings/greet.bas")] {
        assert_eq!(program.headless().answers(["Ann"]).run().row(0), "Hello, Ann");
    }
}

#[test]
fn the_machine_can_be_named_before_or_after() {
    let zx81 = spectrum_basic!(machine = "zx81", r#"10 PRINT CODE "A""#);
    let timex = spectrum_basic!(r#"10 PRINT CODE "A""#, machine = "ts2068",);
    assert_eq!((zx81.machine(), zx81.headless().run().row(0)), (Machine::Zx81, "38"));
    assert_eq!((timex.machine(), timex.headless().run().row(0)), (Machine::Ts2068, "65"));
}

/// The tape holds `10 PRINT "PART TWO"`, which starts itself.
#[test]
fn a_program_on_the_tape_is_compiled_too() {
    let loader = spectrum_basic!(r#"10 LOAD """#, tape = "listings/second.tap");
    assert!(loader.headless().run().text().contains("PART TWO"));
}

#[test]
fn mistakes_are_compile_errors() {
    trybuild::TestCases::new().compile_fail("tests/errors/*.rs");
}
