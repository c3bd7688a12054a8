//! Names for new files.

use crate::error::Error;
use unicode_normalization::char::is_combining_mark;

/// The present time, as the name of a file.
pub fn timestamp() -> String {
    tickwright_scores::local_time(jiff::Timestamp::now()).strftime("%Y-%m-%d %H.%M.%S").to_string()
}

/// `name` if it is safe as a file's on every system. `purpose` is for the error.
pub fn plain_name<'a>(name: &'a str, purpose: &str) -> Result<&'a str, Error> {
    let name = name.trim();
    let refusal = |cause| Error::about(format_args!("cannot {purpose} {name:?}"), cause);
    let is_visible = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    let is_allowed = |letter| is_visible(letter) || letter == ' ' || is_combining_mark(letter);
    if !name.chars().any(is_visible) || !name.chars().all(is_allowed) {
        return Err(refusal("a name has letters, digits, spaces, - and _"));
    }
    if is_windows_device(name) {
        return Err(refusal("Windows keeps that name for a device"));
    }
    Ok(name)
}

fn is_windows_device(name: &str) -> bool {
    match name.to_ascii_lowercase().as_bytes() {
        b"con" | b"prn" | b"aux" | b"nul" => true,
        [b'c', b'o', b'm', number] | [b'l', b'p', b't', number] => number.is_ascii_digit(),
        _ => false,
    }
}

#[test]
fn a_name_is_neither_a_path_nor_a_device() {
    assert_eq!(plain_name(" my fort ", "save").unwrap(), "my fort");
    for name in ["console", "हिन्दी", "e\u{301}"] {
        assert_eq!(plain_name(name, "save").unwrap(), name);
    }
    for name in ["", "\u{301}", "../fort", "c:fort", "Nul", "COM1"] {
        assert!(plain_name(name, "save").is_err(), "{name:?}");
    }
}
