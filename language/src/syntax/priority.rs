//! The operators, and how tightly each binds.

use super::{Binary, Comparison};

/// From the loosest to the tightest. A function binds tighter than `^`, and minus looser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Negation,
    Power,
    Function,
}

impl Binary {
    /// The operator with this symbol, or this keyword's name.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "^" | "**" => Self::Power,
            "AND" => Self::And,
            "OR" => Self::Or,
            "=" => Self::Compare(Comparison::Equal),
            "<" => Self::Compare(Comparison::Less),
            ">" => Self::Compare(Comparison::Greater),
            "<>" => Self::Compare(Comparison::NotEqual),
            "<=" => Self::Compare(Comparison::LessOrEqual),
            ">=" => Self::Compare(Comparison::GreaterOrEqual),
            _ => return None,
        })
    }

    pub fn priority(self) -> Priority {
        match self {
            Self::Or => Priority::Or,
            Self::And => Priority::And,
            Self::Compare(_) => Priority::Comparison,
            Self::Add | Self::Subtract => Priority::Sum,
            Self::Multiply | Self::Divide => Priority::Product,
            Self::Power => Priority::Power,
        }
    }
}
