//! DEF FN as Rust functions.

use super::expression::Expressions;
use super::layout::comment;
use super::{Context, names};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeMap;
use zx2rs_language::program::StatementId;
use zx2rs_language::syntax::{Definition, Type};

/// Clippy's limit, less `zx` and `v`.
const MOST_PARAMETERS: usize = 5;

/// The functions that the code so far calls, and those that they call, in the order of the listing.
pub(super) fn definitions<'a>(context: &'a Context<'a>) -> Vec<String> {
    let mut written = BTreeMap::new();
    loop {
        let called = context.called.borrow().clone();
        let definitions = called.into_iter().filter_map(|name| context.program.definition(name));
        let Some((id, definition)) =
            definitions.into_iter().find(|(id, _)| !written.contains_key(id))
        else {
            return written.into_values().collect();
        };
        written.insert(id, function(context, id, definition));
    }
}

fn function<'a>(context: &'a Context<'a>, id: StatementId, definition: &'a Definition) -> String {
    let Definition { name, parameters, body } = definition;
    let is_stored = context.stored_arguments.contains(name);
    let (code, mut allowances) =
        (Expressions { context, parameters, is_stored }.owned(body).tokens, TokenStream::new());
    let parameters = if is_stored { &[][..] } else { parameters };
    let declarations = parameters.iter().enumerate().map(|(index, &parameter)| {
        // The ROM finds the first of two parameters with one name.
        let is_hidden = parameters[..index].contains(&parameter);
        let local = if is_hidden {
            quote!(_)
        } else {
            quote::ToTokens::into_token_stream(names::parameter(
                &names::local(parameter).to_string(),
                &code,
            ))
        };
        let kind = rust_type(parameter.kind);
        quote!(#local: #kind)
    });
    if parameters.len() > MOST_PARAMETERS {
        allowances.extend(quote!(#[allow(clippy::too_many_arguments)]));
    }
    let (function, result) = (names::function(*name), rust_type(name.kind));
    let (zx, v) = (names::parameter("zx", &code), names::parameter("v", &code));
    let item = quote!(#allowances fn #function(#zx: &Zx, #v: &Vars #(, #declarations)*) -> #result { #code });
    comment(0, &context.show_line(context.program.statements[id].line_index))
        + &context.comments.format(item)
}

fn rust_type(kind: Type) -> TokenStream {
    match kind {
        Type::Number => quote!(Number),
        Type::Text => quote!(Text),
    }
}
