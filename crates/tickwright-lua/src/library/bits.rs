//! `bit32`.

use super::{Builtin, Done};
use crate::{Args, Fault, Machine};

pub const ALL: &[Builtin] = &[
    ("bit32.band", |lua, args| {
        fold(lua, args, u32::MAX, |a, b| a & b).and_then(|it| give(lua, it))
    }),
    ("bit32.bor", |lua, args| fold(lua, args, 0, |a, b| a | b).and_then(|it| give(lua, it))),
    ("bit32.bxor", |lua, args| fold(lua, args, 0, |a, b| a ^ b).and_then(|it| give(lua, it))),
    ("bit32.btest", |lua, args| {
        fold(lua, args, u32::MAX, |a, b| a & b).and_then(|it| lua.give_one(it != 0))
    }),
    ("bit32.bnot", |lua, args| word(lua, args, 0).and_then(|it| give(lua, !it))),
    ("bit32.lshift", |lua, args| moved(lua, args, |word, by| shift(word.into(), by))),
    ("bit32.rshift", |lua, args| moved(lua, args, |word, by| shift(word.into(), -by))),
    ("bit32.arshift", |lua, args| moved(lua, args, |word, by| shift((word as i32).into(), -by))),
    ("bit32.lrotate", |lua, args| moved(lua, args, |word, by| word.rotate_left(by as u32))),
    ("bit32.rrotate", |lua, args| moved(lua, args, |word, by| word.rotate_right(by as u32))),
];

fn word(lua: &mut Machine, args: Args, at: usize) -> Result<u32, Fault> {
    lua.whole_arg(args, at, None).map(|whole| whole as u32)
}

fn give(lua: &mut Machine, word: u32) -> Done {
    lua.give_one(f64::from(word))
}

fn fold(
    lua: &mut Machine,
    args: Args,
    start: u32,
    join: fn(u32, u32) -> u32,
) -> Result<u32, Fault> {
    (0..args.count).try_fold(start, |sum, at| Ok(join(sum, word(lua, args, at)?)))
}

fn moved(lua: &mut Machine, args: Args, how: fn(u32, i64) -> u32) -> Done {
    let result = how(word(lua, args, 0)?, lua.whole_arg(args, 1, None)?);
    give(lua, result)
}

fn shift(wide: i64, left: i64) -> u32 {
    (if left >= 0 { wide << left.min(32) } else { wide >> (-left).min(32) }) as u32
}
