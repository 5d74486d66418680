//! PLOT, POINT and straight lines.

use super::colours::Pen;
use super::line::Line;
use super::variables::{ATTRIBUTES, COORDS};
use super::{Spectrum, cost};
use crate::machine::arguments::{coordinate, offset};
use crate::machine::board::{Memory, RAM};
use crate::machine::screen::line_offset;
use zx2rs_language::number::Number;
use zx2rs_language::{Halt, Report};

type Bytes = [u8; 1 << 16];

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

/// The address of the row of attributes at each height.
const ROWS: [u16; 256] = {
    let (mut rows, mut y) = ([ATTRIBUTES; 256], 0);
    while y <= TOP {
        rows[y as usize] += (TOP - y) as u16 / 8 * 32;
        y += 1;
    }
    rows
};

/// The bit of its byte that each pixel across the screen has.
const BITS: [u8; 256] = {
    let mut bits = [0; 256];
    let mut x = 0;
    while x < bits.len() {
        bits[x] = 0x80 >> (x % 8);
        x += 1;
    }
    bits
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
        mark_pixel(self.memory().bytes_mut(), (pen.over(), pen.inverse()), (x, y));
        colour_square(self.memory().bytes_mut(), pen, (x, y));
        self.reset_temporary_colours();
        Ok(())
    }

    pub fn point(&mut self, x: Number, y: Number) -> Result<u8, Halt> {
        let (x, y @ ..=TOP) = (coordinate(x)?, coordinate(y)?) else { return Err(OFF_SCREEN) };
        Ok(self.memory().bytes_mut()[pixel_address(x, y)] >> (7 - x % 8) & 1)
    }

    pub fn draw(&mut self, x: Number, y: Number) -> Result<(), Halt> {
        self.draw_line((offset(x)?, offset(y)?))?;
        self.reset_temporary_colours();
        Ok(())
    }

    /// Draws from the last point, which is left out, as far as the edge of the screen.
    pub fn draw_line(&mut self, distance: (i32, i32)) -> Result<(), Halt> {
        let (x, y) = self.coordinates();
        // A line that has failed one pixel below the screen can be continued from there.
        let line = Line::new((x.into(), if y == u8::MAX { -1 } else { y.into() }), distance);
        self.spend(cost::LINE + cost::LINE_PIXEL * line.steps as u64);
        if line.steps == 0 {
            return Ok(());
        }
        let is_visible = |&index: &i32| matches!(line.point(index), (0..=255, 0..=175));
        let visible = if is_visible(&1) && is_visible(&line.steps) {
            line.steps
        } else {
            (1..=line.steps).take_while(is_visible).count() as i32
        };
        let pen = self.pen();
        mark_line(self.memory(), pen, line, visible);

        // COORDS goes one pixel beyond the top or the bottom, but not beyond a side.
        let (x, y) = match line.point(line.steps.min(visible + 1)) {
            point @ (0..=255, _) => point,
            _ => line.point(visible),
        };
        self.set_coordinates(x as u8, y as u8);
        if visible == line.steps { Ok(()) } else { Err(OFF_SCREEN) }
    }

    pub(super) fn coordinates(&self) -> (u8, u8) {
        self.get(COORDS).to_le_bytes().into()
    }

    pub(super) fn set_coordinates(&mut self, x: u8, y: u8) {
        self.set(COORDS, u16::from_le_bytes([x, y]));
    }
}

/// Marks the points of a line from 1 to `last`.
#[inline]
fn mark_line(memory: &mut Memory, pen: Pen, line: Line, last: i32) {
    if last == 0 {
        return;
    }
    let bytes = memory.bytes_mut();
    // Each common pen gets a loop of its own, with less to do for a pixel.
    match (pen.over(), pen.inverse()) {
        (0, 0) => mark_pixels(bytes, (0, 0), line, last),
        (0xFF, 0) => mark_pixels(bytes, (0xFF, 0), line, last),
        masks => mark_pixels(bytes, masks, line, last),
    }
    // Between two edges a line touches at most two squares, those of its first and last points.
    let edge = line.first_edge();
    let (mut before, mut after) = (line.points(edge, 8), line.points(edge + 1, 8));
    for _ in 0..(last - edge + 7) / 8 {
        colour_square(bytes, pen, before.take());
        colour_square(bytes, pen, after.take());
    }
    colour_square(bytes, pen, line.points(1, 0).take());
    colour_square(bytes, pen, line.points(last, 0).take());
}

#[inline(always)]
fn mark_pixels(bytes: &mut Bytes, masks: (u8, u8), line: Line, last: i32) {
    let mut points = line.points(1, 1);
    for _ in 0..last / 4 {
        (0..4).for_each(|_| mark_pixel(bytes, masks, points.take()));
    }
    (0..last % 4).for_each(|_| mark_pixel(bytes, masks, points.take()));
}

#[inline(always)]
fn mark_pixel(bytes: &mut Bytes, (over, inverse): (u8, u8), (x, y): (u8, u8)) {
    let pixels = &mut bytes[pixel_address(x, y)];
    *pixels ^= (*pixels & !over ^ !inverse) & BITS[usize::from(x)];
}

#[inline(always)]
fn colour_square(bytes: &mut Bytes, pen: Pen, (x, y): (u8, u8)) {
    let attribute = &mut bytes[usize::from(ROWS[usize::from(y)]) | usize::from(x / 8)];
    *attribute = pen.recolour(*attribute);
}

#[inline(always)]
fn pixel_address(x: u8, y: u8) -> usize {
    usize::from(LINES[usize::from(y)]) | (usize::from(x) / 8)
}
