//! The ROM of the ZX81.

use super::calculator::calculate;
use super::processor::{Processor, Stop};
use super::rom::{Registers, Rom, Routine};
use crate::machine::arguments::line_digits;
use crate::machine::firmware::Firmware;
use crate::machine::zx81::Zx81;
use crate::machine::zx81::variables::*;
use zx2rs_language::number::Number;
use zx2rs_language::{Halt, Machine};

/// The code for the digit 0.
const ZERO: u8 = 28;
/// The low byte of T ADDR during UNPLOT. During PLOT it is less.
const UNPLOTTING: u8 = 0x9E;
/// The table from a key's number to its code, which programs read once they have decoded a key.
const KEY_TABLE: u16 = 0x007E;
/// The codes of the keys, by half-rows from the edge inwards, and then the same with SHIFT.
const KEY_CODES: &[u8; 78] = b"\
    \x3F\x3D\x28\x3B\x26\x38\x29\x2B\x2C\x36\x3C\x2A\x37\x39\x1D\x1E\x1F\x20\x21\x1C\
    \x25\x24\x23\x22\x35\x34\x2E\x3A\x3E\x76\x31\x30\x2F\x2D\x00\x1B\x32\x33\x27\
    \x0E\x19\x0F\x18\xE3\xE1\xE4\xE5\xE2\xC0\xD9\xE0\xDB\xDD\x75\xDA\xDE\xDF\x72\x77\
    \x74\x73\x70\x71\x0B\x11\x10\x0D\xDC\x79\x14\x15\x16\xD8\x0C\x1A\x12\x13\x17";

pub const ROM: Rom = Rom {
    handover,
    stand_in,
    extension: |_| None,
    printing: &[0x0010, 0x07F1, 0x07F5, 0x0808],
    beam: None,
    constant: |address| KEY_CODES.get(usize::from(address.wrapping_sub(KEY_TABLE))).copied(),
    copy: 0..0,
    registers: Registers { i: 0x1E, iy: ERR_NR.0, flags: 0x7C, a: None, alternate_hl: 0x10D2 },
    usr_return: 0x1520,
    statement_return: 0x0676,
    error_return: 0x0676,
    gosub_size: 2,
    fixed_stack: None,
    error_number: ERR_NR,
    error_stack: ERR_SP,
    ramtop: RAMTOP,
    stack_bottom: STKBOT,
    stack_end: STKEND,
    calculator_counter: BREG,
    moving_pointers: D_FILE.0..STKEND.0 + 2,
};

type Work = fn(&mut Processor) -> Result<(), Stop>;

fn handover(_: Machine, address: u16) -> Option<Routine> {
    let (cycles, work): (u64, Work) = match address {
        0x0000 => (0, |_| Err(Halt::Reset.into())),
        0x03C3 | 0x03CB => (0, renew),
        0x066C => (0, go_to_line_at_hl),
        0x0676 => (0, end_line),
        0x0F23 => (80, |z80| set_slow(z80, false)),
        0x0F2B => (80, |z80| set_slow(z80, true)),
        0x0207 => (50, |z80| set_slow(z80, z80.get(WANTS_SLOW))),
        0x02E7 => (50, suspend_picture),
        0x0229 => (0, |z80| Ok(firmware(z80).pause(1)?)),
        0x0F35 => (200, pause),
        0x0869 => (0, copy),
        _ => return None,
    };
    Some(Routine { cycles, work })
}

fn stand_in(_: Machine, address: u16) -> Option<Routine> {
    let (cycles, work): (u64, Work) = match address {
        0x002F => (6, |_| Ok(())),
        0x0044 => (0, |z80| z80.jump_to_hl()),
        0x0008 => (250, |z80| z80.raise_inline()),
        0x09D8 => (110, |z80| z80.find_line(PROGRAM)),

        0x0028 => (150, calculate),
        0x151D => (1_500, |z80| z80.stack_a()),
        0x1520 => (1_500, |z80| z80.stack_bc()),
        0x12C3 => (330, |z80| z80.stack_registers()),
        0x13F8 => (110, |z80| z80.unstack_registers()),
        0x158A => (900, |z80| z80.unstack_size(u16::MAX)),
        0x15CD => (960, |z80| z80.unstack_size(255)),
        0x0EA7 => (940, |z80| z80.unstack_whole(u16::MAX)),
        0x0C02 => (1_000, |z80| z80.unstack_offset()),
        0x0BF5 => (2_100, |z80| z80.unstack_offsets()),

        0x02BB => (750, scan_keyboard),
        0x07BD => (250, decode_key),
        0x0F46 => (70, test_break),

        0x0010 | 0x07F1 | 0x07F5 | 0x0808 => (0, print_a),
        0x094B => (0, print_keyword),
        0x0B6B => (0, print_string),
        0x0A98 => (800, print_bc),
        0x15DB => (0, print_number),
        0x08F5 => (100, print_at),
        0x0918 => (0, locate),
        0x0A2A => (0, clear_screen),
        0x0A2C => (0, clear_lines),
        0x0C0E => (0, |z80| Ok(firmware(z80).scroll()?)),
        0x0BB2 => (0, plot),
        _ => return None,
    };
    Some(Routine { cycles, work })
}

fn firmware<'a>(z80: &'a mut Processor) -> Zx81<'a> {
    Zx81::new(z80.board())
}

