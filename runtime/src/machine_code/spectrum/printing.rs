//! Printing, clearing and scrolling.

use crate::machine::arguments::line_digits;
use crate::machine::board::{Byte, Word};
use crate::machine::firmware::Firmware;
use crate::machine::spectrum::position::Position;
use crate::machine::spectrum::variables::*;
use crate::machine_code::processor::{Processor, Stop};
use std::ops::RangeInclusive;
use zx2rs_language::Report;

/// The ROM's own three, and the program's sixteen.
const STREAMS: RangeInclusive<i8> = -3..=15;
/// Marks the last character of a message.
const LAST: u8 = 0x80;
/// The temporary bits of P FLAG. Each has its permanent twin one place to the left.
const TEMPORARY: u8 = 0x55;

pub fn print_a(z80: &mut Processor) -> Result<(), Stop> {
    let code = z80.a();
    Ok(z80.spectrum().put(code)?)
}

pub fn print_digit(z80: &mut Processor) -> Result<(), Stop> {
    let code = z80.a().wrapping_add(b'0');
    Ok(z80.spectrum().put(code)?)
}

/// Prints A whatever routine the channel has, which is how that routine passes a code on.
pub fn print_directly(z80: &mut Processor) -> Result<(), Stop> {
    let code = z80.a();
    Ok(z80.spectrum().print(code)?)
}

pub fn open_stream(z80: &mut Processor) -> Result<(), Stop> {
    match z80.a().cast_signed() {
        stream if STREAMS.contains(&stream) => Ok(z80.spectrum().select(stream)?),
        _ => Err(Report::InvalidStream.into()),
    }
}

pub fn open_channel(z80: &mut Processor) -> Result<(), Stop> {
    let channel = z80.regs().get_hl();
    z80.spectrum().select_channel(channel);
    Ok(())
}

/// BC characters from DE.
pub fn print_string(z80: &mut Processor) -> Result<(), Stop> {
    let codes = z80.take_string();
    Ok(z80.spectrum().print_codes(&codes)?)
}

/// Message number A of the table at DE, which starts with a marked byte of its own.
pub fn print_message(z80: &mut Processor) -> Result<(), Stop> {
    let (table, number) = (z80.regs().get_de(), usize::from(z80.a()));
    let mut message = Vec::new();
    let mut addresses = table..=u16::MAX;
    for _ in 0..number + 2 {
        message.clear();
        for address in addresses.by_ref() {
            let code = z80.read(Byte(address));
            message.push(code & !LAST);
            if code & LAST != 0 {
                break;
            }
        }
    }
    Ok(z80.spectrum().print_codes(&message)?)
}

pub fn print_bc(z80: &mut Processor) -> Result<(), Stop> {
    let number = z80.regs().get_bc();
    print_digits(z80, if number < 0x8000 { number } else { 0 }, None)
}

/// The number at HL, high byte first, in four columns.
pub fn print_line_number(z80: &mut Processor) -> Result<(), Stop> {
    let address = z80.regs().get_hl();
    z80.regs().set_hl(address.wrapping_add(1));
    print_digits(z80, z80.get(Word(address)).swap_bytes(), Some(b' '))
}

pub fn print_number(z80: &mut Processor) -> Result<(), Stop> {
    let number = z80.pop_number();
    Ok(z80.spectrum().print_number(number)?)
}

pub fn fetch_position(z80: &mut Processor) -> Result<(), Stop> {
    let (position, address) = z80.spectrum().position();
    z80.regs().set_bc(position.to_word());
    z80.regs().set_hl(address);
    Ok(())
}

pub fn set_position(z80: &mut Processor) -> Result<(), Stop> {
    let position = Position::from_word(z80.regs().get_bc());
    z80.spectrum().move_to(position);
    fetch_position(z80)
}

pub fn copy(z80: &mut Processor) -> Result<(), Stop> {
    z80.spectrum().copy();
    Ok(())
}

pub fn reset_colours(z80: &mut Processor) -> Result<(), Stop> {
    z80.spectrum().reset_temporary_colours();
    Ok(())
}

/// Makes the temporary colours permanent.
pub fn keep_colours(z80: &mut Processor) -> Result<(), Stop> {
    z80.set(Word(ATTR_P.0), z80.get(Word(ATTR_T.0)));
    let temporary = z80.get(P_FLAG) & TEMPORARY;
    z80.set(P_FLAG, temporary | temporary << 1);
    Ok(())
}

pub fn clear_screen(z80: &mut Processor) -> Result<(), Stop> {
    z80.spectrum().clear_screen();
    fetch_position(z80)
}

pub fn clear_upper_screen(z80: &mut Processor) -> Result<(), Stop> {
    z80.spectrum().clear_upper_screen();
    fetch_position(z80)
}

pub fn clear_lower_screen(z80: &mut Processor) -> Result<(), Stop> {
    z80.spectrum().clear_lower_screen();
    fetch_position(z80)
}

/// The bottom B lines.
pub fn clear_lines(z80: &mut Processor) -> Result<(), Stop> {
    let [count, _] = z80.bc();
    z80.spectrum().clear_bottom_lines(count);
    z80.regs().set_bc(Position::start_of(count).to_word());
    Ok(())
}

pub fn scroll_lines(z80: &mut Processor, count: u8) -> Result<(), Stop> {
    z80.spectrum().scroll_bottom_lines(count);
    z80.regs().set_bc(Position::start_of(1).to_word());
    Ok(())
}

pub fn scroll_upper_screen(z80: &mut Processor) -> Result<(), Stop> {
    let last_line = z80.spectrum().scroll_upper_screen();
    z80.regs().set_bc(last_line.to_word());
    Ok(())
}

fn print_digits(z80: &mut Processor, number: u16, padding: Option<u8>) -> Result<(), Stop> {
    let codes = line_digits(number).map(|digit| digit.map(|digit| b'0' + digit).or(padding));
    codes.into_iter().flatten().try_for_each(|code| Ok(z80.spectrum().put(code)?))
}
