//! The price of each marker in compiled code.

use zx2rs_language::cost::Searches;
use zx2rs_language::program::{Position, Prices, Program, runs};

/// One more than the highest number that the ROM takes for a line's.
const LINES: usize = 1 << 14;

pub(crate) struct MarkerPrices {
    /// By line number, so that the commonest marker takes a single load.
    first_statements: Box<[u32; LINES]>,
    /// By line number, where the line starts in `statements`.
    starts: Box<[u32; LINES]>,
    statements: Vec<u32>,
    /// For each FOR, the price of the marker that its NEXT would have. For each GO SUB, that of the
    /// search which its RETURN makes.
    endings: Vec<u32>,
}

impl MarkerPrices {
    pub fn none() -> Self {
        Self {
            first_statements: Box::new([0; LINES]),
            starts: Box::new([0; LINES]),
            statements: Vec::new(),
            endings: Vec::new(),
        }
    }

    pub fn of(program: &Program, prices: &Prices) -> Self {
        let searches = Searches::new(program.machine(), &program.image.lines);
        let runs = runs(program, prices, &searches);
        let mut table = Self {
            statements: runs.into_iter().map(Option::unwrap_or_default).collect(),
            ..Self::none()
        };
        table.endings = program
            .statements
            .iter()
            .map(|placed| {
                searches.statement(placed.position.line, placed.position.statement).resume
            })
            .collect();
        for (start, next) in program.skip_targets() {
            table.endings[start] = table.statements[next];
        }
        for line in program.lines.iter().rev() {
            let (number, start) = (usize::from(line.number) % LINES, line.statements.start);
            (table.starts[number], table.first_statements[number]) =
                (start as u32, table.statements[start]);
        }
        table
    }

    #[inline(always)]
    pub fn at(&self, position: Position) -> u32 {
        match position {
            Position { line, statement: 1 } => self.first_statements[usize::from(line) % LINES],
            _ => self.look_up(&self.statements, position),
        }
    }

    #[inline(always)]
    pub fn of_ending(&self, start: Position) -> u32 {
        self.look_up(&self.endings, start)
    }

    #[inline(always)]
    fn look_up(&self, prices: &[u32], Position { line, statement }: Position) -> u32 {
        let start = self.starts[usize::from(line) % LINES] as usize;
        prices.get((start + usize::from(statement)).wrapping_sub(1)).copied().unwrap_or(0)
    }
}
