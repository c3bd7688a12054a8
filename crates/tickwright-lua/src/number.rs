//! Numbers to and from text, with no help from the system's C library, and Lua's rounding.

use std::ops::Range;

/// The magnitudes that are written with no exponent.
const PLAIN_MAGNITUDES: Range<f64> = 1e-6..1e21;

/// As `tostring` gives it: the fewest digits that read back the same.
pub fn to_string(number: f64) -> String {
    if number.is_nan() {
        "nan".into()
    } else if number == 0.0 || number.is_infinite() || PLAIN_MAGNITUDES.contains(&number.abs()) {
        number.to_string()
    } else {
        with_c_exponent(&format!("{number:e}"))
    }
}

/// Turns `1e5` into `1e+05`.
pub fn with_c_exponent(text: &str) -> String {
    if let Some((digits, exponent)) = text.split_once('e')
        && let Ok(exponent) = exponent.parse::<i32>()
    {
        return format!("{digits}e{exponent:+03}");
    }
    text.into()
}

/// As `tonumber` reads it.
pub fn parse(text: &[u8]) -> Option<f64> {
    let text = std::str::from_utf8(text.trim_ascii()).ok()?;
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let Some(hex) = unsigned.strip_prefix("0x").or(unsigned.strip_prefix("0X")) else {
        return text.parse().ok();
    };

    let magnitude = u64::from_str_radix(hex, 16).ok()? as f64;
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

/// A script's integer as a count or an index: 0 if it is negative. Where `usize` has 32 bits, one
/// that does not fit is still beyond any length or budget, which a cast would not ensure.
pub fn to_count(integer: i64) -> usize {
    usize::try_from(integer.max(0)).unwrap_or(usize::MAX)
}

/// Lua's `%`, whose result has the sign of `b`.
#[inline(always)]
pub fn modulo(a: f64, b: f64) -> f64 {
    a - floor(a / b) * b
}

/// Without SSE 4.1, `f64::floor` is a call, so a positive number that fits an `i32` is truncated.
#[inline(always)]
pub fn floor(number: f64) -> f64 {
    let truncated = number as i32 as f64;
    if truncated > 0.0 && number < 2e9 { truncated } else { number.floor() }
}
