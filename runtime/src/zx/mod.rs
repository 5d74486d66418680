//! [`Zx`], the machine as generated code sees it.

mod call_site;
mod clock;
mod data;
mod data_address;
mod drawing;
mod evaluate;
mod functions;
mod input;
mod ledger;
mod memory;
mod print;
mod program_area;
mod statements;
mod tokens;
mod usr;

pub use data::Datum;
pub use drawing::Pen;
pub use print::{Print, Printable};

pub(crate) use ledger::Age;

use crate::control::{Lines, Position, Transfer};
use crate::machine::Computer;
use crate::program::{End, Program};
use crate::tape::Deck;
use crate::value::OperandStack;
use data::DataPointer;
use ledger::Ledger;
use std::cell::{Cell, RefCell};
use zx2rs_language::tape::StoredVariable;
use zx2rs_language::{Halt, Machine};

/// The running machine. A method for a statement returns its report, if any, and one for a
/// function returns a value that may hold a fault.
///
/// Every method takes `&self`, so that `zx.beep(1, zx.rnd())` can be written as BASIC writes it.
/// No borrow of the inner cells outlasts a method, and none is held while generated code runs.
pub struct Zx {
    /// The cycles that may be spent before the host is due.
    budget: Cell<i64>,
    /// The budget when the computer's own clock was last brought up to date.
    granted: Cell<i64>,
    /// A packed [`Position`].
    position: Cell<u32>,
    /// A failure that could not be raised where it happened.
    deferred: Cell<Option<(Halt, Position)>>,
    computer: RefCell<Computer>,
    pub(crate) program: Program,
    pub(crate) lines: Lines,
    pub(crate) ledger: Ledger,
    /// The GO SUB stack. The ledger knows how much of it is in use.
    pub(crate) callers: RefCell<Vec<Position>>,
    pub(crate) operands: RefCell<OperandStack>,
    pub(crate) deck: RefCell<Deck>,
    /// What [`Halt::Transfer`] is on its way to.
    pub(crate) pending: Cell<Option<Transfer>>,
    /// The report at which the user chose to quit.
    pub(crate) ending: Cell<Option<End>>,
    pub(crate) is_stepping: Cell<bool>,
    data_pointer: Cell<DataPointer>,
    /// The lines whose statements are no longer what was compiled.
    altered_lines: RefCell<Vec<u16>>,
    /// Variables that machine code has changed in memory.
    changed_variables: Cell<Vec<StoredVariable>>,
    arguments: RefCell<Option<usr::Arguments>>,
    /// How deeply VAL and recursive FN are nested.
    nesting: Cell<Option<evaluate::Nesting>>,
}

const ONE_STATEMENT: u32 = 1 << 16;

impl Zx {
    pub(crate) fn new(
        computer: Computer,
        deck: Deck,
        program: Program,
        callers: Vec<Position>,
    ) -> Self {
        let zx = Self {
            budget: Cell::new(0),
            granted: Cell::new(0),
            position: Cell::new(0),
            deferred: Cell::new(None),
            computer: RefCell::new(computer),
            program,
            lines: Lines::new(program.machine(), program.lines),
            ledger: Ledger::new(program.machine(), callers.len()),
            callers: RefCell::new(callers),
            operands: RefCell::default(),
            deck: RefCell::new(deck),
            pending: Cell::new(None),
            ending: Cell::new(None),
            is_stepping: Cell::new(false),
            data_pointer: Cell::default(),
            altered_lines: RefCell::default(),
            changed_variables: Cell::default(),
            arguments: RefCell::default(),
            nesting: Cell::default(),
        };
        zx.measure_room();
        zx
    }

    /// What the next program inherits.
    pub(crate) fn into_parts(self) -> (Computer, Deck, Vec<Position>) {
        drop(self.computer());
        let mut callers = self.callers.into_inner();
        callers.truncate(self.ledger.depth());
        (self.computer.into_inner(), self.deck.into_inner(), callers)
    }

    #[inline]
    pub(crate) fn machine(&self) -> Machine {
        self.program.machine()
    }

    #[inline(always)]
    pub(crate) fn position(&self) -> Position {
        Position::unpacked(self.position.get())
    }

    #[inline(always)]
    pub(crate) fn set_position(&self, position: Position) {
        self.position.set(position.packed());
    }

    /// Ends a statement. Counting them here spares generated code a marker for each.
    #[inline(always)]
    pub(crate) fn finish<T>(&self, result: Result<T, Halt>) -> Result<T, Halt> {
        if result.is_ok() {
            self.position.set(self.position.get().wrapping_add(ONE_STATEMENT));
        }
        result
    }

    /// Like [`finish`](Self::finish), for a store into the heap. The compiler cannot tell that the
    /// place is not the position, so that is read first.
    #[inline(always)]
    pub(crate) fn finish_store(
        &self,
        store: impl FnOnce() -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let following = self.position.get().wrapping_add(ONE_STATEMENT);
        store()?;
        self.position.set(following);
        Ok(())
    }
}
