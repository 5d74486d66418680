//! PLOT, POINT and straight lines.

use super::colours::Pen;
use super::position::attribute_address;
use super::variables::COORDS;
use super::{Spectrum, cost};
use crate::machine::arguments::{coordinate, offset};
use crate::machine::board::{Memory, RAM};
use crate::machine::screen::line_offset;
use zx2rs_language::number::Number;
use zx2rs_language::{Halt, Report};

const TOP: u8 = 175;
const OFF_SCREEN: Halt = Halt::Report(Report::IntegerOutOfRange);

/// The address of the line of pixels at each height.
const LINES: [u16; 256] = {
    let mut lines = [RAM; 256];
    let mut y = 0;
    while y <= TOP {
        lines[y as usize] += line_offset(TOP - y);
        y += 1;
    }
    lines
};

impl Spectrum<'_> {
    pub(super) fn plot_point(&mut self, x: Number, y: Number) -> Result<(), Halt> {
        let (x, y) = (coordinate(x)?, coordinate(y)?);
        self.spend(cost::PLOT);
        self.set_coordinates(x, y);
        if y > TOP {
            return Err(OFF_SCREEN);
        }
        let pen = self.pen();
        mark(self.memory(), pen, x, y);
        self.reset_temporary_colours();
        Ok(())
    }

    pub fn point(&mut self, x: Number, y: Number) -> Result<u8, Halt> {
        let (x, y @ ..=TOP) = (coordinate(x)?, coordinate(y)?) else { return Err(OFF_SCREEN) };
        Ok(self.memory().read(pixel_address(x, y)) >> (7 - x % 8) & 1)
    }

    pub fn draw(&mut self, x: Number, y: Number) -> Result<(), Halt> {
        self.draw_line(x, y)?;
        self.reset_temporary_colours();
        Ok(())
    }

    /// Draws from the last point, which is left out, as far as the edge of the screen.
    pub(super) fn draw_line(&mut self, x: Number, y: Number) -> Result<(), Halt> {
        let (dx, dy) = (offset(x)?, offset(y)?);
        let (major, minor) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
        let diagonal = (dx.signum(), dy.signum());
        let straight = if dx.abs() >= dy.abs() { (diagonal.0, 0) } else { (0, diagonal.1) };
        self.spend(cost::LINE + cost::LINE_PIXEL * major as u64);

        let pen = self.pen();
        let (mut x, mut y) = self.coordinates();
        let mut error = major / 2;
        let mut outcome = Ok(());
        let memory = self.memory();
        for _ in 0..major {
            error += minor;
            let step = if error >= major { diagonal } else { straight };
            error -= if error >= major { major } else { 0 };
            let Ok(next_x) = u8::try_from(i16::from(x) + step.0) else {
                outcome = Err(OFF_SCREEN);
                break;
            };
            (x, y) = (next_x, y.wrapping_add(step.1 as u8));
            if y > TOP {
                outcome = Err(OFF_SCREEN);
                break;
            }
            mark(memory, pen, x, y);
        }
        self.set_coordinates(x, y);
        outcome
    }

    pub(super) fn coordinates(&self) -> (u8, u8) {
        self.get(COORDS).to_le_bytes().into()
    }

    pub(super) fn set_coordinates(&mut self, x: u8, y: u8) {
        self.set(COORDS, u16::from_le_bytes([x, y]));
    }
}

#[inline]
fn mark(memory: &mut Memory, pen: Pen, x: u8, y: u8) {
    let (address, bit) = (pixel_address(x, y), 0x80 >> (x % 8));
    let bytes = memory.bytes_mut();
    let pixels = &mut bytes[usize::from(address)];
    *pixels = *pixels & (pen.over() | !bit) ^ bit & !pen.inverse();
    let attribute = &mut bytes[usize::from(attribute_address(address))];
    *attribute = pen.recolour(*attribute);
}

#[inline]
fn pixel_address(x: u8, y: u8) -> u16 {
    LINES[usize::from(y)] | u16::from(x / 8)
}
