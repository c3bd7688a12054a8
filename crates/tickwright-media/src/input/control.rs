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
    /// A button, trigger or stick direction of any gamepad.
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

impl FromStr for Control {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = StrDeserializer::<Error>::new;
        let control = if let Some(button) = text.strip_prefix("Mouse") {
            MouseButton::deserialize(name(button)).map(Self::Mouse)
        } else if let Some(part) = text.strip_prefix("Pad") {
            Pad::deserialize(name(part)).map(Self::Pad)
        } else {
            KeyCode::deserialize(name(text)).map(Self::Key)
        };
        control.map_err(|_| format!("`{text}` is not a key or a button; they are named like KeyW, Digit1, MouseLeft and PadSouth"))
    }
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
