//! Expressions whose value is known before the run. Call these with the program's machine current.

use super::Program;
use crate::number::Number;
use crate::syntax::*;

/// The value of an expression that uses no variable and cannot fail.
pub fn constant(program: &Program, expression: &NumberExpr) -> Option<Number> {
    let value = match expression {
        NumberExpr::Literal(literal) => literal.value,
        NumberExpr::Pi => Number::PI,
        NumberExpr::Unary(function, operand) => function.apply(constant(program, operand)?)?,
        NumberExpr::Binary(operator, left, right) => {
            // Chains lean left, so looking right first ends the search soonest.
            let right = constant(program, right)?;
            operator.apply(constant(program, left)?, right)
        }
        NumberExpr::OfText(OfText::Val, _) => match program.val_literal(expression.into())? {
            Expression::Number(inner) => constant(program, inner)?,
            Expression::Text(_) => return None,
        },
        NumberExpr::OfText(function, text) => match (function, &**text) {
            (OfText::Code, TextExpr::Literal(codes)) => {
                Number::whole(codes.first().copied().unwrap_or(0).into())
            }
            (OfText::Len, TextExpr::Literal(codes)) => Number::whole(codes.len().try_into().ok()?),
            _ => return None,
        },
        _ => return None,
    };
    value.checked().ok()
}

/// A constant as the ROM rounds it for an address or a line number.
pub fn constant_word(program: &Program, expression: &NumberExpr) -> Option<u16> {
    constant(program, expression)?.to_u16().ok()
}

/// Whether any of these numbers is written in the program.
pub fn mentions(program: &Program, numbers: &[i32]) -> bool {
    program.nodes().any(|node| match node {
        Node::Number(NumberExpr::Literal(literal)) => {
            literal.value.as_whole().is_some_and(|whole| numbers.contains(&whole))
        }
        _ => false,
    })
}
