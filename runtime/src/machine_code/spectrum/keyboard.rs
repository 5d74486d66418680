//! The interrupt routine, and the steps from the keyboard's wires to a character.

use crate::machine::firmware::Firmware;
use crate::machine::spectrum::keyboard::note_key;
use crate::machine::spectrum::variables::*;
use crate::machine_code::processor::{Processor, Stop, missing};
use zx2rs_language::Report;

const NO_KEY: u8 = 0xFF;
const CAPS_SHIFT: u8 = 39;
const SYMBOL_SHIFT: u8 = 24;
/// The half-rows, each from the edge of the keyboard inwards.
const HALF_ROWS: [&[u8; 5]; 8] =
    [b"\0ZXCV", b"ASDFG", b"QWERT", b"12345", b"09876", b"POIUY", b"\rLKJH", b" \x0EMNB"];
/// What SYMBOL SHIFT makes of A to Z and of 0 to 9, and what CAPS SHIFT makes of 0 to 9.
const LETTER_SYMBOLS: &[u8; 26] = b"\xE2*?\xCD\xC8\xCC\xCB^\xAC-+=.,;\"\xC7<\xC3>\xC5/\xC9`\xC6:";
const DIGIT_SYMBOLS: &[u8; 10] = b"_!@#$%&'()";
const DIGIT_EDITS: [u8; 10] = [12, 7, 6, 4, 5, 8, 10, 11, 9, 15];
/// From a letter to the keyword on its key.
const TO_KEYWORD: u8 = 0xA5;
/// The bit of FLAGS that is set when letters are expected, not keywords.
const LETTER_MODE: u8 = 8;

pub fn interrupt(z80: &mut Processor) -> Result<(), Stop> {
    let frames = z80.get(FRAMES).wrapping_add(1);
    z80.set(FRAMES, frames);
    z80.set(FRAMES_TOP, z80.get(FRAMES_TOP).wrapping_add((frames == 0).into()));
    z80.enable_interrupts(true);
    update(z80)
}

/// Looking at LAST K brings it up to date, with all that goes with it.
pub fn update(z80: &mut Processor) -> Result<(), Stop> {
    z80.board().peek(LAST_K.0);
    Ok(())
}

/// The number of the key in E and of any shift in D. Zero says that the keys make sense together.
pub fn scan(z80: &mut Processor) -> Result<(), Stop> {
    let matrix = z80.board().host.held_keys().matrix;
    let mut down = (0..8)
        .flat_map(|row| (0..5).map(move |column| (row, column)))
        .filter(|&(row, column)| matrix[usize::from(row)] >> column & 1 == 1)
        .map(|(row, column)| CAPS_SHIFT - row - 8 * column);
    let (shift, key, is_valid) = match (down.next(), down.next(), down.next()) {
        (key, None, _) => (NO_KEY, key.unwrap_or(NO_KEY), true),
        (Some(shift @ (CAPS_SHIFT | SYMBOL_SHIFT)), Some(key), None) => (shift, key, true),
        (first, Some(second), third) => {
            (second, first.unwrap_or(NO_KEY), second == SYMBOL_SHIFT && third.is_none())
        }
    };
    z80.regs().set_de(u16::from_be_bytes([shift, key]));
    z80.set_zero(is_valid);
    Ok(())
}

/// From a scan to the capital on the key in A, with the shift in B. Carry says that there is one.
pub fn identify(z80: &mut Processor) -> Result<(), Stop> {
    let [shift, key] = z80.regs().get_de().to_be_bytes();
    let is_key = key < CAPS_SHIFT && !(key == SYMBOL_SHIFT && shift == NO_KEY);
    let place = usize::from(CAPS_SHIFT.wrapping_sub(key));
    let [_, c] = z80.bc();
    z80.regs().set_acc(if is_key { HALF_ROWS[place % 8][place / 8] } else { key });
    z80.regs().set_bc(u16::from_be_bytes([shift, c]));
    z80.regs().set_de(key.into());
    z80.set_carry(is_key);
    Ok(())
}

/// From the capital in E, the shift in B, FLAGS in D and the mode in C to a character in A.
pub fn decode(z80: &mut Processor) -> Result<(), Stop> {
    let ([shift, mode], [flags, key]) = (z80.bc(), z80.regs().get_de().to_be_bytes());
    let code = match (key, shift) {
        (..b'0', _) => key,
        _ if mode != 0 => return Err(missing(z80.regs().get_pc() - 1)),
        (b'0'..=b'9', CAPS_SHIFT) => DIGIT_EDITS[usize::from(key - b'0')],
        (b'0'..=b'9', SYMBOL_SHIFT) => DIGIT_SYMBOLS[usize::from(key - b'0')],
        (b'0'..=b'9', _) => key,
        (b'A'..=b'Z', SYMBOL_SHIFT) => LETTER_SYMBOLS[usize::from(key - b'A')],
        _ if flags & LETTER_MODE == 0 => key.wrapping_add(TO_KEYWORD),
        (_, NO_KEY) if !z80.get(CAPS_LOCK) => key.to_ascii_lowercase(),
        _ => key,
    };
    z80.regs().set_acc(code);
    Ok(())
}

/// A key that has been typed since the last, in A and with carry.
pub fn take_key(z80: &mut Processor) -> Result<(), Stop> {
    let is_new = z80.get(NEW_KEY);
    if is_new {
        let key = z80.get(LAST_K);
        z80.regs().set_acc(key);
        z80.set(NEW_KEY, false);
    }
    z80.set_carry(is_new);
    z80.set_zero(!is_new);
    Ok(())
}

pub fn wait_for_key(z80: &mut Processor) -> Result<(), Stop> {
    z80.spectrum().require_keyboard()?;
    while !z80.get(NEW_KEY) {
        if let Some(key) = z80.board().wait_for_key(Report::Break)? {
            note_key(z80.board(), key);
        }
    }
    take_key(z80)
}

pub fn pause(z80: &mut Processor) -> Result<(), Stop> {
    let frames = z80.regs().get_bc();
    z80.spectrum().pause(frames)?;
    z80.regs().set_bc(0);
    Ok(())
}

/// Carry says that CAPS SHIFT and SPACE are not both down.
pub fn test_break(z80: &mut Processor) -> Result<(), Stop> {
    let matrix = z80.board().host.held_keys().matrix;
    z80.set_carry(matrix[0] & matrix[7] & 1 == 0);
    Ok(())
}
