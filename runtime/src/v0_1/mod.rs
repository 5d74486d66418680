//! What only the Rust that release 0.1 generated needs.

mod functions;
mod markers;
mod stretch;

pub use stretch::Stretch;

use crate::compiled::{Compiled, Datum, Entry};
use crate::variable::Variables;
use crate::zx::{Routine, Zx};
use zx2rs_language::Halt;
use zx2rs_language::program::Position;

/// [`Compiled`], with a flat copy of the program in place of the interpreter.
#[doc(hidden)]
pub trait Code: Variables + Default + 'static {
    const ENTRIES: &'static [(u16, u8, Routine<Self>)];
    const DATA: &'static [(u16, &'static [Datum<Self>])] = &[];
    const STRETCHES: &'static [Stretch<Self>] = &[];
}

impl<V: Code> Compiled for V {
    const ENTRIES: &'static [Entry<Self>] = &[];
    const DATA: &'static [(u16, &'static [Datum<Self>])] = <V as Code>::DATA;

    fn entry_at(position: Position) -> Option<Entry<Self>> {
        let mut entries = <V as Code>::ENTRIES
            .iter()
            .map(|&(line, statement, routine)| (line, statement, routine, ""));
        entries.find(|&(line, statement, ..)| Position { line, statement } == position)
    }

    fn resume(zx: &Zx, v: &mut Self, position: Position) -> Result<Position, Halt> {
        stretch::step_from(zx, v, position)
    }
}
