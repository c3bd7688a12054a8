use crate::*;

#[test]
fn a_big_world_a_big_command_and_a_backlog_cross_a_wire_that_drops_large_packets() {
    for mode in MODES {
        let mut lan = Lan::seeded(1);
        let host = lan.host(toy(), heavy_world(3, 400_000), hosting(mode, 700));
        let guests =
            [person(1), guest(2)].map(|options| lan.join(toy(), host, options, link(80, 0.05)));
        lan.run_to(guests[0], Tick(30));
        lan.request(guests[0], orders(0, [vec![1; 150_000], vec![2]]));
        lan.blackout(guests[1], seconds(4), seconds(4));
        lan.run_out(seconds(60));
        assert_in_sync(&lan, host, &guests);
        let seat = lan.status(guests[0]).seat.unwrap();
        let world = lan.session(guests[1]).confirmed_world().unwrap();
        assert_eq!(world.resource::<Ledger>().0, [(seat, 1, 150_000), (seat, 2, 1)]);
        assert!(
            [host, guests[0], guests[1]].iter().all(|&station| lan.traffic(station).oversized == 0)
        );
    }
}

/// Lets `time` pass, and returns the most ticks by which `guest` trailed the host.
fn worst_lag(lan: &mut Lan, host: Station, guest: Station, time: Duration) -> u64 {
    let end = lan.now() + time;
    let mut worst = 0;
    lan.run_until(2 * time, |lan| {
        worst = worst.max(lan.status(host).confirmed.since(lan.status(guest).confirmed));
        lan.now() >= end
    });
    worst
}

#[test]
fn four_hundred_commands_in_one_tick_on_a_capped_uplink_leave_the_others_playing() {
    for mode in MODES {
        let mut lan = Lan::seeded(2);
        let host = lan.host(toy(), world(4), hosting(mode, 720));
        lan.set_conditions(host, Conditions::default().uplink(100_000));
        let guests = [person(1), guest(2), guest(3)]
            .map(|options| lan.join(toy(), host, options, link(60, 0.0)));
        lan.run_to(host, Tick(120));
        lan.request(guests[0], orders(0, (0..400).map(|number| vec![number as u8; 20])));
        assert!(worst_lag(&mut lan, host, guests[1], seconds(5)) <= 6, "{mode:?}");
        assert!(
            lan.status(host).confirmed >= Tick(415),
            "{mode:?}: {}",
            lan.status(host).confirmed
        );
        lan.run_out(seconds(20));
        assert_in_sync(&lan, host, &guests);
        let world = lan.session(host).confirmed_world().unwrap();
        assert!(
            world
                .resource::<Ledger>()
                .0
                .iter()
                .map(|entry| entry.1)
                .eq((0..400).map(|number| number as u8))
        );
    }
}

#[test]
fn sending_a_world_over_a_slow_uplink_does_not_starve_the_players() {
    let mut lan = Lan::seeded(3);
    let mut options = hosting(Mode::Rollback, 1500);
    options.bots = 1;
    let host = lan.host(toy(), heavy_world(3, 400_000), options);
    let player = lan.join(toy(), host, guest(1), link(60, 0.0));
    lan.run_to(player, Tick(60));
    lan.set_conditions(host, Conditions::default().uplink(64_000));
    let late = lan.join(toy(), host, guest(2), link(60, 0.0));
    let lag = worst_lag(&mut lan, host, player, seconds(15));
    println!("the worst lag was {lag} ticks");
    assert!(lag < 30, "the player fell {lag} ticks behind, past what it can guess");
    lan.run_out(seconds(30));
    assert_in_sync(&lan, host, &[player, late]);
}

#[test]
fn a_command_over_the_limit_is_refused_by_its_sender() {
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), world(2), hosting(Mode::Lockstep, 90));
    let guest = lan.join(toy(), host, person(1), link(10, 0.0));
    lan.run_to(guest, Tick(10));
    lan.request(guest, orders(0, [vec![1; 2 << 20], vec![2]]));
    lan.run_out(seconds(9));
    assert!(notices(&lan, guest).iter().any(|line| line.contains("the limit is 1 MiB")));
    assert_eq!(
        lan.session(host).confirmed_world().unwrap().resource::<Ledger>().0,
        [(Seat(1), 2, 1)]
    );
}

#[test]
fn everything_going_wrong_at_once_changes_no_hash() {
    let compared: usize = (0..40).map(|seed| Lan::torture(&toy(), seed, world)).sum();
    assert!(compared > 100_000, "{compared}");
}
