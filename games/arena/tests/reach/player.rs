//! Arena as a process, played by a bot.

use crate::machine::Machine;
use std::collections::BTreeMap;
use std::fs::File;
use tickwright_testkit::{Folder, Running, eventually, wait_until};

const LOG: &str = "log";
const HASH_LOG: &str = "hashes";
/// More than a peer can have in flight, so that these ticks were played after the wait began.
const FRESH_TICKS: u64 = 30;

/// A game with a home folder of its own. A test that fails prints its log.
pub struct Player {
    pub name: &'static str,
    pub process: Running,
    pub folder: Folder,
    machine: Machine,
}

impl Player {
    /// Starts a host with a code. It also takes guests on loopback, unless `options` has `--listen`.
    pub fn host(machine: &Machine, name: &'static str, options: &str) -> Self {
        let listen = if options.contains("--listen") { "" } else { "--listen 127.0.0.1:0" };
        Self::start(machine, name, &format!("host --code {listen} {options}"))
    }

    /// Starts a guest. `target` is a code or an address, and any options.
    pub fn join(machine: &Machine, name: &'static str, target: &str) -> Self {
        Self::start(machine, name, &format!("join {target}"))
    }

    pub fn start(machine: &Machine, name: &'static str, arguments: &str) -> Self {
        let folder = Folder::new(env!("CARGO_BIN_EXE_arena"));
        let process = launch(machine, &folder, name, arguments);
        Self { name, process, folder, machine: machine.clone() }
    }

    /// Starts a game that has ended again, as the same person and with new logs.
    pub fn come_back(&mut self, target: &str) {
        self.wait_for_exit();
        std::fs::remove_file(self.folder.path(HASH_LOG)).unwrap();
        self.process = launch(&self.machine, &self.folder, self.name, &format!("join {target}"));
    }

    pub fn log(&self) -> String {
        self.folder.text(LOG)
    }

    /// The rest of the first line of its log that contains `text`.
    pub fn find_in_log(&self, text: &str) -> Option<String> {
        let log = self.log();
        let (_, rest) = log.split_once(text)?;
        let (rest_of_line, _) = rest.split_once('\n')?;
        Some(rest_of_line.into())
    }

    #[track_caller]
    pub fn wait_for_log(&self, text: &str) -> String {
        eventually(&format!("{} says {text:?}", self.name), || self.find_in_log(text))
    }

    #[track_caller]
    pub fn code(&self) -> String {
        self.wait_for_log("code: ")
    }

    #[track_caller]
    pub fn address(&self) -> String {
        self.wait_for_log("listening on ")
    }

    /// `direct` or `relayed`, as this player has last logged it.
    pub fn path_to(&self, peer: &str) -> Option<String> {
        let log = self.log();
        let (_, rest) = log.rsplit_once(&format!("the connection to {peer} is "))?;
        rest.lines().next().map(String::from)
    }

    /// Waits until this host has `guest` in that seat, counted from 1.
    #[track_caller]
    pub fn wait_until_seated(&mut self, guest: &str, seat: usize) {
        let entry = format!("{guest}, seat {seat}");
        wait_until(&format!("{} lists {entry}", self.name), || {
            self.process.ask("players").contains(&entry)
        });
    }

    /// The hash of each tick that it has confirmed.
    fn hashes(&self) -> BTreeMap<u64, String> {
        let mut hashes = BTreeMap::new();
        for line in self.folder.text(HASH_LOG).split_inclusive('\n') {
            if let Some(whole_line) = line.strip_suffix('\n') {
                let (tick, hash) = whole_line.split_once(' ').unwrap();
                hashes.insert(tick.parse().unwrap(), hash.into());
            }
        }
        hashes
    }

    pub fn last_tick(&self) -> u64 {
        self.hashes().into_keys().next_back().unwrap_or(0)
    }

    /// Waits for its end, and returns the exit code.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> Option<i32> {
        let what = format!("{} has ended", self.name);
        let status = eventually(&what, || self.process.child.try_wait().unwrap());
        assert!(!self.log().contains("panicked"), "{} has panicked", self.name);
        status.code()
    }

    /// Waits for it to end well, and fails if it was ever out of sync.
    #[track_caller]
    pub fn finish(&mut self) {
        assert_eq!(self.wait_for_exit(), Some(0), "{} has failed", self.name);
        assert!(!self.log().contains("desync"), "{} was out of sync", self.name);
    }

    /// Fails unless the replay of a game that has ended plays from its start to that game's last hash.
    #[track_caller]
    pub fn assert_replay_is_whole(&self, replay: &str) {
        let report = self.folder.run(&format!("replay {replay} --headless --json")).json();
        let hashes = self.hashes();
        assert_eq!(report["ticks"], self.last_tick());
        assert_eq!(report["hash"], hashes[&self.last_tick()]);
        assert_eq!(hashes.len() as u64, self.last_tick(), "{} has skipped ticks", self.name);
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- {}, at tick {}\n{}", self.name, self.last_tick(), self.log());
        }
    }
}

fn launch(machine: &Machine, folder: &Folder, name: &str, arguments: &str) -> Running {
    let common = format!("--name {name} --headless --bot --console --hash-log {HASH_LOG}");
    let mut command = machine.adapt(folder.command(&format!("{arguments} {common}")));
    Running::with_stderr(&mut command, File::create(folder.path(LOG)).unwrap())
}

/// Waits until all have confirmed ticks that none has now, and fails if any two disagree.
#[track_caller]
pub fn assert_play_on(players: &[&Player]) {
    let furthest = players.iter().map(|player| player.last_tick()).max().unwrap();
    let goal = furthest + FRESH_TICKS;
    wait_until(&format!("all are at tick {goal}"), || {
        players.iter().all(|player| player.last_tick() >= goal)
    });
    assert_agree(players);
}

/// Waits until all have ended well at `last_tick`, and fails if any two disagree.
#[track_caller]
pub fn assert_finish_alike(players: [&mut Player; 2], last_tick: u64) {
    let [first, second] = players;
    first.finish();
    second.finish();
    assert_eq!(first.last_tick(), last_tick);
    assert_eq!(second.last_tick(), last_tick);
    assert_agree(&[first, second]);
}

/// Fails if two have different hashes for one tick.
#[track_caller]
pub fn assert_agree(players: &[&Player]) {
    let mut agreed = BTreeMap::new();
    for player in players {
        for (tick, hash) in player.hashes() {
            let expected = agreed.entry(tick).or_insert_with(|| hash.clone());
            assert_eq!(&hash, expected, "{} differs at tick {tick}", player.name);
        }
    }
}

/// Waits until one of two guests is the host and the other follows it. Returns them in that order.
#[track_caller]
pub fn wait_for_successor(first: Player, second: Player) -> (Player, Player) {
    let is_host = |player: &Player| player.log().contains("You are the host now");
    wait_until("a guest takes over", || is_host(&first) || is_host(&second));
    let (successor, follower) = if is_host(&first) { (first, second) } else { (second, first) };
    follower.wait_for_log("The match has a new host");
    assert!(!is_host(&follower), "both have taken over");
    (successor, follower)
}
