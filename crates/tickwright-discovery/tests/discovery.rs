//! An announcer and a search, on a network that reaches nothing outside.
#![cfg(target_os = "linux")]
#![allow(clippy::disallowed_methods, reason = "multicast DNS keeps to real time")]

use std::process::Command;
use std::time::{Duration, Instant};
use tickwright_discovery::{Activity, Announcement, Announcer, Build, Error, Search};
use tickwright_testkit::{Namespace, Running, wait_until};

const INSIDE_VARIABLE: &str = "IS_IN_NAMESPACE";
/// A record that is not withdrawn lasts ten seconds.
const SOONER_THAN_EXPIRY: Duration = Duration::from_secs(5);

fn lobby_of(players: u16) -> Announcement {
    Announcement {
        build: Build::of("arena", "1.0"),
        name: "Ann".into(),
        is_locked: false,
        fingerprint: Default::default(),
        activity: Activity::Match { map: None, players, seats: 4, is_playing: false },
    }
}

fn heard(search: &mut Search) -> Vec<Announcement> {
    search.update().unwrap();
    search.matches().map(|found| found.announcement.clone()).collect()
}

#[test]
#[ignore = "needs a network namespace, and iproute2"]
fn a_search_follows_a_host_until_it_withdraws() {
    if std::env::var_os(INSIDE_VARIABLE).is_none() {
        let mut this_test = Command::new(std::env::current_exe().unwrap());
        this_test.args(["--ignored", "--nocapture", "a_search_follows"]).env(INSIDE_VARIABLE, "1");
        let machine = Namespace::new();
        let stdout = Running::new(machine.enter(&this_test)).wait().ok().stdout;
        assert!(stdout.contains("1 passed"), "{stdout}");
        return;
    }

    let on_loopback = Announcer::start("127.0.0.1:7777".parse().unwrap(), lobby_of(1));
    assert!(matches!(on_loopback, Err(Error::Loopback)));

    let mut search = Search::start(Build::of("arena", "1.0")).unwrap();
    let mut announcer = Announcer::start("0.0.0.0:7777".parse().unwrap(), lobby_of(1)).unwrap();
    // A guest comes and goes, so the last is like the first.
    for players in [1, 2, 1] {
        wait_until("the search is up to date", || {
            announcer.update(lobby_of(players)).unwrap();
            heard(&mut search) == [lobby_of(players)]
        });
    }

    announcer.finish();
    let withdrawn_at = Instant::now();
    wait_until("it is off the list", || heard(&mut search).is_empty());
    assert!(withdrawn_at.elapsed() < SOONER_THAN_EXPIRY);
}
