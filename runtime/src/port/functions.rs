//! Functions of numbers, and those that ask the machine.

use super::error::{or_default, pending};
use super::text::from_codes;
use super::{Micro, Result};
use crate::value::{Text, Textual};
use crate::variable::Table;
use crate::zx::Zx;
use zx2rs_language::Report;
use zx2rs_language::number::Number;

/// INT, of a number that fits an `i32`.
#[inline]
pub fn int(number: f64) -> i32 {
    let truncated = number as i32;
    truncated.saturating_sub(i32::from(number < f64::from(truncated)))
}

/// SGN. Unlike `signum`, it gives 0 for 0.
#[inline]
pub fn sgn(number: f64) -> i32 {
    i32::from(number > 0.0) - i32::from(number < 0.0)
}

/// OR as a value: 1 if the condition holds, and otherwise the number.
#[inline]
pub fn or<T: From<bool>>(number: T, condition: bool) -> T {
    if condition { true.into() } else { number }
}

/// Whether a FOR loop goes on, whichever way it steps.
#[inline]
pub fn has_turn(value: impl Into<f64>, limit: impl Into<f64>, step: impl Into<f64>) -> bool {
    if step.into() < 0.0 { value.into() >= limit.into() } else { value.into() <= limit.into() }
}

/// A value that the machine cannot work out, such as an FN with no DEF.
#[track_caller]
pub fn fault(report: Report) -> f64 {
    or_default(Err(report.into()))
}

/// The machine's nearest number. Infinity is report 6, and NaN report A.
#[inline]
pub(super) fn number(value: impl Into<f64>) -> Number {
    match value.into() {
        value if value.is_nan() => Number::fault(Report::InvalidArgument.into()),
        value => Number::simplest(value),
    }
}

macro_rules! questions {
    ($($(#[$doc:meta])* $method:ident($($operand:ident),*) -> $kind:ty = $ask:expr, $convert:ident;)*) => {
        impl Micro<'_> {$(
            $(#[$doc])*
            #[track_caller]
            pub fn $method(&self, $($operand: impl Into<f64>),*) -> $kind {
                if pending().is_ok() { $convert(($ask)(self.zx, $(number($operand)),*)) } else { <$kind>::default() }
            }
        )*}
    };
}

questions! {
    /// PEEK. Memory holds no program and no variables.
    peek(address) -> i32 = Zx::peek_plain, whole;
    /// IN.
    port(port) -> i32 = Zx::port, whole;
    /// POINT.
    point(x, y) -> i32 = Zx::point, whole;
    /// ATTR.
    attr(row, column) -> i32 = Zx::attr, whole;
    /// STICK.
    stick(part, player) -> i32 = Zx::stick, whole;
    /// USR of a number: runs machine code.
    usr(address) -> i32 = |zx: &Zx, address| zx.usr(&Table::default(), address), whole;
    /// FREE, of which the port takes none.
    free() -> i32 = |zx: &Zx| zx.free(&Table::default()), whole;
    /// INKEY$.
    inkey() -> String = Zx::inkey, string;
    /// `INKEY$#stream`.
    inkey_from(stream) -> String = Zx::inkey_from, string;
    /// SCREEN$.
    screen(row, column) -> String = Zx::screen, string;
}

impl Micro<'_> {
    /// RND: the machine's own sequence, from 0 up to 1.
    #[inline]
    pub fn rnd(&self) -> f64 {
        self.zx.rnd().to_f64()
    }

    /// USR of a letter: the address of its user-defined graphic.
    #[track_caller]
    pub fn udg(&self, name: &str) -> i32 {
        whole(self.zx.udg(name))
    }

    /// VAL. The text can be any expression that names no variable.
    #[track_caller]
    pub fn val(&self, text: &str) -> f64 {
        or_default(self.zx.val(&Table::default(), text).checked().map(Number::to_f64))
    }

    /// VAL$, likewise.
    #[track_caller]
    pub fn val_text(&self, text: &str) -> String {
        string(self.zx.val_text(&Table::default(), text))
    }
}

#[track_caller]
fn whole(number: Number) -> i32 {
    or_default(number.rounded())
}

#[track_caller]
fn string(text: Text) -> String {
    or_default(text.codes().map(|codes| from_codes(&codes)))
}

#[track_caller]
pub(super) fn answered(text: Text) -> Result<String> {
    super::error::located(text.codes().map(|codes| from_codes(&codes)))
}
