//! Turns what the sound hardware does into samples.

use super::{Cycles, Sound};
use aym::{AyMode, AymBackend, AymPrecise, SoundChip};
use std::collections::VecDeque;
use zx2rs_language::Machine;

/// Samples in a second. There is one channel.
pub const SAMPLE_RATE: u32 = 44_100;

const BEEPER_LEVEL: f64 = 0.2;
const CHIP_LEVEL: f64 = 0.3;
/// How much of a steady level is left after one sample. A cone at rest makes no sound.
const DECAY: f64 = 0.997;
const INAUDIBLE: f64 = 1e-5;

/// The beeper and the AY chip, mixed.
pub struct Synthesizer {
    machine: Machine,
    /// Cycles from one sample to the next.
    step: f64,
    /// The machine time at which the next sample starts.
    position: f64,
    changes: VecDeque<(Cycles, Sound)>,
    tone: Option<Tone>,
    speaker: f64,
    /// Made at the first write, since most programs never use it.
    chip: Option<Box<Chip>>,
    steady_level: f64,
}

struct Tone {
    /// In periods.
    phase: f64,
    periods_per_sample: f64,
    end: f64,
}

struct Chip {
    generator: AymPrecise,
    volumes: [u8; 3],
}

impl Synthesizer {
    /// At a `speed` other than 1, notes change their length and keep their pitch.
    pub fn new(machine: Machine, speed: f64) -> Self {
        Self {
            machine,
            step: speed * machine.hertz() as f64 / f64::from(SAMPLE_RATE),
            position: 0.0,
            changes: VecDeque::new(),
            tone: None,
            speaker: 0.0,
            chip: None,
            steady_level: 0.0,
        }
    }

    pub fn push(&mut self, at: Cycles, sound: Sound) {
        self.changes.push_back((at, sound));
    }

    /// The samples from the last one taken up to machine time `until`.
    pub fn samples(&mut self, until: Cycles) -> impl Iterator<Item = i16> {
        std::iter::from_fn(move || {
            (self.position + self.step <= until as f64).then(|| self.sample())
        })
    }

    /// Goes on from machine time `now` as if all earlier sound had been played.
    pub fn skip_to(&mut self, now: Cycles) {
        while let Some((at, sound)) = self.changes.pop_front_if(|(at, _)| *at <= now) {
            self.apply(at, sound);
        }
        self.position = now as f64;
    }

    /// Passes over the samples up to machine time `until` if all are zero, and counts them.
    pub fn skip_silence(&mut self, until: Cycles) -> u64 {
        let count =
            if self.is_silent() { ((until as f64 - self.position) / self.step) as u64 } else { 0 };
        self.position += count as f64 * self.step;
        count
    }

    /// Whether every sample will be zero until the next [`Synthesizer::push`].
    pub fn is_silent(&self) -> bool {
        self.changes.is_empty()
            && self.tone.is_none()
            && self.chip.as_ref().is_none_or(|chip| chip.is_silent())
            && (self.speaker - self.steady_level).abs() < INAUDIBLE
    }

    fn sample(&mut self) -> i16 {
        let (start, end) = (self.position, self.position + self.step);
        self.position = end;

        // The cone may move several times within one sample, which then holds its mean position.
        let mut level = self.speaker;
        while let Some((at, sound)) = self.changes.pop_front_if(|(at, _)| (*at as f64) < end) {
            let before = self.speaker;
            self.apply(at, sound);
            level += (self.speaker - before) * ((end - at as f64) / self.step).min(1.0);
        }
        if let Some(chip) = self.chip.as_mut().filter(|chip| !chip.is_silent()) {
            level += chip.generator.next_sample().left * CHIP_LEVEL;
        }
        level -= self.steady_level;
        self.steady_level += level * (1.0 - DECAY);

        self.tone.take_if(|tone| tone.end <= start);
        level += self.tone.as_mut().map_or(0.0, Tone::sample) * BEEPER_LEVEL;
        (level * f64::from(i16::MAX)) as i16
    }

