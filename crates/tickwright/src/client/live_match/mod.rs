//! A running match as the window shows it: interpolated worlds, live cues and a log.

mod presenters;
mod seat_filter;
mod showing;

use super::join_attempt::JoinAttempt;
use super::match_thread::{MatchThread, RenderState};
use crate::driver::Driver;
use presenters::Presenters;
use seat_filter::SeatFilter;
use showing::EndedMatch;
use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use tickwright_net::{
    CodeState, Fingerprint, Notice, Phase, PresentedCue, Request, RoomRequest, Status, TICK,
};
use tickwright_runtime::{Error, Invite, Launcher, Summary};
use tickwright_sim::{Intent, LiveCue, Program, Seat, TICK_SECONDS, Tick, World};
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
    presenters: Presenters,
    /// The one that draws the lobby's map.
    preview: Presenters,
    /// The world that it draws, with its round.
    preview_world: Option<(u32, World)>,
    ended: EndedMatch,
    /// The seat whose view a spectator has asked for.
    watched: Option<Seat>,
    /// What that seat may see, where the game hides anything from it.
    filter: Option<SeatFilter>,
    /// The session's round that was last shown.
    shown_round: u32,
    cues: Vec<LiveCue>,
    /// Each match numbers its cues afresh, and the mixer plays only those with a higher id.
    cue_id_offset: u64,
    newest_cue_id: u64,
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
    /// Set once the whole session is over.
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
            presenters: Presenters::default(),
            preview: Presenters::default(),
            preview_world: None,
            ended: EndedMatch::default(),
            watched: None,
            filter: None,
            shown_round: 0,
            cues: Vec::new(),
            cue_id_offset: 0,
            newest_cue_id: 0,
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
        if self.status().phase > Phase::Playing || self.ended().is_some() {
            self.seconds_since_end += self.seconds_since_last_frame;
        }
    }

    /// Catches up with the match as it is at `now`.
    pub fn update(&mut self, now: Instant) {
        if self.summary.is_none() && self.thread.is_finished() {
            self.summary = self.thread.finish();
        }
        let has_new_worlds = self.thread.read_into(&mut self.state);
        self.take_summaries();

        if let Some(program) = self.state.program.take()
            && !Arc::ptr_eq(&program, &self.program)
        {
            self.presenters.swap_code(&program);
            self.preview.swap_code(&program);
            self.preview_world = None;
            self.program = program;
            // Its world has the old code's types.
            self.ended.is_in_sight = false;
        }

        for notice in self.state.notices.drain(..) {
            self.log.push_back(LogEntry { arrived_at: now, notice });
        }
        while self.log.len() > LOG_LINES {
            self.log.pop_front();
        }

        if has_new_worlds || self.watched().is_none() {
            self.filter_for_watched_seat();
        }
        self.blend = self.blend_at(now);
        self.follow_shown();
    }

    /// Keeps a match that was played to its end in sight, until the next one begins.
    fn take_summaries(&mut self) {
        for summary in self.state.summaries.drain(..) {
            for failure in &summary.failures {
                self.state.notices.push(Notice::Warning(failure.to_string()));
            }
            if let Some(world) = &summary.world {
                let is_in_sight = world.outcome().is_some();
                self.ended = EndedMatch { summary: Some(summary), is_in_sight };
            }
        }

        let status = self.status();
        let is_past = |ended: &Summary| status.round != ended.status.round;
        if status.phase == Phase::Playing && self.ended().is_some_and(is_past) {
            self.ended.is_in_sight = false;
        }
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

    /// Whether it has other machines, or could have.
    pub fn is_online(&self) -> bool {
        self.status().moderation.is_some() || self.status().host.is_some()
    }

    /// The cues of the last few seconds, oldest first.
    pub fn cues(&self) -> &[LiveCue] {
        &self.cues
    }

    /// Waits for a copy of the world at the last confirmed tick.
    pub fn confirmed_world(&self) -> Option<World> {
        self.thread.confirmed_world()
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
        self.has_say(0) && !status.paused && !plays_recording && self.summary.is_none()
    }

    /// Whether what this local player orders is for the session's own match, and for a seat of theirs.
    pub fn has_say(&self, player: usize) -> bool {
        self.ended().is_none() && player < self.status().seats.len()
    }

    /// Sends each player's orders that came from this reading of the devices.
    pub fn send_orders(&self, intents: Vec<Intent>, reading: u64) {
        if self.has_say(0) {
            self.thread.send_orders(intents, reading);
        }
    }

    /// The number of the last reading of the devices that a tick has used.
    pub fn used_reading(&self) -> u64 {
        self.state.used_reading
    }

    /// Leaves the session, if it is still going. Returns the summary of its last match that began.
    pub fn finish(mut self) -> Option<Summary> {
        let last = self.thread.finish().or(self.summary.take());
        self.thread.read_into(&mut self.state);
        self.take_summaries();

        let Some(mut played) = self.ended.summary else { return last };
        match last {
            Some(last) if last.world.is_some() => return Some(last),
            Some(mut last) => played.failures.append(&mut last.failures),
            None => {}
        }
        Some(played)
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
