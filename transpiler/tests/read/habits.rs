//! Help for those who bring the habits of another BASIC.

use crate::support::refusal;

#[track_caller]
fn help(listing: &str) -> String {
    let diagnostics = refusal("a.bas", listing);
    diagnostics.iter().find_map(|diagnostic| diagnostic.help()).unwrap_or_default().to_owned()
}

#[test]
fn familiar_mistakes_say_what_is_wanted() {
    for (line, wanted) in [
        ("x=5", "starts with LET"),
        ("remaining=5", "starts with LET"),
        ("ending=5", "starts with LET"),
        ("IF a THEN b(1)=2", "starts with LET"),
        ("END", "write STOP"),
        ("LET a=RND(6)", "`INT (RND*n)+1`"),
        ("PRINT LEFT$(a$,2)", "`a$( TO n)`"),
        ("PRINT mid$(a$,2,1)", "`a$(p TO p+n-1)`"),
        ("PRINT SQRT(2)", "write SQR"),
        ("IF a>1 THEN 100", "`THEN GO TO 100`"),
        ("IF a=1 GOTO 10", "needs THEN"),
        ("IF a=>1 THEN STOP", "the comparisons are"),
        ("IF a THEN STOP ELSE CLS", "no ELSE"),
        ("LET name$=\"a\"", "`n$`"),
        ("WHILE x=3", "no WHILE"),
        ("ON x GOTO 1,2", "`GO TO 100*n`"),
        ("DIM grid(3,3)", "`g(1)`"),
        ("DIM a(1),b(2)", "a DIM of its own"),
        ("FOR idx=1 TO 3", "FOR loop is one letter"),
        ("NEXT", "`NEXT i`"),
        ("DEF FN area(r)=r*r", "name is one letter"),
        ("PRINT \"a\" x", "`;` or `,`"),
        ("LET a%=1", "no type mark"),
        ("PRINT 5 MOD 2", "remainder"),
    ] {
        let help = help(&format!("10 CLS: CLS\n20 {line}"));
        assert!(help.contains(wanted), "{line}: {help}");
    }
}

#[test]
fn the_zx81_gets_advice_of_its_own() {
    assert_eq!(
        help("10 FAST: CLS"),
        "the ZX81 takes one statement a line; give this one a line of its own"
    );
    assert_eq!(help("10 FAST\n20 IF A THEN 10"), "THEN takes a statement; write `THEN GOTO 10`");
    assert!(help("10 FAST\n20 INPUT \"A\";B").contains("PRINT the prompt first"));
    assert!(help("10 FAST\n20 DATA 1").starts_with("the ZX81 has no DATA"));
}

#[test]
fn an_unfamiliar_mistake_gets_none() {
    assert_eq!(help("10 PRINT (1"), "");
}
