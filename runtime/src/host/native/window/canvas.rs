//! The window's pixels.

use crate::host::Picture;
use crate::host::native::wrap;
use crate::host::screen::{self, HEIGHT, WIDTH};

/// The least border on each side, in the machine's pixels. It has room for the caption.
const MARGIN: usize = 12;
const FONT: &[u8; 96 * 8] = include_bytes!("../../../machine/fonts/spectrum.bin");
const CAPTION_INK: u32 = 0xB0_B0B8;
const CAPTION_PAPER: u32 = 0x18_181B;
/// A row of the caption, in its own pixels.
const CAPTION_ROW: usize = 12;

/// Everything that decides what the window shows.
#[derive(PartialEq)]
pub struct Scene {
    pub width: usize,
    pub height: usize,
    pub picture: Picture,
    pub border: u8,
    pub caption: String,
}

impl Scene {
    /// Centres the screen at the largest whole scale that fits, and fills the rest with border.
    pub fn paint(&self, pixels: &mut [u32]) {
        let scale =
            (self.width / (WIDTH + 2 * MARGIN)).min(self.height / (HEIGHT + 2 * MARGIN)).max(1);
        let palette: [u32; 16] = std::array::from_fn(|colour| packed(colour as u8));
        pixels.fill(packed(self.border));

        let top = self.height.saturating_sub(HEIGHT * scale) / 2;
        let columns =
            Vec::from_iter((0..WIDTH * scale).map(|x| x * (self.picture.width / WIDTH) / scale));
        let mut line = Vec::new();
        for (y, row) in self.picture.pixels.chunks(self.picture.width).enumerate() {
            line.clear();
            line.extend(columns.iter().map(|&x| palette[usize::from(row[x] & 15)]));
            self.centre(pixels, &line, top + y * scale, scale);
        }
        self.paint_caption(pixels, scale, top);
    }

    /// Writes as much of the caption as fits in the `room` below the screen, smaller than the program's text.
    fn paint_caption(&self, pixels: &mut [u32], screen_scale: usize, room: usize) {
        let rows_at = |scale: usize| wrap(&self.caption, self.width / (8 * scale));
        let fits = |&scale: &usize| rows_at(scale).len() * CAPTION_ROW * scale <= room;
        let scale = (1..=screen_scale * 2 / 3).rev().find(fits).unwrap_or(1);
        let mut rows = rows_at(scale);
        rows.truncate(room / (CAPTION_ROW * scale));
        let top = self.height - rows.len() * CAPTION_ROW * scale;
        pixels[top * self.width..].fill(CAPTION_PAPER);
        for (row, y) in (0..rows.len()).flat_map(|row| (0..8).map(move |y| (row, y))) {
            let bits = rows[row].iter().map(|&character| shape(character)[y]);
            let dots = bits
                .flat_map(|bits| (0..8 * scale).map(move |x| bits & (0x80 >> (x / scale)) != 0));
            let line =
                Vec::from_iter(dots.map(|dot| if dot { CAPTION_INK } else { CAPTION_PAPER }));
            self.centre(pixels, &line, top + (row * CAPTION_ROW + 2 + y) * scale, scale);
        }
    }

    /// Copies `line` into the middle of `count` rows, as far as it fits.
    fn centre(&self, pixels: &mut [u32], line: &[u32], top: usize, count: usize) {
        let length = line.len().min(self.width);
        for row in pixels.chunks_mut(self.width).skip(top).take(count) {
            row[(self.width - length) / 2..][..length].copy_from_slice(&line[..length]);
        }
    }
}

fn shape(character: char) -> [u8; 8] {
    let (shapes, _) = FONT.as_chunks();
    let code = if matches!(character, ' '..='~') { character as u8 } else { b'?' };
    shapes[usize::from(code - b' ')]
}

fn packed(colour: u8) -> u32 {
    let [red, green, blue] = screen::rgb(colour);
    u32::from_be_bytes([0, red, green, blue])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn painted(width: usize, height: usize, caption: &str) -> Vec<u32> {
        let picture = Picture { width: WIDTH, pixels: vec![10; WIDTH * HEIGHT] };
        let mut pixels = vec![0; width * height];
        Scene { width, height, picture, border: 1, caption: caption.into() }.paint(&mut pixels);
        pixels
    }

    #[test]
    fn the_screen_is_centred_at_a_whole_scale() {
        let pixels = painted(1000, 500, "");
        assert_eq!(pixels.iter().filter(|&&pixel| pixel == 0xFF0000).count(), 512 * 384);
        assert_eq!(pixels.iter().position(|&pixel| pixel != 0x0000D7), Some(58 * 1000 + 244));
    }

    #[test]
    fn a_caption_of_any_length_leaves_the_screen_whole() {
        for (width, height, scale) in [(280, 216, 1), (960, 720, 3)] {
            let pixels = painted(width, height, &"A long caption ".repeat(40));
            assert!(pixels.contains(&CAPTION_INK));
            assert_eq!(
                pixels.iter().filter(|&&pixel| pixel == 0xFF0000).count(),
                256 * 192 * scale * scale
            );
        }
    }

    #[test]
    fn a_tiny_window_shows_what_fits() {
        assert_eq!(painted(3, 40, "A long caption")[..3], [0xFF0000; 3]);
    }
}
