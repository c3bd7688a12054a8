//! Comparing mods on joining, and fetching them.

use crate::*;
use std::borrow::Cow;
use std::sync::{Arc, Mutex};

/// A mod with no files to read.
struct Listed(Manifest);

impl Layer for Listed {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn paths(&self) -> Vec<String> {
        Vec::new()
    }

    fn read(&self, _: &str) -> Result<Option<Cow<'static, [u8]>>, tickwright_sim::Error> {
        Ok(None)
    }

    fn manifest(&self) -> Option<&Manifest> {
        Some(&self.0)
    }
}

struct Mounted(Vec<Listed>);

impl Files for Mounted {
    fn layers(&self) -> Vec<&dyn Layer> {
        self.0.iter().map(|it| it as _).collect()
    }
}

/// A mod's archive is `size` copies of its version.
#[derive(Debug, Default)]
struct Store {
    chosen: Vec<Manifest>,
    kept: Mutex<Vec<String>>,
}

impl ModStore for Store {
    fn chosen(&self) -> Vec<Manifest> {
        self.chosen.clone()
    }

    fn has(&self, wanted: &Manifest) -> bool {
        self.chosen.contains(wanted)
    }

    fn archive(&self, wanted: &Manifest) -> Option<Vec<u8>> {
        Some(vec![wanted.digest[0]; wanted.size as usize])
    }

    fn keep(&self, expected: &Manifest, archive: &[u8]) -> Result<(), String> {
        assert_eq!(Some(archive.into()), self.archive(expected));
        self.kept.lock().unwrap().push(expected.name.clone());
        Ok(())
    }
}

fn version(name: &str, version: u8, size: u64) -> Manifest {
    let files = [("same.lua".into(), 0), ("art.png".into(), version.into())].into();
    Manifest { name: name.into(), digest: [version; 32], size, files }
}

fn meet(
    host: &[Manifest],
    ours: &[Manifest],
    accept_mods: bool,
) -> (Lan, [Station; 2], Arc<Store>) {
    let (mut lan, [host, guest], store) = connect(host, ours, accept_mods);
    lan.run_until(seconds(40), |lan| lan.status(guest).phase == Phase::Done);
    (lan, [host, guest], store)
}

fn connect(
    host: &[Manifest],
    ours: &[Manifest],
    accept_mods: bool,
) -> (Lan, [Station; 2], Arc<Store>) {
    let store = |mods: &[Manifest]| Arc::new(Store { chosen: mods.into(), ..Store::default() });
    let content = toy()
        .load(&Mounted(host.iter().cloned().map(Listed).collect()), &Setup::new(MapChoice::Any, 2));
    let world = toy().start(&content.unwrap(), 1, vec![Occupant::Empty; 2]).unwrap();
    let mut lan = Lan::seeded(1);
    let mut options = hosting(Mode::Lockstep, 900);
    let mut joining = guest(1);
    let ours = store(ours);
    options.mods = Some(store(host));
    joining.mods = Some(ours.clone());
    joining.accept_mods = accept_mods;
    let host = lan.host(toy(), world, options);
    let guest = lan.join(toy(), host, joining, link(80, 0.03));
    (lan, [host, guest], ours)
}

#[test]
fn a_mismatch_is_named_whether_missing_extra_reordered_or_other_bytes() {
    let [a, b, c] =
        [("alpha", 1), ("beta", 2), ("gamma", 3)].map(|(name, number)| version(name, number, 10));
    for (ours, message) in [
        (vec![a.clone()], "you lack beta;"),
        (vec![a.clone(), b.clone(), c], "the host does not use gamma;"),
        (vec![b.clone(), a.clone()], "the host loads them in another order: alpha, beta;"),
        (vec![a.clone(), version("beta", 9, 10)], "your beta differs from the host's in art.png;"),
    ] {
        let (lan, [_, guest], store) = meet(&[a.clone(), b.clone()], &ours, false);
        assert!(
            failure(&lan, guest).starts_with(&format!("the host has other mods: {message}")),
            "{}",
            failure(&lan, guest)
        );
        assert!(store.kept.lock().unwrap().is_empty());
    }
}

#[test]
fn with_consent_what_is_lacking_arrives_while_the_match_runs_unless_it_is_too_large() {
    let mods = [version("alpha", 1, 10), version("beta", 2, 3 << 20)];
    let (lan, [host, guest], store) = meet(&mods, &mods[..1], true);
    assert_in_sync(&lan, host, &[guest]);
    assert!(*store.kept.lock().unwrap() == ["beta"] && lan.traffic(host).oversized == 0);
    assert!(lan.now() < seconds(19), "{:?}", lan.now());
    let (lan, [_, guest], _) = meet(&[version("huge", 1, 49 << 20)], &[], true);
    assert!(failure(&lan, guest).contains("you lack huge, and over 48 MiB"));
}

#[test]
fn a_download_tells_how_far_it_has_come() {
    let mods = [version("alpha", 1, 1 << 20), version("beta", 2, 2 << 20)];
    let (mut lan, [_, guest], store) = connect(&mods, &[], true);
    let mut seen = Vec::new();
    lan.run_until(seconds(40), |lan| {
        seen.extend(lan.status(guest).download);
        store.kept.lock().unwrap().len() == 2
    });
    seen.dedup();
    assert!(seen.len() > 4, "it moves within a mod too: {seen:?}");
    assert!(seen.iter().all(|it| it.total == 3 << 20 && it.received <= it.total), "{seen:?}");
    assert!(seen.is_sorted_by_key(|it| it.received), "{seen:?}");
    assert_eq!(lan.status(guest).download, None);
}
