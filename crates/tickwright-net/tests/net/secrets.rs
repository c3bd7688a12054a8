//! What a snapshot client is told besides small rows, and what it is not.

use crate::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Hero {
    seat: Seat,
    steps: u32,
    /// Far more than fits in a datagram, and at times all new.
    inventory: Vec<u64>,
}

/// Only its owner is sent it.
#[derive(Clone, Serialize, Deserialize)]
struct Score {
    points: i64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Guard {
    is_visible: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Stats {
    kills: u32,
}

const GUARDS_DIE_AT: Tick = Tick(200);
/// No snapshot falls on it.
const LAST_TICK: Tick = Tick(601);

#[derive(Default)]
struct Dungeon;

impl Game for Dungeon {
    const NAME: &str = "dungeon";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.replicated::<Hero>("hero", &[]);
        rules.replicated::<Guard>("guard", &[]);
        rules.replicated_to_owner::<Score>("score");
        rules.resource::<Stats>("stats");
        rules.interest(|world, _, interest| {
            for (entity, guard) in &mut world.query::<(Entity, &Guard)>() {
                if !guard.is_visible {
                    interest.hide(entity);
                }
            }
        });
        rules.banners(|world| vec![format!("tick {}", world.tick())]);
        rules.setup(|step| {
            for seat in step.seats() {
                step.spawn((Hero { seat, steps: 0, inventory: Vec::new() },));
                step.spawn_for(seat, (Score { points: 10 + i64::from(seat.0) },));
            }
            step.spawn((Guard { is_visible: true },));
            step.spawn((Guard { is_visible: false },));
        });
        rules.system(|step| {
            move_heroes(step);
            if step.tick() == GUARDS_DIE_AT {
                kill_guards(step);
            }
            if step.tick() == LAST_TICK {
                step.finish(Some(1));
            }
        });
    }

    fn score(world: &World, seat: Seat) -> Option<i64> {
        let mut scores = world.query::<(&Owner, &Score)>();
        scores.iter().find(|(owner, _)| owner.seat == seat).map(|(_, score)| score.points)
    }
}

fn move_heroes(step: &Step<Dungeon>) {
    let Tick(tick) = step.tick();
    for hero in &mut step.query::<&mut Hero>() {
        hero.steps += 1;
        if tick % 150 == 20 {
            hero.inventory = (0..300 + tick).map(|_| step.rng().bits().into()).collect();
        }
    }
}

fn kill_guards(step: &Step<Dungeon>) {
    for (entity, guard) in &mut step.query::<(Entity, &Guard)>() {
        let name = if guard.is_visible { "seen" } else { "unseen" };
        step.cue(Cue::new(name, Vec2::X).source(entity));
        step.despawn(entity);
        step.resource_mut::<Stats>().kills += 3;
    }
}

fn dungeon() -> Arc<dyn Program> {
    program::<Dungeon>()
}

/// Returns the host, then the guest.
fn start_dungeon(seed: u64, conditions: Conditions) -> (Lan, Station, Station) {
    let mut lan = Lan::seeded(seed);
    let host = lan.host(dungeon(), new_world(&dungeon(), 2), hosting(Mode::Snapshot, NEVER));
    let guest = lan.join(dungeon(), host, bot_guest(1), conditions);
    (lan, host, guest)
}

fn run_until_shown(lan: &mut Lan, guest: Station, tick: Tick) {
    lan.run_until(seconds(30), |lan| lan.status(guest).confirmed >= tick);
}

fn first_hero(world: &World) -> Hero {
    world.query::<&Hero>().iter().find(|hero| hero.seat == Seat(0)).unwrap().clone()
}

#[test]
fn the_last_cue_of_an_entity_goes_to_those_who_could_see_it_and_the_host_is_no_exception() {
    let (mut lan, host, guest) = start_dungeon(1, link(60, 0.0));
    run_until_shown(&mut lan, guest, GUARDS_DIE_AT - 50);
    for station in [host, guest] {
        let world = lan.world(station).unwrap();
        let guards: Vec<_> = world.query::<&Guard>().iter().map(|guard| guard.is_visible).collect();
        assert_eq!(guards, [true]);
        assert_eq!(world.query::<&Score>().iter().count(), 1);
    }

    run_until_shown(&mut lan, guest, GUARDS_DIE_AT + 30);
    for station in [host, guest] {
        let cues = lan.session(station).shown().unwrap().cues();
        let names: Vec<_> = cues.map(|presented| presented.cue.name).collect();
        assert_eq!(names, [Name::from("seen")]);
    }
}

#[test]
fn a_game_that_keeps_secrets_is_online_only_in_snapshot_mode() {
    assert_eq!(dungeon().info().net, Mode::Snapshot);
    for mode in MODES {
        let mut options = hosting(mode, 10);
        assert!(Session::host(dungeon(), new_world(&dungeon(), 2), options.clone()).is_ok());

        options.online = true;
        let error = Session::host(dungeon(), new_world(&dungeon(), 2), options).err().unwrap();
        assert_starts_with(&error.to_string(), "dungeon keeps secrets");
    }
}

#[test]
fn a_snapshot_client_ends_with_the_hosts_results() {
    let (mut lan, host, guest) = start_dungeon(1, link(60, 0.05));
    lan.run_out(seconds(60));

    let results_of =
        |station| lan.status(station).results(&*dungeon(), lan.confirmed_world(station).unwrap());
    let results = results_of(guest);
    assert_eq!(results, results_of(host));
    assert_eq!(results.score(Seat(0)), Some(10));
    assert_eq!(results.score(Seat(1)), Some(11));
    assert_eq!(results.stats.unwrap().deserialized::<Stats>().unwrap().kills, 6);
    assert_eq!(lan.status(guest).banners, [format!("tick {LAST_TICK}")]);
}

#[test]
fn an_entity_too_large_for_a_datagram_arrives_and_goes_on_moving() {
    for seed in 0..6 {
        let conditions = Conditions::default().delay_ms(20..90).loss(0.04 * seed as f32);
        let (mut lan, host, guest) = start_dungeon(seed, conditions);
        // Each is most of two seconds after the inventory was replaced.
        for tick in [128, 278, 428, 578] {
            run_until_shown(&mut lan, guest, Tick(tick));
            let shown = lan.world(guest).unwrap();
            let hero = first_hero(shown);
            let hosts_hero = first_hero(lan.confirmed_world(host).unwrap());
            assert!(hero.inventory == hosts_hero.inventory, "seed {seed}, tick {tick}");
            assert!(shown.tick().0.abs_diff(hero.steps.into()) <= 12, "seed {seed}, tick {tick}");
        }

        lan.run_out(seconds(60));
        let last_hero = |station| first_hero(lan.confirmed_world(station).unwrap());
        assert!(last_hero(guest) == last_hero(host), "seed {seed}");
        // Each of the eight inventories is about 4 kB, and is not sent over and over.
        assert!(lan.status(guest).counters.snapshot_bytes < 60_000, "seed {seed}");
    }
}
