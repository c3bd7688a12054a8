//! A running match as the window shows it: interpolated worlds, live cues and a log.

use super::join_attempt::JoinAttempt;
use super::match_thread::{MatchThread, RenderState};
use crate::driver::Driver;
use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use tickwright_net::{
    CodeState, Fingerprint, Notice, Phase, PresentedCue, Request, RoomRequest, Status, TICK,
};
use tickwright_runtime::{Error, Invite, Launcher, Summary};
use tickwright_sim::{
    Camera, Intent, LiveCue, Presenter, Program, TICK_SECONDS, Tick, Vec2, View, World,
};
use web_time::Instant;

const LOG_LINES: usize = 8;
/// A cue is dropped from the view at this age, in seconds.
const CUE_LIFETIME: f32 = 4.0;
/// The most seconds that the game is told have passed between two frames.
const LONGEST_FRAME: f32 = 0.25;
/// How often the match is told that its world is still being inspected.
const INSPECTION_INTERVAL: Duration = Duration::from_secs(1);

pub struct LiveMatch {
    thread: MatchThread,
    state: RenderState,
    /// The code that the shown world belongs to.
    pub program: Arc<dyn Program>,
    presenter: Box<dyn Presenter>,
    /// That of the last frame in which the game drew anything.
    last_camera: Option<Camera>,
    /// Whether new code has come since that frame, and so is offered its camera.
    has_new_presenter: bool,
    cues: Vec<LiveCue>,
    unknown_labels: Mutex<BTreeSet<String>>,
    /// How far the frame is from the previous tick to the newest, from 0 to 1.
    blend: f32,
    seconds_since_last_frame: f32,
    seconds_since_end: f32,
    inspected_at: Option<Instant>,
    /// Chat and news, oldest first.
    pub log: VecDeque<LogEntry>,
    /// What the player filled in, if they came by the join screen.
    pub attempt: Option<JoinAttempt>,
    /// What a guest has to know, for the page to join again after a reload.
    #[cfg(target_family = "wasm")]
    pub password: Option<String>,
    /// Set once the match is over.
    pub summary: Option<Summary>,
}

pub struct LogEntry {
    pub arrived_at: Instant,
    pub notice: Notice,
}

impl LiveMatch {
    /// Runs the match on a thread of its own. `program` is the code that it starts with.
    pub fn start(program: &Arc<dyn Program>, driver: Driver) -> Result<Self, Error> {
        Ok(Self {
            #[cfg(target_family = "wasm")]
            password: driver.password.clone(),
            thread: MatchThread::start(driver)?,
            state: RenderState::default(),
            program: program.clone(),
            presenter: program.presenter(),
            last_camera: None,
            has_new_presenter: false,
            cues: Vec::new(),
            unknown_labels: Mutex::default(),
            blend: 1.0,
            seconds_since_last_frame: 0.0,
            seconds_since_end: 0.0,
            inspected_at: None,
            log: VecDeque::new(),
            attempt: None,
            summary: None,
        })
    }

    /// Notes that a frame is being built, `seconds` after the last.
    pub fn begin_frame(&mut self, seconds: f32) {
        self.seconds_since_last_frame =
            if self.world().is_some() { seconds.min(LONGEST_FRAME) } else { 0.0 };
        // Smoke clears although no more ticks come.
        if self.status().phase > Phase::Playing {
            self.seconds_since_end += self.seconds_since_last_frame;
        }
    }

    /// Catches up with the match as it is at `now`.
    pub fn update(&mut self, now: Instant) {
        if self.summary.is_none() && self.thread.is_finished() {
            self.summary = self.thread.finish();
        }
        self.thread.read_into(&mut self.state);

        if let Some(program) = self.state.program.take()
            && !Arc::ptr_eq(&program, &self.program)
        {
            self.presenter = program.presenter();
            self.program = program;
            self.has_new_presenter = true;
        }

        for notice in self.state.notices.drain(..) {
            self.log.push_back(LogEntry { arrived_at: now, notice });
        }
        while self.log.len() > LOG_LINES {
            self.log.pop_front();
        }

        let Some(tick) = self.world().map(World::tick) else { return };
        self.blend = self.blend_at(now);
        let ticks_later = self.blend + self.seconds_since_end / TICK_SECONDS;
        self.cues.clear();
        self.cues.extend(live_cues(&self.state.cues, tick, ticks_later));
    }

    fn blend_at(&self, now: Instant) -> f32 {
        let status = self.status();
        if status.phase != Phase::Playing || status.paused {
            return 1.0;
        }
        let ticks_since_newest = match self.state.ticked_at {
            Some(ticked_at) => now.saturating_duration_since(ticked_at).div_duration_f32(TICK),
            None => 1.0,
        };
        let speed = status.playhead.map_or(1.0, |playhead| playhead.speed);
        (ticks_since_newest * speed).min(1.0)
    }

