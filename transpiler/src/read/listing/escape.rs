//! The escapes of every notation. Those that conflict with none are understood in all.

use super::Notation;
use super::vocabulary::{Vocabulary, digit_count};
use crate::read::codes::{CONTROLS, FIRST_CONTROL, INVERSE, Markers, operand_count};
use crate::read::literals::{Rounding, parse_stored};
use zx2rs_language::{Keyword, Machine, charset};

/// At the start of a line: the rest is its exact bytes, with no keywords, numbers or newline added.
pub(crate) const RAW_MARK: &str = "\\{RAW}";

/// A column of a block graphic: blank, top, bottom, both.
const COLUMNS: &[u8; 4] = b" '.:";
const FIRST_BLOCK: u8 = 128;
const FIRST_GRAPHIC: u8 = 144;
const POUND: char = '£';
/// The ZX81's greys, as ZXText2P and zmakebas write them.
const GREYS: [(u8, &str, &str); 6] = [
    (8, "##", "!:"),
    (9, ",,", "!."),
    (10, "~~", "!'"),
    (136, "@@", "|:"),
    (137, ";;", "|."),
    (138, "!!", "|'"),
];
const MAX_BRACED_LENGTH: usize = 256;

/// What a listing's text means.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub machine: Machine,
    pub notation: Notation,
    pub rounding: Rounding,
}

pub(super) enum Escape {
    Codes {
        length: usize,
        codes: Vec<u8>,
    },
    /// Braces after a backslash, around something that makes no sense.
    Invalid {
        length: usize,
    },
    /// A backslash before something that is no escape.
    Stray,
}

fn single(length: usize, code: u8) -> Escape {
    Escape::Codes { length, codes: vec![code] }
}

impl Dialect {
    pub fn new(machine: Machine, notation: Notation) -> Self {
        Self { machine, notation, rounding: Rounding::Rom(machine) }
    }

    /// The escape that `text` starts with.
    pub fn escape(self, text: &str) -> Option<Escape> {
        let is_zx81 = self.machine == Machine::Zx81;
        match (text.as_bytes().first()?, self.notation) {
            (b'%', _) if is_zx81 => {
                let character = text[1..].chars().next()?;
                Some(single(
                    1 + character.len_utf8(),
                    self.character(character.to_ascii_uppercase())? | INVERSE,
                ))
            }
            (b'[', _) if is_zx81 => zx81_brackets(text),
            (b'{', Notation::Bas2tap) => {
                bas2tap_sequence(text).map(|(length, codes)| Escape::Codes { length, codes })
            }
            (_, Notation::Bas2tap | Notation::Plain) => None,
            (b'\\', _) if text.starts_with("\\{") => Some(self.braced(text)),
            (b'\\', _) if is_zx81 => Some(self.zx81_backslash(text).unwrap_or(Escape::Stray)),
            (b'\\', _) => Some(spectrum_backslash(text).unwrap_or(Escape::Stray)),
            _ => None,
        }
    }

    /// The code for a character of a string or a remark.
    pub fn character(self, character: char) -> Option<u8> {
        let code = |character| charset::from_char(self.machine, character);
        match (self.machine, self.notation, character) {
            (Machine::Zx81, Notation::Zmakebas, 'a'..='z') => Some(code(character)? | INVERSE),
            (Machine::Zx81, Notation::Zmakebas, '`') => Markers::of(self.machine).quote_image,
            (Machine::Zx81, _, '#') => code(POUND),
            (Machine::Zx81, _, '░' | '▓') => code('▒'),
            (Machine::Zx81, _, '🅐'..='🅩') => {
                Some(code('🅰')? + (u32::from(character) - u32::from('🅐')) as u8)
            }
            (_, Notation::Bas2tap, '\t') => Some(6),
            _ => code(character),
        }
    }

    fn braced(self, text: &str) -> Escape {
        let Some(end) = text.bytes().take(MAX_BRACED_LENGTH).position(|byte| byte == b'}') else {
            return Escape::Stray;
        };
        let (inside, length) = (text[2..end].trim(), end + 1);
        let markers = Markers::of(self.machine);
        let codes = match inside.split_once(' ') {
            Some(("NUMBER", value)) => parse_stored(self.machine, value.trim())
                .map(|stored| [&[markers.number], &stored[..]].concat()),
            _ if matches!(inside, "ENTER" | "NEWLINE") => Some(vec![markers.newline]),
            _ => c_number(inside)
                .map(|code| vec![code])
                .or_else(|| named_control(inside))
                .or_else(|| basin_controls(inside)),
        };
        codes.map_or(Escape::Invalid { length }, |codes| Escape::Codes { length, codes })
    }

