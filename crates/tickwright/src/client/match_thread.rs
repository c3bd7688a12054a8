//! A match running on a thread of its own, and the copies of its state that the window draws.
//!
//! The state is double-buffered. The match's thread copies the worlds into a shared
//! [`RenderState`], and the window swaps those for its own, so no tick allocates a world.

use super::match_runner::MatchRunner;
use crate::driver::{Driver, Frontend};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tickwright_net::{Fingerprint, Notice, Phase, PresentedCue, Request, Status, Timeline};
use tickwright_runtime::{Error, Invite, Match, Summary};
use tickwright_sim::{Intent, Program, Tick, World};
use web_time::Instant;

/// Notices beyond this many are dropped while the window is not looking.
const NOTICE_LIMIT: usize = 200;

/// The match as of its last poll.
#[derive(Default)]
pub struct RenderState {
    /// `None` until the match has a world.
    pub worlds: Option<WorldPair>,
    /// The code that the worlds belong to.
    pub program: Option<Arc<dyn Program>>,
    pub cues: Vec<PresentedCue>,
    pub status: Status,
    /// What a friend would join the match by, while we host it.
    pub invite: Option<Invite>,
    /// The key that the host has shown, if it was refused for being known by another.
    pub refused_key: Option<Fingerprint>,
    /// When the newest tick was due.
    pub ticked_at: Option<Instant>,
    /// The number of the last reading of the devices that a tick has used.
    pub used_reading: u64,
    pub notices: Vec<Notice>,
    /// The matches that have ended while the session goes on.
    pub summaries: Vec<Summary>,
    /// Whether `worlds`, `program` and `cues` are newer than the window's.
    has_new_worlds: bool,
}

/// The two ticks that a frame interpolates between.
pub struct WorldPair {
    pub previous: World,
    pub newest: World,
    /// The session's [`Status::round`] that both are of.
    pub round: u32,
}

/// From the window to the match's thread.
enum WindowRequest {
    Session(Request),
    /// Each player's, with the number of the reading of the devices that they came from.
    Orders {
        intents: Vec<Intent>,
        reading: u64,
    },
    /// Asks for a copy of the confirmed world.
    ConfirmedWorld {
        reply: Sender<World>,
    },
}

/// The window's end. Dropping it leaves the match.
pub struct MatchThread {
    requests: Sender<WindowRequest>,
    shared: Arc<Mutex<RenderState>>,
    runner: MatchRunner,
}

impl MatchThread {
    pub fn start(driver: Driver) -> Result<Self, Error> {
        let (requests, receiver) = channel();
        let shared = Arc::new(Mutex::new(RenderState::default()));
        let publisher =
            Publisher { requests: receiver, shared: shared.clone(), last_reading: 0, copied: None };

        Ok(Self { requests, shared, runner: MatchRunner::start(driver, publisher)? })
    }

    fn send(&self, request: WindowRequest) {
        // It fails only when the match is over.
        let _ = self.requests.send(request);
    }

    /// Has the match take a request at once.
    pub fn request(&self, request: Request) {
        self.send(WindowRequest::Session(request));
        self.runner.wake();
    }

    /// Sends the orders that came from this reading of the devices. They are not due before the
    /// next tick, so the thread sleeps on.
    pub fn send_orders(&self, intents: Vec<Intent>, reading: u64) {
        self.send(WindowRequest::Orders { intents, reading });
    }

    /// Waits for a copy of the world at the last confirmed tick. What the window draws may be a
    /// prediction.
    pub fn confirmed_world(&self) -> Option<World> {
        let (reply, replies) = channel();
        self.send(WindowRequest::ConfirmedWorld { reply });
        self.runner.hurry();
        replies.recv().ok()
    }

    /// Brings the window's copy up to date, adding to its notices and summaries. Returns whether it
    /// has new worlds.
    pub fn read_into(&self, copy: &mut RenderState) -> bool {
        let mut shared = lock(&self.shared);
        let has_new_worlds = std::mem::take(&mut shared.has_new_worlds);
        if has_new_worlds {
            std::mem::swap(&mut copy.worlds, &mut shared.worlds);
            std::mem::swap(&mut copy.cues, &mut shared.cues);
            copy.program = shared.program.take();
        }
        copy.status.clone_from(&shared.status);
        copy.invite.clone_from(&shared.invite);
        copy.refused_key = shared.refused_key;
        copy.ticked_at = shared.ticked_at;
        copy.used_reading = shared.used_reading;
        copy.notices.append(&mut shared.notices);
        copy.summaries.append(&mut shared.summaries);
        has_new_worlds
    }

