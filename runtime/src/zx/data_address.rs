//! DATADD, through which a program can read and set its place in the DATA.

use super::Zx;
use super::data::DataPointer;
use super::program_area::LINE_HEADER;
use super::tokens::{Token, command, statements, tokens};
use zx2rs_language::Keyword;

pub(super) const DATADD: u16 = 23_639;

impl Zx {
    /// DATADD points at the end of the last item read, or else just before the line to search from.
    pub(super) fn expose_data_pointer(&self) {
        let DataPointer { line_index, entry, item } = self.data_pointer.get();
        let lines = self.lines.all();
        let start = lines.get(line_index).map(|line| line.text.start);
        let item_end =
            entry.and_then(|_| self.item_ends(line_index).get(item.checked_sub(1)?).copied());
        let offset = match (start, item_end) {
            (Some(start), Some(end)) => start + end,
            (Some(start), None) => start.wrapping_sub(LINE_HEADER + 1),
            (None, _) => self.program.lines.len().wrapping_sub(1),
        };
        self.write_word(DATADD, self.program_address(offset));
    }

    /// Makes READ go on from where DATADD points.
    pub(super) fn take_data_pointer(&self) {
        let offset = usize::from(self.read_word(DATADD).wrapping_sub(self.program_address(0)));
        let lines = self.lines.all();
        let line_index = lines.partition_point(|line| line.text.end <= offset);
        let pointer = match lines.get(line_index) {
            None if offset == usize::from(u16::MAX) => DataPointer::default(),
            Some(line) if offset >= line.text.start => {
                let ends = self.item_ends(line_index);
                let item = ends.partition_point(|end| line.text.start + end <= offset);
                let entry = (0..line_index).filter(|&index| !self.item_ends(index).is_empty());
                match item {
                    _ if item == ends.len() => DataPointer::before(line_index + 1),
                    _ => DataPointer { line_index, entry: Some(entry.count()), item },
                }
            }
            _ => DataPointer::before(line_index),
        };
        self.data_pointer.set(pointer);
    }

    /// The offset of the comma or the end of statement after each of a line's DATA items.
    fn item_ends(&self, line_index: usize) -> Vec<usize> {
        let tokens = tokens(self.machine(), self.line_text(line_index));
        let data = statements(&tokens).filter(|tokens| command(tokens) == Some(Keyword::Data));
        let mut depth = 0_usize;
        let ends = data.flatten().filter(|(_, token)| {
            match token {
                Token::Symbol('(') => depth += 1,
                Token::Symbol(')') => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth == 0 && matches!(token, Token::Symbol(',') | Token::End)
        });
        ends.map(|&(offset, _)| offset).collect()
    }
}

impl DataPointer {
    fn before(line_index: usize) -> Self {
        Self { line_index, ..Self::default() }
    }
}
