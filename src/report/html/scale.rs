//! An axis's range and ticks.

use crate::numeric::vector;
use crate::report::page::number;

/// A logarithmic axis spans at most this many powers of ten, so that a bound which plunges toward
/// zero does not flatten the other curves.
const MOST_DECADES: f64 = 16.0;

pub(super) struct Scale {
    logarithmic: bool,
    low: f64,
    high: f64,
    step: f64,
}

impl Scale {
    pub fn fitting(values: impl Iterator<Item = f64> + Clone, logarithmic: bool) -> Self {
        let placed = values.map(|v| if logarithmic { libm::log10(v) } else { v });
        let placed = placed.filter(|value| value.is_finite());
        let (mut low, mut high) = (vector::min(placed.clone()), vector::max(placed));
        if low > high {
            (low, high) = (0.0, 1.0);
        } else if high - low <= 1e-9 * high.abs() + 1e-300 {
            let room = (high.abs() / 2.0).max(0.5);
            (low, high) = (low - room, high + room);
        }
        if logarithmic {
            low = low.max(high - MOST_DECADES);
        }
        let rough = (high / 6.0 - low / 6.0).max(if logarithmic { 1.0 } else { 0.0 });
        let power = libm::pow(10.0, libm::log10(rough).floor());
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|m| m * power >= rough).unwrap_or(10.0);
        Self {
            logarithmic,
            low: (low / step).floor() * step,
            high: (high / step).ceil() * step,
            step,
        }
    }

    /// Where a value lies, from 0 to 1 within the range. Zero is far below a logarithmic axis.
    pub fn share(&self, value: f64) -> f64 {
        let placed = if self.logarithmic { libm::log10(value.max(0.0)) } else { value };
        ((placed - self.low) / (self.high - self.low)).clamp(-20.0, 20.0)
    }

    /// Each tick's share and label.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let count = ((self.high - self.low) / self.step).round().clamp(1.0, 12.0) as u32;
        (0..=count).map(move |at| {
            let placed = ((self.low / self.step).round() + f64::from(at)) * self.step;
            let value = if self.logarithmic { libm::pow(10.0, placed) } else { placed };
            let label = if value.abs() >= 1e6 { format!("{value:.1e}") } else { number(value) };
            (f64::from(at) / f64::from(count), label.replace(".0e", "e"))
        })
    }
}
