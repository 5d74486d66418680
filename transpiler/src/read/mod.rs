//! From a file of any kind to programs as they stand in the machine's memory.

pub(crate) mod codes;
mod format;
pub(crate) mod listing;
pub(crate) mod literals;
mod program;
pub(crate) mod saved;
pub(crate) mod show;

pub use listing::{Notation, UnknownNotation};
pub(crate) use program::{Listed, Overhang};
pub(crate) use show::list_line;

use crate::diagnostic::Diagnostic;
use format::Format;
use zx2rs_language::Machine;
use zx2rs_language::tape::Block;

/// Everything in a file.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// What diagnostics point into: the decoded listing, or the saved programs written out as one.
    pub text: String,
    /// The program that starts, then any further ones on the tape. Never empty.
    pub programs: Vec<Listed>,
    /// The tape blocks that a LOAD of the first program would pass over.
    pub leading_blocks: Vec<Block>,
    /// Every tape block after the first program, those of further programs included.
    pub blocks: Vec<Block>,
    pub form: Form,
    pub warnings: Vec<Diagnostic>,
}

/// How the lines came to be, which decides what a line that does not parse means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// As if typed in, so the machine would have refused it.
    Listing,
    /// Loaded unchecked, so it matters only if the run reaches it.
    Saved,
}

/// Why a file cannot be read.
#[derive(Clone, Debug)]
pub(crate) struct Rejection {
    pub text: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl From<Diagnostic> for Rejection {
    fn from(error: Diagnostic) -> Self {
        Self { text: String::new(), diagnostics: vec![error] }
    }
}

/// Reads a listing, tape or snapshot. The file decides whatever the caller leaves open.
pub(crate) fn read(
    file_name: &str,
    bytes: &[u8],
    machine: Option<Machine>,
    notation: Option<Notation>,
) -> Result<Reading, Rejection> {
    match Format::recognise(file_name, bytes)? {
        Format::Listing => listing::read(file_name, bytes, machine, notation),
        Format::Saved(container) => Ok(saved::read(container, file_name, bytes, machine)?),
    }
}

/// A listing's decoded `text`, with its own line ends and typography wherever that moves no column.
/// A file that is no listing gives `None`.
pub(crate) fn as_written(file_name: &str, bytes: &[u8], text: &str) -> Option<String> {
    matches!(Format::recognise(file_name, bytes), Ok(Format::Listing))
        .then(|| listing::as_written(bytes, text))
}

/// Reads a tape for LOAD to take CODE and DATA from.
pub(crate) fn read_blocks(file_name: &str, bytes: &[u8]) -> Result<Vec<Block>, Diagnostic> {
    match Format::recognise(file_name, bytes)? {
        Format::Saved(saved::Container::Tape(tape)) => Ok(tape.play(bytes)?.blocks),
        _ => Err(Diagnostic::error("this is not a tape").with_help("give a .tap or .tzx file")),
    }
}
