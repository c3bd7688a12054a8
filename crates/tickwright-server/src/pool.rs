//! The workers. Whichever is free runs the room that is due next, so a slow room holds up one alone.

use crate::error::Error;
use crate::event::Event;
use crate::room::{NextUpdate, Room, RoomContext, RoomFailure, RoomId, RoomMessage};
use crate::threads::{lock, spawn};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tickwright_net::parts::Incoming;
use tickwright_sim::catch_panic;
use tickwright_udp::Waker;
use tracing::warn;

/// The longest that an idle worker sleeps before it looks at the schedule again.
const MAX_SLEEP: Duration = Duration::from_secs(1);

pub struct Pool {
    pub context: RoomContext,
    schedule: Mutex<Schedule>,
    schedule_changed: Condvar,
    events: Sender<Event>,
    /// Wakes the main thread, so that it reads `events`.
    waker: Waker,
    /// Whether that has been done since it last began to read them.
    has_woken: AtomicBool,
}

#[derive(Default)]
struct Schedule {
    slots: BTreeMap<RoomId, Slot>,
    /// The rooms that wait for a worker, by when they are due.
    queue: BTreeSet<(Duration, RoomId)>,
    sleeping_workers: usize,
    is_stopped: bool,
}

#[derive(Default)]
struct Slot {
    /// `None` while it is being opened or run.
    room: Option<Box<Room>>,
    due: Duration,
    inbox: Vec<RoomMessage>,
    /// Whether a datagram brings its update forward. Otherwise those wait for its next tick.
    awaits_input: bool,
    /// While it is run: for how long the watchdog has seen that.
    running_for: Option<Duration>,
}

impl Slot {
    /// Whether the room should get this message at once, and not only when it is next due.
    fn is_urgent(&self, message: &RoomMessage) -> bool {
        match message {
            RoomMessage::FromPeer { incoming: Incoming::Quality(_), .. } => false,
            RoomMessage::FromPeer { incoming: Incoming::Datagram(_), .. } => self.awaits_input,
            _ => true,
        }
    }

    /// Takes the room back from a worker, and returns when it is due again.
    fn put_back(&mut self, room: Box<Room>, next: NextUpdate, now: Duration) -> Duration {
        self.room = Some(room);
        self.running_for = None;
        self.awaits_input = next.awaits_input;

        // Never before `now`, or it would overtake the rooms that have waited meanwhile.
        let has_urgent_message = self.inbox.iter().any(|message| self.is_urgent(message));
        if has_urgent_message { now } else { next.due.max(now) }
    }
}

impl Schedule {
    /// Returns whether the room is now the first that is due. One that is being opened or run is
    /// not queued.
    fn set_due(&mut self, id: RoomId, due: Duration) -> bool {
        let Some(slot) = self.slots.get_mut(&id) else { return false };
        if slot.room.is_none() {
            return false;
        }

        self.queue.remove(&(slot.due, id));
        slot.due = due;
        self.queue.insert((due, id));
        self.queue.first() == Some(&(due, id))
    }
}

impl Pool {
    pub fn new(context: RoomContext, events: Sender<Event>, waker: Waker) -> Arc<Self> {
        Arc::new(Self {
            context,
            schedule: Mutex::default(),
            schedule_changed: Condvar::new(),
            events,
            waker,
            has_woken: AtomicBool::new(false),
        })
    }

    pub fn spawn_worker(self: &Arc<Self>) -> Result<(), Error> {
        let pool = self.clone();
        spawn("worker", move || pool.run_worker())?;
        Ok(())
    }

    /// Tells the workers to end, and does not wait for them.
    pub fn stop(&self) {
        lock(&self.schedule).is_stopped = true;
        self.schedule_changed.notify_all();
    }

    /// Makes a slot for a room that is about to be opened, which keeps its messages meanwhile.
    pub fn reserve(&self, id: RoomId) {
        lock(&self.schedule).slots.insert(id, Slot::default());
    }

    /// Puts a room that has been opened in its slot, where it is due at once.
    pub fn install(&self, id: RoomId, room: Room) {
        let mut schedule = lock(&self.schedule);
        let Some(slot) = schedule.slots.get_mut(&id) else {
            self.report(Event::RoomEnded { id, room: None, failure: None });
            return;
        };

        slot.room = Some(Box::new(room));
        schedule.set_due(id, self.context.epoch.elapsed());
        self.schedule_changed.notify_one();
    }

    /// Frees the slot of a room that could not be opened.
    pub fn cancel(&self, id: RoomId, failure: RoomFailure) {
        let mut schedule = lock(&self.schedule);
        schedule.slots.remove(&id);
        self.report(Event::RoomEnded { id, room: None, failure: Some(failure) });
    }

