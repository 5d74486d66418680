//! The keys of a modern keyboard, and what they press on the machine's.

use super::{Edit, Keys};
use zx2rs_language::{Machine, Steering};

/// A key as a person or a script presses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Never a control character.
    Character(char),
    Enter,
    Backspace,
    Delete,
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    /// A gamepad's button.
    Fire,
    CapsShift,
    SymbolShift,
}

const CAPS_SHIFT: u8 = b'^';
const SYMBOL_SHIFT: u8 = b'.';
/// The ZX81 has its full stop where the Spectrum has SYMBOL SHIFT.
const HALF_ROWS: [&[u8; 5]; 8] =
    [b"^zxcv", b"asdfg", b"qwert", b"12345", b"09876", b"poiuy", b"\rlkjh", b" .mnb"];

/// Each symbol, above the key that types it with a shift.
const SPECTRUM_SYMBOLS: (&str, &[u8]) =
    ("!@#$%&'()_<>;\"^-+=:£?/*,.", b"1234567890rtophjklzxcvbnm");
const ZX81_SYMBOLS: (&str, &[u8]) = ("\")($=+-:;?/*<>,£", b"poiulkjzxcvbnm. ");

impl Key {
    /// The key that types `character`, if any does.
    pub fn typing(character: char) -> Option<Self> {
        match character {
            '\n' | '\r' => Some(Self::Enter),
            _ if character.is_control() => None,
            _ => Some(Self::Character(character)),
        }
    }

    /// The key that a program which reads the keyboard finds in place of an arrow or of fire.
    pub fn steered(self, steering: Steering) -> Self {
        let replacement = match self {
            Self::Up => steering.up,
            Self::Down => steering.down,
            Self::Left => steering.left,
            Self::Right => steering.right,
            Self::Fire => steering.fire,
            _ => None,
        };
        replacement.map_or(self, Self::Character)
    }

    /// What INKEY$ reads while the key is down.
    pub fn character(self) -> Option<char> {
        match self {
            Self::Character(character) => Some(character),
            Self::Enter => Some('\r'),
            Self::Fire => Some(' '),
            Self::Left => Some('\x08'),
            Self::Right => Some('\x09'),
            Self::Down => Some('\x0A'),
            Self::Up => Some('\x0B'),
            Self::Backspace | Self::Delete => Some('\x0C'),
            Self::Home | Self::End | Self::CapsShift | Self::SymbolShift => None,
        }
    }

    /// The state of the keyboard with only this key down, and the joystick at rest.
    pub fn alone(self, machine: Machine) -> Keys {
        let mut matrix = [0; 8];
        for name in self.chord(machine).into_iter().flatten() {
            for (bits, half_row) in matrix.iter_mut().zip(HALF_ROWS) {
                if let Some(bit) = half_row.iter().position(|&key| key == name) {
                    *bits |= 1 << bit;
                }
            }
        }
        Keys { matrix, character: self.character(), joystick: 0 }
    }

    /// The names of the machine's keys that do the same: a shift, and another.
    fn chord(self, machine: Machine) -> [Option<u8>; 2] {
        let shifted = |name| [Some(CAPS_SHIFT), Some(name)];
        match self {
            Self::Character(character) => character_chord(machine, character),
            Self::Enter => [None, Some(b'\r')],
            Self::Fire => [None, Some(b' ')],
            Self::Left => shifted(b'5'),
            Self::Down => shifted(b'6'),
            Self::Up => shifted(b'7'),
            Self::Right => shifted(b'8'),
            Self::Backspace | Self::Delete => shifted(b'0'),
            Self::CapsShift => [Some(CAPS_SHIFT), None],
            Self::SymbolShift if machine != Machine::Zx81 => [Some(SYMBOL_SHIFT), None],
            Self::SymbolShift | Self::Home | Self::End => [None, None],
        }
    }

    /// The key's bit in [`Keys::joystick`].
    pub fn joystick(self) -> u8 {
        match self {
            Self::Right => 1,
            Self::Left => 2,
            Self::Down => 4,
            Self::Up => 8,
            Self::Character(' ') | Self::Fire => 16,
            _ => 0,
        }
    }

    /// What the key does to an answer to INPUT.
    pub fn edit(self) -> Option<Edit> {
        match self {
            Self::Character(character) => Some(Edit::Insert(character.into())),
            Self::Enter | Self::Fire => Some(Edit::Enter),
            Self::Backspace => Some(Edit::Backspace),
            Self::Delete => Some(Edit::Delete),
            Self::Left => Some(Edit::Left),
            Self::Right => Some(Edit::Right),
            Self::Home => Some(Edit::Home),
            Self::End => Some(Edit::End),
            Self::Up | Self::Down | Self::CapsShift | Self::SymbolShift => None,
        }
    }
}

fn character_chord(machine: Machine, character: char) -> [Option<u8>; 2] {
    let small = character.to_ascii_lowercase() as u8;
    let symbol = |shift, (symbols, names): (&str, &[u8])| {
        let index = symbols.chars().position(|symbol| symbol == character);
        [index.map(|_| shift), index.map(|index| names[index])]
    };
    match (machine, character) {
        (_, 'a'..='z' | '0'..='9' | ' ') | (Machine::Zx81, 'A'..='Z' | '.') => [None, Some(small)],
        (_, 'A'..='Z') => [Some(CAPS_SHIFT), Some(small)],
        (Machine::Zx81, _) => symbol(CAPS_SHIFT, ZX81_SYMBOLS),
        _ => symbol(SYMBOL_SHIFT, SPECTRUM_SYMBOLS),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matrix(machine: Machine, character: char) -> [u8; 8] {
        Key::Character(character).alone(machine).matrix
    }

    #[test]
    fn a_capital_holds_caps_shift_except_on_the_zx81() {
        assert_eq!(matrix(Machine::Spectrum48, 's'), [0, 2, 0, 0, 0, 0, 0, 0]);
        assert_eq!(matrix(Machine::Spectrum48, 'S'), [1, 2, 0, 0, 0, 0, 0, 0]);
        assert_eq!(matrix(Machine::Zx81, 'S'), [0, 2, 0, 0, 0, 0, 0, 0]);
    }

    #[test]
    fn a_symbol_holds_the_keys_that_type_it_on_that_machine() {
        assert_eq!(matrix(Machine::Spectrum48, '.'), [0, 0, 0, 0, 0, 0, 0, 6]);
        assert_eq!(matrix(Machine::Spectrum48, '$'), [0, 0, 0, 8, 0, 0, 0, 2]);
        assert_eq!(matrix(Machine::Zx81, '.'), [0, 0, 0, 0, 0, 0, 0, 2]);
        assert_eq!(matrix(Machine::Zx81, '$'), [1, 0, 0, 0, 0, 8, 0, 0]);
        assert_eq!(matrix(Machine::Zx81, '£'), [1, 0, 0, 0, 0, 0, 0, 1]);
    }

    #[test]
    fn a_character_that_the_machine_lacks_presses_nothing() {
        assert_eq!(matrix(Machine::Spectrum48, 'š'), [0; 8]);
    }
}
