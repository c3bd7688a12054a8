//! The macro's argument: a string literal with environment variables in it.

use crate::error::Error;

/// The value of a string literal, plain or raw, from its source text.
pub fn unquote(literal: &str) -> Result<String, Error> {
    if let Some(raw) = literal.strip_prefix('r') {
        return Ok(between_quotes(raw.trim_matches('#'))?.into());
    }
    let mut value = String::new();
    let mut letters = between_quotes(literal)?.chars();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            value.push(letter);
        } else if let Some(escaped @ ('\\' | '"')) = letters.next() {
            value.push(escaped);
        } else {
            return Err(Error::UnknownEscape);
        }
    }
    Ok(value)
}

fn between_quotes(text: &str) -> Result<&str, Error> {
    let rest = text.strip_prefix('"').ok_or(Error::NotAString)?;
    rest.strip_suffix('"').ok_or(Error::NotAString)
}

/// Puts the value of each `$NAME` in its place.
pub fn expand_variables(text: &str) -> Result<String, Error> {
    let mut parts = text.split('$');
    let mut expanded = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let ends_name = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
        let (name, rest) = part.split_at(part.find(ends_name).unwrap_or(part.len()));
        if name.is_empty() {
            return Err(Error::NoVariableName);
        }
        let Ok(value) = std::env::var(name) else {
            return Err(Error::UnsetVariable(name.into()));
        };
        expanded += &value;
        expanded += rest;
    }
    Ok(expanded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_and_raw_strings_are_read_and_other_literals_are_not() {
        assert_eq!(unquote(r#""C:\\my \"game\"""#).unwrap(), r#"C:\my "game""#);
        assert_eq!(unquote(r##"r#"C:\new"#"##).unwrap(), r"C:\new");
        assert!(matches!(unquote(r#""C:\new""#), Err(Error::UnknownEscape)));
        assert!(matches!(unquote("7"), Err(Error::NotAString)));
        assert!(matches!(unquote(r#"b"data""#), Err(Error::NotAString)));
    }

    #[test]
    fn variables_are_expanded_and_one_that_is_not_set_is_named() {
        let expanded = expand_variables("a/$CARGO_PKG_NAME/$CARGO_PKG_NAME.d").unwrap();
        assert_eq!(expanded, "a/tickwright-embed/tickwright-embed.d");

        let error = expand_variables("$NO_SUCH_FOLDER/data").unwrap_err();
        assert_eq!(error.to_string(), "the environment variable NO_SUCH_FOLDER is not set");
        assert!(matches!(expand_variables("data/$"), Err(Error::NoVariableName)));
    }
}
