//! The 48K ROM's STR$ and SCREEN$ bugs.
//!
//! Both can leave an extra value on the calculator's stack. An operator that was waiting with its
//! left operand then takes that stray value instead, so `"a"+STR$ .5` is `"0.5"`.

use super::{FloatVariable, TextVariable, Variable};
use crate::value::{Operand, Text, Textual};
use crate::zx::Zx;
use std::ops::{Add, Div, Mul, Sub};
use zx2rs_language::Halt;
use zx2rs_language::number::{Float, Number};

/// A value that [`Zx::hold`] can keep waiting.
pub trait Waiting {
    /// The operand while it waits.
    type Held<'a>;

    #[doc(hidden)]
    fn hold(self, zx: &Zx) -> Self::Held<'_>;
}

/// A number that waits for the right operand of its operator. See [`Zx::hold`].
#[must_use]
pub struct HeldNumber<'a> {
    zx: &'a Zx,
    fault: Option<Halt>,
}

/// A string that waits for the right operand of its operator. See [`Zx::hold`].
#[must_use]
pub struct HeldText<'a> {
    zx: &'a Zx,
    fault: Option<Halt>,
}

impl<'a> HeldNumber<'a> {
    fn new(zx: &'a Zx, number: Number) -> Self {
        zx.operands.borrow_mut().hold(Operand { number, ..Operand::default() });
        Self { zx, fault: number.checked().err() }
    }

    pub(crate) fn take(self) -> Number {
        let top = self.zx.operands.borrow_mut().take();
        self.fault.map_or(top.number, Number::fault)
    }
}

impl<'a> HeldText<'a> {
    fn new(zx: &'a Zx, text: Text) -> Self {
        let fault = text.codes().err();
        zx.operands.borrow_mut().hold(Operand { text, ..Operand::default() });
        Self { zx, fault }
    }

    pub(crate) fn take(self) -> Text {
        let top = self.zx.operands.borrow_mut().take();
        self.fault.map_or(top.text, Text::fault)
    }
}

macro_rules! waiting {
    ($held:ident: $($kind:ty => $convert:expr),*) => {$(
        impl Waiting for $kind {
            type Held<'a> = $held<'a>;

            fn hold(self, zx: &Zx) -> $held<'_> {
                $held::new(zx, $convert(self))
            }
        }
    )*};
}

waiting!(HeldNumber: i32 => Number::from, Number => Number::from, Variable => Number::from);
waiting!(HeldNumber: Float => Number::from, FloatVariable => Number::from);
waiting!(HeldText: &str => Textual::text, &TextVariable => Textual::text, Text => Text::from, &Text => Text::clone);

macro_rules! forward {
    ($held:ident, $right:path, $result:ty: $($method:ident)*) => {
        impl $held<'_> {$(
            /// Applies the operator to whatever is now on top of the stack.
            pub fn $method(self, right: impl $right) -> $result {
                self.take().$method(right)
            }
        )*}
    };
}

forward!(HeldNumber, Into<Number>, Number: pow and or equals differs below above at_most at_least);
forward!(HeldText, Textual, Number: equals differs below above at_most at_least);
forward!(HeldText, Into<Number>, Text: and);

macro_rules! operators {
    ($held:ident, $right:path, $result:ty: $($operator:ident $method:ident)*) => {$(
        impl<Right: $right> $operator<Right> for $held<'_> {
            type Output = $result;

            fn $method(self, right: Right) -> $result {
                self.take().$method(right)
            }
        }
    )*};
}

operators!(HeldNumber, Into<Number>, Number: Add add Sub sub Mul mul Div div);
operators!(HeldText, Textual, Text: Add add);
