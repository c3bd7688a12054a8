use crate::local::{COMMAND_OVERHEAD, Controls};
use crate::{HostOptions, Pilot, SeatInfo, role::PeerId, wire::COMMAND_LIMIT};
use std::collections::VecDeque;
use std::time::Duration;
use tickwright_sim::{Intent, Occupant, Payload, Seat, Tick};

/// Bytes of commands that a seat may have confirmed in each tick, and may save up. The host
/// sends every command to every guest, so one seat's burst is spread out.
const COMMAND_RATE: i64 = 48;
const COMMAND_BURST: i64 = 512;
/// After a huge command the next one waits at most a second.
const COMMAND_DEBT: i64 = -60 * COMMAND_RATE;
const BACKLOG_LIMIT: usize = 4 * COMMAND_LIMIT;

/// Where a seat's intents come from.
pub enum Driver {
    /// Nowhere yet; the match cannot start.
    Open,
    Bot(Controls),
    Local(Controls),
    /// From the place's `holder`.
    Remote,
}

/// Whose a seat is, which outlasts whoever drives it.
#[derive(Clone, Default)]
pub struct Claim {
    pub info: SeatInfo,
    /// While its owner is away, the time until which nobody else can take it.
    pub held_until: Option<Duration>,
    /// Ticks for which the host's bots have played it.
    pub bot_ticks: u64,
    /// What it was, until a guest who has taken it over has played a tick.
    pub before_newcomer: Option<SeatInfo>,
}

/// A seat, as the host sees it.
pub struct Place {
    pub driver: Driver,
    pub occupant: Occupant,
    /// Whether the next frame has to name the occupant.
    pub changed_hands: bool,
    /// The guest that has the seat, or is loading the world in order to take it.
    pub holder: Option<PeerId>,
    pub claim: Claim,
    /// The local player's intents, with the ticks that they are meant for.
    pub delayed: VecDeque<(Tick, Intent)>,
    input: Option<Payload>,
    backlog: VecDeque<Payload>,
    backlog_bytes: usize,
    credit: i64,
}

impl Place {
    pub fn new(driver: Driver, occupant: Occupant) -> Self {
        Self {
            driver,
            occupant,
            changed_hands: true,
            holder: None,
            claim: Claim::default(),
            delayed: VecDeque::new(),
            input: None,
            backlog: VecDeque::new(),
            backlog_bytes: 0,
            credit: COMMAND_BURST,
        }
    }

    pub fn open() -> Self {
        Self::new(Driver::Open, Occupant::Empty)
    }

    pub fn bot(seat: Seat, options: &HostOptions) -> Self {
        Self::new(
            Driver::Bot(Controls::new(Pilot::Bot(options.seed), seat, options.skill)),
            Occupant::Bot,
        )
    }

    pub fn hand_to_bot(&mut self, seat: Seat, options: &HostOptions) {
        *self = Self { claim: self.claim.clone(), ..Self::bot(seat, options) };
    }

    pub fn hand_to_guest(&mut self, name: &str) {
        *self = Self {
            claim: self.claim.clone(),
            holder: self.holder,
            ..Self::new(Driver::Remote, Occupant::Player(name.into()))
        };
    }

    pub fn forget_intents(&mut self) {
        self.input = None;
        self.backlog_bytes = 0;
        self.delayed.clear();
        self.backlog.clear();
    }

    /// Queues what the seat wants; false if too much is waiting already.
    pub fn want(&mut self, intent: Intent) -> bool {
        self.input = intent.input.or(self.input.take());
        self.backlog_bytes +=
            intent.commands.iter().map(|command| command.len() + COMMAND_OVERHEAD).sum::<usize>();
        self.backlog.extend(intent.commands);
        self.backlog_bytes <= BACKLOG_LIMIT
    }

    /// The seat's part of the next frame.
    pub fn take(&mut self) -> Intent {
        self.credit = (self.credit + COMMAND_RATE).min(COMMAND_BURST);
        let mut commands = Vec::new();
        while let Some(command) = self.backlog.pop_front_if(|_| self.credit > 0) {
            let cost = command.len() + COMMAND_OVERHEAD;
            self.backlog_bytes -= cost;
            self.credit = (self.credit - cost as i64).max(COMMAND_DEBT);
            commands.push(command);
        }
        Intent { input: self.input.take(), commands }
    }
}
