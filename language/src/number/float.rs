//! The same arithmetic, arranged for numbers that are expected to be floats.

use std::ops::{Add, Deref, Div, Mul, Neg, Not, Sub};

use super::{Number, quick};

/// A [`Number`] that is probably not a small integer, so its operators try floats first.
///
/// It can hold any number, and gives the same results. Only the speed differs.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Float(Number);

macro_rules! operator {
    ($operator:ident, $method:ident, $operation:path, $on_whole:path) => {
        impl<Right: Into<Number>> $operator<Right> for Float {
            type Output = Float;

            #[inline(always)]
            fn $method(self, right: Right) -> Float {
                Float($operation(self.0, right.into()))
            }
        }

        impl $operator<Float> for i32 {
            type Output = Float;

            #[inline]
            fn $method(self, right: Float) -> Float {
                Float($on_whole(Number::whole(self), right.0))
            }
        }
    };
}

operator!(Add, add, quick::add_in_line, quick::add_mixed);
operator!(Sub, sub, quick::subtract_in_line, quick::subtract_mixed);
operator!(Mul, mul, quick::multiply_in_line, quick::multiply_mixed);
operator!(Div, div, quick::divide, quick::divide);

impl Float {
    /// This number added to itself.
    #[inline(always)]
    pub(super) fn doubled(self) -> Self {
        Self(quick::doubled(self.0))
    }

    #[inline(always)]
    pub(super) fn less_one(self) -> Self {
        Self(quick::less_one(self.0))
    }
}

impl Neg for Float {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Not for Float {
    type Output = Number;

    #[inline]
    fn not(self) -> Number {
        !self.0
    }
}

impl Deref for Float {
    type Target = Number;

    #[inline]
    fn deref(&self) -> &Number {
        &self.0
    }
}

impl From<Number> for Float {
    #[inline]
    fn from(number: Number) -> Self {
        Self(number)
    }
}

impl From<Float> for Number {
    #[inline]
    fn from(float: Float) -> Self {
        float.0
    }
}
