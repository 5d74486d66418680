//! Asks the grammar and the program's own names whether text is BASIC, before the machine is known.

use super::Notation;
use super::escape::Dialect;
use super::lexer::tokenise;
use super::names::Names;
use super::notes::Topic;
use super::outline::Outline;
use super::passage::Passage;
use super::rows::Row;
use std::cell::{Cell, OnceCell};
use zx2rs_language::Machine;
use zx2rs_language::syntax::parse_line;

/// How much text may be parsed on trial, which keeps a hostile file from taking long. Rejoining
/// the largest real listing from rows of 32 characters takes a tenth of it.
const TRIAL_BYTES: usize = 2 << 20;

/// What is left of [`TRIAL_BYTES`] for a file.
pub(super) struct Allowance(Cell<usize>);

impl Default for Allowance {
    fn default() -> Self {
        Self(Cell::new(TRIAL_BYTES))
    }
}

pub(super) struct Judge<'a> {
    rows: &'a [Row],
    machine: Option<Machine>,
    names: OnceCell<Names>,
    allowance: &'a Cell<usize>,
}

impl<'a> Judge<'a> {
    pub fn new(rows: &'a [Row], machine: Option<Machine>, allowance: &'a Allowance) -> Self {
        Self { rows, machine, names: OnceCell::new(), allowance: &allowance.0 }
    }

    /// Whether some machine would accept these statements.
    pub fn parses(&self, body: &Passage) -> bool {
        self.allowance.update(|left| left.saturating_sub(body.text().len() + 16));
        if self.is_exhausted() {
            return false;
        }
        let candidates = [Machine::Ts2068, Machine::Spectrum128, Machine::Zx81];
        let candidates = if self.machine.is_some() { self.machine.as_slice() } else { &candidates };
        candidates.iter().any(|&machine| {
            let notation = if body.text().contains('{') && !body.text().contains('\\') {
                Notation::Bas2tap
            } else {
                Notation::usual_for(machine)
            };
            let line = tokenise(Dialect::new(machine, notation), self.names(), body);
            line.notes.iter().all(|(topic, _)| *topic != Topic::Errors)
                && parse_line(machine, &line.bytes).error.is_none()
        })
    }

    pub fn is_exhausted(&self) -> bool {
        self.allowance.get() == 0
    }

    pub fn reads_as_prose(&self, line: &Outline) -> bool {
        let enough = if line.has_code_signs() { 3 } else { 1 };
        self.strange_words(line) >= enough && !(self.names().is_crowded && line.has_code_signs())
    }

    pub fn strange_words(&self, line: &Outline) -> usize {
        self.names().strange_words(line)
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let is_code = |row: &&Row| {
                row.outline.has_code_signs()
                    || row.outline.starts_in_capitals()
                    || row.number.is_some()
            };
            Names::survey(self.rows.iter().filter(is_code).map(|row| &row.outline))
        })
    }
}
