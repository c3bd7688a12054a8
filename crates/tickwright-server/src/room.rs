//! One match, as a worker runs it.

use crate::saves::{SavedRoom, SharedCheckpoint};
use crate::{Finished, Opened, Records, Resumed, lock, log::Log, metrics::Metrics};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tickwright_net::parts::{Incoming, Outgoing, PeerId};
use tickwright_net::{Confirmed, Error, MatchInfo, Moderate, Notice, Observer, Phase};
use tickwright_net::{PlayerId, Request, Session, Status, TICK};
use tickwright_sim::{Line, Occupant, Program, Seat, Tick, World};

/// The share of one worker that a room may take for any length of time.
const SHARE: f64 = 0.8;
/// How often a room says how it stands, if only its tick has changed.
const REPORT_TICKS: u64 = 60;
/// How often it copies its world, which is the most that a tick that hangs can cost.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoomId(pub u64);

pub enum Mail {
    /// With when it arrived.
    From(Duration, PeerId, Incoming),
    Request(Request),
    /// Lets anyone take the seat of this player, or of all who are away.
    Free(Option<PlayerId>),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Standing {
    pub phase: Phase,
    pub players: u16,
    pub tick: Tick,
}

/// What the thread with the socket hears from the others.
pub enum Event {
    Send(Vec<(PeerId, Outgoing)>),
    Stands(RoomId, Standing),
    /// A match has a result.
    Decided(RoomId, Box<Finished>),
    /// With the room unless it never opened, and with what went wrong.
    Ended(RoomId, Option<Box<Room>>, Option<String>),
    /// The save of a room that is being resumed has been read.
    Loaded(RoomId, Box<Resumed>),
    /// A saved room can be resumed.
    Waits(Box<SavedRoom>),
    /// The saved room with this stem cannot be resumed any more.
    Retired(String),
}

pub struct Room {
    name: String,
    program: Arc<dyn Program>,
    session: Session,
    records: Box<dyn Records>,
    standing: Standing,
    /// The last tick and the count of desyncs that the metrics have.
    counted: (Tick, u64),
    progress: Progress,
    checkpoint: SharedCheckpoint,
    /// The tick of the last checkpoint, and when the next is due.
    checkpointed: (Option<Tick>, Duration),
    is_decided: bool,
    debt: Debt,
}

struct Progress {
    has_begun: bool,
    /// The last tick that was simulated to its end.
    tick: Tick,
}

/// The time that a room has taken beyond its share of a worker.
#[derive(Default)]
struct Debt {
    owed: Duration,
    reckoned_at: Duration,
}

impl Debt {
    /// Counts an update that ran from `began` to `ended`, but no more than `most` of it. The clock
    /// also runs while the process is suspended, and an update that really hangs is the watchdog's.
    fn charge(&mut self, began: Duration, ended: Duration, most: Duration) {
        let idle = began.saturating_sub(self.reckoned_at);
        let busy = (ended - began).min(most);
        self.owed = (self.owed + busy).saturating_sub((idle + busy).mul_f64(SHARE));
        self.reckoned_at = ended;
    }
}

/// What a room shares with all others.
pub struct Commons {
    pub epoch: Instant,
    pub log: Log,
    pub metrics: Arc<Mutex<Metrics>>,
    pub overrun: Duration,
}

struct Listener<'a> {
    name: &'a str,
    records: &'a mut dyn Records,
    progress: &'a mut Progress,
    checkpoint: &'a SharedCheckpoint,
    log: &'a Log,
}

impl Observer for Listener<'_> {
    fn anchored(&mut self, world: &World) -> Result<(), Error> {
        self.progress.has_begun = true;
        lock(self.checkpoint).has_played = true;
        self.records.anchored(world)
    }

    fn described(&mut self, info: &Arc<MatchInfo>) {
        lock(self.checkpoint).info = Some(info.clone());
        self.records.described(info);
    }

    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), Error> {
        self.progress.tick = confirmed.tick;
        for line in confirmed.world.iter().flat_map(|world| world.lines().to_vec()) {
            match line {
                Line::Log(text) | Line::Announcement(text) => self.notice(Notice::Info(text)),
                Line::Warning(text) => self.notice(Notice::Warning(text)),
                _ => {}
            }
        }
        self.records.confirmed(confirmed)
    }

    fn notice(&mut self, notice: Notice) {
        let line = format!("room {}: {notice}", self.name);
        self.log.limited(if matches!(notice, Notice::Warning(_)) { Err(line) } else { Ok(line) });
    }
}

impl Room {
    pub fn new(
        name: String,
        program: Arc<dyn Program>,
        Opened { world, mut options, records }: Opened,
        checkpoint: SharedCheckpoint,
    ) -> Result<Self, Error> {
        options.online = true;
        options.password = None;
        let counted = (world.tick(), 0);
        let progress = Progress { has_begun: false, tick: world.tick() };
        let session = Session::room(program.clone(), world, options)?;
        Ok(Self {
            name,
            program,
            session,
            records,
            standing: Standing::default(),
            counted,
            progress,
            checkpoint,
            checkpointed: (None, Duration::ZERO),
            is_decided: false,
            debt: Debt::default(),
        })
    }

