//! A short cut through a series, in integers. It gives the same bits as the general arithmetic.
//!
//! Each step is scaled to its coefficient, which outweighs all the terms before it. So nothing is
//! normalised, and all the roundings of a step come to one addition and one mask.

use super::Number;
use super::exact::Parts;
use std::hint::select_unpredictable;

/// The bits that are kept below a coefficient's last place.
const FINE_BITS: i32 = 27;
const COEFFICIENT_PLACE: i64 = 1 << FINE_BITS;
/// The bits that an estimate leaves out, so that it and its constants fit in 32.
const ROUGH_BITS: i32 = 29;
/// A coefficient's top bit, in an estimate.
const ROUGH_TOP: i64 = COEFFICIENT_PLACE << (31 - ROUGH_BITS);
/// More than an estimate can be out by: a step adds 4 at most, to three quarters of what came before.
const MARGIN: i64 = 32;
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
    let mut sums = Sums {
        latest: terms[0].value,
        previous: 0,
        oldest: 0,
        estimate: terms[0].value >> ROUGH_BITS,
    };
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
    let top = 1 << ((latest.abs() | oldest.abs()) >> ROUGH_BITS).checked_ilog2()?;
    let total = add(latest, -oldest, Some(place(top)).filter(|&place| place > 1)?);
    let unit = f64::from_bits(((1023 + terms[COUNT - 1].exponent - 160 - FINE_BITS) as u64) << 52);
    Some(Number::float(total as f64 * unit))
}

struct Sums {
    latest: i64,
    previous: i64,
    oldest: i64,
    /// The latest, roughly. The places come from this, and so need not wait for any rounding.
    estimate: i64,
}

impl Sums {
    /// `gap` is how much larger the coefficient's exponent is than the last.
    #[inline(always)]
    fn step(self, multiplier: i64, coefficient: i64, gap: i32) -> Option<Self> {
        let (oldest, previous) = (self.previous >> gap, self.latest >> gap);
        let rough_product = (self.estimate * (multiplier >> 32)) >> (61 - 32 + gap);
        let (sign, rough_oldest) = (rough_product >> 63, oldest >> ROUGH_BITS);
        let (magnitude, difference) = (rough_product ^ sign, rough_product - rough_oldest);
        let estimate = difference + (coefficient >> ROUGH_BITS);

        // The top bits of the values that the ROM rounds, each of which stands for a last place.
        let own_top = top_bit(magnitude | 1);
        let top = top_bit(magnitude | 1 | oldest.abs() >> ROUGH_BITS);
        let inner_tops = own_top | top | difference.abs() & top << 1;
        let final_carry = estimate.abs() & ROUGH_TOP << 1;
        let is_sure = (((magnitude - MARGIN) ^ (magnitude + MARGIN)) as u64) < own_top as u64
            && is_far(difference.abs(), top << 1)
            && is_far(estimate.abs(), ROUGH_TOP << 1)
            && inner_tops < ROUGH_TOP << 1;

        // To round at each place in turn is to add all their halves, and round down once.
        let halves = place(inner_tops | ROUGH_TOP | final_carry) >> 1;
        let addend = coefficient + rounded(-oldest, place(top)) + halves;
        // One less, if it is negative, makes the product's halves go away from zero.
        let wide = i128::from(previous << 3) * i128::from(multiplier) + i128::from(sign);
        let latest =
            ((wide >> 64) as i64 + addend) & -(COEFFICIENT_PLACE + place(final_carry >> 1));
        is_sure.then_some(Self { latest, previous, oldest, estimate })
    }
}

#[inline(always)]
fn top_bit(magnitude: i64) -> i64 {
    1 << (magnitude as u64).ilog2()
}

/// The last place of a 32-bit mantissa, from the top bit of its estimate.
#[inline(always)]
fn place(top: i64) -> i64 {
    top >> (31 - ROUGH_BITS)
}

#[inline(always)]
fn is_far(estimate: i64, boundary: i64) -> bool {
    (estimate - boundary + MARGIN) as u64 > 2 * MARGIN as u64
}

/// Halves go towards plus infinity.
#[inline(always)]
fn rounded(value: i64, place: i64) -> i64 {
    (value + (place >> 1)) & -place
}

/// `place` is the larger operand's last. After a carry the ROM rounds once more.
#[inline(always)]
fn add(left: i64, right: i64, place: i64) -> i64 {
    let sum = rounded(left, place) + rounded(right, place);
    // The sum is a multiple of its place, so this clears that bit upwards.
    let has_carried = (sum + (place << 32)) as u64 >= (place << 33) as u64;
    sum + select_unpredictable(has_carried, sum & place, 0)
}
