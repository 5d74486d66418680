//! What the ROM's routines take, in processor cycles.
//!
//! The interpreter's work to reach a routine and to evaluate its arguments is not included.

pub const CHARACTER: u64 = 396;
pub const KEYWORD_PASSED: u64 = 130;
pub const LISTED_CODE: u64 = 120;
/// Finding a print position, which takes a search backwards from the end of the display file.
pub const LOCATE: u64 = 250;
pub const BYTE_SEARCHED: u64 = 25;
/// Inserting or deleting bytes, with the change to every pointer above them.
pub const RESIZE: u64 = 1_775;
pub const BYTE_MOVED: u64 = 21;
/// How much of the display file follows a short line, on average, as CLS fills it out.
pub const TYPICAL_TAIL: u16 = 75;
pub const SQUARE_CLEARED: u64 = 294;
pub const PLOT: u64 = 500;
pub const EDITOR: u64 = 5_000;
pub const COMMAND: u64 = 30_000;
pub const EMPTY_PRINTER_BUFFER: u64 = 1_400;
