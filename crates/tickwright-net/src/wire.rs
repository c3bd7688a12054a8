//! The messages of the match protocol, in postcard's encoding. docs/protocol.md describes them.
//!
//! Postcard sends no names, so the order of all fields and variants here is part of the protocol.

use crate::identity::Secret;
use crate::mods::ModId;
use crate::round::RoundTag;
use crate::succession::{Handover, KnownPeer, MigrationPlan, Position, Resume, Standby, Term};
use crate::tunnel::Rendezvous;
use crate::{
    EditAnswer, Listing, LobbyEdit, LocalPlayer, MatchInfo, Offer, PlayerId, ProtocolError,
    Refusal, RoomOptions, RoomRequest,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tickwright_sim::{
    Frame, Intent, Level, LevelChange, Manifest, Mode, Occupant, Outcome, Payload, Seat, Tick,
};

/// The version of the protocol, which changes when a release changes any message. It comes first
/// on the wire, so that any version can read it.
pub const PROTOCOL: u32 = 6;

/// What a peer of a match puts before its [`Hello`] to a candidate. No protocol has this version.
pub const PEER_HELLO: u32 = 0;
/// The host's hash rides with every frame whose tick is a multiple of this.
pub const CHECK_INTERVAL: u64 = 20;
/// The most bytes of commands that one seat sends in a tick, and so the largest command.
pub const COMMAND_LIMIT: usize = 1 << 20;
/// The most bytes of game data and worlds in one message, which leaves room for the rest of it.
pub const WORLD_LIMIT: usize = 63 << 20;
/// The most bytes of held input. It is repeated in many datagrams, so it has to be small.
const INPUT_LIMIT: usize = 256;
/// A [`Timestamp`] counts sixteenths of a tick.
pub const STAMPS_PER_TICK: f64 = 16.0;

/// A guest's first message.
#[derive(Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    pub game: String,
    pub version: String,
    /// The hash of the game's rules.
    pub rules: u64,
    /// The hash of a short built-in run.
    pub probe: u64,
    pub name: String,
    /// What that player brings along. It is left out until any password is proved.
    pub loadout: Option<Payload>,
    /// The other players at the same machine.
    pub companions: Vec<LocalPlayer>,
    /// Recognises a player who comes back.
    pub player: PlayerId,
    /// That player's signature over the TLS session's binding.
    pub signature: Payload,
    /// Whether a bot plays in the player's name.
    pub is_bot: bool,
    pub spectate: bool,
    /// The mods that the guest has chosen, or will take.
    pub mods: Vec<ModId>,
    pub room_request: RoomRequest,
    /// Whether the guest has a password that it has yet to prove.
    pub has_password: bool,
    /// Whether the match may start without a [`ToHost::Ready`].
    pub ready: bool,
    /// Whether it stays for the next match.
    pub stays: bool,
    pub standby: Standby,
    /// Set by a guest that has lost its connection, and wants to go on.
    pub resume: Option<Resume>,
}

impl Hello {
    pub fn players(&self) -> Vec<LocalPlayer> {
        let first =
            LocalPlayer { name: self.name.clone(), loadout: self.loadout.clone(), number: 0 };
        [&[first], &self.companions[..]].concat()
    }

    /// Its signature has to have been checked.
    pub fn is_from(&self, peer: &KnownPeer) -> bool {
        self.player == peer.player && self.standby.session == peer.session()
    }
}

/// A guest's answer to [`ToGuest::Challenge`].
#[derive(Serialize, Deserialize)]
pub struct PasswordProof {
    /// The guest's message of SPAKE2.
    pub message: Payload,
    pub confirmation: Secret,
}

/// A guest's messages once it has been let in.
#[derive(Serialize, Deserialize)]
pub enum ToHost {
    /// Intents too bulky for a datagram.
    Intents(RoundTag, Batch),
    Chat(String),
    /// The guest's hashes of the ticks up to `tick`, whose check failed.
    Desync {
        tick: Tick,
        hashes: Vec<u64>,
    },
    /// What the guest found out about a desync, for the host's log.
    Report(String),
    /// Asks for the mod with this digest.
    FetchMod([u8; 32]),
    /// In the lobby: asks for an open seat or a bot's, for the player at this place in its list.
    Sit {
        player: u8,
        seat: Seat,
    },
    /// In the lobby: whether the match may start.
    Ready(bool),
    /// From the leader: gives the open seats to bots.
    Start,
    /// To a candidate: confirmed frames that it lacks. One that has become the host ignores them.
    Frames(Batch),
    TeamChat {
        player: u8,
        text: String,
    },
    /// Who plays at its machine by now.
    Players(Vec<LocalPlayer>),
    /// From the leader of a server's room: changes the match in the lobby.
    Configure(LobbyEdit),
    /// It has reached the last tick, and waits for the next match.
    Finished,
}

