//! The program's printing as a stream of text, for a host that is a filter.

use super::Board;
use crate::host::Printed;
use crate::machine::font::likeness;

/// Where the stream stands in its line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Transcript {
    #[default]
    AtStart,
    WithinLine,
    /// A comma or TAB has run off the edge of the screen, so the next character starts a line.
    Wrapped,
}

impl Board {
    #[inline]
    pub fn is_filter(&self) -> bool {
        self.transcript.is_some()
    }

    #[inline]
    pub fn transcribe(&mut self, code: u8) {
        if let Some(state) = &mut self.transcript {
            if std::mem::replace(state, Transcript::WithinLine) == Transcript::Wrapped {
                self.host.transcribe(Printed::Newline);
            }
            let character = likeness(self.hardware.model.machine, code);
            self.host.transcribe(Printed::Character(character));
        }
    }

    #[inline]
    pub fn transcribe_newline(&mut self) {
        self.transcribe_break(Printed::Newline);
    }

    #[inline]
    pub fn transcribe_move(&mut self, row: u8, column: u8) {
        self.transcribe_break(Printed::Moved { row, column });
    }

    /// Notes that padding has reached the right edge of the screen.
    pub fn transcribe_wrap(&mut self) {
        if let Some(state) = &mut self.transcript {
            *state = Transcript::Wrapped;
        }
    }

    /// Ends the line, if one has been begun.
    pub fn finish_transcribed_line(&mut self) {
        if self.transcript.is_some_and(|state| state != Transcript::AtStart) {
            self.transcribe_newline();
        }
    }

    #[inline]
    fn transcribe_break(&mut self, printed: Printed) {
        if let Some(state) = &mut self.transcript {
            *state = Transcript::AtStart;
            self.host.transcribe(printed);
        }
    }
}
