//! The program's own lines in memory, which POKE and DELETE can change under the compiled code.

use super::Zx;
use super::tokens::{STORED_SIZE, Token, command, statements, tokens};
use crate::control::Flow;
use crate::machine::Pointer;
use std::cell::LazyCell;
use zx2rs_language::image::{join_lines, split_lines};
use zx2rs_language::number::Number;
use zx2rs_language::{Halt, Keyword, Machine, Report};

/// The number and the length.
pub(super) const LINE_HEADER: usize = 4;

impl Zx {
    /// DELETE.
    pub fn delete<V>(&self, first: impl Into<Number>, last: impl Into<Number>) -> Flow<V> {
        let (first, last) = (first.into().to_u16()?, last.into().to_u16()?);
        if first > last {
            return Err(Report::Nonsense.into());
        }
        let mut lines = split_lines(&self.program_area());
        lines.retain(|line| !(first..=last).contains(&line.number));
        self.lines.delete(first, last);
        self.computer().load_program(&join_lines(&lines), &[]);
        self.measure_room();
        let here = self.position();
        match self.lines.index_of(here.line) {
            Some(_) => self.go_to_statement(here.line, here.following().statement),
            None => self.go_to(here.line),
        }
    }

    /// Whether the program is small enough to be in the machine's memory.
    pub(crate) fn is_in_memory(&self) -> bool {
        !self.computer().is_oversized()
    }

    /// The program as it now stands.
    pub(crate) fn program_area(&self) -> Vec<u8> {
        self.computer().program_from(0)
    }

    /// The text of a compiled line.
    pub(super) fn line_text(&self, index: usize) -> &'static [u8] {
        &self.program.lines[self.lines.all()[index].text.clone()]
    }

    /// The address of a byte of the compiled program.
    pub(super) fn program_address(&self, offset: usize) -> u16 {
        self.computer.borrow().pointer(Pointer::Prog).wrapping_add(offset as u16)
    }

    /// Notes the lines whose statements differ from those compiled. A remark may change freely.
    pub(super) fn look_for_altered_lines(&self) {
        if self.lines.has_deletions() || !self.is_in_memory() {
            return;
        }
        let computer = self.computer();
        let (compiled, now) =
            (self.program.lines, computer.memory_from(computer.pointer(Pointer::Prog)));
        let mut altered = self.altered_lines.borrow_mut();
        altered.clear();
        if now.starts_with(compiled) {
            return;
        }
        // Machine code may have made room in the program, and so have moved its lines.
        let moved = LazyCell::new(|| split_lines(now));
        for line in self.lines.all() {
            let before = &compiled[line.text.clone()];
            let is_same =
                |after: &[u8]| before == after || does_same(self.machine(), before, after);
            let is_intact = now.get(line.text.clone()).is_some_and(is_same)
                || moved.iter().any(|other| other.number == line.number && is_same(&other.bytes));
            if !is_intact {
                altered.push(line.number);
            }
        }
    }

    pub(super) fn refuse_altered_line(&self, line: u16) -> Result<(), Halt> {
        if self.altered_lines.borrow().contains(&line) {
            return Err(self.unsupported(&format!(
                "the program has changed its own line {line} in memory, which compiled code cannot follow"
            )));
        }
        Ok(())
    }
}

/// Whether two versions of a line differ only in a remark, or where DEF FN keeps its arguments.
fn does_same(machine: Machine, before: &[u8], after: &[u8]) -> bool {
    let tokens = tokens(machine, before);
    let remark = tokens.iter().find(|(_, token)| *token == Token::Keyword(Keyword::Rem));
    let end = remark.map_or(before.len(), |&(offset, _)| offset + 1);
    let definitions = statements(&tokens).filter(|tokens| command(tokens) == Some(Keyword::DefFn));
    let headings = definitions
        .flat_map(|tokens| tokens.iter().take_while(|(_, token)| *token != Token::Symbol('=')));
    let marks = headings.filter(|(_, token)| matches!(token, Token::Stored(_)));
    let arguments = Vec::from_iter(marks.map(|&(mark, _)| mark + 1..=mark + STORED_SIZE));
    (0..end).all(|offset| {
        after.get(offset) == Some(&before[offset])
            || arguments.iter().any(|argument| argument.contains(&offset))
    })
}