    pub fn status(&self) -> &Status {
        &self.state.status
    }

    /// What a friend would join the match by, while we host it.
    pub fn invite(&self) -> Option<&Invite> {
        self.state.invite.as_ref()
    }

    /// The match's code, with its room if it is on a server, and its relay unless that is the game's.
    pub fn invite_by_code(&self, launcher: &Launcher) -> Option<Invite> {
        let CodeState::Open(code) = self.status().code else { return None };
        let mut invite = Invite { code: Some(code), ..Invite::default() };
        let own_relay = launcher.settings.current.network.relay.trim();
        if !own_relay.is_empty() {
            invite.relay = Some(own_relay.into());
        } else if launcher.last_joined.invite.code == Some(code) {
            invite.relay.clone_from(&launcher.last_joined.invite.relay);
        }
        if !self.status().is_host
            && let Some(room) = launcher.last_joined.invite.room.room()
        {
            invite.room = RoomRequest::Join(room.into());
        }
        Some(invite)
    }

    /// The key that the host has shown, if it was refused for being known by another.
    pub fn refused_key(&self) -> Option<Fingerprint> {
        self.state.refused_key
    }

    /// The newest world that is shown, which may be a prediction.
    pub fn world(&self) -> Option<&World> {
        self.state.worlds.as_ref().map(|worlds| &worlds.newest)
    }

    /// The cues of the last few seconds, oldest first.
    pub fn cues(&self) -> &[LiveCue] {
        &self.cues
    }

    /// Waits for a copy of the world at the last confirmed tick.
    pub fn confirmed_world(&self) -> Option<World> {
        self.thread.confirmed_world()
    }

    /// What the game is given for the present frame, and its code that takes it. `None` until there
    /// is a world.
    pub fn view<'a>(
        &'a mut self,
        viewport: Vec2,
        labels: &'a [(&'static str, String)],
    ) -> Option<(View<'a>, &'a mut dyn Presenter)> {
        let worlds = self.state.worlds.as_ref()?;
        let mut view = View::new(&worlds.newest, viewport);
        view.before = &worlds.previous;
        view.blend = self.blend;
        view.elapsed = self.seconds_since_last_frame;
        view.seat = self.state.status.seat;
        view.cues = &self.cues;
        view.labels = labels;
        view.unknown_labels = Some(&self.unknown_labels);
        if self.has_new_presenter {
            view.inherited_camera = self.last_camera;
        }
        Some((view, &mut *self.presenter))
    }

    /// Notes where the game has just looked, for any code that is swapped in later.
    pub fn remember_camera(&mut self, camera: Camera) {
        self.last_camera = Some(camera);
        self.has_new_presenter = false;
    }

    /// The actions that the game has found no label for since the last call.
    pub fn take_unknown_labels(&self) -> BTreeSet<String> {
        let mut labels = self.unknown_labels.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::take(&mut *labels)
    }

    /// Shows the player a notice of the window's own.
    pub fn add_to_log(&mut self, notice: Notice) {
        self.log.push_back(LogEntry { arrived_at: Instant::now(), notice });
    }

    pub fn request(&self, request: Request) {
        self.thread.request(request);
    }

    /// Call it while a tool shows more of the world than the game does. Returns whether it may.
    pub fn inspect(&mut self) -> bool {
        let is_due = self.inspected_at.is_none_or(|last| last.elapsed() >= INSPECTION_INTERVAL);
        if is_due {
            self.inspected_at = Some(Instant::now());
            self.request(Request::Inspect);
        }
        !self.status().is_inspection_refused
    }

    /// Whether the player's orders count.
    pub fn takes_orders(&self) -> bool {
        let status = self.status();
        let plays_recording = status.history.is_some_and(|span| span.last > status.confirmed);
        status.seat.is_some() && !status.paused && !plays_recording && self.summary.is_none()
    }

    /// Sends the orders that came from this reading of the devices.
    pub fn send_orders(&self, intent: Intent, reading: u64) {
        self.thread.send_orders(intent, reading);
    }

    /// The number of the last reading of the devices that a tick has used.
    pub fn used_reading(&self) -> u64 {
        self.state.used_reading
    }

    /// Leaves the match, if it is still going.
    pub fn finish(mut self) -> Option<Summary> {
        self.thread.finish().or(self.summary)
    }
}

/// The cues as they stand `ticks_later` ticks after `tick`.
pub fn live_cues(
    cues: &[PresentedCue],
    tick: Tick,
    ticks_later: f32,
) -> impl Iterator<Item = LiveCue> {
    let aged = cues.iter().map(move |presented| {
        let age = (tick.since(presented.tick) as f32 + ticks_later) * TICK_SECONDS;
        LiveCue::new(presented.cue, age, presented.id)
    });
    aged.filter(|cue| cue.age < CUE_LIFETIME)
}
