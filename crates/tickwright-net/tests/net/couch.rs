//! Several players at one machine, and what they bring along.

use crate::trek::*;
use crate::*;

/// Ann and Abe host, and Bob and Bea join. Bots have any further seats.
fn two_and_two(mode: Mode, seats: u16) -> (Lan, Station, Station) {
    let mut lan = Lan::seeded(1);
    let mut options = host_for(mode, people(&["Ann", "Abe"], 1));
    options.bots = seats - 4;
    let host = host_trek(&mut lan, "ring", seats, options);
    let guest = lan.join(trek(), host, guest_for(1, people(&["Bob", "Bea"], 3)), link(100, 0.05));
    run_past(&mut lan, &[host, guest], 10);
    (lan, host, guest)
}

fn by_seat<T>(lan: &Lan, station: Station, read: fn(Walker) -> T) -> Vec<T> {
    let world = lan.world(station).unwrap();
    world.seats().map(|seat| read(walker(world, seat))).collect()
}

fn distances(lan: &Lan, station: Station) -> Vec<u32> {
    by_seat(lan, station, |walker| walker.distance)
}

fn hats(lan: &Lan, station: Station) -> Vec<u8> {
    by_seat(lan, station, |walker| walker.hat)
}

#[test]
fn each_player_has_a_seat_a_name_a_loadout_and_orders_of_their_own() {
    for mode in ALL_MODES {
        let (mut lan, host, guest) = two_and_two(mode, 4);
        assert_eq!(lan.status(host).seats, [Seat(0), Seat(1)]);
        assert_eq!(lan.status(guest).seats, [Seat(2), Seat(3)]);

        lan.order_player(host, 1, &walking(false, &[20]));
        lan.order_player(guest, 0, &walking(false, &[30]));
        lan.order_player(guest, 1, &walking(false, &[4, 36]));
        lan.order_player(guest, 2, &walking(false, &[99]));
        lan.run_for(seconds(3));

        for station in [host, guest] {
            assert_eq!(roster(&lan, station), ["Ann", "Abe", "Bob", "Bea"]);
            assert_eq!(distances(&lan, station), [0, 20, 30, 40], "{mode:?}");
            assert_eq!(hats(&lan, station), [1, 2, 3, 4]);
            assert_eq!(lan.status(station).counters.desyncs, 0);
        }
    }
}

#[test]
fn a_guest_predicts_all_its_seats_rightly() {
    for mode in [Mode::Rollback, Mode::Snapshot] {
        let (mut lan, host, guest) = two_and_two(mode, 4);
        lan.set_conditions(guest, link(100, 0.0));
        run_past(&mut lan, &[guest], LEVEL_TICKS + 20);
        let corrections = lan.status(guest).counters.rollbacks;

        lan.order_player(guest, 0, &walking(false, &[5]));
        lan.order_player(guest, 1, &walking(true, &[50]));
        lan.run_for(millis(55));
        assert_eq!(distances(&lan, host), [0; 4]);
        let shown = distances(&lan, guest);
        assert!(shown[2] == 5 && shown[3] > 50, "{mode:?}: {shown:?}");

        lan.run_for(millis(600));
        assert_eq!(lan.status(guest).counters.rollbacks, corrections, "{mode:?}");
    }
}

#[test]
fn a_player_drops_into_a_running_match_at_either_machine() {
    for mode in ALL_MODES {
        let (mut lan, host, guest) = two_and_two(mode, 6);
        lan.request(guest, Request::Players(people(&["Bob", "Bea", "Ben"], 5)));
        lan.run_for(seconds(1));
        lan.request(host, Request::Players(people(&["Ann", "Abe", "Amy", "Art"], 6)));
        lan.run_for(seconds(1));
        let before = distances(&lan, host);
        lan.order_player(guest, 2, &walking(false, &[1000]));
        lan.run_for(seconds(2));

        for station in [host, guest] {
            assert_eq!(roster(&lan, station), ["Ann", "Abe", "Bob", "Bea", "Ben", "Amy"]);
            assert_eq!(hats(&lan, station), [1, 2, 3, 4, 7, 8], "{mode:?}");
            assert_eq!(distances(&lan, station)[4], before[4] + 1000, "{mode:?}");
        }
        assert!(notices(&lan, host).contains(&"There is no free seat for Art".into()));
    }
}

