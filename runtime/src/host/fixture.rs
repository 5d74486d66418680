//! A machine that stands still, for testing hosts.

use super::{Cell, Cycles, Flash, Picture, View};
use zx2rs_language::Machine;

/// A 48K whose screen is all one colour.
pub struct Still {
    pub now: Cycles,
    pub paper: u8,
}

impl Still {
    pub fn at(now: Cycles) -> Self {
        Self { now, paper: 7 }
    }
}

impl View for Still {
    fn machine(&self) -> Machine {
        Machine::Spectrum48
    }

    fn now(&self) -> Cycles {
        self.now
    }

    fn border(&self) -> u8 {
        1
    }

    fn screen(&self) -> Box<[u8; 6912]> {
        let mut screen = Box::new([0; 6912]);
        screen[6144..].fill(self.paper << 3);
        screen
    }

    fn picture(&self, _: Flash) -> Picture {
        Picture { width: 256, pixels: vec![self.paper; 256 * 192] }
    }

    fn cells(&self) -> Vec<Cell> {
        let attribute = self.paper << 3;
        vec![Cell { character: Some(' '), inverse: false, pixels: [0; 8], attribute }; 768]
    }
}
