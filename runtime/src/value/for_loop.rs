//! FOR and NEXT. A loop belongs to its variable, so NEXT can stand anywhere.

use super::Variable;
use crate::control::{Flow, Next, Position};
use crate::zx::Zx;
use std::mem;
use zx2rs_language::number::{Number, passes_limit};
use zx2rs_language::tape::StoredValue;
use zx2rs_language::{Halt, Machine, Report};

#[derive(Clone, Copy, Debug)]
pub(super) struct ForLoop {
    limit: Number,
    step: Number,
    /// What the next turn adds: nothing at first, and then the step.
    increment: Number,
    /// The whole numbers that are known to be within the limit.
    lowest: i32,
    highest: i32,
    /// The cycles that the ROM takes to find the loop's line again.
    jump_cycles: u32,
    /// The FOR statement, if the variable has had one.
    origin: Option<Position>,
}

/// What a loop adds to a variable in memory: limit, step, line and statement.
const STORED_SIZE: usize = 13;
const LARGEST_WHOLE: i32 = 65_535;

impl ForLoop {
    pub const NONE: Self = {
        let zero = Number::whole(0);
        Self {
            limit: zero,
            step: zero,
            increment: zero,
            lowest: 1,
            highest: 0,
            jump_cycles: 0,
            origin: None,
        }
    };

    #[inline(always)]
    fn new(zx: &Zx, limit: Number, step: Number, origin: Position) -> Self {
        let (lowest, highest) = match (limit.as_whole(), step.is_negative()) {
            (Some(limit), false) => (-LARGEST_WHOLE, limit),
            (Some(limit), true) => (limit, LARGEST_WHOLE),
            (None, _) => (Self::NONE.lowest, Self::NONE.highest),
        };
        let jump_cycles = zx.lines.search_cycles(origin.line);
        Self { limit, step, lowest, highest, jump_cycles, origin: Some(origin), ..Self::NONE }
    }

    /// The ZX81 keeps the number of the line after the FOR; the others its next statement.
    pub fn stored(&self, value: Number) -> Option<StoredValue> {
        let Position { line, statement } = self.origin?;
        let (line, statement) = match Machine::current() {
            Machine::Zx81 => (line.wrapping_add(1), 0),
            _ => (line, statement.wrapping_add(1)),
        };
        let [value, limit, step] = [value, self.limit, self.step].map(Number::to_bytes);
        Some(StoredValue::Loop { value, limit, step, line, statement })
    }

    pub fn restored(zx: &Zx, stored: &StoredValue) -> Self {
        let StoredValue::Loop { limit, step, line, statement, .. } = *stored else {
            return Self::NONE;
        };
        let origin = match Machine::current() {
            Machine::Zx81 => Position { line: line.wrapping_sub(1), statement: 1 },
            _ => Position { line, statement: statement.wrapping_sub(1) },
        };
        let step = Number::from_bytes(step);
        Self { increment: step, ..Self::new(zx, Number::from_bytes(limit), step, origin) }
    }
}

impl Variable {
    /// FOR, with a step of 1. Follow it with [`next`](Self::next), which says whether to enter the loop.
    #[inline(always)]
    pub fn start_for(
        &mut self,
        zx: &Zx,
        first: impl Into<Number>,
        limit: impl Into<Number>,
    ) -> Result<(), Halt> {
        self.start_for_step(zx, first, limit, 1)
    }

    /// FOR with STEP.
    #[inline(always)]
    pub fn start_for_step(
        &mut self,
        zx: &Zx,
        first: impl Into<Number>,
        limit: impl Into<Number>,
        step: impl Into<Number>,
    ) -> Result<(), Halt> {
        self.start(zx, first.into(), limit.into(), step.into())
    }

    #[inline]
    fn start(&mut self, zx: &Zx, first: Number, limit: Number, step: Number) -> Result<(), Halt> {
        let (first, limit, step) = (first.checked()?, limit.checked()?, step.checked()?);
        if self.for_loop.origin.is_none() {
            self.store(zx, first)?;
            zx.ledger.reserve(STORED_SIZE)?;
        }
        self.value = first;
        self.for_loop = ForLoop::new(zx, limit, step, zx.position());
        // `next` charges for a jump each time that it says yes, but the first turn needs none.
        if self.is_within_limit(first)? {
            zx.refund(self.for_loop.jump_cycles);
        }
        Ok(())
    }

    /// NEXT: steps the variable, except straight after FOR, and says whether the loop goes on.
    #[inline(always)]
    pub fn next(&mut self, zx: &Zx) -> Result<bool, Halt> {
        let value = self.value + mem::replace(&mut self.for_loop.increment, self.for_loop.step);
        let repeats = self.is_within_limit(value)?;
        self.value = value;
        if repeats {
            zx.spend(self.for_loop.jump_cycles);
        }
        Ok(repeats)
    }

    /// Goes to the statement after this variable's latest FOR, wherever that was.
    pub fn repeat<V>(&self) -> Flow<V> {
        Ok(Next::After(self.for_loop.origin.ok_or(Report::NextWithoutFor)?))
    }

    /// NEXT, in a [`Stretch`](crate::Stretch).
    pub fn next_or_repeat<V>(&mut self, zx: &Zx) -> Flow<V> {
        if self.next(zx)? { self.repeat() } else { Ok(Next::Statement) }
    }

    #[inline(always)]
    fn is_within_limit(&self, value: Number) -> Result<bool, Halt> {
        let ForLoop { lowest, highest, limit, step, origin, .. } = self.for_loop;
        match value.as_whole() {
            Some(whole) if lowest <= whole && whole <= highest => Ok(true),
            Some(_) if lowest <= highest => Ok(false),
            _ => compare_with_limit(value, limit, step, origin.is_some()),
        }
    }
}

#[inline(never)]
fn compare_with_limit(
    value: Number,
    limit: Number,
    step: Number,
    has_loop: bool,
) -> Result<bool, Halt> {
    let value = value.checked()?;
    if has_loop {
        Ok(!passes_limit(value, limit, step)?)
    } else {
        Err(Report::NextWithoutFor.into())
    }
}
