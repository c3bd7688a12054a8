//! Comparing mods on joining, and fetching them.

use crate::*;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

const MIB: u64 = 1 << 20;

/// A mod with no files to read.
struct EmptyMod {
    manifest: Manifest,
}

impl Layer for EmptyMod {
    fn name(&self) -> &str {
        &self.manifest.name
    }

    fn paths(&self) -> Vec<String> {
        Vec::new()
    }

    fn read(&self, _: &str) -> Result<Option<Cow<'static, [u8]>>, tickwright_sim::Error> {
        Ok(None)
    }

    fn manifest(&self) -> Option<&Manifest> {
        Some(&self.manifest)
    }
}

struct MountedMods {
    mods: Vec<EmptyMod>,
}

impl Files for MountedMods {
    fn layers(&self) -> Vec<&dyn Layer> {
        self.mods.iter().map(|layer| layer as &dyn Layer).collect()
    }
}

/// A store in which a mod's archive is `size` copies of its version.
#[derive(Debug)]
struct FakeStore {
    chosen: Vec<Manifest>,
    downloaded: Mutex<Vec<String>>,
}

impl FakeStore {
    fn with(mods: &[Manifest]) -> Arc<Self> {
        Arc::new(Self { chosen: mods.to_vec(), downloaded: Mutex::default() })
    }

    fn downloaded(&self) -> Vec<String> {
        self.downloaded.lock().unwrap().clone()
    }
}

impl ModStore for FakeStore {
    fn chosen(&self) -> Vec<Manifest> {
        self.chosen.clone()
    }

    fn has(&self, wanted: &Manifest) -> bool {
        self.chosen.contains(wanted)
    }

    fn archive(&self, wanted: &Manifest) -> Option<Vec<u8>> {
        Some(vec![wanted.digest[0]; wanted.size as usize])
    }

    fn keep(&self, expected: &Manifest, archive: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
        assert_eq!(Some(archive.to_vec()), self.archive(expected));
        self.downloaded.lock().unwrap().push(expected.name.clone());
        Ok(())
    }
}

/// A mod whose versions differ in one of its two files.
fn manifest(name: &str, version: u8, size: u64) -> Manifest {
    let files = BTreeMap::from([("same.lua".into(), 0), ("art.png".into(), version.into())]);
    Manifest { name: name.into(), digest: [version; 32], size, files }
}

#[derive(PartialEq)]
enum Consent {
    Given,
    Withheld,
}

/// A guest with some mods, on its way into a match with others.
struct Visit {
    lan: Lan,
    host: Station,
    guest: Station,
    guests_store: Arc<FakeStore>,
}

impl Visit {
    fn start(hosts_mods: &[Manifest], guests_mods: &[Manifest], consent: Consent) -> Self {
        let mods = hosts_mods.iter().cloned().map(|manifest| EmptyMod { manifest }).collect();
        let content = toy().load(&MountedMods { mods }, &Setup::new(MapChoice::Any, 2)).unwrap();
        let world = toy().start(&content, 1, vec![Occupant::Empty; 2]).unwrap();
        let mut lan = Lan::seeded(1);
        let mut options = hosting(Mode::Lockstep, 900);
        options.mods = Some(FakeStore::with(hosts_mods));
        let host = lan.host(toy(), world, options);

        let guests_store = FakeStore::with(guests_mods);
        let mut joining = bot_guest(1);
        joining.mods = Some(guests_store.clone());
        joining.accept_mods = consent == Consent::Given;
        let guest = lan.join(toy(), host, joining, link(80, 0.03));
        Self { lan, host, guest, guests_store }
    }

    /// Runs until the guest has played the match or has failed.
    fn finish(mut self) -> Self {
        self.lan.run_until(seconds(40), |lan| lan.status(self.guest).phase == Phase::Done);
        self
    }
}

#[test]
fn a_mismatch_is_named_whether_missing_extra_reordered_or_other_bytes() {
    let alpha = || manifest("alpha", 1, 10);
    let beta = || manifest("beta", 2, 10);
    let gamma = manifest("gamma", 3, 10);
    let edited_beta = manifest("beta", 9, 10);
    for (guests_mods, difference) in [
        (vec![alpha()], "you lack beta;"),
        (vec![alpha(), beta(), gamma], "the host does not use gamma;"),
        (vec![beta(), alpha()], "the host loads them in another order: alpha, beta;"),
        (vec![alpha(), edited_beta], "your beta differs from the host's in art.png;"),
    ] {
        let visit = Visit::start(&[alpha(), beta()], &guests_mods, Consent::Withheld).finish();
        let expected = format!("the host has other mods: {difference}");
        assert_starts_with(&failure(&visit.lan, visit.guest), &expected);
        assert!(visit.guests_store.downloaded().is_empty());
    }
}

#[test]
fn with_consent_what_is_lacking_arrives_while_the_match_runs() {
    let mods = [manifest("alpha", 1, 10), manifest("beta", 2, 3 * MIB)];
    let Visit { lan, host, guest, guests_store } =
        Visit::start(&mods, &mods[..1], Consent::Given).finish();
    assert_in_sync(&lan, host, &[guest]);
    assert_eq!(guests_store.downloaded(), ["beta"]);
    assert_eq!(lan.traffic(host).oversized, 0);
    assert!(lan.now() < seconds(19), "{:?}", lan.now());
}

#[test]
fn a_mod_that_is_too_large_is_not_downloaded_even_with_consent() {
    let visit = Visit::start(&[manifest("huge", 1, 49 * MIB)], &[], Consent::Given).finish();
    assert_contains(&failure(&visit.lan, visit.guest), "you lack huge, and over 48 MiB");
}

#[test]
fn a_download_tells_how_far_it_has_come() {
    let mods = [manifest("alpha", 1, MIB), manifest("beta", 2, 2 * MIB)];
    let Visit { mut lan, guest, guests_store, .. } = Visit::start(&mods, &[], Consent::Given);
    let mut readings = Vec::new();
    lan.run_until(seconds(40), |lan| {
        readings.extend(lan.status(guest).download);
        guests_store.downloaded().len() == 2
    });

    readings.dedup();
    assert!(readings.len() > 4, "it moves within a mod too: {readings:?}");
    for reading in &readings {
        assert_eq!(reading.total, 3 * MIB);
        assert!(reading.received <= reading.total, "{reading:?}");
    }
    assert!(readings.is_sorted_by_key(|reading| reading.received), "{readings:?}");
    assert_eq!(lan.status(guest).download, None);
}

#[test]
fn a_successor_holds_newcomers_to_the_matchs_mods_and_serves_them() {
    let mods = [manifest("tanks", 1, 100)];
    let Visit { mut lan, host, guest: successor, .. } = Visit::start(&mods, &[], Consent::Given);
    lan.run_to(host, Tick(60));
    lan.request(host, Request::Leave);
    lan.run_for(seconds(1));

    let store = FakeStore::with(&[]);
    let mut options = spectator(2);
    options.mods = Some(store.clone());
    let unwilling = lan.join(toy(), successor, options.clone(), link(20, 0.0));
    options.accept_mods = true;
    lan.join(toy(), successor, options, link(20, 0.0));
    lan.run_for(seconds(1));
    assert_contains(&failure(&lan, unwilling), "you lack tanks");
    assert_eq!(store.downloaded(), ["tanks"]);
}
