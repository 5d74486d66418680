//! A character square as one character of a terminal.

use crate::host::{Cell, Flash};

/// By quarters, from bit 0: top left, top right, bottom left, bottom right.
const BLOCKS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];

const MOST_WRONG_PIXELS: u32 = 6;
const BLANK_BRAILLE: u32 = 0x2800;
/// By patches, along each row from the top.
const BRAILLE_DOTS: [u32; 8] = [0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80];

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
            _ => (likeness(cell.pixels), false),
        };
        let flashed = cell.attribute & 0x80 != 0 && flash == Flash::Swapped;
        let (ink, paper) = if inverse == flashed { (ink, paper) } else { (paper, ink) };
        Self { character, ink, paper }
    }
}

/// The block that the square all but is, or else a Braille pattern, which has twice the detail.
fn likeness(pixels: [u8; 8]) -> char {
    let ((block, wrong_pixels), (dots, _)) = (coarsen(pixels, 2), coarsen(pixels, 4));
    if wrong_pixels <= MOST_WRONG_PIXELS {
        return BLOCKS[block];
    }
    let pattern = BRAILLE_DOTS.iter().enumerate().filter(|(patch, _)| dots >> patch & 1 == 1);
    char::from_u32(BLANK_BRAILLE + pattern.map(|(_, dot)| dot).sum::<u32>())
        .unwrap_or(BLOCKS[block])
}

/// Divides a square into `rows` of two patches. Gives a bit for each that is inked, and the count of
/// pixels that this gets wrong. A lone dot or a thin line still shows.
fn coarsen(pixels: [u8; 8], rows: usize) -> (usize, u32) {
    let count =
        |lines: &[u8], mask: u8| lines.iter().map(|line| (line & mask).count_ones()).sum::<u32>();
    let patches =
        pixels.chunks(8 / rows).flat_map(|lines| [0xF0, 0x0F].map(|mask| count(lines, mask)));
    let (fullest, area) = (patches.clone().fold(0, u32::max), 32 / rows as u32);
    // A dense shape is drawn by its contrast, or every one would be solid.
    let thinnest =
        patches.clone().min().filter(|thinnest| 8 * (fullest - thinnest) >= 3 * area).unwrap_or(0);
    patches.enumerate().fold((0, 0), |(bits, error), (patch, count)| {
        match 2 * count > fullest + thinnest {
            true => (bits | 1 << patch, error + area - count),
            false => (bits, error + count),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solid_graphics_become_blocks_and_finer_ones_braille() {
        assert_eq!([[0; 8], [0xF0; 8], [0xFF; 8]].map(likeness), [' ', '▌', '█']);
        assert_eq!(likeness([0, 0, 0, 0, 0, 0, 0, 1]), '⢀');
        assert_eq!(likeness([0x80, 0x40, 0x20, 0x10, 8, 4, 2, 1]), '⢣');
        assert_eq!(likeness([0x3C, 0x7E, 0xFF, 0xFF, 0xFF, 0xFF, 0x7E, 0x3C]), '⠶');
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
