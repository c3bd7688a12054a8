//! The match protocol, with one message or datagram edited or replaced.
#![no_main]

use tickwright_fuzz::{BATTLE, FLIGHT, edit};
use tickwright_net::{Mode, tamper};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [victim, how, rest @ ..] = input else { return };
    let games = [(&BATTLE, Mode::Lockstep), (&BATTLE, Mode::Rollback), (&FLIGHT, Mode::Snapshot)];
    let ((game, mode), mut count) = (games[usize::from(how >> 2) % games.len()], 0);
    let meddle = |bytes: &mut Vec<u8>| {
        count += 1;
        match count == usize::from(*victim) {
            true if how & 2 == 0 => edit(bytes, rest),
            true => *bytes = rest.to_vec(),
            false => {}
        }
    };
    game.with(|(program, world)| tamper(program, world.clone(), mode, meddle));
});
