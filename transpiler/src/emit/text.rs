//! String expressions as Rust.

use super::expression::{Binding, Expressions, Form, Rust};
use super::{literal, names};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::*;

impl Expressions<'_> {
    pub fn text(self, expression: &TextExpr) -> Rust {
        let program = self.context.program;
        if let Some(Expression::Text(inner)) = program.val_literal(expression.into()) {
            return self.text(inner);
        }
        Rust::value(match expression {
            TextExpr::Literal(codes) => {
                return Rust {
                    form: Form::Literal,
                    ..Rust::value(literal::string(program.machine(), codes).into_token_stream())
                };
            }
            TextExpr::Place(place) => return self.text_place(place),
            TextExpr::Select(whole, selector) => {
                self.select(self.text(whole).bound(Binding::Atom), std::slice::from_ref(selector))
            }
            TextExpr::Join(left, right) => return self.join(left, right),
            TextExpr::And(text, condition) => {
                let (text, condition) =
                    (self.waiting_text(text, (&**condition).into()), self.number(condition));
                quote!(#text.and(#condition))
            }
            TextExpr::Chr(code) => self.applied(quote!(Text::chr), code),
            TextExpr::Str(number) => self.applied(quote!(zx.str), number),
            TextExpr::InkeyFrom(stream) => self.applied(quote!(zx.inkey_from), stream),
            TextExpr::Val(text) => self.evaluation("val_text", text),
            TextExpr::Inkey => quote!(zx.inkey()),
            TextExpr::Screen(row, column) => {
                let (row, column) = (self.number(row), self.number(column));
                quote!(zx.screen(#row, #column))
            }
            TextExpr::Call(letter, arguments) => {
                self.call(TypedLetter { letter: *letter, kind: Type::Text }, arguments)
            }
        })
    }

    /// A string to pass on. A variable is lent.
    pub fn text_argument(self, expression: &TextExpr) -> TokenStream {
        lent(self.text(expression)).tokens
    }

    /// A string as a `Text` proper.
    pub fn owned_text(self, expression: &TextExpr) -> Rust {
        owned(self.text(expression))
    }

    /// The left operand of an operator whose right operand is `right`.
    pub fn waiting_text(self, left: &TextExpr, right: Node<'_>) -> TokenStream {
        if self.context.program.can_displace(right) {
            let left = self.text_argument(left);
            quote!(zx.hold(#left))
        } else {
            self.text(left).bound(Binding::Atom)
        }
    }

    /// `Part::new()` and the steps to a part of a string.
    pub fn part(self, selectors: &[Selector]) -> TokenStream {
        let steps = selectors.iter().map(|selector| self.step(selector));
        quote!(Part::new() #(#steps)*)
    }

    fn applied(self, function: TokenStream, operand: &NumberExpr) -> TokenStream {
        let operand = self.number(operand);
        quote!(#function(#operand))
    }

    fn text_place(self, place: &TextTarget) -> Rust {
        let name = TypedLetter { letter: place.letter, kind: Type::Text };
        let field = names::field(&Variable::Text(place.letter));
        match (self.parameters.contains(&name), place.selectors.as_slice()) {
            (true, selectors) if self.is_stored => {
                let letter = place.letter.0;
                Rust::value(self.select(quote!(zx.text_argument(#letter)), selectors))
            }
            // A parameter is a `Text`, and may be needed again.
            (true, []) => Rust::value(quote!(#field.text())),
            (true, selectors) => Rust::value(self.select(quote!(#field), selectors)),
            (false, []) => Rust { form: Form::Variable, ..Rust::value(quote!(v.#field)) },
            (false, selectors) => Rust::value(self.select(quote!(v.#field), selectors)),
        }
    }

    fn select(self, whole: TokenStream, selectors: &[Selector]) -> TokenStream {
        if selectors.iter().any(|selector| matches!(selector, Selector::Row(_))) {
            let part = self.part(selectors);
            return quote!(#whole.part(&#part));
        }
        let steps = selectors.iter().map(|selector| self.step(selector));
        quote!(#whole #(#steps)*)
    }

    fn step(self, selector: &Selector) -> TokenStream {
        let first = |first: &Option<NumberExpr>| {
            first.as_ref().map_or(quote!(1), |first| self.number(first).tokens)
        };
        let (method, operands) = match selector {
            Selector::At(subscripts) => (quote!(at), vec![self.subscripts(subscripts)]),
            Selector::Row(subscripts) => (quote!(row), vec![self.subscripts(subscripts)]),
            Selector::Slice(start, Some(last)) => {
                (quote!(slice), vec![first(start), self.number(last).tokens])
            }
            Selector::Slice(start, None) => (quote!(slice_from), vec![first(start)]),
        };
        quote!(.#method(#(#operands),*))
    }

    fn join(self, left: &TextExpr, right_side: &TextExpr) -> Rust {
        let (left, right) = (self.text(left), self.text(right_side));
        let left = match (left.form, right.form) {
            _ if self.context.program.can_displace(right_side.into()) => {
                let left = lent(left);
                quote!(zx.hold(#left))
            }
            (Form::Literal, Form::Literal) => owned(left).tokens,
            _ => lent(left).tokens,
        };
        let right = lent(right).bound(Binding::Prefix);
        Rust { binding: Binding::Sum, ..Rust::value(quote!(#left + #right)) }
    }
}

pub(super) fn lent(text: Rust) -> Rust {
    if text.form == Form::Variable {
        Rust { tokens: quote!(&#text), binding: Binding::Prefix, ..text }
    } else {
        text
    }
}

fn owned(text: Rust) -> Rust {
    if text.form == Form::Value { text } else { Rust::value(quote!(#text.text())) }
}
