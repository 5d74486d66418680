//! Numeric expressions as Rust.

use super::streams::joined;
use super::{Context, literal, names};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use zx2rs_language::program::constants::constant;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::*;

/// Emits expressions, inside a DEF FN if it has `parameters`.
#[derive(Clone, Copy)]
pub(super) struct Expressions<'a> {
    pub context: &'a Context<'a>,
    pub parameters: &'a [TypedLetter],
    pub is_stored: bool,
}

/// A Rust expression, and what is needed to build on it.
pub(super) struct Rust {
    pub tokens: TokenStream,
    pub binding: Binding,
    pub form: Form,
}

/// How tightly an expression holds together, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Sum,
    Product,
    Prefix,
    Atom,
}

/// The Rust type of an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// An `i32` or a `&str`.
    Literal,
    /// A `Variable` or a `TextVariable`.
    Variable,
    /// A `Float` or a `FloatVariable`.
    Float,
    /// A `Number` or a `Text`.
    Value,
}

impl ToTokens for Rust {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

impl Rust {
    pub fn value(tokens: TokenStream) -> Self {
        Self { tokens, binding: Binding::Atom, form: Form::Value }
    }

    fn integer(value: i32) -> Self {
        let binding = if value < 0 { Binding::Prefix } else { Binding::Atom };
        Self { tokens: literal::integer(value), binding, form: Form::Literal }
    }

