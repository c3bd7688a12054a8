//! One seat, as the host sees it: whose it is, who plays it, and its orders that wait.

use super::HostOptions;
use crate::controls::Controls;
use crate::peer::PeerId;
use crate::wire::{COMMAND_LIMIT, command_cost};
use crate::{LocalPlayer, Pilot, PlayerId, SeatInfo, SeatOwner};
use std::collections::VecDeque;
use std::time::Duration;
use tickwright_sim::{Intent, Occupant, Payload, Seat, TICK_RATE, Tick};

/// How long a seat is kept for a player who has left, or who has yet to come to a saved match.
const HOLD_TIME: Duration = Duration::from_secs(10 * 60);
/// A bot that stands in for longer than this has had a hand in a person's result.
const STAND_IN_TICKS: u64 = 60 * TICK_RATE as u64;

/// Bytes of commands that a seat may have confirmed in each tick, and may save up. The host
/// sends every command to every guest, so one seat's burst is spread out.
const COMMAND_RATE: i64 = 48;
const COMMAND_BURST: i64 = 512;
/// After a huge command the next one waits at most a second.
const MIN_COMMAND_CREDIT: i64 = -(TICK_RATE as i64) * COMMAND_RATE;
/// The most bytes of a guest's commands that wait for credit.
const COMMAND_QUEUE_LIMIT: usize = 4 * COMMAND_LIMIT;

/// Where a seat's intents come from.
pub enum InputSource {
    /// Nowhere yet, so the match cannot start.
    Open,
    /// One of the host's bots.
    Bot(Controls),
    /// One of the host's own players.
    Local(Controls),
    /// The guest that holds the seat.
    Remote,
}

/// One of a machine's players, who is to have a seat.
#[derive(Clone, Copy)]
pub struct Sitter<'a> {
    /// The machine's key. With none the seat is nobody's, though somebody plays it.
    pub id: Option<PlayerId>,
    /// Their place among the machine's players.
    pub place: u8,
    pub player: &'a LocalPlayer,
    pub is_bot: bool,
}

impl<'a> Sitter<'a> {
    /// All of a machine's players, whose names have been cleaned.
    pub fn all(id: Option<PlayerId>, players: &'a [LocalPlayer], is_bot: bool) -> Vec<Self> {
        (0..=u8::MAX)
            .zip(players)
            .map(|(place, player)| Self { id, place, player, is_bot })
            .collect()
    }

    pub fn occupant(&self) -> Occupant {
        Occupant::Player(self.player.name.as_str().into())
    }
}

/// Whose a seat is, which outlasts whoever plays it.
#[derive(Clone, Default)]
pub struct Claim {
    pub info: SeatInfo,
    /// While its owner is away, the time until which nobody else can take it.
    pub held_until: Option<Duration>,
    /// Ticks for which the host's bots have played it.
    pub bot_ticks: u64,
    /// What `info` was, until a guest who has taken the seat over has played a tick.
    pub before_newcomer: Option<SeatInfo>,
    /// What its player has brought along, for the frame that gives them the seat.
    pub loadout: Option<Payload>,
}

impl Claim {
    pub fn has_owner(&self) -> bool {
        self.info.owner.is_some()
    }

    pub fn is_owned_by(&self, player: PlayerId) -> bool {
        self.info.owner.as_ref().is_some_and(|owner| owner.id == player)
    }

    pub fn belongs_to(&self, sitter: &Sitter) -> bool {
        let owner = self.info.owner.as_ref();
        owner.is_some_and(|owner| Some(owner.id) == sitter.id && owner.place == sitter.place)
    }

    /// Whether the seat is being kept for a player who is away.
    pub fn is_held(&self) -> bool {
        self.held_until.is_some()
    }

    pub fn had_long_stand_in(&self) -> bool {
        self.bot_ticks > STAND_IN_TICKS
    }

    /// Makes the seat this player's, at the match's `tick`. One who comes back keeps the loadout that
    /// they began with.
    pub fn assign(&mut self, sitter: &Sitter, tick: Tick) {
        if tick == Tick(0) || !self.belongs_to(sitter) {
            self.loadout.clone_from(&sitter.player.loadout);
        }
        let Sitter { id, place, player, is_bot } = *sitter;
        self.info.owner = id.map(|id| SeatOwner { id, name: player.name.clone(), place });
        self.info.bot_piloted |= is_bot || self.had_long_stand_in();
        self.held_until = None;
    }

    /// Starts to keep the seat for its player.
    pub fn hold(&mut self, now: Duration) {
        self.held_until = Some(now + HOLD_TIME);
    }

    /// Keeps the seat for a guest that has left, unless that was a newcomer who never played.
    pub fn note_departure(&mut self, now: Duration) {
        match self.before_newcomer.take() {
            Some(info) => {
                self.info = info;
                self.loadout = None;
            }
            None => self.hold(now),
        }
    }

    /// Makes the seat nobody's.
    pub fn release(&mut self) {
        self.info.owner = None;
        self.loadout = None;
        self.before_newcomer = None;
        self.held_until = None;
    }

