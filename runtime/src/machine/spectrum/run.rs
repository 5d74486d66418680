//! A short cut for most printing: letters and graphics that follow each other in the upper screen.
//!
//! It leaves memory and the clock as the print routine would, one character at a time.

use super::position::{LEFT_EDGE, Position, RIGHT_EDGE, TOP_LINE, attribute_address, line_address};
use super::print::FIRST_UDG;
use super::variables::*;
use super::{Spectrum, cost};
use crate::machine::board::RAM;

/// From here on, the 128K has keywords.
const FIRST_DOUBTFUL_UDG: u8 = 163;

impl Spectrum<'_> {
    /// Draws as many of the first codes as it can, and says how many.
    pub(super) fn draw_run(&mut self, codes: &[u8]) -> usize {
        let (Position { line, column }, start) = (self.upper_position(), self.get(DF_CC));
        let (font, graphics) = (self.get(CHARS), self.get(UDG));
        let is_usual = self.is_printing()
            && !self.get(TO_PRINTER)
            && !self.get(TO_LOWER_SCREEN)
            && !self.is_transcribing()
            && (RIGHT_EDGE..=LEFT_EDGE).contains(&column)
            && line > self.get(DF_SZ)
            && line <= TOP_LINE
            && start == line_address(line) + u16::from(LEFT_EDGE - column)
            && !self.board.lacks(font.wrapping_add(256))
            && !self.board.lacks(graphics);
        if !is_usual {
            return 0;
        }
        let pen = self.pen();
        let (over, inverse, memory) = (pen.over(), pen.inverse(), self.memory());
        let mut count = 0;
        for &code in codes.iter().take(usize::from(column - RIGHT_EDGE)) {
            let shape = memory.shape(match code {
                b' '..=b'z' => font.wrapping_add(u16::from(code) * 8),
                FIRST_UDG..FIRST_DOUBTFUL_UDG => {
                    graphics.wrapping_add(u16::from(code - FIRST_UDG) * 8)
                }
                _ => break,
            });
            // The mask changes nothing, but shows the compiler that all of the square is in memory.
            let (top, bytes) = ((start + count) & 0x18FF | RAM, memory.bytes_mut());
            for (row, pixels) in shape.into_iter().enumerate() {
                let target = &mut bytes[usize::from(top) + row * 256];
                *target =
                    if over | inverse == 0 { pixels } else { *target & over ^ pixels ^ inverse };
            }
            let attribute = &mut bytes[usize::from(attribute_address(top))];
            *attribute = pen.recolour(*attribute);
            count += 1;
        }
        if let Some(&last) = codes[..count.into()].last() {
            self.set(AFTER_SPACE, last == b' ');
            self.set(S_POSN, Position { line, column: column - count as u8 }.to_word());
            self.set(DF_CC, start + count);
            self.board.spend(u64::from(count) * self.scaled(cost::CHARACTER));
        }
        count.into()
    }
}
