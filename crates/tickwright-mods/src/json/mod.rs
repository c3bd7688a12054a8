mod repeats;

use crate::{Error, decode_text, suggestion};
pub use repeats::RepeatedKey;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use serde_path_to_error::Error as PathError;

const SIZE_LIMIT_MIB: usize = 16;
/// serde_json's own.
const DEPTH_LIMIT: usize = 127;
/// serde's words, and what they mean to someone who edits a file.
const WORDS: [(&str, &str); 9] = [
    ("expected value", "expected a JSON value, such as a number or a text in double quotes"),
    ("expected f32", "expected a number"),
    (" f32 values", " numbers"),
    ("expected u8", "expected a whole number from 0 to 255"),
    ("expected u16", "expected a whole number from 0 to 65535"),
    ("expected i16", "expected a whole number from -32768 to 32767"),
    ("expected u32", "expected a whole number from 0 to 4294967295"),
    ("expected usize", "expected a whole number from 0 up"),
    ("EOF while parsing", "the file ends inside"),
];

/// Reads JSON as people write it: in UTF-8, UTF-16 or Latin-1, with comments, trailing commas, and
/// `1.0` for `1`. It may be up to 16 MiB and 127 deep, and no object may have a key twice. An error
/// names `path`, the line and the field.
pub fn read_json<T: DeserializeOwned>(path: &str, bytes: &[u8]) -> Result<T, Error> {
    JsonFile::new(path, bytes, SIZE_LIMIT_MIB)?.parse()
}

/// The same, but repeated keys are the caller's to refuse. In a map or a `Value` the last wins.
pub fn read_json_with_repeats<T: DeserializeOwned>(
    path: &str,
    bytes: &[u8],
) -> Result<(T, Vec<RepeatedKey>), Error> {
    let file = JsonFile::new(path, bytes, SIZE_LIMIT_MIB)?;
    Ok((file.parse_with_repeats()?, repeats::find(&file.text).collect()))
}

/// A file's path, and its text as standard JSON with everything on the line that it was on.
pub(crate) struct JsonFile {
    pub path: String,
    pub text: String,
}

impl JsonFile {
    pub fn new(path: &str, bytes: &[u8], limit_mib: usize) -> Result<Self, Error> {
        if bytes.len() > limit_mib << 20 {
            return Err(Error::Data(format!("{path}: it is larger than {limit_mib} MiB")));
        }
        Ok(Self { path: path.into(), text: standard_json(&decode_text(bytes)) })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        // A missing brace also makes keys seem repeated, and has the better message.
        if let Some(repeat) = repeats::find(&self.text).next()
            && serde_json::from_str::<IgnoredAny>(&self.text).is_ok()
        {
            return Err(Error::Data(format!("{}:{}: {repeat}", self.path, repeat.lines[1])));
        }
        self.parse_with_repeats()
    }

    fn parse_with_repeats<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let mut parser = serde_json::Deserializer::from_str(&self.text);
        let at = |error: &serde_json::Error| format!("{}:{}", self.path, error.line());
        let value = serde_path_to_error::deserialize(&mut parser)
            .map_err(|error| explain(&at(error.inner()), &error))?;
        parser.end().map_err(|error| {
            Error::Data(format!("{}: there is more after the end of the JSON", at(&error)))
        })?;
        Ok(value)
    }

    /// The path and the line of the last of `keys`, each of which comes after the one before.
    pub fn place(&self, keys: &[String]) -> String {
        let Self { path, text } = self;
        let find = |from: usize, key: &String| {
            text[from..].find(&format!("\"{key}\"")).map_or(from, |at| from + at + 1)
        };
        format!("{path}:{}", 1 + text[..keys.iter().fold(0, find)].matches('\n').count())
    }
}

/// Gives a value a type. An error names `place` and the field.
pub fn from_value<T: DeserializeOwned>(place: &str, value: &Value) -> Result<T, Error> {
    serde_path_to_error::deserialize(value).map_err(|error| explain(place, &error))
}

pub(crate) fn explain(place: &str, error: &PathError<serde_json::Error>) -> Error {
    let message = error.inner().to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    if message == "recursion limit exceeded" {
        return Error::Data(format!("{place}: it is nested more than {DEPTH_LIMIT} deep"));
    }
    let message =
        WORDS.iter().fold(message.to_string(), |text, (theirs, ours)| text.replace(theirs, ours));
    // serde writes: unknown field `wrong`, expected one of `this`, `that`
    let mut quoted = message.split('`').skip(1).step_by(2);
    let wrong = quoted.next().filter(|_| message.starts_with("unknown"));
    let hint = wrong.map(|wrong| suggestion(wrong, "", quoted)).unwrap_or_default();
    let field = error.path().to_string();
    let field = if matches!(&*field, "." | "?") { String::new() } else { format!("{field}: ") };
    Error::Data(format!("{place}: {field}{message}{hint}"))
}

/// Blanks out comments, trailing commas and fractions of zero, keeping everything else on its
/// line.
fn standard_json(text: &str) -> String {
    let source = text.as_bytes();
    let mut clean = text.as_bytes().to_vec();
    let mut blank = |from: usize, to: usize| {
        clean[from..to].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ')
    };
    // The parser stops at a comment with no end, and looking again for each later one is quadratic.
    let mut at = 0;
    let mut comma = None;
    let mut is_endless = false;
    while at < source.len() && !is_endless {
        let start = at;
        let rest = &source[at..];
        let through = |end: &str| text[start + 2..].find(end).map(|found| found + 2 + end.len());
        at += match rest {
            [b'/', b'/', ..] => through("\n").unwrap_or(rest.len()),
            [b'/', b'*', ..] => through("*/").unwrap_or_else(|| {
                is_endless = true;
                1
            }),
            [b'"', ..] => string_length(rest),
            [b'.', ..] => {
                1 + rest[1..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()
            }
            _ => 1,
        };
        match &source[start..at] {
            [b'/', _, ..] => blank(start, at),
            [b'.', zeros @ ..]
                if source[..start].last().is_some_and(u8::is_ascii_digit)
                    && !zeros.is_empty()
                    && zeros.iter().all(|&digit| digit == b'0') =>
            {
                blank(start, at)
            }
            [b' ' | b'\t' | b'\n'] => {}
            [b','] => comma = Some(start),
            [b']' | b'}'] => comma.take().into_iter().for_each(|comma| blank(comma, comma + 1)),
            _ => comma = None,
        }
    }
    String::from_utf8(clean).expect("only whole characters were blanked")
}

/// The length of the string literal that `bytes` starts with, quotes included.
fn string_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while at < bytes.len() && bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}
