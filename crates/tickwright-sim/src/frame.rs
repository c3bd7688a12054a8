use crate::{LevelChange, Occupant, Seat};
use serde::{Deserialize, Serialize};

/// One encoded input or command.
pub type Payload = serde_bytes::ByteBuf;

/// What one seat wants from one tick, encoded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Intent {
    /// The held input; `None` leaves it as it was.
    pub input: Option<Payload>,
    /// One-shot orders, oldest first.
    pub commands: Vec<Payload>,
}

/// Everything from outside that one tick depends on.
///
/// It holds changes only, so the empty frame means "everyone carries on", which is also the
/// guess that rollback makes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// The level that begins in this tick, before anything else.
    #[serde(default)]
    pub level: Option<Box<LevelChange>>,
    /// Game data that replaces the world's.
    pub reload: Option<Payload>,
    /// A line from the host's console, which runs before the first stage.
    pub console: Option<String>,
    /// Seats that change hands. Applied first; each resets the seat's input.
    pub seats: Vec<(Seat, Occupant)>,
    /// What the players who take seats have brought along.
    #[serde(default)]
    pub loadouts: Vec<(Seat, Payload)>,
    /// Held inputs that change.
    pub inputs: Vec<(Seat, Payload)>,
    /// One-shot orders, in the order in which they run.
    pub commands: Vec<(Seat, Payload)>,
}

impl Frame {
    /// Adds one seat's input and commands.
    pub fn add(&mut self, seat: Seat, intent: Intent) {
        if let Some(input) = intent.input {
            self.inputs.push((seat, input));
        }
        self.commands.extend(intent.commands.into_iter().map(|command| (seat, command)));
    }

    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.has_only_orders() && self.inputs.is_empty() && self.commands.is_empty()
    }

    /// Whether it has nothing but inputs and commands, as nearly all frames.
    pub fn has_only_orders(&self) -> bool {
        self.level.is_none()
            && self.reload.is_none()
            && self.console.is_none()
            && self.seats.is_empty()
            && self.loadouts.is_empty()
    }
}

/// How many of a replay's orders the running code cannot read whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LostOrders {
    /// Changes of held input.
    pub inputs: u64,
    /// One-shot orders.
    pub commands: u64,
    /// What was wrong with the first, if there are any.
    pub first: Option<String>,
}
