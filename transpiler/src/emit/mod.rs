//! From a plan to the text of a Rust file.

mod body;
mod condition;
mod definitions;
mod exact;
mod expression;
mod file;
mod format;
mod layout;
mod literal;
mod names;
pub(crate) mod port;
mod rust;
mod statement;
mod streams;
mod tables;

pub(crate) use file::{header, module};

use crate::form::Form;
use format::Comments;
use rust::Shape;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use zx2rs_language::cost::Searches;
use zx2rs_language::program::Prices;
use zx2rs_language::program::Program;
use zx2rs_language::program::runs;
use zx2rs_language::syntax::TypedLetter;

/// What every part of the emitter needs to know about one program.
struct Context<'a> {
    program: &'a Program,
    form: &'a Form,
    prices: Prices,
    /// For each statement, whether a marker stands before it.
    is_marked: &'a [bool],
    comments: Comments,
    /// The numeric variables that are a `FloatVariable`.
    floats: &'a HashSet<String>,
    /// The variables of the `for` loops around the code being written, which it reads as locals.
    counters: RefCell<Vec<(TypedLetter, Shape)>>,
    /// The DEF FNs that emitted code calls.
    called: RefCell<BTreeSet<TypedLetter>>,
    /// The lines that have been shown above their Rust.
    shown: RefCell<BTreeSet<usize>>,
}

impl Context<'_> {
    /// A line of the listing, for a comment.
    fn show_line(&self, line_index: usize) -> String {
        self.shown.borrow_mut().insert(line_index);
        crate::read::list_line(self.program.machine(), &self.program.image.lines[line_index])
    }
}

/// A program's prices, and for each statement whether a marker stands before it.
pub(crate) fn markers(program: &Program) -> (Prices, Vec<bool>) {
    let prices = Prices::new(program);
    let runs = runs(program, &prices, &Searches::new(program.machine(), &program.image.lines));
    (prices, runs.iter().map(Option::is_some).collect())
}
