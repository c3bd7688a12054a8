//! The `math` library, on the `libm` crate, which gives the same bits everywhere.

use super::Builtin;
use crate::{Args, Fault, Machine, number};
use std::f64::consts::{E, GOLDEN_RATIO, PI, SQRT_2, TAU};
use tickwright_sim::Rng;

/// What the slower functions cost besides their call.
const SLOW_STEPS: usize = 6;
const RADIANS_PER_DEGREE: f64 = PI / 180.0;

pub const CONSTANTS: [(&str, f64); 6] = [
    ("pi", PI),
    ("huge", f64::INFINITY),
    ("tau", TAU),
    ("e", E),
    ("phi", GOLDEN_RATIO),
    ("sqrt2", SQRT_2),
];

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("math.abs", |lua, args| unary(lua, args, f64::abs)),
    Builtin::new("math.floor", |lua, args| unary(lua, args, number::floor)),
    Builtin::new("math.ceil", |lua, args| unary(lua, args, f64::ceil)),
    Builtin::new("math.round", |lua, args| unary(lua, args, f64::round)),
    Builtin::new("math.sqrt", |lua, args| unary(lua, args, f64::sqrt)),
    Builtin::new("math.sign", |lua, args| unary(lua, args, sign)),
    Builtin::new("math.deg", |lua, args| unary(lua, args, |x| x / RADIANS_PER_DEGREE)),
    Builtin::new("math.rad", |lua, args| unary(lua, args, |x| x * RADIANS_PER_DEGREE)),
    Builtin::new("math.sin", |lua, args| slow_unary(lua, args, libm::sin)),
    Builtin::new("math.cos", |lua, args| slow_unary(lua, args, libm::cos)),
    Builtin::new("math.tan", |lua, args| slow_unary(lua, args, libm::tan)),
    Builtin::new("math.asin", |lua, args| slow_unary(lua, args, libm::asin)),
    Builtin::new("math.acos", |lua, args| slow_unary(lua, args, libm::acos)),
    Builtin::new("math.atan", |lua, args| slow_unary(lua, args, libm::atan)),
    Builtin::new("math.sinh", |lua, args| slow_unary(lua, args, libm::sinh)),
    Builtin::new("math.cosh", |lua, args| slow_unary(lua, args, libm::cosh)),
    Builtin::new("math.tanh", |lua, args| slow_unary(lua, args, libm::tanh)),
    Builtin::new("math.exp", |lua, args| slow_unary(lua, args, libm::exp)),
    Builtin::new("math.log10", |lua, args| slow_unary(lua, args, libm::log10)),
    Builtin::new("math.log", log),
    Builtin::new("math.atan2", |lua, args| slow_binary(lua, args, libm::atan2)),
    Builtin::new("math.pow", |lua, args| slow_binary(lua, args, libm::pow)),
    Builtin::new("math.fmod", |lua, args| slow_binary(lua, args, libm::fmod)),
    Builtin::new("math.mod", |lua, args| slow_binary(lua, args, libm::fmod)),
    Builtin::new("math.ldexp", ldexp),
    Builtin::new("math.frexp", frexp),
    Builtin::new("math.modf", modf),
    Builtin::new("math.min", |lua, args| extreme(lua, args, |new, best| new < best)),
    Builtin::new("math.max", |lua, args| extreme(lua, args, |new, best| new > best)),
    Builtin::new("math.clamp", clamp),
    Builtin::new("math.lerp", lerp),
    Builtin::new("math.map", map),
    Builtin::new("math.isnan", |lua, args| predicate(lua, args, f64::is_nan)),
    Builtin::new("math.isinf", |lua, args| predicate(lua, args, f64::is_infinite)),
    Builtin::new("math.isfinite", |lua, args| predicate(lua, args, f64::is_finite)),
    Builtin::new("math.random", random),
    Builtin::new("math.randomseed", random_seed),
];

#[inline]
fn unary(lua: &mut Machine, args: Args, function: impl Fn(f64) -> f64) -> Result<(), Fault> {
    let x = lua.number_arg(args, 0)?;
    lua.return_value(function(x))
}

fn slow_unary(lua: &mut Machine, args: Args, function: fn(f64) -> f64) -> Result<(), Fault> {
    lua.spend(SLOW_STEPS)?;
    unary(lua, args, function)
}

