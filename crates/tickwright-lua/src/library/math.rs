//! `math`, on the `libm` crate, which gives the same bits everywhere.

use super::{Builtin, Done};
use crate::{Args, Machine, number};
use std::f64::consts::{E, GOLDEN_RATIO, PI, SQRT_2, TAU};
use tickwright_sim::Rng;

/// What the slower functions cost.
const STEPS: usize = 6;

pub const CONSTANTS: [(&str, f64); 6] = [
    ("pi", PI),
    ("huge", f64::INFINITY),
    ("tau", TAU),
    ("e", E),
    ("phi", GOLDEN_RATIO),
    ("sqrt2", SQRT_2),
];

pub const ALL: &[Builtin] = &[
    ("math.abs", |lua, args| one(lua, args, f64::abs)),
    ("math.floor", |lua, args| one(lua, args, number::floor)),
    ("math.ceil", |lua, args| one(lua, args, f64::ceil)),
    ("math.round", |lua, args| one(lua, args, f64::round)),
    ("math.sqrt", |lua, args| one(lua, args, f64::sqrt)),
    ("math.sign", |lua, args| one(lua, args, |x| f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)))),
    ("math.deg", |lua, args| one(lua, args, |x| x / (PI / 180.0))),
    ("math.rad", |lua, args| one(lua, args, |x| x * (PI / 180.0))),
    ("math.sin", |lua, args| slow(lua, args, libm::sin)),
    ("math.cos", |lua, args| slow(lua, args, libm::cos)),
    ("math.tan", |lua, args| slow(lua, args, libm::tan)),
    ("math.asin", |lua, args| slow(lua, args, libm::asin)),
    ("math.acos", |lua, args| slow(lua, args, libm::acos)),
    ("math.atan", |lua, args| slow(lua, args, libm::atan)),
    ("math.sinh", |lua, args| slow(lua, args, libm::sinh)),
    ("math.cosh", |lua, args| slow(lua, args, libm::cosh)),
    ("math.tanh", |lua, args| slow(lua, args, libm::tanh)),
    ("math.exp", |lua, args| slow(lua, args, libm::exp)),
    ("math.log10", |lua, args| slow(lua, args, libm::log10)),
    ("math.log", |lua, args| match lua.arg(args, 1).is_nil() {
        true => slow(lua, args, libm::log),
        false => two(lua, args, |x, base| match base {
            2.0 => libm::log2(x),
            10.0 => libm::log10(x),
            _ => libm::log(x) / libm::log(base),
        }),
    }),
    ("math.atan2", |lua, args| two(lua, args, libm::atan2)),
    ("math.pow", |lua, args| two(lua, args, libm::pow)),
    ("math.fmod", |lua, args| two(lua, args, libm::fmod)),
    ("math.mod", |lua, args| two(lua, args, libm::fmod)),
    ("math.ldexp", |lua, args| two(lua, args, |x, power| libm::ldexp(x, power as i32))),
    ("math.frexp", |lua, args| {
        let (fraction, power) = libm::frexp(lua.number_arg(args, 0)?);
        lua.give(&[fraction.into(), f64::from(power).into()])
    }),
    ("math.modf", |lua, args| {
        let (fraction, whole) = libm::modf(lua.number_arg(args, 0)?);
        lua.give(&[whole.into(), fraction.into()])
    }),
    ("math.min", |lua, args| best(lua, args, |new, old| new < old)),
    ("math.max", |lua, args| best(lua, args, |new, old| new > old)),
    ("math.clamp", |lua, args| {
        let x = lua.number_arg(args, 0)?;
        let low = lua.number_arg(args, 1)?;
        let high = lua.number_arg(args, 2)?;
        match low <= high {
            true => lua.give_one(x.clamp(low, high)),
            false => Err(lua.error("max must be greater than or equal to min")),
        }
    }),
    ("math.lerp", |lua, args| {
        let from = lua.number_arg(args, 0)?;
        let to = lua.number_arg(args, 1)?;
        let share = lua.number_arg(args, 2)?;
        lua.give_one(if share == 1.0 { to } else { from + (to - from) * share })
    }),
    ("math.map", |lua, args| {
        let x = lua.number_arg(args, 0)?;
        let from = lua.number_arg(args, 1)?;
        let to = lua.number_arg(args, 2)?;
        let low = lua.number_arg(args, 3)?;
        let high = lua.number_arg(args, 4)?;
        lua.give_one(low + (x - from) * (high - low) / (to - from))
    }),
    ("math.isnan", |lua, args| is(lua, args, f64::is_nan)),
    ("math.isinf", |lua, args| is(lua, args, f64::is_infinite)),
    ("math.isfinite", |lua, args| is(lua, args, f64::is_finite)),
    ("math.random", random),
    ("math.randomseed", |lua, args| {
        lua.whole_arg(args, 0, None).map(|seed| lua.heap.rng = Rng::new(seed as u64))
    }),
];

#[inline]
fn one(lua: &mut Machine, args: Args, function: impl Fn(f64) -> f64) -> Done {
    let number = lua.number_arg(args, 0)?;
    lua.give_one(function(number))
}

fn is(lua: &mut Machine, args: Args, test: fn(f64) -> bool) -> Done {
    let number = lua.number_arg(args, 0)?;
    lua.give_one(test(number))
}

fn slow(lua: &mut Machine, args: Args, function: fn(f64) -> f64) -> Done {
    lua.spend(STEPS).and_then(|()| one(lua, args, function))
}

fn two(lua: &mut Machine, args: Args, function: fn(f64, f64) -> f64) -> Done {
    let result = function(lua.number_arg(args, 0)?, lua.number_arg(args, 1)?);
    lua.spend(STEPS).and_then(|()| lua.give_one(result))
}

fn best(lua: &mut Machine, args: Args, beats: fn(f64, f64) -> bool) -> Done {
    let mut best = lua.number_arg(args, 0)?;
    for at in 1..args.count {
        best = Some(lua.number_arg(args, at)?).filter(|&new| beats(new, best)).unwrap_or(best);
    }
    lua.give_one(best)
}

fn random(lua: &mut Machine, args: Args) -> Done {
    let (low, high) = match args.count {
        0 => {
            let [high, low] = [(); 2].map(|()| u64::from(lua.heap.rng.bits()));
            return lua.give_one((high << 21 | low >> 11) as f64 / (1_u64 << 53) as f64);
        }
        1 => (1, lua.whole_arg(args, 0, None)?),
        2 => (lua.whole_arg(args, 0, None)?, lua.whole_arg(args, 1, None)?),
        _ => return Err(lua.error("wrong number of arguments to 'random'")),
    };
    match u32::try_from(high - low + 1) {
        Ok(count @ 1..) => {
            let drawn = low + i64::from(lua.heap.rng.below(count));
            lua.give_one(drawn as f64)
        }
        _ => Err(lua.error(if high < low { "interval is empty" } else { "interval is too large" })),
    }
}
