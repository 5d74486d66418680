//! The lines of the running program: where they are, and what it costs to find one.

use std::cell::RefCell;
use std::ops::Range;
use zx2rs_language::Machine;
use zx2rs_language::cost::Work;
use zx2rs_language::image::split_lines;

pub(crate) struct Lines {
    /// In memory order.
    lines: Vec<Placed>,
    /// For each line number up to the highest, the cycles that the ROM takes to search for it.
    search_cycles: Box<[u32]>,
    deleted: RefCell<Vec<bool>>,
}

pub(crate) struct Placed {
    pub number: u16,
    /// The line's text within the program area.
    pub text: Range<usize>,
    /// The highest number so far. On a tape the numbers need not rise.
    highest: u16,
}

/// The number and the length.
const HEADER_SIZE: usize = 4;

impl Lines {
    pub fn new(machine: Machine, area: &[u8]) -> Self {
        let (mut lines, mut search_cycles, mut end, mut highest) = (Vec::new(), Vec::new(), 0, 0);
        let per_line = Work::PassLine.cycles(machine);
        for line in split_lines(area) {
            highest = line.number.max(highest);
            search_cycles.resize(usize::from(highest) + 1, per_line * lines.len() as u32);
            let start = end + HEADER_SIZE;
            end = start + line.bytes.len();
            lines.push(Placed { number: line.number, text: start..end, highest });
        }
        Self {
            deleted: RefCell::new(vec![false; lines.len()]),
            lines,
            search_cycles: search_cycles.into(),
        }
    }

    #[inline]
    pub fn search_cycles(&self, line: u16) -> u32 {
        self.search_cycles.get(usize::from(line)).copied().unwrap_or(0)
    }

    /// The place in memory order of the line that GO TO `line` reaches.
    pub fn index_from(&self, line: u16) -> Option<usize> {
        let (first, deleted) =
            (self.lines.partition_point(|placed| placed.highest < line), self.deleted.borrow());
        (first..self.lines.len()).find(|&index| !deleted[index] && self.lines[index].number >= line)
    }

    /// The place of the line with this very number.
    pub fn index_of(&self, line: u16) -> Option<usize> {
        let is_it = |&index: &usize| self.lines[index].number == line && !self.is_deleted(index);
        self.index_from(line).filter(is_it).or_else(|| (0..self.lines.len()).find(is_it))
    }

    pub fn all(&self) -> &[Placed] {
        &self.lines
    }

    pub fn is_deleted(&self, index: usize) -> bool {
        self.deleted.borrow().get(index).is_none_or(|&deleted| deleted)
    }

    pub fn has_deletions(&self) -> bool {
        self.deleted.borrow().contains(&true)
    }

    pub fn delete(&self, first: u16, last: u16) {
        for (placed, deleted) in self.lines.iter().zip(self.deleted.borrow_mut().iter_mut()) {
            *deleted |= (first..=last).contains(&placed.number);
        }
    }
}