fn slow_binary(lua: &mut Machine, args: Args, function: fn(f64, f64) -> f64) -> Result<(), Fault> {
    let x = lua.number_arg(args, 0)?;
    let y = lua.number_arg(args, 1)?;
    lua.spend(SLOW_STEPS)?;
    lua.return_value(function(x, y))
}

fn predicate(lua: &mut Machine, args: Args, test: fn(f64) -> bool) -> Result<(), Fault> {
    let x = lua.number_arg(args, 0)?;
    lua.return_value(test(x))
}

/// Unlike `f64::signum`, it gives 0 for zeros and NaN.
fn sign(x: f64) -> f64 {
    if x > 0.0 {
        1.0
    } else if x < 0.0 {
        -1.0
    } else {
        0.0
    }
}

fn log(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    if lua.arg(args, 1).is_nil() {
        return slow_unary(lua, args, libm::log);
    }
    slow_binary(lua, args, |x, base| match base {
        2.0 => libm::log2(x),
        10.0 => libm::log10(x),
        _ => libm::log(x) / libm::log(base),
    })
}

fn ldexp(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    slow_binary(lua, args, |fraction, exponent| libm::ldexp(fraction, exponent as i32))
}

fn frexp(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let (fraction, exponent) = libm::frexp(lua.number_arg(args, 0)?);
    lua.return_values(&[fraction.into(), f64::from(exponent).into()])
}

fn modf(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let (fraction, integer) = libm::modf(lua.number_arg(args, 0)?);
    lua.return_values(&[integer.into(), fraction.into()])
}

/// Returns the first argument that no other `beats`.
fn extreme(lua: &mut Machine, args: Args, beats: fn(f64, f64) -> bool) -> Result<(), Fault> {
    let mut best = lua.number_arg(args, 0)?;
    for index in 1..args.count {
        let new = lua.number_arg(args, index)?;
        if beats(new, best) {
            best = new;
        }
    }
    lua.return_value(best)
}

fn clamp(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let x = lua.number_arg(args, 0)?;
    let min = lua.number_arg(args, 1)?;
    let max = lua.number_arg(args, 2)?;
    if min <= max {
        lua.return_value(x.clamp(min, max))
    } else {
        Err(lua.error("max must be greater than or equal to min"))
    }
}

fn lerp(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let from = lua.number_arg(args, 0)?;
    let to = lua.number_arg(args, 1)?;
    let t = lua.number_arg(args, 2)?;
    lua.return_value(if t == 1.0 { to } else { from + (to - from) * t })
}

fn map(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let x = lua.number_arg(args, 0)?;
    let in_min = lua.number_arg(args, 1)?;
    let in_max = lua.number_arg(args, 2)?;
    let out_min = lua.number_arg(args, 3)?;
    let out_max = lua.number_arg(args, 4)?;
    lua.return_value(out_min + (x - in_min) * (out_max - out_min) / (in_max - in_min))
}

fn random(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let number = match args.count {
        0 => random_fraction(&mut lua.heap.rng),
        1 => {
            let max = lua.integer_arg(args, 0)?;
            random_integer(lua, 1, max)?
        }
        2 => {
            let min = lua.integer_arg(args, 0)?;
            let max = lua.integer_arg(args, 1)?;
            random_integer(lua, min, max)?
        }
        _ => return Err(lua.error("wrong number of arguments to 'random'")),
    };
    lua.return_value(number)
}

/// From 0 up to 1, with all 53 bits random: 32 from one draw and 21 from the next.
fn random_fraction(rng: &mut Rng) -> f64 {
    let high = u64::from(rng.bits());
    let low = u64::from(rng.bits());
    let bits = high << 21 | low >> 11;
    bits as f64 / (1_u64 << 53) as f64
}

fn random_integer(lua: &mut Machine, min: i64, max: i64) -> Result<f64, Fault> {
    if max < min {
        return Err(lua.error("interval is empty"));
    }
    let Ok(count) = u32::try_from(max - min + 1) else {
        return Err(lua.error("interval is too large"));
    };
    let drawn = min + i64::from(lua.heap.rng.below(count));
    Ok(drawn as f64)
}

fn random_seed(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let seed = lua.integer_arg(args, 0)?;
    lua.heap.rng = Rng::new(seed as u64);
    Ok(())
}
