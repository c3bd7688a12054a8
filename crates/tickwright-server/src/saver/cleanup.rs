//! Finding the saved rooms that no server runs, and limiting how long they and their saves are kept.

use super::{CLAIM_TIMEOUT, Saver};
use crate::log::one_line;
use std::time::Duration;
use tracing::warn;

/// Past these limits the oldest go.
const MAX_WAITING_ROOMS: usize = 1024;
const MAX_SAVES: usize = 4096;

impl Saver {
    /// Finds what an earlier server has left, and what others that share the folder have done.
    pub(super) fn scan_rooms(&mut self) {
        let on_disk = self.folders.rooms();

        let mut changed = Vec::new();
        for (stem, room) in &self.waiting {
            if on_disk.get(stem) != Some(&room.modified) {
                changed.push(stem.clone());
            }
        }
        for stem in changed {
            self.waiting.remove(&stem);
            self.report_gone(&stem);
        }

        for stem in on_disk.keys() {
            if self.claims.contains_key(stem) || self.waiting.contains_key(stem) {
                continue;
            }
            // A room that can be claimed runs on no server.
            if let Ok(_claim) = self.folders.claim(stem, Duration::ZERO) {
                self.offer_to_players(stem);
            }
        }
    }

    /// Frees a saved room's name, and leaves its save as an ordinary one.
    pub(super) fn expire(&mut self, stem: &str) {
        self.waiting.remove(stem);
        self.report_gone(stem);

        let Ok(claim) = self.folders.claim(stem, CLAIM_TIMEOUT) else { return };
        match claim.delete_metadata() {
            Ok(()) => {
                let save = claim.save_path.display();
                let guest_log = &self.pool.context.guest_log;
                guest_log.info(format!("{save} is no longer resumed; --load takes it"));
            }
            Err(error) => {
                warn!("{}", one_line(error));
                self.start_waiting(stem);
            }
        }
    }

    /// Expires the rooms that have waited too long, and the oldest of too many.
    pub(super) fn expire_overdue_rooms(&mut self) {
        let mut oldest_first: Vec<_> =
            self.waiting.iter().map(|(stem, room)| (room.since, stem.clone())).collect();
        oldest_first.sort();

        let overdue =
            oldest_first.partition_point(|(since, _)| since.elapsed() > self.saved_room_timeout);
        let surplus = oldest_first.len().saturating_sub(MAX_WAITING_ROOMS);
        for (_, stem) in &oldest_first[..overdue.max(surplus)] {
            self.expire(stem);
        }
    }

    /// Deletes the oldest saves, and those of rooms that wait last. It spares the newest, and those
    /// of rooms that run.
    pub(super) fn enforce_quota(&mut self) {
        if !self.should_check_quota {
            return;
        }
        self.should_check_quota = false;

        let mut saves = self.folders.saves();
        let mut count = saves.len();
        let mut used: u64 = saves.iter().map(|save| save.size_on_disk).sum();
        let _newest = saves.pop();
        saves.sort_by_key(|save| self.waiting.contains_key(&save.stem));

        for save in saves {
            if used <= self.quota && count <= MAX_SAVES {
                break;
            }
            if self.claims.contains_key(&save.stem) {
                continue;
            }
            let Ok(claim) = self.folders.claim(&save.stem, Duration::ZERO) else { continue };

            match claim.delete_all() {
                Ok(()) => {
                    count -= 1;
                    used -= save.size_on_disk;
                    let path = one_line(claim.save_path.display());
                    warn!("deleted {path}, to stay within the quota");
                }
                Err(error) => warn!("{}", one_line(error)),
            }
        }
    }
}
