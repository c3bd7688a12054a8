//! Snapshot mode, on a game that replicates every shape of data.

use crate::damage::damage_one_of;
use crate::memory::within_memory;
use crate::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Plain,
    Named(String),
    Pair(i8, f64),
    Listed { items: Vec<u64>, by_name: BTreeMap<char, Option<bool>> },
}

/// Each seat owns one, and predicts it.
#[derive(Clone, Serialize, Deserialize)]
struct Walker {
    seat: Seat,
    at: Vec2,
}

#[derive(Clone, Serialize, Deserialize)]
struct Secret {
    visible_to: Seat,
}

/// A replicated resource, which is a tuple so that those are covered too.
type News = (u32, String);
/// A component that is not replicated.
type Unsent = f32;
const UNSENT: Unsent = 1.0;

const WHISPER_INTERVAL: u64 = 30;

#[derive(Default)]
struct Zoo;

impl Game for Zoo {
    const NAME: &str = "zoo";
    type Input = u8;
    type Command = Payload;

    fn rules(rules: &mut Rules<Self>) {
        rules.replicated::<Shape>("shape", &[]);
        rules.replicated::<Walker>("walker", &[("at", 0.25)]);
        rules.replicated::<Secret>("secret", &[]);
        rules.replicated_resource::<News>("news", &[]);
        rules.component::<Unsent>("unsent");
        rules.interest(|world, seat, interest| {
            for (entity, secret) in &mut world.query::<(Entity, &Secret)>() {
                if seat != Some(secret.visible_to) {
                    interest.hide(entity);
                }
            }
        });
        rules.setup(|step| {
            for seat in step.seats() {
                step.spawn_for(seat, (Walker { seat, at: Vec2::ZERO }, UNSENT));
                step.spawn((Secret { visible_to: seat },));
            }
        });
        rules.predicted_system(walk);
        rules.system(|step| {
            change_at_random(step);
            if step.tick().0.is_multiple_of(WHISPER_INTERVAL) {
                whisper(step);
            }
        });
    }

    fn bot(_: &World, bot: &mut Bot, orders: &mut Orders<Self>) {
        orders.input = bot.rng().below(3) as u8;
    }
}

/// Moves each walker, which spawns a shape for each command of its seat's.
fn walk(step: &Step<Zoo>) {
    for (entity, walker) in &mut step.query::<(Entity, &mut Walker)>() {
        walker.at.x += 1.1 * f32::from(step.input(walker.seat));
        for (seat, _) in step.commands() {
            if seat == walker.seat {
                step.spawn_for(seat, (Shape::Plain,));
                step.cue(Cue::new("made", walker.at).source(entity));
            }
        }
    }
}

fn change_at_random(step: &Step<Zoo>) {
    let Tick(tick) = step.tick();
    let event = step.rng().below(40);
    for (entity, _, ()) in &mut step.query::<(Entity, &Shape, Without<Owner>)>() {
        match step.rng().below(200) {
            0 | 1 => step.despawn(entity),
            2 => step.insert(entity, Shape::Named(format!("né {tick}"))),
            _ => {}
        }
    }
    match event {
        0 => {
            step.spawn((Shape::Pair(-7, tick as f64 / 7.0),));
        }
        1 => {
            let by_name = BTreeMap::from([('ü', Some(true)), ('a', None)]);
            step.spawn((Shape::Listed { items: vec![u64::MAX, tick], by_name },));
        }
        2 => *step.resource_mut::<News>() = (tick as u32, "x".repeat(tick as usize % 5)),
        _ => {}
    }
}

/// Each secret gives a cue whose x is the number of its seat.
fn whisper(step: &Step<Zoo>) {
    for (entity, secret) in &mut step.query::<(Entity, &Secret)>() {
        let at = Vec2::X * f32::from(secret.visible_to.0);
        step.cue(Cue::new("whisper", at).source(entity));
    }
}

pub fn zoo() -> Arc<dyn Program> {
    program::<Zoo>()
}

fn zoo_world() -> World {
    new_world(&zoo(), 2)
}

/// Runs until the guest is playing. Returns the host, then the guest.
fn start_zoo(seed: u64, joining: JoinOptions, conditions: Conditions) -> (Lan, Station, Station) {
    let mut lan = Lan::seeded(seed);
    let host = lan.host(zoo(), zoo_world(), hosting(Mode::Snapshot, 1000));
    let guest = lan.join(zoo(), host, joining, conditions);
    lan.run_until(seconds(30), |lan| lan.status(guest).confirmed > Tick(30));
    (lan, host, guest)
}

