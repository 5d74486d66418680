//! `.tap` files: blocks, each after its length.

use super::Block;
use std::fmt;

/// What is wrong with a block. Blocks are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Damage {
    /// The file ends inside the block.
    Truncated { number: usize, missing: usize },
    /// The block is whole, but its checksum disagrees with its bytes.
    Checksum { number: usize, block: Block },
}

impl Block {
    /// The block with this flag, payload and checksum, unless it is too short to have them.
    pub fn from_recording(number: usize, recording: &[u8]) -> Option<Result<Self, Damage>> {
        let [flag, payload @ .., checksum] = recording else { return None };
        let block = Self { flag: *flag, payload: payload.to_vec() };
        let is_sound = block.checksum() == *checksum;
        Some(if is_sound { Ok(block) } else { Err(Damage::Checksum { number, block }) })
    }
}

/// Every block of a file, or the first damage.
pub fn read_tap(bytes: &[u8]) -> Result<Vec<Block>, Damage> {
    scan_tap(bytes).collect()
}

/// Each block of a file in turn, for a caller that can do without the damaged ones.
pub fn scan_tap(mut bytes: &[u8]) -> impl Iterator<Item = Result<Block, Damage>> {
    let mut number = 0;
    std::iter::from_fn(move || {
        while !bytes.is_empty() {
            let end = match bytes {
                [low, high, ..] => 2 + usize::from(u16::from_le_bytes([*low, *high])),
                _ => 2,
            };
            let Some((entry, rest)) = bytes.split_at_checked(end) else {
                let missing = end - std::mem::take(&mut bytes).len();
                return Some(Err(Damage::Truncated { number: number + 1, missing }));
            };
            bytes = rest;
            if let Some(block) = Block::from_recording(number + 1, &entry[2..]) {
                number += 1;
                return Some(block);
            }
        }
        None
    })
}

/// The file for these blocks, unless one is longer than [`Block::MAX_PAYLOAD`].
pub fn write_tap(blocks: &[Block]) -> Option<Vec<u8>> {
    let mut file = Vec::new();
    for block in blocks {
        let recording = block.recording();
        file.extend(u16::try_from(recording.len()).ok()?.to_le_bytes());
        file.extend(recording);
    }
    Some(file)
}

impl fmt::Display for Damage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated { number, missing } => {
                let unit = if *missing == 1 { "byte" } else { "bytes" };
                write!(formatter, "the tape is cut short: block {number} lacks {missing} {unit}")
            }
            Self::Checksum { number, .. } => {
                write!(formatter, "the tape is damaged: block {number} has a wrong checksum")
            }
        }
    }
}

impl std::error::Error for Damage {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_its_length_flag_payload_and_checksum() {
        let blocks = [Block::data(vec![1, 2])];
        assert_eq!(write_tap(&blocks).unwrap(), [4, 0, 0xFF, 1, 2, 0xFC]);
        assert_eq!(read_tap(&[4, 0, 0xFF, 1, 2, 0xFC]).unwrap(), blocks);
        assert_eq!(write_tap(&[Block::data(vec![0; 65_534])]), None);
    }

    #[test]
    fn damage_is_named() {
        assert_eq!(read_tap(&[4, 0, 0xFF]), Err(Damage::Truncated { number: 1, missing: 3 }));
        let block = Block::data(vec![1]);
        assert_eq!(read_tap(&[3, 0, 0xFF, 1, 0]), Err(Damage::Checksum { number: 1, block }));
    }
}
