//! Float arithmetic on the host's `f64`, rounded as the ROM rounds. Rare cases go to `exact`.
//!
//! Each operation tries two floats first, with no jump taken, then a float and a small integer.

use super::exact::{self, EXPONENT_OFFSET, SPARE_BITS};
use super::{LARGEST_WHOLE, Number, are_small, is_small};
use crate::Machine;

const SPARE_MASK: i64 = (1 << SPARE_BITS) - 1;
const HALF_UNIT: i64 = 1 << (SPARE_BITS - 1);

/// The host adds exactly while the exponents are no further apart than this.
const WIDEST_GAP: i64 = SPARE_BITS as i64 - 1;

static SUM_ROUNDINGS: Roundings = Roundings::new();

// These are not `#[inline]`, so that an unoptimised program calls optimised copies. At link time
// the compiler still inlines them where `Float` calls them, since there the call is not cold.
pub(super) fn add(left: Number, right: Number) -> Number {
    add_in_line(left, right)
}

pub(super) fn subtract(left: Number, right: Number) -> Number {
    subtract_in_line(left, right)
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
    match rounded_sum(left.0, right.0, float(left.0) + float(right.0)) {
        Some(sum) => sum,
        None => add_mixed(left, right),
    }
}

#[inline(always)]
pub(super) fn subtract_in_line(left: Number, right: Number) -> Number {
    match rounded_sum(left.0, right.0, float(left.0) - float(right.0)) {
        Some(difference) => difference,
        None => subtract_mixed(left, right),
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

#[cold]
#[inline(never)]
fn add_mixed(left: Number, right: Number) -> Number {
    if left == Number::ZERO || right == Number::ZERO {
        return Number(left.0 | right.0);
    }
    let (x, y) = (left.widened(), right.widened());
    if !are_small(left, right)
        && let Some(sum) = rounded_sum(bits(x), bits(y), x + y)
    {
        return sum;
    }
    exact::add(Machine::current(), left, right)
}

#[cold]
#[inline(never)]
fn subtract_mixed(left: Number, right: Number) -> Number {
    add_mixed(left, exact::negate(right))
}

/// Any product, but quickest with a small integer on the left and a float on the right.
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

/// Rounds the host's sum or difference, if that is exact and far from overflow and underflow.
#[inline(always)]
fn rounded_sum(left: i64, right: i64, sum: f64) -> Option<Number> {
    let (left, right, sum) = ((left << 1) as u64, (right << 1) as u64, bits(sum));
    let gap = left.wrapping_sub(right) as i64 >> 53;
    if !(-WIDEST_GAP..WIDEST_GAP).contains(&gap) {
        return None;
    }
    let carried = left.max(right).wrapping_add(1 << 53) >> 53;
    if !has_exponent(carried, 34, 255) {
        return None;
    }
    let shrinkage = carried.wrapping_sub(exponent_field(sum)) as usize;
    if shrinkage >= Roundings::SHRINKAGES {
        return None;
    }
    let sign = usize::from(sum < 0);
    Some(Number((sum + SUM_ROUNDINGS.add[sign][shrinkage]) & SUM_ROUNDINGS.keep[shrinkage]))
}

/// What to add to the bits of an exact sum and which bits to keep, by how far its exponent lies
/// below that of a carry out of the larger operand, and by its sign.
struct Roundings {
    add: [[i64; Self::SHRINKAGES]; 2],
    keep: [i64; Self::SHRINKAGES],
}

impl Roundings {
    const SHRINKAGES: usize = 32;

    /// The ROM rounds at the larger operand's last place, with halves going towards plus infinity.
    const fn new() -> Self {
        // After a carry it rounds a second time, one place higher.
        let carried = [[HALF_UNIT / 2 * 3; _], [HALF_UNIT / 2 - 1; _]];
        let mut table = Self { add: carried, keep: [!SPARE_MASK; _] };
        let mut shrinkage = 1;
        while shrinkage < Self::SHRINKAGES {
            let half = HALF_UNIT << (shrinkage - 1);
            table.add[0][shrinkage] = half;
            table.add[1][shrinkage] = half - 1;
            table.keep[shrinkage] = -2 * half;
            shrinkage += 1;
        }
        table
    }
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
