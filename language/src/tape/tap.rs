//! `.tap` files: blocks, each after its length.

use super::Block;
use std::fmt;

/// The file ends inside a block. Blocks are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Truncated {
    pub number: usize,
    pub missing: usize,
}

/// Every block of a file.
pub fn read_tap(bytes: &[u8]) -> Result<Vec<Block>, Truncated> {
    scan_tap(bytes).collect()
}

/// Each block of a file in turn, for a caller that can do without the last.
pub fn scan_tap(mut bytes: &[u8]) -> impl Iterator<Item = Result<Block, Truncated>> {
    let mut number = 0;
    std::iter::from_fn(move || {
        while !bytes.is_empty() {
            let end = match bytes {
                [low, high, ..] => 2 + usize::from(u16::from_le_bytes([*low, *high])),
                _ => 2,
            };
            let Some((entry, rest)) = bytes.split_at_checked(end) else {
                let missing = end - std::mem::take(&mut bytes).len();
                return Some(Err(Truncated { number: number + 1, missing }));
            };
            bytes = rest;
            if let Some(block) = Block::from_recording(&entry[2..]) {
                number += 1;
                return Some(Ok(block));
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

impl fmt::Display for Truncated {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { number, missing } = self;
        let unit = if *missing == 1 { "byte" } else { "bytes" };
        write!(formatter, "the tape is cut short: block {number} lacks {missing} {unit}")
    }
}

impl std::error::Error for Truncated {}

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
        assert_eq!(read_tap(&[4, 0, 0xFF]), Err(Truncated { number: 1, missing: 3 }));
        let damaged = [3, 0, 0xFF, 1, 0];
        assert_eq!(read_tap(&damaged), Ok(vec![Block { error: 0xFE, ..Block::data(vec![1]) }]));
        assert_eq!(write_tap(&read_tap(&damaged).unwrap()).unwrap(), damaged);
    }
}
