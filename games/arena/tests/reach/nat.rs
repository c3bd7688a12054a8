//! Matches between two homes, each behind a NAT.

use crate::lab::Lab;
use crate::player::{Player, assert_finish_alike, assert_play_on, wait_for_successor};
use crate::run_together;
use tickwright_testkit::wait_until;

const TICKS: u64 = 240;
/// The host has the first.
const GUESTS_SEAT: usize = 2;
const TICKS_PER_SECOND: u64 = 60;

#[test]
#[ignore = "needs network namespaces, iproute2, nftables and the `tickwright` program"]
fn matches_are_played_from_behind_nats() {
    run_together(&[
        ("cone to cone", &a_direct_match_outlives_its_relay),
        ("cone to symmetric", &|| _ = finish_a_match("cone", "symmetric")),
        ("symmetric to cone", &|| _ = finish_a_match("symmetric", "cone")),
        ("symmetric to symmetric", &a_match_between_symmetric_nats_stays_relayed),
        ("outage", &a_guest_whose_link_was_down_is_back_in_its_seat),
        ("router's new address", &|| a_guest_keeps_its_seat_after(renumber_router)),
        ("machine's new address", &|| a_guest_keeps_its_seat_after(renumber_machine)),
        ("mixed", &a_guest_on_the_lan_and_one_by_code_outlive_their_host),
    ]);
}

/// A host in one home, and a guest that joins by its code from the other.
fn start_duel(lab: &Lab, options: &str) -> (Player, Player) {
    let host = Player::host(&lab.machine("a1"), "Ann", options);
    let guest = Player::join(&lab.machine("b1"), "Bob", &host.code());
    (host, guest)
}

fn wait_until_direct(host: &Player, guest: &Player) {
    wait_until("the connection is direct", || {
        host.path_to(guest.name).as_deref() == Some("direct")
            && guest.path_to("the host").as_deref() == Some("direct")
    });
}

/// Returns the host and the guest, for their logs.
fn finish_a_match(hosts_nat: &str, guests_nat: &str) -> [Player; 2] {
    let lab = Lab::new(hosts_nat, guests_nat);
    let (mut ann, mut bob) = start_duel(&lab, &format!("--ticks {TICKS}"));
    assert_finish_alike([&mut ann, &mut bob], TICKS);
    [ann, bob]
}

fn a_match_between_symmetric_nats_stays_relayed() {
    for player in finish_a_match("symmetric", "symmetric") {
        assert!(player.log().contains(" is relayed"));
        assert!(!player.log().contains(" is direct"));
    }
}

fn a_direct_match_outlives_its_relay() {
    let mut lab = Lab::new("cone", "cone");
    let (mut ann, mut bob) = start_duel(&lab, "");
    wait_until_direct(&ann, &bob);

    lab.relay.child.kill().unwrap();
    lab.relay.child.wait().unwrap();
    // Past the time after which either end gives up a silent connection.
    let goal = ann.last_tick() + 6 * TICKS_PER_SECOND;
    wait_until("they have played on", || bob.last_tick() >= goal);
    assert_eq!(bob.find_in_log("Back in the match"), None);

    ann.process.tell("end");
    ann.finish();
    let last_tick = ann.last_tick();
    assert_finish_alike([&mut ann, &mut bob], last_tick);
}

fn a_guest_whose_link_was_down_is_back_in_its_seat() {
    let lab = Lab::new("cone", "cone");
    let (mut ann, bob) = start_duel(&lab, "");
    assert_play_on(&[&ann, &bob]);

    let router = lab.place("router-b");
    router.ip("link set wan down");
    // That takes ten seconds, so the outage lasts twelve.
    wait_until("a bot has the seat", || ann.process.ask("players").contains("is kept for Bob"));
    let goal = ann.last_tick() + 2 * TICKS_PER_SECOND;
    wait_until("the bot has played", || ann.last_tick() >= goal);
    router.ip("link set wan up");

    bob.wait_for_log("Back in the match");
    ann.wait_until_seated("Bob", GUESTS_SEAT);
    assert_play_on(&[&ann, &bob]);
}

fn a_guest_keeps_its_seat_after(change_address: fn(&Lab)) {
    let lab = Lab::new("cone", "cone");
    let (mut ann, bob) = start_duel(&lab, "");
    wait_until_direct(&ann, &bob);
    assert_play_on(&[&ann, &bob]);

    change_address(&lab);
    assert_play_on(&[&ann, &bob]);
    ann.wait_until_seated("Bob", GUESTS_SEAT);
}

/// The guest's machine cannot see this, and all its connections break without a word.
fn renumber_router(lab: &Lab) {
    let router = lab.place("router-b");
    router.ip("address del 203.0.113.2/24 dev wan");
    router.ip("address add 203.0.113.22/24 dev wan");
}

fn renumber_machine(lab: &Lab) {
    let machine = lab.place("b1");
    machine.ip("address del 10.0.2.11/24 dev eth0");
    machine.ip("address add 10.0.2.99/24 dev eth0");
    machine.ip("route replace default via 10.0.2.1");
}

fn a_guest_on_the_lan_and_one_by_code_outlive_their_host() {
    let lab = Lab::new("cone", "symmetric");
    let ann = Player::host(&lab.machine("a1"), "Ann", "--players 3 --listen 10.0.1.11:7777");
    let code = ann.code();
    let bob = Player::join(&lab.machine("a2"), "Bob", &ann.address());
    let cat = Player::join(&lab.machine("b1"), "Cat", &code);
    assert_play_on(&[&ann, &bob, &cat]);

    ann.process.signal("KILL");
    let (successor, follower) = wait_for_successor(bob, cat);
    assert_eq!(successor.code(), code);
    assert_play_on(&[&successor, &follower]);
}
