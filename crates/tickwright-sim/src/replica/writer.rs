//! From components to the numbers that a snapshot carries.

use super::cursor::{Cursor, Precision, float_bits};
use crate::state::Sink;

/// Far enough from overflow for any arithmetic on a number of steps.
const MAX_STEPS: f64 = 1e15;

/// One number of an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// An integer, or the bits of a float.
    Exact(i64),
    /// A float in steps, not yet rounded.
    Smooth(f64),
}

impl Reading {
    /// A number of an exact row, where steps are whole.
    pub fn whole(self) -> i64 {
        match self {
            Self::Exact(number) => number,
            Self::Smooth(steps) => steps as i64,
        }
    }
}

/// Appends the numbers of one value.
pub(super) struct Writer<'a> {
    pub cursor: Cursor,
    pub readings: &'a mut Vec<Reading>,
}

impl Sink for Writer<'_> {
    #[inline]
    fn integer<const N: usize>(&mut self, _: [u8; N], value: i64) {
        assert!(N <= size_of::<i64>(), "128-bit numbers cannot be replicated");
        self.readings.push(Reading::Exact(value));
    }

    #[inline]
    fn float<const N: usize>(&mut self, bytes: [u8; N], value: f64) {
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | i64::from(byte));
        let Some(step) = self.cursor.step() else {
            self.readings.push(Reading::Exact(bits));
            return;
        };

        let steps = if value.is_nan() { 0.0 } else { (value / step).clamp(-MAX_STEPS, MAX_STEPS) };
        match self.cursor.precision {
            Precision::Rounded => self.readings.push(Reading::Smooth(steps)),
            Precision::Exact => {
                let whole_steps = steps.round();
                // By way of an integer, as a reader gets it, which loses the sign of a zero.
                let rounded_bits = float_bits::<N>(whole_steps as i64 as f64 * step);
                let remainder = bits.wrapping_sub(rounded_bits);
                self.readings.extend([Reading::Smooth(whole_steps), Reading::Exact(remainder)]);
            }
        }
    }

    #[inline]
    fn enter(&mut self, field: &'static str) {
        self.cursor.enter(field);
    }

    #[inline]
    fn leave(&mut self) {
        self.cursor.leave();
    }
}
