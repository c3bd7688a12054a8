//! Going on to another map within a match.

use crate::trek::*;
use crate::*;

const LAST_TICK: Tick = Tick(3 * LEVEL_TICKS);

fn diary(world: &World) -> Vec<String> {
    world.resource::<Diary>().clone()
}

#[track_caller]
fn assert_holds_one_level(world: &World) {
    for stone in &mut world.query::<&Stone>() {
        assert_eq!(stone.route, world.data::<Route>().name, "at tick {}", world.tick());
    }
}

#[test]
fn every_peer_goes_on_at_one_tick_with_what_is_carried_and_never_shows_two_levels_at_once() {
    for mode in ALL_MODES {
        let mut lan = Lan::seeded(1);
        let mut options = hosting(mode, NEVER);
        options.setup = Some(trek_setup("meadow", 3).with_option("stride", "3"));
        options.bots = 1;
        let host = host_trek(&mut lan, "meadow", 3, options);
        let guest = lan.join(trek(), host, bot_guest(1), link(120, 0.1));
        let mut late = None;

        while lan.status(host).phase != Phase::Done {
            assert!(lan.now() < seconds(60));
            lan.run_for(millis(4));
            if late.is_none() && lan.status(host).confirmed > Tick(LEVEL_TICKS - 10) {
                late = Some(lan.join(trek(), host, bot_guest(2), link(60, 0.0)));
            }
            for world in [guest].into_iter().chain(late).filter_map(|station| lan.world(station)) {
                assert_holds_one_level(world);
            }
        }
        lan.run_out(seconds(10));

        let end = lan.confirmed_world(host).unwrap();
        assert_eq!((end.tick(), end.data::<Route>().stride), (LAST_TICK, 3));
        assert_eq!(end.entity_count(), 4);
        for station in [guest, late.unwrap()] {
            assert_no_failure(&lan, station);
            let world = lan.confirmed_world(station).unwrap();
            assert_eq!(diary(world), ["meadow", "cave", "peak"], "{mode:?}");
            assert_eq!(world.level(), end.level());
            assert_eq!(walker(world, Seat(1)).distance, walker(end, Seat(1)).distance);
            assert_eq!(lan.status(station).counters.desyncs, 0);
            assert!(mode == Mode::Snapshot || world.hash() == end.hash());
        }
        assert_eq!((end.level().number, end.level().began), (2, Tick(2 * LEVEL_TICKS + 1)));
        assert!(mode != Mode::Rollback || lan.status(guest).counters.rollbacks > 0);
    }
}

#[test]
fn a_snapshot_client_goes_on_holding_its_input_in_the_next_level() {
    let mut lan = Lan::seeded(1);
    let host = host_trek(&mut lan, "meadow", 2, hosting(Mode::Snapshot, NEVER));
    let guest = lan.join(trek(), host, human_guest(1), link(100, 0.0));
    run_past(&mut lan, &[guest], 10);
    lan.order(guest, &walking(true, &[]));

    run_past(&mut lan, &[guest], LEVEL_TICKS + 40);
    let predicted = walker(lan.world(guest).unwrap(), Seat(1)).distance;
    assert!(predicted > walker(lan.world(host).unwrap(), Seat(1)).distance);
}

#[test]
fn a_rewind_across_the_change_restores_the_level_before() {
    let mut timeline = Timeline::new(trek(), trek_world(&trek_setup("meadow", 1)), 8);
    for _ in 0..LEVEL_TICKS {
        timeline.step(&Frame::default()).unwrap();
    }
    let before = timeline.world().hash();
    let old_stone = timeline.world().query::<(Entity, &Stone)>().iter().next().unwrap().0;
    let content = trek_world(&trek_setup("cave", 1)).content().bytes().to_vec().into();
    let level = Some(Box::new(LevelChange { map: "cave".into(), content }));
    let frame = Frame { level, ..Frame::default() };

    timeline.step(&frame).unwrap();
    let after = timeline.world().hash();
    assert!(!timeline.world().is_alive(old_stone));
    assert_eq!(*timeline.world().resource::<Clock>(), 1);

    timeline.rewind(Tick(LEVEL_TICKS));
    assert_eq!(timeline.world().hash(), before);
    assert_eq!(timeline.world().data::<Route>().name, "meadow");
    timeline.step(&frame).unwrap();
    assert_eq!(timeline.world().hash(), after);
}

fn recorded_trek() -> (Vec<u8>, std::collections::BTreeMap<Tick, u64>) {
    let mut lan = Lan::seeded(1);
    let mut options = hosting(Mode::Lockstep, NEVER);
    options.set_players(people(&["Ann"], 4));
    options.bots = 1;
    let host = host_trek(&mut lan, "meadow", 2, options);
    lan.record(host);
    lan.run_out(seconds(20));
    (lan.take_recording(host), lan.journal(host).hashes.clone())
}

