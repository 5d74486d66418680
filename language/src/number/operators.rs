//! `+ - * /`: small integers in line, and one call for all else.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{Number, exact, is_small, quick};

// Nothing else is encoded near the small integers, so if the result and one operand are small then
// the other operand is too. When that one is a constant, a single test remains.
#[inline]
fn add(left: Number, right: Number) -> Number {
    let sum = left.0.wrapping_add(right.0);
    if is_small(right.0) && is_small(sum) { Number(sum) } else { quick::add(left, right) }
}

#[inline]
fn subtract(left: Number, right: Number) -> Number {
    let difference = left.0.wrapping_sub(right.0);
    if is_small(right.0) && is_small(difference) {
        Number(difference)
    } else {
        quick::subtract(left, right)
    }
}

#[inline]
fn multiply(left: Number, right: Number) -> Number {
    let product = left.0.wrapping_mul(right.0);
    if is_small(left.0) && is_small(right.0) && is_small(product) {
        Number(product)
    } else {
        quick::multiply(left, right)
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident, $operation:path) => {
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
                $operation(Number::whole(self), right)
            }
        }
    };
}

operator!(Add, add, add);
operator!(Sub, sub, subtract);
operator!(Mul, mul, multiply);
operator!(Div, div, quick::divide);

impl Neg for Number {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        if is_small(self.0) { Self(-self.0) } else { exact::negate(self) }
    }
}
