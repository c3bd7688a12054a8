//! Keys, buttons and sticks, and their names in settings.

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use std::{fmt, str::FromStr};
use winit::{event::MouseButton, keyboard::KeyCode};

/// Something that an action can be bound to. As text it is a key's code (`KeyW`, `ArrowUp`,
/// `Space`), `Mouse` and a button (`MouseLeft`), or `Pad` and a [`Pad`] (`PadSouth`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Control {
    /// A key by its place, whatever the layout prints on it.
    Key(KeyCode),
    /// A mouse button.
    Mouse(MouseButton),
    /// A button, trigger or stick direction of a gamepad.
    Pad(Pad),
}

/// A part of a gamepad, by its place. `Move` is the left stick and `Aim` the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Pad {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    Select,
    Start,
    Up,
    Down,
    Left,
    Right,
    MoveUp,
    MoveDown,
    MoveLeft,
    MoveRight,
    AimUp,
    AimDown,
    AimLeft,
    AimRight,
}

/// A name that is no [`Control`]'s.
#[derive(Debug, thiserror::Error)]
#[error(
    "`{name}` is not a key or a button; they are named like KeyW, Digit1, MouseLeft and PadSouth"
)]
pub struct UnknownControl {
    name: String,
}

impl FromStr for Control {
    type Err = UnknownControl;

    fn from_str(name: &str) -> Result<Self, UnknownControl> {
        let control = if let Some(button) = name.strip_prefix("Mouse") {
            variant_named(button).map(Self::Mouse)
        } else if let Some(part) = name.strip_prefix("Pad") {
            variant_named(part).map(Self::Pad)
        } else {
            variant_named(name).map(Self::Key)
        };
        control.ok_or_else(|| UnknownControl { name: name.into() })
    }
}

fn variant_named<'a, T: Deserialize<'a>>(name: &'a str) -> Option<T> {
    T::deserialize(StrDeserializer::<Error>::new(name)).ok()
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, "{key:?}"),
            Self::Mouse(button) => write!(f, "Mouse{button:?}"),
            Self::Pad(part) => write!(f, "Pad{part:?}"),
        }
    }
}
