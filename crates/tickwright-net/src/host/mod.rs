//! The peer that orders everything into confirmed frames.

mod admission;
mod closing;
mod delay;
mod describing;
mod history;
mod lobby;
mod member;
mod messages;
mod moderation;
mod options;
mod own_view;
mod place;
mod reloading;
mod rewinding;
mod seating;
mod snapshots;
mod steering;

use crate::door::Door;
use crate::identity::Secret;
use crate::local::Controls;
use crate::role::{Context, Incoming, Lane, Outgoing, PeerId, Role};
use crate::text::{clean_line, clean_name};
use crate::wire::{Readiness, ToGuest, encode};
use crate::{Counters, Error, Mode, Moderation, Notice, Phase, Request, Status, TICK, Timeline};
use delay::InputDelay;
use member::Member;
pub use options::HostOptions;
use place::{Driver, Place};
use std::{collections::BTreeMap, sync::Arc, time::Duration};
use tickwright_sim::{Content, Occupant, Program, Seat, Tick, World};

/// Ticks that a host with guests keeps, so that it still has the first world that differed when
/// a guest's report of a desync arrives.
const KEPT_TICKS: usize = 128;
/// How long guests get to reach the last tick, and how long when the host is in a hurry.
const FAREWELLS: [Duration; 2] = [Duration::from_secs(30), Duration::from_secs(2)];

pub(crate) struct Host {
    program: Arc<dyn Program>,
    options: HostOptions,
    timeline: Timeline,
    places: Vec<Place>,
    own_seat: Option<Seat>,
    members: BTreeMap<PeerId, Member>,
    door: Door,
    secret: Option<Secret>,
    /// As the guests were last told.
    readiness: Readiness,
    phase: Phase,
    /// Playing: when the next tick closes. Closing: when to stop waiting for guests.
    due: Duration,
    paused: bool,
    /// The seat that the next tick waits for, and since when.
    stall: Option<(Seat, Duration)>,
    delay: InputDelay,
    next_send: Duration,
    counters: Counters,
    truth: crate::snapshot::Truth,
    /// Game data for the next frame.
    reload: Option<Content>,
    history: history::History,
    steering: steering::Steering,
    description: describing::Description,
    own_view: Option<own_view::OwnView>,
    /// As those who run no scripts were last told.
    banners: Vec<String>,
    moderator: moderation::Moderator,
    /// The guests as they were last listed, if any can come.
    moderation: Option<Arc<Moderation>>,
    /// Whether somebody has come, gone or moved since that list and the description were made.
    is_seating_stale: bool,
    /// Whether it has been told the time yet.
    has_clock: bool,
}

impl Host {
    pub fn new(program: Arc<dyn Program>, world: World, mut options: HostOptions) -> Self {
        options.swappable &= !options.online;
        let description = describing::Description::new(&options, world.seats().len());
        let (places, own_seat) = seating::first_places(&world, &description.info, &options);
        let mut host = Self {
            timeline: Timeline::new(
                program.clone(),
                world,
                if options.online && options.mode != Mode::Snapshot { KEPT_TICKS } else { 2 },
            ),
            delay: InputDelay::new(&options),
            door: Door::new(program.info().clone(), options.probe),
            secret: options
                .password
                .as_ref()
                .zip(options.key)
                .map(|(it, key)| Secret::of(it, key.fingerprint())),
            program,
            options,
            places,
            own_seat,
            members: BTreeMap::new(),
            readiness: Readiness::default(),
            phase: Phase::Lobby,
            due: Duration::ZERO,
            paused: false,
            stall: None,
            next_send: Duration::ZERO,
            counters: Counters::default(),
            truth: Default::default(),
            reload: None,
            history: Default::default(),
            steering: Default::default(),
            description,
            own_view: None,
            banners: Vec::new(),
            moderator: Default::default(),
            moderation: None,
            is_seating_stale: true,
            has_clock: false,
        };
        host.take_stock_of_seats();
        host
    }

    /// Call it before anything else is done with a context.
    fn learn_the_time(&mut self, now: Duration) {
        if !std::mem::replace(&mut self.has_clock, true) {
            self.hold_saved_seats(now);
            self.is_seating_stale = true;
        }
    }

    fn tick(&self) -> Tick {
        self.timeline.world().tick()
    }

    fn roster(&self) -> Vec<Occupant> {
        self.places.iter().map(|place| place.occupant.clone()).collect()
    }

    fn broadcast(&self, context: &mut Context, message: &ToGuest) {
        let bytes = bytes::Bytes::from(encode(message));
        context.outgoing.extend(
            self.members
                .keys()
                .map(|&peer| (peer, Outgoing::Message(Lane::Control, bytes.clone()))),
        );
    }

    /// Tells everyone who came or went.
    fn announce(&self, context: &mut Context, news: String) {
        // In a crowd that is more than anybody reads, and its cost grows with the square.
        if self.members.len() <= 16 {
            self.broadcast(context, &ToGuest::Info(news.clone()));
        }
        // A snapshot client has no frames to learn it from.
        if self.members.len() <= 16 || self.options.mode == Mode::Snapshot {
            self.broadcast(context, &ToGuest::Roster(self.roster()));
        }
        context.observer.notice(Notice::Info(news));
    }

    fn chat(&self, context: &mut Context, name: String, text: &str) {
        let text = clean_line(text);
        if !text.is_empty() {
            self.broadcast(context, &ToGuest::Chat { name: name.clone(), text: text.clone() });
            context.observer.notice(Notice::Chat { name, text });
        }
    }

    fn local_controls(&self) -> Option<&Controls> {
        match &self.places[self.own_seat?.index()].driver {
            Driver::Local(controls) => Some(controls),
            _ => None,
        }
    }

