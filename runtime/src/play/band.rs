//! Playing the strings together on the sound chip.

use super::voice::{Command, Note, Voice};
use zx2rs_language::Halt;

const NOISE_PERIOD: u8 = 6;
const MIXER: u8 = 7;
const FIRST_VOLUME: u8 = 8;
const ENVELOPE_PERIOD: u8 = 11;
const ENVELOPE_SHAPE: u8 = 13;
/// The chip's own channels. The strings after them go only to MIDI.
const CHIP_CHANNELS: u8 = 3;
const TONES_ONLY: u8 = 0xF8;
const ALL_OFF: u8 = 0xFF;
const LOUDEST: u8 = 15;
/// A volume that follows the envelope.
const ENVELOPED: u8 = 0x1F;
/// The chip's codes for the shapes that W names.
const SHAPES: [u8; 8] = [0, 4, 11, 13, 8, 12, 14, 10];

/// The lowest A of a piano. The chip goes no lower.
const LOWEST_PITCH: u8 = 21;
/// The period of each note from there up, in steps of sixteen of the chip's cycles.
const PERIODS: [u16; 107] = [
    4031, 3804, 3591, 3389, 3199, 3020, 2850, 2690, 2539, 2397, 2262, 2135, 2015, 1902, 1795, 1695,
    1600, 1510, 1425, 1345, 1270, 1198, 1131, 1068, 1008, 951, 898, 847, 800, 755, 712, 673, 635,
    599, 566, 534, 504, 476, 449, 424, 400, 377, 356, 336, 317, 300, 283, 267, 252, 238, 224, 212,
    200, 189, 178, 168, 159, 150, 141, 133, 126, 119, 112, 106, 100, 94, 89, 84, 79, 75, 71, 67,
    63, 59, 56, 53, 50, 47, 45, 42, 40, 37, 35, 33, 31, 30, 28, 26, 25, 24, 22, 21, 20, 19, 18, 17,
    16, 15, 14, 13, 12, 12, 11, 11, 10, 9, 9,
];

/// The ROM times a tick by counting steps of this many seconds, which it takes for this many cycles.
const STEP_SECONDS: f64 = 7.33e-6;
const STEP_CYCLES: u64 = 26;
/// What a tick falls short by, to allow for the time that reading the strings takes.
const TICK_ALLOWANCE: u64 = 2_466;
const DEFAULT_TEMPO: u8 = 120;

/// The ROM's own time for each part of the work, in cycles.
mod cost {
    pub const START: u64 = 9_000;
    pub const START_VOICE: u64 = 1_000;
    pub const COMMAND: u64 = 1_200;
    pub const TEMPO: u64 = 32_000;
    pub const NOTE: u64 = 1_200;
    pub const ROUND: u64 = 5_650;
    pub const VOICE: u64 = 900;
}

/// The sound chip and the clock.
pub trait Stage {
    fn write(&mut self, register: u8, value: u8);

    /// Takes a moment of machine time.
    fn work(&mut self, cycles: u64);

    /// Lets time pass, in which the user may press BREAK.
    fn wait(&mut self, cycles: u64) -> Result<(), Halt>;
}

pub struct Band<'a, S> {
    stage: &'a mut S,
    tick_cycles: u64,
    shape: u8,
    /// Set by H.
    is_halted: bool,
}

struct Player<'a> {
    channel: u8,
    voice: Voice<'a>,
    volume: u8,
    has_ended: bool,
    /// Whether a note has been tuned, and waits for its volume.
    is_cued: bool,
}

impl<'a, S: Stage> Band<'a, S> {
    pub fn new(stage: &'a mut S) -> Self {
        Self { stage, tick_cycles: tick_cycles(DEFAULT_TEMPO), shape: SHAPES[0], is_halted: false }
    }

    /// Plays until every string has ended, and leaves the chip silent whatever happens.
    pub fn perform(mut self, strings: &[&[u8]]) -> Result<(), Halt> {
        let outcome = self.play(strings);
        self.stage.write(MIXER, ALL_OFF);
        (0..CHIP_CHANNELS).for_each(|channel| self.stage.write(FIRST_VOLUME + channel, 0));
        outcome
    }

