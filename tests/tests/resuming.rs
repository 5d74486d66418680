//! The interpreter takes over only where it must, and hands back.

use zx2rs::{Outcome, Program, Report, spectrum_basic};

mod edited {
    include!(concat!(env!("OUT_DIR"), "/edited.rs"));
}

#[test]
fn an_edited_routine_outlasts_a_break_that_on_err_resumes() {
    // STOP is how the keyboard breaks into an INPUT.
    let outcome = edited::PROGRAM.headless().answers(["1", "STOP", "2", "3"]).run();
    // The call that was broken into is finished from the listing.
    assert_eq!([0, 1, 2].map(|row| outcome.row(row)), ["1 Rust", "2 break BASIC", "3 Rust"]);
}

#[test]
fn a_program_that_goes_where_it_was_expected_is_never_interpreted() {
    let outcome = run(&spectrum_basic!(
        "10 REM scratch
         20 FOR i=1 TO 3: POKE 23760,i: GO SUB 40: NEXT i: LET s=2000: STOP
         40 IF i<3 THEN LET i=i+1: GO SUB 40
         50 RETURN"
    ));
    assert_eq!(outcome.interpreted_seconds(), 0.0);
}

#[test]
fn compiled_code_takes_back_a_loop_that_was_resumed_in_its_first_turn() {
    assert_mostly_compiled(&spectrum_basic!(
        "10 ON ERR GO TO 90: LET s=0: LET d=0
         20 FOR i=1 TO 2000: LET s=s+1/d: NEXT i
         30 ON ERR RESET: STOP
         90 LET d=1: ON ERR CONTINUE"
    ));
}

#[test]
fn lines_that_only_an_unforeseen_jump_reaches_are_compiled() {
    assert_mostly_compiled(&spectrum_basic!(
        "10 LET s=0: GO SUB PEEK 23693: FOR i=1 TO 1000: LET s=s+1: NEXT i: STOP
         20 RETURN
         56 FOR j=1 TO 1000: LET s=s+1: NEXT j: RETURN"
    ));
}

#[test]
fn a_changed_line_leaves_the_others_compiled() {
    assert_mostly_compiled(&spectrum_basic!(
        r#"10 PRINT "a": IF PEEK 23761=98 THEN GO TO 30
           20 POKE PEEK 23635+256*PEEK 23636+6,98: GO TO 10
           30 LET s=0: FOR i=1 TO 2000: LET s=s+1: NEXT i: STOP"#
    ));
}

#[test]
fn lines_that_are_left_after_delete_stay_compiled() {
    assert_mostly_compiled(&spectrum_basic!(
        "10 LET s=0: DELETE 10,20
         20 LET s=5
         30 FOR i=1 TO 2000: LET s=s+1: NEXT i: STOP"
    ));
}

#[test]
fn a_jump_with_too_many_places_for_a_match_stays_compiled() {
    let outcome = run(&spectrum_basic!(file = "suites/many-places.bas"));
    assert_eq!(outcome.interpreted_seconds(), 0.0);
}

fn run(program: &Program) -> Outcome {
    let outcome = program.headless().run();
    assert_eq!((outcome.report(), outcome.number("s")), (Some(Report::Stop), Some(2000.0)));
    outcome
}

#[track_caller]
fn assert_mostly_compiled(program: &Program) {
    let outcome = run(program);
    let share = outcome.interpreted_seconds() / outcome.seconds();
    assert!(share < 0.02, "{share} of the run was interpreted");
}
