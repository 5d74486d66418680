//! Whole programs that go after the corners of printing, INPUT and drawing.
//!
//! Each `.scr` file is the screen that the original ROM leaves.

use zx2rs::{Machine, Program, spectrum_basic};

#[test]
fn the_lower_screen_grows_scrolls_and_takes_answers() {
    let program = spectrum_basic!(file = "screen/lower_screen.bas");
    let script = include_str!("screen/lower_screen.script");
    assert_screen(&program, script, include_bytes!("screen/lower_screen.scr"), 1.582);
}

#[test]
fn control_codes_on_a_spectrum() {
    let program = spectrum_basic!(file = "screen/control_codes.bas");
    assert_screen(&program, "", include_bytes!("screen/control_codes.scr"), 1.656);
}

#[test]
fn control_codes_on_a_ts2068() {
    let program = spectrum_basic!(file = "screen/control_codes.bas", machine = "ts2068");
    assert_screen(&program, "", include_bytes!("screen/control_codes_ts2068.scr"), 1.816);
}

#[test]
fn lines_arcs_and_circles_in_colour() {
    let program = spectrum_basic!(file = "screen/drawing.bas");
    assert_screen(&program, "", include_bytes!("screen/drawing.scr"), 5.668);
}

#[test]
fn the_zx81_prints_and_plots_on_short_lines() {
    let program = spectrum_basic!(file = "screen/zx81_display.bas");
    let script = include_str!("screen/zx81_display.script");
    assert_screen(&program, script, include_bytes!("screen/zx81_display.scr"), 30.621);
}

/// Runs a program, and compares its screen and its machine time with the ROM's.
#[track_caller]
fn assert_screen(program: &Program, script: &str, expected: &[u8; 6912], seconds: f64) {
    let outcome = program.headless().script(script).unwrap().run();
    let squares = (0..24).flat_map(|row| (0..32).map(move |column| (row, column)));
    let wrong: Vec<_> =
        squares.filter(|&at| square(outcome.screen(), at) != square(expected, at)).collect();
    assert!(wrong.is_empty(), "these rows and columns differ: {wrong:?}\n{}", outcome.text());
    let pace = outcome.seconds() / seconds;
    let tolerance = if program.machine() == Machine::Zx81 { 0.25 } else { 0.1 };
    assert!((pace - 1.0).abs() < tolerance, "the run took {pace:.2} times as long as on the ROM");
}

/// The pixels and the attribute at a row and column.
fn square(screen: &[u8; 6912], (row, column): (usize, usize)) -> ([u8; 8], u8) {
    let top = row / 8 * 2048 + row % 8 * 32 + column;
    (std::array::from_fn(|line| screen[top + line * 256]), screen[6144 + row * 32 + column])
}
