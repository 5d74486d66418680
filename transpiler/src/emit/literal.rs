//! Numbers and strings as Rust literals.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use zx2rs_language::number::{Number, parse_on};
use zx2rs_language::{Machine, source};

pub(super) fn integer(value: i32) -> TokenStream {
    let magnitude = Literal::u32_unsuffixed(value.unsigned_abs());
    if value < 0 { quote!(-#magnitude) } else { quote!(#magnitude) }
}

/// `18_400`: a count of cycles, which is an estimate and so is rounded.
pub(super) fn cycles(cycles: u32) -> String {
    let digits = (cycles.saturating_add(50) / 100 * 100).to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join("_")
}

pub(super) fn tokens(text: &str) -> TokenStream {
    text.parse().unwrap_or_default()
}

/// A constant `Number`, with the digits that it was written in if they give its value.
pub(super) fn number(machine: Machine, value: Number, digits: Option<&str>) -> TokenStream {
    if let Some(digits) = digits.and_then(rust_digits) {
        let literal = tokens(&digits);
        if parse_on(machine, digits.as_bytes()) == value {
            return quote!(num!(#literal));
        }
        // Tools that make tapes round better than the ROM does.
        if digits.parse().is_ok_and(|written: f64| Number::from(written) == value) {
            return quote!(num!(nearest #literal));
        }
    }
    let bytes = value.to_bytes_on(machine).map(|byte| tokens(&format!("{byte:#04x}")));
    quote!(Number::from_bytes([#(#bytes),*]))
}

/// Rust wants a digit on each side of the point, and an `f64` a point or an exponent.
fn rust_digits(digits: &str) -> Option<String> {
    let (mantissa, exponent) = digits.split_at(digits.find('e').unwrap_or(digits.len()));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let or_zero = |part: &str| if part.is_empty() { "0".to_owned() } else { part.to_owned() };
    let point = if fraction.is_empty() && !exponent.is_empty() {
        String::new()
    } else {
        format!(".{}", or_zero(fraction))
    };
    let rust = format!("{}{point}{exponent}", or_zero(whole));
    rust.parse::<f64>().is_ok().then_some(rust)
}

pub(super) fn string(machine: Machine, codes: &[u8]) -> Literal {
    let rows = codes
        .split(|&code| code == b'\r' && machine != Machine::Zx81)
        .map(|row| source::write_codes(machine, row));
    Literal::string(&Vec::from_iter(rows).join("\r"))
}
