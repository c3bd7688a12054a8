//! Matches on loopback that outlive their host.

use crate::machine::Machine;
use crate::player::{Player, assert_agree, assert_play_on, wait_for_successor};
use std::net::SocketAddr;

/// A host has the first.
const HOSTS_SEAT: usize = 1;

#[test]
fn guests_outlive_a_killed_host_who_comes_back_by_the_same_code() {
    let (machine, _relay) = Machine::with_relay();
    let mut ann = Player::host(&machine, "Ann", "--players 3");
    let code = ann.code();
    let recording = format!("{code} --record match.replay");
    let bob = Player::join(&machine, "Bob", &recording);
    let cat = Player::join(&machine, "Cat", &recording);
    assert_play_on(&[&ann, &bob, &cat]);

    ann.process.signal("KILL");
    let (mut successor, mut follower) = wait_for_successor(bob, cat);
    assert_eq!(successor.code(), code);
    assert_play_on(&[&successor, &follower]);

    ann.come_back(&code);
    successor.wait_until_seated("Ann", HOSTS_SEAT);
    assert_play_on(&[&successor, &follower, &ann]);

    successor.process.tell("end");
    successor.finish();
    follower.finish();
    ann.finish();
    assert_agree(&[&successor, &follower, &ann]);
    successor.assert_replay_is_whole("match.replay");
    follower.assert_replay_is_whole("match.replay");
}

#[test]
fn a_host_that_leaves_hands_over_the_code_and_the_password() {
    let (machine, _relay) = Machine::with_relay();
    let mut ann = Player::host(&machine, "Ann", "--players 3 --net rollback --password open");
    let code = ann.code();
    let with_password = format!("{code} --password open");
    let bob = Player::join(&machine, "Bob", &with_password);
    let cat = Player::join(&machine, "Cat", &with_password);
    assert_play_on(&[&ann, &bob, &cat]);

    ann.process.signal("TERM");
    let (mut successor, follower) = wait_for_successor(bob, cat);
    ann.finish();
    assert_agree(&[&ann, &successor, &follower]);
    assert_eq!(successor.code(), code);

    let mut stranger = Player::join(&machine, "Dan", &format!("{code} --spectate --password shut"));
    ann.come_back(&with_password);
    assert_eq!(stranger.wait_for_exit(), Some(1));
    assert!(stranger.log().contains("password"));
    successor.wait_until_seated("Ann", HOSTS_SEAT);
    assert_play_on(&[&successor, &follower, &ann]);
}

#[test]
fn a_host_that_was_frozen_steps_down_and_rejoins_by_itself() {
    let (machine, _relay) = Machine::with_relay();
    let mut ann = Player::host(&machine, "Ann", "--players 3");
    let mut bob = Player::join(&machine, "Bob", &ann.code());
    let cat = Player::join(&machine, "Cat", &ann.code());
    assert_play_on(&[&ann, &bob, &cat]);
    assert!(bob.process.ask("alone").starts_with("error: "), "Bob has left a host that answers");

    ann.process.signal("STOP");
    let (mut successor, follower) = wait_for_successor(bob, cat);
    assert_play_on(&[&successor, &follower]);

    ann.process.signal("CONT");
    successor.wait_until_seated("Ann", HOSTS_SEAT);
    ann.wait_for_log("The match has a new host");
    assert!(ann.process.ask("players").starts_with("error: "));
    // Ann's hash log ends if she has confirmed a tick that the others never got.
    assert_play_on(&[&successor, &follower]);

    successor.process.tell("end");
    successor.finish();
    ann.finish();
}

#[test]
fn a_successor_that_joined_through_loopback_stays_there() {
    let (machine, _relay) = Machine::with_relay();
    let mut ann = Player::host(&machine, "Ann", "--players 3");
    ann.code();
    let bob = Player::join(&machine, "Bob", &ann.address());
    let cat = Player::join(&machine, "Cat", &ann.address());
    assert_play_on(&[&ann, &bob, &cat]);

    ann.process.signal("TERM");
    let (mut successor, follower) = wait_for_successor(bob, cat);
    let address: SocketAddr = successor.address().parse().unwrap();
    assert!(address.ip().is_loopback(), "it listens on {address}");

    ann.come_back(&successor.wait_for_log("invite: "));
    successor.wait_until_seated("Ann", HOSTS_SEAT);
    assert_play_on(&[&successor, &follower, &ann]);
    assert_eq!(successor.find_in_log("code: "), None);
}

#[test]
fn a_guest_by_address_and_one_by_code_outlive_their_host_together() {
    let (machine, _relay) = Machine::with_relay();
    let ann = Player::host(&machine, "Ann", "--players 3");
    let bob = Player::join(&machine, "Bob", &ann.address());
    let cat = Player::join(&machine, "Cat", &ann.code());
    assert_play_on(&[&ann, &bob, &cat]);

    ann.process.signal("TERM");
    let (successor, follower) = wait_for_successor(bob, cat);
    assert_play_on(&[&successor, &follower]);
    assert_agree(&[&ann, &successor, &follower]);
}
