//! `+ - * /`: small integers in line, and one call for all else.

use std::hint::cold_path;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{Number, SMALL_BITS, biased, exact, is_small, quick};

// Nothing else is encoded near the small integers, so if the result and one operand are small then
// the other operand is too. With a constant, or in a chain of operations, a single test remains.
#[inline]
fn add(left: Number, right: Number) -> Number {
    let sum = left.0.wrapping_add(right.0);
    if is_small(left.0) && is_small(sum) {
        return Number(sum);
    }
    cold_path();
    quick::add(left, right)
}

#[inline]
fn subtract(left: Number, right: Number) -> Number {
    let difference = left.0.wrapping_sub(right.0);
    if is_small(left.0) && is_small(difference) {
        return Number(difference);
    }
    cold_path();
    quick::subtract(left, right)
}

#[inline]
fn multiply(left: Number, right: Number) -> Number {
    if has_small_product(left, right) {
        return Number(left.0.wrapping_mul(right.0));
    }
    cold_path();
    quick::multiply(left, right)
}

#[inline]
fn multiply_whole(whole: Number, other: Number) -> Number {
    if has_small_product(whole, other) {
        return Number(whole.0.wrapping_mul(other.0));
    }
    cold_path();
    quick::multiply_mixed(whole, other)
}

/// Tests the operands and their product with a single comparison.
#[inline]
fn has_small_product(left: Number, right: Number) -> bool {
    let excess = (biased(left.0) | biased(right.0)) & !SMALL_BITS;
    biased(left.0.wrapping_mul(right.0)) | excess < SMALL_BITS
}

macro_rules! operator {
    ($operator:ident, $method:ident, $operation:path, $on_whole:path) => {
        impl<Right: Into<Number>> $operator<Right> for Number {
            type Output = Number;

            #[inline]
            fn $method(self, right: Right) -> Number {
                $operation(self, right.into())
            }
        }

        impl $operator<Number> for i32 {
            type Output = Number;

            #[inline]
            fn $method(self, right: Number) -> Number {
                $on_whole(Number::whole(self), right)
            }
        }
    };
}

operator!(Add, add, add, add);
operator!(Sub, sub, subtract, subtract);
operator!(Mul, mul, multiply, multiply_whole);
operator!(Div, div, quick::divide, quick::divide);

impl Neg for Number {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        if is_small(self.0) { Self(-self.0) } else { exact::negate(self) }
    }
}
