//! LIST, and printing the text of a line.

use super::print::{ENTER, NUMBER};
use super::variables::*;
use super::variant::ExtraKeywords;
use super::{Spectrum, cost};
use crate::machine::arguments::line_digits;
use zx2rs_language::{Halt, Keyword};

/// What the next key would type at a place in a line, which the ROM works out as it prints.
#[derive(Default)]
pub struct Mode {
    /// A letter, rather than a keyword.
    pub letter: bool,
    /// Whether a colon is only a colon: within a string, or in an answer to INPUT.
    quoted: bool,
    is_answer: bool,
}

impl Mode {
    pub fn of_answer() -> Self {
        Self { letter: true, quoted: false, is_answer: true }
    }
}

impl Spectrum<'_> {
    /// A line ends at its first ENTER, whatever its length says.
    pub(super) fn list_lines(&mut self, mut program: &[u8], current: u16) -> Result<(), Halt> {
        self.set(E_PPC, current);
        while let [high @ 0..0x40, low, _, _, text @ ..] = program {
            let number = u16::from_be_bytes([*high, *low]);
            self.put_all(
                &line_digits(number).map(|digit| digit.map_or(b' ', |digit| b'0' + digit)),
            )?;
            if number == current {
                self.put(b'>')?;
            }
            self.set(AFTER_SPACE, number == current);
            program = self.list_text(text)?;
            self.put(ENTER)?;
        }
        Ok(())
    }

    /// Prints one code of a line.
    pub(super) fn list_code(&mut self, code: u8, mode: &mut Mode) -> Result<(), Halt> {
        self.spend(cost::LISTED_CODE);
        let keyword = Keyword::from_code(self.board.hardware.model.machine, code);
        if self.variant.extra_keywords == ExtraKeywords::Timex {
            self.set(CODE_PAGE, mode.letter);
        }
        mode.quoted ^= code == b'"';
        mode.letter = match (code, keyword) {
            (_, Some(Keyword::Then)) => false,
            (_, Some(Keyword::Delete)) => true,
            (_, Some(Keyword::OnErr)) | (..=b' ' | b'0'..=b'9', _) => mode.letter,
            (b':', _) => mode.quoted || mode.is_answer,
            _ => true,
        };
        self.put(code)
    }

    /// Prints a line without its hidden numbers, and returns what follows it.
    fn list_text<'a>(&mut self, mut text: &'a [u8]) -> Result<&'a [u8], Halt> {
        let mut mode = Mode::default();
        loop {
            if text.first() == Some(&NUMBER) {
                text = text.get(6..).unwrap_or_default();
            }
            match text.split_off_first() {
                None | Some(&ENTER) => return Ok(text),
                Some(&code) => self.list_code(code, &mut mode)?,
            }
            self.board.keep_pace()?;
        }
    }
}
