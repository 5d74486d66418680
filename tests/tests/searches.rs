//! The ROM keeps no addresses, so long lines slow its jumps. The times are the 48K ROM's.

use zx2rs::{Program, spectrum_basic};

#[test]
fn next_reads_along_the_line_to_its_for() {
    let program = spectrum_basic!(
        r#"10 LET a=1: LET b=a+a*a-a: LET c$="a string: THEN more": LET d=12345: LET e=a+b+d+a+b+d: FOR i=1 TO 500: NEXT i"#
    );
    assert_pace(&program, 3.776);
}

#[test]
fn return_reads_along_the_line_to_its_go_sub() {
    let program = spectrum_basic!(
        r#"10 FOR i=1 TO 200
        20 LET a=1: LET b=a+a*a-a: LET c$="a string: THEN more": LET d=12345: LET e=a+b+d+a+b+d: GO SUB 40: GO SUB 40
        30 NEXT i: STOP
        40 RETURN"#
    );
    assert_pace(&program, 8.246);
}

#[test]
fn a_loop_with_no_turns_reads_on_to_its_next() {
    let program = spectrum_basic!(
        r#"10 FOR i=1 TO 200: FOR j=1 TO 0: LET a=1: LET b=a+a*a-a: LET c$="a string: THEN more": LET d=12345: LET e=a+b+d+a+b+d
        20 LET a=1: LET b=a+a*a-a: LET c$="a string: THEN more": LET d=12345: LET e=a+b+d+a+b+d: NEXT j
        30 NEXT i"#
    );
    assert_pace(&program, 4.069);
}

#[track_caller]
fn assert_pace(program: &Program, seconds: f64) {
    let pace = program.headless().run().seconds() / seconds;
    assert!((pace - 1.0).abs() < 0.1, "the run took {pace:.2} times as long as on the ROM");
}
