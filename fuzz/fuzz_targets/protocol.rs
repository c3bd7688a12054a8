//! The match protocol, with one message or datagram edited or replaced.
//!
//! The game is trivial, so that the time goes to the protocol. The `world` and `commands` targets
//! cover what real games make of their bytes.
#![no_main]

use tickwright_fuzz::{SPARKS, edit};
use tickwright_net::{Mode, tamper};

const MODES: [Mode; 3] = [Mode::Lockstep, Mode::Rollback, Mode::Snapshot];
/// With this bit of the options set, the packet is replaced and not edited.
const REPLACE: u8 = 0b10;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [target_packet, options, payload @ ..] = input else { return };
    let mode = MODES[usize::from(options >> 2) % MODES.len()];

    let mut packets_seen = 0;
    let damage = |packet: &mut Vec<u8>| {
        packets_seen += 1;
        if packets_seen != usize::from(*target_packet) {
            return;
        }
        if options & REPLACE == 0 {
            edit(packet, payload);
        } else {
            *packet = payload.to_vec();
        }
    };
    SPARKS.with(|fixture| tamper(&fixture.program, fixture.world.clone(), mode, damage));
});
