//! How control moves between the functions of a generated program.
//!
//! Each function is a state of the program's state machine, and returns the [`Next`] one.

mod driver;
mod jumps;
mod lines;
mod on_error;
mod reports;
mod stepper;

pub(crate) use driver::run;
pub(crate) use lines::Lines;

use crate::value::Variables;
use crate::zx::{Datum, Zx};
use std::any::Any;
use zx2rs_language::Halt;

/// A line, and a statement within it counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub(crate) line: u16,
    pub(crate) statement: u8,
}

impl Position {
    pub(crate) fn start_of(line: u16) -> Self {
        Self { line, statement: 1 }
    }

    /// The line in the low half and the statement above it, so that one instruction moves both.
    #[inline(always)]
    pub(crate) fn packed(self) -> u32 {
        u32::from(self.line) | u32::from(self.statement) << 16
    }

    #[inline(always)]
    pub(crate) fn unpacked(packed: u32) -> Self {
        Self { line: packed as u16, statement: (packed >> 16) as u8 }
    }

    pub(crate) fn following(self) -> Self {
        Self { statement: self.statement.wrapping_add(1), ..self }
    }
}

/// Where a program goes when one of its functions returns.
#[non_exhaustive]
pub enum Next<V> {
    /// RETURN.
    Return,
    /// GO TO another function.
    GoTo(Routine<V>),
    /// The statement that follows. Only a [`Stretch`] may say this.
    Statement,
    /// The line that follows. Only a [`Stretch`] may say this.
    Line,
    /// A statement that is known only at run time.
    #[doc(hidden)]
    At(Position),
    /// What follows a FOR or a GO SUB that is known only at run time.
    #[doc(hidden)]
    After(Position),
}

impl<V> Next<V> {
    /// In a [`Stretch`]: goes on to the next statement, if this one has succeeded.
    pub fn after(statement: Result<(), Halt>) -> Flow<V> {
        statement.map(|()| Self::Statement)
    }

    /// In a [`Stretch`]: goes on to the next statement if an IF holds, and otherwise to the next line.
    pub fn when(test: Result<bool, Halt>) -> Flow<V> {
        test.map(|holds| if holds { Self::Statement } else { Self::Line })
    }
}

/// What a function of the program returns.
pub type Flow<V> = Result<Next<V>, Halt>;

/// A function of the program.
pub type Routine<V> = fn(&Zx, &mut V) -> Flow<V>;

/// A stretch of a program that can be entered at any statement, and runs one at a time.
pub struct Stretch<V> {
    statements: &'static [(u16, u8, u32)],
    run: fn(&Zx, &mut V, u16, u8) -> Flow<V>,
}

impl<V> Stretch<V> {
    /// `statements` gives the line, the number and the cycles of each statement that `run` knows.
    pub const fn new(
        run: fn(&Zx, &mut V, u16, u8) -> Flow<V>,
        statements: &'static [(u16, u8, u32)],
    ) -> Self {
        Self { statements, run }
    }
}

/// The tables of a generated program, implemented for the struct of its variables.
pub trait Code: Variables + Default + 'static {
    /// The line and statement of each place at which the program can be entered, and its function.
    /// One more than a line's last statement stands for the start of the next.
    const ENTRIES: &'static [(u16, u8, Routine<Self>)];

    /// Each line that has DATA, and its items.
    const DATA: &'static [(u16, &'static [Datum<Self>])] = &[];

    /// The whole program once more, for when control arrives at a place that is not an entry.
    const STRETCHES: &'static [Stretch<Self>] = &[];
}

/// What [`Halt::Transfer`] has left the open subroutines for.
pub(crate) enum Transfer {
    /// A [`Routine`].
    Routine(Box<dyn Any>),
    /// RUN, with the variables still to be cleared.
    Run(u16),
    /// RUN of a program whose functions no longer match its lines.
    RunStepping(u16),
    /// A place that the program's entries were made to cope with.
    Enter(Position),
    /// Any place at all, for which only the stretches will do.
    Step(Position),
    /// Stops before the first statement, as after loading a program that does not start itself.
    Stop(Halt),
    /// Another program.
    Chain(Box<crate::program::Launch>),
}
