//! The printer's paper, as text or as a picture.

use super::Stream;
use crate::disk::Output;
use crate::host::{PrinterLine, Recorder, View};
use std::fs::File;
use std::io::{self, BufWriter, Write};

/// A PNG states its height first, so the paper is kept in memory. This much takes 5 MB.
const MOST_PICTURED_LINES: usize = 20_000;

pub struct PaperText(Stream<BufWriter<File>>);

impl PaperText {
    pub fn create(output: &Output) -> io::Result<Self> {
        Stream::create(output, Ok).map(Self)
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
}

impl PaperPicture {
    pub fn create(output: &Output) -> io::Result<Self> {
        Ok(Self { stream: Stream::create(output, Ok)?, lines: Vec::new() })
    }
}

impl Recorder for PaperPicture {
    fn is_printer(&self) -> bool {
        true
    }

    fn print_line(&mut self, line: &PrinterLine) {
        if self.lines.len() < MOST_PICTURED_LINES {
            self.lines.push(line.dots);
        } else {
            self.stream.cut_short(&format!("{MOST_PICTURED_LINES} lines"));
        }
    }

    fn finish(self: Box<Self>, _: &dyn View) -> io::Result<()> {
        let Self { stream, mut lines } = *self;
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
            Ok(writer.finish()?)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::fixture::Still;
    use crate::host::native::record::output_at;

    fn print_twice(mut paper: Box<dyn Recorder>) {
        let line = PrinterLine { text: " HI  ".into(), dots: [[0x80; 32]; 8] };
        paper.print_line(&line);
        paper.print_line(&line);
        paper.finish(&Still::at(0)).unwrap();
    }

    #[test]
    fn text_has_a_line_for_each_line_of_paper() {
        let file = tempfile::NamedTempFile::new().unwrap();
        print_twice(Box::new(PaperText::create(&output_at(file.path())).unwrap()));
        assert_eq!(std::fs::read(file.path()).unwrap(), b" HI\n HI\n");
    }

    #[test]
    fn the_picture_has_black_dots_on_white_paper() {
        let file = tempfile::NamedTempFile::new().unwrap();
        print_twice(Box::new(PaperPicture::create(&output_at(file.path())).unwrap()));
        let mut decoder = png::Decoder::new(io::BufReader::new(File::open(file.path()).unwrap()));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut pixels = vec![0; 256 * 16 * 3];
        let info = decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
        assert_eq!(
            (info.width, info.height, &pixels[..6]),
            (256, 16, &[0, 0, 0, 255, 255, 255][..])
        );
    }
}