    /// Does what is due. Returns when more is and whether a datagram would bring that forward, or
    /// `None` when it is over.
    pub fn run(
        &mut self,
        id: RoomId,
        mail: &mut Vec<Mail>,
        commons: &Commons,
        events: &mut Vec<Event>,
    ) -> Result<Option<(Duration, bool)>, String> {
        let began = commons.epoch.elapsed();
        for mail in mail.drain(..) {
            match mail {
                Mail::From(arrival, peer, incoming) => {
                    self.session.deliver(arrival, peer, incoming)
                }
                Mail::Request(request) => self.session.request(request),
                Mail::Free(player) => self.free_seats(player),
            }
        }
        let Self { name, records, progress, checkpoint, session, .. } = self;
        session.update(
            began,
            &mut Listener {
                name,
                records: &mut **records,
                progress,
                checkpoint,
                log: &commons.log,
            },
        );
        if let Some(failure) = session.failure() {
            return Err(failure.to_string());
        }
        events.extend(Some(session.take_outgoing()).filter(|it| !it.is_empty()).map(Event::Send));
        let status = session.status();
        let now = commons.epoch.elapsed();

        let (tick, desyncs) =
            std::mem::replace(&mut self.counted, (status.confirmed, status.counters.desyncs));
        let ticks = status.confirmed.since(tick) as u32;
        let mut metrics = lock(&commons.metrics);
        metrics.desyncs += status.counters.desyncs - desyncs;
        if ticks > 0 {
            let is_late = |back: &u32| {
                status.phase == Phase::Playing && now + TICK * *back > status.ticked_at + TICK
            };
            metrics.add_ticks(ticks, now - began);
            metrics.late_ticks += (0..ticks).filter(is_late).count() as u64;
        }
        drop(metrics);

        let players =
            status.roster.iter().filter(|it| matches!(it, Occupant::Player(_))).count() as u16;
        let standing = Standing {
            phase: status.phase,
            players,
            tick: status.confirmed - status.confirmed.0 % REPORT_TICKS,
        };
        // Before the news on which it is saved.
        if now >= self.checkpointed.1 || status.phase >= Phase::Closing {
            self.checkpointed.1 = now + CHECKPOINT_INTERVAL;
            self.take_checkpoint();
        }
        if let Some(finished) = self.decide(&status) {
            events.push(Event::Decided(id, Box::new(finished)));
        }
        if std::mem::replace(&mut self.standing, standing) != standing {
            events.push(Event::Stands(id, standing));
        }

        self.debt.charge(began, now, commons.overrun / 2);
        if self.debt.owed > commons.overrun {
            return Err("its ticks take too long".into());
        }
        Ok((status.phase != Phase::Done)
            .then(|| (self.session.wake(), self.session.awaits_input())))
    }

    /// Copies the last good world. After a panic that is not the one which was being stepped.
    pub fn take_checkpoint(&mut self) {
        let tick = self.progress.tick;
        if self.checkpointed.0 != Some(tick)
            && let Some(world) = self.session.timeline().and_then(|it| it.at(tick))
        {
            let copy = world.clone();
            lock(&self.checkpoint).world = Some(copy);
            self.checkpointed.0 = Some(tick);
        }
    }

    /// The match's result, the first time that it has one.
    fn decide(&mut self, status: &Status) -> Option<Finished> {
        let world = self.session.timeline()?.world();
        if self.is_decided || !self.progress.has_begun || world.outcome().is_none() {
            return None;
        }
        let info = status.match_info.clone().unwrap_or_default();
        let finished = Finished::new(&*self.program, world, &info, jiff::Timestamp::now());
        self.is_decided = true;
        self.take_checkpoint();
        finished
    }

    fn free_seats(&mut self, player: Option<PlayerId>) {
        let info = self.session.status().match_info.unwrap_or_default();
        for (seat, it) in (0..).map(Seat).zip(&info.seats) {
            if let Some(owner) = &it.owner
                && player.is_none_or(|player| player == owner.id)
            {
                self.session.request(Request::Moderate(Moderate::Free(seat)));
            }
        }
    }

    pub fn is_decided(&self) -> bool {
        self.is_decided
    }

    /// Finishes its records. After a failure its newest world is not to be trusted.
    pub fn close(self, has_failed: bool, log: &Log) {
        let mut world = None;
        if self.progress.has_begun && !has_failed {
            world = self.session.timeline().map(|it| it.world());
        }
        for line in self.records.close(world, &self.session.status()) {
            let titled = |text: String| format!("room {}: {text}", self.name);
            log.always(line.map(titled).map_err(titled));
        }
    }
}

#[test]
fn a_suspension_is_no_debt_and_slow_ticks_are() {
    let second = Duration::from_secs(1);
    let mut debt = Debt::default();
    debt.charge(Duration::ZERO, 3600 * second, second);
    assert!(debt.owed < second);
    for update in 0..30 {
        let began = (3600 + 3 * update) * second;
        debt.charge(began, began + 3 * second, second);
    }
    assert!(debt.owed > 5 * second);
}
