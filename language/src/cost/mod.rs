//! What the ROM's interpreter would spend on a statement, in processor cycles.
//!
//! A statement is broken into pieces of [`Work`], each with a measured price. The screen, the
//! speaker and the other devices are not priced here: they charge their own time as they run.

mod expression;
mod searches;
mod statement;
mod work;

pub use expression::{Estimates, Name, WorkCount};
pub use searches::{Searches, StatementSearch};
pub use work::Work;

use crate::Machine;
use crate::number::Number;
use crate::syntax::{Expression, NumberTarget, TypedLetter};

/// What VAL spends on text that parses as `expression`.
pub fn val_cycles(machine: Machine, expression: &Expression) -> u32 {
    let mut work = WorkCount::new(&Typical);
    work.expression(expression);
    work.reading(expression);
    work.cycles(machine)
}

/// What the ROM spends on turning a number into digits.
pub fn printing_cycles(machine: Machine, number: Number) -> u32 {
    let magnitude = number.to_f64().abs();
    match machine {
        _ if magnitude == 0.0 => 3_000,
        Machine::Zx81 => 345_000,
        _ if magnitude < 0.1 => 78_000,
        _ if magnitude < 1.0 => 56_000,
        _ if magnitude < 1e8 => 26_000,
        _ => 84_000,
    }
}

/// Guesses for a program of which nothing is known.
pub struct Typical;

impl Estimates for Typical {
    fn variables_before(&self, _: Name<'_>) -> f32 {
        6.0
    }

    fn float_chance(&self, _: &NumberTarget) -> f32 {
        0.5
    }

    fn function(&self, _: TypedLetter) -> (u32, f32) {
        (30_000, 0.5)
    }
}
