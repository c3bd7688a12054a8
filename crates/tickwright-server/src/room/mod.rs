//! One room's matches, as a worker runs them.

mod budget;
mod grouping;
mod messages;
mod observer;

pub use messages::{RoomEvent, RoomFailure, RoomMessage, RoomStatus};

use crate::checkpoint::SharedCheckpoint;
use crate::hosting::{Opened, Records};
use crate::log::{GuestLog, one_line};
use crate::metrics::{Ending, Metrics};
use crate::threads::lock;
use budget::TimeBudget;
use grouping::TickGrouping;
use observer::{Progress, RoomObserver};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickwright_net::{Error, Moderate, Notice, Phase, PlayerId, Request, Session, Status, TICK};
use tickwright_scores::Finished;
use tickwright_sim::{Occupant, Program, Seat, Tick, prefetch};
use tracing::{info, warn};

/// A room reports its status once in so many ticks, if only its tick has changed.
const STATUS_INTERVAL_TICKS: u64 = 60;
/// How often a room copies its world, which is the most that a tick that hangs can cost.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoomId(pub u64);

/// What all rooms share.
pub struct RoomContext {
    /// When the server started. Every time that is a `Duration` counts from here.
    pub epoch: Instant,
    pub guest_log: GuestLog,
    pub metrics: Arc<Metrics>,
    /// How long one update may take, and how far a room may exceed its share of a worker.
    pub overrun: Duration,
}

/// When a room wants its next update.
pub struct NextUpdate {
    pub due: Duration,
    /// Whether a datagram brings that forward.
    pub awaits_input: bool,
}

pub struct Room {
    name: String,
    program: Arc<dyn Program>,
    session: Session,
    records: Box<dyn Records>,
    progress: Progress,
    /// The round that the counts and the checkpoint are of.
    round: u32,
    /// The status that the main thread was last sent.
    reported_status: RoomStatus,
    /// The last tick, and the number of desyncs, that the metrics have.
    counted_tick: Tick,
    counted_desyncs: u64,
    checkpoint: SharedCheckpoint,
    checkpoint_tick: Option<Tick>,
    next_checkpoint_at: Duration,
    has_result: bool,
    budget: TimeBudget,
    grouping: TickGrouping,
}

impl Room {
    pub fn new(
        name: String,
        program: Arc<dyn Program>,
        opened: Opened,
        checkpoint: SharedCheckpoint,
    ) -> Result<Self, Error> {
        let Opened { world, mut options, records } = opened;
        options.online = true;
        // The main thread checks passwords before a guest gets here.
        options.password = None;
        let first_tick = world.tick();
        let session = Session::room(program.clone(), world, options)?;

        Ok(Self {
            name,
            program,
            session,
            records,
            progress: Progress { tick: first_tick, ..Progress::default() },
            round: 0,
            reported_status: RoomStatus::default(),
            counted_tick: first_tick,
            counted_desyncs: 0,
            checkpoint,
            checkpoint_tick: None,
            next_checkpoint_at: Duration::ZERO,
            has_result: false,
            budget: TimeBudget::default(),
            grouping: TickGrouping::default(),
        })
    }

    /// Empties `inbox`, runs the ticks that are due, and adds what has happened to `events`.
    /// Returns `None` once its last match is over.
    pub fn update(
        &mut self,
        context: &RoomContext,
        inbox: &mut Vec<RoomMessage>,
        events: &mut Vec<RoomEvent>,
    ) -> Result<Option<NextUpdate>, RoomFailure> {
        let began = context.epoch.elapsed();
        prefetch(self);
        prefetch(inbox.as_slice());
        if self.grouping.is_on() {
            self.session.prefetch();
        }
        for message in inbox.drain(..) {
            self.handle(message);
        }
        self.update_session(began, &context.guest_log, events)?;
        let outgoing = self.session.take_outgoing();
        if !outgoing.is_empty() {
            events.push(RoomEvent::Send(outgoing));
        }
        let status = self.session.status();
        if status.round != self.round {
            self.begin_round(&status);
            events.extend(status.choices.clone().map(RoomEvent::Configured));
        }
        let ended = context.epoch.elapsed();
        let ticks = status.confirmed.since(self.counted_tick) as u32;
        self.update_metrics(&context.metrics, &status, began, ended);
        if ticks > 0 {
            self.grouping.review(ended, status.mode, (ended - began) / ticks);
            self.session.group_ticks(self.grouping.is_on());
        }

        // The checkpoint comes before the events that make the main thread save it.
        if ended >= self.next_checkpoint_at || status.phase >= Phase::Closing {
            self.next_checkpoint_at = ended + CHECKPOINT_INTERVAL;
            self.take_checkpoint();
        }
        if let Some(finished) = self.take_result(&status) {
            events.push(RoomEvent::Finished(Box::new(finished)));
        }
        let room_status = summarise(&status);
        if room_status != self.reported_status {
            self.reported_status = room_status;
            events.push(RoomEvent::StatusChanged(room_status));
        }

        self.budget.charge(began, ended, context.overrun / 2);
        if self.budget.excess() > context.overrun {
            return Err(RoomFailure::TooSlow);
        }
        if status.phase == Phase::Done {
            return Ok(None);
        }
        Ok(Some(NextUpdate { due: self.session.wake(), awaits_input: self.session.awaits_input() }))
    }

