//! A match running on a thread of its own, and the copies of its state that the window draws.

use crate::Error;
use crate::run::{Audience, Match, Summary};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Instant;
use tickwright_net::{Notice, PresentedCue, Request, Session, Status};
use tickwright_sim::{Program, World};

/// News beyond this is dropped while the window is not looking.
const NOTICE_LIMIT: usize = 200;

/// The match as of its last update.
#[derive(Default)]
pub struct Snapshot {
    /// The tick before the newest, and the newest.
    pub worlds: Option<[World; 2]>,
    /// The code that those belong to.
    pub program: Option<Arc<dyn Program>>,
    pub cues: Vec<PresentedCue>,
    pub status: Status,
    /// When the newest tick was due.
    pub ticked_at: Option<Instant>,
    /// The number of the last reading of the devices that a tick has used.
    pub used_reading: u64,
    pub notices: Vec<Notice>,
    /// Whether `worlds` and `cues` are newer than the window's.
    fresh: bool,
}

enum Errand {
    /// With the number of the reading of the devices that it came from.
    Request(Request, Option<u64>),
    FetchConfirmed(Sender<World>),
}

pub struct Link {
    requests: Sender<Errand>,
    waker: mio::Waker,
    shared: Arc<Mutex<Snapshot>>,
    thread: Option<JoinHandle<Summary>>,
}

/// The match thread's end.
struct Publisher {
    requests: Receiver<Errand>,
    shared: Arc<Mutex<Snapshot>>,
    last_reading: u64,
    /// The tick and the timeline's version when the worlds were last copied.
    published: Option<(u64, u64)>,
}

fn lock(shared: &Mutex<Snapshot>) -> MutexGuard<'_, Snapshot> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Link {
    pub fn start(game: Match) -> Result<Self, Error> {
        let (requests, receiver) = channel();
        let shared = Arc::<Mutex<Snapshot>>::default();
        let waker = game.waker()?;
        let mut publisher = Publisher {
            requests: receiver,
            shared: shared.clone(),
            last_reading: 0,
            published: None,
        };
        let thread = std::thread::Builder::new()
            .name("match".into())
            .spawn(move || game.run(&mut publisher));
        Ok(Self {
            requests,
            waker,
            shared,
            thread: Some(thread.map_err(|why| Error::about("cannot start the match", why))?),
        })
    }

    /// `reading` is the number of the reading of the devices that it came from.
    pub fn request(&self, request: Request, reading: Option<u64>) {
        // Both fail only when the match is over. Orders are not due before the next tick anyway.
        let _ = self.requests.send(Errand::Request(request, reading));
        if reading.is_none() {
            let _ = self.waker.wake();
        }
    }

    /// Brings `ours` up to date, adding to its notices.
    pub fn read(&self, ours: &mut Snapshot) {
        let mut theirs = lock(&self.shared);
        if std::mem::take(&mut theirs.fresh) {
            std::mem::swap(&mut ours.worlds, &mut theirs.worlds);
            std::mem::swap(&mut ours.cues, &mut theirs.cues);
            ours.program = theirs.program.take();
        }
        ours.status.clone_from(&theirs.status);
        ours.ticked_at = theirs.ticked_at;
        ours.used_reading = theirs.used_reading;
        ours.notices.append(&mut theirs.notices);
    }

    /// A copy of the world at the last confirmed tick. What the window draws may be a guess.
    pub fn confirmed_world(&self) -> Option<World> {
        let (answer, answered) = channel();
        self.requests.send(Errand::FetchConfirmed(answer)).ok()?;
        let _ = self.waker.wake();
        answered.recv().ok()
    }

    pub fn is_over(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Leaves the match and waits for its files and goodbyes. Only the first call has a summary.
    pub fn finish(&mut self) -> Option<Summary> {
        self.request(Request::Leave, None);
        self.thread.take()?.join().ok()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.finish();
    }
}

impl Audience for Publisher {
    fn instruct(&mut self, session: &mut Session) {
        for errand in self.requests.try_iter() {
            match errand {
                Errand::Request(request, reading) => {
                    self.last_reading = reading.unwrap_or(self.last_reading);
                    session.request(request);
                }
                Errand::FetchConfirmed(answer) => {
                    if let Some(world) = session.confirmed_world() {
                        _ = answer.send(world.clone());
                    }
                }
            }
        }
    }

    fn observe(
        &mut self,
        session: &Session,
        status: &Status,
        notices: &mut Vec<Notice>,
        epoch: Instant,
    ) {
        let mut shared = lock(&self.shared);
        if status.counters.inputs_taken != shared.status.counters.inputs_taken {
            shared.used_reading = self.last_reading;
        }
        shared.status.clone_from(status);
        shared.ticked_at = Some(epoch + status.ticked_at);
        let room = NOTICE_LIMIT.saturating_sub(shared.notices.len());
        shared.notices.extend(notices.drain(..).take(room));

        let Some(timeline) = session.shown() else { return };
        // At the end, a guess beyond the last tick is of no interest.
        let is_over = status.phase > tickwright_net::Phase::Playing;
        let last = if is_over { timeline.at(status.confirmed) } else { None };
        let newest = last.unwrap_or(timeline.world());
        let version = Some((newest.tick().0, timeline.version()));
        if std::mem::replace(&mut self.published, version) != version {
            let before = timeline.at(newest.tick() - 1).unwrap_or(newest);
            match &mut shared.worlds {
                Some(worlds) => worlds
                    .iter_mut()
                    .zip([before, newest])
                    .for_each(|(copy, world)| copy.clone_from(world)),
                empty => *empty = Some([before.clone(), newest.clone()]),
            }
            shared.cues.clear();
            shared.cues.extend(timeline.cues());
            shared.program = Some(timeline.program().clone());
            shared.fresh = true;
        }
    }
}
