//! Redoubt's commands as they come off the wire. None may panic or leave an unsound world.
#![no_main]

use tickwright_fuzz::{Fixture, REDOUBT};
use tickwright_sim::{Frame, Seat};

/// One byte for the seat, and the rest for the command.
const COMMAND_BYTES: usize = 24;
const COMMANDS_PER_TICK: usize = 3;

fn frame_of(bytes: &[u8]) -> Frame {
    let mut frame = Frame::default();
    for command in bytes.chunks(COMMAND_BYTES) {
        // The match has two seats, so the third is one that does not exist.
        let seat = Seat(u16::from(command[0] % 3));
        frame.commands.push((seat, command[1..].to_vec().into()));
    }
    frame
}

fn play(fixture: &Fixture, input: &[u8]) {
    let program = &fixture.program;
    let mut world = fixture.world.clone();
    for bytes in input.chunks(COMMANDS_PER_TICK * COMMAND_BYTES) {
        let stored = program.frame_to_file(&frame_of(bytes));
        let frame = program.frame_from_file(&stored);
        program.step(&mut world, &frame).expect("no command makes the rules fail");
    }

    program.decode(world.content(), &world.encode()).expect("the world is still sound");
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    REDOUBT.with(|fixture| play(fixture, input));
});
