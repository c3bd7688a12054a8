//! One match, as a worker runs it.

use crate::{Finished, Opened, Records, lock, log::Log, metrics::Metrics};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tickwright_net::parts::{Incoming, Outgoing, PeerId};
use tickwright_net::{Confirmed, Error, Notice, Observer, Phase, Request, Session, TICK};
use tickwright_sim::{Line, Occupant, Program, Tick, World};

/// The share of one worker that a room may take for any length of time.
const SHARE: f64 = 0.8;
/// How often a room says how it stands, if only its tick has changed.
const REPORT_TICKS: u64 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoomId(pub u64);

pub enum Mail {
    /// With when it arrived.
    From(Duration, PeerId, Incoming),
    Request(Request),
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
    Decided(String, Box<Finished>),
    /// With the room unless it never opened, and with what went wrong.
    Ended(RoomId, Option<Box<Room>>, Option<String>),
}

pub struct Room {
    name: String,
    program: Arc<dyn Program>,
    session: Session,
    records: Box<dyn Records>,
    standing: Standing,
    /// The last tick and the count of desyncs that the metrics have.
    counted: (Tick, u64),
    has_begun: bool,
    is_decided: bool,
    /// Time taken beyond its share, and when that was reckoned.
    debt: (Duration, Duration),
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
    has_begun: &'a mut bool,
    log: &'a Log,
}

impl Observer for Listener<'_> {
    fn anchored(&mut self, world: &World) -> Result<(), Error> {
        *self.has_begun = true;
        self.records.anchored(world)
    }

    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), Error> {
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
    ) -> Result<Self, Error> {
        (options.online, options.password) = (true, None);
        let counted = (world.tick(), 0);
        let (session, standing, debt) = (
            Session::room(program.clone(), world, options)?,
            Standing::default(),
            Default::default(),
        );
        Ok(Self {
            name,
            program,
            session,
            records,
            standing,
            counted,
            has_begun: false,
            is_decided: false,
            debt,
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
            }
        }
        let Self { name, records, has_begun, session, .. } = self;
        session.update(
            began,
            &mut Listener { name, records: &mut **records, has_begun, log: &commons.log },
        );
        if let Some(failure) = session.failure() {
            return Err(failure.to_string());
        }
        events.extend(Some(session.take_outgoing()).filter(|it| !it.is_empty()).map(Event::Send));
        let (status, now) = (session.status(), commons.epoch.elapsed());

        let (tick, desyncs) =
            std::mem::replace(&mut self.counted, (status.confirmed, status.counters.desyncs));
        let (ticks, mut metrics) = (status.confirmed.since(tick) as u32, lock(&commons.metrics));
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
        if std::mem::replace(&mut self.standing, standing) != standing {
            events.push(Event::Stands(id, standing));
        }
        if let Some(world) = self
            .session
            .timeline()
            .map(|it| it.world())
            .filter(|it| it.outcome().is_some() && self.has_begun && !self.is_decided)
        {
            self.is_decided = true;
            let finished = Finished::of(&*self.program, world, jiff::Timestamp::now());
            events.extend(finished.map(|it| Event::Decided(self.name.clone(), Box::new(it))));
        }

        let earned = (now - self.debt.1).mul_f64(SHARE);
        self.debt = ((self.debt.0 + (now - began)).saturating_sub(earned), now);
        if self.debt.0 > commons.overrun {
            return Err("its ticks take too long".into());
        }
        Ok((status.phase != Phase::Done)
            .then(|| (self.session.wake(), self.session.awaits_input())))
    }

    pub fn is_decided(&self) -> bool {
        self.is_decided
    }

    /// Finishes its files. After a failure its world is not to be trusted.
    pub fn close(self, has_failed: bool, is_draining: bool, log: &Log) {
        let world =
            self.session.timeline().map(|it| it.world()).filter(|_| self.has_begun && !has_failed);
        for line in
            self.records.close(world, &self.session.status(), is_draining && !self.is_decided)
        {
            let titled = |text: String| format!("room {}: {text}", self.name);
            log.always(line.map(titled).map_err(titled));
        }
    }
}
