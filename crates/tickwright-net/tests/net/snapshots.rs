//! Snapshot mode, on a game that replicates every shape of data.

use crate::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Plain,
    Named(String),
    Pair(i8, f64),
    Listed { items: Vec<u64>, by_name: BTreeMap<char, Option<bool>> },
}

#[derive(Clone, Serialize, Deserialize)]
struct Walker {
    seat: Seat,
    at: Vec2,
}

/// Seen by its seat alone.
#[derive(Clone, Serialize, Deserialize)]
struct Secret(Seat);

#[derive(Default)]
struct Zoo;

impl Game for Zoo {
    const NAME: &str = "zoo";
    type Input = u8;
    type Command = Payload;

    fn rules(rules: &mut Rules<Self>) {
        rules
            .replicated::<Shape>("shape", &[])
            .replicated::<Walker>("walker", &[("at", 0.25)])
            .replicated::<Secret>("secret", &[]);
        rules.replicated_resource::<(u32, String)>("news", &[]).component::<f32>("unsent");
        rules.interest(|world, seat, interest| {
            let mut secrets = world.query::<(Entity, &Secret)>();
            secrets
                .iter()
                .filter(|(_, it)| Some(it.0) != seat)
                .for_each(|(entity, _)| interest.hide(entity));
        });
        rules.setup(|step| {
            for seat in step.seats() {
                step.spawn_for(seat, (Walker { seat, at: Vec2::ZERO }, 1.0_f32));
                step.spawn((Secret(seat),));
            }
        });
        rules.predicted_system(|step| {
            for (entity, walker) in &mut step.query::<(Entity, &mut Walker)>() {
                walker.at.x += 1.1 * f32::from(step.input(walker.seat));
                for _ in step.commands().filter(|(seat, _)| *seat == walker.seat) {
                    step.spawn_for(walker.seat, (Shape::Plain,));
                    step.cue(Cue::new("made", walker.at).source(entity));
                }
            }
        });
        rules.system(|step| {
            let tick = step.tick().0;
            let dice = step.rng().below(40);
            for (entity, _, ()) in &mut step.query::<(Entity, &Shape, Without<Owner>)>() {
                match step.rng().below(200) {
                    0 | 1 => step.despawn(entity),
                    2 => step.insert(entity, Shape::Named(format!("né {tick}"))),
                    _ => {}
                }
            }
            match dice {
                0 => _ = step.spawn((Shape::Pair(-7, tick as f64 / 7.0),)),
                1 => {
                    _ = step.spawn((Shape::Listed {
                        items: vec![u64::MAX, tick],
                        by_name: [('ü', Some(true)), ('a', None)].into(),
                    },))
                }
                2 => *step.resource_mut() = (tick as u32, "x".repeat(tick as usize % 5)),
                _ => {}
            }
            for (entity, secret) in
                step.query::<(Entity, &Secret)>().iter().filter(|_| tick % 30 == 0)
            {
                step.cue(Cue::new("whisper", Vec2::X * f32::from(secret.0.0)).source(entity));
            }
        });
    }

    fn bot(_: &World, bot: &mut Bot, orders: &mut Orders<Self>) {
        orders.input = bot.rng().below(3) as u8;
    }
}

fn zoo() -> Arc<dyn Program> {
    program::<Zoo>()
}

fn begin(seed: u64, joining: JoinOptions, conditions: Conditions) -> (Lan, Station, Station) {
    let mut lan = Lan::seeded(seed);
    let host = lan.host(zoo(), world_of(&zoo(), 2), hosting(Mode::Snapshot, 1000));
    let guest = lan.join(zoo(), host, joining, conditions);
    lan.run_until(seconds(30), |lan| lan.status(guest).confirmed > Tick(30));
    (lan, host, guest)
}

fn shown(lan: &Lan, station: Station) -> &World {
    lan.session(station).timeline().unwrap().world()
}

fn contents(world: &World) -> (BTreeMap<Entity, Shape>, (u32, String)) {
    let shapes = world
        .query::<(Entity, &Shape)>()
        .iter()
        .map(|(entity, shape)| (entity, shape.clone()))
        .collect();
    (shapes, world.resource::<(u32, String)>().clone())
}

