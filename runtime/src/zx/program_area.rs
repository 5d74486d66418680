//! The program's own lines in memory, which POKE and DELETE can change under the compiled code.

use super::Zx;
use crate::control::Flow;
use crate::machine::Pointer;
use zx2rs_language::image::{join_lines, split_lines};
use zx2rs_language::number::Number;
use zx2rs_language::syntax::{Command, parse_line};
use zx2rs_language::{Halt, Report};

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
        for line in self.lines.all() {
            let (before, after) =
                (&compiled[line.text.clone()], now.get(line.text.clone()).unwrap_or_default());
            let Some(changed) = before.iter().zip(after).position(|(old, new)| old != new) else {
                continue;
            };
            let statements = parse_line(self.machine(), before).statements;
            let is_in_remark = statements
                .last()
                .is_some_and(|last| last.command == Command::Rem && changed > last.span.start);
            if !is_in_remark {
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