fn newest_world(lan: &Lan, station: Station) -> &World {
    timeline(lan, station).world()
}

/// The part of a world that every client is sent exactly.
#[derive(Debug, PartialEq)]
struct ExactState {
    shapes: BTreeMap<Entity, Shape>,
    news: News,
}

impl ExactState {
    fn of(world: &World) -> Self {
        let mut shapes = BTreeMap::new();
        for (entity, shape) in &mut world.query::<(Entity, &Shape)>() {
            shapes.insert(entity, shape.clone());
        }
        Self { shapes, news: world.resource::<News>().clone() }
    }
}

#[test]
fn each_snapshot_that_arrives_leaves_the_client_right_whatever_was_lost_or_reordered() {
    for seed in 0..8 {
        let conditions = Conditions::default().delay_ms(20..140).loss(0.25).duplication(0.1);
        let (mut lan, host, guest) = start_zoo(seed, bot_guest(1), conditions);
        let mut hosts_states = BTreeMap::new();
        let mut arrived = BTreeSet::new();
        let mut checked = 0;
        while lan.status(guest).phase == Phase::Playing {
            if lan.status(host).confirmed == Tick(400) {
                lan.blackout(guest, seconds(seed % 4), seconds(seed / 2));
            }
            lan.run_for(TICK / 4);
            let hosts_world = newest_world(&lan, host);
            hosts_states.entry(hosts_world.tick()).or_insert_with(|| ExactState::of(hosts_world));
            arrived.extend(lan.status(guest).snapshot);

            let shown = newest_world(&lan, guest);
            let tick = shown.tick();
            // Until the host has seen a loss, it does not repeat itself.
            if arrived.contains(&tick) && tick > Tick(120) {
                assert_eq!(ExactState::of(shown), hosts_states[&tick], "seed {seed}, tick {tick}");
                checked += 1;
            }
        }

        assert!(checked > 300, "seed {seed}: {checked}");
        assert_no_failure(&lan, guest);
        assert_eq!(lan.status(guest).confirmed, Tick(1000), "seed {seed}");
        assert_eq!(lan.journal(host).offline_hashes(&zoo()).unwrap(), lan.journal(host).hashes);
    }
}

fn known_secrets(lan: &Lan, station: Station) -> Vec<Seat> {
    newest_world(lan, station).query::<&Secret>().iter().map(|secret| secret.visible_to).collect()
}

/// The tick and the x of each recent cue.
fn heard_whispers(lan: &Lan, station: Station) -> Vec<(Tick, f32)> {
    timeline(lan, station).cues().map(|presented| (presented.tick, presented.cue.at.x)).collect()
}

#[test]
fn a_client_has_nothing_that_is_hidden_or_unreplicated_and_hears_each_cue_once() {
    let (mut lan, host, player) = start_zoo(1, bot_guest(1), link(100, 0.0));
    let watcher = lan.join(zoo(), host, spectator(2), link(100, 0.0));
    lan.run_until(seconds(10), |lan| lan.status(player).confirmed == Tick(310));

    let own_whispers: Vec<_> = (3..=10).map(|nth| (Tick(WHISPER_INTERVAL * nth), 1.0)).collect();
    assert_eq!(known_secrets(&lan, player), [Seat(1)]);
    assert_eq!(heard_whispers(&lan, player), own_whispers);
    assert_eq!(known_secrets(&lan, watcher), []);
    assert_eq!(heard_whispers(&lan, watcher), []);

    for station in [player, watcher] {
        let world = newest_world(&lan, station);
        assert!(world.is_partial());
        assert_eq!(world.query::<&Unsent>().iter().count(), 0);
        assert_eq!(world.query::<&Walker>().iter().count(), 2);
    }
}

/// The shapes that commands have spawned, in a station's newest world.
fn owned_shapes(lan: &Lan, station: Station) -> Vec<(Entity, Owner)> {
    let mut shapes = newest_world(lan, station).query::<(Entity, &Shape, &Owner)>();
    shapes.iter().map(|(entity, _, owner)| (entity, *owner)).collect()
}

#[test]
fn what_a_client_spawns_shows_at_once_and_keeps_its_id_when_the_hosts_takes_its_place() {
    let (mut lan, host, guest) = start_zoo(1, human_guest(1), link(200, 0.0));
    lan.run_for(seconds(2));
    lan.request(guest, orders(1, [vec![], vec![]]));
    lan.run_for(TICK + TICK / 8);
    let predicted = owned_shapes(&lan, guest);
    assert_eq!(predicted.len(), 2);
    assert_eq!(owned_shapes(&lan, host), []);

    for _ in 0..60 {
        lan.run_for(TICK);
        assert_eq!(owned_shapes(&lan, guest), predicted);
    }

    let owners = |shapes: Vec<(Entity, Owner)>| -> Vec<Owner> {
        shapes.into_iter().map(|(_, owner)| owner).collect()
    };
    assert_eq!(owners(owned_shapes(&lan, host)), owners(predicted));
    let cues = timeline(&lan, guest).cues();
    assert_eq!(cues.filter(|presented| presented.cue.name == "made".into()).count(), 2);
    assert_eq!(lan.status(guest).counters.rollbacks, 0);
}

