//! What a run says of its error.

use zx2rs::{Machine, Program};
use zx2rs_transpiler::{Options, transpile};

fn explanation(listing: &str) -> String {
    let transpiled =
        transpile("test.bas", listing.as_bytes(), &Options::new().machine(Machine::Spectrum48))
            .unwrap();
    let outcome =
        Program::from_cassette(transpiled.cassette()).headless().answers(["ann"]).keys("k").run();
    outcome.explanation().unwrap_or_default().to_owned()
}

#[test]
fn compiled_code_shows_the_line_the_values_and_the_calls() {
    let program = zx2rs::spectrum_basic! {
        10 DIM a(3): LET n$="Ann": GO SUB 100: STOP
        100 FOR i=2 TO 5: GO SUB 200: NEXT i: RETURN
        200 PRINT n$;a(i)+1.5: RETURN
    };
    let expected = "\
error: `a(4)` does not fit DIM a(3)
 --> line 200, statement 1
  | 200 PRINT n$;a(i)+1.5: RETURN
  |              ^^^^
  = n$ is \"Ann\"
  = DIM a(3)
  = i is 4
  = in a GO SUB from line 100, statement 2
  = in a GO SUB from line 10, statement 3";
    assert_eq!(program.headless().run().explanation(), Some(expected));
}

#[test]
fn each_kind_of_error_has_its_cause() {
    let cases = [
        ("PRINT INKEY$;1+total", "`total` has not been given a value", "total"),
        ("LET b(1)=2", "there has been no DIM of `b()`", "b"),
        (
            "LET a$=\"abc\": PRINT a$(2 TO 4)",
            "`a$(2 TO 4)` is outside `a$`, whose length is 3",
            "a$(2 TO 4)",
        ),
        ("LET z=0: PRINT 1+2/z", "this divides by 0", "2/z"),
        ("PRINT SQR (1-2)", "this cannot take -1", "SQR (1-2)"),
        ("INK 10+INT (RND*1000)", "INK must be from 0 to 9, and this is 11", "10+INT (RND*1000)"),
        (
            "DEF FN f(x)=x+y: PRINT FN f(1)",
            "in the DEF FN, `y` has not been given a value",
            "FN f(1)",
        ),
        ("PRINT VAL \"1+\"", "VAL cannot work out \"1+\": Nonsense in BASIC", "VAL \"1+\""),
        ("INPUT n", "the answer names a variable that has no value", "INPUT n"),
        ("READ n", "every item of DATA has been read", "READ n"),
        ("CLS: NEXT k", "no FOR k has run", "NEXT k"),
    ];
    for (statements, cause, part) in cases {
        let text = explanation(&format!("10 {statements}"));
        let [title, _, line, carets, ..] = Vec::from_iter(text.lines())[..] else {
            panic!("{statements}")
        };
        assert_eq!(
            (title, &line[carets.find('^').unwrap()..carets.len()]),
            (&*format!("error: {cause}"), part)
        );
    }
    assert_eq!(explanation("10 STOP"), "");
}
