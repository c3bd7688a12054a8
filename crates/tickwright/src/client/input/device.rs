//! What a player plays with.

use std::fmt;
use tickwright_media::Control;

/// What one of the players at this machine plays with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// Every device, as a lone player has.
    All,
    /// The whole keyboard, the mouse and the touch screen.
    Keyboard,
    /// The left half of the keyboard, the mouse and the touch screen.
    LeftKeys,
    /// The right half of the keyboard.
    RightKeys,
    /// One gamepad.
    Gamepad,
}

impl Device {
    pub(in crate::client) fn has_keys(self) -> bool {
        self != Self::Gamepad
    }

    pub(in crate::client) fn has_mouse(self) -> bool {
        matches!(self, Self::All | Self::Keyboard | Self::LeftKeys)
    }

    /// Either half of the keyboard can be given any key.
    pub(in crate::client) fn has(self, control: Control) -> bool {
        match control {
            Control::Key(_) => self.has_keys(),
            Control::Mouse(_) => self.has_mouse(),
            Control::Pad(_) => matches!(self, Self::All | Self::Gamepad),
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::All => "All devices",
            Self::Keyboard => "Keyboard",
            Self::LeftKeys => "Left keys",
            Self::RightKeys => "Right keys",
            Self::Gamepad => "Gamepad",
        })
    }
}
