//! Puts streams of tokens together by moving them. `quote!` copies every token that it is given,
//! which counts for whole statements and long chains.

use proc_macro2::{Delimiter, Group, TokenStream};

pub(super) fn joined(parts: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let mut parts = parts.into_iter().filter(|part| !part.is_empty());
    let mut all = parts.next().unwrap_or_default();
    all.extend(parts);
    all
}

pub(super) fn in_parentheses(inside: TokenStream) -> Group {
    Group::new(Delimiter::Parenthesis, inside)
}

pub(super) fn in_braces(inside: TokenStream) -> Group {
    Group::new(Delimiter::Brace, inside)
}
