//! The kinds of value in the settings, each of which checks itself as it is read.

use serde::{Deserialize, Deserializer, Serialize, de};
use std::fmt;
use std::str::FromStr;

/// A value that no setting can have.
#[derive(Debug, thiserror::Error)]
pub enum ValueError {
    /// Text that is not a size in pixels.
    #[error("{0:?} is not a resolution like \"1280x720\", with sides from 16 to 8192")]
    Resolution(String),
    /// A number that is too loud, or negative.
    #[error("{0} is not a volume from 0 to 100")]
    VolumeOutOfRange(f32),
    /// Text that is not a number.
    #[error("{0:?} is not a volume from 0 to 100")]
    VolumeNotANumber(String),
}

/// A size in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Resolution {
    /// From left to right.
    pub width: u32,
    /// From top to bottom.
    pub height: u32,
}

fn parse_side(text: &str) -> Option<u32> {
    let side = text.trim().parse().ok()?;
    (16..=8192).contains(&side).then_some(side)
}

impl FromStr for Resolution {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        if let Some((width, height)) = text.split_once(['x', 'X', '×', '*'])
            && let Some(width) = parse_side(width)
            && let Some(height) = parse_side(height)
        {
            return Ok(Self { width, height });
        }
        Err(ValueError::Resolution(text.into()))
    }
}

impl fmt::Display for Resolution {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

impl TryFrom<String> for Resolution {
    type Error = ValueError;

    fn try_from(text: String) -> Result<Self, ValueError> {
        text.parse()
    }
}

impl From<Resolution> for String {
    fn from(resolution: Resolution) -> Self {
        resolution.to_string()
    }
}

/// A loudness from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32")]
pub struct Volume(pub f32);

impl TryFrom<f32> for Volume {
    type Error = ValueError;

    fn try_from(volume: f32) -> Result<Self, ValueError> {
        if (0.0..=100.0).contains(&volume) {
            Ok(Self(volume))
        } else {
            Err(ValueError::VolumeOutOfRange(volume))
        }
    }
}

impl FromStr for Volume {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        match text.trim().parse::<f32>() {
            Ok(volume) => volume.try_into(),
            Err(_) => Err(ValueError::VolumeNotANumber(text.into())),
        }
    }
}

pub fn port<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u16, D::Error> {
    let number = f32::deserialize(deserializer)?;
    let port = number as u16;
    if f32::from(port) != number {
        return Err(de::Error::custom(format_args!("{number} is not a port from 0 to 65535")));
    }
    Ok(port)
}
