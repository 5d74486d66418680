//! `.pzx` files, which describe a tape as pulses. Only the blocks of data matter here.

use super::tape::Playback;
use super::{little_endian, take_chunk, take_number};
use crate::diagnostic::Diagnostic;

/// The rest of the count of bits is the level that the signal starts at.
const BITS: usize = 0x7FFF_FFFF;

pub(super) fn play(mut rest: &[u8], playback: &mut Playback) -> Result<(), Diagnostic> {
    match rest {
        [b'P', b'Z', b'X', b'T', _, _, _, _, 1, ..] => {}
        [b'P', b'Z', b'X', b'T', _, _, _, _, major, ..] => {
            return Err(Diagnostic::error(format!(
                "this PZX tape is of version {major}, and only 1 is known"
            )));
        }
        _ => {
            return Err(Diagnostic::error(
                "this is not a PZX tape: it does not start with \"PZXT\" and a version",
            ));
        }
    }
    let mut number = 0;
    while !rest.is_empty() {
        number += 1;
        let heard = take_chunk(&mut rest).and_then(|(name, body)| {
            if name == b"DATA" { hear(number, body, playback) } else { Some(()) }
        });
        if heard.is_none() {
            playback.damage.push(format!(
                "the tape is cut short or damaged: block {number} runs past its end"
            ));
            break;
        }
    }
    Ok(())
}

fn hear(number: usize, mut body: &[u8], playback: &mut Playback) -> Option<()> {
    let (bits, _tail) = (take_number(&mut body, 4)? & BITS, take_number(&mut body, 2)?);
    let counts = [take_number(&mut body, 1)?, take_number(&mut body, 1)?];
    let [zero, one] = counts.map(|count| {
        Some(Vec::from_iter(body.split_off(..2 * count)?.chunks(2).map(little_endian)))
    });
    playback.hear_pulses(number, [&zero?, &one?], body.get(..bits / 8)?);
    Some(())
}
