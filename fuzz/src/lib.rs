//! What the fuzz targets share.
//!
//! Random bytes would never get past a checksum, so most targets read their input as edits to a
//! sound original, and then put the checksums right.

mod sparks;

use std::sync::Arc;
use tickwright::data::MapChoice;
use tickwright::testing::Table;
use tickwright_sim::{Program, Value, World, pack, unpack};

/// A game and a sound world of it, for a target to damage.
pub struct Fixture {
    pub program: Arc<dyn Program>,
    pub world: World,
}

thread_local! {
    /// Redoubt, and a small battle with shots in the air.
    pub static REDOUBT: Fixture = redoubt_fixture();
    /// Voidlance, with enemies on the field.
    pub static VOIDLANCE: Fixture = voidlance_fixture();
    /// A game that costs next to nothing, at its start.
    pub static SPARKS: Fixture = sparks_fixture();
}

fn redoubt_fixture() -> Fixture {
    let map = MapChoice::Named("siege-130".into());
    let mut table = Table::<redoubt::Redoubt>::new(map, 2, 1).expect("the map is generated");
    for seat in table.world.seats() {
        table.add_bot(seat, 1);
    }
    table.run(200);
    Fixture { program: table.program, world: table.world }
}

fn voidlance_fixture() -> Fixture {
    let mut table =
        Table::<voidlance::Voidlance>::new(MapChoice::Any, 2, 1).expect("it has stages");
    table.run(400);
    Fixture { program: table.program, world: table.world }
}

fn sparks_fixture() -> Fixture {
    let table = Table::<sparks::Sparks>::new(MapChoice::Any, 2, 1).expect("it needs no map");
    Fixture { program: table.program, world: table.world }
}

/// For targets that step a damaged world: the engine turns a panic in the rules into an error,
/// so only a panic that escapes it is a finding.
pub fn allow_caught_panics() {
    std::panic::set_hook(Box::new(|_| {}));
}

/// Applies `edits`. Each is four bytes: a position in two, an operation, and a byte to write.
pub fn edit(bytes: &mut Vec<u8>, edits: &[u8]) {
    let (edits, _incomplete) = edits.as_chunks::<4>();
    for &[low, high, operation, byte] in edits {
        let position = usize::from(u16::from_le_bytes([low, high])) % (bytes.len() + 1);
        if position == bytes.len() {
            bytes.push(byte);
            continue;
        }

        match operation % 8 {
            0 => bytes.insert(position, byte),
            1 => {
                bytes.remove(position);
            }
            2 if byte == 0 => bytes.truncate(position),
            _ => bytes[position] = byte,
        }
    }
}

/// Edits the CBOR inside what `pack` wrote, and packs it again if it is still CBOR.
pub fn edit_packed(packed: &[u8], edits: &[u8]) -> Option<Vec<u8>> {
    let original = unpack::<Value>(packed).ok()?;
    let mut cbor = Vec::new();
    ciborium::into_writer(&original, &mut cbor).ok()?;

    edit(&mut cbor, edits);
    let edited: Value = ciborium::from_reader(&cbor[..]).ok()?;
    Some(pack(&edited))
}
