//! Cues in a snapshot.

use super::bits::{BitReader, BitWriter};
use crate::ProtocolError;
use tickwright_sim::{Cue, Name, Tick, Vec2};

/// A cue is repeated for at most this many ticks. After that it would be too late to matter.
pub const LIFETIME: u64 = 9;
/// The bits that are kept of a position's floats, which leaves them right to 1 part in 4,000.
const FINE_BITS: u32 = 20;
/// The bits that are kept of other floats.
const COARSE_BITS: u32 = 16;

/// Writes the top `kept` bits of a float, rounded.
fn write_float(bits: &mut BitWriter, float: f32, kept: u32) {
    let dropped = 32 - kept;
    let rounded = float.to_bits().saturating_add(1 << (dropped - 1)) >> dropped;
    bits.bits(rounded.into(), kept);
}

fn read_float(bits: &mut BitReader, kept: u32) -> Result<f32, ProtocolError> {
    let float = f32::from_bits((bits.bits(kept)? as u32) << (32 - kept));
    Ok(if float.is_finite() { float } else { 0.0 })
}

fn write_vector(bits: &mut BitWriter, vector: Vec2, kept: u32) {
    write_float(bits, vector.x, kept);
    write_float(bits, vector.y, kept);
}

fn read_vector(bits: &mut BitReader, kept: u32) -> Result<Vec2, ProtocolError> {
    let x = read_float(bits, kept)?;
    let y = read_float(bits, kept)?;
    Ok(Vec2::new(x, y))
}

/// `age` is in ticks, and `name_index` says where the cue's name is in the client's list.
pub fn write(bits: &mut BitWriter, age: u64, name_index: usize, cue: &Cue) {
    bits.number(age);
    bits.number(name_index as u64);
    write_vector(bits, cue.at, FINE_BITS);

    let has_direction = cue.direction != Vec2::ZERO;
    bits.flag(has_direction);
    if has_direction {
        write_vector(bits, cue.direction, COARSE_BITS);
    }

    let has_strength = cue.strength != 1.0;
    bits.flag(has_strength);
    if has_strength {
        write_float(bits, cue.strength, COARSE_BITS);
    }

    bits.flag(cue.source.is_some());
    if let Some(source) = cue.source {
        let (index, generation): (u32, u32) = source.into();
        bits.number(index.into());
        // An entity's generation is odd.
        bits.number((generation / 2).into());
    }
}

/// Reads a cue from the snapshot of `tick`, and returns it with the tick at which it happened.
pub fn read(
    bits: &mut BitReader,
    tick: Tick,
    names: &[Name],
) -> Result<(Tick, Cue), ProtocolError> {
    let age = bits.number()?;
    let name = names.get(bits.number()? as usize).ok_or(ProtocolError::BadSnapshot)?;
    let mut cue = Cue::new(*name, read_vector(bits, FINE_BITS)?);
    if bits.flag()? {
        cue.direction = read_vector(bits, COARSE_BITS)?;
    }
    if bits.flag()? {
        cue.strength = read_float(bits, COARSE_BITS)?;
    }
    if bits.flag()? {
        let index = bits.number()? as u32;
        let generation = ((bits.number()? as u32) << 1) | 1;
        cue.source = Some((index, generation).into());
    }
    Ok((tick - age, cue))
}
