//! From digits to the number that the ROM stores for them.

use super::Number;
use super::exact::{add, divide, multiply};
use crate::Machine;

/// The number that a Spectrum stores for ASCII digits such as `1.5e-3`, or report 6.
pub const fn parse(digits: &[u8]) -> Number {
    parse_on(Machine::Spectrum48, digits)
}

/// The number that `machine` stores for ASCII digits such as `1.5e-3`, or report 6.
///
/// Spaces are skipped, and reading stops at the first character that does not belong.
pub const fn parse_on(machine: Machine, digits: &[u8]) -> Number {
    let mut reader = Reader { machine, rest: digits };
    let mut value = reader.integer();
    if reader.accept(b'.') {
        let mut place = Number::ONE;
        while let Some(digit) = reader.digit() {
            place = divide(machine, place, Number::TEN);
            value = add(machine, value, multiply(digit, place));
        }
    }
    if reader.accept(b'E') {
        let negative = !reader.accept(b'+') && reader.accept(b'-');
        let exponent = reader.integer();
        if exponent.is_fault() {
            return exponent;
        }
        let exponent = exponent.to_f64() as i32;
        value = scale(machine, value, if negative { -exponent } else { exponent });
    }
    if matches!(machine, Machine::Zx81) { value.small_if_whole() } else { value }
}

/// The number for the ASCII digits after BIN, or report 6 beyond sixteen bits.
pub const fn parse_binary(digits: &[u8]) -> Number {
    let mut reader = Reader { machine: Machine::Spectrum48, rest: digits };
    let mut value = 0;
    while let Some(Number(bit @ (0 | 1))) = reader.digit() {
        value = 2 * value + bit;
        if value > 0xFFFF {
            return Number::TOO_BIG;
        }
    }
    Number(value)
}

/// Multiplies by a power of ten, in the steps that `machine` takes.
pub(super) const fn scale(machine: Machine, value: Number, exponent: i32) -> Number {
    match machine {
        Machine::Zx81 => scale_by_steps(machine, value, exponent),
        _ => scale_by_squares(machine, value, exponent),
    }
}

const fn scale_by_squares(machine: Machine, mut value: Number, exponent: i32) -> Number {
    let mut remaining = exponent.unsigned_abs();
    let mut factor = Number::TEN;
    while remaining != 0 {
        if remaining & 1 != 0 {
            value = apply(machine, value, factor, exponent);
        }
        remaining >>= 1;
        factor = multiply(factor, factor);
    }
    value
}

const fn scale_by_steps(machine: Machine, mut value: Number, exponent: i32) -> Number {
    let mut remaining = exponent.unsigned_abs();
    while remaining != 0 && value.0 != 0 && !value.is_fault() {
        let places = if remaining >= 7 { 7 } else { 1 };
        value = apply(machine, value, Number::whole(10_i32.pow(places)), exponent);
        remaining -= places;
    }
    value
}

const fn apply(machine: Machine, value: Number, factor: Number, exponent: i32) -> Number {
    if exponent < 0 { divide(machine, value, factor) } else { multiply(value, factor) }
}

struct Reader<'a> {
    machine: Machine,
    rest: &'a [u8],
}

impl Reader<'_> {
    const fn integer(&mut self) -> Number {
        let mut value = Number::ZERO;
        while let Some(digit) = self.digit() {
            value = add(self.machine, digit, multiply(value, Number::TEN));
        }
        value
    }

    const fn digit(&mut self) -> Option<Number> {
        let [digit @ b'0'..=b'9', rest @ ..] = self.rest.trim_ascii_start() else { return None };
        self.rest = rest;
        Some(Number((*digit - b'0') as i64))
    }

    const fn accept(&mut self, wanted: u8) -> bool {
        match self.rest.trim_ascii_start() {
            [first, rest @ ..] if first.eq_ignore_ascii_case(&wanted) => {
                self.rest = rest;
                true
            }
            _ => false,
        }
    }
}
