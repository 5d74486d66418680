//! Numbers as they lie in the machine's memory.

use super::exact::Parts;
use super::{Number, is_small};
use crate::Machine;

impl Number {
    /// The number that a Spectrum or TS2068 keeps as these bytes. A ZX81's bytes give the right
    /// value too, but its whole numbers come out as floats, which are slower.
    ///
    /// Of a small integer, only the top bit of the sign byte counts, and the last byte is ignored.
    pub const fn from_bytes(bytes: [u8; 5]) -> Self {
        let [exponent, first, second, third, fourth] = bytes;
        let negative = first >= 0x80;
        if exponent != 0 {
            let mantissa = u32::from_be_bytes([first | 0x80, second, third, fourth]) as u64;
            return Parts { negative, exponent: exponent as i32, mantissa }.join();
        }
        match (negative, u16::from_le_bytes([second, third]) as i64) {
            (false, word) => Self(word),
            (true, 0) => Self::MINUS_65536,
            (true, word) => Self(word - 0x1_0000),
        }
    }

    /// The number that `machine` keeps as these bytes.
    #[doc(hidden)]
    pub const fn from_bytes_on(machine: Machine, bytes: [u8; 5]) -> Self {
        match (machine, bytes) {
            (Machine::Zx81, [0, ..]) => Self::ZERO,
            (Machine::Zx81, _) => Self::from_bytes(bytes).small_if_whole(),
            _ => Self::from_bytes(bytes),
        }
    }

    /// The bytes that the current machine keeps for this number. A fault gives those of 0.
    pub fn to_bytes(self) -> [u8; 5] {
        self.to_bytes_on(Machine::current())
    }

    /// The bytes that `machine` keeps for this number. A fault gives those of 0.
    #[doc(hidden)]
    pub const fn to_bytes_on(self, machine: Machine) -> [u8; 5] {
        if self.is_fault() || self.0 == 0 {
            return [0; 5];
        }
        let small = is_small(self.0) || self.0 == Self::MINUS_65536.0;
        if small && !matches!(machine, Machine::Zx81) {
            let [low, high, sign, _] = (self.to_f64() as i32).to_le_bytes();
            return [0, sign, low, high, 0];
        }
        let parts = Parts::of(Self::float(self.to_f64()));
        let [first, second, third, fourth] = (parts.mantissa as u32).to_be_bytes();
        [parts.exponent as u8, first & 0x7F | (parts.negative as u8) << 7, second, third, fourth]
    }

    /// The ZX81 has only floats, so nothing there can tell that a whole one took the faster form.
    pub(super) const fn small_if_whole(self) -> Self {
        let value = self.widened();
        let whole = value as i64;
        if is_small(whole) && whole as f64 == value { Self(whole) } else { self }
    }
}