#[test]
fn a_host_that_groups_its_ticks_plays_the_same_match_and_sends_each_snapshot_as_early() {
    let play = |groups_ticks: bool| {
        let (mut lan, host, guest) = start_zoo(1, human_guest(1), link(60, 0.0));
        if groups_ticks {
            lan.group_ticks(host);
        }
        let mut arrivals = BTreeMap::new();
        let mut hosts_ticks = BTreeSet::new();
        for millisecond in 0..2000 {
            if millisecond % 110 == 0 {
                lan.request(guest, orders((millisecond % 3) as u8, []));
            }
            lan.run_for(millis(1));
            arrivals.entry(lan.status(guest).snapshot).or_insert(lan.now());
            hosts_ticks.insert(lan.status(host).confirmed);
        }
        let ticks_seen = hosts_ticks.len();
        assert_eq!(ticks_seen < 45, groups_ticks, "it stopped at {ticks_seen} ticks");
        assert_eq!(lan.status(host).counters.late_inputs, 0);
        (arrivals, lan.journal(host).hashes[&Tick(150)])
    };
    assert_eq!(play(true), play(false));
}

#[test]
fn an_idle_client_sends_once_for_each_snapshot_and_a_change_survives_a_lost_packet() {
    let (mut lan, host, guest) = start_zoo(1, human_guest(1), link(60, 0.0));
    let packets_sent = |lan: &Lan| lan.session(guest).health().unwrap().sent;
    lan.run_for(seconds(1));
    let before = packets_sent(&lan);
    lan.run_for(seconds(1));
    let in_a_second = packets_sent(&lan) - before;
    assert!((20..=22).contains(&in_a_second), "{in_a_second}");

    lan.request(guest, orders(2, []));
    lan.blackout(guest, TICK, Duration::ZERO);
    lan.run_for(seconds(1));
    assert_eq!(lan.session(guest).health().unwrap().lost, 1);
    assert_eq!(lan.status(host).counters.late_inputs, 0);
    assert_eq!(lan.status(guest).counters.rollbacks, 0, "the host took it on the predicted tick");

    // Having lost a packet, it sends in every tick.
    let before = packets_sent(&lan);
    lan.run_for(seconds(1));
    assert!(packets_sent(&lan) - before >= 59);

    lan.blackout(guest, 20 * TICK, Duration::ZERO);
    lan.run_for(seconds(1));
    assert!(lan.status(host).counters.late_inputs >= 10);
}

#[test]
fn a_damaged_snapshot_or_acknowledgement_costs_the_client_at_most() {
    let untouched = tamper(&zoo(), zoo_world(), Mode::Snapshot, |_| {});
    assert!(untouched.host_tick >= Tick(80), "{untouched:?}");
    assert!(untouched.guest_failure.is_none(), "{untouched:?}");

    let mut failures = 0;
    for seed in 0..1500 {
        let alter = damage_one_of(if seed % 4 == 0 { 8 } else { 130 }, seed);
        let tampered = within_memory(64, || tamper(&zoo(), zoo_world(), Mode::Snapshot, alter));
        assert!(tampered.host_tick >= Tick(80), "seed {seed}");
        if tampered.guest_failure.is_some() {
            failures += 1;
        }
    }
    assert!(failures > 100, "{failures}");
}

#[test]
fn an_entity_past_the_last_row_is_an_error_and_not_left_out() {
    let mut world = zoo_world();
    world.edit(|world| world.spawn_all((0..1 << 20).map(|_| (UNSENT,))));
    assert!(zoo().replication().check_rows(&world).is_ok(), "none of those is replicated");

    world.edit(|world| world.spawn((Shape::Plain,)));
    let mut lan = Lan::seeded(1);
    let host = lan.host(zoo(), world, hosting(Mode::Snapshot, 1000));
    lan.join(zoo(), host, JoinOptions::default(), Conditions::default());
    lan.run_until(seconds(30), |lan| lan.status(host).phase == Phase::Done);
    assert_eq!(failure(&lan, host), "snapshots hold at most 1048575 entities");
}
