//! Reading one of PLAY's strings.

use std::collections::VecDeque;
use zx2rs_language::Report;

/// The ticks of each length from 1, a semiquaver, to 9, a semibreve, and then of the three triplets.
/// A tie can also name 0.
const TICKS: [u16; 13] = [128, 6, 9, 12, 18, 24, 36, 48, 72, 96, 4, 8, 16];
const FIRST_TRIPLET: u8 = 10;
const CROTCHET: u8 = 5;
/// The semitones of A to G above C.
const SEMITONES: [u8; 7] = [9, 11, 0, 2, 4, 5, 7];
const OCTAVE: u8 = 12;
const MOST_TIED_NOTES: usize = 10;
/// The depth of brackets, with the start of the string as the outermost.
const DEEPEST_REPEAT: usize = 5;

pub struct Voice<'a> {
    text: &'a [u8],
    at: usize,
    /// The note number of C in the current octave.
    octave: u8,
    length: u8,
    /// The ticks of the notes that the last length covers. The first is what is left of the current one.
    pub ticks: VecDeque<u16>,
    /// Where each open bracket repeats from. The ROM does not forget one that it has left.
    openings: [usize; DEEPEST_REPEAT],
    depth: usize,
    /// The closing brackets whose repeat is being played.
    closings: Vec<usize>,
    repeats_for_ever: bool,
}

/// What comes before a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// One that changes only how the string is read.
    Internal,
    Tempo(u8),
    Mixer(u8),
    Volume(u8),
    UseEnvelope,
    EnvelopeShape(u8),
    EnvelopePeriod(u16),
    Halt,
    /// A note is next, and its length is known.
    Note,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// As MIDI numbers it, so that 60 is middle C.
    Pitch(u8),
    Rest,
}

impl<'a> Voice<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            at: 0,
            octave: 5 * OCTAVE,
            length: CROTCHET,
            ticks: VecDeque::new(),
            openings: [0; DEEPEST_REPEAT],
            depth: 0,
            closings: Vec::new(),
            repeats_for_ever: false,
        }
    }

    pub fn command(&mut self) -> Result<Command, Report> {
        let Some(letter) = self.take() else { return Ok(Command::End) };
        match letter {
            b'!' if !self.skip_comment() => return Ok(Command::End),
            b'!' | b'N' => {}
            b'(' => self.open_bracket()?,
            b')' => self.close_bracket()?,
            b'O' => self.octave = OCTAVE * self.byte(0..=8)?,
            // MIDI's channel and codes, which go to a socket with nothing in it.
            b'Y' => drop(self.byte(1..=16)?),
            b'Z' => drop(self.number()?),
            b'T' => match self.number()? {
                tempo @ 60..=240 => return Ok(Command::Tempo(tempo as u8)),
                _ => return Err(Report::PlayOutOfRange),
            },
            b'M' => return self.byte(0..=63).map(Command::Mixer),
            b'V' => return self.byte(0..=15).map(Command::Volume),
            b'U' => return Ok(Command::UseEnvelope),
            b'W' => return self.byte(0..=7).map(Command::EnvelopeShape),
            b'X' => return self.number().map(Command::EnvelopePeriod),
            b'H' => return Ok(Command::Halt),
            _ => {
                self.at -= 1;
                self.read_lengths()?;
                return Ok(Command::Note);
            }
        }
        Ok(Command::Internal)
    }

    /// The next note, unless the string has ended.
    pub fn note(&mut self) -> Result<Option<Note>, Report> {
        let mut pitch = self.octave;
        while let Some(letter) = self.take() {
            match letter {
                b'&' => return Ok(Some(Note::Rest)),
                b'#' => pitch = pitch.wrapping_add(1),
                b'$' => pitch = pitch.wrapping_sub(1),
                b'a'..=b'g' | b'A'..=b'G' => {
                    let octave = if letter.is_ascii_uppercase() { OCTAVE } else { 0 };
                    let semitones = SEMITONES[usize::from(letter.to_ascii_lowercase() - b'a')];
                    return match pitch.wrapping_add(octave + semitones) {
                        pitch @ 0..128 => Ok(Some(Note::Pitch(pitch))),
                        _ => Err(Report::NoteOutOfRange),
                    };
                }
                _ => return Err(Report::InvalidNoteName),
            }
        }
        Ok(None)
    }

    /// Reads a length and those tied to it. A triplet's covers three notes, and a tie joins its last.
    fn read_lengths(&mut self) -> Result<(), Report> {
        self.ticks = VecDeque::from([0]);
        if !self.peek().is_some_and(|next| next.is_ascii_digit()) {
            self.ticks[0] = TICKS[usize::from(self.length)];
            return Ok(());
        }
        let mut length = self.byte(1..=12)?;
        loop {
            let ticks = TICKS[usize::from(length)];
            if let Some(last) = self.ticks.back_mut() {
                *last = last.wrapping_add(ticks);
            }
            if length < FIRST_TRIPLET {
                self.length = length;
            } else {
                self.ticks.extend([ticks; 2]);
            }
            if self.ticks.len() > MOST_TIED_NOTES {
                return Err(Report::TooManyTiedNotes);
            }
            if self.peek() != Some(b'_') {
                return Ok(());
            }
            self.at += 1;
            length = self.byte(0..=12)?;
        }
    }

    fn open_bracket(&mut self) -> Result<(), Report> {
        self.depth += 1;
        *self.openings.get_mut(self.depth).ok_or(Report::TooManyBrackets)? = self.at;
        Ok(())
    }

    /// Repeats once from the matching bracket, or with none repeats the string for ever.
    fn close_bracket(&mut self) -> Result<(), Report> {
        if self.closings.last() != Some(&self.at) {
            if self.closings.len() == DEEPEST_REPEAT {
                return Err(Report::TooManyBrackets);
            }
            self.closings.push(self.at);
            self.repeat_from(self.depth);
        } else if self.closings.len() == 1 && self.repeats_for_ever {
            self.repeat_from(0);
        } else {
            self.closings.pop();
        }
        Ok(())
    }

    fn repeat_from(&mut self, depth: usize) {
        self.at = self.openings[depth];
        self.repeats_for_ever |= self.depth == 0;
        self.depth = self.depth.saturating_sub(1);
    }

    /// Says whether the comment has an end.
    fn skip_comment(&mut self) -> bool {
        std::iter::from_fn(|| self.take()).any(|letter| letter == b'!')
    }

    /// A number of which the ROM looks only at the low byte.
    fn byte(&mut self, range: std::ops::RangeInclusive<u8>) -> Result<u8, Report> {
        Some(self.number()? as u8).filter(|byte| range.contains(byte)).ok_or(Report::PlayOutOfRange)
    }

    /// No digits at all make 0.
    fn number(&mut self) -> Result<u16, Report> {
        let mut number = 0_u16;
        while let Some(digit @ b'0'..=b'9') = self.text.get(self.at) {
            let next = number.checked_mul(10).and_then(|n| n.checked_add((digit - b'0').into()));
            number = next.ok_or(Report::PlayNumberTooBig)?;
            self.at += 1;
        }
        Ok(number)
    }

    fn take(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    fn peek(&mut self) -> Option<u8> {
        while let Some(b' ' | b'\r') = self.text.get(self.at) {
            self.at += 1;
        }
        self.text.get(self.at).copied()
    }
}
