//! PLOT, DRAW and CIRCLE.

use super::print::colour_items;
use crate::machine::{Colour, Computer};
use crate::zx::Zx;
use zx2rs_language::Halt;
use zx2rs_language::number::Number;

/// A drawing statement under way, with colours of its own.
#[must_use]
pub struct Pen<'a> {
    zx: &'a Zx,
    pub(crate) state: Result<(), Halt>,
}

impl Zx {
    /// Starts a PLOT, DRAW or CIRCLE that has colour items.
    pub fn pen(&self) -> Pen<'_> {
        self.computer().begin_drawing();
        Pen { zx: self, state: Ok(()) }
    }
}

impl Pen<'_> {
    colour_items!();

    pub(crate) fn colour(self, colour: Colour, value: Number) -> Self {
        let apply =
            |()| self.zx.operate(|computer| computer.temporary_colour(colour, value.checked()?));
        Self { state: self.state.and_then(apply), ..self }
    }
}

macro_rules! shapes {
    ($($(#[$doc:meta])* $method:ident($($operand:ident),*) => $routine:ident;)*) => {
        impl Zx {$(
            $(#[$doc])*
            pub fn $method(&self, $($operand: impl Into<Number>),*) -> Result<(), Halt> {
                self.pen().$method($($operand),*)
            }
        )*}

        impl Pen<'_> {$(
            $(#[$doc])*
            pub fn $method(self, $($operand: impl Into<Number>),*) -> Result<(), Halt> {
                fn draw(pen: Pen<'_>, $($operand: Number),*) -> Result<(), Halt> {
                    pen.state?;
                    pen.zx.act(|computer| Computer::$routine(computer, $($operand.checked()?),*))
                }
                draw(self, $($operand.into()),*)
            }
        )*}
    };
}

shapes! {
    /// PLOT.
    plot(x, y) => plot;
    /// DRAW a straight line.
    draw(x, y) => draw;
    /// DRAW an arc that turns through `angle`.
    draw_arc(x, y, angle) => draw_arc;
    /// CIRCLE.
    circle(x, y, radius) => circle;
}
