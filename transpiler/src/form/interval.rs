//! Bounds on a number, and what the ROM's arithmetic does to them.

use zx2rs_language::number::Number;
use zx2rs_language::syntax::{Binary, Unary};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
    /// Whether it is always a small integer, whose arithmetic is exact.
    pub is_whole: bool,
}

const LARGEST: f64 = 1.701_411_834_3e38;
/// Adding less than this to the largest number rounds back to it.
const ABSORBED: f64 = 1e27;
const LARGEST_WHOLE: f64 = 65_535.0;
/// More than the ROM's rounding can move a result, as a share of its operands.
const ROUNDING: f64 = 1e-8;

impl Interval {
    pub const ANY: Self = Self::real(-LARGEST, LARGEST);

    pub const fn real(low: f64, high: f64) -> Self {
        Self { low, high, is_whole: false }
    }

    pub fn whole(low: i32, high: i32) -> Self {
        Self { low: low.into(), high: high.into(), is_whole: true }
    }

    pub fn of(value: Number) -> Self {
        value
            .as_whole()
            .map_or(Self::real(value.to_f64(), value.to_f64()), |whole| Self::whole(whole, whole))
    }

    pub fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            is_whole: self.is_whole && other.is_whole,
        }
    }

    pub fn is_within(self, low: f64, high: f64) -> bool {
        low <= self.low && self.high <= high
    }

    pub fn unary(self, function: Unary) -> Self {
        match function {
            Unary::Negate if self.is_whole => Self { low: -self.high, high: -self.low, ..self },
            // The ROM takes the small integer -65536 for 0 here.
            Unary::Negate => Self::real(-self.high, -self.low).hull(Self::whole(0, 0)),
            Unary::Abs => Self { low: 0.0, high: self.magnitude(), ..self },
            Unary::Not => Self::whole(0, 1),
            Unary::Sgn => Self::whole(-1, 1),
            Unary::Int => {
                let is_whole = self.is_whole || self.magnitude() < LARGEST_WHOLE;
                let floored = Self { low: self.low.floor(), high: self.high.floor(), is_whole };
                if is_whole { floored } else { floored.hull(Self::whole(-1, 0)) }
            }
            _ => Self::ANY,
        }
    }

    /// `None` if the operator can fail.
    pub fn binary(self, operator: Binary, right: Self) -> Option<Self> {
        let ends = |apply: fn(f64, f64) -> f64| {
            let results = [self.low, self.high]
                .map(|left| [right.low, right.high].map(|right| apply(left, right)));
            let results = results.as_flattened().iter().copied();
            (
                results.clone().fold(f64::INFINITY, f64::min),
                results.fold(f64::NEG_INFINITY, f64::max),
            )
        };
        let ((low, high), is_sum) = match operator {
            Binary::Add => (ends(|left, right| left + right), true),
            Binary::Subtract => (ends(|left, right| left - right), true),
            Binary::Multiply => (ends(|left, right| left * right), false),
            Binary::Divide if right.low > 0.0 || right.high < 0.0 && right.low > -LARGEST_WHOLE => {
                (ends(|left, right| left / right), false)
            }
            Binary::Divide | Binary::Power => return None,
            Binary::And => return Some(self.hull(Self::whole(0, 0))),
            Binary::Or => return Some(self.hull(Self::whole(1, 1))),
            Binary::Compare(_) => {
                return self.binary(Binary::Subtract, right).map(|_| Self::whole(0, 1));
            }
        };
        let exact = Self {
            low,
            high,
            is_whole: self.is_whole && right.is_whole && operator != Binary::Divide,
        };
        if exact.is_whole && exact.magnitude() <= LARGEST_WHOLE {
            return Some(exact);
        }
        let (error, limit) = match is_sum {
            true => (ROUNDING * self.magnitude().max(right.magnitude()), LARGEST + ABSORBED),
            false => (ROUNDING * exact.magnitude(), LARGEST * (1.0 - ROUNDING)),
        };
        let rounded = Self::real((low - error).max(-LARGEST), (high + error).min(LARGEST));
        // Most operations take the small integer -65536 for 0, and a tiny result becomes 0.
        let may_be_zero = [self, right].iter().any(|operand| operand.low < -LARGEST_WHOLE)
            || !is_sum && rounded.low.abs().min(rounded.high.abs()) < 1e-37;
        let rounded = if may_be_zero {
            rounded.hull(Self::whole(0, 0)).hull(if is_sum {
                self.hull(right).hull(right.unary(Unary::Negate))
            } else {
                rounded
            })
        } else {
            rounded
        };
        (exact.magnitude() <= limit).then_some(rounded)
    }

    fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use zx2rs_language::Machine;
    use zx2rs_language::syntax::Comparison;

    /// The ends of each form of number, and the small integer -65536.
    fn awkward_numbers() -> Vec<Number> {
        let floats = [1e-38, 0.1, 0.5, 1.5, 65_534.5, 65_536.0, 1e9, 1e27, 1e29, 1.701_411_834e38]
            .map(Number::from);
        let positive =
            [0, 1, 2, 255, 256, 32_768, 65_535].map(Number::whole).into_iter().chain(floats);
        positive.flat_map(|number| [number, -number]).chain([Number::whole(-65_535) - 1]).collect()
    }

    fn holds(interval: Interval, value: Number) -> bool {
        Interval::of(value).is_within(interval.low, interval.high)
            && (!interval.is_whole || value.as_whole().is_some())
    }

    #[test]
    fn every_result_lies_within_its_bounds() {
        use Binary::*;
        for machine in Machine::ALL {
            machine.scope(|| {
                for left in awkward_numbers() {
                    for function in [Unary::Negate, Unary::Abs, Unary::Not, Unary::Sgn, Unary::Int]
                    {
                        let value = function.apply(left).unwrap();
                        assert!(
                            holds(Interval::of(left).unary(function), value),
                            "{function:?} {left:?} is {value:?}"
                        );
                    }
                    for right in awkward_numbers() {
                        for operator in [
                            Add,
                            Subtract,
                            Multiply,
                            Divide,
                            And,
                            Or,
                            Compare(Comparison::Less),
                            Compare(Comparison::Equal),
                        ] {
                            let (bounds, value) = (
                                Interval::of(left).binary(operator, Interval::of(right)),
                                operator.apply(left, right),
                            );
                            assert!(
                                bounds.is_none_or(|bounds| holds(bounds, value)),
                                "{left:?} {operator:?} {right:?} is {value:?}"
                            );
                        }
                    }
                }
            });
        }
    }
}
