//! Conditions as Rust's own `bool`, with a `?` on each operand that can fail.

use super::expression::{Expressions, comparison};
use super::rust::{Binding, Rust, Shape};
use crate::form::{Expr, Op};
use proc_macro2::TokenStream;
use quote::quote;
use zx2rs_language::syntax::{Binary, Comparison, Type, Unary};

/// Whether an expression is best written as a condition even where its value is wanted: it is 1 or 0.
pub(super) fn is_logical(expression: &Expr) -> bool {
    match expression.op {
        Op::CompareText(_) | Op::Binary(Binary::Compare(_)) => is_plain_comparison(expression),
        Op::Unary(Unary::Not) => is_plain_test(&expression.operands[0]),
        Op::Binary(Binary::And | Binary::Or) => {
            is_logical(&expression.operands[0]) && is_plain_test(&expression.operands[1])
        }
        _ => false,
    }
}

fn is_plain_test(expression: &Expr) -> bool {
    match expression.op {
        Op::CompareText(_) | Op::Binary(Binary::Compare(_)) => is_plain_comparison(expression),
        Op::Unary(Unary::Not) | Op::Binary(Binary::And | Binary::Or) => {
            expression.operands.iter().all(is_plain_test)
        }
        _ => true,
    }
}

/// The ROM compares numbers by subtracting, which can overflow. Clippy takes `x == x` for a slip.
fn is_plain_comparison(expression: &Expr) -> bool {
    let [left, right] = [&expression.operands[0], &expression.operands[1]];
    let can_overflow =
        left.kind == Type::Number && left.range.binary(Binary::Subtract, right.range).is_none();
    !can_overflow && !expression.is_displaced() && !left.is_like(right)
}

impl Expressions<'_> {
    /// Whether a number is true, or with `is_negated` whether it is false.
    pub fn condition(self, expression: &Expr, is_negated: bool) -> Rust {
        let operands = &expression.operands;
        match expression.op {
            Op::Unary(Unary::Not) => self.condition(&operands[0], !is_negated),
            Op::Binary(operator @ (Binary::And | Binary::Or)) if !expression.is_displaced() => {
                self.connect((operator == Binary::And) != is_negated, operands, is_negated)
            }
            Op::CompareText(test) | Op::Binary(Binary::Compare(test))
                if is_plain_comparison(expression) =>
            {
                self.compare(
                    &operands[0],
                    if is_negated { opposite(test) } else { test },
                    &operands[1],
                )
            }
            Op::CompareText(test) | Op::Binary(Binary::Compare(test)) => {
                let holds = self.infix_method(
                    comparison(if is_negated { opposite(test) } else { test }),
                    expression,
                );
                Rust { shape: Shape::Bool, ..holds.method(quote!(is_true()?)) }
            }
            _ => {
                // Clippy takes `0 != 0` for a slip.
                let value = if matches!(expression.op, Op::Number(_)) {
                    self.owned(expression)
                } else {
                    self.operand(expression)
                };
                let sign = sign(if is_negated { Comparison::Equal } else { Comparison::NotEqual });
                Rust {
                    tokens: quote!(#value #sign 0),
                    binding: Binding::Comparison,
                    shape: Shape::Bool,
                }
            }
        }
    }

    fn connect(self, is_and: bool, sides: &[Expr], is_negated: bool) -> Rust {
        let [left, right] = [&sides[0], &sides[1]].map(|side| self.condition(side, is_negated));
        Rust::connected(is_and, left, right, sides[1].can_fail || sides[1].effects.changes_machine)
    }

    fn compare(self, left_side: &Expr, test: Comparison, right_side: &Expr) -> Rust {
        let (left, right) = (self.operand(left_side), self.operand(right_side));
        let is_checked = left_side.can_fail && left.shape == Shape::Value;
        let left = match (left_side.kind, left.shape, right.shape) {
            (Type::Text, Shape::Native, _) => left.into_text(),
            (Type::Number, Shape::Native, Shape::Native) | (Type::Text, ..) => left,
            // `==` of two `Number`s compares their bytes.
            (_, Shape::Native, _) => left.into_number().method(quote!(real())),
            (_, Shape::Value, shape) if shape != Shape::Native && !is_checked => {
                left.method(quote!(real()))
            }
            _ => left,
        };
        let sign = sign(test);
        Rust {
            tokens: quote!(#left #sign #right),
            binding: Binding::Comparison,
            shape: Shape::Bool,
        }
    }

    /// One side of a comparison, with its report raised if it has one.
    fn operand(self, expression: &Expr) -> Rust {
        let value = if expression.kind == Type::Text {
            self.any(expression)
        } else {
            self.argument(expression)
        };
        if expression.can_fail && value.shape != Shape::Native {
            value.method(quote!(ok()?))
        } else {
            value
        }
    }
}

pub(super) fn opposite(test: Comparison) -> Comparison {
    match test {
        Comparison::Equal => Comparison::NotEqual,
        Comparison::NotEqual => Comparison::Equal,
        Comparison::Less => Comparison::GreaterOrEqual,
        Comparison::GreaterOrEqual => Comparison::Less,
        Comparison::Greater => Comparison::LessOrEqual,
        Comparison::LessOrEqual => Comparison::Greater,
    }
}

pub(super) fn sign(test: Comparison) -> TokenStream {
    match test {
        Comparison::Equal => quote!(==),
        Comparison::NotEqual => quote!(!=),
        Comparison::Less => quote!(<),
        Comparison::GreaterOrEqual => quote!(>=),
        Comparison::Greater => quote!(>),
        Comparison::LessOrEqual => quote!(<=),
    }
}
