//! Truncated, flipped and oversized bytes, with an eye on memory.

use crate::damage::{damage, damage_one_of, mutate};
use crate::memory::within_memory;
use crate::replays::{record, verify};
use crate::*;
use std::collections::BTreeSet;
use std::net::SocketAddr;

#[test]
fn damaged_messages_cost_the_guest_at_most_and_never_the_host() {
    let untouched = tamper(&toy(), toy_world(2), Mode::Rollback, |_| {});
    assert!(untouched.host_tick >= Tick(80), "{untouched:?}");
    assert!(untouched.guest_failure.is_none(), "{untouched:?}");

    let mut causes = BTreeSet::new();
    for seed in 0..3000 {
        // Half the cases aim at the first few messages, which are of the most kinds.
        let alter = damage_one_of(if seed % 4 < 2 { 8 } else { 200 }, seed);
        let mode = MODES[seed as usize % 2];
        let tampered = within_memory(8, || tamper(&toy(), toy_world(2), mode, alter));
        assert!(tampered.host_tick > Tick(0), "seed {seed}");
        if let Some(error) = tampered.guest_failure {
            let message = error.to_string();
            causes.insert(message.split(':').next().unwrap().to_string());
        }
    }
    for cause in ["bad message", "damaged world", "the host refused"] {
        assert!(causes.contains(cause), "{cause} is not among {causes:?}");
    }
}

#[test]
fn a_guest_of_another_protocol_version_is_told_so() {
    let mut is_hello = true;
    let claim_version_one = |bytes: &mut Vec<u8>| {
        if is_hello {
            bytes[0] = 1;
        }
        is_hello = false;
    };
    let tampered = tamper(&toy(), toy_world(2), Mode::Lockstep, claim_version_one);
    let version = parts::PROTOCOL;
    assert_eq!(
        tampered.guest_failure.unwrap().to_string(),
        format!(
            "the host refused: it speaks protocol {version} and you speak 1; use the same release"
        )
    );
}

/// Passes on each packet of `sender`'s, followed by eight ever more damaged copies of it.
fn relay_with_noise(
    now: Duration,
    sender: &mut Session,
    from: SocketAddr,
    receiver: &mut Session,
    rng: &mut Rng,
) {
    sender.update(now, &mut ());
    let mut packet = Vec::new();
    while sender.transmit(now, &mut packet).is_some() {
        receiver.handle(now, from, &packet);
        for _ in 0..8 {
            damage(&mut packet, rng);
            receiver.handle(now, from, &packet);
        }
    }
}

#[test]
fn noise_and_damaged_packets_on_the_socket_change_nothing() {
    // These only label the packets: the test opens no socket.
    let host_address = "127.0.0.1:1".parse().unwrap();
    let guest_address = "127.0.0.1:2".parse().unwrap();
    let mut options = hosting(Mode::Rollback, 120);
    options.online = true;
    let mut host = Session::host(toy(), toy_world(2), options).unwrap();
    let mut guest = Session::join(toy(), Duration::ZERO, host_address, bot_guest(1)).unwrap();

    let mut rng = Rng::new(1);
    within_memory(8, || {
        for round in 0..1000 {
            let now = millis(5 * round);
            relay_with_noise(now, &mut host, host_address, &mut guest, &mut rng);
            relay_with_noise(now, &mut guest, guest_address, &mut host, &mut rng);
        }
    });

    for session in [&host, &guest] {
        assert!(session.failure().is_none(), "{:?}", session.failure());
        assert_eq!(session.confirmed_world().unwrap().tick(), Tick(120));
    }
    assert_eq!(guest.confirmed_world().unwrap().hash(), host.confirmed_world().unwrap().hash());
}

#[test]
fn a_damaged_world_with_a_right_checksum_is_refused_or_runs() {
    let program = toy();
    let mut replay = Replay::read(toy(), &record(toy(), 50).file).unwrap();
    let world = replay.world_at(Tick(50)).unwrap();
    let intact = unpack::<Value>(&world.encode()).unwrap();

    let mut refused = 0;
    for seed in 0..3000 {
        let mut document = intact.clone();
        mutate(&mut document, &mut Rng::new(seed));
        let bytes = pack(&document);
        within_memory(8, || match program.decode(world.content(), &bytes) {
            Ok(mut decoded) => {
                for _ in 0..9 {
                    program.step(&mut decoded, &holding(SPAWN)).unwrap();
                }
            }
            Err(error) => {
                if error.to_string().starts_with("damaged world: ") {
                    refused += 1;
                }
            }
        });
        // A desync report compares such bytes too, and may fail.
        within_memory(8, || diff(&world.encode(), &bytes).ok());
    }
    assert!(refused > 2000, "{refused}");
}

#[test]
fn damaged_replays_and_saves_are_refused_or_play_within_bounded_memory() {
    let files = [record(toy(), 130).file, encode_save(toy(), &toy_world(2))];
    let mut refused = 0;
    for seed in 0..2000 {
        let mut file = files[seed as usize % 2].clone();
        damage(&mut file, &mut Rng::new(seed));
        if within_memory(8, || verify(toy(), &file).is_err()) {
            refused += 1;
        }
    }
    assert!(refused > 1500, "{refused}");
}

#[test]
fn an_oversized_message_is_refused_on_its_length_alone() {
    let short_message = [2, 0, 0, 0, 7, 8];
    let stream = [&short_message[..], &u32::MAX.to_le_bytes()].concat();
    let mut splitter = Splitter::default();
    let mut messages = Vec::new();
    let result =
        within_memory(1, || splitter.feed(&stream, 1000, |message| messages.push(message)));
    assert_eq!(messages.concat(), [7, 8]);
    assert_eq!(
        result.unwrap_err().to_string(),
        "sent a message of 4294967295 bytes; the limit is 1000"
    );
}
