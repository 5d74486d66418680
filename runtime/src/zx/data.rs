//! READ and RESTORE.

use super::Zx;
use crate::control::Code;
use crate::value::{Text, Textual, Value};
use zx2rs_language::cost::Work;
use zx2rs_language::number::Number;
use zx2rs_language::{Halt, Report};

/// An item of a DATA statement.
#[non_exhaustive]
pub enum Datum<V> {
    /// A whole number.
    Int(i32),
    /// The value of a constant such as `VAL "100"`, and the cycles that the machine takes to find it.
    Folded(i32, u32),
    /// Any other number.
    Num(Number),
    /// A string.
    Str(&'static str),
    /// The cycles that an expression takes, and the expression, which each READ of it works out.
    Formula(u32, fn(&Zx, &V) -> Value),
}

/// The next item that READ takes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DataPointer {
    /// Where the search for DATA goes on from, as a place among the program's lines.
    pub line_index: usize,
    /// The place in the table of that line, once it has been found.
    pub entry: Option<usize>,
    pub item: usize,
}

impl Zx {
    /// The next DATA item, which must be a number.
    pub fn read_number<V: Code>(&self, v: &V) -> Number {
        self.read(v).map_or_else(Number::fault, Value::number)
    }

    /// The next DATA item, which must be a string.
    pub fn read_text<V: Code>(&self, v: &V) -> Text {
        self.read(v).map_or_else(Text::fault, Value::text)
    }

    /// RESTORE.
    pub fn restore(&self, line: impl Into<Number>) -> Result<(), Halt> {
        self.finish(line.into().to_u16().map(|line| self.restore_line(line)))
    }

    pub(crate) fn restore_data(&self) {
        self.data_pointer.take();
    }

    fn restore_line(&self, line: u16) {
        self.spend(self.lines.searches.line(line));
        let line_index = self.lines.index_from(line).unwrap_or(self.lines.all().len());
        self.data_pointer.set(DataPointer { line_index, ..DataPointer::default() });
    }

    fn read<V: Code>(&self, v: &V) -> Result<Value, Halt> {
        let (entry, item) =
            self.next_datum(&|entry| V::DATA.get(entry).map(|&(line, items)| (line, items.len())))?;
        Ok(match V::DATA[entry].1[item] {
            Datum::Int(whole) => {
                self.spend_on(Work::Light, usize::from(whole < 0));
                Number::whole(whole).into()
            }
            Datum::Folded(whole, cycles) => {
                self.spend(cycles);
                Number::whole(whole).into()
            }
            Datum::Num(number) => number.into(),
            Datum::Str(text) => {
                self.spend_on(Work::StringCharacter, text.len());
                text.text().into()
            }
            Datum::Formula(cycles, formula) => {
                self.spend(cycles);
                formula(self, v)
            }
        })
    }

    /// Moves past one item. `table` gives the line and the number of items of each entry.
    fn next_datum(
        &self,
        table: &dyn Fn(usize) -> Option<(u16, usize)>,
    ) -> Result<(usize, usize), Halt> {
        let mut pointer = self.data_pointer.get();
        let current = pointer
            .entry
            .filter(|&entry| table(entry).is_some_and(|(_, count)| pointer.item < count));
        let entry = match current {
            Some(entry) => entry,
            None => {
                let first_line = pointer.line_index + usize::from(pointer.entry.is_some());
                let mut entries = (pointer.entry.map_or(0, |entry| entry + 1)..)
                    .map_while(|entry| Some((entry, table(entry)?.0)));
                let place = |line| self.lines.index_of(line).filter(|&index| index >= first_line);
                let (entry, line_index) = entries
                    .find_map(|(entry, line)| Some((entry, place(line)?)))
                    .ok_or(Report::OutOfData)?;
                let start = |index: usize| self.lines.all()[index].text.start;
                self.spend_on(Work::SearchByte, start(line_index) - start(first_line));
                self.refuse_altered_line(self.lines.all()[line_index].number)?;
                pointer = DataPointer { line_index, entry: Some(entry), item: 0 };
                entry
            }
        };
        self.data_pointer.set(DataPointer { item: pointer.item + 1, ..pointer });
        Ok((entry, pointer.item))
    }
}
