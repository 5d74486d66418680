//! Errors, and the place in the Rust where each arose.

use crate::zx::Zx;
use std::cell::Cell;
use std::fmt;
use std::panic::Location;
use zx2rs_language::program::Position;
use zx2rs_language::{Halt, Report};

/// What a port's functions return.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// Why a run is over, and where in the Rust.
#[derive(Clone, Copy, Debug)]
pub struct Error {
    halt: Halt,
    place: &'static Location<'static>,
}

thread_local! {
    /// `a[i]` has no room for a `?`, so its error waits here.
    static PENDING: Cell<Option<Error>> = const { Cell::new(None) };
}

/// The highest number that a report has room for.
const LAST_LINE: u32 = 9999;

impl Error {
    /// The machine's report, unless the run ended for another reason, such as a closed window.
    pub fn report(&self) -> Option<Report> {
        if let Halt::Report(report) = self.halt { Some(report) } else { None }
    }

    #[cold]
    #[track_caller]
    pub(super) fn new(halt: Halt) -> Self {
        Self { halt, place: Location::caller() }
    }

    /// Tells the user of a real error, and gives the report on the screen the Rust's line for its own.
    pub(super) fn announce(self, zx: &Zx) -> Halt {
        zx.set_position(Position::start_of(self.place.line().min(LAST_LINE) as u16));
        if self.report().is_some_and(|report| ![Report::Ok, Report::Stop].contains(&report)) {
            zx.computer().host().notify(&self.to_string());
        }
        self.halt
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.report().map_or("The run ended", Report::message);
        write!(formatter, "{words} at {}", self.place)
    }
}

impl std::error::Error for Error {}

#[inline]
pub(super) fn pending() -> Result {
    PENDING.get().map_or(Ok(()), Err)
}

pub(super) fn forget() {
    PENDING.set(None);
}

#[inline]
#[track_caller]
pub(super) fn located<T>(result: std::result::Result<T, Halt>) -> Result<T> {
    match result {
        Ok(value) => Ok(value),
        Err(halt) => Err(Error::new(halt)),
    }
}

/// Leaves an error for the next statement, unless an earlier one is waiting.
#[cold]
#[track_caller]
pub(super) fn defer(halt: impl Into<Halt>) {
    PENDING.set(PENDING.get().or(Some(Error::new(halt.into()))));
}

/// The value, or else 0 or nothing, with the error deferred.
#[inline]
#[track_caller]
pub(super) fn or_default<T: Default>(result: std::result::Result<T, Halt>) -> T {
    if let Err(halt) = result {
        defer(halt);
    }
    result.unwrap_or_default()
}
