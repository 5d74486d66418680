//! What the pure operators of the tree do to numbers.

use super::{Binary, Comparison, Unary};
use crate::number::Number;

impl Unary {
    /// The function's value, unless it needs a running machine.
    pub fn apply(self, operand: Number) -> Option<Number> {
        Some(match self {
            Self::Negate => -operand,
            Self::Not => !operand,
            Self::Abs => operand.abs(),
            Self::Acs => operand.acs(),
            Self::Asn => operand.asn(),
            Self::Atn => operand.atn(),
            Self::Cos => operand.cos(),
            Self::Exp => operand.exp(),
            Self::Int => operand.int(),
            Self::Ln => operand.ln(),
            Self::Sgn => operand.sgn(),
            Self::Sin => operand.sin(),
            Self::Sqr => operand.sqr(),
            Self::Tan => operand.tan(),
            Self::In | Self::Peek | Self::Usr => return None,
        })
    }
}

impl Binary {
    pub fn apply(self, left: Number, right: Number) -> Number {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Power => left.pow(right),
            Self::And => left.and(right),
            Self::Or => left.or(right),
            Self::Compare(Comparison::Equal) => left.equals(right),
            Self::Compare(Comparison::NotEqual) => left.differs(right),
            Self::Compare(Comparison::Less) => left.below(right),
            Self::Compare(Comparison::Greater) => left.above(right),
            Self::Compare(Comparison::LessOrEqual) => left.at_most(right),
            Self::Compare(Comparison::GreaterOrEqual) => left.at_least(right),
        }
    }
}
