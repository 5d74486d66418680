//! The screen as colours and as text, the same for every host.

use super::{Cycles, Flash, View};
use std::time::Duration;
use zx2rs_language::Machine;

pub const COLUMNS: usize = 32;
pub const WIDTH: usize = 256;
pub const HEIGHT: usize = 192;

/// Red, green and blue for a colour of [`Picture`](super::Picture).
pub fn rgb(colour: u8) -> [u8; 3] {
    let level = if colour & 8 == 0 { 0xD7 } else { 0xFF };
    [2, 4, 1].map(|bit| if colour & bit == 0 { 0 } else { level })
}

/// The screen as 24 lines without trailing spaces. A square that holds no character is `▒`.
pub fn text(view: &dyn View) -> String {
    let mut text = String::new();
    for row in view.cells().chunks(COLUMNS) {
        text.extend(row.iter().map(|cell| match cell.character {
            Some(' ') if cell.inverse => '█',
            character => character.unwrap_or('▒'),
        }));
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}

impl Flash {
    /// How long each half of FLASH lasts.
    pub fn cycles(machine: Machine) -> Cycles {
        16 * machine.frame_cycles()
    }

    /// The half that FLASH is in, so long after the start.
    pub fn after(machine: Machine, time: Duration) -> Self {
        let cycles = (time.as_secs_f64() * machine.hertz() as f64) as Cycles;
        if (cycles / Self::cycles(machine)).is_multiple_of(2) {
            Self::Normal
        } else {
            Self::Swapped
        }
    }
}
