//! What it costs the ROM to find a place in a program.
//!
//! It keeps no addresses. To go back to a FOR or a GO SUB it passes the lines before, and then reads
//! along the line. To skip a loop it first reads on until it meets the NEXT.

use super::Work;
use crate::image::Line;
use crate::scanner::{Markers, Part, parts};
use crate::{Keyword, Machine};
use std::collections::HashMap;
use std::ops::Range;

/// The cycles for every search in one program.
pub struct Searches {
    /// By line number, up to the highest.
    lines: Vec<LineSearch>,
    statements: Vec<StatementSearch>,
    /// To read all that stands before each line, by its index.
    readings: Vec<u32>,
}

#[derive(Clone)]
struct LineSearch {
    cycles: u32,
    statements: Range<usize>,
}

/// The searches that concern one statement.
#[derive(Clone, Copy, Debug, Default)]
pub struct StatementSearch {
    /// To come back to what follows it.
    pub resume: u32,
    /// If it is a FOR, to get past its NEXT when the loop has no turns.
    pub skip: u32,
}

impl Searches {
    /// `program` is in memory order.
    pub fn new(machine: Machine, program: &[Line]) -> Self {
        let [per_line, per_byte] =
            [Work::PassLine, Work::ReadByte].map(|work| work.cycles(machine));
        let [for_code, next_code] = [Keyword::For, Keyword::Next].map(|word| word.code(machine));
        let (mut lines, mut statements) = (Vec::new(), Vec::<StatementSearch>::new());
        // For each variable, the FORs that have yet to meet a NEXT, and how much was read before each.
        let (mut waiting, mut read) = (HashMap::<_, Vec<(usize, u32)>>::new(), 0_u32);
        let mut readings = Vec::new();
        for (index, line) in program.iter().enumerate() {
            let (cycles, first) = (per_line * index as u32, statements.len());
            let mut resume = cycles;
            readings.push(read);
            read = read.wrapping_add(Work::ReadLine.cycles(machine));
            for statement in split_statements(machine, &line.bytes) {
                let reading = per_byte * statement.len() as u32;
                (resume, read) = (resume.saturating_add(reading), read.wrapping_add(reading));
                let mut codes = statement.into_iter().filter(|&code| code > b' ');
                let (keyword, variable) = (codes.next(), codes.next().map(|code| code | 0x20));
                if keyword == for_code {
                    waiting.entry(variable).or_default().push((statements.len(), read));
                } else if keyword == next_code {
                    for (start, before) in waiting.remove(&variable).unwrap_or_default() {
                        let search = resume.saturating_add(read.wrapping_sub(before));
                        statements[start].skip = search.saturating_add(Work::Skip.cycles(machine));
                    }
                }
                statements.push(StatementSearch { resume, skip: 0 });
            }
            let search = LineSearch { cycles, statements: first..statements.len() };
            lines.resize(lines.len().max(usize::from(line.number) + 1), search);
        }
        Self { lines, statements, readings }
    }

    /// To read from the start of one line to the start of a later one, given their indexes.
    pub fn reading(&self, from: usize, to: usize) -> u32 {
        self.readings[to].wrapping_sub(self.readings[from])
    }

    /// To find a line, or the first after it.
    #[inline]
    pub fn line(&self, number: u16) -> u32 {
        self.lines.get(usize::from(number)).map_or(0, |line| line.cycles)
    }

    /// The searches for a statement, which is counted from 1.
    #[inline]
    pub fn statement(&self, line: u16, statement: u8) -> StatementSearch {
        let line = self.lines.get(usize::from(line));
        let index = line
            .and_then(|line| line.statements.clone().nth(usize::from(statement).wrapping_sub(1)));
        index.map(|index| self.statements[index]).unwrap_or_default()
    }
}

/// The codes that the ROM reads in each statement. It hops over stored numbers.
fn split_statements(machine: Machine, bytes: &[u8]) -> Vec<Vec<u8>> {
    if machine == Machine::Zx81 {
        return vec![bytes.to_vec()];
    }
    let (mut statements, mut statement) = (Vec::new(), Vec::new());
    for (offset, part) in parts(machine, bytes) {
        statement.push(bytes[offset]);
        if matches!(part, Part::Character(':') | Part::Keyword(Keyword::Then)) {
            statements.push(std::mem::take(&mut statement));
        }
    }
    statement.push(Markers::of(machine).newline);
    statements.push(statement);
    statements
}
