//! What a port runs on: the machine's screen, sound, keys and tape, for ordinary Rust values.
//!
//! ```
//! use zx2rs_runtime::Program;
//! use zx2rs_runtime::port::*;
//!
//! fn play(zx: &Micro) -> Result {
//!     let name = zx.input().item("Name? ").ask_text()?;
//!     for row in 1..=name.length() {
//!         zx.print().at(row, 0).ink(2).item(name.slice(1, row)).end_line()?;
//!     }
//!     Ok(())
//! }
//!
//! let program = Program::port("steps", Machine::Spectrum48, play);
//! assert_eq!(program.headless().answers(["Ann"]).run().row(2), "An");
//! ```
//!
//! A statement returns its error. A value that cannot be had, such as an element beyond its array, is
//! 0 or empty, and the next statement returns that error in place of doing its work.

mod array;
mod data;
mod error;
mod functions;
mod print;
mod statements;
mod tape;
mod text;

pub use array::{Array, Place};
pub use data::{Data, Datum};
pub use error::{Error, Result};
pub use functions::{fault, has_turn, int, or, sgn};
pub use print::{Item, Pen, Print};
pub use std::f64::consts::PI;
pub use std::process::ExitCode;
pub use tape::{Element, File};
pub use text::{Characters, FixedLength, chr, decode, digits, spaces};
pub use zx2rs_language::{Machine, Report};

use crate::zx::{End, Transfer, Zx};
use std::cell::Cell;
use std::ops::ControlFlow;
use zx2rs_language::Halt;
use zx2rs_language::program::Position;

/// The computer that a port plays on.
pub struct Micro<'a> {
    zx: &'a Zx,
    /// For the numbers and for the strings of DATA.
    cursors: [Cell<data::Cursor>; 2],
    latest_datum: Cell<(u16, usize)>,
    polls: Cell<u16>,
    /// Where the thread's stack stood at the start.
    stack_base: usize,
}

/// So much stack fits the smallest that a main thread has.
const STACK_ALLOWANCE: usize = 768 * 1024;
/// About the wall time of 65,536 short turns, so that `--max-seconds` ends a loop that has no end.
const POLL_CYCLES: u32 = 256;

/// Plays a port until the user has had enough.
pub(crate) fn run(zx: &Zx, play: fn(&Micro<'_>) -> Result) -> End {
    loop {
        let stack_base = std::ptr::from_ref(&zx).addr();
        let (cursors, latest_datum, polls) = Default::default();
        error::forget();
        let played = play(&Micro { zx, cursors, latest_datum, polls, stack_base });
        zx.set_position(Position::start_of(0));
        let halt = error::pending()
            .and(played)
            .map_or_else(|error| error.announce(zx), |()| Report::Ok.into());
        if let ControlFlow::Break(end) = zx.after_halt(halt) {
            return end;
        }
    }
}

impl Micro<'_> {
    /// Takes as long as the machine would over so many milliseconds' worth of BASIC. A ZX81 in FAST
    /// takes a quarter of that.
    #[inline]
    #[track_caller]
    pub fn wait(&self, milliseconds: impl Into<f64>) -> Result {
        let per_millisecond = self.zx.machine().basic_hertz() as f64 / 1000.0;
        self.zx.spend((milliseconds.into() * per_millisecond) as u32);
        error::pending()?;
        if self.zx.clock.is_due() { self.attempt(Zx::keep_pace) } else { Ok(()) }
    }

    /// For a loop that only calculates: now and then, shows the screen and notices BREAK or a closed window.
    #[inline]
    #[track_caller]
    pub fn poll(&self) -> Result {
        self.polls.update(|polls| polls.wrapping_sub(1));
        if self.polls.get() == 0 { self.attend() } else { Ok(()) }
    }

    /// Before a call that may recurse: gives report 4 if the calls have gone too deep.
    #[track_caller]
    pub fn check_depth(&self) -> Result {
        let here = std::ptr::from_ref(&self).addr();
        if here.abs_diff(self.stack_base) > STACK_ALLOWANCE {
            self.fail(Report::OutOfMemory)
        } else {
            self.poll()
        }
    }

    /// Ends the run with a report.
    #[track_caller]
    pub fn fail<T>(&self, report: Report) -> Result<T> {
        error::pending()?;
        Err(Error::new(report.into()))
    }

    /// Ends the run with report 0.
    #[track_caller]
    pub fn end<T>(&self) -> Result<T> {
        self.fail(Report::Ok)
    }

    /// STOP.
    #[track_caller]
    pub fn stop<T>(&self) -> Result<T> {
        self.fail(Report::Stop)
    }

    /// Ends the run at something that the port has not kept.
    #[track_caller]
    pub fn not_ported<T>(&self, what: &str) -> Result<T> {
        error::pending()?;
        self.zx.computer().host().notify(&format!("{what} is not ported"));
        Err(Error::new(Halt::Unsupported))
    }

    /// Gives up every open call, for [`outermost`](Self::outermost) to go on from `place`.
    #[track_caller]
    pub fn leave<T, P: 'static>(&self, place: P) -> Result<T> {
        Err(Error::new(self.zx.transfer(Transfer::Routine(Box::new(place)))))
    }

    /// Runs from `start`, and then from each place that [`leave`](Self::leave) names.
    pub fn outermost<P: 'static>(&self, start: P, mut run_from: impl FnMut(P) -> Result) -> Result {
        let mut result = run_from(start);
        while result.is_err()
            && let Some(transfer) = self.zx.control.pending.take()
        {
            let Transfer::Routine(place) = transfer else {
                self.zx.control.pending.set(Some(transfer));
                break;
            };
            let Ok(place) = place.downcast() else { break };
            result = self.poll().and_then(|()| run_from(*place));
        }
        result
    }

    #[cold]
    #[track_caller]
    fn attend(&self) -> Result {
        self.zx.spend(POLL_CYCLES);
        self.zx.computer().board.hardware.clock.set_sync_due(0);
        self.attempt(Zx::keep_pace)
    }

    /// Does a statement's work, unless a value has failed since the last.
    #[inline(always)]
    #[track_caller]
    fn attempt<T>(&self, work: impl FnOnce(&Zx) -> std::result::Result<T, Halt>) -> Result<T> {
        error::pending()?;
        error::located(work(self.zx))
    }
}
