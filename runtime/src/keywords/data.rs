//! RESTORE, and READ's search for its next item.

use crate::zx::{DataPointer, Zx};
use zx2rs_language::number::Number;
use zx2rs_language::{Halt, Report};

/// Gives the line and the count of items for each row of a table of DATA.
type Rows<'a> = &'a dyn Fn(usize) -> Option<(u16, usize)>;

impl Zx {
    /// RESTORE.
    pub fn restore(&self, line: impl Into<Number>) -> Result<(), Halt> {
        self.finish(line.into().to_u16().map(|line| self.restore_line(line)))
    }

    fn restore_line(&self, line: u16) {
        let lines = self.lines();
        self.spend(lines.searches.line(line));
        let line_index = lines.index_from(line).unwrap_or(lines.all().len());
        self.data_pointer.set(DataPointer { line_index, ..DataPointer::default() });
    }

    /// Moves past one item, and gives its row and its place in the row.
    pub(crate) fn next_datum(&self, rows: Rows<'_>) -> Result<(usize, usize), Halt> {
        self.previous_data_pointer.set(self.data_pointer.get());
        let DataPointer { mut line_index, mut item, row } = self.data_pointer.get();
        let row = match row {
            Some(row) if rows(row).is_some_and(|(_, count)| item < count) => row,
            _ => {
                let (lines, from) = (self.lines(), line_index);
                let candidates =
                    (row.map_or(0, |row| row + 1)..).map_while(|row| Some((row, rows(row)?)));
                let mut unread = candidates.filter_map(|(candidate, (line, count))| {
                    let first = from + usize::from(row.is_some() || item >= count);
                    Some((candidate, lines.next_index_of(line, first)?))
                });
                let found;
                (found, line_index) = unread.next().ok_or(Report::OutOfData)?;
                let searched_from = (from + usize::from(item > 0)).min(line_index);
                self.spend(lines.searches.reading(searched_from, line_index));
                item = if line_index == from { item } else { 0 };
                found
            }
        };
        self.data_pointer.set(DataPointer { line_index, item: item + 1, row: Some(row) });
        Ok((row, item))
    }
}
