//! `.tzx` files, which describe a tape's sound. Only the bytes matter here.

use super::tape::Playback;
use super::{little_endian, take_number};
use crate::diagnostic::Diagnostic;
use crate::read::format::MAX_FILE_MEGABYTES;
use std::collections::HashSet;
use zx2rs_language::Machine;
use zx2rs_language::tape::Block;

pub(super) const SIGNATURE: &[u8] = b"ZXTape!\x1A";
const VERSION: [u8; 2] = [1, 20];
const PAUSE_MILLISECONDS: u16 = 1000;

const STANDARD_DATA: u8 = 0x10;
const TURBO_DATA: u8 = 0x11;
const PURE_DATA: u8 = 0x14;
const DIRECT_RECORDING: u8 = 0x15;
const CSW_RECORDING: u8 = 0x18;
const GENERALISED_DATA: u8 = 0x19;
const JUMP: u8 = 0x23;
const LOOP_START: u8 = 0x24;
const LOOP_END: u8 = 0x25;
const CALLS: u8 = 0x26;
const RETURN: u8 = 0x27;
const HARDWARE: u8 = 0x33;

/// The entries of a hardware block that say "uses the special features of this computer".
const MACHINES: [(Machine, [u8; 3]); 2] =
    [(Machine::Spectrum128, [0, 3, 1]), (Machine::Ts2068, [0, 7, 1])];

pub(super) fn play(bytes: &[u8], playback: &mut Playback) -> Result<(), Diagnostic> {
    let mut rest = bytes
        .strip_prefix(SIGNATURE)
        .and_then(|rest| rest.get(VERSION.len()..))
        .ok_or_else(|| {
            Diagnostic::error(
                "this is not a TZX tape: it does not start with \"ZXTape!\" and a version",
            )
        })?;
    let mut blocks = Vec::new();
    while let Some(&id) = rest.split_off_first() {
        match take_data(id, &mut rest) {
            Some(data) => blocks.push((id, data)),
            None => {
                playback.damage.push(format!(
                    "the tape is cut short or damaged: block {} runs past its end",
                    blocks.len() + 1
                ));
                break;
            }
        }
    }

    let (mut route, mut room) = (Route::default(), MAX_FILE_MEGABYTES << 20);
    while let Some(&(id, data)) = blocks.get(route.place) {
        let number = route.place + 1;
        room = room.checked_sub(1 + data.len()).ok_or_else(|| {
Diagnostic::error(format!("with its loops and calls, the tape is longer than the limit of {MAX_FILE_MEGABYTES} MB"))
})?;
        match id {
            STANDARD_DATA | TURBO_DATA | PURE_DATA => playback.hear(number, data),
            // One with no data is only a pilot tone.
            GENERALISED_DATA if data.get(8..12) == Some(&[0; 4]) => {}
            GENERALISED_DATA => {
                let heard = generalised(data)
                    .map(|([zero, one], bytes)| playback.hear_pulses(number, [&zero, &one], bytes));
                if heard.is_none() {
                    match early_zx81_recording(data) {
                        Some(recording) => playback.zx81_programs.push(recording.to_vec()),
                        None => playback.unreadable += 1,
                    }
                }
            }
            HARDWARE => {
                let is_listed =
                    |(_, entry): &&(Machine, [u8; 3])| data.as_chunks().0.contains(entry);
                playback.machine = MACHINES.iter().find(is_listed).map(|(machine, _)| *machine);
            }
            DIRECT_RECORDING | CSW_RECORDING => playback.unreadable += 1,
            _ => {}
        }
        match route.after(id, data) {
            Some(next) if next <= blocks.len() || next == Route::END => route.place = next,
            _ => {
                playback.damage.push(format!(
                    "the tape is damaged: block {number} leads to a block that is not there"
                ));
                break;
            }
        }
    }
    Ok(())
}

/// The order in which the blocks are played.
#[derive(Default)]
struct Route<'a> {
    place: usize,
    /// The first block of a loop, and how many more times it is played.
    repeats: Option<(usize, usize)>,
    /// A block of calls, and the distances of those that are still to be made.
    calls: Option<(usize, &'a [u8])>,
    /// A tape that jumps back for a second time would play for ever, so it ends there.
    jumps_back: HashSet<usize>,
}

impl<'a> Route<'a> {
    const END: usize = usize::MAX;

