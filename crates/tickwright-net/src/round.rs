//! Telling one round's messages from another's.

use serde::{Deserialize, Serialize};

/// The low byte of a round's number. Ticks start again with each round, so this tells a message
/// that has been delayed from one about the present world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundTag(pub u8);
