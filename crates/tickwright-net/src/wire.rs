//! The messages of the match protocol, in postcard's encoding. docs/protocol.md describes them.

use crate::feed::Batch;
use crate::identity::Secret;
use crate::{Errand, Error, Listing, MatchInfo, Mode, PlayerId};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tickwright_sim::{Frame, Manifest, Occupant, Outcome, Payload, Seat, Tick};

/// Changes when a release changes any message. It comes first on the wire, so that any version can read it.
pub const PROTOCOL: u32 = 2;
/// The host's hash rides with every frame whose tick is a multiple of this.
pub const CHECK_INTERVAL: u64 = 20;
/// The most bytes of commands that one seat sends in a tick, and so the largest command.
pub const COMMAND_LIMIT: usize = 1 << 20;
/// The most bytes of game data and worlds in one message, which leaves room for the rest of it.
pub const WORLD_LIMIT: usize = 63 << 20;
/// Clock stamps count sixteenths of a tick, and wrap.
pub const STAMPS_PER_TICK: f64 = 16.0;

/// A guest's first message.
#[derive(Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    pub game: String,
    pub version: String,
    pub rules: u64,
    /// The hash of a short built-in run.
    pub probe: u64,
    pub name: String,
    /// Recognises a player who comes back.
    pub player: PlayerId,
    /// That player's, over the TLS session's binding.
    pub signature: Payload,
    /// Whether a bot plays in the player's name.
    pub is_bot: bool,
    pub spectate: bool,
    /// Those that it has, or will take.
    pub mods: Vec<crate::mods::Identity>,
    pub errand: Errand,
    /// Whether it has a password that it has yet to prove.
    pub has_password: bool,
    /// Whether the match may start without its saying so.
    pub ready: bool,
}

/// The answer to a `Challenge`.
#[derive(Serialize, Deserialize)]
pub struct Proof {
    pub message: Payload,
    pub confirmation: Secret,
}

/// A guest's later messages.
#[derive(Serialize, Deserialize)]
pub enum ToHost {
    /// Intents too bulky for a datagram.
    Intents(Batch),
    Chat(String),
    /// The guest's hashes of the ticks up to `tick`, whose check failed.
    Desync {
        tick: Tick,
        hashes: Vec<u64>,
    },
    /// What the guest found, for the host's log.
    Report(String),
    /// By its digest.
    FetchMod([u8; 32]),
    /// In the lobby: asks for an open seat or a bot's.
    Sit(Seat),
    Ready(bool),
    /// From the leader: gives the open seats to bots.
    Start,
}

#[derive(Serialize, Deserialize)]
pub enum ToGuest {
    /// First, so that it has the same number in every version.
    Refused(String),
    Welcome {
        seat: Option<Seat>,
        mode: Mode,
        content: Payload,
        world: Payload,
    },
    Roster(Vec<Occupant>),
    /// Frames too bulky for a datagram.
    Frames(Batch),
    Chat {
        name: String,
        text: String,
    },
    Info(String),
    /// The host's world at the first tick that differs, and the world to go on from.
    Resync {
        evidence: Option<Payload>,
        content: Payload,
        world: Payload,
    },
    /// No frame follows this tick.
    End(Tick),
    /// In place of `Welcome`, for a snapshot client, which is not told the world.
    Admitted {
        seat: Option<Seat>,
        seats: u16,
        tick: Tick,
        content: Payload,
    },
    /// In place of `End`, for a snapshot client: all that it lacks of the last tick.
    LastSnapshot {
        tick: Tick,
        outcome: Option<Outcome>,
        snapshot: Payload,
        /// The packed [`Results`](crate::Results), unless they are still a secret.
        results: Option<Payload>,
    },
    /// The answer to a hello that names other mods than these.
    OtherMods(Vec<Manifest>),
    /// A zip file; `None` if the host does not have it.
    Mod {
        digest: [u8; 32],
        archive: Option<Payload>,
    },
    /// New game data, for a snapshot client. Others find it in a frame.
    Reloaded(Payload),
    /// The host's message of SPAKE2.
    Challenge(Payload),
    /// The host's confirmation. The guest says hello again.
    Proven(Secret),
    /// The guest is opening a room: it sends its `Secret`, and says hello again.
    AskSecret,
    Rooms(Listing),
    Lobby(Readiness),
    Seated(Seat),
    /// For the saves and replays of a guest that has the world.
    Described(MatchInfo),
    /// The host's player is being asked whether to let this guest in.
    Asking,
    /// Rows of this tick's snapshot that are too large for its datagram.
    LargeRows {
        tick: Tick,
        rows: Payload,
    },
    /// The lines that scripts keep on the screen, for a snapshot client.
    Banners(Vec<String>),
    /// Whether the guest's console and overlay may show the world.
    MayInspect(bool),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Readiness {
    pub unready: Vec<Seat>,
    /// Who may give the open seats to bots.
    pub leader: Option<Seat>,
}

/// A guest's datagram.
#[derive(Serialize, Deserialize)]
pub struct Up {
    /// Every frame through this one has arrived.
    pub ack: Tick,
    /// The guest's clock.
    pub stamp: [u8; 2],
    pub intents: Batch,
}

/// A host's datagram.
#[derive(Serialize, Deserialize)]
pub struct Down {
    /// Every intent through this one has arrived.
    pub ack: Tick,
    /// The match's clock when the guest's last datagram arrived, less that datagram's stamp.
    pub lead: Option<[u8; 2]>,
    pub input_delay: u8,
    pub waiting_for: Option<Seat>,
    pub late_inputs: u64,
    pub frames: Batch,
}

/// What follows [`Up`] in a snapshot client's datagram, where `ack` is its newest snapshot.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    /// A bit for each of the 32 snapshots before that, the latest lowest, set if it arrived.
    pub earlier: [u8; 4],
    /// Rows of which it has had news that it cannot place.
    pub unknown: Vec<u32>,
    /// The tick of the last [`ToGuest::LargeRows`] that has arrived.
    pub streamed: Tick,
}

/// A host's datagram to a snapshot client. The snapshot of `tick` follows, if there is one.
#[derive(Serialize, Deserialize)]
pub struct Bulletin {
    pub tick: Tick,
    /// How far past `tick` every intent has arrived.
    pub ack: i32,
    /// As in [`Down`].
    pub lead: Option<[u8; 2]>,
    pub input_delay: u8,
    pub late_inputs: u64,
}

/// What a [`Batch`] of frames holds for a tick.
#[derive(Default, Serialize, Deserialize)]
pub struct Closed {
    pub frame: Frame,
    pub check: Option<[u8; 8]>,
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("messages have a known length")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    postcard::from_bytes(bytes).map_err(|error| Error::Protocol(error.to_string()))
}

/// Decodes the start of `bytes`, and returns the rest too.
pub fn decode_head<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), Error> {
    postcard::take_from_bytes(bytes).map_err(|error| Error::Protocol(error.to_string()))
}
