//! The files that `tickwright::embed!` sets apart in a WebAssembly module.

use super::Files;
use crate::error::Error;

/// The custom section that has them. Each is the line `PATH_BYTES CONTENT_BYTES`, followed by the
/// path and the contents.
pub const SECTION: &str = "tickwright.files";

pub fn parse(mut section: &[u8]) -> Result<Files, Error> {
    let mut files = Files::new();
    while !section.is_empty() {
        let (path, contents) = take_record(&mut section).ok_or(Error::EmbeddedFiles)?;
        files.insert(path.into(), contents.into());
    }
    Ok(files)
}

fn take_record<'a>(section: &mut &'a [u8]) -> Option<(&'a str, &'a [u8])> {
    let line_end = section.iter().position(|&byte| byte == b'\n')?;
    let line = str::from_utf8(section.split_off(..=line_end)?).ok()?;
    let (path_size, content_size) = line.trim_end().split_once(' ')?;
    let path = section.split_off(..path_size.parse().ok()?)?;
    let contents = section.split_off(..content_size.parse().ok()?)?;
    Some((str::from_utf8(path).ok()?, contents))
}

#[test]
fn records_are_read_end_to_end_and_a_short_one_is_refused() {
    let section = b"5 3\na.ogg1\n31 0\nb";
    let files = parse(section).unwrap();
    assert_eq!(files, Files::from([("a.ogg".into(), b"1\n3".into()), ("b".into(), Vec::new())]));
    assert!(parse(&section[..section.len() - 1]).is_err());
    assert!(parse(b"1 99999999999999999999999\na").is_err());
}
