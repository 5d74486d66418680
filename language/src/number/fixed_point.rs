//! A short cut through a series, in integers. It gives the same bits as the general arithmetic.
//!
//! Each step is scaled to its coefficient, which outweighs all the terms before it. So nothing is
//! normalised, and rounding is one addition and one mask.

use super::Number;
use super::exact::Parts;

/// The bits that are kept below a coefficient's last place.
const FINE_BITS: i32 = 27;
const COEFFICIENT_PLACE: i64 = 1 << FINE_BITS;
const MULTIPLIER_SCALE: f64 = (1_u64 << 62) as f64;

/// Clenshaw's recurrence. `None` if a value on the way is too small or too large for the scale.
pub(super) fn sum(coefficients: &[Number], twice_z: Number) -> Option<Number> {
    let twice_z = twice_z.widened();
    if !(1e-6..3.0).contains(&twice_z.abs()) {
        return None;
    }
    let multiplier = (twice_z.abs() * MULTIPLIER_SCALE) as u64;
    let (mut exponent, mut latest) = scaled(*coefficients.first()?);
    let (mut previous, mut oldest) = (0, 0);
    for &coefficient in &coefficients[1..] {
        let (own_exponent, coefficient) = scaled(coefficient);
        let gap = own_exponent - std::mem::replace(&mut exponent, own_exponent);
        (oldest, previous) = (previous >> gap, latest >> gap);
        let wide = u128::from(previous.unsigned_abs() << 2) * u128::from(multiplier);
        let magnitude = (wide >> 64) as i64;
        let magnitude = rounded(magnitude, last_place(magnitude)?);
        let product = if (previous < 0) == (twice_z < 0.0) { magnitude } else { -magnitude };
        let difference = add(product, -oldest, last_place(magnitude | oldest.abs())?);
        if difference.abs() >= COEFFICIENT_PLACE << 32 {
            return None;
        }
        latest = add(difference, coefficient, COEFFICIENT_PLACE);
    }
    let total = add(latest, -oldest, last_place(latest.abs() | oldest.abs())?);
    let unit = f64::from_bits(((1023 + exponent - 160 - FINE_BITS) as u64) << 52);
    Some(Number::float(total as f64 * unit))
}

/// A coefficient's exponent, and its value on the scale that goes with that.
fn scaled(coefficient: Number) -> (i32, i64) {
    let parts = Parts::of_float(coefficient);
    (parts.exponent, parts.signed_mantissa() << FINE_BITS)
}

/// The value of the last bit of a 32-bit mantissa, if the scale is fine enough to round there.
fn last_place(magnitude: i64) -> Option<i64> {
    (magnitude >= 1 << 32).then(|| 1 << (magnitude.ilog2() - 31))
}

/// Halves go towards plus infinity.
fn rounded(value: i64, place: i64) -> i64 {
    (value + (place >> 1)) & -place
}

/// `place` is the larger operand's last. After a carry the ROM rounds once more.
fn add(left: i64, right: i64, place: i64) -> i64 {
    let sum = rounded(left, place) + rounded(right, place);
    std::hint::select_unpredictable(sum.abs() >= place << 32, rounded(sum, place << 1), sum)
}
