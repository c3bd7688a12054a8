//! The host's console in a match with a guest.

use crate::*;
use std::time::Duration;
use tickwright::testing::{Conditions, HostOptions, JoinOptions, Lan, Pilot, Request, Steer};
use tickwright::{Mode, Tick};

#[test]
fn the_host_pauses_steps_and_spawns_in_every_mode_and_the_guest_keeps_up() {
    for mode in [Mode::Lockstep, Mode::Rollback, Mode::Snapshot] {
        let Table { program, world, .. } = calm(1);
        let mut lan = Lan::seeded(1);
        let mut options = HostOptions::default();
        let mut joining = JoinOptions::default();
        options.mode = mode;
        joining.pilot = Pilot::Bot(1);
        joining.accept_mods = true;
        let host = lan.host(program.clone(), world, options);
        let guest =
            lan.join(program, host, joining, Conditions::default().delay_ms(40..50).loss(0.05));
        lan.run_to(host, Tick(200));
        let steer = |lan: &mut Lan, steer: Steer, seconds: u64| {
            lan.request(host, Request::Steer(steer));
            lan.run_for(Duration::from_secs(seconds));
            lan.status(host).confirmed
        };
        let paused = steer(&mut lan, Steer::Hold(true), 60);
        assert!(paused < Tick(202));
        assert_eq!(steer(&mut lan, Steer::Step(7), 2), paused + 7);
        let spawn = Steer::Obey(r#"spawn block {"place": {"at": [1100, 30]}}"#.into());
        assert_eq!(steer(&mut lan, spawn, 2), paused + 8);
        let now = steer(&mut lan, Steer::Hold(false), 4);
        let late = lan.status(host).counters.late_inputs;
        lan.run_for(Duration::from_secs(2));

        let status = lan.status(guest);
        let world = lan.world(guest).unwrap();
        assert!(
            now > paused + 200 && status.confirmed > now + 90 && status.counters.desyncs == 0,
            "{mode:?}"
        );
        assert!(lan.status(host).counters.late_inputs < late + 10, "{mode:?}");
        assert!(world.query::<&Blueprint>().iter().any(|it| *it == Blueprint::named("block")));
    }
}
