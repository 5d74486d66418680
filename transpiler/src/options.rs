//! What the caller can tell the transpiler about a file.

use crate::read::Notation;
use zx2rs_language::Machine;

/// Choices that the file itself makes when they are left out.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) machine: Option<Machine>,
    pub(crate) notation: Option<Notation>,
    pub(crate) tapes: Vec<(String, Vec<u8>)>,
}

impl Options {
    /// Lets the file decide everything.
    pub fn new() -> Self {
        Self::default()
    }

    /// The machine that the program is for.
    pub fn machine(self, machine: Machine) -> Self {
        Self { machine: Some(machine), ..self }
    }

    /// The notation that a listing is written in.
    pub fn notation(self, notation: Notation) -> Self {
        Self { notation: Some(notation), ..self }
    }

    /// Adds the blocks of a `.tap` or `.tzx` file to the tape that LOAD reads.
    pub fn tape(mut self, file_name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.tapes.push((file_name.to_owned(), bytes.into()));
        self
    }
}
