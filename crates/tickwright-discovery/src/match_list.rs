//! The matches that a search has heard of.

use crate::announcement::{Announcement, Build};
use std::net::SocketAddr;

/// The most that are listed. More are left out until some have gone.
const MATCH_LIMIT: usize = 64;

/// A host that has announced itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoundMatch {
    /// Where to join it.
    pub address: SocketAddr,
    /// What it says of itself, made safe to show.
    pub announcement: Announcement,
    /// False if it has another version of the game or of the protocol.
    pub is_compatible: bool,
}

/// In the order in which they were first heard, so that a new one moves no row of a menu.
pub struct MatchList {
    ours: Build,
    entries: Vec<Entry>,
}

struct Entry {
    /// Its name in multicast DNS.
    instance: String,
    found: FoundMatch,
}

impl MatchList {
    pub fn new(ours: Build) -> Self {
        Self { ours, entries: Vec::new() }
    }

    /// Adds a match of our game, or replaces what was known of it.
    pub fn insert(&mut self, instance: &str, address: SocketAddr, announcement: Announcement) {
        if announcement.build.game != self.ours.game {
            self.remove(instance);
            return;
        }
        // A host that has died and come back has a new name, and the same address and key.
        self.entries.retain(|entry| {
            let has_same_key = entry.found.announcement.fingerprint == announcement.fingerprint;
            entry.instance == instance || entry.found.address != address || !has_same_key
        });

        let is_compatible = announcement.build == self.ours;
        let found = FoundMatch { address, announcement, is_compatible };
        if let Some(entry) = self.entries.iter_mut().find(|entry| entry.instance == instance) {
            entry.found = found;
        } else if self.entries.len() < MATCH_LIMIT {
            self.entries.push(Entry { instance: instance.into(), found });
        }
    }

    pub fn remove(&mut self, instance: &str) {
        self.entries.retain(|entry| entry.instance != instance);
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = &FoundMatch> {
        self.entries.iter().map(|entry| &entry.found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::announcement::tests::sample;

    fn at_port(port: u16) -> SocketAddr {
        ([192, 0, 2, 1], port).into()
    }

    fn ports(list: &MatchList) -> Vec<u16> {
        list.iter().map(|found| found.address.port()).collect()
    }

    #[test]
    fn other_games_are_left_out_and_other_versions_are_marked() {
        let ours = sample().build;
        let mut list = MatchList::new(ours.clone());
        let builds = [
            Build::of("redoubt", "1.0"),
            Build::of("arena", "2.0"),
            Build { protocol: ours.protocol + 1, ..ours.clone() },
            ours,
        ];
        for (port, build) in (1..).zip(builds) {
            list.insert(&port.to_string(), at_port(port), Announcement { build, ..sample() });
        }
        assert_eq!(ports(&list), [2, 3, 4]);
        let compatible: Vec<bool> = list.iter().map(|found| found.is_compatible).collect();
        assert_eq!(compatible, [false, false, true]);
    }

    #[test]
    fn a_change_keeps_its_place_and_a_host_that_is_back_shows_once() {
        let mut list = MatchList::new(sample().build);
        list.insert("first", at_port(1), sample());
        list.insert("second", at_port(2), sample());
        list.insert("first", at_port(1), Announcement { is_locked: false, ..sample() });
        assert_eq!(ports(&list), [1, 2]);
        assert!(!list.iter().next().unwrap().announcement.is_locked);

        list.insert("second again", at_port(2), sample());
        assert_eq!(ports(&list), [1, 2]);
        list.remove("second");
        list.remove("first");
        assert_eq!(ports(&list), [2]);
    }

    #[test]
    fn a_flood_displaces_nothing_and_is_cut_off() {
        let mut list = MatchList::new(sample().build);
        for port in 1..1000 {
            list.insert(&port.to_string(), at_port(port), sample());
        }
        assert_eq!(ports(&list).len(), MATCH_LIMIT);
        assert_eq!(ports(&list)[0], 1);
    }
}
