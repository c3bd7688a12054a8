//! What has to hold, whatever has happened.

use super::{Peer, Station, Torture};
use crate::{Error, Journal, Phase, Replay, Session};
use std::time::Duration;

impl Torture {
    /// Checks that a guest has confirmed no tick differently from the host that it follows.
    pub(super) fn compare_with_host(&mut self, guest: Station, host: Station) {
        let status = self.lan.status(guest);
        let is_in_same_match = status.round == self.lan.status(host).round;
        if self.lan.host_of(guest) != Some(host) || status.outage.is_some() || !is_in_same_match {
            return;
        }
        let hosts_hashes = &self.lan.journal(host).hashes;
        for (tick, hash) in &self.lan.journal(guest).hashes {
            if let Some(hosts_hash) = hosts_hashes.get(tick) {
                assert_eq!(hash, hosts_hash, "seed {}: {guest:?} differs at {tick}", self.seed);
                self.report.hashes_compared += 1;
            }
        }
    }

    /// Call it when every session is over.
    pub(super) fn verify(&mut self) {
        for peer in self.peers.clone() {
            self.verify_ending(peer);
            self.lan.journal_mut(peer.station).finish_recording();
            let journal = self.lan.journal(peer.station);
            let matches = journal.finished.iter().chain([journal]);
            for part in matches.flat_map(|played| played.earlier.iter().chain([played])) {
                self.verify_replay(peer.station, part);
                self.report.hashes_compared += part.hashes.len();
                self.report.divergences += u32::from(part.has_diverged);
                assert!(
                    !part.has_diverged || peer.was_cut_off || self.report.has_dreadful_links,
                    "seed {}: ticks that {:?} had confirmed were taken back",
                    self.seed,
                    peer.station
                );
            }
        }
    }

    fn verify_ending(&mut self, peer: Peer) {
        let seed = self.seed;
        let station = peer.station;
        let status = self.lan.status(station);
        assert_eq!(status.counters.desyncs, 0, "seed {seed}: {station:?} differs");
        match self.lan.failure(station) {
            None => {}
            Some(Error::Refused(_) | Error::Disconnected(_) | Error::HostLost { .. }) => {
                let has_played = self.lan.journal(station).start.is_some();
                let is_excused = self.report.has_dreadful_links || self.is_decided();
                let failure = self.lan.failure(station);
                assert!(
                    !peer.is_present || !has_played || is_excused,
                    "seed {seed}: {station:?} stopped at {}: {failure:?}",
                    status.confirmed
                );
                return;
            }
            Some(other) => panic!("seed {seed}: {station:?} has failed: {other}"),
        }
        if peer.is_present
            && let Some(host) = self.lan.host_of(station)
            && self.lan.status(host).round == status.round
        {
            let end = self.lan.status(host).confirmed;
            assert_eq!(status.confirmed, end, "seed {seed}: {station:?} stopped early");
            self.compare_with_host(station, host);
        }
    }

    /// Plays a peer's replay with no network, which checks each hash in it.
    fn verify_replay(&self, station: Station, journal: &Journal) {
        let seed = self.seed;
        let Some((&last_tick, &last_hash)) = journal.hashes.last_key_value() else { return };
        let replay = Replay::read(self.program.clone(), &journal.recording)
            .unwrap_or_else(|error| panic!("seed {seed}: the replay of {station:?}: {error}"));
        let mut playback = Session::verify(replay, None).expect("it has been read");
        while playback.status().phase != Phase::Done {
            playback.update(Duration::ZERO, &mut ());
        }
        let failure = playback.failure();
        assert!(failure.is_none(), "seed {seed}: the replay of {station:?}: {failure:?}");
        let world = playback.confirmed_world().expect("it has been played");
        let end = (world.tick(), world.hash());
        assert_eq!(end, (last_tick, last_hash), "seed {seed}: the replay of {station:?}");
    }
}
