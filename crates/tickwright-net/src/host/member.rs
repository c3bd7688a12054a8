use crate::PlayerId;
use crate::feed::{Inbox, Outbox};
use crate::role::Quality;
use crate::snapshot::{Sender, Sight};
use crate::text::clean_name;
use crate::wire::{COMMAND_LIMIT, Hello};
use std::net::IpAddr;
use std::time::Duration;
use tickwright_sim::{Seat, Tick};

/// One guest may say this many lines at once, and then one in each interval.
const CHAT_BURST: u32 = 8;
const CHAT_INTERVAL: Duration = Duration::from_millis(500);

/// A guest that has been sent the world: a player or a spectator.
pub struct Member {
    pub name: String,
    pub player: PlayerId,
    pub address: IpAddr,
    pub seat: Option<Seat>,
    pub frames: Outbox,
    /// In place of `frames`, for a snapshot client.
    pub snapshots: Sender,
    pub sight: Sight,
    /// The last tick that it has said it has.
    pub acked: Tick,
    pub intents: Inbox,
    /// Whether it has loaded the world, which its first datagram shows.
    pub ready: bool,
    /// Whether its player is ready for the match to start.
    pub agrees: bool,
    /// Its intents are expected from this tick on. Until then it is catching up.
    pub expected_from: Tick,
    /// See `Down::lead`.
    pub lead: Option<[u8; 2]>,
    pub quality: Quality,
    /// Neither chat nor a resync is served before its time, which limits their rates.
    pub next_chat: Duration,
    pub next_resync: Duration,
    /// A resync that waits for `next_resync`.
    pub desync: Option<(Tick, Vec<u64>)>,
    /// Whether it may send a report, having been resynced.
    pub owes_report: bool,
    /// The hash of some game data, and how many of its mods it has been sent.
    pub fetched: (u64, usize),
}

impl Member {
    pub fn new(hello: &Hello, address: IpAddr, seat: Option<Seat>, world: Tick) -> Self {
        Self {
            name: clean_name(&hello.name),
            player: hello.player,
            address,
            seat,
            frames: Outbox::new(world),
            snapshots: Sender::new(),
            sight: Sight::default(),
            acked: world,
            intents: Inbox::new(world, 4 * COMMAND_LIMIT),
            ready: false,
            agrees: hello.ready,
            expected_from: Tick(u64::MAX),
            lead: None,
            quality: Quality::default(),
            next_chat: Duration::ZERO,
            next_resync: Duration::ZERO,
            desync: None,
            owes_report: false,
            fetched: (0, 0),
        }
    }

    /// Counts a line against its allowance, if there is any left.
    pub fn may_speak(&mut self, now: Duration) -> bool {
        let may = self.next_chat < now + CHAT_INTERVAL * CHAT_BURST;
        self.next_chat = self.next_chat.max(now) + CHAT_INTERVAL * u32::from(may);
        may
    }

    /// Whether its intent for `tick` should be here and is not.
    pub fn is_late(&self, tick: Tick) -> bool {
        self.seat.is_some() && tick >= self.expected_from && self.intents.through() < tick
    }
}
