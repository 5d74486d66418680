//! New numbers, with all else as it was written.

use zx2rs_transpiler::{Options, convert, renumber};

fn renumbered(listing: &str) -> Result<String, String> {
    match renumber("test.bas", listing.as_bytes(), &Options::new()) {
        Ok(new) => Ok(String::from_utf8(new.bytes().to_vec()).unwrap()),
        Err(errors) => Err(errors.iter().last().unwrap().message().to_owned()),
    }
}

#[test]
fn notation_comments_and_line_ends_stay() {
    let listing = |[a, b, c]: [u16; 3]| {
        format!(
            "#!autostart {b}\r\n# 5 is first\r\n{a} rem goto 7\r\n\r\n{b} print “\\a 7”: gosub {c} : restore val \"{b}\"\r\n{c} if 1 then goto {b}\r\n"
        )
    };
    assert_eq!(renumbered(&listing([5, 7, 1000])), Ok(listing([10, 20, 30])));
}

#[test]
fn a_missing_line_keeps_its_meaning() {
    let old = "1 GO TO 0: GO TO SGN PI: GO TO 3: GO TO 9999: GO TO 9: DELETE 3,6\n4 CLS\n8 SAVE \"a\" LINE 4\n";
    let new = "10 GO TO 0: GO TO 10: GO TO 20: GO TO 9999: GO TO 31: DELETE 20,20\n20 CLS\n30 SAVE \"a\" LINE 20\n";
    assert_eq!(renumbered(old).as_deref(), Ok(new));
}

#[test]
fn what_counts_on_the_old_numbers_is_refused_at_its_line() {
    for statement in ["GO TO 100*a", "RESTORE a", "POKE 23618,5", "MERGE \"\""] {
        let error = renumbered(&format!("1 LET a=1\n5 {statement}")).unwrap_err();
        assert!(error.starts_with("line 5: "), "{error}");
    }
    assert!(renumbered("10 INPUT a: GO TO a").is_ok(), "no number changes");
    let long: String = (1..=1000).map(|line| format!("{line} CLS: CLS\n")).collect();
    assert!(renumbered(&long).unwrap_err().starts_with("only 999 lines"));
}

#[test]
fn a_tape_becomes_a_listing() {
    let tape = convert("a.bas", b"#!autostart 2\n1 CLS: CLS\n2 GO TO 1", &Options::new(), "a.tap")
        .unwrap();
    let new = renumber("a.tap", tape.bytes(), &Options::new()).unwrap();
    let text = String::from_utf8_lossy(new.bytes());
    assert!(text.contains("#!autostart 20\n") && text.contains("\n  20 GO TO 10\n"), "{text}");
}