#[test]
fn in_the_lobby_players_come_go_move_and_change_what_they_bring() {
    for mode in ALL_MODES {
        let mut lan = Lan::seeded(1);
        let host = host_trek(&mut lan, "ring", 5, host_for(mode, people(&["Ann"], 1)));
        let guest =
            lan.join(trek(), host, guest_for(1, people(&["Bob", "Bea", "Ben"], 2)), link(40, 0.0));
        lan.run_for(seconds(1));
        lan.request(guest, Request::Players(people(&["Bob", "Ben"], 6)));
        lan.request(guest, Request::Move { player: 1, seat: Seat(4) });
        lan.run_for(seconds(1));
        lan.request(host, Request::Players(people(&["Anna", "Abe"], 8)));
        lan.request(host, Request::FillWithBots);
        run_past(&mut lan, &[guest], 20);

        assert_eq!(roster(&lan, guest), ["Anna", "Bob", "Abe", "Bot", "Ben"]);
        assert_eq!(lan.status(guest).seats, [Seat(1), Seat(4)]);
        assert_eq!(hats(&lan, guest), [8, 6, 9, 0, 7]);
    }
}

#[test]
fn a_machine_gets_all_its_seats_back_with_the_loadouts_that_it_began_with() {
    let (mut lan, host, guest) = two_and_two(Mode::Rollback, 5);
    lan.request(guest, Request::Leave);
    lan.run_for(seconds(1));
    assert_eq!(roster(&lan, host), ["Ann", "Abe", "Bot", "Bot", "Bot"]);

    let pair = lan.join(trek(), host, guest_for(2, people(&["Cy", "Cat"], 0)), link(20, 0.0));
    let back = lan.join(trek(), host, guest_for(1, people(&["Bob", "Bea"], 8)), link(60, 0.0));
    lan.run_for(seconds(2));
    assert_eq!(refusal(&lan, pair), Refusal::TooFewSeats { wanted: 2, free: 1 });
    assert_eq!(lan.status(back).seats, [Seat(2), Seat(3)]);
    assert_eq!(hats(&lan, host), [1, 2, 3, 4, 0]);
}

#[test]
fn a_successor_keeps_its_seats_and_what_they_hold() {
    for mode in ALL_MODES {
        let (mut lan, host, guest) = two_and_two(mode, 4);
        lan.order_player(guest, 1, &walking(true, &[]));
        lan.run_for(seconds(1));
        lan.request(host, Request::Leave);
        lan.run_until(seconds(10), |lan| lan.status(guest).is_host);
        let before = distances(&lan, guest);
        lan.run_for(seconds(2));

        assert_eq!(roster(&lan, guest), ["Bot", "Bot", "Bob", "Bea"]);
        assert_eq!(hats(&lan, guest), [1, 2, 3, 4]);
        let after = distances(&lan, guest);
        assert!(after[2] == 0 && after[3] > before[3] + 60, "{mode:?}: {before:?}, {after:?}");
    }
}

#[test]
fn a_loadout_that_is_too_large_or_not_valid_is_refused_and_the_match_is_undisturbed() {
    let bringing =
        |career| vec![LocalPlayer::new("Cy"), LocalPlayer::new("Cat").with_profile(&career)];
    let mut garbled = LocalPlayer::new("Cat");
    garbled.loadout = Some(vec![1, 200].into());
    let cases = [
        (bringing(Career { hat: 10, ..Career::default() }), "there is no hat 10"),
        (
            bringing(Career { hat: 0, motto: "x".repeat(3000) }),
            "it has 3003 bytes, and the limit is 2048",
        ),
        (vec![garbled], "it is not one of this game's"),
    ];

    for mode in ALL_MODES {
        let (mut lan, host, guest) = two_and_two(mode, 6);
        for (players, detail) in cases.clone() {
            let stranger = lan.join(trek(), host, guest_for(2, players.clone()), link(20, 0.0));
            lan.request(guest, Request::Players([people(&["Bob", "Bea"], 3), players].concat()));
            lan.run_for(seconds(1));

            let expected = Refusal::BadLoadout { name: "Cat".into(), detail: detail.into() };
            assert_eq!(notices(&lan, guest).last(), Some(&expected.to_string()));
            assert_eq!(refusal(&lan, stranger), expected);
        }
        let huge = bringing(Career { hat: 0, motto: "x".repeat(100_000) });
        let flooder = lan.join(trek(), host, guest_for(2, huge), link(20, 0.0));
        let crowd = lan.join(trek(), host, guest_for(3, people(&["Dee"; 9], 0)), link(20, 0.0));
        lan.run_for(seconds(1));
        assert!(lan.failure(flooder).is_some());
        assert_eq!(refusal(&lan, crowd), Refusal::PlayerCount { limit: 8 });

        assert_no_failure(&lan, guest);
        assert_eq!(roster(&lan, guest), ["Ann", "Abe", "Bob", "Bea", "Bot", "Bot"]);
        assert_eq!(hats(&lan, guest), [1, 2, 3, 4, 0, 0]);
        let mut later_frames = lan.journal(host).frames.range(Tick(2)..);
        assert!(later_frames.all(|(_, frame)| frame.seats.is_empty() && frame.loadouts.is_empty()));
    }
}

