use crate::*;
use std::sync::Arc;

fn play(mode: Mode, programs: [Arc<dyn Program>; 2]) -> (Lan, [Station; 3]) {
    let [on_host, on_guest] = programs;
    let mut lan = Lan::seeded(1);
    let host = lan.host(on_host.clone(), world_of(&on_host, 3), hosting(mode, 700));
    let guests = [(on_guest, 1), (on_host, 2)]
        .map(|(program, number)| lan.join(program, host, guest(number), link(150, 0.05)));
    lan.record(guests[0]);
    lan.run_out(seconds(40));
    (lan, [host, guests[0], guests[1]])
}

fn reports(lan: &Lan, station: Station) -> Vec<&Desync> {
    lan.journal(station)
        .notices
        .iter()
        .filter_map(
            |notice| if let Notice::Desync(desync) = notice { Some(&**desync) } else { None },
        )
        .collect()
}

#[test]
fn one_bit_flipped_on_a_guest_is_reported_by_tick_and_field_and_the_match_recovers() {
    let cases = [
        (program::<Toy<121>>(), 121),
        (program::<Toy<133>>(), 133),
        (program::<Toy<140>>(), 140),
        (program::<Toy<699>>(), 699),
    ];
    for (mode, (flipped, tick)) in
        MODES.into_iter().flat_map(|mode| cases.clone().map(|case| (mode, case)))
    {
        let (mut lan, [host, guest, bystander]) = play(mode, [toy(), flipped]);
        let [report] = reports(&lan, guest)[..] else { panic!("{:?}", notices(&lan, guest)) };
        let expected = format!(
            "desync at tick {tick} (host vs guest):\n  entity 0v1: anvil.weight: 1.0 vs 1.0000001"
        );
        assert_eq!(report.to_string(), expected);
        let [theirs, ours] = report.worlds.as_ref().unwrap();
        assert_eq!(
            (theirs.hash(), ours.tick()),
            (lan.journal(host).hashes[&Tick(tick)], Tick(tick))
        );
        assert!(
            notices(&lan, host)
                .iter()
                .any(|line| line.contains(&format!("guest 1 desynced at tick {tick}")))
        );

        let last = |station| {
            lan.session(station).confirmed_world().map(|world| (world.tick(), world.hash()))
        };
        assert!(
            last(guest) == last(host)
                && last(bystander) == last(host)
                && lan.session(guest).failure().is_none()
        );
        assert_eq!(
            [host, guest, bystander].map(|station| lan.status(station).counters.desyncs),
            [1, 1, 0]
        );
        assert_eq!(
            crate::replays::verify(toy(), &lan.take_recording(guest)).unwrap(),
            lan.journal(host).hashes
        );
    }
}

#[test]
fn one_bit_flipped_on_the_host_is_reported_likewise_and_the_guest_follows_the_host() {
    for mode in MODES {
        let (lan, [host, guest, _]) = play(mode, [program::<Toy<133>>(), toy()]);
        let expected =
            "desync at tick 133 (host vs guest):\n  entity 0v1: anvil.weight: 1.0000001 vs 1.0";
        assert_eq!(
            reports(&lan, guest).iter().map(ToString::to_string).collect::<Vec<_>>(),
            [expected]
        );
        assert_eq!(
            lan.journal(guest).hashes.last_key_value(),
            lan.journal(host).hashes.last_key_value()
        );
    }
}

#[test]
fn a_report_that_comes_too_late_for_evidence_still_gets_a_world() {
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), world(2), hosting(Mode::Rollback, 900));
    let guest = lan.join(program::<Toy<133>>(), host, guest(1), link(40, 0.0));
    lan.run_to(host, Tick(130));
    lan.blackout(guest, seconds(4), Duration::ZERO);
    lan.run_out(seconds(30));
    assert_eq!(
        reports(&lan, guest)[0].to_string(),
        "desync at or before tick 140; the host no longer had that world"
    );
    assert_eq!(
        lan.journal(guest).hashes.last_key_value(),
        lan.journal(host).hashes.last_key_value()
    );
}