    /// In brackets, if it binds more loosely than this.
    pub fn bound(self, binding: Binding) -> TokenStream {
        if self.binding < binding { quote!((#self)) } else { self.tokens }
    }

    /// A numeric expression as a `Number` proper.
    pub fn into_number(self) -> Self {
        if self.form == Form::Value { self } else { Self::value(quote!(Number::from(#self))) }
    }

    /// What an arithmetic operator gives when this operand decides.
    fn result_form(&self) -> Form {
        if self.form == Form::Float { Form::Float } else { Form::Value }
    }

    /// A numeric expression that operators and methods apply to.
    fn receiver(self) -> Self {
        if self.form == Form::Literal { self.into_number() } else { self }
    }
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

impl Expressions<'_> {
    pub fn number(self, expression: &NumberExpr) -> Rust {
        let program = self.context.program;
        if let NumberExpr::Literal(Literal { value, digits }) = expression
            && let Some(bits) = digits.strip_prefix('b').filter(|bits| {
                i32::from_str_radix(bits, 2).ok() == value.as_whole() && !bits.is_empty()
            })
        {
            return Rust { tokens: literal::tokens(&format!("0b{bits}")), ..Rust::integer(0) };
        }
        if let Some(integer) = constant(program, expression).and_then(literal::as_integer) {
            return Rust::integer(integer);
        }
        if let Some(Expression::Number(inner)) = program.val_literal(expression.into()) {
            return self.number(inner);
        }
        Rust::value(match expression {
            NumberExpr::Literal(Literal { value, digits }) => {
                literal::number(program.machine(), *value, Some(digits))
            }
            NumberExpr::Place(NumberTarget::Variable(name)) => return self.number_variable(name),
            NumberExpr::Place(NumberTarget::Element(letter, subscripts)) => {
                let (array, subscripts) =
                    (names::field(&Variable::Array(*letter)), self.subscripts(subscripts));
                quote!(v.#array[#subscripts])
            }
            NumberExpr::Pi => quote!(Number::PI),
            NumberExpr::Rnd => quote!(zx.rnd()),
            NumberExpr::Free => quote!(zx.free(v)),
            NumberExpr::Unary(function, operand) => return self.unary(*function, operand),
            NumberExpr::Binary(operator, left, right) => {
                return self.binary(*operator, left, right);
            }
            NumberExpr::CompareText(test, left, right) => {
                let (left, test, right) = (
                    self.waiting_text(left, (&**right).into()),
                    comparison(*test),
                    self.text_argument(right),
                );
                quote!(#left.#test(#right))
            }
            NumberExpr::OfText(function, text) => self.of_text(*function, text),
            NumberExpr::Probe(probe, first, second) => {
                let (first, second) = (self.number(first), self.number(second));
                match probe {
                    Probe::Point => quote!(zx.point(#first, #second)),
                    Probe::Attr => quote!(zx.attr(#first, #second)),
                    Probe::Stick => quote!(zx.stick(#first, #second)),
                }
            }
            NumberExpr::Call(letter, arguments) => {
                self.call(TypedLetter { letter: *letter, kind: Type::Number }, arguments)
            }
        })
    }

    /// One number, a tuple of a few, or an array of many.
    pub fn subscripts(self, subscripts: &[NumberExpr]) -> TokenStream {
        let each = subscripts.iter().map(|subscript| self.number(subscript));
        match subscripts.len() {
            1 => quote!(#(#each)*),
            2..=4 => quote!((#(#each),*)),
            _ => {
                let each = each.map(Rust::into_number);
                quote!([#(#each),*])
            }
        }
    }

    /// Either kind of expression, as an argument.
    pub fn argument(self, expression: &Expression) -> TokenStream {
        match expression {
            Expression::Number(number) => self.number(number).tokens,
            Expression::Text(text) => self.text_argument(text),
        }
    }

    /// Either kind of expression, as a `Number` or a `Text` proper.
    pub fn owned(self, expression: &Expression) -> Rust {
        match expression {
            Expression::Number(number) => self.number(number).into_number(),
            Expression::Text(text) => self.owned_text(text),
        }
    }

    pub fn call(self, name: TypedLetter, arguments: &[Expression]) -> TokenStream {
        let kinds = arguments.iter().map(Expression::kind);
        let report = match self.context.program.definition(name) {
            Some((_, definition))
                if definition.parameters.iter().map(|parameter| parameter.kind).eq(kinds) =>
            {
                self.context.called.borrow_mut().insert(name);
                let (function, arguments) =
                    (names::function(name), arguments.iter().map(|argument| self.owned(argument)));
                if self.context.stored_arguments.contains(&name) {
                    let name = format!(
                        "{}{}",
                        name.letter,
                        if name.kind == Type::Text { "$" } else { "" }
                    );
                    return quote!(zx.function(#name) #(.pass(#arguments))* .call(v, #function));
                }
                return quote!(#function(zx, v #(, #arguments)*));
            }
            Some(_) => quote!(Report::ParameterError),
            None => quote!(Report::FnWithoutDef),
        };
        match name.kind {
            Type::Number => quote!(Number::from(Halt::from(#report))),
            Type::Text => quote!(Text::from(Halt::from(#report))),
        }
    }

    /// VAL or VAL$.
    pub fn evaluation(self, method: &str, text: &TextExpr) -> TokenStream {
        let (method, text) = (names::ident(method), self.text_argument(text));
        quote!(zx.#method(v, #text))
    }

    fn number_variable(self, name: &str) -> Rust {
        let parameter = name
            .parse()
            .ok()
            .map(|letter| TypedLetter { letter: Letter(letter), kind: Type::Number });
        match parameter.filter(|name| {
            self.parameters.contains(name) || self.context.counters.borrow().contains(name)
        }) {
            Some(TypedLetter { letter: Letter(letter), .. }) if self.is_stored => {
                Rust::value(quote!(zx.argument(#letter)))
            }
            Some(parameter) => Rust::value(names::local(parameter).into_token_stream()),
            None => {
                let field = names::field(&Variable::Number(name.to_owned()));
                let is_float = self.context.floats.contains(name);
                let form = if is_float { Form::Float } else { Form::Variable };
                Rust { form, ..Rust::value(quote!(v.#field)) }
            }
        }
    }

    fn of_text(self, function: OfText, text: &TextExpr) -> TokenStream {
        let receiver = || self.text(text).bound(Binding::Atom);
        match function {
            OfText::Code => joined([receiver(), quote!(.code())]),
            OfText::Len => joined([receiver(), quote!(.length())]),
            OfText::Val => self.evaluation("val", text),
            OfText::Usr => {
                let name = self.text_argument(text);
                quote!(zx.udg(#name))
            }
        }
    }

    fn unary(self, function: Unary, operand: &NumberExpr) -> Rust {
        let operand = self.number(operand);
        let method = match function {
            Unary::Negate => return prefix(quote!(-), operand.result_form(), operand),
            Unary::Not => return prefix(quote!(!), Form::Value, operand),
            Unary::In => return Rust::value(quote!(zx.port(#operand))),
            Unary::Peek => return Rust::value(quote!(zx.peek(v, #operand))),
            Unary::Usr => return Rust::value(quote!(zx.usr(v, #operand))),
            Unary::Abs => quote!(abs),
            Unary::Acs => quote!(acs),
            Unary::Asn => quote!(asn),
            Unary::Atn => quote!(atn),
            Unary::Cos => quote!(cos),
            Unary::Exp => quote!(exp),
            Unary::Int => quote!(int),
            Unary::Ln => quote!(ln),
            Unary::Sgn => quote!(sgn),
            Unary::Sin => quote!(sin),
            Unary::Sqr => quote!(sqr),
            Unary::Tan => quote!(tan),
        };
        let operand = operand.receiver().bound(Binding::Atom);
        Rust::value(quote!(#operand.#method()))
    }

    fn binary(self, operator: Binary, left_side: &NumberExpr, right_side: &NumberExpr) -> Rust {
        let (mut left, mut right) = (self.number(left_side), self.number(right_side));
        if self.context.program.can_displace(right_side.into()) {
            left = Rust::value(quote!(zx.hold(#left)));
        }
        let (sign, binding) = match operator {
            Binary::Add => (quote!(+), Binding::Sum),
            Binary::Subtract => (quote!(-), Binding::Sum),
            Binary::Multiply => (quote!(*), Binding::Product),
            Binary::Divide => (quote!(/), Binding::Product),
            Binary::Power => return method_call(left, names::ident("pow"), right),
            Binary::And => return method_call(left, names::ident("and"), right),
            Binary::Or => return method_call(left, names::ident("or"), right),
            Binary::Compare(test) => return method_call(left, comparison(test), right),
        };
        let is_zero = |side: &Rust| side.form == Form::Literal && side.tokens.to_string() == "0";
        if left.form == Form::Literal && right.form == Form::Literal {
            left = left.into_number();
        }
        // Clippy takes `x - x`, `x / x` and `x * 0` for slips, but BASIC programs mean them.
        if matches!(operator, Binary::Subtract | Binary::Divide)
            && left_side == right_side
            && right.form != Form::Literal
        {
            let name = names::ident(if operator == Binary::Subtract { "Sub" } else { "Div" });
            let method = names::ident(&name.to_string().to_lowercase());
            let call = quote!(std::ops::#name::#method(#left, #right));
            return Rust { form: left.result_form(), ..Rust::value(call) };
        } else if operator == Binary::Multiply && is_zero(&right) {
            right = right.into_number();
        } else if binding == Binding::Product && is_zero(&left) {
            left = left.into_number();
        }
        let tighter = if binding == Binding::Sum { Binding::Product } else { Binding::Prefix };
        let form = if left.form == Form::Literal { &right } else { &left }.result_form();
        let (left, right) = (left.bound(binding), right.bound(tighter));
        Rust { tokens: quote!(#left #sign #right), binding, form }
    }
}

fn prefix(sign: TokenStream, form: Form, operand: Rust) -> Rust {
    let operand = operand.receiver().bound(Binding::Atom);
    Rust { tokens: quote!(#sign #operand), binding: Binding::Prefix, form }
}

fn method_call(left: Rust, method: Ident, right: Rust) -> Rust {
    let left = left.receiver().bound(Binding::Atom);
    Rust::value(quote!(#left.#method(#right)))
}
