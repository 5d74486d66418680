//! Float arithmetic on the host's `f64`, rounded as the ROM rounds. Rare cases go to `exact`.

use super::Number;
use super::exact::{self, EXPONENT_OFFSET, SPARE_BITS};
use crate::Machine;

const SPARE_MASK: i64 = (1 << SPARE_BITS) - 1;
const HALF_UNIT: i64 = 1 << (SPARE_BITS - 1);

#[inline(never)]
pub(super) fn add(left: Number, right: Number) -> Number {
    match float_sum(left.0, right.0) {
        Some(sum) => sum,
        None => add_mixed(left, right),
    }
}

#[inline(never)]
pub(super) fn subtract(left: Number, right: Number) -> Number {
    // With its top bit flipped, whatever is not a float still does not pass for one.
    match float_sum(left.0, right.0 ^ i64::MIN) {
        Some(difference) => difference,
        None => add_mixed(left, exact::negate(right)),
    }
}

#[inline(never)]
pub(super) fn multiply(left: Number, right: Number) -> Number {
    let rounded = bits(left.widened() * right.widened()).wrapping_add(HALF_UNIT);
    // What looks like an exact half may have been rounded up to it by the host.
    if rounded & SPARE_MASK != 0 && has_exponent(rounded, 2, 255) {
        Number(rounded & !SPARE_MASK)
    } else {
        multiply_exactly(left, right)
    }
}

#[inline(never)]
pub(super) fn divide(left: Number, right: Number) -> Number {
    exact::divide(Machine::current(), left, right)
}

#[inline(never)]
fn add_mixed(left: Number, right: Number) -> Number {
    if (left.as_whole().is_none() || right.as_whole().is_none())
        && let Some(sum) = float_sum(bits(left.widened()), bits(right.widened()))
    {
        return sum;
    }
    exact::add(Machine::current(), left, right)
}

#[inline(never)]
fn multiply_exactly(left: Number, right: Number) -> Number {
    exact::multiply(left, right)
}

/// The sum, if both are floats and it can neither overflow nor underflow.
#[inline(always)]
fn float_sum(left: i64, right: i64) -> Option<Number> {
    let swap = ((left << 1) as u64) < (right << 1) as u64;
    let large = std::hint::select_unpredictable(swap, right, left);
    let small = std::hint::select_unpredictable(swap, left, right);
    if !has_exponent(large, 33, 254) || (small << 1) as u64 >> 53 == 0 {
        return None;
    }
    // The last place of `grid` is the last place of the larger mantissa, so adding it rounds the
    // smaller operand to that place. The nudge sends halves towards plus infinity.
    let grid = float((large & (-1 << 52)) + ((SPARE_BITS as i64) << 52 | 1 << 51));
    let nudged = float(small + (small >> 63 | 1));
    let sum = bits((nudged + grid) + (float(large) - grid));
    // A carry leaves a 33rd bit, which is rounded the same way.
    Some(Number((sum + HALF_UNIT + (sum >> 63)) & !SPARE_MASK))
}

/// Whether these are the bits of a float whose exponent byte is within the bounds.
#[inline(always)]
fn has_exponent(bits: i64, lowest: i32, highest: i32) -> bool {
    let exponent = ((bits << 1) as u64 >> 53) as i32 - EXPONENT_OFFSET;
    (lowest..=highest).contains(&exponent)
}

#[inline(always)]
fn bits(value: f64) -> i64 {
    value.to_bits() as i64
}

#[inline(always)]
fn float(bits: i64) -> f64 {
    f64::from_bits(bits as u64)
}
