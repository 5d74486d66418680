//! Live sound, which costs nothing while there is none.

use super::Loudspeaker;
use crate::host::{Cycles, SAMPLE_RATE, Sound, Synthesizer};

/// The silence played after a sound. It keeps the gaps in a tune to their length, and fills the
/// device's buffer after a short click.
const TAIL_SAMPLES: usize = SAMPLE_RATE as usize / 2;

pub struct Audio {
    synthesizer: Synthesizer,
    loudspeaker: Box<dyn Loudspeaker>,
    tail: usize,
}

impl Audio {
    pub fn new(synthesizer: Synthesizer, loudspeaker: Box<dyn Loudspeaker>) -> Self {
        Self { synthesizer, loudspeaker, tail: 0 }
    }

    pub fn push(&mut self, at: Cycles, sound: Sound) {
        self.synthesizer.push(at, sound);
    }

    pub fn play_to(&mut self, until: Cycles) {
        let silent = self.synthesizer.is_silent();
        if silent && self.tail == 0 {
            return self.skip_to(until);
        }
        let samples = Vec::from_iter(self.synthesizer.samples(until));
        self.tail = if silent { self.tail.saturating_sub(samples.len()) } else { TAIL_SAMPLES };
        if !samples.is_empty() {
            self.loudspeaker.play(samples);
        }
    }

    pub fn skip_to(&mut self, now: Cycles) {
        self.synthesizer.skip_to(now);
    }
}
