//! Definitions and a map from a host or a file. What is accepted must also run.
#![no_main]

use tickwright_fuzz::{Fixture, REDOUBT, edit_packed};
use tickwright_sim::{Frame, Occupant};

fn open_and_play(fixture: &Fixture, edits: &[u8]) {
    let program = &fixture.program;
    let Some(bytes) = edit_packed(fixture.world.content().bytes(), edits) else { return };
    let Ok(content) = program.open(&bytes) else { return };

    let occupants = vec![Occupant::Bot; 2];
    let mut world = program.start(&content, 1, occupants).expect("checked data starts a match");
    for _ in 0..5 {
        program.step(&mut world, &Frame::default()).expect("checked data runs");
    }
}

libfuzzer_sys::fuzz_target!(|edits: &[u8]| {
    REDOUBT.with(|fixture| open_and_play(fixture, edits));
});
