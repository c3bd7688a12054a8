//! Two machines with two players each, on the simulated network.

use std::sync::Arc;
use std::time::Duration;
use tickwright_net::{Conditions, HostOptions, JoinOptions, Lan, LocalPlayer, Pilot, Results};
use tickwright_sim::{Mode, Program, Seat, World};

/// Has bots play a `world` of four seats to its result, two at each machine, at 2% loss.
/// Checks that both machines agree on it, and returns it.
pub fn finish_two_and_two(
    program: &Arc<dyn Program>,
    world: World,
    mode: Mode,
    round_trip_ms: u32,
) -> Results {
    let mut lan = Lan::seeded(1);

    let mut hosting = HostOptions::default();
    hosting.mode = mode;
    hosting.player = Some((String::new(), Pilot::Bot(1)));
    hosting.set_players(vec![LocalPlayer::new("Ann"), LocalPlayer::new("Abe")]);
    let host = lan.host(program.clone(), world, hosting);

    let mut joining = JoinOptions::default();
    joining.pilot = Pilot::Bot(2);
    joining.set_players(vec![LocalPlayer::new("Bob"), LocalPlayer::new("Bea")]);
    let one_way_ms = round_trip_ms / 2;
    let link = Conditions::default().delay_ms(one_way_ms - 2..one_way_ms + 2).loss(0.02);
    let guest = lan.join(program.clone(), host, joining, link);
    lan.run_out(Duration::from_secs(900));

    let [hosts, guests] = [host, guest].map(|station| {
        let status = lan.status(station);
        let world = lan.confirmed_world(station).unwrap();
        assert!(lan.failure(station).is_none(), "{mode:?}: {:?}", lan.failure(station));
        assert!(world.outcome().is_some(), "{mode:?}");
        assert_eq!(status.counters.desyncs, 0, "{mode:?}");
        let names: Vec<_> = status.roster.iter().map(ToString::to_string).collect();
        assert_eq!(names, ["Ann", "Abe", "Bob", "Bea"], "{mode:?}");
        status.results(&**program, world)
    });
    assert_eq!(lan.status(guest).seats, [Seat(2), Seat(3)]);
    assert_eq!(hosts, guests, "{mode:?}");
    hosts
}
