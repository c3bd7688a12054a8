//! `string.format`.

use crate::{Args, Fault, Machine, number};

const FLAGS: &[u8] = b"-+ #0";
/// The most digits in a width or a precision.
const DIGIT_LIMIT: usize = 2;
const DEFAULT_PRECISION: usize = 6;
/// `%g` writes a number with an exponent if that would be less than this.
const MIN_PLAIN_EXPONENT: i64 = -4;
/// What a directive costs, besides a step for every `BYTES_PER_STEP` that it writes.
const DIRECTIVE_STEPS: usize = 30;
const BYTES_PER_STEP: usize = 4;

pub fn format(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let template = lua.text_arg(args, 0)?;
    let mut rest = &template[..];
    let mut output = Vec::new();
    let mut arg_index = 0;
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'%' {
            output.push(byte);
            continue;
        }
        if let Some(after_escape) = rest.strip_prefix(b"%") {
            output.push(b'%');
            rest = after_escape;
            continue;
        }

        arg_index += 1;
        let directive = match Directive::read(&mut rest) {
            Some(directive) if arg_index < args.count => directive,
            _ => return Err(lua.error(format!("missing argument #{} to 'format'", arg_index + 1))),
        };
        let text = directive.convert(lua, args, arg_index)?;
        lua.spend(DIRECTIVE_STEPS + text.len() / BYTES_PER_STEP)?;
        lua.check_memory(output.len() + text.len())?;
        directive.write_padded(&mut output, &text);
    }
    lua.return_string(&output)
}

/// What follows a `%`.
struct Directive<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    /// The letter at its end.
    conversion: u8,
}

/// A number as text, in two parts, since padding with zeros goes between them.
struct Numeral {
    /// A sign, `0x` or nothing.
    prefix: &'static str,
    digits: String,
}

/// Takes up to `limit` bytes from the front of `text`, while they are among `allowed`.
fn take<'a>(text: &mut &'a [u8], limit: usize, allowed: &[u8]) -> &'a [u8] {
    let count = text.iter().take(limit).take_while(|byte| allowed.contains(byte)).count();
    text.split_off(..count).unwrap_or_default()
}

/// Takes a width or a precision from the front of `text`. With no digits it is 0.
fn take_number(text: &mut &[u8]) -> usize {
    let mut number = 0;
    for digit in take(text, DIGIT_LIMIT, b"0123456789") {
        number = 10 * number + usize::from(digit - b'0');
    }
    number
}

impl<'a> Directive<'a> {
    /// Takes a directive from the front of `text`, or gives `None` if that ends too soon.
    fn read(text: &mut &'a [u8]) -> Option<Self> {
        let flags = take(text, FLAGS.len(), FLAGS);
        let width = take_number(text);
        let has_precision = !take(text, 1, b".").is_empty();
        let precision = if has_precision { Some(take_number(text)) } else { None };
        let conversion = *text.split_off_first()?;
        Some(Self { flags, width, precision, conversion })
    }

    fn has_flag(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    /// An argument as text, not yet padded with spaces.
    fn convert(&self, lua: &mut Machine, args: Args, index: usize) -> Result<Vec<u8>, Fault> {
        match self.conversion {
            b'd' | b'i' | b'u' | b'x' | b'X' | b'o' => {
                let integer = lua.number_arg(args, index)? as i64;
                Ok(self.finish_numeral(self.integer(integer)))
            }
            b'f' | b'e' | b'E' | b'g' | b'G' => {
                let number = lua.number_arg(args, index)?;
                Ok(self.finish_numeral(self.float(number)))
            }
            b'c' => Ok(vec![lua.integer_arg(args, index)? as u8]),
            b'q' => Ok(quote(&lua.text_arg(args, index)?)),
            b'*' if !self.flags.is_empty() || self.width > 0 || self.precision.is_some() => {
                Err(lua.error("'%*' does not take a form"))
            }
            b's' | b'*' => {
                let string = lua.stringify(lua.arg(args, index))?;
                let text = lua.bytes(string);
                let length = text.len().min(self.precision.unwrap_or(usize::MAX));
                Ok(text[..length].to_vec())
            }
            unknown => {
                Err(lua.error(format!("invalid option '%{}' to 'format'", unknown.escape_ascii())))
            }
        }
    }

    /// What the flags put before a number that is not negative.
    fn plus_sign(&self) -> &'static str {
        if self.has_flag(b'+') {
            "+"
        } else if self.has_flag(b' ') {
            " "
        } else {
            ""
        }
    }

