//! What the ROM's routines take, in cycles of machine time, with interrupts and contention.
//!
//! The interpreter's work to reach a routine and to evaluate its arguments is not included.

use zx2rs_language::number::Number;

pub const CHARACTER: u64 = 1_900;
pub const BLOCK_GRAPHIC: u64 = 600;
pub const CONTROL_CODE: u64 = 550;
pub const NEWLINE: u64 = 1_100;
pub const MOVE: u64 = 900;
pub const COLOUR: u64 = 500;
/// The search of the keyword table, for each keyword that it passes.
pub const KEYWORD_PASSED: u64 = 140;
pub const OPEN_CHANNEL: u64 = 700;
pub const LISTED_CODE: u64 = 400;
pub const CLEAR_ROW: u64 = 7_000;
pub const SCROLL_ROW: u64 = 7_500;
pub const CLEAR: u64 = 5_000;
pub const EDITOR: u64 = 5_000;
pub const EMPTY_PRINTER_BUFFER: u64 = 8_000;
pub const COPY: u64 = 60_000;
pub const PLOT: u64 = 1_500;
pub const LINE: u64 = 1_000;
pub const LINE_PIXEL: u64 = 700;
pub const ARC: u64 = 900_000;
pub const CIRCLE: u64 = 650_000;
/// Working out a circle or an arc far enough to see that it is a point or a line.
pub const DEGENERATE_ARC: u64 = 160_000;
pub const ARC_STEP: u64 = 40_000;
pub const SHAPE_COMPARED: u64 = 150;
pub const BEEP: u64 = 50_000;

/// Turning a number into digits.
pub fn digits(number: Number, length: usize) -> u64 {
    let length = length as u64;
    if number.to_f64().fract() == 0.0 { 15_000 + 2_000 * length } else { 40_000 }
}
