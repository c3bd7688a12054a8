//! The workers. Whichever is free runs the room that is due next, so a slow room holds up one alone.

use crate::room::{Commons, Event, Mail, Room, RoomId};
use crate::{Error, lock};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;
use tickwright_net::parts::Incoming;
use tickwright_sim::caught;

pub struct Pool {
    pub commons: Commons,
    schedule: Mutex<Schedule>,
    stirred: Condvar,
    events: Sender<Event>,
    waker: mio::Waker,
}

#[derive(Default)]
struct Schedule {
    slots: BTreeMap<RoomId, Slot>,
    due: BTreeSet<(Duration, RoomId)>,
    is_stopped: bool,
}

#[derive(Default)]
struct Slot {
    /// `None` while it is being opened or run.
    room: Option<Box<Room>>,
    due: Duration,
    mail: Vec<Mail>,
    /// Whether a datagram brings it forward. Otherwise those wait for its next tick.
    is_eager: bool,
    /// While it is run: for how long the watchdog has seen that.
    running: Option<Duration>,
}

fn is_urgent(mail: &Mail, is_eager: bool) -> bool {
    match mail {
        Mail::From(_, _, Incoming::Quality(_)) => false,
        Mail::From(_, _, Incoming::Datagram(_)) => is_eager,
        _ => true,
    }
}

impl Schedule {
    /// Returns whether it is now the first that is due.
    fn set_due(&mut self, id: RoomId, due: Duration) -> bool {
        let Some(slot) = self.slots.get_mut(&id).filter(|slot| slot.room.is_some()) else {
            return false;
        };
        self.due.remove(&(std::mem::replace(&mut slot.due, due), id));
        self.due.insert((due, id));
        self.due.first() == Some(&(due, id))
    }
}

impl Pool {
    pub fn new(commons: Commons, events: Sender<Event>, waker: mio::Waker) -> Arc<Self> {
        let schedule = Mutex::default();
        Arc::new(Self { commons, schedule, stirred: Condvar::new(), events, waker })
    }

    pub fn start(self: &Arc<Self>, workers: usize) -> Result<(), Error> {
        (0..workers).try_for_each(|_| self.hire())
    }

    fn hire(self: &Arc<Self>) -> Result<(), Error> {
        let pool = self.clone();
        crate::spawn("worker", move || pool.work()).map(drop)
    }

    pub fn stop(&self) {
        lock(&self.schedule).is_stopped = true;
        self.stirred.notify_all();
    }

    /// Keeps the mail of a room that is about to be opened.
    pub fn reserve(&self, id: RoomId) {
        lock(&self.schedule).slots.insert(id, Slot::default());
    }

    pub fn install(&self, id: RoomId, room: Result<Room, String>) {
        let mut schedule = lock(&self.schedule);
        match (room, schedule.slots.get_mut(&id)) {
            (Ok(room), Some(slot)) => {
                slot.room = Some(Box::new(room));
                schedule.set_due(id, self.commons.epoch.elapsed());
                self.stirred.notify_one();
            }
            (room, _) => {
                schedule.slots.remove(&id);
                self.report(Event::Ended(id, None, room.err()));
            }
        }
    }

    pub fn post(&self, now: Duration, all: impl Iterator<Item = (RoomId, Mail)>) {
        let mut schedule = lock(&self.schedule);
        for (id, mail) in all {
            let Some(slot) = schedule.slots.get_mut(&id) else { continue };
            let hurries = is_urgent(&mail, slot.is_eager) && slot.due > now;
            slot.mail.push(mail);
            if hurries && schedule.set_due(id, now) {
                self.stirred.notify_one();
            }
        }
    }

    /// Gives up each room that has been run for too long at once, and hires a worker in place of
    /// its own, since a thread cannot be stopped. Call it every `interval`.
    pub fn watch(self: &Arc<Self>, interval: Duration) {
        let is_stuck = |_: &RoomId, slot: &mut Slot| {
            slot.running = slot.running.map(|time| time + interval);
            slot.running > Some(self.commons.overrun)
        };
        let stuck: Vec<_> =
            lock(&self.schedule).slots.extract_if(.., is_stuck).map(|(id, _)| id).collect();
        for id in stuck {
            lock(&self.commons.metrics).stuck[0] += 1;
            self.report(Event::Ended(id, None, Some("one of its ticks does not end".into())));
            self.hire().unwrap_or_else(|error| self.commons.log.always(Err(error.to_string())));
        }
    }

    pub fn report(&self, event: Event) {
        let _ = (self.events.send(event), self.waker.wake());
    }

    /// Waits for a room to be due, and takes it and its mail.
    fn take(&self, mail: &mut Vec<Mail>) -> Option<(RoomId, Box<Room>)> {
        let mut schedule = lock(&self.schedule);
        while !schedule.is_stopped {
            let wait = schedule
                .due
                .first()
                .map_or(Duration::MAX, |(due, _)| due.saturating_sub(self.commons.epoch.elapsed()));
            if !wait.is_zero() {
                let woken = self.stirred.wait_timeout(schedule, wait.min(Duration::from_secs(1)));
                schedule = woken.unwrap_or_else(PoisonError::into_inner).0;
                continue;
            }
            let (_, id) = schedule.due.pop_first()?;
            // The others may be asleep for longer than the next room can wait.
            if !schedule.due.is_empty() {
                self.stirred.notify_one();
            }
            let slot = schedule.slots.get_mut(&id)?;
            slot.running = Some(Duration::ZERO);
            std::mem::swap(mail, &mut slot.mail);
            return Some((id, slot.room.take()?));
        }
        None
    }

    fn work(&self) {
        let mut mail = Vec::new();
        let mut events = Vec::new();
        while let Some((id, mut room)) = self.take(&mut mail) {
            let ran = caught(|| room.run(id, &mut mail, &self.commons, &mut events));
            let ran = ran.unwrap_or_else(|why| Err(format!("it panicked: {why}")));
            if ran.is_err() {
                // If this panics too, there is the checkpoint of a second ago.
                let _ = caught(|| room.take_checkpoint());
            }
            let mut schedule = lock(&self.schedule);
            let Some(slot) = schedule.slots.get_mut(&id) else {
                // It was given up for stuck, and another has this worker's place.
                return lock(&self.commons.metrics).stuck[0] -= 1;
            };
            match ran {
                Ok(Some((due, is_eager))) => {
                    let hurries = slot.mail.iter().any(|mail| is_urgent(mail, is_eager));
                    slot.room = Some(room);
                    slot.running = None;
                    slot.is_eager = is_eager;
                    // Not before those that have waited meanwhile.
                    let now = self.commons.epoch.elapsed();
                    schedule.set_due(id, if hurries { now } else { due.max(now) });
                }
                ended => {
                    schedule.slots.remove(&id);
                    events.push(Event::Ended(id, Some(room), ended.err()));
                }
            }
            // Before another worker can run it, so that its messages stay in order.
            let any = !events.is_empty();
            events.drain(..).for_each(|event| _ = self.events.send(event));
            drop(schedule);
            let _ = any.then(|| self.waker.wake());
        }
    }
}
