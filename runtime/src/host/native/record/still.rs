//! The screen with its border, as one picture.

use crate::host::screen::{self, HEIGHT, WIDTH};
use crate::host::{Flash, View};
use std::io;

const SIDE_BORDER: usize = 32;
const TOP_BORDER: usize = 24;

/// Pixels in the colours of [`palette`].
#[derive(Clone, PartialEq, Eq)]
pub struct Framed {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u8>,
}

impl Framed {
    /// 320 by 240 pixels, times `scale`.
    pub fn new(view: &dyn View, flash: Flash, scale: usize) -> Self {
        let picture = view.picture(flash);
        let (width, height) = Self::size(scale);
        let mut pixels = vec![view.border(); width * height];
        let rows = pixels.chunks_mut(width).skip(TOP_BORDER * scale).take(HEIGHT * scale);
        for (y, row) in rows.enumerate() {
            let source = &picture.pixels[y / scale * picture.width..];
            for (x, pixel) in row[SIDE_BORDER * scale..][..WIDTH * scale].iter_mut().enumerate() {
                *pixel = source[x * (picture.width / WIDTH) / scale];
            }
        }
        Self { width, height, pixels }
    }

    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette());
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        writer.finish()?;
        Ok(file)
    }

    pub fn size(scale: usize) -> (usize, usize) {
        ((WIDTH + 2 * SIDE_BORDER) * scale, (HEIGHT + 2 * TOP_BORDER) * scale)
    }
}

pub fn palette() -> Vec<u8> {
    (0..16).flat_map(screen::rgb).collect()
}

/// The screen as a PNG file: 320 by 240 pixels, or twice that in the TS2068's wide mode.
pub fn png(view: &dyn View) -> io::Result<Vec<u8>> {
    let scale = view.picture(Flash::Normal).width / WIDTH;
    Framed::new(view, Flash::Normal, scale).to_png()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::fixture::Still;

    #[test]
    fn the_png_shows_the_screen_inside_its_border() {
        let mut decoder = png::Decoder::new(io::Cursor::new(png(&Still::at(0)).unwrap()));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut pixels = vec![0; 320 * 240 * 3];
        decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
        let at = |(x, y): (usize, usize)| &pixels[(y * 320 + x) * 3..][..3];
        assert_eq!([(31, 24), (32, 23), (288, 215), (287, 216)].map(at), [[0, 0, 0xD7]; 4]);
        assert_eq!([(32, 24), (287, 215)].map(at), [[0xD7; 3]; 2]);
    }
}
