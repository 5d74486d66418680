//! READ and RESTORE.

use super::error::defer;
use super::functions::number;
use super::{Micro, Result};
use zx2rs_language::Report;

/// The numbers or the strings of a program's DATA, each row with the line that RESTORE knows it by.
pub type Data<T> = &'static [(u16, &'static [T])];

/// What DATA can hold. Numbers and strings are each read in their own order.
pub trait Datum: Copy + Default {
    #[doc(hidden)]
    const IS_TEXT: bool = false;
}

impl Datum for i32 {}

impl Datum for f64 {}

impl Datum for &'static str {
    const IS_TEXT: bool = true;
}

/// The next item to be read is in this row or a later one, and on this line or a later one.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    line: u16,
    row: usize,
    item: usize,
}

impl Micro<'_> {
    /// READ. Past the last item it is report E.
    #[track_caller]
    pub fn read<T: Datum>(&self, data: Data<T>) -> T {
        let cursor = &self.cursors[usize::from(T::IS_TEXT)];
        let Cursor { line: first_line, mut row, mut item } = cursor.get();
        while let Some(&(line, items)) = data.get(row) {
            if let Some(&found) = items.get(item).filter(|_| line >= first_line) {
                cursor.set(Cursor { line: 0, row, item: item + 1 });
                self.latest_datum.set((line, item));
                return found;
            }
            (row, item) = (row + 1, 0);
        }
        defer(Report::OutOfData);
        T::default()
    }

    /// The line of the item that was read last, and its index in that row.
    pub fn latest_datum(&self) -> (u16, usize) {
        self.latest_datum.get()
    }

    /// RESTORE.
    #[track_caller]
    pub fn restore(&self, line: impl Into<f64>) -> Result {
        let line = self.attempt(|_| number(line).to_u16())?;
        self.cursors.iter().for_each(|cursor| cursor.set(Cursor { line, ..Cursor::default() }));
        Ok(())
    }
}
