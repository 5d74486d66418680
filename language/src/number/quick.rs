//! Float arithmetic on the host's `f64`, rounded as the ROM rounds. Rare cases go to `exact`.
//!
//! Each operation tries two floats first, with no jump taken, then a float and a small integer.

use super::exact::{self, EXPONENT_OFFSET, SPARE_BITS};
use super::{LARGEST_WHOLE, Number, are_small, is_small};
use crate::Machine;
use std::hint::cold_path;

const SPARE_MASK: i64 = (1 << SPARE_BITS) - 1;
const HALF_UNIT: i64 = 1 << (SPARE_BITS - 1);

const EXPONENT_MASK: i64 = 0x7FF << 52;

// `Number` calls these when it leaves the small integers.
#[inline(never)]
pub(super) fn add(left: Number, right: Number) -> Number {
    add_in_line(left, right)
}

#[inline(never)]
pub(super) fn subtract(left: Number, right: Number) -> Number {
    subtract_in_line(left, right)
}

// And `Float` calls these when it leaves the floats.
#[inline(never)]
pub(super) fn add_mixed(left: Number, right: Number) -> Number {
    if left == Number::ZERO || right == Number::ZERO {
        return Number(left.0 | right.0);
    }
    match rounded_sum(bits(left.widened()), bits(right.widened())) {
        Some(sum) if !are_small(left, right) => sum,
        _ => add_exactly(left, right),
    }
}

#[inline(never)]
pub(super) fn subtract_mixed(left: Number, right: Number) -> Number {
    if right == Number::ZERO {
        return left;
    }
    match rounded_sum(bits(left.widened()), bits(-right.widened())) {
        Some(difference) if !are_small(left, right) => difference,
        _ => add_exactly(left, exact::negate(right)),
    }
}

#[inline(always)]
pub(super) fn doubled(number: Number) -> Number {
    if has_exponent(exponent_field(number.0), 1, 254) {
        Number(number.0 + (1 << 52))
    } else {
        add_exactly(number, number)
    }
}

/// `number - 1`. From 0 to 2, the place at which that rounds is known beforehand.
#[inline(always)]
pub(super) fn less_one(number: Number) -> Number {
    const BALLAST: f64 = (3 << (SPARE_BITS - 1)) as f64;
    if (LARGEST_WHOLE + 1..=bits(2.0)).contains(&number.0) {
        Number::float((float(number.0 + 1) + BALLAST) - (BALLAST + 1.0))
    } else {
        subtract_mixed(number, Number::float(1.0))
    }
}

pub(super) fn multiply(left: Number, right: Number) -> Number {
    multiply_in_line(left, right)
}

#[inline(never)]
pub(super) fn divide(left: Number, right: Number) -> Number {
    let (x, y) = (left.widened(), right.widened());
    let quotient = bits(x / y);
    // What looks like an exact place or half may have been rounded to it by the host.
    if quotient & (HALF_UNIT - 1) == 0 || !has_exponent(exponent_field(quotient), 2, 254) {
        return exact::divide(Machine::current(), left, right);
    }
    let is_short = ((bits(x) << 12) as u64) < (bits(y) << 12) as u64;
    let rounds = exact::rounds_quotient(Machine::current(), is_short);
    Number((quotient + if rounds { HALF_UNIT } else { 0 }) & !SPARE_MASK)
}

#[inline(always)]
pub(super) fn add_in_line(left: Number, right: Number) -> Number {
    match rounded_sum(left.0, right.0) {
        Some(sum) => sum,
        None => {
            cold_path();
            add_mixed(left, right)
        }
    }
}

#[inline(always)]
pub(super) fn subtract_in_line(left: Number, right: Number) -> Number {
    match rounded_sum(left.0, right.0 ^ i64::MIN) {
        Some(difference) => difference,
        None => {
            cold_path();
            subtract_mixed(left, right)
        }
    }
}

#[inline(always)]
pub(super) fn multiply_in_line(left: Number, right: Number) -> Number {
    // To the host these are subnormal, and some processors multiply those very slowly.
    if (left.0 as u64).min(right.0 as u64) <= LARGEST_WHOLE as u64 {
        return multiply_whole_first(left, right);
    }
    let rounded = bits(float(left.0) * float(right.0)).wrapping_add(HALF_UNIT);
    // What looks like an exact half may have been rounded up to it by the host.
    if rounded & SPARE_MASK != 0 && has_exponent(exponent_field(rounded), 2, 255) {
        Number(rounded & !SPARE_MASK)
    } else {
        multiply_whole_first(left, right)
    }
}

