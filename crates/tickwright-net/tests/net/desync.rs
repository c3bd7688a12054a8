//! Finding, reporting and repairing a world that differs from the host's.

use crate::replays::verify;
use crate::*;
use std::sync::Arc;

/// A match that has been played to its end.
struct Played {
    lan: Lan,
    host: Station,
    /// It has recorded the match.
    guest: Station,
    /// A second guest, with the host's code.
    bystander: Station,
}

fn play(mode: Mode, on_host: Arc<dyn Program>, on_guest: Arc<dyn Program>) -> Played {
    let mut lan = Lan::seeded(1);
    let host = lan.host(on_host.clone(), new_world(&on_host, 3), hosting(mode, 700));
    let guest = lan.join(on_guest, host, bot_guest(1), link(150, 0.05));
    let bystander = lan.join(on_host, host, bot_guest(2), link(150, 0.05));
    lan.record(guest);
    lan.run_out(seconds(40));
    Played { lan, host, guest, bystander }
}

fn reports(lan: &Lan, station: Station) -> Vec<&Desync> {
    let mut reports = Vec::new();
    for notice in &lan.journal(station).notices {
        if let Notice::Desync(desync) = notice {
            reports.push(&**desync);
        }
    }
    reports
}

#[track_caller]
fn assert_same_last_hash(lan: &Lan, guest: Station, host: Station) {
    let last_hash = |station| lan.journal(station).hashes.last_key_value();
    assert_eq!(last_hash(guest), last_hash(host));
}

fn check_flip_on_guest<const TICK: u64>(mode: Mode) {
    let Played { mut lan, host, guest, bystander } = play(mode, toy(), program::<Toy<TICK>>());

    let [report] = reports(&lan, guest)[..] else { panic!("{:?}", notices(&lan, guest)) };
    let field = "entity 0v1: anvil.weight: 1.0 vs 1.0000001";
    assert_eq!(report.to_string(), format!("desync at tick {TICK} (host vs guest):\n  {field}"));
    let worlds = report.worlds.as_ref().unwrap();
    assert_eq!(worlds.host.hash(), lan.journal(host).hashes[&Tick(TICK)]);
    assert_eq!(worlds.guest.tick(), Tick(TICK));
    assert_contains(&notices(&lan, host).join("\n"), &format!("guest 1 desynced at tick {TICK}"));

    assert_no_failure(&lan, guest);
    let hosts_world = lan.confirmed_world(host).unwrap();
    for station in [guest, bystander] {
        let world = lan.confirmed_world(station).unwrap();
        assert_eq!(world.tick(), hosts_world.tick());
        assert_eq!(world.hash(), hosts_world.hash());
    }
    assert_eq!(lan.status(host).counters.desyncs, 1);
    assert_eq!(lan.status(guest).counters.desyncs, 1);
    assert_eq!(lan.status(bystander).counters.desyncs, 0);

    let recording = lan.take_recording(guest);
    assert_eq!(verify(toy(), &recording).unwrap().hashes, lan.journal(host).hashes);
}

#[test]
fn one_bit_flipped_on_a_guest_is_reported_by_tick_and_field_and_the_match_recovers() {
    // Just after a check, between two, at one, and just before the end.
    for mode in MODES {
        check_flip_on_guest::<121>(mode);
        check_flip_on_guest::<133>(mode);
        check_flip_on_guest::<140>(mode);
        check_flip_on_guest::<699>(mode);
    }
}

#[test]
fn one_bit_flipped_on_the_host_is_reported_likewise_and_the_guest_follows_the_host() {
    for mode in MODES {
        let Played { lan, host, guest, .. } = play(mode, program::<Toy<133>>(), toy());
        let [report] = reports(&lan, guest)[..] else { panic!("{:?}", notices(&lan, guest)) };
        assert_eq!(
            report.to_string(),
            "desync at tick 133 (host vs guest):\n  entity 0v1: anvil.weight: 1.0000001 vs 1.0"
        );
        assert_same_last_hash(&lan, guest, host);
    }
}

#[test]
fn a_report_that_comes_too_late_for_evidence_still_gets_a_world() {
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), toy_world(2), hosting(Mode::Rollback, 900));
    let guest = lan.join(program::<Toy<133>>(), host, bot_guest(1), link(40, 0.0));
    lan.run_to(host, Tick(130));
    lan.blackout(guest, seconds(4), Duration::ZERO);
    lan.run_out(seconds(30));

    assert_eq!(
        reports(&lan, guest)[0].to_string(),
        "desync at or before tick 140; the host no longer had that world"
    );
    assert_same_last_hash(&lan, guest, host);
}
