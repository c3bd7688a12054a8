//! How a seat has done in a match.

use crate::Seat;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A labelled number in a player's row of the results.
///
/// ```
/// # use tickwright_sim::*;
/// let accuracy = Figure::new("Accuracy", 73).unit("%");
/// assert_eq!(accuracy.to_string(), "73%");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figure {
    /// The heading of its column.
    pub label: String,
    /// The number.
    pub value: i64,
    /// What is written straight after the number.
    pub unit: String,
}

impl Figure {
    /// A figure with no unit.
    pub fn new(label: impl Into<String>, value: impl Into<i64>) -> Self {
        Self { label: label.into(), value: value.into(), unit: String::new() }
    }

    /// Gives it a unit, such as `"%"` or `" s"`.
    pub fn unit(self, unit: impl Into<String>) -> Self {
        Self { unit: unit.into(), ..self }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.value, self.unit)
    }
}

/// One seat's part of a match's results. Every peer has it, a snapshot client too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SeatResult {
    /// Whose it is.
    pub seat: Seat,
    /// [`Game::team`](crate::Game::team).
    pub team: u16,
    /// Whether that team has won.
    pub has_won: bool,
    /// [`Game::score`](crate::Game::score).
    pub score: Option<i64>,
    /// [`Game::figures`](crate::Game::figures).
    pub figures: Vec<Figure>,
}

impl SeatResult {
    /// The value of the figure with this label.
    pub fn figure(&self, label: &str) -> Option<i64> {
        Some(self.figures.iter().find(|figure| figure.label == label)?.value)
    }
}
