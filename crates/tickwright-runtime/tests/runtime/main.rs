//! Hosts and guests through the runtime alone: no thread, socket or window, and a virtual clock.

mod profiles;
mod tunnel;
mod wire;

use std::time::Duration;
use tempfile::TempDir;
use tickwright_net::{CodeState, Phase, Request};
use tickwright_runtime::network::FakeConditions;
use tickwright_runtime::{Invite, JoinConfig, Launcher, Match, MatchConfig, RunConfig, Venue};
use tickwright_sim::{Game, Mode, Orders, Rules, Seat, Tick, World};
use wire::Wire;

const HOST_ADDRESS: &str = "192.0.2.1:7777";
const GOAL: u32 = 300;
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// The first player to have held their button for [`GOAL`] ticks wins.
#[derive(Default)]
struct Race;

impl Game for Race {
    const NAME: &str = "race";
    const RELAYS: &[&str] = &["https://relay.example"];
    type Input = bool;
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.resource::<[u32; 2]>("distances").system(|step| {
            for seat in step.seats() {
                let distance = &mut step.resource_mut::<[u32; 2]>()[seat.index()];
                if step.input(seat) {
                    *distance += 1;
                }
                if *distance == GOAL {
                    step.finish(Some(Race::team(step, seat)));
                }
            }
        });
    }
}

fn distance(world: &World, seat: Seat) -> u32 {
    world.resource::<[u32; 2]>()[seat.index()]
}

/// A player's machine, with a home folder of its own.
struct Player {
    home: TempDir,
    launcher: Launcher,
}

impl Player {
    fn named(name: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut config = RunConfig { home: Some(home.path().into()), ..RunConfig::default() };
        config.overrides.name = Some(name.into());
        config.outputs.hash_log = Some(home.path().join("hashes.txt"));
        let launcher = Launcher::new(tickwright_mods::program::<Race>(), config).unwrap();
        Self { home, launcher }
    }

    fn host(&self, wire: &Wire, config: &MatchConfig) -> Match {
        let venue = Venue::Online { listen: Some(HOST_ADDRESS.into()), code: false };
        self.launcher.host(config, &venue, &wire.network()).unwrap()
    }

    /// Joins by the host's invite, as a friend would paste it.
    fn join(&mut self, wire: &Wire, host: &Match) -> Match {
        let invite = Invite::parse(&host.invite.as_ref().unwrap().to_string()).unwrap();
        self.launcher.join(JoinConfig { invite, ..JoinConfig::default() }, &wire.network()).unwrap()
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.home.path().join(file)).unwrap()
    }
}

fn hold_button(game: &mut Match) {
    let mut orders = Orders::<Race>::default();
    orders.input = true;
    game.request(Request::Orders(0, orders.encode()));
}

/// Polls both whenever either asks for it or a packet arrives, until `is_done` holds for both.
fn run_until(wire: &Wire, host: &mut Match, guest: &mut Match, is_done: impl Fn(&Match) -> bool) {
    while !(is_done(host) && is_done(guest)) {
        assert!(wire.now() < TIME_LIMIT, "the match is stuck");
        host.poll(wire.now());
        guest.poll(wire.now());
        wire.advance_to(host.next_poll().min(guest.next_poll()).min(TIME_LIMIT));
    }
}

fn has_ended(game: &Match) -> bool {
    game.session().status().phase == Phase::Done
}

fn is_over_or_has_migrated(game: &Match) -> bool {
    has_ended(game) || game.session().status().migrations > 0
}

fn has_played_a_second(game: &Match) -> bool {
    game.session().status().confirmed >= Tick(60)
}