/// A host's messages.
#[derive(Serialize, Deserialize)]
pub enum ToGuest {
    /// The head of a refusal, which is the same in every version. See [`encode_refusal`].
    Refused {
        text: String,
    },
    /// Lets a lockstep or rollback guest in, with the game data and the world. It comes again for
    /// each later round.
    Welcome {
        seats: Vec<Seat>,
        mode: Mode,
        term: Term,
        /// The digest of the world's position.
        digest: u64,
        content: Payload,
        world: Payload,
    },
    Roster(Vec<Occupant>),
    /// Frames too bulky for a datagram.
    Frames(RoundTag, Batch),
    Chat {
        name: String,
        text: String,
        is_team: bool,
    },
    Info(String),
    /// The answer to [`ToHost::Desync`].
    Resync(Resync),
    /// No frame follows this tick.
    End(RoundTag, Tick),
    /// In place of `Welcome`, for a snapshot client, which is not told the world.
    Admitted {
        seats: Vec<Seat>,
        seat_count: u16,
        tick: Tick,
        level: Level,
        term: Term,
        content: Payload,
    },
    /// In place of `End`, for a snapshot client.
    LastSnapshot(LastSnapshot),
    /// The answer to a hello that names other mods than these.
    OtherMods(Vec<Manifest>),
    /// The answer to [`ToHost::FetchMod`].
    Mod {
        digest: [u8; 32],
        /// A zip file; `None` if the host does not have the mod.
        archive: Option<Payload>,
    },
    /// New game data, for a snapshot client. Others find it in a frame.
    Reloaded(Payload),
    /// The host's message of SPAKE2.
    Challenge(Payload),
    /// The host's confirmation of SPAKE2. The guest says hello again.
    Proven(Secret),
    /// The guest is opening a room: it sends its [`Secret`], and says hello again.
    AskSecret,
    /// A server's answer to [`RoomRequest::Browse`].
    Rooms(Listing),
    Lobby(LobbyState),
    /// The seats of the guest's players have changed.
    Seated(RoundTag, Vec<Seat>),
    /// For the saves and replays of a guest that has the world.
    MatchInfo(MatchInfo),
    /// The host's player is being asked whether to let this guest in.
    AwaitingAdmission,
    /// Rows of this tick's snapshot that are too large for its datagram.
    LargeRows {
        round: RoundTag,
        tick: Tick,
        rows: Payload,
    },
    /// The lines that scripts keep on the screen, for a snapshot client.
    Banners(Vec<String>),
    /// Whether the guest's console and overlay may show the world.
    MayInspect(bool),
    /// In place of `Welcome`, for a guest that goes on from the world that it has.
    Resumed {
        seats: Vec<Seat>,
        term: Term,
        position: Position,
    },
    /// The match has a code.
    Rendezvous(Rendezvous),
    Plan(Box<MigrationPlan>),
    /// In place of `End`, from a host that leaves the match to its guests.
    Handover(Handover),
    /// With that, for a snapshot client that is to be the next host.
    WorldToHost {
        content: Payload,
        world: Payload,
    },
    /// A level has begun, for a snapshot client. Others find it in a frame.
    Level {
        level: Level,
        content: Payload,
    },
    /// From a server: what its leader can change the match to.
    Offer(Arc<Offer>),
    /// In the lobby: the round-trip time of each seat that a person has, in milliseconds.
    Pings(Vec<Option<u16>>),
    /// Not all of the guest's players can be seated, for this reason.
    Declined(String),
    /// What came of a `Configure`.
    EditAnswer(EditAnswer),
}

/// What repairs a guest that is out of sync.
#[derive(Serialize, Deserialize)]
pub struct Resync {
    /// The host's world at the first tick that differs, if it still has that.
    pub evidence: Option<Payload>,
    /// The game data to go on with.
    pub content: Payload,
    /// The world to go on from.
    pub world: Payload,
}

/// All that a snapshot client lacks of the last tick.
#[derive(Serialize, Deserialize)]
pub struct LastSnapshot {
    pub tick: Tick,
    pub outcome: Option<Outcome>,
    pub snapshot: Payload,
    /// The packed [`Results`](crate::Results), unless they are still a secret.
    pub results: Option<Payload>,
}

