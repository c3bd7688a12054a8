//! The kinds of value in the settings, each of which checks itself as it is read.

use serde::{Deserialize, Deserializer, Serialize, de};
use std::{fmt, str::FromStr};

/// Width and height in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Resolution(pub u32, pub u32);

impl FromStr for Resolution {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=8192).contains(side));
        let sides = text
            .split_once(['x', 'X', '×', '*'])
            .and_then(|(width, height)| Some(Self(side(width)?, side(height)?)));
        sides.ok_or_else(|| {
            format!("{text:?} is not a resolution like \"1280x720\", with sides from 16 to 8192")
        })
    }
}

impl fmt::Display for Resolution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.0, self.1)
    }
}

impl TryFrom<String> for Resolution {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Resolution> for String {
    fn from(resolution: Resolution) -> Self {
        resolution.to_string()
    }
}

/// From 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32")]
pub struct Volume(pub f32);

impl TryFrom<f32> for Volume {
    type Error = String;

    fn try_from(volume: f32) -> Result<Self, String> {
        if (0.0..=100.0).contains(&volume) {
            Ok(Self(volume))
        } else {
            Err(format!("{volume} is not a volume from 0 to 100"))
        }
    }
}

impl FromStr for Volume {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.trim()
            .parse::<f32>()
            .map_err(|_| format!("{text:?} is not a volume from 0 to 100"))?
            .try_into()
    }
}

/// The name of a key or a button. A build with no window takes any.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ControlName(pub String);

impl TryFrom<String> for ControlName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        #[cfg(feature = "client")]
        name.parse::<tickwright_media::Control>()?;
        Ok(Self(name))
    }
}

pub fn port<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u16, D::Error> {
    let number = f32::deserialize(deserializer)?;
    let port = Some(number as u16).filter(|&port| f32::from(port) == number);
    port.ok_or_else(|| de::Error::custom(format_args!("{number} is not a port from 0 to 65535")))
}
