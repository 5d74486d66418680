//! PRINT, INPUT, and drawing with colours of its own.

use super::error::{located, pending};
use super::functions::{answered, number};
use super::{Micro, Result};
use crate::keywords;
use crate::variable::Table;
use zx2rs_language::Halt;

/// A PRINT or an INPUT under way. After an item fails the rest do nothing, and the end gives the error.
#[must_use]
pub struct Print<'a>(keywords::Print<'a>);

/// A PLOT, DRAW or CIRCLE under way.
#[must_use]
pub struct Pen<'a>(keywords::Pen<'a>);

/// A number or a string.
pub trait Item {
    #[doc(hidden)]
    fn print(self, print: Print<'_>) -> Print<'_>;
}

macro_rules! items {
    ($($kind:ty => |$value:ident| $printable:expr),*) => {$(
        impl Item for $kind {
            fn print(self, print: Print<'_>) -> Print<'_> {
                let $value = self;
                Print(print.unless_failed().item($printable))
            }
        }
    )*};
}

items!(i32 => |whole| whole, f64 => |real| number(real));
items!(&str => |text| text, String => |text| text, &String => |text| text);

macro_rules! links {
    ($kind:ident: $($method:ident($($operand:ident),*) $doc:literal;)*) => {
        impl $kind<'_> {$(
            #[doc = $doc]
            pub fn $method(self, $($operand: impl Into<f64>),*) -> Self {
                Self(self.unless_failed().$method($(number($operand)),*))
            }
        )*}
    };
    ($($kind:ident)*) => {$(
        links! {
            $kind:
            ink(value) "INK, until the end of the statement.";
            paper(value) "PAPER, likewise.";
            flash(value) "FLASH, likewise.";
            bright(value) "BRIGHT, likewise.";
            inverse(value) "INVERSE, likewise.";
            over(value) "OVER, likewise.";
        }

        impl<'a> $kind<'a> {
            fn unless_failed(mut self) -> keywords::$kind<'a> {
                // The end gives the pending error, so any halt will do here.
                self.0.state = self.0.state.and(pending().or(Err(Halt::Unsupported)));
                self.0
            }
        }
    )*};
}

links!(Print Pen);
links! {
    Print:
    at(row, column) "AT.";
    tab(column) "TAB.";
    stream(stream) "`#stream`.";
    comma() "A comma: moves to the next half of the screen.";
    and_more() "Keeps an INPUT open after this chain's answer.";
}

impl Micro<'_> {
    /// PRINT.
    pub fn print(&self) -> Print<'_> {
        Print(self.zx.print())
    }

    /// LPRINT.
    pub fn lprint(&self) -> Print<'_> {
        Print(self.zx.lprint())
    }

    /// INPUT. Chain the prompt, and then ask for a value.
    pub fn input(&self) -> Print<'_> {
        Print(self.zx.input())
    }

    /// The rest of an INPUT whose last chain said [`and_more`](Print::and_more).
    pub fn resume_input(&self) -> Print<'_> {
        Print(self.zx.resume_input())
    }

    /// Starts a PLOT, DRAW or CIRCLE that has colours of its own.
    pub fn pen(&self) -> Pen<'_> {
        Pen(self.zx.pen())
    }

    /// PRINT of a single item.
    #[track_caller]
    pub fn print_line(&self, item: impl Item) -> Result {
        self.print().item(item).end_line()
    }

    /// PRINT of a single item, with a semicolon after it.
    #[track_caller]
    pub fn print_item(&self, item: impl Item) -> Result {
        self.print().item(item).end()
    }

    /// PRINT AT of a single item.
    #[track_caller]
    pub fn print_line_at(
        &self,
        row: impl Into<f64>,
        column: impl Into<f64>,
        item: impl Item,
    ) -> Result {
        self.print().at(row, column).item(item).end_line()
    }

    /// PRINT AT of a single item, with a semicolon after it.
    #[track_caller]
    pub fn print_at(&self, row: impl Into<f64>, column: impl Into<f64>, item: impl Item) -> Result {
        self.print().at(row, column).item(item).end()
    }
}

impl Print<'_> {
    /// A number, in the machine's eight digits, or a string.
    pub fn item(self, item: impl Item) -> Self {
        item.print(self)
    }

    /// Several commas.
    pub fn commas(self, count: u16) -> Self {
        Self(self.unless_failed().commas(count))
    }

    /// Ends the statement, leaving the print position where it is.
    #[track_caller]
    pub fn end(self) -> Result {
        pending()?;
        located(self.0.end())
    }

    /// Ends the statement with a new line.
    #[track_caller]
    pub fn end_line(self) -> Result {
        pending()?;
        located(self.0.end_line())
    }

    /// Asks for a number. The answer can be any expression that names no variable.
    #[track_caller]
    pub fn ask_number(self) -> Result<f64> {
        pending()?;
        Ok(located(self.0.ask_number(&Table::default()).checked())?.to_f64())
    }

    /// Asks for a string, between quotes.
    #[track_caller]
    pub fn ask_text(self) -> Result<String> {
        pending()?;
        answered(self.0.ask_text(&Table::default()))
    }

    /// INPUT LINE.
    #[track_caller]
    pub fn ask_line(self) -> Result<String> {
        pending()?;
        answered(self.0.ask_line())
    }
}

macro_rules! shapes {
    ($($method:ident($($operand:ident),*) $doc:literal;)*) => {
        impl Pen<'_> {$(
            #[doc = $doc]
            #[track_caller]
            pub fn $method(self, $($operand: impl Into<f64>),*) -> Result {
                pending()?;
                located(self.0.$method($(number($operand)),*))
            }
        )*}
    };
}

shapes! {
    plot(x, y) "PLOT.";
    draw(x, y) "DRAW a straight line.";
    draw_arc(x, y, angle) "DRAW an arc that turns through `angle`.";
    circle(x, y, radius) "CIRCLE.";
}
