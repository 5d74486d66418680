//! What can be told from a tokenised line without parsing it.

pub(crate) use zx2rs_language::scanner::{Markers, Part, operand_count, parts};
pub(crate) use zx2rs_language::source::{CONTROLS, FIRST_CONTROL, INVERSE};

use zx2rs_language::{Keyword, Machine};

/// The literal that comes straight after each keyword, as in `PEEK 23672` or `PEEK (16396+n)`.
pub(crate) fn first_operands(machine: Machine, bytes: &[u8]) -> Vec<(Keyword, f64)> {
    let (mut found, mut waiting) = (Vec::new(), None);
    for (_, part) in parts(machine, bytes) {
        match part {
            Part::Keyword(keyword) => waiting = Some(keyword),
            Part::Stored(value) => {
                found.extend(waiting.take().zip(Some(super::literals::value_of(value))))
            }
            Part::Character('0'..='9' | 'E' | '(') | Part::Blank(_) => {}
            _ => waiting = None,
        }
    }
    found
}
