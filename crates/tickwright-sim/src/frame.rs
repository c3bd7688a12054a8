use serde::{Deserialize, Serialize};
use std::{fmt, ops, sync::Arc};

/// Ticks in a second of game time.
pub const TICK_RATE: u32 = 60;
/// The length of a tick in seconds.
pub const TICK_SECONDS: f32 = 1.0 / TICK_RATE as f32;

/// How many frames a world has been stepped through. A new world is at tick 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u64);

impl Tick {
    /// Game time since the match began.
    pub fn seconds(self) -> f32 {
        self.0 as f32 * TICK_SECONDS
    }

    /// Ticks from `earlier` to this one; 0 if `earlier` is later.
    pub fn since(self, earlier: Tick) -> u64 {
        self.0.saturating_sub(earlier.0)
    }
}

impl ops::Add<u64> for Tick {
    type Output = Tick;

    fn add(self, ticks: u64) -> Tick {
        Tick(self.0.saturating_add(ticks))
    }
}

impl ops::Sub<u64> for Tick {
    type Output = Tick;

    fn sub(self, ticks: u64) -> Tick {
        Tick(self.0.saturating_sub(ticks))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A place in a match that a person or a bot can play, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seat(pub u16);

impl Seat {
    /// The seat's position in a list that has an entry for each seat.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// Who plays a seat.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Occupant {
    /// Nobody. Its input is the default one.
    #[default]
    Empty,
    /// One of the host's bots.
    Bot,
    /// A person with this name.
    Player(Arc<str>),
}

impl fmt::Display for Occupant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "Nobody",
            Self::Bot => "Bot",
            Self::Player(name) => name,
        })
    }
}

/// How guests deal with the time that inputs take to travel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// Everyone runs confirmed frames only, and waits for whoever is late.
    #[default]
    Lockstep,
    /// Guests run ahead on guesses and rewind when wrong. The host never waits.
    Rollback,
    /// The host alone simulates. Guests are sent what is replicated, and predict their own.
    Snapshot,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The winning team, or `None` for a draw.
    pub winner: Option<u16>,
}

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

impl Intent {
    /// Adds what the same seat wanted afterwards.
    pub fn absorb(&mut self, later: Intent) {
        self.input = later.input.or(self.input.take());
        self.commands.extend(later.commands);
    }
}

/// Everything from outside that one tick depends on.
///
/// It holds changes only, so the empty frame means "everyone carries on", which is also the
/// guess that rollback makes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// Game data that replaces the world's, before anything else.
    pub reload: Option<Payload>,
    /// A line from the host's console, which runs before the first stage.
    pub console: Option<String>,
    /// Seats that change hands. Applied first; each resets the seat's input.
    pub seats: Vec<(Seat, Occupant)>,
    /// Held inputs that change.
    pub inputs: Vec<(Seat, Payload)>,
    /// One-shot orders, in the order in which they run.
    pub commands: Vec<(Seat, Payload)>,
}

impl Frame {
    /// Adds one seat's part.
    pub fn add(&mut self, seat: Seat, intent: Intent) {
        self.inputs.extend(intent.input.map(|input| (seat, input)));
        self.commands.extend(intent.commands.into_iter().map(|command| (seat, command)));
    }

    /// Whether everyone just carries on.
    pub fn is_empty(&self) -> bool {
        self.reload.is_none()
            && self.console.is_none()
            && self.seats.is_empty()
            && self.inputs.is_empty()
            && self.commands.is_empty()
    }
}
