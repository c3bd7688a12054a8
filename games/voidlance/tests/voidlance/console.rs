//! The host's console in a match with a guest.

use crate::*;
use std::time::Duration;
use tickwright::testing::{
    Conditions, DebugCommand, HostOptions, JoinOptions, Lan, Pilot, Request,
};
use tickwright::{Mode, Tick};

#[test]
fn the_host_pauses_steps_and_spawns_in_every_mode_and_the_guest_keeps_up() {
    for mode in [Mode::Lockstep, Mode::Rollback, Mode::Snapshot] {
        let Table { program, world, .. } = calm(1);
        let mut lan = Lan::seeded(1);

        let mut hosting = HostOptions::default();
        hosting.mode = mode;
        let host = lan.host(program.clone(), world, hosting);

        let mut joining = JoinOptions::default();
        joining.pilot = Pilot::Bot(1);
        joining.accept_mods = true;
        let link = Conditions::default().delay_ms(40..50).loss(0.05);
        let guest = lan.join(program, host, joining, link);
        lan.run_to(host, Tick(200));

        // Gives the host a command, and returns its tick some seconds later.
        let mut tick_after = |command: DebugCommand, seconds: u64| {
            lan.request(host, Request::Debug(command));
            lan.run_for(Duration::from_secs(seconds));
            lan.status(host).confirmed
        };
        let paused = tick_after(DebugCommand::Pause(true), 60);
        assert!(paused < Tick(202));
        assert_eq!(tick_after(DebugCommand::Step(7), 2), paused + 7);
        let spawn = DebugCommand::RunLine(r#"spawn block {"place": {"at": [1100, 30]}}"#.into());
        assert_eq!(tick_after(spawn, 2), paused + 8);
        let resumed = tick_after(DebugCommand::Pause(false), 4);
        assert!(resumed > paused + 200, "{mode:?}");

        let late_inputs = lan.status(host).counters.late_inputs;
        lan.run_for(Duration::from_secs(2));
        assert!(lan.status(host).counters.late_inputs < late_inputs + 10, "{mode:?}");
        assert!(lan.status(guest).confirmed > resumed + 90, "{mode:?}");
        assert_eq!(lan.status(guest).counters.desyncs, 0, "{mode:?}");
        assert!(count(lan.world(guest).unwrap(), "block") > 0, "{mode:?}");
    }
}
