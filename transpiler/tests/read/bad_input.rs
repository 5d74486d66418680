//! Damaged files, wrong files and limits.

use crate::saved::{sna, z80_paged};
use crate::support::*;
use zx2rs_language::Machine;
use zx2rs_language::tape::write_p;
use zx2rs_transpiler::{Options, convert};

#[test]
fn each_refusal_names_its_cause() {
    let tap = tape(&[(10, b"\xFB\r")]);
    let tzx = converted("a.tap", &tap, "a.tzx");
    let p_file = write_p(&image(Machine::Zx81, &[(10, &[251, 118])])).unwrap();
    let mut flipped = tap.clone();
    flipped[28] ^= 1;
    let cases: &[(&str, &[u8], &str)] = &[
        ("a.bas", b"", "the file is empty"),
        ("a.bas", b" \n\n", "there is no BASIC program in this file"),
        ("a.bas", b"Dear reader,\nthe listing is lost.", "there is no BASIC program in this file"),
        ("a.bas", &[1, 2, 3, 4, 5, 6], "this is neither text nor a tape or snapshot"),
        (
            "a.tap",
            b"PK\x03\x04",
            "the zip cannot be unpacked: invalid Zip archive: Could not find EOCD",
        ),
        ("a.bas", b"{\\rtf1 10 CLS}", "this is a rich text document, not a BASIC program"),
        ("a.tap", b"<html>Not found</html>", "this .tap file holds text"),
        ("a.tap", &tap[..25], "the tape is cut short: block 2 lacks 6 bytes"),
        ("a.tap", &tap[..21], "the tape is cut short: the program \"test\" has only its header"),
        ("a.tap", &flipped, "the tape is damaged: block 2 has a wrong checksum"),
        ("a.tzx", &tzx[..40], "the tape is cut short or damaged: block 2 runs past its end"),
        ("a.p", &p_file[..200], "the ZX81 program is cut short: it lacks at least 716 bytes"),
        (
            "a.sna",
            &sna(&[])[..9000],
            "the .sna snapshot is cut short or damaged: it has 9000 bytes, not 49179",
        ),
        ("a.sna", &[0; 49179], "there is no BASIC program in this snapshot"),
        ("a.z80", &z80_paged(23, 0, [8, 4, 5])[..900], "the .z80 snapshot is cut short or damaged"),
    ];
    for (name, bytes, message) in cases {
        assert_eq!(errors(name, bytes), [*message]);
    }
}

#[test]
fn a_tape_is_not_for_the_zx81() {
    let options = Options::new().machine(Machine::Zx81);
    let refused = convert("a.tap", &tape(&[(10, b"\xFB\r")]), &options, "a.bas").unwrap_err();
    assert!(refused.to_string().contains("saved by a ZX Spectrum 48K, so a ZX81 cannot load it"));
}

#[test]
fn limits() {
    assert_eq!(
        errors("a.bas", vec![b' '; (8 << 20) + 1]),
        ["the file is larger than the limit of 8 MB"]
    );
    assert_eq!(
        errors("a.bas", "a\n".repeat(250_002)),
        ["the file has more than the limit of 250000 lines"]
    );
    assert_eq!(
        errors("a.bas", format!("10 REM {}", "x".repeat(65_534))),
        ["1: line 10 is longer than the limit of 65535 bytes"]
    );
    assert_eq!(
        errors("a.tap", tape(&[]).repeat(257)),
        ["the file has more than the limit of 256 programs"]
    );
    let bomb = format!("10 CLS\n#!block 255\n#!bytes {}", "00*65535 ".repeat(200));
    assert_eq!(errors("a.bas", bomb), ["3: this `#!bytes` is malformed"]);
}

#[test]
fn repeated_warnings_are_counted() {
    let warnings = read(format!("10 PRINT \"{}\"", "é".repeat(100))).warnings;
    assert_eq!(warnings.len(), 6);
    assert!(warnings.contains(&"1: from here on, 95 more characters were replaced".into()));
}
