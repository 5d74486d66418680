//! The window's pixels.

use crate::host::Picture;
use crate::host::screen::{self, HEIGHT, WIDTH};

/// The least border on each side, in the machine's pixels. It has room for the caption.
const MARGIN: usize = 12;
const FONT: &[u8; 96 * 8] = include_bytes!("../../../machine/fonts/spectrum.bin");
const CAPTION_INK: u8 = 15;
const CAPTION_PAPER: u8 = 0;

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
    pub fn paint(&self, pixels: &mut Vec<u32>) {
        let scale =
            (self.width / (WIDTH + 2 * MARGIN)).min(self.height / (HEIGHT + 2 * MARGIN)).max(1);
        let palette: [u32; 16] = std::array::from_fn(|colour| packed(colour as u8));
        pixels.clear();
        pixels.resize(self.width * self.height, packed(self.border));

        let top = self.height.saturating_sub(HEIGHT * scale) / 2;
        let columns =
            Vec::from_iter((0..WIDTH * scale).map(|x| x * (self.picture.width / WIDTH) / scale));
        let mut line = Vec::new();
        for (y, row) in self.picture.pixels.chunks(self.picture.width).enumerate() {
            line.clear();
            line.extend(columns.iter().map(|&x| palette[usize::from(row[x] & 15)]));
            self.centre(pixels, &line, top + y * scale, scale);
        }
        if !self.caption.is_empty() {
            self.paint_caption(pixels, scale);
        }
    }

    /// Writes the caption on a strip at the foot, smaller than the program's own text.
    fn paint_caption(&self, pixels: &mut [u32], screen_scale: usize) {
        let scale = (screen_scale * 2 / 3).max(1);
        let shapes = Vec::from_iter(format!(" {} ", self.caption).chars().map(shape));
        let top = self.height.saturating_sub(MARGIN * scale);
        for y in 0..MARGIN {
            let row =
                |shape: &[u8; 8]| y.checked_sub(2).and_then(|y| shape.get(y)).map_or(0, |&row| row);
            let dots = shapes
                .iter()
                .map(row)
                .flat_map(|bits| (0..8).map(move |x| bits & (0x80 >> x) != 0));
            let colours = dots.map(|dot| packed(if dot { CAPTION_INK } else { CAPTION_PAPER }));
            let line =
                Vec::from_iter(colours.flat_map(|colour| std::iter::repeat_n(colour, scale)));
            self.centre(pixels, &line, top + y * scale, scale);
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
        let mut pixels = Vec::new();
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
    fn a_tiny_window_shows_what_fits() {
        assert_eq!(painted(3, 40, "A long caption")[..3], [0xFF0000; 3]);
    }
}
