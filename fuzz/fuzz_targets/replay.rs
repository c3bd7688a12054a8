//! A replay or a save with one chunk edited, or with its container edited.
#![no_main]

use tickwright_fuzz::{BATTLE, allow_caught_panics, edit, edit_packed};
use tickwright_net::{Replay, encode_save};
use tickwright_sim::pack;
use xxhash_rust::xxh3::xxh3_64;

fn chunk(tag: &[u8], body: &[u8]) -> Vec<u8> {
    let head = [tag, &(body.len() as u32).to_le_bytes()].concat();
    [&head, &(xxh3_64(&head) as u32).to_le_bytes()[..], body, &xxh3_64(body).to_le_bytes()].concat()
}

libfuzzer_sys::fuzz_target!(init: allow_caught_panics(), |input: &[u8]| {
    let Some((part, edits)) = input.split_first() else { return };
    BATTLE.with(|(program, world)| {
        let frame = serde_json::json!({"seats": [[1, {"Player": "a"}]], "inputs": [[0, [246]]], "commands": [[0, [160]]]});
        let mut frames = pack(&serde_json::json!({"after": 200, "count": 4, "frames": [[1, frame]], "hashes": [[3, 7]]}));
        let mut keyframe = [&204_u64.to_le_bytes()[..], &[0; 8], &world.encode()].concat();
        match part % 3 {
            0 => frames = edit_packed(&frames, edits).unwrap_or(frames),
            1 => edit(&mut keyframe, edits),
            _ => {}
        }
        let mut file = [encode_save(program.clone(), world), chunk(b"FRMS", &frames), chunk(b"KEYF", &keyframe)].concat();
        if part % 3 == 2 {
            edit(&mut file, edits);
        }
        if let Ok(mut replay) = Replay::read(program.clone(), &file) {
            let _ = (replay.world_at(replay.last() - 1), replay.world_at(replay.last()));
        }
    });
});