    /// Counts a tick that one of the host's bots plays, and returns whether that changes `info`.
    pub fn count_bot_tick(&mut self) -> bool {
        self.bot_ticks += 1;
        if self.info.bot_piloted || !self.has_owner() || !self.had_long_stand_in() {
            return false;
        }
        self.info.bot_piloted = true;
        true
    }
}

pub struct SeatState {
    pub source: InputSource,
    pub occupant: Occupant,
    /// Whether the next frame has to name the occupant.
    pub changed_hands: bool,
    /// The guest that has the seat, or is loading the world in order to take it.
    pub holder: Option<PeerId>,
    pub claim: Claim,
    /// Intents from this machine, with the ticks that they are meant for.
    scheduled: VecDeque<(Tick, Intent)>,
    /// A change of input for the next frame.
    input: Option<Payload>,
    /// Commands that wait for credit.
    commands: VecDeque<Payload>,
    /// The cost of `commands`.
    command_bytes: usize,
    /// Bytes of commands that may go into frames now. A large command leaves it negative.
    command_credit: i64,
}

impl SeatState {
    /// A seat that nobody plays yet.
    pub fn open(claim: Claim) -> Self {
        Self {
            source: InputSource::Open,
            occupant: Occupant::Empty,
            changed_hands: true,
            holder: None,
            claim,
            scheduled: VecDeque::new(),
            input: None,
            commands: VecDeque::new(),
            command_bytes: 0,
            command_credit: COMMAND_BURST,
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.source, InputSource::Open)
    }

    pub fn is_bot(&self) -> bool {
        matches!(self.source, InputSource::Bot(_))
    }

    pub fn is_local(&self) -> bool {
        matches!(self.source, InputSource::Local(_))
    }

    pub fn is_remote(&self) -> bool {
        matches!(self.source, InputSource::Remote)
    }

    /// Whether one of the host's own players or a guest is here for it.
    pub fn has_person(&self) -> bool {
        self.is_local() || self.holder.is_some()
    }

    /// Forgets everything but whose seat it is.
    pub fn reopen(&mut self) {
        *self = Self::open(std::mem::take(&mut self.claim));
    }

    pub fn hand_to_bot(&mut self, seat: Seat, options: &HostOptions) {
        self.reopen();
        let controls = Controls::new(Pilot::Bot(options.seed), seat, options.skill);
        self.source = InputSource::Bot(controls);
        self.occupant = Occupant::Bot;
    }

    pub fn hand_to_own_player(
        &mut self,
        seat: Seat,
        sitter: &Sitter,
        tick: Tick,
        options: &HostOptions,
    ) {
        self.reopen();
        self.source = InputSource::Local(Controls::new(options.pilot(), seat, options.skill));
        self.occupant = sitter.occupant();
        self.claim.assign(sitter, tick);
    }

    /// Makes the seat a guest's. Whoever plays it goes on until that guest has loaded the world.
    pub fn reserve(&mut self, peer: PeerId, sitter: &Sitter, tick: Tick) {
        self.holder = Some(peer);
        if !self.claim.belongs_to(sitter) {
            self.claim.before_newcomer = Some(self.claim.info.clone());
        }
        self.claim.assign(sitter, tick);
    }

    /// Has the guest that has [reserved](Self::reserve) the seat play it.
    pub fn hand_to_guest(&mut self, name: &str) {
        let holder = self.holder;
        self.reopen();
        self.holder = holder;
        self.source = InputSource::Remote;
        self.occupant = Occupant::Player(name.into());
    }

    /// For a world that has jumped: drops the orders that wait, and has any bot start afresh.
    pub fn reset_input(&mut self) {
        self.scheduled.clear();
        self.input = None;
        self.commands.clear();
        self.command_bytes = 0;
        if let InputSource::Bot(controls) | InputSource::Local(controls) = &mut self.source {
            controls.reset();
        }
    }

    /// Has an intent from this machine wait for `tick`.
    pub fn schedule(&mut self, tick: Tick, intent: Intent) {
        self.scheduled.push_back((tick, intent));
    }

    /// Queues an intent for the next frame.
    pub fn queue(&mut self, intent: Intent) {
        if intent.input.is_some() {
            self.input = intent.input;
        }
        for command in intent.commands {
            self.command_bytes += command_cost(command.len());
            self.commands.push_back(command);
        }
    }

    pub fn has_too_many_commands(&self) -> bool {
        self.command_bytes > COMMAND_QUEUE_LIMIT
    }

    /// The seat's part of the frame of `tick`.
    pub fn take_intent(&mut self, tick: Tick) -> Intent {
        while let Some((_, intent)) = self.scheduled.pop_front_if(|(due, _)| *due <= tick) {
            self.queue(intent);
        }

        self.command_credit = (self.command_credit + COMMAND_RATE).min(COMMAND_BURST);
        let mut commands = Vec::new();
        while self.command_credit > 0
            && let Some(command) = self.commands.pop_front()
        {
            let cost = command_cost(command.len());
            self.command_bytes -= cost;
            self.command_credit = (self.command_credit - cost as i64).max(MIN_COMMAND_CREDIT);
            commands.push(command);
        }
        Intent { input: self.input.take(), commands }
    }
}
