//! The peer that orders everything into confirmed frames.

mod admission;
mod chat;
mod choices;
mod debug;
mod description;
mod history;
mod input_delay;
mod leads;
mod levels;
mod lobby;
mod local_players;
mod member;
mod messages;
mod moderation;
mod options;
mod own_view;
mod reload;
mod resync;
mod rewind;
mod rounds;
mod seat_state;
mod seating;
mod snapshots;
mod succession;
mod ticks;

use crate::controls::Controls;
use crate::frame_log::FrameLog;
use crate::handshake::Handshake;
use crate::identity::Secret;
use crate::peer::{Channel, Incoming, Outgoing, PeerId};
use crate::role::{Context, Role};
use crate::round::RoundTag;
use crate::snapshot::WorldSamples;
use crate::succession::{Position, Term};
use crate::wire::{LobbyState, ToGuest, encode};
use crate::{
    Counters, Error, Moderation, Observer, Phase, Refusal, Request, Status, TICK, Timeline,
};
use bytes::Bytes;
use debug::DebugState;
use description::Description;
use history::History;
use input_delay::InputDelay;
use member::{Downlink, Member};
use moderation::Moderator;
pub use options::HostOptions;
use own_view::OwnView;
use rounds::Rounds;
use seat_state::{InputSource, SeatState};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use succession::Succession;
use ticks::Stall;
use tickwright_sim::{
    Content, Intent, Mode, Occupant, Program, Seat, Setup, Tick, World, prefetch,
};

/// Ticks that a host with guests keeps, so that it still has the first world that differed when
/// a guest's report of a desync arrives.
const KEPT_TICKS: usize = 128;
/// Ticks that guests get at the start, besides two round trips, to run ahead of the host.
const HEAD_START_TICKS: u32 = 15;
/// How long guests get to reach the last tick of a match that has ended.
const END_TIMEOUT: Duration = Duration::from_secs(30);
/// How long they get when the host's player ends it.
const LEAVE_TIMEOUT: Duration = Duration::from_secs(2);
/// With more guests than this, they are not told who comes and goes. It is more than anybody
/// reads, and its cost grows with the square.
const MAX_GUESTS_FOR_NEWS: usize = 16;

pub(crate) struct Host {
    program: Arc<dyn Program>,
    options: HostOptions,
    timeline: Timeline,
    phase: Phase,
    counters: Counters,

    seats: Vec<SeatState>,
    /// Those of this machine's players, in their order.
    own_seats: Vec<Seat>,
    /// Whether those players are ready for the match to start.
    is_ready: bool,
    members: BTreeMap<PeerId, Member>,
    handshake: Handshake,
    password: Option<Secret>,
    moderator: Moderator,
    /// Kept only where guests simulate.
    log: FrameLog,
    succession: Succession,
    rounds: Rounds,
    /// What the world's game data was loaded with, unless it came from a save.
    setup: Option<Arc<Setup>>,

    /// Whether it has been told the time yet.
    has_clock: bool,
    /// While the match is playing, when its next tick is due.
    next_tick_at: Duration,
    /// Whether the ticks between two snapshots wait, to be run with the second.
    groups_ticks: bool,
    /// When the guests are next sent their datagrams.
    next_send: Duration,
    /// Once the match has ended, when to stop waiting for the guests.
    close_deadline: Duration,
    /// Whether a menu has paused the match.
    is_paused: bool,
    stall: Option<Stall>,
    input_delay: InputDelay,

    /// Game data for the next frame.
    pending_reload: Option<Content>,
    history: History,
    debug: DebugState,
    samples: WorldSamples,
    own_view: Option<OwnView>,

    /// The lobby as the guests were last told of it.
    lobby: LobbyState,
    /// When they are next told the pings there.
    next_pings: Duration,
    /// The scripts' banners as they were last sent to those who run no scripts.
    banners: Vec<String>,
    description: Description,
    /// The guests as they were last listed, if any can come.
    guest_list: Option<Arc<Moderation>>,
    /// Whether somebody has come, gone or moved since that list and the description were made.
    is_seating_stale: bool,
}

