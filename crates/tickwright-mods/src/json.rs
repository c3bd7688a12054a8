use crate::{Error, decode_text};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Error as PathError;

/// Reads JSON as people write it: in any of [`decode_text`]'s encodings, with comments, trailing
/// commas, and `1.0` for `1`. An error names `path`, the line and the field.
pub fn read_json<T: DeserializeOwned>(path: &str, bytes: &[u8]) -> Result<T, Error> {
    let text = standard_json(&decode_text(bytes));
    let mut parser = serde_json::Deserializer::from_str(&text);
    let at = |error: &serde_json::Error| format!("{path}:{}", error.line());
    let value = serde_path_to_error::deserialize(&mut parser)
        .map_err(|error| explain(&at(error.inner()), &error))?;
    parser.end().map_err(|error| {
        Error::Data(format!("{}: there is more after the end of the JSON", at(&error)))
    })?;
    Ok(value)
}

/// Gives a value a type. An error names `place` and the field.
pub fn from_value<T: DeserializeOwned>(place: &str, value: &Value) -> Result<T, Error> {
    serde_path_to_error::deserialize(value).map_err(|error| explain(place, &error))
}

/// Of `names`, the one that `wrong` most likely was meant to be.
pub fn nearest_name<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong: String = wrong.to_lowercase().chars().take(100).collect();
    let distance = |name: &&str| strsim::damerau_levenshtein(&wrong, &name.to_lowercase());
    names.into_iter().min_by_key(distance).filter(|name| distance(name) <= name.len().div_ceil(2))
}

/// `there is no WHAT `NAME``, with the nearest of the `known` names or else all of them.
pub fn unknown_name<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str> + Clone,
) -> String {
    match nearest_name(name, known.clone()) {
        Some(nearest) => format!("there is no {what} `{name}`; did you mean `{nearest}`?"),
        None => format!(
            "there is no {what} `{name}`; there are {}",
            known.into_iter().collect::<Vec<_>>().join(", ")
        ),
    }
}

pub(crate) fn explain(place: &str, error: &PathError<serde_json::Error>) -> Error {
    let message = error.inner().to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let message =
        message.replace("f32", "a number").replace("EOF while parsing", "the file ends inside");
    // serde writes: unknown field `wrong`, expected one of `this`, `that`
    let mut quoted = message.split('`').skip(1).step_by(2);
    let nearest = quoted
        .next()
        .filter(|_| message.starts_with("unknown"))
        .and_then(|wrong| nearest_name(wrong, quoted));
    let hint = nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
    let field = error.path().to_string();
    let field = if matches!(&*field, "." | "?") { String::new() } else { format!("{field}: ") };
    Error::Data(format!("{place}: {field}{message}{hint}"))
}

/// Blanks out comments, trailing commas and fractions of zero, keeping everything else on its
/// line.
pub fn standard_json(text: &str) -> String {
    let (source, mut clean) = (text.as_bytes(), text.as_bytes().to_vec());
    let mut blank = |from: usize, to: usize| {
        clean[from..to].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ')
    };
    // The parser stops at a comment with no end, and looking again for each later one is quadratic.
    let (mut at, mut comma, mut is_endless) = (0, None, false);
    while at < source.len() && !is_endless {
        let (start, rest) = (at, &source[at..]);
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
            [b'.', zeros @ ..] if !zeros.is_empty() && zeros.iter().all(|&digit| digit == b'0') => {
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
