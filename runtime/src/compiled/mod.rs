//! Runs a generated program: its functions where they can take over, and the interpreter in between.
//!
//! Each function is a state of the program's state machine, and returns the next one.

mod data;
mod driver;
mod markers;

pub use data::Datum;

pub(crate) use driver::{Exit, run};

use crate::variable::{Table, Variables};
use crate::zx::{Routine, Zx};
use zx2rs_language::Halt;
use zx2rs_language::program::Position;

/// The tables of a generated program, implemented for the struct of its variables.
pub trait Compiled: Variables + Default + 'static {
    /// The line and statement of each place at which a function can take over, in order.
    /// One more than a line's last statement stands for the start of the next.
    const ENTRIES: &'static [(u16, u8, Routine<Self>)];

    /// Each line that has DATA, and its items.
    const DATA: &'static [(u16, &'static [Datum<Self>])] = &[];

    /// Gets the first chance at a place that was not foreseen. Gives where the run is to go on.
    #[doc(hidden)]
    fn resume(_: &Zx, _: &mut Self, position: Position) -> Result<Position, Halt> {
        Ok(position)
    }
}

/// With no entries, all of a program is interpreted.
impl Compiled for Table {
    const ENTRIES: &'static [(u16, u8, Routine<Self>)] = &[];
}
