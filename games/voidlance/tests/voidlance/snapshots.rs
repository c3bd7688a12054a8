//! Snapshot mode on the simulated wire.

use crate::*;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use tickwright::testing::{
    Conditions, HostOptions, JoinOptions, Lan, Phase, Pilot, Request, Station,
};
use tickwright::{Mode, Occupant, Owner, Tick};

const TICK: Duration = Duration::from_nanos(16_666_667);

type Places = BTreeMap<Entity, (Blueprint, Vec2)>;

/// A host with no player of its own, and a client in each seat.
struct Party {
    lan: Lan,
    host: Station,
    clients: Vec<Station>,
    /// For each recent tick: everything's place on the host, the seat of what has an owner, and the rest.
    truth: BTreeMap<Tick, (Places, BTreeMap<Entity, Seat>, String)>,
}

fn places(world: &World) -> Places {
    world
        .query::<(Entity, &Blueprint, &Place)>()
        .iter()
        .map(|(entity, kind, place)| (entity, (*kind, place.at)))
        .collect()
}

fn owners(world: &World) -> BTreeMap<Entity, Seat> {
    world.query::<(Entity, &Owner)>().iter().map(|(entity, owner)| (entity, owner.seat)).collect()
}

fn standing(world: &World) -> String {
    format!(
        "{:?} {:?} {:?}",
        world.resource::<Progress>(),
        world.resource::<Crew>().0,
        stats(world)
    )
}

fn link(round_trip_ms: u32, loss: f32) -> Conditions {
    Conditions::default().delay_ms(round_trip_ms / 2..round_trip_ms / 2 + 1).loss(loss)
}

impl Party {
    fn new(Table { program, world, .. }: Table, pilot: Pilot, conditions: Conditions) -> Self {
        let mut lan = Lan::seeded(1);
        let mut options = HostOptions::default();
        let seats = world.seats().len() as u8;
        options.mode = Mode::Snapshot;
        let host = lan.host(program.clone(), world, options);
        let join = |number: u8| {
            let mut options = JoinOptions::default();
            options.name = format!("pilot {number}");
            options.pilot = pilot;
            options.secret = [number; 32];
            options.accept_mods = true;
            let client = lan.join(program.clone(), host, options, conditions.clone());
            lan.run_until(Duration::from_secs(9), |lan| lan.status(client).seat.is_some());
            client
        };
        let clients = (0..seats).map(join).collect();
        let mut party = Self { lan, host, clients, truth: BTreeMap::new() };
        (0..180).for_each(|_| party.tick());
        party
    }

    fn world(&self, station: Station) -> &World {
        self.lan.world(station).unwrap()
    }

    fn tick(&mut self) {
        self.lan.run_for(TICK);
        let timeline = self.lan.session(self.host).timeline().unwrap();
        for world in
            [1, 0].into_iter().filter_map(|back| timeline.at(timeline.world().tick() - back))
        {
            self.truth
                .entry(world.tick())
                .or_insert_with(|| (places(world), owners(world), standing(world)));
        }
        while self.truth.len() > 400 {
            self.truth.pop_first();
        }
    }

    /// What a client shows of others' things, and what the host had of them at that tick.
    fn compare(&self, client: Station) -> [Places; 2] {
        let world = self.world(client);
        let seat = self.lan.status(client).seat;
        let (mut truth, owned, _) = self.truth[&world.tick()].clone();
        let mut shown = places(world);
        shown.retain(|entity, _| world.get::<Owner>(*entity).is_none());
        truth.retain(|entity, _| owned.get(entity).copied() != seat);
        [shown, truth]
    }

    fn is_exact(&self, client: Station) -> bool {
        let [shown, truth] = self.compare(client);
        let world = self.world(client);
        shown.keys().eq(truth.keys())
            && shown
                .values()
                .zip(truth.values())
                .all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs().max_element() < 0.2501)
            && standing(world) == self.truth[&world.tick()].2
    }

    fn hold(&mut self, client: usize, stick: Stick) {
        let mut orders = Orders::<Voidlance>::default();
        orders.input = stick;
        self.lan.order(self.clients[client], &orders);
    }
}