/// What a match in its lobby is waiting for.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LobbyState {
    /// The seats whose players have yet to say that they are ready.
    pub unready: Vec<Seat>,
    /// Who may give the open seats to bots.
    pub leader: Option<Seat>,
    pub choices: Arc<RoomOptions>,
    /// Whether another lobby follows the match.
    pub lasts: bool,
}

impl LobbyState {
    /// Whether the machine with these seats is the leader's.
    pub fn is_led_from(&self, seats: &[Seat]) -> bool {
        self.leader.is_some_and(|leader| seats.contains(&leader))
    }
}

/// The records of the `count` ticks that follow `after`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    pub after: Tick,
    pub count: u32,
    /// A tick with nothing to say has no record.
    pub records: Vec<Record>,
}

/// What a [`Batch`] says about one tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// Which tick of the batch, from 0.
    pub offset: u32,
    /// Intents on the way to the host, and a [`ConfirmedFrame`] on the way back.
    pub bytes: Payload,
}

impl Batch {
    pub fn empty_after(after: Tick) -> Self {
        Self { after, count: 0, records: Vec::new() }
    }

    pub fn last(&self) -> Tick {
        self.after + self.count.into()
    }
}

/// What a [`Batch`] of frames holds for a tick.
#[derive(Default, Serialize, Deserialize)]
pub struct ConfirmedFrame {
    inputs: Vec<(Seat, Payload)>,
    commands: Vec<(Seat, Payload)>,
    rest: Option<RareChanges>,
    /// The hash of the world after the frame, little-endian. As a varint it would be longer.
    check: Option<[u8; 8]>,
}

/// The parts of a [`Frame`] that most lack, which then cost one byte together.
#[derive(Default, Serialize, Deserialize)]
struct RareChanges {
    level: Option<Box<LevelChange>>,
    reload: Option<Payload>,
    console: Option<String>,
    seats: Vec<(Seat, Occupant)>,
    loadouts: Vec<(Seat, Payload)>,
}

impl ConfirmedFrame {
    pub fn new(frame: Frame, check: Option<u64>) -> Self {
        let has_rest = !frame.has_only_orders();
        let Frame { level, reload, console, seats, loadouts, inputs, commands } = frame;
        let rest = has_rest.then_some(RareChanges { level, reload, console, seats, loadouts });
        Self { inputs, commands, rest, check: check.map(u64::to_le_bytes) }
    }

    pub fn check(&self) -> Option<u64> {
        self.check.map(u64::from_le_bytes)
    }

    pub fn into_frame(self) -> Frame {
        let RareChanges { level, reload, console, seats, loadouts } = self.rest.unwrap_or_default();
        Frame {
            level,
            reload,
            console,
            seats,
            loadouts,
            inputs: self.inputs,
            commands: self.commands,
        }
    }
}

/// What a [`Batch`] of intents holds for a tick: those of a machine's players, one after another, as
/// far as the last that is not empty.
pub fn encode_intents(intents: &[Intent]) -> Option<Vec<u8>> {
    let last = intents.iter().rposition(|intent| *intent != Intent::default())?;
    Some(intents[..=last].iter().flat_map(encode).collect())
}

/// A clock reading, or a difference of two, in sixteenths of a tick. It wraps every 68 seconds.
///
/// It is held as bytes, little-endian, since a varint would be longer.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Timestamp([u8; 2]);

impl Timestamp {
    pub fn new(stamps: u16) -> Self {
        Self(stamps.to_le_bytes())
    }

    pub fn from_ticks(ticks: f64) -> Self {
        Self::new((ticks * STAMPS_PER_TICK) as i64 as u16)
    }

    pub fn stamps(self) -> u16 {
        u16::from_le_bytes(self.0)
    }

    pub fn since(self, earlier: Self) -> Self {
        Self::new(self.stamps().wrapping_sub(earlier.stamps()))
    }
}

/// What a guest sends in each datagram.
#[derive(Serialize, Deserialize)]
pub struct GuestDatagram {
    /// Every frame through this one has arrived. From a snapshot client, its newest snapshot.
    pub ack: Tick,
    pub round: RoundTag,
    /// The guest's clock.
    pub stamp: Timestamp,
    pub intents: Batch,
}

/// What a host sends in each datagram, under lockstep and rollback.
#[derive(Serialize, Deserialize)]
pub struct HostDatagram {
    /// Every intent through this one has arrived.
    pub ack: Tick,
    pub round: RoundTag,
    /// The match's clock when the guest's last datagram arrived, less that datagram's stamp.
    pub lead: Option<Timestamp>,
    pub input_delay: u8,
    /// The seat that is holding a lockstep match up.
    pub waiting_for: Option<Seat>,
    pub late_inputs: u64,
    pub frames: Batch,
}