#[test]
fn a_replay_needs_no_map_and_seeks_back_and_forth_across_levels() {
    let (file, hashes) = recorded_trek();
    let mut session = Session::watch(Replay::read(trek(), &file).unwrap(), None).unwrap();
    session.request(Request::Pause(true));

    for (tick, route) in
        [(250, "peak"), (100, "meadow"), (101, "cave"), (300, "peak"), (7, "meadow")]
    {
        session.request(Request::Seek(Tick(tick)));
        session.update(Duration::ZERO, &mut ());
        let world = session.confirmed_world().unwrap();
        assert_eq!(world.hash(), hashes[&Tick(tick)]);
        assert_eq!(world.data::<Route>().name, route);
        assert_eq!(walker(world, Seat(0)).hat, 4);
    }
}

#[test]
fn a_list_is_told_the_map_players_length_and_winner_also_of_a_replay_that_was_cut_off() {
    let (file, _) = recorded_trek();
    let overview = Replay::overview(trek(), &file).unwrap();
    assert_eq!(overview.map.as_deref(), Some("meadow"));
    assert_eq!(overview.players, ["Ann", "Bot"]);
    assert_eq!(overview.ticks, LAST_TICK);
    assert_eq!(overview.winners, ["Bot"]);

    let last_chunk = file.windows(4).rposition(|tag| tag == b"LAST").unwrap();
    assert_eq!(Replay::overview(trek(), &file[..last_chunk]).unwrap(), overview);
    let cut_off = Replay::overview(trek(), &file[..last_chunk - 1]).unwrap();
    assert_eq!((cut_off.ticks, cut_off.outcome), (Tick(240), None));
}

#[test]
fn a_save_goes_on_to_its_next_level_with_its_options_from_any_tick() {
    for tick in [LEVEL_TICKS - 1, LEVEL_TICKS, LEVEL_TICKS + 1] {
        let mut lan = Lan::seeded(1);
        let mut options = hosting(Mode::Lockstep, tick);
        options.setup = Some(trek_setup("meadow", 1).with_option("stride", "3"));
        let first = host_trek(&mut lan, "meadow", 1, options);
        lan.run_out(seconds(20));
        let info = lan.status(first).match_info.unwrap();
        let save = encode_save_with(trek(), lan.confirmed_world(first).unwrap(), &info);

        let mut save = Replay::read(trek(), &save).unwrap();
        let mut options = hosting(Mode::Lockstep, NEVER);
        options.resumes = save.match_info().cloned();
        let second = lan.host(trek(), save.world_at(Tick(tick)).unwrap(), options);
        lan.run_out(seconds(20));

        let end = lan.confirmed_world(second).unwrap();
        assert_eq!(diary(end), ["meadow", "cave", "peak"]);
        assert_eq!((end.tick(), end.data::<Route>().stride), (LAST_TICK, 3));
    }
}

#[test]
fn a_local_match_is_scrubbed_back_into_an_earlier_level_and_plays_on() {
    let mut options = hosting(Mode::Lockstep, NEVER);
    let world = trek_world(options.setup.insert(trek_setup("meadow", 1)));
    let mut session = Session::host(trek(), world, options).unwrap();
    let mut now = Duration::ZERO;
    let mut run_to = |session: &mut Session, tick| {
        while session.status().confirmed < Tick(tick) {
            session.update(now, &mut ());
            assert!(session.failure().is_none());
            now += TICK;
        }
    };
    run_to(&mut session, 150);
    let first_time = session.confirmed_world().unwrap().hash();

    session.request(Request::Debug(DebugCommand::Seek(Tick(50))));
    session.update(Duration::ZERO, &mut ());
    assert!(
        matches!(&session.status().setup.unwrap().map, MapChoice::Named(map) if map == "meadow")
    );
    run_to(&mut session, 60);
    assert_eq!(session.confirmed_world().unwrap().data::<Route>().name, "meadow");
    run_to(&mut session, 150);
    assert_eq!(session.confirmed_world().unwrap().hash(), first_time);
}

#[test]
fn a_successor_loads_the_next_level() {
    for mode in ALL_MODES {
        let mut lan = Lan::seeded(1);
        let host = host_trek(&mut lan, "meadow", 2, hosting(mode, NEVER));
        let guest = lan.join(trek(), host, bot_guest(1), link(40, 0.0));
        run_past(&mut lan, &[host], LEVEL_TICKS - 1);
        lan.request(host, Request::Leave);
        lan.run_out(seconds(30));

        assert_no_failure(&lan, guest);
        assert_eq!(diary(lan.confirmed_world(guest).unwrap()), ["meadow", "cave", "peak"]);
    }
}

#[test]
fn a_level_that_does_not_load_is_named() {
    let mut lan = Lan::seeded(1);
    let host = host_trek(&mut lan, "cliff", 1, hosting(Mode::Lockstep, NEVER));
    lan.run_out(seconds(10));
    assert_eq!(failure(&lan, host), "cannot go on to the level `nowhere`: there is no map nowhere");
    assert_eq!(lan.status(host).confirmed, Tick(LEVEL_TICKS));
}
