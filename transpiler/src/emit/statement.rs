//! Statements as Rust, apart from where they send control.

use super::expression::Expressions;
use super::streams::joined;
use super::{Context, names};
use crate::form::{Expr, Manner, Op, Selector, Step};
use proc_macro2::TokenStream;
use quote::quote;
use zx2rs_language::program::StatementId;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::{Binary, Command, Letter, Type};

impl<'a> Context<'a> {
    pub(super) fn expressions(&'a self) -> Expressions<'a> {
        Expressions { context: self, is_stored: false }
    }

    /// The Rust statements for what a statement does on its way to the next.
    pub(super) fn work(&'a self, id: StatementId) -> TokenStream {
        let steps = self.form.steps(id);
        let after = match steps {
            [Step::Jump(_) | Step::Leave(_)] => TokenStream::new(),
            _ if !self.form.effects(id).runs_machine_code => TokenStream::new(),
            // A FOR is not over until its first turn has been asked for.
            [Step::For { .. }] => quote!(zx.write_back(v);),
            _ => quote!(zx.after_machine_code(v)?;),
        };
        joined(steps.iter().map(|step| self.expressions().step(step)).chain([after]))
    }

    /// Whether an IF holds, or with `is_negated` whether it does not.
    pub(super) fn test(&'a self, condition: &Expr, is_negated: bool) -> TokenStream {
        if !condition.effects.runs_machine_code {
            return self.expressions().condition(condition, is_negated).tokens;
        }
        let (not, value) = (is_negated.then(|| quote!(!)), self.expressions().owned(condition));
        quote!(#not zx.written_back(#value, v).is_true()?)
    }

    /// The line that a GO TO or a GO SUB asks for.
    pub(super) fn line(&'a self, line: &Expr) -> TokenStream {
        let number = self.expressions().argument(line);
        if line.effects.runs_machine_code {
            quote!(zx.written_back(#number, v))
        } else {
            number.tokens
        }
    }

    /// The `Flow` of a statement that leaves it to the runtime to find where it goes.
    pub(super) fn own_exit(&'a self, id: StatementId) -> TokenStream {
        match (self.form.steps(id), self.program.command(id)) {
            ([Step::Jump(line)], command) => {
                let line = self.line(line);
                if matches!(command, Command::GoSub(_)) {
                    quote!(zx.call(#line))
                } else {
                    quote!(zx.jump(#line))
                }
            }
            ([Step::Leave(chain)], _) => self.expressions().any(chain).tokens,
            _ => quote!(Ok(Return)),
        }
    }
}

pub(super) fn counter(variable: Letter) -> TokenStream {
    let field = names::field(&Variable::Number(variable.to_string()));
    quote!(v.#field)
}

impl Expressions<'_> {
    fn step(self, step: &Step) -> TokenStream {
        let call = match step {
            Step::Assign { place, value, manner: Manner::Plain } => {
                return self.plain_let(place, value);
            }
            Step::Assign { place, value, manner } => {
                self.assign(place, value, *manner == Manner::Last)
            }
            Step::Dim { array, sizes } => self.dim(array, sizes),
            Step::For { counter, operands, .. } => self.start_loop(
                *counter,
                if operands.len() > 2 { "start_for_step" } else { "start_for" },
                operands,
            ),
            Step::Operate(chain) => self.any(chain).tokens,
            Step::Next(_) | Step::If(_) | Step::Jump(_) | Step::Leave(_) => {
                return TokenStream::new();
            }
        };
        joined([call, quote!(?;)])
    }

    fn plain_let(self, place: &Expr, value: &Expr) -> TokenStream {
        let variable = self.any(place);
        let sign = match value.op {
            Op::Binary(Binary::Add) => Some(quote!(+=)),
            Op::Binary(Binary::Subtract) => Some(quote!(-=)),
            Op::Binary(Binary::Multiply) => Some(quote!(*=)),
            _ => None,
        };
        match sign.filter(|_| value.operands[0].is_like(place)) {
            Some(sign) => {
                let change = self.argument(&value.operands[1]);
                quote!(#variable #sign #change;)
            }
            None => {
                let value = self.any(value);
                quote!(#variable.put(#value);)
            }
        }
    }

    fn assign(self, place: &Expr, value: &Expr, is_last: bool) -> TokenStream {
        let method =
            |suffix| names::ident(&format!("{}{suffix}", if is_last { "set" } else { "store" }));
        let whole = if place.op == Op::Select { &place.operands[0] } else { place };
        // A string cannot be lent while it is being set.
        let argument = |value: &Expr| match value.kind {
            Type::Text if value.is_like(whole) => self.owned(value),
            _ => self.argument(value),
        };
        let variable = match whole.op {
            Op::Element(letter) => {
                let array = names::field(&Variable::Array(letter));
                quote!(v.#array)
            }
            _ if value.op == Op::Join
                && value.operands[0].is_like(place)
                && place.op != Op::Select
                && !value.is_displaced() =>
            {
                let (variable, addition) = (self.any(place), argument(&value.operands[1]));
                return quote!(#variable.append(zx, #addition));
            }
            _ => self.any(whole).tokens,
        };
        let (method, before) = match (&place.op, &place.operands[..]) {
            (Op::Element(_), subscripts) => {
                (method(""), [is_last.then(|| quote!(zx)), Some(self.subscripts(subscripts))])
            }
            (Op::Select, [_, only]) if is_last && only.op == Op::Selector(Selector::At) => {
                (method("_at"), [Some(quote!(zx)), Some(self.subscripts(&only.operands))])
            }
            (Op::Select, [_, selectors @ ..]) => {
                (method("_part"), [Some(quote!(zx)), Some(self.part(selectors))])
            }
            _ => (method(""), [Some(quote!(zx)), None]),
        };
        let (before, given) = (before.into_iter().flatten(), argument(value));
        quote!(#variable.#method(#(#before,)* #given))
    }

    /// The old array has gone by the time that the sizes are worked out.
    fn dim(self, array: &Variable, sizes: &[Expr]) -> TokenStream {
        let reads_array = |part: &Expr| {
            part.variable() == Some(array)
                || matches!((&part.op, array), (Op::Element(own), Variable::Array(letter)) if own == letter)
        };
        let is_circular = sizes
            .iter()
            .any(|size| size.effects.sees_all_variables || size.descendants().any(reads_array));
        let (field, sizes) = (names::field(array), self.subscripts(sizes));
        let forget = is_circular.then(|| quote!(v.#field.forget(zx);));
        quote!(#forget v.#field.dim(zx, #sizes))
    }

    pub(super) fn start_loop(
        self,
        counter_name: Letter,
        method: &str,
        operands: &[Expr],
    ) -> TokenStream {
        let (counter, method) = (counter(counter_name), names::ident(method));
        let operands = operands.iter().map(|operand| self.argument(operand));
        quote!(#counter.#method(zx #(, #operands)*))
    }
}
