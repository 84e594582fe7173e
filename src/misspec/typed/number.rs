//! The two arithmetics that a formula is evaluated in.

use std::cmp::Ordering;

use num_traits::{Signed, ToPrimitive, Zero};

use crate::numeric::{Exact, exact};

/// A function of one number.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unary {
    Negate,
    Abs,
    Sqrt,
    Log,
    Exp,
}

/// A function of two numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
}

/// An arithmetic. `None` is a value that it cannot give.
pub(crate) trait Number: Clone {
    fn constant(value: f64) -> Self;
    fn unary(self, function: Unary) -> Option<Self>;
    fn binary(self, function: Binary, other: Self) -> Option<Self>;
    fn compare(&self, other: &Self) -> Option<Ordering>;
}

/// A float, and how far rounding in the inputs may have moved it. Two are equal if they could be.
///
/// One fixed tolerance would not do: `(f − f0)² ≤ 1e-12` forgives a miss of 1e-6.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rounded {
    pub value: f64,
    pub error: f64,
}

impl Rounded {
    fn through(self, function: impl Fn(f64) -> f64) -> Self {
        let value = function(self.value);
        let moved =
            |by: f64| Some((function(self.value + by) - value).abs()).filter(|m| m.is_finite());
        let error = match self.error {
            0.0 => 0.0,
            error => moved(error).unwrap_or(0.0).max(moved(-error).unwrap_or(0.0)),
        };
        Self { value, error }
    }

    fn defined(self) -> Option<Self> {
        (!self.value.is_nan()).then_some(self)
    }
}

impl Number for Rounded {
    fn constant(value: f64) -> Self {
        Self { value, error: 0.0 }
    }

    fn unary(self, function: Unary) -> Option<Self> {
        match function {
            Unary::Negate => Self { value: -self.value, ..self },
            Unary::Abs => Self { value: self.value.abs(), ..self },
            Unary::Sqrt => self.through(f64::sqrt),
            Unary::Log => self.through(libm::log),
            Unary::Exp => self.through(libm::exp),
        }
        .defined()
    }

    fn binary(self, function: Binary, other: Self) -> Option<Self> {
        let (a, b) = (self.value, other.value);
        let (value, error) = match function {
            Binary::Add => (a + b, self.error + other.error),
            Binary::Subtract => (a - b, self.error + other.error),
            Binary::Multiply => {
                (a * b, (a.abs() + self.error) * other.error + b.abs() * self.error)
            }
            Binary::Divide => (a / b, self.error / b.abs() + other.through(|b| a / b).error),
            Binary::Power if b == 2.0 => return self.binary(Binary::Multiply, self),
            Binary::Power => {
                let by_base = self.through(|a| libm::pow(a, b));
                (by_base.value, by_base.error + other.through(|b| libm::pow(a, b)).error)
            }
            Binary::Min => (a.min(b), self.error.max(other.error)),
            Binary::Max => (a.max(b), self.error.max(other.error)),
        };
        Self { value, error: if error.is_finite() { error } else { 0.0 } }.defined()
    }

    fn compare(&self, other: &Self) -> Option<Ordering> {
        if (self.value - other.value).abs() <= self.error + other.error {
            return Some(Ordering::Equal);
        }
        self.value.partial_cmp(&other.value)
    }
}

/// Nested powers would otherwise fill the memory with digits.
const MOST_BITS: u64 = 1 << 13;

impl Number for Exact {
    fn constant(value: f64) -> Self {
        exact::of(value)
    }

    fn unary(self, function: Unary) -> Option<Self> {
        match function {
            Unary::Negate => Some(-self),
            Unary::Abs => Some(self.abs()),
            Unary::Sqrt => {
                let root = exact::rounded(&self).sqrt();
                Self::from_float(root).filter(|root| root * root == self)
            }
            Unary::Log | Unary::Exp => None,
        }
    }

    fn binary(self, function: Binary, other: Self) -> Option<Self> {
        let bits = self.numer().bits() + self.denom().bits();
        match function {
            _ if bits > MOST_BITS => None,
            Binary::Add => Some(self + other),
            Binary::Subtract => Some(self - other),
            Binary::Multiply => Some(self * other),
            Binary::Divide => (!other.is_zero()).then(|| self / other),
            Binary::Power => {
                let power = other.is_integer().then(|| other.to_i32())??;
                let small = bits * u64::from(power.unsigned_abs()) <= MOST_BITS;
                (small && (power >= 0 || !self.is_zero())).then(|| self.pow(power))
            }
            Binary::Min => Some(self.min(other)),
            Binary::Max => Some(self.max(other)),
        }
    }

    fn compare(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
