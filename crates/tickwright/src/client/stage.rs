//! A match as the window shows it.

use super::link::{Link, Snapshot};
use crate::Error;
use crate::run::{Match, Summary};
use std::collections::{BTreeSet, VecDeque};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use tickwright_net::{Notice, Phase, PresentedCue, Request, Status, TICK};
use tickwright_sim::{Camera, LiveCue, Presenter, Program, TICK_SECONDS, Tick, Vec2, View, World};

const LOG_LINES: usize = 8;
/// A cue is dropped from the view at this age, in seconds.
const CUE_LIFE: f32 = 4.0;
/// How often the match is told that its world is still being inspected.
const INSPECTION_INTERVAL: Duration = Duration::from_secs(1);

pub struct Stage {
    link: Link,
    snapshot: Snapshot,
    pub program: Arc<dyn Program>,
    presenter: Box<dyn Presenter>,
    /// Where the last picture looked, and whether that was with other code.
    pub camera: Option<Camera>,
    pub is_swapped: bool,
    cues: Vec<LiveCue>,
    unknown_labels: Mutex<BTreeSet<String>>,
    blend: f32,
    /// Seconds since the last picture, and since the match ended.
    elapsed: f32,
    aftermath: f32,
    inspected_at: Option<Instant>,
    /// Chat and news, with when each came.
    pub log: VecDeque<(Instant, Notice)>,
    pub listening: Option<SocketAddr>,
    pub invite: Option<String>,
    /// Set once the match is over.
    pub summary: Option<Summary>,
}

/// The cues as they stand `past` ticks after `tick`.
pub fn age_cues(cues: &[PresentedCue], tick: Tick, past: f32) -> impl Iterator<Item = LiveCue> {
    let age = move |cue: &PresentedCue| (tick.since(cue.tick) as f32 + past) * TICK_SECONDS;
    cues.iter()
        .map(move |cue| LiveCue::new(cue.cue, age(cue), cue.id))
        .filter(|cue| cue.age < CUE_LIFE)
}

impl Stage {
    pub fn new(program: &Arc<dyn Program>, game: Match) -> Result<Self, Error> {
        Ok(Self {
            listening: game.listening,
            invite: game.invite.clone(),
            link: Link::start(game)?,
            snapshot: Snapshot::default(),
            program: program.clone(),
            presenter: program.presenter(),
            camera: None,
            is_swapped: false,
            cues: Vec::new(),
            unknown_labels: Mutex::default(),
            blend: 1.0,
            elapsed: 0.0,
            aftermath: 0.0,
            inspected_at: None,
            log: VecDeque::new(),
            summary: None,
        })
    }

    /// Notes that a picture is being made, `seconds` after the last.
    pub fn begin_picture(&mut self, seconds: f32) {
        self.elapsed = if self.world().is_some() { seconds.min(0.25) } else { 0.0 };
        // Smoke clears although no more ticks come.
        self.aftermath += if self.status().phase > Phase::Playing { self.elapsed } else { 0.0 };
    }

    /// Catches up with the match as it is at `now`.
    pub fn refresh(&mut self, now: Instant) {
        if self.summary.is_none() && self.link.is_over() {
            self.summary = self.link.finish();
        }
        self.link.read(&mut self.snapshot);
        if let Some(program) =
            self.snapshot.program.take().filter(|it| !Arc::ptr_eq(it, &self.program))
        {
            self.presenter = program.presenter();
            self.program = program;
            self.is_swapped = true;
        }
        self.log.extend(self.snapshot.notices.drain(..).map(|notice| (now, notice)));
        self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
        let Some([_, world]) = &self.snapshot.worlds else { return };
        let status = &self.snapshot.status;
        let since = self
            .snapshot
            .ticked_at
            .map_or(1.0, |then| now.saturating_duration_since(then).div_duration_f32(TICK));
        let running = status.phase == Phase::Playing && !status.paused;
        self.blend = if running {
            (since * status.playhead.map_or(1.0, |playhead| playhead.speed)).min(1.0)
        } else {
            1.0
        };
        self.cues.clear();
        self.cues.extend(age_cues(
            &self.snapshot.cues,
            world.tick(),
            self.blend + self.aftermath / TICK_SECONDS,
        ));
    }

    pub fn status(&self) -> &Status {
        &self.snapshot.status
    }

    pub fn world(&self) -> Option<&World> {
        self.snapshot.worlds.as_ref().map(|[_, world]| world)
    }

    pub fn confirmed_world(&self) -> Option<World> {
        self.link.confirmed_world()
    }

    /// Call it while a tool shows more of the world than the game does. Returns whether it may.
    pub fn inspect(&mut self) -> bool {
        let is_recent = self.inspected_at.is_some_and(|then| then.elapsed() < INSPECTION_INTERVAL);
        if !is_recent {
            self.inspected_at = Some(Instant::now());
            self.request(Request::Inspect);
        }
        !self.status().is_inspection_refused
    }

    pub fn used_reading(&self) -> u64 {
        self.snapshot.used_reading
    }

    pub fn request(&self, request: Request) {
        self.link.request(request, None);
    }

    /// Sends orders that came from this reading of the devices.
    pub fn order(&self, orders: tickwright_sim::Intent, reading: u64) {
        self.link.request(Request::Orders(orders), Some(reading));
    }

    /// The game's own view of the present picture, once there is a world.
    pub fn view<'a>(
        &'a mut self,
        viewport: Vec2,
        labels: &'a [(&'static str, String)],
    ) -> Option<(View<'a>, &'a mut dyn Presenter)> {
        let [before, world] = self.snapshot.worlds.as_ref()?;
        let mut view = View::new(world, viewport);
        view.before = before;
        view.blend = self.blend;
        view.elapsed = self.elapsed;
        view.seat = self.snapshot.status.seat;
        view.cues = &self.cues;
        view.labels = labels;
        view.unknown_labels = Some(&self.unknown_labels);
        view.inherited_camera = self.camera.filter(|_| self.is_swapped);
        Some((view, &mut *self.presenter))
    }

    /// The actions that the game has found no label for since the last call.
    pub fn take_unknown_labels(&self) -> BTreeSet<String> {
        std::mem::take(&mut self.unknown_labels.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Whether the player's orders count.
    pub fn takes_orders(&self) -> bool {
        let status = self.status();
        let plays_again = status.history.is_some_and(|[_, last]| last > status.confirmed);
        status.seat.is_some() && !status.paused && !plays_again && self.summary.is_none()
    }

    /// Leaves the match, if it is still going.
    pub fn finish(mut self) -> Option<Summary> {
        self.link.finish().or(self.summary)
    }
}
