//! Following a room's session, for its records, its checkpoint and the log.

use super::RoomEvent;
use crate::checkpoint::SharedCheckpoint;
use crate::hosting::Records;
use crate::log::GuestLog;
use crate::threads::lock;
use std::sync::Arc;
use tickwright_net::{Confirmed, EndedMatch, Error, MatchInfo, Notice, Observer};
use tickwright_scores::Finished;
use tickwright_sim::{Line, Program, Tick, World};

/// How far a match has come.
#[derive(Default)]
pub struct Progress {
    pub has_begun: bool,
    /// The last tick that was simulated to its end.
    pub tick: Tick,
    /// Whether an earlier match of the room's has had a result.
    pub has_had_result: bool,
}

pub struct RoomObserver<'a> {
    pub room_name: &'a str,
    pub records: &'a mut dyn Records,
    pub progress: &'a mut Progress,
    pub checkpoint: &'a mut SharedCheckpoint,
    pub program: &'a dyn Program,
    pub events: &'a mut Vec<RoomEvent>,
    pub guest_log: &'a GuestLog,
}

impl RoomObserver<'_> {
    /// Logs what the game and its scripts have printed in the last tick.
    fn log_lines(&mut self, world: &World) {
        for line in world.lines().to_vec() {
            match line {
                Line::Log(text) | Line::Announcement(text) => self.notice(Notice::Info(text)),
                Line::Warning(text) => self.notice(Notice::Warning(text)),
                _ => {}
            }
        }
    }
}

impl Observer for RoomObserver<'_> {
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
        if let Some(world) = confirmed.world {
            self.log_lines(world);
        }
        self.records.confirmed(confirmed)
    }

    fn ended(&mut self, ended: &EndedMatch) {
        self.records.ended(ended);
        let mut has_had_result = self.progress.has_had_result;
        if let Some(world) = ended.world() {
            // It is saved if the scoreboard does not take the result.
            lock(self.checkpoint).world = Some(world.clone());
            let info = ended.status.match_info.clone().unwrap_or_default();
            if let Some(finished) =
                Finished::new(self.program, world, &info, jiff::Timestamp::now())
            {
                self.events.push(RoomEvent::Finished(Box::new(finished)));
                has_had_result = true;
            }
        }

        *self.progress = Progress { has_had_result, ..Progress::default() };
        *self.checkpoint = SharedCheckpoint::default();
        self.events.push(RoomEvent::NextMatch(self.checkpoint.clone()));
    }

    fn notice(&mut self, notice: Notice) {
        let line = format!("room {}: {notice}", self.room_name);
        match notice {
            Notice::Warning(_) => self.guest_log.warn(line),
            _ => self.guest_log.info(line),
        }
    }
}
