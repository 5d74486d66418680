//! LET, DIM and READ as Rust.

use super::expression::{Expressions, Form};
use super::names;
use super::statement::Work;
use super::text::lent;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::*;

/// Whether an assignment is the last thing that its statement does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turn {
    Last,
    Earlier,
}

impl Expressions<'_> {
    pub(super) fn assign_number(
        self,
        target: &NumberTarget,
        value: TokenStream,
        turn: Turn,
    ) -> TokenStream {
        let field = names::field(&target.name().into());
        let NumberTarget::Element(_, subscripts) = target else {
            let method = setter(turn, "");
            return quote!(v.#field.#method(zx, #value));
        };
        let subscripts = self.subscripts(subscripts);
        match turn {
            Turn::Last => quote!(v.#field.set(zx, #subscripts, #value)),
            Turn::Earlier => quote!(v.#field.store(#subscripts, #value)),
        }
    }

    pub(super) fn assign_text(
        self,
        target: &TextTarget,
        value: TokenStream,
        turn: Turn,
    ) -> TokenStream {
        let field = names::field(&Variable::Text(target.letter));
        let (method, place) = match (target.selectors.as_slice(), turn) {
            ([], _) => (setter(turn, ""), None),
            ([Selector::At(subscripts)], Turn::Last) => {
                (setter(turn, "_at"), Some(self.subscripts(subscripts)))
            }
            (selectors, _) => (setter(turn, "_part"), Some(self.part(selectors))),
        };
        let place = place.into_iter();
        quote!(v.#field.#method(zx, #(#place,)* #value))
    }

    pub(super) fn let_text(self, target: &TextTarget, value: &TextExpr) -> TokenStream {
        let field = names::field(&Variable::Text(target.letter));
        // A variable cannot be lent while it is being set.
        let argument = |value: &TextExpr| match self.text(value) {
            text if text.form == Form::Variable
                && text.tokens.to_string() == quote!(v.#field).to_string() =>
            {
                quote!(#text.text())
            }
            text => lent(text).tokens,
        };
        match value {
            TextExpr::Join(left, right)
                if target.selectors.is_empty()
                    && matches!(&**left, TextExpr::Place(left) if left == target)
                    && !self.context.program.can_displace((&**right).into()) =>
            {
                let addition = argument(right);
                quote!(v.#field.append(zx, #addition))
            }
            _ => self.assign_text(target, argument(value), Turn::Last),
        }
    }

    pub(super) fn dim(self, name: TypedLetter, sizes: &[NumberExpr]) -> Work {
        let (variable, program) = (Variable::array(name), self.context.program);
        let is_itself = |node: Node<'_>| Variable::read_by(node).as_ref() == Some(&variable);
        let is_circular = sizes.iter().any(|size| program.involves(size.into(), is_itself));
        let (field, sizes) = (names::field(&variable), self.subscripts(sizes));
        let before = if is_circular { quote!(v.#field.forget(zx);) } else { TokenStream::new() };
        Work { before, ..Work::of(quote!(v.#field.dim(zx, #sizes))) }
    }

    pub(super) fn read(self, targets: &[Target]) -> Vec<TokenStream> {
        let read = |(index, target): (usize, &Target)| {
            let turn = if index + 1 == targets.len() { Turn::Last } else { Turn::Earlier };
            match target {
                Target::Number(target) => {
                    self.assign_number(target, quote!(zx.read_number(v)), turn)
                }
                Target::Text(target) => self.assign_text(target, quote!(zx.read_text(v)), turn),
            }
        };
        targets.iter().enumerate().map(read).collect()
    }
}

fn setter(turn: Turn, suffix: &str) -> Ident {
    names::ident(&format!("{}{suffix}", if turn == Turn::Last { "set" } else { "store" }))
}