#[test]
fn a_host_and_a_guest_play_a_match_to_its_end() {
    for mode in [Mode::Lockstep, Mode::Rollback] {
        let wire = Wire::default();
        let ann = Player::named("Ann");
        let mut bob = Player::named("Bob");
        let mut host = ann.host(&wire, &MatchConfig { net: Some(mode), ..Default::default() });
        let mut guest = bob.join(&wire, &host);
        guest.fake_conditions(FakeConditions { delay: Duration::from_millis(10), loss: 0.05 });

        run_until(&wire, &mut host, &mut guest, has_played_a_second);
        hold_button(&mut guest);
        run_until(&wire, &mut host, &mut guest, has_ended);

        for summary in [host.finish(), guest.finish()] {
            assert!(summary.failures.is_empty(), "{:?}", summary.failures);
            let world = summary.world.unwrap();
            assert_eq!(distance(&world, Seat(0)), 0);
            assert_eq!(distance(&world, Seat(1)), GOAL);
        }
        assert!(ann.read("hashes.txt").lines().count() > GOAL as usize);
        assert_eq!(ann.read("hashes.txt"), bob.read("hashes.txt"));
        assert!(bob.read("known_hosts").starts_with(HOST_ADDRESS));
        assert_eq!(ann.launcher.scores().unwrap().len(), 1);
        assert_eq!(bob.launcher.scores().unwrap().len(), 0);
    }
}

#[test]
fn an_interrupted_host_saves_at_once_and_the_match_goes_on_from_there() {
    let wire = Wire::default();
    let ann = Player::named("Ann");
    let mut bob = Player::named("Bob");
    let mut host = ann.host(&wire, &MatchConfig::default());
    let mut guest = bob.join(&wire, &host);
    hold_button(&mut host);
    run_until(&wire, &mut host, &mut guest, has_played_a_second);

    let at_interruption = host.session().confirmed_world().unwrap().hash();
    host.interrupt();
    let saves = tickwright_files::list_folder(&ann.home.path().join("saves"));
    assert_eq!(saves.len(), 1);
    run_until(&wire, &mut host, &mut guest, is_over_or_has_migrated);
    assert!(host.finish().was_interrupted);

    let config = MatchConfig { load: Some(saves[0].clone()), ..MatchConfig::default() };
    assert_eq!(ann.launcher.opening(&config, 0).unwrap().world.hash(), at_interruption);
}

#[test]
fn an_address_that_is_taken_is_named() {
    let wire = Wire::default();
    let ann = Player::named("Ann");
    let _first = ann.host(&wire, &MatchConfig::default());

    let venue = Venue::Online { listen: Some(HOST_ADDRESS.into()), code: false };
    let error = ann.launcher.host(&MatchConfig::default(), &venue, &wire.network()).err().unwrap();
    assert!(error.to_string().starts_with("cannot listen on 192.0.2.1:7777: "), "{error}");
}

#[test]
fn a_code_is_opened_only_on_request_and_passes_to_the_successor_with_the_score() {
    let wire = Wire::default();
    let ann = Player::named("Ann");
    let mut bob = Player::named("Bob");
    let mut host = ann.host(&wire, &MatchConfig::default());
    let mut guest = bob.join(&wire, &host);
    guest.request(Request::OpenCode);
    run_until(&wire, &mut host, &mut guest, has_played_a_second);
    assert!(wire.tunnel_calls().is_empty());

    host.request(Request::OpenCode);
    run_until(&wire, &mut host, &mut guest, |game| game.session().status().rendezvous.is_some());
    let code = host.poll(wire.now()).code;
    assert!(matches!(code, CodeState::Open(_)));

    hold_button(&mut guest);
    host.quit();
    run_until(&wire, &mut host, &mut guest, is_over_or_has_migrated);
    assert_eq!(guest.poll(wire.now()).code, code);
    assert!(host.listening.is_none() && guest.listening.is_some());
    let calls = ["open at https://relay.example", "close", "take over at https://relay.example"];
    assert_eq!(wire.tunnel_calls(), calls);

    run_until(&wire, &mut host, &mut guest, has_ended);
    assert_eq!(distance(&guest.finish().world.unwrap(), Seat(1)), GOAL);
    assert_eq!(bob.launcher.scores().unwrap().len(), 1);
}
