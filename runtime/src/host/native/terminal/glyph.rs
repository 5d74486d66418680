//! A character square as one character of a terminal.

use crate::host::{Cell, Flash};

/// By quarters, from bit 0: top left, top right, bottom left, bottom right.
const BLOCKS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph {
    pub character: char,
    pub ink: u8,
    pub paper: u8,
}

impl Glyph {
    pub fn of(cell: &Cell, flash: Flash) -> Self {
        let bright = cell.attribute >> 3 & 8;
        let (ink, paper) = (cell.attribute & 7 | bright, cell.attribute >> 3 & 7 | bright);
        // Only characters that every terminal has, at one column wide, are sent as they are.
        let (character, inverse) = match cell.character {
            Some(character @ (' '..='~' | '£' | '©' | '▒')) => (character, cell.inverse),
            _ => (block(cell.pixels), false),
        };
        let flashed = cell.attribute & 0x80 != 0 && flash == Flash::Swapped;
        let (ink, paper) = if inverse == flashed { (ink, paper) } else { (paper, ink) };
        Self { character, ink, paper }
    }
}

/// The block that looks most like the pixels. A lone dot or a thin line still shows.
fn block(pixels: [u8; 8]) -> char {
    let quarter =
        |rows: &[u8], mask: u8| rows.iter().map(|row| (row & mask).count_ones()).sum::<u32>();
    let (top, bottom) = pixels.split_at(4);
    let counts =
        [quarter(top, 0xF0), quarter(top, 0x0F), quarter(bottom, 0xF0), quarter(bottom, 0x0F)];
    let fullest = counts.into_iter().fold(0, u32::max);
    let bits =
        counts.iter().rev().fold(0, |bits, &count| bits << 1 | usize::from(2 * count > fullest));
    BLOCKS[bits]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn graphics_become_blocks() {
        assert_eq!(block([0; 8]), ' ');
        assert_eq!(block([0, 0, 0, 0, 0, 0, 0, 1]), '▗');
        assert_eq!(block([0x80, 0x40, 0x20, 0x10, 8, 4, 2, 1]), '▚');
        assert_eq!(block([0xF0; 8]), '▌');
    }

    #[test]
    fn inverse_and_flash_each_swap_the_colours() {
        let cell =
            Cell { character: Some('A'), inverse: true, pixels: [0; 8], attribute: 0b1100_1010 };
        assert_eq!(Glyph::of(&cell, Flash::Normal), Glyph { character: 'A', ink: 9, paper: 10 });
        assert_eq!(Glyph::of(&cell, Flash::Swapped), Glyph { character: 'A', ink: 10, paper: 9 });
    }

    #[test]
    fn a_control_character_never_reaches_the_terminal() {
        let cell = Cell { character: Some('\x1B'), inverse: false, pixels: [0; 8], attribute: 56 };
        assert_eq!(Glyph::of(&cell, Flash::Normal).character, ' ');
    }
}
