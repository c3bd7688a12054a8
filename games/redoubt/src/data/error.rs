//! The ways in which a map, or a name that someone has typed, can be wrong.

use super::limits::{MAX_BEAM_LENGTH, MAX_COORDINATE, MAX_WIND, MIN_BEAM_LENGTH};
use std::fmt;
use thiserror::Error;
use tickwright::Vec2;
use tickwright::data::unknown_name;
use tickwright::physics::{self, Truss};

/// A name that nothing has. Its message suggests a close one, or lists those that exist.
#[derive(Debug, Error)]
pub struct UnknownName {
    /// What was looked for, such as "material".
    category: &'static str,
    name: String,
    known: Vec<String>,
}

impl UnknownName {
    pub fn new<'a>(
        category: &'static str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        Self { category, name: name.into(), known: known.map(String::from).collect() }
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let known = self.known.iter().map(String::as_str);
        f.write_str(&unknown_name(self.category, &self.name, known))
    }
}

/// Why a match cannot be played on a map.
#[derive(Debug, Error)]
pub enum MapError {
    #[error("the point {0} is further than {MAX_COORDINATE} from the origin")]
    PointTooFar(Vec2),
    #[error("in an area, `min` {min} is not above and to the left of `max` {max}")]
    EmptyArea { min: Vec2, max: Vec2 },
    #[error("wind is {0}; it must be from -{MAX_WIND} to {MAX_WIND}")]
    Wind(f32),
    #[error("it has {count} {things}, and may have at most {limit}")]
    TooMany { things: &'static str, count: usize, limit: usize },
    #[error("terrain: {0}")]
    Terrain(physics::Error),
    #[error("forts[{index}].{error}")]
    Fort { index: usize, error: FortError },
}

/// What is wrong with a fort. Each message begins with the path to the faulty part.
#[derive(Debug, Error)]
pub enum FortError {
    #[error("team: it is {0}, and must be 1 or 2")]
    Team(u16),
    #[error("beams: {0}")]
    UnknownMaterial(UnknownName),
    #[error("beams.{material}[{index}]: {error}")]
    Beam { material: String, index: usize, error: BeamError },
    #[error("joints[{0}]: no beam ends there")]
    UnusedJoint(usize),
    #[error("devices[{index}]: {error}")]
    UnknownDevice { index: usize, error: UnknownName },
    #[error("devices[{index}]: {at} is not on the ground")]
    NotOnGround { index: usize, at: Vec2 },
    #[error("devices[{index}]: {at} is not on a beam")]
    NotOnBeam { index: usize, at: Vec2 },
    #[error("devices: a fort needs a reactor")]
    NoReactor,
}

/// What is wrong with one beam of a fort.
#[derive(Debug, Error)]
pub enum BeamError {
    #[error("there is no joint {joint}; the fort has {count}, counted from 0")]
    NoSuchJoint { joint: usize, count: usize },
    #[error("joint {joint} has more than {limit} beams", limit = Truss::MAX_LINKS)]
    JointFull { joint: usize },
    #[error("it is {0} long, and must be from {MIN_BEAM_LENGTH} to {MAX_BEAM_LENGTH}")]
    Length(f32),
}
