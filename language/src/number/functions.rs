//! BASIC's numeric functions. Every step rounds, so the order of the steps is part of the result.

use super::exact::Parts;
use super::round::Register;
use super::series::{self, Series, constant};
use super::{Float, Number, first_fault, is_small};
use crate::cost::{Work, meter};
use crate::{Halt, Report};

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
        if self == Self::MINUS_65536 { Self::ZERO } else { Self(self.0 & i64::MAX) }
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
        let twos = Float::from(self) * LOG2_E;
        let whole = twos.int();
        let power = *series::EXP.sum((twos - whole).doubled().less_one());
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
        // The ROM takes a half away twice, and neither time has anything to round.
        let excess = Float::from(Self::float(Parts { exponent, ..parts }.join().widened() - 1.0));
        let ratio = series::LN.sum(excess * Self::float(2.5) - Self::HALF);
        *((parts.exponent - exponent) * Float::from(LN_2) + excess * ratio)
    }

    /// BASIC's SIN, of radians.
    pub fn sin(self) -> Self {
        sine(Angle::of(self).right_angles)
    }

    /// BASIC's COS, of radians.
    pub fn cos(self) -> Self {
        let Angle { right_angles, reflected } = Angle::of(self);
        let complement = *Float::from(right_angles.abs()).less_one();
        sine(if reflected { complement } else { -complement })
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
            return arctangent(self);
        }
        let inverse = -1 / self;
        let right_angle = if inverse.is_negative() { HALF_PI } else { -HALF_PI };
        *(Float::from(right_angle) + arctangent(inverse))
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
            None if self != Self::ZERO => (Float::from(power) * self.ln()).exp(),
            None if power.is_negative() => Self::TOO_BIG,
            None => {
                meter::add(Work::RootOfZero, -1);
                if power == Self::ZERO { Self::ONE } else { Self::ZERO }
            }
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
        let turns = Float::from(radians) * TURNS_PER_RADIAN;
        let right_angles = *(turns - (turns + Number::HALF).int()).doubled().doubled();
        let excess = *Float::from(right_angles.abs()).less_one();
        if excess.0 <= 0 {
            return Self { right_angles, reflected: false };
        }
        let mirrored = *Float::from(excess).less_one();
        let right_angles = if right_angles.is_negative() { mirrored } else { -mirrored };
        Self { right_angles, reflected: true }
    }
}

#[inline(never)]
fn sine(right_angles: Number) -> Number {
    odd_series(&series::SIN, right_angles.into())
}

/// Of a number between -1 and 1.
#[inline(never)]
fn arctangent(tangent: Number) -> Number {
    odd_series(&series::ATN, tangent.into())
}

#[inline(always)]
fn odd_series<const COUNT: usize>(series: &Series<COUNT>, x: Float) -> Number {
    *(x * series.sum((x * x).doubled().less_one()))
}
