//! The five-byte forms that the ROM hides in a line as it accepts it.

use super::codes::{Markers, Part, parts};
use zx2rs_language::number::{self, Number};
use zx2rs_language::{Keyword, Machine};

/// Who turned a program's digits into stored forms, for they differ in the last bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    /// This machine's ROM. Many TS2068 programs were typed in on a Spectrum.
    Rom(Machine),
    /// A tool on a modern computer, which takes the nearest value.
    Nearest,
}

impl Rounding {
    /// The name that `#!numbers` takes.
    pub fn id(self) -> &'static str {
        match self {
            Self::Rom(machine) => machine.id(),
            Self::Nearest => "nearest",
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Machine::ALL.into_iter().map(Self::Rom).chain([Self::Nearest])
    }
}

/// A place where the ROM puts a stored form.
pub(crate) struct Slot {
    /// The offset before which it goes, or at which the line already has one.
    pub offset: usize,
    pub bytes: [u8; 5],
    pub role: Role,
    pub is_filled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Literal,
    /// Room for the argument of a DEF FN.
    Parameter,
}

/// The slots of a line, in order. A malformed or overlarge literal gets none.
pub(crate) fn slots(machine: Machine, rounding: Rounding, bytes: &[u8]) -> Vec<Slot> {
    let parts = parts(machine, bytes);
    let end = bytes.len() - usize::from(bytes.last() == Some(&Markers::of(machine).newline));
    let slot = |index: usize, bytes, role| {
        let next = parts.get(index);
        let is_filled = matches!(next, Some((_, Part::Stored(_))));
        Slot { offset: next.map_or(end, |(offset, _)| *offset), bytes, role, is_filled }
    };
    let (mut slots, mut index) = (Vec::new(), 0);
    let (mut in_name, mut in_definition) = (false, false);
    while let Some(&(_, part)) = parts.get(index) {
        index += 1;
        match part {
            Part::Blank(_) => continue,
            Part::Character('0'..='9') if in_name => continue,
            Part::Character('0'..='9' | '.') | Part::Keyword(Keyword::Bin) => {
                let mut digits = Digits { parts: &parts, index: index - 1, text: Vec::new() };
                let stored = digits.read(machine, rounding);
                index = digits.index;
                slots.extend(stored.map(|stored| slot(index, stored, Role::Literal)));
            }
            Part::Keyword(Keyword::DefFn) => in_definition = true,
            Part::Character(')' | '=' | ':') => in_definition = false,
            Part::Character('a'..='z' | 'A'..='Z' | '$') if in_definition => {
                let is_significant =
                    |part: &Part| !matches!(part, Part::Blank(_) | Part::Stored(_));
                let next = parts[index..].iter().map(|(_, part)| *part).find(is_significant);
                if matches!(next, Some(Part::Character(',' | ')'))) {
                    slots.push(slot(index, leftovers(bytes, &parts[index - 1..]), Role::Parameter));
                }
            }
            _ => {}
        }
        in_name = matches!(part, Part::Character(letter) if letter.is_ascii_alphabetic());
    }
    slots
}

/// The ROM opens a parameter's room by moving the rest of the line, and does not clear it.
fn leftovers(bytes: &[u8], from_parameter: &[(usize, Part)]) -> [u8; 5] {
    let typed = from_parameter.iter().filter(|(_, part)| !matches!(part, Part::Stored(_)));
    let mut old = typed.map(|(offset, _)| bytes[*offset]).chain([13, 128]);
    let [parameter, _, a, b, c, d] = std::array::from_fn(|_| old.next().unwrap_or(0));
    [a, b, c, d, parameter]
}

struct Digits<'a> {
    parts: &'a [(usize, Part)],
    index: usize,
    text: Vec<u8>,
}

impl Digits<'_> {
    fn read(&mut self, machine: Machine, rounding: Rounding) -> Option<[u8; 5]> {
        const DECIMAL: &str = "0123456789";
        let store = |value: Number| (!value.is_fault()).then(|| value.to_bytes_on(machine));
        if self.parts[self.index].1 == Part::Keyword(Keyword::Bin) {
            self.advance();
            while self.take("01") {}
            return store(number::parse_binary(&self.text));
        }
        while self.take(DECIMAL) {}
        self.take(".");
        while self.take(DECIMAL) {}
        let mut is_well_formed = self.text != b".";
        if self.take("eE") {
            self.take("+-");
            is_well_formed &= self.take(DECIMAL);
            while self.take(DECIMAL) {}
        }
        match rounding {
            _ if !is_well_formed => None,
            Rounding::Rom(typed_on) => store(number::parse_on(typed_on, &self.text)),
            Rounding::Nearest => parse_stored(machine, str::from_utf8(&self.text).ok()?),
        }
    }

    fn take(&mut self, choices: &str) -> bool {
        match self.parts.get(self.index) {
            Some(&(_, Part::Character(character))) if choices.contains(character) => {
                self.text.push(character as u8);
                self.advance();
                true
            }
            _ => false,
        }
    }

    fn advance(&mut self) {
        self.index += 1;
        while let Some((_, Part::Blank(_))) = self.parts.get(self.index) {
            self.index += 1;
        }
    }
}

pub(crate) fn value_of(stored: [u8; 5]) -> f64 {
    Number::from_bytes(stored).to_f64()
}

/// A stored form from the way a listing gives it: `0x` and ten hex digits, or a decimal, which is
/// rounded to the nearest value as the ROM's own reading is not.
pub(crate) fn parse_stored(machine: Machine, text: &str) -> Option<[u8; 5]> {
    if let Some(hex) = text.strip_prefix("0x") {
        let all = u64::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 10)?;
        return all.to_be_bytes().last_chunk().copied();
    }
    let value = text.parse::<f64>().ok().filter(|value| value.is_finite())?;
    if value.fract() == 0.0 && value.abs() <= 65_535.0 {
        return Some(Number::whole(value as i32).to_bytes_on(machine));
    }
    // Rounding away the 21 spare bits of the mantissa may carry into the exponent, as it should.
    let rounded = (value.abs().to_bits() + (1 << 20)) >> 21;
    let Some(exponent @ 1..) = (rounded >> 31).checked_sub(1022 - 128) else { return Some([0; 5]) };
    let [a, b, c, d] = (rounded as u32 & 0x7FFF_FFFF | u32::from(value < 0.0) << 31).to_be_bytes();
    Some([exponent.try_into().ok()?, a, b, c, d])
}

/// The shortest text from which [`parse_stored`] gives these bytes.
pub(crate) fn format_stored(machine: Machine, stored: [u8; 5]) -> String {
    let value = value_of(stored);
    let decimals = (0..12).filter_map(|places| {
        let rounded: f64 = format!("{value:.places$e}").parse().ok()?;
        let is_moderate = rounded == 0.0 || (1e-5..1e12).contains(&rounded.abs());
        Some(if is_moderate { format!("{rounded}") } else { format!("{rounded:e}") })
    });
    let mut decimals = std::iter::once(format!("{}", value as i32)).chain(decimals);
    decimals.find(|text| parse_stored(machine, text) == Some(stored)).unwrap_or_else(|| {
        format!("0x{:010X}", stored.iter().fold(0, |all, &byte| all << 8 | u64::from(byte)))
    })
}
