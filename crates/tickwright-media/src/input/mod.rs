//! Keys, buttons and sticks into named actions.

mod bindings;
mod control;
mod devices;
mod gamepads;
mod labels;

pub use bindings::{BindingError, Bindings};
pub use control::{Control, Pad, UnknownControl};
pub use devices::Devices;
pub use gamepads::{Gamepads, PadChange, PadEvent};
pub use labels::KeyLabels;