    /// The session has another world, whose ticks count from the start again.
    fn begin_round(&mut self, status: &Status) {
        self.round = status.round;
        self.has_result = false;
        self.counted_tick = Tick(0);
        self.counted_desyncs = 0;
        self.checkpoint_tick = None;
        self.next_checkpoint_at = Duration::ZERO;
    }

    fn handle(&mut self, message: RoomMessage) {
        match message {
            RoomMessage::FromPeer { arrived_at, peer, incoming } => {
                self.session.deliver(arrived_at, peer, incoming);
            }
            RoomMessage::Request(request) => self.session.request(request),
            RoomMessage::FreeSeatOf(player) => self.free_seats(|owner| owner == player),
            // The session frees only those whose owners are away.
            RoomMessage::FreeAbsentSeats => self.free_seats(|_| true),
        }
    }

    fn free_seats(&mut self, should_free: impl Fn(PlayerId) -> bool) {
        let info = self.session.status().match_info.unwrap_or_default();
        for (number, seat) in (0..).zip(&info.seats) {
            if let Some(owner) = &seat.owner
                && should_free(owner.id)
            {
                self.session.request(Request::Moderate(Moderate::Free(Seat(number))));
            }
        }
    }

    fn update_session(
        &mut self,
        now: Duration,
        guest_log: &GuestLog,
        events: &mut Vec<RoomEvent>,
    ) -> Result<(), RoomFailure> {
        let mut observer = RoomObserver {
            room_name: &self.name,
            records: &mut *self.records,
            progress: &mut self.progress,
            checkpoint: &mut self.checkpoint,
            program: &*self.program,
            events,
            guest_log,
        };
        self.session.update(now, &mut observer);

        match self.session.failure() {
            Some(failure) => Err(RoomFailure::Session(failure.to_string())),
            None => Ok(()),
        }
    }

    /// Counts what an update that ran from `began` to `ended` has done.
    fn update_metrics(
        &mut self,
        metrics: &Metrics,
        status: &Status,
        began: Duration,
        ended: Duration,
    ) {
        metrics.desyncs.inc_by(status.counters.desyncs - self.counted_desyncs);
        self.counted_desyncs = status.counters.desyncs;

        let ticks = status.confirmed.since(self.counted_tick) as u32;
        self.counted_tick = status.confirmed;
        if ticks == 0 {
            return;
        }
        metrics.observe_ticks(ticks, ended - began);

        if status.phase == Phase::Playing {
            // A tick is late if it was done more than a tick after it was to be run.
            for ticks_before_last in 0..ticks {
                let run_with = self.grouping.runs_with(status.confirmed - ticks_before_last.into());
                let ticks_earlier = status.confirmed.since(run_with) as u32;
                if ended + TICK * ticks_earlier > status.ticked_at + TICK {
                    metrics.late_ticks.inc();
                }
            }
        }
    }

    /// Copies the last good world. After a panic that is not the one which was being stepped.
    pub fn take_checkpoint(&mut self) {
        let tick = self.progress.tick;
        if self.checkpoint_tick != Some(tick)
            && let Some(timeline) = self.session.timeline()
            && let Some(world) = timeline.at(tick)
        {
            let copy = world.clone();
            lock(&self.checkpoint).world = Some(copy);
            self.checkpoint_tick = Some(tick);
        }
    }

    /// The match's result, the first time that it has one.
    fn take_result(&mut self, status: &Status) -> Option<Finished> {
        let world = self.session.timeline()?.world();
        if self.has_result || !self.progress.has_begun || world.outcome().is_none() {
            return None;
        }

        let info = status.match_info.clone().unwrap_or_default();
        let finished = Finished::new(&*self.program, world, &info, jiff::Timestamp::now());
        self.has_result = true;
        self.take_checkpoint();
        finished
    }

    /// Whether its last match that began has had a result.
    pub fn has_result(&self) -> bool {
        self.has_result || (self.progress.has_had_result && !self.progress.has_begun)
    }

    /// Finishes the match's files.
    pub fn close(self, ending: Ending) {
        // After a failure the newest world is not to be trusted.
        let last_world = if self.progress.has_begun && ending != Ending::Failed {
            self.session.timeline().map(|timeline| timeline.world())
        } else {
            None
        };

        for notice in self.records.close(last_world, &self.session.status()) {
            let line = one_line(format!("room {}: {notice}", self.name));
            match notice {
                Notice::Warning(_) => warn!("{line}"),
                _ => info!("{line}"),
            }
        }
    }
}

fn summarise(status: &Status) -> RoomStatus {
    let players = status.roster.iter().filter(|occupant| matches!(occupant, Occupant::Player(_)));
    RoomStatus {
        phase: if status.goes_on { Phase::Lobby } else { status.phase },
        players: players.count() as u16,
        tick: status.confirmed - status.confirmed.0 % STATUS_INTERVAL_TICKS,
    }
}
