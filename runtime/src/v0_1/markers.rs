//! Markers that give their own prices, and IF as a call.

use crate::zx::Zx;
use zx2rs_language::Halt;
use zx2rs_language::number::Number;
use zx2rs_language::program::Position;

#[doc(hidden)]
impl Zx {
    #[inline(always)]
    pub fn test(&self, condition: impl Into<Number>) -> Result<bool, Halt> {
        condition.into().is_true()
    }

    #[inline(always)]
    pub fn line(&self, line: u16, cycles: u32) -> Result<(), Halt> {
        self.statement(line, 1, cycles)
    }

    #[inline(always)]
    pub fn statement(&self, line: u16, statement: u8, cycles: u32) -> Result<(), Halt> {
        self.mark(Position { line, statement }, cycles)
    }
}