#[test]
fn four_bots_play_all_three_stages_at_150_ms_and_ten_percent_loss_and_see_what_the_host_has() {
    let mut party =
        Party::new(Table::new(MapChoice::Any, 4, 1).unwrap(), Pilot::Bot(1), link(150, 0.1));
    let mut arrived = BTreeSet::new();
    let mut wrong_since = BTreeMap::new();
    let mut checked = 0;
    let mut wrong = 0;
    let mut longest = 0;
    for round in 0.. {
        if party.lan.status(party.host).phase != Phase::Playing {
            break;
        }
        if round % 2000 == 1999 {
            party.lan.blackout(
                party.clients[round / 2000 % 4],
                Duration::from_secs(3),
                Duration::from_secs(3),
            );
        }
        party.tick();
        for &client in &party.clients {
            let status = party.lan.status(client);
            // Each snapshot is checked once, when its tick is shown.
            if arrived.remove(&(client, status.confirmed)) {
                checked += 1;
                let since = wrong_since.entry(client).or_insert(status.confirmed);
                longest = longest.max(status.confirmed.since(*since));
                if party.is_exact(client) {
                    wrong_since.remove(&client);
                } else {
                    wrong += 1;
                }
            }
            arrived.extend(
                status.snapshot.filter(|&tick| tick > status.confirmed).map(|tick| (client, tick)),
            );
        }
    }
    let last = party.world(party.host).clone();
    let seconds = party.lan.now().as_secs();
    let rates: Vec<u64> =
        party.clients.iter().map(|&it| party.lan.traffic(it).addressed / seconds).collect();
    println!("{checked} snapshots, {wrong} wrong, for {longest} ticks at most; {rates:?} B/s");
    assert!(checked > 30_000 && wrong < checked / 100 && longest <= 30);
    assert!(stats(&last).stages_cleared == 3 && rates.iter().all(|&rate| rate < 6000));
    party.lan.run_out(Duration::from_secs(10));
    assert!(
        party
            .clients
            .iter()
            .all(|&it| party.world(it).outcome() == last.outcome() && party.is_exact(it))
    );
}

#[test]
fn ones_own_ship_answers_on_the_next_frame_and_is_corrected_only_when_something_hits_it() {
    let mut party = Party::new(modded(1, &[CALM]).unwrap(), Pilot::Person, link(150, 0.0));
    let mut rng = tickwright::Rng::new(1);
    let client = party.clients[0];
    let mut predicted = BTreeMap::new();
    let ship = |party: &Party| ship_of(party.world(client), FIRST).unwrap().1;
    for _ in 0..300 {
        let before = ship(&party);
        let push = (at(640, 360) - ship(&party)
            + at(rng.below(900) as i32 - 450, rng.below(900) as i32 - 450))
        .normalize();
        party.hold(0, Stick::new(push, rng.chance(0.5), false));
        let tick = party.lan.status(client).predicted;
        party.lan.run_until(2 * TICK, |lan| lan.status(client).predicted > tick);
        assert!((ship(&party) - before).normalize().dot(push) > 0.95);
        for _ in 0..rng.below(8) {
            party.tick();
            predicted.insert(party.lan.status(client).predicted.unwrap(), ship(&party));
        }
    }
    let known = predicted.iter().filter_map(|(tick, at)| {
        Some((
            at,
            party.truth.get(tick)?.0.values().find(|it| it.0 == Blueprint::named("ship_0"))?.1,
        ))
    });
    assert!(known.clone().count() > 200 && known.clone().all(|(ours, theirs)| *ours == theirs));
    assert_eq!(party.lan.status(client).counters.rollbacks, 0);

    let mut doomed = calm(1);
    put(&mut doomed, "block", at(900, 360), None);
    let mut party = Party::new(doomed, Pilot::Person, link(150, 0.0));
    let client = party.clients[0];
    assert!(ship_of(party.world(client), FIRST).is_some());
    party.lan.run_until(Duration::from_secs(9), |lan| {
        ship_of(lan.world(client).unwrap(), FIRST).is_none()
    });
}