    /// Puts each message in its room's inbox.
    pub fn deliver(&self, now: Duration, messages: impl Iterator<Item = (RoomId, RoomMessage)>) {
        let mut schedule = lock(&self.schedule);
        for (id, message) in messages {
            let Some(slot) = schedule.slots.get_mut(&id) else { continue };
            let should_run_sooner = slot.is_urgent(&message) && slot.due > now;
            slot.inbox.push(message);

            if should_run_sooner {
                let is_first = schedule.set_due(id, now);
                if is_first {
                    self.schedule_changed.notify_one();
                }
            }
        }
    }

    /// The watchdog, to be called every `interval`. It gives up each room whose update has run for
    /// too long, and starts a worker in place of that room's, since a thread cannot be stopped.
    pub fn abandon_hung_rooms(self: &Arc<Self>, interval: Duration) {
        for id in self.remove_hung_slots(interval) {
            self.context.metrics.stuck_threads.inc();
            self.report(Event::RoomEnded { id, room: None, failure: Some(RoomFailure::Hung) });
            if let Err(error) = self.spawn_worker() {
                warn!("{error}");
            }
        }
    }

    fn remove_hung_slots(&self, interval: Duration) -> Vec<RoomId> {
        let mut schedule = lock(&self.schedule);
        let mut hung = Vec::new();
        for (id, slot) in &mut schedule.slots {
            let Some(running_for) = &mut slot.running_for else { continue };
            *running_for += interval;
            if *running_for > self.context.overrun {
                hung.push(*id);
            }
        }

        for id in &hung {
            schedule.slots.remove(id);
        }
        hung
    }

    /// Sends an event to the main thread, and wakes it.
    pub fn report(&self, event: Event) {
        let _ = self.events.send(event);
        self.wake_main_thread();
    }

    fn wake_main_thread(&self) {
        if !self.has_woken.swap(true, Ordering::AcqRel) {
            self.waker.wake();
        }
    }

    /// The main thread calls this before it reads the events, so that any later one wakes it.
    pub fn rearm_waker(&self) {
        self.has_woken.swap(false, Ordering::AcqRel);
    }

    fn run_worker(&self) {
        let mut inbox = Vec::new();
        let mut room_events = Vec::new();
        while let Some((id, mut room)) = self.take_due_room(&mut inbox) {
            let result =
                match catch_panic(|| room.update(&self.context, &mut inbox, &mut room_events)) {
                    Ok(result) => result,
                    Err(message) => Err(RoomFailure::Panicked(message)),
                };
            if result.is_err() {
                // If this panics too, there is the checkpoint of a second ago.
                let _ = catch_panic(|| room.take_checkpoint());
            }

            let mut schedule = lock(&self.schedule);
            let Some(slot) = schedule.slots.get_mut(&id) else {
                // The watchdog has given the room up, and another worker has taken our place.
                self.context.metrics.stuck_threads.dec();
                return;
            };

            // The lock keeps other workers from running the room until its events have been sent,
            // so that they stay in order.
            let mut has_sent_events = !room_events.is_empty();
            for event in room_events.drain(..) {
                let _ = self.events.send(Event::Room { id, event });
            }
            if let Ok(Some(next)) = result {
                let due = slot.put_back(room, next, self.context.epoch.elapsed());
                schedule.set_due(id, due);
            } else {
                schedule.slots.remove(&id);
                let failure = result.err();
                let _ = self.events.send(Event::RoomEnded { id, room: Some(room), failure });
                has_sent_events = true;
            }
            drop(schedule);

            if has_sent_events {
                self.wake_main_thread();
            }
        }
    }

    /// Waits for a room to be due, takes it out of its slot, and swaps its messages into `inbox`.
    /// Returns `None` once the pool has been stopped.
    fn take_due_room(&self, inbox: &mut Vec<RoomMessage>) -> Option<(RoomId, Box<Room>)> {
        let mut schedule = self.wait_until_due()?;
        let (_due, id) = schedule.queue.pop_first()?;
        // The other workers may be asleep for longer than the next room can wait.
        if schedule.sleeping_workers > 0 && !schedule.queue.is_empty() {
            self.schedule_changed.notify_one();
        }

        let slot = schedule.slots.get_mut(&id)?;
        slot.running_for = Some(Duration::ZERO);
        std::mem::swap(inbox, &mut slot.inbox);
        Some((id, slot.room.take()?))
    }

    /// Returns the schedule once its first room is due, or `None` once the pool has been stopped.
    fn wait_until_due(&self) -> Option<MutexGuard<'_, Schedule>> {
        let mut schedule = lock(&self.schedule);
        while !schedule.is_stopped {
            let wait = match schedule.queue.first() {
                Some((due, _id)) => due.saturating_sub(self.context.epoch.elapsed()),
                None => MAX_SLEEP,
            };
            if wait.is_zero() {
                return Some(schedule);
            }

            schedule.sleeping_workers += 1;
            let woken = self.schedule_changed.wait_timeout(schedule, wait.min(MAX_SLEEP));
            let (relocked, _timed_out) = woken.unwrap_or_else(PoisonError::into_inner);
            schedule = relocked;
            schedule.sleeping_workers -= 1;
        }
        None
    }
}