#[test]
fn team_chat_reaches_the_machines_of_that_team_alone() {
    let mut lan = Lan::seeded(1);
    let host = host_trek(&mut lan, "ring", 4, host_for(Mode::Rollback, people(&["Ann"], 0)));
    let rival = lan.join(trek(), host, guest_for(1, people(&["Bob"], 0)), link(10, 0.0));
    let both = lan.join(trek(), host, guest_for(2, people(&["Cy", "Cat"], 0)), link(60, 0.0));
    let watcher = lan.join(trek(), host, spectator(3), link(10, 0.0));
    run_past(&mut lan, &[both, watcher], 10);

    for (station, player, text) in [(host, 0, "left"), (both, 1, "right"), (watcher, 0, "dull")] {
        lan.request(station, Request::TeamChat { player, text: text.into() });
        lan.run_for(seconds(1));
    }

    let heard = |station| -> Vec<_> {
        notices(&lan, station).into_iter().filter(|line| line.starts_with("(team)")).collect()
    };
    assert_eq!(heard(host), ["(team) Ann: left"]);
    assert_eq!(heard(rival), ["(team) Cat: right"]);
    assert_eq!(heard(both), ["(team) Ann: left", "(team) Cat: right"]);
    assert_eq!(heard(watcher), ["(team) guest 3: dull"]);
}

/// Each seat sees its own walker and that of the seat after it.
#[derive(Default)]
struct Fog;

impl Game for Fog {
    const NAME: &str = "fog";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.replicated::<Walker>("walker", &[]).setup(|step| {
            for seat in step.seats() {
                step.spawn_for(seat, (Walker { seat, distance: 0, hat: 0 },));
            }
        });
        rules.interest(|world, seat, interest| {
            for (entity, walker) in &mut world.query::<(Entity, &Walker)>() {
                if seat.is_none_or(|seat| walker.seat.0 != seat.0 + 1) {
                    interest.hide(entity);
                }
            }
        });
    }
}

#[test]
fn a_machine_is_shown_what_any_of_its_players_may_see_and_no_more() {
    let fog = program::<Fog>();
    let pair = || vec![LocalPlayer::new("One"), LocalPlayer::new("Two")];
    let mut lan = Lan::seeded(1);
    let mut options = host_for(Mode::Snapshot, pair());
    options.bots = 2;
    let host = lan.host(fog.clone(), new_world(&fog, 6), options);
    let guest = lan.join(fog, host, guest_for(1, pair()), link(20, 0.0));
    run_past(&mut lan, &[guest], 20);

    let seen = |lan: &Lan, station| {
        let mut seats: Vec<_> = lan
            .world(station)
            .unwrap()
            .query::<&Walker>()
            .iter()
            .map(|walker| walker.seat.0)
            .collect();
        seats.sort_unstable();
        seats
    };
    assert_eq!(seen(&lan, host), [0, 1, 2]);
    assert_eq!(seen(&lan, guest), [2, 3, 4]);

    // The free seats are other teams'.
    lan.request(guest, Request::Players([pair(), pair()].concat()));
    lan.run_for(seconds(1));
    assert_eq!(lan.status(guest).seats, [Seat(2), Seat(3)]);
}
