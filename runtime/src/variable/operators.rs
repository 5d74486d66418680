//! Lets a variable stand wherever its number could.

use super::{FloatVariable, Variable};
use crate::value::Subscripts;
use std::ops::{Add, Div, Mul, Neg, Not, Sub};
use zx2rs_language::number::{Float, Number};

macro_rules! operators {
    ($variable:ty => $value:ty) => {
        operators!($variable => $value: Add add Sub sub Mul mul Div div);

        impl Subscripts for $variable {
            type List = [Number; 1];

            #[inline(always)]
            fn list(self) -> [Number; 1] {
                [self.into()]
            }
        }

        impl Neg for $variable {
            type Output = $value;

            #[inline(always)]
            fn neg(self) -> $value {
                -<$value>::from(self)
            }
        }

        impl Not for $variable {
            type Output = Number;

            #[inline(always)]
            fn not(self) -> Number {
                !*self
            }
        }
    };
    ($variable:ty => $value:ty: $($operator:ident $method:ident)*) => {$(
        impl<Right: Into<Number>> $operator<Right> for $variable {
            type Output = $value;

            #[inline(always)]
            fn $method(self, right: Right) -> $value {
                <$value>::from(self).$method(right.into())
            }
        }

        impl $operator<$variable> for i32 {
            type Output = $value;

            #[inline(always)]
            fn $method(self, right: $variable) -> $value {
                self.$method(<$value>::from(right))
            }
        }
    )*};
}

operators!(Variable => Number);
operators!(FloatVariable => Float);
