//! BASIC's ways with strings, on `str`.
//!
//! Each of the machine's codes is one `char`: `▘` and its kin are block graphics, `Ⓐ` to `Ⓤ`
//! user-defined graphics, and a code with no likeness is a control or private-use character.

use super::Place;
use super::array::nearest;
use super::error::{defer, or_default};
use super::functions::number;
use std::ops::Range;
use zx2rs_language::{Machine, Report, charset, source};

/// CHR$.
#[track_caller]
pub fn chr(code: impl Into<f64>) -> String {
    or_default(number(code).to_u8().map(|code| from_codes(&[code])))
}

/// STR$: a number as the machine prints it.
#[track_caller]
pub fn digits(value: impl Into<f64>) -> String {
    or_default(number(value).checked().map(|number| number.to_string()))
}

/// What DIM makes of a string.
#[track_caller]
pub fn spaces(length: impl Place) -> String {
    match nearest(length) {
        length @ 1..=0xFFFF => return " ".repeat(length as usize),
        _ => defer(Report::SubscriptWrong),
    }
    String::new()
}

/// The string for text that names codes as PRINT allows: `«INK 2»`, `«PRINT»` or `«6»`.
pub fn decode(text: &str) -> String {
    from_codes(&source::read_codes(Machine::current(), text))
}

pub(super) fn from_codes(codes: &[u8]) -> String {
    charset::decode(Machine::current(), codes)
}

/// Reading a string as BASIC does: by characters, counted from 1. A part beyond it is report 3.
pub trait Characters {
    /// LEN.
    fn length(&self) -> i32;

    /// CODE.
    fn code(&self) -> i32;

    /// The machine's codes, which are what BASIC's `<` compares.
    fn codes(&self) -> Vec<u8>;

    /// `a$(i)`.
    fn at(&self, place: impl Place) -> &str;

    /// `a$(first TO last)`.
    fn slice(&self, first: impl Place, last: impl Place) -> &str;

    /// `a$(first TO )`.
    fn slice_from(&self, first: impl Place) -> &str;

    /// AND: the string if the condition holds, and otherwise nothing.
    fn when(&self, condition: bool) -> &str;
}

impl Characters for str {
    #[inline]
    fn length(&self) -> i32 {
        (if self.is_ascii() { self.len() } else { self.chars().count() }) as i32
    }

    fn code(&self) -> i32 {
        charset::encode(Machine::current(), self).next().unwrap_or(0).into()
    }

    fn codes(&self) -> Vec<u8> {
        charset::encode(Machine::current(), self).collect()
    }

    #[track_caller]
    fn at(&self, place: impl Place) -> &str {
        self.slice(place, place)
    }

    #[track_caller]
    fn slice(&self, first: impl Place, last: impl Place) -> &str {
        &self[bytes(self, nearest(first), nearest(last))]
    }

    #[track_caller]
    fn slice_from(&self, first: impl Place) -> &str {
        self.slice(first, self.length())
    }

    fn when(&self, condition: bool) -> &str {
        if condition { self } else { "" }
    }
}

/// Changing a string without changing its length. The new text is cut or padded to fit.
pub trait FixedLength {
    /// LET of a string that DIM has made. One that is still empty takes the text as it is.
    fn fit(&mut self, text: &str);

    /// `LET a$(i)=text`.
    fn set_at(&mut self, place: impl Place, text: &str);

    /// `LET a$(first TO last)=text`.
    fn set_slice(&mut self, first: impl Place, last: impl Place, text: &str);

    /// `LET a$(first TO )=text`.
    fn set_slice_from(&mut self, first: impl Place, text: &str);
}

impl FixedLength for String {
    fn fit(&mut self, text: &str) {
        if self.is_empty() { self.push_str(text) } else { self.set_slice_from(1, text) }
    }

    #[track_caller]
    fn set_at(&mut self, place: impl Place, text: &str) {
        self.set_slice(place, place, text);
    }

    #[track_caller]
    fn set_slice(&mut self, first: impl Place, last: impl Place, text: &str) {
        let part = bytes(self, nearest(first), nearest(last));
        let padded = text.chars().chain(std::iter::repeat(' '));
        let fitted: String = padded.take(self[part.clone()].length() as usize).collect();
        self.replace_range(part, &fitted);
    }

    #[track_caller]
    fn set_slice_from(&mut self, first: impl Place, text: &str) {
        self.set_slice(first, self.length(), text);
    }
}

/// A slice that runs backwards is empty, wherever its ends lie.
#[track_caller]
fn bytes(text: &str, first: i32, last: i32) -> Range<usize> {
    if first < 0 || last < 0 {
        defer(Report::IntegerOutOfRange);
    } else if first > 0
        && first <= last
        && text.as_bytes().get(..last as usize).is_some_and(<[u8]>::is_ascii)
    {
        return first as usize - 1..last as usize;
    } else if first <= last {
        let mut starts = text.char_indices().map(|(start, _)| start).chain([text.len()]);
        let start = usize::try_from(first - 1).ok().and_then(|skipped| starts.nth(skipped));
        match start.zip(starts.nth((last - first) as usize)) {
            Some((start, end)) => return start..end,
            None => defer(Report::SubscriptWrong),
        }
    }
    0..0
}
