//! What outlasts a program: the tape and the RAM disk.

use std::collections::VecDeque;
use zx2rs_language::tape::{Block, Header, scan_tap};

/// A header and the bytes that follow it.
#[derive(Clone)]
pub(crate) struct Recording {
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
    pub tape: VecDeque<Block>,
    pub ram_disk: Vec<Recording>,
    /// What this run has saved since it last saved a program, as if on one cassette.
    pub recent: Vec<Recording>,
}

impl Deck {
    pub fn new(tape: &[u8]) -> Self {
        Self { tape: scan_tap(tape).flatten().collect(), ram_disk: Vec::new(), recent: Vec::new() }
    }

    /// The next block, for machine code that calls the ROM's loader.
    pub fn next_block(&mut self) -> Option<Block> {
        self.tape.pop_front()
    }
}
