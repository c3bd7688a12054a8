//! A world from a peer or a save: decoded, compared and stepped.
#![no_main]

use tickwright_fuzz::{Fixture, REDOUBT, VOIDLANCE, allow_caught_panics, edit_packed};
use tickwright_sim::{Frame, diff};

/// Any of this may fail, but none of it may panic.
fn decode_and_step(fixture: &Fixture, edits: &[u8]) {
    let program = &fixture.program;
    let original = fixture.world.encode();
    let Some(edited) = edit_packed(&original, edits) else { return };
    let _ = diff(&original, &edited);

    let Ok(mut world) = program.decode(fixture.world.content(), &edited) else { return };
    for _ in 0..5 {
        if program.step(&mut world, &Frame::default()).is_err() {
            break;
        }
    }
}

libfuzzer_sys::fuzz_target!(init: allow_caught_panics(), |input: &[u8]| {
    let [choice, edits @ ..] = input else { return };
    let game = if choice % 2 == 0 { &REDOUBT } else { &VOIDLANCE };
    game.with(|fixture| decode_and_step(fixture, edits));
});
