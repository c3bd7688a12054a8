//! Numbers to and from text, with no help from the system's C library.

/// As `tostring` gives it: the fewest digits that read back the same.
pub fn show(number: f64) -> String {
    match number.abs() {
        size if size.is_nan() => "nan".into(),
        size if size == 0.0 || size.is_infinite() || (1e-6..1e21).contains(&size) => {
            number.to_string()
        }
        _ => with_c_exponent(&format!("{number:e}")),
    }
}

/// Turns `1e5` into `1e+05`.
pub fn with_c_exponent(text: &str) -> String {
    match text
        .split_once('e')
        .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
    {
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => text.into(),
    }
}

/// As `tonumber` reads it.
pub fn parse(text: &[u8]) -> Option<f64> {
    let text = std::str::from_utf8(text.trim_ascii()).ok()?;
    let (sign, digits) = text.strip_prefix('-').map_or((1.0, text), |digits| (-1.0, digits));
    match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => u64::from_str_radix(hex, 16).ok().map(|whole| sign * whole as f64),
        None => text.parse().ok(),
    }
}

#[inline(always)]
pub fn modulo(a: f64, b: f64) -> f64 {
    a - floor(a / b) * b
}

/// Without SSE 4.1, `f64::floor` is a call.
#[inline(always)]
pub fn floor(number: f64) -> f64 {
    let whole = number as i32 as f64;
    if whole > 0.0 && number < 2e9 { whole } else { number.floor() }
}
