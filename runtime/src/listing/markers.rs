//! The price of each marker in compiled code.

use std::collections::BTreeMap;
use zx2rs_language::cost::Searches;
use zx2rs_language::program::{Position, Prices, Program, runs};

/// One more than the highest number that the ROM takes for a line's.
const LINES: usize = 1 << 14;
/// Few markers stand later in their line than this.
const EARLY_STATEMENTS: usize = 8;

/// The cycles of a statement's marker, and of its ending. For a FOR that is the marker that its NEXT
/// would have, and for a GO SUB the search which its RETURN makes.
type Price = [u32; 2];

pub(crate) struct MarkerPrices {
    /// By statement and then by line, so that a marker takes a single load. Most of it is never touched.
    early: Box<[Price; EARLY_STATEMENTS * LINES]>,
    late: BTreeMap<Position, Price>,
}

impl MarkerPrices {
    pub fn none() -> Self {
        let zeros = vec![[0; 2]; EARLY_STATEMENTS * LINES].try_into();
        Self { early: zeros.expect("the lengths are the same"), late: BTreeMap::new() }
    }

    pub fn of(program: &Program, prices: &Prices) -> Self {
        let searches = Searches::new(program.machine(), &program.image.lines);
        let (runs, skips) = (runs(program, prices, &searches), program.skip_targets());
        let mut table = Self::none();
        // Of two lines with one number, the first counts.
        for id in (0..runs.len()).rev() {
            let position = program.position(id);
            let ending = match skips.get(&id) {
                Some(&next) => runs[next].unwrap_or(0),
                None => searches.statement(position.line, position.statement).resume,
            };
            let price = [runs[id].unwrap_or(0), ending];
            match table.early.get_mut(early_index(position)) {
                Some(early) => *early = price,
                None => drop(table.late.insert(position, price)),
            }
        }
        table
    }

    #[inline(always)]
    pub fn at(&self, position: Position) -> u32 {
        self.price(position)[0]
    }

    #[inline(always)]
    pub fn of_ending(&self, start: Position) -> u32 {
        self.price(start)[1]
    }

    #[inline(always)]
    fn price(&self, position: Position) -> Price {
        match self.early.get(early_index(position)) {
            Some(&price) => price,
            None => self.late_price(position),
        }
    }

    #[cold]
    fn late_price(&self, position: Position) -> Price {
        self.late.get(&position).copied().unwrap_or_default()
    }
}

#[inline(always)]
fn early_index(Position { line, statement }: Position) -> usize {
    usize::from(statement.wrapping_sub(1)) * LINES + usize::from(line) % LINES
}
