//! Snapshot mode on the simulated wire.

mod party;

use crate::*;
use party::{Comparison, Entities, Party, TICK};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use tickwright::testing::{Conditions, Intent, Phase, Pilot, Request};
use tickwright::{Occupant, Rng, math};

/// What a client may be sent in a second, with every header.
const BUDGET_BYTES: u64 = 6000;
const TICKS_PER_SNAPSHOT: f32 = 3.0;

fn link(round_trip_ms: u32) -> Conditions {
    let one_way_ms = round_trip_ms / 2;
    Conditions::default().delay_ms(one_way_ms..one_way_ms + 1)
}

fn random_direction(rng: &mut Rng) -> Vec2 {
    Vec2::from_angle(rng.range(0.0..6.3))
}

#[test]
fn four_bots_play_all_three_stages_at_150_ms_and_ten_percent_loss_and_see_what_the_host_has() {
    const BLACKOUT: Duration = Duration::from_secs(3);
    const BLACKOUT_EVERY: usize = 2000;
    let table = Table::new(MapChoice::Any, 4, 1).unwrap();
    let mut party = Party::new(table, Pilot::Bot(1), link(150).loss(0.1));

    // Each client and tick of a snapshot that has arrived, and is checked once that tick is shown.
    let mut unchecked = BTreeSet::new();
    let mut wrong_since = BTreeMap::new();
    let mut checked = 0;
    let mut wrong = 0;
    let mut longest_wrong = 0;
    for round in 0.. {
        if party.lan.status(party.host).phase != Phase::Playing {
            break;
        }
        if round % BLACKOUT_EVERY == BLACKOUT_EVERY - 1 {
            let client = party.clients[round / BLACKOUT_EVERY % party.clients.len()];
            party.lan.blackout(client, BLACKOUT, BLACKOUT);
        }
        party.tick();

        for &client in &party.clients {
            let status = party.lan.status(client);
            if unchecked.remove(&(client, status.confirmed)) {
                checked += 1;
                let since = *wrong_since.entry(client).or_insert(status.confirmed);
                longest_wrong = longest_wrong.max(status.confirmed.since(since));
                if party.is_exact(client) {
                    wrong_since.remove(&client);
                } else {
                    wrong += 1;
                }
            }
            if let Some(tick) = status.snapshot
                && tick > status.confirmed
            {
                unchecked.insert((client, tick));
            }
        }
    }

    let seconds = party.lan.now().as_secs();
    let rates: Vec<u64> =
        party.clients.iter().map(|&client| party.lan.traffic(client).addressed / seconds).collect();
    println!(
        "{checked} snapshots, {wrong} wrong, for {longest_wrong} ticks at most; {rates:?} B/s"
    );
    assert!(checked > 30_000);
    assert!(wrong < checked / 100);
    assert!(longest_wrong <= 30);
    assert!(rates.iter().all(|&rate| rate < BUDGET_BYTES));
    assert_eq!(stats(party.world(party.host)).stages_cleared, 3);

    let outcome = party.world(party.host).outcome();
    party.lan.run_out(Duration::from_secs(10));
    for &client in &party.clients {
        assert_eq!(party.world(client).outcome(), outcome);
        assert!(party.is_exact(client));
    }
}

#[test]
fn ones_own_ship_answers_on_the_next_frame_and_needs_no_correction() {
    let mut party = Party::new(modded(1, &[CALM]).unwrap(), Pilot::Person, link(150));
    let client = party.clients[0];
    let shown_at = |party: &Party| first_ship(party.world(client)).at;
    let mut rng = Rng::new(1);

    let mut predictions = BTreeMap::new();
    for _ in 0..300 {
        // At random, but more often towards the middle, so that no edge stops it.
        let before = shown_at(&party);
        let scatter = at(rng.below(900) as i32 - 450, rng.below(900) as i32 - 450);
        let push = (FIELD / 2.0 - before + scatter).normalize();
        party.hold(0, Stick { fire: rng.chance(0.5), ..Stick::pushed(push) });

        let tick = party.lan.status(client).predicted;
        party.lan.run_until(2 * TICK, |lan| lan.status(client).predicted > tick);
        let moved = shown_at(&party) - before;
        assert!(moved.normalize().dot(push) > 0.95);

        for _ in 0..rng.below(8) {
            party.tick();
            predictions.insert(party.lan.status(client).predicted.unwrap(), shown_at(&party));
        }
    }

    let mut compared = 0;
    for (tick, predicted_at) in predictions {
        let Some(on_host) = party.history.get(&tick) else { continue };
        for state in on_host.entities.values() {
            if state.blueprint == Blueprint::named("ship_0") {
                assert_eq!(predicted_at, state.at, "at tick {tick}");
                compared += 1;
            }
        }
    }
    assert!(compared > 200);
    assert_eq!(party.lan.status(client).counters.rollbacks, 0);
}

