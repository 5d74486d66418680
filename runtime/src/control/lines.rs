//! The lines of the running program: where they are, and what it costs to find one.

use std::cell::RefCell;
use std::ops::Range;
use zx2rs_language::Machine;
use zx2rs_language::cost::Searches;
use zx2rs_language::image::split_lines;

pub(crate) struct Lines {
    /// In memory order.
    lines: Vec<Placed>,
    pub searches: Searches,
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
        let (program, mut lines, mut end, mut highest) = (split_lines(area), Vec::new(), 0, 0);
        for line in &program {
            highest = line.number.max(highest);
            let start = end + HEADER_SIZE;
            end = start + line.bytes.len();
            lines.push(Placed { number: line.number, text: start..end, highest });
        }
        Self {
            deleted: RefCell::new(vec![false; lines.len()]),
            lines,
            searches: Searches::new(machine, &program),
        }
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
