//! How the Lua files in a match's game data are read. This is a part of the stored format.
//!
//! Replays and saves hold those files as bytes, and the text is hashed into the world. So the same
//! bytes must give the same text in every release, whatever a detector would guess. Older files may
//! also hold bytes that [`decode_text`](crate::decode_text) keeps out of a new match.

use crate::text::normalise_text;

pub fn decode_stored_text(bytes: &[u8]) -> String {
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => encoding_rs::mem::decode_latin1(bytes).into(),
        },
    };
    normalise_text(&text)
}

fn utf16(bytes: &[u8], code_unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, _odd_byte) = bytes.as_chunks();
    let code_units: Vec<u16> = pairs.iter().copied().map(code_unit).collect();
    String::from_utf16_lossy(&code_units)
}

#[cfg(test)]
mod tests {
    use super::decode_stored_text;

    #[test]
    fn stored_bytes_give_the_text_that_release_0_1_read() {
        let cases: [(&[u8], &str); 8] = [
            (b"\xef\xbb\xbfa\xc3\xa9\r\n", "aé\n"),
            (b"\xff\xfea\0\xe9\0\r\0", "aé\n"),
            (b"\xfe\xff\0a\0\xe9", "aé"),
            (b"a\0\xe9\0", "aé"),
            (b"\0a\0\xe9\0", "aé"),
            (b"\xff\xfe\0\xd8", "\u{fffd}"),
            (b"\x93a\xe9\x94", "\u{93}aé\u{94}"),
            (b"-- \xcf\xf3\xf8\xea\xe0", "-- Ïóøêà"),
        ];
        for (bytes, text) in cases {
            assert_eq!(decode_stored_text(bytes), text);
        }
    }
}
