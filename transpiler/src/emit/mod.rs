//! From a plan to the text of a Rust file.

mod assign;
mod block;
mod body;
mod definitions;
mod expression;
mod file;
mod format;
mod layout;
mod literal;
mod names;
mod print;
mod statement;
mod streams;
mod tables;
mod text;

pub(crate) use file::{header, module};

use format::Comments;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use zx2rs_language::cost::Searches;
use zx2rs_language::program::Prices;
use zx2rs_language::program::Program;
use zx2rs_language::syntax::TypedLetter;

/// What every part of the emitter needs to know about one program.
struct Context<'a> {
    program: &'a Program,
    prices: Prices,
    searches: Searches,
    /// The DEF FNs that keep their arguments in the runtime.
    stored_arguments: BTreeSet<TypedLetter>,
    comments: Comments,
    /// The numeric variables that are a `FloatVariable`.
    floats: &'a HashSet<String>,
    /// The variables of the `for` loops around the code being written, which it reads as locals.
    counters: RefCell<Vec<TypedLetter>>,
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
