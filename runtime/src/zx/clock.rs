//! The machine clock, as generated code charges it.
//!
//! Code counts a budget down, which is one subtraction. The computer's own clock catches up
//! whenever the computer is used.

use super::Zx;
use crate::control::Position;
use crate::machine::Computer;
use std::cell::RefMut;
use std::ops::{Deref, DerefMut};
use zx2rs_language::Halt;
use zx2rs_language::cost::Work;

/// Far from overflow, however much is spent at once.
const LARGEST_BUDGET: u64 = 1 << 60;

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
        if self.budget.get() < 0 { self.keep_pace() } else { Ok(()) }
    }

    #[inline(always)]
    pub(crate) fn spend(&self, cycles: u32) {
        self.budget.set(self.budget.get() - i64::from(cycles));
    }

    /// Makes the next marker fail, as if from where the program is now.
    pub(crate) fn raise_later(&self, halt: Halt) {
        self.deferred.set(Some((halt, self.position())));
        drop(self.computer());
    }

    pub(crate) fn raise_deferred(&self) -> Result<(), Halt> {
        let Some((halt, position)) = self.deferred.take() else { return Ok(()) };
        self.set_position(position);
        Err(halt)
    }

    #[inline]
    pub(crate) fn spend_on(&self, work: Work, count: usize) {
        self.spend(work.cycles(self.machine()).saturating_mul(count as u32));
    }

    /// The computer, with its clock up to date.
    #[inline]
    pub(crate) fn computer(&self) -> Access<'_> {
        let mut computer = self.computer.borrow_mut();
        computer.spend(self.granted.get().abs_diff(self.budget.get()));
        Access { zx: self, computer }
    }

    #[cold]
    #[inline(never)]
    fn keep_pace(&self) -> Result<(), Halt> {
        self.raise_deferred()?;
        self.refuse_altered_line(self.position().line)?;
        let result = self.computer().sync();
        result.or_else(|halt| self.interrupted(halt))
    }
}

/// A loan of the computer. Its end sets the next budget.
pub(crate) struct Access<'a> {
    zx: &'a Zx,
    computer: RefMut<'a, Computer>,
}

impl Deref for Access<'_> {
    type Target = Computer;

    fn deref(&self) -> &Computer {
        &self.computer
    }
}

impl DerefMut for Access<'_> {
    fn deref_mut(&mut self) -> &mut Computer {
        &mut self.computer
    }
}

impl Drop for Access<'_> {
    #[inline]
    fn drop(&mut self) {
        // Once a line has been altered, every marker must ask whether it is that line.
        let is_watching =
            !self.zx.altered_lines.borrow().is_empty() || self.zx.deferred.get().is_some();
        let budget =
            if is_watching { -1 } else { self.computer.budget().min(LARGEST_BUDGET) as i64 - 1 };
        self.zx.budget.set(budget);
        self.zx.granted.set(budget);
    }
}