/// What follows the [`GuestDatagram`] of a snapshot client.
#[derive(Serialize, Deserialize)]
pub struct SnapshotAck {
    /// A bit for each of the 32 snapshots before the newest, the latest lowest, set if it arrived.
    pub earlier: [u8; 4],
    /// Rows for which it was sent a delta whose baseline it lacks.
    pub unknown: Vec<u32>,
    /// The tick of the last [`ToGuest::LargeRows`] that has arrived.
    pub streamed: Tick,
    /// The low byte of the number of the level whose game data it has.
    pub level: u8,
}

/// The start of a host's datagram to a snapshot client. The snapshot of `tick` follows, if there
/// is one.
#[derive(Serialize, Deserialize)]
pub struct SnapshotHeader {
    pub tick: Tick,
    pub round: RoundTag,
    /// How far past `tick` every intent has arrived.
    pub ack: i32,
    /// As in [`HostDatagram`].
    pub lead: Option<Timestamp>,
    pub input_delay: u8,
    pub late_inputs: u64,
}

/// What a command of `size` bytes counts against the limits. Empty ones must not be free.
pub fn command_cost(size: usize) -> usize {
    const OVERHEAD: usize = 4;
    size + OVERHEAD
}

pub fn check_input(input: Option<&Payload>) -> Result<(), ProtocolError> {
    if let Some(input) = input
        && input.len() > INPUT_LIMIT
    {
        return Err(ProtocolError::InputTooLarge { size: input.len(), limit: INPUT_LIMIT });
    }
    Ok(())
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("messages have a known length")
}

/// Decodes the start of `bytes`, and ignores any rest.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ProtocolError> {
    postcard::from_bytes(bytes).map_err(ProtocolError::malformed)
}

/// Decodes the start of `bytes`, and returns the rest too.
pub fn decode_head<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), ProtocolError> {
    postcard::take_from_bytes(bytes).map_err(ProtocolError::malformed)
}

/// A refusal may go to a guest of any version. So it starts with its text, which all of them can
/// read, and then has our version and the variant.
pub fn encode_refusal(refusal: &Refusal) -> Vec<u8> {
    let head = ToGuest::Refused { text: refusal.to_string() };
    encode(&(head, PROTOCOL, refusal))
}

/// The refusal that starts with this `text`, and goes on with `rest`.
pub fn decode_refusal(text: String, rest: &[u8]) -> Refusal {
    match decode::<(u32, Refusal)>(rest) {
        Ok((PROTOCOL, refusal)) => refusal,
        _ => Refusal::Unrecognised { text },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    fn read_refusal(bytes: &[u8]) -> Refusal {
        let (ToGuest::Refused { text }, rest) = decode_head(bytes).unwrap() else {
            panic!("it is another message");
        };
        decode_refusal(text, rest)
    }

    #[test]
    fn a_refusal_arrives_as_its_variant() {
        let refusal = Refusal::SeatsHeld { minutes: 7 };
        assert_eq!(read_refusal(&encode_refusal(&refusal)), refusal);
    }

    #[test]
    fn a_guest_of_any_version_can_read_the_text_of_a_refusal() {
        let refusal = Refusal::OtherProtocol { host: PROTOCOL, guest: 1 };
        let (message_number, text): (u32, String) = decode(&encode_refusal(&refusal)).unwrap();
        assert_eq!(message_number, 0);
        assert_eq!(
            text,
            format!("it speaks protocol {PROTOCOL} and you speak 1; use the same release")
        );
    }

    #[test]
    fn a_refusal_from_a_host_of_another_version_keeps_its_text() {
        let text = "use the same release";
        let with_no_variant = encode(&(0_u32, text));
        let with_another_versions_variant = encode(&(0_u32, text, PROTOCOL + 1, Refusal::Banned));
        for bytes in [with_no_variant, with_another_versions_variant] {
            assert_eq!(read_refusal(&bytes), Refusal::Unrecognised { text: text.into() });
        }
    }

    #[test]
    fn a_hosts_words_in_a_refusal_are_safe_to_print() {
        let refusal = Refusal::RoomExists { name: "a\x1b[2J\nb".into() };
        let shown = Error::Refused(refusal).to_string();
        assert_eq!(shown, "the host refused: there is a room called a [2J b already");
    }
}
