//! A port's strings. A `&str` has the shape `Native`, a `String` in its place `Variable`, and a new one `Value`.

use super::Writer;
use super::expression::{call, compared, not_if};
use crate::emit::literal;
use crate::emit::rust::{Binding, Rust, Shape};
use crate::emit::streams::joined;
use crate::form::{Expr, Op, Question, Selector};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use zx2rs_language::Machine;
use zx2rs_language::syntax::Comparison;

/// The marks of a literal that PRINT understands, and that are not one character for each code.
const ESCAPES: [char; 2] = ['«', '␣'];

impl Writer<'_> {
    pub(super) fn text(self, expression: &Expr) -> Rust {
        let operands = &expression.operands;
        let lent = |rust: Rust| Rust { shape: Shape::Native, ..rust };
        match &expression.op {
            Op::Text(codes) => match literal::string(self.context.program.machine(), codes) {
                escaped if escaped.to_string().contains(ESCAPES) => {
                    Rust::value(quote!(decode(#escaped)))
                }
                plain => lent(Rust::value(plain.into_token_stream())),
            },
            // The machine cannot read a table whole.
            Op::Slot(slot) if self.port.slots[*slot].is_array => Rust {
                shape: Shape::Variable,
                ..Rust::value(joined([self.slot(*slot).tokens, quote!([0])]))
            },
            Op::Slot(slot) => self.slot(*slot),
            Op::Index => Rust { shape: Shape::Variable, ..Rust::value(self.element(expression)) },
            Op::Select => operands[1..].iter().fold(self.text(&operands[0]), |whole, selector| {
                let (method, count) = match selector.op {
                    Op::Selector(Selector::Slice) => (quote!(slice), 2),
                    Op::Selector(Selector::SliceFrom) => (quote!(slice_from), 1),
                    _ => (quote!(at), 1),
                };
                let ends = selector.operands.iter().take(count).map(|end| self.number(end));
                lent(whole.method(quote!(#method(#(#ends),*))))
            }),
            Op::KeepIf => {
                let condition = self.test(&operands[1], false);
                lent(self.text(&operands[0]).method(quote!(when(#condition))))
            }
            Op::Chr => call(quote!(chr), self.number(&operands[0])),
            Op::Ask(Question::Str | Question::WholeStr) => {
                call(quote!(digits), self.number(&operands[0]))
            }
            Op::Ask(Question::Read) if !self.context.has_formulas(expression.kind) => {
                lent(Rust::value(self.asked(expression)))
            }
            Op::Join => self.join(expression),
            _ => Rust::value(self.asked(expression)),
        }
    }

    /// As a `&str`, or a `&String`.
    pub(super) fn borrowed(self, expression: &Expr) -> Rust {
        match self.text(expression) {
            text if text.shape == Shape::Native => text,
            text => Rust { shape: Shape::Variable, ..text }.lent(),
        }
    }

    /// As a new `String`.
    pub(super) fn owned(self, expression: &Expr) -> TokenStream {
        let text = self.text(expression);
        match text.shape {
            _ if is_nothing(expression) => quote!(String::new()),
            Shape::Native => text.method(quote!(to_owned())).tokens,
            Shape::Variable => text.method(quote!(clone())).tokens,
            _ => text.tokens,
        }
    }

    /// As an item of PRINT, which reads escapes for itself.
    pub(super) fn printed(self, expression: &Expr) -> TokenStream {
        match &expression.op {
            Op::Text(codes) => {
                literal::string(self.context.program.machine(), codes).into_token_stream()
            }
            _ => self.text(expression).lent().tokens,
        }
    }

    pub(super) fn compare_text(self, left: &Expr, test: Comparison, right: &Expr) -> Rust {
        use Comparison::*;
        // Unicode puts these in the machine's own order, whatever they are compared with.
        let is_in_order = |side: &Expr| {
            self.context.program.machine() != Machine::Zx81
                && matches!(&side.op, Op::Text(codes) if codes.iter().all(|&code| code < b'`'))
        };
        let method = match test {
            Equal | LessOrEqual | NotEqual | Greater if is_nothing(right) => {
                return not_if(
                    matches!(test, NotEqual | Greater),
                    self.text(left).method(quote!(is_empty())),
                );
            }
            Equal | NotEqual => None,
            _ if is_in_order(left) || is_in_order(right) => Some(quote!(as_str())),
            _ => Some(quote!(codes())),
        };
        let needs_codes = !is_in_order(left) && !is_in_order(right);
        let [left, right] = [left, right].map(|side| match (self.text(side), &method) {
            (text, Some(method)) if needs_codes || text.shape != Shape::Native => {
                text.method(method.clone()).tokens
            }
            (text, _) => text.bound(Binding::Sum),
        });
        compared(left, test, right)
    }

    fn join(self, expression: &Expr) -> Rust {
        let (mut pending, mut template, mut arguments) =
            (vec![expression], String::new(), Vec::new());
        while let Some(part) = pending.pop() {
            if part.op == Op::Join {
                pending.extend(part.operands.iter().rev());
                continue;
            }
            // Rust writes a whole number as the machine does.
            let is_whole =
                matches!(part.op, Op::Ask(Question::WholeStr)) && part.operands[0].range.is_whole;
            let (shown, text) = if is_whole {
                (&part.operands[0], self.number(&part.operands[0]))
            } else {
                (part, self.text(part))
            };
            match (&shown.op, syn::parse2(text.tokens.clone())) {
                (Op::Text(_), Ok(syn::Lit::Str(plain))) => {
                    template += &plain.value().replace('{', "{{").replace('}', "}}")
                }
                (Op::Slot(_), _) if text.tokens.clone().into_iter().count() == 1 => {
                    template += &format!("{{{}}}", text.tokens)
                }
                _ => {
                    template += "{}";
                    arguments.push(text);
                }
            }
        }
        let template = Literal::string(&template);
        Rust::value(quote!(format!(#template #(, #arguments)*)))
    }
}

fn is_nothing(expression: &Expr) -> bool {
    matches!(&expression.op, Op::Text(codes) if codes.is_empty())
}
