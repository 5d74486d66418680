//! The structure of a tokenised line, below the level of the grammar.

use crate::{Keyword, Machine, charset};

/// The codes that give a line its structure.
#[derive(Clone, Copy)]
pub struct Markers {
    pub newline: u8,
    pub number: u8,
    pub quote: u8,
    /// Stands for a quote inside a string, where a doubled quote does not.
    pub quote_image: Option<u8>,
}

impl Markers {
    pub fn of(machine: Machine) -> Self {
        match machine {
            Machine::Zx81 => Self { newline: 118, number: 126, quote: 11, quote_image: Some(192) },
            _ => Self { newline: 13, number: 14, quote: b'"', quote_image: None },
        }
    }
}

/// How many of the bytes after `code` belong to it, outside strings and remarks.
pub fn operand_count(machine: Machine, code: u8) -> usize {
    match (machine, code) {
        _ if code == Markers::of(machine).number => 5,
        (Machine::Zx81, _) => 0,
        (_, 16..=21) => 1,
        (_, 22 | 23) => 2,
        _ => 0,
    }
}

/// What a byte, or the six of a stored number, means where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Keyword(Keyword),
    /// A letter, digit or symbol.
    Character(char),
    Stored([u8; 5]),
    /// A space, a control code or its operand: the ROM passes over it.
    Blank(u8),
    Quote,
    Quoted(u8),
    Remark(u8),
}

/// The parts of a line without its newline, each with its offset.
pub fn parts(machine: Machine, bytes: &[u8]) -> Vec<(usize, Part)> {
    let markers = Markers::of(machine);
    let bytes = bytes.strip_suffix(&[markers.newline]).unwrap_or(bytes);
    let mut parts = Vec::with_capacity(bytes.len());
    let (mut at, mut quoted, mut remark, mut operands) = (0, false, false, 0);
    while let Some((&code, rest)) = bytes[at..].split_first() {
        let part = if remark {
            Part::Remark(code)
        } else if operands > 0 {
            operands -= 1;
            Part::Blank(code)
        } else if code == markers.quote {
            quoted = !quoted;
            Part::Quote
        } else if quoted {
            Part::Quoted(code)
        } else if let Some(value) = rest.first_chunk().filter(|_| code == markers.number) {
            Part::Stored(*value)
        } else if let Some(keyword) = Keyword::from_code(machine, code) {
            remark = keyword == Keyword::Rem;
            Part::Keyword(keyword)
        } else {
            operands = operand_count(machine, code);
            let character = charset::to_char(machine, code);
            if character <= ' ' { Part::Blank(code) } else { Part::Character(character) }
        };
        parts.push((at, part));
        at += if matches!(part, Part::Stored(_)) { 6 } else { 1 };
    }
    parts
}
