//! Which machine a file is taken to be for.

use crate::support::*;
use zx2rs_language::Machine::{self, Spectrum48, Spectrum128, Ts2068, Zx81};
use zx2rs_transpiler::Options;

#[track_caller]
fn check_machine(machine: Machine, listings: &[&str]) {
    for listing in listings {
        let understood = read(listing);
        assert_eq!((understood.machine(), understood.warnings), (machine, vec![]), "{listing}");
    }
}

#[test]
fn keywords_and_escapes_decide() {
    check_machine(
        Zx81,
        &[
            "1 RAND",
            "1 scroll",
            "1 UNPLOT 1,1",
            "1 FAST",
            "1 PRINT 2**2",
            r#"1 PRINT "\##""#,
            "1 PRINT \"%H%I\"",
        ],
    );
    check_machine(
        Ts2068,
        &["1 ON ERR RESET", "1 sound 1,2", "1 PRINT STICK(1,1)", "1 PRINT FREE", "1 DELETE 1,2"],
    );
    check_machine(Spectrum128, &["1 PLAY \"c\""]);
    check_machine(
        Spectrum48,
        &[
            "1 CLS: GOTO 1",
            "1 PRINT IN 254\n2 GOTO 1",
            "1 PRINT \"HI!\"\n2 GOTO 1",
            "1 RAND USR 0: BEEP 1,1",
        ],
    );
}

#[test]
fn names_strings_and_remarks_do_not() {
    check_machine(
        Spectrum48,
        &["1 LET FREE=1: PRINT FREE", "1 PRINT free", "1 PRINT \"a: PLAY **\"", "1 REM a: FAST"],
    );
}

#[test]
fn weaker_signs_decide_for_a_listing_that_fits_both() {
    check_machine(Zx81, &["1 GOTO 1", "1 REM FOR THE ZX81"]);
    check_machine(Spectrum48, &["1 GO TO 1", "1 PRINT 1", "1 PRINT \"a\"\n2 GOTO 1"]);
    assert_eq!(read_with("maze-zx81.bas", "1 CLS", &Options::new()).machine(), Zx81);
}

#[test]
fn a_choice_that_matters_is_named() {
    for (listing, what, machine) in [
        ("1 PRINT PEEK 16396", "PEEK", Zx81),
        ("1 POKE 23692,9\n2 GOTO 1", "POKE", Spectrum48),
        ("1 PLOT 100,1\n2 GOTO 1", "PLOT", Spectrum48),
        ("1 PRINT CHR$ 65", "CHR$", Spectrum48),
    ] {
        let warning = format!(
            "1: this listing fits both the ZX81 and the Spectrum, where {what} differs; it is taken for the {machine}"
        );
        assert_eq!(read(listing).warnings, [warning]);
        assert!(read_with("a.bas", listing, &Options::new().machine(machine)).warnings.is_empty());
    }
}

#[test]
fn a_tape_shows_its_machine_by_its_keywords() {
    let machine = |line: &[u8]| read_with("a.tap", tape(&[(1, line)]), &Options::new()).machine();
    assert_eq!(machine(b"\x7B\x7F\r"), Ts2068);
    assert_eq!(machine(b"\xA4a$\r"), Spectrum128);
    assert_eq!(machine(b"\xF5\"\x7B\x7F\xA4\"\r"), Spectrum48);
}
