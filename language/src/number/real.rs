//! BASIC's comparisons as Rust's operators, for numbers that are known not to fail.

use super::{Float, Number, is_small};
use crate::Halt;
use std::cmp::Ordering;

/// A [`Number`] that holds no fault. `==` and `<` on it are BASIC's.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Real(Number);

impl Number {
    /// This number for comparing, or the fault that it holds.
    #[inline]
    pub fn ok(self) -> Result<Real, Halt> {
        // The comparison asks this too, so a small integer is tested only once.
        if is_small(self.0) {
            return Ok(Real(self));
        }
        std::hint::cold_path();
        self.checked().map(Real)
    }

    /// This number for comparing. A fault is unequal to everything, as NaN is.
    #[inline]
    pub fn real(self) -> Real {
        Real(self)
    }
}

impl Float {
    /// This number for comparing, or the fault that it holds.
    #[inline]
    pub fn ok(self) -> Result<Self, Halt> {
        self.checked().map(Self::from)
    }
}

impl From<Real> for Number {
    #[inline]
    fn from(real: Real) -> Self {
        real.0
    }
}

/// Gives a type BASIC's comparisons. `$as_number` has the methods that make them.
#[doc(hidden)]
#[macro_export]
macro_rules! comparisons {
    (<$($right:ident)?> $left:ty, $other:ty, |$own:ident| $as_number:expr) => {
        impl<$($right: Into<Number> + Copy)?> PartialEq<$other> for $left {
            $crate::comparisons!(@methods $other, |$own| $as_number, eq equals);
        }

        impl<$($right: Into<Number> + Copy)?> PartialOrd<$other> for $left {
            fn partial_cmp(&self, other: &$other) -> Option<Ordering> {
                let orders = [(self.lt(other), Ordering::Less), (self.gt(other), Ordering::Greater), (self.eq(other), Ordering::Equal)];
                orders.into_iter().find_map(|(holds, order)| holds.then_some(order))
            }

            $crate::comparisons!(@methods $other, |$own| $as_number, lt below le at_most gt above ge at_least);
        }
    };
    (@methods $other:ty, |$own:ident| $as_number:expr, $($operator:ident $method:ident)*) => {$(
        #[inline(always)]
        fn $operator(&self, other: &$other) -> bool {
            let $own = *self;
            $as_number.$method(*other).assume_small() == 1
        }
    )*};
}

comparisons!(<Right> Real, Right, |real| real.0);
comparisons!(<Right> Float, Right, |float| float);
comparisons!(<> Number, i32, |number| number);
