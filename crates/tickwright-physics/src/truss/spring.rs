use crate::Error;
use crate::range::{MAX_MAGNITUDE, check_range};
use serde::{Deserialize, Serialize};

/// How a link behaves.
///
/// A stiffness or damping too great for the masses at its ends is lowered to what is stable, so
/// no numbers make the simulation explode.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spring {
    /// Force for each unit of stretch.
    pub stiffness: f32,
    /// Force for each unit a second of stretching.
    pub damping: f32,
    /// The link's whole mass, half at each end.
    pub mass: f32,
    /// It snaps when shorter than this share of its rest length; 0 for never.
    pub shortest: f32,
    /// It snaps when longer than this share of its rest length.
    pub longest: f32,
    /// Whether it only pulls.
    pub rope: bool,
}

impl Spring {
    /// An undamped spring that does not snap.
    pub fn new(stiffness: f32, mass: f32) -> Self {
        Self { stiffness, damping: 0.0, mass, shortest: 0.0, longest: MAX_MAGNITUDE, rope: false }
    }

    /// Sets the damping.
    pub fn damped(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// Makes it snap outside these shares of its rest length, such as 0.9 and 1.1.
    pub fn snapping(self, shortest: f32, longest: f32) -> Self {
        Self { shortest, longest, ..self }
    }

    /// Makes it only pull.
    pub fn rope(self) -> Self {
        Self { rope: true, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check_range("stiffness", self.stiffness, 0.0..=f32::MAX)?;
        check_range("damping", self.damping, 0.0..=f32::MAX)?;
        check_range("a link's mass", self.mass, 0.0..=MAX_MAGNITUDE)?;
        check_range("the shortest length", self.shortest, 0.0..=0.9999)?;
        check_range("the longest length", self.longest, 1.0001..=MAX_MAGNITUDE)
    }
}
