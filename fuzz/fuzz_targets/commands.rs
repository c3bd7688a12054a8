//! Redoubt's commands as they come off the wire. None may panic or leave an unsound world.
#![no_main]

use tickwright_fuzz::BATTLE;
use tickwright_sim::{Frame, Seat};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    BATTLE.with(|(program, world)| {
        let mut world = world.clone();
        for commands in input.chunks(72) {
            let commands = commands
                .chunks(24)
                .map(|bytes| (Seat((bytes[0] % 3).into()), bytes[1..].to_vec().into()))
                .collect();
            let frame = program
                .frame_from_file(&program.frame_to_file(&Frame { commands, ..Frame::default() }));
            program.step(&mut world, &frame).expect("no command makes the rules fail");
        }
        program.decode(world.content(), &world.encode()).expect("the world is still sound");
    });
});
