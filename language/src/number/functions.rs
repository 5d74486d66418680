//! BASIC's numeric functions. Every step rounds, so the order of the steps is part of the result.

use super::exact::Parts;
use super::round::Register;
use super::series::{self, constant};
use super::{Number, first_fault, is_small};
use crate::{Halt, Report};
use std::hint::cold_path;

const FLOAT_ONE: Number = Number::float(1.0);
const HALF_PI: Number = constant(0x81_490F_DAA2);
const TURNS_PER_RADIAN: Number = constant(0x7E_22F9_836E);
const LOG2_E: Number = constant(0x81_38AA_3B29);
const LN_2: Number = constant(0x80_3172_17F8);
const FOUR_FIFTHS: Number = constant(0x80_4CCC_CCCD);

impl Number {
    /// BASIC's ABS.
    #[inline]
    pub fn abs(self) -> Self {
        if is_small(self.0) {
            return Self(self.0.abs());
        }
        cold_path();
        if self.0 < 0 { -self } else { self }
    }

    /// BASIC's SGN: -1, 0 or 1.
    #[inline]
    pub fn sgn(self) -> Self {
        if self.is_fault() { self } else { Self(self.0.signum()) }
    }

    /// BASIC's `↑`. A negative base gives report A, whatever the power.
    #[inline]
    pub fn pow(self, power: impl Into<Self>) -> Self {
        self.raised_to(power.into())
    }

    /// BASIC's SQR.
    pub fn sqr(self) -> Self {
        self.raised_to(Self::HALF)
    }

    /// BASIC's EXP.
    pub fn exp(self) -> Self {
        let twos = self * LOG2_E;
        let whole = twos.int();
        let fraction = twos - whole;
        let power = series::sum(&series::EXP, fraction + fraction - FLOAT_ONE);
        if power.is_fault() {
            return power;
        }
        let parts = Parts::of(power);
        let exponent = match whole.to_register() {
            Ok(Register { negative: false, magnitude }) => parts.exponent + i32::from(magnitude),
            Ok(Register { negative: true, magnitude }) => parts.exponent - i32::from(magnitude),
            Err(_) if whole.is_negative() => 0,
            Err(_) => 256,
        };
        match exponent {
            ..=0 => Self::ZERO,
            256.. => Self::TOO_BIG,
            _ => Parts { exponent, ..parts }.join(),
        }
    }

    /// BASIC's LN.
    pub fn ln(self) -> Self {
        if self.is_fault() {
            return self;
        }
        if self.0 <= 0 {
            return Self::fault(Halt::Report(Report::InvalidArgument));
        }
        // Split off a power of two, to leave a factor between 0.8 and 1.6.
        let parts = Parts::of(self);
        let exponent = 128 + i32::from(parts.mantissa <= Parts::of(FOUR_FIFTHS).mantissa);
        let excess = Parts { exponent, ..parts }.join() - Self::HALF - Self::HALF;
        let ratio = series::sum(&series::LN, excess * Self::float(2.5) - Self::HALF);
        (parts.exponent - exponent) * LN_2 + excess * ratio
    }

    /// BASIC's SIN, of radians.
    pub fn sin(self) -> Self {
        odd_series(&series::SIN, Angle::of(self).right_angles)
    }

    /// BASIC's COS, of radians.
    pub fn cos(self) -> Self {
        let Angle { right_angles, reflected } = Angle::of(self);
        let complement = right_angles.abs() - FLOAT_ONE;
        odd_series(&series::SIN, if reflected { complement } else { -complement })
    }

    /// BASIC's TAN, of radians.
    pub fn tan(self) -> Self {
        self.sin() / self.cos()
    }

    /// BASIC's ATN, in radians.
    pub fn atn(self) -> Self {
        if self.is_fault() {
            return self;
        }
        if Parts::of(self).exponent <= 128 {
            return odd_series(&series::ATN, self);
        }
        let inverse = -1 / self;
        let right_angle = if inverse.is_negative() { HALF_PI } else { -HALF_PI };
        right_angle + odd_series(&series::ATN, inverse)
    }

    /// BASIC's ASN, in radians.
    pub fn asn(self) -> Self {
        let cosine = (-(self * self - 1)).sqr();
        let half = (self / (cosine + 1)).atn();
        half + half
    }

    /// BASIC's ACS, in radians.
    pub fn acs(self) -> Self {
        -(self.asn() - HALF_PI)
    }

    fn raised_to(self, power: Self) -> Self {
        match first_fault(self, power) {
            Some(fault) => fault,
            None if self != Self::ZERO => (power * self.ln()).exp(),
            None if power == Self::ZERO => Self::ONE,
            None if power.is_negative() => Self::TOO_BIG,
            None => Self::ZERO,
        }
    }
}

/// The seed after `seed`, and the value that RND gives with it.
pub fn next_random(seed: u16) -> (u16, Number) {
    let next = ((u32::from(seed) + 1) * 75 % 65_537 - 1) as u16;
    (next, Number::float(f64::from(next) / 65_536.0))
}

/// An angle brought within a right angle of zero, with its sine unchanged.
struct Angle {
    right_angles: Number,
    /// Whether that changed the sign of its cosine.
    reflected: bool,
}

impl Angle {
    fn of(radians: Number) -> Self {
        let turns = radians * TURNS_PER_RADIAN;
        let part = turns - (turns + Number::HALF).int();
        let doubled = part + part;
        let right_angles = doubled + doubled;
        let excess = right_angles.abs() - FLOAT_ONE;
        if excess.0 <= 0 {
            return Self { right_angles, reflected: false };
        }
        let mirrored = excess - FLOAT_ONE;
        let right_angles = if right_angles.is_negative() { mirrored } else { -mirrored };
        Self { right_angles, reflected: true }
    }
}

fn odd_series(coefficients: &[Number], x: Number) -> Number {
    let square = x * x;
    x * series::sum(coefficients, square + square - FLOAT_ONE)
}
