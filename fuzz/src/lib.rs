//! What the fuzz targets share.
//!
//! Random bytes would never get past a checksum, so most targets read their input as edits to a
//! sound original, and then put the checksums right.

mod sparks;

use std::sync::Arc;
use tickwright::data::MapChoice;
use tickwright::testing::Table;
use tickwright_sim::{Program, Value, World, pack, unpack};

thread_local! {
    /// Redoubt, and a small battle with shots in the air.
    pub static BATTLE: (Arc<dyn Program>, World) = {
        let mut table = Table::<redoubt::Redoubt>::new(MapChoice::Named("siege-130".into()), 2, 1).expect("the map is generated");
        table.world.seats().for_each(|seat| table.add_bot(seat, 1));
        table.run(200);
        (table.program, table.world)
    };
    /// Voidlance, with enemies on the field.
    pub static FLIGHT: (Arc<dyn Program>, World) = {
        let mut table = Table::<voidlance::Voidlance>::new(MapChoice::Any, 2, 1).expect("it has stages");
        table.run(400);
        (table.program, table.world)
    };
    /// A game that costs next to nothing, at its start.
    pub static SPARKS: (Arc<dyn Program>, World) = {
        let table = Table::<sparks::Sparks>::new(MapChoice::Any, 2, 1).expect("it needs no map");
        (table.program, table.world)
    };
}

/// For targets that step a damaged world: the engine turns a panic in the rules into an error,
/// so only a panic that escapes it is a finding.
pub fn allow_caught_panics() {
    std::panic::set_hook(Box::new(|_| {}));
}

/// Applies `edits`, four bytes each: where, how, and a byte.
pub fn edit(bytes: &mut Vec<u8>, edits: &[u8]) {
    for &[low, high, how, byte] in edits.as_chunks().0 {
        let at = usize::from(u16::from_le_bytes([low, high])) % (bytes.len() + 1);
        match how % 8 {
            _ if at == bytes.len() => bytes.push(byte),
            0 => bytes.insert(at, byte),
            1 => _ = bytes.remove(at),
            2 if byte == 0 => bytes.truncate(at),
            _ => bytes[at] = byte,
        }
    }
}

/// Edits the CBOR inside what `pack` wrote, and packs it again if it is still CBOR.
pub fn edit_packed(packed: &[u8], edits: &[u8]) -> Option<Vec<u8>> {
    let mut cbor = Vec::new();
    ciborium::into_writer(&unpack::<Value>(packed).ok()?, &mut cbor).ok()?;
    edit(&mut cbor, edits);
    Some(pack(&ciborium::from_reader::<Value, _>(&cbor[..]).ok()?))
}
