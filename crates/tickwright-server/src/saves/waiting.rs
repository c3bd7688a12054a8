//! The saved rooms that no server runs, and how long they and their saves are kept.

use super::{CLAIM_PATIENCE, Store};
use crate::room::Event;
use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime};

/// The most rooms that wait, and the most saves. Past these the oldest go.
const MOST_WAITING: usize = 1024;
const MOST_SAVES: usize = 4096;

pub struct Waiting {
    /// When this server found it. So the time for which no server ran does not count.
    since: Instant,
    /// That of its file, which tells that another server has had it meanwhile.
    written: Option<SystemTime>,
}

impl Store {
    /// Tells the server of a room that guests can resume.
    pub(super) fn wait_for_players(&mut self, stem: &str) {
        self.set_aside(stem);
        match self.folders.read_room(stem) {
            Ok(room) => self.pool.report(Event::Waits(Box::new(room))),
            Err(why) => {
                self.pool.commons.log.always(Err(format!("a room cannot be resumed: {why}")));
                self.pool.report(Event::Retired(stem.into()));
            }
        }
    }

    /// Starts a room's wait without offering it to guests.
    pub(super) fn set_aside(&mut self, stem: &str) {
        let waiting = Waiting { since: Instant::now(), written: self.folders.written(stem) };
        self.waiting.insert(stem.into(), waiting);
    }

    /// Finds what an earlier server has left, and what others that share the folder have done.
    pub(super) fn look_for_rooms(&mut self) {
        let found: BTreeMap<_, _> = self.folders.rooms().into_iter().collect();
        let has_changed = |stem: &String, it: &mut Waiting| found.get(stem) != Some(&it.written);
        for (stem, _) in self.waiting.extract_if(.., has_changed) {
            self.pool.report(Event::Retired(stem));
        }
        for stem in found.keys() {
            let is_known = self.claims.contains_key(stem) || self.waiting.contains_key(stem);
            if !is_known && let Ok(_claim) = self.folders.claim(stem, Duration::ZERO) {
                self.wait_for_players(stem);
            }
        }
    }

    /// Leaves a room's save, and frees its name.
    pub(super) fn retire(&mut self, stem: &str) {
        self.waiting.remove(stem);
        self.pool.report(Event::Retired(stem.into()));
        let Ok(claim) = self.folders.claim(stem, CLAIM_PATIENCE) else { return };
        match claim.delete_room() {
            Ok(()) => self.pool.commons.log.limited(Ok(format!(
                "{} is no longer resumed; --load takes it",
                claim.save.display()
            ))),
            Err(error) => {
                self.pool.commons.log.always(Err(error.to_string()));
                self.set_aside(stem);
            }
        }
    }

    pub(super) fn retire_the_forgotten(&mut self) {
        let mut all: Vec<_> = self.waiting.iter().map(|(stem, it)| (it.since, stem)).collect();
        all.sort();
        let overdue = all.partition_point(|(since, _)| since.elapsed() > self.patience);
        all.truncate(overdue.max(all.len().saturating_sub(MOST_WAITING)));
        let stems: Vec<_> = all.into_iter().map(|(_, stem)| stem.clone()).collect();
        for stem in stems {
            self.retire(&stem);
        }
    }

    /// Deletes the oldest saves, and those of rooms that wait last. It spares the newest, and those
    /// of rooms that run.
    pub(super) fn keep_to_quota(&mut self) {
        if !std::mem::take(&mut self.has_grown) {
            return;
        }
        let mut saves = self.folders.saves();
        let mut count = saves.len();
        let mut used: u64 = saves.iter().map(|(_, size)| size).sum();
        saves.pop();
        saves.sort_by_key(|(stem, _)| self.waiting.contains_key(stem));
        for (stem, size) in saves {
            if used <= self.quota && count <= MOST_SAVES {
                break;
            }
            if self.claims.contains_key(&stem) {
                continue;
            }
            let Ok(claim) = self.folders.claim(&stem, Duration::ZERO) else { continue };
            let line = match claim.delete_all() {
                Ok(()) => {
                    count -= 1;
                    used -= size;
                    format!("deleted {}, to stay within the quota", claim.save.display())
                }
                Err(error) => error.to_string(),
            };
            self.pool.commons.log.always(Err(line));
        }
    }
}