    fn play(&mut self, strings: &[&[u8]]) -> Result<(), Halt> {
        let mut players = Vec::from_iter((0..).zip(strings).map(|(channel, text)| Player {
            channel,
            voice: Voice::new(text),
            volume: LOUDEST,
            has_ended: false,
            is_cued: false,
        }));
        self.stage.work(cost::START + cost::START_VOICE * strings.len() as u64);
        self.stage.write(MIXER, TONES_ONLY);
        self.write_pair(ENVELOPE_PERIOD, u16::MAX);
        players.iter_mut().try_for_each(|player| self.obey_commands(player))?;
        for player in &mut players {
            self.cue(player)?;
            self.strike(player);
        }
        while let Some(ticks) = self.ticks_to_next_change(&players) {
            // The last tick of each note is silent, so that two of the same pitch are heard apart.
            self.stage.wait(self.tick_cycles * u64::from(ticks.saturating_sub(1)))?;
            for player in players.iter_mut().filter(|player| !player.has_ended) {
                self.advance(player, ticks)?;
            }
            self.stage.wait(self.tick_cycles + cost::ROUND)?;
            players.iter_mut().for_each(|player| self.strike(player));
        }
        Ok(())
    }

    fn ticks_to_next_change(&self, players: &[Player]) -> Option<u16> {
        let playing = players.iter().filter(|player| !player.has_ended && !self.is_halted);
        playing.filter_map(|player| player.voice.ticks.front().copied()).min()
    }

    fn advance(&mut self, player: &mut Player, ticks: u16) -> Result<(), Halt> {
        self.stage.work(cost::VOICE);
        let queue = &mut player.voice.ticks;
        match queue.pop_front() {
            Some(left) if left > ticks => {
                queue.push_front(left - ticks);
                return Ok(());
            }
            _ => self.set_volume(player, 0),
        }
        if player.voice.ticks.is_empty() {
            self.obey_commands(player)?;
        }
        self.cue(player)
    }

    /// Reads up to the next note.
    fn obey_commands(&mut self, player: &mut Player) -> Result<(), Halt> {
        loop {
            // A string can repeat for ever with no note in it.
            self.stage.wait(cost::COMMAND)?;
            match player.voice.command()? {
                Command::Internal => {}
                Command::Tempo(tempo) if player.channel == 0 => {
                    self.stage.work(cost::TEMPO);
                    self.tick_cycles = tick_cycles(tempo);
                }
                Command::Tempo(_) => {}
                Command::Mixer(channels) => self.stage.write(MIXER, !channels),
                Command::Volume(volume) => {
                    player.volume = volume;
                    // For a MIDI string this lands in the envelope's registers, as it does in the ROM.
                    self.stage.write(FIRST_VOLUME + player.channel, volume);
                }
                Command::UseEnvelope => player.volume = ENVELOPED,
                Command::EnvelopeShape(shape) => self.shape = SHAPES[usize::from(shape)],
                Command::EnvelopePeriod(period) => self.write_pair(ENVELOPE_PERIOD, period),
                Command::Halt => self.is_halted = true,
                Command::Note => return Ok(()),
                Command::End => {
                    player.has_ended = true;
                    return Ok(());
                }
            }
        }
    }

    /// Reads a note and tunes the channel to it.
    fn cue(&mut self, player: &mut Player) -> Result<(), Halt> {
        if player.has_ended || self.is_halted {
            return Ok(());
        }
        self.stage.work(cost::NOTE);
        let note = player.voice.note()?;
        player.has_ended = note.is_none();
        let Some(Note::Pitch(pitch)) = note else { return Ok(()) };
        player.is_cued = true;
        if player.channel == 0 {
            self.stage.write(NOISE_PERIOD, (127 - pitch) / 4);
        }
        if player.channel < CHIP_CHANNELS {
            self.write_pair(
                2 * player.channel,
                PERIODS[usize::from(pitch.saturating_sub(LOWEST_PITCH))],
            );
            if player.volume == ENVELOPED {
                self.stage.write(ENVELOPE_SHAPE, self.shape);
            }
        }
        Ok(())
    }

    fn strike(&mut self, player: &mut Player) {
        if std::mem::take(&mut player.is_cued) {
            self.set_volume(player, player.volume);
        }
    }

    fn set_volume(&mut self, player: &Player, volume: u8) {
        if player.channel < CHIP_CHANNELS {
            self.stage.write(FIRST_VOLUME + player.channel, volume);
        }
    }

    fn write_pair(&mut self, register: u8, value: u16) {
        let [low, high] = value.to_le_bytes();
        self.stage.write(register, low);
        self.stage.write(register + 1, high);
    }
}

/// A crotchet has 24 ticks, and `tempo` of them make a minute.
fn tick_cycles(tempo: u8) -> u64 {
    let steps = (60.0 / 24.0 / f64::from(tempo) / STEP_SECONDS).round() as u64;
    steps * STEP_CYCLES - TICK_ALLOWANCE
}
