//! What goes with making the picture: SLOW and FAST, the frame counter, the keyboard and PAUSE.

use super::Zx81;
use super::variables::*;
use crate::machine::board::Board;
use zx2rs_language::{Halt, Machine, charset};

const RUBOUT: u8 = 119;
/// FRAMES counts down in the fifteen bits below this, which PAUSE clears while it runs.
const NOT_PAUSED: u16 = 0x8000;

/// Brings FRAMES or LAST K up to date, if `address` is in one. In FAST both stand still.
pub fn catch_up(board: &mut Board, address: u16) {
    if address.wrapping_sub(FRAMES.0) < 2 {
        count_frames(board);
    } else if address.wrapping_sub(LAST_K.0) < 2 && board.hardware.clock.is_slowed() {
        scan_keyboard(board);
    }
}

/// The cursor keys give the digits that bear the arrows, which is what programs test for.
pub fn key_code(key: char) -> Option<u8> {
    let legend = match key {
        '\r' => return Some(NEWLINE),
        '\x0C' => return Some(RUBOUT),
        '\x08' => '5',
        '\x0A' => '6',
        '\x0B' => '7',
        '\x09' => '8',
        _ => key,
    };
    charset::from_char(Machine::Zx81, legend)
}

fn count_frames(board: &mut Board) {
    let passed = board.hardware.clock.take_frames();
    if board.hardware.clock.is_slowed() {
        let old = board.get(FRAMES);
        board.set(FRAMES, old & NOT_PAUSED | old.wrapping_sub(passed as u16) & !NOT_PAUSED);
    }
}

/// LAST K has a clear bit for each half-row with a key down, then for SHIFT and for each column.
fn scan_keyboard(board: &mut Board) {
    let mut matrix = board.host.held_keys().matrix;
    let shift = matrix[0] & 1;
    matrix[0] &= !1;
    let rows = (0..8).fold(0, |rows, row| rows | u8::from(matrix[row] != 0) << row);
    let columns = matrix.iter().fold(0, |columns, keys| columns | keys);
    board.set(LAST_K, !u16::from_le_bytes([rows, columns << 1 | shift]));
}

impl Zx81<'_> {
    pub fn set_slow(&mut self, slow: bool) {
        count_frames(self.board);
        self.set(WANTS_SLOW, slow);
        self.set(IS_SLOW, slow);
        self.board.hardware.clock.set_slowed(slow);
        self.board.hardware.blanked = !slow;
    }

    /// Leaves in the low byte of FRAMES what was left of the count.
    pub(super) fn pause_for(&mut self, frames: u16) -> Result<(), Halt> {
        let clock = &mut self.board.hardware.clock;
        let length = u64::from(frames) * Machine::Zx81.frame_cycles();
        let until = (frames < NOT_PAUSED).then(|| clock.now() + length);
        clock.take_frames();
        self.board.pause(until)?;
        let passed = self.board.hardware.clock.take_frames();
        self.set(FRAMES, 0xFF00 | frames.wrapping_sub(passed as u16));
        scan_keyboard(self.board);
        Ok(())
    }
}
