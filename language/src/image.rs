//! A program as it stands in the machine's memory when a run starts.

use crate::Machine;

/// One line, tokenised.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    pub number: u16,
    /// What follows the number and the length, with the stored form of each number after its
    /// digits, and with the closing newline code.
    pub bytes: Vec<u8>,
}

/// Bytes that belong at an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub address: u16,
    pub bytes: Vec<u8>,
}

/// A program with everything that was saved along with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub machine: Machine,
    /// In memory order, which on a tape need not be rising.
    pub lines: Vec<Line>,
    /// The variables area in the ROM's layout, without the end marker.
    pub variables: Vec<u8>,
    /// The line to GO TO, keeping the variables. Without one the program starts with RUN.
    pub autostart: Option<u16>,
    /// The rest of the saved memory, at its original addresses: a `.p` file's system variables
    /// and display file, or all of a snapshot's RAM outside the program and its variables.
    pub memory: Vec<Segment>,
}

/// The program area for these lines: number, length and bytes of each.
pub fn join_lines(lines: &[Line]) -> Vec<u8> {
    let mut area = Vec::new();
    for line in lines {
        area.extend(line.number.to_be_bytes());
        area.extend((line.bytes.len() as u16).to_le_bytes());
        area.extend(&line.bytes);
    }
    area
}

/// The lines of a program area, as far as the ROM would follow them. The last is cut short if its
/// length runs past the end.
pub fn split_lines(mut area: &[u8]) -> Vec<Line> {
    let mut lines = Vec::new();
    while let [high @ 0..0x40, low, length_low, length_high, rest @ ..] = area {
        let length = usize::from(u16::from_le_bytes([*length_low, *length_high]));
        let (bytes, after) = rest.split_at(length.min(rest.len()));
        lines.push(Line { number: u16::from_be_bytes([*high, *low]), bytes: bytes.to_vec() });
        area = after;
    }
    lines
}

/// What MERGE makes of two programs: each new line replaces one of the same number, or goes
/// before the first with a higher one.
pub fn merge_lines(old: &[Line], new: &[Line]) -> Vec<Line> {
    let (mut merged, mut place) = (old.to_vec(), 0);
    for line in new {
        place += merged[place..].iter().take_while(|old| old.number < line.number).count();
        let replaced = usize::from(merged.get(place).is_some_and(|old| old.number == line.number));
        merged.splice(place..place + replaced, [line.clone()]);
        place += 1;
    }
    merged
}