    fn zx81_backslash(self, text: &str) -> Option<Escape> {
        let code = |character| charset::from_char(Machine::Zx81, character);
        let after = &text[1..];
        let is_zmakebas = self.notation == Notation::Zmakebas;
        let grey = GREYS.iter().find(|(_, own, other)| {
            after.starts_with(other) || !is_zmakebas && after.starts_with(own)
        });
        if let Some((grey, ..)) = grey {
            return Some(single(3, *grey));
        }
        if let Some((length, block)) = block(after.as_bytes()) {
            return Some(single(length, zx81_block(block)?));
        }
        Some(single(
            2,
            match after.chars().next()? {
                '"' if !is_zmakebas => Markers::of(Machine::Zx81).quote_image?,
                '\\' => code(POUND)?,
                '@' => code(POUND)? | INVERSE,
                letter @ ('a'..='u' | 'A'..='U') if is_zmakebas => graphic(letter as u8),
                symbol if symbol.is_ascii() && !symbol.is_ascii_alphabetic() => {
                    code(symbol)? | INVERSE
                }
                _ => return None,
            },
        ))
    }
}

fn spectrum_backslash(text: &str) -> Option<Escape> {
    let after = &text[1..];
    if let Some((length, code)) = block(after.as_bytes()) {
        return Some(single(length, code));
    }
    Some(match *after.as_bytes() {
        [b'*', ..] => single(2, 127),
        [code @ (b'\\' | b'@' | b'`'), ..] => single(2, code),
        [letter @ (b'a'..=b'u' | b'A'..=b'U'), ..] => single(2, graphic(letter)),
        [b'#', b'0'..=b'9', ..] => single(5, after.get(1..4)?.parse().ok()?),
        _ => return None,
    })
}

fn graphic(letter: u8) -> u8 {
    FIRST_GRAPHIC + (letter.to_ascii_lowercase() - b'a')
}

/// The length of the escape and the Spectrum's code, for what follows a backslash.
fn block(after: &[u8]) -> Option<(usize, u8)> {
    let bits = |column: &u8| Some([0, 1, 4, 5][COLUMNS.iter().position(|name| name == column)?]);
    // Editors trim spaces from the end of a line, and web pages fold two into one.
    let (length, left, right) = match after {
        [] => (1, 0, 0),
        [left] => (2, bits(left)?, 0),
        [b' ', right, ..] if bits(right).is_none() => (2, 0, 0),
        [left, right, ..] => (3, bits(left)?, bits(right)?),
    };
    Some((length, FIRST_BLOCK + (left << 1 | right)))
}

fn zx81_block(spectrum_code: u8) -> Option<u8> {
    let shape = if spectrum_code == FIRST_BLOCK {
        ' '
    } else {
        charset::to_char(Machine::Spectrum48, spectrum_code)
    };
    charset::from_char(Machine::Zx81, shape)
}

/// `[PRINT]` is a keyword, `[200]` a code, and `[HELLO]` is how magazines write inverse letters.
fn zx81_brackets(text: &str) -> Option<Escape> {
    let end = text.bytes().take(MAX_BRACED_LENGTH).position(|byte| byte == b']')?;
    let inside = &text[1..end];
    let keyword = Vocabulary(Some(Machine::Zx81))
        .prefixes(inside.as_bytes())
        .find(|found| found.length == inside.len());
    let code = keyword.and_then(|found| found.keyword.code(Machine::Zx81));
    let codes = match code.or(inside.parse().ok().filter(|&code| code >= 64)) {
        Some(code) => vec![code],
        None if inside.contains('"') => return None,
        None => inside
            .chars()
            .map(|c| Some(charset::from_char(Machine::Zx81, c)? | INVERSE))
            .collect::<Option<_>>()?,
    };
    Some(Escape::Codes { length: end + 1, codes })
}

