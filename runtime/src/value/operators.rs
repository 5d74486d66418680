//! Lets a variable stand wherever its number could.

use super::Variable;
use std::ops::{Add, Div, Mul, Neg, Not, Sub};
use zx2rs_language::number::Number;

macro_rules! binary_operators {
    ($($operator:ident $method:ident)*) => {$(
        impl<Right: Into<Number>> $operator<Right> for Variable {
            type Output = Number;

            #[inline(always)]
            fn $method(self, right: Right) -> Number {
                self.value.$method(right.into())
            }
        }

        impl $operator<Variable> for i32 {
            type Output = Number;

            #[inline(always)]
            fn $method(self, right: Variable) -> Number {
                Number::whole(self).$method(right.value)
            }
        }
    )*};
}

binary_operators!(Add add Sub sub Mul mul Div div);

impl Neg for Variable {
    type Output = Number;

    #[inline(always)]
    fn neg(self) -> Number {
        -self.value
    }
}

impl Not for Variable {
    type Output = Number;

    #[inline(always)]
    fn not(self) -> Number {
        !self.value
    }
}