/// Harmless things that weave, fall and fly straight, some 70 at a time.
const TRAFFIC: [(&str, &str); 4] = [
    (
        "stages/traffic.json",
        r#"{"order": 0, "seconds": 600, "waves": [
        {"spawn": "weaver", "count": 9000, "every": 0.3, "y": 200}, {"spawn": "faller", "count": 9000, "every": 0.5, "y": 500},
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

/// Returns the mean number of moving things, the bytes for each in a snapshot, the bytes a second
/// with every header, and the furthest that any was drawn from its place.
fn measure(party: &mut Party, ticks: u64, mut each_tick: impl FnMut(&mut Party)) -> [f32; 4] {
    let client = party.clients[0];
    let mut things = 0;
    let mut worst = 0.0;
    let totals = |party: &Party| {
        [party.lan.status(client).counters.snapshot_bytes, party.lan.traffic(client).addressed]
    };
    let before = totals(party);
    for _ in 0..ticks {
        each_tick(party);
        party.tick();
        let [shown, truth] = party.compare(client);
        worst = shown
            .iter()
            .map(|(entity, it)| it.1.distance(truth[entity].1))
            .fold(worst, tickwright::math::max);
        things += shown.len();
    }
    let [payload, all] = [0, 1].map(|at| (totals(party)[at] - before[at]) as f32);
    let figures = [
        things as f32 / ticks as f32,
        payload / (things as f32 / 3.0),
        all * 60.0 / ticks as f32,
        worst,
    ];
    println!("things, bytes each, bytes a second, pixels off: {figures:?}");
    figures
}

#[test]
fn sixty_moving_things_cost_under_three_bytes_each_and_are_drawn_within_two_pixels() {
    for round_trip in [2, 150] {
        let mut table = modded(4, &TRAFFIC).unwrap();
        table.run(600);
        let mut party = Party::new(table, Pilot::Person, link(round_trip, 0.0));
        let mut rng = tickwright::Rng::new(2);
        // The ships jink, which no interpolation could foresee.
        let [things, each, rate, off] = measure(&mut party, 1200, |party| {
            let stick = Stick::new(Vec2::from_angle(rng.range(0.0..6.3)), rng.chance(0.5), false);
            (rng.below(16) as usize..4).take(1).for_each(|client| party.hold(client, stick));
        });
        assert!(things >= 60.0 && each <= 3.0 && rate < 6000.0 && off <= 2.0);
    }
}

#[test]
fn a_whole_stage_and_its_boss_are_drawn_within_two_pixels_on_a_clean_link() {
    let mut party = Party::new(
        Table::new(MapChoice::Named("hive".into()), 4, 1).unwrap(),
        Pilot::Bot(1),
        link(60, 0.0),
    );
    let [_, _, rate, off] = measure(&mut party, 11_500, |_| {});
    assert!(rate < 6000.0 && off <= 2.0);
}

#[test]
fn with_two_thousand_bullets_the_budget_holds_and_the_nearest_come_first() {
    let mut table = modded(
        1,
        &[CALM, ("blueprints/mote.json", r#"{"components": {"wave_motion": {"amplitude": 3}}}"#)],
    )
    .unwrap();
    let mut rng = tickwright::Rng::new(3);
    for _ in 0..2000 {
        put(
            &mut table,
            "mote",
            Vec2::new(rng.unit(), rng.unit()) * FIELD,
            Some(Vec2::from_angle(rng.range(0.0..6.3)) * 2.0),
        );
    }
    let mut party = Party::new(table, Pilot::Person, link(100, 0.0));
    let client = party.clients[0];
    let home = at(180, 360);
    let [shown, truth] = party.compare(client);
    let mean = |places: &Places| {
        places.values().map(|it| it.1.distance(home)).sum::<f32>() / places.len() as f32
    };
    assert!(
        truth.len() == 2000
            && (100..1000).contains(&shown.len())
            && mean(&shown) < 0.5 * mean(&truth),
        "{}",
        shown.len()
    );
    let [_, _, rate, _] = measure(&mut party, 600, |_| {});
    let [shown, truth] = party.compare(client);
    let mut near = truth.iter().filter(|(_, it)| it.1.distance(home) < 50.0).peekable();
    assert!(near.peek().is_some() && near.all(|(entity, it)| shown[entity].1.distance(it.1) < 2.0));
    assert!(rate < 6000.0 && party.lan.traffic(party.host).oversized == 0);
}

#[test]
fn a_client_moves_its_own_ship_alone_and_no_faster_whatever_it_sends() {
    let mut party = Party::new(calm(2), Pilot::Person, link(40, 0.0));
    let ships =
        |party: &Party| [0, 1].map(|seat| ship_of(party.world(party.host), Seat(seat)).unwrap().1);
    let before = ships(&party);
    // A fast clock sends half as many inputs again, each pushed further than a stick goes.
    party.lan.skew(party.clients[0], 1.5);
    for _ in 0..120 {
        (0..10).for_each(|number| {
            party.hold(0, Stick { push: [127 - number, 0], ..Stick::default() })
        });
        let forged = tickwright::testing::Intent {
            input: None,
            commands: vec![b"kill 3; score 9999".to_vec().into()],
        };
        party.lan.request(party.clients[0], Request::Orders(forged));
        party.tick();
    }
    let [moved, other] = [0, 1].map(|seat| ships(&party)[seat] - before[seat]);
    assert!((400.0..=540.0).contains(&moved.x) && other == Vec2::ZERO, "{moved} {other}");
    let world = party.world(party.host);
    assert!(
        stats(world).kills == 0 && world.resource::<Crew>().0.iter().all(|pilot| pilot.score == 0)
    );
}

#[test]
fn a_client_that_dies_costs_the_others_nothing_and_they_are_told() {
    let mut party =
        Party::new(Table::new(MapChoice::Any, 3, 1).unwrap(), Pilot::Bot(1), link(80, 0.0));
    let survivor = party.clients[0];
    let victim = party.clients[2];
    party.lan.kill(victim);
    let first = party.lan.status(survivor).confirmed;
    let [.., off] = measure(&mut party, 700, |_| {});
    assert!(party.lan.status(survivor).confirmed.since(first) >= 699 && off <= 2.0);
    assert_eq!(
        party.lan.journal(survivor).notices.last().unwrap().to_string(),
        "pilot 2 was silent for 10 seconds"
    );
    assert_eq!(*party.world(survivor).occupant(Seat(2)), Occupant::Bot);
}
