//! Pieces of Rust that know how they combine.

use super::literal;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// A Rust expression, and what is needed to build on it.
pub(super) struct Rust {
    pub tokens: TokenStream,
    pub binding: Binding,
    pub shape: Shape,
}

/// How tightly an expression holds together, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Prefix,
    Atom,
}

/// The Rust type of an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// An `i32` or a `&str`.
    Native,
    Bool,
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
        Self { tokens, binding: Binding::Atom, shape: Shape::Value }
    }

    pub fn integer(value: i32) -> Self {
        let binding = if value < 0 { Binding::Prefix } else { Binding::Atom };
        Self { tokens: literal::integer(value), binding, shape: Shape::Native }
    }

    /// AND or OR. The ROM works both sides out, so `&&` will do only if the right one makes no difference.
    pub fn connected(is_and: bool, left: Self, right: Self, right_matters: bool) -> Self {
        let (sign, binding, sides) = match (is_and, right_matters) {
            (true, false) => (quote!(&&), Binding::And, Binding::And),
            (false, false) => (quote!(||), Binding::Or, Binding::Or),
            (true, true) => (quote!(&), Binding::Comparison, Binding::Prefix),
            (false, true) => (quote!(|), Binding::Comparison, Binding::Prefix),
        };
        let (left, right) = (left.bound(sides), right.bound(sides));
        Self { tokens: quote!(#left #sign #right), binding, shape: Shape::Bool }
    }

    /// In brackets, if it binds more loosely than this.
    pub fn bound(self, binding: Binding) -> TokenStream {
        if self.binding < binding { quote!((#self)) } else { self.tokens }
    }

    /// A numeric expression as a `Number` proper.
    pub fn into_number(self) -> Self {
        if self.shape == Shape::Value { self } else { Self::value(quote!(Number::from(#self))) }
    }

    /// What an arithmetic operator gives when this operand decides.
    pub fn result_shape(&self) -> Shape {
        if self.shape == Shape::Float { Shape::Float } else { Shape::Value }
    }

    /// A numeric expression that operators and methods apply to.
    pub fn receiver(self) -> Self {
        if matches!(self.shape, Shape::Native | Shape::Bool) { self.into_number() } else { self }
    }

    /// A string to pass on. A variable is lent.
    pub fn lent(self) -> Self {
        if self.shape == Shape::Variable {
            Self { tokens: quote!(&#self), binding: Binding::Prefix, ..self }
        } else {
            self
        }
    }

    /// A string as a `Text` proper.
    pub fn into_text(self) -> Self {
        if self.shape == Shape::Value { self } else { self.method(quote!(text())) }
    }

    pub fn method(self, call: TokenStream) -> Self {
        let receiver = self.bound(Binding::Atom);
        Self::value(super::streams::joined([receiver, quote!(.), call]))
    }
}
