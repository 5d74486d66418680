//! BASin's header lines, and its way of writing a saved variable.

use super::Notation;
use super::content::Coder;
use super::escape::Dialect;
use super::passage::Passage;
use crate::read::literals::parse_stored;
use zx2rs_language::tape::{StoredValue, StoredVariable};

/// Whether a row is `Check 1A2B3C4D`, `Auto 10` or `Var n: Num = 5`.
pub(super) fn is_header(row: &str) -> bool {
    let Some((word, rest)) = row.split_once(' ').filter(|(word, _)| word.len() <= 5) else {
        return false;
    };
    let rest = rest.trim_ascii();
    match word.to_ascii_lowercase().as_str() {
        "check" => rest.len() == 8 && rest.bytes().all(|byte| byte.is_ascii_hexdigit()),
        "auto" => rest.parse::<i32>().is_ok() || rest.starts_with('@'),
        "var" => rest.split_once(':').is_some_and(|(_, kind)| {
            let kind = kind.trim_ascii_start().get(..3).unwrap_or_default();
            kind.eq_ignore_ascii_case("num") || kind.eq_ignore_ascii_case("str")
        }),
        _ => false,
    }
}

/// Reads `name: Kind = values`.
pub(super) fn variable(dialect: Dialect, definition: &Passage) -> Option<StoredVariable> {
    let text = definition.text();
    let (name, rest) = text.split_once(':')?;
    let (kind, values) = rest.split_once('=')?;
    let (kind, dimensions) =
        kind.trim().trim_end_matches(')').split_once('(').unwrap_or((kind, ""));
    let dimensions = || {
        dimensions
            .split(',')
            .map(|size| size.trim().parse().ok().filter(|&size| size > 0))
            .collect::<Option<Vec<u16>>>()
    };
    let count = |dimensions: &[u16]| {
        let count = dimensions.iter().try_fold(1_u16, |count, &size| count.checked_mul(size));
        count.map(usize::from)
    };
    let number = |text: &str| parse_stored(dialect.machine, text.trim());
    let strings = definition.skip(text.len() - values.len());
    let codes = || quoted_codes(dialect, &strings).or_else(|| undoubled_codes(dialect, &strings));
    let value = match kind.trim().to_ascii_lowercase().as_str() {
        "num" => StoredValue::Number(number(values)?),
        "numfor" => {
            let [value, limit, step, line, statement] = *values.split(',').collect::<Vec<_>>()
            else {
                return None;
            };
            StoredValue::Loop {
                value: number(value)?,
                limit: number(limit)?,
                step: number(step)?,
                line: line.trim().parse::<i32>().ok()? as u16,
                statement: statement.trim().parse().ok()?,
            }
        }
        "str" => StoredValue::Text(codes()?),
        "numarray" => {
            let (dimensions, values) =
                (dimensions()?, values.split(',').map(number).collect::<Option<Vec<_>>>()?);
            (count(&dimensions)? == values.len())
                .then_some(StoredValue::NumberArray { dimensions, values })?
        }
        "strarray" => {
            let dimensions = dimensions()?;
            let whole = undoubled_codes(dialect, &strings).filter(|codes| {
                dialect.notation == Notation::Basin && Some(codes.len()) == count(&dimensions)
            });
            let mut codes = whole.or_else(codes)?;
            let length = count(&dimensions).filter(|&length| length >= codes.len())?;
            codes.resize(length, dialect.character(' ')?);
            StoredValue::TextArray { dimensions, codes }
        }
        _ => return None,
    };
    let name = name.replace([' ', '$'], "").to_ascii_lowercase();
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_name.then_some(StoredVariable { name, value })
}

/// BASin writes all of an array between two quotes, and does not double those inside.
fn undoubled_codes(dialect: Dialect, string: &Passage) -> Option<Vec<u8>> {
    let text = string.text().trim_ascii_end();
    let inside = text.trim_ascii_start().strip_prefix('"')?.strip_suffix('"')?;
    let inside = string.slice(text.len() - 1 - inside.len()..text.len() - 1);
    let mut coder = Coder::new(dialect, &inside);
    coder.remainder();
    Some(coder.bytes)
}

/// The codes of one or more strings with commas between them.
pub(super) fn quoted_codes(dialect: Dialect, strings: &Passage) -> Option<Vec<u8>> {
    let mut coder = Coder::new(dialect, strings);
    let mut quoted = false;
    while let Some(first) = coder.rest().bytes().next() {
        match first {
            b'"' if quoted && coder.rest().starts_with("\"\"") => {
                coder.emit(2, &[coder.markers.quote])
            }
            b'"' => {
                quoted = !quoted;
                coder.at += 1;
            }
            _ if quoted => coder.content(),
            b' ' | b'\t' | b',' => coder.at += 1,
            _ => return None,
        }
    }
    (!quoted).then_some(coder.bytes)
}
