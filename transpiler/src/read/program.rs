//! One program of a file.

use crate::diagnostic::Diagnostic;
use std::ops::Range;
use std::path::Path;
use zx2rs_language::image::{Image, join_lines};
use zx2rs_language::tape::{Block, program_blocks};

/// A program, and where its bytes came from.
#[derive(Clone, Debug)]
pub(crate) struct Listed {
    /// Its name on the tape, or else its file's.
    pub name: String,
    pub image: Image,
    /// For each byte of each line, its offset in the text.
    pub origins: Vec<Vec<usize>>,
    /// The character codes of its name on a tape.
    pub tape_name: Vec<u8>,
    pub overhang: Overhang,
}

/// What protected and damaged programs have at the end of their area that is not a whole line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Overhang {
    #[default]
    None,
    /// Bytes that the ROM does not take for a line.
    Tail(Vec<u8>),
    /// The last line claims this length, which is more than it has.
    Length(u16),
}

impl Overhang {
    /// What a program area holds besides the image's lines.
    pub fn of(area: &[u8], image: &Image) -> Self {
        let joined = join_lines(&image.lines).len();
        if let Some(tail @ [_, ..]) = area.get(joined..) {
            return Self::Tail(tail.to_vec());
        }
        let claimed = image.lines.last().and_then(|last| {
            let field = area.get(..joined - last.bytes.len())?.last_chunk()?;
            Some(u16::from_le_bytes(*field))
                .filter(|&length| usize::from(length) != last.bytes.len())
        });
        claimed.map_or(Self::None, Self::Length)
    }
}

impl Listed {
    /// Where in the text a byte of a line came from.
    pub fn origin(&self, line_index: usize, offset: usize) -> usize {
        let origins = self.origins.get(line_index).map_or(&[][..], Vec::as_slice);
        origins.get(offset).or(origins.last()).copied().unwrap_or(0)
    }

    /// The text that some bytes of a line came from, without the spaces after it.
    pub fn source(&self, text: &str, line_index: usize, bytes: Range<usize>) -> Range<usize> {
        let [start, end] = [bytes.start, bytes.end].map(|offset| self.origin(line_index, offset));
        start..start + text.get(start..end).map_or(0, |found| found.trim_end().len())
    }

    /// Where a line's number is written, if it is.
    pub fn number_span(&self, text: &str, line_index: usize) -> Option<Range<usize>> {
        let before = text.get(..self.origin(line_index, 0))?.trim_end_matches([' ', '\t', '>']);
        let start = before.trim_end_matches(|character: char| character.is_ascii_digit()).len();
        (before[start..].parse() == Ok(self.image.lines[line_index].number))
            .then_some(start..before.len())
    }

    /// The bytes from the first line up to the variables.
    pub fn area(&self) -> Vec<u8> {
        let mut area = join_lines(&self.image.lines);
        match (&self.overhang, self.image.lines.last()) {
            (Overhang::Tail(tail), _) => area.extend(tail),
            (Overhang::Length(length), Some(last)) => {
                let end = area.len() - last.bytes.len();
                area[end - 2..end].copy_from_slice(&length.to_le_bytes());
            }
            _ => {}
        }
        area
    }

    /// The header and data that SAVE writes, if the program fits on a tape.
    pub fn to_blocks(&self) -> Option<[Block; 2]> {
        let [header, _] = program_blocks(&self.tape_name, &self.image)?;
        let (mut header, mut payload) = (header.header()?, self.area());
        header.parameters[1] = payload.len().try_into().ok()?;
        payload.extend(&self.image.variables);
        header.length = payload.len().try_into().ok()?;
        (payload.len() <= Block::MAX_PAYLOAD).then(|| [header.to_block(), Block::data(payload)])
    }
}

/// Refuses far more programs than any tape has, since each costs a compilation.
pub(super) fn check_count(programs: usize) -> Result<(), Diagnostic> {
    const MAX_PROGRAMS: usize = 256;
    if programs > MAX_PROGRAMS {
        return Err(Diagnostic::error(format!(
            "the file has more than the limit of {MAX_PROGRAMS} programs"
        )));
    }
    Ok(())
}

/// A file's name without its folders and extension.
pub(super) fn file_stem(file_name: &str) -> String {
    let stem = Path::new(file_name).file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

/// The name under which a program from this file goes on a tape, which keeps ten characters of it.
pub(super) fn tape_name_for(file_name: &str) -> Vec<u8> {
    file_stem(file_name).bytes().filter(|code| (b' '..=b'z').contains(code)).collect()
}