/// The length and the codes of the bas2tap sequence that `text` starts with.
pub(super) fn bas2tap_sequence(text: &str) -> Option<(usize, Vec<u8>)> {
    let end = text.bytes().take(MAX_BRACED_LENGTH).position(|byte| byte == b'}')?;
    let inside = text[1..end].to_ascii_uppercase();
    let code = match *inside.as_bytes() {
        [letter @ b'A'..=b'U'] => graphic(letter),
        [b'-', key @ b'1'..=b'8'] => FIRST_BLOCK + (key - b'0') % 8,
        [b'+', key @ b'1'..=b'8'] => FIRST_BLOCK + 15 - (key - b'0') % 8,
        [_, _] => u8::from_str_radix(&inside, 16).ok()?,
        _ if inside == "(C)" => 127,
        _ if inside == "CODE" => Keyword::Code.code(Machine::Spectrum48)?,
        _ if inside == "CAT" => Keyword::Cat.code(Machine::Spectrum48)?,
        _ => return Some((end + 1, named_control(&inside)?)),
    };
    Some((end + 1, vec![code]))
}

/// A byte as C writes it: decimal, `0x` hexadecimal, or octal after a zero.
fn c_number(text: &str) -> Option<u8> {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => u8::from_str_radix(&text[2..], 16).ok(),
        [b'0', _, ..] => u8::from_str_radix(text, 8).ok(),
        _ => text.parse().ok(),
    }
}

/// `INK 2` or `AT 3,4`.
fn named_control(text: &str) -> Option<Vec<u8>> {
    let (name, operands) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    let code =
        FIRST_CONTROL + CONTROLS.iter().position(|known| known.eq_ignore_ascii_case(name))? as u8;
    let operands: Vec<u8> =
        operands.split(',').map(|operand| operand.trim().parse().ok()).collect::<Option<_>>()?;
    (operands.len() == operand_count(Machine::Spectrum48, code))
        .then(|| [vec![code], operands].concat())
}

/// A run such as `i2p6vi`.
fn basin_controls(mut text: &str) -> Option<Vec<u8>> {
    let mut codes = Vec::new();
    while let Some((letter, rest)) = text.split_at_checked(1) {
        let code = FIRST_CONTROL + "ipfbvoat".find(letter)? as u8;
        codes.push(code);
        text = rest;
        if letter == "v" {
            let (state, rest) = text.split_at_checked(1)?;
            codes.push("ni".find(state)? as u8);
            text = rest;
            continue;
        }
        // BASin stores only one byte for TAB, though the ROM reads two.
        for _ in 0..if letter == "a" { 2 } else { 1 } {
            text = text.trim_start_matches(',');
            let (digits, rest) = text.split_at(digit_count(text.as_bytes()));
            codes.push(digits.parse().ok()?);
            text = rest;
        }
    }
    Some(codes).filter(|codes| !codes.is_empty() && text.is_empty())
}

/// How the machine's usual notation writes a code, if it has a way of its own for it.
pub(crate) fn escape_for(machine: Machine, code: u8) -> Option<String> {
    let columns = |block: u8| {
        let column = |bits: u8| char::from(COLUMNS[usize::from(bits & 1 | bits >> 1 & 2)]);
        format!("\\{}{}", column(block >> 1), column(block))
    };
    match (machine, code) {
        (Machine::Zx81, 1..=7 | 128..=135) => {
            (FIRST_BLOCK..FIRST_GRAPHIC).find(|&block| zx81_block(block) == Some(code)).map(columns)
        }
        (Machine::Zx81, 12) => Some("#".into()),
        (Machine::Zx81, 192) => Some("\\\"".into()),
        (Machine::Zx81, _) => {
            GREYS.iter().find(|grey| grey.0 == code).map(|grey| format!("\\{}", grey.1))
        }
        (_, b'\\') => Some("\\\\".into()),
        (_, 96) => Some("`".into()),
        (_, 127) => Some("\\*".into()),
        (_, FIRST_BLOCK..FIRST_GRAPHIC) => Some(columns(code)),
        (_, FIRST_GRAPHIC..=164) => Some(format!("\\{}", char::from(code - FIRST_GRAPHIC + b'a'))),
        _ => None,
    }
}
