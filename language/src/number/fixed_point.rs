//! A short cut through a series, in integers. It gives the same bits as the general arithmetic.
//!
//! Each step is scaled to its coefficient, which outweighs all the terms before it. So nothing is
//! normalised, and rounding is one addition and one mask.

use super::Number;
use super::exact::Parts;

/// The bits that are kept below a coefficient's last place.
const FINE_BITS: i32 = 27;
const COEFFICIENT_PLACE: i64 = 1 << FINE_BITS;
const MULTIPLIER_SCALE: f64 = (1_u64 << 61) as f64;

/// A coefficient on its own scale.
#[derive(Clone, Copy)]
pub(super) struct Term {
    value: i64,
    exponent: i32,
}

impl Term {
    pub const fn of(coefficient: Number) -> Self {
        let parts = Parts::of_float(coefficient);
        Self { value: parts.signed_mantissa() << FINE_BITS, exponent: parts.exponent }
    }
}

/// Clenshaw's recurrence. `None` if a value on the way is too small or too large for the scale.
#[inline(always)]
pub(super) fn sum<const COUNT: usize>(terms: &[Term; COUNT], twice_z: Number) -> Option<Number> {
    let twice_z = twice_z.widened();
    if !(1e-6..3.0).contains(&twice_z.abs()) {
        return None;
    }
    let multiplier = (twice_z * MULTIPLIER_SCALE) as i64;
    let mut sums = Sums { latest: terms[0].value, previous: 0, oldest: 0 };
    // Written out, each step has its coefficient and its shifts as constants.
    macro_rules! steps {
        ($($index:literal)*) => {$(
            if let Some(&term) = terms.get($index) {
                sums = sums.step(multiplier, term.value, term.exponent - terms[($index - 1) % COUNT].exponent)?;
            }
        )*};
    }
    const { assert!(COUNT <= 12) };
    steps!(1 2 3 4 5 6 7 8 9 10 11);
    let Sums { latest, oldest, .. } = sums;
    let total = add(latest, -oldest, last_place(latest.abs() | oldest.abs())?);
    let unit = f64::from_bits(((1023 + terms[COUNT - 1].exponent - 160 - FINE_BITS) as u64) << 52);
    Some(Number::float(total as f64 * unit))
}

struct Sums {
    latest: i64,
    previous: i64,
    oldest: i64,
}

impl Sums {
    /// `gap` is how much larger the coefficient's exponent is than the last.
    #[inline(always)]
    fn step(self, multiplier: i64, coefficient: i64, gap: i32) -> Option<Self> {
        let (oldest, previous) = (self.previous >> gap, self.latest >> gap);
        // One less, if it is negative, makes the product's halves go away from zero.
        let sign = (previous ^ multiplier) >> 63;
        let wide = i128::from(previous << 3) * i128::from(multiplier) + i128::from(sign);
        let product = (wide >> 64) as i64;
        let magnitude = product ^ sign;
        // Neither place waits for the other, which is right unless the product rounds up to a power of two.
        let (own_place, place) = (last_place(magnitude)?, last_place(magnitude | oldest.abs())?);
        let difference = add(rounded(product, own_place), -oldest, place);
        let latest = add(difference, coefficient, COEFFICIENT_PLACE);
        let is_sound =
            magnitude + own_place < own_place << 32 && !has_carried(difference, COEFFICIENT_PLACE);
        is_sound.then_some(Self { latest, previous, oldest })
    }
}

/// The value of the last bit of a 32-bit mantissa, if the scale is fine enough to round there.
#[inline(always)]
fn last_place(magnitude: i64) -> Option<i64> {
    (magnitude >= 1 << 32).then(|| (1 << 32) >> magnitude.leading_zeros())
}

/// Halves go towards plus infinity.
#[inline(always)]
fn rounded(value: i64, place: i64) -> i64 {
    (value + (place >> 1)) & -place
}

#[inline(always)]
fn has_carried(value: i64, place: i64) -> bool {
    (value + (place << 32)) as u64 >= (place << 33) as u64
}

/// `place` is the larger operand's last. After a carry the ROM rounds once more.
#[inline(always)]
fn add(left: i64, right: i64, place: i64) -> i64 {
    let sum = rounded(left, place) + rounded(right, place);
    // The sum is a multiple of its place, so this clears that bit upwards.
    sum + std::hint::select_unpredictable(has_carried(sum, place), sum & place, 0)
}
