//! Joining by a code on loopback, and each way in which that fails.

use crate::machine::Machine;
use crate::player::{Player, assert_finish_alike, assert_play_on};
use std::net::TcpListener;
use tickwright_net::JoinCode;
use tickwright_testkit::{Folder, Running};

const TICKS: u64 = 60;

#[test]
fn a_guest_joins_by_a_code_in_lower_case() {
    let (machine, _relay) = Machine::with_relay();
    let mut ann = Player::host(&machine, "Ann", &format!("--ticks {TICKS}"));
    let mut bob = Player::join(&machine, "Bob", &ann.code().to_lowercase());
    assert_finish_alike([&mut ann, &mut bob], TICKS);
    assert!(ann.path_to("Bob").is_some());
    assert!(bob.path_to("the host").is_some());
}

#[test]
fn a_server_takes_guests_by_a_code() {
    let (machine, _relay) = Machine::with_relay();
    let folder = Folder::new(env!("CARGO_BIN_EXE_arena"));
    let serving = format!("serve --code --listen 127.0.0.1:0 --ticks {TICKS} --json");
    let mut server = Running::new(machine.adapt(folder.command(&serving)));
    let code = server.wait_for_log("code: ");

    let mut ann = Player::join(&machine, "Ann", &code);
    let mut bob = Player::join(&machine, "Bob", &code);
    assert_finish_alike([&mut ann, &mut bob], TICKS);
    assert_eq!(server.wait().json()["ticks"], TICKS);
}

#[test]
fn each_way_of_failing_to_join_has_its_own_message() {
    const WRONG: &str = "the code is wrong";
    const MISTYPED: &str = "the code is mistyped";
    const EXPIRED: &str = "it has expired";
    const UNREACHABLE: &str = "cannot reach the relay";
    const FULL: &str = "every seat is taken";

    let (machine, _relay) = Machine::with_relay();
    let silent_relay = TcpListener::bind("127.0.0.1:0").unwrap();
    let relay_url = format!("http://{}", silent_relay.local_addr().unwrap());
    let cut_off = Machine { relay_url, place: None };

    let ann = Player::host(&machine, "Ann", "");
    let mut gone = Player::host(&machine, "Gone", "");
    let code = ann.code();
    let expired_code = gone.code();
    gone.process.signal("TERM");
    gone.finish();
    let bob = Player::join(&machine, "Bob", &code);
    let wrong_code = code.parse::<JoinCode>().unwrap().with_another_secret().to_string();

    let mut attempts = vec![
        (Player::join(&machine, "Late", &expired_code), EXPIRED),
        (Player::join(&cut_off, "Guest", &code), UNREACHABLE),
        (Player::host(&cut_off, "Host", ""), UNREACHABLE),
        (Player::join(&machine, "Guesser", &wrong_code), WRONG),
        (Player::join(&machine, "Typist", &mistype(&code)), MISTYPED),
    ];
    ann.wait_for_log("Bob joined");
    attempts.push((Player::join(&machine, "Third", &code), FULL));

    for (mut player, expected) in attempts {
        assert_eq!(player.wait_for_exit(), Some(1), "{}", player.name);
        let log = player.log();
        for message in [WRONG, MISTYPED, EXPIRED, UNREACHABLE, FULL] {
            assert_eq!(log.contains(message), message == expected, "{}: {message}", player.name);
        }
    }
    assert_play_on(&[&ann, &bob]);
}

/// The same code with another last character.
fn mistype(code: &str) -> String {
    let (start, last) = code.split_at(code.len() - 1);
    let other = if last == "X" { "Y" } else { "X" };
    format!("{start}{other}")
}
