//! Seeded random operands that crowd round the places where arithmetic goes wrong.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use zx2rs_language::Machine;
use zx2rs_language::number::{self, Number};

use super::Bytes;

const EDGE_WHOLES: [i32; 10] = [0, 1, 2, 10, 255, 256, 32_767, 32_768, 65_535, 65_536];
const EDGE_EXPONENTS: [u8; 15] =
    [1, 2, 3, 32, 33, 0x7F, 0x80, 0x81, 0x90, 0x91, 0x9B, 0x9C, 0xA0, 0xFE, 0xFF];

pub struct Operands {
    machine: Machine,
    random: StdRng,
}

impl Operands {
    pub fn new(machine: Machine, seed: u64) -> Self {
        Self { machine, random: StdRng::seed_from_u64(seed) }
    }

    pub fn any(&mut self) -> Bytes {
        match self.random.random_range(0..12) {
            0 | 1 => {
                let bits = self.random.random_range(1..=16);
                let magnitude = self.random.random_range(0..1 << bits);
                self.whole(magnitude)
            }
            2 => {
                let magnitude = self.pick(&EDGE_WHOLES);
                self.whole(magnitude)
            }
            3 => {
                let halves = 2 * self.pick(&EDGE_WHOLES) + self.random.random_range(-1..=1);
                let bytes = Number::from(f64::from(halves) / 2.0).to_bytes_on(self.machine);
                self.neighbour(bytes)
            }
            4 => {
                let digits = self.digits();
                number::parse_on(self.machine, digits.as_bytes()).to_bytes_on(self.machine)
            }
            5 => {
                let exponent = self.pick(&EDGE_EXPONENTS);
                self.float(exponent)
            }
            6 => self.float_within(1, 255),
            7 | 8 => self.float_within(0x70, 0xA2),
            _ => self.float_within(0x7C, 0x85),
        }
    }

    pub fn pair(&mut self) -> [Bytes; 2] {
        let first = self.any();
        let exponent = i32::from(first[0]);
        let second = match self.random.random_range(0..8) {
            0 => self.neighbour(first),
            1 => self.float_near(exponent, 2),
            2 => self.float_near(exponent, 35),
            3 => {
                // The product or the quotient is about to overflow or underflow.
                let centres = [128 - exponent, 384 - exponent, exponent + 129, exponent - 127];
                let centre = self.pick(&centres);
                self.float_near(centre, 2)
            }
            4 if first[0] == 0 => {
                // The sum is about to leave the small integers.
                let magnitude = Number::from_bytes(first).to_f64().abs() as i32;
                let other = 65_536 - magnitude + self.random.random_range(-1..=1);
                self.whole(other)
            }
            _ => self.any(),
        };
        if self.random.random() { [first, second] } else { [second, first] }
    }

    /// A number as someone might type it.
    pub fn digits(&mut self) -> String {
        let mut text = self.run_of_digits(0, 11);
        if text.is_empty() || self.random.random() {
            text.push('.');
            let longest = self.pick(&[2, 10, 10, 45]);
            text += &self.run_of_digits(usize::from(text == "."), longest);
        }
        if self.random.random_ratio(1, 3) {
            let (sign, largest) = (self.pick(&["", "+", "-", "-"]), self.pick(&[9, 45, 45, 300]));
            text += &format!("E{sign}{}", self.random.random_range(0..=largest));
        }
        text
    }

    pub fn binary_digits(&mut self) -> String {
        (0..self.random.random_range(0..20)).map(|_| self.pick(&['0', '1'])).collect()
    }

    fn run_of_digits(&mut self, shortest: usize, longest: usize) -> String {
        let alphabet = self.pick(&["0123456789", "0123456789", "0001", "9999999954"]).as_bytes();
        let length = self.random.random_range(shortest..=longest);
        (0..length).map(|_| char::from(self.pick(alphabet))).collect()
    }

    fn whole(&mut self, magnitude: i32) -> Bytes {
        let value = if self.random.random() { -magnitude } else { magnitude };
        match self.random.random_range(0..4) {
            0 => Number::from(f64::from(value)).to_bytes_on(self.machine),
            _ if value == -65_536 && self.machine != Machine::Zx81 => [0, 0xFF, 0, 0, 0],
            _ => Number::whole(value).to_bytes_on(self.machine),
        }
    }

    /// A float within two steps of this one, of either sign.
    fn neighbour(&mut self, bytes: Bytes) -> Bytes {
        let [exponent, mantissa @ ..] = bytes;
        if exponent == 0 {
            return bytes;
        }
        let position =
            i64::from(exponent) << 31 | i64::from(u32::from_be_bytes(mantissa) << 1 >> 1);
        let position =
            (position + self.random.random_range(-2..=2)).clamp(1 << 31, (256 << 31) - 1);
        self.signed((position >> 31) as u8, position as u32)
    }

    fn float_near(&mut self, exponent: i32, spread: i32) -> Bytes {
        let [lowest, highest] = [-spread, spread].map(|step| (exponent + step).clamp(1, 255) as u8);
        self.float_within(lowest, highest)
    }

    fn float_within(&mut self, lowest: u8, highest: u8) -> Bytes {
        let exponent = self.random.random_range(lowest..=highest);
        self.float(exponent)
    }

    fn float(&mut self, exponent: u8) -> Bytes {
        let (bits, shift) = (self.random.random::<u32>(), self.random.random_range(0..32));
        let mantissas = [bits, bits, bits, bits << shift, bits >> shift, !(bits >> shift), 0, !0];
        let mantissa = self.pick(&mantissas);
        self.signed(exponent, mantissa)
    }

    fn signed(&mut self, exponent: u8, mantissa: u32) -> Bytes {
        let [first, second, third, fourth] = mantissa.to_be_bytes();
        [exponent, first & 0x7F | self.pick(&[0, 0x80]), second, third, fourth]
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.random_range(0..choices.len())]
    }
}