    /// Starts the clock, late enough for every guest to learn of it and get ahead.
    fn start(&mut self, now: Duration) {
        let slowest = self.members.values().map(|member| member.quality.round_trip).max();
        self.due = now + slowest.map_or(Duration::ZERO, |round_trip| 2 * round_trip + 15 * TICK);
        self.phase = Phase::Playing;
        if !self.options.online && self.own_seat.is_some() {
            self.history.begin(&self.program, self.timeline.world());
        }
    }

    /// Closes no more ticks, and gives the guests `patience` to get this far.
    fn end(&mut self, context: &mut Context, patience: Duration) -> Result<(), Error> {
        if self.phase < Phase::Closing {
            self.tell_of_rewind(context.observer)?;
            self.describe(context, true);
            match self.options.mode {
                Mode::Snapshot => self.send_last_snapshots(context)?,
                _ => self.broadcast(context, &ToGuest::End(self.tick())),
            }
            self.phase = Phase::Closing;
            self.due = Duration::MAX;
            self.stall = None;
        }
        self.due = self.due.min(context.now + patience);
        Ok(())
    }
}

impl Role for Host {
    fn handle(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        incoming: Incoming,
    ) -> Result<(), Error> {
        self.learn_the_time(context.now);
        // Whatever a guest gets wrong costs that guest alone.
        if let Err(error) = self.receive(context, peer, incoming) {
            self.dismiss(context, peer, error.to_string());
        }
        Ok(())
    }

    fn request(&mut self, context: &mut Context, request: Request) -> Result<(), Error> {
        self.learn_the_time(context.now);
        match request {
            Request::Moderate(decision) => self.moderate(context, decision),
            Request::Inspect => self.own_up_to_looking(context),
            Request::Stepwise => self.steering.is_stepwise = true,
            Request::StopStepping => self.steering.steps = self.steering.steps.min(1),
            Request::Steer(steer) => self.steer(context, steer)?,
            Request::Orders(orders) if self.history.future.is_empty() => {
                if let Some(Driver::Local(controls)) =
                    self.own_seat.map(|seat| &mut self.places[seat.index()].driver)
                {
                    controls.order(orders);
                }
            }
            Request::Chat(text) => {
                let name = self
                    .options
                    .player
                    .as_ref()
                    .map_or("Host".into(), |(name, _)| clean_name(name));
                self.chat(context, name, &text);
            }
            Request::FillWithBots => self.fill_with_bots(context),
            Request::Sit(seat) => self.sit(context, None, seat),
            Request::Pause(paused) if !self.options.online && self.phase == Phase::Playing => {
                self.paused = paused;
                self.due = context.now;
            }
            Request::Reload(content) => {
                if self.phase == Phase::Lobby {
                    context.observer.notice(Notice::Info("an edit is ready for the start".into()));
                }
                self.reload = Some(content);
            }
            Request::Leave => self.end(context, FAREWELLS[1])?,
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, context: &mut Context) -> Result<(), Error> {
        self.learn_the_time(context.now);
        self.describe(context, false);
        if self.phase == Phase::Lobby && self.tend_lobby(context) {
            context.observer.anchored(self.timeline.world())?;
            self.start(context.now);
        }
        self.tend_own_view()?;
        self.close_due_ticks(context)?;
        if context.now >= self.next_send {
            self.expire(context);
            match self.options.mode {
                Mode::Snapshot => self.send_bulletins(context, false)?,
                _ => self.send_frames(context),
            }
        }
        if self.phase == Phase::Closing && (self.members.is_empty() || context.now >= self.due) {
            context.outgoing.extend(
                std::mem::take(&mut self.members).into_keys().map(|peer| (peer, Outgoing::Close)),
            );
            self.door.expire(Duration::MAX, context.outgoing);
            self.phase = Phase::Done;
        }
        self.describe(context, false);
        Ok(())
    }

    fn wake(&self) -> Duration {
        match self.phase {
            Phase::Playing if self.options.flat_out && !self.stands_still() => Duration::ZERO,
            Phase::Playing if self.stall.is_none() && !self.stands_still() => {
                self.due.min(self.next_send)
            }
            Phase::Done => Duration::MAX,
            _ => self.next_send,
        }
    }

    fn status(&self) -> Status {
        let waiting = self
            .waiting_for(self.next_send)
            .map(|seat| self.places[seat.index()].occupant.to_string());
        let inputs_taken = self.local_controls().map_or(0, |controls| controls.samples);
        Status {
            phase: self.phase,
            mode: self.options.mode,
            seat: self.own_seat,
            roster: self.roster(),
            unready: self.readiness.unready.clone(),
            leader: self.readiness.leader,
            host: None,
            listing: None,
            download: None,
            waiting_for: waiting,
            confirmed: self.tick(),
            predicted: None,
            snapshot: None,
            ticked_at: if self.phase == Phase::Playing {
                self.due.saturating_sub(TICK)
            } else {
                Duration::ZERO
            },
            input_delay: self.delay.ticks(),
            paused: self.paused || self.steering.held || self.steering.fault.is_some(),
            history: self.history.span(),
            playhead: None,
            match_info: Some(self.description.info.clone()),
            moderation: self.moderation.clone(),
            awaits_admission: false,
            is_inspection_refused: false,
            results: None,
            banners: self.banners.clone(),
            counters: Counters { steps: self.timeline.steps(), inputs_taken, ..self.counters },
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

    fn swappable(&mut self) -> Option<&mut Host> {
        (self.options.swappable && self.phase < Phase::Closing).then_some(self)
    }
}
