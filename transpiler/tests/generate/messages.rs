//! Syntax errors.

use zx2rs_transpiler::{Options, check};

#[test]
fn all_bad_lines_are_shown_at_once() {
    let listing = "10 PRINT (1+2\n20 PRINT \"fine\"\n30 LET a$=5\n40 FOR i=1 STEP 2\n50 PLOT 1\n\
        60 IF a=1 PRINT a\n70 PRINT \"open\n80 LET a=1+\n90 x=1\n";
    insta::assert_snapshot!(check("game.bas", listing.as_bytes(), &Options::new()));
}
