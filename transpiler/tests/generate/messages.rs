//! Syntax errors, and the warnings of `check`.

use zx2rs_transpiler::{Options, check};

fn messages(listing: &str) -> Vec<String> {
    let found = check("test.bas", listing.as_bytes(), &Options::new());
    found.iter().map(|diagnostic| diagnostic.message().to_owned()).collect()
}

#[test]
fn all_bad_lines_are_shown_at_once() {
    let listing = "10 PRINT (1+2\n20 PRINT \"fine\"\n30 LET a$=5\n40 FOR i=1 STEP 2\n50 PLOT 1\n\
        60 IF a=1 PRINT a\n70 PRINT \"open\n80 LET a=1+\n90 x=1\n";
    insta::assert_snapshot!(check("game.bas", listing.as_bytes(), &Options::new()));
}

#[test]
fn a_jump_to_a_missing_line() {
    assert_eq!(
        messages("10 GO SUB 15: GO TO 99\n20 RETURN"),
        [
            "line 10: there is no line 15, so this goes to line 20",
            "line 10: there is no line 99 or any after it, so this ends the program"
        ]
    );
}

#[test]
fn lines_that_nothing_leads_to() {
    let listing = "10 GO TO 40\n20 CLS\n30 CLS\n40 STOP\n50 REM a remark\n60 SAVE \"a\"";
    assert_eq!(messages(listing), ["line 20: nothing leads to this line, or any up to line 30"]);
    assert_eq!(messages("10 INPUT n: GO TO n\n20 STOP\n30 CLS"), [""; 0]);
}

#[test]
fn a_variable_that_is_never_set() {
    let listing = "10 DEF FN f(x)=x: READ a: PRINT FN f(a);b$;b$;a(1)\n20 DATA 1";
    assert_eq!(messages(listing), ["line 10: `b$` is never set", "line 10: `a()` is never set"]);
}

#[test]
fn graphics_that_are_never_defined() {
    assert_eq!(
        messages(r#"10 PRINT "\b""#),
        ["line 10: the graphic Ⓑ is used but no graphic is ever defined, so it shows as a letter"]
    );
    assert_eq!(messages(r#"10 POKE USR "b",1: PRINT "\b""#), [""; 0]);
}