impl Host {
    pub fn new(program: Arc<dyn Program>, world: World, mut options: HostOptions) -> Self {
        options.swappable &= !options.online;
        let description = Description::new(&options, world.seats().len());
        let (seats, own_seats) = seating::initial_seats(&world, &description.info, &options);
        let can_desync = options.online && options.mode != Mode::Snapshot;
        let depth = if can_desync { KEPT_TICKS } else { Timeline::MIN_DEPTH };
        let password = match (options.password.take(), options.key) {
            (Some(password), Some(key)) => Some(Secret::of(&password, key.fingerprint())),
            _ => None,
        };

        let digest = if can_desync { world.hash() } else { 0 };
        let log = FrameLog::starting_at(Position { tick: world.tick(), digest });
        let term =
            Term { match_id: description.info.id, number: 0, host: options.session(), round: 0 };
        let mut host = Self {
            timeline: Timeline::new(program.clone(), world, depth),
            phase: Phase::Lobby,
            counters: Counters::default(),
            seats,
            own_seats,
            is_ready: true,
            members: BTreeMap::new(),
            handshake: Handshake::new(program.info().clone(), options.probe),
            password,
            moderator: Moderator::default(),
            log,
            succession: Succession::new(term),
            rounds: Rounds::default(),
            setup: options.setup.clone().map(Arc::new),
            has_clock: false,
            next_tick_at: Duration::ZERO,
            groups_ticks: false,
            next_send: Duration::ZERO,
            close_deadline: Duration::MAX,
            is_paused: false,
            stall: None,
            input_delay: InputDelay::new(&options),
            pending_reload: None,
            history: History::default(),
            debug: DebugState::default(),
            samples: WorldSamples::default(),
            own_view: None,
            lobby: LobbyState::default(),
            next_pings: Duration::ZERO,
            banners: Vec::new(),
            description,
            guest_list: None,
            is_seating_stale: true,
            program,
            options,
        };
        host.refresh_seating();
        host.make_offer();
        host.lobby = host.lobby_state();
        host
    }

    /// Starts the timers that a new host cannot, since it is not told the time. Call it before
    /// anything else is done with a context.
    fn start_timers_once(&mut self, now: Duration) {
        if !self.has_clock {
            self.has_clock = true;
            self.hold_saved_seats(now);
            self.is_seating_stale = true;
        }
    }

    /// The last confirmed tick.
    fn tick(&self) -> Tick {
        self.timeline.world().tick()
    }

    fn round(&self) -> RoundTag {
        self.succession.term.tag()
    }

    fn roster(&self) -> Vec<Occupant> {
        self.seats.iter().map(|state| state.occupant.clone()).collect()
    }

    fn broadcast(&self, context: &mut Context, message: &ToGuest) {
        let bytes = Bytes::from(encode(message));
        for &peer in self.members.keys() {
            context.outgoing.push((peer, Outgoing::Message(Channel::Control, bytes.clone())));
        }
    }

    fn broadcast_roster(&self, context: &mut Context) {
        self.broadcast(context, &ToGuest::Roster(self.roster()));
    }

    /// Tells everyone who came or went.
    fn announce(&self, context: &mut Context, news: String) {
        let is_crowded = self.members.len() > MAX_GUESTS_FOR_NEWS;
        if !is_crowded {
            self.broadcast(context, &ToGuest::Info(news.clone()));
        }
        // A snapshot client has no frames to learn it from.
        if !is_crowded || self.options.mode == Mode::Snapshot {
            self.broadcast_roster(context);
        }
        context.inform(news);
    }

    fn own_controls(&self, player: usize) -> Option<&Controls> {
        match &self.seats[self.own_seats.get(player)?.index()].source {
            InputSource::Local(controls) => Some(controls),
            _ => None,
        }
    }

    fn own_controls_mut(&mut self, player: usize) -> Option<&mut Controls> {
        match &mut self.seats[self.own_seats.get(player)?.index()].source {
            InputSource::Local(controls) => Some(controls),
            _ => None,
        }
    }

    /// They are dropped while recorded input is playing again.
    fn take_own_orders(&mut self, player: usize, orders: Intent) {
        if !self.history.has_future()
            && let Some(controls) = self.own_controls_mut(player)
        {
            controls.order(orders);
        }
    }

