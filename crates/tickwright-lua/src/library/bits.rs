//! The `bit32` library.

use super::Builtin;
use crate::{Args, Fault, Machine};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("bit32.band", and),
    Builtin::new("bit32.bor", or),
    Builtin::new("bit32.bxor", xor),
    Builtin::new("bit32.btest", test),
    Builtin::new("bit32.bnot", not),
    Builtin::new("bit32.lshift", |lua, args| displace(lua, args, shift_left)),
    Builtin::new("bit32.rshift", |lua, args| displace(lua, args, shift_right)),
    Builtin::new("bit32.arshift", |lua, args| displace(lua, args, shift_right_signed)),
    Builtin::new("bit32.lrotate", |lua, args| displace(lua, args, rotate_left)),
    Builtin::new("bit32.rrotate", |lua, args| displace(lua, args, rotate_right)),
];

/// The low 32 bits of an argument.
fn word_arg(lua: &mut Machine, args: Args, index: usize) -> Result<u32, Fault> {
    Ok(lua.integer_arg(args, index)? as u32)
}

fn return_word(lua: &mut Machine, word: u32) -> Result<(), Fault> {
    lua.return_value(f64::from(word))
}

/// Combines all the arguments, starting from `identity`.
fn combine(
    lua: &mut Machine,
    args: Args,
    identity: u32,
    operator: fn(u32, u32) -> u32,
) -> Result<u32, Fault> {
    let mut result = identity;
    for index in 0..args.count {
        result = operator(result, word_arg(lua, args, index)?);
    }
    Ok(result)
}

fn and(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let word = combine(lua, args, u32::MAX, |a, b| a & b)?;
    return_word(lua, word)
}

fn or(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let word = combine(lua, args, 0, |a, b| a | b)?;
    return_word(lua, word)
}

fn xor(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let word = combine(lua, args, 0, |a, b| a ^ b)?;
    return_word(lua, word)
}

fn test(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let word = combine(lua, args, u32::MAX, |a, b| a & b)?;
    lua.return_value(word != 0)
}

fn not(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let word = word_arg(lua, args, 0)?;
    return_word(lua, !word)
}

/// Shifts or rotates the first argument by the second.
fn displace(lua: &mut Machine, args: Args, operator: fn(u32, i64) -> u32) -> Result<(), Fault> {
    let word = word_arg(lua, args, 0)?;
    let distance = lua.integer_arg(args, 1)?;
    return_word(lua, operator(word, distance))
}

fn shift_left(word: u32, distance: i64) -> u32 {
    shift(word.into(), distance)
}

fn shift_right(word: u32, distance: i64) -> u32 {
    shift(word.into(), -distance)
}

fn shift_right_signed(word: u32, distance: i64) -> u32 {
    shift(word.cast_signed().into(), -distance)
}

/// Shifts a word that has been widened: to the left, or for a negative `distance` to the right.
fn shift(wide: i64, distance: i64) -> u32 {
    let bits = distance.abs().min(32);
    let shifted = if distance >= 0 { wide << bits } else { wide >> bits };
    shifted as u32
}

fn rotate_left(word: u32, distance: i64) -> u32 {
    word.rotate_left(distance as u32)
}

fn rotate_right(word: u32, distance: i64) -> u32 {
    word.rotate_right(distance as u32)
}
