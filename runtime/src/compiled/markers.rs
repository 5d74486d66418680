//! The markers by which compiled code says where it is, and pays for its time.

use crate::zx::{Transfer, Zx};
use zx2rs_language::Halt;
use zx2rs_language::program::Position;

impl Zx {
    /// Starts a line, and charges the cycles that the ROM takes up to the next marker.
    /// This is also where the screen is shown, the pace is kept and BREAK is noticed.
    #[inline(always)]
    pub fn line(&self, line: u16, cycles: u32) -> Result<(), Halt> {
        self.statement(line, 1, cycles)
    }

    /// Like [`line`](Self::line), at a later statement.
    #[inline(always)]
    pub fn statement(&self, line: u16, statement: u8, cycles: u32) -> Result<(), Halt> {
        self.set_position(Position { line, statement });
        self.spend(cycles);
        if self.clock.is_due() { self.attend_to_marker(cycles) } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn attend_to_marker(&self, cycles: u32) -> Result<(), Halt> {
        self.raise_deferred()?;
        let here = self.position();
        if self.control.must_leave.get() || self.is_stale(here.line) {
            self.clock.refund(cycles);
            return Err(self.transfer(Transfer::Resume(here)));
        }
        self.keep_pace()
    }
}