    /// Starts the clock, late enough for every guest to learn of it and get ahead.
    fn start(&mut self, now: Duration) {
        self.phase = Phase::Playing;
        self.next_tick_at = now;
        if let Some(slowest) = self.members.values().map(|member| member.quality.round_trip).max() {
            self.next_tick_at += 2 * slowest + HEAD_START_TICKS * TICK;
        }
        if !self.options.online && !self.own_seats.is_empty() {
            self.history.begin(&self.program, self.timeline.world());
        }
    }

    /// Confirms no more ticks, and gives the guests `timeout` at most to get this far.
    fn end(&mut self, context: &mut Context, timeout: Duration) -> Result<(), Error> {
        self.decide_whether_to_go_on(context);
        if self.phase < Phase::Closing {
            self.report_rewind(context.observer)?;
            self.publish_last_description(context);
            if self.options.mode == Mode::Snapshot {
                self.send_last_snapshots(context)?;
            } else {
                self.broadcast(context, &ToGuest::End(self.round(), self.tick()));
            }
            self.phase = Phase::Closing;
            self.stall = None;
            if self.options.lasts {
                self.answer_console_at_end(context);
                self.report_end(context);
            }
        }
        self.close_deadline = self.close_deadline.min(context.now + timeout);
        Ok(())
    }

    fn close_connections(&mut self, context: &mut Context) {
        for peer in std::mem::take(&mut self.members).into_keys() {
            context.close(peer);
        }
        for peer in std::mem::take(&mut self.rounds.latecomers).into_keys() {
            self.refuse(context, peer, Refusal::MatchOver);
        }
        self.handshake.expire(Duration::MAX, context.outgoing);
        self.phase = Phase::Done;
    }

    fn is_swappable(&self) -> bool {
        self.options.swappable && self.phase < Phase::Closing
    }
}

impl Role for Host {
    fn handle(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        incoming: Incoming,
    ) -> Result<(), Error> {
        self.start_timers_once(context.now);
        // Whatever a guest gets wrong costs that guest alone.
        if let Err(refusal) = self.receive(context, peer, incoming) {
            self.refuse(context, peer, refusal);
        }
        Ok(())
    }

    fn request(&mut self, context: &mut Context, request: Request) -> Result<(), Error> {
        self.start_timers_once(context.now);
        match request {
            Request::Orders(player, orders) => self.take_own_orders(player, orders),
            Request::Chat(text) => self.chat(context, self.own_name(0), &text),
            Request::TeamChat { player, text } => {
                let seat = self.own_seats.get(player).or(self.own_seats.first()).copied();
                self.team_chat(context, self.own_name(player), seat, &text);
            }
            Request::Players(players) => self.change_own_players(context, players),
            Request::Configure(edit) => self.edit_for_own_player(context, edit),
            Request::Ready(is_ready) => self.is_ready = is_ready,
            Request::Restart => self.restart(context)?,
            Request::FillWithBots => {
                self.is_ready = true;
                self.fill_with_bots(context);
            }
            Request::Sit(seat) => self.move_own_player(context, 0, seat),
            Request::Move { player, seat } => self.move_own_player(context, player, seat),
            Request::Pause(is_paused) => {
                if !self.options.online && self.phase == Phase::Playing {
                    self.is_paused = is_paused;
                    self.next_tick_at = context.now;
                }
            }
            Request::Reload(content) => {
                if self.phase == Phase::Lobby {
                    context.inform("an edit is ready for the start");
                }
                self.pending_reload = Some(content);
            }
            Request::Debug(command) => self.run_debug_command(context, command)?,
            Request::StopStepping => self.debug.steps_left = self.debug.steps_left.min(1),
            Request::Stepwise => self.debug.is_stepwise = true,
            Request::Moderate(decision) => self.moderate(context, decision),
            Request::Inspect => self.announce_inspection(context),
            Request::Leave => self.leave(context)?,
            Request::EndMatch => self.end_session(context)?,
            Request::Speed(_) | Request::Seek(_) => {}
            Request::PlayAlone | Request::OpenCode => {}
        }
        Ok(())
    }

