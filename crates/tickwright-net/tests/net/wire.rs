//! Large messages, narrow links, and everything going wrong at once.

use crate::*;

#[test]
fn a_big_world_a_big_command_and_a_backlog_cross_a_wire_that_drops_large_packets() {
    for mode in MODES {
        let mut lan = Lan::seeded(1);
        let host = lan.host(toy(), heavy_world(3, 400_000), hosting(mode, 700));
        let sender = lan.join(toy(), host, human_guest(1), link(80, 0.05));
        let cut_off = lan.join(toy(), host, bot_guest(2), link(80, 0.05));
        lan.run_to(sender, Tick(30));
        lan.request(sender, orders(0, [vec![1; 150_000], vec![2]]));
        lan.blackout(cut_off, seconds(4), seconds(4));
        lan.run_out(seconds(60));

        assert_in_sync(&lan, host, &[sender, cut_off]);
        let seat = lan.status(sender).seat.unwrap();
        let big = LoggedCommand { seat, first_byte: 1, length: 150_000 };
        let small = LoggedCommand { seat, first_byte: 2, length: 1 };
        assert_eq!(logged_commands(lan.confirmed_world(cut_off).unwrap()), [big, small]);
        for station in [host, sender, cut_off] {
            assert_eq!(lan.traffic(station).oversized, 0);
        }
    }
}

/// Lets `time` pass, and returns the most ticks by which `guest` trailed the host.
fn worst_lag(lan: &mut Lan, host: Station, guest: Station, time: Duration) -> u64 {
    let end = lan.now() + time;
    let mut worst = 0;
    lan.run_until(2 * time, |lan| {
        let lag = lan.status(host).confirmed.since(lan.status(guest).confirmed);
        worst = worst.max(lag);
        lan.now() >= end
    });
    worst
}

#[test]
fn four_hundred_commands_in_one_tick_on_a_capped_uplink_leave_the_others_playing() {
    for mode in MODES {
        let mut lan = Lan::seeded(2);
        let host = lan.host(toy(), toy_world(4), hosting(mode, 720));
        lan.set_conditions(host, Conditions::default().uplink(100_000));
        let sender = lan.join(toy(), host, human_guest(1), link(60, 0.0));
        let second = lan.join(toy(), host, bot_guest(2), link(60, 0.0));
        let third = lan.join(toy(), host, bot_guest(3), link(60, 0.0));
        lan.run_to(host, Tick(120));

        let first_bytes: Vec<u8> = (0..400).map(|number| number as u8).collect();
        lan.request(sender, orders(0, first_bytes.iter().map(|&byte| vec![byte; 20])));
        assert!(worst_lag(&mut lan, host, second, seconds(5)) <= 6, "{mode:?}");
        let hosts_tick = lan.status(host).confirmed;
        assert!(hosts_tick >= Tick(415), "{mode:?}: {hosts_tick}");

        lan.run_out(seconds(20));
        assert_in_sync(&lan, host, &[sender, second, third]);
        let commands = logged_commands(lan.confirmed_world(host).unwrap());
        let logged: Vec<u8> = commands.iter().map(|command| command.first_byte).collect();
        assert_eq!(logged, first_bytes);
    }
}

#[test]
fn sending_a_world_over_a_slow_uplink_does_not_starve_the_players() {
    let mut lan = Lan::seeded(3);
    let mut options = hosting(Mode::Rollback, 1500);
    options.bots = 1;
    let host = lan.host(toy(), heavy_world(3, 400_000), options);
    let player = lan.join(toy(), host, bot_guest(1), link(60, 0.0));
    lan.run_to(player, Tick(60));

    lan.set_conditions(host, Conditions::default().uplink(64_000));
    let late = lan.join(toy(), host, bot_guest(2), link(60, 0.0));
    let lag = worst_lag(&mut lan, host, player, seconds(15));
    println!("the worst lag was {lag} ticks");
    assert!(lag < 30, "the player fell {lag} ticks behind, past what it can predict");

    lan.run_out(seconds(30));
    assert_in_sync(&lan, host, &[player, late]);
}

#[test]
fn a_command_over_the_limit_is_refused_by_its_sender() {
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), toy_world(2), hosting(Mode::Lockstep, 90));
    let guest = lan.join(toy(), host, human_guest(1), link(10, 0.0));
    lan.run_to(guest, Tick(10));
    lan.request(guest, orders(0, [vec![1; 2 << 20], vec![2]]));
    lan.run_out(seconds(9));

    assert_contains(&notices(&lan, guest).join("\n"), "the limit is 1 MiB");
    let small = LoggedCommand { seat: Seat(1), first_byte: 2, length: 1 };
    assert_eq!(logged_commands(lan.confirmed_world(host).unwrap()), [small]);
}
