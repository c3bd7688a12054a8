//! Seeded ways to spoil bytes and documents.

use tickwright_sim::{Rng, Value};

fn random_index(length: usize, rng: &mut Rng) -> usize {
    rng.below(length as u32) as usize
}

/// Cuts the bytes off, flips a bit, inserts a huge number, or replaces them with noise.
pub fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let index = random_index(bytes.len(), rng);
    match rng.below(4) {
        0 => bytes.truncate(index),
        1 => {
            if let Some(byte) = bytes.get_mut(index) {
                *byte ^= 1 << rng.below(8);
            }
        }
        2 => {
            // As a length or a tick, this varint is enormous.
            let mut varint = vec![0xff; 1 + rng.below(9) as usize];
            varint.push(0x01);
            bytes.splice(index..index, varint);
        }
        _ => *bytes = (0..rng.below(3000)).map(|_| rng.bits() as u8).collect(),
    }
}

/// For `tamper`: damages one of the first `count` messages and datagrams, or at times none.
pub fn damage_one_of(count: u32, seed: u64) -> impl FnMut(&mut Vec<u8>) {
    let mut rng = Rng::new(seed);
    let chosen = rng.below(count);
    let mut seen = 0;
    move |bytes| {
        seen += 1;
        if seen == chosen {
            damage(bytes, &mut rng);
        }
    }
}

/// Changes one value somewhere in a tree, looking inside the CBOR that a world nests.
pub fn mutate(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Array(items) if !items.is_empty() && rng.chance(0.9) => {
            let index = random_index(items.len(), rng);
            mutate(&mut items[index], rng);
        }
        Value::Map(entries) if !entries.is_empty() && rng.chance(0.95) => {
            let index = random_index(entries.len(), rng);
            let (_, entry) = &mut entries[index];
            mutate(entry, rng);
        }
        Value::Bytes(bytes) => damage(bytes, rng),
        _ => {
            let replacements = [
                Value::Null,
                0.into(),
                3.into(),
                u32::MAX.into(),
                u64::MAX.into(),
                Value::Array(Vec::new()),
            ];
            *value = replacements[random_index(replacements.len(), rng)].clone();
        }
    }
}
