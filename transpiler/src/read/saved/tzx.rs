//! `.tzx` files, which describe a tape's sound. Only the bytes matter here.

use super::tape::{Playback, damaged};
use crate::diagnostic::Diagnostic;
use zx2rs_language::Machine;
use zx2rs_language::tape::{Block, Damage};

pub(super) const SIGNATURE: &[u8] = b"ZXTape!\x1A";
const VERSION: [u8; 2] = [1, 20];
const PAUSE_MILLISECONDS: u16 = 1000;

const STANDARD_DATA: u8 = 0x10;
const TURBO_DATA: u8 = 0x11;
const PURE_DATA: u8 = 0x14;
const DIRECT_RECORDING: u8 = 0x15;
const CSW_RECORDING: u8 = 0x18;
const GENERALISED_DATA: u8 = 0x19;
const HARDWARE: u8 = 0x33;

/// The entries of a hardware block that say "uses the special features of this computer".
const MACHINES: [(Machine, [u8; 3]); 2] =
    [(Machine::Spectrum128, [0, 3, 1]), (Machine::Ts2068, [0, 7, 1])];

pub(super) fn read(bytes: &[u8]) -> Result<Playback, Diagnostic> {
    let mut rest = bytes
        .strip_prefix(SIGNATURE)
        .and_then(|rest| rest.get(VERSION.len()..))
        .ok_or_else(|| {
            Diagnostic::error(
                "this is not a TZX tape: it does not start with \"ZXTape!\" and a version",
            )
        })?;
    let mut playback = Playback::default();
    let mut number = 0;
    while let Some(&id) = rest.split_off_first() {
        number += 1;
        let data = take_data(id, &mut rest).ok_or_else(|| {
            Diagnostic::error(format!(
                "the tape is cut short or damaged: block {number} runs past its end"
            ))
        })?;
        match id {
            STANDARD_DATA | TURBO_DATA | PURE_DATA => match Block::from_recording(number, data) {
                // A custom loader need not use the ROM's checksum.
                Some(Err(Damage::Checksum { block, .. }))
                    if id != STANDARD_DATA
                        || ![Block::HEADER_FLAG, Block::DATA_FLAG].contains(&block.flag) =>
                {
                    playback.blocks.push(block);
                }
                block => {
                    playback.blocks.extend(block.transpose().map_err(|damage| damaged(&damage))?)
                }
            },
            GENERALISED_DATA => match zx81_recording(data) {
                Some(program) => playback.zx81_programs.push(program.to_vec()),
                None => playback.unreadable += 1,
            },
            HARDWARE => {
                let is_listed =
                    |(_, entry): &&(Machine, [u8; 3])| data.as_chunks().0.contains(entry);
                playback.machine = MACHINES.iter().find(is_listed).map(|(machine, _)| *machine);
            }
            DIRECT_RECORDING | CSW_RECORDING => playback.unreadable += 1,
            _ => {}
        }
    }
    Ok(playback)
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
        0x20 | 0x23 | 0x24 => (2, 0, 0),
        0x21 | 0x30 => (0, 1, 1),
        0x22 | 0x25 | 0x27 => (0, 0, 0),
        0x26 => (0, 2, 2),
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
    let count = little_endian(rest.split_off(..width)?);
    rest.split_off(..count.checked_mul(unit)?)
}

/// The ZX81 records with no pilot tone, and with four pulses for a 0 and nine for a 1.
fn zx81_recording(data: &[u8]) -> Option<&[u8]> {
    let (head, rest) = data.split_at_checked(14)?;
    let (pilot_symbols, bits) = (little_endian(&head[2..6]), little_endian(&head[8..12]));
    let (half_pulses, alphabet) = (usize::from(head[12]), head[13]);
    let stream = rest.get(2 * (1 + 2 * half_pulses)..)?.get(..bits / 8);
    stream.filter(|_| pilot_symbols == 0 && alphabet == 2 && half_pulses >= 17)
}

fn little_endian(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte))
}
