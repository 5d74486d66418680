//! SAVE, LOAD and VERIFY of memory and of arrays, in the machine's own format.

use super::error::{located, pending};
use super::functions::number;
use super::text::from_codes;
use super::{Array, Characters, Micro, Result};
use crate::tape;
use crate::variable::{Table, restore, stored};
use crate::zx::Zx;
use zx2rs_language::number::Number;
use zx2rs_language::tape::{StoredValue, StoredVariable};
use zx2rs_language::{Halt, Report};

/// A file on tape.
#[must_use]
pub struct File<'a> {
    zx: &'a Zx,
    file: tape::File<'a>,
}

/// What an array on tape can hold: `f64` or `String`.
pub trait Element: Clone + Default {
    #[doc(hidden)]
    const IS_TEXT: bool;

    #[doc(hidden)]
    fn store(array: &Array<Self>) -> StoredValue;

    #[doc(hidden)]
    fn restore(stored: StoredValue) -> Option<Array<Self>>;
}

/// A tape names an array's letter, but LOAD takes no notice of it.
const LETTER: char = 'a';

impl Micro<'_> {
    /// Starts a SAVE, LOAD or VERIFY.
    pub fn file(&self, name: &str) -> File<'_> {
        File { zx: self.zx, file: self.zx.file(name) }
    }
}

impl File<'_> {
    /// CODE. To LOAD and VERIFY, 0 means whatever the tape says.
    pub fn code(self, start: impl Into<f64>, length: impl Into<f64>) -> Self {
        Self { file: self.file.code(number(start), number(length)), ..self }
    }

    /// SCREEN$.
    pub fn screen(self) -> Self {
        Self { file: self.file.screen(), ..self }
    }

    /// The 128K's `!`: the RAM disk instead of the tape.
    pub fn in_ram(self) -> Self {
        Self { file: self.file.in_ram(), ..self }
    }

    /// SAVE of memory.
    #[track_caller]
    pub fn save(self) -> Result {
        pending()?;
        located(self.file.save(&Table::default()))
    }

    /// LOAD of memory.
    #[track_caller]
    pub fn load(self) -> Result {
        pending()?;
        located(self.file.load(&mut Table::default()))
    }

    /// VERIFY of memory.
    #[track_caller]
    pub fn verify(self) -> Result {
        pending()?;
        located(self.file.verify(&Table::default()))
    }

    /// SAVE of an array.
    #[track_caller]
    pub fn save_array<T: Element>(self, array: &Array<T>) -> Result {
        pending()?;
        let (mut table, value) = (Table::default(), T::store(array));
        restore(self.zx, &mut table, &StoredVariable { name: LETTER.into(), value });
        located(of_array::<T>(self.file).save(&table))
    }

    /// LOAD of an array.
    #[track_caller]
    pub fn load_array<T: Element>(self) -> Result<Array<T>> {
        pending()?;
        let mut table = Table::default();
        located(of_array::<T>(self.file).load(&mut table))?;
        let array = stored(self.zx, &table).pop().and_then(|array| T::restore(array.value));
        located(array.ok_or(Halt::from(Report::TapeError)))
    }
}

fn of_array<T: Element>(file: tape::File<'_>) -> tape::File<'_> {
    if T::IS_TEXT { file.text_array(LETTER) } else { file.array(LETTER) }
}

fn dimensions(sizes: impl IntoIterator<Item = usize>) -> Vec<u16> {
    sizes.into_iter().map(|size| size as u16).collect()
}

impl Element for f64 {
    const IS_TEXT: bool = false;

    fn store(array: &Array<Self>) -> StoredValue {
        let values = array.elements.iter().map(|&element| number(element).to_bytes()).collect();
        StoredValue::NumberArray { dimensions: dimensions(array.sizes.clone()), values }
    }

    fn restore(stored: StoredValue) -> Option<Array<Self>> {
        let StoredValue::NumberArray { dimensions, values } = stored else { return None };
        let elements = values.into_iter().map(|bytes| Number::from_bytes(bytes).to_f64());
        Some(Array::with(dimensions.into_iter().map(usize::from).collect(), elements.collect()))
    }
}

impl Element for String {
    const IS_TEXT: bool = true;

    fn store(array: &Array<Self>) -> StoredValue {
        let width = array.elements.first().map_or(0, |row| row.length() as usize);
        let padded =
            |row: &String| row.codes().into_iter().chain(std::iter::repeat(b' ')).take(width);
        let codes = array.elements.iter().flat_map(padded).collect();
        StoredValue::TextArray {
            dimensions: dimensions([&array.sizes[..], &[width]].concat()),
            codes,
        }
    }

    fn restore(stored: StoredValue) -> Option<Array<Self>> {
        let StoredValue::TextArray { mut dimensions, codes } = stored else { return None };
        let width = usize::from(dimensions.pop()?).max(1);
        let rows = codes.chunks(width).map(from_codes).collect();
        // A string that is no table is a table of one row.
        let sizes =
            dimensions.iter().map(|&size| size.into()).chain(dimensions.is_empty().then_some(1));
        Some(Array::with(sizes.collect(), rows))
    }
}
