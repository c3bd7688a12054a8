//! Bytes to text. `chardetng` names the encoding, and `encoding_rs` decodes it.

use crate::Error;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Windows-1252 is Latin-1 with curly quotes, dashes and `€` in place of some control characters.
static SUPPORTED: [&Encoding; 4] = [UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252];

/// The detector favours the encodings of a top-level domain's region. With no such hint, it takes
/// a lone `ê` or `£` for a letter of Central Europe.
const WESTERN_DOMAIN: &[u8] = b"fr";

/// Why a file cannot be read as text. The message is meant to follow the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TextError {
    /// It holds a NUL character, which no text file does.
    #[error(
        "it has a NUL character on line {line}, as UTF-16 with no byte order mark and UTF-32 do; \
         save it as UTF-8"
    )]
    Nul {
        /// The line of the first one, from 1.
        line: usize,
    },
    /// It seems to be in the encoding of this name, which is not read.
    #[error("its encoding seems to be {0}, which is not read; save it as UTF-8")]
    Unsupported(&'static str),
    /// It is not valid in the encoding of this name, which its byte order mark declares.
    #[error("it is marked as {0}, but is not valid in that encoding; save it as UTF-8")]
    Malformed(&'static str),
}

impl TextError {
    /// The same error, with the name of the file in front.
    pub fn in_file(&self, path: &str) -> Error {
        Error::Data(format!("{path}: {self}"))
    }
}

/// The text of a file in UTF-8, in UTF-16 with a byte order mark, or in Latin-1 or Windows-1252.
/// The mark is removed, and every line ends in `\n`.
pub fn decode_text(bytes: &[u8]) -> Result<String, TextError> {
    let encoding = match Encoding::for_bom(bytes) {
        Some((declared, _)) => declared,
        None => guess_encoding(bytes),
    };
    let (text, is_malformed) = encoding.decode_with_bom_removal(bytes);
    let text = normalise_text(&text);

    if let Some(offset) = text.find('\0') {
        return Err(TextError::Nul { line: line_number(&text, offset) });
    }
    if !SUPPORTED.contains(&encoding) {
        return Err(TextError::Unsupported(encoding.name()));
    }
    if is_malformed {
        return Err(TextError::Malformed(encoding.name()));
    }
    Ok(text)
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let is_whole_file = true;
    detector.feed(bytes, is_whole_file);
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
}

/// `text` with no byte order marks at its start, and with `\n` for every kind of line ending.
pub(crate) fn normalise_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// The line, from 1, that the byte at `offset` is on.
pub(crate) fn line_number(text: &str, offset: usize) -> usize {
    1 + text[..offset].matches('\n').count()
}