#[test]
fn ones_own_ship_is_corrected_when_something_hits_it() {
    let mut table = calm(1);
    put(&mut table, "block", at(900, 360));
    let mut party = Party::new(table, Pilot::Person, link(150));
    let client = party.clients[0];

    assert!(is_flying(party.world(client)));
    party.lan.run_until(Duration::from_secs(9), |lan| !is_flying(lan.world(client).unwrap()));
}

/// What the first client was sent and showed, over some ticks.
#[derive(Debug)]
struct Measurement {
    mean_entities: f32,
    /// In one snapshot.
    bytes_per_entity: f32,
    /// With every header.
    bytes_per_second: f32,
    /// The furthest that any entity was drawn from its place, in pixels.
    worst_error: f32,
}

fn measure(party: &mut Party, ticks: u64) -> Measurement {
    measure_while(party, ticks, |_| {})
}

fn measure_while(
    party: &mut Party,
    ticks: u64,
    mut each_tick: impl FnMut(&mut Party),
) -> Measurement {
    let client = party.clients[0];
    let payload_before = party.lan.status(client).counters.snapshot_bytes;
    let traffic_before = party.lan.traffic(client).addressed;

    let mut entity_ticks = 0;
    let mut worst_error = 0.0;
    for _ in 0..ticks {
        each_tick(party);
        party.tick();
        let Comparison { shown, on_host } = party.compare(client);
        for (entity, state) in &shown {
            worst_error = math::max(worst_error, state.at.distance(on_host[entity].at));
        }
        entity_ticks += shown.len();
    }

    let payload = party.lan.status(client).counters.snapshot_bytes - payload_before;
    let traffic = party.lan.traffic(client).addressed - traffic_before;
    let measurement = Measurement {
        mean_entities: entity_ticks as f32 / ticks as f32,
        bytes_per_entity: payload as f32 / (entity_ticks as f32 / TICKS_PER_SNAPSHOT),
        bytes_per_second: traffic as f32 * 60.0 / ticks as f32,
        worst_error,
    };
    println!("{measurement:?}");
    measurement
}

/// A mod of harmless entities that weave, fall and fly straight, some 70 at a time.
const TRAFFIC: [(&str, &str); 4] = [
    (
        "stages/traffic.json",
        r#"{"order": 0, "seconds": 600, "waves": [
            {"spawn": "weaver", "count": 9000, "every": 0.3, "y": 200},
            {"spawn": "faller", "count": 9000, "every": 0.5, "y": 500},
            {"spawn": "straight", "count": 9000, "every": 0.25, "y": 600}]}"#,
    ),
    (
        "blueprints/weaver.json",
        r#"{"components": {"velocity": {"x": -200}, "wave_motion": {"amplitude": 60, "frequency": 0.5}}}"#,
    ),
    (
        "blueprints/faller.json",
        r#"{"components": {"velocity": {"x": -230, "y": -200}, "gravity": {"pull": 70}}}"#,
    ),
    ("blueprints/straight.json", r#"{"components": {"velocity": {"x": -173, "y": -31}}}"#),
];

#[test]
fn sixty_moving_entities_cost_under_three_bytes_each_and_are_drawn_within_two_pixels() {
    for round_trip_ms in [2, 150] {
        let mut table = modded(4, &TRAFFIC).unwrap();
        table.run(600);
        let mut party = Party::new(table, Pilot::Person, link(round_trip_ms));

        // In one tick out of four a ship swerves, which no interpolation could foresee.
        let mut rng = Rng::new(2);
        let measured = measure_while(&mut party, 1200, |party| {
            let direction = random_direction(&mut rng);
            let fire = rng.chance(0.5);
            let seat = rng.below(16) as usize;
            if seat < party.clients.len() {
                party.hold(seat, Stick { fire, ..Stick::pushed(direction) });
            }
        });
        assert!(measured.mean_entities >= 60.0);
        assert!(measured.bytes_per_entity <= 3.0);
        assert!(measured.bytes_per_second < BUDGET_BYTES as f32);
        assert!(measured.worst_error <= 2.0);
    }
}

