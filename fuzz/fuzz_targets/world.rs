//! A world from a peer or a save: decoded, compared and stepped.
#![no_main]

use tickwright_fuzz::{BATTLE, FLIGHT, allow_caught_panics, edit_packed};
use tickwright_sim::{Frame, diff};

libfuzzer_sys::fuzz_target!(init: allow_caught_panics(), |input: &[u8]| {
    let [game, edits @ ..] = input else { return };
    let game = if game % 2 == 0 { &BATTLE } else { &FLIGHT };
    game.with(|(program, world)| {
        let sound = world.encode();
        let Some(bytes) = edit_packed(&sound, edits) else { return };
        let _ = diff(&sound, &bytes);
        if let Ok(mut world) = program.decode(world.content(), &bytes) {
            let _ = (0..5).try_for_each(|_| program.step(&mut world, &Frame::default()));
        }
    });
});