    pub fn is_finished(&self) -> bool {
        self.runner.is_finished()
    }

    /// Leaves the match and waits for its files and goodbyes. Only the first call has a summary.
    pub fn finish(&mut self) -> Option<Summary> {
        // Not `Match::quit`, after which a signal that is closing the window would save nothing.
        self.request(Request::Leave);
        self.runner.finish()
    }
}

impl Drop for MatchThread {
    fn drop(&mut self) {
        self.finish();
    }
}

/// The end on the match's thread.
struct Publisher {
    requests: Receiver<WindowRequest>,
    shared: Arc<Mutex<RenderState>>,
    /// The number of the reading of the devices that the last orders came from.
    last_reading: u64,
    /// The world that was last copied.
    copied: Option<WorldVersion>,
}

/// A rollback or an edit gives the same tick another world, and the timeline another version.
#[derive(Clone, Copy, PartialEq)]
struct WorldVersion {
    round: u32,
    tick: Tick,
    timeline: u64,
}

impl Frontend for Publisher {
    fn before_poll(&mut self, game: &mut Match) {
        for request in self.requests.try_iter() {
            match request {
                WindowRequest::Session(request) => game.request(request),
                WindowRequest::Orders { intents, reading } => {
                    self.last_reading = reading;
                    for (player, intent) in intents.into_iter().enumerate() {
                        game.request(Request::Orders(player, intent));
                    }
                }
                WindowRequest::ConfirmedWorld { reply } => {
                    if let Some(world) = game.session().confirmed_world() {
                        let _ = reply.send(world.clone());
                    }
                }
            }
        }
    }

    fn after_poll(&mut self, game: &mut Match, status: &Status, epoch: Instant) {
        let mut shared = lock(&self.shared);
        if status.counters.inputs_taken != shared.status.counters.inputs_taken {
            shared.used_reading = self.last_reading;
        }
        shared.status.clone_from(status);
        shared.invite.clone_from(&game.invite);
        if let Some(tickwright_net::Error::HostChanged { found, .. }) = game.session().failure() {
            shared.refused_key = Some(*found);
        }
        shared.ticked_at = Some(epoch + status.ticked_at);
        let room = NOTICE_LIMIT.saturating_sub(shared.notices.len());
        shared.notices.extend(game.notices().drain(..).take(room));
        shared.summaries.extend(game.take_summaries());

        let Some(timeline) = game.session().shown() else { return };
        let newest = world_to_show(timeline, status);
        let version =
            WorldVersion { round: status.round, tick: newest.tick(), timeline: timeline.version() };
        if self.copied != Some(version) {
            self.copied = Some(version);
            shared.copy_worlds(timeline, newest, status.round);
        }
    }
}

fn world_to_show<'a>(timeline: &'a Timeline, status: &Status) -> &'a World {
    // At the end, a prediction beyond the last tick is of no interest.
    if status.phase > Phase::Playing
        && let Some(last) = timeline.at(status.confirmed)
    {
        return last;
    }
    timeline.world()
}

impl RenderState {
    fn copy_worlds(&mut self, timeline: &Timeline, newest: &World, round: u32) {
        // Nothing glides from where it was in another level.
        let previous = match timeline.at(newest.tick() - 1) {
            Some(previous) if previous.level().number == newest.level().number => previous,
            _ => newest,
        };
        if let Some(worlds) = &mut self.worlds {
            worlds.previous.clone_from(previous);
            worlds.newest.clone_from(newest);
            worlds.round = round;
        } else {
            self.worlds =
                Some(WorldPair { previous: previous.clone(), newest: newest.clone(), round });
        }

        self.cues.clear();
        self.cues.extend(timeline.cues());
        self.program = Some(timeline.program().clone());
        self.has_new_worlds = true;
    }
}

fn lock(shared: &Mutex<RenderState>) -> MutexGuard<'_, RenderState> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