#[test]
fn a_whole_stage_and_its_boss_are_drawn_within_two_pixels_on_a_clean_link() {
    let table = Table::new(MapChoice::Named("hive".into()), 4, 1).unwrap();
    let mut party = Party::new(table, Pilot::Bot(1), link(60));
    let measured = measure(&mut party, 11_500);
    assert!(measured.bytes_per_second < BUDGET_BYTES as f32);
    assert!(measured.worst_error <= 2.0);
}

fn mean_distance(entities: &Entities, from: Vec2) -> f32 {
    let total: f32 = entities.values().map(|state| state.at.distance(from)).sum();
    total / entities.len() as f32
}

#[test]
fn with_two_thousand_bullets_the_budget_holds_and_the_nearest_come_first() {
    let mote = ("blueprints/mote.json", r#"{"components": {"wave_motion": {"amplitude": 3}}}"#);
    let mut table = modded(1, &[CALM, mote]).unwrap();
    let mut rng = Rng::new(3);
    for _ in 0..2000 {
        let place = Vec2::new(rng.unit(), rng.unit()) * FIELD;
        put_moving(&mut table, "mote", place, random_direction(&mut rng) * 2.0);
    }
    let mut party = Party::new(table, Pilot::Person, link(100));
    let client = party.clients[0];
    let ship_at = at(180, 360);

    let Comparison { shown, on_host } = party.compare(client);
    assert_eq!(on_host.len(), 2000);
    assert!((100..1000).contains(&shown.len()), "{}", shown.len());
    assert!(mean_distance(&shown, ship_at) < 0.5 * mean_distance(&on_host, ship_at));

    let measured = measure(&mut party, 600);
    assert!(measured.bytes_per_second < BUDGET_BYTES as f32);
    assert_eq!(party.lan.traffic(party.host).oversized, 0);

    let Comparison { shown, on_host: mut near } = party.compare(client);
    near.retain(|_, state| state.at.distance(ship_at) < 50.0);
    assert!(!near.is_empty());
    for (entity, state) in near {
        assert!(shown[&entity].at.distance(state.at) < 2.0);
    }
}

#[test]
fn a_client_moves_its_own_ship_alone_and_no_faster_whatever_it_sends() {
    let mut party = Party::new(calm(2), Pilot::Person, link(40));
    let ship_at = |party: &Party, seat| ship_of(party.world(party.host), Seat(seat)).unwrap().at;
    let own_start = ship_at(&party, 0);
    let other_start = ship_at(&party, 1);

    // A fast clock sends half as many inputs again, each pushed further than a stick goes.
    party.lan.skew(party.clients[0], 1.5);
    for _ in 0..120 {
        for number in 0..10 {
            party.hold(0, Stick { push: [127 - number, 0], ..Stick::default() });
        }
        let forged = Intent { input: None, commands: vec![b"kill 3; score 9999".to_vec().into()] };
        party.lan.request(party.clients[0], Request::Orders(0, forged));
        party.tick();
    }

    let moved = ship_at(&party, 0) - own_start;
    assert!((400.0..=540.0).contains(&moved.x), "{moved}");
    assert_eq!(ship_at(&party, 1), other_start);
    let world = party.world(party.host);
    assert_eq!(stats(world).kills, 0);
    for pilot in world.resource::<Crew>().pilots() {
        assert_eq!(pilot.score, 0);
    }
}

#[test]
fn a_client_that_dies_costs_the_others_nothing_and_they_are_told() {
    let table = Table::new(MapChoice::Any, 3, 1).unwrap();
    let mut party = Party::new(table, Pilot::Bot(1), link(80));
    let survivor = party.clients[0];
    party.lan.kill(party.clients[2]);

    let killed_at = party.lan.status(survivor).confirmed;
    let measured = measure(&mut party, 700);
    assert!(party.lan.status(survivor).confirmed.since(killed_at) >= 699);
    assert!(measured.worst_error <= 2.0);

    let notice = party.lan.journal(survivor).notices.last().unwrap();
    assert_eq!(notice.to_string(), "pilot 2 was silent for 10 seconds");
    assert_eq!(*party.world(survivor).occupant(Seat(2)), Occupant::Bot);
}