    fn update(&mut self, context: &mut Context) -> Result<(), Error> {
        self.start_timers_once(context.now);
        self.grant_waiting_wishes(context);
        // Not in the update in which the match ends, so that its end can be seen.
        if self.is_between_matches() {
            self.go_on_when_all_have_finished(context)?;
        }
        self.publish_description(context);
        if self.phase == Phase::Lobby {
            self.publish_lobby(context);
            self.publish_pings(context);
            if self.can_start() {
                context.observer.anchored(self.timeline.world())?;
                self.start(context.now);
            }
        }
        self.update_own_view()?;
        self.run_due_ticks(context)?;

        if context.now >= self.next_send {
            self.enforce_timeouts(context);
            if self.options.mode == Mode::Snapshot {
                self.send_bare_headers(context);
            } else {
                self.send_frames(context);
            }
        }

        self.update_succession(context);
        let is_wait_over = self.members.is_empty() || context.now >= self.close_deadline;
        if self.phase == Phase::Closing && !self.options.lasts && is_wait_over {
            self.close_connections(context);
        }
        self.publish_description(context);
        Ok(())
    }

    fn wake(&self) -> Duration {
        if self.phase == Phase::Done {
            return Duration::MAX;
        }
        let is_running = self.phase == Phase::Playing && !self.is_time_stopped();
        if is_running && self.options.flat_out {
            Duration::ZERO
        } else if is_running && self.stall.is_none() {
            self.next_group().due.min(self.next_send)
        } else {
            self.next_send
        }
    }

    fn status(&self) -> Status {
        let stalling_seat = self.waiting_for(self.next_send);
        let ticked_at = match self.phase {
            Phase::Playing => self.next_tick_at.saturating_sub(TICK),
            _ => Duration::ZERO,
        };
        let counters = Counters {
            steps: self.timeline.steps(),
            inputs_taken: self.own_controls(0).map_or(0, |controls| controls.samples),
            ..self.counters
        };
        Status {
            phase: self.phase,
            mode: self.options.mode,
            seat: self.own_seats.first().copied(),
            seats: self.own_seats.clone(),
            round: self.succession.term.round,
            match_id: self.succession.term.match_id,
            goes_on: self.is_between_matches(),
            choices: Some(self.lobby.choices.clone()),
            edit_answer: self.rounds.own_edit_answer.clone(),
            offer: self.options.offer.clone(),
            setup: self.setup.clone(),
            pings: if self.phase == Phase::Lobby { self.pings() } else { Vec::new() },
            roster: self.roster(),
            unready: self.lobby.unready.clone(),
            leader: self.lobby.leader,
            waiting_for: stalling_seat.map(|seat| self.seats[seat.index()].occupant.to_string()),
            confirmed: self.tick(),
            ticked_at,
            input_delay: self.input_delay.ticks(),
            paused: self.is_paused || self.debug.is_paused || self.debug.fault.is_some(),
            history: self.history.span(),
            match_info: Some(self.description.info.clone()),
            moderation: self.guest_list.clone(),
            banners: self.banners.clone(),
            is_host: true,
            migrations: self.succession.term.number,
            can_hand_over: self.can_hand_over(),
            rendezvous: self.succession.rendezvous.clone(),
            counters,
            ..Status::default()
        }
    }

    fn timeline(&self) -> Option<&Timeline> {
        Some(&self.timeline)
    }

    fn shown(&self) -> Option<&Timeline> {
        self.shown_timeline()
    }

    fn awaits_input(&self) -> bool {
        self.stall.is_some()
    }

    fn group_ticks(&mut self, may_group: bool) {
        self.groups_ticks = may_group && self.options.mode == Mode::Snapshot;
        // Nobody looks at the ticks in between, or goes back to one.
        self.timeline.copy_rarely(self.groups_ticks);
    }

    fn prefetch(&self) {
        // Each step asks for what the next one has to read.
        prefetch(self.seats.as_slice());
        for member in self.members.values() {
            prefetch(member);
        }
        self.timeline.world().prefetch();
        for member in self.members.values() {
            member.downlink.prefetch();
        }
        for member in self.members.values() {
            if let Downlink::Snapshots { encoder, .. } = &member.downlink {
                encoder.prefetch_tracks();
            }
        }
    }

    fn swap(
        &mut self,
        program: Arc<dyn Program>,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        if !self.is_swappable() {
            return Err(Error::NotSwappable);
        }
        self.swap_code(program, observer)
    }

    fn take_fault(&mut self) -> Option<tickwright_sim::Error> {
        if self.is_swappable() { self.debug.take_fault() } else { None }
    }
}
