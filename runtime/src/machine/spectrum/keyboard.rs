//! The keyboard, the frame counter and PAUSE: the work of the ROM's interrupt routine.

use super::Spectrum;
use super::variables::*;
use crate::machine::board::{Board, Byte};
use zx2rs_language::{Halt, charset};

const NO_KEY: u8 = 0xFF;
/// The frames for which a key counts as down after it was last seen.
const RELEASE_DELAY: u8 = 5;

/// Brings FRAMES, KSTATE, LAST K and the flag for a new key up to date, if `address` is in one.
pub fn catch_up(board: &mut Board, address: u16) {
    if (FRAMES.0..=FRAMES_TOP.0).contains(&address) {
        count_frames(board);
    } else if (KSTATE[0].0..=LAST_K.0).contains(&address) || address == FLAGS.0 {
        if let Some(key) = board.host.take_typed() {
            note_key(board, key);
        }
        note_held_key(board);
    }
}

pub fn count_frames(board: &mut Board) {
    let old = u64::from(board.get(FRAMES_TOP)) << 16 | u64::from(board.get(FRAMES));
    let new = old + board.hardware.clock.take_frames();
    board.set(FRAMES, new as u16);
    board.set(FRAMES_TOP, (new >> 16) as u8);
}

pub fn key_code(board: &Board, key: char) -> Option<u8> {
    let key = if board.get(CAPS_LOCK) { key.to_ascii_uppercase() } else { key };
    charset::from_char(board.hardware.model.machine, key)
}

/// Puts a key in LAST K, and returns its code.
pub fn note_key(board: &mut Board, key: char) -> Option<u8> {
    let code = key_code(board, key)?;
    board.set(LAST_K, code);
    board.set(NEW_KEY, true);
    Some(code)
}

/// One key at a time goes in the second record: its capital, two counters, and its code.
fn note_held_key(board: &mut Board) {
    let Byte(record) = KSTATE[1];
    match board.host.held_keys().character.and_then(|key| key_code(board, key)) {
        Some(code) => {
            let state = [code.to_ascii_uppercase(), RELEASE_DELAY, board.get(REPDEL), code];
            board.hardware.memory.store(record, &state);
        }
        None => board.set(KSTATE[1], NO_KEY),
    }
}

impl Spectrum<'_> {
    pub(super) fn pause_for(&mut self, frames: u16) -> Result<(), Halt> {
        let until = (frames > 0).then(|| self.board.hardware.clock.after_frames(frames));
        if let Some(key) = self.board.pause(until)? {
            note_key(self.board, key);
        }
        self.set(NEW_KEY, false);
        Ok(())
    }
}
