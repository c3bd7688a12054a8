//! JSON files that people write by hand, with errors that they can act on.

mod repeats;
mod strict;

use crate::text::line_number;
use crate::{Error, decode_text, suggestion};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

type PathError = serde_path_to_error::Error<serde_json::Error>;

const SIZE_LIMIT_MIB: usize = 16;
/// How deep serde_json lets values nest.
const DEPTH_LIMIT: usize = 127;
/// serde's phrases, each with what it means to someone who edits a file.
const REWORDINGS: [(&str, &str); 9] = [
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

/// Reads JSON as people write it: with comments, trailing commas and `1.0` for `1`, in UTF-8, in
/// UTF-16 with a byte order mark, or in Latin-1. It may be up to 16 MiB and 127 deep, and no object
/// may have a key twice. An error names `path`, the line and the field.
///
/// ```
/// # use serde::Deserialize;
/// # use tickwright_mods::read_json;
/// #[derive(Debug, Deserialize)]
/// struct Map {
///     wind: u8,
/// }
///
/// let map: Map = read_json("calm.json", br#"{"wind": 3.0, /* a breeze */}"#)?;
/// assert_eq!(map.wind, 3);
///
/// let error = read_json::<Map>("gale.json", br#"{"wind": 300}"#).unwrap_err();
/// assert!(error.to_string().starts_with("gale.json:1: wind: "));
/// # Ok::<(), tickwright_mods::Error>(())
/// ```
pub fn read_json<T: DeserializeOwned>(path: &str, bytes: &[u8]) -> Result<T, Error> {
    JsonFile::new(path, bytes, SIZE_LIMIT_MIB)?.parse()
}

/// Like [`read_json`], but repeated keys are the caller's to refuse. In a map or a `Value` the last
/// one wins.
pub fn read_json_with_repeats<T: DeserializeOwned>(path: &str, bytes: &[u8]) -> Result<T, Error> {
    JsonFile::new(path, bytes, SIZE_LIMIT_MIB)?.parse_with_repeats()
}

/// Gives a value a type. An error names `place` and the field.
pub fn from_value<T: DeserializeOwned>(place: &str, value: &Value) -> Result<T, Error> {
    serde_path_to_error::deserialize(value).map_err(|error| explain(place, &error))
}

/// A JSON file that has been decoded, and not yet parsed.
pub(crate) struct JsonFile {
    pub path: String,
    /// As strict JSON, with everything on the line that it was on.
    pub text: String,
}

impl JsonFile {
    pub fn new(path: &str, bytes: &[u8], limit_mib: usize) -> Result<Self, Error> {
        if bytes.len() > limit_mib << 20 {
            return Err(Error::Data(format!("{path}: it is larger than {limit_mib} MiB")));
        }
        let text = decode_text(bytes).map_err(|error| error.in_file(path))?;
        Ok(Self { path: path.into(), text: strict::to_strict_json(&text) })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        // A misplaced brace also makes keys seem repeated, and has the better message.
        let is_well_formed = serde_json::from_str::<IgnoredAny>(&self.text).is_ok();
        if is_well_formed && let Some(repeat) = repeats::find(&self.text) {
            return Err(Error::Data(format!("{}:{}: {repeat}", self.path, repeat.second_line)));
        }
        self.parse_with_repeats()
    }

    fn parse_with_repeats<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let place_of = |error: &serde_json::Error| format!("{}:{}", self.path, error.line());

        let mut parser = serde_json::Deserializer::from_str(&self.text);
        let value = serde_path_to_error::deserialize(&mut parser)
            .map_err(|error| explain(&place_of(error.inner()), &error))?;
        if let Err(error) = parser.end() {
            let place = place_of(&error);
            return Err(Error::Data(format!("{place}: there is more after the end of the JSON")));
        }
        Ok(value)
    }

    /// `PATH:LINE` for the last of `keys`, each of which is looked for after the one before.
    pub fn place(&self, keys: &[String]) -> String {
        let mut offset = 0;
        for key in keys {
            if let Some(distance) = self.text[offset..].find(&format!("\"{key}\"")) {
                offset += distance + 1;
            }
        }
        format!("{}:{}", self.path, line_number(&self.text, offset))
    }
}

/// serde's error as a message for the file's author, which starts with `place` and the field.
pub(crate) fn explain(place: &str, error: &PathError) -> Error {
    let mut message = error.inner().to_string();
    if let Some(position) = message.rfind(" at line ") {
        message.truncate(position);
    }
    if message == "recursion limit exceeded" {
        return Error::Data(format!("{place}: it is nested more than {DEPTH_LIMIT} deep"));
    }
    for (phrase, rewording) in REWORDINGS {
        message = message.replace(phrase, rewording);
    }

    let hint = spelling_hint(&message);
    match error.path().to_string().as_str() {
        "." | "?" => Error::Data(format!("{place}: {message}{hint}")),
        field => Error::Data(format!("{place}: {field}: {message}{hint}")),
    }
}

/// A suggestion to go after serde's "unknown field `wrong`, expected one of `this`, `that`".
fn spelling_hint(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(wrong) if message.starts_with("unknown") => suggestion(wrong, "", quoted),
        _ => String::new(),
    }
}
