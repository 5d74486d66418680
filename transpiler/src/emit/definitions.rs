//! DEF FN as Rust functions.

use super::expression::{Expressions, rust_type, stored_argument};
use super::layout::comment;
use super::{Context, names};
use crate::form::{Function, Op, Question};
use quote::quote;
use std::collections::BTreeMap;
use zx2rs_language::syntax::TypedLetter;

/// Clippy's limit.
const MOST_PARAMETERS: usize = 7;

/// The functions that the code so far calls, and those that they call, in the order of the listing.
pub(super) fn definitions<'a>(context: &'a Context<'a>) -> Vec<String> {
    let mut written = BTreeMap::new();
    loop {
        let called = context.called.borrow().clone();
        let mut functions = called.into_iter().map(|name| (name, &context.form.functions[&name]));
        let Some((name, definition)) =
            functions.find(|(_, function)| !written.contains_key(&function.statement))
        else {
            return written.into_values().collect();
        };
        written.insert(definition.statement, function(context, name, definition));
    }
}

fn function<'a>(context: &'a Context<'a>, name: TypedLetter, definition: &Function) -> String {
    let &Function { statement, ref parameters, ref body, is_stored } = definition;
    // Stored arguments can be read once, unless a call in the body may overwrite them.
    let may_overwrite =
        body.descendants().any(|part| matches!(part.op, Op::Call(_) | Op::Ask(Question::Val)));
    let value = Expressions { context, is_stored: is_stored && may_overwrite }.owned(body).tokens;
    let is_read = |(index, parameter): &(usize, &TypedLetter)| {
        is_stored
            && !parameters[..*index].contains(parameter)
            && names::uses(&value, &names::local(**parameter).to_string())
    };
    let locals = parameters.iter().enumerate().filter(is_read).map(|(_, &parameter)| {
        let (local, argument) = (names::local(parameter), stored_argument(parameter));
        quote!(let #local = #argument;)
    });
    let code = quote!(#(#locals)* #value);
    let (zx, v) = (names::parameter("zx", &code), names::parameter("v", &code));
    let mut declarations =
        Vec::from_iter((is_stored || body.effects.uses_machine).then(|| quote!(#zx: &Zx)));
    declarations.extend((is_stored || body.effects.reads_variables).then(|| quote!(#v: &Vars)));
    for (index, &parameter) in parameters.iter().enumerate().filter(|_| !is_stored) {
        let (local, kind) = (
            names::parameter(&names::local(parameter).to_string(), &code),
            rust_type(parameter.kind),
        );
        // The ROM finds the first of two parameters with one name.
        declarations.push(if parameters[..index].contains(&parameter) {
            quote!(_: #kind)
        } else {
            quote!(#local: #kind)
        });
    }
    let allowance = (declarations.len() > MOST_PARAMETERS)
        .then(|| quote!(#[allow(clippy::too_many_arguments)]));
    let (function, result) = (names::function(name), rust_type(name.kind));
    let item = quote!(#allowance fn #function(#(#declarations),*) -> #result { #code });
    comment(0, &context.show_line(context.program.statements[statement].line_index))
        + &context.comments.format(item)
}
