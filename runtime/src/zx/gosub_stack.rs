//! The GO SUBs that have not returned.

use std::cell::{Cell, RefCell};
use zx2rs_language::program::Position;

/// A GO SUB that is a call in Rust only counts itself here, and gives its position if it is cut short.
pub(crate) struct GoSubStack {
    depth: Cell<usize>,
    callers: RefCell<Vec<Position>>,
}

impl GoSubStack {
    pub fn new(callers: Vec<Position>) -> Self {
        Self { depth: Cell::new(callers.len()), callers: RefCell::new(callers) }
    }

    /// From the outermost. It is complete only once control has left the program's functions.
    pub fn callers(&self) -> Vec<Position> {
        self.callers.borrow().iter().copied().take(self.depth.get()).collect()
    }

    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.depth.get()
    }

    #[inline(always)]
    pub fn set_depth(&self, depth: usize) {
        self.depth.set(depth);
    }

    /// Notes the GO SUB that took the stack to `depth`.
    pub fn record(&self, caller: Position, depth: usize) {
        let mut callers = self.callers.borrow_mut();
        if callers.len() < depth {
            callers.resize(depth, Position::default());
        }
        callers[depth - 1] = caller;
    }

    pub fn pop(&self) -> Option<Position> {
        self.depth.set(self.depth.get().checked_sub(1)?);
        self.callers.borrow().get(self.depth.get()).copied()
    }
}
