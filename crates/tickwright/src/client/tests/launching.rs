//! Several matches from one launcher, as the menus start them.

use super::clicker::{self, join_config, on_loopback, run_config};
use crate::devtools::DevTools;
use crate::driver::{Driver, Headless};
use std::path::Path;
use tickwright_runtime::{Launcher, MatchConfig, RunConfig};
use tickwright_sim::{Tick, World};

const LAST_TICK: u64 = 30;

/// What one run of a game keeps from match to match.
struct Process {
    launcher: Launcher,
    devtools: DevTools,
}

impl Process {
    fn new(config: RunConfig) -> Self {
        Self { launcher: clicker::launcher(config).unwrap(), devtools: DevTools::default() }
    }

    fn played_by_bot(home: &Path) -> Self {
        Self::new(RunConfig { bot_plays: true, last_tick: Some(LAST_TICK), ..run_config(home) })
    }

    fn host(&mut self, config: &MatchConfig) -> Driver {
        Driver::host(&mut self.launcher, &mut self.devtools, config, &on_loopback()).unwrap()
    }

    fn join(&mut self, host: &Driver) -> Driver {
        let address = host.game.listening.unwrap().to_string();
        Driver::join(&mut self.launcher, &mut self.devtools, join_config(&address)).unwrap()
    }
}

#[derive(Debug, PartialEq)]
struct Ending {
    tick: Tick,
    hash: u64,
}

fn play_to_end(driver: Driver) -> Ending {
    let world: World = driver.run(&mut Headless).world.unwrap();
    Ending { tick: world.tick(), hash: world.hash() }
}

#[test]
fn a_later_match_in_one_process_inherits_nothing_from_an_earlier_one() {
    let home = tempfile::tempdir().unwrap();
    let with_guest = MatchConfig { seed: Some(3), ..MatchConfig::default() };
    let with_bot = MatchConfig { bots: 1, ..with_guest.clone() };
    let mut ours = Process::played_by_bot(home.path());
    let first = play_to_end(ours.host(&with_bot));
    assert_eq!(first.tick, Tick(LAST_TICK));

    let mut theirs = Process::played_by_bot(home.path());
    let host = theirs.host(&with_guest);
    let guest = ours.join(&host);
    let host_thread = std::thread::spawn(move || play_to_end(host));
    assert_eq!(play_to_end(guest), host_thread.join().unwrap());

    let mut fresh = Process::played_by_bot(home.path());
    assert_eq!(play_to_end(ours.host(&with_bot)), first);
    assert_eq!(play_to_end(fresh.host(&with_bot)), first);
}

#[test]
fn the_file_named_for_a_replay_goes_to_the_first_match_that_begins() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("named.replay");
    let mut config = RunConfig { last_tick: Some(3), ..run_config(home.path()) };
    config.outputs.record = Some(path.clone());
    let mut process = Process::new(config);
    let with_bot = MatchConfig { bots: 1, ..MatchConfig::default() };

    let never_begun = process.host(&MatchConfig::default());
    drop(never_begun);
    play_to_end(process.host(&with_bot));
    assert!(path.exists());

    std::fs::remove_file(&path).unwrap();
    play_to_end(process.host(&with_bot));
    assert!(!path.exists());
}
