//! Rust that a release has generated must build and run with every later runtime.
//!
//! The files in `released/` are never made again. A release that generates new forms adds one.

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