#[test]
fn each_snapshot_that_arrives_leaves_the_client_right_whatever_was_lost_or_reordered() {
    for seed in 0..8 {
        let conditions = Conditions::default().delay_ms(20..140).loss(0.25).duplication(0.1);
        let (mut lan, host, guest) = begin(seed, guest(1), conditions);
        let mut truth = BTreeMap::new();
        let mut arrived = Vec::new();
        let mut checked = 0;
        while lan.status(guest).phase == Phase::Playing {
            if lan.status(host).confirmed == Tick(400) {
                lan.blackout(guest, seconds(seed % 4), seconds(seed / 2));
            }
            lan.run_for(TICK / 4);
            truth.entry(shown(&lan, host).tick()).or_insert_with(|| contents(shown(&lan, host)));
            arrived.extend(lan.status(guest).snapshot);
            let world = shown(&lan, guest);
            // Until the host has seen a loss, it does not repeat itself.
            if arrived.contains(&world.tick()) && world.tick() > Tick(120) {
                assert_eq!(
                    contents(world),
                    truth[&world.tick()],
                    "seed {seed}, tick {}",
                    world.tick()
                );
                checked += 1;
            }
        }
        assert!(
            checked > 300
                && lan.session(guest).failure().is_none()
                && lan.status(guest).confirmed == Tick(1000),
            "seed {seed}: {checked}"
        );
        assert!(lan.journal(host).offline_hashes(&zoo()).unwrap() == lan.journal(host).hashes);
    }
}

#[test]
fn a_client_has_nothing_that_is_hidden_or_unreplicated_and_hears_each_cue_once() {
    let mut watching = guest(2);
    watching.spectate = true;
    let (mut lan, host, player) = begin(1, guest(1), link(100, 0.0));
    let spectator = lan.join(zoo(), host, watching, link(100, 0.0));
    lan.run_until(seconds(10), |lan| lan.status(player).confirmed == Tick(310));
    for (station, secrets, whispers) in [
        (player, vec![Seat(1)], (3..=10).map(|it| (Tick(30 * it), 1.0)).collect()),
        (spectator, vec![], vec![]),
    ] {
        let world = shown(&lan, station);
        let cues = lan.session(station).timeline().unwrap().cues();
        assert_eq!(world.query::<&Secret>().iter().map(|it| it.0).collect::<Vec<_>>(), secrets);
        assert_eq!(cues.map(|it| (it.tick, it.cue.at.x)).collect::<Vec<_>>(), whispers);
        assert!(world.is_partial() && world.query::<&f32>().iter().next().is_none());
        assert_eq!(world.query::<&Walker>().iter().count(), 2);
    }
}

#[test]
fn what_a_client_spawns_shows_at_once_and_keeps_its_id_when_the_hosts_takes_its_place() {
    let (mut lan, host, guest) = begin(1, person(1), link(200, 0.0));
    lan.run_for(seconds(2));
    lan.request(guest, orders(1, [vec![], vec![]]));
    let own = |world: &World| {
        world
            .query::<(Entity, &Shape, &Owner)>()
            .iter()
            .map(|(entity, _, owner)| (entity, *owner))
            .collect::<Vec<_>>()
    };
    lan.run_for(TICK + TICK / 8);
    let predicted = own(shown(&lan, guest));
    assert!(predicted.len() == 2 && own(shown(&lan, host)).is_empty());
    for _ in 0..60 {
        lan.run_for(TICK);
        assert_eq!(own(shown(&lan, guest)), predicted);
    }
    assert!(own(shown(&lan, host)).iter().map(|it| it.1).eq(predicted.iter().map(|it| it.1)));
    let made =
        lan.session(guest).timeline().unwrap().cues().filter(|it| it.cue.name == "made".into());
    assert_eq!((made.count(), lan.status(guest).counters.rollbacks), (2, 0));
}

#[test]
fn a_damaged_snapshot_or_receipt_costs_the_client_at_most() {
    assert!(matches!(
        tamper(&zoo(), world_of(&zoo(), 2), Mode::Snapshot, |_| {}),
        (Tick(80..), None)
    ));
    let mut failures = 0;
    for seed in 0..1500 {
        let mut rng = Rng::new(seed);
        let mut count = 0;
        let victim = rng.below(if seed % 4 == 0 { 8 } else { 130 });
        let meddle = |bytes: &mut Vec<u8>| {
            count += 1;
            if count == victim {
                hostile::damage(bytes, &mut rng);
            }
        };
        let (tick, failure) = hostile::within_memory(64, || {
            tamper(&zoo(), world_of(&zoo(), 2), Mode::Snapshot, meddle)
        });
        assert!(tick >= Tick(80), "seed {seed}");
        failures += u32::from(failure.is_some());
    }
    assert!(failures > 100, "{failures}");
}

#[test]
fn an_entity_past_the_last_row_is_an_error_and_not_left_out() {
    let mut world = world_of(&zoo(), 2);
    world.edit(|world| world.spawn_all((0..1 << 20).map(|_| (1.0_f32,))));
    assert!(zoo().replication().check_rows(&world).is_ok(), "none of those is replicated");

    world.edit(|world| world.spawn((Shape::Plain,)));
    let mut lan = Lan::seeded(1);
    let host = lan.host(zoo(), world, hosting(Mode::Snapshot, 1000));
    lan.join(zoo(), host, JoinOptions::default(), Conditions::default());
    lan.run_until(seconds(30), |lan| lan.status(host).phase == Phase::Done);
    let failure = lan.session(host).failure().unwrap().to_string();
    assert_eq!(failure, "snapshots hold at most 1048575 entities");
}
