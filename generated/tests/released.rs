//! Rust that a release generated, or that was written against it, must build and run with every
//! later runtime.
//!
//! The files in `released/` are never made again. A release that has new forms adds its own.

use std::fmt::Write;
use zx2rs_runtime::{Ending, Outcome};

#[allow(deprecated, reason = "the transpiler's warnings are not a part of the promise")]
mod api_0_1 {
    include!("released/0.1/api.rs");
}

mod second_api {
    include!("released/second/api.rs");
}

#[expect(dead_code, reason = "the test does not call `main`")]
mod tour_0_1 {
    include!("released/tour-0.1.rs");
}

#[test]
fn rust_and_a_script_from_0_1() {
    let run = tour_0_1::PROGRAM.headless().script("input 7up\ninput 8\nkey ENTER\n");
    let outcome = run.unwrap().run();
    assert_eq!(outcome.row(0), "zxup!     A8    6.25");
    assert_eq!(outcome.row(1), "-2.5 4.25 817");
    assert_eq!(outcome.report(), Some(zx2rs_runtime::Report::Stop));
}

/// Makes a test for each program that a release generated from a listing in `released/0.1`. It runs
/// once with each script, which took 0.1 that many seconds of machine time, and must leave what a
/// `.txt` records.
macro_rules! generated {
    ($($name:ident: $runs:expr,)*) => {$(
        mod $name {
            const RUNS: &[(&str, f64)] = &$runs;

            generated!(@ by_0_1, $name, "0.1/", "0.1/", Kept);
            generated!(@ by_the_second_release, $name, "second/", "0.1/", Kept);
            generated!(@ as_its_port, $name, "second/port/", "second/port/", Free);
        }
    )*};
    (@ $module:ident, $name:ident, $rust:literal, $record:literal, $pace:ident) => {
        #[expect(dead_code, reason = "the test does not call `main`")]
        #[allow(clippy::all, reason = "it is frozen")]
        mod $module {
            include!(concat!("released/", $rust, stringify!($name), ".rs"));

            #[test]
            fn runs_as_it_did() {
                let recorded = include_str!(concat!("released/", $record, stringify!($name), ".txt"));
                assert_eq!(crate::record(&PROGRAM, super::RUNS, crate::Pace::$pace), recorded);
            }
        }
    };
}

generated! {
    control: [
        ("input 0", 0.908), ("input 1", 0.874), ("input 2", 0.936), ("input 3", 0.895), ("input 4", 0.894),
        ("input 5", 0.894), ("input 6", 0.935), ("input 7", 0.994), ("input 8", 0.917),
    ],
    exits: [("", 0.175)],
    numbers: [("", 2.753)],
    parts: [("", 0.189)],
    resume: [("input 300\nidle 1", 0.466)],
    screen: [("input 4\ninput s\ninput \"l\ninput 5\ninput t\nkey a\nidle 1\nkey m\nkey x\nkey z", 5.321)],
    statements: [("", 0.109)],
    strings: [("", 1.116)],
    tape: [("key ENTER 5", 5.772)],
    usr: [("", 0.489)],
    zx81: [("input HI\nkey K", 6.39)],
}

/// A port takes no machine time to calculate.
#[derive(PartialEq)]
enum Pace {
    Kept,
    Free,
}

fn record(program: &zx2rs_runtime::Program, runs: &[(&str, f64)], pace: Pace) -> String {
    let mut record = String::new();
    for &(script, seconds) in runs {
        let outcome = program.headless().with_printer().script(script).unwrap().run();
        // A later release may come closer to the ROM's pace.
        let is_near = (0.9..1.1).contains(&(outcome.seconds() / seconds));
        assert!(is_near || pace == Pace::Free, "{script:?} took {} s", outcome.seconds());
        describe(&outcome, &mut record).unwrap();
    }
    record
}

fn describe(outcome: &Outcome, record: &mut String) -> std::fmt::Result {
    match outcome.ending() {
        Ending::Report { text, .. } => writeln!(record, "== {text}")?,
        other => writeln!(record, "== {other:?}")?,
    }
    let mix = |sum: u32, &byte| sum.wrapping_mul(31).wrapping_add(u32::from(byte));
    let checksum = outcome.screen().iter().fold(0, mix);
    writeln!(record, "border {}, screen {checksum:08x}", outcome.border())?;
    for (row, text) in outcome.text().lines().enumerate().filter(|(_, text)| !text.is_empty()) {
        writeln!(record, "{row:2}|{text}")?;
    }
    for line in outcome.printout().lines().filter(|line| !line.is_empty()) {
        writeln!(record, "  >{line}")?;
    }
    Ok(())
}
