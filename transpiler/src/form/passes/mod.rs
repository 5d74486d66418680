//! The passes over the middle form. Each adds one kind of fact, or does one rewrite.

mod counted;
mod effects;
mod failure;
mod folding;
mod liveness;
mod numbering;
mod plain;
mod ranges;
mod set;
mod sight;
#[cfg(test)]
mod tests;

pub(crate) use numbering::Numbering;

use super::Form;
use super::lower::lower;
use crate::analyse::Plan;
use zx2rs_language::program::Program;

/// What a pass may look at, besides the form.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub program: &'a Program,
    pub plan: &'a Plan,
    /// For each statement, whether a marker stands before it.
    pub is_marked: &'a [bool],
}

type Pass = fn(Subject<'_>, &mut Form);

const PASSES: [(&str, Pass); 9] = [
    ("folding", folding::run),
    ("effects", effects::run),
    ("set", set::run),
    ("ranges", ranges::run),
    ("sight", sight::run),
    ("failure", failure::run),
    ("counted", counted::run),
    ("plain", plain::run),
    ("liveness", liveness::run),
];

/// The passes before this one hold for both styles.
const FIRST_EXACT_PASS: usize = 5;

/// The form of a program, with all that is known of it. Call it with the program's machine current.
pub(crate) fn form(subject: Subject<'_>) -> Form {
    let mut form = facts_of_values(subject);
    PASSES[FIRST_EXACT_PASS..].iter().for_each(|(_, pass)| pass(subject, &mut form));
    form
}

/// The form with what is known of its values, and nothing yet of markers or entries.
pub(crate) fn facts_of_values(subject: Subject<'_>) -> Form {
    let mut form = lower(subject.program);
    PASSES[..FIRST_EXACT_PASS].iter().for_each(|(_, pass)| pass(subject, &mut form));
    form
}