    fn apply(&mut self, at: Cycles, sound: Sound) {
        match sound {
            Sound::Tone { half_period, length } => {
                let hertz = self.machine.hertz() as f64 / (2.0 * half_period);
                let periods_per_sample = hertz / f64::from(SAMPLE_RATE);
                let tone = Tone { phase: 0.0, periods_per_sample, end: at as f64 + length as f64 };
                self.tone = (periods_per_sample < 0.5).then_some(tone);
            }
            Sound::Speaker { high } => self.speaker = if high { 2.0 * BEEPER_LEVEL } else { 0.0 },
            Sound::Ay { register, value } => {
                let chip = self.chip.get_or_insert_with(|| Box::new(Chip::new(self.machine)));
                chip.write(register, value);
            }
        }
    }
}

impl Tone {
    /// A square wave whose edges are rounded over two samples, so that high notes do not alias.
    fn sample(&mut self) -> f64 {
        let from_edge = (self.phase % 0.5).min(0.5 - self.phase % 0.5) / self.periods_per_sample;
        let height = 1.0 - (1.0 - from_edge.min(1.0)).powi(2);
        let sample = if self.phase < 0.5 { height } else { -height };
        self.phase = (self.phase + self.periods_per_sample).fract();
        sample
    }
}

impl Chip {
    fn new(machine: Machine) -> Self {
        let (clock, rate) = (machine.hertz() as usize / 2, SAMPLE_RATE as usize);
        let generator = <AymPrecise as AymBackend>::new(SoundChip::AY, AyMode::Mono, clock, rate);
        Self { generator, volumes: [0; 3] }
    }

    fn write(&mut self, register: u8, value: u8) {
        self.generator.write_register(register, value);
        if let 8..=10 = register {
            self.volumes[usize::from(register - 8)] = value & 0x1F;
        }
    }

    fn is_silent(&self) -> bool {
        self.volumes == [0; 3]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Cycles = Machine::Spectrum48.hertz();
    const MIDDLE_C: Sound = Sound::Tone { half_period: 6689.6, length: SECOND };

    fn render(speed: f64, changes: &[(Cycles, Sound)], until: Cycles) -> Vec<i16> {
        let mut synthesizer = Synthesizer::new(Machine::Spectrum48, speed);
        changes.iter().for_each(|&(at, sound)| synthesizer.push(at, sound));
        synthesizer.samples(until).collect()
    }

    fn falls(samples: &[i16]) -> usize {
        let signs = Vec::from_iter(samples.iter().filter(|s| s.abs() > 500).map(|&s| s > 0));
        signs.windows(2).filter(|pair| pair[0] && !pair[1]).count()
    }

    #[test]
    fn a_tone_has_its_pitch_and_its_length() {
        let samples = render(1.0, &[(SECOND, MIDDLE_C)], 3 * SECOND);
        assert_eq!(falls(&samples), 262);
        let first = samples.iter().position(|&sample| sample != 0).unwrap();
        let last = samples.iter().rposition(|&sample| sample != 0).unwrap();
        assert!(first.abs_diff(44_100) <= 1 && last.abs_diff(88_200) <= 1, "{first} to {last}");
    }

    #[test]
    fn double_speed_halves_a_note_and_keeps_its_pitch() {
        let samples = render(2.0, &[(0, MIDDLE_C)], SECOND);
        assert_eq!((samples.len().div_ceil(10), falls(&samples)), (2205, 131));
    }

    #[test]
    fn moving_the_cone_by_hand_makes_a_note_that_dies_away() {
        let mut synthesizer = Synthesizer::new(Machine::Spectrum48, 1.0);
        for edge in 0..=1000 {
            synthesizer.push(edge * 3500, Sound::Speaker { high: edge % 2 == 0 });
        }
        assert_eq!(falls(&Vec::from_iter(synthesizer.samples(2 * SECOND))), 500);
        assert!(synthesizer.is_silent());
    }

    #[test]
    fn the_chip_divides_its_clock_by_sixteen_times_the_period() {
        let registers = [(0, 250), (1, 0), (7, 0b11_1110), (8, 15)];
        let changes = registers.map(|(register, value)| (0, Sound::Ay { register, value }));
        assert!(falls(&render(1.0, &changes, SECOND)).abs_diff(1_750_000 / 16 / 250) <= 1);
    }
}
