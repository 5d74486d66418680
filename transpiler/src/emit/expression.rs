//! Expressions as Rust.

use super::rust::{Binding, Rust, Shape};
use super::streams::{in_parentheses, joined};
use super::{Context, literal, names};
use crate::form::{self, Expr, Op, Question, Selector};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::{Binary, Comparison, Letter, Literal, Type, TypedLetter, Unary};

/// Emits expressions.
#[derive(Clone, Copy)]
pub(super) struct Expressions<'a> {
    pub context: &'a Context<'a>,
    /// Whether each use of a parameter asks the runtime for it.
    pub is_stored: bool,
}

impl Expressions<'_> {
    pub fn any(self, expression: &Expr) -> Rust {
        let (Expr { op, operands, kind, .. }, machine) =
            (expression, self.context.program.machine());
        if !expression.can_fail && super::condition::is_logical(expression) {
            return self.condition(expression, false);
        }
        Rust::value(match op {
            Op::Number(literal) => return number(self.context, literal),
            Op::Pi => quote!(Number::PI),
            Op::Text(codes) => {
                return Rust {
                    shape: Shape::Native,
                    ..Rust::value(literal::string(machine, codes).into_token_stream())
                };
            }
            Op::Variable(variable) => return self.variable(variable),
            Op::Parameter(parameter) => return self.parameter(*parameter),
            Op::Element(letter) => {
                let (array, subscripts) =
                    (names::field(&Variable::Array(*letter)), self.subscripts(operands));
                quote!(v.#array[#subscripts])
            }
            Op::Select => return self.select(&operands[0], &operands[1..]),
            Op::Selector(selector) => self.selector(*selector, operands),
            Op::Unary(function) => return self.unary(*function, expression),
            Op::Binary(operator) => return self.binary(*operator, expression),
            Op::CompareText(test) => return self.infix_method(comparison(*test), expression),
            Op::KeepIf => return self.infix_method(names::ident("and"), expression),
            Op::Code => return self.any(&operands[0]).method(quote!(code())),
            Op::Len => return self.any(&operands[0]).method(quote!(len())),
            Op::Chr => joined([quote!(Text::chr), self.arguments(operands)]),
            Op::Join => return self.join(expression),
            Op::Call(name) => self.call(*name, operands),
            Op::Fault(report) => {
                let (report, kind) = (names::ident(&format!("{report:?}")), rust_type(*kind));
                quote!(#kind::from(Halt::from(Report::#report)))
            }
            Op::Ask(question) => self.ask(*question, expression),
            Op::Chain => joined(
                [quote!(zx)].into_iter().chain(operands.iter().map(|link| self.any(link).tokens)),
            ),
            Op::Link(name) => {
                let name = names::ident(name);
                joined([quote!(.#name), self.arguments(operands)])
            }
            Op::Variables => quote!(v),
            Op::Slot(_) | Op::Index | Op::Dimensioned | Op::HasTurn | Op::Words(_) => {
                unreachable!("only a port has these")
            }
            Op::Letter(Letter(letter)) => quote!(#letter),
            Op::List | Op::Pair => {
                let items = operands.iter().map(|item| self.owned(item));
                if *op == Op::List { quote!(&[#(#items),*]) } else { quote!((#(#items),*)) }
            }
        })
    }

    /// As the argument of an operation.
    pub fn argument(self, expression: &Expr) -> Rust {
        let rust = self.any(expression);
        match rust.shape {
            _ if expression.kind == Type::Text => rust.lent(),
            Shape::Bool => as_integer(rust),
            _ => rust,
        }
    }

    /// As a `Number` or a `Text` proper.
    pub fn owned(self, expression: &Expr) -> Rust {
        if expression.kind == Type::Text {
            self.any(expression).into_text()
        } else {
            self.any(expression).into_number()
        }
    }

    /// One number, a tuple of a few, or an array of many.
    pub fn subscripts(self, subscripts: &[Expr]) -> TokenStream {
        match subscripts {
            [only] => self.argument(only).tokens,
            _ if subscripts.len() <= 4 => self.arguments(subscripts),
            _ => {
                let each = subscripts.iter().map(|subscript| self.owned(subscript));
                quote!([#(#each),*])
            }
        }
    }

    /// `Part::new()` and the steps to a part of a string.
    pub fn part(self, selectors: &[Expr]) -> TokenStream {
        joined(
            [quote!(Part::new())]
                .into_iter()
                .chain(selectors.iter().map(|selector| self.any(selector).tokens)),
        )
    }

    pub fn arguments(self, operands: &[Expr]) -> TokenStream {
        let separated = operands.iter().enumerate().flat_map(|(index, operand)| {
            [if index > 0 { quote!(,) } else { quote!() }, self.argument(operand).tokens]
        });
        in_parentheses(joined(separated)).into_token_stream()
    }

    fn variable(self, variable: &Variable) -> Rust {
        let counters = self.context.counters.borrow();
        let (field, counter) = (
            names::field(variable),
            counters.iter().find(|(counter, _)| Variable::parameter(*counter) == *variable),
        );
        match (counter, variable) {
            (Some(&(counter, shape)), _) => {
                Rust { shape, ..Rust::value(names::local(counter).into_token_stream()) }
            }
            (_, Variable::Number(name)) if self.context.floats.contains(name) => {
                Rust { shape: Shape::Float, ..Rust::value(quote!(v.#field)) }
            }
            _ => Rust { shape: Shape::Variable, ..Rust::value(quote!(v.#field)) },
        }
    }

    fn parameter(self, parameter: TypedLetter) -> Rust {
        match (parameter.kind, names::local(parameter)) {
            _ if self.is_stored => Rust::value(stored_argument(parameter)),
            (Type::Number, local) => Rust::value(quote!(#local)),
            // It may be needed again, so it is lent as a variable is.
            (Type::Text, local) => Rust { shape: Shape::Variable, ..Rust::value(quote!(#local)) },
        }
    }

    fn select(self, whole: &Expr, selectors: &[Expr]) -> Rust {
        if let Op::Variable(Variable::Text(letter)) = whole.op
            && selectors.iter().any(|selector| selector.effects.runs_machine_code)
        {
            let (name, part) = (letter.name(), self.part(selectors));
            return Rust::value(quote!(zx.part_after_usr(v, #name, &#part)));
        }
        if selectors.iter().any(|selector| selector.op == Op::Selector(Selector::Row)) {
            let part = self.part(selectors);
            return self.any(whole).method(quote!(part(&#part)));
        }
        let steps = selectors.iter().map(|selector| self.any(selector).tokens);
        Rust::value(joined([self.any(whole).bound(Binding::Atom)].into_iter().chain(steps)))
    }

    fn selector(self, selector: Selector, operands: &[Expr]) -> TokenStream {
        let subscripts = || in_parentheses(self.subscripts(operands)).into_token_stream();
        joined(match selector {
            Selector::At => [quote!(.at), subscripts()],
            Selector::Row => [quote!(.row), subscripts()],
            Selector::Slice => [quote!(.slice), self.arguments(operands)],
            Selector::SliceFrom => [quote!(.slice_from), self.arguments(operands)],
        })
    }

    fn ask(self, question: Question, Expr { operands, kind, .. }: &Expr) -> TokenStream {
        let (name, needs_variables) = question.method(*kind);
        let arguments = needs_variables
            .then(|| quote!(v))
            .into_iter()
            .chain(operands.iter().map(|operand| self.argument(operand).tokens));
        let name = names::ident(name);
        quote!(zx.#name(#(#arguments),*))
    }

    fn call(self, name: TypedLetter, operands: &[Expr]) -> TokenStream {
        self.context.called.borrow_mut().insert(name);
        let (function, rust_name) = (&self.context.form.functions[&name], names::function(name));
        if function.is_stored {
            let (name, arguments) = (
                Variable::parameter(name).to_string(),
                operands.iter().map(|operand| self.argument(operand)),
            );
            return quote!(zx.function(#name) #(.pass(#arguments))* .call(v, #rust_name));
        }
        let effects = function.body.effects;
        let context =
            [effects.uses_machine.then(|| quote!(zx)), effects.reads_variables.then(|| quote!(v))];
        let arguments = context
            .into_iter()
            .flatten()
            .chain(operands.iter().map(|operand| self.owned(operand).tokens));
        quote!(#rust_name(#(#arguments),*))
    }

    fn unary(self, function: Unary, expression: &Expr) -> Rust {
        let operand = self.argument(&expression.operands[0]);
        let is_native = operand.shape == Shape::Native && expression.range.is_whole;
        let (sign, shape) = match function {
            Unary::Negate => {
                (quote!(-), if is_native { Shape::Native } else { operand.result_shape() })
            }
            Unary::Not => (quote!(!), Shape::Value),
            Unary::Int if is_native => return operand,
            _ => {
                let name = names::ident(&format!("{function:?}").to_lowercase());
                return operand.receiver().method(quote!(#name()));
            }
        };
        let operand =
            if shape == Shape::Native { operand } else { operand.receiver() }.bound(Binding::Atom);
        Rust { tokens: quote!(#sign #operand), binding: Binding::Prefix, shape }
    }

    /// An operator's left operand, which waits on the ROM's stack if the right one can displace it.
    fn left(self, expression: &Expr) -> Rust {
        let left = &expression.operands[0];
        if expression.is_displaced() {
            let left = self.argument(left);
            return Rust::value(quote!(zx.hold(#left)));
        }
        if left.kind == Type::Text { self.any(left) } else { self.argument(left) }
    }

    pub fn infix_method(self, name: Ident, expression: &Expr) -> Rust {
        let (left, right) = (self.left(expression), &expression.operands[1]);
        let left = if expression.operands[0].kind == Type::Text { left } else { left.receiver() };
        let right = if right.kind == Type::Text { self.argument(right) } else { self.any(right) };
        left.method(quote!(#name(#right)))
    }

    fn join(self, expression: &Expr) -> Rust {
        let (left, right) = (self.left(expression), self.any(&expression.operands[1]));
        let is_parameter = |operand: &Expr| matches!(operand.op, Op::Parameter(_));
        let needs_copy = left.shape == Shape::Native
            && (right.shape == Shape::Native || is_parameter(&expression.operands[1]))
            || is_parameter(&expression.operands[0]);
        let (left, right) = (
            if needs_copy { left.into_text() } else { left.lent() },
            right.lent().bound(Binding::Prefix),
        );
        Rust { binding: Binding::Sum, ..Rust::value(joined([left.tokens, quote!(+), right])) }
    }

    fn binary(self, operator: Binary, expression: &Expr) -> Rust {
        let (sign, binding) = match operator {
            Binary::Add => (quote!(+), Binding::Sum),
            Binary::Subtract => (quote!(-), Binding::Sum),
            Binary::Multiply => (quote!(*), Binding::Product),
            Binary::Divide => (quote!(/), Binding::Product),
            Binary::Power => return self.infix_method(names::ident("pow"), expression),
            Binary::And => return self.infix_method(names::ident("and"), expression),
            Binary::Or => return self.infix_method(names::ident("or"), expression),
            Binary::Compare(test) => return self.infix_method(comparison(test), expression),
        };
        let sides = &expression.operands;
        let (mut left, mut right) = (self.left(expression), self.argument(&sides[1]));
        let is = |side: &Expr, value| matches!(&side.op, Op::Number(literal) if literal.value.as_whole() == Some(value));
        // Clippy takes `x - x`, `x / x` and `x * 0` for slips, but BASIC programs mean them.
        let is_doubled = matches!(operator, Binary::Subtract | Binary::Divide)
            && sides[0].is_like(&sides[1])
            && !matches!(sides[1].op, Op::Number(_));
        let is_erased = binding == Binding::Product && sides.iter().any(|side| is(side, 0));
        let is_native = left.shape == Shape::Native && right.shape == Shape::Native;
        match (is_native && expression.range.is_whole && !is_doubled && !is_erased, operator) {
            (true, Binary::Add) if is(&sides[0], 0) => return right,
            (true, Binary::Multiply) if is(&sides[0], 1) => return right,
            (true, _) if is(&sides[1], i32::from(operator == Binary::Multiply)) => return left,
            (false, _) if is_native || is_erased && is(&sides[0], 0) => left = left.into_number(),
            _ => {}
        }
        if is_doubled {
            let (name, method) = if operator == Binary::Subtract {
                (quote!(Sub), quote!(sub))
            } else {
                (quote!(Div), quote!(div))
            };
            return Rust {
                shape: left.result_shape(),
                ..Rust::value(quote!(std::ops::#name::#method(#left, #right)))
            };
        } else if operator == Binary::Multiply && is(&sides[1], 0) {
            right = right.into_number();
        }
        let shape = match (left.shape, right.shape) {
            (Shape::Native, Shape::Native) => Shape::Native,
            (Shape::Native, _) => right.result_shape(),
            _ => left.result_shape(),
        };
        let tighter = if binding == Binding::Sum { Binding::Product } else { Binding::Prefix };
        Rust { tokens: joined([left.bound(binding), sign, right.bound(tighter)]), binding, shape }
    }
}

pub(super) fn stored_argument(
    TypedLetter { letter: Letter(letter), kind }: TypedLetter,
) -> TokenStream {
    if kind == Type::Text {
        quote!(zx.text_argument(#letter))
    } else {
        quote!(zx.argument(#letter))
    }
}

pub(super) fn rust_type(kind: Type) -> TokenStream {
    if kind == Type::Text { quote!(Text) } else { quote!(Number) }
}

fn number(context: &Context<'_>, Literal { value, digits }: &Literal) -> Rust {
    let bits = digits.strip_prefix('b').filter(|bits| {
        i32::from_str_radix(bits, 2).ok().is_some_and(|bits| Some(bits) == value.as_whole())
    });
    match (bits, form::as_integer(*value)) {
        (Some(bits), _) => {
            Rust { tokens: literal::tokens(&format!("0b{bits}")), ..Rust::integer(0) }
        }
        (_, Some(integer)) => Rust::integer(integer),
        _ => Rust::value(literal::number(context.program.machine(), *value, Some(digits))),
    }
}

fn as_integer(condition: Rust) -> Rust {
    Rust { shape: Shape::Native, ..Rust::value(quote!(i32::from(#condition))) }
}

pub(super) fn comparison(comparison: Comparison) -> Ident {
    names::ident(match comparison {
        Comparison::Equal => "equals",
        Comparison::NotEqual => "differs",
        Comparison::Less => "below",
        Comparison::Greater => "above",
        Comparison::LessOrEqual => "at_most",
        Comparison::GreaterOrEqual => "at_least",
    })
}
