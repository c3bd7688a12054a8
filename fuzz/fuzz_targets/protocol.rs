//! The match protocol, with one message or datagram edited or replaced.
//!
//! The game is a trifle, so that the time goes to the protocol. The `world` and `commands` targets
//! cover what real games make of their bytes.
#![no_main]

use tickwright_fuzz::{SPARKS, edit};
use tickwright_net::{Mode, tamper};

const MODES: [Mode; 3] = [Mode::Lockstep, Mode::Rollback, Mode::Snapshot];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [victim, how, rest @ ..] = input else { return };
    let mode = MODES[usize::from(how >> 2) % MODES.len()];
    let mut count = 0;
    let meddle = |bytes: &mut Vec<u8>| {
        count += 1;
        match count == usize::from(*victim) {
            true if how & 2 == 0 => edit(bytes, rest),
            true => *bytes = rest.to_vec(),
            false => {}
        }
    };
    SPARKS.with(|(program, world)| tamper(program, world.clone(), mode, meddle));
});
