//! The screen as a picture, for a terminal that can show one.

use crate::host::native::record::Framed;
use crate::host::screen::rgb;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use std::io::{self, Write};

/// Takes kitty's picture away. Other terminals drop theirs with the text.
pub const REMOVE_PICTURE: &str = "\x1B_Ga=d,d=I,i=1,q=2\x1B\\";
const LONGEST_CHUNK: usize = 4096;
const BAND_HEIGHT: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    Kitty,
    Sixel,
}

impl Protocol {
    /// Writes the picture at the cursor, in place of the last.
    pub fn write(self, output: &mut Vec<u8>, picture: &Framed) -> io::Result<()> {
        match self {
            Self::Kitty => kitty(output, picture),
            Self::Sixel => sixel(output, picture),
        }
    }
}

fn kitty(output: &mut Vec<u8>, picture: &Framed) -> io::Result<()> {
    let encoded = STANDARD.encode(picture.to_png()?);
    let mut chunks = encoded.as_bytes().chunks(LONGEST_CHUNK).peekable();
    let mut keys = "a=T,f=100,i=1,p=1,C=1,";
    while let Some(chunk) = chunks.next() {
        write!(
            output,
            "\x1B_G{}q=2,m={};",
            std::mem::take(&mut keys),
            u8::from(chunks.peek().is_some())
        )?;
        output.extend([chunk, b"\x1B\\"].concat());
    }
    Ok(())
}

/// Each band of six rows is drawn once for each colour in it, as runs of like columns.
fn sixel(output: &mut Vec<u8>, Framed { width, height, pixels }: &Framed) -> io::Result<()> {
    write!(output, "\x1BP0;1q\"1;1;{width};{height}")?;
    for colour in 0..16 {
        let [red, green, blue] = rgb(colour).map(|level| u32::from(level) * 100 / 255);
        write!(output, "#{colour};2;{red};{green};{blue}")?;
    }
    for (number, band) in pixels.chunks(width * BAND_HEIGHT).enumerate() {
        let mut layers: [Vec<u8>; 16] = Default::default();
        for (y, row) in band.chunks(*width).enumerate() {
            for (x, &colour) in row.iter().enumerate() {
                let layer = &mut layers[usize::from(colour & 15)];
                if layer.is_empty() {
                    layer.resize(*width, 0);
                }
                layer[x] |= 1 << y;
            }
        }
        output.extend((number > 0).then_some(b'-'));
        for (colour, layer) in layers.iter().enumerate().filter(|(_, layer)| !layer.is_empty()) {
            write!(output, "#{colour}")?;
            for run in layer.chunk_by(u8::eq) {
                match run.len() {
                    ..=3 => output.extend(run.iter().map(|bits| b'?' + bits)),
                    length => write!(output, "!{length}{}", char::from(b'?' + run[0]))?,
                }
            }
            output.push(b'$');
        }
    }
    output.write_all(b"\x1B\\")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixel_draws_each_colour_of_each_band() {
        let mut picture = Framed { width: 5, height: 7, pixels: vec![1; 35] };
        picture.pixels[9] = 2;
        let mut output = Vec::new();
        Protocol::Sixel.write(&mut output, &picture).unwrap();
        let text = String::from_utf8(output).unwrap();
        assert!(text.starts_with("\x1BP0;1q\"1;1;5;7#0;2;0;0;0#1;2;0;0;84"), "{text:?}");
        assert!(text.ends_with("#1!4~|$#2!4?A$-#1!5@$\x1B\\"), "{text:?}");
    }
}
