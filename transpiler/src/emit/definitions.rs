//! DEF FN as Rust functions.

use super::expression::{Expressions, as_value};
use super::layout::comment;
use super::{Context, names};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use std::collections::BTreeMap;
use zx2rs_language::program::{Position, StatementId};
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
    let mut code = Expressions { context, parameters }.owned(body).tokens;
    let mut allowances = TokenStream::new();
    if context.program.involves(body.into(), |node| node.callee() == Some(*name)) {
        allowances.extend(quote!(#[allow(clippy::only_used_in_recursion)]));
        code = quote!(zx.recurse(|| #code));
    }
    if context.exposed_definitions.contains(&id) {
        let Position { line, statement } = context.program.position(id);
        let (line, statement) = (Literal::u16_unsuffixed(line), Literal::u8_unsuffixed(statement));
        let values = parameters.iter().map(|&parameter| as_value(parameter));
        code = quote!(zx.with_arguments((#line, #statement), [#(#values),*], || #code));
    }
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