    fn after(&mut self, id: u8, data: &'a [u8]) -> Option<usize> {
        let leap = |from: usize, distance: usize| from.checked_add_signed((distance as i16).into());
        match (id, &mut self.repeats) {
            (JUMP, _) => {
                let next = leap(self.place, little_endian(data))?;
                return Some(if next <= self.place && !self.jumps_back.insert(self.place) {
                    Self::END
                } else {
                    next
                });
            }
            (LOOP_START, _) => {
                self.repeats = Some((self.place + 1, little_endian(data).saturating_sub(1)))
            }
            (LOOP_END, Some((first, more @ 1..))) => {
                *more -= 1;
                return Some(*first);
            }
            (CALLS, _) => self.calls = Some((self.place, data)),
            _ => {}
        }
        match self.calls.take_if(|_| matches!(id, CALLS | RETURN)) {
            Some((caller, mut rest)) => {
                take_number(&mut rest, 2).map_or(Some(caller + 1), |distance| {
                    self.calls = Some((caller, rest));
                    leap(caller, distance)
                })
            }
            None => Some(self.place + 1),
        }
    }
}

/// The file for these blocks, unless one is too long for it.
pub(crate) fn write(machine: Machine, blocks: &[Block]) -> Option<Vec<u8>> {
    let mut file = [SIGNATURE, &VERSION].concat();
    if let Some((_, entry)) = MACHINES.iter().find(|(known, _)| *known == machine) {
        file.extend([HARDWARE, 1]);
        file.extend(entry);
    }
    for block in blocks {
        let recording = block.recording();
        file.push(STANDARD_DATA);
        file.extend(PAUSE_MILLISECONDS.to_le_bytes());
        file.extend(u16::try_from(recording.len()).ok()?.to_le_bytes());
        file.extend(recording);
    }
    Some(file)
}

/// Passes a block, and gives the part of it whose length varies.
fn take_data<'a>(id: u8, rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    // The bytes before the count, the bytes of the count, and the bytes of each thing counted.
    let (fixed, width, unit) = match id {
        STANDARD_DATA => (2, 2, 1),
        TURBO_DATA => (15, 3, 1),
        0x12 => (4, 0, 0),
        0x13 => (0, 1, 2),
        PURE_DATA => (7, 3, 1),
        DIRECT_RECORDING => (5, 3, 1),
        0x20 => (2, 0, 0),
        JUMP | LOOP_START => return rest.split_off(..2),
        0x21 | 0x30 => (0, 1, 1),
        0x22 | LOOP_END | RETURN => (0, 0, 0),
        CALLS => (0, 2, 2),
        0x28 | 0x32 => (0, 2, 1),
        0x31 => (1, 1, 1),
        HARDWARE => (0, 1, 3),
        0x34 => (8, 0, 0),
        0x35 => (16, 4, 1),
        0x40 => (1, 3, 1),
        0x5A => (9, 0, 0),
        _ => (0, 4, 1),
    };
    rest.split_off(..fixed)?;
    let count = take_number(rest, width)?;
    rest.split_off(..count.checked_mul(unit)?)
}

/// The pulses of the two symbols of a generalised block, and its bytes.
fn generalised(mut data: &[u8]) -> Option<([Vec<usize>; 2], &[u8])> {
    let [_pause, pilot_runs, pilot_pulses, pilot_symbols, bits, pulses, symbols] =
        [2, 4, 1, 1, 4, 1, 1].map(|width| take_number(&mut data, width));
    // A count of 0 symbols means 256, and each has a byte of flags before its pulses.
    if pilot_runs? > 0 {
        let table = ((pilot_symbols? + 255) % 256 + 1) * (1 + 2 * pilot_pulses?);
        data.split_off(..pilot_runs?.checked_mul(3)?.checked_add(table)?)?;
    }
    let mut train = || {
        Some(Vec::from_iter(data.split_off(..1 + 2 * pulses?)?[1..].chunks(2).map(little_endian)))
    };
    let trains = [train()?, train()?];
    (symbols? == 2).then_some((trains, data.get(..bits? / 8)?))
}

/// EightyOne once wrote the block in a draft's layout: flags, a pilot tone of nothing, a table of two
/// symbols, the bits in the last byte, and a pause.
fn early_zx81_recording(data: &[u8]) -> Option<&[u8]> {
    let [0 | 1, 0, 0, 0, 0, 0, pulses, 2, rest @ ..] = data else { return None };
    rest.get(4 * usize::from(*pulses) + 3..)
}
