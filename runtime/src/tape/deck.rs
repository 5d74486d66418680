//! What outlasts a program: the tape, the RAM disk, and the programs that were compiled.

use crate::program::Program;
use std::collections::VecDeque;
use zx2rs_language::image::split_lines;
use zx2rs_language::tape::{Block, Header, scan_tap};

/// A header and the bytes that follow it.
#[derive(Clone)]
pub(super) struct Recording {
    pub header: Header,
    pub payload: Vec<u8>,
}

impl Recording {
    pub fn blocks(&self) -> [Block; 2] {
        [self.header.to_block(), Block::data(self.payload.clone())]
    }
}

pub(crate) struct Deck {
    /// What has not been played yet.
    pub(super) tape: VecDeque<Block>,
    pub(super) ram_disk: Vec<Recording>,
    /// What this run has saved since it last saved a program, as if on one cassette.
    pub(super) recent: Vec<Recording>,
    programs: Vec<Program>,
}

impl Deck {
    pub fn new(tape: &[u8], programs: Vec<Program>) -> Self {
        Self {
            tape: scan_tap(tape).flatten().collect(),
            ram_disk: Vec::new(),
            recent: Vec::new(),
            programs,
        }
    }

    /// The next block, for machine code that calls the ROM's loader.
    pub fn next_block(&mut self) -> Option<Block> {
        self.tape.pop_front()
    }

    /// The compiled program with these lines. A program may have poked its remarks before it saved itself.
    pub(super) fn program(&self, lines: &[u8]) -> Option<Program> {
        let outline = |area| Vec::from_iter(split_lines(area).iter().map(|line| line.bytes.len()));
        let same = self.programs.iter().find(|program| program.lines == lines);
        same.or_else(|| {
            self.programs.iter().find(|program| outline(program.lines) == outline(lines))
        })
        .copied()
    }
}
