//! The Chebyshev series behind the functions.

use super::fixed_point::{self, Term};
use super::{Float, Number};

pub(super) struct Series<const COUNT: usize> {
    coefficients: [Number; COUNT],
    terms: [Term; COUNT],
}

/// `2^w`, where `z = 2w - 1`.
pub(super) const EXP: Series<8> = Series::new([
    0x63_3600_0000,
    0x68_6566_0000,
    0x6D_7865_4000,
    0x72_6032_C900,
    0x77_21F7_AF24,
    0x7B_2FB0_B014,
    0x7E_7EBB_9458,
    0x81_3A7E_F8CF,
]);

/// `ln(x) / (x - 1)`, where `z = 2.5x - 3`.
pub(super) const LN: Series<12> = Series::new([
    0x61_AC00_0000,
    0x64_0900_0000,
    0x66_DAA5_0000,
    0x69_30C5_0000,
    0x6C_90AA_0000,
    0x6E_706F_6100,
    0x71_CBDA_9600,
    0x74_319F_B400,
    0x77_A0FE_5CFC,
    0x7A_1B43_CA36,
    0x7D_A79C_7E5E,
    0x80_6E23_8093,
]);

/// `sin(wπ/2) / w`, where `z = 2w² - 1`.
pub(super) const SIN: Series<6> = Series::new([
    0x64_E600_0000,
    0x6C_1F0B_0000,
    0x73_8F38_EE00,
    0x79_1563_BB23,
    0x7E_920D_CDED,
    0x81_235D_1BEA,
]);

/// `atn(y) / y`, where `z = 2y² - 1`.
pub(super) const ATN: Series<12> = Series::new([
    0x60_B200_0000,
    0x63_0E00_0000,
    0x65_E48D_0000,
    0x68_39BC_0000,
    0x6B_98FD_0000,
    0x6E_0036_7500,
    0x70_DBE8_B400,
    0x73_42C4_0000,
    0x76_B509_36BE,
    0x79_3673_1B5D,
    0x7C_D8DE_63BE,
    0x80_61A1_B30C,
]);

impl<const COUNT: usize> Series<COUNT> {
    const fn new(bytes: [u64; COUNT]) -> Self {
        let mut series =
            Self { coefficients: [Number::ZERO; COUNT], terms: [Term::of(Number::HALF); COUNT] };
        let mut index = 0;
        while index < COUNT {
            series.coefficients[index] = constant(bytes[index]);
            series.terms[index] = Term::of(series.coefficients[index]);
            index += 1;
        }
        series
    }

    /// The sum at `z`, between -1 and 1, by Clenshaw's recurrence.
    #[inline(always)]
    pub fn sum(&self, z: Float) -> Float {
        let twice = *z.doubled();
        let quick = fixed_point::sum(&self.terms, twice);
        quick.unwrap_or_else(|| sum_exactly(&self.coefficients, twice)).into()
    }
}

#[cold]
fn sum_exactly(coefficients: &[Number], twice_z: Number) -> Number {
    let [mut oldest, mut previous, mut latest] = [Number::ZERO; 3];
    for &coefficient in coefficients {
        (oldest, previous, latest) = (previous, latest, latest * twice_z - previous + coefficient);
    }
    latest - oldest
}

/// The number whose five bytes are those of `bytes`, read from the left.
pub(super) const fn constant(bytes: u64) -> Number {
    let [_, _, _, five @ ..] = bytes.to_be_bytes();
    Number::from_bytes(five)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_gives_the_same_bits_and_is_nearly_always_taken() {
        fn check<const COUNT: usize>(Series { coefficients, terms }: Series<COUNT>) {
            const STEPS: i32 = 20_000;
            // Fractions with few bits give ties, and the others do not.
            let steps = |divisor| (-STEPS..=STEPS).map(move |step| f64::from(step) / divisor);
            let mut declined = 0;
            for twice_z in steps(9_973.0).chain(steps(16_384.0)).map(Number::nearest) {
                match fixed_point::sum(&terms, twice_z) {
                    Some(sum) => {
                        assert_eq!(sum, sum_exactly(&coefficients, twice_z), "at {twice_z:?}")
                    }
                    None => declined += 1,
                }
            }
            assert!(declined < 50, "{declined}");
        }
        check(EXP);
        check(LN);
        check(SIN);
        check(ATN);
    }
}