#[inline(never)]
fn add_exactly(left: Number, right: Number) -> Number {
    exact::add(Machine::current(), left, right)
}

/// Any product, but quickest with a small integer on the left and a float on the right.
#[inline]
pub(super) fn multiply_mixed(whole: Number, other: Number) -> Number {
    // A small integer has sixteen bits, so its product with a float is exact on the host.
    if is_small(whole.0) && other.0 as u64 > LARGEST_WHOLE as u64 {
        let rounded = bits(whole.0 as f64 * float(other.0)).wrapping_add(HALF_UNIT);
        if has_exponent(exponent_field(rounded), 2, 255) {
            return Number(rounded & !SPARE_MASK);
        }
    }
    multiply_exactly(whole, other)
}

#[cold]
#[inline(never)]
fn multiply_whole_first(left: Number, right: Number) -> Number {
    if (left == Number::ZERO && !right.is_fault()) || (right == Number::ZERO && !left.is_fault()) {
        return Number::ZERO;
    }
    if is_small(right.0) { multiply_mixed(right, left) } else { multiply_mixed(left, right) }
}

#[cold]
#[inline(never)]
fn multiply_exactly(left: Number, right: Number) -> Number {
    exact::multiply(left, right)
}

/// The sum of two floats, if it is far from overflow and underflow.
///
/// The ROM rounds the smaller operand at the larger one's last place, and after a carry rounds
/// again. Both times, halves go towards plus infinity.
#[inline(always)]
fn rounded_sum(left: i64, right: i64) -> Option<Number> {
    let exponents = (left & EXPONENT_MASK, right & EXPONENT_MASK);
    let larger = exponents.0.max(exponents.1);
    if exponents.0.min(exponents.1) == 0 || !has_exponent(larger as u64 >> 52, 34, 254) {
        return None;
    }
    // The host's last place in this is the ROM's in the larger operand, so adding it rounds there.
    let ballast = float(larger + (i64::from(SPARE_BITS) << 52) + (1 << 51));
    let sum = bits((next_up(left) + ballast) + (next_up(right) - ballast));
    Some(Number((sum + HALF_UNIT - i64::from(sum < 0)) & !SPARE_MASK))
}

/// `f64::next_up` for a number that is finite and not zero. It takes a half just past the tie.
#[inline(always)]
fn next_up(bits: i64) -> f64 {
    float(bits + 1 + 2 * (bits >> 63))
}

#[inline(always)]
fn exponent_field(bits: i64) -> u64 {
    (bits << 1) as u64 >> 53
}

/// Whether an `f64`'s exponent field stands for an exponent byte within the bounds.
#[inline(always)]
fn has_exponent(field: u64, lowest: u64, highest: u64) -> bool {
    field.wrapping_sub(EXPONENT_OFFSET as u64 + lowest) <= highest - lowest
}

#[inline(always)]
fn bits(value: f64) -> i64 {
    value.to_bits() as i64
}

#[inline(always)]
fn float(bits: i64) -> f64 {
    f64::from_bits(bits as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Mantissas that give ties, carries and cancellation at every gap between exponents.
    fn floats(exponents: impl Iterator<Item = u8>) -> Vec<Number> {
        let one_bit = (0..31).step_by(3).map(|place| 1 << place);
        let mantissas = one_bit.flat_map(|bit: u32| [bit, bit - 1, !bit, !(bit - 1)]);
        let signed = mantissas.flat_map(|mantissa| [mantissa, mantissa ^ 1 << 31]);
        let with_exponent = |exponent| {
            signed.clone().map(move |mantissa| {
                let [a, b, c, d] = mantissa.to_be_bytes();
                Number::from_bytes([exponent, a, b, c, d])
            })
        };
        exponents.flat_map(with_exponent).collect()
    }

    #[test]
    fn one_less_is_the_exact_difference() {
        for number in floats(90..=131).into_iter().chain([0, 1, 2].map(Number::whole)) {
            let difference = exact::add(Machine::current(), number, Number::float(-1.0));
            assert_eq!(less_one(number), difference, "{number:?}");
        }
    }

    #[test]
    fn sums_are_the_exact_ones_at_every_gap_and_near_both_limits() {
        for larger in [33_u8, 34, 130, 254, 255] {
            let others = floats(larger.saturating_sub(35).max(1)..=larger);
            for left in floats(larger..=larger) {
                for &right in &others {
                    let sum = exact::add(Machine::current(), left, right);
                    assert_eq!(add(left, right), sum, "{left:?} + {right:?}");
                    assert_eq!(subtract(right, exact::negate(left)), sum, "{right:?} - -{left:?}");
                }
            }
        }
    }
}
