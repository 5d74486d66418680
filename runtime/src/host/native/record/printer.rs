//! The printer's paper, as text or as a picture.

use super::Stream;
use crate::host::{PrinterLine, Recorder, View};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// A PNG states its height first, so the paper is kept in memory. This much takes 5 MB.
const MOST_PICTURED_LINES: usize = 20_000;

pub struct PaperText(Stream<BufWriter<File>>);

impl PaperText {
    pub fn create(path: &Path) -> io::Result<Self> {
        Stream::create(path, Ok).map(Self)
    }
}

impl Recorder for PaperText {
    fn is_printer(&self) -> bool {
        true
    }

    fn print_line(&mut self, line: &PrinterLine) {
        self.0.write(|file| writeln!(file, "{}", line.text.trim_end_matches(' ')));
    }

    fn finish(self: Box<Self>, _: &dyn View) -> io::Result<()> {
        self.0.close(|mut file| file.flush())
    }
}

pub struct PaperPicture {
    stream: Stream<BufWriter<File>>,
    lines: Vec<[[u8; 32]; 8]>,
    ran_out: bool,
}

impl PaperPicture {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self { stream: Stream::create(path, Ok)?, lines: Vec::new(), ran_out: false })
    }
}

impl Recorder for PaperPicture {
    fn is_printer(&self) -> bool {
        true
    }

    fn print_line(&mut self, line: &PrinterLine) {
        self.ran_out = self.lines.len() == MOST_PICTURED_LINES;
        if !self.ran_out {
            self.lines.push(line.dots);
        }
    }

    fn finish(self: Box<Self>, _: &dyn View) -> io::Result<()> {
        let Self { stream, mut lines, ran_out } = *self;
        if lines.is_empty() {
            // A PNG cannot be empty.
            lines.push([[0; 32]; 8]);
        }
        stream.close(|file| {
            let mut encoder = png::Encoder::new(file, 256, 8 * lines.len() as u32);
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_depth(png::BitDepth::One);
            encoder.set_palette(&[255, 255, 255, 0, 0, 0][..]);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(lines.as_flattened().as_flattened())?;
            writer.finish()?;
            if ran_out {
                let message = format!("it holds only the first {MOST_PICTURED_LINES} lines");
                return Err(io::Error::other(message));
            }
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::fixture::Still;

    fn print_twice(mut paper: Box<dyn Recorder>) {
        let line = PrinterLine { text: " HI  ".into(), dots: [[0x80; 32]; 8] };
        paper.print_line(&line);
        paper.print_line(&line);
        paper.finish(&Still::at(0)).unwrap();
    }

    #[test]
    fn text_has_a_line_for_each_line_of_paper() {
        let file = tempfile::NamedTempFile::new().unwrap();
        print_twice(Box::new(PaperText::create(file.path()).unwrap()));
        assert_eq!(std::fs::read(file.path()).unwrap(), b" HI\n HI\n");
    }

    #[test]
    fn the_picture_has_black_dots_on_white_paper() {
        let file = tempfile::NamedTempFile::new().unwrap();
        print_twice(Box::new(PaperPicture::create(file.path()).unwrap()));
        let mut decoder = png::Decoder::new(io::BufReader::new(file.reopen().unwrap()));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut pixels = vec![0; 256 * 16 * 3];
        let info = decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
        assert_eq!(
            (info.width, info.height, &pixels[..6]),
            (256, 16, &[0, 0, 0, 255, 255, 255][..])
        );
    }
}
