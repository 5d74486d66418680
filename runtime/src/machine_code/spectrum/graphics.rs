//! Addresses on the screen, points, lines and the border.

use crate::machine::board::{Byte, RAM};
use crate::machine::firmware::Firmware;
use crate::machine::screen::line_offset;
use crate::machine::spectrum::position;
use crate::machine::spectrum::variables::*;
use crate::machine_code::processor::{Processor, Stop};
use zx2rs_language::Report;
use zx2rs_language::number::Number;

const TOP_PIXEL: u8 = 175;
const TOP_LINE: u8 = 24;

/// The address of line B, counted from the bottom, in HL.
pub fn line_address(z80: &mut Processor) -> Result<(), Stop> {
    let ([line, _], e) = (z80.bc(), z80.regs().get_e());
    let address = position::line_address(line);
    let regs = z80.regs();
    regs.set_hl(address);
    regs.set_acc(address.to_be_bytes()[0]);
    regs.set_de(u16::from_be_bytes([TOP_LINE.wrapping_sub(line), e]));
    Ok(())
}

/// From the address after a square's last pixels in HL to its attribute in DE, and from B lines to
/// the count of their squares in BC and HL.
pub fn line_attributes(z80: &mut Processor) -> Result<(), Stop> {
    let ([lines, high], [row, low]) = (z80.bc(), z80.regs().get_hl().to_be_bytes());
    let regs = z80.regs();
    regs.set_de(u16::from_be_bytes([row.rotate_right(3).wrapping_sub(1) | 0x50, low]));
    let squares = regs.set_hl(u16::from_be_bytes([high, lines]) << 5);
    regs.set_bc(squares);
    Ok(())
}

/// Gives the temporary colours to the square whose pixels HL points into.
pub fn colour_square(z80: &mut Processor) -> Result<(), Stop> {
    let attribute = Byte(position::attribute_address(z80.regs().get_hl()));
    let pen = z80.spectrum().pen();
    z80.set(attribute, pen.recolour(z80.get(attribute)));
    z80.regs().set_hl(attribute.0);
    Ok(())
}

/// The byte for the point (C, B) in HL, and the place within it in A.
pub fn pixel_address(z80: &mut Processor) -> Result<(), Stop> {
    let depth = TOP_PIXEL.checked_sub(z80.bc()[0]).ok_or(Report::IntegerOutOfRange)?;
    pixel_address_from_top(z80, depth)
}

pub fn pixel_address_from_top(z80: &mut Processor, depth: u8) -> Result<(), Stop> {
    let [_, x] = z80.bc();
    let regs = z80.regs();
    regs.set_hl(RAM + line_offset(depth) + u16::from(x / 8));
    regs.set_bc(u16::from_be_bytes([depth, x]));
    regs.set_acc(x % 8);
    z80.set_zero(x % 8 == 0);
    z80.set_carry(false);
    Ok(())
}

pub fn point(z80: &mut Processor) -> Result<(), Stop> {
    let [y, x] = coordinates(z80);
    let is_ink = z80.spectrum().point(x, y)?;
    z80.stack_whole(is_ink.into())
}

pub fn attribute(z80: &mut Processor) -> Result<(), Stop> {
    let [column, row] = coordinates(z80);
    let attribute = z80.spectrum().attr(row, column)?;
    z80.stack_whole(attribute.into())
}

pub fn plot(z80: &mut Processor) -> Result<(), Stop> {
    let [y, x] = coordinates(z80);
    Ok(z80.spectrum().plot(x, y)?)
}

pub fn plot_keeping_colours(z80: &mut Processor) -> Result<(), Stop> {
    let pen = z80.spectrum().pen();
    plot(z80)?;
    z80.spectrum().set_pen(pen);
    Ok(())
}

/// A line of C across and B up, with the signs in E and D.
pub fn draw(z80: &mut Processor) -> Result<(), Stop> {
    let ([up, across], [up_sign, across_sign]) = (z80.bc(), z80.regs().get_de().to_be_bytes());
    let signed = |size, sign: u8| i32::from(size) * i32::from(sign.cast_signed().signum());
    Ok(z80.spectrum().draw_line((signed(across, across_sign), signed(up, up_sign)))?)
}

pub fn circle(z80: &mut Processor) -> Result<(), Stop> {
    let [radius, y, x] = std::array::from_fn(|_| z80.pop_number());
    Ok(z80.spectrum().circle(x, y, radius)?)
}

pub fn arc(z80: &mut Processor) -> Result<(), Stop> {
    let [angle, y, x] = std::array::from_fn(|_| z80.pop_number());
    Ok(z80.spectrum().draw_arc(x, y, angle)?)
}

pub fn border(z80: &mut Processor) -> Result<(), Stop> {
    let colour = Number::whole(z80.a().into());
    Ok(z80.spectrum().border(colour)?)
}

/// Any higher bits of A go to the loudspeaker, and into the lower screen's BRIGHT and FLASH.
pub fn unchecked_border(z80: &mut Processor) -> Result<(), Stop> {
    let value = z80.a();
    z80.board().write_ula(value);
    z80.set(BORDCR, value.rotate_left(3) ^ if value & 4 == 0 { 7 } else { 0 });
    Ok(())
}

/// B and C.
fn coordinates(z80: &Processor) -> [Number; 2] {
    z80.bc().map(|coordinate| Number::whole(coordinate.into()))
}