fn renew(z80: &mut Processor) -> Result<(), Stop> {
    firmware(z80).renew();
    Err(Halt::Reset.into())
}

fn go_to_line_at_hl(z80: &mut Processor) -> Result<(), Stop> {
    z80.set(NXTLIN, z80.cpu.regs.get_hl());
    Err(Stop::Interpret)
}

/// An error and the end of a line lead to the same place.
fn end_line(z80: &mut Processor) -> Result<(), Stop> {
    Err(if z80.get(ERR_NR).cast_signed() < 0 { Stop::Interpret } else { z80.report() })
}

fn set_slow(z80: &mut Processor, slow: bool) -> Result<(), Stop> {
    firmware(z80).set_slow(slow);
    Ok(())
}

/// FAST for a while, with the mode that the program wants kept.
fn suspend_picture(z80: &mut Processor) -> Result<(), Stop> {
    let wants_slow = z80.get(WANTS_SLOW);
    firmware(z80).set_slow(false);
    z80.set(WANTS_SLOW, wants_slow);
    Ok(())
}

fn pause(z80: &mut Processor) -> Result<(), Stop> {
    let frames = z80.regs().get_bc();
    Ok(firmware(z80).pause(frames)?)
}

/// L has a clear bit for each half-row with a key down, and H for SHIFT and then for each column.
fn scan_keyboard(z80: &mut Processor) -> Result<(), Stop> {
    let mut matrix = z80.board().host.held_keys().matrix;
    let shift = matrix[0] & 1;
    matrix[0] &= !1;
    let rows = (0..8).fold(0, |rows, row| rows | u8::from(matrix[row] != 0) << row);
    let columns = matrix.iter().fold(0, |columns, keys| columns | keys);
    z80.regs().set_hl(!u16::from_le_bytes([rows, columns << 1 | shift]));
    Ok(())
}

/// From a scan in BC to the address of the key's code in HL. Carry says that there is just one key.
fn decode_key(z80: &mut Processor) -> Result<(), Stop> {
    let [columns, rows] = z80.bc().map(|lines| !lines);
    let is_one_key = (columns >> 1).is_power_of_two() && rows.is_power_of_two();
    z80.set_carry(is_one_key);
    if is_one_key {
        let unshifted = 5 * rows.trailing_zeros() + (columns >> 1).trailing_zeros();
        let number = unshifted as u16 + u16::from(columns & 1) * 39;
        z80.regs().set_hl(KEY_TABLE - 1 + number);
        z80.regs().set_de(number);
        z80.regs().set_acc(number as u8);
    }
    Ok(())
}

/// Carry says that SPACE is not down.
fn test_break(z80: &mut Processor) -> Result<(), Stop> {
    let matrix = z80.board().host.held_keys().matrix;
    z80.set_carry(matrix[7] & 1 == 0);
    Ok(())
}

fn print_a(z80: &mut Processor) -> Result<(), Stop> {
    let code = z80.a();
    Ok(firmware(z80).put(code)?)
}

fn print_keyword(z80: &mut Processor) -> Result<(), Stop> {
    let code = z80.a();
    Ok(firmware(z80).print_code(code)?)
}

fn print_string(z80: &mut Processor) -> Result<(), Stop> {
    let codes = z80.take_string();
    Ok(firmware(z80).print_codes(&codes)?)
}

fn print_bc(z80: &mut Processor) -> Result<(), Stop> {
    let number = z80.regs().get_bc();
    let mut digits = line_digits(if number < 0x8000 { number } else { 0 }).into_iter().flatten();
    digits.try_for_each(|digit| Ok(firmware(z80).put(ZERO + digit)?))
}

fn print_number(z80: &mut Processor) -> Result<(), Stop> {
    let number = z80.pop_number();
    Ok(firmware(z80).print_number(number)?)
}

/// Row B and column C.
fn print_at(z80: &mut Processor) -> Result<(), Stop> {
    let [row, column] = z80.bc().map(|part| Number::whole(part.into()));
    firmware(z80).print_at(row, column)?;
    point_at_position(z80)
}

/// The same, counted backwards as S POSN is.
fn locate(z80: &mut Processor) -> Result<(), Stop> {
    let [line, column] = z80.bc();
    firmware(z80).locate(line, column)?;
    point_at_position(z80)
}

fn point_at_position(z80: &mut Processor) -> Result<(), Stop> {
    let address = z80.get(DF_CC);
    z80.regs().set_hl(address);
    Ok(())
}

fn copy(z80: &mut Processor) -> Result<(), Stop> {
    firmware(z80).copy();
    Ok(())
}

fn clear_screen(z80: &mut Processor) -> Result<(), Stop> {
    firmware(z80).clear_screen();
    point_at_position(z80)
}

fn clear_lines(z80: &mut Processor) -> Result<(), Stop> {
    let [count, _] = z80.bc();
    firmware(z80).clear_bottom_lines(count);
    Ok(())
}

/// The point (C, B). The ROM tells PLOT from UNPLOT by its place in the table of statements.
fn plot(z80: &mut Processor) -> Result<(), Stop> {
    let [y, x] = z80.bc().map(|part| Number::whole(part.into()));
    let is_plot = (z80.get(T_ADDR) as u8).wrapping_sub(UNPLOTTING).cast_signed() < 0;
    Ok(if is_plot { firmware(z80).plot(x, y) } else { firmware(z80).unplot(x, y) }?)
}
