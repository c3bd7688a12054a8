//! `string.format`.

use super::Done;
use crate::{Args, Fault, Machine, number};

/// What follows a `%`.
#[derive(Default)]
struct Directive<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    letter: u8,
}

impl<'a> Directive<'a> {
    fn read(rest: &mut &'a [u8]) -> Option<Self> {
        let take = |rest: &mut &'a [u8], most: usize, wanted: &[u8]| {
            let count = rest.iter().take(most).take_while(|byte| wanted.contains(byte)).count();
            rest.split_off(..count).unwrap_or_default()
        };
        let number = |rest: &mut &'a [u8]| {
            take(rest, 2, b"0123456789")
                .iter()
                .fold(0, |sum, digit| 10 * sum + usize::from(digit - b'0'))
        };
        let flags = take(rest, 5, b"-+ #0");
        let width = number(rest);
        let precision = (!take(rest, 1, b".").is_empty()).then(|| number(rest));
        Some(Self { flags, width, precision, letter: *rest.split_off_first()? })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        let signs = [(is_negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")];
        signs.into_iter().find(|(applies, _)| *applies).map_or("", |(_, sign)| sign)
    }

    /// The sign or prefix, and the digits.
    fn whole(&self, whole: i64) -> (&'static str, String) {
        let least = self.precision.unwrap_or(0);
        match self.letter {
            b'x' | b'X' => {
                (if self.has(b'#') && whole != 0 { "0x" } else { "" }, format!("{whole:0least$x}"))
            }
            b'o' => ("", format!("{whole:0least$o}")),
            b'u' => ("", format!("{:0least$}", whole as u64)),
            _ => (self.sign(whole < 0), format!("{:0least$}", whole.unsigned_abs())),
        }
    }

    fn float(&self, number: f64) -> (&'static str, String) {
        let size = number.abs();
        let places = self.precision.unwrap_or(6);
        let digits = match self.letter.to_ascii_lowercase() {
            _ if !size.is_finite() => number::show(size),
            b'f' => format!("{size:.places$}"),
            b'e' => number::with_c_exponent(&format!("{size:.places$e}")),
            _ => {
                let places = places.max(1) - 1;
                let short = format!("{size:.places$e}");
                let (digits, power) = short.split_once('e').unwrap_or_default();
                let trim = |digits: &str| match digits.contains('.') && !self.has(b'#') {
                    true => digits.trim_end_matches('0').trim_end_matches('.').to_string(),
                    false => digits.into(),
                };
                match power.parse::<i64>().unwrap_or(0) {
                    power if (-4..=places as i64).contains(&power) => {
                        trim(&format!("{size:.*}", (places as i64 - power) as usize))
                    }
                    power => format!("{}e{power:+03}", trim(digits)),
                }
            }
        };
        (self.sign(number.is_sign_negative() && !number.is_nan()), digits)
    }

    fn show(&self, lua: &mut Machine, args: Args, at: usize) -> Result<Vec<u8>, Fault> {
        let (sign, digits) = match self.letter {
            b'd' | b'i' | b'u' | b'x' | b'X' | b'o' => self.whole(lua.number_arg(args, at)? as i64),
            b'f' | b'e' | b'E' | b'g' | b'G' => self.float(lua.number_arg(args, at)?),
            b'c' => return Ok(vec![lua.whole_arg(args, at, None)? as u8]),
            b'q' => return Ok(quoted(&lua.text_arg(args, at)?)),
            b'*' if !self.flags.is_empty() || self.width > 0 || self.precision.is_some() => {
                return Err(lua.error("'%*' does not take a form"));
            }
            b's' | b'*' => {
                let text = lua.stringify(lua.arg(args, at))?;
                return Ok(lua
                    .bytes(text)
                    .iter()
                    .take(self.precision.unwrap_or(usize::MAX))
                    .copied()
                    .collect());
            }
            other => {
                return Err(lua.error(format_args!(
                    "invalid option '%{}' to 'format'",
                    other.escape_ascii()
                )));
            }
        };
        let width = if self.has(b'0') && !self.has(b'-') {
            self.width.saturating_sub(sign.len())
        } else {
            0
        };
        let text = format!("{sign}{digits:0>width$}");
        Ok(if self.letter.is_ascii_uppercase() { text.to_uppercase() } else { text }.into_bytes())
    }
}

fn quoted(text: &[u8]) -> Vec<u8> {
    let mut quoted = vec![b'"'];
    for &byte in text {
        match byte {
            b'"' | b'\\' | b'\n' => quoted.extend([b'\\', byte]),
            b'\r' => quoted.extend(b"\\r"),
            0 => quoted.extend(b"\\000"),
            _ => quoted.push(byte),
        }
    }
    [quoted, vec![b'"']].concat()
}

pub fn format(lua: &mut Machine, args: Args) -> Done {
    let template = lua.text_arg(args, 0)?;
    let mut text = Vec::new();
    let mut at = 0;
    let mut rest = &template[..];
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'%' || rest.starts_with(b"%") {
            rest = &rest[usize::from(byte == b'%')..];
            text.push(byte);
            continue;
        }
        at += 1;
        let Some(directive) = Directive::read(&mut rest).filter(|_| at < args.count) else {
            return Err(lua.error(format_args!("missing argument #{} to 'format'", at + 1)));
        };
        let shown = directive.show(lua, args, at)?;
        let padding = vec![b' '; directive.width.saturating_sub(shown.len())];
        lua.spend(30 + shown.len() / 4)?;
        lua.expect_room(text.len() + shown.len())?;
        text.extend(if directive.has(b'-') { [shown, padding] } else { [padding, shown] }.concat());
    }
    lua.give_text(&text)
}