    fn integer(&self, integer: i64) -> Numeral {
        let min_digits = self.precision.unwrap_or(0);
        match self.conversion {
            b'x' | b'X' => Numeral {
                prefix: if self.has_flag(b'#') && integer != 0 { "0x" } else { "" },
                digits: format!("{integer:0min_digits$x}"),
            },
            b'o' => Numeral { prefix: "", digits: format!("{integer:0min_digits$o}") },
            b'u' => Numeral { prefix: "", digits: format!("{:0min_digits$}", integer as u64) },
            _ => Numeral {
                prefix: if integer < 0 { "-" } else { self.plus_sign() },
                digits: format!("{:0min_digits$}", integer.unsigned_abs()),
            },
        }
    }

    fn float(&self, number: f64) -> Numeral {
        let is_negative = number.is_sign_negative() && !number.is_nan();
        let prefix = if is_negative { "-" } else { self.plus_sign() };

        let magnitude = number.abs();
        let precision = self.precision.unwrap_or(DEFAULT_PRECISION);
        let digits = match self.conversion {
            _ if !magnitude.is_finite() => number::to_string(magnitude),
            b'f' => format!("{magnitude:.precision$}"),
            b'e' | b'E' => number::with_c_exponent(&format!("{magnitude:.precision$e}")),
            _ => self.general_float(magnitude, precision),
        };
        Numeral { prefix, digits }
    }

    /// `%g`: so many significant digits, with an exponent only for a very large or small number.
    fn general_float(&self, magnitude: f64, significant_digits: usize) -> String {
        let decimals = significant_digits.max(1) - 1;
        let scientific = format!("{magnitude:.decimals$e}");
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
        let exponent: i64 = exponent.parse().unwrap_or(0);

        if (MIN_PLAIN_EXPONENT..=decimals as i64).contains(&exponent) {
            let decimals = (decimals as i64 - exponent) as usize;
            self.trim_zeros(&format!("{magnitude:.decimals$}")).to_string()
        } else {
            format!("{}e{exponent:+03}", self.trim_zeros(mantissa))
        }
    }

    fn trim_zeros<'d>(&self, digits: &'d str) -> &'d str {
        if digits.contains('.') && !self.has_flag(b'#') {
            digits.trim_end_matches('0').trim_end_matches('.')
        } else {
            digits
        }
    }

    /// Pads a number with zeros and puts it in capitals, if the directive asks for those.
    fn finish_numeral(&self, numeral: Numeral) -> Vec<u8> {
        let Numeral { prefix, digits } = numeral;
        let pads_with_zeros = self.has_flag(b'0') && !self.has_flag(b'-');
        let width = if pads_with_zeros { self.width.saturating_sub(prefix.len()) } else { 0 };

        let mut text = format!("{prefix}{digits:0>width$}");
        if self.conversion.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        text.into_bytes()
    }

    fn write_padded(&self, output: &mut Vec<u8>, text: &[u8]) {
        let padding = std::iter::repeat_n(b' ', self.width.saturating_sub(text.len()));
        if self.has_flag(b'-') {
            output.extend_from_slice(text);
            output.extend(padding);
        } else {
            output.extend(padding);
            output.extend_from_slice(text);
        }
    }
}

/// `%q`: a string as Lua source.
fn quote(text: &[u8]) -> Vec<u8> {
    let mut quoted = vec![b'"'];
    for &byte in text {
        match byte {
            b'"' | b'\\' | b'\n' => quoted.extend([b'\\', byte]),
            b'\r' => quoted.extend(b"\\r"),
            0 => quoted.extend(b"\\000"),
            _ => quoted.push(byte),
        }
    }
    quoted.push(b'"');
    quoted
}
