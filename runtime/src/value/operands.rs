//! The calculator's stack, as far as the 48K ROM's STR$ and SCREEN$ bugs can reach into it.

use super::Text;
use zx2rs_language::number::Number;

/// Five bytes on the stack, which the operator reads as whichever type it expects.
#[derive(Debug, Default)]
pub(crate) struct Operand {
    pub number: Number,
    pub text: Text,
}

/// As much of the calculator's stack as the bugs can reach.
#[derive(Debug, Default)]
pub(crate) struct OperandStack {
    operands: Vec<Operand>,
    waiting: usize,
}

impl OperandStack {
    /// Leaves a stray value, which matters only if an operator is waiting.
    pub fn leave_stray(&mut self, stray: impl FnOnce() -> Operand) {
        if self.waiting > 0 {
            self.operands.push(stray());
        }
    }

    pub fn hold(&mut self, operand: Operand) {
        self.operands.push(operand);
        self.waiting += 1;
    }

    pub fn take(&mut self) -> Operand {
        let top = self.operands.pop().unwrap_or_default();
        self.waiting = self.waiting.saturating_sub(1);
        if self.waiting == 0 {
            self.operands.clear();
        }
        top
    }
}
