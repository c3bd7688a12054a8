//! A replay or a save with one chunk edited, or with its container edited.
#![no_main]

use serde_json::json;
use tickwright_fuzz::{Fixture, REDOUBT, allow_caught_panics, edit, edit_packed};
use tickwright_net::{Replay, encode_save};
use tickwright_sim::pack;
use xxhash_rust::xxh3::xxh3_64;

/// What the edits are applied to.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Frames,
    Keyframe,
    WholeFile,
}

const PARTS: [Part; 3] = [Part::Frames, Part::Keyframe, Part::WholeFile];

/// A chunk of a replay, with both its checksums right.
fn chunk(tag: &[u8], body: &[u8]) -> Vec<u8> {
    let mut chunk = tag.to_vec();
    chunk.extend((body.len() as u32).to_le_bytes());
    let header_checksum = xxh3_64(&chunk) as u32;
    chunk.extend(header_checksum.to_le_bytes());

    chunk.extend_from_slice(body);
    chunk.extend(xxh3_64(body).to_le_bytes());
    chunk
}

/// The body of a chunk that holds the four frames after the fixture's tick, which is 200.
fn frames_body() -> Vec<u8> {
    let frame = json!({
        "seats": [[1, {"Player": "a"}]],
        "inputs": [[0, [246]]],
        "commands": [[0, [160]]],
    });
    pack(&json!({"after": 200, "count": 4, "frames": [[1, frame]], "hashes": [[3, 7]]}))
}

/// The body of a keyframe at the end of those frames: its tick, a hash and a world.
fn keyframe_body(fixture: &Fixture) -> Vec<u8> {
    let tick = 204_u64.to_le_bytes();
    let hash = [0; 8];
    [&tick[..], &hash, &fixture.world.encode()].concat()
}

fn edited_file(fixture: &Fixture, part: Part, edits: &[u8]) -> Vec<u8> {
    let mut frames = frames_body();
    if part == Part::Frames
        && let Some(edited) = edit_packed(&frames, edits)
    {
        frames = edited;
    }
    let mut keyframe = keyframe_body(fixture);
    if part == Part::Keyframe {
        edit(&mut keyframe, edits);
    }

    let mut file = encode_save(fixture.program.clone(), &fixture.world);
    file.extend(chunk(b"FRMS", &frames));
    file.extend(chunk(b"KEYF", &keyframe));
    if part == Part::WholeFile {
        edit(&mut file, edits);
    }
    file
}

/// Any of this may fail, but none of it may panic.
fn open_and_seek(fixture: &Fixture, file: &[u8]) {
    let Ok(mut replay) = Replay::read(fixture.program.clone(), file) else { return };
    let last = replay.last();
    let _ = replay.world_at(last - 1);
    let _ = replay.world_at(last);
}

libfuzzer_sys::fuzz_target!(init: allow_caught_panics(), |input: &[u8]| {
    let [choice, edits @ ..] = input else { return };
    let part = PARTS[usize::from(*choice) % PARTS.len()];
    REDOUBT.with(|fixture| open_and_seek(fixture, &edited_file(fixture, part, edits)));
});
