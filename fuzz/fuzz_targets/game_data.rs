//! Definitions and a map from a host or a file. What is accepted must also run.
#![no_main]

use tickwright_fuzz::{BATTLE, edit_packed};
use tickwright_sim::{Frame, Occupant};

libfuzzer_sys::fuzz_target!(|edits: &[u8]| {
    BATTLE.with(|(program, world)| {
        let Some(content) =
            edit_packed(world.content().bytes(), edits).and_then(|bytes| program.open(&bytes).ok())
        else {
            return;
        };
        let mut world = program
            .start(&content, 1, vec![Occupant::Bot; 2])
            .expect("checked data starts a match");
        (0..5)
            .for_each(|_| program.step(&mut world, &Frame::default()).expect("checked data runs"));
    });
});
