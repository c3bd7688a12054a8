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

#[derive(Clone, Serialize, Deserialize)]
struct Points(i64);

/// Whether the guests can see it.
#[derive(Clone, Serialize, Deserialize)]
struct Guard(bool);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Stats {
    kills: u32,
}

/// No snapshot falls on it.
const LAST: u64 = 601;

#[derive(Default)]
struct Dungeon;

impl Game for Dungeon {
    const NAME: &str = "dungeon";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.replicated::<Hero>("hero", &[]).replicated::<Guard>("guard", &[]);
        rules.replicated_to_owner::<Points>("points").resource::<Stats>("stats");
        rules.interest(|world, _, interest| {
            for (entity, guard) in &mut world.query::<(Entity, &Guard)>() {
                if !guard.0 {
                    interest.hide(entity);
                }
            }
        });
        rules.banners(|world| vec![format!("tick {}", world.tick())]);
        rules.setup(|step| {
            for seat in step.seats() {
                let hero = Hero { seat, steps: 0, inventory: Vec::new() };
                step.spawn((hero.clone(),));
                step.spawn_for(seat, (Points(10 + i64::from(seat.0)),));
            }
            step.spawn((Guard(true),));
            step.spawn((Guard(false),));
        });
        rules.system(|step| {
            let tick = step.tick().0;
            for hero in &mut step.query::<&mut Hero>() {
                hero.steps += 1;
                if tick % 150 == 20 {
                    hero.inventory = (0..300 + tick).map(|_| step.rng().bits().into()).collect();
                }
            }
            if tick == 200 {
                for (id, guard) in &mut step.query::<(Entity, &Guard)>() {
                    step.cue(Cue::new(if guard.0 { "seen" } else { "unseen" }, Vec2::X).source(id));
                    step.despawn(id);
                    step.resource_mut::<Stats>().kills += 3;
                }
            }
            if tick == LAST {
                step.finish(Some(1));
            }
        });
    }

    fn score(world: &World, seat: Seat) -> Option<i64> {
        let mut all = world.query::<(&Owner, &Points)>();
        all.iter().find(|(owner, _)| owner.seat == seat).map(|(_, points)| points.0)
    }
}

fn dungeon() -> Arc<dyn Program> {
    program::<Dungeon>()
}

fn begin(seed: u64, conditions: Conditions) -> (Lan, Station, Station) {
    let mut lan = Lan::seeded(seed);
    let host = lan.host(dungeon(), world_of(&dungeon(), 2), hosting(Mode::Snapshot, 9999));
    let guest = lan.join(dungeon(), host, guest(1), conditions);
    (lan, host, guest)
}

fn first_hero(world: &World) -> Option<Hero> {
    world.query::<&Hero>().iter().find(|hero| hero.seat == Seat(0)).cloned()
}

#[test]
fn the_last_cue_of_an_entity_goes_to_those_who_could_see_it_and_the_host_is_no_exception() {
    let (mut lan, host, guest) = begin(1, link(60, 0.0));
    lan.run_until(seconds(30), |lan| lan.status(guest).confirmed >= Tick(150));
    for station in [host, guest] {
        let world = lan.world(station).unwrap();
        assert_eq!(world.query::<&Guard>().iter().map(|it| it.0).collect::<Vec<_>>(), [true]);
        assert_eq!(world.query::<&Points>().iter().count(), 1);
    }
    lan.run_until(seconds(30), |lan| lan.status(guest).confirmed >= Tick(230));
    for station in [host, guest] {
        let cues = lan.session(station).shown().unwrap().cues();
        assert_eq!(cues.map(|it| it.cue.name).collect::<Vec<_>>(), [Name::from("seen")]);
    }
}

#[test]
fn a_game_that_keeps_secrets_is_online_only_in_snapshot_mode() {
    assert_eq!(dungeon().info().net, Mode::Snapshot);
    for mode in MODES {
        let mut options = hosting(mode, 10);
        assert!(Session::host(dungeon(), world_of(&dungeon(), 2), options.clone()).is_ok());
        options.online = true;
        let refusal = Session::host(dungeon(), world_of(&dungeon(), 2), options).err().unwrap();
        assert!(refusal.to_string().starts_with("dungeon keeps secrets"), "{refusal}");
    }
}

#[test]
fn a_snapshot_client_ends_with_the_hosts_results() {
    let (mut lan, host, guest) = begin(1, link(60, 0.05));
    lan.run_out(seconds(60));
    let [hosts, guests] = [host, guest].map(|station| {
        Results::of(&*dungeon(), lan.confirmed_world(station).unwrap(), &lan.status(station))
    });
    assert_eq!(guests, hosts);
    assert_eq!(lan.status(guest).banners, [format!("tick {LAST}")]);
    assert_eq!([Seat(0), Seat(1)].map(|seat| guests.score(seat)), [Some(10), Some(11)]);
    assert_eq!(guests.stats.unwrap().deserialized::<Stats>().unwrap().kills, 6);
}

#[test]
fn an_entity_too_large_for_a_datagram_arrives_and_goes_on_moving() {
    for seed in 0..6 {
        let conditions = Conditions::default().delay_ms(20..90).loss(0.04 * seed as f32);
        let (mut lan, host, guest) = begin(seed, conditions);
        // Each is most of two seconds after the inventory was replaced.
        for tick in [140, 290, 440, 590] {
            lan.run_until(seconds(30), |lan| lan.status(guest).confirmed >= Tick(tick - 12));
            let shown = lan.world(guest).unwrap();
            let hero = first_hero(shown).unwrap();
            let truth = first_hero(lan.confirmed_world(host).unwrap()).unwrap();
            assert!(hero.inventory == truth.inventory, "seed {seed}, tick {tick}");
            assert!(shown.tick().0.abs_diff(hero.steps.into()) <= 12, "seed {seed}, tick {tick}");
        }
        lan.run_out(seconds(60));
        let [ours, truth] = [guest, host].map(|it| first_hero(lan.confirmed_world(it).unwrap()));
        assert!(ours == truth, "seed {seed}");
        // Each of the eight inventories is about 4 kB, and is not sent over and over.
        assert!(lan.status(guest).counters.snapshot_bytes < 60_000, "seed {seed}");
    }
}
