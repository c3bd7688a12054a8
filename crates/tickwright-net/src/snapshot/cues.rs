//! Cues in a snapshot.

use super::bits::{Reader, Writer, damaged};
use crate::Error;
use tickwright_sim::{Cue, Name, Tick, Vec2};

/// A cue is repeated for at most this many ticks. After that it would be too late to matter.
pub const LIFE: u64 = 9;
/// The bits that are kept of a place, which leaves it right to 1 part in 4,000, and of the rest.
const FINE: u32 = 20;
const COARSE: u32 = 16;

fn write_floats(bits: &mut Writer, floats: &[f32], kept: u32) {
    let rounded = |float: f32| float.to_bits().saturating_add(1 << (31 - kept)) >> (32 - kept);
    floats.iter().for_each(|&float| bits.bits(rounded(float).into(), kept));
}

fn read_float(bits: &mut Reader, kept: u32) -> Result<f32, Error> {
    let float = f32::from_bits((bits.bits(kept)? as u32) << (32 - kept));
    Ok(if float.is_finite() { float } else { 0.0 })
}

/// `name` is the place of its name in the host's list.
pub fn write(bits: &mut Writer, age: u64, name: usize, cue: &Cue) {
    [age, name as u64].into_iter().for_each(|number| bits.number(number));
    write_floats(bits, &cue.at.to_array(), FINE);
    if bits.flag(cue.direction != Vec2::ZERO) {
        write_floats(bits, &cue.direction.to_array(), COARSE);
    }
    if bits.flag(cue.strength != 1.0) {
        write_floats(bits, &[cue.strength], COARSE);
    }
    bits.flag(cue.source.is_some());
    for (index, generation) in cue.source.into_iter().map(<(u32, u32)>::from) {
        [index, generation / 2].into_iter().for_each(|number| bits.number(number.into()));
    }
}

pub fn read(bits: &mut Reader, tick: Tick, names: &[Name]) -> Result<(Tick, Cue), Error> {
    let tick = tick - bits.number()?;
    let name = names.get(bits.number()? as usize).ok_or_else(damaged)?;
    let mut cue = Cue::new(*name, Vec2::new(read_float(bits, FINE)?, read_float(bits, FINE)?));
    if bits.flag()? {
        cue.direction = Vec2::new(read_float(bits, COARSE)?, read_float(bits, COARSE)?);
    }
    if bits.flag()? {
        cue.strength = read_float(bits, COARSE)?;
    }
    if bits.flag()? {
        cue.source = Some((bits.number()? as u32, (bits.number()? as u32) << 1 | 1).into());
    }
    Ok((tick, cue))
}
